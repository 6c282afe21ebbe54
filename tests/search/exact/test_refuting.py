"""Raising a bound in steps, from one sitting to the next, as benchmarks/long_proof.py does for 5x8."""

import argparse
import importlib
import json
import math
import tempfile
import uuid
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, codes_of, family, problems

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.game import spec_of
from mastermind_fast.model.problem import set_problem
from mastermind_fast.model.rules import AVERAGE
from mastermind_fast.runtime.checkpoint import Checkpoint
from mastermind_fast.search.exact import optimiser
from mastermind_fast.search.exact.terms import Terms


def sittings(game, totals, workers, **arguments):
    """The best total and the bound after each total is refuted. Only a checkpoint joins the sittings."""
    problem, root = set_problem(spec_of(game), **arguments)
    with tempfile.TemporaryDirectory() as folder:
        for total in totals:
            with Checkpoint(Path(folder, "proof.sqlite"), "proof") as saved:
                terms = Terms(problem, AVERAGE, cache_bytes=1 << 16, token=uuid.uuid4().hex)
                search = optimiser.Optimiser(terms, root, saved, lambda _: None, workers, None)
                search.run(2, math.inf)
                search.refute(total, math.inf)
            yield search.findings.bounds()


def assert_sound(game, least, totals, workers, **arguments):
    for total, (found, bound) in zip(totals, sittings(game, totals, workers, **arguments), strict=True):
        assert min(total, least) <= bound <= least <= found
        assert found == least or total <= least


@given(data=st.data(), game=family(64), workers=st.integers(1, 2))
def test_a_bound_never_passes_the_optimum_of_brute_force(data, game, workers, path):
    ours, theirs = data.draw(problems(game, most_secrets=15))
    (least,) = reference.optimum(codes_of(game), "average", **theirs)
    assert_sound(game, least, [least - 2, least, least + 1], workers, **ours)


def test_the_script_bounds_each_opener_below_its_least_total(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    script, game = importlib.import_module("long_proof"), mm.Game(3, 3)
    given = argparse.Namespace(workers=1, width=2, minutes=math.inf, finish=[])
    script.work(game, tmp_path / "3x3.json", Checkpoint(), given)
    results, codes = json.loads((tmp_path / "3x3.json").read_text()), codes_of(game)
    assert list(results) == ["111", "112", "123"]
    (best,) = reference.optimum(codes, "average")
    for opener, known in results.items():
        (least,) = reference.optimum(codes, "average", opening=[codes[game.encode(opener)]])
        assert best <= max(bound for bound, _ in known["steps"]) <= least <= known["found"]
    assert mm.load(tmp_path / "3x3.txt", game).total == best


@pytest.mark.parametrize("opening", [(), ("1123",), ("1122",), ("1234",)], ids=str)
@pytest.mark.parametrize("steps", [(-60, -10, 0, 1), (-1000, 1), (3,), (20,)], ids=str)
def test_a_total_above_the_least_ends_in_the_best_tree(opening, steps):
    least = mm.optimal(mm.Game(), opening=opening).total
    assert_sound(mm.Game(), least, [least + step for step in steps], 2, opening=opening)
