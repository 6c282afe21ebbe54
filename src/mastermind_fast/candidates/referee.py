"""Judging a move in each of many games at once."""

from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import TooLargeError
from ..model.numbering import Planes
from ..model.scorings.scoring import MAX_LISTED_PEGS, FeedbackIds
from ..model.spec import GameSpec
from ..runtime.switch import in_numpy
from . import counting
from .batches import colour_counts, first_alike
from .tracking import Floats, Guesses, Recounting, Tracker, opener_kinds

Mask: TypeAlias = NDArray[np.bool_]

CARRY_UP_TO = 1 << 16  # secrets; with more, the first turns are quicker counted
_TURNS_AHEAD = 4  # new games are charged for so many, so that a large batch starts with the kernels


class Detail(IntEnum):
    """How much is worked out about a move. Each costs more than the one before, and includes it."""

    FEEDBACK = 0
    COUNTS = 1
    PARTS = 2


class Verdicts(NamedTuple):
    """By game. An invalid move gains nothing, and what the `Detail` does not cover is None."""

    valid: Mask
    ids: NDArray[np.int64]  # -1 if invalid
    won: Mask
    left: Any = None
    is_candidate: Any = None
    gained_bits: Any = None
    expected_bits: Any = None


def check_detail(spec: GameSpec, detail: Detail, what: str, advice: str) -> None:
    """Refuse now what some history could make impossible later."""
    if detail and not counting.always_counts(spec, with_parts=detail == Detail.PARTS):
        raise TooLargeError(f"{what} has to count the candidates, and {spec} is too large for that; {advice}")


class Referee:
    """It knows each game's secret, and what the moves so far have told of it."""

    def __init__(
        self, spec: GameSpec, games: int, detail: Detail, workers: int | None, *, hard: bool
    ) -> None:
        self._spec, self._detail, self._workers = spec, detail, workers
        self.secrets = np.zeros((spec.pegs, games), np.uint8)
        has_matrix = spec.is_small and not spec.definition.words  # a word is slower to find than to score
        self._numbers = np.zeros(games, np.int64) if has_matrix else None  # of the secrets
        self._hints = _Hints(spec.pegs, games) if hard else None
        has_kernels = spec.pegs <= MAX_LISTED_PEGS and spec.scoring.sums() is not None
        self._has_few = has_kernels and spec.secret_count <= CARRY_UP_TO
        self._tracker: Tracker | None = None
        self._first: Recounting | None = None  # the tracker, for as long as the work is small
        if detail and self._has_few and self._is_small(_TURNS_AHEAD * games):
            self._tracker = self._first = Recounting(spec, games, workers)
        elif detail:
            self._tracker = self._quickest_tracker()

    def _is_small(self, moves: int) -> bool:
        return in_numpy("tracking", self._detail * moves * counting.numpy_work(self._spec, 4))

    def _quickest_tracker(self) -> Tracker:
        from .carried import make_tracker

        return make_tracker(self._spec, self.secrets.shape[1], self._workers, has_few=self._has_few)

    @property
    def left(self) -> NDArray[np.int64] | None:
        return self._tracker.standing.left.copy() if self._tracker else None

    def start(self, games: NDArray[np.intp], secrets: Planes) -> None:
        self.secrets[:, games] = secrets
        if self._numbers is not None:
            self._numbers[games] = self._spec.codebook.numbering.numbers(secrets)
        if self._hints:
            self._hints.restart(games)
        if self._tracker:
            self._tracker.restart(games)

    def keeping_hints(self, planes: Planes) -> Mask:
        """Which of these guesses hard mode allows in each game, as (games, guesses)."""
        allowed = np.ones((self.secrets.shape[1], planes.shape[1]), np.bool_)
        if self._hints:
            self._hints.forbid(allowed, planes, self.secrets, self._spec.colours)
        return allowed

    def judge(self, planes: Planes, playing: Mask) -> Verdicts:
        """The guesses are codes where the games are `playing`, and any colours elsewhere."""
        guesses = Guesses(self._spec, planes)
        valid = self._hints.admit(planes, self.secrets, playing) if self._hints else playing
        ids = self._score(guesses).astype(np.int64)
        ids[~valid] = -1
        won = ids == self._spec.scoring.win
        if not self._tracker:
            return Verdicts(valid, ids, won)
        if self._first and not self._is_small(len(ids)):
            self._tracker, self._first = self._first.hand_over(self._quickest_tracker()), None
        standing = self._tracker.standing
        is_open = valid & (standing.left > 1)  # any other game has nothing left to learn
        games = np.flatnonzero(is_open)
        expected = self._expect(self._tracker, games, guesses) if self._detail == Detail.PARTS else None
        before = standing.mass.astype(np.float64)
        self._tracker.narrow(games, guesses, ids)
        gained = np.log2(before / standing.mass)
        return Verdicts(valid, ids, won, self.left, won | (is_open & standing.could_win), gained, expected)

    def _expect(self, tracker: Tracker, games: NDArray[np.intp], guesses: Guesses) -> Floats:
        """The first turn is by far the dearest, and many games open alike."""
        is_new = tracker.standing.left[games] == self._spec.secret_count
        bits, new = np.zeros(guesses.planes.shape[1]), games[is_new]
        firsts = new[first_alike(opener_kinds(self._spec, guesses.planes[:, new]))] if len(new) > 1 else new
        tracker.split(np.concatenate([new[firsts == new], games[~is_new]]), guesses, bits)
        bits[new] = bits[firsts]
        return bits

    def _score(self, guesses: Guesses) -> FeedbackIds:
        spec = self._spec
        if self._numbers is None:
            return spec.scoring.score(guesses.planes, self.secrets)
        return spec.matrix.take(guesses.codes * len(spec) + self._numbers)


class _Hints:
    """What hard mode holds each game to, in a size that does not grow with its turns."""

    def __init__(self, pegs: int, games: int) -> None:
        self._in_place = np.zeros((pegs, games), np.bool_)  # by place of the secret
        self._copies = np.zeros((pegs, games), np.uint8)  # of that place's colour, that a guess must have

    def restart(self, games: NDArray[np.intp]) -> None:
        self._in_place[:, games], self._copies[:, games] = False, 0

    def forbid(self, allowed: Mask, guesses: Planes, secrets: Planes, colours: int) -> None:
        """Clear each game's row of `allowed` where `admit` would refuse the guess."""
        counts = colour_counts(guesses, colours)
        for pegs, hidden, in_place, copies in zip(
            guesses, secrets, self._in_place, self._copies, strict=True
        ):
            allowed[in_place] &= pegs == hidden[in_place, None]
            allowed[copies > 0] &= counts[hidden[copies > 0]] >= copies[copies > 0, None]

    def admit(self, guesses: Planes, secrets: Planes, playing: Mask) -> Mask:
        """Which guesses keep the hints. Those add their own."""
        in_place = guesses == secrets
        ours, theirs = ((side[:, None] == secrets).sum(0, np.uint8) for side in (guesses, secrets))
        valid: Mask = playing & ((in_place >= self._in_place) & (ours >= self._copies)).all(axis=0)
        np.copyto(self._in_place, in_place, where=valid)
        np.copyto(self._copies, np.minimum(ours, theirs), where=valid)
        return valid
