"""`solve(player=...)`"""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.search import asking
from mastermind_fast.strategy import tree_of

GAME = mm.Game(3, 4)


def lowest(history, game=GAME):
    return game.decode(game.candidates(history)[0])


def wasteful(history):
    """It plays four guesses whatever they get, even when one candidate is left."""
    return ["112", "234", "341", "423"][len(history)] if len(history) < 4 else lowest(history)


def is_same(one, other):
    return np.array_equal(tree_of(one).tree, tree_of(other).tree) and one.history == other.history


def test_each_position_is_asked_once_on_the_callers_thread(tmp_path):
    game, asked, reports = mm.Game(), [], []

    def player(history):
        asked.append((threading.get_ident(), *history))
        return lowest(history, game)

    strategy = mm.solve(game, player=player, progress=reports.append)
    assert (strategy.total, strategy.distribution) == (7471, (1, 4, 25, 108, 305, 602, 196, 49, 6))
    assert len(asked) == len(set(asked)) == 1296 and {one[0] for one in asked} == {threading.get_ident()}
    assert reports[-1] == mm.Progress(1296, 1296)
    strategy.save(tmp_path / "mine.html")
    assert (tmp_path / "mine.html").read_text("utf-8").lower().startswith("<!doctype html>")


@settings(max_examples=20)
@given(family(70, ("black-white", "by-place", "black")), st.randoms(use_true_random=False))
def test_the_tree_is_what_the_player_plays_against_the_reference(game, chance):
    order = [text_of(game, code) for code in codes_of(game)]
    random.Random(chance.random()).shuffle(order)
    strategy = mm.solve(game, player=lambda history: order[len(history)])
    secrets = [text_of(game, secret) for secret in secrets_of(game)]
    assert strategy.guess_counts(secrets).tolist() == [order.index(secret) + 1 for secret in secrets]
    tree = reference.solve(codes_of(game), "first", secrets=secrets_of(game), scoring=game.scoring)
    assert mm.solve(game, player=partial(lowest, game=game)).guess_counts(secrets).tolist() == [
        len(reference.play(tree, one, scoring=game.scoring)) for one in secrets_of(game)
    ]


@pytest.mark.parametrize("tasks", [1, 8, 256])
@pytest.mark.parametrize(
    "more",
    [
        {},
        {"opening": ["112", "112", "234"]},
        {"history": [("112", (1, 0))]},
        {"consistent": True},
        {"workers": 3},
    ],
)
def test_the_arguments_mean_what_they_do_for_a_rule(more, tasks, monkeypatch):
    monkeypatch.setattr(asking, "_TASKS", tasks)
    assert is_same(mm.solve(GAME, player=lowest, **more), mm.solve(GAME, "first", **more))


def test_secrets_weights_executors_and_other_players():
    whole, few = mm.solve(GAME, "first"), ["123", "444", "342"]
    assert mm.solve(GAME, player=lowest, secrets=few).total == whole.guess_counts(few).sum()
    jar = GAME.with_weights(colours=[1, 2, 3, 4])
    assert mm.solve(jar, player=lowest).total == jar.weights @ whole.guess_counts()
    threads = set()
    with ThreadPoolExecutor(2) as executor:
        found = mm.solve(
            GAME, player=lambda h: threads.add(threading.get_ident()) or lowest(h), executor=executor
        )
    assert is_same(found, whole) and threading.get_ident() not in threads
    assert is_same(mm.solve(GAME, player=whole), whole) and is_same(mm.solve(GAME, player="first"), whole)


@pytest.mark.parametrize("ending", ["json", "txt", "tree"])
def test_a_tree_with_wasted_guesses_is_saved_whole(ending, tmp_path):
    strategy = mm.solve(GAME, player=wasteful)
    assert strategy.guess_counts().tolist() == mm.evaluate(GAME, wasteful).guess_counts.tolist()
    strategy.save(tmp_path / f"mine.{ending}")
    assert is_same(mm.load(tmp_path / f"mine.{ending}"), strategy)


def test_hard_mode_is_checked():
    game = mm.Game(3, 4, scoring="wordle")
    hard, free = mm.solve(game, hard=True), mm.solve(game)
    assert is_same(mm.solve(game, player=hard.next_guess, hard=True), hard)
    with pytest.raises(mm.MastermindError, match=r"after \d+:.*the player returned .* in hard mode"):
        mm.solve(game, player=free.next_guess, hard=True)


@pytest.mark.parametrize(
    ("player", "more", "message"),
    [
        (lambda _: "111", {}, "after 111:0b0w: the player returned '111': .* no progress"),
        (lambda _: "111", {"workers": 2}, r"after 111:\db0w: .* no progress"),
        (lambda _: "9", {}, "after no turns: the player returned '9'"),
        (lambda _: None, {"history": [("112", (1, 0))]}, "after 112:1b0w: the player returned None"),
        (lambda history: history[0], {}, "the player raised IndexError"),
        (wasteful, {"consistent": True}, "`consistent`"),
        (lowest, {"rule": "minimax"}, "`rule` or `player`"),
        (lowest, {"seed": 1}, "`seed`"),
        (lowest, {"checkpoint": "no.db"}, "checkpoint"),
        (lowest, {"workers": 0}, "workers"),
        (3, {}, "a player is a callable"),
    ],
)
def test_refusals(player, more, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.solve(GAME, player=player, **more)


def test_a_player_that_wanders_or_has_another_game_is_refused():
    game = mm.Game()
    with pytest.raises(mm.MastermindError, match=r"after 1111:0b0w, 1112.* last 100 guesses ruled nothing"):
        mm.solve(game, player=lambda history: game.decode(len(history)), secrets=["6666"])
    with pytest.raises(mm.MastermindError, match="the strategy is for"):
        mm.solve(game, player=mm.solve(GAME))
