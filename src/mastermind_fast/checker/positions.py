"""A game as the compiled code has it, its positions, and sets of them."""

from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np

from .reading import UNCAPPED, Array

Int: TypeAlias = Any  # of whichever width numba gives it

WIN = 0  # in the table


def entry(function: Any, **options: bool) -> Any:
    """Python may call it. It must allocate nothing: the package compiles it without reference counts."""
    return numba.njit(function, nogil=True, error_model="numpy", **options)


def compiled(function: Any) -> Any:
    return entry(function, no_cpython_wrapper=True)


def inlined(function: Any) -> Any:
    return entry(function, no_cpython_wrapper=True, forceinline=True)


class ScoredGame(NamedTuple):
    """Candidates are numbered from the heaviest down, and codes in their ascending order."""

    codes: Array  # the pegs of all that may be guessed
    secrets: Array  # by candidate: its code,
    weights: Array  # and its weight
    table: Array  # [candidate, column]: WIN, or 1, 2, ... for the other feedbacks that this guess gets
    columns: Array  # by code,
    own: Array  # and by candidate
    feedbacks: int  # more than any entry of the table
    is_weighted: bool  # if not, every weight is 1
    is_total: bool  # whether every guess has a price, or just the last that is allowed
    consistent: bool  # whether only candidates may be guessed
    hard: bool


class Position(NamedTuple):
    members: Array  # the candidates, ascending, and so the heaviest first
    left: int  # the guesses that are still allowed, or UNCAPPED
    hints: int  # in hard mode, two bits for each peg of the first candidate: IN_PLACE and FOUND


IN_PLACE, FOUND = 1, 2


class Sets(NamedTuple):
    """Positions, each with a floor. Number i has the candidates `members[starts[i] : starts[i + 1]]`."""

    filled: Array  # one number
    starts: Array
    members: Array
    facts: Array  # by position: LEFT, HINTS, FLOOR, and the EARLIER one in its bucket, or -1
    heads: Array  # by bucket: its last position, or -1


LEFT, HINTS, FLOOR, EARLIER = range(4)


def new_sets(count: int, members: int, buckets: int) -> Sets:
    return Sets(
        filled=np.zeros(1, np.int64),
        starts=np.zeros(count + 1, np.int64),
        members=np.empty(members, np.uint16),
        facts=np.empty((count, 4), np.int64),
        heads=np.full(buckets, -1, np.int32),
    )


@inlined
def mass(game: ScoredGame, members: Array) -> Int:
    if not game.is_weighted:
        return len(members)
    total = 0
    for member in members:
        total += game.weights[member]
    return total


@inlined
def one_fewer(left: int) -> int:
    return left if left == UNCAPPED else max(left - 1, 0)


@inlined
def copies(pegs: Array, colour: int) -> Int:
    count = 0
    for peg in pegs:
        count += peg == colour
    return count


@entry
def hints_after(hints: int, old: Array, guess: Array, new: Array) -> Int:
    """The hints on the pegs of the candidate `new`, after a guess. Before it, they were on those of `old`.

    Of a colour that a guess must have n times, the first n pegs are FOUND.
    """
    after = 0
    for place, colour in enumerate(new):
        found = 0
        for other in range(len(old)):
            found += old[other] == colour and hints >> 2 * other & FOUND > 0
        if hints >> 2 * place & IN_PLACE or guess[place] == colour:
            after |= IN_PLACE << 2 * place
        if max(found, copies(guess, colour)) > copies(new[:place], colour):
            after |= FOUND << 2 * place
    return after


@inlined
def follow(game: ScoredGame, at: Position, guess: int, part: Array) -> Position:
    """The position of a part of a guess."""
    hints = 0
    if game.hard:
        old, new = game.codes[game.secrets[at.members[0]]], game.codes[game.secrets[part[0]]]
        hints = hints_after(at.hints, old, game.codes[guess], new)
    return Position(part, one_fewer(at.left), hints)


@inlined
def part_with(game: ScoredGame, at: Position, guess: int, witness: int, spare: Array) -> Position:
    """The candidates that answer a guess as the witness does, written in `spare`. There may be none."""
    column, size = game.columns[guess], 0
    for member in at.members:
        spare[size] = member
        size += game.table[member, column] == game.table[witness, column]
    return follow(game, at, guess, spare[:size]) if size else Position(spare[:size], at.left, at.hints)


# Sets of positions


@inlined
def position(sets: Sets, index: int) -> Position:
    members = sets.members[sets.starts[index] : sets.starts[index + 1]]
    return Position(members, sets.facts[index, LEFT], sets.facts[index, HINTS])


@inlined
def bucket(sets: Sets, at: Position) -> Int:
    """Where to look for a position. A match is always compared in full."""
    mixed = np.uint64(at.left << 20 | at.hints)
    for member in at.members:
        mixed = (mixed + np.uint64(member) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64((mixed >> np.uint64(32)) * np.uint64(len(sets.heads)) >> np.uint64(32))


@entry
def find(sets: Sets, at: Position) -> Int:
    """The number of a position, or -1."""
    index, size = np.int64(sets.heads[bucket(sets, at)]), len(at.members)
    while index >= 0:
        other, same = position(sets, index), 0
        while len(other.members) == size > same and other.members[same] == at.members[same]:
            same += 1
        if same == size and other.left == at.left and other.hints == at.hints:
            break
        index = sets.facts[index, EARLIER]
    return index


@entry
def add(sets: Sets, at: Position, floor: int) -> Int:
    """The number of a new position, or -1 if there is no space for it."""
    index, start, where = sets.filled[0], sets.starts[sets.filled[0]], bucket(sets, at)
    if index == len(sets.facts) or start + len(at.members) > len(sets.members):
        return -1
    for offset, member in enumerate(at.members):
        sets.members[start + offset] = member
    facts = sets.facts[index]
    facts[LEFT], facts[HINTS], facts[FLOOR], facts[EARLIER] = at.left, at.hints, floor, sets.heads[where]
    sets.starts[index + 1], sets.heads[where], sets.filled[0] = start + len(at.members), index, index + 1
    return index


@entry
def add_parts(game: ScoredGame, sets: Sets, claims: Array, spare: Array) -> bool:
    """Add each claim's position, which is a part of its parent's."""
    for row in range(len(claims)):
        parent, guess, witness, bound = claims[row, 0], claims[row, 1], claims[row, 2], claims[row, 3]
        part = part_with(game, position(sets, parent), guess, witness, spare)
        if not len(part.members) or add(sets, part, bound) < 0:
            return False
    return True
