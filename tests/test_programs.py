"""Whatever a command does, a program does in a few lines."""

import json
import pickle
from pathlib import Path

import pytest

import mastermind_fast as mm
from mastermind_fast.cli.commands import mastermind
from mastermind_fast.model.hard_mode import HARD_RULE
from mastermind_fast.model.spec import MAX_BOARDS

GAME = mm.Game(2, 3)


def test_columns_are_for_one_file_unless_they_are_shared(tmp_path):
    named, plain = tmp_path / "named", tmp_path / "plain"
    named.write_text("nr,w,n\n1,cat,3\n2,dog,1\n")
    plain.write_text("owl\nhen\n")
    game = mm.Game.from_words(mm.read.words(named, columns={"word": "w"}))
    assert mm.read.weights(game, named, columns={"word": "w", "weight": "n"}) == {"cat": 3, "dog": 1}
    assert game.decode(mm.read.secrets(game, named, columns={"secret": "w"})) == ["cat", "dog"]
    with pytest.raises(mm.MastermindError, match="no file has a header with 'w'"):
        mm.read.words(plain, columns={"word": "w"})
    shared = mm.read.Columns({"word": "w"})
    assert mm.read.words(plain, columns=shared) == ["owl", "hen"]
    assert mm.read.words(named, columns=shared) == ["cat", "dog"]
    shared.check()


@pytest.mark.parametrize("columns", ["word=w", {"colour": "w"}, {"word": 3}, {"word": "w", "weight": "W"}])
def test_bad_columns_are_refused_before_the_file_is_read(columns):
    with pytest.raises(mm.MastermindError, match=r"a mapping|word=NAME|second time"):
        mm.read.words("missing", columns=columns)


def test_common_gives_the_weights_of_the_command(run):
    Path("weights").write_text("11 90\n12 50\n13 7\n21 2\n")
    run("solve", "-p2", "-c3", "--weights", "weights", "--common", 2, "--save", "tree.json")
    weights = mm.read.weights(GAME, "weights")
    assert mm.load("tree.json").game == GAME.with_weights(weights, common=2) != GAME.with_weights(weights)
    for arguments in ({"common": 2}, {"weights": weights, "common": 0}):
        with pytest.raises(mm.MastermindError, match="common"):
            GAME.with_weights(**arguments)


def test_words_without_repeats():
    game = mm.Game.from_words(["cat", "eel"], guesses=["owl", "bee"], repeats=False)
    assert (game.decode(range(len(game))), game.decode(game.secrets)) == (["cat", "owl"], ["cat"])
    game = mm.Game.from_words(["cat", "eel"], guesses=["bee"], repeats=False, guess_repeats=True)
    assert (len(game), game.decode(game.secrets)) == (3, ["cat"])
    with pytest.raises(mm.MastermindError, match="no words without repeats"):
        mm.Game.from_words(["eel"], repeats=False)


def test_a_board_without_a_leading_zero():
    game = mm.Game(2, symbols="01", leading_zero=False)
    assert game.decode(game.secrets) == ["10", "11"]


def test_a_tree_under_other_weights():
    strategy = mm.solve(GAME, history=[("11", (1, 0))])
    weighted = strategy.with_game(GAME.with_weights({"12": 5}))
    assert (weighted.history, GAME.decode(weighted.secrets)) == ([("11", (1, 0))], ["12", "13", "21", "31"])
    assert (strategy.mass, weighted.mass) == (4, 8)
    assert weighted.total == strategy.total + 4 * len(strategy.play("12"))
    for game, fault in ((mm.Game(2, 4), "other codes"), (GAME.with_secrets([1]), "'13', which is no secret")):
        with pytest.raises(mm.MastermindError, match=fault):
            strategy.with_game(game)


def test_the_games_of_many_secrets(tmp_path):
    strategy, path = mm.solve(GAME), tmp_path / "games"
    strategy.save_games(path, json=True)
    games = [json.loads(line)["guesses"] for line in path.read_text().splitlines()]
    assert games == [[turn.guess for turn in strategy.play(text)] for text in GAME.decode(GAME.secrets)]
    strategy.save_games(path, [])
    assert path.read_text() == (header := "secret,guess_count,guess_1,guess_2,guess_3,guess_4\n")
    with pytest.raises(mm.InvalidCodeError):
        strategy.save_games(path, iter([[0], [9]]))
    assert path.read_text() == header


def test_a_certificate_is_held_to_a_game_and_keeps_its_statement(tmp_path):
    mm.optimal(GAME, certificate=(path := tmp_path / "proof"))
    assert mm.read.is_certificate(path)
    best = mm.check_certificate(path, GAME)
    assert str(best.total) in best.statement == pickle.loads(pickle.dumps(best)).statement
    assert best.with_game(GAME.with_weights({"12": 5})).statement is None
    for game, fault in ((mm.Game(2, 4), "is not about"), (GAME.with_weights({"12": 5}), "other weights")):
        with pytest.raises(mm.StrategyFileError, match=fault):
            mm.check_certificate(path, game)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: mm.plots.distributions({}, "a.svg"),
        lambda: mm.plots.distributions([GAME], "a.svg"),
        lambda: mm.plots.partitions(GAME, [], "a.svg"),
        lambda: mm.plots.partitions(GAME, "12", "a.svg"),
        lambda: mm.plots.partitions(GAME, ["12"], "a.txt"),
    ],
)
def test_a_picture_of_nothing_is_refused(draw):
    with pytest.raises(mm.MastermindError):
        draw()


def test_the_options_say_what_the_library_does():
    options = {option.name: option for option in mastermind.commands["play"].params}
    assert HARD_RULE in options["hard"].help
    assert options["boards"].type.max == MAX_BOARDS
