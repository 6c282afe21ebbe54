"""Each scoring's own scan picks the guess that a plain table of part sizes does."""

import itertools
import random

import pytest
from support import MEASURED_RULES, same_tree

import mastermind_fast as mm
from mastermind_fast.game import spec_of
from mastermind_fast.search.greedy.measures import exact_costs


def words(letters, length, count):
    rng = random.Random(0)
    return ["".join(rng.choices(letters, k=length)) for _ in range(count)]


GAMES = [
    *(mm.Game(4, 5, scoring=scoring) for scoring in ("black", "total", "by-place")),
    mm.Game(7, 2, scoring="black"),
    mm.Game(2, 17, scoring="black"),
    mm.Game(4, 6, repeats=False, scoring="total"),
    mm.Game(4, 5, repeats=False, guess_repeats=True, scoring="black"),
    mm.Game.from_words(map("".join, itertools.product("abcd", repeat=4)), scoring="black"),
    mm.Game.bulls_and_cows(4, "0123456", leading_zero=False, scoring="by-place"),
    mm.Game(5, 5, scoring="by-place"),
    mm.Game(6, 4, scoring="by-place"),
    pytest.param(mm.Game(7, 3, scoring="by-place"), marks=pytest.mark.slow),
    mm.Game.from_words(words("abcdefgh", 8, 400), scoring="by-place"),
]


def measure_of(game, rule):
    """A built-in rule in the form of a user's own, which takes no shortcut."""
    return lambda sizes: exact_costs(spec_of(game), rule, sizes)[0]


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_a_shortcut_changes_no_tree(game):
    rng = random.Random(1)
    for rule in MEASURED_RULES:
        arguments = {
            "opening": game.decode(rng.choices(range(len(game)), k=rng.randint(0, 1))),
            "secrets": rng.choice([None, game.secrets[rng.randint(1, 2) :: 2]]),
            "consistent": rng.random() < 0.25,
        }
        assert same_tree(
            mm.solve(game, rule, **arguments), mm.solve(game, measure_of(game, rule), **arguments)
        )
