"""Floors from one guess ahead, a colour multiset at a time."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline, kernel
from ....model.rules import AVERAGE, TAIL
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Ints, as_int, as_size, blocks_for, first_lanes
from ....simd.lanes import (
    LANES,
    Lanes,
    bits,
    count_bits,
    count_up,
    lanes,
    least,
    load,
    look_up,
    lowest_bit,
    store,
)
from ....simd.parts import RUN
from ....simd.symmetry import Likeness, colours_are_lowest
from ....simd.tables import Multisets
from .floors import NEVER, perfect_cost, price
from .octets import Octets

# A bound on the parts of all the guesses of a colour multiset, where the multisets fix black plus white.
#
# Those guesses split the candidates into the same *groups*, by that sum, and a group with the sum t splits
# into t + 1 parts at most. A lane is a multiset here. The groups depend only on the candidates' own
# multisets, their *kinds*, which are few.

NIBBLE = 15  # two sums are counted in one byte, so in runs of so many candidates


class Kinds(NamedTuple):
    """One thread's list of kinds. A kind may have several entries."""

    nibbles: Bytes  # from `nibbles_for`
    counts: NDArray[np.uint16]  # by multiset: how many candidates are of that kind; 0 between uses
    distinct: CodeList  # the kinds whose counts are above 0
    kinds: CodeList  # by entry,
    copies: Bytes  # with how many candidates it stands for
    ends: CodeList  # by run: the entry after its last


class Listed(NamedTuple):
    """How long the list is."""

    entries: int
    last_run: int
    in_last_run: int  # candidates


@cache
def nibbles_for(places: int) -> Bytes:
    """What some copies add to a byte, by their sum. Rows go by four sums, by copies, and by two sums."""
    table = np.zeros((2, NIBBLE + 1, 2, 16), np.uint8)
    for shared in range(1, places):
        four, two, one = np.unravel_index(shared - 1, (2, 2, 2))
        table[four, :, two, shared] = np.arange(NIBBLE + 1) << 4 * one
    return table.reshape(-1, 16)


@inline
def count_kinds(multisets: Multisets, kinds: Kinds, members: CodeList) -> int:
    """Fill `counts` and `distinct`, and return the length of that."""
    count = 0
    for secret in members:
        kind = kinds.distinct[as_size(count)] = multisets.of[secret]
        count += kinds.counts[kind] == 0
        kinds.counts[kind] += 1
    return count


@inline
def add_entry(kinds: Kinds, listed: Listed, kind: int, copies: int) -> Listed:
    entries, run, filled = listed
    while True:
        taken = min(copies, NIBBLE)
        is_full = filled + taken > NIBBLE
        run, filled = run + is_full, taken if is_full else filled + taken
        kinds.kinds[as_size(entries)], kinds.copies[as_size(entries)] = kind, taken
        entries, copies = entries + 1, copies - taken
        kinds.ends[as_size(run)] = entries
        if not copies:
            return Listed(entries, run, filled)


@inline
def clear_counts(kinds: Kinds, listed: Listed) -> None:
    for kind in kinds.kinds[: listed.entries]:
        kinds.counts[kind] = 0


