"""Proving that no separating set has a given size, one case at a time.

A case takes the pairs that the fewest guesses tell apart. If no set can serve those, none serves all. A set
that does is tried on all the secrets, and the pairs that it confuses join the others.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...runtime.stop import Stop
from .exchanging import TaskResult
from .kernels.hitting import REFUTED, UNFINISHED, Hitting, hit_all
from .kernels.pairs import Words, list_separators
from .table import FeedbackTable
from .twins import twins_after

BUDGET = 1 << 26  # of work, after which a case is split
PAIRS = 1 << 14  # that are compared, at most
ROWS = 1 << 11  # that are kept of those

_MOST_WORDS = 1 << 20  # in the rows of the compared pairs


@dataclass(frozen=True, eq=False)
class Case:
    """The sets of at most `size` guesses that have the `chosen` ones, and no other that ranks below `rank`.

    Those of a lower rank are the business of the cases before this one.
    """

    size: int
    chosen: tuple[int, ...]
    ranks: NDArray[np.int32]  # by guess
    rank: int = 0
    share: float = 1.0  # of the whole proof, if all siblings counted alike
    subcases: list[Case] = field(default_factory=list)  # what takes its place, if `run` could not settle it

    def run(self, table: FeedbackTable, stop: Stop) -> TaskResult:
        generator, levels = np.random.default_rng(0), self.size - len(self.chosen)
        allowed, work = np.zeros((levels + 1, table.blocks), np.int64), np.zeros(1, np.int64)
        allowed[0] = _packed(self.ranks >= self.rank, table.blocks)
        guesses, rows = self.chosen, np.empty((0, table.blocks), np.int64)
        while len(more := _hardest_rows(table, guesses, allowed[0], generator, work)):
            rows, count = np.concatenate([rows, more]), len(rows) + len(more)
            state = Hitting(
                rows=rows,
                unhit=np.empty((levels + 1, count + 1), np.int32),
                counts=np.full(levels + 1, count),
                allowed=allowed,
                untried=np.empty_like(allowed),
                common=np.empty(table.blocks, np.int64),
                chosen=np.empty(levels, np.int64),
                work=work,
            )
            state.unhit[0] = np.arange(count + 1)
            found = hit_all(state, BUDGET, stop.flag) if levels else REFUTED
            if found == UNFINISHED and not stop:
                self.subcases.extend(self._split(table, rows[0], allowed[0]))
            if found < 0:
                return TaskResult(int(work[0]))
            guesses = (*self.chosen, *state.chosen[:found].tolist())
        return TaskResult(int(work[0]), guesses)

    def _split(self, table: FeedbackTable, row: Words, allowed: Words) -> list[Case]:
        """By the first kind of guess that a set has, among the kinds in a row. Large kinds go first."""
        twins, is_open = twins_after(table, self.chosen), _unpacked(allowed, table.guesses)
        is_open &= ~np.isin(twins, twins[~is_open])  # a twin of a guess that is ruled out is no better
        guesses = np.flatnonzero(is_open & _unpacked(row, table.guesses))
        guesses = guesses[np.unique(twins[guesses], return_index=True)[1]]
        guesses = guesses[np.argsort(-np.bincount(twins)[twins[guesses]], kind="stable")]
        by_kind = np.full(table.guesses, len(guesses), np.int32)
        by_kind[twins[guesses]] = np.arange(len(guesses))
        ranks = np.where(is_open, by_kind[twins], np.int32(-1))
        return [
            Case(self.size, (*self.chosen, guess), ranks, rank, self.share / len(guesses))
            for rank, guess in enumerate(guesses.tolist())
        ]


def whole_case(table: FeedbackTable, size: int) -> Case:
    return Case(size, (), np.zeros(table.guesses, np.int32))


def _hardest_rows(
    table: FeedbackTable, guesses: Sequence[int], allowed: Words, generator: np.random.Generator, work: Words
) -> Words:
    """For some pairs that `guesses` confuse, the allowed guesses that tell each apart; the fewest first."""
    pairs = table.confused(guesses, max(1, min(PAIRS, _MOST_WORDS // table.blocks)), generator)
    rows, keys = np.empty((len(pairs), table.blocks), np.int64), np.empty(len(pairs), np.int64)
    list_separators(table.ids, pairs, allowed, rows, keys)
    work += 300_000 + 100 * table.secrets + 100 * len(pairs) + 4 * rows.size
    return rows[np.unique(keys, return_index=True)[1][:ROWS]]


def _packed(mask: NDArray[np.bool_], blocks: int) -> Words:
    return np.packbits(np.pad(mask, (0, 64 * blocks - len(mask))), bitorder="little").view("<i8")


def _unpacked(words: Words, count: int) -> NDArray[np.bool_]:
    return np.unpackbits(words.astype("<i8").view(np.uint8), count=count, bitorder="little").view(np.bool_)
