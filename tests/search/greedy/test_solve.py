import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    MEASURED_RULES,
    RULES,
    Counting,
    as_reference,
    codes_of,
    family,
    problems,
    same_tree,
    slow_but,
)

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.game import defined_game, spec_of
from mastermind_fast.model.definition import define_board
from mastermind_fast.search.greedy import measures, ranking
from mastermind_fast.simd import tables

CLASSIC = mm.Game()


@settings(max_examples=60)
@given(
    data=st.data(),
    game=family(),
    rule=st.sampled_from(RULES + MEASURED_RULES),
    seed=st.integers(0, 2**64 - 1),
)
def test_whole_trees_are_the_reference(data, game, rule, seed, path):
    ours, theirs = data.draw(problems(game))
    assert as_reference(mm.solve(game, rule, seed=seed, **ours)) == reference.solve(
        codes_of(game), rule, seed=seed, **theirs
    )


@given(data=st.data(), game=family(70))
def test_a_rule_of_ones_own_is_the_reference(data, game, path):
    """This rule loves a useless guess, which it must still not be given."""
    ours, theirs = data.draw(problems(game))
    strategy = mm.solve(game, lambda sizes: -sizes.max(axis=1), **ours)
    assert as_reference(strategy) == reference.solve(codes_of(game), lambda sizes: -max(sizes), **theirs)


@pytest.mark.parametrize("rule", slow_but(["minimax", "expected-guesses"], MEASURED_RULES))
@pytest.mark.parametrize(
    "game",
    [
        mm.Game(5, 5),
        mm.Game(8, 3),
        mm.Game(10, 2),
        mm.Game(3, 14),
        mm.Game(6, 4),
        mm.Game(7, 7, repeats=False),
        mm.Game.bulls_and_cows(leading_zero=False),
        defined_game(define_board(5, None, True, "12034", False)),
    ],
    ids=repr,
)
def test_symmetry_and_multisets_change_no_guess(game, rule, monkeypatch):
    """Boards too large for the reference, against a plain scan of the score matrix with no symmetry."""
    monkeypatch.setattr(tables, "SMALL", 0)
    trees = [mm.solve(game, rule), mm.solve(game, rule, consistent=True)]
    monkeypatch.setattr(tables, "MAX_MULTISETS", 0)
    trees.append(mm.solve(game, rule))
    monkeypatch.setattr(tables, "SMALL", len(game))
    monkeypatch.setattr(ranking, "_TWINS_FROM", math.inf)
    plain = mm.solve(game, rule)
    assert same_tree(trees[0], plain)
    assert same_tree(
        trees[1],
        mm.solve(game, lambda sizes: measures.exact_costs(spec_of(game), rule, sizes)[0], consistent=True),
    )
    assert same_tree(trees[2], plain)


@pytest.mark.parametrize(
    ("rule", "opening", "opener", "distribution", "total", "consistent"),
    [
        ("first", [], "1111", (1, 4, 25, 108, 305, 602, 196, 49, 6), 7471, 7471),
        ("first", ["1122"], "1122", (1, 12, 71, 253, 588, 286, 78, 7), 6508, 6508),
        ("knuth", [], "1122", (1, 6, 62, 533, 694), 5801, 5828),
        ("expected-size", [], "1123", (1, 10, 54, 645, 583, 3), 5696, 5722),
        ("entropy", [], "1234", (1, 4, 71, 612, 596, 12), 5722, 5786),
        ("most-parts", [], "1123", (1, 12, 72, 635, 569, 7), 5668, 5701),
    ],
)
def test_the_classic_board(rule, opening, opener, distribution, total, consistent):
    strategy = mm.solve(CLASSIC, rule, opening=opening)
    assert (strategy.opener, strategy.distribution, strategy.total) == (opener, distribution, total)
    assert mm.solve(CLASSIC, rule, opening=opening, consistent=True).total == consistent


@pytest.mark.parametrize(
    ("pegs", "colours", "rule", "opening", "total"),
    [
        (4, 6, "entropy", "1123", 5680),
        (4, 6, "first", "1122 3344 5566", 7126),
        (4, 10, "minimax", "1234", 58103),
        (4, 10, "most-parts", "1234", 57320),
        (5, 8, "minimax", "11223", 183775),
        (5, 8, "most-parts", "11223", 181834),
        (5, 8, "expected-size", "", 180287),
        (5, 8, "entropy", "", 179863),
        (6, 6, "minimax", "111234", 248146),
        (6, 6, "most-parts", "112233", 244179),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (6, 8, "minimax", "112234", 1595582),
                (6, 8, "most-parts", "112233", 1580082),
                (6, 9, "minimax", "112234", 3416564),
                (6, 9, "most-parts", "112234", 3396961),
                (7, 7, "minimax", "1122334", 5124234),
                (7, 7, "most-parts", "1234567", 5267573),
                (8, 6, "minimax", "11122334", 10658126),
                (8, 6, "most-parts", "11122233", 10540468),
            ]
        ),
    ],
)
def test_published_totals(pegs, colours, rule, opening, total):
    assert mm.solve(mm.Game(pegs, colours), rule, opening=opening.split()).total == total


