"""The cache of machine code, and numba's private parts."""

import os
import shutil
import subprocess
import sys
from unittest import mock

import numba
import pytest
from support import COMMAND, ROOT, python

from mastermind_fast.jit.cache import BODIES
from mastermind_fast.jit.dispatchers import _facts

DOUBLING = "from mastermind_fast.jit.decorators import entry\n@entry\ndef double(x):\n    return x * 2\n"
TWO_SIGNATURES = """
import logging, sys
from doubling import double
logging.basicConfig(stream=sys.stdout, format="%(message).9s")
logging.getLogger("mastermind_fast").setLevel(logging.DEBUG)
logging.getLogger("mastermind_fast").addFilter(lambda record: record.levelno == logging.DEBUG)
print(double(2), double(1.25))
"""
COLD, WARM = ["Compiling", "Compiling", "4", "2.5"], ["4", "2.5"]

# Modes do not stop root, so this refuses what a folder that is read-only would.
READ_ONLY = """
import os, sys
def refuse(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and "cache" in str(arguments[0]).split(os.sep):
        raise PermissionError
sys.addaudithook(refuse)
"""


@pytest.fixture
def double(tmp_path):
    """Run a small kernel in a fresh process, with a cache of its own."""
    (tmp_path / "doubling.py").write_text(DOUBLING)

    def double(before="", **settings):
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache"), **settings}
        return python(before + TWO_SIGNATURES, cwd=tmp_path, env=environment).split()

    return double


def test_a_cache_in_any_state_costs_only_compiling(double, tmp_path):
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))"
    assert double(no_room * (os.name == "posix")) == COLD
    assert double()[2:] == WARM == double()
    one, other = tmp_path.glob("cache/*/*")
    one.write_bytes(other.read_bytes())
    other.write_bytes(b"")
    assert double() == COLD
    assert double(NUMBA_CPU_NAME="generic") == COLD
    (tmp_path / "doubling.py").write_text(DOUBLING.replace("2", "2 + 1"))
    assert double() == ["Compiling", "Compiling", "5", "3.5"]


def test_a_wait_for_the_compiler_is_told_once_unless_the_logger_is_silenced(tmp_path):
    def told(cache, before=""):
        command = [sys.executable, "-c", f"{before}\n{DOUBLING}\ndouble(2), double(1.25)"]
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / cache)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr

    assert told("one") == "Compiling for this machine; later runs start at once...\n"
    assert told("one") == ""
    assert told("two", "import logging; logging.getLogger('mastermind_fast').setLevel('ERROR')") == ""


SHARING = """
import sys
from mastermind_fast.jit.decorators import entry, inline
@entry
def square(x): return x * x
@inline
def fourth(x): return square(square(x))
@entry
def eighth(x): return square(fourth(x))
print(eighth(2), "numba.np.linalg" in sys.modules, square(3))
"""


def test_a_kernel_is_loaded_with_the_entries_that_it_calls_and_without_the_compiler(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    assert python(SHARING, env=environment).split() == ["256", "True", "9"]
    assert python(SHARING, env=environment).split() == ["256", "False", "9"]
    next(tmp_path.glob("*/square-*")).unlink()
    assert python(SHARING, env=environment).split() == ["256", "False", "9"]
    assert python(SHARING.replace("x * x", "x + x"), env=environment).split() == ["16", "True", "6"]


def test_a_cache_that_cannot_be_written_is_read(double):
    assert (double(), double(READ_ONLY)) == (COLD, WARM)


def test_a_free_threaded_python_has_machine_code_of_its_own(double):
    assert (double(), double("import sys; sys.abiflags = 't'")) == (COLD, COLD)


def test_an_edit_of_the_compiler_compiles_again_and_one_of_a_message_does_not(double, tmp_path):
    package = tmp_path / "src/mastermind_fast"
    shutil.copytree(ROOT / "src", package.parent, ignore=shutil.ignore_patterns("__pycache__"))
    assert double() == COLD
    for name, expected in [("errors.py", WARM), ("lanes.py", COLD)]:
        with next(package.rglob(name)).open("a") as source:
            source.write("\n")
        assert double(PYTHONPATH=str(package.parent)) == expected


EDITED = """
import enum, types, typing
import numpy as np
from mastermind_fast.jit.decorators import body_of, entry, generic, inline

class Plain(typing.NamedTuple):
    left: int
    right: int = 10
class Special(Plain): ...
class Unused(Plain): ...
class Colour(enum.IntEnum):
    RED = 11
LIMIT, TABLE, PAIR, MESSAGE = 12, np.array([13]), (1, (2, 14.0)), "15"
other = types.ModuleType("other")
other.DEPTH, other.WIDTH = 16, 17

def scaling(factor):
    return inline(lambda x: x * factor)
scale = scaling(18)

@inline
def helper(x, step=19):
    return helper(x - 1) if x else step + LIMIT + TABLE[0] + PAIR[1][1] + other.DEPTH + Colour.RED + 20

@generic
def measure(pair): return 21
@body_of(measure, Special)
def _(pair): return 22
@body_of(measure, Unused)
def _(pair): return 23

@entry
def kernel(pair):
    return scale(helper(measure(pair))) + (lambda: 24)()  # 25
"""


def key_of(source):
    space = {"__name__": "edited"}
    with mock.patch.dict(BODIES):
        exec(source, space)
        kernel = space["kernel"]
        return _facts(kernel, (numba.typeof(space["Special"](1, 2)),), kernel.targetctx.codegen())


@pytest.mark.parametrize("number", range(10, 26))
def test_an_edit_changes_the_key_exactly_if_the_kernel_can_see_it(number):
    is_seen = number not in (15, 17, 23, 25)
    assert (key_of(EDITED.replace(str(number), "99")) != key_of(EDITED)) == is_seen


def test_a_renamed_field_changes_the_key():
    assert key_of(EDITED.replace("left", "first")) != key_of(EDITED)


def test_a_value_that_the_key_cannot_follow_is_refused():
    with pytest.raises(TypeError, match="cannot follow"):
        key_of(EDITED.replace("= 12,", "= object(),"))


def test_a_disabled_jit_is_explained():
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([*COMMAND, "optimal"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1][:24]) == (2, "Error: NUMBA_DISABLE_JIT")


@pytest.mark.parametrize(
    ("owner", "name"),
    [("numba.core.codegen", "RuntimeLinker"), ("numba.core.options.DefaultOptions", "_nrt")],
)
def test_a_numba_that_lacks_a_private_part_is_refused_by_name(owner, name):
    program = f"""
import numba, mastermind_fast as mm
del {owner}.{name}
try:
    mm.optimal(mm.Game())
except mm.MastermindError as error:
    print(error)
"""
    message = python(program)
    assert name in message and "install one from 0.61.2" in message
