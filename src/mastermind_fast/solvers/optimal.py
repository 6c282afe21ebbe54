"""The best strategy, with a proof where the search can finish."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from numbers import Real

from numpy.typing import ArrayLike

from .. import checks
from ..errors import MastermindError, NoStrategyError, TooLargeError, plural, quote
from ..game import Game
from ..history import History
from ..kernels.floors import UNCAPPED
from ..progress import Progress, Reporter, reporter
from ..rules import OBJECTIVES
from ..strategy import Strategy
from . import searching, tables
from .checkpoint import Checkpoint
from .pool import OutOfTime, count_workers
from .problem import pose
from .quest import Quest
from .solve import solve
from .warming import warm_workers

DEFAULT_MEMORY = 1 << 30
_WIDEST = 1 << 16  # a greater width is taken as none


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during `optimal`. `strategy` is the best tree so far, or None if there is none yet."""

    def __init__(self, strategy: Strategy | None = None) -> None:
        super().__init__()
        self.strategy = strategy


def optimal(
    game: Game,
    objective: str = "average",
    *,
    max_guesses: int | None = None,
    width: int | None = None,
    time_limit: float | None = None,
    memory: int | None = None,
    opening: Iterable[str] = (),
    consistent: bool = False,
    history: History = (),
    secrets: ArrayLike | None = None,
    workers: int | None = None,
    progress: Reporter | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Strategy:
    """The tree with the least total ("average"), the least worst case ("worst"), or that and then the
    fewest secrets that need it ("tail").

    With `width` or `time_limit` it is the best found; see its `proven` and `lower_bound`. Ctrl-C raises a
    KeyboardInterrupt whose `strategy` is the best so far. docs/optimal.md has the other arguments.
    """
    if not isinstance(objective, str) or objective not in OBJECTIVES:
        raise MastermindError(f"objective must be one of {', '.join(OBJECTIVES)}, not {quote(objective)}")
    cap = UNCAPPED if max_guesses is None else min(checks.whole(max_guesses, "max_guesses", 1), UNCAPPED)
    limit = 0 if width is None else checks.whole(width, "width", 1)
    memory = DEFAULT_MEMORY if memory is None else checks.whole(memory, "memory", 0)
    seconds, threads, report = _seconds(time_limit), count_workers(workers, executor), reporter(progress)
    problem, root = pose(game, history, opening, consistent, secrets)
    limit = 0 if limit >= min(len(game), _WIDEST) else limit
    job = "" if checkpoint is None else problem.identity(root, "optimal", objective, cap, limit)
    # Zeroing a cache far larger than a small search can fill would take longer than the search.
    cache_bytes = min(memory // threads, max(1 << 16, len(root) ** 2 * 4))
    level_bytes = searching.BYTES_A_MOVE * (len(root) if problem.consistent else len(game))
    levels = max(memory, DEFAULT_MEMORY) // level_bytes
    if levels < searching.LEAST_LEVELS and seconds == math.inf and len(root) > len(game.feedbacks):
        raise TooLargeError(
            f"each thread of this search needs {searching.LEAST_LEVELS * level_bytes:,} bytes for its lists "
            "of moves: raise `memory` to that, or set a time limit"
        )
    with Checkpoint(checkpoint, job) as saved:
        quest = Quest(problem, root, OBJECTIVES.index(objective), cap, cache_bytes, levels, saved, report)
        try:
            if seconds < math.inf:
                warm_workers(partial(_compile, tables.has_multisets(game)), threads, executor)
            with suppress(OutOfTime):
                quest.run(limit, seconds, threads, executor)
        except KeyboardInterrupt:
            raise SearchInterrupted(quest.strategy()) from None
    if strategy := quest.strategy():
        report(Progress(1, 1, *quest.standing()))
        return strategy
    if quest.is_impossible():
        raise NoStrategyError(f"no strategy always wins within {plural(cap, 'guess')}", proven=True)
    raise NoStrategyError(
        f"found no strategy that always wins within {plural(cap, 'guess')}; a wider or longer search might"
    )


def _compile(multisets: bool) -> None:
    solve(Game(2, 2))
    if multisets:
        solve(Game(7, 3), secrets=[0])
    searching.warm_up()


def _seconds(time_limit: object) -> float:
    if time_limit is None:
        return math.inf
    if isinstance(time_limit, bool) or not isinstance(time_limit, Real) or not float(time_limit) >= 0:
        raise MastermindError(f"time_limit must be a number of seconds, 0 or more, not {quote(time_limit)}")
    return float(time_limit)
