"""`consistent`, and the masks of the legal moves."""

import copy

import gymnasium
import numpy as np
import pytest
from graded import keeps, random_guesses
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, family, secrets_of, text_of

import mastermind_fast as mm
import mastermind_fast.training
from mastermind_fast import reference
from mastermind_fast.game import spec_of

PEGS, TEXT = "Mastermind-v0", "MastermindText-v0"
RHYMES = ["batch", "catch", "hatch", "latch", "match", "patch", "watch"]
WORDLE = mm.Game.from_words(RHYMES, guesses=["climb", "whelp"], scoring="wordle")


@given(family(), st.randoms(use_true_random=True), st.sampled_from(["win", "shaped"]))
def test_only_candidates_are_consistent(game, rng, reward):
    codes, left = codes_of(game), secrets_of(game)
    secret, rules = rng.choice(left), {"game": game, "consistent": True, "reward": reward}
    one, in_words = (gymnasium.make(name, **rules) for name in (PEGS, TEXT))
    many = gymnasium.make_vec(PEGS, 2, **rules)
    for env in (one, in_words):
        env.reset(options={"secret": text_of(game, secret)})
    many.reset(options={"secrets": [text_of(game, secret)] * 2})
    for guess in random_guesses(game, secret, rng, 8):
        guess = rng.choice([guess, guess, rng.choice(left)])
        action = (codes.index(guess) if guess in codes else -1) if spec_of(game).definition.words else guess
        prompt, *_, told = in_words.step(f"<guess>{text_of(game, guess)}</guess>")
        found = [one.step(action)[-1]["valid"], told["valid"], *many.step([action] * 2)[-1]["valid"]]
        assert found == [guess in left] * 4
        assert prompt in in_words.observation_space
        if guess == secret:
            break
        if guess in left:
            feedback = reference.score(guess, secret, scoring=game.scoring)
            left = reference.partition(guess, left, scoring=game.scoring)[feedback]


@given(st.randoms(use_true_random=True), st.booleans(), st.booleans())
def test_masks_are_the_legal_moves(rng, hard, consistent):
    words = sorted({"".join(rng.choices("abc", k=4)) for _ in range(20)})
    game = mm.Game.from_words(words[::2], guesses=words, scoring="wordle")
    rules, secrets = {"game": game, "hard": hard, "consistent": consistent}, rng.choices(words[::2], k=3)
    many, ones = gymnasium.make_vec(PEGS, 3, **rules), [gymnasium.make(PEGS, **rules) for _ in secrets]
    many.reset(options={"secrets": secrets})
    for env, secret in zip(ones, secrets, strict=True):
        env.reset(options={"secret": secret})
    histories = [[] for _ in secrets]

    def is_legal(word, history):
        if consistent:
            return word in words[::2] and all(game.score(old, word) == marks for old, marks in history)
        return not hard or all(keeps(word, *row) for row in history)

    for _ in range(4):
        wanted = [[is_legal(word, history) for word in words] for history in histories]
        assert many.action_masks().tolist() == [env.action_masks().tolist() for env in ones] == wanted
        actions = [rng.randrange(len(words)) for _ in secrets]
        _, _, ended, _, info = many.step(actions)
        for index, action in enumerate(actions):
            assert ones[index].step(action)[-1]["valid"] == info["valid"][index] == wanted[index][action]
            if info["valid"][index]:
                histories[index].append((words[action], game.score(words[action], secrets[index])))
        if ended.any():  # the next action of such a game is ignored, but a policy must have one to draw
            assert many.action_masks()[ended].tolist() == [[is_legal(w, []) for w in words]] * ended.sum()
            break


@pytest.mark.parametrize("rules", [{}, {"hard": True}, {"consistent": True}], ids=str)
def test_the_expert_and_masked_samples_are_legal(rules):
    env = gymnasium.make(PEGS, game=WORDLE, **rules)
    env.action_space.seed(0)
    for secret in RHYMES:
        env.reset(options={"secret": secret})
        ended = False
        while not ended:
            assert copy.deepcopy(env).step(env.action_space.sample(mask=env.action_masks()))[-1]["valid"]
            assert env.action_masks()[env.expert()]
            _, _, ended, _, info = env.step(env.expert())
        assert info["won"]


def test_the_consistent_expert_plays_as_suggest_does():
    game, history = mm.Game(), []
    env = gymnasium.make(TEXT, consistent=True)
    env.reset(options={"secret": "3632"})
    while not history or history[-1][0] != "3632":
        guess = mm.suggest(game, history, consistent=True)
        assert env.expert() == f"<guess>{guess}</guess>"
        env.step(guess)
        history.append((guess, game.score(guess, "3632")))


def test_the_text_says_why_a_guess_is_no_candidate():
    env = gymnasium.make(TEXT, game=WORDLE, consistent=True)
    assert "could still be the secret" in env.reset(options={"secret": "watch"})[0]
    assert "Turn 1 was invalid: climb is never the secret." in env.step("climb")[0]
    env.step("hatch")
    assert "Turn 3 was invalid: hatch does not fit the feedback of turn 2." in env.step("hatch")[0]
    assert WORDLE.decode(np.flatnonzero(env.action_masks())) == [word for word in RHYMES if word != "hatch"]
