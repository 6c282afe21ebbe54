"""The rule `sampled`, and `suggest`."""

import logging
import signal
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import boards, codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.candidates import backtracking
from mastermind_fast.candidates.batches import board_of, turns_of
from mastermind_fast.game import defined_game, spec_of
from mastermind_fast.model.history import parse_history
from mastermind_fast.runtime.stop import Stop
from mastermind_fast.search.sampling import drawing, rule
from mastermind_fast.search.sampling.annealing import annealed
from mastermind_fast.search.sampling.effort import MAX_DRAWS, Effort

RNG = st.randoms(use_true_random=True)
COUNTS = st.sampled_from(["black-white", "black"])


def pegs_of(game, text):
    return tuple(map(game.symbols.index, text))


def puzzle(game, turns, seed):
    """A secret, and the feedback to some random guesses."""
    secret, *played = map(
        tuple, spec_of(game).draw_secrets(np.random.default_rng(seed), turns + 1).T.tolist()
    )
    history = [(text_of(game, one), reference.score(one, secret, scoring=game.scoring)) for one in played]
    return text_of(game, secret), history


def fits(game, code, history):
    return all(
        reference.score(pegs_of(game, text), code, scoring=game.scoring) == told for text, told in history
    )


def cost(game, guess, left):
    sizes = [len(part) for part in reference.partition(guess, left, scoring=game.scoring).values()]
    return sum(size * np.log2(size) for size in sizes) - 2 * (guess in left)


@pytest.fixture
def feeble(monkeypatch):
    """Searches that give up at once."""
    for module in (rule, drawing):
        monkeypatch.setattr(module, "effort_for", lambda *_: Effort(64, 10, 10, 10, 1 << 14))
    monkeypatch.setattr(backtracking, "MAX_STEPS", 10)


@given(boards(130), COUNTS, st.integers(0, 3), st.integers(0, 999))
def test_annealing_finds_the_candidates_and_no_other_code(board, scoring, turns, seed):
    game = defined_game(spec_of(board).definition._replace(scoring=scoring))
    spec, (_, history) = spec_of(game), puzzle(game, turns, seed)
    told = turns_of(spec, parse_history(spec, history))
    found, fit = annealed(board_of(spec), told, Effort(200, 0, 40_000, 40_000, 0), seed, Stop())
    assert fit
    assert sorted(map(tuple, found.tolist())) == [one for one in secrets_of(game) if fits(game, one, history)]


@pytest.mark.parametrize("scoring", ["black-white", "black"])
@pytest.mark.parametrize(
    ("pegs", "colours", "repeats"),
    [(11, 35, True), (16, 17, False), (20, 20, True), (32, 32, False), (32, 35, True)],
)
def test_every_draw_fits_on_a_wide_board(pegs, colours, repeats, scoring):
    game = mm.Game(pegs, colours, repeats=repeats, scoring=scoring)
    spec, (_, history) = spec_of(game), puzzle(game, 4, pegs)
    told = turns_of(spec, parse_history(spec, history))
    found, fit = annealed(board_of(spec), told, Effort(100, 0, 50_000, 50_000, 0), 0, Stop())
    codes = set(map(tuple, found.tolist()))
    assert fit and len(codes) == 100
    assert all(fits(game, code, history) and (repeats or len(set(code)) == pegs) for code in codes)
    assert fits(game, pegs_of(game, mm.suggest(game, history, consistent=True)), history)


@given(family(130), st.integers(0, 2), st.booleans(), RNG)
def test_on_a_small_game_it_is_as_good_as_a_scan_of_every_guess(game, turns, consistent, rng):
    _, history = puzzle(game, turns, rng.randrange(999))
    left = [code for code in secrets_of(game) if fits(game, code, history)]
    allowed = left if consistent else codes_of(game)
    guess = pegs_of(game, mm.suggest(game, history, "sampled", consistent=consistent, seed=rng.randrange(9)))
    assert guess in allowed
    assert cost(game, guess, left) <= min(cost(game, other, left) for other in allowed) + 0.02 * len(left)


@settings(max_examples=20)
@given(family(130, ("by-place",)), RNG)
def test_hard_mode(game, rng):
    _, history = puzzle(game, 1, rng.randrange(999))
    allowed = reference._after_hints(codes_of(game), pegs_of(game, history[0][0]), history[0][1])
    assert pegs_of(game, mm.suggest(game, history, "sampled", hard=True)) in allowed


@pytest.mark.parametrize("board", [mm.Game(3, 4), mm.Game(6, 6)])
def test_a_heavy_secret_is_guessed(board):
    weights = np.ones(len(board))
    weights[37] = 100 * len(board)
    assert mm.suggest(board.with_weights(weights), rule="sampled") == board.decode(37)


