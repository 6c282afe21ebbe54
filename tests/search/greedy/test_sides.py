"""A small job is done in numpy, and gives what the kernels would."""

import math
import random
from unittest import mock

import numpy as np
import pytest
from batches import history_of, random_games
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MEASURED_RULES, RULES, as_reference, codes_of, family, problems, weighted

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.game import spec_of
from mastermind_fast.model.scorings.scoring import Scoring
from mastermind_fast.runtime import switch
from mastermind_fast.search.greedy import compiled, measures
from mastermind_fast.search.greedy.scans.mass_costs import log_of
from mastermind_fast.strategy import tree_of

# The kernels for these are compiled by other tests too.
GAMES = st.one_of(
    family(130),
    weighted(family(130, ("black-white", "by-place")).filter(lambda game: len(game.feedbacks) < 256)),
)


def in_numpy(job, *arguments, **keywords):
    with (
        mock.patch.object(switch, "ALLOWANCE", math.inf),
        mock.patch.object(compiled, "tables_of", side_effect=AssertionError("a kernel was called")),
    ):
        return job(*arguments, **keywords)


def on_both_sides(job, *arguments, **keywords):
    return in_numpy(job, *arguments, **keywords), job(*arguments, **keywords)


def uneven(masses):
    """A rule of one's own, in floats that round."""
    return (np.sqrt(masses) * masses / 3).sum(axis=1)


@settings(max_examples=settings().max_examples * 6)
@given(data=st.data(), game=st.one_of(family(60), weighted(family(60))), rule=st.sampled_from(RULES))
def test_the_trees_of_numpy_are_the_reference(data, game, rule):
    ours, theirs = data.draw(problems(game))
    seed = data.draw(st.sampled_from([0, 3, 2**64 - 1]))
    tree = reference.solve(codes_of(game), rule, seed=seed, **theirs)
    assert as_reference(in_numpy(mm.solve, game, rule, seed=seed, **ours)) == tree


@settings(max_examples=settings().max_examples * 4)
@given(data=st.data(), game=GAMES, rule=st.sampled_from([*RULES, uneven]), hard=st.booleans())
def test_both_sides_grow_one_tree(data, game, rule, hard):
    ours = data.draw(problems(game))[0] | {"hard": hard and game.scoring == "by-place"}
    plain, quick = (tree_of(one).tree for one in on_both_sides(mm.solve, game, rule, seed=5, **ours))
    assert (plain.dtype, plain.tolist()) == (quick.dtype, quick.tolist())


@settings(max_examples=settings().max_examples * 2)
@given(data=st.data(), game=GAMES, rule=st.sampled_from([*RULES, uneven]), hard=st.booleans())
def test_both_sides_give_one_guess_and_one_ranking(data, game, rule, hard):
    options = {"hard": hard and game.scoring == "by-place", "consistent": data.draw(st.booleans())}
    guesses, ids = random_games(game, 6, data.draw(st.integers(0, 2)), seed=data.draw(st.integers(0, 99)))
    plain, quick = on_both_sides(mm.best_guesses, game, guesses, ids, rule, seed=2, **options)
    assert plain.tolist() == quick.tolist()
    history = history_of(game, guesses[0], ids[0])
    plain, quick = on_both_sides(mm.suggest, game, history, rule, seed=2, **options)
    assert plain == quick
    top = data.draw(st.sampled_from([1, 5, None]))
    plain, quick = on_both_sides(mm.rank_guesses, game, history, rule, top, **options)
    assert plain == quick


def word_game():
    rng = random.Random(0)
    words = sorted({"".join(rng.choices("aabcdeefghij", k=5)) for _ in range(3000)})
    return mm.Game.from_words(words[::8], guesses=words, scoring="by-place")


@pytest.mark.parametrize("has_weights", [False, True])
@pytest.mark.parametrize("game", [mm.Game(), mm.Game(5, 5), word_game()], ids=repr)
def test_both_sides_agree_on_games_past_the_reference(game, has_weights):
    rng = random.Random(1)
    if has_weights:
        game = game.with_weights([int(2 ** rng.uniform(0, 28)) for _ in game.secrets])
    for rule in MEASURED_RULES:
        guesses, ids = random_games(game, 1, 1, seed=rng.randrange(99))
        history = history_of(game, guesses[0], ids[0])
        plain, quick = on_both_sides(mm.solve, game, rule, history=history)
        assert tree_of(plain).tree.tolist() == tree_of(quick).tree.tolist()
    plain, quick = on_both_sides(mm.review, game, history, effort="bits")
    assert plain == quick


@pytest.mark.parametrize("pegs", [1, 3, 5, 6, 9])
def test_guesses_that_share_marks_get_their_own(pegs):
    scoring = spec_of(mm.Game(pegs, 2, scoring="by-place")).scoring
    colours = np.array([0, 1, 2, 3, 254], np.uint8)
    guesses, secrets = (np.random.default_rng(count).choice(colours, (pegs, count)) for count in (700, 40))
    assert np.array_equal(scoring.table(guesses, secrets), Scoring.table(scoring, guesses, secrets))


def test_both_sides_take_one_logarithm_of_a_mass():
    near = [(1 << power) + step for power in range(1, 40) for step in (-1, 0, 1)]
    masses = np.array([*near, *(2 ** np.random.default_rng(0).uniform(0, 40, 500))], np.int64)
    theirs = [int(log_of.py_func(measures.mass_logs(), mass)) for mass in masses.tolist()]
    assert measures._log_of(masses).tolist() == theirs


def test_a_chain_of_anagrams_is_deeper_than_pythons_stack():
    game = mm.Game(7, 7, repeats=False, scoring="total")
    assert in_numpy(mm.solve, game, "first", secrets=range(1500)).worst == 1500
