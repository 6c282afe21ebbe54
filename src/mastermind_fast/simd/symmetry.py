"""Which guesses are worth trying: the lowest of each class that a position's symmetries make alike.

A guess is skipped only when a lower code gives parts of the same sizes and weights, the win included.
That holds for any subset of the symmetries, so none need be found for the result to be right.
"""

from typing import NamedTuple

from ..jit.decorators import entry, inline, kernel
from .arrays import Bytes, CodeList, GameTables, Int, Ints, as_int, pad
from .lanes import lowest_bit

UNSET = 255


class Symmetries(NamedTuple):
    """What maps the game's codes onto themselves, and space for what a position keeps of it."""

    orders: Bytes  # permutations of the places, the identity first
    movable: int  # a bit for each colour that may be renamed; none for a list of words
    swappable: int  # those of them that weigh alike
    repeats: bool
    of_secrets: bool  # whether they map the secrets onto themselves too, before the history
    kept: Bytes  # the orders that a position keeps
    renamings: Bytes  # for each of those, the renaming of colours that goes with it
    twin: Bytes  # one code's pegs


class Likeness(NamedTuple):
    """The symmetries of one position."""

    orders: int  # how many are in Symmetries.kept
    free: int  # a bit for each colour that no guess has had
    dead: int  # a bit for each colour that no candidate has


@inline
def colours_of(tables: GameTables, code: int) -> Int:
    used = 0
    for place in range(tables.places):
        used |= 1 << as_int(tables.pegs[code, place])
    return used


@kernel(compact=True)
def likeness(
    tables: GameTables, symmetries: Symmetries, path: Ints, members: CodeList, orders: int
) -> Likeness:
    """The symmetries after the guesses in `path`, among the first `orders` permutations of the places."""
    if not symmetries.movable and len(symmetries.orders) == 1:  # as for words, whose letters may pass 64
        return Likeness(0, 0, 0)
    live = played = 0
    for secret in members:
        live |= colours_of(tables, secret)
        if not symmetries.movable & ~live:
            live = -1
            break
    for guess in path:
        played |= colours_of(tables, guess)
    kept = 0
    for order in symmetries.orders[: orders if symmetries.of_secrets else 1]:
        if find_renaming(tables, symmetries.swappable, live, path, order, symmetries.renamings[kept]):
            for place in range(tables.places):
                symmetries.kept[kept, place] = order[place]
            kept += 1
    free = symmetries.swappable & live & ~played if symmetries.of_secrets else 0
    return Likeness(kept, free, symmetries.movable & ~live)


@inline
def find_renaming(
    tables: GameTables, movable: int, live: int, path: Ints, order: Bytes, renaming: Bytes
) -> bool:
    """Seek a renaming that, with this order of places, fixes every guess. Dead colours count as blanks."""
    for colour in range(tables.colours):
        renaming[colour] = UNSET if movable >> colour & 1 else colour
    for guess in path:
        for place in range(tables.places):
            old, new = as_int(tables.pegs[guess, order[place]]), as_int(tables.pegs[guess, place])
            if (live >> old ^ live >> new) & 1:
                return False
            if live >> old & 1:
                if renaming[old] != UNSET and renaming[old] != new:
                    return False
                renaming[old] = new
    for colour in range(tables.colours):
        if renaming[colour] == UNSET:
            renaming[colour] = colour
    return True


@inline
def is_trivial(alike: Likeness, colours: int) -> bool:
    """Whether no two guesses of just these colours are twins."""
    free, dead = alike.free & colours, alike.dead & colours
    return alike.orders <= 1 and not (free & free - 1) | (dead & dead - 1)


@inline
def colours_are_lowest(repeats: bool, alike: Likeness, used: int) -> bool:
    """Whether a guess with just these colours can be the lowest of its class."""
    free, dead = alike.free & ~used, alike.dead & ~used
    allowed = ~alike.free | (free & -free) - 1
    allowed &= ~alike.dead | (alike.dead & -alike.dead if repeats else (dead & -dead) - 1)
    return not used & ~allowed


@inline
def has_lower_twin(tables: GameTables, symmetries: Symmetries, alike: Likeness, guess: int) -> bool:
    """Whether a symmetry turns `guess` into a lower code. If so, that is left in `symmetries.twin`."""
    for kept in range(alike.orders):
        free, dead = alike.free, alike.dead  # the names not yet handed out
        lower = False
        for place in range(tables.places):
            old = as_int(tables.pegs[guess, symmetries.kept[kept, place]])
            if alike.dead >> old & 1:
                new = lowest_bit(dead)
                dead &= dead if symmetries.repeats else dead - 1
            elif alike.free >> old & 1:
                first = 0
                while tables.pegs[guess, symmetries.kept[kept, first]] != old:
                    first += 1
                new = as_int(symmetries.twin[first]) if first < place else lowest_bit(free)
                free &= ~(1 << new)
            else:
                new = as_int(symmetries.renamings[kept, old])
            if new > tables.pegs[guess, place] and not lower:
                break
            lower |= new < tables.pegs[guess, place]
            symmetries.twin[place] = new
        if lower:
            return True
    return False


@kernel(compact=True)
def lowest_guesses(
    tables: GameTables, symmetries: Symmetries, alike: Likeness, guesses: CodeList, listed: CodeList
) -> int:
    """List those of `guesses` that are the lowest of their class, in whole blocks. Return the length."""
    count = 0
    for guess in guesses:
        if not (has_lower_twin(tables, symmetries, alike, guess) or (count and listed[count - 1] == guess)):
            listed[count] = guess
            count += 1
    return pad(listed, count)


@entry
def lower_twins(
    tables: GameTables, symmetries: Symmetries, path: Ints, members: CodeList, twins: Bytes
) -> None:
    """`twins` has the planes of every code. Replace each by a lower twin, where there is one."""
    alike = likeness(tables, symmetries, path, members, len(symmetries.orders))
    for guess in range(len(tables.pegs)):
        if has_lower_twin(tables, symmetries, alike, guess):
            for place in range(tables.places):
                twins[place, guess] = symmetries.twin[place]
