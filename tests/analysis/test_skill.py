"""`skill` is 1 less the guesses lost, or less the estimate of them."""

import itertools
import random

import pytest

import mastermind_fast as mm
from mastermind_fast.analysis import losses

CLASSIC = mm.Game()
MARKED = mm.Game(3, 4, scoring="wordle")
WORDS = ["block", "clock", "flock", "frock", "crock", "slate"]
WORDLE = mm.Game.from_words(WORDS, guesses=["fuzzy", "jiffy", "pizza"], scoring="wordle")


def scored(game, secret, *guesses):
    return [(guess, game.score(guess, secret)) for guess in guesses]


def random_moves(game, count, hard=False):
    """Histories whose last guess is any that is legal, after a few candidates."""
    rng, codes = random.Random(0), game.decode(range(len(game)))
    while count:
        secret, history = game.decode(rng.choice(game.secrets)), []
        for _ in range(rng.randrange(4)):
            history += scored(game, secret, game.decode(rng.choice(game.candidates(history))))
        if secret not in dict(history):
            legal = (
                [one.guess for one in mm.rank_guesses(game, history, top=None, hard=True)] if hard else codes
            )
            count -= 1
            yield secret, history, rng.choice(legal)


GAMES = pytest.mark.parametrize(
    ("game", "hard"),
    [
        (mm.Game(3, 4), False),
        (mm.Game(3, 4).with_weights([1 + code * code % 37 for code in range(64)]), False),
        (MARKED, True),
        (MARKED.with_weights(colours=[9, 3, 2, 1]), True),
    ],
    ids=["plain", "weights", "hard", "both"],
)


def test_every_move_of_an_optimal_tree_has_full_skill():
    best = mm.optimal(CLASSIC)
    histories = [[turn[:2] for turn in best.play(secret)] for secret in CLASSIC.decode(CLASSIC.secrets)]
    moves = list(itertools.chain(*mm.review_many(CLASSIC, histories)))
    assert len(moves) == 5625
    assert all((move.skill, move.best_guess) == (1, move.guess) for move in moves)


def test_a_small_game_is_searched_before_it_is_shared(run):
    guesses = [turn.guess for turn in mm.optimal(CLASSIC).play("3632")]
    out = run("review", "--secret", "3632", *guesses).out
    assert out.count("skill 100%") == 1 + len(guesses) and "better" not in out and "~" not in out
    assert "bits lost" in run("review", "-p5", "-c8", "--secret", "11234", "11223").out


@GAMES
@pytest.mark.parametrize("effort", ["bits", "auto"])
def test_the_best_guess_agrees_with_the_skill(game, hard, effort):
    for secret, history, guess in random_moves(game, 30, hard):
        move = mm.review(game, history + scored(game, secret, guess), effort=effort, hard=hard)[-1]
        assert 0 <= move.skill <= 1 and (move.skill == 1) == (move.best_guess == guess)
        assert effort == "bits" or move.skill == max(0, 1 - move.guesses_lost)
        advised = history + scored(game, secret, move.best_guess)
        assert mm.review(game, advised, effort=effort, hard=hard)[-1].skill == 1


@GAMES
def test_the_estimate_is_exact_for_parts_of_one_or_two(game, hard):
    checked = 0
    for secret, history, guess in random_moves(game, 80, hard):
        move = mm.review(game, history + scored(game, secret, guess), effort="bits", hard=hard)[-1]
        tried = guess, move.best_guess
        if game.count(history) > 2 and all(max(game.partition(one, history).values()) <= 2 for one in tried):
            own, best = (mm.optimal(game, history=history, opening=[one], hard=hard) for one in tried)
            assert 1 - move.skill == pytest.approx(own.average - best.average)
            checked += move.skill < 1
    assert checked >= 3


def test_the_estimate_is_near_the_exact_loss():
    histories = [past + scored(CLASSIC, secret, guess) for secret, past, guess in random_moves(CLASSIC, 60)]
    exact, quick = (mm.review_many(CLASSIC, histories, effort=effort) for effort in ("exact", "bits"))
    errors = [abs(one[-1].skill - other[-1].skill) for one, other in zip(exact, quick, strict=True)]
    assert sum(errors) / len(errors) < 0.05 and max(errors) < 0.25


def test_where_auto_makes_no_search_it_has_the_estimate_of_bits(monkeypatch):
    monkeypatch.setattr(losses, "TREE_PAIRS", 0)
    history = scored(CLASSIC, "3632", "1111", "2345", "6655", "1632")
    for move, plain in zip(
        mm.review(CLASSIC, history), mm.review(CLASSIC, history, effort="bits"), strict=True
    ):
        assert (move.skill, move.best_guess) == (plain.skill, plain.best_guess)
        assert move.guesses_lost == pytest.approx(1 - move.skill) and move.skill < 1


@pytest.mark.parametrize(
    ("effort", "limit"), [("bits", None), ("exact", None), ("auto", "EXACT_PAIRS"), ("auto", "TREE_PAIRS")]
)
def test_a_wasted_turn_has_no_skill(effort, limit, monkeypatch):
    if limit:
        monkeypatch.setattr(losses, limit, 0)
    for game, history in [
        (CLASSIC, scored(CLASSIC, "3632", "1122", "1122")),
        (WORDLE, scored(WORDLE, "flock", "slate", "pizza")),
        (WORDLE, scored(WORDLE, "flock", "jiffy", "block", "clock")),
    ]:
        move = mm.review(game, history, effort=effort)[-1]
        assert move.skill == 0 and move.best_guess != move.guess


@pytest.mark.parametrize("effort", ["bits", "auto", "exact"])
def test_telling_two_apart_is_half_as_good_as_trying_one(effort):
    game = mm.Game.from_words(["block", "flock"], guesses=["fuzzy"], scoring="wordle")
    [move] = mm.review(game, scored(game, "flock", "fuzzy"), effort=effort)
    assert (move.skill, move.best_guess) == (0.5, "block")
    [move] = mm.review(game.with_weights({"block": 1, "flock": 3}), [("block", "-GGGG")], effort=effort)
    assert (move.skill, move.best_guess) == (0.5, "flock")


@pytest.mark.parametrize("game", [mm.Game(8, 12), mm.Game(12, 16)], ids=str)
def test_skill_on_a_board_too_large_to_list(game):
    secret, dull = "3A7815C39B2B"[: game.pegs], "1" * game.pegs
    history = scored(game, secret, dull, dull)
    history += scored(game, secret, mm.suggest(game, history))
    moves, plain = (mm.review(game, history, effort=effort) for effort in ("auto", "bits"))
    poor, wasted, advised = moves
    assert 0 < poor.skill < 0.7 and (wasted.skill, advised.skill) == (0, 1)
    assert [move.skill for move in plain] == [1 - move.guesses_lost for move in moves]
    assert [move.best_guess == move.guess for move in plain] == [False, False, True]


@pytest.mark.parametrize("effort", ["bits", "exact"])
def test_a_loss_too_small_to_show_is_still_under_100(run, tmp_path, effort):
    line = "review", "-p1", "-c2", "--colour-weights", "1000,1001", "--secret", 2, 1, 2, "--effort", effort
    title, first, second = run(*line).out.splitlines()[-3:]
    assert "99%" in title and "99%" in first and first.endswith("better: 2")
    assert "100%" in second and "better" not in second
