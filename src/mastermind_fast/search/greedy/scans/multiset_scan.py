"""Finding a rule's best guess one colour multiset at a time.

Black plus white depends only on the two codes' multisets. So all the guesses of a multiset split the
candidates into the same *groups*, by that sum, and a group with the sum t splits into t + 1 parts at
most. That bounds the cost of all those guesses, and for the few multisets that pass the bound, only
blacks are left to count.
"""

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import generic, kernel
from ....model.rules import MINIMAX
from ....simd.arrays import CodeList, GameTables, Scratch, blocks_for
from ....simd.lanes import LANES, is_set, load, lowest_bit, store, where
from ....simd.symmetry import Likeness, Symmetries, colours_are_lowest, is_trivial, lowest_guesses
from ....simd.tables import Multisets
from .census import bound_groups, size_groups, take_census
from .costs import OUTSIDER, Best, RuleTerms, is_counting, may_beat, perfect_cost
from .groups import Groups, scan_guesses
from .pairs import PAIRS_UP_TO, hopeless_blocks
from .slices import is_sliced

# With fewer candidates, trying a guess costs less than finding that it has a twin:
SIFT_FROM = 1000
SIFT_SLICED_FROM = 24_000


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
            sliced = is_counting(rule) and is_sliced(tables, guesses)
            if len(members) >= (SIFT_SLICED_FROM if sliced else SIFT_FROM) and not is_trivial(alike, used):
                guesses = scratch.listed[: lowest_guesses(tables, symmetries, alike, guesses, scratch.listed)]
                planes = planes[:0]
                if not len(guesses):
                    continue
            sums = multisets.shared[multiset]
            for index, kind in enumerate(kinds):
                groups.sums[index] = sums[kind]
            if is_counting(rule) and len(members) <= PAIRS_UP_TO and not (sliced and rule.kind == MINIMAX):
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