@pytest.mark.parametrize(
    ("symbols", "totals"),
    [("0123456789", [28024, 27139, 26751, 26551, 26424]), ("123456789", [15730, 15311, 15154, 15029, 15004])],
)
def test_bulls_and_cows_totals(symbols, totals):
    game = mm.Game.bulls_and_cows(symbols=symbols)
    assert [mm.solve(game, rule).total for rule in ["first", *MEASURED_RULES[:4]]] == totals


@pytest.mark.parametrize(
    ("game", "totals"),
    [
        (mm.Game(scoring="black"), [9100, 9038, 9043]),
        (mm.Game(scoring="by-place"), [4276, 4213, 4219]),
        (mm.Game(repeats=False, guess_repeats=True), [1485, 1452, 1453]),
        (mm.Game.bulls_and_cows(guess_repeats=True), [27446, 26749, 26599]),
    ],
    ids=str,
)
def test_totals_of_relatives(game, totals):
    assert [mm.solve(game, rule).total for rule in MEASURED_RULES[:3]] == totals


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize(("length", "count"), [(5, 280), (6, 120), (8, 70)])
def test_long_words_by_place(length, count, hard, path):
    """Six letters have more feedbacks than a byte holds, and 280 candidates are more than one run."""
    rng = random.Random(length)
    game = mm.Game.from_words(
        ("".join(rng.choices("abcd", k=length)) for _ in range(count)), scoring="by-place"
    )
    expected = reference.solve(codes_of(game), "expected-size", scoring="by-place", hard=hard)
    assert as_reference(mm.solve(game, "expected-size", hard=hard)) == expected


def test_random_play_averages_what_is_published():
    averages = [mm.solve(CLASSIC, "random", seed=seed).average for seed in range(1500)]
    assert np.mean(averages) == pytest.approx(4.64, abs=0.01)


@pytest.mark.parametrize("rule", slow_but(["random", "minimax"], RULES))
def test_workers_change_nothing(rule):
    """The cheap rules need a larger board to make several tasks."""
    game = mm.Game(5, 8) if rule in MEASURED_RULES else mm.Game(6, 8)
    with Counting(2) as executor:
        shared = mm.solve(game, rule, executor=executor)
    assert executor.tasks > 3
    assert all(same_tree(shared, mm.solve(game, rule, workers=workers)) for workers in (1, 2))
    for feedback, branch in list(shared.branches.items())[::4]:  # alone, a branch is cut into other tasks
        alone = mm.solve(game, rule, history=[(shared.opener, feedback)])
        assert (branch.guess_counts() == alone.guess_counts()).all()


def test_a_rule_of_ones_own_on_a_large_board():
    game = mm.Game(4, 8)
    assert same_tree(mm.solve(game, lambda sizes: sizes.max(axis=1)), mm.solve(game))


def test_progress_runs_from_nothing_to_all():
    reports = []
    mm.solve(mm.Game(5, 8), progress=reports.append, workers=1)
    assert reports == sorted(reports, key=lambda report: report.done)
    assert (reports[0], reports[-1]) == (mm.Progress(0, 32768), mm.Progress(32768, 32768))


def test_fixed_point_logarithms():
    table = measures.n_log_n(5000)
    assert table[4] == 4 * table[2]
    assert table[6] * 2 == 6 * table[2] + 4 * table[3]
    sizes = np.arange(1, 5001)
    assert table[1:] / measures.LOG_SCALE == pytest.approx(sizes * np.log2(sizes), rel=1e-9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rule": "best"}, "no rule 'best'"),
        ({"rule": lambda sizes: 1}, "one number for each"),
        ({"rule": lambda sizes: sizes}, "one number for each"),
        ({"rule": lambda sizes: np.full(len(sizes), np.nan)}, "NaN"),
        ({"opening": [1122]}, "is an int"),
        ({"opening": ["1122"] * 101}, "from 0 to 100"),
        ({"secrets": []}, "empty"),
        ({"secrets": [1296]}, "from 0 to 1295"),
        ({"secrets": ["1122", 1122]}, "1122 is an int"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"consistent": "no"}, "True or False"),
        ({"progress": True}, "callable"),
        ({"executor": "tcp://127.0.0.1:8786"}, "Executor"),
        ({"game": (4, 6)}, "expected a Game"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.solve(**{"game": CLASSIC, **arguments})
