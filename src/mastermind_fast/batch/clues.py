"""Turns in one form for every scoring: two sums over the pegs of the guess.

The first sum adds the weights of the pegs that are in place. The second adds those of the pegs that are
*shared*: the secret has more pegs of that colour than the peg's rank, the number of pegs that claim one
before it. So the second sum depends on the secret's multiset alone.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..games.numbering import Codes, Planes
from ..games.scorings.scoring import Scoring
from ..games.spec import GameSpec

Turns: TypeAlias = NDArray[np.int64]  # guesses or feedback ids, as (games, turns) padded with -1

_BARRED = 16  # a weight that alone is past every sum that is asked for


class Meanings(NamedTuple):
    """What each feedback id asks of a secret."""

    place_weights: NDArray[np.uint8]  # (ids, places)
    fewest: NDArray[np.uint8]  # the first sum is from this
    most: NDArray[np.uint8]  # to this. They differ only to say no more than "not the guess".
    shared_weights: NDArray[np.uint8]  # (ids, places)
    shared: NDArray[np.uint8]  # the second sum


class Clues(NamedTuple):
    """The turns of some games, one game after another."""

    turns: int  # in each game
    ids: NDArray[np.int64]  # -1 for padding
    pegs: Planes
    ranks: Planes


def clues_of(spec: GameSpec, guesses: Codes, ids: Turns) -> Clues:
    pegs, flat = spec.codebook.planes(np.maximum(guesses, 0).ravel()), ids.flatten()
    order = _claim_order(spec.scoring).take(flat, axis=1)
    ranks = ((pegs == pegs[:, None]) & (order < order[:, None])).view(np.uint8).sum(1, np.uint8)
    return Clues(ids.shape[-1], flat, pegs, ranks)


@lru_cache(maxsize=8)
def _claim_order(scoring: Scoring) -> Planes:
    """Pegs that must be in place claim their colour first, and then the rest from left to right."""
    return (meanings_of(scoring).place_weights + np.arange(scoring.pegs)).T.astype(np.uint8, order="C")


@lru_cache(maxsize=8)
def meanings_of(scoring: Scoring) -> Meanings:
    by_peg, by_id = (len(scoring), scoring.pegs), len(scoring)
    fields = zip(_MEANINGS[scoring.name](scoring), (by_peg, by_id, by_id, by_peg, by_id), strict=True)
    return Meanings(*(np.full(shape, values, np.uint8) for values, shape in fields))


@lru_cache(maxsize=8)
def ids_by_tally(scoring: Scoring) -> NDArray[np.int64]:
    """The id for each 16 * black + shared, or nothing if a feedback tells more than those counts."""
    meanings = meanings_of(scoring)
    if (meanings.place_weights == _BARRED).any():
        return np.empty(0, np.int64)
    black, shared = np.divmod(np.arange(256)[:, None], 16)
    fits = (meanings.fewest <= black) & (black <= meanings.most)
    ids: NDArray[np.int64] = (fits & (shared * meanings.shared_weights[:, 0] == meanings.shared)).argmax(1)
    return ids


def _black_white(scoring: Scoring) -> tuple[Any, ...]:
    black, white = np.array(scoring.feedbacks).T
    return 1, black, black, 1, black + white


def _black(scoring: Scoring) -> tuple[Any, ...]:
    black = np.arange(len(scoring))
    return 1, black, black, 0, 0


def _total(scoring: Scoring) -> tuple[Any, ...]:
    ids = np.arange(len(scoring))
    wins = ids == scoring.win
    return 1, scoring.pegs * wins, scoring.pegs - 1 + wins, 1, ids - wins


def _by_place(scoring: Scoring) -> tuple[Any, ...]:
    marks = np.indices((3,) * scoring.pegs).reshape(scoring.pegs, -1).T
    green, found = marks == 2, marks > 0
    greens = green.sum(1)
    return np.where(green, 1, _BARRED), greens, greens, np.where(found, 1, _BARRED), found.sum(1)


_MEANINGS: dict[str, Callable[[Scoring], tuple[Any, ...]]] = {
    "black-white": _black_white,
    "black": _black,
    "total": _total,
    "by-place": _by_place,
}
