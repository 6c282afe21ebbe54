"""The exact search's cache of bounds, and its keys."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline, kernel
from ....simd.arrays import CodeList, GameTables, Int, Key, as_int, mix, set_key
from ....simd.lanes import lowest_bit, read_once

# The exact search's cache of bounds, by candidate set. The threads of a process share one.
#
# An entry is four words: two of key, a cost, and a tag with the set's size and a guess. The cost is exact if
# there is a guess, and otherwise a lower bound. A bucket is two entries, in one cache line: the first keeps
# the largest set, which was the dearest to search, and the second the latest. Losing an entry costs only
# time.
#
# There is no lock. Each word of the key is stored xor a seal of the other two, so an entry that mixes the
# words of two writes holds a key of no set, and is never found.

Cache: TypeAlias = NDArray[np.uint64]  # (entries, WORDS), with an even number of entries

LOW, HIGH, COST, TAG, WORDS = range(5)


@inline
def bucket(cache: Cache, key: Key) -> Int:
    return as_int((key[0] >> np.uint64(32)) * np.uint64(len(cache) >> 1) >> np.uint64(32)) * 2


@inline
def seal_of(cost: np.uint64, tag: np.uint64) -> np.uint64:
    return cost + tag * np.uint64(0x9E3779B97F4A7C15)


@inline
def holds(cache: Cache, entry: int, key: Key, seal: np.uint64) -> Int:
    return cache[entry, LOW] ^ seal == key[0] and cache[entry, HIGH] ^ seal == key[1]


@inline
def recall(cache: Cache, key: Key) -> tuple[Int, Int]:
    """A cost and a guess. Each is -1 if unknown."""
    first = bucket(cache, key)
    for entry in range(first, first + 2):
        cost, tag = read_once(cache[entry, COST:]), read_once(cache[entry, TAG:])
        if holds(cache, entry, key, seal_of(cost, tag)):
            return as_int(cost), (as_int(tag) & 0xFFFFFFFF) - 1
    return -1, -1


@inline
def remember(cache: Cache, key: Key, size: int, cost: int, guess: int) -> None:
    entry = bucket(cache, key)
    is_latest = holds(cache, entry + 1, key, seal_of(cache[entry + 1, COST], cache[entry + 1, TAG]))
    if is_latest or as_int(cache[entry, TAG]) >> 32 > size:
        entry += 1
    tag = np.uint64(size << 32 | guess + 1)
    seal = seal_of(np.uint64(cost), tag)
    cache[entry, LOW], cache[entry, HIGH] = key[0] ^ seal, key[1] ^ seal
    cache[entry, COST], cache[entry, TAG] = cost, tag


# A key that sets of candidates share if a symmetry of the game maps one onto the other.
#
# The set is mapped by a permutation of places and colours, and the key is that of its image. Whichever
# permutation is picked, equal keys mean equal images, and so equal costs. It is picked by how often each
# colour is in each place, so that alike sets nearly always get the same image.


class Shapes(NamedTuple):
    """What may be permuted, and one thread's working space."""

    places: int  # a bit for each place that may move
    colours: int  # a bit for each colour that may be renamed
    table: NDArray[np.uint64]  # (places, colours): how often, and then the peg's share of its image's number
    marks: NDArray[np.uint64]  # a row for the places and one for the colours: what they are sorted by
    images: NDArray[np.uint64]  # the same: where they go
    mapped: CodeList  # the image of the set. A board with few multisets has fewer than 2³² numbers.


@inline
def rank_movable(marks: NDArray[np.uint64], movable: int, images: NDArray[np.uint64]) -> None:
    """A permutation that sorts the movable items by their marks. An image is the index of an item's slot."""
    for item in range(len(marks)):
        slots = movable if movable >> item & 1 else 1 << item
        for other in range(len(marks)):
            is_before = (marks[other] < marks[item]) | (marks[other] == marks[item]) & (other < item)
            slots &= slots - (movable >> item & movable >> other & is_before)
        images[item] = lowest_bit(slots)


@kernel(compact=True)
def shape_key(tables: GameTables, shapes: Shapes, members: CodeList, salt: int) -> Key:
    places, colours, table = tables.places, tables.colours, shapes.table
    place_marks, colour_marks = shapes.marks[0, :places], shapes.marks[1, :colours]
    for place in range(places):
        for colour in range(colours):
            table[place, colour] = 0
    for secret in members:
        for place in range(places):
            table[place, tables.pegs[secret, place]] += np.uint64(1)

    # Mark the colours in a way that no order of the places changes, and sort the places by those marks.
    for colour in range(colours):
        colour_marks[colour] = 0 if shapes.colours >> colour & 1 else colour + 1
        for place in range(places):
            colour_marks[colour] += mix(table[place, colour])
    for place in range(places):
        place_marks[place] = 0
        for colour in range(colours):
            place_marks[place] += mix(table[place, colour] + colour_marks[colour])
    rank_movable(place_marks, shapes.places, shapes.images[0])
    for colour in range(colours):
        for place in range(places):
            colour_marks[colour] += mix(
                table[place, colour] + (shapes.images[0, place] + np.uint64(1) << np.uint64(32))
            )
    rank_movable(colour_marks, shapes.colours, shapes.images[1])

    for place in range(places):
        unit = np.uint64(colours ** as_int(shapes.images[0, place]))
        for colour in range(colours):
            table[place, colour] = shapes.images[1, colour] * unit
    mapped = shapes.mapped[: len(members)]
    for index in range(len(members)):
        mapped[index] = 0
    for place in range(places):
        for index, secret in enumerate(members):
            mapped[index] += table[place, tables.pegs[secret, place]]
    return set_key(mapped, salt)
