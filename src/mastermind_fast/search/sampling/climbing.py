"""Looking for a guess that splits some draws well, where the feedback counts blacks."""

import numpy as np

from ...candidates.turns import Board
from ...model.rules import WIN_BITS
from ...runtime.stop import Stop
from ...simd.arrays import Bytes
from ...simd.lanes import LANES
from ...simd.tables import aligned
from .effort import MAX_DRAWS, Effort
from .kernels.climb import KEYS, TALLIES, Climb, ClimbSpace, climb_up

# The costs are those of the rule `expected-guesses`, in 256ths of a bit.
_SIZES = np.arange(MAX_DRAWS + 1)
_COSTS = np.rint(256 * _SIZES * np.log2(_SIZES.clip(1))).astype(np.int32)
_STEPS, _WIN = np.diff(_COSTS), 256 * WIN_BITS["expected-guesses"]

_DRAWS_A_GUESS = 256  # each guess is charged for so many more, since a few draws need no endless search


def climbed(board: Board, draws: Bytes, effort: Effort, key: int, stop: Stop, *, consistent: bool) -> Bytes:
    """The pegs of the guess."""
    if len(draws) <= 2:
        return draws[0]  # type: ignore[no-any-return]
    guesses = max(1, effort.pairs // (len(draws) + _DRAWS_A_GUESS))
    starts = min(len(draws), guesses if consistent else 1 + guesses * 2 // 5)
    tries, blocks = 0 if consistent else guesses - starts, -(-len(draws) // LANES)
    climb = Climb(draws, _COSTS, _STEPS, _WIN, key, starts, tries, board.places * board.colours)
    planes = aligned(blocks * (board.places + board.colours), np.uint8)
    planes.fill(0)
    counts, guess, best = (np.zeros(size, np.uint8) for size in (board.colours, board.places, board.places))
    keys, sizes = np.zeros(blocks * LANES, np.uint8), np.zeros(TALLIES * KEYS, np.uint32)
    climb_up(board, climb, ClimbSpace(planes, keys, sizes, counts, guess, best), stop.flag)
    return best
