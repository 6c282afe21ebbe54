"""A fork while another thread holds a lock. The child must not wait for that thread, which it lacks."""

import os

import pytest
from support import KERNELS, python

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

PROGRAM = """
import multiprocessing, sys, threading, time, warnings, mastermind_fast as mm
warnings.simplefilter("ignore")
inside = threading.Event()
def linger():
    if threading.current_thread().name == "holder" and not inside.is_set():
        inside.set()
        time.sleep(1)
{prepare}
def child():
    print({child}, flush=True)
threading.Thread(target=hold, name="holder").start()
inside.wait()
process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
process.start()
process.join(200)
"""
IN_A_LOCK = """
from {} import {} as lock
import mastermind_fast.jit.decorators
def hold():
    with lock:
        linger()
"""
IN_A_CACHED_PROPERTY = """
from mastermind_fast.model.scorings.scoring import Scoring
table = Scoring.table
Scoring.table = lambda *arguments: linger() or table(*arguments)
hold = lambda: mm.Game().score_matrix
"""
IN_AN_IMPORT = """
sys.addaudithook(lambda event, what: event == "import" and what[0] == "numpy" and linger())
hold = lambda: mm.Game
"""
CASES = {
    "numba's compiler": (
        KERNELS + IN_A_LOCK.format("numba.core.compiler_lock", "global_compiler_lock"),
        "mm.Game(5, 8).count([('11223', (0, 0))])",
        "3125",
    ),
    "the search's caches": (
        IN_A_LOCK.format("mastermind_fast.search.exact.memory", "_making"),
        "mm.optimal(mm.Game(3, 4)).total",
        "206",
    ),
    "a cached property": (IN_A_CACHED_PROPERTY, "len(mm.Game(2, 3).score_matrix)", "9"),
    "an import": (IN_AN_IMPORT, "len(mm.Game())", "1296"),
}


@pytest.mark.parametrize("held", CASES)
def test_a_child_inherits_no_held_lock(held):
    prepare, child, answer = CASES[held]
    assert python(PROGRAM.format(prepare=prepare, child=child)) == answer
