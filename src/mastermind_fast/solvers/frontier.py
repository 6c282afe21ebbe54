"""The top of the exact search's tree, which hands out tasks and gathers their bounds.

The search runs in passes, each with a width. Every node keeps its best `tree` and that tree's cost,
`upper`; a proven `lower` bound; and a `floor`, which bounds just the trees that this pass may try. A
task's cutoff is worked out as it leaves, so it has the benefit of all that has finished.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..errors import UnsoundError
from ..kernels.floors import AVERAGE, NEVER
from ..tree import GUESS, Tree, graft, subtrees
from .checkpoint import Record
from .plan import Pass, Plan
from .problem import Position
from .searching import Listing, MoveList, Outcome, Trial
from .stored import stored_tree

STAMP = 1  # on stored bounds. Raise it on mending a fault that may have made one false.
TWIG_UP_TO = 40  # candidates
FORK_UP_TO = 48  # a root with so few distinct moves is too narrow to share out, so their parts are shared
TASK_WORK = 1 << 28  # the pairs that make a task worth handing out
RIVAL = 1.004  # a draft pass drops the openers that an earlier one found this much worse than the best


Offer = tuple["Twig | Leaf", Listing]


class Node:
    """A position. On its own, one that needs no search: a single candidate, or no guesses to spare."""

    def __init__(self, plan: Plan, position: Position, parent: Branch | None) -> None:
        self.plan, self.position, self.parent = plan, position, parent
        self.left = plan.cap - len(position.rows)
        self.key = f"{plan.goal.objective} {plan.cap} {position.key}"
        self.tree: Tree | None = None
        self.upper = NEVER
        self.lower = self.floor = plan.size_floor(position)
        if len(position) == 1:
            win = [position.members[0], position.feedback, len(position.rows), 1, 1]
            Node.offer(self, np.array([win], np.int32))
        elif (tree := stored_tree(plan.saved, self.key, plan.goal.problem, position)) is not None:
            Node.offer(self, tree)

    def begin(self, scope: Pass) -> None:
        """Start a pass."""

    def tasks(self, cutoff: int) -> Iterator[Offer]:
        """Work that could find a tree below `cutoff`, or rule one out, the most urgent first."""
        return iter(())

    def done(self, cutoff: int) -> float:
        """Roughly how much of this pass is over."""
        return float(self.floor >= min(cutoff, self.upper))

    def offer(self, tree: Tree) -> None:
        if (cost := self.plan.cost(tree)) < self.upper:
            self.tree, self.upper = tree, cost
        if cost < self.lower:
            raise UnsoundError

    def _learn(self, task: Trial, outcome: Outcome) -> int:
        """Keep a task's tree if it is the best, and return the floor that it proved under its guesses."""
        if outcome.tree is None:
            return task.cutoff
        if (cost := self.plan.cost(outcome.tree)) != outcome.cost or cost < self.lower:
            raise UnsoundError
        if cost < self.upper:
            self.tree, self.upper = outcome.tree, cost
            self.plan.saved.put(Record.TREE, self.key, outcome.tree)
        return cost

    def _raise(self, floor: int, proven: bool) -> None:
        self.lower = max(floor, self.lower) if proven else self.lower
        if self.lower > self.upper:
            raise UnsoundError
        self.floor = min(max(floor, self.lower), self.upper)  # a narrow pass may be unable to match the tree
        if self.parent:
            self.parent.changed()


def node_for(plan: Plan, position: Position, parent: Branch | None) -> Node:
    if len(position) == 1 or plan.size_floor(position) == NEVER:
        return Node(plan, position, parent)
    if (guess := plan.goal.problem.forced(position)) is not None:
        return Fork(plan, position, parent, [guess])
    return (Twig if len(position) <= TWIG_UP_TO else Leaf)(plan, position, parent)


