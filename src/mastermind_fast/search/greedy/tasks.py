"""The task of `solve`: growing a rule's trees for some sibling positions."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...model.numbering import Codes
from ...model.problem import Position, Problem
from ...model.rules import UNMEASURED, Rule
from ...model.spec import GameSpec
from ...model.tree import COLUMNS, DEPTH, FEEDBACK, GUESS, Tree, graft
from ...runtime.stop import Stop
from ...simd.arrays import CodeList, Ints
from ...simd.lanes import LANES
from ...simd.tables import (
    MAX_MULTISETS,
    aligned,
    multisets_of,
    multisets_pay,
    new_scratch,
    symmetries_of,
    tables_of,
)
from .ranking import ranked
from .scans.groups import COLOURS, Groups
from .scans.grow import grow
from .shortcuts import shortcut_for
from .terms import mass_terms, rule_terms

# Telling which jobs are so brief that starting a thread for them would cost as much.

_MOST_PAIRS = 1 << 24  # of a guess and a candidate
_MOST_CODES = 1 << 16  # since the game's tables may have to be built

_compiled: set[Hashable] = set()


class JobKind(NamedTuple):
    """What decides which kernels a job runs."""

    name: Hashable
    problem: Problem
    rule: Rule

    def is_brief(self, candidates: int) -> bool:
        """Whether such a job is small, and one like it has run, so that nothing needs compiling."""
        spec = self.problem.spec
        small = len(spec) <= _MOST_CODES and max(candidates, len(spec.scoring)) * len(spec) <= _MOST_PAIRS
        return small and not callable(self.rule) and self._kernels() in _compiled

    def note_compiled(self) -> None:
        if not callable(self.rule):
            _compiled.add(self._kernels())

    def _kernels(self) -> Hashable:
        spec = self.problem.spec
        by_multiset = multisets_pay(spec) and not self.problem.consistent
        ways = by_multiset, self.rule in UNMEASURED, spec.weights is None
        return self.name, type(spec.scoring), spec.scoring.dtype, *ways


_LEVELS = 4  # a tree scans its candidates about so many times


@dataclass(frozen=True)
class GrowTask:
    problem: Problem
    rule: Rule
    seed: int
    positions: list[Position]  # siblings
    descend: bool  # whether whole trees are wanted, or just each first guess, in a tree of one row

    @property
    def is_brief(self) -> bool:
        scanned = sum(map(len, self.positions)) * (_LEVELS if self.descend else 1)
        return is_brief(self.problem, self.rule, scanned)


def grow_trees(task: GrowTask, stop: Stop) -> list[Tree]:
    """A tree for each position, with depths counted from the root of the problem."""
    if callable(task.rule):
        trees = [_grow_in_python(task, position, stop) for position in task.positions]
        for tree, position in zip(trees, task.positions, strict=True):
            tree[0, FEEDBACK] = position.feedback
        return trees
    problem, first = task.problem, task.positions[0]
    members = np.concatenate([position.members for position in task.positions])
    sizes, feedbacks = np.array([(len(position), position.feedback) for position in task.positions]).T
    tree = _grow(task, first, members, sizes, feedbacks, stop)
    tree[:, DEPTH] -= len(problem.history)
    return np.split(tree, np.flatnonzero(tree[:, DEPTH] == len(first.rows))[1:])


def is_brief(problem: Problem, rule: Rule, candidates: int) -> bool:
    """Whether choosing guesses for so many candidates in all is too brief for a thread."""
    return JobKind(grow, problem, rule).is_brief(candidates)


def first_guesses(
    problem: Problem, rule: Rule, seed: int, members: CodeList, sizes: Codes, stop: Stop
) -> Ints:
    """The rule's guess for each of many sets of candidates, which lie end to end in `members`."""
    if callable(rule):
        positions = list(map(Position, np.split(members, sizes.cumsum()[:-1])))
        return np.concatenate(grow_trees(GrowTask(problem, rule, seed, positions, False), stop))[:, GUESS]
    return _grow(GrowTask(problem, rule, seed, [], False), Position(members), members, sizes, 0, stop)[
        :, GUESS
    ]


def _grow(
    task: GrowTask, first: Position, members: CodeList, sizes: Codes, feedbacks: Codes | int, stop: Stop
) -> Tree:
    """The trees of sets of candidates that lie end to end, and have the turns of `first` behind them."""
    assert isinstance(task.rule, str)
    problem, spec = task.problem, task.problem.spec
    path = problem.path(first, spec.max_depth(len(members)))
    pending = np.empty((min(len(path) * len(spec.scoring), len(members)) + len(sizes), 4), np.int32)
    ends, depth = sizes.cumsum(), len(problem.history) + len(first.rows)
    for column, values in zip(
        pending[: len(sizes)][::-1].T, (ends - sizes, ends, feedbacks, depth), strict=True
    ):
        column[:] = values

    by_multiset = task.rule not in UNMEASURED and not problem.consistent and multisets_pay(spec)
    # Each node wins or splits, but for those of the opening.
    tree = np.empty(
        ((2 + len(problem.opening)) * len(members) if task.descend else len(pending), COLUMNS), np.int32
    )
    groups = new_groups(spec, len(members))
    if spec.weights is None:
        terms: Any = rule_terms(problem, task.rule, task.seed)
    else:
        terms = mass_terms(problem, task.rule, task.seed, len(members))
        members = spec.heaviest_first(members, sizes)
    rows = grow(
        tables_of(spec),
        multisets_of(spec) if by_multiset else None,
        shortcut_for(problem, len(members), groups),
        symmetries_of(spec, problem.secrets_symmetric),
        terms,
        members,
        pending,
        len(sizes),
        path,
        len(problem.history) + len(problem.opening),
        task.descend,
        tree,
        groups,
        new_scratch(spec, len(members), stop.flag),
    )
    JobKind(grow, problem, task.rule).note_compiled()
    return tree[:rows].copy()


def new_groups(spec: GameSpec, candidates: int) -> Groups:
    return Groups(
        sizes=aligned(spec.pegs + 1, np.int32),
        floors=aligned(spec.pegs + 2, np.float32),
        census=np.empty((candidates, 2), np.uint16),
        counts=np.zeros(MAX_MULTISETS, np.int32),
        kinds=np.empty(candidates, np.uint16),
        members=np.zeros(candidates + 3, np.uint32),
        ends=np.empty(spec.pegs + 1, np.int32),
        slices=np.empty(((candidates // 8 + spec.pegs + 4) * spec.pegs, COLOURS), np.uint8),
        sums=np.empty(candidates + LANES, np.uint8),
        order=np.empty(spec.pegs + 1, np.uint8),
    )


def _grow_in_python(task: GrowTask, start: Position, stop: Stop) -> Tree:
    """The tree of a user's own rule, which is called once or more for each position."""
    guess = task.problem.forced(start)
    if guess is None:
        guess = int(ranked(task.problem, start, task.rule, 1, stop)[0])
    parts = start.split(task.problem.spec, guess) if task.descend and len(start) > 1 and not stop else []
    branches = {part.feedback: _grow_in_python(task, part, stop) for part in parts}
    return graft(guess, len(start.rows), len(start), branches)
