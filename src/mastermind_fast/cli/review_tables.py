"""How reviews look."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import plural
from ..game import Game, spec_of
from ..model.history import Row
from . import display
from .paint import paint_guess
from .terminal import harmless, say

if TYPE_CHECKING:
    from ..analysis.review import ReviewedMove
    from ..analysis.summary import Summary

_ROOM = 37  # the columns that a table of moves has for its two codes, its answer and its two counts
_ESTIMATES = " A ~ marks an estimate."


def show_moves(game: Game, rows: Sequence[Row], moves: Sequence[ReviewedMove]) -> None:
    """As a table, or where the codes are too long for one, as a few lines for each move."""
    answers = [spec_of(game).scoring.short(row.feedback) for row in rows]
    columns = [move.guess for move in moves], ["answer", *answers], list(map(_best, moves))
    is_searched = moves[0].guesses_lost is not None
    grade = "guesses\nlost" if is_searched else "skill"
    grades = [_lost([move]) if is_searched else _skill(move.skill, _is_sure(move)) for move in moves]
    counts = max(6, len(str(moves[0].before))) + max(5, len(str(moves[0].after)))
    if counts + sum(max(5, *map(len, column)) for column in columns) <= _ROOM:
        headings = ["guess", "answer", "codes\nbefore", "codes\nafter", "could\nwin", "bits\nexpected"]
        cells = (
            (
                paint_guess(game, *row),
                answer,
                move.before or "?",
                move.after or "?",
                "yes" if move.is_candidate else "no",
                _bits(move, "expected_bits"),
                _bits(move, "gained_bits"),
                _best(move),
                figure,
            )
            for move, row, answer, figure in zip(moves, rows, answers, grades, strict=True)
        )
        display.table([*headings, "bits\ngained", "best\nguess", grade], cells, left=[0, 1, 4, 7])
    else:
        for turn, (move, row, answer) in enumerate(zip(moves, rows, answers, strict=True), 1):
            display.styled(f"{turn:2}. ", *paint_guess(game, *row), f"  {answer}")
            could = "could win" if move.is_candidate else "could not win"
            before = plural(move.before, "code") if move.before else "uncounted codes"
            print(f"    {before} before, {f'{move.after:,}' if move.after else 'uncounted'} after; {could}")
            bits = f"{_bits(move, 'expected_bits')} expected, {_bits(move, 'gained_bits')} gained"
            print(f"    bits: {bits}; {' '.join(grade.split())}: {grades[turn - 1]}")
            print(f"    best: {_best(move)}")
    print()
    against = (
        "guesses lost against best play" if is_searched else "bits lost against the most telling guesses"
    )
    say(f"Expected {against}: {_lost(moves)}.{_ESTIMATES * (not all(map(_is_sure, moves)))}")


def percent(skill: float) -> str:
    """Only a move that nothing beats has 100%, however little another lacks."""
    return f"{skill if skill == 1 else min(skill, 0.99):.0%}"


def _skill(skill: float, exact: bool) -> str:
    return f"{'' if exact else '~'}{percent(skill)}"


def _bits(move: ReviewedMove, field: str) -> str:
    bits = getattr(move, field)
    return "?" if bits is None else f"{'~' if field in move.sampled else ''}{bits:.2f}"


def _is_sure(move: ReviewedMove) -> bool:
    """Two candidates need no search."""
    return move.exact or move.before in (1, 2)


def _best(move: ReviewedMove) -> str:
    """An estimate has tried only some guesses."""
    return move.best_guess if _is_sure(move) else f"~{move.best_guess}"


def _lost(moves: Sequence[ReviewedMove]) -> str:
    """The guesses lost, or where there was no search, the bits."""
    if moves[0].guesses_lost is None:
        bits = sum(move.best_bits - move.expected_bits for move in moves)
        return _marked(bits, not any(move.sampled for move in moves))
    return _marked(sum(move.guesses_lost or 0 for move in moves), all(move.exact for move in moves))


def _marked(figure: float, exact: bool) -> str:
    return f"{'' if exact else '~'}{figure:.3f}"


def show_summaries(column: str, summaries: dict[str, Summary]) -> None:
    searched = [summary for summary in summaries.values() if summary.guesses_lost is not None]
    headings = ["games", "wins", "moves", "could\nwin", "bits\nexpected", "bits\nlost", "guesses\nlost"]
    cells = (
        (
            harmless(" ".join(value.split())),
            summary.games,
            summary.wins,
            summary.moves,
            f"{summary.candidate_share:.1%}",
            _marked(summary.expected_bits, "expected_bits" not in summary.sampled),
            _marked(summary.bits_lost, "bits_lost" not in summary.sampled),
            *([] if summary.guesses_lost is None else [_marked(summary.guesses_lost, summary.exact)]),
            _skill(summary.skill, summary.exact),
        )
        for value, summary in summaries.items()
    )
    display.table([harmless(column), *(headings if searched else headings[:-1]), "skill"], cells)
    print()
    estimates = any(not one.exact or one.sampled for one in summaries.values())
    say(f"Bits, guesses and skill are means for a move.{_ESTIMATES * estimates}")
