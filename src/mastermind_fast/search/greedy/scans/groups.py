"""Trying the guesses of one colour multiset, a group of candidates at a time. See `multiset_scan`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import expanded, inline
from ....model.rules import MINIMAX
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_size, blocks_for
from ....simd.lanes import (
    LANES,
    Lanes,
    bits,
    count_bits,
    count_up,
    is_set,
    lanes,
    load,
    look_up,
    lowest_bit,
    store,
)
from ....simd.parts import RUN, carry, tally
from .costs import (
    OUTSIDER,
    Best,
    RuleTerms,
    add_part,
    add_parts,
    carry_run,
    ceiling,
    is_counting,
    keep_best,
    run_length,
)

# Counting blacks for eight candidates at once, with a bit for each.
#
# A *slice* of eight candidates is a table: for each place and colour, which of them have that peg. Making it
# pays where a multiset has many guesses.

COLOURS = 16  # the width of a table
MOST_BLACKS = 7  # they are summed in three bits
MOST_PLACES = 10
SLICES_FROM = 3 * LANES  # guesses


@inline
def is_sliced(tables: GameTables, guesses: CodeList) -> bool:
    return len(guesses) >= SLICES_FROM and tables.colours <= COLOURS


@inline
def slices_for(candidates: int) -> int:
    return (candidates + 7) >> 3


@inline
def make_slices(tables: GameTables, members: CodeList, slices: Bytes) -> None:
    for row in range((slices_for(len(members)) * tables.places + 3) >> 2):
        store(slices, row, 0)
    for index, secret in enumerate(members):
        first, bit = (index >> 3) * tables.places, np.uint8(1 << (index & 7))
        for place in range(MOST_PLACES):
            if place >= tables.places:
                break
            slices[as_size(first + place), tables.pegs[secret, place]] |= bit


@inline
def tally_slices(
    tables: GameTables, planes: Bytes, slices: Bytes, count: int, row: int, scratch: Scratch
) -> None:
    """From `row` of `scratch.tallies` on, how many of `count` candidates score 0 to MOST_BLACKS blacks."""
    a = b = c = d = e = f = g = lanes(0, np.uint8)
    for number in range(slices_for(count)):
        ones = twos = fours = lanes(0, np.uint8)
        for place in range(MOST_PLACES):
            if place >= tables.places:
                break
            black = look_up(slices, number * tables.places + place, load(planes, place))
            ones, twos, fours = ones ^ black, twos ^ ones & black, fours | twos & ones & black
        for_one, for_two, for_three = ones & (twos ^ 255), twos & (ones ^ 255), ones & twos
        low = fours ^ 255
        a, b, c = (
            a + count_bits(low & for_one),
            b + count_bits(low & for_two),
            c + count_bits(low & for_three),
        )
        d += count_bits(fours & ((ones | twos) ^ 255))
        e, f, g = (
            e + count_bits(fours & for_one),
            f + count_bits(fours & for_two),
            g + count_bits(fours & for_three),
        )
    for blacks, found in enumerate((count - (a + b + c + d + e + f + g), a, b, c, d, e, f, g)):
        store(scratch.tallies, row + blacks, found)


SLICED_RUN = RUN - RUN % 8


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
    ends: Ints  # by sum: where its group ends among those
    slices: Bytes  # of the same groups


@expanded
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
    bonus = 0 if outsider else rule.win_bonus
    floor, listed = groups.floors[tables.places + 1, lane], 0
    sliced = is_counting(rule) and is_sliced(tables, guesses)
    for block in range(blocks_for(len(guesses))):
        some = guesses[block * LANES :]
        limit = ceiling(rule, best.cost + bonus - (some[0] + outsider >= best.rank))
        if floor > limit or is_set(scratch.stop):
            break
        if not len(planes):
            gather_pegs(tables, some, scratch.planes)
        pegs = planes[block * tables.places :] if len(planes) else scratch.planes
        costs, start, row, wins, table, hopeful = lanes(floor, np.float32), 0, 0, -1, 0, -1
        # Minimax needs only each group's largest part, so while groups are one run it stays in bytes.
        in_bytes = (
            rule.kind == MINIMAX and groups.sizes[groups.order[0], lane] <= SLICED_RUN
            if count and is_counting(rule)
            else False
        )
        for shared in groups.order[:count]:
            slices = groups.slices[table : len(groups.slices) if sliced and shared <= MOST_BLACKS else 0]
            if start == listed:  # most blocks fall at the first group, so list the others only if reached
                listed = groups.ends[shared] = list_group(members, shared, listed, groups)
                if len(slices):
                    make_slices(tables, groups.members[start:listed], slices)
            stop = groups.ends[shared]
            count_blacks(tables, rule, pegs, groups, slices, start, stop, shared + 1, row, in_bytes, scratch)
            if in_bytes:
                hopeful &= bits(largest_of(scratch.tallies, row, row + shared + 1) <= min(limit, 255))
            else:
                if rule.kind != MINIMAX:
                    costs -= groups.floors[shared, lane]
                costs = add_parts(rule.kind, costs, scratch.sizes, row, row + shared + 1)
                hopeful = bits(costs <= limit)
            if not hopeful:
                break
            start, row, table = stop, row + shared + 1, table + slices_for(stop - start) * tables.places
            wins = row - 1 if shared == tables.places else wins
        else:
            if in_bytes:
                carry(scratch.tallies, scratch.sizes, 0, row, True)
                costs = add_parts(rule.kind, costs, scratch.sizes, 0, row)
            best = keep_best(rule, best, costs, some, scratch.sizes[:row], wins, settled)
    return best


@inline
def largest_of(tallies: Bytes, start: int, stop: int) -> Lanes:
    largest = load(tallies, start)
    for row in range(start + 1, stop):
        largest = max(largest, load(tallies, row))
    return largest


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
    rule: RuleTerms,
    planes: Bytes,
    groups: Groups,
    slices: Bytes,
    start: int,
    stop: int,
    kinds: int,
    row: int,
    in_bytes: bool,
    scratch: Scratch,
) -> None:
    """From `row` on, how many of a group score 0, 1, ... blacks: in `scratch.sizes`, or its tallies."""
    first = start
    while first < stop:
        count = run_length(rule, groups.members[first:stop], SLICED_RUN)
        if len(slices):
            tally_slices(
                tables, planes, slices[((first - start) >> 3) * tables.places :], count, row, scratch
            )
        else:
            score_blacks(tables, planes, groups.members[first:], count, scratch)
            tally(count, kinds, row, scratch)
        if not in_bytes:
            secret = groups.members[first]
            carry_run(rule, secret, scratch.tallies[row:], scratch.sizes[row:], kinds, first == start)
        first += count


@inline
def score_blacks(tables: GameTables, planes: Bytes, members: CodeList, count: int, scratch: Scratch) -> None:
    for index in range(0, count, 4):  # four at a time, to share the loop; extras are not counted
        at = as_size(index)
        p, q = members[at], members[at + as_size(1)]
        r, s = members[at + as_size(2)], members[at + as_size(3)]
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
