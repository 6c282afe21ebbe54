"""`assist`, `play` and `evaluate` for the games that people play every day."""

import re
from pathlib import Path

import pytest

import mastermind_fast as mm

WORDS = ["bat", "cat", "hat", "mat", "rat", "tab", "tan", "ant", "cot", "cut", "net", "ten"]
GAME = mm.Game.from_words(WORDS, guesses=["chm", "pat"], scoring="wordle")
WORDLE = "--words", "answers", "--guesses", "guesses", "--scoring", "wordle"
WEIGHTED = *WORDLE, "--weights", "weights"


@pytest.fixture(autouse=True)
def lists(run):
    Path("answers").write_text("\n".join(WORDS))
    Path("guesses").write_text("chm\npat")
    Path("weights").write_text("\n".join(f"{word} {997 if word == 'rat' else 1}" for word in WORDS))


def said(ran):
    return " ".join(ran.out.split())


def test_the_list_and_the_top_guesses(run):
    asked = said(run("assist", *WORDLE, typed="cat -GG\nl\nt\n"))
    assert "> l bat 25.00% hat 25.00% mat 25.00% rat 25.00% feedback" in asked
    best = mm.rank_guesses(GAME, [("cat", "-GG")], top=2)
    assert f"{best[0].guess} 0.00% 1.50 1.5 2 {best[1].guess} 25.00%" in asked
    [advice] = run("assist", *WORDLE, "cat:-GG", "--list", "--top", 2, "--json").objects
    assert advice["top"] == [vars(one) | {"sampled": []} for one in best]
    assert advice["list"] == [{"code": word, "chance": 0.25} for word in ("bat", "hat", "mat", "rat")]
    assert "a list stops at" in said(run("assist", "-p8", "-c12", "11111111:0b0w", "--list"))


def test_the_assistant_goes_by_weight(run):
    out = said(run("assist", *WEIGHTED, "cat:-GG", "--list", "--top", 1))
    assert out.startswith("4 codes left: rat, bat, hat, mat. rat 99.70% bat 0.10%")
    assert "rat 99.70% 0.03 1.0 3" in out and out.endswith("try rat")
    assert run("assist", *WEIGHTED, "--boards", 2, "cat:-GG,-GG", "--json").objects[0]["guess"] == "rat"
    assert run("assist", *WEIGHTED, "cat:-GG", "--rule", "first", "--json").objects[0]["guess"] == "rat"


def test_play_goes_by_weight(run):
    hidden = [run("play", *WEIGHTED, "--seed", seed).out.split()[-1] for seed in range(5)]
    assert hidden == ["rat."] * 5
    assert "rat fits" in run("play", *WEIGHTED, typed="?\n").out
    assert "could have been rat" in run("play", *WEIGHTED, "--evil", typed="chm\nbat\n").out
    assert "could have been rat" not in run("play", *WORDLE, "--evil", typed="chm\nbat\n").out


@pytest.mark.parametrize("between", ["\n", " ", ", ", " | "])
def test_a_whole_game_on_several_boards(between, run):
    secrets, histories, guesses, typed = ["mat", "ten", "cut"], [[], [], []], [], ""
    while set(secrets) - set(guesses):
        guess = mm.suggest_across(GAME, histories)
        open_ = [board for board, secret in enumerate(secrets) if secret not in guesses]
        for board in open_:
            histories[board].append((guess, GAME.score(guess, secrets[board])))
        typed += between.join(histories[board][-1][1] for board in open_) + "\n"
        guesses.append(guess)
    *advice, last = run("assist", *WORDLE, "--boards", 3, "--json", typed=typed).objects
    assert [one["guess"] for one in advice] == guesses
    assert [board["left"] for board in advice[1]["boards"]] == [GAME.count(rows[:1]) for rows in histories]
    assert last["solved"] and [board["candidates"] for board in last["boards"]] == [[one] for one in secrets]
    assert f"all 3 boards, in {len(guesses)} guesses" in run("assist", *WORDLE, "--boards=3", typed=typed).out
    assert mm.evaluate(GAME, secrets=secrets, boards=3).worst == len(guesses)


