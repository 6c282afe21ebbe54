"""One thread's table of the positions that it has met."""

from typing import NamedTuple

import numpy as np

from ....jit.decorators import entry, kernel
from ...checker.positions import Int, Position, ScoredGame, Sets, add, find, part_with, position
from ...checker.reading import Array
from ...checker.twins import Twins
from ...compiling import keep_checker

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
