"""`review --csv` and `--json`: a row for each move, which joins to the log's own columns."""

import csv
import io
import json

import pandas as pd
import pytest

import mastermind_fast as mm

LOG = """player,game,guess,black,white,cost,turn,skill
ann,1,1122,1,0,-0.5,0,low
bob,1,1234,1,1,2,0,high
ann,1,3632,4,0,1e-3,1,low
"""
BY_TWO = "--column", "game=player,game"


def review(run, log, *options):
    return run("review", "-", "--effort", "bits", *options, typed=log)


def rows_of(ran):
    return list(csv.DictReader(io.StringIO(ran.out)))


def as_objects(log):
    return "\n".join(map(json.dumps, csv.DictReader(io.StringIO(log))))


@pytest.mark.parametrize("log", [LOG, as_objects(LOG)])
def test_each_move_has_its_own_cells_of_the_log(run, log):
    table = pd.read_csv(io.StringIO(review(run, log, "--csv", *BY_TWO).out))
    assert table[["game", "turn", "guess", "black", "white", "cost"]].values.tolist() == [
        ["ann, 1", 1, 1122, 1, 0, -0.5],
        ["ann, 1", 2, 3632, 4, 0, 0.001],
        ["bob, 1", 1, 1234, 1, 1, 2.0],
    ]
    assert table[["player", "log_game", "log_turn", "log_skill"]].values.tolist()[1] == ["ann", 1, 1, "low"]
    moves = mm.review(mm.Game(), [("1122", (1, 0)), ("3632", (4, 0))], effort="bits")
    objects = review(run, log, "--json", *BY_TWO).objects
    for name in ("before", "is_candidate", "expected_bits", "skill"):
        assert table[name].tolist()[:2] == pytest.approx([getattr(move, name) for move in moves])
        assert table[name].tolist() == pytest.approx([one[name] for one in objects])
    assert set(table) - set(objects[0]) == {"black", "white"} and table.guesses_lost.isna().all()


def test_the_rows_are_a_log_again(run):
    first = review(run, LOG, "--csv", *BY_TWO)
    again = rows_of(review(run, first.out, "--csv"))
    assert [row["after"] for row in again] == [row["after"] for row in rows_of(first)]


def test_one_game_and_groups_have_rows_too(run):
    [row] = rows_of(review(run, "1122 1 0", "--csv"))
    assert (row["game"], row["turn"], row["feedback"], row["after"]) == ("", "1", "1b0w", "256")
    groups = rows_of(review(run, LOG, "--csv", "--by", "player", *BY_TWO))
    assert [(row["group"], row["wins"]) for row in groups] == [("ann", "1"), ("bob", "0")]
    assert "not both" in review(run, LOG, "--csv", "--json").err


def test_what_a_spreadsheet_would_run_stays_text(run):
    cells = ["=1+1", "+A1", "-1+2", "@SUM(A1)", " \t=1", "-2.5", "a\x1b[2J", None, float("nan")]
    turn = {"guess": "1122", "feedback": "--Y-"}
    log = "\n".join(json.dumps({"game": f"={n}", **turn, "=x": cell}) for n, cell in enumerate(cells))
    rows = rows_of(review(run, log, "--csv", "--scoring", "wordle"))
    assert [row["'=x"] for row in rows] == [f"'{cell}" for cell in cells[:5]] + ["-2.5", r"a\x1b[2J", "", ""]
    assert (rows[0]["game"], rows[0]["feedback"]) == ("'=0", "'--Y-")


def test_several_columns_name_a_game(run):
    log = 'a,b,guess,feedback\n"x, y",z,1122,1b0w\nx,"y, z",1122,0b0w\n'
    names = [one["game"] for one in review(run, log, "--json", "--column", "game=a,b").objects]
    assert names == ['"x, y", z', 'x, "y, z"']
    assert "no column named 'c'" in review(run, log, "--column", "game=a,c").err
    assert "no name" in review(run, log + "x,,1122,0b0w\n", "--column", "game=a,b").err
    [one] = review(run, '"a,b",guess,feedback\nq,1122,1b0w', "--json", "--column", "game=a,b").objects
    assert one["game"] == "q"


def test_a_bad_game_loses_no_other(run):
    ran = review(run, LOG + "cy,1,1127,0,0,0,0,low\n", "--csv", *BY_TWO)
    assert (ran.code, len(rows_of(ran))) == (1, 3) and "'cy, 1'" in ran.err
    chats = [[{"role": role, "content": "1122"}] for role in ("assistant", "robot", "assistant")]
    log = "\n".join(json.dumps({"secret": "3632", "messages": chat}) for chat in chats)
    ran = run("review", "-", "--replies", "--csv", typed=log)
    assert (ran.code, [row["game"] for row in rows_of(ran)]) == (1, ["line 1", "line 3"])


def test_replies_keep_their_secret_and_their_turn(run):
    log = "model,run,turn,secret,reply\nm,1,0,3632,no idea\nm,1,1,3632,I say 1122\n"
    rows = rows_of(run("review", "-", "--replies", "--csv", "--column", "game=model,run", typed=log))
    wanted = [("m", "3632", "1", "0", "False", ""), ("m", "3632", "2", "1", "True", "1")]
    names = "model", "secret", "turn", "log_turn", "valid", "black"
    assert [tuple(map(row.get, names)) for row in rows] == wanted
