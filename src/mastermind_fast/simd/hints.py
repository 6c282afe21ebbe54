"""Hard mode. What the earlier guesses revealed is read off them and any one candidate."""

from ..jit.decorators import generic, inline, kernel
from .arrays import (
    CodeList,
    GameTables,
    Ints,
    Key,
    Scratch,
    as_int,
    blocks_for,
    first_lanes,
    pad,
    with_element,
)
from .lanes import LANES, bits, load, lowest_bit
from .parts import planes_of

GREEN, FOUND = 1 << 30, 1 << 31  # above every code, so that a hint can join a set of codes in a key


@generic
def list_allowed(tables: GameTables, path: Ints, secret: int, listed: CodeList, scratch: Scratch) -> int:
    """List the guesses that keep the hints, in whole blocks, and return the length.

    A scoring with no hard mode keeps this body and the next, and so compiles nothing for it.
    """
    return 0


@generic
def with_hints(tables: GameTables, path: Ints, secret: int, key: Key) -> Key:
    """A key that also depends on which guesses are allowed."""
    return key


@inline
def hints_of(tables: GameTables, path: Ints, secret: int) -> tuple[int, int]:
    """A bit for each peg of `secret` that a guess had in place, and one for each that a guess had at all."""
    greens = found = 0
    for guess in path:
        for place in range(tables.places):
            colour, alike = tables.pegs[secret, place], 0
            for other in range(tables.places):
                alike += tables.pegs[guess, other] == colour
            greens |= as_int(tables.pegs[guess, place] == colour) << place
            found |= as_int(alike > tables.earlier[secret, place]) << place
    return greens, found


@kernel
def list_keeping_hints(
    tables: GameTables, path: Ints, secret: int, listed: CodeList, scratch: Scratch
) -> int:
    (greens, found), count = hints_of(tables, path, secret), 0
    for block in range(blocks_for(len(tables.codes))):
        planes = planes_of(tables, tables.codes, block, scratch)[0]
        allowed = first_lanes(len(tables.pegs) - block * LANES)
        for place in range(tables.places):
            colour = tables.pegs[secret, place]
            if greens >> place & 1:
                allowed &= bits(load(planes, place) == colour)
            if found >> place & 1:
                allowed &= bits(load(planes, tables.places + colour) > tables.earlier[secret, place])
        while allowed:
            listed[count] = block * LANES + lowest_bit(allowed)
            count, allowed = count + 1, allowed & allowed - 1
    return pad(listed, count)


@inline
def add_hints(tables: GameTables, path: Ints, secret: int, key: Key) -> Key:
    """The same for every candidate that might serve as `secret`."""
    greens, found = hints_of(tables, path, secret)
    for place in range(tables.places):
        colour = as_int(tables.pegs[secret, place])
        if greens >> place & 1:
            key = with_element(key, GREEN | colour << 8 | place)
        if found >> place & 1:
            key = with_element(key, FOUND | colour << 8 | as_int(tables.earlier[secret, place]))
    return key
