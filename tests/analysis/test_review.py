import functools
import math
import random
import re

import pandas as pd
import pytest
from batches import history_of, keeps_hints, random_games
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.analysis import grading, losses

CLASSIC = mm.Game()


def played(game, count, turns, seed=0):
    """Histories of random guesses, each cut at its win."""
    histories = [
        history_of(game, *turns) for turns in zip(*random_games(game, count, turns, seed), strict=True)
    ]
    won = [[feedback for _, feedback in history] + [game.feedbacks[-1]] for history in histories]
    return [history[: ends.index(ends[-1]) + 1] for history, ends in zip(histories, won, strict=True)]


def test_a_classic_review_is_exact(knuth):
    moves = mm.review(CLASSIC, [turn[:2] for turn in knuth.play("3632")])
    assert [(move.before, move.after, move.is_candidate) for move in moves] == [
        (1296, 256, True), (256, 44, True), (44, 7, True), (7, 1, False), (1, 1, True),
    ]  # fmt: skip
    assert all(move.exact for move in moves)
    assert moves[0].best_guess == "1123"
    assert moves[0].guesses_lost == pytest.approx((mm.optimal(CLASSIC, opening=["1122"]).total - 5625) / 1296)
    assert sum(move.gained_bits for move in moves) == pytest.approx(math.log2(1296))
    assert len(pd.DataFrame(moves)) == 5


def test_a_guess_that_tells_nothing_loses_exactly_one():
    _, again = mm.review(CLASSIC, [("1122", (1, 0))] * 2)
    assert (again.guesses_lost, again.exact) == (1, True)


def test_every_classic_opener_is_graded_exactly():
    openers = ["1111", "1112", "1122", "1123", "1234"]
    assert all(move.exact for [move] in mm.review_many(CLASSIC, [[(guess, (0, 0))] for guess in openers]))


def test_a_hard_move_in_bulls_and_cows():
    _, move = mm.review(mm.Game.bulls_and_cows(), [("0123", (0, 1)), ("4567", (0, 2))])
    assert (move.guesses_lost, move.exact) == (125 / 1440, True)


@given(game=family(16), rng=st.randoms(use_true_random=True), hard=st.booleans())
def test_reviews_are_those_of_brute_force(game, rng, hard):
    hard, scored = hard and game.scoring == "by-place", {"scoring": game.scoring}
    codes, left = codes_of(game), secrets_of(game)
    secret, history, wanted = rng.choice(left), [], []
    while len(history) < 4 and secret not in dict(history):
        codes = [code for code in codes if not hard or keeps_hints(code, history)]
        guess = rng.choice(codes)
        history.append((guess, reference.score(guess, secret, **scored)))
        wanted.append((codes, left))
        left = reference.candidates(left, history, **scored)
    texts = [(text_of(game, guess), feedback) for guess, feedback in history]
    exact, quick = (mm.review(game, texts, effort=effort, hard=hard) for effort in ("exact", "bits"))
    assert mm.review(game, texts, hard=hard) == exact
    for move, plain, (guess, feedback), (codes, left) in zip(exact, quick, history, wanted, strict=True):
        parts = {code: reference.partition(code, left, **scored) for code in codes}
        bits = {
            code: sum(len(part) * math.log2(len(left) / len(part)) for part in split.values()) / len(left)
            for code, split in parts.items()
        }
        named = next(code for code in codes if text_of(game, code) == move.best_guess)
        best, own, advised = (
            reference.optimum(codes, secrets=left, opening=opening, hard=hard, **scored)[0]
            for opening in ([], [guess], [named])
        )
        lost = (own - best) / len(left) if len(left) > 1 else float(guess != secret)
        assert (move.guesses_lost, move.exact, advised) == (pytest.approx(lost), True, best)
        assert named == guess if not lost else named != guess
        assert (move.before, move.after, move.is_candidate) == (
            len(left),
            len(parts[guess][feedback]),
            guess in left,
        )
        assert (move.expected_bits, move.best_bits) == pytest.approx((bits[guess], max(bits.values())))
        assert move.skill == pytest.approx(max(0, 1 - lost))
        graded = {"best_guess": plain.best_guess, "skill": plain.skill, "guesses_lost": None, "exact": False}
        assert vars(plain) == vars(move) | graded
        assert (plain.best_guess == plain.guess) == (plain.skill == 1) and 0 <= plain.skill <= 1


