"""Following the candidates of many games from turn to turn."""

from abc import ABC, abstractmethod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..forking import lazy
from ..model.numbering import Codes, Planes, multiset_keys, pieces
from ..model.scorings.scoring import MAX_LISTED_PEGS
from ..model.spec import GameSpec, Symmetry
from ..simd.lanes import LANES
from . import carried, counting, paired
from .batches import Rows, count_threads, first_alike, sums_of
from .carried import Carried, Fits, Standing, narrow_listed, narrow_ready
from .listed import Longs

# The guesses of one turn in many games.


class Guesses:
    """A column of pegs for each game. Where a game takes no turn, they may be any colours."""

    def __init__(self, spec: GameSpec, planes: Planes) -> None:
        self._spec, self.planes = spec, planes

    @lazy
    def codes(self) -> Codes:
        return self._spec.codebook.numbering.numbers(self.planes)


def opener_kinds(spec: GameSpec, guesses: Planes) -> Codes:
    """A number for each first guess. Those with the same number have parts of the same sizes and masses."""
    is_whole = not (spec.definition.secrets or spec.definition.weights)
    if is_whole and spec.pegs <= MAX_LISTED_PEGS and spec.symmetry == Symmetry((1 << spec.colours) - 1, 0):
        copies = (guesses[:, None] == guesses).sum(0, np.uint8)  # of each peg's colour
        return multiset_keys(copies - 1, spec.pegs)
    return spec.codebook.numbering.numbers(guesses)


# Following the candidates of many games from turn to turn, each kind of game in the way that suits it.

Floats: TypeAlias = NDArray[np.float64]

CARRY_UP_TO = 1 << 16  # secrets; with more, the first turns are quicker counted
LOOK_UP_IDS = 32  # with more feedbacks, the ready-made words would outgrow the cache
MAX_CARRIED_BYTES = 1 << 30
LATE_BLOCKS = 16  # a game on a large board carries its candidates once they fit in so many blocks


class Tracker(ABC):
    """`games` says which games a call is about: none with just one candidate. Other arrays have all games."""

    def __init__(self, spec: GameSpec, games: int, workers: int | None) -> None:
        self._spec, self._workers = spec, workers
        self._whole_mass = spec.secret_count if spec.weights is None else int(spec.weights.sum())
        left, mass = np.full(games, spec.secret_count), np.full(games, self._whole_mass)
        self.standing = Standing(left, mass, np.zeros(games, np.bool_))

    def restart(self, games: Rows) -> None:
        self.standing.left[games], self.standing.mass[games] = self._spec.secret_count, self._whole_mass

    @abstractmethod
    def split(self, games: Rows, guesses: Guesses, entropies: Floats) -> None:
        """Write the bits that each guess is expected to gain."""

    @abstractmethod
    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        """Take a turn, and bring `standing` up to date."""


class Carrying(Tracker):
    """Where the secrets are few, a game carries its candidates from the start."""

    def __init__(self, spec: GameSpec, games: int, workers: int | None) -> None:
        super().__init__(spec, games, workers)
        self._words = carried.new_words(self._secrets, games)
        self._live = np.zeros((games, len(self._secrets.live)), np.int64)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_secrets", "_fits")}

    @lazy
    def _secrets(self) -> carried.Secrets:
        return carried.secrets_of(self._spec)

    @property
    def _carried(self) -> Carried:
        return Carried(self._words, self._secrets.planes, 0, self._secrets.weights)

    def restart(self, games: Rows) -> None:
        super().restart(games)
        self._live[games] = self._secrets.live  # the words are written when they are first needed

    def split(self, games: Rows, guesses: Guesses, entropies: Floats) -> None:
        self._words[games[self.standing.left[games] == self._spec.secret_count]] = self._secrets.words
        carried.split(
            self._spec, self._carried, games, guesses.planes, self.standing, entropies, self._workers
        )

    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        carried.narrow(
            self._carried,
            self._live,
            self._secrets.slices,
            games,
            guesses.planes,
            ids,
            self.standing,
            self._workers,
        )


class LookingUp(Carrying):
    """A small board has the secrets that fit each turn ready."""

    @lazy
    def _fits(self) -> Fits:
        return carried.fits_of(self._spec)

    def restart(self, games: Rows) -> None:
        super().restart(games)
        self._words[games] = self._secrets.words

    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        narrow_ready(self._carried, self._fits, games, guesses.codes, ids, self.standing)


