"""Static play: all the guesses are made at once."""

from dataclasses import dataclass

import numpy as np

from .. import checks
from ..errors import SearchInterrupted
from ..exports import public
from ..game import Game, spec_of
from ..model.spec import make_spec
from ..runtime.interrupts import one_interrupt
from ..runtime.pool import count_workers, run_one
from ..runtime.progress import Reporter, reporter
from ..runtime.stop import Stop
from ..search.static.cases import whole_case
from ..search.static.exchanging import first_set
from ..search.static.search import GapCloser
from ..search.static.table import FeedbackTable, twins_after


@public
@dataclass(frozen=True)
class StaticSet:
    """Guesses whose feedback tells all the secrets apart. The final guess is not among them.

    `proven` says that no fewer do, and it is proven that no fewer than `lower_bound` do.
    """

    guesses: tuple[str, ...]
    proven: bool
    lower_bound: int


@public
@one_interrupt()
def static(
    game: Game,
    *,
    time_limit: float | None = None,
    workers: int | None = None,
    progress: Reporter | None = None,
) -> StaticSet:
    """The fewest guesses, all made at once, that tell the secrets apart.

    Once there is a set, Ctrl-C raises `SearchInterrupted`, whose `best` is the best so far.

    Args:
        game: The game. Its weights play no part.
        time_limit: The seconds, from the first set, after which to return the best found.
        workers: How many threads to use; by default all.
        progress: Called now and then with a `Progress`.

    >>> mm.static(mm.Game(3, 4))
    StaticSet(guesses=('211', '423', '441'), proven=True, lower_bound=3)
    """
    seconds, threads, report = checks.seconds(time_limit), count_workers(workers, None), reporter(progress)
    spec = spec_of(game)
    unweighted = spec.definition._replace(weights=None)  # weights would only hide symmetries
    table = FeedbackTable(make_spec(unweighted))
    search = GapCloser(table, run_one(_start, table))

    def best() -> StaticSet:
        texts = spec.codebook.texts(np.array(sorted(search.best), np.int64))
        return StaticSet(tuple(texts), search.lower_bound == len(texts), search.lower_bound)

    try:
        search.run(seconds, threads, report)
    except KeyboardInterrupt:
        raise SearchInterrupted(best()) from None
    return best()


def _start(table: FeedbackTable, stop: Stop) -> tuple[int, ...]:
    """The first set. It also runs each kernel, so that no time limit is spent on compiling."""
    whole_case(table, 1).run(table, stop)
    twins_after(table, ())
    return first_set(table, stop)
