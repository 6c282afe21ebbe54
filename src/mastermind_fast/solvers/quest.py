"""The course of one call of `optimal`: a rule's tree, and then passes of growing width."""

from __future__ import annotations

import itertools
import math
import time
import uuid
from concurrent.futures import Executor
from dataclasses import dataclass, field

from ..errors import TooLargeError, UnsoundError
from ..kernels.floors import AVERAGE, NEVER, TAIL, WORST
from ..progress import Progress, Reporter
from ..strategy import Strategy
from ..tree import DEPTH, Tree
from . import searching
from .checkpoint import Checkpoint
from .frontier import FORK_UP_TO, Fork, Leaf, Node, Twig, node_for
from .growing import Growth, grow_trees
from .plan import Pass, Plan
from .pool import Pool
from .problem import Position, Problem
from .searching import Goal, Listing, MoveList, Outcome
from .solve import Builder

_DRAFTS = (1, 2, 4, 8, 16, 32, 64, 256)  # the widths of the passes before the last
_PROVABLE = 10_000  # up to this many candidates, a total with no time limit gets just one draft
_CROWD = 16  # a cluster charges for each task, so with fewer workers than this, tasks grow in proportion
_SLOW_START = 1 << 26  # (candidate, guess) pairs from which a rule's tree keeps the user waiting
_REPORT_EVERY = 0.1  # seconds


