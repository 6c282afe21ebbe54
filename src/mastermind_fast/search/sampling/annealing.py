"""Drawing candidates by annealing. The draws are not quite uniform, so they serve no exact figure."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...candidates.turns import Board, Turns
from ...runtime.stop import Stop
from ...simd.arrays import Bytes
from ...simd.lanes import LANES
from ...simd.tables import aligned
from .chance import random_numbers
from .effort import Effort
from .kernels.anneal import TABLE_ROWS, Noise, Plan, Walks, anneal

_ODDS = 26  # in 256, that an error may rise by one more: a temperature of 0.44
_SWAPS = 11  # of 16 steps, where the colours of a code are constrained
_NOISE = 1 << 13  # bytes in a table; both stay in the first cache


def annealed(board: Board, turns: Turns, effort: Effort, key: int, stop: Stop) -> tuple[Bytes, bool]:
    """Distinct codes that fit, and True; or if none is found, those where the walks ended, and False."""
    errors = len(turns.pegs) * (2 if board.tells_shared else 1)
    rows = aligned(board.places + 2 * errors, np.int8)
    rows[: board.places] = _first_codes(board)
    walks = Walks(
        pegs=rows[: board.places],
        errors=rows[board.places :][:errors],
        tried=rows[board.places :][errors:],
        copies=np.zeros((len(turns.pegs) * TABLE_ROWS, 16), np.int8),
        seen=np.zeros(2 << effort.draws.bit_length(), np.uint64),
        found=np.empty((effort.draws, board.places), np.uint8),
    )
    plan = Plan(key, effort.steps, effort.limit, _SWAPS if board.tells_shared or not board.repeats else 0)
    count = anneal(board, turns, walks, _noise(board.colours), plan, stop.flag)
    if count:
        return walks.found[:count], True
    return np.unique(walks.pegs.T, axis=0).astype(np.uint8, order="C"), False


@cache
def _first_codes(board: Board) -> NDArray[np.int8]:
    """A secret for each lane, by place."""
    order = random_numbers("starts", LANES * board.places * board.colours).reshape(board.places, LANES, -1)
    if board.barred >= 0:
        order[0, :, board.barred] = -1
    pegs = np.empty((board.places, LANES), np.int8)
    for place in range(board.places):
        pegs[place] = order[place].argmax(axis=1)
        if not board.repeats:
            order[:, np.arange(LANES), pegs[place]] = -1
    return pegs


@cache
def _noise(colours: int) -> Noise:
    thresholds = [(_ODDS**rise << 63) // 256**rise for rise in range(1, 9)]
    rises = (random_numbers("rises", _NOISE)[:, None] < thresholds).sum(axis=1)
    return Noise((random_numbers("colours", _NOISE) % colours).astype(np.int8), rises.astype(np.int8))
