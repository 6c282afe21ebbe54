import math
import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.analysis import across
from mastermind_fast.game import spec_of
from mastermind_fast.model.history import parse_history
from mastermind_fast.runtime import switch
from mastermind_fast.search.greedy import boards as scan
from mastermind_fast.search.greedy import ranking

WORDS = ["bat", "cat", "hat", "mat", "rat", "tab", "tan", "ant", "cot", "cut", "net", "ten"]
SLACK = 0.002  # bits a board, by which the kernel's logarithm may be off


def worth(game, guess, boards, weights):
    """By the reference: the bits on all the boards, and two for each win."""
    total = 0.0
    for left in boards:
        mass = sum(map(weights.get, left))
        for part in reference.partition(guess, left, scoring=game.scoring).values():
            share = sum(map(weights.get, part)) / mass
            total += share * (2 * (part == [guess]) - math.log2(share))
    return total


def check(game, rng, boards, turns, hard=False):
    codes, secrets, scored = codes_of(game), secrets_of(game), {"scoring": game.scoring}
    weights = dict(
        zip(secrets, [1] * len(secrets) if game.weights is None else game.weights.tolist(), strict=True)
    )
    played = rng.choices(codes, k=turns)
    hidden = [secret for secret in rng.choices(secrets, k=boards) if secret not in played]
    if not hidden:
        return
    rows = [[(guess, reference.score(guess, secret, **scored)) for guess in played] for secret in hidden]
    left = [reference.candidates(secrets, history, **scored) for history in rows]
    histories = [[(text_of(game, guess), feedback) for guess, feedback in history] for history in rows]
    guess = codes[game.encode(mm.suggest_across(game, histories, hard=hard))]
    allowed = {code for history in rows for code in keeping_hints(codes, history)} if hard else codes
    assert guess in allowed
    if sure := [some[0] for some in left if len(some) == 1]:
        assert guess in sure
    else:
        best = max(worth(game, code, left, weights) for code in allowed)
        assert worth(game, guess, left, weights) >= best - SLACK * len(left)


def keeping_hints(codes, history):
    for guess, marks in history:
        codes = reference._after_hints(codes, guess, marks)
    return codes


@given(
    family(scorings=("black-white", "by-place")),
    st.randoms(use_true_random=True),
    st.integers(1, 6),
    st.integers(0, 2),
    st.sampled_from([0, 1, 3, 30]),
)
def test_the_guess_is_a_sure_win_or_the_best(game, rng, boards, turns, skew):
    game = game.with_weights([rng.randint(1, 2**skew) for _ in game.secrets])
    check(game, rng, boards, turns, hard=game.scoring == "by-place" and rng.random() < 0.5)


@pytest.mark.parametrize("colours", [None, [1, 1, 1, 1, 1, 3, 9]])
def test_twins_and_long_lists_of_candidates(colours, path, monkeypatch):
    monkeypatch.setattr(ranking, "_TWINS_FROM", 0)
    monkeypatch.setattr(scan, "_TASK_PAIRS", 1)
    for turns in (0, 1):
        check(mm.Game(3, 7).with_weights(colours=colours), random.Random(turns), 2 + turns, turns)


@given(
    family(scorings=("black-white", "by-place")),
    st.randoms(use_true_random=True),
    st.integers(2, 6),
    st.sampled_from([0, 0, 1, 10, 30]),
)
def test_numpy_and_the_kernel_agree_on_every_cost(game, rng, count, skew):
    game = game.with_weights([rng.randint(1, 2**skew) for _ in game.secrets])
    spec, secrets = spec_of(game), game.secrets.tolist()
    sets = (sorted(rng.sample(secrets, rng.randint(1, len(secrets)))) for _ in range(count))
    boards = [across.OpenBoard((), np.array(some)) for some in sets] * rng.randint(1, 2)
    costs, found = across._costs, []

    def noted(problem, *more):
        found.append((problem.in_numpy, costs(problem, *more).tolist()))
        return costs(problem, *more)

    for allowance in (math.inf, -1):
        with mock.patch.object(switch, "ALLOWANCE", allowance), mock.patch.object(across, "_costs", noted):
            across.rank_across(spec, boards, 1, hard=False)
    assert found == [(True, found[1][1]), (False, found[0][1])]


def test_the_threads_change_nothing():
    game = mm.Game()
    boards = [
        across.OpenBoard(parse_history(spec_of(game), history), game.candidates(history))
        for history in ([("1122", (1, 0))], [("1122", (0, 1))])
    ]
    one, two = (across.rank_across(spec_of(game), boards, 50, hard=False, workers=n).tolist() for n in (1, 2))
    assert one == two
    assert len(set(one)) == 50


def test_won_boards_are_passed_over_and_weights_count():
    game = mm.Game.from_words(WORDS, scoring="wordle")
    won, open_ = [("cat", "GGG")], [("cat", "-GG")]
    assert mm.suggest_across(game, [won, open_]) == mm.solve(game, "expected-guesses", history=open_).opener
    for word in ("hat", "rat"):
        likely = game.with_weights({**dict.fromkeys(WORDS, 1), word: 1000})
        assert mm.suggest_across(likely, [won, open_, open_]) == word


def test_bad_input_names_its_board():
    game = mm.Game()
    with pytest.raises(mm.ContradictionError, match=r"histories\[1\]: no code fits") as caught:
        mm.suggest_across(game, [[], [("1111", (1, 0)), ("1111", (2, 0))]])
    assert caught.value.suspects == (0, 1)
    with pytest.raises(mm.InvalidCodeError, match=r"histories\[0\]"):
        mm.suggest_across(game, [[("1119", (1, 0))]])
    for histories, message in [
        ([], "no board is open"),
        ([[("1111", (4, 0))]], "no board"),
        (3, "a list of"),
    ]:
        with pytest.raises(mm.MastermindError, match=message):
            mm.suggest_across(game, histories)
    with pytest.raises(mm.MastermindError, match="hard mode"):
        mm.suggest_across(game, [[]], hard=True)
    with pytest.raises(mm.TooLargeError):
        mm.suggest_across(mm.Game(8, 12), [[], []])