class Recounting(Tracker):
    """Any game that can be counted. It keeps the turns that ruled something out, and counts afresh."""

    def __init__(self, spec: GameSpec, games: int, workers: int | None) -> None:
        super().__init__(spec, games, workers)
        self._turns = np.full((2, games, 1), -1)  # the guesses and the ids, with a spare turn in every game

    def restart(self, games: Rows) -> None:
        super().restart(games)
        self._turns[:, games] = -1

    def split(self, games: Rows, guesses: Guesses, entropies: Floats) -> None:
        for piece in pieces(len(games), 1 + len(self._spec.scoring) // 4):
            some = games[piece]
            shares = self._masses(*self._history(some), guesses.codes[some])
            shares = shares / self.standing.mass[some, None]
            entropies[some] = (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=1)

    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        if not len(games):
            return
        spec, standing, codes = self._spec, self.standing, guesses.codes[games]
        earlier, told = self._history(games)
        fits = (told < 0) | (spec.score_pairs(earlier.clip(0), codes[:, None]) == told)
        standing.could_win[games] = fits.all(axis=1) & spec.is_secret(codes)
        before, turn = standing.left[games], (told >= 0).sum(axis=1)
        if turn.max() + 1 == self._turns.shape[2]:
            self._turns = np.concatenate([self._turns, np.full_like(self._turns, -1)], axis=2)
        self._turns[:, games, turn] = codes, ids[games]
        standing.left[games] = standing.mass[games] = self._counts(*self._history(games), games)
        if spec.weights is not None:
            for piece in pieces(len(games), 1 + len(spec.scoring) // 4):
                masses = self._masses(*self._history(games[piece]), codes[piece])
                standing.mass[games[piece]] = masses.sum(axis=1)
        is_idle = standing.left[games] == before
        self._turns[:, games[is_idle], turn[is_idle]] = -1

    def _history(self, games: Rows) -> tuple[Codes, Longs]:
        turns = self._turns[:, games]
        guesses, ids = turns[..., : np.count_nonzero((turns[1] >= 0).any(axis=0))].copy(order="C")
        return guesses, ids

    def _counts(self, guesses: Codes, ids: Longs, games: Rows) -> Longs:
        return counting.count_many(self._spec, guesses, ids, count_threads(self._workers))

    def _masses(self, guesses: Codes, ids: Longs, following: Codes) -> NDArray[Any]:
        threads = count_threads(self._workers)
        return counting.partition_many(self._spec, guesses, ids, following, threads, by_mass=True)


class Pairing(Recounting):
    """A large board under black and white. A game counts by halves until few are left, and then carries."""

    def __init__(self, spec: GameSpec, games: int, workers: int | None) -> None:
        super().__init__(spec, games, workers)
        words, rows = np.zeros((games, LATE_BLOCKS), np.int64), LATE_BLOCKS * spec.pegs
        self._carried = Carried(words, np.zeros((games * rows, LANES), np.uint8), rows, np.empty(0, np.int64))

    def restart(self, games: Rows) -> None:
        super().restart(games)
        self._carried.words[games] = 0

    def split(self, games: Rows, guesses: Guesses, entropies: Floats) -> None:
        early, late = self._by_stage(games)
        carried.split(
            self._spec, self._carried, late, guesses.planes, self.standing, entropies, self._workers
        )
        super().split(early, guesses, entropies)

    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        (early, late), sums = self._by_stage(games), sums_of(self._spec.scoring)
        tallies = 16 * sums.most[ids[late]].astype(np.int64) + sums.shared[ids[late]]
        narrow_listed(self._carried, late, guesses.planes.T.take(late, axis=0), tallies, self.standing)
        super().narrow(early, guesses, ids)

    def _by_stage(self, games: Rows) -> tuple[Rows, Rows]:
        """Those that count, and those that carry."""
        carries = self._carried.words[games].any(axis=1)
        return games[~carries], games[carries]

    def _counts(self, guesses: Codes, ids: Longs, games: Rows) -> Longs:
        """Games that are alike share a count, but each lists its own candidates."""
        kinds, has_opened = guesses.copy(), (ids[:, 1:] < 0).all(axis=1)
        kinds[has_opened, 0] = opener_kinds(self._spec, self._spec.codebook.planes(guesses[has_opened, 0]))
        firsts, counts = first_alike(kinds, ids), np.empty(len(ids), np.int64)
        leads = firsts == np.arange(len(ids))
        counts[leads] = self._count_each(guesses[leads], ids[leads], games[leads])
        counts = counts[firsts]
        lists = ~leads & (games >= 0) & (counts > 1) & (counts <= LATE_BLOCKS * LANES)
        if lists.any():
            self._count_each(guesses[lists], ids[lists], games[lists])
        return counts

    def _count_each(self, guesses: Codes, ids: Longs, games: Rows) -> Longs:
        counts, keyed = np.empty(len(ids), np.int64), paired.have_keys(self._spec, ids)
        turns = guesses[keyed], ids[keyed]
        counts[keyed] = paired.count(self._spec, *turns, games[keyed], self._carried, self._workers)
        if not keyed.all():
            counts[~keyed] = super()._counts(guesses[~keyed], ids[~keyed], games[~keyed])
        return counts

    def _masses(self, guesses: Codes, ids: Longs, following: Codes) -> NDArray[Any]:
        """Each part is counted as a history of its own."""
        parts = len(self._spec.scoring)
        longer = np.column_stack([guesses, following]).repeat(parts, axis=0)
        told = np.column_stack([ids.repeat(parts, axis=0), np.tile(np.arange(parts), len(ids))])
        return self._counts(longer, told, np.full(len(told), -1)).reshape(-1, parts)


def make_tracker(spec: GameSpec, games: int, workers: int | None) -> Tracker:
    """For a game that `counting.always_counts`."""
    has_kernels = spec.pegs <= MAX_LISTED_PEGS and spec.scoring.sums() is not None
    carried_bytes = games * spec.secret_count // 8
    if has_kernels and spec.secret_count <= CARRY_UP_TO and carried_bytes <= MAX_CARRIED_BYTES:
        is_small = spec.is_small and not spec.definition.words and len(spec.scoring) <= LOOK_UP_IDS
        return (LookingUp if is_small else Carrying)(spec, games, workers)
    if paired.serves(spec) and games * LATE_BLOCKS * LANES * spec.pegs <= MAX_CARRIED_BYTES:
        return Pairing(spec, games, workers)
    return Recounting(spec, games, workers)
