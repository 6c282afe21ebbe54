import io
import json
import math
import random
import signal
import sys
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

import mastermind_fast as mm
from mastermind_fast import cli
from mastermind_fast.model.scorings import SCORINGS
from mastermind_fast.runtime import switch
from mastermind_fast.search.exact import branching, nodes, optimiser, tasks
from mastermind_fast.search.greedy import builder, compiled
from mastermind_fast.simd import tables

SHARES = 32

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=1500)
settings.load_profile("quick")

# A shell starts a background job deaf to Ctrl-C, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The games of most tests are so small that they would otherwise never reach a kernel.
switch.ALLOWANCE = -1


@pytest.fixture(scope="session", autouse=True)
def word_cache(tmp_path_factory):
    """Keep the word lists of a test run out of the user's cache folder."""
    with mock.patch("platformdirs.user_cache_path", return_value=tmp_path_factory.mktemp("words")):
        yield


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run `mastermind` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        code = cli.run(list(map(str, arguments)))
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def scorings():
    """Forget the scorings that a test defines."""
    with mock.patch.dict(SCORINGS):
        yield


@pytest.fixture(params=["numpy", "kernels"])
def side(request, monkeypatch):
    """Run a test on each side of the switch."""
    monkeypatch.setattr(switch, "ALLOWANCE", math.inf if request.param == "numpy" else -1)
    return request.param


@pytest.fixture
def every_report(monkeypatch):
    """Have `optimal` report after every task, so that what a test sees does not depend on the clock."""
    monkeypatch.setattr(optimiser, "_REPORT_EVERY", 0)


@pytest.fixture(scope="session")
def knuth():
    return mm.solve(mm.Game())


@pytest.fixture(params=["matrix", "multisets", "planes", pytest.param("gathered", marks=pytest.mark.slow)])
def path(request, monkeypatch):
    """Send small games down each of the ways that large ones take, cut into many tasks."""
    if request.param != "matrix":
        monkeypatch.setattr(tables, "SMALL", 0)
        monkeypatch.setattr(compiled, "SMALL", 0)
        monkeypatch.setattr(tables, "MAX_MATRIX_BYTES", 0)
        monkeypatch.setattr(tasks, "MATRIX_UP_TO", 0)
        monkeypatch.setattr(builder, "_LEAST_PAIRS", 1000)
        monkeypatch.setattr(branching, "SMALL_UP_TO", 3)
        monkeypatch.setattr(nodes, "TASK_WORK", 1)
    if request.param in ("planes", "gathered"):
        monkeypatch.setattr(tables, "MAX_MULTISETS", 0)
    if request.param == "gathered":
        monkeypatch.setattr(tables, "MAX_PLANE_BYTES", 0)
    tables.build_tables.cache_clear()
    yield request.param
    tables.build_tables.cache_clear()


@pytest.fixture
def refusal(tmp_path):
    """Write a certificate with a sound checksum, and return why it is refused."""
    from mastermind_fast.formats import certificate

    def refusal(forged):
        certificate.write(forged, tmp_path / "forged.proof")
        with pytest.raises(mm.StrategyFileError) as caught:
            mm.check_certificate(tmp_path / "forged.proof")
        return str(caught.value)

    return refusal


def pytest_addoption(parser):
    parser.addoption("--share", metavar="SEED", help=f"run one in {SHARES} of the tests, drawn by this seed")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if (seed := config.getoption("share")) is not None:
        drawn = random.Random(seed).sample(items, -(-len(items) // SHARES))
        config.hook.pytest_deselected(items=[item for item in items if item not in drawn])
        items[:] = [item for item in items if item in drawn]
