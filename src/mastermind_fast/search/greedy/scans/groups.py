"""Trying the guesses of one colour multiset, a group of candidates at a time. See `multiset_scan`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import expanded, generic, inline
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
    look_up_from,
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
# A *slice* of eight candidates is a table: for each place and colour, which of them have that peg.

COLOURS = 16  # the width of a table
MOST_BLACKS = 7  # they are summed in three bits
_PLACES, _COLOURS = np.divmod(np.arange(2 * LANES, dtype=np.uint8), COLOURS)  # of the lanes of eight tables


@inline
def is_sliced(tables: GameTables, rule: RuleTerms) -> bool:
    return is_counting(rule) and tables.colours <= COLOURS and tables.places > 1


@inline
def slices_for(candidates: int) -> int:
    return (candidates + 7) >> 3


@inline
def make_slices(tables: GameTables, members: CodeList, slices: Bytes) -> None:
    """Eight places at a time. What is written past a slice's last place, the next slice overwrites."""
    for number in range(slices_for(len(members))):
        for place in range(0, tables.places, 8):
            early = late = lanes(0, np.uint8)
            for index in range(8 * number, min(8 * number + 8, len(members))):
                start, colours = members[as_size(index)] * tables.places + place, load(_COLOURS, 0)
                early = count_up(early + early, look_up_from(tables.pegs, start, load(_PLACES, 0)) == colours)
                late = count_up(late + late, look_up_from(tables.pegs, start, load(_PLACES, 1)) == colours)
            rows = slices[as_size(number * tables.places + place) :]
            store(rows, 0, early)
            store(rows, 1, late)


@inline
def tally_slices(
    tables: GameTables, planes: Bytes, slices: Bytes, count: int, kinds: int, row: int, scratch: Scratch
) -> None:
    """From `row` of `scratch.tallies` on, how many of `count` candidates score 0, 1, ... blacks.

    The candidates are counted by the binary digits that their blacks have at least, a few sums to a loop,
    since AVX2 has registers for no more.
    """
    digits, odd = scratch.values, tables.places & 1
    with_1 = with_2 = with_3 = with_4 = with_5 = with_6 = with_7 = none = lanes(0, np.uint8)
    for number in range(slices_for(count)):
        first, twos, fours = number * tables.places, none, none
        ones = look_up(slices, first, load(planes, 0)) if odd else none
        for place in range(odd, tables.places, 2):
            a = look_up(slices, first + place, load(planes, place))
            b = look_up(slices, first + place + 1, load(planes, place + 1))
            over = ones & a | (ones ^ a) & b
            ones, twos, fours = ones ^ a ^ b, twos ^ over, fours | twos & over
        with_1, with_2 = with_1 + count_bits(ones), with_2 + count_bits(twos)
        with_3 += count_bits(ones & twos)
        store(digits, 3 * number, fours)
        store(digits, 3 * number + 1, fours & ones)
        store(digits, 3 * number + 2, fours & twos)
    for at in range(0, 3 * slices_for(count) if kinds > 4 else 0, 3):
        with_4, with_5 = with_4 + count_bits(load(digits, at)), with_5 + count_bits(load(digits, at + 1))
    for at in range(0, 3 * slices_for(count) if kinds > 6 else 0, 3):
        sixes = load(digits, at + 2)
        with_6, with_7 = with_6 + count_bits(sixes), with_7 + count_bits(sixes & load(digits, at + 1))
    three, five, six = with_3 - with_7, with_5 - with_7, with_6 - with_7
    one, two, four = with_1 - with_3 - five, with_2 - with_3 - six, with_4 - with_5 - six
    store(scratch.tallies, row, count - (one + two + three + with_4))
    store(scratch.tallies, row + 1, one)
    store(scratch.tallies, row + 2, two)
    store(scratch.tallies, row + 3, three)
    if kinds > 4:
        store(scratch.tallies, row + 4, four)
        store(scratch.tallies, row + 5, five)
        store(scratch.tallies, row + 6, six)
        store(scratch.tallies, row + 7, with_7)


SLICED_RUN = RUN - RUN % 8
MIXED_RUN = 64  # candidates of unequal weights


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
    sliced = is_sliced(tables, rule)
    for block in range(blocks_for(len(guesses))):
        some = guesses[block * LANES :]
        loses_ties = outsider > best.rank or some[0] + outsider >= best.rank  # the first spares a cache miss
        limit = ceiling(rule, best.cost + bonus - loses_ties)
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
        if not is_counting(rule) and count < min(MIXED_RUN // 2, stop - first):
            run = groups.members[first : min(first + MIXED_RUN, stop)]
            score_blacks(tables, planes, groups.members[first:], len(run), scratch)
            weigh_run(rule, run, scratch.values, scratch.sizes[row:], kinds, first == start)
            first += len(run)
            continue
        if len(slices):
            tally_slices(
                tables, planes, slices[((first - start) >> 3) * tables.places :], count, kinds, row, scratch
            )
        else:
            score_blacks(tables, planes, groups.members[first:], count, scratch)
            tally(count, kinds, row, scratch)
        if not in_bytes:
            secret = groups.members[first]
            carry_run(rule, secret, scratch.tallies[row:], scratch.sizes[row:], kinds, first == start)
        first += count


@generic
def weigh_run(rule: RuleTerms, run: CodeList, values: Bytes, sizes: Ints, kinds: int, fresh: bool) -> None:
    """Under weights, add to each row of `sizes` the mass of the candidates with that value."""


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
