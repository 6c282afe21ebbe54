import math
import random
from unittest import mock

import numpy as np
import pytest
from graded import expected_moves, random_guesses, weigh
from hypothesis import given, settings
from hypothesis import strategies as st
from support import boards, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast.candidates import batches, carried, referee, tracking
from mastermind_fast.game import spec_of
from mastermind_fast.model.scorings.scoring import Scoring, blacks
from mastermind_fast.runtime import switch

RANDOMS = st.randoms(use_true_random=True)


def check_against_reference(game, rng, hard=False, workers=None):
    secrets = rng.choices(secrets_of(game), k=4)
    games = [random_guesses(game, secret, rng, rng.randrange(9)) for secret in secrets]
    texts = [[f"<guess>{text_of(game, guess)}</guess>" for guess in own] for own in games]
    graded = mm.grade(game, [text_of(game, secret) for secret in secrets], texts, hard=hard, workers=workers)
    for moves, secret, guesses in zip(graded, secrets, games, strict=True):
        for move, wanted in zip(moves, expected_moves(game, secret, guesses, hard), strict=True):
            assert move.feedback == wanted.pop("feedback")
            assert {name: getattr(move, name) for name in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize(
    "limits",
    [
        (carried, "LOOK_UP_IDS", 999),
        (carried, "LOOK_UP_IDS", 0),
        (referee, "CARRY_UP_TO", 0),
        (switch, "ALLOWANCE", math.inf),
    ],
    ids=["ready", "sliced", "counted", "numpy"],
)
@given(family(700), RANDOMS, st.booleans(), st.booleans())
def test_grades_are_the_references(limits, game, rng, weighted, hard):
    with mock.patch.object(*limits):
        check_against_reference(
            weigh(game, rng) if weighted else game, rng, hard and game.scoring == "by-place"
        )


@settings(max_examples=30)
@given(boards(2500), RANDOMS, st.sampled_from([1, 16]))
def test_counting_by_halves_is_the_references(game, rng, blocks):
    with (
        mock.patch.object(referee, "CARRY_UP_TO", 0),
        mock.patch.object(carried, "LATE_BLOCKS", blocks),
        mock.patch.object(batches, "BRIEF", 0),
    ):
        check_against_reference(game, rng, workers=3)


@pytest.mark.parametrize(
    "game",
    [mm.Game(7, 6), mm.Game(6, 11, repeats=False, guess_repeats=True), mm.Game(10, 2), mm.Game(11, 2)],
    ids=repr,
)
def test_large_boards_agree_with_their_counts(game):
    """Guesses near the secret have many blacks, and so more keys than are tallied."""
    rng = np.random.default_rng(1)
    secret = game.to_pegs(game.sample(seed=1))[0]
    rows = np.where(rng.random((7, game.pegs)) < 0.5, secret, rng.integers(game.colours, size=(7, game.pegs)))
    history = []
    for move in mm.grade(game, [text_of(game, secret)], [[text_of(game, row) for row in rows]])[0]:
        if move.valid:
            sizes = np.array(list(game.partition(move.guess, history).values()))
            history.append((move.guess, move.feedback))
            assert move.left == game.count(history)
            assert move.expected_bits == pytest.approx(
                -(sizes * np.log2(sizes / sizes.sum())).sum() / sizes.sum()
            )


@pytest.mark.parametrize("scoring", ["black-white", "black", "total", "by-place"])
@pytest.mark.parametrize("board", [(5, 5), (6, 3), (10, 2)], ids=str)
def test_several_slices_and_both_groups_of_pegs(board, scoring):
    with mock.patch.object(carried, "LOOK_UP_IDS", 0):
        check_against_reference(mm.Game(*board, scoring=scoring), random.Random(0))


@pytest.mark.parametrize("game", [mm.Game(6, 6), mm.Game(7, 5), mm.Game(8, 3, scoring="wordle")], ids=repr)
def test_games_that_share_their_work_get_their_own_grades(game):
    """The openers are twins up to symmetry, or not quite. Some games are equal up to their last turn."""
    secret, other = game.decode(game.sample(size=2, seed=3))
    openers = [opener.ljust(game.pegs, "3") for opener in ("112", "221", "121", "122", "111", "3")]
    games = [
        [first, *game.decode(game.sample(size=3, seed=1)), last]
        for first in openers
        for last in (secret, other)
    ]
    with mock.patch.object(batches, "BRIEF", 0):
        together = mm.grade(game, [secret] * len(games), games, workers=2)
    for moves, guesses in zip(together, games, strict=True):
        history = [(guess, game.score(guess, secret)) for guess in guesses]
        assert [move.left for move in moves] == [game.count(history[:turn]) for turn in range(1, 6)]
        alone = mm.grade(game, [secret], [guesses])[0]
        assert [move.expected_bits for move in moves] == pytest.approx([move.expected_bits for move in alone])


def test_a_new_scoring_is_graded(scorings):
    class Parity(Scoring):
        name = "parity"

        def list_feedbacks(self):
            return ["even", "odd", "win"]

        def score(self, guesses, secrets):
            count = blacks(guesses, secrets)
            return np.where(count == self.pegs, 2, count % 2).astype(np.uint8)

    game = mm.Game(2, 3, scoring="parity")
    first, second = mm.grade(game, ["12"], [["11", "12"]])[0]
    assert (first.feedback, first.left, second.left, second.won) == ("odd", 4, 1, True)
    assert "tells how near" in game.describe()


def test_the_bits_of_a_won_game_add_up():
    moves = mm.grade(mm.Game(), ["3632"], [["1122", "I pass", "1344", "3526", "1462", "3632", "3632"]])[0]
    assert [move.left for move in moves] == [256, 256, 44, 7, 1, 1, 1]
    assert [move.valid for move in moves] == [True, False, True, True, True, True, False]
    assert sum(move.gained_bits for move in moves) == pytest.approx(math.log2(1296))
    assert sum(move.won for move in moves) == 1


def test_no_reply_raises():
    replies = [None, 1122, b"1122", ["1122"], {"guess": "1122"}, "\ud800123", "9" * 10**6, math.nan, "1122"]
    games = mm.grade(mm.Game(), ["1122"] * 10, [[], *([reply] for reply in replies)])
    assert [[move.valid for move in moves] for moves in games] == [[], *[[False]] * 8, [True]]
    assert mm.grade(mm.Game(), [], []) == []


def test_a_game_may_be_its_chat_messages():
    chat = [
        {"role": "system", "content": "Reply like <guess>3632</guess>"},
        {"role": "assistant", "content": "<guess>1122</guess>"},
        {"role": "user", "content": "1 black. Try 3632"},
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "3632"}, {"type": "text", "text": "1344"}],
        },
        {"role": "assistant", "content": None},
        {
            "role": "assistant",
            "tool_calls": [{"function": {"name": "play", "arguments": '{"guess": "3632"}'}}],
        },
    ]
    for game in (chat, ["1122", *chat[2:]], ["1122", chat[2:]]):
        [moves] = mm.grade(mm.Game(), ["3632"], [game])
        assert [move.guess for move in moves] == ["1122", "1344", None, "3632"]
    with pytest.raises(mm.MastermindError, match="known role"):
        mm.grade(mm.Game(), ["3632"], [[{"role": "bot", "content": "1122"}]])


