"""Getting every worker's kernels ready, so that no time limit is spent on compiling."""

import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor

from .pool import Pool
from .stop import Stop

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
    return socket.gethostname(), os.getpid(), threading.get_ident()
