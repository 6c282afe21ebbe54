"""The distinct first guesses, and where a rule gets from each."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from ..game import Game, spec_of
from ..model.problem import Position, Problem, set_problem
from ..model.rules import Rule, check_rule
from ..model.tree import GameTree, Tree
from ..runtime.checkpoint import Checkpoint
from ..runtime.pool import Pool, count_workers, run_all, run_one
from ..runtime.progress import Progress, Reporter, reporter
from ..runtime.stop import Stop
from ..search.greedy.builder import Builder
from ..search.greedy.tasks import GrowTask, grow_trees
from ..simd.tables import lowest_twins, sorting_orders, symmetries_of
from .ranking import RankedGuess, describe

_OPENERS_A_WORKER = 16  # from so many on, the workers finish together if each builds whole trees


@dataclass(frozen=True)
class Opener(RankedGuess):
    total: int
    worst: int


# `astuple` and data frames go by the order of the fields, in which those that go by keyword belong last.
Opener.__dataclass_fields__ = dict(
    sorted(Opener.__dataclass_fields__.items(), key=lambda item: item[1].kw_only is True)
)


def openers(
    game: Game, rule: Rule = "minimax", *, workers: int | None = None, progress: Reporter | None = None
) -> list[Opener]:
    """The lowest first guess of each kind, with the total and worst case that `rule` reaches; best first."""
    rule, report, workers = check_rule(rule), reporter(progress), count_workers(workers, None)
    spec = spec_of(game)
    problem, root = set_problem(spec)

    def list_openers(_: None, stop: Stop) -> list[RankedGuess]:
        symmetries = symmetries_of(spec, problem.secrets_symmetric, sorting_orders(spec))
        codes = np.unique(lowest_twins(spec, symmetries, problem.path(root), root.members))
        return describe(problem, root, codes, stop)

    guesses, found = run_one(list_openers, None), {}
    codes = spec.codebook.numbers([guess.guess for guess in guesses]).tolist()
    build = _one_by_one if len(codes) < _OPENERS_A_WORKER * workers else _side_by_side
    with closing(build(problem, root, codes, rule, workers)) as trees:
        for code, tree in trees:
            played = GameTree(spec, tree)
            found[code] = played.total, played.worst
            report(Progress(len(found), len(codes)))
    listed = (
        Opener(**vars(guess), total=found[code][0], worst=found[code][1])
        for guess, code in zip(guesses, codes, strict=True)
    )
    return sorted(listed, key=lambda opener: (opener.total, opener.worst))


def _one_by_one(
    problem: Problem, root: Position, codes: list[int], rule: Rule, workers: int
) -> Generator[tuple[int, Tree], None, None]:
    """Each opener with its tree, which all the workers build together."""
    with Pool(grow_trees, workers) as pool:
        for code in codes:
            builder = Builder(replace(problem, opening=(code,)), rule, 0, pool, Checkpoint())
            yield code, builder.build(root, reporter(None))


def _side_by_side(
    problem: Problem, root: Position, codes: list[int], rule: Rule, workers: int
) -> Generator[tuple[int, Tree], None, None]:
    """Each opener with its tree, which is one task."""
    tasks = (GrowTask(replace(problem, opening=(code,)), rule, 0, [root], descend=True) for code in codes)
    for task, trees in run_all(grow_trees, tasks, workers):
        yield task.problem.opening[0], trees[0]
