"""Reviewing a game from its secret, or from a pasted share text."""

import os
import sys
from pathlib import Path

import pytest

import mastermind_fast as mm
from mastermind_fast.formats.files import reading

ANSWERS = ["crane", "crate", "grace", "guess", "slate", "trace", "piano"]
GAME = mm.Game.from_words(ANSWERS, guesses=["guano"], scoring="wordle")
WORDLE = "--words", "answers", "--guesses", "guesses", "--scoring", "wordle", "--effort", "bits"
PLAYED = "slate", "grace", "crane"
HISTORY = [(guess, GAME.score(guess, "crane")) for guess in PLAYED]
ROWS = "⬛⬛🟩⬛🟩", "⬛🟩🟩🟨🟩", "🟩🟩🟩🟩🟩"
GRID, GUESSES = "\n".join(ROWS), "\n".join(PLAYED)
SHARE = f"Wordle 1,234 3/6\n\n{GRID}\n"
SLACK = {
    ord("⬛"): ":black_large_square:",
    ord("🟨"): ":large_yellow_square:",
    ord("🟩"): ":large_green_square:",
}
DISCORD = {ord("⬛"): ":white_large_square: ", ord("🟨"): ":blue_square: ", ord("🟩"): ":orange_square: "}
BESIDE = "\n".join(map("{} {}".format, ROWS, PLAYED))
AFTERWORDS = (
    "\nWordleBot\nSkill 80/99\nLuck 5/99\n🔥 Streak: 12\n🟩 12 days\nMerci\n7\nsee example.org/w?a=1\n"
)


@pytest.fixture(autouse=True)
def lists(run):
    Path("answers").write_text("\n".join(ANSWERS))
    Path("guesses").write_text("guano")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("--secret crane slate GRACE crane", ""),
        ("--secret crane slate:--G-G grace crane", ""),
        ("slate:--G-G grace:-GGYG crane:GGGGG", ""),
        ("--secret crane -", GUESSES),
        ("--secret crane -", "turn,guess\n1,slate\n2,grace\n3,crane"),
        ("--secret crane -", "guess;feedback\nslate;--G-G\ngrace;\ncrane;"),
        ("- slate grace crane", SHARE),
        ("- slate grace crane", GRID.replace("⬛", "⬜\ufe0f")),
        ("- slate grace crane", GRID.replace("🟩", "🟧").replace("🟨", "🟦")),
        ("- slate grace crane", f"Wordle 1.234 🎉 3/6*\r\n\r\n{GRID}\r\n\r\nhttps://example.org/wordle"),
        ("- slate grace crane", f"joguei term.ooo #412 *3/6 🔥 5\n{GRID}"),
        ("- slate grace crane", SHARE.translate(SLACK)),
        ("- slate grace crane", SHARE.translate(DISCORD)),
        ("-", BESIDE.translate(SLACK)),
        ("-", "\n".join(map("{} {}".format, PLAYED, ROWS)).translate(SLACK)),
        ("- slate grace crane", SHARE + AFTERWORDS),
        ("- slate grace crane", GRID + AFTERWORDS),
        ("-", SHARE + AFTERWORDS + GUESSES),
        ("-", BESIDE + AFTERWORDS),
        ("--secret crane -", SHARE + GUESSES),
        ("-", f"{GUESSES}\n{SHARE}"),
        ("-", "Wordle 1 234 3/6\n" + "\n".join(map("{} ||{}||".format, ROWS, map(str.upper, PLAYED)))),
        ("-", "Wordle 1,234 3/6\n" + "\n".join(map("{} {}".format, PLAYED, ROWS))),
    ],
)
def test_each_way_to_tell_a_game(arguments, text, run):
    moves = run("review", *arguments.split(), *WORDLE, "--json", typed=text).objects
    wanted = enumerate(mm.review(GAME, HISTORY, effort="bits"), 1)
    assert [{name: move[name] for name in move if name != "log_turn"} for move in moves] == [
        {"game": None, "turn": turn, **vars(move), "sampled": []} for turn, move in wanted
    ]


