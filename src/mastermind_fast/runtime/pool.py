"""Running tasks on threads, or on the caller's executor."""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Generic, Self, TypeVar

from .. import checks
from ..errors import MastermindError, quote
from .cluster import Watch, check_cluster, dask_client
from .stop import Stop

# How many cores this process may keep busy.


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *quotas(Path("/"))])


@cache
def quotas(root: Path) -> list[int]:
    """The cores that each Linux control group around this process allows, as `docker --cpus` sets."""
    found = []
    for files in _quota_files(root):
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = map(int, " ".join(file.read_text() for file in files).split())
            if quota > 0:
                found.append(math.ceil(quota / period))
    return found


def _quota_files(root: Path) -> Iterator[list[Path]]:
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text(errors="replace").splitlines():
            group = Path(line.split(":", 2)[-1].lstrip("/"))
            for level in (group, *group.parents):
                yield [root / "sys/fs/cgroup" / level / "cpu.max"]
                yield [
                    root / "sys/fs/cgroup/cpu" / level / f"cpu.cfs_{name}_us" for name in ("quota", "period")
                ]


# Running tasks on threads, or on the caller's executor.
#
# Nothing long runs on the caller's thread, which therefore always hears Ctrl-C. Each job has threads of
# its own, so calls from several threads, or after a fork, share nothing.

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_WORKERS = 10_000


def _run(function: Callable[[Task, Stop], Result], task: Task, stop: Stop) -> tuple[Result] | tuple[()]:
    """A task's result, unless it was told to give up."""
    with stop.on_time():
        result = function(task, stop)
    return () if stop else (result,)


class Pool(Generic[Task, Result]):
    """Runs `function(task, stop)`. Leaving the `with` block abandons whatever is under way."""

    def __init__(
        self,
        function: Callable[[Task, Stop], Result],
        workers: int | None = None,
        executor: Executor | None = None,
        seconds: float = math.inf,
    ) -> None:
        self.workers = count_workers(workers, executor)
        self._watch = None
        self._options: dict[str, bool] = {}
        if client := dask_client(executor):
            check_cluster(client)
            self._watch = Watch(client)
            self._options = {"pure": False}  # or Dask would run equal tasks once, on one worker
        self.stop = Stop(seconds)
        self._function = function
        self._executor = executor or ThreadPoolExecutor(self.workers, "mastermind")
        self._borrowed = executor is not None
        self._running: dict[Future[Any], Task] = {}
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        for future in self._running:
            future.cancel()
        if not self._borrowed:
            self._executor.shutdown(wait=False)

    def __len__(self) -> int:
        return len(self._running)

    def submit(self, task: Task, brief: bool = False) -> None:
        """Start a task. One that is `brief`, so that waking a thread would cost as much, is run at once."""
        if brief and not self._borrowed:
            future: Future[Any] = Future()
            future.set_result(_run(self._function, task, self.stop))
        else:
            submit: Callable[..., Future[Any]] = self._executor.submit
            future = submit(_run, self._function, task, self.stop, **self._options)
        self._running[future] = task
        future.add_done_callback(self._finished.put)

    def collect(self) -> list[tuple[Task, Result]]:
        """Wait for a task, and return all that have finished. Past the deadline, raise OutOfTime."""
        futures: list[Future[Any]] = []
        while not futures or not self._finished.empty():
            if (left := self.stop.deadline - time.monotonic()) <= 0:
                raise OutOfTime
            if self._watch:
                self._watch.check()
            with suppress(Empty):  # a wait with no limit would not hear Ctrl-C on Windows
                futures.append(self._finished.get(timeout=min(left, 0.1)))
        if not all(future.result() for future in futures):
            raise OutOfTime
        return [(self._running.pop(future), future.result()[0]) for future in futures]


class OutOfTime(Exception):
    """The deadline of a Pool has passed."""


def run_one(function: Callable[[Task, Stop], Result], task: Task) -> Result:
    with Pool(function, workers=1) as pool:
        pool.submit(task)
        return pool.collect()[0][1]


def run_all(
    function: Callable[[Task, Stop], Result], tasks: Iterable[Task], workers: int | None, brief: bool = False
) -> Generator[tuple[Task, Result], None, None]:
    """Each task with its result, as they finish. Closing this abandons whatever is under way."""
    with Pool(function, workers) as pool:
        ahead = 0 if pool.workers == 1 else 2 * pool.workers  # making a task may itself take a core
        for task in tasks:
            pool.submit(task, brief)
            if len(pool) > ahead:
                yield from pool.collect()
        while pool:
            yield from pool.collect()


def count_workers(workers: int | None, executor: Executor | None) -> int:
    """How many tasks can run at once. Executors have no public way to say, so ask the known kinds."""
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise MastermindError(f"executor must be a concurrent.futures.Executor, not {quote(executor)}")
    if workers is not None:
        return checks.integer(workers, "workers", 1, MAX_WORKERS)
    if client := dask_client(executor):
        return max(1, int(sum(client.nthreads().values())))
    return getattr(executor, "_max_workers", None) or usable_cores()


# Getting every worker's kernels ready, so that no time limit is spent on compiling.

_ROUNDS = 40  # an executor may have fewer workers than it is said to
_HOLD = 0.05  # seconds for which a task keeps its worker, so that the next task goes to another


def warm_workers(prepare: Callable[[], object], workers: int, executor: Executor | None) -> None:
    """Call `prepare` on every worker. A task cannot name its worker, so ask until all have answered."""
    here, seen = _whereabouts()[:2], set()
    with Pool(_warm, workers if executor else 1, executor) as pool:
        for _ in range(_ROUNDS):
            for _ in range(pool.workers):
                pool.submit((prepare, here))
            while pool:
                seen |= {worker for _, worker in pool.collect()}
            if len(seen) >= workers or any(worker[:2] == here for worker in seen):
                return


def _warm(task: tuple[Callable[[], object], tuple[str, int]], _: Stop) -> tuple[str, int, int]:
    prepare, caller = task
    prepare()
    if _whereabouts()[:2] != caller:
        time.sleep(_HOLD)
    return _whereabouts()


def _whereabouts() -> tuple[str, int, int]:
    import socket

    return socket.gethostname(), os.getpid(), threading.get_ident()
