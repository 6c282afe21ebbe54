"""Listing the candidates by backtracking, which needs no memory and suits a position that has few."""

from collections.abc import Sequence

import numpy as np

from ..errors import TooLargeError
from ..model.codebook import ON_ANY_BOARD
from ..model.history import Row
from ..model.numbering import Codes
from ..model.scorings.scoring import blacks, shared_colours
from ..model.spec import GameSpec
from ..runtime.pool import run_one
from ..runtime.stop import Stop
from ..simd.arrays import Bytes
from ..simd.lanes import LANES
from .kernels.backtrack import Backtracking, backtrack
from .turns import Board, Turns, board_of, turns_of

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
