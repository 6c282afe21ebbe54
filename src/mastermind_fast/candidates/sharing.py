"""Finding the games of a batch that are the same, and sharing the rest among threads."""

import multiprocessing
import os
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import entry, inline
from ..model.numbering import Codes, pieces
from ..runtime.pool import Pool, run_all, run_one, usable_cores
from ..runtime.stop import Stop
from ..simd.arrays import as_int, mix

# Finding the games of a batch that are the same.


@inline
def _are_equal(guesses: Codes, ids: Codes, one: int, other: int) -> bool:
    for turn in range(guesses.shape[1]):
        if guesses[one, turn] != guesses[other, turn] or ids[one, turn] != ids[other, turn]:
            return False
    return True


@entry
def find_firsts(
    guesses: Codes, ids: Codes, start: int, slots: NDArray[np.int64], firsts: NDArray[np.int64]
) -> None:
    """For the games from `start` on, find the first game that is equal to each.

    `slots` is a hash table of games plus one. Its size is a power of two, and it is never full.
    """
    for game in range(start, start + len(firsts)):
        key = np.uint64(0)
        for turn in range(guesses.shape[1]):
            key = mix(key + np.uint64(guesses[game, turn] << 16 ^ ids[game, turn]))
        slot = as_int(key) & len(slots) - 1
        while slots[slot] and not _are_equal(guesses, ids, game, slots[slot] - 1):
            slot = slot + 1 & len(slots) - 1
        if not slots[slot]:
            slots[slot] = game + 1
        firsts[game - start] = slots[slot] - 1


# Doing the distinct games of a batch, on as many threads as the work is worth.

Rows: TypeAlias = NDArray[np.int64]
Result = TypeVar("Result")

# Work is counted in vector steps, at the worst. One takes about a nanosecond.
BRIEF = 1 << 21  # up to this, a thread would cost more than it gives
TASK = 1 << 24


def run_interruptibly(job: Callable[[Stop], Result], work: int) -> Result:
    """Do one job. A long one gets a thread, so that the caller hears Ctrl-C."""
    return job(Stop()) if work <= TASK else run_one(lambda _, stop: job(stop), None)


def fill_rows(
    results: NDArray[Any],
    fill: Callable[[Rows, Stop], None],
    guesses: Codes,
    ids: Codes,
    work: int,
    workers: int | None,
) -> None:
    """Have `fill` write the results of the distinct games, at `work` each, and copy them to the rest."""
    firsts = first_alike(guesses, ids)
    is_first = firsts == np.arange(len(firsts))
    rows, copies = np.flatnonzero(is_first), np.flatnonzero(~is_first)
    if len(rows) * work <= (BRIEF if len(rows) > 1 else TASK):
        fill(rows, Stop())
    else:
        threads = min(workers or usable_cores(), len(rows))
        size = max(1, min(TASK // work, -(-len(rows) // threads)))
        for _ in run_all(fill, (rows[start : start + size] for start in range(0, len(rows), size)), threads):
            pass
    for some in pieces(len(copies), results[:1].nbytes or 1):
        results[copies[some]] = results[firsts[copies[some]]]


def first_alike(guesses: Codes, ids: Codes) -> Rows:
    """For each game, the first that has the same turns."""
    firsts, slots = np.zeros(len(ids), np.int64), np.zeros(1 << (len(ids) * 3 // 2).bit_length(), np.int64)
    for some in pieces(len(ids), 1 + ids.shape[1]):
        find_firsts(guesses, ids, some.start, slots, firsts[some])
    return firsts


# Sharing games among threads.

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
