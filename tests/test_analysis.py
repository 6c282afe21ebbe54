import importlib
import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MEASURED_RULES, RULES, codes_of, games, problems, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.analysis.assistant import Assistant
from mastermind_fast.greedy import ranking

CLASSIC = mm.Game()


@given(
    data=st.data(), game=games(200), rule=st.sampled_from(MEASURED_RULES), top=st.sampled_from([None, 1, 7])
)
def test_rankings_are_the_reference(data, game, rule, top, path, monkeypatch):
    monkeypatch.setattr(ranking, "_TWINS_FROM", 0)
    monkeypatch.setattr(ranking, "_ROWS_A_CALL", 64)
    ours, _ = data.draw(problems(game))
    codes = codes_of(game)
    left = [codes[number] for number in game.candidates(ours["history"])]
    sizes = {guess: list(map(len, reference.partition(guess, left).values())) for guess in codes}
    allowed = [
        guess for guess in codes if guess in left or (len(sizes[guess]) > 1 and not ours["consistent"])
    ]
    best = sorted(allowed, key=lambda guess: (reference.MEASURES[rule](sizes[guess]), guess not in left))[
        :top
    ]
    ranked = mm.rank_guesses(game, ours["history"], rule, top, ours["consistent"])
    assert [one.guess for one in ranked] == [text_of(game, guess) for guess in best]
    for one, guess in zip(ranked, best, strict=True):
        parts = sizes[guess]
        assert (one.is_candidate, one.parts, one.largest) == (guess in left, len(parts), max(parts))
        assert one.expected_size == pytest.approx(sum(n * n for n in parts) / len(left))
        assert one.entropy == pytest.approx(sum(n * math.log2(len(left) / n) for n in parts) / len(left))


def test_first_and_random_list_the_candidates():
    for rule in ("first", "random"):
        assert [one.guess for one in mm.rank_guesses(CLASSIC, [("1122", (0, 0))], rule, 2)] == [
            "3333",
            "3334",
        ]


def test_the_classic_openers():
    frame = pd.DataFrame(mm.openers(CLASSIC))
    assert frame[["guess", "largest", "total", "worst"]].to_numpy().tolist() == [
        ["1122", 256, 5801, 5],
        ["1123", 276, 5803, 6],
        ["1234", 312, 5803, 6],
        ["1112", 317, 5905, 6],
        ["1111", 625, 6564, 6],
    ]
    assert frame.parts[0] == 13


@pytest.mark.parametrize(
    ("game", "guesses"),
    [
        (mm.Game.bulls_and_cows(), {"0123"}),
        (mm.Game.bulls_and_cows(leading_zero=False), {"1023", "1234"}),
        (mm.Game(10, 2), {"1" * (10 - twos) + "2" * twos for twos in range(6)}),
        (mm.Game.from_words(["ab", "ba", "cc"]), {"ab", "ba", "cc"}),
    ],
)
def test_distinct_openers(game, guesses):
    assert sorted(opener.guess for opener in mm.openers(game, "first")) == sorted(guesses)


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


@given(game=games(30), rng=st.randoms(use_true_random=True))
def test_losses_are_those_of_brute_force(game, rng):
    codes = left = codes_of(game)
    secret = rng.choice(codes)
    guesses = [*(guess for guess in rng.choices(codes, k=3) if guess != secret), secret]
    history = [(text_of(game, guess), reference.score(guess, secret)) for guess in guesses]
    for move, guess in zip(mm.review(game, history), guesses, strict=True):
        best, own = (reference.optimum(codes, secrets=left, opening=opening)[0] for opening in ([], [guess]))
        lost = (own - best) / len(left) if len(left) > 1 else float(guess != secret)
        assert move.guesses_lost == pytest.approx(lost)
        left = reference.candidates(left, [(guess, move.feedback)])


@pytest.mark.parametrize("trees", [True, False])
def test_a_large_position_gets_an_estimate(trees, monkeypatch):
    if not trees:
        monkeypatch.setattr(importlib.import_module("mastermind_fast.analysis.review"), "_TREE_PAIRS", 0)
    [move] = mm.review(mm.Game(5, 8), [("11111", (0, 0))])
    assert (move.exact, move.best_guess) == (False, "11234")
    assert 0.3 < move.guesses_lost < 0.7


def test_a_review_refuses_moves_after_the_win():
    with pytest.raises(mm.MastermindError, match="row 1 wins"):
        mm.review(CLASSIC, [("1122", (4, 0)), ("1122", (4, 0))])


@given(
    game=games(3000),
    rule=st.sampled_from(RULES),
    rng=st.randoms(use_true_random=True),
    consistent=st.booleans(),
)
def test_the_assistant_plays_the_rules_tree(game, rule, rng, consistent):
    secret, *opening = game.decode(rng.choices(range(len(game)), k=rng.randint(1, 3)))
    arguments = {"opening": opening, "consistent": consistent, "seed": 5}
    assert Assistant(game, rule, **arguments).play(secret) == mm.solve(game, rule, **arguments).play(secret)
