"""What the default reward promises."""

import random

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import family, weighted

import mastermind_fast as mm
import mastermind_fast.training
from mastermind_fast.game import spec_of
from mastermind_fast.training.environments import write_actions

GAMES = 48


def play(game, rng, max_guesses, **rules):
    """The secret, the turns, the win and the return of games that dawdle, blunder, or win when told to."""
    spec, generator = spec_of(game), np.random.default_rng(rng.getrandbits(32))
    weights = np.ones(len(game.secrets)) if game.weights is None else game.weights
    secrets = generator.choice(game.secrets[[weights.argmin(), weights.argmax(), 0]], GAMES)
    env = gymnasium.make_vec("Mastermind-v0", GAMES, game=game, max_guesses=max_guesses, **rules)
    env.reset(seed=0, options={"secrets": game.decode(secrets)})
    wins_at = generator.choice([0, 1, max_guesses // 2, max_guesses - 2, max_guesses - 1, -1, -1], GAMES)
    invalid_share = generator.choice([0, 0.5, 1], GAMES)
    totals, turns, won, is_over = np.zeros(GAMES), np.zeros(GAMES, int), *np.zeros((2, GAMES), bool)
    for turn in range(max_guesses):
        codes = generator.integers(len(game), size=GAMES)
        actions = write_actions(spec, np.where(wins_at == turn, secrets, codes)).copy()
        actions[(wins_at != turn) & ((codes == secrets) | (generator.random(GAMES) < invalid_share))] = -1
        _, paid, terminated, truncated, info = env.step(actions)
        totals += paid * ~is_over
        turns += ~is_over
        won |= info["won"] & ~is_over
        is_over |= terminated | truncated
    return secrets, turns, won, totals


def check(secrets, turns, won, totals):
    assert (totals[won] >= 1 - 1e-9).all()
    assert (totals[~won] < 1 - 1e-4).all()
    quicker = (secrets[:, None] == secrets) & won[:, None] & won & (turns[:, None] < turns)
    assert (totals[:, None] > totals + 1e-4)[quicker].all()


@given(
    family() | weighted(family()),
    st.randoms(use_true_random=True),
    st.integers(1, 25),
    st.sampled_from([None, None, 1, 3]),
    st.booleans(),
)
def test_any_win_beats_any_loss_and_a_quicker_win_a_slower(game, rng, max_guesses, most_steps, consistent):
    secrets, turns, won, totals = play(
        game, rng, max_guesses, max_episode_steps=most_steps, consistent=consistent
    )
    check(secrets, turns, won, totals)
    assert (totals[~won & (turns == max_guesses)] < 1e-9).all()


@pytest.mark.parametrize("seed", range(2))
def test_the_longest_games_under_the_widest_weights(seed):
    secrets, turns, won, totals = play(mm.Game(1, 3).with_weights([2**38, 1, 5]), random.Random(seed), 1000)
    assert {1, 999, 1000} <= set(turns[won]) and not won.all()
    check(secrets, turns, won, totals)


def test_information_pays_at_once():
    env = gymnasium.make_vec("Mastermind-v0", 3)
    env.reset(options={"secrets": ["3632"] * 3})
    _, paid, _, _, info = env.step([[0, 0, 1, 1], [0, 0, 0, 0], [-1] * 4])
    assert info["left"].tolist() == [256, 625, 1296]
    assert paid == pytest.approx(np.log(1296 / info["left"]) / np.log(1296) - 0.1)
