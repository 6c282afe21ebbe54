"""The distinct first guesses, and where a rule gets from each."""

from dataclasses import astuple, dataclass

import numpy as np

from ..game import Game, spec_of
from ..games.problem import set_problem
from ..kernels.orders import lowest_twins, sorting_orders, symmetries_of
from ..rules import Rule, check_rule
from ..runtime.pool import run_one
from ..runtime.progress import Progress, Reporter, reporter
from ..runtime.stop import Stop
from ..solving import solve
from .ranking import RankedGuess, describe


@dataclass(frozen=True)
class Opener(RankedGuess):
    total: int
    worst: int


def openers(
    game: Game, rule: Rule = "minimax", *, workers: int | None = None, progress: Reporter | None = None
) -> list[Opener]:
    """The lowest first guess of each kind, with the total and worst case that `rule` reaches; best first."""
    rule, report = check_rule(rule), reporter(progress)
    spec = spec_of(game)
    problem, root = set_problem(spec)

    def list_openers(_: None, stop: Stop) -> list[RankedGuess]:
        symmetries = symmetries_of(spec, problem.whole, sorting_orders(spec))
        codes = np.unique(lowest_twins(spec, symmetries, problem.path(root), root.members))
        return describe(problem, root, codes, stop)

    guesses, found = run_one(list_openers, None), []
    for guess in guesses:
        strategy = solve(game, rule, opening=[guess.guess], workers=workers)
        found.append(Opener(*astuple(guess), strategy.total, strategy.worst))  # type: ignore[call-arg]
        report(Progress(len(found), len(guesses)))
    return sorted(found, key=lambda opener: (opener.total, opener.worst))
