"""Weights in files and on the command line."""

import json
import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from support import same_tree

import mastermind_fast as mm
from mastermind_fast.game import spec_of

WORDS = "bake\ncake\nlake\nlike\n"
JAR = mm.Game(3, 4).with_weights(colours=[4, 3, 2, 1])


def by_text(game):
    return dict(zip(game.decode(game.secrets), spec_of(game).weight_of[game.secrets].tolist(), strict=True))


def weights_from(run, tmp_path, text, *options):
    (tmp_path / "words").write_text(WORDS)
    (tmp_path / "weights").write_bytes(text if isinstance(text, bytes) else text.encode())
    ran = run("solve", "--rule", "first", "--weights", "weights", "--save", "tree.json", *options)
    return ran if ran.code else mm.load(tmp_path / "tree.json").game


@pytest.mark.parametrize(
    "text",
    [
        "cake 6\nBake 2\nthe 900\nnew york 5\nlike 1\n",
        "word,count\r\ncake,6\r\nbake,1\r\nBAKE,1\r\nlike,1\r\ntotal,9\r\n".encode("utf-16"),
        "\ufeffrank;word;frequency\n1;cake;6,0\n2;bake;2\n3;like;1\n",
        '{"cake": 6, "bake": 2.0, "like": 1, "a": 3, "\u200c": 1}',
        "   6 cake\n   2 bake\n   1 like\n",
        "cake\t600%\nbake\t2e0\nlike\t1\n",
        "word,occurrence,kind\ncake,6,noun\nbake,2,\ntotal,8,\n",
        "Uses\tWord\tDay\n6\tcake\t\n2\tbake\t\n",
        'word,uses\ncake,"6,0"\nbake,2 # a verb\n',
        "1,cake,6\n2,bake,2\n",
    ],
)
def test_frequency_files(run, tmp_path, text):
    game = weights_from(run, tmp_path, text, "--words", "words")
    assert by_text(game) == {"bake": 2, "cake": 6, "lake": 1, "like": 1}


@pytest.mark.parametrize(
    "text", ["1122 3\n1 2 3 4, 1\n", "secret,weight\n1122,3\n1234,1\n", '{"1122": 3, "1234": 1}']
)
def test_weights_of_a_board(run, tmp_path, text):
    assert weights_from(run, tmp_path, text) == mm.Game().with_weights({"1122": 3, "1234": 1})


@pytest.mark.parametrize(
    "line", ["bake -2", "bake", "bake nan", "bake inf", "bake 1e999", "bake 1,234", "bake 1 2"]
)
def test_a_bad_weight_is_refused_with_its_line(run, tmp_path, line):
    ran = weights_from(run, tmp_path, f"cake 6\n{line}\nlike 1\n", "--words", "words")
    assert ran.code == 2 and "line 2" in ran.err


@pytest.mark.parametrize("words", ["words", "weights"])
@pytest.mark.parametrize(
    "text",
    [
        "word,occurrence,day\ncake,6,\nbake,2,17\nlike,1,\n",
        "word,occurrence,day\ncake,6,\nbake,,17\n",
        "Word\tFREQcount\tCDcount\ncake\t6\t4\nbake\t2\t2\n",
        "rank;word;uses\n1;cake;6\n2;bake;2\n",
        "cake,6,4\nbake,2,2\n",
        "6,cake,4\n2,bake,17\n",
    ],
)
def test_of_several_columns_of_numbers_none_is_guessed(run, tmp_path, text, words):
    ran = weights_from(run, tmp_path, text, "--words", words)
    assert ran.code == 2 and "--column weight=" in ran.err


def test_a_column_of_weights_can_be_named(run, tmp_path):
    text = "word,occurrence,day\ncake,6,\nbake,2,17\nlike,1,\n"
    game = weights_from(run, tmp_path, text, "--words", "weights", "--column", "weight=occurrence")
    assert by_text(game) == {"bake": 2, "cake": 6, "like": 1}
    assert "--column weight=" in weights_from(run, tmp_path, "code,n,day\n1122,6,1\n").err