@pytest.mark.parametrize(
    "game",
    [mm.Game(4, 4), mm.Game.bulls_and_cows(3, "012345", leading_zero=False, guess_repeats=True)],
    ids=str,
)
def test_losses_and_best_guesses_hold_outside_the_standard_form(game):
    histories = played(game, 12, 3)
    for history, moves in zip(histories, mm.review_many(game, histories, effort="exact"), strict=True):
        for turn, move in enumerate(move for move in moves if move.before > 1):
            best, own, advised = (
                mm.optimal(game, history=history[:turn], opening=opening).total
                for opening in ([], [move.guess], [move.best_guess])
            )
            assert (move.guesses_lost, advised) == ((own - best) / move.before, best)


@pytest.mark.parametrize("work", [0, 3_000_000, 1 << 40])
def test_a_review_does_not_depend_on_the_batch_or_the_workers(work, monkeypatch):
    game = mm.Game(4, 5)
    monkeypatch.setattr(losses, "EXACT_WORK", work)
    histories = [[], *played(game, 20, 4)]
    alone = [mm.review(game, history) for history in histories]
    monkeypatch.setattr(grading, "_CELLS_A_RUN", 100)
    assert mm.review_many(game, iter(histories), workers=3) == alone
    assert mm.review_many(game, histories[::-1], workers=1) == alone[::-1]
    exact = {move.exact for moves in alone for move in moves if move.before > 30}
    assert exact == {0: {False}, 3_000_000: {False, True}, 1 << 40: {True}}[work]


def test_games_that_are_alike_share_their_searches(monkeypatch):
    searched, search = [], losses._search
    monkeypatch.setattr(losses, "_search", lambda *task: searched.append(task) or search(*task))
    rng, histories = random.Random(0), []
    for _ in range(30):
        names, order = dict(zip("123456", rng.sample("123456", 6), strict=True)), rng.sample(range(4), 4)
        *guesses, secret = (
            "".join(names[code[at]] for at in order) for code in ("1122", "1344", "3526", "3632")
        )
        histories.append([(guess, CLASSIC.score(guess, secret)) for guess in guesses])
    reviews = mm.review_many(CLASSIC, histories)
    assert [len(spot.losses) for _, spot, *_ in searched] == [1, 1, 1]
    assert len({tuple(move.guesses_lost for move in moves) for moves in reviews}) == 1


@pytest.mark.parametrize("trees", [True, False])
def test_a_large_position_gets_an_estimate(trees, monkeypatch):
    if not trees:
        monkeypatch.setattr(losses, "TREE_PAIRS", 0)
    [move], [twin] = mm.review_many(mm.Game(5, 8), [[("11111", (0, 0))], [("87565", (0, 0))]])
    assert (move.exact, move.best_guess) == (False, "11223" if trees else "11234")
    assert 0.3 < move.guesses_lost < 0.7
    if trees:  # it is a twin of the opener of `entropy`, whose tree 11223 beats
        assert (twin.best_guess, twin.guesses_lost > 0) == ("11223", True)
    else:
        assert (twin.best_guess, twin.guesses_lost) == ("87565", 0)


def test_progress_ends_each_stage():
    reports = []
    mm.review_many(mm.Game(3, 4), played(mm.Game(3, 4), 9, 3), progress=reports.append)
    last = {report.stage: report.done / report.total for report in reports}
    assert last == {"splitting": 1, "searching": 1}
    assert mm.review_many(CLASSIC, [], progress=reports.append) == []


@pytest.mark.parametrize(
    ("history", "error", "message"),
    [
        ([("1122", (4, 0)), ("1122", (4, 0))], mm.MastermindError, "row 1 wins"),
        ([("1127", (1, 0))], mm.InvalidCodeError, "1127"),
        ([("1122", (3, 1))], mm.InvalidFeedbackError, "no two codes"),
        ([("1122", (0, 0)), ("1111", (1, 0))], mm.ContradictionError, "no code fits"),
        ([(1122, (1, 0))], mm.InvalidCodeError, "1122"),
        ("1122", mm.MastermindError, "history"),
    ],
)
def test_a_faulty_game_is_named(history, error, message):
    with pytest.raises(error, match=message) as alone:
        mm.review(CLASSIC, history)
    with pytest.raises(error) as among:
        mm.review_many(CLASSIC, [[("1122", (1, 0))], history, history])
    assert str(among.value) == f"game 1: {alone.value}"
    assert getattr(among.value, "suspects", None) == getattr(alone.value, "suspects", None)


def test_a_batch_takes_every_spelling():
    spelt = [iter([("1 1 2 2", "1b0w")]), (("1,1,2,2", [1, 0]),), [("1122", (1, 0))]]
    assert mm.review_many(CLASSIC, spelt, effort="bits") == [mm.review(CLASSIC, spelt[2], effort="bits")] * 3


