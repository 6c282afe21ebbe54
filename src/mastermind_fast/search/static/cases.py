"""Proving that no separating set has a given size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.decorators import entry, inline, kernel
from ...runtime.stop import Stop
from ...simd.arrays import Bytes, Ints, as_int, as_size
from ...simd.lanes import is_set, lowest_bit, set_bits
from .exchanging import TaskResult
from .table import FeedbackTable, Words, list_separators, twins_after

# Choosing a few guesses so that each of some rows has one of them. A row is a set of guesses.

REFUTED, UNFINISHED = -1, -2

_ROWS_COMPARED = 32  # for the one to branch on, beyond two for each guess that is left


class Hitting(NamedTuple):
    """A level is the number of guesses chosen. The caller fills in the first level of the first four."""

    rows: Words  # the smallest first
    unhit: Ints  # by level: the rows that have no chosen guess
    counts: NDArray[np.int64]  # by level: of those
    allowed: Words  # by level: the guesses that are not ruled out. Those of the first level shrink for good.
    untried: Words  # by level: what is left of the row that is branched on
    common: Words  # one row of scratch
    chosen: NDArray[np.int64]  # as long as the most guesses
    work: NDArray[np.int64]  # one number: about the words read


@inline
def _has(state: Hitting, row: int, guess: int) -> int:
    return as_int(state.rows[as_size(row), as_size(guess >> 6)] >> (guess & 63) & 1)


@inline
def _lowest(words: Words) -> int:
    for word in range(len(words)):
        if words[word]:
            return as_int(64 * word + lowest_bit(words[word]))
    return -1


@kernel(compact=True)
def _branch(state: Hitting, level: int) -> None:
    """Every solution has a guess of each row, so try those of the smallest; or none, if too few are left."""
    allowed, taken, left = state.allowed[level], state.common, len(state.chosen) - level
    compared = min(state.counts[level], _ROWS_COMPARED + 2 * left)
    best, fewest, apart = 0, 1 << 62, 0
    for word in range(len(taken)):
        taken[word] = 0
    for row in state.unhit[level, :compared]:
        size = shared = 0
        for word in range(len(taken)):
            size += set_bits(state.rows[row, word] & allowed[word])
            shared |= state.rows[row, word] & taken[word]
        if size < fewest:
            best, fewest = row, size
        if not shared:  # rows with no guess in common each need their own
            apart += 1
            for word in range(len(taken)):
                taken[word] |= state.rows[row, word] & allowed[word]
    for word in range(len(taken)):
        state.untried[level, word] = state.rows[best, word] & allowed[word] if apart <= left else 0
    state.work[0] += 2 * compared * len(taken)


@inline
def _descend(state: Hitting, level: int, guess: int) -> None:
    count = 0
    for row in state.unhit[level, : state.counts[level]]:
        state.unhit[level + 1, as_size(count)] = row
        count += 1 - _has(state, row, guess)
    state.counts[level + 1] = count
    for word in range(len(state.common)):
        state.allowed[level + 1, word] = state.allowed[level, word]
    state.work[0] += 2 * state.counts[level] + len(state.common)


@inline
def _partner(state: Hitting, level: int, guess: int) -> int:
    """An allowed guess that is in every row that lacks `guess`, or -1. A few rows mostly show the latter."""
    common, words, read = state.common, as_size(len(state.common)), 0
    for word in range(words):
        common[word] = state.allowed[level, word]
    for row in state.unhit[level, : state.counts[level]]:
        if not _has(state, row, guess):
            any_left = 0
            for word in range(words):
                common[word] &= state.rows[as_size(row), word]
                any_left |= common[word]
            read += 1
            if not any_left:
                state.work[0] += read * (len(common) + 8)
                return -1
    return _lowest(common)


@entry
def hit_all(state: Hitting, budget: int, stop: Bytes) -> int:
    """Return how many guesses of `state.chosen` hit every row; or REFUTED, or UNFINISHED. There is a row."""
    level = 0
    _branch(state, 0)
    while state.work[0] < budget and not is_set(stop):
        guess = _lowest(state.untried[level])
        if guess < 0:
            if level == 0:
                return REFUTED
            level -= 1
        elif level + 2 == len(state.chosen):
            state.chosen[level], state.chosen[level + 1] = guess, _partner(state, level, guess)
            if state.chosen[level + 1] >= 0:
                return level + 2
        else:
            state.chosen[level] = guess
            _descend(state, level, guess)
            if not state.counts[level + 1]:
                return level + 1
            if level + 1 < len(state.chosen):
                level += 1
                _branch(state, level)
                continue
        # No solution has this guess with those above it, so its later siblings need not try it.
        word, others = state.chosen[level] >> 6, ~(1 << (state.chosen[level] & 63))
        state.allowed[level, word] &= others
        state.untried[level, word] &= others
    return UNFINISHED


# Proving that no separating set has a given size, one case at a time.
#
# A case takes the pairs that the fewest guesses tell apart. If no set can serve those, none serves all. A set
# that does is tried on all the secrets, and the pairs that it confuses join the others.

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
