"""Finding claims that the checker will accept: branch and bound with its own floors, and no others."""

import math
from typing import NamedTuple

import numpy as np

from ..checker.positions import FLOOR, WIN, Int, Position, ScoredGame, follow, mass, position
from ..checker.reading import NEVER, Array
from ..checker.rules import Workspace, guess_floor, mark_open, most_parts, price
from ..checker.twins import list_lowest
from ..jit.decorators import entry, inline, kernel
from .positions import (
    COUNT,
    EXACT,
    FIRST,
    IS_RAISED,
    KNOWN,
    RAISED,
    ClaimTable,
    Full,
    Symmetry,
    add_permutations,
    row_of,
)

ROW, LOWER, MASS, PART = range(4)  # of an open part on the stack; its mass is 0 once its floor is its cost
CODE_BITS = 24
EAGERNESS = 1.25  # times its share of a gap is what a part is asked for, as a second round is dear
TRIED = 24  # candidates; any larger part seldom costs just its floor
SORTED = (
    12  # a position's best guess is nearly always among so many, and the order of the rest matters little
)


class Moves(NamedTuple):
    """The guesses that the checker will try at a position, as they lie on the stack."""

    start: int
    end: int
    most: int


@entry(compact=True)
def prove(
    game: ScoredGame,
    table: ClaimTable,
    row: int,
    moves: Moves,
    lower: int,
    goal: int,
    symmetry: Symmetry,
    space: Workspace,
) -> Int:
    """The least cost over these moves, or `goal` if that is less. The position costs `lower` or more."""
    least, parts, index, is_ranked = goal, table.stack[moves.end :], moves.start, False
    while index < moves.end and least > lower and not space.stop[0]:
        guess = table.stack[index] & (1 << CODE_BITS) - 1
        total = guess_floor(game, table.claims, position(table.claims, row), guess, moves.most, least, space)
        if total < least and not is_ranked:  # only now does the order matter
            rank_moves(game, table, row, table.stack[index : moves.end], space.unscanned)
            is_ranked = True
            if table.stack[index] & (1 << CODE_BITS) - 1 != guess:
                continue
        index += 1
        end = open_parts(game, table, row, guess, parts, space) if total < least else 0

        # Ask each part for its share of the gap, and go round again with those still open.
        while total < least and mass_of(parts[:end]) and not space.stop[0]:
            unasked = mass_of(parts[:end])
            for start in range(0, end, PART):
                part = parts[start:]
                if part[MASS] and total < least:
                    wanted = part[LOWER] + share_of(least - total, part[MASS], unasked)
                    facts, unasked = table.facts[part[ROW]], unasked - part[MASS]
                    if facts[KNOWN] < wanted and not facts[EXACT]:
                        below = list_moves(game, table, part[ROW], wanted, moves.end + end, symmetry, space)
                        known = max(facts[KNOWN], part[LOWER])
                        facts[KNOWN] = prove(game, table, part[ROW], below, known, wanted, symmetry, space)
                        facts[EXACT] = facts[KNOWN] < wanted
                    total += settle(table, part)
        least = min(least, total)
    return least


@inline
def share_of(gap: int, own: int, unasked: int) -> Int:
    return min(gap, math.ceil(EAGERNESS * gap * own / unasked))


@inline
def mass_of(parts: Array) -> Int:
    total = 0
    for index in range(0, len(parts), PART):
        total += parts[index + MASS]
    return total


@inline
def settle(table: ClaimTable, part: Array) -> Int:
    """Take in what is known of a part, and return the gain."""
    facts = table.facts[part[ROW]]
    gain = max(facts[KNOWN] - part[LOWER], 0)
    if gain:
        part[LOWER] = table.claims.facts[part[ROW], FLOOR] = facts[KNOWN]
        if not facts[IS_RAISED]:
            table.raised[table.used[RAISED]], facts[IS_RAISED] = part[ROW], 1
            table.used[RAISED] += 1
    if facts[EXACT]:
        part[MASS] = 0
    return gain


