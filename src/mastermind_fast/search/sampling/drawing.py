"""Some of a position's candidates on any board, or else the row that may be wrong."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...candidates import counting
from ...candidates.backtracking import list_all
from ...candidates.batches import board_of, turns_of
from ...errors import ContradictionError, MastermindError, NoneFoundError, TooLargeError
from ...model.history import NO_CODE, Row, contradiction, require_candidates
from ...model.spec import GameSpec
from ...runtime.pool import run_all
from ...runtime.stop import Stop
from ...simd.arrays import Bytes
from .annealing import annealed
from .chance import key_of, random_numbers
from .effort import Effort, can_anneal, effort_for

# Some of a position's candidates, on any board.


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


# Explaining a history for which no code was found, on a board too large to list.

NONE_FOUND = "no code was found that fits this history, though the search could not rule one out"

_MOST_ROWS = 100  # that are tried; a longer history gets no suspects
_FULL_SEARCHES = 4  # the rows share the work of so many


def found_mends(spec: GameSpec, rows: Sequence[Row]) -> dict[int, list[int]]:
    """Like `mends`. It needs no list of the codes, and may miss a row or an id."""
    effort = effort_for(spec, len(rows))
    effort = effort._replace(limit=effort.limit * _FULL_SEARCHES // max(len(rows), _FULL_SEARCHES))

    def would_fit(index: int, stop: Stop) -> list[int]:
        with suppress(TooLargeError):
            draws = draw(
                spec, [*rows[:index], *rows[index + 1 :]], effort, key_of(index), stop, thorough=False
            )
            if draws.fit and len(draws.pegs):
                ids = spec.scoring.score(
                    spec.codebook.planes(spec.codebook.array([rows[index].guess])), draws.pegs.T
                )
                return spec.scoring.likely_meant(rows[index].feedback, np.unique(ids).tolist())
        return []

    tried = run_all(would_fit, range(len(rows) if len(rows) <= _MOST_ROWS else 0), None)
    return {index: ids for index, ids in sorted(tried) if ids}


def no_fit(spec: GameSpec, rows: Sequence[Row], *, shown: bool) -> MastermindError:
    """The error for a history with no known candidate. It is a contradiction only if that was `shown`."""
    if spec.codebook.is_listable:
        try:
            require_candidates(spec, rows)
        except ContradictionError as error:
            return error
    verdict = NO_CODE if shown else f"{NONE_FOUND}:"
    fault = ContradictionError(f"{verdict} no change of a single row was found to help")
    if fixes := found_mends(spec, rows):
        fault = contradiction(spec, rows, fixes, verdict=verdict)
    return fault if shown else NoneFoundError(str(fault), fault.fixes)
