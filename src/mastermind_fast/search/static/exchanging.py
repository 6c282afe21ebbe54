"""Finding small separating sets, with no proof."""

from typing import NamedTuple

import numpy as np

from ...runtime.stop import Stop
from ...simd.arrays import Ints
from .table import FeedbackTable, Pairs, add_clashes

_PAIRS = 1 << 11  # by which a guess is judged, at most
_STEPS = 50  # in one run
_SLOTS = 1 << 16  # for weights. Pairs may share one, which only blurs the search.
_WEIGHT, _PENALTY = 64, 16


class TaskResult(NamedTuple):
    """Of any task."""

    work: int  # counted, in units of about a nanosecond
    found: tuple[int, ...] | None = None  # a separating set


def first_set(table: FeedbackTable, stop: Stop) -> tuple[int, ...]:
    """Add the guess that tells the most pairs apart, until none is left."""
    guesses, generator = table.anagrams(), np.random.default_rng(0)
    while not stop and len(pairs := table.confused(guesses, _PAIRS, generator)):
        guesses.append(_best_guess(table, pairs, np.ones(len(pairs), np.int32), generator))
    return tuple(guesses)


def _best_guess(table: FeedbackTable, pairs: Pairs, weights: Ints, generator: np.random.Generator) -> int:
    costs = np.zeros(table.ids.shape[1], np.int32)
    add_clashes(table.ids, pairs, weights, costs)
    best = np.flatnonzero(costs[: table.guesses] == costs.min())
    return int(best[generator.integers(len(best))])


class Exchange:
    """A walk among the sets with one guess fewer than `start`. A step trades a guess for the best there is.

    A pair weighs more for each recent step that left it confused, which drives the set out of a dead end.
    """

    def __init__(self, start: tuple[int, ...], seed: int) -> None:
        self._generator = np.random.default_rng(seed)
        self._guesses: list[int] = self._generator.permutation(start)[1:].tolist()
        self._penalties = np.zeros(_SLOTS, np.int32)

    def run(self, table: FeedbackTable, stop: Stop) -> TaskResult:
        """Take some more steps."""
        generator, guesses, work = self._generator, self._guesses, 0
        self._penalties = self._penalties * 7 // 8
        for _ in range(_STEPS):
            if stop:
                break
            del guesses[generator.integers(max(1, len(guesses) - 1))]  # never the newest, unless it is alone
            pairs = table.confused(guesses, _PAIRS, generator)
            slots = (pairs.min(axis=1) * 40_503 + pairs.max(axis=1)) % _SLOTS
            guesses.append(_best_guess(table, pairs, _WEIGHT + self._penalties[slots], generator))
            work += 200_000 + table.secrets * (100 + 5 * len(guesses)) + 15 * len(pairs) * table.blocks
            left = slots[np.equal(*table.ids[pairs.T, guesses[-1]])]
            if not (len(left) or len(table.confused(guesses, 1, generator))):
                return TaskResult(work, tuple(dict.fromkeys(guesses)))
            self._penalties[left] += _PENALTY
        return TaskResult(work)
