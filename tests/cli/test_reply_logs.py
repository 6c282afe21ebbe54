"""`review --replies`"""

import csv
import io
import json
import pickle

import pytest

import mastermind_fast as mm
from mastermind_fast.formats.replies import reader_of
from mastermind_fast.game import spec_of

LOG = """player,game,secret,reply
ann,1,3632,"# Thoughts
I say ""1122"", as Knuth does"
ann,1,3632,no idea
ann,1,3632,<guess>3632</guess>
bob,2,1111,1127
"""


ROWS = list(csv.DictReader(io.StringIO(LOG)))
CHAT = [
    {"role": "system", "content": "Reply like <guess>3632</guess>"},
    {"role": "assistant", "content": "<guess>1122</guess>"},
    {"role": "user", "content": [{"type": "text", "text": "Is it 3632?"}]},
    {"role": "assistant", "content": [{"type": "text", "text": "Yes."}, {"type": "text", "text": "3632"}]},
]


def review(run, log, *options):
    return run("review", "-", "--replies", *options, typed=log)


@pytest.mark.parametrize(
    "log",
    [
        LOG,
        LOG.replace("\n", "\r\n").encode("utf-16"),
        "sep=;\n" + LOG.replace(",", ";"),
        "Replies\n\n# made on Monday, by hand\n" + LOG.replace("bob,", "# and now, bob\nbob,"),
        json.dumps(ROWS),
        "```jsonl\n# a run\n" + "\n// next\n".join(map(json.dumps, ROWS)) + "\n```",
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        '{"game": 1, "secret": 3632, "replies": ["1122", null, "3632"]}\n\n'
        '{"game": 2, "secret": "1111", "reply": null}',
    ],
    ids=[
        "CSV",
        "UTF-16",
        "semicolons",
        "title",
        "array",
        "comments",
        "indented array",
        "indented objects",
        "JSON lines",
    ],
)
def test_invalid_moves_are_counted(run, log):
    ran = review(run, log, "--json")
    assert ran.code == 0
    moves = [(move["game"], move["guess"], move["left"]) for move in ran.objects]
    assert moves == [("1", "1122", 256), ("1", None, 256), ("1", "3632", 1), ("2", None, 1296)]


def test_games_are_summed_up(run):
    ann, bob = review(run, LOG, "--by", "Player", "--json").objects
    assert [ann[key] for key in ("group", "games", "wins", "moves", "invalid")] == ["ann", 1, 1, 3, 1]
    assert (bob["invalid"], bob["gained_bits"]) == (1, 0)
    assert review(run, LOG).out.splitlines()[3].split()[:5] == ["1", "1", "1", "3", "1"]
    assert "Invalid moves: 1 of 3." in review(run, LOG.rpartition("bob")[0]).out


def test_feedback_serves_in_place_of_a_secret(run):
    log = "game,text,bulls,cows\na,1122,1,0\na,oops,,\na,Try 1344,0,1\nb,1122,0,0\nb,1111,1,0\nc,1122,,\n"
    ran = review(run, log, "--json", "--column", "reply=text")
    assert [move["left"] for move in ran.objects] == [256, 256, 44]
    assert ran.code == 1
    assert "game 'b': no code fits" in ran.err
    assert "game 'c': standard input, line 7, 'c,1122,,': this guess needs its feedback" in ran.err


def test_the_secret_may_be_an_option(run):
    assert review(run, "reply\nI say 1122\n", "--secret", "3632", "--json").objects[0]["left"] == 256
    assert "not that of --secret" in review(run, LOG, "--secret", "3632").err


def games_of(ran):
    assert ran.code == 0, ran.err
    games = {}
    for move in ran.objects:
        games.setdefault(move["game"], []).append(move["guess"])
    return list(games.values())