@pytest.mark.parametrize(
    "game",
    [
        mm.Game(11, 2),
        mm.Game(16, 4, scoring="black"),
        mm.Game(12, 12, repeats=False),
        mm.Game(11, 12, repeats=False, guess_repeats=True),
        mm.Game(32, 2),
        mm.Game.bulls_and_cows(10, leading_zero=False),
        mm.Game(8, 12, scoring="wordle"),
        mm.Game(20, 8).with_secrets(range(0, 8**20, 8**20 // 500)),
    ],
    ids=repr,
)
def test_suggestions_win_and_evaluate_plays_the_same(game):
    secret, history = puzzle(game, 0, 1)
    while (guess := mm.suggest(game, history, "sampled", seed=3)) != secret:
        history.append(
            (guess, reference.score(pegs_of(game, guess), pegs_of(game, secret), scoring=game.scoring))
        )
        assert len(history) < 30
    assert mm.evaluate(game, "sampled", secrets=[secret], seed=3).guess_counts.tolist() == [len(history) + 1]


def test_a_generated_puzzle_of_sixteen_digits_is_solved():
    game = mm.Game(16, symbols="0123456789", scoring="black")
    secret, history = puzzle(game, 45, 0)
    assert mm.suggest(game, history, consistent=True) == secret


def test_best_guesses_are_the_suggestions_on_any_number_of_threads():
    game = mm.Game(8, 12)
    histories = [puzzle(game, 4, seed)[1] for seed in (0, 1, 2, 0)] + [
        [("1" * 8, (8, 0)), ("2" * 8, (8, 0))] * 2
    ]
    guesses = [game.encode([text for text, _ in history]) for history in histories]
    ids = [[game.feedbacks.index(told) for _, told in history] for history in histories]
    wanted = [*(game.encode(mm.suggest(game, history, seed=5)) for history in histories[:-1]), -1]
    for workers in (1, 3):
        assert mm.best_guesses(game, guesses, ids, "sampled", seed=5, workers=workers).tolist() == wanted
    assert mm.suggest(game, histories[0], seed=6) != game.decode(wanted[0])


def test_the_default_rule_of_a_small_game():
    game, history = mm.Game(), [("1122", (1, 0))]
    assert mm.suggest(game, history) == mm.solve(game, "expected-guesses", history=history).opener
    assert mm.suggest(game, history, "knuth") == "1344"


@pytest.mark.parametrize(
    "game", [mm.Game(4, 6), mm.Game(8, 12), mm.Game(16, 16), mm.Game(8, 10, scoring="black")]
)
def test_a_wrong_feedback_is_found(game):
    _, history = puzzle(game, 40, 2)
    guess, told = history[3]
    history[3] = guess, game.feedbacks[game.feedbacks.index(told) ^ 1]
    with pytest.raises(mm.ContradictionError, match=r"no code fits.*row 4") as caught:
        mm.suggest(game, history, "sampled")
    assert caught.value.suspects == (3,)


def test_finding_none_is_no_contradiction(feeble, caplog, monkeypatch):
    game = mm.Game(20, 20)
    _, history = puzzle(game, 25, 0)
    with pytest.raises(mm.TooLargeError, match="could not rule one out"):
        mm.suggest(game, history, consistent=True)
    monkeypatch.setattr(logging.getLogger("mastermind_fast"), "propagate", True)
    assert mm.suggest(game, history) not in dict(history)
    assert "nearly fit" in caplog.text


def test_ctrl_c_stops_the_workers(monkeypatch):
    game = mm.Game(32, 35)
    _, history = puzzle(game, 1, 0)
    mm.suggest(game, history, consistent=True)
    history.append((history[0][0], (31, 0)))  # no code fits, so the walks would never end
    monkeypatch.setattr(rule, "effort_for", lambda *_: Effort(64, 1, 10, 1 << 60, 1 << 14))
    before = set(threading.enumerate())
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        mm.suggest(game, history)
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_no_cost_lies_so_near_a_half_that_machines_could_round_it_apart():
    sizes = np.arange(1, MAX_DRAWS + 1)
    assert np.abs(256 * sizes * np.log2(sizes) % 1 - 0.5).min() > 1e-6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mm.solve(mm.Game(), "sampled"), "only `suggest`"),
        (lambda: mm.suggest(mm.Game(), rule="best"), "expected-guesses, sampled"),
        (lambda: mm.suggest(mm.Game(8, 12), rule="minimax"), "listing stops"),
        (lambda: mm.suggest(mm.Game(8, 12), hard=True), "hard mode needs"),
        (lambda: mm.suggest(mm.Game(8, 12), consistent=1), "True or False"),
        (lambda: mm.suggest(mm.Game(8, 12), seed=-1), "seed must be"),
        (lambda: mm.suggest(mm.Game(20, 20), [("123", (0, 0))]), "length 3"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(mm.MastermindError, match=message):
        call()
