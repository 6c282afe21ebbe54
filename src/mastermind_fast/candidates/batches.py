"""A batch of games on its way to the kernels: its turns, the games that are alike, and its threads."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..model.history import Row
from ..model.numbering import Codes, Planes, pieces
from ..model.scorings.scoring import BARRED, Scoring, Sums
from ..model.spec import GameSpec
from ..runtime.pool import Pool, run_one, usable_cores
from ..runtime.stop import Stop

Longs: TypeAlias = NDArray[np.int64]

# Turns in one form for every scoring that has `Sums`.


class Clues(NamedTuple):
    """The turns of some games, one game after another."""

    turns: int  # in each game
    ids: NDArray[np.int64]  # -1 for padding
    pegs: Planes
    ranks: Planes  # how many pegs claim a peg's colour before it


def clues_of(spec: GameSpec, guesses: Codes, ids: Codes) -> Clues:
    pegs, flat = spec.codebook.planes(np.maximum(guesses, 0).ravel()), ids.flatten()
    order = _claim_order(spec.scoring).take(flat, axis=1)
    ranks = ((pegs == pegs[:, None]) & (order < order[:, None])).view(np.uint8).sum(1, np.uint8)
    return Clues(ids.shape[-1], flat, pegs, ranks)


def colour_counts(planes: Planes, colours: int) -> NDArray[np.uint8]:
    """How many pegs of each code have each colour, as (colours, codes)."""
    return np.stack([(planes == colour).sum(0, np.uint8) for colour in range(colours)])


@lru_cache(maxsize=8)
def _claim_order(scoring: Scoring) -> Planes:
    """Pegs that must be in place claim their colour first, and then the rest from left to right."""
    return np.ascontiguousarray((sums_of(scoring).place_weights + np.arange(scoring.pegs)).T, np.uint8)


@lru_cache(maxsize=8)
def sums_of(scoring: Scoring) -> Sums:
    """In full arrays of bytes."""
    by_peg, by_id = (len(scoring), scoring.pegs), len(scoring)
    fields = zip(scoring.sums() or (), (by_peg, by_id, by_id, by_peg, by_id), strict=True)
    return Sums(*(np.full(shape, values, np.uint8) for values, shape in fields))


@lru_cache(maxsize=8)
def ids_by_tally(scoring: Scoring) -> NDArray[np.int64]:
    """The id for each 16 * black + shared, or nothing if a feedback tells more than those counts."""
    sums = sums_of(scoring)
    if (sums.place_weights == BARRED).any():
        return np.empty(0, np.int64)
    black, shared = np.divmod(np.arange(256)[:, None], 16)
    fits = (sums.fewest <= black) & (black <= sums.most)
    ids: NDArray[np.int64] = (fits & (shared * sums.shared_weights[:, 0] == sums.shared)).argmax(1)
    return ids


# A history as the kernels take it where the feedback counts blacks, on a board of any size.


class Board(NamedTuple):
    places: int
    colours: int
    barred: int  # the colour that no code starts with, or -1
    repeats: bool  # in a secret
    guess_repeats: bool
    tells_shared: bool  # or else just the blacks


class Turns(NamedTuple):
    pegs: NDArray[np.uint8]  # (turns, places)
    blacks: NDArray[np.uint8]
    shared: NDArray[np.uint8]  # black plus white, if that is told


def board_of(spec: GameSpec) -> Board:
    rules = spec.definition
    barred = -1 if rules.barred_leader is None else rules.barred_leader
    return Board(
        spec.pegs, spec.colours, barred, rules.repeats, rules.codes_repeat, spec.scoring.splits_by_multiset
    )


def turns_of(spec: GameSpec, rows: Sequence[Row]) -> Turns:
    """A row that is there twice counts once."""
    distinct, sums = dict.fromkeys(rows), sums_of(spec.scoring)
    pegs = np.array([spec.codebook.pegs(guess) for guess, _ in distinct], np.uint8).reshape(-1, spec.pegs)
    ids = np.array([feedback for _, feedback in distinct], np.int64)
    return Turns(pegs, sums.most[ids], sums.shared[ids])


# Doing the distinct games of a batch, on as many threads as the work is worth.

Rows: TypeAlias = NDArray[np.int64]
Task: TypeAlias = Callable[[Rows, Stop], None]
Result = TypeVar("Result")

# Work is counted in steps of about a nanosecond.
BRIEF = 1 << 20  # up to this, a thread would cost more than it gives
TASK = 1 << 24

_GOLDEN = 0x4F1BBCDCBFA53E0B  # odd, so that a hash which multiplies by it loses no bit
_IMPORTED_BY = os.getpid()


def _all_cores(workers: int | None) -> int:
    return workers or usable_cores()


def count_threads(workers: int | None) -> int:
    """A forked or spawned process is taken for one of several, which share the cores already."""
    is_child = multiprocessing.parent_process() is not None or os.getpid() != _IMPORTED_BY
    return workers or (1 if is_child else usable_cores())


def run_interruptibly(job: Callable[[Stop], Result], work: int) -> Result:
    """Do one job. A long one gets a thread, so that the caller hears Ctrl-C."""
    return job(Stop()) if work <= TASK else run_one(lambda _, stop: job(stop), None)


def spread(
    task: Task, rows: Rows, work: int, workers: int | None, cores: Callable[[int | None], int] = _all_cores
) -> None:
    """Do a task on all the rows, which take `work` together. Only a long one asks how many `cores` to use."""
    threads = min(cores(workers), len(rows)) if work > BRIEF else 1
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
    """For each game, the first with the same row in each array; or itself, if two hashes clash."""
    games = np.arange(len(parts[0]))
    if len(games) < 2:
        return games
    columns = [column for part in parts for column in np.atleast_2d(part.T)]
    keys, low = np.zeros_like(games), (1 << len(games).bit_length()) - 1
    for column in columns:
        keys = (keys + column) * _GOLDEN
    keys = keys & ~low | games
    keys.sort()  # by hash, and then by game
    order, is_new = keys & low, np.append(True, keys[1:] & ~low != keys[:-1] & ~low)
    copies, firsts = order[~is_new], order[is_new][is_new.cumsum()[~is_new] - 1]
    is_same = np.ones(len(copies), np.bool_)
    for column in columns:
        is_same &= column[copies] == column[firsts]
    games[copies[is_same]] = firsts[is_same]
    return games
