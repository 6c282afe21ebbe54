import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest
from distributed import Client, LocalCluster
from distributed.comm import CommClosedError
from support import same_tree

import mastermind_fast as mm
from mastermind_fast.runtime import cluster as checks
from mastermind_fast.runtime import cluster as cluster_module
from mastermind_fast.runtime.cluster import connect
from mastermind_fast.runtime.pool import warm_workers

GAME = mm.Game(5, 8)
DASK = [sys.executable, "-m", "dask"]
UNINSTALL = """
import sys

class Absent:
    def find_spec(name, *_):
        if name == "mastermind_fast":
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, Absent)
for name in [name for name in sys.modules if name.startswith("mastermind_fast")]:
    del sys.modules[name]
"""


def largest_part(sizes):
    return sizes.max(axis=1)


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as cluster:
        yield cluster


def test_a_process_pool():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert same_tree(mm.solve(GAME, executor=executor), mm.solve(GAME))
        assert mm.solve(mm.Game(), largest_part, executor=executor).total == 5801
        assert not mm.optimal(GAME, time_limit=1, executor=executor).proven
        assert mm.optimal(mm.Game(), executor=executor).lower_bound == 5625


@pytest.mark.parametrize(("job", "game"), [(mm.solve, mm.Game(6, 6)), (mm.optimal, mm.Game(4, 7))])
def test_a_dask_worker_dies_in_mid_run(cluster, job, game, every_report):
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        victims = list(client.run(os.getpid).values())[:1]

        def kill(progress):
            if victims and 0 < progress.done < progress.total:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

        strategy = job(game, executor=client.get_executor(), progress=kill)
    assert not victims
    assert (
        same_tree(strategy, job(game))
        if job is mm.solve
        else (strategy.total, strategy.proven) == (11228, True)
    )


def test_hard_mode_on_a_cluster(cluster):
    game = mm.Game(4, 5, repeats=False, guess_repeats=True, scoring="by-place")
    tree, best = mm.solve(game, hard=True), mm.optimal(game, hard=True)
    with Client(cluster, set_as_default=False) as client:
        assert same_tree(mm.solve(game, hard=True, executor=client.get_executor()), tree)
        assert mm.optimal(game, hard=True, executor=client.get_executor()).lower_bound == best.total


def test_every_dask_worker_is_warmed():
    """The tasks are all equal, and by default Dask would run just one."""
    with local_cluster(3) as cluster, Client(cluster, set_as_default=False) as client:
        warm_workers(partial(exec, "import os; os.environ['WARM'] = 'yes'", {}), 3, client.get_executor())
        assert list(client.run(os.getenv, "WARM").values()) == ["yes"] * 3


def test_the_cluster_option(cluster, run):
    ran = run("optimal", "--cluster", cluster.scheduler_address, "--checkpoint", "saved", "--json")
    assert ran.objects[0]["total"] == 5625


def test_a_scheduler_dies_in_mid_run(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    lines = [
        [*DASK, "scheduler", "--host", address, *local],
        [*DASK, "worker", address, "--host", "127.0.0.1", "--no-nanny", *local],
    ]
    scheduler, worker = (subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.DEVNULL) for line in lines)
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(1, 60)
        with pytest.raises(mm.MastermindError, match="stopped answering"), connect(address) as executor:
            mm.solve(mm.Game(6, 8), executor=executor, progress=lambda now: now.done and scheduler.kill())
    finally:
        for process in (scheduler, worker):
            process.kill()
            process.wait()


def test_a_result_lost_with_the_scheduler_is_not_waited_for(cluster):
    with Client(cluster, set_as_default=False) as client:
        executor = client.get_executor()
        executor.submit = lambda *_, **__: Future()
        with pytest.raises(mm.MastermindError, match="lost its scheduler"):
            mm.solve(GAME, executor=executor, progress=lambda _: client.close())


def test_a_lost_connection_is_explained(cluster):
    """Dask may raise this before its client has noticed the loss."""
    with pytest.raises(mm.MastermindError, match="stopped answering"), connect(cluster.scheduler_address):
        raise CommClosedError


def test_clusters_that_cannot_work(run, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_WITHIN", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ran = run("solve", "--cluster", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert (ran.code, "did not answer" in ran.err) == (2, True)
    with local_cluster(0) as empty:
        assert "has no workers" in run("solve", "--cluster", empty.scheduler_address).err
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install" in run("solve", "--cluster", "tcp://127.0.0.1:1").err


def test_a_cluster_with_other_code_is_refused_and_unharmed(run, monkeypatch):
    def error():
        return run("solve", "--cluster", cluster.scheduler_address).err

    with local_cluster(1) as cluster, Client(cluster, set_as_default=False) as client:
        workers = client.run(os.getpid)
        client.run(exec, "import sys; sys.modules['numba'] = None", {})
        assert "cannot import numba" in error()
        client.run(exec, f"import {checks.__name__} as checks; checks.DIGEST = 'other'", {})
        assert f"worker at {next(iter(workers))} has a different mastermind-fast" in error()
        client.run(exec, UNINSTALL, {})
        assert f"worker at {next(iter(workers))} lacks mastermind-fast" in error()

        def absent(*_):
            raise ModuleNotFoundError(name="mastermind_fast")

        monkeypatch.setattr(Client, "run_on_scheduler", absent)  # this scheduler shares our process
        assert "scheduler lacks mastermind-fast" in error()
        assert client.run(os.getpid) == workers


@pytest.fixture
def watch(monkeypatch):
    monkeypatch.setattr(checks, "PATIENCE", 0.5)
    monkeypatch.setattr(checks, "_ASK_EVERY", 0.01)

    def watch(client, seconds):
        watched, end = checks.Watch(client), time.monotonic() + seconds
        while time.monotonic() < end:
            watched.check()
            time.sleep(0.01)

    return watch


def test_the_loss_of_all_workers_is_noticed(watch):
    with (
        local_cluster(0) as empty,
        Client(empty, set_as_default=False) as client,
        pytest.raises(mm.MastermindError, match="no workers"),
    ):
        watch(client, 30)


def test_a_restart_is_waited_for_but_not_a_silent_scheduler(watch):
    answers, thawed = iter([{}, {}]), threading.Event()
    watch(SimpleNamespace(status="running", nthreads=lambda: next(answers, {"worker": 1})), 0.8)
    with pytest.raises(mm.MastermindError, match="stopped answering"):
        watch(SimpleNamespace(status="running", nthreads=thawed.wait), 30)
    thawed.set()
