"""Sifting guesses by the clashes of a few weighted candidates, which are heaviest first.

A guess's *excess* is what it costs above telling all the candidates apart. Every rule's cost is convex, so a
candidate that joins a heavier one adds at least what those two would on their own. These pair costs are
counted in bytes, as *steps* of the excess that is to be beaten, rounded down.
"""

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline, kernel
from ....model.rules import ENTROPY, EXPECTED_SIZE, MINIMAX, MOST_PARTS
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Scratch, blocks_for, first_lanes
from ....simd.lanes import LANES, Lanes, bits, count_up, is_set, lanes, load, lowest_bit, store, where
from ....simd.parts import is_every_code, planes_of, score_block, stored_block
from ....simd.symmetry import Likeness, colours_are_lowest
from ....simd.tables import Multisets
from ..measures import LIGHTEST, LOG_BITS
from .mass_costs import (
    CODE,
    COUNT,
    HIGH,
    OPEN,
    STEPS,
    TIE,
    UNPAIRED,
    MassTerms,
    apart,
    finished,
    log_of,
    try_guess,
    value_of,
)

MOST_STEPS = 240
_NEARLY = 2.0**-45  # more than the rounding of a float, and less than that of a logarithm


@inline
def pair_cost(rule: MassTerms, heavier: int, lighter: int) -> float:
    if rule.kind == MINIMAX:
        return float(heavier + lighter)
    if rule.kind == EXPECTED_SIZE:
        return 2.0 * heavier * lighter
    if rule.kind == MOST_PARTS:
        return 1.0
    joint = log_of(rule.logs, heavier + lighter)
    one, other = log_of(rule.logs, heavier), log_of(rule.logs, lighter)
    return float(joint - one) * heavier + float(joint - other) * lighter


