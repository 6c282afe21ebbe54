"""Doing the distinct games of a batch, on as many threads as the work is worth."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import Codes, pieces
from ..runtime.pool import run_all, run_one, usable_cores
from ..runtime.stop import Stop
from .kernels.equal_games import find_firsts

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
