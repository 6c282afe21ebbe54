"""The best guesses that a climb can find by any measure, on a board too large to list."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...model.hard_mode import keeps_hints
from ...model.numbering import Codes, pieces
from .plain import neighbours
from .rule import Sampled
from .survey import Survey, tally

Costs: TypeAlias = Callable[[NDArray[np.int64]], NDArray[np.number]]

_STARTS = 256  # candidates, beyond those that are asked for
_ROUNDS = 4  # in which the neighbours of the best guess so far are tried


def shortlist(survey: Survey, costs_of: Costs, top: int, *, consistent: bool, hard: bool) -> Codes:
    """At most `top` guesses that can win or split the draws, the cheapest first.

    With `consistent`, every draw is tried.
    """
    spec, draws = survey.spec, survey.draws
    codes = spec.codebook.from_pegs(draws.pegs)
    chosen = Sampled(spec, consistent=consistent, hard=hard).choose(survey.rows).guess
    fresh = np.append(codes if consistent else codes[: top + _STARTS], spec.codebook.array([chosen]))
    keys: dict[int, tuple[float, bool, int]] = {}
    for _ in range(1 if consistent else 1 + _ROUNDS):
        fresh = spec.codebook.array([code for code in fresh.tolist() if code not in keys])
        for earlier, _ in survey.rows if hard else ():
            fresh = fresh[keeps_hints(spec, fresh, np.array([earlier]), codes[:1])]
        for some in pieces(len(fresh), len(spec.scoring)):
            sizes, fits = tally(spec, draws, fresh[some]), survey.fit(fresh[some])
            useful = fits | (np.count_nonzero(sizes, axis=1) > 1)
            if useful.any():
                columns = costs_of(sizes[useful]), ~fits[useful], fresh[some][useful]
                keys |= {key[-1]: key for key in zip(*(column.tolist() for column in columns), strict=True)}
        fresh = neighbours(spec, min(keys.values())[-1])
    return spec.codebook.array([key[-1] for key in sorted(keys.values())[:top]])
