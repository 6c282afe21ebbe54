"""Floors from one guess ahead, a colour multiset at a time.

Its `groups` put a floor under all of a multiset's guesses at once. Few multisets pass it, and for those only
blacks are left to count.
"""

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
from .groups import Kinds, Listed, add_entry, bound_groups, clear_counts, count_kinds
from .octets import Octets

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