def test_bad_options():
    with pytest.raises(mm.MastermindError, match="effort must be one of bits, quick, auto, exact"):
        mm.review(CLASSIC, [], effort="full")
    with pytest.raises(mm.MastermindError, match="hard mode needs"):
        mm.review_many(CLASSIC, [], hard=True)
    with pytest.raises(mm.TooLargeError):
        mm.review(mm.Game(10, 12), [], effort="exact")


def test_hard_mode_refuses_a_guess_that_drops_a_hint():
    game = mm.Game.from_words(["cacti", "catch", "caput", "match"], scoring="wordle")
    history = [("cacti", "GGYY-"), ("caput", "GG--Y")]
    assert len(mm.review(game, history)) == 2
    with pytest.raises(mm.MastermindError, match="forbids the guess of row 2, caput, after cacti:GGYY-"):
        mm.review(game, history, hard=True)


# The command

LOG = """\
Player,game,guess,black,white
ann,a,1122,1,0
bob,b,1234,0,0
ann,a,1344,0,1
bob,b,5556,4,0
ann,c,1111,4,0
"""
GAMES = {
    "a": [("1122", (1, 0)), ("1344", (0, 1))],
    "b": [("1234", (0, 0)), ("5556", (4, 0))],
    "c": [("1111", (4, 0))],
}


def test_a_column_named_game_makes_a_batch(run):
    ran = run("review", "-", "--json", typed=LOG)
    wanted = [
        {"game": name, "turn": turn, "Player": "bob" if name == "b" else "ann"}
        | vars(move)
        | {"feedback": list(move.feedback), "sampled": []}
        for name, history in GAMES.items()
        for turn, move in enumerate(mm.review(CLASSIC, history), 1)
    ]
    assert (ran.code, ran.objects) == (0, wanted)
    lines = run("review", "-", typed=LOG).out.splitlines()
    assert [line.split()[:4] for line in lines[3:6]] == [list("a102"), list("b112"), list("c111")]


@pytest.mark.parametrize("effort", ["bits", "exact"])
def test_summaries(run, effort):
    ann, bob = run("review", "-", "--by", "player", "--effort", effort, "--json", typed=LOG).objects
    moves = pd.DataFrame([move for name in "ac" for move in mm.review(CLASSIC, GAMES[name])])
    assert ann == {
        "group": "ann",
        "games": 2,
        "wins": 1,
        "moves": 3,
        "candidate_share": 1,
        "expected_bits": pytest.approx(moves.expected_bits.mean()),
        "bits_lost": pytest.approx((moves.best_bits - moves.expected_bits).mean()),
        "guesses_lost": None if effort == "bits" else pytest.approx(moves.guesses_lost.mean()),
        "skill": pytest.approx(
            sum(move.skill for name in "ac" for move in mm.review(CLASSIC, GAMES[name], effort=effort)) / 3
        ),
        "exact": effort == "exact",
        "sampled": [],
    }
    assert (bob["group"], bob["games"], bob["wins"]) == ("bob", 1, 1)
    shown = run("review", "-", "--by", "PLAYER", "--effort", effort, typed=LOG).out
    assert f"{ann['bits_lost']:.3f}" in shown
    assert ("guesses\n" in shown) == (effort == "exact")
    assert f" {'~' * (effort == 'bits')}{ann['skill']:.0%}\n" in shown


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("cy,d,1127,1,0", "line 7"),
        ("cy,d,1122,x,0", "whole numbers"),
        ("cy,d,1122,0,0\ncy,d,1111,1,0", "no code fits"),
        ("cy,d,1122,4,0\ncy,d,1122,4,0", "row 1 wins"),
        ("cy,d,1122,0,0\ndi,d,3344,1,0", "'player' was 'cy'"),
        ("cy,d,1122,0,0\n" * 1001, "1,000 turns"),
    ],
    ids=range(6),
)
def test_a_faulty_game_is_named_and_the_rest_are_graded(run, rows, message):
    options = "review", "-", "--by", "player", "--effort", "bits"
    ran = run(*options, typed=LOG + rows)
    assert (ran.code, ran.out) == (1, run(*options, typed=LOG).out)
    [named] = [line for line in ran.err.splitlines() if line.startswith("game ")]
    assert named.startswith("game 'd': ")
    assert message in named


@pytest.mark.parametrize(
    ("options", "log", "code", "message"),
    [
        (["--by", "team"], LOG, 2, "'game' and 'team'"),
        (["--by", "player"], "1122 1 0", 2, "'game' and 'player'"),
        ([], LOG + "cy,,1122,1,0", 2, "line 7"),
        (["--hard"], LOG, 2, "hard mode needs"),
        (["-p", "5"], LOG, 1, "3 faulty games of 3"),
        (["-p", "10", "-c", "12", "--effort", "exact"], LOG, 2, "too large for an exact review"),
        ([], LOG + "cy,#REF!,1122,1,0", 2, "the column 'game' is '#REF!'"),
    ],
    ids=range(7),
)
def test_files_that_cannot_be_graded(run, options, log, code, message):
    ran = run("review", "-", *options, typed=log)
    assert (ran.code, ran.out) == (code, "")
    assert message in ran.err


