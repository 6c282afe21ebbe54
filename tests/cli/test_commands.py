import csv
import io
import sys
from pathlib import Path

import pytest
from support import ROOT, RULES

import mastermind_fast as mm
from mastermind_fast.cli.commands import mastermind
from mastermind_fast.formats import inputs

SAVED = ROOT / "tests" / "data" / "version-1.json"


def test_solve(run):
    ran = run("solve")
    assert ran.out.split()[8:16] == ["opener", "1122", "total", "5801", "average", "4.4761", "worst", "5"]
    assert ran.out.splitlines()[-1].split()[:2] == ["5", "694"]
    assert run("solve", "--json").objects == [
        {
            "rule": "minimax",
            "opener": "1122",
            "total": 5801,
            "average": 5801 / 1296,
            "worst": 5,
            "distribution": [1, 6, 62, 533, 694],
        }
    ]


@pytest.mark.parametrize(
    ("line", "totals"),
    [
        ("solve --rule entropy --rule most-parts", [5722, 5668]),
        ("solve --rule first --opening 1122,3344 --opening 5566", [7126]),
        ("solve --consistent --workers 1 --symbols RGBYOP", [5828]),
        ("solve -p 5 --colors 8 --opening 11223", [183775]),
        ("solve --game bulls-and-cows", [27139]),
        ("solve --game bulls-and-cows -c 9", [15311]),
        ("solve --no-repeats --symbols 1,2,3,4,5,6,7,8,9", [15311]),
        ("solve --history 1122:0b4w", [1]),
        ("optimal --max-guesses 5 --memory 10M", [5626]),
        ("openers", [5801, 5803, 5803, 5905, 6564]),
    ],
)
def test_totals(run, line, totals):
    assert [found["total"] for found in run(*line.split(), "--json").objects] == totals


@pytest.mark.parametrize(
    "line",
    [
        *(f"{name} --help" for name in ["", *mastermind.commands]),
        " --rule ".join(["solve", *RULES]),
        "solve --secret 3632",
        "optimal --objective tail --width 1",
        "openers",
        "review -",
        "assist",
        "play",
        "flip --size 26",
    ],
)
def test_output_fits_a_plain_terminal(run, line):
    ran = run(*line.split(), typed="1122 1 0\n1344 0 1\n1111 3 0\n" if line == "assist" else "1122 1 0\n")
    assert ran.code == 0
    assert 0 < max(map(len, ran.out.splitlines())) <= 80
    assert "\x1b" not in ran.out


@pytest.mark.parametrize("more", [[], ["--save", "tree.json"]])
def test_one_secret(run, more):
    turns = run("solve", "--secret", "3 6 3 2", "--json", *more).objects
    assert [turn["guess"] for turn in turns] == ["1122", "1344", "3526", "1462", "3632"]


def test_score_speaks_the_games_language(run):
    assert run("score", "1234", "1325").out == "1 black, 2 white\n"
    assert run("score", "0123", "0231", "--game", "bulls-and-cows").out == "1 bull, 3 cows (1A3B)\n"
    assert run("score", "1,1,2,2", "1234", "--json").objects == [
        {"guess": "1122", "secret": "1234", "black": 1, "white": 1}
    ]


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("score 1123 1234 --no-repeats", 2, "repeats '1'"),
        ("score 0123 1234 --game bulls-and-cows --no-leading-zero", 2, "leading zero"),
        ("solve -p 11", 2, "from 1 to 10"),
        ("solve -p 10 -c 35", 2, "listing stops"),
        ("solve --rule best", 2, "best"),
        ("solve --save tree.xml", 2, "format"),
        ("solve --save a.json --rule first --rule random", 2, "one --rule"),
        ("optimal --checkpoint a.txt --save a.txt", 2, "replace an input"),
        ("solve --plot absent/a.png", 2, "folder"),
        ("solve --words absent", 2, "No such file"),
        ("solve --words absent -c 3", 2, "drop --colours"),
        ("optimal --max-guesses 4", 1, "within 4 guesses"),
        ("optimal --memory lots", 2, "500M"),
        ("assist 1122:1B", 2, "1b0w"),
        ("assist 1122:00 3345:11 3636:02 1144:30", 1, "row 4 (1144:3b0w) would fit with 0b1w or 1b1w"),
        ("flip --size 27", 2, "from 1 to 26"),
        ("frobnicate", 2, "No such command"),
    ],
)
def test_errors(run, line, code, message):
    ran = run(*line.split())
    assert (ran.code, ran.out) == (code, "")
    assert message in ran.err
    assert list(Path().iterdir()) == []


def test_save_verify_and_convert(run):
    run("optimal", "--save", "best.txt")
    assert run("verify", "best.txt", "--save", "best.json").code == 0
    assert (
        run(
            "verify", "-", "--json", typed=run("verify", "best.json", "--save", "-", "--format", "knuth").out
        ).objects[0]["total"]
        == 5625
    )
    assert run("verify", "-", typed="9(12)").code == 1
    assert run("verify", "-", typed="9(12").code == 2