@dataclass
class Quest:
    """One call's searches: one for a total, or one for each cap that "worst" and "tail" try."""

    problem: Problem
    root: Position
    objective: int
    cap: int
    cache_bytes: int
    levels: int
    saved: Checkpoint
    report: Reporter
    start: Tree | None = None  # a rule's tree
    searches: dict[tuple[int, int], Node] = field(default_factory=dict)  # by objective and cap
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    stage: str = ""
    next_report: float = 0.0

    def run(self, width: int, seconds: float, workers: int, executor: Executor | None) -> None:
        deadline = time.monotonic() + seconds
        if seconds < math.inf or len(self.root) * len(self.problem.game) >= _SLOW_START:
            # The quickest rule has no deadline, so that there is soon a tree to give.
            self._start_from("first", Pool(grow_trees, workers, executor))
        rule = "expected-size" if self.objective == AVERAGE else "minimax"
        self._start_from(rule, Pool(grow_trees, workers, executor, deadline - time.monotonic()))
        self._check_totals()
        quick = self.objective == AVERAGE and seconds == math.inf and len(self.root) <= _PROVABLE
        widest = width or len(self.problem.game)
        drafts = [draft for draft in ((3,) if quick else _DRAFTS) if draft < widest]
        heft = 1 if executor is None else max(1, _CROWD // workers)
        passes = [*(Pass(draft, width, True, heft) for draft in drafts), Pass(width, width, False, heft)]
        with Pool(searching.run, workers, executor, deadline - time.monotonic()) as pool:
            for number, scope in enumerate(passes, 1):
                reach = f"width {scope.width}" if scope.width else "all guesses"
                self.stage = f"pass {number} of {len(passes)}, {reach}"
                if self.objective == AVERAGE:
                    self._search(AVERAGE, self.cap, scope, pool)
                    continue
                while self._search(WORST, self._worst() - 1, scope, pool):
                    pass
                if self.objective == TAIL and self._worst() <= self.cap:
                    self._search(TAIL, self._worst(), scope, pool)

    def _start_from(self, rule: str, pool: Pool[Growth, list[Tree]]) -> None:
        with pool:
            builder = Builder(self.problem, rule, 0, pool, Checkpoint())
            self.start = builder.build(self.root, self._report_start)

    def _report_start(self, built: Progress) -> None:
        if self.start is not None:
            self.report(Progress(built.done, built.total, *self.standing(), "starting tree"))

    def _check_totals(self) -> None:
        """A cost of NEVER means that no tree exists, which holds only if the best would cost less."""
        [most] = min(map(self._value, self._trees()), default=[len(self.root) * self.cap])[:1]
        if self.objective == AVERAGE and most >= NEVER:
            raise TooLargeError(f"this search may meet a total of {most:,}, and totals stop at {NEVER - 1:,}")

    def _search(self, objective: int, cap: int, scope: Pass, pool: Pool[Listing, MoveList | Outcome]) -> bool:
        """Make one pass, and say whether any tree keeps to the cap."""
        top = self.searches.get((objective, cap)) or self._plant(objective, cap, pool)
        top.begin(scope)
        owners: dict[int, Twig | Leaf] = {}
        spare = 0 if pool.workers == 1 else 1 + pool.workers // 2  # so that no worker waits for this thread
        while top.lower < top.upper or pool:
            for leaf, task in itertools.islice(top.tasks(NEVER), pool.workers + spare - len(pool)):
                owners[id(task)] = leaf
                pool.submit(task)
            if time.monotonic() >= self.next_report:
                self.report(Progress(int(top.done(NEVER) * 1000), 1000, *self.standing(), self.stage))
                self.next_report = time.monotonic() + _REPORT_EVERY
            if not pool:
                break
            for task, result in pool.collect():
                owners.pop(id(task)).take(task, result)
            self.saved.commit()
        return top.tree is not None

    def _plant(self, objective: int, cap: int, pool: Pool[Listing, MoveList | Outcome]) -> Node:
        plan = self._plan(objective, cap)
        top = node_for(plan, self.root, None)
        if isinstance(top, Leaf):
            pool.submit(next(top.tasks(NEVER))[1])
            top.take(*pool.collect()[0])
            if top.moves and len(top.moves.guesses) <= FORK_UP_TO:
                top = Fork(plan, self.root, None, top.moves.guesses.tolist())
        for tree in self._trees():
            top.offer(tree)
        self.searches[objective, cap] = top
        return top

    def _trees(self) -> list[Tree]:
        """The trees so far that keep to the cap."""
        trees = [self.start, *(top.tree for top in self.searches.values())]
        return [tree for tree in trees if tree is not None and tree[:, DEPTH].max() < self.cap]

    def _worst(self) -> int:
        """The least worst case so far, or one more than the cap."""
        return min((int(tree[:, DEPTH].max()) + 1 for tree in self._trees()), default=self.cap + 1)

    def _plan(self, objective: int, cap: int) -> Plan:
        levels = max(self.levels, searching.LEAST_LEVELS)
        return Plan(Goal(self.problem, objective, self.cache_bytes, self.token, levels), cap, self.saved)

    def _least_worst(self) -> int:
        """A proven bound on the worst case: one more than any cap that a search or counting refutes."""
        least = 1
        while self._plan(WORST, least).size_floor(self.root) == NEVER:
            least += 1
        return max([least, *(cap + 1 for (_, cap), top in self.searches.items() if top.lower == NEVER)])

    def is_impossible(self) -> bool:
        return self._least_worst() > self.cap

    def _value(self, tree: Tree) -> tuple[int, ...]:
        """What the objective compares."""
        strategy = Strategy(self.problem.game, tree, ())
        if self.objective == AVERAGE:
            return (strategy.total,)
        return (strategy.worst,) if self.objective == WORST else (strategy.worst, strategy.distribution[-1])

    def standing(self) -> tuple[int | None, int]:
        """The objective's best value so far, and a proven bound on it."""
        best = min(map(self._value, self._trees()), default=None)
        top = self.searches.get((self.objective, self.cap if self.objective == AVERAGE else self._worst()))
        lower = top.lower if top else 0
        if self.objective == AVERAGE:
            lower = max(lower, self._plan(AVERAGE, self.cap).size_floor(self.root))
        elif self.objective == WORST:
            lower = self._least_worst()
        elif self._least_worst() == self._worst():
            lower = max(lower, 1)
        if best is not None and best[-1] < lower:
            raise UnsoundError
        return None if best is None else best[-1], lower

    def strategy(self) -> Strategy | None:
        if not (trees := self._trees()):
            return None
        tree, (best, lower) = min(trees, key=self._value), self.standing()
        return Strategy(self.problem.game, tree, self.problem.history, lower, proven=best == lower)
