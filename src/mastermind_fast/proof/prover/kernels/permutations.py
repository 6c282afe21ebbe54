"""Finding permutations that keep a position: a few, which make up many."""

import numpy as np

from ....jit.decorators import inline, kernel
from ...checker.positions import Int, ScoredGame
from ...checker.reading import Array
from ...checker.twins import keeps
from .table import COUNT, FIRST, GUESS, PARENT, PERMUTATIONS, ClaimTable, Full, Symmetry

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
