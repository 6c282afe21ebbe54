"""A position on a board too large to list: its figures, and its best guesses."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...candidates import counting
from ...errors import TooLargeError
from ...model.hard_mode import keeps_hints
from ...model.history import Row
from ...model.numbering import Codes, pieces
from ...model.spec import GameSpec
from ...runtime.pool import run_one
from .chance import key_of
from .drawing import Draws, draw, draw_counted
from .effort import effort_for
from .plain_climb import neighbours
from .rule import Sampled

# What can be learnt of a position on a board too large to list: counted if that is quick, or else drawn.

DRAWS = 1 << 12
MOST_LISTED = 1 << 20  # candidates, that are all scored
MOST_JOINED = 1 << 22  # half codes, over all the parts of a guess, that are counted one by one


class Survey:
    """A position that has candidates. Its draws are not those from which `sampled` picks its guess."""

    def __init__(self, spec: GameSpec, rows: Sequence[Row], *, may_count: bool = True) -> None:
        self.spec, self.rows = spec, rows
        self.count: int | None = None if rows else spec.secret_count
        self._listed: Draws | None = None
        found, key = None, key_of("survey", len(rows))
        with suppress(TooLargeError):
            found = counting.indexed(spec, rows) if may_count else None
        if found is None:
            effort = effort_for(spec, len(rows))._replace(draws=DRAWS)
            self.draws = run_one(lambda _, stop: draw(spec, rows, effort, key, stop, thorough=False), None)
        else:
            self.count, self.draws = len(found), draw_counted(spec, found, DRAWS, key)
            if isinstance(found, np.ndarray) or len(found) <= MOST_LISTED:
                self._listed = draw_counted(spec, found, len(found), key)
        halves = spec.colours ** -(-spec.pegs // 2)
        self.is_exact = self._listed is not None or (
            found is not None and halves * len(spec.scoring) <= MOST_JOINED
        )

    def part_sizes(self, guesses: Codes, workers: int | None = None) -> NDArray[np.int64]:
        """A row for each guess, by feedback id: of the candidates if `is_exact`, and else of the draws."""
        if self.is_exact and self._listed is None:
            return np.array([counting.partition(self.spec, self.rows, one, workers) for one in guesses])
        return tally(self.spec, self._listed or self.draws, guesses)

    def fit(self, guesses: Codes) -> NDArray[np.bool_]:
        """Which are candidates."""
        spec, fits = self.spec, self.spec.is_secret(guesses)
        for guess, feedback in self.rows:
            fits &= spec.score_guess(guess, guesses) == feedback
        return fits


def tally(spec: GameSpec, draws: Draws, guesses: Codes) -> NDArray[np.int64]:
    """How many of the draws give each guess each feedback id."""
    sizes, planes = np.empty((len(guesses), len(spec.scoring)), np.int64), np.ascontiguousarray(draws.pegs.T)
    for some in pieces(len(guesses), max(1, len(draws.pegs) // 16)):
        table = spec.scoring.table(spec.codebook.planes(guesses[some]), planes)
        sizes[some] = [np.bincount(ids, draws.masses, len(spec.scoring)) for ids in table]
    return sizes


# The best guesses that a climb can find by any measure, on a board too large to list.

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