@entry(compact=True)
def list_moves(
    game: ScoredGame, table: ClaimTable, row: int, goal: int, top: int, symmetry: Symmetry, space: Workspace
) -> Moves:
    """Put the moves on the stack from `top` on."""
    at, facts, listed = position(table.claims, row), table.facts[row], table.stack[top:]
    if len(listed) < len(game.codes) + PART * game.feedbacks:
        raise Full
    most = most_parts(game, at, space.sieve)
    if not mark_open(game, at, most, goal, space):
        return Moves(top, top, most)
    if facts[FIRST] < 0:
        add_permutations(game, table, row, at.members, symmetry)
    permutations = table.permutations[facts[FIRST] : facts[FIRST] + facts[COUNT]]
    count = list_lowest(game.codes, permutations, space.is_open, listed, symmetry.twins)
    return Moves(top, top + count, most)


@entry(compact=True)
def rank_moves(game: ScoredGame, table: ClaimTable, row: int, moves: Array, counts: Array) -> None:
    """Give each a rank in the bits above its code, and bring the most promising to the front."""
    members = position(table.claims, row).members
    for index in range(len(moves)):
        moves[index] |= strain_of(game, table, members, moves[index], counts) << CODE_BITS
    for index in range(min(len(moves), SORTED)):
        for other in range(index + 1, len(moves)):
            if moves[other] < moves[index]:
                moves[index], moves[other] = moves[other], moves[index]


@inline
def strain_of(game: ScoredGame, table: ClaimTable, members: Array, guess: int, counts: Array) -> Int:
    """An estimate of the cost after a guess, as an int that sorts like it."""
    column, strain = game.columns[guess], 0
    counts[:] = 1
    counts[WIN] = 0
    for member in members:
        part = game.table[member, column]
        strain += game.weights[member] * table.strain[counts[part]]
        counts[part] += 1
    return np.int64(np.float32(strain).view(np.int32))


@kernel(compact=True)
def open_parts(
    game: ScoredGame, table: ClaimTable, row: int, guess: int, parts: Array, space: Workspace
) -> Int:
    """List the parts of the last split that may cost more than their floors. Return the end of the list."""
    at, sizes, end = position(table.claims, row), space.unscanned, 0
    for part in range(game.feedbacks):
        sizes[part] = space.sizes[part]
    while True:
        part = WIN
        for other, size in enumerate(sizes):
            if size > 2 and (part == WIN or (size > sizes[part]) == table.largest_first):
                part = other
        if part == WIN:
            return end
        below, sizes[part] = follow(game, at, guess, space.parts[part, : space.sizes[part]]), 0
        if len(below.members) > TRIED or not is_attained(game, below, space.floors[part], space.marks):
            parts[end + ROW] = row_of(table, below, row, guess)
            parts[end + LOWER], parts[end + MASS] = space.floors[part], mass(game, below.members)
            end += PART


@inline
def is_attained(game: ScoredGame, at: Position, floor: int, counts: Array) -> bool:
    """Whether it costs just `floor` to guess some candidate, and then those of each part in turn."""
    for candidate in at.members:
        column, zero, cost = game.own[candidate], counts[-1], 0
        counts[-1] += len(at.members)  # no count gets above this, so it will serve as the next zero
        for member in at.members:
            part = game.table[member, column]
            counts[part] = max(counts[part], zero) + 1
            turns = 1 if part == WIN else 1 + counts[part] - zero
            paid = turns if game.is_total else price(game, at.left - turns + 1)
            cost += game.weights[member] * paid if turns <= at.left else NEVER
            if cost > floor:
                break
        if cost <= floor:
            return True
    return False


@entry(compact=True)
def bound_guess(
    game: ScoredGame, table: ClaimTable, row: int, guess: int, most: int, goal: int, space: Workspace
) -> tuple[Int, Int]:
    """A floor after a guess, and where its open parts end on the stack. From `goal` on, it has none."""
    total = guess_floor(game, table.claims, position(table.claims, row), guess, most, goal, space)
    return total, open_parts(game, table, row, guess, table.stack, space) if total < goal else 0