@pytest.mark.parametrize("column", ["completion", "replies", "messages", "response"])
def test_the_assistants_messages_are_the_replies(run, column):
    rows = [{"secret": "3632", column: chat} for chat in (CHAT[:2], CHAT, CHAT)]
    table = io.StringIO()
    csv.writer(table).writerows([["secret", column], *(["3632", json.dumps(row[column])] for row in rows)])
    for log in ("\n".join(map(json.dumps, rows)), json.dumps(rows), table.getvalue()):
        assert games_of(review(run, log, "--json")) == [["1122"], ["1122", "3632"], ["1122", "3632"]]


@pytest.mark.parametrize(
    "reply",
    [
        5,
        True,
        {"text": "1122"},
        [1, 1, 2, 2],
        ["1", "1"],
        [{"role": "bot", "content": "1122"}],
        [{"role": "assistant"}],
        [{"role": "assistant", "content": 1122}],
        [CHAT[1], "1122"],
        str(CHAT),
    ],
)
def test_a_reply_of_another_shape_is_an_error_that_names_its_line(run, reply):
    rows = [json.dumps({"secret": "1122", "reply": one}, indent=1) for one in ("1122", reply)]
    ran = review(run, "\n".join(rows), "--json")
    assert (bool(ran.code), ran.out) == (True, "")
    assert "line 5," in ran.err


@pytest.mark.parametrize(
    ("log", "games"),
    [
        ("secret,reply\n3632,1122\n3632,3632\n3632,1344\n3632,3632\n", [["1122", "3632"], ["1344", "3632"]]),
        ("feedback,reply\n1 0,1122\n4 0,3632\n4 0,1344\n", [["1122", "3632"], ["1344"]]),
        (
            "secret,turn,reply\n3632,1,1122\n3632,2,1344\n3632,1,1111\n3632,1,no\n",
            [["1122", "1344"], ["1111"], [None]],
        ),
        ("secret,turn,reply\n3632,0,1122\n3632,1,1344\n3632,0,1111\n", [["1122", "1344"], ["1111"]]),
        ("game,secret,turn,reply\na,3632,1,no\na,3632,1,1122\n", [[None, "1122"]]),
    ],
)
def test_a_win_ends_a_game_and_so_does_a_turn_that_starts_again(run, log, games):
    assert games_of(review(run, log, "--json")) == games


def test_a_name_is_one_however_its_accents_are_stored(run):
    log = "player,game,secret,reply\nZo\xeb,\xe9\uff11,3632,1122\nZoe\u0308,e\u03011,3632,3632\n"
    [player] = review(run, log, "--by", "player", "--json").objects
    assert (player["games"], player["wins"]) == (1, 1)


def test_no_part_of_a_reply_is_taken_for_a_comment_or_a_program(run):
    replies = ["# 1122", "so # 1122", 'a "b" # 1122\nleft = [x]', "a,b\nc,d\n\n# 1122"]
    for order in (1, -1):
        table = io.StringIO()
        csv.writer(table).writerows(
            row[::order] for row in [["reply", "secret"], *([one, "3632"] for one in replies)]
        )
        assert games_of(review(run, table.getvalue(), "--json")) == [["1122"] * 4]


def test_json_is_read_across_its_chunks_and_without_replies_too(run):
    rows = [{"game": n, "guess": "1122", "black": 1, "white": 0, "note": "x" * 9000} for n in range(40)]
    for options in (["--replies"], ["--effort", "bits"]):
        assert (
            games_of(run("review", "-", "--json", *options, typed=json.dumps(rows, indent=1)))
            == [["1122"]] * 40
        )


def test_a_code_in_braces_is_no_json(run):
    assert (
        run("review", "-", "--json", "--effort", "bits", typed="{1 1 2 2} 1 0").objects[0]["guess"] == "1122"
    )


def test_replies_after_a_win_get_a_notice(run):
    ran = review(run, "game,secret,reply\n1,1122,1122\n1,1122,3344\n", "--json")
    assert (ran.code, [move["valid"] for move in ran.objects]) == (0, [True, False])
    assert "In 1 game, replies follow the win" in ran.err
    assert "follow the win" not in review(run, LOG).err


