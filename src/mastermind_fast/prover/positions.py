"""The positions that a thread has met, and the permutations that keep them."""

from typing import NamedTuple

import numpy as np

from ..checker.positions import Int, Position, ScoredGame, Sets, add, find, part_with, position
from ..checker.reading import Array
from ..checker.twins import Twins, keeps
from ..jit.decorators import entry, inline, kernel
from .compiling import keep_checker

# One thread's table of the positions that it has met.

keep_checker()

# Of a position. KNOWN is a floor, which may be EXACT. FIRST and COUNT are of its permutations.
PARENT, GUESS, KNOWN, EXACT, FIRST, COUNT, IS_RAISED, FACTS = range(8)
PERMUTATIONS, RAISED = range(2)  # of `ClaimTable.used`


class Full(Exception):
    """A table is full."""


class Symmetry(NamedTuple):
    """What the search for permutations needs."""

    twins: Twins
    orders: Array  # of the places, that keep the game's codes; none if no permutation is allowed
    movable: int  # a bit for each colour that may be renamed
    history: Array  # the guesses before the root
    masses: Array  # by colour
    covered: Array  # by place: a bit for each place


class ClaimTable(NamedTuple):
    """A floor in `claims` stays 0 until the proof leans on what is KNOWN of the position."""

    claims: Sets
    facts: Array
    permutations: Array
    raised: Array  # the rows whose floor has risen since they were last handed over
    used: Array  # how much of those two is filled
    stack: Array  # the guesses and the open parts of each position on the way down
    strain: Array  # by rank in its part: about how many more guesses a candidate takes
    largest_first: bool  # the order in which parts are searched


@kernel
def row_of(table: ClaimTable, at: Position, parent: int, guess: int) -> Int:
    row = find(table.claims, at)
    if row < 0:
        row = add(table.claims, at, np.int64(0))
        if row < 0:
            raise Full
        table.facts[row, :] = 0
        table.facts[row, PARENT], table.facts[row, GUESS], table.facts[row, FIRST] = parent, guess, -1
    return row


@entry
def find_rows(game: ScoredGame, table: ClaimTable, claims: Array, rows: Array, spare: Array) -> None:
    """Put in `rows` where each of these claims is in the table. One with the parent -1 is about the root."""
    for index in range(len(claims)):
        rows[index], parent, guess, witness = 0, claims[index, 0], claims[index, 1], claims[index, 2]
        if parent >= 0:
            part = part_with(game, position(table.claims, rows[parent]), guess, witness, spare)
            rows[index] = row_of(table, part, rows[parent], guess)


# Finding permutations that keep a position: a few, which make up many.

UNSET = 255
MOST_PERMUTATIONS = 128  # at one position: 45 for ten places, and fewer than one for each colour


@kernel(compact=True)
def add_permutations(
    game: ScoredGame, table: ClaimTable, row: int, members: Array, symmetry: Symmetry
) -> None:
    used, masses = table.used[PERMUTATIONS], symmetry.masses
    if used + MOST_PERMUTATIONS > len(table.permutations):
        raise Full
    new, count = table.permutations[used:], 0
    if len(symmetry.orders):
        masses[:] = 0
        for member in members:
            for colour in game.codes[game.secrets[member]]:
                masses[colour] += game.weights[member]
        count = add_renamings(game, members, symmetry, new)
        # One order for each first place that moves, and each place that fills it, makes up all the orders.
        symmetry.covered[:] = 0
        for order in symmetry.orders[1:]:
            moved = 0
            while order[moved] == moved:
                moved += 1
            if (
                not symmetry.covered[moved] >> np.int64(order[moved]) & 1
                and fix_guesses(game.codes, table.facts, row, order, symmetry, new[count])
                and keeps(game, new[count], members, symmetry.twins)
            ):
                symmetry.covered[moved] |= 1 << np.int64(order[moved])
                count += 1
    table.facts[row, FIRST], table.facts[row, COUNT], table.used[PERMUTATIONS] = used, count, used + count


@inline
def add_renamings(game: ScoredGame, members: Array, symmetry: Symmetry, new: Array) -> Int:
    """A swap and a cycle make up all the renamings of colours that the candidates treat alike."""
    pegs, masses, unplaced, count = game.codes.shape[1], symmetry.masses, symmetry.movable, 0
    for first in range(len(masses)):
        alike, length = 1 << first, 1
        for other in range(first + 1, len(masses) if unplaced & alike else 0):
            if unplaced >> other & 1 and masses[other] == masses[first]:
                write_cycle(new[count], pegs, 1 << first | 1 << other)
                if not masses[first] or keeps(game, new[count], members, symmetry.twins):
                    alike, length, count = alike | 1 << other, length + 1, count + (length == 1)
        if length > 2:
            write_cycle(new[count], pegs, alike)
            count += 1
        unplaced &= ~alike
    return count


@kernel(compact=True)
def write_cycle(permutation: Array, pegs: int, colours: int) -> None:
    """Keep the places, and give each of these colours the name of the next."""
    for place in range(pegs):
        permutation[place] = place
    names, last = permutation[pegs:], -1
    for colour in range(len(names)):
        names[colour] = colour
        if colours >> colour & 1:
            if last >= 0:
                names[colour], names[last] = names[last], colour
            last = colour


@inline
def fix_guesses(codes: Array, facts: Array, row: int, order: Array, symmetry: Symmetry, new: Array) -> bool:
    """Seek a renaming that, with this order of places, keeps each guess so far but for dead colours."""
    names, masses, earlier = new[len(order) :], symmetry.masses, len(symmetry.history)
    for colour in range(len(names)):
        names[colour] = UNSET if symmetry.movable >> colour & 1 else colour
    while row or earlier:
        if row:
            guess, row = facts[row, GUESS], facts[row, PARENT]
        else:
            guess, earlier = symmetry.history[earlier - 1], earlier - 1
        for place in range(len(order)):
            old, name = codes[guess, order[place]], codes[guess, place]
            if masses[old] != masses[name] or (masses[old] and names[old] != UNSET and names[old] != name):
                return False
            if masses[old]:
                names[old] = name
    taken = np.int64(0)
    for colour in range(len(names)):
        names[colour] = colour if names[colour] == UNSET else names[colour]
        taken |= 1 << np.int64(names[colour])
    for place in range(len(order)):
        new[place] = order[place]
    return bool(taken == (1 << len(names)) - 1)
