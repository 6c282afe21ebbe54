"""The scans under weights: a body for each of their steps that would count candidates.

Sizes are then coarse masses, which are never too high, and the scans only sift. What passes is costed
exactly. The candidates are heaviest first, so those of one weight are a run that bytes can tally.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import F, body_of, entry, inline, kernel
from ....model.rules import FIRST, MINIMAX, MOST_PARTS, RANDOM
from ....simd.arrays import Bytes, CodeList, GameTables, Ids, Int, Ints, Scratch, as_int, blocks_for, pad
from ....simd.lanes import (
    LANES,
    Lanes,
    bits,
    float_bits,
    lanes,
    least,
    load,
    lowest_bit,
    mask_of,
    store,
    where,
)
from ....simd.parts import RUN, score_run, tally_ids
from ....simd.symmetry import Likeness
from ....simd.tables import Multisets
from .anagram_scan import win_sizes
from .costs import (
    NO_GUESS,
    Best,
    add_part,
    add_parts,
    carry_run,
    guess_of,
    is_counting,
    keep_best,
    may_beat,
    part_cost,
    perfect_cost,
    ranks_of,
    run_length,
)
from .few_masses import hopeful_lanes, scan_few_multisets, try_lanes
from .groups import MIXED_RUN, Groups, weigh_run
from .grow import best_so_far, draw, evident_guess
from .mark_scan import ONE_BY_ONE_FROM, keep_better
from .mass_costs import (
    BOUND_COST,
    BOUND_RANK,
    CODE,
    COUNT,
    HIGH,
    MASS,
    OPEN,
    SHIFT,
    STEPS,
    TIE,
    UNPAIRED,
    MassTerms,
    apart,
    finished,
    set_bound,
    try_guess,
    try_ids,
)
from .multiset_scan import KIND, Census, even_split, scan_multisets, scanned_as_few, size_groups, take_census
from .plain_scan import NOT_TAKEN, scan, scan_block

COARSE_BITS = 30
DIGIT_BITS = (2**16 // MIXED_RUN).bit_length() - 1  # so that a run's digits add up in 16 bits
TALLY_FROM = 4  # candidates in a run; fewer are quicker to add lane by lane
TALLY_UP_TO = 66  # feedbacks


def under_weights(default: Any) -> Callable[[F], F]:
    return body_of(default, MassTerms)


@under_weights(evident_guess)
def _evident_guess(rule: MassTerms, tables: GameTables, members: CodeList, scratch: Scratch) -> Int:
    if rule.kind == FIRST or (len(members) == 2 and rule.kind != RANDOM):
        return as_int(members[0])
    mass = 0
    for secret in members:
        mass += rule.weights[secret]
    if rule.kind != RANDOM:
        return rule.leaders[0, CODE] if try_candidates(rule, tables, members, mass, scratch) else NOT_TAKEN
    left, index = as_int(draw(rule, members) % np.uint64(mass)), 0  # type: ignore[arg-type]
    while left >= rule.weights[members[index]]:
        left, index = left - rule.weights[members[index]], index + 1
    return as_int(members[index])


@kernel(compact=True)
def try_candidates(
    rule: MassTerms, tables: GameTables, members: CodeList, mass: int, scratch: Scratch
) -> bool:
    """Start on a position, with its heaviest candidates. Say whether no other guess can do as well."""
    state, shift = rule.state, 0
    while mass >> shift >> COARSE_BITS and rule.kind != MOST_PARTS:
        shift += 1
    for secret in rule.members[: state[COUNT]]:
        rule.coarse[secret] = 0
    for index, secret in enumerate(members):
        rule.members[index] = secret
        rule.coarse[secret] = 1 if rule.kind == MOST_PARTS else rule.weights[secret] >> shift
    for row in range(len(rule.leaders)):
        rule.leaders[row, HIGH], rule.leaders[row, CODE] = np.iinfo(np.int64).max, -1
    state[COUNT], state[MASS], state[SHIFT], state[STEPS] = len(members), mass, shift, UNPAIRED
    state[OPEN] = rule.weights[members[0]]
    set_bound(rule)

    first, floor, last = members[:LANES], apart(rule, members), rule.leaders[-1]
    if len(members) <= len(rule.pair_costs) or tables.feedbacks >= ONE_BY_ONE_FROM:
        for secret in first:
            if (last[HIGH], last[TIE]) <= finished(rule, floor, rule.weights[secret]):
                return True  # nor can a lighter one, or an outsider
            try_guess(rule, secret)
    else:
        for index, secret in enumerate(first):
            scratch.listed[index] = secret
        scan(tables, rule, members, scratch.listed[: pad(scratch.listed, len(first))], NO_GUESS, scratch)  # type: ignore[arg-type]
    state[OPEN] = rule.weights[members[LANES]] if len(members) > LANES else 0
    set_bound(rule)
    is_done = rule.consistent and not state[OPEN]
    return bool(is_done or (last[HIGH], last[TIE]) <= finished(rule, floor, state[OPEN]))


@entry
def find_mass_leaders(
    tables: GameTables,
    multisets: Multisets | None,
    symmetries: Any,
    rule: Any,
    members: CodeList,
    guesses: CodeList,
    groups: Groups,
    scratch: Scratch,
) -> None:
    """As `find_leaders`, with no twins skipped."""
    mass = 0
    for secret in members:
        mass += rule.weights[secret]
    if try_candidates(rule, tables, members, mass, scratch):
        return
    if multisets is None:
        scan(tables, rule, members, guesses, bound_of(rule), scratch)
    else:
        alike = Likeness(0, 0, 0)
        scan_multisets(tables, multisets, symmetries, alike, rule, members, bound_of(rule), groups, scratch)


@inline
def bound_of(rule: MassTerms) -> Best:
    return Best(rule.state[BOUND_COST], rule.state[BOUND_RANK])


@under_weights(best_so_far)
def _best_so_far(rule: MassTerms) -> Best:
    return bound_of(rule)


@under_weights(guess_of)
def _guess_of(rule: MassTerms, best: Best, members: CodeList) -> Int:
    return max(rule.leaders[0, CODE], 0)  # a scan that was stopped may have found none


@under_weights(is_counting)
def _is_counting(rule: MassTerms) -> bool:
    return False


@under_weights(add_part)
def _add_part(rule: MassTerms, cost: Int, size: Int) -> Int:
    """No scan needs to know an exact cost."""
    return cost


@under_weights(perfect_cost)
def _perfect_cost(rule: MassTerms, candidates: int) -> Int:
    return -1


@under_weights(run_length)
def _run_length(rule: MassTerms, members: CodeList, most: int) -> Int:
    count = 1
    while count < min(most, len(members)) and rule.coarse[members[count]] == rule.coarse[members[0]]:
        count += 1
    return count


@under_weights(carry_run)
def _carry_run(rule: MassTerms, secret: int, tallies: Bytes, sizes: Ints, rows: int, fresh: bool) -> None:
    for row in range(rows):
        masses = lanes(load(tallies, row), np.int32) * rule.coarse[secret]
        store(sizes, row, masses if fresh else masses + load(sizes, row))


@under_weights(weigh_run)
def _weigh_run(rule: MassTerms, run: CodeList, values: Bytes, sizes: Ints, kinds: int, fresh: bool) -> None:
    """A digit of the weights and three values at a time. The value 0 gets what is left."""
    for row in range(kinds if fresh else 0):
        store(sizes, row, 0)
    shift = 0
    while rule.coarse[run[0]] >> shift:
        for kind in range(1, kinds, 3):
            a = b = c = lanes(0, np.uint16)
            total = 0
            for index, secret in enumerate(run):
                digit = rule.coarse[secret] >> shift & (1 << DIGIT_BITS) - 1
                value, digits = lanes(load(values, index), np.uint16), lanes(digit, np.uint16)
                a, b = a + where(value == kind, digits, 0), b + where(value == kind + 1, digits, 0)
                c, total = c + where(value == kind + 2, digits, 0), total + digit
            add_to_row(sizes, 0, lanes(total if kind == 1 else 0, np.int32) - (a + b + c), shift)
            add_to_row(sizes, kind, a, shift)
            if kind + 1 < kinds:
                add_to_row(sizes, kind + 1, b, shift)
            if kind + 2 < kinds:
                add_to_row(sizes, kind + 2, c, shift)
        shift += DIGIT_BITS


@inline
def add_to_row(sizes: Ints, row: int, digits: Lanes, shift: int) -> None:
    store(sizes, row, load(sizes, row) + (lanes(digits, np.int32) << shift))


@under_weights(keep_best)
def _keep_best(
    rule: Any, best: Best, costs: Lanes, guesses: CodeList, sizes: Ints, wins: int, settled: int
) -> Best:
    ranks = ranks_of(guesses, sizes, wins)
    hopeful = may_beat(rule, bound_of(rule), costs, ranks)
    while hopeful:  # the cheapest first, which most often leaves no other
        order = where(mask_of(hopeful), float_bits(costs), -1)
        guess = guesses[lowest_bit(hopeful & bits(order == least(order)))]
        try_guess(rule, guess)
        hopeful &= may_beat(rule, bound_of(rule), costs, ranks) & bits(load(guesses, 0) != guess)
    return bound_of(rule)


@under_weights(keep_better)
def _keep_better(rule: MassTerms, best: Best, guess: int, ids: Ids, sizes: Ints) -> Best:
    try_ids(rule, as_int(guess), ids)
    return best


@under_weights(scan_block)
def _scan_block(
    rule: Any,
    tables: GameTables,
    members: CodeList,
    guesses: CodeList,
    block: int,
    best: Best,
    scratch: Scratch,
) -> Best:
    few, some = len(rule.pair_costs), guesses[block * LANES :]
    if len(members) <= few or (len(members) <= RUN and tables.feedbacks > TALLY_UP_TO):
        hopeful = hopeful_lanes(rule, tables, guesses, block, scratch)
        if len(members) <= few or not hopeful or tables.feedbacks >= ONE_BY_ONE_FROM:
            try_lanes(rule, some, hopeful)
            return bound_of(rule)
    sizes = scratch.sizes[: tables.feedbacks]
    weigh_parts(rule, tables, members, guesses, block, scratch)
    costs = add_parts(rule.kind, lanes(0, np.float32), sizes, 0, len(sizes))
    return keep_best(rule, best, costs, some, sizes, len(sizes) - 1, 0)


@inline
def weigh_parts(
    rule: Any, tables: GameTables, members: CodeList, guesses: CodeList, block: int, scratch: Scratch
) -> None:
    for id_ in range(tables.feedbacks):
        store(scratch.sizes, id_, 0)
    start = 0
    while start < len(members):
        count = run_length(rule, members[start:], RUN)
        is_tallied = count >= TALLY_FROM and tables.feedbacks <= TALLY_UP_TO
        run = members[start : start + (count if is_tallied else 4 * TALLY_FROM)]
        score_run(tables, run, guesses, block, scratch)
        if is_tallied:
            tally_ids(tables, count, scratch)
            carry_run(rule, run[0], scratch.tallies, scratch.sizes, tables.feedbacks, False)
        else:
            for index, secret in enumerate(run):
                weight = rule.coarse[secret]
                for lane in range(LANES):
                    scratch.sizes[scratch.values[index, lane], lane] += weight
        start += len(run)


@under_weights(win_sizes)
def _win_sizes(rule: MassTerms, guesses: CodeList, anagrams: Ints, spare: Ints) -> Lanes:
    for lane in range(LANES):
        spare[0, lane] = rule.coarse[guesses[lane]]
    return load(spare, 0)


@under_weights(take_census)
def _take_census(rule: MassTerms, members: CodeList, groups: Groups) -> Int:
    for index, secret in enumerate(members):
        groups.counts[groups.kinds[index]] += rule.coarse[secret]
    rows = 0
    for kind in groups.kinds[: len(members)]:
        groups.census[rows, KIND], rule.kind_masses[rows] = kind, groups.counts[kind]
        rows, groups.counts[kind] = rows + (groups.counts[kind] > 0), 0
    return rows


@under_weights(size_groups)
def _size_groups(
    rule: MassTerms,
    tables: GameTables,
    table: Bytes,
    census: Census,
    block: int,
    sizes: Ints,
    scratch: Scratch,
) -> None:
    for shared in range(tables.places + 1):
        masses = lanes(0, np.int32)
        for row in range(len(census)):
            sums = load(table, census[row, KIND] * blocks_for(len(table)) + block)
            masses += where(sums == shared, lanes(rule.kind_masses[row], np.int32), 0)
        store(sizes, shared, masses)


@under_weights(even_split)
def _even_split(rule: MassTerms, size: Lanes, parts: int) -> Lanes:
    if rule.kind == MOST_PARTS:
        return max(size - parts, 0)
    return part_cost(rule.kind, size * (1 / parts)) * (1 if rule.kind == MINIMAX else parts)


@under_weights(scanned_as_few)
def _scanned_as_few(
    rule: MassTerms,
    tables: GameTables,
    multisets: Multisets,
    repeats: bool,
    alike: Likeness,
    kinds: NDArray[np.uint16],
    scratch: Scratch,
) -> bool:
    if len(kinds) <= len(rule.pair_costs):
        scan_few_multisets(rule, tables, multisets, repeats, alike, kinds, scratch)
    return len(kinds) <= len(rule.pair_costs)
