"""Sharing the games of a batch among threads."""

import multiprocessing
import os
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import Codes, pieces
from ..runtime.pool import Pool, run_one, usable_cores
from ..runtime.stop import Stop

# Doing the distinct games of a batch, on as many threads as the work is worth.

Rows: TypeAlias = NDArray[np.int64]
Task: TypeAlias = Callable[[Rows, Stop], None]
Result = TypeVar("Result")

# Work is counted in steps of about a nanosecond.
BRIEF = 1 << 20  # up to this, a thread would cost more than it gives
TASK = 1 << 24

_GOLDEN = 0x4F1BBCDCBFA53E0B  # odd, so its powers make a hash that loses no bit
_IMPORTED_BY = os.getpid()


def count_threads(workers: int | None) -> int:
    """A forked or spawned process is taken for one of several, which share the cores already."""
    if workers:
        return workers
    is_child = multiprocessing.parent_process() is not None or os.getpid() != _IMPORTED_BY
    return 1 if is_child else usable_cores()


def run_interruptibly(job: Callable[[Stop], Result], work: int) -> Result:
    """Do one job. A long one gets a thread, so that the caller hears Ctrl-C."""
    return job(Stop()) if work <= TASK else run_one(lambda _, stop: job(stop), None)


def spread(task: Task, rows: Rows, work: int, workers: int | None) -> None:
    """Do a task on all the rows, which take `work` together."""
    threads = min(workers or usable_cores(), len(rows)) if work > BRIEF else 1
    if threads <= 1 and work <= TASK:
        task(rows, Stop())
        return
    rounds = -(-work // (threads * TASK))
    size = -(-len(rows) // (threads * rounds))
    with Pool(task, threads) as pool:
        for start in range(0, len(rows), size):
            is_last = start + size >= len(rows)  # this thread starts on that sooner than a new one
            pool.submit(rows[start : start + size], brief=is_last and rounds == 1)
            if len(pool) > 2 * threads:
                pool.collect()
        while pool:
            pool.collect()


def fill_rows(results: NDArray[Any], fill: Task, firsts: Rows, work: int, workers: int | None) -> None:
    """Have `fill` write the results of the `firsts`, at `work` each, and copy them to the other games."""
    is_first = firsts == np.arange(len(firsts))
    rows, copies = np.flatnonzero(is_first), np.flatnonzero(~is_first)
    spread(fill, rows, len(rows) * work, workers)
    for some in pieces(len(copies), results[:1].nbytes or 1):
        results[copies[some]] = results[firsts[copies[some]]]


def first_alike(*parts: Codes) -> Rows:
    """For each game, the first with the same row in each array; or itself, in the rare clash of two hashes."""
    games = np.arange(len(parts[0]))
    if len(games) < 2:
        return games
    rows, low = np.column_stack(parts), (1 << len(games).bit_length()) - 1
    keys = rows @ np.full(rows.shape[1], _GOLDEN).cumprod() & ~low | games
    keys.sort()  # by hash, and then by game
    order, is_new = keys & low, np.append(True, keys[1:] & ~low != keys[:-1] & ~low)
    copies, firsts = order[~is_new], order[is_new][is_new.cumsum()[~is_new] - 1]
    is_same = (rows.take(copies, axis=0) == rows.take(firsts, axis=0)).all(axis=1)
    games[copies[is_same]] = firsts[is_same]
    return games
