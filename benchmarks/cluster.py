"""One Dask worker against two."""

from collections.abc import Callable
from functools import partial

from distributed import Client, LocalCluster
from measure import expect, heading, row, timed

import mastermind_fast as mm

JOBS = {
    "minimax, 6x9": (partial(mm.solve, mm.Game(6, 9), opening=["112234"]), 3416564, 3),
    "optimal, 5x6": (partial(mm.optimal, mm.Game(5, 6)), 36721, 1),
}


def on_dask(job: Callable[..., mm.Strategy], total: int, rounds: int) -> list[float]:
    """The best time on one worker and on two, taking turns. One worker is tried with tasks queued too."""
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(processes=True, **local) as cluster, Client(cluster) as client:
        client.run(warm_up)
        names, best = list(client.nthreads()), [float("inf")] * 2
        for count, told in [(1, 1), (2, 2), (1, 2)] * rounds:
            executor = client.get_executor(pure=False, workers=names[:count])
            strategy, seconds = timed(partial(job, executor=executor, workers=told))
            expect(strategy.total, total)
            best[count - 1] = min(best[count - 1], seconds)
    return best


def warm_up() -> None:
    mm.optimal(mm.Game(7, 3), time_limit=0)
    mm.solve(mm.Game(7, 3))


if __name__ == "__main__":
    warm_up()
    heading("work", "1 worker, s", "2 workers, s", "ratio")
    for name, (job, total, rounds) in JOBS.items():
        one, two = on_dask(job, total, rounds)
        row(name, f"{one:.3g}", f"{two:.3g}", f"{one / two:.2f}")
