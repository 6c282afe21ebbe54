"""The end of a review, in a few lines to share."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from ..errors import plural
from ..game import Game, spec_of
from ..model.history import Row
from . import display
from .review_tables import percent
from .terminal import say

if TYPE_CHECKING:
    from ..analysis.review import ReviewedMove

_SQUARES = str.maketrans("-YG", "\N{BLACK LARGE SQUARE}\N{LARGE YELLOW SQUARE}\N{LARGE GREEN SQUARE}")


def show_share(game: Game, rows: Sequence[Row], moves: Sequence[ReviewedMove]) -> None:
    scoring = spec_of(game).scoring
    answers = [scoring.short(row.feedback) for row in rows]
    if scoring.marks and display.has_unicode():
        answers = [answer.translate(_SQUARES) for answer in answers]
    found = "Found" if rows[-1].feedback == scoring.win else "Not found"
    width = max(map(len, answers))
    print()
    skill, luck = _mean(moves, "skill"), _mean(moves, "luck")
    say(f"{found} in {plural(len(moves), 'guess')}: skill {skill}, luck {luck}")
    for answer, move in zip(answers, moves, strict=True):
        figures = f"skill {_mean([move], 'skill'):>4}  luck {_mean([move], 'luck'):>4}"
        better = f"  better: {move.best_guess}" if move.skill < 1 else ""
        print(f"{answer:{width}} {move.guess}  {figures}{better}")


def _mean(moves: Sequence[ReviewedMove], field: str) -> str:
    mark = "~" if any(field in move.sampled for move in moves) else ""
    mean = fmean(getattr(move, field) for move in moves)
    return mark + (percent(mean) if field == "skill" else f"{mean:.0%}")
