"""Past ten pegs, every call agrees with the reference or raises TooLargeError."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import boards, codes_of, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.candidates.backtracking import list_few
from mastermind_fast.game import defined_game, spec_of
from mastermind_fast.model.history import Row

SCORINGS = pytest.mark.parametrize("scoring", ["black-white", "black"])
WIDE = pytest.mark.parametrize(
    ("pegs", "colours"), [(11, 2), (11, 35), (16, 10), (20, 20), (32, 3), (32, 35)]
)


def drawn(game, rng):
    return tuple(rng.choices(range(game.colours), k=game.pegs))


def near(game, code, rng, changes):
    places = rng.sample(range(game.pegs), changes)
    return tuple(rng.randrange(game.colours) if place in places else peg for place, peg in enumerate(code))


def told(game, guesses, secret):
    return [(text_of(game, one), reference.score(one, secret, scoring=game.scoring)) for one in guesses]


@SCORINGS
@WIDE
def test_scores_and_spellings(pegs, colours, scoring):
    game, rng = mm.Game(pegs, colours, scoring=scoring), random.Random(pegs)
    spec = spec_of(game)
    for changes in [*range(pegs + 1)] * 3:
        secret = drawn(game, rng)
        [(guess, feedback)] = told(game, [near(game, secret, rng, changes)], secret)
        assert game.score(guess, text_of(game, secret)) == feedback
        assert spec.codebook.text(spec.codebook.number(guess)) == guess
    for id_ in range(spec.scoring.win):
        for text in (spec.scoring.short(id_), spec.scoring.spoken(id_), spec.scoring.clue(id_, "peg")):
            assert spec.scoring.read_told(text) == id_
    assert game and pickle.loads(pickle.dumps(game)) in {game}
    assert game.count() == colours**pegs


@SCORINGS
@pytest.mark.parametrize(("pegs", "colours"), [(11, 2), (16, 15), (20, 8), (32, 3)])
def test_numbers_and_a_list_of_secrets(pegs, colours, scoring):
    board, rng = mm.Game(pegs, colours, scoring=scoring), random.Random(1)
    guess, other = drawn(board, rng), drawn(board, rng)
    secrets = sorted({near(board, guess, rng, rng.randint(0, pegs)) for _ in range(300)})
    game = board.with_secrets(board.from_pegs(secrets))
    assert game.to_pegs(game.secrets).tolist() == list(map(list, secrets))
    ids = game.score_many(game.from_pegs(guess), game.secrets)
    assert [game.feedbacks[id_] for id_ in ids] == [
        reference.score(guess, s, scoring=scoring) for s in secrets
    ]
    check_counts(game, secrets, [other], secrets[7], guess)


@SCORINGS
@pytest.mark.parametrize(("pegs", "colours", "turns"), [(11, 2, 0), (11, 2, 1), (13, 2, 3), (16, 2, 2)])
def test_counting_a_whole_board(pegs, colours, turns, scoring):
    game, rng = mm.Game(pegs, colours, scoring=scoring), random.Random(turns)
    secret, guess, *played = (drawn(game, rng) for _ in range(turns + 2))
    check_counts(game, reference.all_codes(pegs, colours), played, secret, guess)


def check_counts(game, secrets, played, secret, guess):
    history = told(game, played, secret)
    rows = [(code, feedback) for code, (_, feedback) in zip(played, history, strict=True)]
    left = reference.candidates(secrets, rows, scoring=game.scoring)
    assert game.count(history) == len(left)
    assert game.to_pegs(game.candidates(history)).tolist() == list(map(list, left))
    assert set(map(tuple, game.to_pegs(game.sample(history, 20, seed=1)).tolist())) <= set(left)
    sizes = Counter(reference.score(guess, code, scoring=game.scoring) for code in left)
    assert game.partition(text_of(game, guess), history) == sizes
    batch = [game.encode([text for text, _ in history])], [[game.feedbacks.index(f) for _, f in history]]
    assert game.count_candidates(*batch).tolist() == [len(left)]
    parts = game.partition_many(*batch, [game.from_pegs(guess)])
    assert parts.tolist() == [[sizes[feedback] for feedback in game.feedbacks]]


@SCORINGS
@pytest.mark.parametrize(("pegs", "colours"), [(11, 35), (16, 16), (20, 20), (32, 3), (32, 35)])
def test_few_candidates_are_counted_on_any_board(pegs, colours, scoring):
    game, rng = mm.Game(pegs, colours, scoring=scoring), random.Random(2)
    secret = drawn(game, rng)
    first = ((secret[0] + 1) % colours, *secret[1:])
    nearby = {(*first[:at], colour, *first[at + 1 :]) for at in range(pegs) for colour in range(colours)}
    played = [first, drawn(game, rng)]
    rows = [(one, reference.score(one, secret, scoring=scoring)) for one in played]
    left, guess = reference.candidates(nearby, rows, scoring=scoring), drawn(game, rng)
    assert game.count(told(game, played, secret)) == len(left)
    sizes = Counter(reference.score(guess, code, scoring=scoring) for code in left)
    assert game.partition(text_of(game, guess), told(game, played, secret)) == sizes


@given(boards(700), st.sampled_from(["black-white", "black"]), st.randoms(use_true_random=True))
def test_backtracking_lists_the_candidates(board, scoring, rng):
    game = defined_game(spec_of(board).definition._replace(scoring=scoring))
    codes, secret = codes_of(game), rng.choice(secrets_of(game))
    played = rng.choices(codes, k=rng.choice([0, 1, 1, 2, 3, 90]))
    history = [(one, reference.score(one, secret, scoring=scoring)) for one in played]
    if history and rng.random() < 0.3:
        history[-1] = played[-1], rng.choice(game.feedbacks)
    rows = [Row(codes.index(one), game.feedbacks.index(feedback)) for one, feedback in history]
    left = reference.candidates(codes, history, scoring=scoring)
    assert [codes[number] for number in list_few(spec_of(game), rows)] == left


def test_parts_too_large_to_list_are_counted():
    sizes = mm.Game(8, 12, scoring="black").partition("12345678")
    assert [sizes[str(black)] for black in (0, 1, 8)] == [11**8, 8 * 11**7, 1]
    assert sum(mm.Game(8, 12).partition("11223344").values()) == 12**8


@WIDE
@pytest.mark.parametrize(
    "call",
    [
        mm.solve,
        mm.optimal,
        mm.openers,
        mm.puzzles,
        lambda game: mm.best_guesses(game, [[]], [[]]),
        lambda game: game.secrets,
        lambda game: game.score_matrix,
        lambda game: game.candidate_mask([[]], [[]]),
        lambda game: game.with_weights(colours=range(1, game.colours + 1)),
    ],
)
def test_what_lists_the_codes_is_refused(pegs, colours, call):
    with pytest.raises(mm.TooLargeError, match="`suggest`"):
        call(mm.Game(pegs, colours))


@pytest.mark.parametrize(
    "call",
    [
        len,
        lambda game: game.encode("1" * 21),
        lambda game: game.decode(0),
        lambda game: game.to_pegs(0),
        lambda game: game.from_pegs([0] * 21),
        lambda game: game.score_many(0, 1),
        lambda game: game.filter([0], 0, 0),
        lambda game: game.with_secrets([0]),
        lambda game: game.sample(),
        lambda game: game.candidates([("1" * 21, (21, 0))]),
        lambda game: game.count_candidates([[0]], [[0]]),
        lambda game: game.partition_many([[0]], [[0]], [0]),
    ],
)
def test_numbers_stop_at_63_bits(call):
    with pytest.raises(mm.TooLargeError, match="only its text"):
        call(mm.Game(21, 8))


def test_limits():
    with pytest.raises(mm.TooLargeError, match="cannot be counted"):
        mm.Game(20, 20).count([("123456789ABCDEFGHIJK", (1, 11))])
    with pytest.raises(mm.TooLargeError, match="429,981,696 candidates"):
        mm.Game(8, 12).candidates()
    for scoring in ("total", "wordle"):
        with pytest.raises(mm.TooLargeError, match="black-white"):
            mm.Game(11, scoring=scoring)
    with pytest.raises(mm.MastermindError, match="from 1 to 32"):
        mm.Game(33)


def test_secrets_are_drawn_on_any_board():
    spec = spec_of(mm.Game.bulls_and_cows(30, "0123456789abcdefghijklmnopqrstuv", leading_zero=False))
    planes = spec.draw_secrets(np.random.default_rng(0), 2000)
    assert all(len(set(row)) == 30 for row in planes.T.tolist())
    assert set(planes[0].tolist()) == set(range(1, 32)) and set(planes[-1].tolist()) == set(range(32))
    assert (spec.codebook.planes(spec.codebook.from_pegs(planes.T)) == planes).all()
