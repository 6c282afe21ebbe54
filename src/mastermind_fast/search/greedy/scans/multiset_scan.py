"""Finding a rule's best guess one colour multiset at a time."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import generic, inline, kernel
from ....model.rules import EXPECTED_SIZE, MINIMAX, MOST_PARTS
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_int, blocks_for
from ....simd.lanes import LANES, Lanes, bits, count_up, is_set, lanes, load, lowest_bit, store, where
from ....simd.parts import RUN, carry
from ....simd.symmetry import Likeness, Symmetries, colours_are_lowest, is_trivial, lowest_guesses
from ....simd.tables import Multisets
from .costs import OUTSIDER, Best, RuleTerms, ceiling, is_counting, may_beat, part_cost, perfect_cost
from .groups import Groups, is_sliced, scan_guesses

# Counting the candidates by colour multiset, and from that, bounding the cost of a multiset's guesses.

Census: TypeAlias = NDArray[np.uint16]  # rows of a multiset and up to RUN of its candidates
KIND, COUNT = range(2)


@generic
def take_census(rule: RuleTerms, members: CodeList, groups: Groups) -> Int:
    """Fill `groups.census` from `groups.kinds`, and return its rows."""
    kinds, counts, census = groups.kinds[: len(members)], groups.counts, groups.census
    for kind in kinds:
        counts[kind] += 1
    rows = 0
    for kind in kinds:
        count = min(as_int(counts[kind]), RUN)
        census[rows, KIND], census[rows, COUNT] = kind, count
        counts[kind] -= count
        rows += count > 0
    return rows


@generic
def size_groups(
    rule: RuleTerms,
    tables: GameTables,
    table: Bytes,
    census: Census,
    block: int,
    sizes: Ints,
    scratch: Scratch,
) -> None:
    """Fill a row of `sizes` for each sum, for a block of multisets. `table` is `Multisets.shared`."""
    start = 0
    while start < len(census):
        stop, run = start, 0
        while stop < len(census) and run + census[stop, COUNT] <= RUN:
            stop, run = stop + 1, run + census[stop, COUNT]
        for shared in range(0, tables.places + 1, 3):
            a = b = c = lanes(0, np.uint8)
            for row in range(start, stop):
                sums = load(table, census[row, KIND] * blocks_for(len(table)) + block)
                count = lanes(census[row, COUNT], np.uint8)
                a += where(sums == shared, count, 0)
                b += where(sums == shared + 1, count, 0)
                c += where(sums == shared + 2, count, 0)
            store(scratch.tallies, shared, a)
            store(scratch.tallies, shared + 1, b)
            store(scratch.tallies, shared + 2, c)
        carry(scratch.tallies, sizes, 0, tables.places + 1, start == 0)
        start = stop


@inline
def bound_groups(tables: GameTables, rule: RuleTerms, groups: Groups) -> None:
    """Fill `groups.floors` from `groups.sizes`. Every rule's cost is convex, so an even split is cheapest."""
    total = lanes(0, np.float32)
    for shared in range(tables.places + 1):
        floor = even_split(
            rule, lanes(load(groups.sizes, shared), np.float32), min(shared + 1, tables.places)
        )
        total = max(total, floor) if rule.kind == MINIMAX else total + floor
        store(groups.floors, shared, floor)
    store(groups.floors, tables.places + 1, total)


@generic
def even_split(rule: RuleTerms, size: Lanes, parts: int) -> Lanes:
    small = lanes(lanes((size + 0.5) * (1 / parts), np.int32), np.float32)
    larger = size - small * parts
    if rule.kind == MINIMAX:
        return small + (larger > 0)
    return part_cost(rule.kind, small + 1) * larger - part_cost(rule.kind, small) * (larger - parts)


# Sifting guesses when the candidates are so few that comparing them in pairs beats grouping them.

PAIRS_UP_TO = 15  # the most candidates whose squared count fits a byte


@inline
def hopeless_blocks(
    tables: GameTables,
    rule: RuleTerms,
    members: CodeList,
    lane: int,
    guesses: CodeList,
    planes: Bytes,
    best: Best,
    groups: Groups,
    scratch: Scratch,
) -> int:
    """How many leading blocks of the multiset in `lane` cannot beat `best`, which covers the candidates."""
    blocks = blocks_for(len(guesses))
    for block in range(blocks):
        limit = ceiling(rule, best.cost - (guesses[block * LANES] + OUTSIDER >= best.rank))
        if groups.floors[tables.places + 1, lane] > limit:
            break
        for index, secret in enumerate(members):
            feedback = lanes(groups.sums[index] << 4, np.uint8)
            for place in range(tables.places):
                pegs = load(planes, block * tables.places + place)
                feedback = count_up(feedback, pegs == tables.pegs[secret, place])
            store(scratch.values, index, feedback)
        costs = pair_costs(rule.kind, scratch.values, len(members))
        if bits(costs <= min(limit, 255)):
            ranks = lanes(load(guesses, block), np.int32) + OUTSIDER
            if may_beat(rule, best, lanes(costs, np.float32), ranks):
                return block
    return blocks