@inline
def count_groups(
    multisets: Multisets, kinds: Kinds, listed: Listed, block: int, first: int, zero: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """How many candidates, anagrams aside, have the sum `first`, which is 1 or 5, and the next three."""
    a, b, c, d, entry = zero, zero, zero, zero, 0
    for run in range(listed.last_run + 1):
        low = high = lanes(0, np.uint8)
        while True:
            sums = load(multisets.shared[kinds.kinds[as_size(entry)]], block)
            row = 2 * ((first >> 2) * (NIBBLE + 1) + as_int(kinds.copies[as_size(entry)]))
            low, high = low + look_up(kinds.nibbles, row, sums), high + look_up(kinds.nibbles, row + 1, sums)
            entry += 1
            if entry == kinds.ends[as_size(run)]:
                break
        a, b, c, d = a + (low & NIBBLE), b + (low >> 4), c + (high & NIBBLE), d + (high >> 4)
    return a, b, c, d


@inline
def beyond(group: Lanes, room: int, size: int) -> Lanes:
    return max(group, min(room, size)) - min(room, size)


@inline
def bound_groups(
    places: int,
    multisets: Multisets,
    kinds: Kinds,
    listed: Listed,
    block: int,
    size: int,
    room: int,
    zero: Lanes,
) -> tuple[Lanes, Lanes, Lanes]:
    """The most parts, 1 where one may be the win, and the fewest candidates that are beyond a part's `room`.

    The lanes are like `zero`, which must be able to hold `size`.
    """
    anagrams = zero + load(kinds.counts, block)
    parts, late, rest = min(anagrams, places), zero, size - anagrams  # one peg cannot be out of place alone
    for first in range(1, places, 4):
        a, b, c, d = count_groups(multisets, kinds, listed, block, first, zero)
        parts += min(a, first + 1) + min(b, first + 2) + min(c, first + 3) + min(d, first + 4)
        late += beyond(a, (first + 1) * room, size) + beyond(b, (first + 2) * room, size)
        late += beyond(c, (first + 3) * room, size) + beyond(d, (first + 4) * room, size)
        rest -= a + b + c + d
    return parts + min(rest, 1), min(anagrams, 1), late + beyond(rest, room, size)


# Floors from one guess ahead, a colour multiset at a time.
#
# Its `groups` put a floor under all of a multiset's guesses at once. Few multisets pass it, and for those
# only blacks are left to count.

MAX_EXCESS = 1 << 15
POWERS_OF_TWO = np.array([[1 << power & 255 for power in range(16)]], np.uint8)


class MultisetFloors(NamedTuple):
    """A game's multisets, and one thread's working space.

    A guess's *excess* is how far its floor lies above the cost of a candidate that splits perfectly.
    """

    multisets: Multisets
    words: NDArray[np.int64]  # by code: a byte for each peg
    movable: int  # as in Symmetries
    repeats: bool
    secrets_symmetric: bool
    kinds: Kinds
    excesses: NDArray[np.uint16]  # by multiset: the least excess of its guesses
    late: NDArray[np.uint16]  # by multiset: the candidates that need a fourth guess, at the least
    parts: Bytes  # by multiset: the most parts of its guesses, the win aside
    blacks: Bytes  # a row for each sum, with a bit for each number of blacks
    packed: Bytes  # (places, guesses): the pegs of the guesses that were packed last
    octets: Octets


@inline
def multisets_apply(by_multiset: MultisetFloors | None, objective: int, size: int, guesses_left: int) -> bool:
    if by_multiset is None:
        return False
    priced = objective == AVERAGE or guesses_left == 2 or (objective == TAIL and guesses_left == 3)
    return priced and 2 * size < MAX_EXCESS


@inline
def colours_alike(by_multiset: MultisetFloors, members: CodeList, path: Ints) -> Likeness:
    """Swapping two colours that no guess has had keeps secrets that are symmetric."""
    multisets, live, free = by_multiset.multisets, 0, by_multiset.movable * by_multiset.secrets_symmetric
    for secret in members:
        live |= multisets.colours[multisets.of[secret]]
    for guess in path:
        free &= ~multisets.colours[multisets.of[guess]]
    return Likeness(1, free & live, by_multiset.movable & ~live)


@inline
def excess_of(size: int, is_total: bool, parts: Lanes, wins: Lanes, late: Lanes) -> Lanes:
    """Each clash needs a third guess. A total also pays for a first that cannot win, and for a fourth."""
    clashes = size - lanes(parts, np.uint16)
    return clashes + late + (1 - wins) if is_total else clashes


@inline
def bound_listed(
    tables: GameTables,
    by_multiset: MultisetFloors,
    listed: Listed,
    size: int,
    is_total: bool,
    room: int,
    zero: Lanes,
) -> Int:
    multisets, kinds, lowest = by_multiset.multisets, by_multiset.kinds, lanes(MAX_EXCESS, np.uint16)
    for block in range(blocks_for(len(multisets.colours))):
        parts, wins, late = bound_groups(tables.places, multisets, kinds, listed, block, size, room, zero)
        excesses = excess_of(size, is_total, parts, wins, late)
        store(by_multiset.excesses, block, excesses)
        store(by_multiset.late, block, late)
        store(by_multiset.parts, block, min(parts, tables.feedbacks - 1))
        lowest = min(lowest, excesses)
    clear_counts(kinds, listed)
    return least(lowest)


@kernel(compact=True)
def bound_multisets(
    tables: GameTables, by_multiset: MultisetFloors, members: CodeList, is_total: bool, max_parts: int
) -> Int:
    """Bound each multiset for these candidates. Return the least excess."""
    kinds, listed, size = by_multiset.kinds, Listed(0, 0, 0), len(members)
    for kind in kinds.distinct[: count_kinds(by_multiset.multisets, kinds, members)]:
        listed = add_entry(kinds, listed, kind, kinds.counts[kind])
    room = max_parts + 1  # two more guesses find so many of a part
    if size <= RUN:
        return bound_listed(tables, by_multiset, listed, size, is_total, room, lanes(0, np.uint8))
    return bound_listed(tables, by_multiset, listed, size, is_total, room, lanes(0, np.uint16))


@inline
def count_block(
    tables: GameTables, by_multiset: MultisetFloors, members: CodeList, multiset: int, block: int
) -> tuple[Lanes, Lanes]:
    """The parts of a block of a multiset's guesses, and 1 where the win is among them."""
    multisets, places, seen = by_multiset.multisets, tables.places, by_multiset.blacks
    for shared in range(places + 1):
        store(seen, shared, 0)
    for secret in members:
        black = lanes(0, np.uint8)
        for place in range(places):
            black = count_up(
                black, load(multisets.planes, block * places + place) == tables.pegs[secret, place]
            )
        shared = multisets.shared[multisets.of[secret], as_size(multiset)]
        store(seen, shared, load(seen, shared) | look_up(POWERS_OF_TWO, 0, black))
    parts = lanes(0, np.uint8)
    for shared in range(places + 1):
        parts += count_bits(load(seen, shared))
    return parts, lanes(load(seen, places) > (1 << places) - 1, np.uint8)


@kernel(compact=True)
def least_excess(
    tables: GameTables,
    by_multiset: MultisetFloors | None,
    members: CodeList,
    is_total: bool,
    max_parts: int,
    path: Ints,
    known: int,
    enough: int,
) -> tuple[Int, Int]:
    """The least excess of any guess, which is `known` or more, or `enough` if that is less.

    With it comes a guess that splits perfectly, if one was met, or -1.
    """
    if by_multiset is None:
        return known, -1
    multisets, size, best = by_multiset.multisets, len(members), min(enough, MAX_EXCESS)
    level = bound_multisets(tables, by_multiset, members, is_total, max_parts)
    if level >= best or size > RUN:  # of so many, the best multiset nearly always attains its floor
        return min(level, best), -1
    alike = colours_alike(by_multiset, members, path)
    while level < best:  # the multisets with the least excesses first, so that the rest need no look
        for row in range(blocks_for(len(multisets.colours))):
            hopeful = bits(load(by_multiset.excesses, row) == level) & first_lanes(
                len(multisets.colours) - row * LANES
            )
            while hopeful:
                multiset, hopeful = row * LANES + lowest_bit(hopeful), hopeful & hopeful - 1
                if not colours_are_lowest(by_multiset.repeats, alike, multisets.colours[multiset]):
                    continue  # each of its guesses has a twin in a lower multiset
                for block in range(multisets.starts[multiset], multisets.starts[multiset + 1]):
                    parts, wins = count_block(tables, by_multiset, members, multiset, block)
                    excesses = excess_of(size, is_total, parts, wins, by_multiset.late[multiset])
                    if bits(excesses < best):
                        if bits(parts == size):
                            lane = lowest_bit(bits(parts == size))
                            return known, as_int(multisets.guesses[block * LANES + lane])
                        best = least(excesses)
                        if best <= max(level, known):  # no later multiset can do better
                            return best, -1
        level += 1
    return best, -1


@inline
def multiset_floor(
    tables: GameTables,
    by_multiset: MultisetFloors | None,
    objective: int,
    members: CodeList,
    guesses_left: int,
    max_parts: int,
    path: Ints,
    enough: int,
) -> tuple[Int, Int]:
    """As `parts_floor`."""
    least_cost = perfect_cost(objective, len(members), guesses_left)
    is_total = objective == AVERAGE and guesses_left > 2
    limit = enough - least_cost if guesses_left > 2 else 1
    excess, guess = least_excess(
        tables, by_multiset, members, is_total, max_parts, path, as_int(is_total), limit
    )
    if guesses_left == 2:
        return NEVER if guess < 0 else least_cost + price(objective, 1), guess
    return least_cost + excess, guess
