"""Fresh processes: imports, caches, threads, forks and signals."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import COMMAND, KERNELS, ROOT, python

import mastermind_fast as mm

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

EXERCISE = """
import logging, sys
import mastermind_fast as mm
logging.basicConfig(stream=sys.stdout, format="%(message)s")
logging.getLogger("mastermind_fast").setLevel(logging.INFO)
words = mm.Game.from_words(mm.Game(5, 5).decode(range(2100)))
boards = [mm.Game(*size) for size in [(1, 1), (1, 35), (5, 6), (10, 2), (8, 3), (6, 4)]]
for game in [*boards, mm.Game(7, 7, repeats=False), words]:
    for rule in ["random", "minimax", "entropy"]:
        print(mm.solve(game, rule).distribution)
    print(mm.solve(game, consistent=True, opening=[game.decode(0)] * 3).distribution)
    print(mm.rank_guesses(game)[0].guess)
for objective in ["average", "worst", "tail"]:
    for game, arguments in [
        (mm.Game(1, 35), {"width": 2}),
        (mm.Game(3, 5), {"consistent": True, "memory": 0}),
        (mm.Game(9, 3), {"secrets": range(0, 19683, 150), "width": 2}),
        (mm.Game(5, 7), {"history": [("11223", (1, 2)), ("14256", (1, 1))], "width": 3}),
    ]:
        best = mm.optimal(game, objective, workers=1, **arguments)
        for secret in game.decode(arguments.get("secrets", [])):
            assert all(turn.feedback == mm.reference.score(turn.guess, secret) for turn in best.play(secret))
        print(best.distribution, best.lower_bound)
print(mm.solve(mm.Game(5, 8), opening=["11223"]).total, mm.optimal(mm.Game()).total)
"""


@pytest.mark.slow  # it compiles both engines afresh
def test_bounds_checks_on_a_cold_cache_and_then_a_warm_one(tmp_path):
    """For a generic processor, too, so that the vector code is also run without this machine's extensions."""
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    environment = {**os.environ, **settings}
    cold, warm = (python(KERNELS + EXERCISE, env=environment).splitlines() for _ in range(2))
    assert cold[0].startswith("Compiling")
    assert warm[-1] == "183775 5625"
    for other in (cold, python(KERNELS + EXERCISE).splitlines()):
        assert [line for line in other if not line.startswith("Compiling")] == warm


def test_vector_loads_are_bounds_checked():
    program = """
import numba, numpy as np
from mastermind_fast.simd.lanes import load, most
read = numba.njit(lambda array, row: most(load(array, row)), boundscheck=True)
print(read(np.arange(128, dtype=np.uint8), 1))
try:
    read(np.arange(127, dtype=np.uint8), 1)
except IndexError:
    print("caught")
"""
    assert python(program).split() == ["127", "caught"]


def test_an_install_with_nowhere_to_cache(tmp_path):
    """Files stand where the cache folders would go, which stops even root."""
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in {path.parent for path in tmp_path.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    program = "import mastermind_fast as mm; print(mm.__file__, mm.rank_guesses(mm.Game())[0].largest)"
    out = python(KERNELS + program, env={**os.environ, **places, "PYTHONPATH": str(tmp_path / "src")})
    assert out.startswith(str(tmp_path))
    assert out.endswith(" 256")
    assert not [*tmp_path.rglob("*.nbi"), *tmp_path.rglob("*.kernel")]


@pytest.mark.parametrize(
    "arguments",
    [[], ["--help"], ["solve", "--help"], ["score", "1122", "1234"], ["assist", "--rule", "first"]],
)
def test_light_commands_import_no_numba(arguments):
    program = (
        f"import sys; from mastermind_fast import cli; print(cli.run({arguments}), 'numba' in sys.modules)"
    )
    assert python(program, input="2\n1234\n").endswith("0 False")


def test_the_reference_stands_alone():
    program = (
        "import sys, mastermind_fast as mm; mm.reference.score((0,), (0,)); print('numpy' in sys.modules)"
    )
    assert python(program) == "False"


def test_every_public_name_is_there():
    assert all(getattr(mm, name) for name in mm.__all__)


def test_calls_from_several_threads():
    jobs = [lambda: mm.solve(mm.Game(4, 10), opening=["1234"]), lambda: mm.optimal(mm.Game(4, 5))] * 4
    with ThreadPoolExecutor(8) as threads:
        assert [strategy.total for strategy in threads.map(lambda job: job(), jobs)] == [58103, 2463] * 4


@posix
def test_calls_after_a_fork():
    program = """
import multiprocessing, mastermind_fast as mm
def total(_):
    return mm.solve(mm.Game(4, 10), opening=["1234"]).total + mm.optimal(mm.Game(3, 4)).total
total(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map(total, range(2)))
"""
    assert python(KERNELS + program) == "58309 58309"


@pytest.mark.parametrize(
    "job",
    [
        "mm.solve(mm.Game(7, 9), 'entropy', secrets=np.arange(1, 9**7), workers=1, progress=soon)",
        "mm.optimal(mm.Game(5, 8), workers=1, progress=soon)",
    ],
)
def test_an_interrupt_stops_the_threads(job):
    """Each job is interrupted in a task that would far outlast the wait: a vast scan, or a whole proof."""
    program = f"""
import _thread, functools, os, threading, numpy as np, mastermind_fast as mm
from mastermind_fast.search.exact import branching, terms
mm.solve(mm.Game(5, 6)), mm.optimal(mm.Game(3, 4))
branching.SMALL_UP_TO, terms.DRAFTS = 8**5, ()
start_timer = functools.cache(threading.Timer(1.5, _thread.interrupt_main).start)
soon = lambda _: start_timer()
try:
    {job}
except KeyboardInterrupt:
    for thread in set(threading.enumerate()) - {{threading.current_thread()}}:
        if not thread.daemon:
            thread.join(60)
    print(sum(not thread.daemon for thread in threading.enumerate()), flush=True)
    os._exit(0)
"""
    assert python(KERNELS + program) == "1"


@posix
@pytest.mark.parametrize(
    ("arguments", "shown"), [([], "choice>"), (["optimal", "-p", "5", "-c", "8"], "Not proven")]
)
def test_ctrl_c(arguments, shown):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *arguments], text=True, **pipes) as process:
        ready, seen = (process.stderr, "lower bound") if arguments else (process.stdout, "choice>")
        out = ""
        while seen not in out:
            out += ready.read(1) or pytest.fail(out)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
        out += process.stdout.read() + process.stderr.read()
    assert shown in out
    assert "Traceback" not in out


def test_the_console_script_is_the_module():
    script = shutil.which("mastermind", path=os.path.dirname(sys.executable))  # noqa: PTH120
    assert subprocess.check_output([script, "--help"]) == subprocess.check_output([*COMMAND, "--help"])
