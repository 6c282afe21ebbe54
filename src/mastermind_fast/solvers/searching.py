"""The tasks of `optimal`: listing a position's moves, and searching some of them."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..game import Game
from ..kernels import cache
from ..kernels.board import Board, Codes, Ints
from ..kernels.floors import AVERAGE, NEVER, UNCAPPED
from ..kernels.lanes import LANES
from ..kernels.moves import Moves, distinct_moves
from ..kernels.search import Search, best_tree
from ..kernels.symmetry import Symmetries
from ..tree import COLUMNS, DEPTH, Tree
from . import scratch, tables
from .pool import Stop
from .problem import Position, Problem, pose

MATRIX_UP_TO = 8192  # a search returns to the same few rows, so it gains from a matrix larger than the cache
LEAST_LEVELS = 8
BYTES_A_MOVE = 8


@dataclass(frozen=True)
class Goal:
    """What all the tasks of one search share."""

    problem: Problem
    objective: int
    cache_bytes: int  # for each thread
    token: str  # tells this call's caches from another's
    levels: int = LEAST_LEVELS  # how many lists of moves a thread has room for


@dataclass(frozen=True)
class Listing:
    goal: Goal
    position: Position
    left: int


class MoveList(NamedTuple):
    """A position's distinct moves, the most promising first."""

    guesses: Codes
    floors: Ints
    ways: int


@dataclass(frozen=True)
class Trial(Listing):
    guesses: Codes  # none: whichever the search likes
    ways: int
    width: int
    cutoff: int


class Outcome(NamedTuple):
    tree: Tree | None  # the best that starts with one of the guesses, if that is below the cutoff
    work: int
    cost: int  # the tree's, as the search reckoned it


def run(task: Listing, stop: Stop) -> MoveList | Outcome:
    return _try(task, stop) if isinstance(task, Trial) else _list(task, stop)


def warm_up() -> None:
    """Get both kernels ready, with a search too small to take any time."""
    problem, root = pose(Game(2, 2))
    goal, stop = Goal(problem, AVERAGE, 0, ""), Stop()
    moves = _list(Listing(goal, root, UNCAPPED), stop)
    _try(Trial(goal, root, UNCAPPED, moves.guesses, moves.ways, 0, NEVER), stop)


def _board(problem: Problem) -> Board:
    return tables.board(problem.game, MATRIX_UP_TO)


def _list(task: Listing, stop: Stop) -> MoveList:
    problem, members = task.goal.problem, task.position.members.copy()
    board, symmetries = _board(problem), scratch.symmetries(problem.game, problem.whole)
    room = len(board.codes)
    moves = Moves(np.empty(room, np.uint32), *(np.empty(room, np.int32) for _ in range(3)))
    path = problem.path(task.position)
    bench = scratch.bench(problem.game, len(members), stop.flag)
    pool = members if problem.consistent else board.codes
    count, ways = distinct_moves(
        board, symmetries, task.goal.objective, members, path, pool, task.left, moves, bench
    )
    guesses, slots = np.unique(moves.guesses[:count], return_index=True)
    floors, promises = moves.floors[slots], moves.promises[slots]
    # Moves of equal promise are nearly always alike, so all but the first of them go last.
    repeated = np.ones(len(slots), np.bool_)
    repeated[np.unique(promises, return_index=True)[1]] = False
    order = np.lexsort((promises, repeated))
    order = order[floors[order] < NEVER]
    return MoveList(guesses[order], floors[order], ways)


def _try(task: Trial, stop: Stop) -> Outcome:
    problem, position, game = task.goal.problem, task.position, task.goal.problem.game
    board, symmetries = _board(problem), scratch.symmetries(game, problem.whole)
    search = _search(task, board, symmetries)
    pending = np.empty((len(search.path) * len(game.feedbacks), 4), np.int32)
    pending[0] = 0, len(position), position.feedback, len(problem.history) + len(position.rows)
    tree = np.empty((2 * len(position), COLUMNS), np.int32)
    rows, cost = best_tree(
        board,
        symmetries,
        search,
        position.members.copy(),
        tables.whole_blocks(task.guesses),
        pending,
        task.left,
        task.ways,
        task.cutoff,
        tree,
        scratch.bench(game, len(position), stop.flag),
    )
    tree[:rows, DEPTH] -= len(problem.history)
    return Outcome(tree[:rows].copy() if rows else None, int(search.work[0]), cost)


def _search(task: Trial, board: Board, symmetries: Symmetries) -> Search:
    problem, size = task.goal.problem, len(task.position)
    path = problem.path(task.position, scratch.max_depth(problem.game, size) + 1)
    depths = len(path)
    room = len(tables.whole_blocks(task.position.members) if problem.consistent else board.codes)

    def rows(length: int, dtype: type[np.generic] = np.int32) -> NDArray[Any]:
        return np.empty((min(depths, task.goal.levels), length + -length % LANES), dtype)

    return Search(
        objective=task.goal.objective,
        consistent=problem.consistent,
        width=task.width,
        cache=_cache(task.goal),
        work=np.zeros(1, np.int64),
        path=path,
        starts=np.empty((depths, board.feedbacks + 2), np.uint32),
        parts=np.empty((depths, board.feedbacks, 3), np.int32),
        tried=np.empty((depths, task.width), np.uint64),
        moves=Moves(rows(size, np.uint32), rows(room), rows(room), rows(room // LANES)),
        top=len(problem.history) + len(task.position.rows),
        kept=np.empty((depths, *symmetries.kept.shape), np.uint8),
        renamings=np.empty((depths, *symmetries.renamings.shape), np.uint8),
    )


_local = threading.local()


def _cache(goal: Goal) -> cache.Cache:
    """This thread's cache. It lasts from task to task, until the goal changes or the thread ends."""
    if getattr(_local, "goal", None) != (goal.token, goal.objective):
        _local.goal = _local.cache = None
        words = np.zeros(max(goal.cache_bytes // 64, 2) * 8, np.uint64)
        start = -words.ctypes.data % 64 // 8  # so that a bucket is one cache line
        _local.cache = words[start : start + len(words) - 8].reshape(-1, cache.WORDS)
        _local.goal = goal.token, goal.objective
    return _local.cache  # type: ignore[no-any-return]