@pytest.mark.parametrize("form", [dict, Counter, pd.Series])
def test_only_a_zero_takes_a_secret_away(form):
    game = mm.Game.from_words(WORDS.split())
    whole, shares = {"cake": 6, "bake": 2, "like": 0}, {"cake": 0.75, "bake": 0.25}
    assert by_text(game.with_weights(form(whole))) == {"bake": 2, "cake": 6, "lake": 1}
    assert game.with_weights(form(shares)).weights.tolist() == [2**30, 3 * 2**30, 1, 1]
    assert by_text(game.with_weights(form({"cake": 0}))) == {"bake": 1, "lake": 1, "like": 1}
    assert game.with_weights(form({"cake": 2**40 - 2})).weights.tolist() == [1, 2**32, 1, 1]
    assert by_text(mm.Game(1, 3).with_weights(form({"1": 5}), colours=[2, 7, 0])) == {"1": 10, "2": 1}


@pytest.mark.parametrize("ending", ["json", "txt", "tree", "games"])
def test_a_saved_tree_finds_the_secrets_that_the_weights_lack(run, tmp_path, ending):
    (tmp_path / "words").write_text(WORDS)
    (tmp_path / "weights").write_text("cake 0.6\nbake 0.2\n")
    board, tree = ("--words", "words", "--weights", "weights"), f"saved.{ending}"
    assert run("solve", *board, "--rule", "first", "--save", tree).code == 0
    assert [mm.load(tmp_path / tree).play(word)[-1].guess for word in WORDS.split()] == WORDS.split()
    assert run("verify", tree, *board).code == 0


def test_words_match_frequencies_whose_case_is_folded_in_full():
    game = mm.Game.from_words(["große", "Grüße", "masse", "süßes", "ţării"])
    weights = {"grosse": 9, "grüsse": 7, "maße": 5, "süßes": 3, "süsses": 99, "țării": 2}
    assert game.with_weights(weights).weights.tolist() == [9, 7, 5, 3, 2]


def test_a_list_of_weights_is_refused_where_it_could_follow_two_orders():
    words = mm.Game.from_words(iter(["cake", "Bake"]))
    copied, weighed = pickle.loads(pickle.dumps(words)), words.with_weights({"cake": 2})
    for game in words, copied, weighed, mm.Game().with_secrets([5, 2]):
        for weights in [9, 1], np.array([9, 1]), pd.Series([9, 1]):
            with pytest.raises(mm.MastermindError, match="give a mapping"):
                game.with_weights(weights)
    assert by_text(words.with_weights({"cake": 9, "bake": 1})) == {"cake": 9, "bake": 1}
    for game in mm.Game.from_words(["bake", "Cake"], guesses=["able"]), mm.Game().with_secrets([2, 5]):
        assert game.with_weights([9, 1]).weights.tolist() == [9, 1]


def test_the_index_of_a_series_is_never_ignored():
    game = mm.Game(1, 3)
    assert game.with_weights(pd.Series([3, 2, 1])).weights.tolist() == [3, 2, 1]
    with pytest.raises(mm.MastermindError, match="a code's text"):
        game.with_weights(pd.Series([3, 3, 3, 2, 2, 1]).value_counts())
    with pytest.raises(mm.MastermindError, match="a number for each colour"):
        game.with_weights(colours=pd.Series({"3": 3, "2": 2, "1": 1}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no word with a weight"),
        ("word,count\n", "has no word with a weight"),
        ("word,count\n,6\n", "has no word with a weight"),
        ("lemma,uses\ncake,6\n", "--column word=NAME"),
    ],
)
def test_a_file_that_weighs_nothing(run, tmp_path, text, cause):
    assert cause in weights_from(run, tmp_path, text, "--words", "words").err


@pytest.mark.parametrize("number", ["1\xa0200", "1\u202f200,0", "1'200"])
def test_marks_that_can_only_part_thousands(run, tmp_path, number):
    game = weights_from(run, tmp_path, f"word;count\ncake;{number}\n", "--words", "words")
    assert by_text(game)["cake"] == 1200


def test_a_point_that_could_mark_thousands(run, tmp_path):
    ran = weights_from(run, tmp_path, "word;frequency\ncake;600\nbake;1.200\n", "--words", "words")
    assert ran.code == 2 and "line 3" in ran.err and "thousands" in ran.err
    for text in "word;frequency\ncake;0.6\nbake;1.2000\n", "word,frequency\ncake,0.6\nbake,1.200\n":
        bake, cake, *_ = weights_from(run, tmp_path, text, "--words", "words").weights
        assert bake / cake == pytest.approx(2)


