"""The rules under weights."""

import math
import random

import numpy as np
import pytest
from batches import history_of, random_games
from hypothesis import given
from hypothesis import strategies as st
from support import (
    MEASURED_RULES,
    RULES,
    SPREADS,
    as_reference,
    codes_of,
    family,
    problems,
    same_tree,
    weighted,
)

import mastermind_fast as mm
from mastermind_fast import reference

# Each scoring compiles again under weights, so `make test` takes the two that most people use.
SCORINGS = [
    "black-white",
    "by-place",
    *(pytest.param(name, marks=pytest.mark.slow) for name in ("black", "total")),
]


@pytest.mark.parametrize("scoring", SCORINGS)
@given(data=st.data(), rule=st.sampled_from(RULES))
def test_whole_trees_are_the_reference(scoring, data, rule, path):
    game = data.draw(weighted(family(90, (scoring,)).filter(lambda game: len(game.feedbacks) < 256)))
    ours, theirs = data.draw(problems(game))
    tree = reference.solve(codes_of(game), rule, seed=3, **theirs)
    assert as_reference(mm.solve(game, rule, seed=3, **ours)) == tree


@pytest.mark.parametrize(
    ("pegs", "colours", "totals"),
    [
        (3, [4, 3, 2, 1], [2987, 2967, 2993]),
        (4, [4, 3, 2, 1], [33644, 33824, 33754]),
        (4, [7, 1, 1, 1], [30030, 33660, 33531]),
        (4, [6, 5, 4, 3, 2, 1], [813932, 796630, 797603]),
    ],
)
def test_known_totals(pegs, colours, totals):
    game = mm.Game(pegs, len(colours)).with_weights(colours=colours)
    trees = [mm.solve(game, rule) for rule in ("minimax", "expected-size", "entropy")]
    assert [tree.total for tree in trees] == totals
    assert trees[0].average == totals[0] / sum(colours) ** pegs
    assert sum(trees[0].distribution) == len(game)


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize("spread", [*SPREADS, "colours"])
def test_the_scans_of_a_large_board_miss_no_guess(scoring, spread):
    """Against the table of every guess's masses, at positions of all sizes."""
    game, rng = mm.Game(5, 5, scoring=scoring), random.Random(0)
    if spread == "colours":
        game = game.with_weights(colours=[3, 2, 2, 2, 1])
    else:
        game = game.with_weights(
            [SPREADS[spread](rng) // 8 + 1 if spread != "flat" else rng.randint(1, 4) for _ in game.secrets]
        )
    for turns, rule in zip([0, 1, 1, 2, 2, 2, 3, 3, 3, 4] * 2, MEASURED_RULES * 4, strict=True):
        guesses, ids = random_games(game, 1, turns, seed=rng.randrange(1000))
        history = history_of(game, guesses[0], ids[0])
        every = [one.guess for one in mm.rank_guesses(game, history, rule, top=None)]
        assert game.decode(mm.best_guesses(game, guesses, ids, rule)) == every[:1]
        assert [one.guess for one in mm.rank_guesses(game, history, rule, top=5)] == every[:5]


def test_a_callable_is_given_masses():
    game = mm.Game(3, 4).with_weights(colours=[4, 3, 2, 1])
    assert same_tree(mm.solve(game, lambda masses: masses.max(axis=1)), mm.solve(game, "minimax"))


def test_rankings_and_reviews_go_by_mass():
    game = mm.Game.from_words(["aa", "ab", "bb", "cc"], guesses=["ca"]).with_weights([4, 2, 1, 1])
    best = mm.rank_guesses(game, rule="first")[0]
    assert (best.guess, best.chance, best.largest, best.entropy) == ("aa", 0.5, 2, 1.5)
    assert best.expected_size == (4 * 1 + 2 * 1 + 2 * 2) / 8
    first, second = mm.review(game, [("aa", (0, 0)), ("cc", (2, 0))], effort="bits")
    assert (first.before, first.after, first.gained_bits, first.luck) == (4, 2, 2, (0 + 4 / 2) / 8)
    worse = mm.review(game, [("cc", (0, 0))], effort="bits")[0]
    assert first.skill == 1 and 0.2 < worse.skill < 0.4
    assert (second.skill, second.luck) == (1, 0.75)
    assert math.isclose(np.mean(game.sample(size=8000, seed=0) == game.encode("aa")), 0.5, abs_tol=0.02)