def test_games_of_unlike_lengths_keep_their_places():
    games = [["1122"] * length for length in (1, 90, 0, 40)]
    assert list(map(len, mm.grade(mm.Game(), ["6666"] * 4, games))) == [1, 90, 0, 40]


@pytest.mark.parametrize(
    ("game", "secrets", "guesses", "options", "message"),
    [
        (mm.Game(), "1122", [[]], {}, "a secret for each game"),
        (mm.Game(), ["1122"], ["1122"], {}, "a list of replies for each game"),
        (mm.Game(), ["1122"], [[], []], {}, "1 secret for 2 games"),
        (mm.Game(), ["1127"], [[]], {}, "not one of"),
        (mm.Game(repeats=False, guess_repeats=True), ["1122"], [[]], {}, "none of its secrets"),
        (mm.Game(), ["1122"], [[]], {"hard": True}, "hard mode needs"),
        (mm.Game(), ["1122"], [[]], {"workers": 0}, "workers must be"),
        (mm.Game(12, 16), ["1" * 12], [[]], {}, "`read_guess` and `score` work on any board"),
    ],
)
def test_the_callers_own_mistakes_are_refused(game, secrets, guesses, options, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.grade(game, secrets, guesses, **options)


def test_each_kind_of_game_is_followed_in_its_own_way():
    games = mm.Game(), mm.Game(5, 8), mm.Game(7, 6), mm.Game(7, 6, scoring="black")
    kinds = [type(carried.make_tracker(spec_of(game), 1, None, has_few=game.pegs < 7)) for game in games]
    assert kinds == [carried.LookingUp, carried.Slicing, carried.Pairing, tracking.Recounting]
