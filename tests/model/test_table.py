"""Games from a table: what defines one, and that the solvers, the players and the formats serve it."""

import base64
import json
import pickle
import tracemalloc
import zlib
from itertools import count

import numpy as np
import pytest
from own_games import ODD_NAMES, higher_or_lower, in_reference, odd_game, random_problem, random_table
from support import RULES

import mastermind_fast as mm
from mastermind_fast import reference


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("size", "labels"), [(2, 1), (9, 1), (11, 2), (70, 5), (130, 40), (300, 255)])
def test_rules_agree_with_the_reference(side, rule, size, labels):
    for seed in range(1 if size > 100 else 4):
        game, said = random_table(np.random.default_rng([size, seed]), size, labels, size)
        strategy = mm.solve(game, rule, consistent=seed == 3)
        with in_reference(game, said) as (codes, weights):
            tree = reference.solve(codes, rule, weights=weights, consistent=seed == 3)
            for secret in weights:
                played = [turn.guess for turn in strategy.play(game.decode(secret[0]))]
                assert played == game.decode([code for (code,) in reference.play(tree, secret)])


@pytest.mark.parametrize("seed", range(120))
def test_optimal_agrees_with_brute_force(seed):
    game, said, secrets, objective, limits = random_problem(seed)
    with in_reference(game, said) as (codes, weights):
        least = reference.optimum(codes, objective, secrets=list(zip(secrets)), weights=weights, **limits)
    if least is None:
        with pytest.raises(mm.NoStrategyError):
            mm.optimal(game, objective, secrets=secrets, **limits)
        return
    best = mm.optimal(game, objective, secrets=secrets, **limits)
    counts = best.guess_counts(secrets)
    tail = sum(weights[secret,] for secret, used in zip(secrets, counts, strict=True) if used == best.worst)
    assert best.proven
    assert {"average": (best.total,), "worst": (best.worst,), "tail": (best.worst, tail)}[objective] == least


def test_known_figures():
    board = mm.Game()
    classic = mm.Game.from_table(board.score_matrix, board.decode(range(len(board))))
    assert mm.solve(classic, "minimax").total == 5801
    assert mm.optimal(higher_or_lower(100)).total == 580


def test_a_table_that_tells_nothing():
    game = mm.Game.from_table(np.zeros((300, 300), int), list(map(str, range(300))))
    assert mm.solve(game).total == mm.optimal(game).total == 300 * 301 // 2


def test_every_way_to_give_a_table_makes_the_same_game():
    names, cells = ["b", "ccc", "a"], [[7, 10, -1], [9, "win", 10], [9, 9, None]]
    game = mm.Game.from_table(cells, names)
    assert game.decode([0, 1, 2]) == names and game.feedbacks == ("-1", "9", "10", "win")
    assert (game.score("b", "ccc"), game.score("ccc", "b"), game.score("a", "A ")) == ("10", "9", "win")
    numbers = np.array([[7, 10, -1], [9, 100, 10], [9, 9, -128]], np.int8)
    for same in (
        mm.Game.from_table(numbers, np.array(names)),
        mm.Game.from_table(numbers.astype(str), iter(names)),
        mm.Game.from_table(lambda guess, secret: cells[names.index(guess)][names.index(secret)], names),
        mm.Game.from_table(numbers[:, ::-1], names, secrets=names[::-1]),
        pickle.loads(pickle.dumps(game)),
    ):
        assert same == game and hash(same) == hash(game)
    assert mm.Game.from_table(numbers.T, names) != game != mm.Game.from_table(cells, ["B", "ccc", "a"])


def test_case_counts_only_where_it_tells_two_apart():
    game = mm.Game.from_table([[0, "Up", "up"], ["Down", 0, "up"], ["up", "Up", 0]], ["Ab", "aB", "c  d"])
    assert game.encode(["aB", "C D"]).tolist() == [1, 2] and game.count([("aB", "down")]) == 1
    with pytest.raises(mm.InvalidCodeError, match="'Ab' or 'aB'"):
        game.encode("ab")
    with pytest.raises(mm.InvalidFeedbackError, match="'Up' or 'up'"):
        game.count([("Ab", "UP")])


