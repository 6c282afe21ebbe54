"""Sharing games among threads."""

import multiprocessing
import os
from collections.abc import Callable

import numpy as np

from ..runtime.pool import Pool, usable_cores
from ..runtime.stop import Stop
from .spreading import BRIEF, TASK, Rows

_IMPORTED_BY = os.getpid()


def count_threads(workers: int | None) -> int:
    """A forked or spawned process is taken for one of several, which share the cores already."""
    is_child = multiprocessing.parent_process() is not None or os.getpid() != _IMPORTED_BY
    return workers or (1 if is_child else usable_cores())


def spread(job: Callable[[Rows, Stop], None], rows: Rows, work: int, workers: int | None) -> None:
    """Do a job on all the rows, which take about `work` nanoseconds together."""
    threads = count_threads(workers) if work > BRIEF // 2 else 1
    rounds = -(-work // (threads * TASK))
    if threads == 1 and rounds <= 1:
        job(rows, Stop())
        return
    tasks = np.array_split(rows, max(1, min(len(rows), threads * rounds)))
    with Pool(job, threads) as pool:
        for left, task in zip(reversed(range(len(tasks))), tasks, strict=True):
            pool.submit(task, brief=rounds == 1 and not left)  # this thread starts sooner than a new one
        while pool:
            pool.collect()
