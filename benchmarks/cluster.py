"""One Dask worker against two, and an estimate for a hundred from recorded task times."""

import heapq
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

from distributed import Client, LocalCluster
from measure import expect, heading, row, timed

import mastermind_fast as mm
from mastermind_fast.runtime.pool import Pool

JOBS = {
    "minimax, 6x9": (partial(mm.solve, mm.Game(6, 9), opening=["112234"]), 3416564, 3),
    "optimal, 5x6": (partial(mm.optimal, mm.Game(5, 6)), 36721, 1),
}
LATENCY = 0.005  # seconds assumed for each task's way there and back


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
    mm.optimal(mm.Game(3, 4))
    mm.solve(mm.Game(7, 3))


class Simulation:
    """Stands in for every Pool. Tasks run here one by one, and finish in the order of a pretended clock."""

    def __init__(self, workers: int) -> None:
        self.free = [0.0] * workers  # when each worker next is
        self.finishes: list[tuple[float, int, Any, Any]] = []
        self.times: list[float] = []
        self.shift = -time.perf_counter()  # the real clock counts, but for the time spent in tasks

    def now(self) -> float:
        return time.perf_counter() + self.shift

    def submit(self, pool: Pool[Any, Any], task: Any) -> None:
        result, seconds = timed(partial(pool._function, task, pool.stop))
        self.shift -= seconds
        self.times.append(seconds)
        end = max(self.now(), heapq.heappop(self.free)) + seconds + LATENCY
        heapq.heappush(self.free, end)
        heapq.heappush(self.finishes, (end, len(self.times), task, result))

    def collect(self) -> list[tuple[Any, Any]]:
        end, _, task, result = heapq.heappop(self.finishes)
        self.shift += max(0.0, end - self.now())
        return [(task, result)]

    def run(self, job: Callable[..., mm.Strategy]) -> float:
        with mock.patch.multiple(
            Pool,
            submit=lambda pool, task, brief=False: self.submit(pool, task),
            collect=lambda _: self.collect(),
            __len__=lambda _: len(self.finishes),
        ):
            job(
                workers=len(self.free), **({"memory": len(self.free) << 26} if job.func is mm.optimal else {})
            )
        return self.now()


if __name__ == "__main__":
    warm_up()
    heading("work", "1 worker, s", "2 workers, s", "ratio", "tasks", "longest, s", "100 workers, estimated")
    for name, (job, total, rounds) in JOBS.items():
        one, two = on_dask(job, total, rounds)
        simulation = Simulation(100)
        hundred, times = simulation.run(job), simulation.times
        estimate = f"{hundred:.2g} s, {one / hundred:.0f}x"
        row(name, f"{one:.3g}", f"{two:.3g}", f"{one / two:.2f}", len(times), f"{max(times):.2g}", estimate)