@pytest.mark.parametrize(
    ("table", "names", "secrets", "message"),
    [
        ([[0, 1], [0]], "ab", None, "guess 'b' and the secret 'b' is missing"),
        ([[0, 1], [0, 1, 2]], "ab", None, "row of 'b' must have a cell for each secret"),
        (np.zeros((2, 2, 2)), "ab", None, "row of 'a' must have a cell for each secret"),
        ([[0, 1]], "ab", None, "needs 2 rows"),
        (count(), "ab", None, "needs 2 rows"),
        ({"a": [0]}, "a", None, "expected a table"),
        (max, "aba", None, "'a' is name 1 and 3"),
        (max, "ab", "bb", "'b' is secret 1 and 2"),
        (max, "ab", "ac", "secret 2, 'c', has no row"),
        (max, "ab", "", "at least one secret"),
        (max, "a", None, "at least two names"),
        (max, [1, 2], None, "name 1, 1, is no text"),
        (max, ["a", "b\x1b[2J"], None, "name 2, .* control character"),
        (max, ["a", "a "], None, "name 2, .* ends with a space"),
        ([[0, "win"], [0, 0]], "ab", None, "guess 'a' and the secret 'b' says win"),
        ([[0, 0], ["", 0]], "ab", None, "guess 'b' and the secret 'a', '', is empty"),
        ([[0, 0], ["x\ny", 0]], "ab", None, "guess 'b' and the secret 'a', .* line break"),
        (lambda g, s: 1 / (g + s != "bc"), "abc", None, "guess 'b' and the secret 'c' raised ZeroDivision"),
        (lambda g, s: g + s, "abcdefghijklmnopq", None, "255 labels .* guess 'p' and the secret 'q'"),
    ],
)
def test_a_bad_table_is_refused_with_its_cell(table, names, secrets, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.Game.from_table(table, list(names), secrets=None if secrets is None else list(secrets))


def test_too_large_a_table_is_refused_before_memory_is_spent():
    tracemalloc.start()
    try:
        for names, limit in (
            (map(str, count()), "100,000 names"),
            (map(str, range(23_171)), "536,870,912 cells"),
        ):
            with pytest.raises(mm.TooLargeError, match=limit):
                mm.Game.from_table(lambda *_: pytest.fail("it was called"), names)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


def test_a_name_with_no_column_is_only_a_guess(side):
    game = odd_game()
    for call in (
        lambda: game.score("York", "New York"),
        lambda: game.score_many("York", ["New York"]),
        lambda: game.filter([0, 1], "York", 0),
        lambda: game.score_matrix,
        lambda: game.with_secrets(["New York"]),
        lambda: mm.Host(game, "New York"),
    ):
        with pytest.raises(mm.MastermindError, match="New York"):
            call()
    guesses, ids = np.indices((len(game), len(game.feedbacks))).reshape(2, -1, 1)
    fits = game.score_many(guesses, game.secrets) == ids
    assert np.array_equal(game.candidate_mask(guesses, ids), np.pad(fits, [(0, 0), (1, 0)]))
    assert np.array_equal(game.count_candidates(guesses, ids), fits.sum(axis=1))


def test_what_needs_pegs_refuses_a_table_by_name():
    game = higher_or_lower(5)
    for call in (
        lambda: game.with_weights(colours=[1] * 10),
        lambda: mm.solve(game, hard=True),
        lambda: mm.Game(scoring="table"),
    ):
        with pytest.raises(mm.MastermindError, match="table"):
            call()
    with pytest.raises(mm.MastermindError, match="another order"):
        mm.Game.from_table(max, ["a", "b"], secrets=["b", "a"]).with_weights([1, 2])


def test_static_review_and_the_players():
    game = higher_or_lower(7)
    assert mm.static(game).guesses == ("2", "4", "6")
    move = mm.review(game, [("1", "up")])[0]
    assert (move.exact, move.guesses_lost) == (True, pytest.approx((7 + 14 - 17) / 7))
    assert mm.evaluate(game, "minimax").average == pytest.approx(17 / 7)
    assert mm.suggest(game, [("4", "up")], rule="sampled") == "6"
    game = odd_game()
    for puzzle in mm.puzzles(game, 3, seed=0):
        assert game.decode(game.candidates(puzzle.clues)) == [puzzle.secret]
    for secret in ODD_NAMES[1:]:
        helper, host = mm.Assistant(game), mm.Host(game, secret)
        while not host.won:
            helper.tell(guess := helper.suggest(), host.answer(guess))
            helper, host = pickle.loads(pickle.dumps((helper, host)))
        assert helper.solved and guess == secret


def test_a_reply_may_name_any_name():
    game = odd_game()
    for name in ODD_NAMES:
        for reply in (
            "<guess>{}</guess>",
            "Hm.\nMy guess: **{}**.",
            "I think so.\n{}",
            "<guess>'{}'</guess> or not",
        ):
            assert game.read_guess(reply.format(name)) == name
        assert json.dumps(name, ensure_ascii=False) in game.describe()
    for reply in "York is New to me", "<guess>Paris</guess>", "My guess is New Delhi", "":
        assert game.read_guess(reply) is None


def test_a_saved_tree_holds_its_table(tmp_path):
    game, path = odd_game().with_secrets(ODD_NAMES[2:]).with_weights({"York": 5}), tmp_path / "tree.json"
    strategy = mm.solve(game, history=[("New", game.score("New", "York"))])
    strategy.save(path)
    for opened in mm.load(path), mm.load(path, game), pickle.loads(pickle.dumps(strategy)):
        assert (opened.game, opened.history, opened.total) == (game, strategy.history, strategy.total)
    with pytest.raises(mm.StrategyFileError, match="not for"):
        mm.load(path, higher_or_lower(10))


def test_only_what_holds_a_table_has_a_new_version(tmp_path):
    for game, in_json, in_pickle in (higher_or_lower(3), 4, 3), (mm.Game(2, 2), 1, 2):
        mm.solve(game).save(tmp_path / "tree.json")
        assert json.loads((tmp_path / "tree.json").read_text())["version"] == in_json
        assert game.__getstate__()["version"] == in_pickle
        assert "table" not in game.__getstate__()["definition"]
        assert b"model" not in pickle.dumps(game)


def packed(cells):
    return base64.b64encode(zlib.compress(bytes(cells))).decode()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cells": "?"}, "damaged"),
        ({"cells": packed(1 << 20)}, "damaged"),
        ({"cells": packed([2, 0, 1])}, "one cell for each"),
        ({"cells": packed([2, 3, 1, 2])}, "a label in each cell"),
        ({"cells": packed([2, 2, 1, 2])}, "the win just where"),
        ({"cells": packed([0, 2, 1, 2])}, "the win just where"),
        ({"columns": [1, 0]}, "ascending"),
        ({"columns": [0, 2]}, "ascending"),
        ({"labels": ["win", "a", "b"]}, "and then win"),
        ({"names": ["1", "\x1b"]}, "control character"),
        ({"columns": [0], "cells": packed([2, 0]), "secrets": ["2"]}, "no column"),
    ],
)
def test_a_damaged_table_in_a_file_is_refused(change, message, tmp_path):
    mm.solve(higher_or_lower(2)).save(path := tmp_path / "tree.json")
    data = json.loads(path.read_text())
    path.write_text(json.dumps(data | {"game": data["game"] | change}))
    with pytest.raises(mm.StrategyFileError, match=message):
        mm.load(path)


