"""`Chat`, and the text environment, which says the same."""

import copy
import json
import pickle
import random
import subprocess
import sys
from unittest import mock

import gymnasium
import pytest
from graded import expected_moves, random_guesses
from own_games import higher_or_lower, odd_game
from support import secrets_of, text_of

import mastermind_fast as mm
import mastermind_fast.training

RHYMES = mm.Game.from_words(
    ["batch", "catch", "hatch", "watch", "patch", "chant", "match"], guesses=["climb"], scoring="wordle"
)
GAMES = {
    "board": (mm.Game(3, 4), False),
    "bulls": (mm.Game.bulls_and_cows(2, "01234", leading_zero=False, guess_repeats=True), False),
    "letters": (mm.Game(2, symbols="RGB", scoring="black"), False),
    "weights": (mm.Game(3, 3, scoring="total").with_weights(colours=[5, 2, 1]), False),
    "hard board": (mm.Game(4, 3, scoring="wordle"), True),
    "hard words": (RHYMES, True),
}
NOISE = ["", "no idea", "<guess>雪</guess>", "<guess>0</guess>", "<think>", "\ud800", "<guess>zzzzz</guess>"]
WITH_TABLES = GAMES | {"numbers": (higher_or_lower(20), False), "odd names": (odd_game(), False)}
each_game = pytest.mark.parametrize(("game", "hard"), WITH_TABLES.values(), ids=WITH_TABLES)


def played(game, secret, replies, **options):
    chat = mm.Chat(game, secret, **options)
    for reply in replies:
        chat.reply(reply)
    return chat


def random_replies(game, rng, count):
    codes = game.decode(range(len(game)))
    return [rng.choice([f"<guess>{rng.choice(codes)}</guess>"] * 20 + NOISE) for _ in range(count)]


@pytest.mark.parametrize(("game", "hard"), GAMES.values(), ids=GAMES)
def test_moves_are_those_of_the_reference(game, hard):
    rng = random.Random(1)
    for _ in range(8):
        guesses = random_guesses(game, secret := rng.choice(secrets_of(game)), rng, 6)
        chat = mm.Chat(game, text_of(game, secret), hard=hard)
        moves = [chat.reply(f"<guess>{text_of(game, guess)}</guess>") for guess in guesses]
        for move, wanted in zip(moves, expected_moves(game, secret, guesses, hard), strict=True):
            assert move.feedback == wanted["feedback"]
            assert vars(move) | {"feedback": None} == pytest.approx(wanted | {"feedback": None})


@each_game
def test_two_secrets_that_fit_the_same_feedback_give_the_same_messages(game, hard):
    """To the very end, and whatever is wrong with a reply. So do the moves and the expert."""
    rng, twins = random.Random(2), 0
    for _ in range(25):
        replies, seed = random_replies(game, rng, rng.randrange(5)), rng.randrange(1000)
        chat = played(game, None, replies, hard=hard, max_guesses=4, seed=seed)
        assert [chat.moves] == mm.grade(game, [chat.secret], [chat.messages], hard=hard)
        fitting = game.decode(game.candidates([(m.guess, m.feedback) for m in chat.moves if m.valid]))
        for secret in [text for text in fitting if text != chat.secret][:4]:
            twin, twins = played(game, secret, replies, hard=hard, max_guesses=4), twins + 1
            assert (twin.messages, twin.moves, repr(twin)) == (chat.messages, chat.moves, repr(chat))
            assert chat.over or twin.expert() == chat.expert()
    assert twins > 15


@each_game
def test_messages_only_grow_and_are_those_of_the_text_environment(game, hard):
    env, rng = gymnasium.make("MastermindText-v0", game=game, hard=hard, reward="win"), random.Random(3)
    chat = mm.Chat(game, hard=hard, seed=3)
    prompt, ended = env.reset(options={"secret": chat.secret})[0], False
    while not ended:
        before, [reply] = chat.messages, random_replies(game, rng, 1)
        reply = reply if reply.isascii() else ""  # the environment shows only the characters of its space
        chat.reply(reply)
        prompt, _, ended, *_ = env.step(reply)
        assert chat.messages[:-1] == [*before, {"role": "assistant", "content": reply}]
        assert chat.over == ended
    assert prompt == "\n".join(one["content"] for one in chat.messages if one["role"] == "user")