def test_a_long_reply_is_read_whole(run):
    reply = "so " * 100_000 + "<guess>1122</guess>"
    for log in (f"secret,reply\n1122,{reply}\n", json.dumps({"secret": "1122", "reply": reply})):
        assert review(run, log, "--json").objects[0]["won"]


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        ("", [], "has no replies"),
        ("secret,text\n1122,hi\n", [], "needs a column named reply"),
        ("reply\n1122\n", [], "a column named secret"),
        ('{"reply": "1122"}', [], "--column secret=NAME"),
        ("secret,turn,reply\n1122,3,a\n1122,2,b\n", [], "turn 2 follows turn 3"),
        ("secret,reply\n1122,a,b\n", [], "line 2, '1122,a,b': too many cells"),
        ('secret,reply\n1122,"open\n1122,more\n', [], "a quote is never closed"),
        ("game,secret,reply\n1,1122,a\n1,3344,b\n", [], "'secret' is not the same"),
        ("game,secret,reply\n1,1122,a\n,1122,b\n", [], "which is no name"),
        ("game,secret,reply\n#REF!,1122,a\n", [], "which is no name"),
        ('{"game": NaN, "secret": "1122", "reply": "a"}', [], "which is no name"),
        ("secret,reply\n1127,a\n", [], "not one of"),
        ("secret,reply,feedback\n3632,1122,0b0w\n", [], "gets 1b0w from the secret 3632, not 0b0w"),
        ('{"secret": "1122", "reply": "a"}\n{', [], "line 2, '{': this is no whole JSON object"),
        ("[{}]", [], "expected reply and secret"),
        (LOG, ["--by", "team"], "no column 'team'"),
        (LOG, ["--effort", "exact"], "cannot take --effort exact"),
        (LOG, ["--hard"], "hard mode needs"),
    ],
)
def test_faulty_logs_are_named(run, log, options, message):
    ran = review(run, log, *options)
    assert ran.code
    assert message in ran.err


def test_the_column_of_turns_may_have_another_name(run):
    log = "secret,step,reply\n3632,1,1122\n3632,1,1111\n"
    assert games_of(review(run, log, "--json")) == [["1122", "1111"]]
    assert games_of(review(run, log, "--json", "--column", "turn=step")) == [["1122"], ["1111"]]


def test_a_program_reads_a_log_with_its_other_columns(tmp_path):
    path, game = tmp_path / "log", mm.Game()
    for log in (LOG, json.dumps([row | {"prompt": "x" * 2000, "tools": []} for row in ROWS])):
        path.write_text(log)
        ann, bob = pickle.loads(pickle.dumps(mm.read.replies(game, path)))
        assert (ann.name, ann.secret, ann.fault) == ("1", "3632", None)
        assert ann.history == [("1122", (1, 0)), (None, None), ("3632", (4, 0))]
        assert (ann.columns, bob.columns) == ([{"player": "ann"}] * 3, [{"player": "bob"}])
    path.write_text("game,try,feedback,Seconds\na,1122,1b0w,9\nb,112,0b0w,8\na,1344,0b1w,7\n")
    good, bad = mm.read.games(game, path, columns={"guess": "try"})
    assert (good.history, good.columns[1]) == ([("1122", (1, 0)), ("1344", (0, 1))], {"Seconds": "7"})
    assert isinstance(bad.fault, mm.InvalidCodeError)
    assert "line 3" in str(bad.fault)


def test_a_game_with_no_name_hides_no_other(run):
    rows = [{"guess": "1122", "feedback": "1b0w"}, {"game": "a", "guess": "1234", "feedback": "0b0w"}]
    ran = run("review", "-", "--json", "--effort", "bits", typed=json.dumps(rows))
    assert games_of(ran) == [["1122"], ["1234"]]


@pytest.mark.parametrize(
    ("reply", "told"), [("Either 1122 or 3344 would do", "names no guess"), ("No idea", "holds no code")]
)
def test_a_reply_is_told_what_it_lacks(reply, told):
    with pytest.raises(mm.InvalidCodeError, match=told):
        reader_of(spec_of(mm.Game())).read(reply)
