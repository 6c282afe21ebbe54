"""The task of `solve`, which grows a rule's trees for some sibling positions, and the side that does it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...model.numbering import Codes
from ...model.problem import Position, Problem
from ...model.rules import UNMEASURED, Rule
from ...model.tree import DEPTH, GUESS, Tree
from ...runtime.stop import Stop
from ...runtime.switch import in_numpy
from .measures import unmeasured_guess
from .ranking import ranked

# Choosing between numpy and the kernels, and between this thread and another.

# The work of numpy for a position, for each of its candidates, for a guess, for a pair of a guess and a
# candidate, and for a part of a guess. Weights make the last two dearer.
_POSITION, _CANDIDATE, _GUESS, _PAIR, _PART = 100_000, 20, 100, 5, 4
_WEIGHTED = 2
_OWN_SCORING_PAIRS = 1 << 26  # a game with more may be refused by the kernels, so numpy must not take it

_BRIEF_PAIRS = 1 << 24  # of a guess and a candidate
_BRIEF_CODES = 1 << 16  # since the game's tables may have to be built
_LEVELS = 4  # a tree scans its candidates about so many times

_compiled: set[Hashable] = set()


class JobKind(NamedTuple):
    """What decides which kernels a job runs."""

    name: Hashable
    problem: Problem
    rule: Rule

    def assigned(self, positions: float, candidates: float, largest: int, listed: int = 0) -> Problem:
        """The problem, marked `in_numpy` if that side is to have so many positions and candidates in all.

        No position is larger than `largest`. At each, the job also sizes the parts of `listed` guesses.
        """
        problem, spec, scoring = self.problem, self.problem.spec, self.problem.spec.scoring
        is_tuned = scoring.counts_blacks or scoring.counts_only_colours or scoring.marks_each_place
        if not is_tuned and len(spec) * spec.secret_count > _OWN_SCORING_PAIRS:
            return problem
        guesses = listed + (0 if self.rule in UNMEASURED else largest if problem.consistent else len(spec))
        weighting = _WEIGHTED if spec.definition.weights else 1
        a_guess = (candidates * _PAIR + positions * len(scoring) * _PART) * weighting + positions * _GUESS
        work = positions * _POSITION + candidates * _CANDIDATE + guesses * a_guess
        return replace(problem, in_numpy=True) if in_numpy(self._kernels(), work) else problem

    def is_brief(self, candidates: int) -> bool:
        """Whether to do without a thread: numpy hears Ctrl-C, and ready kernels soon end a small job."""
        if self.problem.in_numpy:
            return True
        spec = self.problem.spec
        small = len(spec) <= _BRIEF_CODES and max(candidates, len(spec.scoring)) * len(spec) <= _BRIEF_PAIRS
        return small and not callable(self.rule) and self._kernels() in _compiled

    def note_compiled(self) -> None:
        if not self.problem.in_numpy:
            _compiled.add(self._kernels())

    def _kernels(self) -> Hashable:
        spec, is_plain = self.problem.spec, self.rule in UNMEASURED or self.problem.consistent
        by_multiset = spec.scoring.splits_by_multiset and not (
            is_plain or spec.is_small or spec.definition.words
        )
        ways = by_multiset, callable(self.rule), not spec.definition.weights
        return self.name, type(spec.scoring), spec.scoring.dtype, *ways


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
        return JobKind("grow", self.problem, self.rule).is_brief(scanned)


def grow_trees(task: GrowTask, stop: Stop) -> list[Tree]:
    """A tree for each position, with depths counted from the root of the problem."""
    problem, first = task.problem, task.positions[0]
    if problem.in_numpy or callable(task.rule):
        return [_grow_in_python(task, position, stop) for position in task.positions]
    from .compiled import grow_sets

    members = np.concatenate([position.members for position in task.positions])
    sizes, feedbacks = np.array([(len(position), position.feedback) for position in task.positions]).T
    tree = grow_sets(problem, task.rule, task.seed, first, members, sizes, feedbacks, task.descend, stop)
    JobKind("grow", problem, task.rule).note_compiled()
    tree[:, DEPTH] -= len(problem.history)
    return np.split(tree, np.flatnonzero(tree[:, DEPTH] == len(first.rows))[1:])


def first_guesses(
    problem: Problem, rule: Rule, seed: int, members: NDArray[np.uint32], sizes: Codes, stop: Stop
) -> NDArray[np.int32]:
    """The rule's guess for each of many sets of candidates, which lie end to end in `members`."""
    if problem.in_numpy or callable(rule):
        positions = map(Position, np.split(members, sizes.cumsum()[:-1]))
        return np.array([_guess(problem, rule, seed, position, stop) for position in positions], np.int32)
    from .compiled import grow_sets

    tree = grow_sets(problem, rule, seed, Position(members), members, sizes, 0, False, stop)
    JobKind("grow", problem, rule).note_compiled()
    return tree[:, GUESS]


def _grow_in_python(task: GrowTask, start: Position, stop: Stop) -> Tree:
    """The tree of a small job, or of a user's own rule, which is called once or more for each position."""
    nodes, pending = [], [start]
    while pending and not stop:
        position = pending.pop()
        guess = _guess(task.problem, task.rule, task.seed, position, stop)
        parts = position.split(task.problem.spec, guess) if task.descend and len(position) > 1 else []
        wins = len(position) - sum(map(len, parts))
        nodes.append((guess, position.feedback, len(position.rows), len(position), wins))
        pending += reversed(parts)
    return np.array(nodes, np.int32)


def _guess(problem: Problem, rule: Rule, seed: int, position: Position, stop: Stop) -> int:
    if (guess := problem.forced(position)) is not None:
        return guess
    if isinstance(rule, str):
        # No guess splits two candidates, or anagrams under a scoring that cannot tell them apart, better.
        is_evident = len(position) == 2 or position.feedback == problem.spec.scoring.anagram_id
        if is_evident or rule in UNMEASURED:
            return unmeasured_guess(problem.spec, rule, seed, position.members)
    return int(ranked(problem, position, rule, 1, stop)[0])
