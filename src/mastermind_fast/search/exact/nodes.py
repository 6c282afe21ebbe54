"""The top of the exact search's tree, which hands out tasks and gathers their bounds.

The search runs in passes, each with a width. Every node keeps its best `tree` and that tree's cost,
`upper`; a proven `lower` bound; and a `floor`, which bounds just the trees that this pass may try. A
task's cutoff is worked out as it leaves, so it has the benefit of all that has finished.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...errors import UnsoundError
from ...model.problem import Position
from ...model.tree import Tree
from ...runtime.checkpoint import Checkpoint, RecordKind, stored_tree
from .bounding.floors import NEVER
from .tasks import ListTask, MoveList, Outcome, SearchTask, Task
from .terms import Pass, Terms

STAMP = 1  # on stored bounds. Raise it on mending a fault that may have made one false.
TASK_WORK = 1 << 28  # the pairs that make a task worth handing out

Assignment: TypeAlias = tuple["SmallNode | LargeNode", Task]  # a task, and the node that takes its result
OnChange: TypeAlias = Callable[[], None]


class Node:
    """A position. On its own, one that needs no search: a single candidate, or no guesses to spare."""

    def __init__(self, terms: Terms, saved: Checkpoint, position: Position, on_change: OnChange) -> None:
        self.terms, self.saved, self.position, self._on_change = terms, saved, position, on_change
        self.key = f"{terms.objective} {terms.cap} {position.key}"
        self.tree: Tree | None = None
        self.upper = NEVER
        self.lower = self.floor = terms.counting_floor(position)
        if len(position) == 1:
            win = [position.members[0], position.feedback, len(position.rows), 1, 1]
            Node.offer(self, np.array([win], np.int32))
        elif (tree := stored_tree(saved, self.key, terms.problem, position)) is not None:
            Node.offer(self, tree)

    def begin(self, scope: Pass) -> None:
        """Start a pass."""

    def tasks(self, cutoff: int) -> Iterator[Assignment]:
        """Work that could find a tree below `cutoff`, or rule one out, the most urgent first."""
        return iter(())

    def done(self, cutoff: int) -> float:
        """Roughly how much of this pass is over."""
        return float(self.floor >= min(cutoff, self.upper))

    def offer(self, tree: Tree) -> None:
        if (cost := self.terms.cost(tree)) < self.upper:
            self.tree, self.upper = tree, cost
        if cost < self.lower:
            raise UnsoundError

    def _learn(self, task: SearchTask, outcome: Outcome) -> int:
        """Keep a task's tree if it is the best, and return the floor that it proved under its guesses."""
        if outcome.tree is None:
            return task.cutoff
        cost = self.terms.cost(outcome.tree)
        if cost < self.lower or (cost != outcome.cost and not task.width):
            raise UnsoundError
        if cost < self.upper:
            self.tree, self.upper = outcome.tree, cost
            self.saved.put(RecordKind.TREE, self.key, outcome.tree)
        return cost

    def raise_floor(self, floor: int, proven: bool) -> None:
        self.lower = max(floor, self.lower) if proven else self.lower
        if self.lower > self.upper:
            raise UnsoundError
        self.floor = min(max(floor, self.lower), self.upper)  # a narrow pass may be unable to match the tree
        self._on_change()


class SmallNode(Node):
    """A position so small that it is one task."""

    def begin(self, scope: Pass) -> None:
        self._width, self._busy = scope.width, False
        saved = self.saved.get(RecordKind.FLOOR, f"{STAMP} {self._width} {self.key}")
        self.raise_floor(
            0 if saved is None else int(self.terms.from_words(saved).max(initial=0)), not self._width
        )

    def tasks(self, cutoff: int) -> Iterator[Assignment]:
        if self.floor < (cutoff := min(cutoff, self.upper)) and not self._busy:
            self._busy = True
            anything, max_parts = np.empty(0, np.uint32), self.terms.max_parts
            yield self, SearchTask(self.terms, self.position, anything, max_parts, self._width, cutoff)

    def take(self, task: Task, result: MoveList | Outcome) -> None:
        assert isinstance(task, SearchTask) and isinstance(result, Outcome)
        self._busy = False
        self.raise_floor(self._learn(task, result), not self._width)
        self.saved.put(
            RecordKind.FLOOR, f"{STAMP} {self._width} {self.key}", self.terms.to_words([self.floor])
        )


class LargeNode(Node):
    """A position whose moves are listed, and then handed out a few to a task."""

    moves: MoveList | None = None
    _asked = False
    _width = 0

    def begin(self, scope: Pass) -> None:
        self._width, self._work = scope.width, TASK_WORK * scope.task_scale
        self._asked = self.moves is not None  # a pass may have ended while they were being listed
        if self.moves:
            self._begin_moves(self.moves)

    def _begin_moves(self, moves: MoveList) -> None:
        self._guesses = moves.guesses[: self._width or None]
        self._floors = moves.floors[: self._width or None].copy()
        self._idle = np.ones(len(self._floors), np.bool_)
        self._under_way: dict[int, NDArray[np.intp]] = {}  # each task's slots, by its first guess
        # Batches start small: the first moves often give a better tree, and so the rest a cheaper cutoff.
        self._batch = 1 + 4 * TASK_WORK // (len(self.position) ** 2 * len(self.terms.problem.spec))
        if (saved := self.saved.get(RecordKind.MOVE_FLOORS, f"{STAMP} {self._width} {self.key}")) is not None:
            pairs = self.terms.from_words(saved).tolist()
            known = dict(zip(pairs[::2], pairs[1::2], strict=False))
            self._floors[:] = self._floors.clip([known.get(guess, 0) for guess in self._guesses.tolist()])
        self.lower = max(self.lower, int(moves.floors.min(initial=NEVER)))
        self.raise_floor(int(self._floors.min(initial=NEVER)), not self._width)

    def tasks(self, cutoff: int) -> Iterator[Assignment]:
        if not self._asked:
            self._asked = True
            yield self, ListTask(self.terms, self.position)
        cutoff = min(cutoff, self.upper)
        while self.moves and self.floor < cutoff:
            slots = np.flatnonzero((self._floors < cutoff) & self._idle)[: self._batch]
            if not len(slots):
                return
            guesses = self._guesses[slots]
            self._idle[slots], self._under_way[int(guesses[0])] = False, slots
            max_parts = self.moves.max_parts
            yield self, SearchTask(self.terms, self.position, guesses, max_parts, self._width, cutoff)

    def take(self, task: Task, result: MoveList | Outcome) -> None:
        if isinstance(result, MoveList):
            self.moves = result
            self._begin_moves(result)
            return
        assert isinstance(task, SearchTask) and self.moves
        slots = self._under_way.pop(int(task.guesses[0]))
        self._floors[slots] = np.maximum(self._floors[slots], self._learn(task, result))
        self._idle[slots] = True
        self._batch = 1 + min(8 * len(slots), self._work * len(slots) // max(result.work, 1))
        self.raise_floor(int(self._floors.min()), not self._width)
        if self.saved:
            raised = self._floors > self.moves.floors[: len(self._floors)]
            pairs = self.terms.to_words(np.column_stack([self._guesses[raised], self._floors[raised]]))
            self.saved.put(RecordKind.MOVE_FLOORS, f"{STAMP} {self._width} {self.key}", pairs)

    def done(self, cutoff: int) -> float:
        if self.moves and len(self._floors):
            return float((self._floors >= min(cutoff, self.upper)).mean())
        return super().done(cutoff)