@each_game
def test_the_expert_wins_every_game_with_the_guesses_of_suggest(game, hard):
    for secret in game.decode(game.secrets)[::3]:
        chat, history = played(game, secret, ["no idea"], hard=hard), []
        while not chat.over:
            move = chat.reply(chat.expert())
            assert move.guess == mm.suggest(game, history, hard=hard)
            history.append((move.guess, move.feedback))
        assert chat.won
    with pytest.raises(mm.MastermindError, match="the game is over"):
        chat.expert()


def test_the_last_guess_of_the_expert_could_win():
    game = mm.Game.from_words(["bat", "cat", "hat", "mat", "pat"], guesses=["bch", "bhm"], scoring="wordle")
    assert mm.Chat(game).expert() in ("<guess>bch</guess>", "<guess>bhm</guess>")
    assert mm.Chat(game, max_guesses=1).expert() == "<guess>bat</guess>"


def test_a_fault_is_told_without_advice_on_options():
    chat = played(mm.Game.from_words(["café", "cave"]), "cave", ["<guess>cafe</guess>", "x" * 10**5])
    assert chat.messages[2]["content"].endswith("did you mean café? You have 9 guesses left.")
    assert "count from 0" not in played(mm.Game(), "1111", ["<guess>0123</guess>"]).messages[2]["content"]


def test_a_word_that_is_not_listed_is_invalid():
    chat = played(RHYMES, "watch", ["<guess>bathc</guess>"])
    assert "'bathc' is not in this game's list of words" in chat.messages[-1]["content"]


def test_any_reply_is_taken_and_none_changes_a_game_that_is_over():
    parts = [{"type": "text", "text": "1122"}]
    replies = [None, 7, b"1122", {"role": "robot"}, parts, {"role": "assistant", "content": "1344"}]
    chat = played(mm.Game(), "3632", replies, max_guesses=6)
    assert [move.guess for move in chat.moves] == [None] * 4 + ["1122", "1344"]
    before = json.dumps(chat.messages)
    chat.messages[0]["content"] = chat.moves.clear()
    assert not chat.reply("3632").valid and json.dumps(chat.messages) == before
    assert repr(chat) == "<Chat of Game(4, 6): lost after 6 guesses>"


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda chat: pickle.loads(pickle.dumps(chat))])
def test_a_copy_plays_on_by_itself(clone):
    chat = played(RHYMES, "watch", ["hatch", "no idea"], hard=True, max_guesses=5)
    other = clone(chat)
    moves = [other.reply(reply) for reply in ("climb", "batch", "watch")]
    assert len(chat.moves) == 2 and not chat.won and other.won
    assert [chat.reply(reply) for reply in ("climb", "batch", "watch")] == moves
    assert chat.messages == other.messages and b"mastermind_fast." not in pickle.dumps(chat)


def test_a_reply_that_is_interrupted_changes_nothing():
    chat = mm.Chat(mm.Game(), "3632")
    interrupting = mock.patch("mastermind_fast.play.chat.grade_turn", side_effect=KeyboardInterrupt)
    with interrupting, pytest.raises(KeyboardInterrupt):
        chat.reply("3632")
    assert chat.reply("3632").won and len(chat.messages) == 3


def test_a_board_too_large_to_count_is_played_without_counts():
    game = mm.Game(20, 20)
    chat = mm.Chat(game, seed=1)
    moves = [chat.reply(text) for text in ("1" * 20, "1" * 20, "no idea", chat.secret)]
    assert [move.is_candidate for move in moves] == [True, False, False, True] and chat.won
    assert {(move.left, move.expected_bits, move.gained_bits) for move in moves} == {(None, None, None)}


@pytest.mark.parametrize("options", [{"max_guesses": 0}, {"hard": True}, {"secret": "1127"}, {"seed": -1}])
def test_bad_settings_are_refused(options):
    with pytest.raises(mm.MastermindError):
        mm.Chat(mm.Game(), **options)


def test_review_takes_the_messages_as_they_are(run):
    rng = random.Random(4)
    chats = [played(mm.Game(2, 3), None, random_replies(mm.Game(2, 3), rng, 9), seed=n) for n in range(9)]
    log = "\n".join(json.dumps({"secret": chat.secret, "messages": chat.messages}) for chat in chats)
    rows = run("review", "-", "--replies", "-p2", "-c3", "--json", typed=log).objects
    moves = [move for chat in chats for move in chat.moves]
    assert [(row["guess"], row["won"]) for row in rows] == [(move.guess, move.won) for move in moves]


def test_it_needs_no_gymnasium():
    program = "import sys, mastermind_fast as mm; mm.Chat(mm.Game()).reply('1122'); print(*sys.modules)"
    assert "gymnasium" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
