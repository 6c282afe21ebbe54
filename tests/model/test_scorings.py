"""The scorings, secrets apart from guesses, and hard mode, as far as they need no solver."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.game import spec_of
from mastermind_fast.model.hard_mode import keeps_hints
from mastermind_fast.model.scorings import SCORINGS

WORDLE = mm.Game(5, symbols="abcdefghijklmnopqrstuvwxyz", scoring="wordle")


@given(family(60), st.randoms(use_true_random=True))
def test_scores_and_candidates_follow_the_reference(game, rng):
    codes, secrets = codes_of(game), secrets_of(game)
    expected = [[reference.score(guess, secret, scoring=game.scoring) for secret in codes] for guess in codes]
    assert [[game.feedbacks[id_] for id_ in row] for row in game.score_matrix] == expected
    assert (game.score_matrix == len(game.feedbacks) - 1).tolist() == np.eye(len(game), dtype=bool).tolist()
    guess = rng.choice(codes)
    parts = reference.partition(guess, secrets, scoring=game.scoring)
    assert game.partition(text_of(game, guess)) == {feedback: len(part) for feedback, part in parts.items()}
    for feedback, part in parts.items():
        assert [codes[number] for number in game.candidates([(text_of(game, guess), feedback)])] == part
    assert pickle.loads(pickle.dumps(game)) == game


@pytest.mark.parametrize(
    "row",
    ["error elder G---G", "cacti catch GGYY-", "sease essay YYYY-", "spare spree GG-YG", "panda apple YY---"],
)
def test_repeated_letters(row):
    guess, secret, marks = row.split()
    assert WORDLE.score(guess, secret) == marks


@pytest.mark.parametrize(
    "text", ["GY--G", "gybbg", "GY..G", "GYXXG", "21002", "🟩🟨⬛⬜🟩", "g y - - g", "🟧🟦⬛\ufe0f⬛🟧"]
)
def test_spellings_of_marks(text):
    assert spec_of(WORDLE).scoring.read(text) == int("21002", 3)


@pytest.mark.parametrize("scoring", SCORINGS)
def test_every_scoring_reads_what_it_writes(scoring):
    kind = SCORINGS[scoring](4)
    for id_, feedback in enumerate(kind.feedbacks):
        assert kind.read(feedback) == kind.read(kind.short(id_)) == kind.read(kind.spoken(id_)) == id_
    for wrong in ["", "5", 5, -1, True, None, "GYG", (1, 2, 3), 1.0]:
        with pytest.raises(mm.InvalidFeedbackError):
            kind.read(wrong)


def test_ids_come_in_the_smallest_dtype():
    kinds = [SCORINGS["by-place"](pegs) for pegs in (4, 5, 6, 10)]
    assert [kind.dtype for kind in kinds] == [np.uint8, np.uint8, np.uint16, np.uint16]
    assert [kind.padded_dtype for kind in kinds] == [np.int8, np.int16, np.int16, np.int32]


def test_a_puzzle_with_blacks_only():
    """The example of Project Euler's problem 185."""
    game = mm.Game(5, symbols="0123456789", scoring="black")
    rows = [("90342", 2), ("70794", 0), ("39458", "2"), ("34109", 1), ("51545", "2 black"), ("12531", 1)]
    assert len(game.candidates(rows[:1])) == 7290
    assert game.decode(game.candidates(rows)) == ["39542"]


@pytest.mark.parametrize(
    ("earlier", "secret", "guess", "legal"),
    [
        ("cacti", "catch", "caput", False),
        ("tarse", "cable", "pagle", True),
        ("tarse", "eagle", "pagle", True),
    ],
)
def test_hard_mode(earlier, secret, guess, legal):
    assert keeps_hints(spec_of(WORDLE), *WORDLE.encode([guess, earlier, secret])[:, None]) == [legal]


def test_secrets_apart_from_guesses():
    sizes = [mm.Game(4, 6, repeats=False, guess_repeats=True), mm.Game.bulls_and_cows(guess_repeats=True)]
    assert [(len(game), len(game.secrets)) for game in sizes] == [(1296, 360), (10_000, 5040)]
    words = mm.Game.from_words(["cake", "Bake"], guesses=["able", "cake"])
    assert (words.decode(range(3)), words.secrets.tolist()) == (["able", "bake", "cake"], [1, 2])
    assert words.with_secrets([0, 1, 2]) == mm.Game.from_words(["able", "bake", "cake"]) != words
    assert not any(game.secrets.flags.writeable for game in [*sizes, words, mm.Game()])
    assert spec_of(mm.Game().with_secrets(sizes[0].secrets)).secrets_keep_symmetry
    assert not spec_of(mm.Game().with_secrets(sizes[0].secrets[1:])).secrets_keep_symmetry


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mm.Game(scoring="white"), "no scoring 'white'"),
        (lambda: mm.Game().with_secrets([]), "at least one secret"),
        (lambda: mm.Game().with_secrets([1296]), "from 0 to 1295"),
        (lambda: mm.Game.from_words(["cake"], guesses=["pie"]), "has length 3"),
        (lambda: mm.solve(mm.Game(), hard=True), "hard mode needs"),
        (lambda: mm.solve(mm.Game().with_secrets([1]), secrets=[2]), "none of the codes"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(mm.MastermindError, match=message):
        call()
