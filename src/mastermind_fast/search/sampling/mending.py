"""Explaining a history for which no code was found, on a board too large to list."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...errors import ContradictionError, MastermindError, NoneFoundError, TooLargeError
from ...model.history import NO_CODE, Row, contradiction, require_candidates
from ...model.spec import GameSpec
from ...runtime.pool import run_all
from ...runtime.stop import Stop
from .chance import key_of
from .drawing import draw
from .effort import effort_for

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
    return fault if shown else NoneFoundError(str(fault))
