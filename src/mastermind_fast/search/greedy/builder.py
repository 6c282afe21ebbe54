"""Building a rule's tree from tasks."""

import math

import numpy as np

from ...model.problem import Position, Problem
from ...model.rules import UNMEASURED, Rule
from ...model.tree import GUESS, Tree
from ...runtime.checkpoint import Checkpoint, RecordKind, stored_guess, stored_tree
from ...runtime.pool import Pool, run_one
from ...runtime.progress import Progress, Reporter
from ...runtime.stop import Stop
from .tasks import GrowTask, JobKind, grow_trees

_MOST_TASKS = 256  # of finished trees, roughly
_TASKS_A_WORKER = 16  # enough for all to finish together
_LEAST_PAIRS = 100_000_000  # the (guess, candidate) pairs that make a task worth handing out
_LONG_PAIRS = 10_000_000_000  # some tenths of a second, beside which a cluster's charge for a task is small
_SHORT_SCAN = 1024  # a scan by anagram or by place costs about as much as so many guesses a candidate


def choose(problem: Problem, position: Position, rule: Rule, seed: int = 0) -> int:
    """The rule's guess at one position, with no tree behind it."""
    problem = JobKind("grow", problem, rule).assigned(1, len(position), len(position))
    task = GrowTask(problem, rule, seed, [position], descend=False)
    return int((grow_trees(task, Stop()) if task.is_brief else run_one(grow_trees, task))[0][0, GUESS])


def guesses_scanned(problem: Problem) -> int:
    """Roughly how many guesses each candidate of a position is scored against."""
    if problem.in_numpy:
        return len(problem.spec)
    from .shortcuts import has_short_scan

    return min(len(problem.spec), _SHORT_SCAN) if has_short_scan(problem) else len(problem.spec)


class Builder:
    """Builds a tree from the top. A large position is split, and small siblings share a task."""

    def __init__(
        self, problem: Problem, rule: Rule, seed: int, pool: Pool[GrowTask, list[Tree]], saved: Checkpoint
    ) -> None:
        self._problem, self._rule, self._seed, self._pool, self._saved = problem, rule, seed, pool, saved
        self._pieces: dict[tuple[int, ...], Tree] = {}  # by the feedback ids that lead to them
        self._done = 0
        self._most_in_task = 0  # the most candidates in a task that builds their trees

    def build(self, root: Position, report: Reporter) -> Tree:
        if self._pool.stop.deadline == math.inf:  # a time limit is for the kernels, which are ready by then
            levels = 1 + math.log(len(root), len(self._problem.spec.scoring))
            kind = JobKind("grow", self._problem, self._rule)
            self._problem = kind.assigned(len(root) / 3, len(root) * levels, len(root))
        tasks = max(
            _TASKS_A_WORKER * self._pool.workers, len(root) * guesses_scanned(self._problem) // _LONG_PAIRS
        )
        self._most_in_task = max(len(root) // min(tasks, _MOST_TASKS), self._least_task(), 2)
        self._hand_out([root])
        report(Progress(self._done, len(root)))
        while self._pool:
            for task, trees in self._pool.collect():
                for position, tree in zip(task.positions, trees, strict=True):
                    is_finished = len(tree) > 1 or len(position) == 1
                    if self._saved:
                        self._saved.put(
                            RecordKind.TREE if is_finished else RecordKind.GUESS, position.key, tree
                        )
                    if is_finished:
                        self._keep(position, tree, len(position))
                    else:
                        self._hand_out(self._split(position, int(tree[0, GUESS])))
            self._saved.commit()
            report(Progress(self._done, len(root)))
        return np.concatenate([self._pieces[ids] for ids in sorted(self._pieces)])

    def _least_task(self) -> int:
        if self._rule in UNMEASURED:
            return 1 << 17
        if callable(self._rule):
            return _LEAST_PAIRS // 32 // len(self._problem.spec)
        return 1 << 13 if self._problem.consistent else _LEAST_PAIRS // guesses_scanned(self._problem)

    def _hand_out(self, siblings: list[Position]) -> None:
        """Start the work on these positions, the largest first, as it has the most waiting behind it."""
        batch: list[Position] = []
        for position in sorted(siblings, key=len, reverse=True):
            if self._saved and self._resume(position):
                continue
            are_anagrams = position.feedback == self._problem.spec.scoring.anagram_id  # their tree is a chain
            if len(position) <= self._most_in_task or are_anagrams:
                if batch and len(position) + sum(map(len, batch)) > self._most_in_task:
                    self._submit(batch, descend=True)
                    batch = []
                batch.append(position)
            elif (guess := self._problem.forced(position)) is not None:
                self._hand_out(self._split(position, guess))
            else:
                self._submit([position], descend=False)
        if batch:
            self._submit(batch, descend=True)

    def _submit(self, positions: list[Position], descend: bool) -> None:
        task = GrowTask(self._problem, self._rule, self._seed, positions, descend)
        self._pool.submit(task, task.is_brief)

    def _resume(self, position: Position) -> bool:
        """Take up a position's tree or guess from the checkpoint, if either is there."""
        if (tree := stored_tree(self._saved, position.key, self._problem, position)) is not None:
            self._keep(position, tree, len(position))
        elif (guess := stored_guess(self._saved, position.key, self._problem, position)) is not None:
            self._hand_out(self._split(position, guess))
        else:
            return False
        return True

    def _split(self, position: Position, guess: int) -> list[Position]:
        parts = position.split(self._problem.spec, guess)
        wins = len(position) - sum(map(len, parts))
        node = [guess, position.feedback, len(position.rows), len(position), wins]
        self._keep(position, np.array([node], np.int32), wins)
        return parts

    def _keep(self, position: Position, piece: Tree, secrets: int) -> None:
        self._pieces[tuple(feedback for _, feedback in position.rows)] = piece
        self._done += secrets
