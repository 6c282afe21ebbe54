"""Positions near the root whose few moves are all laid out, so that their parts can be shared out."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.problem import Position
from ...model.rules import AVERAGE, WORST
from ...model.tree import GUESS, Tree, graft, subtrees
from ...runtime.checkpoint import Checkpoint
from .bounding.floors import NEVER
from .nodes import Assignment, LargeNode, Node, OnChange, SmallNode
from .terms import Aim, Pass, Terms

SMALL_UP_TO = 40  # candidates
BRANCHING_UP_TO = 48  # distinct moves; a root with so few is too narrow to share out, so their parts are
DROPPED_BEYOND = 1.004  # a draft drops the openers that an earlier one found this much worse than the best
CHEAP_UP_TO = 200  # candidates; a smaller part is cheap to bound closely


def node_for(terms: Terms, saved: Checkpoint, position: Position, on_change: OnChange) -> Node:
    if len(position) == 1 or terms.counting_floor(position) == NEVER:
        return Node(terms, saved, position, on_change)
    if (guess := terms.problem.forced(position)) is not None:
        return BranchingNode(terms, saved, position, on_change, [guess])
    return (SmallNode if len(position) <= SMALL_UP_TO else LargeNode)(terms, saved, position, on_change)


class Branch:
    """A guess at a branching node, and the nodes that follow it, in the order of their search."""

    def __init__(self, parent: BranchingNode, guess: int) -> None:
        self.guess, self._parent = guess, parent
        self.price = parent.terms.guess_price(parent.position)
        parts = sorted(parent.position.split(parent.terms.problem.spec, guess), key=len)
        if parent.terms.objective == WORST:  # one part that cannot keep the cap refutes the guess
            parts.reverse()
        self.parts = [node_for(parent.terms, parent.saved, part, self._changed) for part in parts]
        self.refresh()

    def _changed(self) -> None:
        self.refresh()
        self._parent.refresh()

    def begin(self, scope: Pass) -> None:
        for part in self.parts:
            part.begin(scope)
        # A bound is much cheaper to prove a little way below the truth, so the large parts share the slack.
        self._weights = {
            part: (part.upper - part.lower) * min(len(part.position), CHEAP_UP_TO)
            if scope.aim is Aim.BOUND
            else len(part.position) ** 2
            for part in self.parts
        }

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
        weights = [self._weights[part] for part in parts]
        slack, gap, weight = self.upper - cutoff, cutoff - self.floor, sum(weights)
        return [
            (part, min(part.floor + gap, part.upper - slack * share // weight))
            for part, share in zip(parts, weights, strict=True)
        ]


class BranchingNode(Node):
    """A position whose moves are few, and are all laid out here."""

    def __init__(
        self, terms: Terms, saved: Checkpoint, position: Position, on_change: OnChange, guesses: list[int]
    ) -> None:
        super().__init__(terms, saved, position, on_change)
        self._branches = self._tried = [Branch(self, guess) for guess in guesses]
        self.lower = min((branch.lower for branch in self._branches), default=NEVER)

    def begin(self, scope: Pass) -> None:
        tried = sorted(self._branches[: scope.openers or None], key=lambda branch: branch.upper)
        rivals = scope.aim is Aim.DRAFT and self.terms.objective == AVERAGE
        self._tried = [
            branch for branch in tried if not (rivals and self.upper * DROPPED_BEYOND < branch.upper < NEVER)
        ]
        for branch in self._tried:
            branch.begin(scope)
        self.refresh()

    def tasks(self, cutoff: int) -> Iterator[Assignment]:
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
        self.raise_floor(min((branch.floor for branch in self._tried), default=NEVER), proven=False)

    def offer(self, tree: Tree) -> None:
        super().offer(tree)
        trees = subtrees(tree)
        for branch in self._branches:
            if branch.guess == tree[0, GUESS]:
                for part in branch.parts:
                    part.offer(trees[part.position.feedback])
                branch.refresh()
        self.refresh()
