"""`compile_kernels` and `mastermind compile`."""

import json
import os
import subprocess

import pytest
from support import COMMAND, python

import mastermind_fast as mm
from mastermind_fast.jit import cache

QUICKEST = "static", "--scoring", "black-white", "--workers", "1"


def test_after_the_command_a_job_compiles_nothing(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}

    def run(*arguments):
        return subprocess.run(
            [*COMMAND, *arguments], env=environment, capture_output=True, text=True, check=True
        )

    done, folder = json.loads(run("compile", *QUICKEST, "--json").stdout), tmp_path / "mastermind_fast"
    assert done == {"folder": str(folder), "compiled": {"static": len(list(folder.iterdir()))}}
    assert "Compiling" not in run("static", "--pegs", "3", "--colours", "5").stderr
    assert len(list(folder.iterdir())) == done["compiled"]["static"] > 0
    assert run("compile", *QUICKEST).stdout.startswith("static: already compiled\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"jobs": ["solver"]}, "no job 'solver': choose from optimal, solve"),
        ({"jobs": "solve"}, "a list of jobs"),
        ({"scorings": ["white"]}, "no scoring 'white'"),
        ({"workers": 0}, "workers"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.compile_kernels(**arguments)


def test_nothing_is_compiled_that_could_not_be_kept(monkeypatch):
    monkeypatch.setattr(cache, "_is_writable", lambda folder: False)
    with pytest.raises(mm.MastermindError, match="NUMBA_CACHE_DIR"):
        mm.compile_kernels()


def test_a_failure_in_a_process_is_told(monkeypatch):
    mm.compile_kernels([])  # this process has loaded numba, so only the others see the setting
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    with pytest.raises(mm.MastermindError, match=r"compiling static for black failed: .*NUMBA_DISABLE_JIT"):
        mm.compile_kernels(["static"], scorings=["black"], workers=1)


ENTRIES = """
import gc, importlib, pkgutil, mastermind_fast as mm
from numba.extending import is_jitted
for module in pkgutil.walk_packages(mm.__path__, "mastermind_fast."):
    if module.name.split(".")[1] in ("analysis", "candidates", "proof", "search", "simd"):
        importlib.import_module(module.name)
kernels = [one for one in gc.get_objects() if is_jitted(one) and one.__module__.startswith("mastermind_fast")]
print(*(one.__name__ for one in kernels if hasattr(one._cache, "_files")))
"""


@pytest.mark.slow  # on an empty cache it compiles everything
def test_the_jobs_reach_every_entry():
    kept = {path.name.partition("-")[0] for path in mm.compile_kernels().folder.glob("*.kernel")}
    assert set(python(ENTRIES).split()) - kept == set()
