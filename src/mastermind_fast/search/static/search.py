"""Closing the gap between the best set and the lower bound, from both ends."""

from collections import deque
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from ...runtime.pool import OutOfTime, Pool
from ...runtime.progress import Progress, Reporter
from .cases import Case, whole_case
from .exchanging import Exchange, TaskResult
from .table import FeedbackTable

Task: TypeAlias = Case | Exchange

_WALKS = 4  # that take turns to shrink the best set
_PROOF_SHARE = 2  # the proof gets so many times the work of the walks
_WHOLE = 10_000  # the `total` of the progress


class GapCloser:
    """Results are taken in a fixed order and by counted work, so the threads change nothing."""

    def __init__(self, table: FeedbackTable, best: tuple[int, ...]) -> None:
        self.best, self.lower_bound, self._table = best, table.least_size(), table
        self._cases: deque[Task] = deque([whole_case(table, self.lower_bound)])
        self._walks: deque[Task] = deque()
        self._refuted = 0.0  # the share of the sets as small as the bound
        self._lead = 0  # how much more work the proof has had than the walks
        self._outcomes: dict[Task, TaskResult | None] = {}  # of the tasks that were started

    def run(self, seconds: float, workers: int, report: Reporter) -> None:
        pool: Pool[Task, TaskResult] = Pool(
            lambda task, stop: task.run(self._table, stop), workers, None, seconds
        )
        with pool, suppress(OutOfTime):
            while self.lower_bound < len(self.best):
                stage = f"sets of {self.lower_bound}"
                report(Progress(int(self._refuted * _WHOLE), _WHOLE, len(self.best), self.lower_bound, stage))
                (self._try_to_shrink if self._lead > 0 else self._settle_a_case)(pool)
        done = _WHOLE if self.lower_bound == len(self.best) else int(self._refuted * _WHOLE)
        report(Progress(done, _WHOLE, len(self.best), self.lower_bound))

    def _try_to_shrink(self, pool: Pool[Task, TaskResult]) -> None:
        self._walks = self._walks or deque(Exchange(self.best, seed) for seed in range(_WALKS))
        walk, outcome = self._next(self._walks, pool)
        self._lead -= _PROOF_SHARE * outcome.work
        self._walks.append(walk)
        if outcome.found is not None:
            self.best = outcome.found
            self._walks.clear()

    def _settle_a_case(self, pool: Pool[Task, TaskResult]) -> None:
        case, outcome = self._next(self._cases, pool)
        assert isinstance(case, Case)
        self._lead += outcome.work
        self._refuted += 0 if case.subcases else case.share
        self._cases.extendleft(reversed(case.subcases))
        if outcome.found is not None:
            self.best = outcome.found
        elif not self._cases:
            self.lower_bound, self._refuted = self.lower_bound + 1, 0.0
            self._cases.append(whole_case(self._table, self.lower_bound))

    def _next(self, queue: deque[Task], pool: Pool[Task, TaskResult]) -> tuple[Task, TaskResult]:
        """The first task of a queue and its outcome. The other threads work ahead."""
        for task in islice(queue, 2 * pool.workers - 1):
            if task not in self._outcomes:
                self._outcomes[task] = None
                pool.submit(task)
        first = queue.popleft()
        while (outcome := self._outcomes[first]) is None:
            self._outcomes.update(pool.collect())
        del self._outcomes[first]
        return first, outcome
