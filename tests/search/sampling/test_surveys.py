"""Rankings and reviews on boards too large to list."""

import math
import random
from collections import Counter

import pytest
from support import RULES, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.analysis.ranking import _rank_without_list
from mastermind_fast.candidates import backtracking
from mastermind_fast.game import spec_of
from mastermind_fast.model.problem import state_problem
from mastermind_fast.search.sampling import survey

WIDE, ALL = mm.Game(20, 20), "123456789ABCDEFGHIJK"


@pytest.fixture
def brief_counts(monkeypatch):
    monkeypatch.setattr(backtracking, "MAX_STEPS", 100_000)


def pegs_of(game, text):
    return tuple(map(game.symbols.index, text))


def bits(sizes):
    return sum(size * math.log2(sum(sizes) / size) for size in sizes) / sum(sizes)


def sizes_of(game, text, left):
    return Counter(reference.score(pegs_of(game, text), code, scoring=game.scoring) for code in left)


def nearly_solved(game):
    """Two turns, and the codes that they leave. The first guess is wrong in one peg."""
    rng = random.Random(game.pegs)
    secret, other = (tuple(rng.choices(range(game.colours), k=game.pegs)) for _ in range(2))
    first = ((secret[0] + 1) % game.colours, *secret[1:])
    left = {(*first[:at], new, *first[at + 1 :]) for at in range(game.pegs) for new in range(game.colours)}
    rows = [(one, reference.score(one, secret, scoring=game.scoring)) for one in (first, other)]
    history = [(text_of(game, one), feedback) for one, feedback in rows]
    return text_of(game, secret), history, sorted(reference.candidates(left, rows, scoring=game.scoring))


BOARDS = pytest.mark.parametrize(
    "game",
    [
        mm.Game(11, 3),
        mm.Game(16, 10, scoring="black"),
        WIDE,
        mm.Game(32, 5),
        mm.Game(8, 10, scoring="wordle"),
    ],
    ids=repr,
)


@BOARDS
def test_a_ranking_has_the_figures_of_the_reference(game):
    _, history, left = nearly_solved(game)
    ranking = mm.rank_guesses(game, history, "entropy", 5)
    assert ranking and [one.entropy for one in ranking] == sorted(
        (one.entropy for one in ranking), reverse=True
    )
    for one in ranking:
        sizes, fits = sizes_of(game, one.guess, left).values(), pegs_of(game, one.guess) in left
        assert (one.is_candidate, one.parts, one.largest) == (fits, len(sizes), max(sizes))
        assert (one.entropy, one.chance) == pytest.approx((bits(sizes), fits / len(left)))
        assert one.sampled == ("guess",)
    first = mm.rank_guesses(game, history, "first", None)
    assert [pegs_of(game, one.guess) for one in first] == left and not first[0].sampled


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "first"] + [lambda sizes: sizes[:, 3]])
def test_a_consistent_ranking_is_that_of_a_listed_board(rule):
    history = [("1122", (1, 0))]
    problem = state_problem(spec_of(mm.Game()), history, consistent=True, hard=False)
    assert _rank_without_list(problem, rule, None) == mm.rank_guesses(mm.Game(), history, rule, None, True)


def test_figures_from_a_sample_are_marked_and_near(monkeypatch):
    game, history = mm.Game(8, 12), [("11223344", (1, 2))]
    [best] = mm.rank_guesses(game, history, top=1)
    assert (best.largest, best.sampled) == (max(game.partition(best.guess, history).values()), ("guess",))
    [exact] = mm.review(game, history)
    monkeypatch.setattr(survey, "MOST_JOINED", 0)
    [rough], [move] = mm.rank_guesses(game, history, top=1), mm.review(game, history)
    assert "largest" in rough.sampled and rough.largest == pytest.approx(best.largest, rel=0.1)
    assert "expected_bits" in set(move.sampled) - set(exact.sampled)
    assert move.expected_bits == pytest.approx(exact.expected_bits, abs=0.1)
    assert (move.before, move.after, move.gained_bits) == (12**8, game.count(history), exact.gained_bits)


def test_a_ranking_keeps_to_hard_mode():
    game = mm.Game(8, 10, scoring="wordle")
    ranking = mm.rank_guesses(game, [("12345678", "GGGG--Y-")], hard=True)
    assert len(ranking) == 10 and all(one.guess.startswith("1234") and "7" in one.guess for one in ranking)
    with pytest.raises(mm.MastermindError, match="hard mode forbids"):
        mm.review(game, [("12345678", "GGGG--Y-"), ("55555555", "--------")], hard=True)


@BOARDS
def test_a_review_has_the_figures_of_the_reference(game):
    secret, history, left = nearly_solved(game)
    first, second, last = mm.review(game, [*history, (secret, game.feedbacks[-1])], effort="bits")
    assert (first.before, second.after, last.before, last.after) == (game.count(), len(left), len(left), 1)
    assert first.gained_bits == pytest.approx(math.log2(game.count() / second.before))
    assert (first.is_candidate, second.is_candidate, last.is_candidate) == (True, False, True)
    assert last.expected_bits == pytest.approx(bits(sizes_of(game, secret, left).values()))
    assert last.best_bits == pytest.approx(bits(sizes_of(game, last.best_guess, left).values()))
    assert "best_bits" in first.sampled and "expected_bits" not in last.sampled


def test_a_review_where_nothing_can_be_counted(brief_counts):
    history = [(ALL, (1, 11)), ("1" * 20, (1, 0)), ("1" * 20, (1, 0))]
    first, second, wasted = mm.review_many(WIDE, [history], workers=1)[0]
    assert (first.before, first.after, second.before) == (20**20, None, None)
    assert first.expected_bits > 4 and {"expected_bits", "gained_bits", "guesses_lost"} < set(first.sampled)
    assert (wasted.expected_bits, wasted.gained_bits, wasted.guesses_lost, wasted.exact) == (0, 0, 1, False)


def test_the_command_marks_estimates(run, tmp_path, brief_counts):
    (tmp_path / "game.txt").write_text(f"{ALL} 1 11\n")
    out = run("review", "game.txt", "-p", 20, "-c", 20, "--effort", "bits").out
    assert (
        "uncounted after" in out and "bits: ~4." in out and "A ~ marks an estimate" in " ".join(out.split())
    )
    (tmp_path / "games.csv").write_text(f"game,guess,black,white\na,{ALL},1,11\nb,{ALL},20,0\nb,{ALL},0,0\n")
    ran = run("review", "games.csv", "-p", 20, "-c", 20, "--effort", "bits")
    assert ran.code == 1 and "~4." in ran.out and "game 'b'" in ran.err


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: mm.review(WIDE, [(ALL, (1, 11))], effort="exact"), mm.TooLargeError, "auto and bits"),
        (lambda: mm.rank_guesses(WIDE, [(ALL, (1, 11))]), mm.TooLargeError, "`suggest`"),
        (lambda: mm.rank_guesses(WIDE, top=None), mm.TooLargeError, "at most 1,000"),
        (lambda: mm.rank_guesses(mm.Game(11, 2), [("1" * 11, (0, 1))]), mm.ContradictionError, "row 1"),
        (lambda: mm.review(mm.Game(11, 2), [("1" * 11, (0, 1))]), mm.ContradictionError, "row 1"),
    ],
)
def test_refusals(call, error, message, brief_counts):
    with pytest.raises(error, match=message):
        call()
