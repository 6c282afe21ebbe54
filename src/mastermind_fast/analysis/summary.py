"""The figures of many reviewed games together."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ..model.scorings.scoring import FeedbackValue
from .review import ReviewedMove


@dataclass(frozen=True)
class Summary:
    """The share and the means are over moves."""

    games: int
    wins: int
    moves: int
    candidate_share: float
    expected_bits: float
    bits_lost: float
    guesses_lost: float | None
    skill: float
    exact: bool
    sampled: tuple[str, ...]  # the fields that rest on a sample


def summarise(reviews: Sequence[Sequence[ReviewedMove]], win: FeedbackValue) -> Summary:
    """No review may be empty."""
    moves = [move for review in reviews for move in review]
    lost = [move.guesses_lost for move in moves if move.guesses_lost is not None]
    sampled = {"bits_lost" if name == "best_bits" else name for move in moves for name in move.sampled}
    return Summary(
        games=len(reviews),
        wins=sum(review[-1].feedback == win for review in reviews),
        moves=len(moves),
        candidate_share=fmean(move.is_candidate for move in moves),
        expected_bits=fmean(move.expected_bits for move in moves),
        bits_lost=fmean(move.best_bits - move.expected_bits for move in moves),
        guesses_lost=fmean(lost) if lost else None,
        skill=fmean(move.skill for move in moves),
        exact=all(move.exact for move in moves),
        sampled=tuple(
            name for name in ("expected_bits", "bits_lost", "guesses_lost", "skill") if name in sampled
        ),
    )