def test_one_file_for_words_and_weights(run, tmp_path):
    (tmp_path / "list").write_text("bake 2\ncake 6\nlake 1\n")
    assert "--weights" in run("solve", "--words", "list", "--rule", "first").err
    ran = run("solve", "--words", "list", "--weights", "list", "--rule", "first", "--json")
    assert "left out" not in ran.err and ran.objects[0]["opener"] == "cake"
    assert "mass     9" in run("solve", "--words", "list", "--weights", "list", "--rule", "first").out


@pytest.mark.parametrize("text", ["1122 0.75\n1234 0.25\n", "secret,share\n1122,0.75\n1234,0.25\n"])
def test_one_file_for_secrets_and_weights(run, tmp_path, text):
    (tmp_path / "list").write_text(text)
    board = "--secrets", "list", "--weights", "list", "--json"
    [solved] = run("solve", *board, "--rule", "first", "--save", "tree.json").objects
    assert solved["average"] == run("verify", "tree.json", *board).objects[0]["average"] == 1.25


def test_common_words_fade_out_by_rank(run, tmp_path):
    game = weights_from(run, tmp_path, "cake 900\nbake 2\nlike 1\n", "--words", "words", "--common", 2)
    bake, cake, lake, like = game.weights / game.weights.max()
    assert cake == 1 and bake > 0.9 > 0.2 > like > lake > 0
    game = weights_from(run, tmp_path, "cake 900\nbake 0\n", "--words", "words", "--common", 2)
    assert list(by_text(game)) == ["cake", "lake", "like"]
    assert "goes with --weights" in run("solve", "--common", 2).err


@pytest.mark.parametrize("ending", ["json", "txt", "tree", "games"])
def test_a_saved_tree_keeps_its_weights(ending, tmp_path):
    path, strategy = tmp_path / f"saved.{ending}", mm.solve(JAR, "first")
    strategy.save(path)
    assert '"version": 3' in path.read_text()
    for loaded in mm.load(path), mm.load(path, JAR), pickle.loads(pickle.dumps(strategy)):
        assert same_tree(loaded, strategy) and (loaded.game, loaded.total) == (JAR, strategy.total)
    with pytest.raises(mm.StrategyFileError, match="other weights"):
        mm.load(path, JAR.with_weights(colours=[1, 2, 3, 4]))


def test_a_tree_without_weights_can_be_priced_under_some(run, tmp_path):
    strategy = mm.solve(mm.Game(3, 4), "first")
    strategy.save(tmp_path / "saved.json")
    total = int(strategy.guess_counts() @ JAR.weights)
    assert mm.load(tmp_path / "saved.json", JAR).total == total
    assert run("verify", "saved.json", "--colour-weights", "4,3,2,1", "--json").objects[0]["total"] == total


@pytest.mark.parametrize("weights", [[1] * 63, [0] + [1] * 63, [2**40] + [1] * 63, [1.5] * 64])
def test_false_weights_in_a_file(weights, tmp_path):
    mm.solve(JAR, "first").save(tmp_path / "saved.json")
    data = json.loads((tmp_path / "saved.json").read_text())
    data["game"]["weights"] = weights
    (tmp_path / "saved.json").write_text(json.dumps(data))
    with pytest.raises(mm.StrategyFileError, match="weights"):
        mm.load(tmp_path / "saved.json")


def test_how_weights_become_whole():
    game = mm.Game(1, 3)
    assert game.with_weights([5, 5, 5]) == game and game.weights is None
    assert game.with_weights([2.0, 2**40 - 4, 1]).weights.tolist() == [2, 2**40 - 4, 1]
    assert game.with_weights([0.5, 0.25, 0.25]).weights.tolist() == [2**31, 2**30, 2**30]
    assert game.with_weights([1e300, 1e-300, 1e300]).weights.tolist() == [2**31, 1, 2**31]
    assert game.with_weights([1, 0, 2], colours=[3, 1, 1]).weights.tolist() == [3, 2]
    assert JAR.with_secrets([0, 63]).weights.tolist() == [64, 1] and not JAR.weights.flags.writeable
    for wrong in [1, 2], [1, -1, 1], [1, np.nan, 1], [0, 0, 0], {"7": 1}, {1: 1}, "123", [1, "2", 3]:
        with pytest.raises(mm.MastermindError):
            game.with_weights(wrong)
