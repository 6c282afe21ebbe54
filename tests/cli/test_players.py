"""--player, and comparing on the command line."""

import re
import sys

import pytest

import mastermind_fast as mm

BOARD = "-p", 3, "-c", 4
MINE = """
import mastermind_fast as mm
game = mm.Game(3, 4)
print("loading")
def guess(history):
    print("thinking")
    return game.decode(game.candidates(history)[0])
def boards(histories):
    return guess(next(one for one in histories if not one or one[-1][1] != (3, 0)))
def stuck(history):
    return "111"
"""


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "script.py").write_text("raise SystemExit(3)")
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("mine", None)


def test_evaluate_shows_the_differences(run, tmp_path):
    command = "evaluate", *BOARD, "--rule", "minimax", "--player", "mine:guess"
    assert re.search(r"less minimax.*\n.*\nmine:guess +\+0.5312 +0.0000", run(*command).out)
    _, row = run(*command, "--games", 50, "--json", "--plot", "both.svg").objects
    found = mm.compare(mm.Game(3, 4), {"a": "first", "b": "minimax"}, 50)
    assert (row["difference"], row["difference_error"]) == found.difference("a", "b")
    assert "<svg" in (tmp_path / "both.svg").read_text("utf-8")
    assert run(*command, "--games", 1, "--json").objects[1]["difference_error"] is None


def test_evaluate_on_several_boards(run):
    command = "evaluate", *BOARD, "--boards", 2, "--games", 5, "--player", "mine:boards", "--json"
    assert [(one["player"], one["failures"]) for one in run(*command).objects] == [("mine:boards", 0)]
    assert [one["player"] for one in run(*command, "--across").objects] == ["across 2 boards", "mine:boards"]


def test_solve_saves_a_players_tree(run, tmp_path):
    command = "solve", *BOARD, "--player", "mine:guess"
    [figures] = run(*command, "--save", "mine.json", "--json").objects
    assert (figures["player"], figures["total"], mm.load(tmp_path / "mine.json").total) == (
        "mine:guess",
        250,
        250,
    )
    assert run(*command, "--save", "-", "--format", "json").out == (tmp_path / "mine.json").read_text("utf-8")
    assert re.search(
        r"random +\d+.*\nmine:guess +111 +250", run(*command, "--rule", "random", "--seed", 2).out
    )
    assert [one["guess"] for one in run(*command, "--secret", "112", "--json").objects] == ["111", "112"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate --player mine", "module:function"),
        ("evaluate --player mine.py:guess", "module:function"),
        ("evaluate --player yours:guess", "No module named 'yours'"),
        ("evaluate --player mine:other", "no attribute 'other'"),
        ("evaluate --player mine:game", "is no function"),
        ("evaluate --player script:guess", "SystemExit: 3"),
        ("evaluate --across", "goes with --boards"),
        ("solve --player mine:stuck", "after 111:0b0w: the player returned '111'"),
        ("solve --player mine:guess --rule first --save a.json", "one --rule or --player"),
        ("solve --player mine:guess --seed 1", "seed"),
        ("solve --player mine:guess --checkpoint a.db", "checkpoint"),
        ("solve --save -", "standard output"),
        ("solve --plot -", "standard output"),
    ],
)
def test_errors(line, message, run):
    ran = run(*line.split(), *BOARD)
    assert (ran.code, ran.out) == (2, "") and message in ran.err
