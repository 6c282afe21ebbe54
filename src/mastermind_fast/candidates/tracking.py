"""Following the candidates of many games from turn to turn."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..forking import lazy
from ..model.numbering import Codes, Planes, multiset_keys, pieces
from ..model.scorings.scoring import MAX_LISTED_PEGS
from ..model.spec import GameSpec, Symmetry
from . import counting
from .batches import Longs, Rows, count_threads

Floats: TypeAlias = NDArray[np.float64]

# Added to a term of an entropy and taken off again, this rounds it to 48 bits after the point. Such terms
# add up exactly, so every tracker gets the same bits in whatever order it meets the parts.
ROUNDER = 16.0


class Guesses:
    """Those of one turn: a column of pegs for each game. Where a game takes no turn, any colours."""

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


class Standing(NamedTuple):
    """By game."""

    left: Longs
    mass: Longs
    could_win: NDArray[np.bool_]  # whether its last guess was a candidate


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
            masses = self._masses(*self._history(some), guesses.codes[some], some)
            rows, parts = np.nonzero(masses)[0], masses[masses > 0]
            wholes = self.standing.mass[some[rows]]
            logs = np.fromiter(map(math.log2, (wholes / parts).tolist()), float)  # as in the kernels
            entropies[some] = np.bincount(rows, parts / wholes * logs + ROUNDER - ROUNDER, len(some))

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
                masses = self._masses(*self._history(games[piece]), codes[piece], games[piece])
                standing.mass[games[piece]] = masses.sum(axis=1)
        is_idle = standing.left[games] == before
        self._turns[:, games[is_idle], turn[is_idle]] = -1

    def hand_over(self, other: Tracker) -> Tracker:
        """Bring a new tracker to where this one stands."""
        other.restart(np.arange(len(self.standing.left)))
        for codes, ids in self._turns.transpose(2, 0, 1).copy():
            guesses = Guesses(self._spec, self._spec.codebook.planes(codes.clip(0)))
            other.narrow(np.flatnonzero(ids >= 0), guesses, ids)
        return other

    def _history(self, games: Rows) -> tuple[Codes, Longs]:
        turns = self._turns[:, games]
        guesses, ids = turns[..., : np.count_nonzero((turns[1] >= 0).any(axis=0))].copy(order="C")
        return guesses, ids

    def _counts(self, guesses: Codes, ids: Longs, games: Rows) -> Longs:
        return counting.count_many(self._spec, guesses, ids, count_threads(self._workers))

    def _masses(self, guesses: Codes, ids: Longs, following: Codes, games: Rows) -> NDArray[Any]:
        threads = count_threads(self._workers)
        return counting.partition_many(self._spec, guesses, ids, following, threads, by_mass=True)