@kernel(compact=True)
def make_steps(rule: MassTerms) -> None:
    state, last = rule.state, rule.leaders[-1]
    few = rule.members[: min(state[COUNT], len(rule.pair_costs))]
    if state[STEPS] == UNPAIRED:
        for index, secret in enumerate(few):
            for earlier in range(index):
                rule.pair_costs[index, earlier] = pair_cost(
                    rule, rule.weights[few[earlier]], rule.weights[secret]
                )
    high, tie = finished(
        rule, (0, 0) if rule.kind == MINIMAX else apart(rule, rule.members[: state[COUNT]]), 0
    )
    excess = value_of(last[HIGH] - high, (last[TIE] & ~LIGHTEST) - (tie & ~LIGHTEST))
    excess += rule.win_bits * state[OPEN] * 2.0**LOG_BITS
    steps = int(excess) * (MOST_STEPS // int(excess)) if 1 <= excess <= MOST_STEPS else MOST_STEPS
    # A tie must get all the steps. Whole costs that a float may round must never be taken for one.
    scale = steps * (1 + _NEARLY if rule.kind == ENTROPY else 1 - _NEARLY if excess > 2.0**40 else 1.0)
    for index in range(len(few)):
        for earlier in range(index):
            share = rule.pair_costs[index, earlier] * scale / excess if excess > 0 else 255.0
            rule.pair_steps[index, earlier] = int(min(share, 255.0))
    is_least = excess <= (rule.weights[few[0]] if rule.kind == MINIMAX else 0)
    state[STEPS] = 0 if is_least and rule.kind != MINIMAX else steps
    rule.pair_steps[0, 0] = state[STEPS] if is_least else 0  # what every guess starts from


@inline
def step_limit(rule: MassTerms, lowest: int) -> Int:
    """The steps that guesses from `lowest` on must stay below. A tie serves only one that may rank higher."""
    last = rule.leaders[-1]
    if last[CODE] < 0:
        return 256
    if rule.state[STEPS] < 0:
        make_steps(rule)
    may_tie = rule.state[OPEN] or (last[TIE] & LIGHTEST == LIGHTEST and lowest < last[CODE])
    return rule.state[STEPS] + (1 if may_tie else 0)


@inline
def below(steps: Lanes, limit: int) -> Int:
    return bits(steps <= limit - 1) if limit else 0


@inline
def add_steps(rule: MassTerms, steps: Lanes, more: Lanes) -> Lanes:
    return max(steps, more) if rule.kind == MINIMAX else steps + min(more, steps ^ 255)


@inline
def with_candidate(rule: MassTerms, steps: Lanes, index: int, ids: Lanes, scratch: Scratch) -> Lanes:
    """Add what a candidate with these feedback ids costs, beside the earlier ones in `scratch.values`."""
    dearest = lanes(0, np.uint8)
    for earlier in range(index):
        pair = lanes(rule.pair_steps[index, earlier], np.uint8)
        dearest = max(dearest, where(load(scratch.values, earlier) == ids, pair, 0))
    store(scratch.values, index, ids)
    return add_steps(rule, steps, dearest)


@inline
def hopeful_lanes(
    rule: MassTerms, tables: GameTables, guesses: CodeList, block: int, scratch: Scratch
) -> Int:
    """A bit for each guess of a block that may beat the last leader."""
    limit = step_limit(rule, guesses[block * LANES])
    steps = lanes(rule.pair_steps[0, 0], np.uint8)
    if not below(steps, limit):
        return 0
    is_stored = len(tables.matrix) and is_every_code(tables, guesses)
    planes = scratch.planes if is_stored else planes_of(tables, guesses, block, scratch)[0]
    for index, secret in enumerate(rule.members[: min(rule.state[COUNT], len(rule.pair_costs))]):
        ids = stored_block(tables, block, secret) if is_stored else score_block(tables, planes, secret)
        steps = with_candidate(rule, steps, index, ids, scratch)
        if not below(steps, limit):
            return 0
    return below(steps, limit)


@kernel(compact=True)
def scan_few_multisets(
    rule: MassTerms,
    tables: GameTables,
    multisets: Multisets,
    repeats: bool,
    alike: Likeness,
    kinds: NDArray[np.uint16],
    scratch: Scratch,
) -> None:
    """A group with the sum t has t + 1 parts at most, so at best its lightest candidates clash."""
    blocks = blocks_for(len(multisets.colours))
    for block in range(blocks):
        limit = step_limit(rule, multisets.lowest[block * LANES])
        steps = lanes(rule.pair_steps[0, 0], np.uint8)
        for index, kind in enumerate(kinds):
            if not below(steps, limit):
                break
            sums = load(multisets.shared, kind * blocks + block)
            before = cheapest = lanes(0, np.uint8)
            for earlier in range(index):
                is_alike = load(rule.sums, earlier) == sums
                before = count_up(before, is_alike)
                cheapest = where(is_alike, lanes(rule.pair_steps[index, earlier], np.uint8), cheapest)
            store(rule.sums, index, sums)
            steps = add_steps(rule, steps, where(before > min(sums, tables.places - 1), cheapest, 0))
        hopeful = below(steps, limit) & first_lanes(len(multisets.colours) - block * LANES)
        while hopeful and not is_set(scratch.stop):
            lane, hopeful = lowest_bit(hopeful), hopeful & hopeful - 1
            if colours_are_lowest(repeats, alike, multisets.colours[block * LANES + lane]):
                sums_by_candidate = rule.sums[: len(kinds), lane]
                scan_multiset(rule, tables, multisets, block * LANES + lane, sums_by_candidate, scratch)


@inline
def scan_multiset(
    rule: MassTerms, tables: GameTables, multisets: Multisets, multiset: int, sums: Bytes, scratch: Scratch
) -> None:
    for block in range(multisets.starts[multiset], multisets.starts[multiset + 1]):
        guesses = multisets.guesses[block * LANES :]
        limit = step_limit(rule, guesses[0])
        steps = lanes(rule.pair_steps[0, 0], np.uint8)
        for index in range(len(sums)):
            if not below(steps, limit):
                break
            ids, secret = lanes(sums[index] << 4, np.uint8), rule.members[index]
            for place in range(tables.places):
                pegs = load(multisets.planes, block * tables.places + place)
                ids = count_up(ids, pegs == tables.pegs[secret, place])
            steps = with_candidate(rule, steps, index, ids, scratch)
        try_lanes(rule, guesses, below(steps, limit))


@inline
def try_lanes(rule: MassTerms, guesses: CodeList, hopeful: int) -> None:
    """The guesses ascend, and a block is filled up with copies of the last."""
    last = -1
    while hopeful and guesses[lowest_bit(hopeful)] != last:
        last, hopeful = guesses[lowest_bit(hopeful)], hopeful & hopeful - 1
        try_guess(rule, last)
