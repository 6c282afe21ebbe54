"""Grading the moves of a game."""

import math
from dataclasses import dataclass

import numpy as np

from ..errors import MastermindError
from ..game import Game, game_of, spec_of
from ..games.history import History, Row, as_history, parse_history, require_candidates
from ..games.problem import Position, Problem, set_problem
from ..games.scorings.black_white import Feedback
from ..greedy.builder import choose
from ..solving import optimal, solve
from .ranking import RankedGuess, summarise

_EXACT_PAIRS = 1 << 23  # (candidate, guess) pairs up to which the exact search is tried
_EXACT_SECONDS = 2.0  # and how long it gets, on any but the classic board
_TREE_PAIRS = 1 << 34  # up to which whole trees of a rule are compared instead


@dataclass(frozen=True)
class ReviewedMove:
    guess: str
    feedback: Feedback
    before: int  # candidates
    after: int
    is_candidate: bool
    expected_bits: float
    gained_bits: float
    best_guess: str  # the guess itself, if none is better
    guesses_lost: float  # on average, against best play from here
    exact: bool  # whether the last two are proven, and not estimates


def review(game: Game, history: History) -> list[ReviewedMove]:
    """Grade each move of a game against best play."""
    spec = spec_of(game)
    rows = parse_history(spec, history)
    for index, row in enumerate(rows[:-1]):
        if row.feedback == len(game.feedbacks) - 1:
            raise MastermindError(f"row {index + 1} wins the game, but the history goes on")
    require_candidates(spec, rows)
    return [_grade(*set_problem(spec, as_history(spec, rows[:index])), row) for index, row in enumerate(rows)]


def _grade(problem: Problem, position: Position, row: Row) -> ReviewedMove:
    spec, played = problem.spec, _split(problem, position, row.guess)
    after = np.count_nonzero(spec.score_guess(row.guess, position.members) == row.feedback)
    best, lost, exact = _compare(problem, position, played)
    return ReviewedMove(
        guess=played.guess,
        feedback=spec.scoring.feedbacks[row.feedback],
        before=len(position),
        after=int(after),
        is_candidate=played.is_candidate,
        expected_bits=played.entropy,
        gained_bits=math.log2(len(position) / after),
        best_guess=best if lost > 0 else played.guess,
        guesses_lost=max(lost, 0.0),
        exact=exact,
    )


def _split(problem: Problem, position: Position, guess: int) -> RankedGuess:
    spec = problem.spec
    sizes = np.bincount(spec.score_guess(guess, position.members), minlength=len(spec.scoring))
    return summarise(spec, np.array([guess]), sizes[None])[0]


def _compare(problem: Problem, position: Position, played: RankedGuess) -> tuple[str, float, bool]:
    """The best guess, the guesses that `played` loses against it, and whether that is exact."""
    game, history, size = game_of(problem.spec), as_history(problem.spec, problem.history), len(position)
    if size == 1:
        return game.decode(position.members[0]), float(not played.is_candidate), True
    if size * len(game) <= _EXACT_PAIRS:
        # One worker, so that the best guess named is the same every time.
        seconds = None if (game.pegs, len(game)) == (4, 1296) else _EXACT_SECONDS
        best, own = (
            optimal(game, history=history, opening=opening, time_limit=seconds, workers=1)
            for opening in ([], [played.guess])
        )
        return best.opener, (own.total - best.total) / size, best.proven and own.proven
    if size * len(game) <= _TREE_PAIRS:
        best, own = (
            solve(game, "entropy", history=history, opening=opening) for opening in ([], [played.guess])
        )
        return best.opener, (own.total - best.total) / size, False
    richest = _split(problem, position, choose(problem, position, "entropy"))
    wasted = 1 - played.entropy / richest.entropy  # the share of a guess's worth thrown away
    return richest.guess, wasted, False