class Twig(Node):
    """A position so small that it is one task."""

    def begin(self, scope: Pass) -> None:
        self._width, self._busy = scope.width, False
        saved = self.plan.saved.get(Record.FLOOR, f"{STAMP} {self._width} {self.key}")
        self._raise(0 if saved is None else int(saved.max(initial=0)), not self._width)

    def tasks(self, cutoff: int) -> Iterator[Offer]:
        if self.floor < (cutoff := min(cutoff, self.upper)) and not self._busy:
            self._busy = True
            anything, ways = np.empty(0, np.uint32), len(self.plan.goal.problem.game.feedbacks) - 1
            yield self, Trial(self.plan.goal, self.position, self.left, anything, ways, self._width, cutoff)

    def take(self, task: Listing, result: MoveList | Outcome) -> None:
        assert isinstance(task, Trial) and isinstance(result, Outcome)
        self._busy = False
        self._raise(self._learn(task, result), not self._width)
        self.plan.saved.put(
            Record.FLOOR, f"{STAMP} {self._width} {self.key}", np.array([self.floor], np.int32)
        )


class Leaf(Node):
    """A position whose moves are listed, and then dealt out a few to a task."""

    moves: MoveList | None = None
    _asked = False
    _width = 0

    def begin(self, scope: Pass) -> None:
        self._width, self._work = scope.width, TASK_WORK * scope.heft
        if self.moves:
            self._deal(self.moves)

    def _deal(self, moves: MoveList) -> None:
        self._guesses = moves.guesses[: self._width or None]
        self._floors = moves.floors[: self._width or None].copy()
        self._idle = np.ones(len(self._floors), np.bool_)
        self._dealt: dict[int, NDArray[np.intp]] = {}  # the slots of each task under way, by its first guess
        # Batches start small: the first moves often give a better tree, and so the rest a cheaper cutoff.
        self._batch = 1 + 4 * TASK_WORK // (len(self.position) ** 2 * len(self.plan.goal.problem.game))
        if (
            saved := self.plan.saved.get(Record.MOVE_FLOORS, f"{STAMP} {self._width} {self.key}")
        ) is not None:
            known = dict(zip(saved[::2].tolist(), saved[1::2].tolist(), strict=False))
            self._floors[:] = self._floors.clip([known.get(guess, 0) for guess in self._guesses.tolist()])
        self.lower = max(self.lower, int(moves.floors.min(initial=NEVER)))
        self._raise(int(self._floors.min(initial=NEVER)), not self._width)

    def tasks(self, cutoff: int) -> Iterator[Offer]:
        if not self._asked:
            self._asked = True
            yield self, Listing(self.plan.goal, self.position, self.left)
        cutoff = min(cutoff, self.upper)
        while self.moves and self.floor < cutoff:
            slots = np.flatnonzero((self._floors < cutoff) & self._idle)[: self._batch]
            if not len(slots):
                return
            guesses = self._guesses[slots]
            self._idle[slots], self._dealt[int(guesses[0])] = False, slots
            ways = self.moves.ways
            yield self, Trial(self.plan.goal, self.position, self.left, guesses, ways, self._width, cutoff)

    def take(self, task: Listing, result: MoveList | Outcome) -> None:
        if isinstance(result, MoveList):
            self.moves = result
            self._deal(result)
            return
        assert isinstance(task, Trial) and self.moves
        slots = self._dealt.pop(int(task.guesses[0]))
        self._floors[slots] = np.maximum(self._floors[slots], self._learn(task, result))
        self._idle[slots] = True
        self._batch = 1 + min(8 * len(slots), self._work * len(slots) // max(result.work, 1))
        self._raise(int(self._floors.min()), not self._width)
        if self.plan.saved:
            raised = self._floors > self.moves.floors[: len(self._floors)]
            pairs = np.column_stack([self._guesses[raised].astype(np.int32), self._floors[raised]])
            self.plan.saved.put(Record.MOVE_FLOORS, f"{STAMP} {self._width} {self.key}", pairs)

    def done(self, cutoff: int) -> float:
        if self.moves and len(self._floors):
            return float((self._floors >= min(cutoff, self.upper)).mean())
        return super().done(cutoff)


class Branch:
    """A guess at a fork, and the nodes that follow it, smallest first."""

    def __init__(self, fork: Fork, guess: int) -> None:
        self.guess, self._fork = guess, fork
        self.price = len(fork.position) * int(fork.plan.is_paid(len(fork.position.rows) + 1))
        parts = sorted(fork.position.split(fork.plan.goal.problem.game, guess), key=len)
        self.parts = [node_for(fork.plan, part, self) for part in parts]
        self.refresh()

    def changed(self) -> None:
        self.refresh()
        self._fork.refresh()

    def refresh(self) -> None:
        self.lower = min(NEVER, self.price + sum(part.lower for part in self.parts))
        self.floor = min(NEVER, self.price + sum(part.floor for part in self.parts))
        self.upper = min(NEVER, self.price + sum(part.upper for part in self.parts))

    def cutoffs(self, cutoff: int) -> list[tuple[Node, int]]:
        """A cutoff for each unsettled part, such that if none of them gets below it, nor does the guess."""
        if self.floor >= cutoff:
            return []
        parts = [part for part in self.parts if part.floor < part.upper]
        if cutoff == NEVER:
            return [(part, NEVER) for part in parts]
        if self.upper == NEVER:
            return [(part, part.floor + cutoff - self.floor) for part in parts]
        # A bound is much cheaper to prove a little way below the truth, so the large parts share the slack.
        weights = [len(part.position) ** 2 for part in parts]
        slack, gap, weight = self.upper - cutoff, cutoff - self.floor, sum(weights)
        return [
            (part, min(part.floor + gap, part.upper - slack * share // weight))
            for part, share in zip(parts, weights, strict=True)
        ]


class Fork(Node):
    """A position whose moves are few, and are all laid out here."""

    def __init__(self, plan: Plan, position: Position, parent: Branch | None, guesses: list[int]) -> None:
        super().__init__(plan, position, parent)
        self._branches = self._tried = [Branch(self, guess) for guess in guesses]
        self.lower = min((branch.lower for branch in self._branches), default=NEVER)

    def begin(self, scope: Pass) -> None:
        tried = sorted(self._branches[: scope.openers or None], key=lambda branch: branch.upper)
        rivals = scope.draft and self.plan.goal.objective == AVERAGE
        self._tried = [
            branch for branch in tried if not (rivals and self.upper * RIVAL < branch.upper < NEVER)
        ]
        for branch in self._tried:
            for part in branch.parts:
                part.begin(scope)
        self.refresh()

    def tasks(self, cutoff: int) -> Iterator[Offer]:
        for branch in self._tried:
            for part, limit in branch.cutoffs(min(cutoff, self.upper)):
                yield from part.tasks(limit)

    def done(self, cutoff: int) -> float:
        waiting = sum(
            (1 - part.done(limit)) * len(part.position)
            for branch in self._tried
            for part, limit in branch.cutoffs(min(cutoff, self.upper))
        )
        return 1 - waiting / len(self.position) / max(len(self._tried), 1)

    def refresh(self) -> None:
        """Work out the bounds again, after a change below."""
        for branch in self._branches:
            if branch.upper < self.upper:
                trees = {part.position.feedback: part.tree for part in branch.parts if part.tree is not None}
                self.tree = graft(branch.guess, len(self.position.rows), len(self.position), trees)
                self.upper = branch.upper
        self.lower = min((branch.lower for branch in self._branches), default=NEVER)
        self._raise(min((branch.floor for branch in self._tried), default=NEVER), proven=False)

    def offer(self, tree: Tree) -> None:
        super().offer(tree)
        trees = subtrees(tree)
        for branch in self._branches:
            if branch.guess == tree[0, GUESS]:
                for part in branch.parts:
                    part.offer(trees[part.position.feedback])
                branch.refresh()
        self.refresh()