def test_a_name_is_the_same_however_its_accents_are_stored(run):
    log = LOG.replace("ann,a", "Zoe\u0308,e\u0301", 1).replace("ann,a", "Zo\u00eb,\u00e9")
    first, *_ = run("review", "-", "--by", "player", "--effort", "bits", "--json", typed=log).objects
    assert (first["group"], first["games"], first["moves"]) == ("Zo\u00eb", 1, 2)


@pytest.mark.parametrize("by", ["game", "player"])
@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["No #1", "No #2"], ["No #1", "No #2"]),
        (["No # 1", "No # 2"], ["No # 1", "No # 2"]),
        (["a # a remark", "a"], ["a"]),
        (['"a\nb"', "ab"], ["a\nb", "ab"]),
    ],
)
def test_different_names_stay_apart(run, by, cells, names):
    log = "guess,feedback,player,game\n" + "".join(f"1122,1b0w #1,{cell},{cell}\n" for cell in cells)
    ran = run("review", "-", "--by", by, "--effort", "bits", "--json", typed=log)
    assert [row["group"] for row in ran.objects] == names


def test_names_stay_text(run):
    ran = run("review", "-", "--by", "player", typed=LOG.replace("bob", "[red]\x1b[2J"))
    assert "[red]\\x1b[2J" in ran.out


@pytest.mark.parametrize("effort", ["bits", "auto"])
def test_colour_names_fit_80_columns(run, effort):
    log = "yellow yellow orange purple 1 1\norange orange yellow green 0 1"
    ran = run("review", "-", "--symbols", "red,green,yellow,orange,purple", "--effort", effort, typed=log)
    assert " 2. orange orange yellow green  0b1w\n" in ran.out
    assert max(map(len, ran.out.splitlines())) <= 80


def test_long_codes_and_counts_fit_80_columns(run):
    ran = run("review", "-", "-p", "10", "-c", "4", "--effort", "bits", typed="1111111111 2 0")
    assert "1,048,576" in ran.out
    assert max(map(len, ran.out.splitlines())) <= 80


def test_letters_are_coloured_and_read_without_colour(run, tmp_path, monkeypatch):
    (tmp_path / "words").write_text("cacti\ncatch\ncaput\nmatch")
    line = "review", "-", "--words", "words", "--scoring", "wordle", "--hard"
    plain = run(*line, typed="cacti GGYY-\ncatch GGGGG").out
    assert "cacti  GGYY-" in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = run(*line, typed="cacti GGYY-\ncatch GGGGG").out
    assert re.findall(r"48;5;(\d+)m", coloured)[:5] == ["77", "77", "220", "220", "250"]
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain


@pytest.mark.parametrize("shallow", [True, False])
def test_an_estimate_tries_more_than_the_richest_guess(shallow, monkeypatch):
    monkeypatch.setattr(losses, "EXACT_PAIRS", 0)
    game = CLASSIC.with_secrets(CLASSIC.sample(size=200, seed=5)) if shallow else CLASSIC
    build = mm.optimal if shallow else functools.partial(mm.solve, rule="entropy")
    richest = mm.rank_guesses(game, rule="entropy")[0].guess
    [move] = mm.review(game, [(richest, (1, 1))])
    gap = build(game, opening=[richest]).total - build(game, opening=[move.best_guess]).total
    assert not move.exact
    assert move.guesses_lost == gap / len(game.secrets) > 0


def test_errors_may_be_kept_in_the_place_of_their_games():
    game, good = mm.Game(), [("1122", (1, 0))]
    histories = [[("1122", (0, 0)), ("1111", (1, 0))], good, 7, [], [("112", (0, 0))], good]
    kept = mm.review_many(game, histories, effort="bits", errors="keep")
    assert [type(one) for one in kept[::2]] == [
        mm.ContradictionError,
        mm.MastermindError,
        mm.InvalidCodeError,
    ]
    assert kept[1::2] == mm.review_many(game, histories[1::2], effort="bits")
    with pytest.raises(mm.MastermindError, match="errors must be one of raise, keep"):
        mm.review_many(game, [], errors="ignore")


def test_a_quick_review_searches_only_a_small_game():
    assert mm.review(mm.Game(2, 3), [("11", (0, 0))], effort="quick")[0].exact
    assert mm.review(mm.Game(5, 6), [("11111", (0, 0))], effort="quick")[0].guesses_lost is None