@pytest.mark.parametrize(
    ("arguments", "text", "code", "message"),
    [
        ("-", SHARE, 2, "a share text holds no guesses"),
        ("- slate crane", SHARE, 2, "the grid has 3 rows, for 2 guesses"),
        (
            "- slate grace crane",
            SHARE.replace("3/6", "4/6"),
            1,
            "the title says 4/6, but the game is won in 3",
        ),
        ("- slate grace crane", SHARE.replace("3/6", "X/6"), 1, "the title says X/6"),
        ("- grace slate crane", SHARE, 1, "no code fits"),
        ("- slate grace crane --secret crate", SHARE, 1, "slate gets --GGG from the secret crate, not --G-G"),
        ("-", SHARE + SHARE, 2, "line 6, 'Wordle 1,234 3/6': this is a second share text"),
        ("-", SHARE + "slate\nst0ne\ncrane", 2, "'st0ne' has '0'"),
        ("- slate", f"Daily Quordle 7\n{ROWS[0]} {ROWS[1]}", 2, "has several boards"),
        ("- slate", f"term.ooo/2 #412\n\n{ROWS[0]}   {ROWS[1]}\n{ROWS[2]}", 2, "has several boards"),
        ("- slate", f"{ROWS[0]}\t{ROWS[1]}".translate(SLACK), 2, "has several boards"),
        ("- slate crane", "#SUTOM #67 2/6\n🟥🟦🟡🟦🟦\n🟥🟥🟥🟥🟥", 2, "red squares and circles"),
        ("- slate grace crane", f"joguei term.ooo #412 *4/6 🔥 5\n{GRID}", 1, "the title says 4/6"),
        ("-", BESIDE.replace("grace", "grac"), 2, "line 2"),
        ("-", f"{ROWS[0]} slate\nst0ne -GGYG", 2, "line 2"),
        ("-", SHARE + GUESSES + "\ntrace", 2, "3 rows, for 4 guesses"),
        ("- slate", "slate --G-G", 2, "is no share text"),
        ("slate crane", "", 2, "slate has no feedback: add that or the grid, or give --secret"),
        ("stone crane --secret stune", "", 2, "'stune' is not in this game's list"),
        ("absent.txt --secret crane", "", 2, "No such file"),
        ("crane slate --secret crane", "", 2, "row 1 wins the game"),
        ("slate --secret guano", "", 2, "is no secret of the game"),
        ("slate --secret crane --by player", "", 2, "--by needs"),
    ],
)
def test_what_does_not_add_up_is_named(arguments, text, code, message, run):
    ran = run("review", *arguments.split(), *WORDLE, typed=text)
    assert (ran.code, ran.out) == (code, "")
    assert message in ran.err


@pytest.mark.parametrize(
    "arguments",
    [
        "assist crane:--Y--",
        "assist crane",
        "assist crane:--Y-- --scoring wordle -p 5",
        "assist crane:--Y-- --boards 2",
        "score crane slate",
        "solve --opening crane",
        "solve --secret crane",
        "optimal --history crane:--Y--",
        "solve --secrets answers",
        "review slate crane --secret crane",
        "review - slate grace crane",
    ],
)
def test_words_need_a_list(arguments, run):
    ran = run(*arguments.split(), typed=SHARE)
    assert ran.code == 2 and "--words FILE --scoring wordle" in " ".join(ran.err.split())


def test_a_slip_in_a_code_is_no_word(run):
    assert "--words" not in run("score", "RGBX", "RGBY", "--symbols", "RGBY").err
    assert "add --scoring wordle" in run("review", "-", *PLAYED, "--words", "answers", typed=SHARE).err


