"""Turns as the kernels take them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.history import Row
from ..model.numbering import Codes, Planes
from ..model.scorings.scoring import BARRED, Scoring, Sums
from ..model.spec import GameSpec

# Turns in one form for every scoring that has `Sums`.


class Clues(NamedTuple):
    """The turns of some games, one game after another."""

    turns: int  # in each game
    ids: NDArray[np.int64]  # -1 for padding
    pegs: Planes
    ranks: Planes  # how many pegs claim a peg's colour before it


def clues_of(spec: GameSpec, guesses: Codes, ids: Codes) -> Clues:
    pegs, flat = spec.codebook.planes(np.maximum(guesses, 0).ravel()), ids.flatten()
    order = _claim_order(spec.scoring).take(flat, axis=1)
    ranks = ((pegs == pegs[:, None]) & (order < order[:, None])).view(np.uint8).sum(1, np.uint8)
    return Clues(ids.shape[-1], flat, pegs, ranks)


@lru_cache(maxsize=8)
def _claim_order(scoring: Scoring) -> Planes:
    """Pegs that must be in place claim their colour first, and then the rest from left to right."""
    return np.ascontiguousarray((sums_of(scoring).place_weights + np.arange(scoring.pegs)).T, np.uint8)


@lru_cache(maxsize=8)
def sums_of(scoring: Scoring) -> Sums:
    """In full arrays of bytes."""
    by_peg, by_id = (len(scoring), scoring.pegs), len(scoring)
    fields = zip(scoring.sums() or (), (by_peg, by_id, by_id, by_peg, by_id), strict=True)
    return Sums(*(np.full(shape, values, np.uint8) for values, shape in fields))


@lru_cache(maxsize=8)
def ids_by_tally(scoring: Scoring) -> NDArray[np.int64]:
    """The id for each 16 * black + shared, or nothing if a feedback tells more than those counts."""
    sums = sums_of(scoring)
    if (sums.place_weights == BARRED).any():
        return np.empty(0, np.int64)
    black, shared = np.divmod(np.arange(256)[:, None], 16)
    fits = (sums.fewest <= black) & (black <= sums.most)
    ids: NDArray[np.int64] = (fits & (shared * sums.shared_weights[:, 0] == sums.shared)).argmax(1)
    return ids


# A history as the kernels take it where the feedback counts blacks, on a board of any size.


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