def test_only_open_boards_are_asked(run):
    out = run("assist", *WORDLE, "--boards", 3, typed="cat -GG GGG\n--Y\n-GG -GG -GG\nchm --Y\n").out
    assert re.findall(r"board (\d), feedback", out) == list("13113")
    assert "Board 2: won with cat, at guess 1." in out
    assert "has 3 feedbacks, but 2 boards are waiting" in out


def test_a_slip_on_one_board_is_found_fixed_and_undone(run):
    exchanges = [
        ("cat -GG --Y", "Board 1: 4 codes left: bat, hat, mat, rat. Board 2: 1 code left: ten."),
        ("chm Y-- ---", "No code fits board 1. One of the marked rows may be wrong: 1 cat:-GG 2 chm:Y-- <- "),
        ("fix 2 9 --Y", "There is no board 9 with a row 2"),
        ("fix 2 1 --Y", "Board 1: 1 code left: mat."),
        ("u", "No code fits board 1."),
        ("u", "Board 1: 4 codes left"),
        ("fix 1 bat", "Board 1: 4 codes left: cat, hat, mat, rat."),
    ]
    ran = run("assist", *WORDLE, "--boards", 2, typed="\n".join(typed for typed, _ in exchanges))
    for (typed, reply), seen in zip(exchanges, said(ran).split("> ")[1:], strict=True):
        assert seen.startswith(f"{typed} {reply}")


def test_one_board_may_hide_an_allowed_word(run):
    [advice] = run("assist", *WORDLE, "--boards=2", "cat:-GG,--Y", "pat:GGG,--Y", "--json").objects
    assert (advice["boards"][0]["unlisted"], advice["guess"]) == (True, "ten")


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("assist --boards 2 cat:-GG", 2, "1 feedback, but 2 boards"),
        ("assist --boards 2 cat:-GG,GGY", 1, "board 2: no code fits"),
        ("assist --boards 2 cat:-GG,GG", 2, "2 marks"),
        ("assist --boards 2 --rule minimax", 2, "--rule is for one board"),
        ("play --boards 13", 2, "13 boards need as many secrets"),
        ("play --evil --seed 1", 2, "hides no code"),
        ("evaluate --boards 2 --rule first", 2, "for one board"),
    ],
)
def test_errors(line, code, message, run):
    ran = run(*line.split(), *WORDLE)
    assert (ran.code, ran.out) == (code, "")
    assert message in ran.err


def test_play_on_several_boards(run):
    command = "play", *WORDLE, "--boards", 3, "--seed", 4
    secrets = re.findall(r"Board \d: (\w+)\.", said(run(*command)))
    assert len(set(secrets)) == 3
    out = run(*command, typed="\n".join(secrets)).out
    assert re.findall(r"Board (\d): +\w+ +(\S+)", out) == [
        (str(board + 1), GAME.score(secrets[turn], secrets[board]))
        for turn in range(3)
        for board in range(turn, 3)
    ]
    assert "You found all 3 codes in 3 guesses." in out
    assert "hints of an open board" in run(*command, "--hard", typed="tan\nchm").out


def test_evaluate_on_several_boards(run):
    def player(histories):
        return mm.suggest_across(GAME, histories)

    ours, asked = (
        mm.evaluate(GAME, one, 20, boards=4, seed=3).guess_counts.tolist() for one in (None, player)
    )
    [printed] = run("evaluate", *WORDLE, "--boards", 4, "--games", 20, "--seed", 3, "--json").objects
    assert ours == asked == printed["guess_counts"]
    assert min(ours) >= 4
    assert mm.evaluate(GAME, lambda _: "cat", 3, boards=2, max_guesses=5).failures == 3
    with pytest.raises(mm.MastermindError, match="game 0, after no turns: the player returned 'dog'"):
        mm.evaluate(GAME, lambda _: "dog", boards=2)
    with pytest.raises(mm.MastermindError, match="no whole games"):
        mm.evaluate(GAME, secrets=WORDS[:3], boards=2)


def test_the_evil_host_leaves_knuths_largest_parts(run):
    out = run("play", "--evil", typed="1122\n3345\n").out
    assert re.findall(r"(\d+) codes left", out) == ["256", "46"]
