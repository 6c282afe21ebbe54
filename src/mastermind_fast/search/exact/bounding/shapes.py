"""A key that sets of candidates share if a symmetry of the game maps one onto the other.

The set is mapped by a permutation of places and colours, and the key is that of its image. Whichever
permutation is picked, equal keys mean equal images, and so equal costs. It is picked by how often each colour
is in each place, so that alike sets nearly always get the same image.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline, kernel
from ....simd.arrays import CodeList, GameTables, Key, as_int, mix, set_key
from ....simd.lanes import lowest_bit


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
