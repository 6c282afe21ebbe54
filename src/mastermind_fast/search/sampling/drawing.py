"""Some of a position's candidates, on any board."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...candidates import counting
from ...candidates.backtracking import list_all
from ...candidates.turns import board_of, turns_of
from ...errors import TooLargeError
from ...model.history import Row
from ...model.spec import GameSpec
from ...runtime.stop import Stop
from ...simd.arrays import Bytes
from .annealing import annealed
from .chance import random_numbers
from .effort import Effort, can_anneal


class Draws(NamedTuple):
    """Distinct codes. If there are none, it has been shown that no candidate is left."""

    pegs: Bytes  # (codes, places)
    is_all: bool  # whether they are all the candidates
    fit: bool = True  # or else no candidate was found, and these only come near
    masses: NDArray[np.int64] | None = None  # None if all count alike


def draw(
    spec: GameSpec, rows: Sequence[Row], effort: Effort, key: int, stop: Stop, *, thorough: bool = True
) -> Draws:
    """If annealing finds none, a `thorough` draw goes on to count, which may show that there is none."""
    if not can_anneal(spec):
        return draw_counted(spec, counting.indexed(spec, rows), effort.draws, key)
    board, turns = board_of(spec), turns_of(spec, rows)
    if (listed := list_all(board, turns, effort.draws, effort.backtracks, stop)) is not None:
        return Draws(listed, is_all=True)
    pegs, fit = annealed(board, turns, effort, key, stop)
    if thorough and not (fit or stop):
        with suppress(TooLargeError):
            return draw_counted(spec, counting.indexed(spec, rows), effort.draws, key)
    return Draws(pegs, is_all=False, fit=fit)


def draw_counted(spec: GameSpec, found: counting.Indexed, size: int, key: int) -> Draws:
    """All of the candidates, or `size` fair draws. One that is drawn twice has twice the mass."""
    masses = None if spec.weights is None else spec.weight_of[found.take(np.arange(len(found)))]
    ranks = np.arange(min(len(found), size))
    if len(found) > size:
        numbers = random_numbers(key, size) % (len(found) if masses is None else masses.sum())
        drawn = numbers if masses is None else masses.cumsum().searchsorted(numbers, "right")
        ranks, firsts, masses = np.unique(drawn, return_index=True, return_counts=True)
        ranks, masses = ranks[firsts.argsort()], masses[firsts.argsort()]
    pegs = np.ascontiguousarray(spec.codebook.planes(found.take(ranks)).T)
    return Draws(pegs, is_all=len(found) <= size, masses=masses)
