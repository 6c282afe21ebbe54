"""Pickles, specs and interrupts: an environment is whole, or says that it is not."""

import io
import itertools
import pickle
import signal
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from hypothesis import given
from hypothesis import strategies as st
from support import family, text_of, weighted

import mastermind_fast as mm
import mastermind_fast.training

PEGS, TEXT, VECTOR = "Mastermind-v0", "MastermindText-v0", "vector"
WORDLE = mm.Game.from_words(["batch", "catch", "hatch", "watch"], guesses=["climb"], scoring="wordle")
each_kind = pytest.mark.parametrize("kind", [PEGS, TEXT, VECTOR])


def make(kind, **rules):
    return gymnasium.make_vec(PEGS, 3, **rules) if kind == VECTOR else gymnasium.make(kind, **rules)


def play(env, steps, seed=0):
    rng, results = np.random.default_rng(seed), []
    env.action_space.seed(seed)
    for _ in range(steps):
        action = "?" if isinstance(env.action_space, gymnasium.spaces.Text) else env.action_space.sample()
        if isinstance(action, str) and rng.random() < 0.8:
            action = f"<guess>{text_of(env.game, rng.integers(env.game.colours, size=env.game.pegs))}</guess>"
            if env.game.pegs < 20:
                action = f"<guess>{env.game.decode(int(rng.integers(len(env.game))))}</guess>"
        results.append(env.step(action))
        if results[-1][2] is True:
            results.append(env.reset())
    return tuple(results)


def copy_by_public_names(env):
    class Strict(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("mastermind_fast"):
                assert module in ("mastermind_fast", "mastermind_fast.training")
                assert name in sys.modules[module].__all__
            return super().find_class(module, name)

    return Strict(io.BytesIO(pickle.dumps(env))).load()


def check_copy(env, steps):
    env.reset(seed=steps)
    play(env, steps)
    twin = copy_by_public_names(env)
    assert data_equivalence(play(twin, 9, seed=1), play(env, 9, seed=1), exact=True)


@each_kind
@given(family() | weighted(family()), st.integers(0, 7), st.data())
def test_a_pickle_names_nothing_private_and_goes_on(kind, game, steps, data):
    secrets = game.decode(game.secrets)
    rules = {
        "reward": data.draw(st.sampled_from(["shaped", "step", "expected-bits"])),
        "hard": game.scoring == "by-place" and data.draw(st.booleans()),
        "consistent": data.draw(st.booleans()),
        "secrets": data.draw(st.sampled_from([None, secrets[::2]])),
        "exclude": data.draw(st.sampled_from([None, secrets[2:4]])),
    }
    check_copy(make(kind, game=game, max_guesses=4, **rules), steps)


@each_kind
@pytest.mark.parametrize(
    ("game", "reward"),
    [(mm.Game(7, 6), "shaped"), (mm.Game(7, 5, scoring="black"), "shaped"), (mm.Game(20, 20), "win")],
    ids=repr,
)
def test_a_pickle_of_a_large_board_goes_on(kind, game, reward):
    check_copy(make(kind, game=game, max_guesses=6, reward=reward, exclude=["1" * game.pegs]), 4)


@each_kind
def test_a_pickle_from_before_the_first_reset(kind):
    twin = copy_by_public_names(make(kind))
    with pytest.raises(ResetNeeded):
        play(twin, 1)
    check_copy(twin, 1)


def test_a_later_pickle_is_refused():
    env = make(PEGS)
    with pytest.raises(mm.MastermindError, match="format version 3: upgrade"):
        env.__setstate__(env.__getstate__() | {"version": 3})


@each_kind
@given(family() | weighted(family()) | st.sampled_from([mm.Game(20, 20), mm.Game.bulls_and_cows(3)]))
def test_the_spec_goes_through_json(kind, game):
    rules = {"autoreset_mode": AutoresetMode.SAME_STEP} if kind == VECTOR else {"max_episode_steps": 5}
    secrets = {game.decode(int(game.secrets[0])) if game.pegs < 20 else "1" * 20}
    env = make(kind, game=game, reward="win", max_guesses=np.int64(3), secrets=secrets, **rules)
    spec = EnvSpec.from_json(env.spec.to_json())
    again = (gymnasium.make_vec if kind == VECTOR else gymnasium.make)(spec)
    assert (again.unwrapped.game, again.unwrapped.game.describe()) == (game, game.describe())
    assert (again.spec, again.observation_space) == (env.spec, env.observation_space)


def interrupt(call, line):
    """Raise KeyboardInterrupt at the nth line of the package that `call` runs, if it runs so many."""
    lines = itertools.count()

    def trace(frame, event, _):
        if not frame.f_globals.get("__name__", "").startswith("mastermind_fast"):
            return None
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


@each_kind
@pytest.mark.parametrize("method", ["step", "reset"])
@pytest.mark.parametrize(
    ("rules", "stride"),
    [({"game": WORDLE, "hard": True}, 1), ({"game": mm.Game(7, 6)}, 11)],
    ids=["words", "7x6"],
)
def test_ctrl_c_undoes_the_call_or_asks_for_a_reset(kind, method, rules, stride):
    env = make(
        kind, max_guesses=3, workers=1, **rules, **{"autoreset_mode": "SameStep"} if kind == VECTOR else {}
    )

    def begin():
        env.reset(seed=1)
        return play(env, 1)

    def call():
        play(env, 1, seed=2) if method == "step" else env.reset(seed=2)

    start, as_if_never, refusals = begin(), play(env, 3, seed=3), 0
    for line in itertools.count(0, stride):
        assert data_equivalence(begin(), start, exact=True)
        if not interrupt(call, line):
            break
        try:
            assert data_equivalence(play(env, 3, seed=3), as_if_never, exact=True), line
        except ResetNeeded:
            refusals += 1
    assert refusals


def test_nothing_but_a_whole_reset_follows_an_interrupt(monkeypatch):
    env = make(VECTOR, game=WORDLE)
    env.reset()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            "mastermind_fast.training.environments._masked", lambda *_: signal.raise_signal(signal.SIGINT)
        )
        play(env, 1)
    some = {"reset_mask": np.array([True, False, True])}
    for own in (env, copy_by_public_names(env)):
        for call in (own.expert, own.action_masks, partial(own.reset, options=some), partial(play, own, 1)):
            with pytest.raises(ResetNeeded, match="cut short"):
                call()
        check_copy(own, 1)
