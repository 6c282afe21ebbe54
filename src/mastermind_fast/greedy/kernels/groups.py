"""Trying the guesses of one colour multiset, a group of candidates at a time. See `multiset_scan`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_size, blocks_for
from ...kernels.jit import inline, pasted
from ...kernels.lanes import LANES, bits, count_up, is_set, lanes, load, lowest_bit, store
from ...kernels.parts import RUN, carry, tally
from ...rules import MINIMAX
from .costs import OUTSIDER, Best, RuleTerms, add_part, add_parts, ceiling, keep_best


class Groups(NamedTuple):
    """Scratch space. A *sum* is black plus white, and names a group."""

    # For the position:
    kinds: NDArray[np.uint16]  # the multiset of each candidate
    counts: Ints  # by multiset; zero between uses
    census: NDArray[np.uint16]
    # For a block of multisets, a row for each sum:
    sizes: Ints
    floors: NDArray[np.float32]  # the least that the group can cost; and a last row for all together
    # For the multiset being tried:
    sums: Bytes  # by candidate, in whole blocks
    order: Bytes  # the sums whose groups can split, the largest group first
    members: CodeList  # those groups' candidates; zero at first, and with three to spare


@pasted
def scan_guesses(
    tables: GameTables,
    rule: RuleTerms,
    members: CodeList,
    lane: int,
    guesses: CodeList,
    planes: Bytes,
    best: Best,
    groups: Groups,
    scratch: Scratch,
) -> Best:
    """Try guesses of the multiset in `lane`. Their `planes` are made here if they come empty."""
    count, settled = order_groups(tables, rule, lane, groups)
    outsider = 0 if len(members) > LANES and groups.sizes[tables.places, lane] else OUTSIDER
    floor, listed = groups.floors[tables.places + 1, lane], 0
    for block in range(blocks_for(len(guesses))):
        some = guesses[block * LANES :]
        limit = ceiling(rule.kind, best.cost - (some[0] + outsider >= best.rank))
        if floor > limit or is_set(scratch.stop):
            break
        if not len(planes):
            gather_pegs(tables, some, scratch.planes)
        pegs = planes[block * tables.places :] if len(planes) else scratch.planes
        costs, start, row, wins = lanes(floor, np.float32), 0, 0, -1
        for shared in groups.order[:count]:
            if start == listed:  # most blocks fall at the first group, so list the others only if reached
                listed = list_group(members, shared, listed, groups)
            stop = start + groups.sizes[shared, lane]
            count_blacks(tables, pegs, groups, start, stop, shared + 1, row, scratch)
            if rule.kind != MINIMAX:
                costs -= groups.floors[shared, lane]
            costs = add_parts(rule.kind, costs, scratch.sizes, row, row + shared + 1)
            start, row = stop, row + shared + 1
            wins = row - 1 if shared == tables.places else wins
            if not bits(costs <= limit):
                break
        else:
            best = keep_best(rule, best, costs, some, scratch.sizes[:row], wins, settled)
    return best


@inline
def order_groups(tables: GameTables, rule: RuleTerms, lane: int, groups: Groups) -> tuple[int, Int]:
    """Fill `groups.order`. Return its length, and the exact cost of the groups that it leaves out."""
    count = settled = 0
    for shared in range(tables.places + 1):
        size = groups.sizes[shared, lane]
        if shared == 0 or size < (1 if shared == tables.places else 2):
            settled = add_part(rule, settled, size)
            continue
        slot = count
        while slot and groups.sizes[groups.order[slot - 1], lane] < size:
            groups.order[slot] = groups.order[slot - 1]
            slot -= 1
        groups.order[slot] = shared
        count += 1
    return count, settled


@inline
def list_group(members: CodeList, shared: int, listed: int, groups: Groups) -> int:
    """Append a group to the first `listed` of `groups.members`, and return the new length."""
    for block in range(blocks_for(len(members))):
        found = bits(load(groups.sums, block) == shared)
        while found:
            groups.members[as_size(listed)] = members[as_size(block * LANES + lowest_bit(found))]
            listed, found = listed + 1, found & found - 1
    return listed


@inline
def gather_pegs(tables: GameTables, guesses: CodeList, planes: Bytes) -> None:
    for lane in range(LANES):
        for place in range(tables.places):
            planes[place, lane] = tables.pegs[guesses[lane], place]


@inline
def count_blacks(
    tables: GameTables,
    planes: Bytes,
    groups: Groups,
    start: int,
    stop: int,
    kinds: int,
    row: int,
    scratch: Scratch,
) -> None:
    """Fill `scratch.sizes` from `row` on with how many of a group score 0, 1, ... blacks."""
    for first in range(start, stop, RUN):
        count = min(RUN, stop - first)
        for index in range(0, count, 4):  # four at a time, to share the loop; extras are not counted
            at = as_size(first + index)
            p, q = groups.members[at], groups.members[at + as_size(1)]
            r, s = groups.members[at + as_size(2)], groups.members[at + as_size(3)]
            a = b = c = d = lanes(0, np.uint8)
            for place in range(tables.places):
                pegs = load(planes, place)
                a = count_up(a, pegs == tables.pegs[p, place])
                b = count_up(b, pegs == tables.pegs[q, place])
                c = count_up(c, pegs == tables.pegs[r, place])
                d = count_up(d, pegs == tables.pegs[s, place])
            store(scratch.values, index, a)
            store(scratch.values, index + 1, b)
            store(scratch.values, index + 2, c)
            store(scratch.values, index + 3, d)
        tally(count, kinds, row, scratch)
        carry(scratch.tallies, scratch.sizes, row, row + kinds, first == start)
