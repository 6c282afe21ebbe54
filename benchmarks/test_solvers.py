"""Whole trees, warm, each built afresh."""

import measure  # noqa: F401  # it sends even the smallest job to the kernels
import pytest

import mastermind_fast as mm
from mastermind_fast import reference

# Totals with no published source are this library's own, and guard against change.
RULE_TOTALS = {
    (4, 6, ""): {
        "first": 7471,
        "random": 5991,
        "minimax": 5801,
        "most-parts": 5668,
        "expected-size": 5696,
        "entropy": 5722,
    },
    (5, 8, "11223"): {
        "first": 217093,
        "random": 190767,
        "minimax": 183775,
        "most-parts": 181834,
        "expected-size": 180200,
        "entropy": 179704,
    },
    (6, 6, "111234"): {
        "first": 278566,
        "random": 258385,
        "minimax": 248146,
        "most-parts": 246113,
        "expected-size": 243925,
        "entropy": 243639,
    },
}
RULE_CASES = [
    (*board, rule, total) for board, totals in RULE_TOTALS.items() for rule, total in totals.items()
]
OPTIMA = {
    "4x6": (mm.Game(), 5625),
    "4x7": (mm.Game(4, 7), 11228),
    "5x5": (mm.Game(5, 5), 13496),
    "bulls-1-9": (mm.Game.bulls_and_cows(symbols="123456789"), 14914),
    "bulls-0-9": (mm.Game.bulls_and_cows(), 26274),
}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("pegs", "colours", "opening", "rule", "total"), RULE_CASES)
def test_rule(benchmark, pegs, colours, opening, rule, total, workers):
    benchmark.group, game = f"rules on {pegs}x{colours}", mm.Game(pegs, colours)
    arguments = {"opening": opening.split(), "workers": workers}
    assert benchmark.pedantic(mm.solve, (game, rule), arguments, rounds=9, warmup_rounds=1).total == total


@pytest.mark.benchmark(group="rules on 4x6")
@pytest.mark.parametrize(("rule", "total"), RULE_TOTALS[4, 6, ""].items())
def test_rule_by_reference(benchmark, rule, total):
    codes = reference.all_codes()
    tree = benchmark.pedantic(reference.solve, (codes, rule))
    assert sum(len(reference.play(tree, secret)) for secret in codes) == total


@pytest.mark.benchmark(group="optimal")
@pytest.mark.parametrize("name", OPTIMA)
def test_optimal(benchmark, name):
    game, total = OPTIMA[name]
    strategy = benchmark.pedantic(mm.optimal, (game,), rounds=3, warmup_rounds=1)
    assert (strategy.total, strategy.proven) == (total, True)
