"""Whichever tracker follows a game, and whenever it takes over, the grades are the same to the last bit."""

import itertools
from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import family, weighted

import mastermind_fast as mm
from mastermind_fast.candidates import carried, paired, referee


def graded(game, seed, small_calls):
    """The kernels take over after the switch has been asked so many times."""
    secrets, calls = game.decode(game.sample(size=5, seed=seed)), itertools.count()
    guesses = game.decode(np.random.default_rng(seed).integers(len(game), size=(5, 5)))
    with mock.patch.object(referee, "in_numpy", lambda *_: next(calls) < small_calls):
        return mm.grade(game, secrets, guesses)


@given(family(700) | weighted(family(700)), st.integers(0, 99), st.integers(1, 5), st.sampled_from([0, 999]))
def test_the_switch_changes_no_grade(game, seed, small_calls, look_up_ids):
    with mock.patch.object(carried, "LOOK_UP_IDS", look_up_ids):
        assert graded(game, seed, 0) == graded(game, seed, small_calls) == graded(game, seed, 99)


def test_games_with_too_many_keys_are_counted_another_way():
    game = mm.Game(7, 6)
    wanted = graded(game, 0, 0)
    with (
        mock.patch.object(paired, "count", lambda _, guesses, *__: np.full(len(guesses), -1)),
        mock.patch.object(paired, "partition", lambda _, guesses, *__: np.full((len(guesses), 35), -1)),
    ):
        assert graded(game, 0, 0) == wanted
