"""Ranking the guesses at one position."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..game import Game, spec_of
from ..games.history import History
from ..games.numbering import Codes
from ..games.problem import Position, Problem, set_problem
from ..games.spec import GameSpec
from ..greedy.ranking import part_sizes, ranked, twins_at
from ..rules import UNMEASURED, Rule, check_rule
from ..runtime.pool import run_one
from ..runtime.stop import Stop


@dataclass(frozen=True)
class RankedGuess:
    """A guess, and how it splits the candidates."""

    guess: str
    is_candidate: bool
    parts: int
    largest: int
    expected_size: float
    entropy: float  # bits


def rank_guesses(
    game: Game, history: History = (), rule: Rule = "minimax", top: int | None = 10, consistent: bool = False
) -> list[RankedGuess]:
    """The `top` guesses after `history`, the best first; None for all that can win or split.

    "first" and "random" list the candidates in ascending order.
    """
    rule, top = check_rule(rule), None if top is None else checks.whole(top, "top", 0)
    problem, position = set_problem(spec_of(game), history, consistent=consistent)

    def rank(_: None, stop: Stop) -> list[RankedGuess]:
        if rule in UNMEASURED or top == 0:
            return describe(problem, position, position.members[:top].astype(np.int64), stop)
        return describe(problem, position, ranked(problem, position, rule, top, stop), stop)

    return run_one(rank, None)


def describe(problem: Problem, position: Position, guesses: Codes, stop: Stop) -> list[RankedGuess]:
    if not len(guesses):
        return []
    twins, rows = np.unique(twins_at(problem, position)[guesses], return_inverse=True)
    sizes = np.concatenate(list(part_sizes(problem, position, twins, stop)))
    return [] if stop else summarise(problem.spec, guesses, sizes[rows])


def summarise(spec: GameSpec, guesses: Codes, sizes: NDArray[np.int64]) -> list[RankedGuess]:
    """Guesses with their figures, given a row of part sizes for each."""
    shares = np.sort(sizes, axis=1) / sizes[0].sum()  # sorted, so that twins round alike
    columns = (
        sizes[:, -1] > 0,
        np.count_nonzero(sizes, axis=1),
        sizes.max(axis=1),
        (sizes * sizes).sum(axis=1) / sizes[0].sum(),
        (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=1),
    )
    return list(map(RankedGuess, spec.codebook.texts(guesses), *(column.tolist() for column in columns)))