def test_a_review_ends_in_lines_to_share(run):
    moves = mm.review(GAME, HISTORY)
    assert moves[0].skill < 1
    for ran in (
        run("review", *PLAYED, "--secret=crane", *WORDLE),
        run("review", "-", *PLAYED, *WORDLE, typed=SHARE),
    ):
        title, *lines = (" ".join(line.split()) for line in ran.out.split("\n\n")[-1].splitlines())
        assert title.startswith(f"Found in 3 guesses: skill {sum(move.skill for move in moves) / 3:.0%}")
        assert lines == [
            f"{row} {move.guess} skill {move.skill:.0%} luck {move.luck:.0%}"
            + f" better: {move.best_guess}" * (move.skill < 1)
            for row, move in zip(ROWS, moves, strict=True)
        ]
    assert "Not found in 1 guess" in run("review", "1122", "--secret", "3632", "--effort", "bits").out


def test_of_guesses_that_tell_as_much_one_that_could_win_is_better(run):
    board = "review", "-p1", "-c3", "--secret", 3, "--effort", "bits"
    ran = run(*board, 1, 1, 2, 3)
    assert [line.partition("better: ")[2] for line in ran.out.splitlines()[-4:]] == ["", "2", "", ""]
    Path("answers").write_text("crane\ncrate")
    assert "skill  50%  luck  50%  better: crane" in run("review", "guano", "--secret=crate", *WORDLE).out


def test_a_guess_comes_before_a_file_of_its_name(run):
    Path("slate").write_text("grace")
    ran = run("review", "slate", "--secret", "crane", *WORDLE, "--json")
    assert (ran.objects[0]["guess"], "The file is ./slate" in ran.err) == ("slate", True)
    assert run("review", "./slate", "--secret", "crane", *WORDLE, "--json").objects[0]["guess"] == "grace"


def test_friends_share_one_secret(run):
    log = "game,guess\nann,slate\nbob,crane\nann,crane"
    games = run("review", "-", "--secret", "crane", "--by", "game", *WORDLE, "--json", typed=log).objects
    assert [(one["group"], one["moves"], one["wins"]) for one in games] == [("ann", 2, 1), ("bob", 1, 1)]


def test_the_assistant_knows_a_share_text(run):
    assert "holds no guesses" in run("assist", *WORDLE[:-2], SHARE).err
    assert "holds no guesses" in run("assist", *WORDLE[:-2], typed=SHARE).out


@pytest.mark.parametrize(
    ("title", "hard"),
    [
        ("Wordle 1,234 3/6*", True),
        ("joguei term.ooo #412 *3/6", True),
        ("**Wordle 1,234 3/6\\***", True),
        ("Wordle 1,234 3/6", False),
        ("**Wordle 1,234 3/6**", False),
        ("* Wordle 1,234 3/6", False),
    ],
)
def test_a_star_in_the_title_is_hard_mode_but_emphasis_is_not(title, hard):
    shared = mm.read.share(GAME, f"{title}\r\n\r\n{GRID}\n#wordle", PLAYED)
    assert (shared.history, shared.hard) == (HISTORY, hard)


def test_a_starred_game_is_graded_in_hard_mode(run):
    Path("answers").write_text("batch\ncatch\nhatch\nlatch\nmatch\npatch")
    Path("guesses").write_text("clamp")
    text = "Wordle 7 3/6*\n" + "⬛🟩🟩🟩🟩\n" * 2 + "🟩" * 5

    def best(text, *options):
        ran = run("review", "-", "batch", "catch", "hatch", *WORDLE, "--json", *options, typed=text)
        return [move["best_guess"] for move in ran.objects]

    plain = text.replace("*", "")
    assert best(text) == best(plain, "--hard") != best(plain)


def test_replies_are_graded_against_the_secret(run):
    log = "game,reply\n1,I say SLATE\n1,<guess>crane</guess>"
    moves = run("review", "-", "--replies", "--secret", "crane", *WORDLE, "--json", typed=log).objects
    assert [move["feedback"] for move in moves] == ["--G-G", "GGGGG"]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_one_ctrl_d_ends_what_is_pasted(monkeypatch):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"slate\n\x04grace\n" + b"\x04" * 9)  # a reader that went on would get the second word
    with os.fdopen(terminal) as stdin, os.fdopen(keyboard):
        monkeypatch.setattr(sys, "stdin", stdin)
        with reading("-") as text:
            assert (text.read(99), text.readline()) == ("slate\n", "")