@pytest.mark.parametrize("format", ["knuth", "lines", "leaderboard"])
def test_the_notations_refuse_a_table_by_name(format, tmp_path):
    with pytest.raises(mm.StrategyFileError, match=f"{format} cannot hold a game from a table"):
        mm.solve(higher_or_lower(3)).save(tmp_path / "tree", format=format)
    assert not list(tmp_path.iterdir())


def test_names_and_labels_stay_text_in_pictures_and_pages(tmp_path):
    strategy = mm.solve(mm.Game.from_table(lambda *_: '"</script>&', ["é\\", '<b>"x"</script>']))
    for depth in None, 2:
        strategy.save(tmp_path / "tree.dot", depth=depth)
        text = (tmp_path / "tree.dot").read_text("utf-8")
        assert r"\"</script>&amp;" in text and r"<b>\"x\"</script>" in text and r'"é\\' in text
    strategy.save(tmp_path / "tree.html")
    assert (tmp_path / "tree.html").read_text("utf-8").count("</script>") == 2


def test_the_environments():
    gymnasium = pytest.importorskip("gymnasium")
    from gymnasium.utils.env_checker import check_env

    from mastermind_fast.training import MastermindTextEnv

    game = mm.Game.from_table(lambda *pair: max(pair)[-1], [*ODD_NAMES, "x", "y" * 500], secrets=ODD_NAMES)
    env = gymnasium.make("Mastermind-v0", game=game, consistent=True, render_mode="ansi")
    check_env(env.unwrapped)
    assert gymnasium.make(type(env.spec).from_json(env.spec.to_json())).unwrapped.game == game
    env.reset(options={"secret": "York"})
    assert env.action_space == gymnasium.spaces.Discrete(12) and not env.step(11)[-1]["valid"]
    board, *_, info = env.step(game.encode("q"))
    assert info["left"] == env.unwrapped.action_masks().sum() == game.count([("q", "q")])
    assert game.from_pegs(board[1, :-1]) == game.encode("q") and env.render().endswith("q  q\n")
    assert pickle.loads(pickle.dumps(env.unwrapped)).step(game.encode("York"))[-1]["won"]

    many = gymnasium.make_vec("Mastermind-v0", 50, game=game, reward="expected-bits")
    many.reset(seed=0)
    assert np.logical_or.reduce([many.step(many.unwrapped.expert())[-1]["won"] for _ in range(10)]).all()

    text = MastermindTextEnv(game)
    for secret in ODD_NAMES:
        text.reset(options={"secret": secret})
        prompt, _, ended, _, info = text.step(f"<guess>{'y' * 500}</guess>")
        while not ended:
            prompt, _, ended, _, info = text.step(text.expert())
        assert info["won"] and prompt in text.observation_space
