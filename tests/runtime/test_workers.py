"""How many workers there are, and getting them ready."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import pytest

from mastermind_fast.runtime import pool


def mark():
    os.environ["WARM"] = "yes"


def is_marked(barrier):
    barrier.wait(60)
    return "WARM" in os.environ


def test_every_worker_is_warmed():
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(2, context) as executor:
        barriers = [manager.Barrier(2)] * 2
        assert list(executor.map(is_marked, barriers)) == [False, False]
        pool.warm_workers(mark, 2, executor)
        assert list(executor.map(is_marked, barriers)) == [True, True]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpu.max": "150000 100000"}, [2]),
        ({"cpu.max": "max 100000", "jobs/cpu.max": "300000 100000"}, [3]),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, [1]),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_a_containers_quota_is_honoured(files, expected, tmp_path, monkeypatch):
    for name, text in {"../../../proc/self/cgroup": "0::/jobs/ours", **files}.items():
        (path := (tmp_path / "sys/fs/cgroup" / name).resolve()).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")
    assert pool.quotas(tmp_path) == expected
    monkeypatch.setattr(pool, "quotas", lambda _: [1])
    assert pool.usable_cores() == 1
