"""Where a call of `optimal` stands: its best tree so far, and what is proven."""

from dataclasses import dataclass, field, replace

from ...errors import UnsoundError
from ...model.problem import Position, with_claim
from ...model.rules import AVERAGE, WORST
from ...model.tree import DEPTH, GameTree, Tree
from .bounding.floors import NEVER, UNCAPPED
from .nodes import Node
from .terms import Terms


@dataclass
class Findings:
    """A total takes one search. "worst" and "tail" take one for each cap that they try."""

    terms: Terms  # as the caller set them
    root: Position
    start: Tree | None = None  # a rule's tree
    searches: dict[tuple[int, int], Node] = field(default_factory=dict)  # their roots, by objective and cap

    def trees(self) -> list[Tree]:
        """The trees so far that keep to the cap."""
        trees = [self.start, *(top.tree for top in self.searches.values())]
        return [tree for tree in trees if tree is not None and tree[:, DEPTH].max() < self.terms.cap]

    def worst(self) -> int:
        """The least worst case so far, or one more than the cap."""
        return min((int(tree[:, DEPTH].max()) + 1 for tree in self.trees()), default=self.terms.cap + 1)

    def least_worst(self) -> int:
        """A proven bound on the worst case: one more than any cap that a search or counting refutes."""
        least = 1
        while replace(self.terms, objective=WORST, cap=least).counting_floor(self.root) == NEVER:
            least += 1
        return max([least, *(cap + 1 for (_, cap), top in self.searches.items() if top.lower == NEVER)])

    def bounds(self) -> tuple[int | None, int]:
        """The objective's best value so far, and a proven bound on it."""
        objective = self.terms.objective
        best = min(map(self._value, self.trees()), default=None)
        top = self.searches.get((objective, self.terms.cap if objective == AVERAGE else self.worst()))
        lower = top.lower if top else 0
        if objective == AVERAGE:
            lower = max(lower, self.terms.counting_floor(self.root))
        elif objective == WORST:
            lower = self.least_worst()
        elif self.least_worst() == self.worst():
            lower = max(lower, 1)
        if best is not None and best[-1] < lower:
            raise UnsoundError
        return None if best is None else best[-1], lower

    def best(self) -> GameTree | None:
        if not (trees := self.trees()):
            return None
        problem, (value, lower) = self.terms.problem, self.bounds()
        played = GameTree(problem.spec, min(trees, key=self._value), problem.history, lower, value == lower)
        cap = self.terms.cap if self.terms.cap < UNCAPPED else None
        return with_claim(played, problem, self.terms.objective, cap)

    def _value(self, tree: Tree) -> tuple[int, ...]:
        """What the objective compares."""
        played = GameTree(self.terms.problem.spec, tree)
        if self.terms.objective == AVERAGE:
            return (played.total,)
        return (played.worst,) if self.terms.objective == WORST else (played.worst, played.masses[-1])
