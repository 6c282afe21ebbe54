"""Choosing a few guesses so that each of some rows has one of them. A row is a set of guesses."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import entry, inline, kernel
from ....simd.arrays import Bytes, Ints, as_int, as_size
from ....simd.lanes import is_set, lowest_bit, set_bits
from .pairs import Words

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
