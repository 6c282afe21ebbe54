"""A history as the kernels take it where the feedback counts blacks, on a board of any size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.history import Row
from ..model.spec import GameSpec
from .clues import sums_of


class Board(NamedTuple):
    places: int
    colours: int
    barred: int  # the colour that no code starts with, or -1
    repeats: bool  # in a secret
    guess_repeats: bool
    tells_shared: bool  # or else just the blacks


class Turns(NamedTuple):
    pegs: NDArray[np.uint8]  # (turns, places)
    blacks: NDArray[np.uint8]
    shared: NDArray[np.uint8]  # black plus white, if that is told


def board_of(spec: GameSpec) -> Board:
    rules = spec.definition
    barred = -1 if rules.barred_leader is None else rules.barred_leader
    return Board(
        spec.pegs, spec.colours, barred, rules.repeats, rules.codes_repeat, spec.scoring.splits_by_multiset
    )


def turns_of(spec: GameSpec, rows: Sequence[Row]) -> Turns:
    """A row that is there twice counts once."""
    distinct, sums = dict.fromkeys(rows), sums_of(spec.scoring)
    pegs = np.array([spec.codebook.pegs(guess) for guess, _ in distinct], np.uint8).reshape(-1, spec.pegs)
    ids = np.array([feedback for _, feedback in distinct], np.int64)
    return Turns(pegs, sums.most[ids], sums.shared[ids])
