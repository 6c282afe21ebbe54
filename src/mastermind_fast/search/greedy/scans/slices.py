"""Counting blacks for eight candidates at once, with a bit for each.

A *slice* of eight candidates is a table: for each place and colour, which of them have that peg. Making it
pays where a multiset has many guesses.
"""

import numpy as np

from ....jit.decorators import inline
from ....simd.arrays import Bytes, CodeList, GameTables, Scratch, as_size
from ....simd.lanes import LANES, count_bits, lanes, load, look_up, store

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
