"""Asking a user's player: for one guess, and for its whole tree."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ..errors import MastermindError, plural, quote
from ..model.hard_mode import check_hints
from ..model.history import as_history, describe
from ..model.problem import Position, Problem
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec
from ..model.tree import WINS, Tree
from ..runtime.pool import Pool
from ..runtime.progress import Progress, Reporter
from ..runtime.stop import Stop

Turns: TypeAlias = list[tuple[str, FeedbackValue]]
_Waiting: TypeAlias = tuple[Position, int]  # with the guesses in a row that have ruled nothing out

MAX_IDLE = 100  # such guesses; a player may waste a few, as one with a fixed opening does
_TASKS = 256  # roughly


def ask(
    spec: GameSpec,
    player: Callable[[Any], str],
    told: Turns | list[Turns],
    check: Callable[[int], None],
    where: Callable[[], str],
) -> int:
    """A player's guess, if `check` allows it. Any error starts with `where`."""
    try:
        text = player(told)
    except Exception as error:
        raise MastermindError(f"{where()}: the player raised {quote(error, 200)}") from error
    try:
        check(guess := spec.codebook.number(text))
    except MastermindError as error:
        raise MastermindError(f"{where()}: the player returned {quote(text)}: {error}") from None
    return guess


def player_tree(
    problem: Problem,
    root: Position,
    player: Callable[[Turns], str],
    workers: int | None,
    executor: Executor | None,
    report: Reporter,
) -> Tree:
    """A player may not be safe on several threads, so it stays on the caller's unless more are asked for."""
    pieces: dict[tuple[int, ...], Tree] = {}  # by the feedback ids that lead to them
    done, is_serial = 0, workers in (None, 1)
    with Pool(partial(_grow, problem, player, len(root) // _TASKS), workers, executor) as pool:
        report(Progress(done, len(root)))
        waiting: list[_Waiting] = [(root, 0)]
        while waiting or pool:
            while waiting and len(pool) < (1 if is_serial and executor is None else 2 * pool.workers):
                pool.submit(waiting.pop(), is_serial)
            for (position, _), (piece, rest) in pool.collect():
                pieces[tuple(feedback for _, feedback in position.rows)] = piece
                waiting += rest
                done += int(piece[:, WINS].sum())
            report(Progress(done, len(root)))
    return np.concatenate([pieces[ids] for ids in sorted(pieces)])


def _grow(
    problem: Problem, player: Callable[[Turns], str], most: int, top: _Waiting, stop: Stop
) -> tuple[Tree, list[_Waiting]]:
    """The tree of a position with up to `most` candidates; of a larger one, its node and what follows."""
    nodes, waiting = [], [top]
    while waiting and not stop:
        position, idle = waiting.pop()
        guess = _guess_at(problem, player, position, idle)
        parts = position.split(problem.spec, guess)
        wins = len(position) - sum(map(len, parts))
        nodes.append((guess, position.feedback, len(position.rows), len(position), wins))
        waiting += ((part, idle + 1 if len(part) == len(position) else 0) for part in reversed(parts))
        if len(top[0]) > most:
            break
    return np.array(nodes, np.int32), waiting


def _guess_at(problem: Problem, player: Callable[[Turns], str], position: Position, idle: int) -> int:
    """The player is asked with one candidate left too, since it may not know that."""
    if len(position) > 1 and (forced := problem.forced(position)) is not None:
        return forced
    spec, rows = problem.spec, problem.history + position.rows
    earlier = [row.guess for row in rows]

    def check(guess: int) -> None:
        if guess in position.members:
            return
        if guess in earlier:
            raise MastermindError("that was played before, so it makes no progress")
        if idle >= MAX_IDLE:
            raise MastermindError(
                f"it makes no progress, as its last {plural(idle, 'guess')} ruled nothing out"
            )
        if problem.consistent:
            raise MastermindError("that is no candidate, and `consistent` allows no other guess")
        if problem.hard:
            check_hints(spec, guess, earlier, int(position.members[0]))

    return ask(
        spec, player, as_history(spec, rows), check, lambda: f"after {describe(spec, rows) or 'no turns'}"
    )
