"""What a partition costs under each rule, and keeping the best guess so far.

Costs are compared as exact integers. Float lanes only sift out the guesses that cannot be the best. Each
`generic` function of the scans counts candidates, and has a body in `by_mass` that weighs them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import generic, inline, kernel
from ....model.rules import EXPECTED_SIZE, MINIMAX, MOST_PARTS
from ....simd.arrays import Bytes, CodeList, Int, Ints, as_int
from ....simd.lanes import Lanes, bits, lanes, load, lowest_bit, where
from ....simd.parts import carry, log2_below

MARGIN = 1.00002  # more than all the rounding in a float cost
OUTSIDER = 1 << 30  # added to the rank of a guess that is no candidate; above every code


class RuleTerms(NamedTuple):
    kind: int
    unit: float  # the float cost of an exact cost of 1
    win_bonus: int  # what a candidate's exact cost is lowered by
    consistent: bool
    hard: bool
    seed: np.uint64
    n_log_n: NDArray[np.int64]  # by part size; empty but for ENTROPY


class Best(NamedTuple):
    """Lower is better, in the order of the fields."""

    cost: int
    rank: int  # the code, plus OUTSIDER


NO_GUESS = Best(1 << 62, 2 * OUTSIDER - 1)


@inline
def no_guess() -> Best:
    return Best(NO_GUESS.cost, NO_GUESS.rank)


@generic
def guess_of(rule: RuleTerms, best: Best, members: CodeList) -> Int:
    """A scan that was stopped may have found none. Its result is then dropped, but must still be a code."""
    return best.rank & OUTSIDER - 1 if best.cost < NO_GUESS.cost else as_int(members[0])


@generic
def add_part(rule: RuleTerms, cost: Int, size: Int) -> Int:
    """The exact cost with one more part: each rule's measure, for ints or for numpy's arrays."""
    if rule.kind == MINIMAX:
        return np.maximum(cost, size)
    if rule.kind == MOST_PARTS:
        return cost + size - (size > 0)
    return cost + (size * size if rule.kind == EXPECTED_SIZE else rule.n_log_n[size])


@generic
def perfect_cost(rule: RuleTerms, candidates: int) -> Int:
    """The cost of an outsider that tells every candidate apart."""
    return 1 if rule.kind == MINIMAX else add_part(rule, 0, 1) * candidates


@inline
def part_cost(kind: int, size: Lanes) -> Lanes:
    """What one part adds to a cost, or a little less."""
    if kind == MINIMAX:
        return size
    if kind == MOST_PARTS:
        return max(size - 1, 0)
    return size * (size if kind == EXPECTED_SIZE else log2_below(size))


@inline
def add_parts(kind: int, cost: Lanes, sizes: Ints, start: int, stop: int) -> Lanes:
    """The float costs with these rows of part sizes."""
    for row in range(start, stop):
        part = part_cost(kind, lanes(load(sizes, row), np.float32))
        cost = max(cost, part) if kind == MINIMAX else cost + part
    return cost


@inline
def ceiling(rule: RuleTerms, cost: int) -> float:
    """A float that no float cost exceeds unless its exact cost exceeds `cost`."""
    return cost * rule.unit * MARGIN


@inline
def ranks_of(guesses: CodeList, sizes: Ints, wins: int) -> Lanes:
    ranks = lanes(load(guesses, 0), np.int32)
    return where(load(sizes, wins) > 0, ranks, ranks + OUTSIDER) if wins >= 0 else ranks + OUTSIDER


@inline
def may_beat(rule: RuleTerms, best: Best, costs: Lanes, ranks: Lanes) -> Int:
    """A bit for each lane that could beat `best`, given floors under the cost of its parts and its rank."""
    tie = lanes(ceiling(rule, best.cost), np.float32)
    limits = where(ranks < best.rank, tie, ceiling(rule, best.cost - 1))
    if rule.win_bonus:
        limits = where(ranks < OUTSIDER, lanes(ceiling(rule, best.cost + rule.win_bonus), np.float32), limits)
    return bits(costs <= limits)


@generic
def is_counting(rule: RuleTerms) -> bool:
    """Whether sizes are counts, as the scans in bytes and bits need."""
    return True


@generic
def run_length(rule: RuleTerms, members: CodeList, most: int) -> Int:
    """How many of the first candidates, up to `most`, may be tallied together."""
    return min(most, len(members))


@generic
def carry_run(rule: RuleTerms, secret: int, tallies: Bytes, sizes: Ints, rows: int, fresh: bool) -> None:
    """As `carry`, for the run that starts with `secret`."""
    carry(tallies, sizes, 0, rows, fresh)


@generic
def admit(rule: RuleTerms, better: Best) -> Best:
    """What is to be beaten, now that a better guess is found. `leaders` keeps more than one."""
    return better


@generic
def keep_best(
    rule: RuleTerms, best: Best, costs: Lanes, guesses: CodeList, sizes: Ints, wins: int, settled: int
) -> Best:
    """The better of `best` and a block's best guess.

    `sizes` has a row for each part, but for those whose exact cost is `settled`. Row `wins` is the
    winning part, or -1 if the block has no candidate.
    """
    ranks = ranks_of(guesses, sizes, wins)
    hopeful = may_beat(rule, best, costs, ranks)
    while hopeful:
        lane = lowest_bit(hopeful)
        hopeful &= hopeful - 1
        rank = guesses[lane] + (0 if wins >= 0 and sizes[wins, lane] else OUTSIDER)
        cost = exact_cost(rule, sizes, lane, settled) - (rule.win_bonus if rank < OUTSIDER else 0)
        if cost < best.cost or (cost == best.cost and rank < best.rank):
            best = admit(rule, Best(cost, rank))
            hopeful &= may_beat(rule, best, costs, ranks)
    return best


@kernel
def exact_cost(rule: RuleTerms, sizes: Ints, lane: int, cost: int) -> int:
    for row in range(len(sizes)):
        cost = add_part(rule, cost, sizes[row, lane])
    return cost