def test_words_go_through_every_command(run):
    Path("words").write_text("Bake\ncake\nlake\ncafé\nundo\nnoon\npie\n")
    board = ["--words", "words", "-p", "4", "--no-repeats"]
    assert run("optimal", *board, "--save", "tree.json", "--json").objects[0]["proven"]
    assert run("batch", "-", "--strategy", "tree.json", "--json", typed="CAFÉ").objects[0]["secret"] == "café"
    assert len(run("openers", *board, "--json").objects) == 5
    assert "3A0B" in run("review", "-", *board, typed="undo 0 0\nbake 3 0").out
    assert "the code is undo" in run("assist", *board, typed="undo\n4 0\n").out
    assert "not in this game's list" in run("play", *board, typed="cale\n").out


@pytest.mark.parametrize("line", ["solve --rule first --rule minimax", "openers --symbols $_^"])
def test_plots(run, line):
    assert run(*line.split(), "--plot", "picture.png").code == 0
    assert Path("picture.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_without_matplotlib(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install matplotlib" in run("solve", "--plot", "a.png").err


def test_batch(run, monkeypatch):
    monkeypatch.setattr(inputs, "CHUNK", 2)
    assert run("batch", "-", typed="3632\n1 1 2 2\n3632").out.splitlines() == [
        "secret,guess_count,guess_1,guess_2,guess_3,guess_4,guess_5",
        "3632,5,1122,1344,3526,1462,3632",
        "1122,1,1122,,,,",
        "3632,5,1122,1344,3526,1462,3632",
    ]
    assert run("batch", "-", "--game", "bulls-and-cows", "--json", typed="0123").objects == [
        {"secret": "0123", "guess_count": 1, "guesses": ["0123"]}
    ]


def test_batch_loses_nothing(run, monkeypatch):
    monkeypatch.setattr(inputs, "CHUNK", 2)
    Path("in").write_text("1111\n2222\n3333\n7777\n")
    Path("out").write_text("old")
    assert "line 4, '7777'" in run("batch", "in", "-o", "out").err
    assert "replace an input" in run("batch", "in", "-o", "in").err
    assert "drop --rule" in run("batch", "in", "--strategy", SAVED, "--rule", "first").err
    assert (sorted(path.name for path in Path().iterdir()), Path("out").read_text()) == (["in", "out"], "old")


def test_batch_writes_no_formula_and_reads_its_own_output(run):
    board = ["-p", "2", "--symbols", '=@"#']
    out = run("batch", "-", *board, typed='=@\n"#\n##\n').out
    assert [row[0] for row in csv.reader(io.StringIO(out))] == ["secret", "'=@", '"#', "##"]
    assert run("batch", "-", *board, typed=out).out == out


def test_assist_answers_once(run):
    assert run("assist", "1122:10", "1344:0b1w", "3526:1A2B", "--rule", "knuth", "--json").objects == [
        {
            "guess": "1462",
            "left": 7,
            "candidates": ["3632", "3662", "4562", "4625", "5532", "6425", "6623"],
            "source": "rule",
            "solved": False,
        }
    ]


@pytest.mark.parametrize(("pegs", "colours", "turn"), [(4, 6, "1122:1b0w"), (6, 9, "112234:1b1w")])
def test_assist_has_the_default_of_suggest(run, pegs, colours, turn):
    board, history = ("-p", pegs, "-c", colours), [tuple(turn.split(":"))]
    [advice], [knuth] = (
        run("assist", *board, turn, "--json", *rule).objects for rule in ([], ["--rule=knuth"])
    )
    assert advice["guess"] == mm.suggest(mm.Game(pegs, colours), history) != knuth["guess"]


def test_a_word_with_no_list_is_told_how_to_get_one(run):
    assert "--words" in run("review", "crane:--Y--").err
    assert "--words" in run("assist", typed="crane --Y--\n").out


def test_assist_follows_a_strategy_and_then_the_rule(run):
    mm.solve(mm.Game(), "first").save("tree.json")
    found = run("assist", "--strategy", "tree.json", "--json", typed="0 0\n3456 1 1\nu\nu\n").objects
    assert [advice["source"] for advice in found] == ["strategy", "strategy", "rule", "strategy", "strategy"]
    assert [advice["guess"] for advice in found[:2] + found[3:]] == ["1111", "2222", "2222", "1111"]


def test_review_marks_estimates(run):
    assert "~" in run("review", "-", "-p", "5", "-c", "8", typed="11111 0 0").out
    assert run("review", "-", "--json", typed="1123 4 0").objects[0]["guesses_lost"] == 0


def test_play_on_a_board_too_large_to_list(run):
    typed = "?\n123456789A\nBCDEFGHIJK\nLMNOPQRSTU\n?\n1111111111\n"
    out = run("play", "-p", "10", "-c", "35", "--seed", "1", "--max-guesses", "4", typed=typed).out
    assert "1111111111 fits every answer" in out
    assert out.count("fits every answer") == 2
    assert "No guesses left" in out
