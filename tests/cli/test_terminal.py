"""The commands that talk, and every command on every kind of game."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import family

import mastermind_fast as mm
from mastermind_fast.game import spec_of
from mastermind_fast.model.hard_mode import check_hints, keeps_hints
from mastermind_fast.model.scorings import SCORINGS

ANSWERS = ["cable", "catch", "eagle", "elder", "essay", "spree"]
GUESSES = ["cacti", "caput", "error", "pagle", "tarse"]
WORDLE = ["--words", "answers", "--guesses", "guesses", "--scoring", "wordle"]


@pytest.fixture(autouse=True)
def lists(run):
    Path("answers").write_text("\n".join(ANSWERS))
    Path("guesses").write_text("\n".join(GUESSES))
    Path("secrets").write_text("123\n231\n344\n412\n")


def kinds(scoring):
    """Each way to keep secrets apart: its options, and its game."""
    board = mm.Game(3, 4, scoring=scoring)
    return [
        (WORDLE[:4], mm.Game.from_words(ANSWERS, guesses=GUESSES, scoring=scoring)),
        (
            ["-p3", "-c4", "--no-repeats", "--guess-repeats"],
            mm.Game(3, 4, repeats=False, guess_repeats=True, scoring=scoring),
        ),
        (
            ["-p3", "-c4", "--secrets", "secrets"],
            board.with_secrets(board.encode(["123", "231", "344", "412"])),
        ),
    ]


@pytest.mark.parametrize("kind", range(3))
@pytest.mark.parametrize(("scoring", "hard"), [*((name, False) for name in SCORINGS), ("by-place", True)])
def test_commands_agree_with_the_library(run, scoring, hard, kind):
    board, game = kinds(scoring)[kind]
    board = [*board, "--scoring", scoring]
    rules, strategy = board + ["--hard"] * hard, mm.solve(game, hard=hard)
    secrets = game.decode(game.secrets)
    turns = strategy.play(secrets[-1])
    guesses = [turn.guess for turn in turns]
    answers = [spec_of(game).scoring.spoken(game.feedbacks.index(turn.feedback)) for turn in turns]

    assert run("score", guesses[0], secrets[-1], *board).out.startswith(answers[0])
    assert run("solve", *rules, "--json", "--save", "tree.json").objects[0]["total"] == strategy.total
    assert [
        turn["guess"] for turn in run("solve", *rules, "--secret", secrets[-1], "--json").objects
    ] == guesses
    assert run("optimal", *rules, "--json").objects[0]["total"] == mm.optimal(game, hard=hard).total
    assert run("openers", *board, "--json").objects[0]["total"] == mm.openers(game)[0].total
    for source in [rules, ["--strategy", "tree.json"]]:
        assert run("batch", "-", *source, "--json", typed=secrets[-1]).objects[0]["guesses"] == guesses
        advice = run("assist", *source, "--rule=minimax", "--json", typed="\n".join(answers)).objects
        assert ([one["guess"] for one in advice[:-1]], advice[-1]["solved"]) == (guesses, True)
    hidden = {run("play", *rules, "--seed", seed).out.split()[-1].rstrip(".") for seed in range(8)}
    assert len(hidden) > 1
    assert hidden <= set(secrets)


def test_score_as_json(run):
    assert run("score", "error", "elder", *WORDLE, "--json").objects == [
        {"guess": "error", "secret": "elder", "feedback": "G---G"}
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve --guesses guesses", "goes with --words"),
        ("solve --words answers --guesses guesses --secret tarse", "no secret of the game"),
        ("batch guesses --words answers --guesses guesses", "line 1, 'cacti'.* no secret"),
        ("play --hard", "hard mode needs"),
        ("assist --hard --scoring jotto", "hard mode needs"),
        ("assist 1122 --scoring wordle", "like 1111:----"),
    ],
)
def test_errors(run, line, message):
    ran = run(*line.split())
    assert (ran.code, ran.out) == (2, "")
    assert all(part in ran.err for part in message.split(".*"))


def test_guesses_of_another_length_are_blamed_on_their_option(run):
    ran = run("solve", "--words", "answers", "--guesses", "-", typed="cat")
    assert (ran.code, ran.out) == (2, "")
    assert "--guesses have length 3, but those of --words 5" in ran.err


@pytest.mark.parametrize("scoring", ["black", "by-place"])
def test_plots(run, scoring):
    assert run("openers", "--scoring", scoring, "--plot", "picture.png").code == 0
    assert 900 < int.from_bytes(Path("picture.png").read_bytes()[16:20], "big") < 1500  # its width


def test_assist_finds_mistyped_marks_and_names_the_answer(run):
    out = run("assist", *WORDLE, typed="tarse ⬛🟩⬛⬛🟨\nfix 1 bgbbg\n").out
    assert "1  tarse:-G--Y  <- would fit: -G--G\n" in out
    assert "2 codes left: cable, eagle." in out
    assert "1 code left: elder. That is the answer." in run("assist", *WORDLE, "error:G...G").out


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("GYBBR", "like GY--G"),
        ("gyb", "3 marks"),
        ("cabal", "cabal is not listed"),
        ("cable gy", "2 marks"),
    ],
)
def test_assist_says_what_is_wrong(run, typed, message):
    assert message in " ".join(run("assist", *WORDLE, typed=typed).out.split(">")[1].split())


def test_assist_asks_about_pegs_that_are_a_code(run):
    board = ["assist", "--symbols", "RGBYWK", "--rule", "minimax"]
    assert "feedback for BBWW>" in run(*board, typed="BBWW\n\nguess\n").out
    assert run(*board, typed="BBWW\nf\n").out.count("4 codes left") == 1
    assert run(*board, typed="BBWW\nq\n0 0\n").out.count("codes left") == 1
    assert "could be your guess" not in run(*board, typed="BBW\n").out
    assert "could be your guess" not in run("assist", "-c", "12", typed="1A2B\n").out
    assert "could be your guess" in run("assist", "--scoring", "wordle", typed="1122\n").out


def test_blacks_alone_suggest_their_scoring(run):
    board = ["assist", "-p", "5", "--symbols", "0123456789"]
    rows = [
        "90342:2 black",
        "70794:0 black",
        "39458:2 black",
        "34109:1 black",
        "51545:2 black",
        "12531:1 black",
    ]
    assert "--scoring black" in run(*board, *rows).err
    assert "--scoring black" in run(*board, typed="\n".join(rows)).out
    assert "39542. That is the answer." in run(*board, *rows, "--scoring", "black").out
    for others in ["1122:00 3345:11 3636:02 1144:30", "1111:10 1111:20"]:
        assert "no code fits" in (error := run("assist", *others.split()).err)
        assert "--scoring" not in error


@pytest.mark.parametrize("command", ["play", "assist", "flip"])
def test_help_and_quit(run, command):
    seed = ["--seed", 1]
    ran = run(command, *seed, typed="HELP\nQ\nunread\n")
    assert (ran.code, ran.out.count("> "), "unread" in ran.out) == (0, 2, False)
    assert any(word in ran.out.split("> ")[1] for word in ["a hint", "this help"])


def test_a_legal_move_comes_before_a_command(run):
    Path("words").write_text("help\nquit\nzzzz\n")
    out = run("play", "--words", "words", "--seed", 0, typed="help\nquit\nq\n").out
    assert (out.count("left\n"), out.splitlines()[-1]) == (2, "You stopped. The code was zzzz.")
    assert "(q h e l p)" in run("flip", "--size", 17, "--seed", 1, typed="q\nhelp\nquit\n").out


def test_play_in_hard_mode(run):
    Path("answers").write_text("catch")
    out = run("play", *WORDLE, "--hard", typed="cacti\ncaput\nerror\ncatch\n").out
    assert "  cacti   GGYY-   1 code left" in out
    assert "must use c 2 times" in out
    assert "place 1 must keep its c" in out
    assert "in 2 guesses" in out


def test_play_reviews_by_its_own_rules(run):
    Path("answers").write_text("batch\ncatch\nhatch\nlatch\nmatch")
    Path("guesses").write_text("climb")
    typed = "hatch\nbatch\n\ny\n"  # the hidden word is match, and climb would tell the rest apart
    easy, hard = (run("play", *WORDLE, "--seed", 0, *more, typed=typed).out for more in ([], ["--hard"]))
    assert (easy.count("climb"), hard.count("climb")) == (2, 1)


def test_a_log_of_blacks_alone(run):
    moves = run("review", "-", "-p2", "--scoring", "black", "--json", typed="Guess;Black\n12;1.0\n").objects
    assert [(move["feedback"], move["after"]) for move in moves] == [("1", 10)]


def test_play_in_colour_still_has_the_marks(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    Path("answers").write_text("catch")
    out = run("play", *WORDLE, typed="cacti\n").out
    assert [out.count(f"48;5;{ink}m") for ink in (77, 220, 250)] == [2, 2, 1]
    assert "GGYY-" in out


@given(family(60, ["by-place"]), st.randoms(use_true_random=True))
def test_play_refuses_just_what_hard_mode_forbids(game, rng):
    for _ in range(10):
        guess, secret, *earlier = rng.choices(range(len(game)), k=4)
        sides = (spec_of(game).codebook.checked(codes) for codes in ([guess], earlier, [secret]))
        if keeps_hints(spec_of(game), *sides).all():
            check_hints(spec_of(game), guess, earlier, secret)
        else:
            with pytest.raises(mm.MastermindError, match="in hard mode"):
                check_hints(spec_of(game), guess, earlier, secret)
