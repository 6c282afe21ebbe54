"""Turns in one form for every scoring that has `Sums`."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import Codes, Planes
from ..model.scorings.scoring import BARRED, Scoring, Sums
from ..model.spec import GameSpec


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