@inline
def pair_costs(kind: int, feedbacks: Bytes, count: int) -> Lanes:
    """The cost of each lane's partition, or for entropy a floor: n·log2(n) is 2·(n - 1) or more."""
    deepest = clashes = pairs = lanes(0, np.uint8)
    for index in range(1, count):
        feedback, alike = load(feedbacks, index), lanes(0, np.uint8)
        for earlier in range(index):
            alike = count_up(alike, load(feedbacks, earlier) == feedback)
        deepest, clashes, pairs = max(deepest, alike), clashes + min(alike, 1), pairs + alike
    if kind == MINIMAX:
        return deepest + 1
    if kind == EXPECTED_SIZE:
        return pairs + pairs + count
    return clashes if kind == MOST_PARTS else clashes + clashes


# Finding a rule's best guess one colour multiset at a time.
#
# Black plus white depends only on the two codes' multisets. So all the guesses of a multiset split the
# candidates into the same *groups*, by that sum, and a group with the sum t splits into t + 1 parts at
# most. That bounds the cost of all those guesses, and for the few multisets that pass the bound, only
# blacks are left to count.

# With fewer candidates, trying a guess costs less than finding that it has a twin:
SIFT_FROM = 1000
SIFT_MANY_FROM = 24_000
MANY_GUESSES = 3 * LANES  # of a multiset; they share its slices, and so each is quicker to try


@kernel
def scan_multisets(
    tables: GameTables,
    multisets: Multisets | None,
    symmetries: Symmetries,
    alike: Likeness,
    rule: RuleTerms,
    members: CodeList,
    best: Best,
    groups: Groups,
    scratch: Scratch,
) -> Best:
    """The better of `best` and every guess. With LANES candidates or fewer, `best` must cover those."""
    if multisets is None:  # numba then drops the rest, so a small game compiles in half the time
        return best
    kinds = groups.kinds[: len(members)]
    for index, secret in enumerate(members):
        kinds[index] = multisets.of[secret]
    if scanned_as_few(rule, tables, multisets, symmetries.repeats, alike, kinds, scratch):
        return best
    census = groups.census[: take_census(rule, members, groups)]
    store(groups.sums, len(members) >> 6, 255)  # the lanes beyond the last candidate are in no group
    perfect = perfect_cost(rule, len(members))
    for block in range(blocks_for(len(multisets.colours))):
        if best.cost == perfect and best.rank < multisets.lowest[block * LANES] + OUTSIDER:
            break  # no candidate splits perfectly, or we would not be here
        size_groups(rule, tables, multisets.shared, census, block, groups.sizes, scratch)
        bound_groups(tables, rule, groups)
        floors, ranks = load(groups.floors, tables.places + 1), load(multisets.lowest, block)
        has_candidate = load(groups.sizes, tables.places) > (0 if len(members) > LANES else LANES)
        ranks = where(has_candidate, ranks, ranks + OUTSIDER)
        hopeful = may_beat(rule, best, floors, ranks)
        while hopeful and not is_set(scratch.stop):
            lane = lowest_bit(hopeful)
            hopeful &= hopeful - 1
            multiset = block * LANES + lane
            if multiset >= len(multisets.colours):
                break
            used = multisets.colours[multiset]
            if not colours_are_lowest(symmetries.repeats, alike, used):
                continue
            start, stop = multisets.starts[multiset], multisets.starts[multiset + 1]
            guesses = multisets.guesses[start * LANES : stop * LANES]
            planes = multisets.planes[start * tables.places :]
            quick = is_sliced(tables, rule) and len(guesses) >= MANY_GUESSES
            if len(members) >= (SIFT_MANY_FROM if quick else SIFT_FROM) and not is_trivial(alike, used):
                guesses = scratch.listed[: lowest_guesses(tables, symmetries, alike, guesses, scratch.listed)]
                planes = planes[:0]
                if not len(guesses):
                    continue
            for index, kind in enumerate(kinds):  # its row says the same, but its column is in the cache
                groups.sums[index] = multisets.shared[kind, multiset]
            if is_counting(rule) and len(members) <= PAIRS_UP_TO and not (quick and rule.kind == MINIMAX):
                skip = hopeless_blocks(tables, rule, members, lane, guesses, planes, best, groups, scratch)
                guesses, planes = guesses[skip * LANES :], planes[skip * tables.places :]
            if len(guesses):
                best = scan_guesses(tables, rule, members, lane, guesses, planes, best, groups, scratch)
                hopeful &= may_beat(rule, best, floors, ranks)
    return best


@generic
def scanned_as_few(
    rule: RuleTerms,
    tables: GameTables,
    multisets: Multisets,
    repeats: bool,
    alike: Likeness,
    kinds: NDArray[np.uint16],
    scratch: Scratch,
) -> bool:
    """Under weights, an even split says too little of a few candidates, and they have a scan of their own."""
    return False
