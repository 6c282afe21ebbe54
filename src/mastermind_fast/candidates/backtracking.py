"""Listing the candidates by backtracking."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import TooLargeError
from ..jit.decorators import entry, inline, kernel
from ..model.codebook import ON_ANY_BOARD
from ..model.history import Row
from ..model.numbering import Codes
from ..model.scorings.scoring import blacks, shared_colours
from ..model.spec import GameSpec
from ..runtime.pool import run_one
from ..runtime.stop import Stop
from ..simd.arrays import Bytes
from ..simd.lanes import LANES, bits, is_set, lanes, load, lowest_bit, store
from .batches import Board, Turns, board_of, turns_of

# Every code that fits: first how many pegs each colour has, and then their places. A lane is a turn.

Rows: TypeAlias = NDArray[np.int8]


class Backtracking(NamedTuple):
    """Working space, which starts as zeros."""

    matches: NDArray[np.int64]  # by place and colour: a bit for each guess that has it there
    in_place: Rows  # the same, as lanes
    copies: Rows  # by place and colour: how many pegs of each guess have it, from that place on
    later: Rows  # by colour: how many pegs of each guess have it or a later one
    lacking_blacks: Rows  # by place: what the pegs from there on must give
    lacking_shared: Rows  # by colour: likewise
    stock: NDArray[np.int64]  # by colour: the pegs that are not placed yet
    code: NDArray[np.int64]
    untried: NDArray[np.int64]  # by place: a bit for each colour
    found: Bytes  # (codes, places)


@inline
def _lay_out(board: Board, turns: Turns, search: Backtracking) -> None:
    for turn in range(min(len(turns.pegs), LANES)):
        search.lacking_blacks[0, turn] = turns.blacks[turn]
        search.lacking_shared[0, turn] = turns.shared[turn]
        for place in range(board.places):
            colour = turns.pegs[turn, place]
            search.matches[place, colour] |= 1 << turn
            search.in_place[place * board.colours + colour, turn] = 1
            for earlier in range(place + 1):
                search.copies[earlier * board.colours + colour, turn] += 1
    for colour in range(board.colours - 1, -1, -1):
        store(search.later, colour, load(search.later, colour + 1) + load(search.copies, colour))


@inline
def _options(board: Board, search: Backtracking, place: int, stocked: int) -> int:
    """Of the `stocked` colours, those that may stand in the next place."""
    lacking, reach, options = load(search.lacking_blacks, place), lanes(0, np.int8), 0
    barred, needed = bits(lacking == 0), bits(lacking == board.places - place)
    while stocked:
        colour = lowest_bit(stocked)
        stocked &= stocked - 1
        matches = search.matches[place, colour]
        options |= (not (matches & barred | needed & ~matches)) << colour
        reach += min(load(search.copies, place * board.colours + colour), search.stock[colour])
    # A black takes a peg from the stock, and one of that colour from the rest of the guess.
    return 0 if bits(lacking > reach) else options


@kernel(compact=True)
def _arrange(board: Board, search: Backtracking, count: int, steps: int, stop: Bytes) -> tuple[int, int]:
    """Add the codes that can be made from the stock. Return their count and the steps left, or -1 steps."""
    stock, code, untried, stocked, place = search.stock, search.code, search.untried, 0, 0
    for colour in range(board.colours):
        stocked |= (stock[colour] > 0) << colour
    untried[0] = _options(board, search, 0, stocked) & ~(1 << board.barred if board.barred >= 0 else 0)
    while place or untried[0]:
        if not untried[place]:
            place -= 1
            stock[code[place]] += 1
            stocked |= 1 << code[place]
            continue
        colour = code[place] = lowest_bit(untried[place])
        untried[place] &= untried[place] - 1
        steps -= 1
        if steps < 0 or is_set(stop):
            return count, -1
        if place == board.places - 1:
            if count == len(search.found):
                return count, -1
            for index in range(board.places):
                search.found[count, index] = code[index]
            count += 1
            continue
        stock[colour] -= 1
        stocked ^= (stock[colour] == 0) << colour
        given = load(search.in_place, place * board.colours + colour)
        store(search.lacking_blacks, place + 1, load(search.lacking_blacks, place) - given)
        place += 1
        untried[place] = _options(board, search, place, stocked)
    return count, steps


@entry(compact=True)
def backtrack(board: Board, turns: Turns, search: Backtracking, steps: int, stop: Bytes) -> int:
    """Fill `search.found` with the codes that fit the first LANES turns. Return their count, or -1."""
    _lay_out(board, turns, search)
    stock, most = search.stock, board.places if board.repeats else 1
    if not board.tells_shared:
        for colour in range(board.colours):
            stock[colour] = most
        count, steps = _arrange(board, search, 0, steps, stop)
        return count if steps >= 0 else -1
    count, colour, left = 0, 0, board.places  # the pegs that are left for this colour and the later ones
    stock[0] = -1
    while colour >= 0:
        stock[colour] += 1
        rest = left - stock[colour]
        lacking = load(search.lacking_shared, colour) - min(load(search.copies, colour), stock[colour])
        steps -= 1
        if steps < 0 or is_set(stop):
            return -1
        if rest < 0 or stock[colour] > most or bits(lacking < 0):  # more of this colour would be no better
            stock[colour] = 0
            colour -= 1
            left += stock[max(colour, 0)]
        elif bits(lacking > min(load(search.later, colour + 1), rest)):
            continue
        elif rest == 0:
            count, steps = _arrange(board, search, count, steps, stop)
        elif colour + 1 < board.colours:
            colour, left = colour + 1, rest
            store(search.lacking_shared, colour, lacking)
            stock[colour] = -1
    return count


# Listing the candidates by backtracking, which needs no memory and suits a position that has few.

MAX_FOUND = 1 << 20
MAX_STEPS = 1 << 24


def list_few(spec: GameSpec, rows: Sequence[Row]) -> Codes:
    """The candidates, ascending, or TooLargeError."""
    board, turns = board_of(spec), turns_of(spec, rows)
    found = run_one(lambda _, stop: list_all(board, turns, MAX_FOUND, MAX_STEPS, stop), None)
    if found is None:
        raise TooLargeError(
            f"the candidates cannot be counted: on this board the limit is {MAX_FOUND:,} of them, "
            f"found within {MAX_STEPS:,} steps; {ON_ANY_BOARD}"
        )
    return np.sort(spec.codebook.from_pegs(found))


def list_all(board: Board, turns: Turns, most: int, steps: int, stop: Stop) -> Bytes | None:
    """The pegs of every candidate, a row each; None if there are over `most`, or the steps run out."""
    places, colours = board.places, board.colours
    search = Backtracking(
        matches=np.zeros((places, colours), np.int64),
        in_place=np.zeros((places * colours, LANES), np.int8),
        copies=np.zeros(((places + 1) * colours, LANES), np.int8),
        later=np.zeros((colours + 1, LANES), np.int8),
        lacking_blacks=np.zeros((places + 1, LANES), np.int8),
        lacking_shared=np.zeros((colours + 1, LANES), np.int8),
        stock=np.zeros(colours, np.int64),
        code=np.zeros(places, np.int64),
        untried=np.zeros(places, np.int64),
        found=np.empty((most, places), np.uint8),
    )
    count = backtrack(board, turns, search, steps, stop.flag)
    if count < 0:
        return None
    found = search.found[:count]
    for guess, black, shared in zip(*(field[LANES:] for field in turns), strict=True):  # these had no lane
        found = found[blacks(guess[:, None], found.T) == black]
        if board.tells_shared:
            found = found[shared_colours(guess[:, None], found.T) == shared]
    return found
