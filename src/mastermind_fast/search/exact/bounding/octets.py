"""Black and white pegs for eight candidates at once, which counts parts about three times as fast as a scan.

A lane is still a guess, but its byte has a bit for each of eight candidates, an *octet*. So a number takes
three rows, one for each of its binary digits, and counting a part is counting bits.

A peg has two *tokens*: its colour in its place, and its colour as the first, second, ... copy in its code.
The blacks of two codes are the tokens of the first kind that they have in common, and black plus white those
of the second.
"""

from typing import NamedTuple

import numpy as np

from ....jit.decorators import inline, kernel
from ....simd.arrays import Bytes, CodeList, GameTables, as_size, blocks_for
from ....simd.lanes import LANES, Lanes, count_bits, lanes, load, permute, store, where
from ....simd.scorers import feedback_id

OCTET = 8
DIGITS = 6  # the rows of an octet's scores: three of blacks, and three of black plus white
MAX_PLACES = 7  # which three digits can count


class Octets(NamedTuple):
    """One thread's working space."""

    holders: Bytes  # by octet, kind of token and token, in whole rows: the candidates that have it
    tokens: Bytes  # of a block of guesses: a row for each kind and place
    scores: Bytes  # DIGITS rows for each octet


@inline
def octets_for(count: int) -> int:
    return (count + OCTET - 1) >> 3


@inline
def rows_of_holders(tables: GameTables) -> int:
    return blocks_for(tables.places * tables.colours)


@kernel(compact=True)
def note_holders(tables: GameTables, octets: Octets, members: CodeList) -> None:
    rows, holders = rows_of_holders(tables), octets.holders
    for row in range(2 * rows * octets_for(len(members))):
        store(holders, row, 0)
    for index, secret in enumerate(members):
        start, bit = (index >> 3) * 2 * rows * LANES, 1 << (index & 7)
        for place in range(tables.places):
            colour, copy = tables.pegs[secret, place], tables.earlier[secret, place]
            holders[as_size(start + place * tables.colours + colour)] |= bit
            holders[as_size(start + rows * LANES + copy * tables.colours + colour)] |= bit


@inline
def pegs_to_tokens(tables: GameTables, tokens: Bytes) -> None:
    """The first rows come with the colours of a block's pegs."""
    for place in range(tables.places - 1, -1, -1):
        colour = copy = load(tokens, place)
        for earlier in range(place):
            copy = where(load(tokens, earlier) == colour, copy + tables.colours, copy)
        store(tokens, place, colour + place * tables.colours)
        store(tokens, tables.places + place, copy)


@inline
def holders_of(holders: Bytes, row: int, rows: int, tokens: Lanes) -> Lanes:
    found = permute(holders, row, tokens)
    for later in range(1, rows):
        found = where(tokens > later * LANES - 1, permute(holders, row + later, tokens), found)
    return found


@inline
def add_tokens(tables: GameTables, octets: Octets, half: int, rows: int, scores: Bytes) -> None:
    """Count the common tokens of one kind, for one octet. `half` counts the kinds of all octets in turn."""
    holders, tokens, first, odd = octets.holders, octets.tokens, (half & 1) * tables.places, tables.places & 1
    ones = twos = fours = lanes(0, np.uint8)
    if odd:
        ones = holders_of(holders, half * rows, rows, load(tokens, first))
    for place in range(first + odd, first + tables.places, 2):
        a = holders_of(holders, half * rows, rows, load(tokens, place))
        b = holders_of(holders, half * rows, rows, load(tokens, place + 1))
        carry = ones & a | (ones | a) & b
        ones, twos, fours = ones ^ a ^ b, twos ^ carry, fours | twos & carry
    store(scores, 3 * half, ones)
    store(scores, 3 * half + 1, twos)
    store(scores, 3 * half + 2, fours)


@kernel(compact=True)
def score_octets(tables: GameTables, octets: Octets, size: int, scores: Bytes) -> None:
    """Score the block in `octets.tokens` against the first candidates in `octets.holders`."""
    rows = rows_of_holders(tables)
    if rows == 1:  # as nearly always, and much quicker if the compiler knows
        for half in range(2 * octets_for(size)):
            add_tokens(tables, octets, half, 1, scores)
    else:
        for half in range(2 * octets_for(size)):
            add_tokens(tables, octets, half, rows, scores)


@inline
def with_digit(scores: Bytes, row: int, digit: int) -> Lanes:
    """The candidates that have the lowest binary digit of `digit` in this row."""
    return load(scores, row) ^ (digit & 1) - 1


@kernel(compact=True)
def tally_octets(tables: GameTables, scores: Bytes, size: int, tallies: Bytes) -> None:
    """Fill a row of `tallies` for each feedback id, for fewer than 256 candidates."""
    for shared in range(tables.places + 1):
        for black in range(0, shared + 1, 4):
            a = b = c = d = lanes(0, np.uint8)
            for row in range(0, DIGITS * octets_for(size), DIGITS):
                among = with_digit(scores, row + 2, black >> 2) & with_digit(scores, row + 3, shared)
                among &= with_digit(scores, row + 4, shared >> 1) & with_digit(scores, row + 5, shared >> 2)
                ones, twos = load(scores, row), load(scores, row + 1)
                a, b = a + count_bits(among), b + count_bits(among & ones)
                c, d = c + count_bits(among & twos), d + count_bits(among & ones & twos)
            store(tallies, feedback_id(tables.places, black, shared), a - b - c + d)
            if black < shared:
                store(tallies, feedback_id(tables.places, black + 1, shared), b - d)
            if black + 1 < shared:
                store(tallies, feedback_id(tables.places, black + 2, shared), c - d)
            if black + 2 < shared:
                store(tallies, feedback_id(tables.places, black + 3, shared), d)
    store(tallies, 0, load(tallies, 0) - (-size & 7))  # the last octet's filling has no tokens
