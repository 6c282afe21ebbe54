"""The commands on boards too large to list."""

import re

import pytest

import mastermind_fast as mm
from mastermind_fast.candidates import backtracking
from mastermind_fast.search.sampling import drawing, rule
from mastermind_fast.search.sampling.effort import Effort

WIDE, SECRET, ALL = ("-p", 20, "-c", 20), "K1J2I3H4G5F6E7D8C9BA", "123456789ABCDEFGHIJK"


@pytest.fixture(autouse=True)
def brief_counts(monkeypatch):
    monkeypatch.setattr(backtracking, "MAX_STEPS", 100_000)


def test_score(run):
    assert run("score", ALL, SECRET, *WIDE).out == "0 black, 20 white\n"


def test_assist_counts_where_it_can(run):
    history = [("11223344", (1, 2))]
    [advice] = run("assist", "-p", 8, "-c", 12, "11223344:1b2w", "--json").objects
    assert (advice["guess"], advice["left"]) == (
        mm.suggest(mm.Game(8, 12), history),
        mm.Game(8, 12).count(history),
    )
    [advice] = run("assist", *WIDE, f"{ALL}:0b20w", "--json").objects
    assert advice["left"] is None and advice["found"] > 1000
    assert "using sampled" in run("assist", *WIDE, f"{ALL}:0b20w", "--rule", "minimax").err
    [advice] = run("assist", "1122:1b0w", "--rule", "sampled", "--json").objects
    assert advice["guess"] == mm.suggest(mm.Game(), [("1122", (1, 0))], "sampled")


def test_a_dialogue_finds_a_wrong_row(run):
    typed = f"0 20\n{'1' * 20} 3 0\nfix 2 1 0\n{SECRET} 20 0\n"
    out = run("assist", *WIDE, "--opening", ALL, typed=typed).out
    assert f"{20**20:,} codes left" in out and "At least " in out and "only" not in out
    assert "No code fits." in out and f"{'1' * 20}:3b0w  <- would fit: 1b0w" in out
    assert f"Solved: the code is {SECRET}, found in 3 guesses." in out


def test_assist_says_when_it_only_found_none(run, monkeypatch):
    for module in (rule, drawing):
        monkeypatch.setattr(module, "effort_for", lambda *_: Effort(64, 10, 10, 10, 1 << 14))
    monkeypatch.setattr(backtracking, "MAX_STEPS", 10)
    assert "though there may be one" in run("assist", *WIDE, f"{ALL}:17b2w").out
    assert "though there may be one" in run("assist", *WIDE, "--consistent", typed=f"{ALL} 17 2\n").out
    refused = run("assist", *WIDE, f"{ALL}:17b2w", "--consistent")
    assert refused.code and "could not rule one out" in refused.err


def test_play(run):
    out = " ".join(run("play", *WIDE, "--seed", 1, typed=f"help\n{ALL}\n?\n\n").out.split())
    hint, secret = re.search(r"(\w{20}) fits every", out)[1], re.search(r"The code was (\w{20})", out)[1]
    black, white = mm.Game(20, 20).score(ALL, secret)
    assert f"{black} black, {white} white" in out and mm.Game(20, 20).score(ALL, hint) == (black, white)
    assert "found the code in 1 guess" in run("play", *WIDE, "--seed", 1, typed=f"{secret}\n").out


def test_evaluate(run, tmp_path, knuth):
    knuth.save(tmp_path / "knuth.json")
    results = run(
        "evaluate", "--strategy", "knuth.json", "--rule", "minimax", "--games", 50, "--json"
    ).objects
    wanted = mm.evaluate(knuth.game, knuth, 50)
    assert [one["player"] for one in results] == ["strategy", "minimax"]
    assert all((one["average"], one["error"]) == (wanted.average, wanted.error) for one in results)
    (tmp_path / "secrets.txt").write_text("1122\n3632\n")
    out = run("evaluate", "secrets.txt", "--rule", "minimax", "--max-guesses", 2).out
    assert re.search(r"minimax +1.0000 +- +1 +1 ", out) and "2 games" in out
    (tmp_path / "wide.txt").write_text(SECRET)
    [lost] = run("evaluate", "wide.txt", *WIDE, "--max-guesses", 1, "--json").objects
    assert (lost["player"], lost["average"], lost["guess_counts"]) == ("sampled", None, [-1])
    assert "drop --games" in run("evaluate", "secrets.txt", "--games", 5).err


@pytest.mark.parametrize(
    "command", ["solve", "optimal", "openers", "puzzle", "evaluate --rule entropy", "solve --secret " + ALL]
)
def test_other_commands_name_those_that_work(run, command):
    ran = run(*command.split(), *WIDE)
    assert ran.code == 2 and "`assist`" in ran.err
