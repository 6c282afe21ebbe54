"""How reviews look."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import fmean
from typing import Any, TypeAlias

import mastermind_fast as mm

from ..errors import plural
from . import display
from .terminal import harmless, paint_guess, say

Moves: TypeAlias = "Sequence[mm.ReviewedMove]"
Figures: TypeAlias = dict[str, Any]  # of a group of games, as --json has them

_ROOM = 37  # the columns that a table of moves has for its two codes, its answer and its two counts
_ESTIMATES = " A ~ marks an estimate."
_MEANS = {
    "bits\nexpected": "expected_bits",
    "bits\ngained": "gained_bits",
    "bits\nlost": "bits_lost",
    "guesses\nlost": "guesses_lost",
}
_SQUARES = str.maketrans("-YG", "\N{BLACK LARGE SQUARE}\N{LARGE YELLOW SQUARE}\N{LARGE GREEN SQUARE}")


def show_moves(game: mm.Game, moves: Moves) -> None:
    """As a table, or where the codes are too long for one, as a few lines for each move."""
    answers = [game.notation.short(move.feedback) for move in moves]
    columns = [move.guess for move in moves], ["answer", *answers], list(map(_best, moves))
    is_searched = moves[0].guesses_lost is not None
    grade = "guesses\nlost" if is_searched else "skill"
    grades = [_lost([move]) if is_searched else _skill(move.skill, _is_sure(move)) for move in moves]
    counts = max(6, len(str(moves[0].before))) + max(5, len(str(moves[0].after)))
    if counts + sum(max(5, *map(len, column)) for column in columns) <= _ROOM:
        headings = ["guess", "answer", "codes\nbefore", "codes\nafter", "could\nwin", "bits\nexpected"]
        cells = (
            (
                paint_guess(game, move.guess, move.feedback),
                answer,
                move.before or "?",
                move.after or "?",
                "yes" if move.is_candidate else "no",
                _bits(move, "expected_bits"),
                _bits(move, "gained_bits"),
                _best(move),
                figure,
            )
            for move, answer, figure in zip(moves, answers, grades, strict=True)
        )
        display.table([*headings, "bits\ngained", "best\nguess", grade], cells, left=[0, 1, 4, 7])
    else:
        for turn, (move, answer) in enumerate(zip(moves, answers, strict=True), 1):
            display.styled(f"{turn:2}. ", *paint_guess(game, move.guess, move.feedback), f"  {answer}")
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


def show_share(game: mm.Game, moves: Moves) -> None:
    """The end of a review, in a few lines to share."""
    answers = [game.notation.short(move.feedback) for move in moves]
    if game.notation.marks and display.has_unicode():
        answers = [answer.translate(_SQUARES) for answer in answers]
    found = "Found" if moves[-1].feedback == game.feedbacks[-1] else "Not found"
    width = max(map(len, answers))
    print()
    skill, luck = _mean(moves, "skill"), _mean(moves, "luck")
    say(f"{found} in {plural(len(moves), 'guess')}: skill {skill}, luck {luck}")
    for answer, move in zip(answers, moves, strict=True):
        figures = f"skill {_mean([move], 'skill'):>4}  luck {_mean([move], 'luck'):>4}"
        better = f"  better: {move.best_guess}" if move.skill < 1 else ""
        print(f"{answer:{width}} {move.guess}  {figures}{better}")


def _mean(moves: Moves, field: str) -> str:
    mark = "~" if any(field in move.sampled for move in moves) else ""
    mean = fmean(getattr(move, field) for move in moves)
    return mark + (_skill(mean, True) if field == "skill" else f"{mean:.0%}")


def _skill(skill: float, exact: bool) -> str:
    """Only a move that nothing beats has 100%, however little another lacks."""
    return f"{'' if exact else '~'}{skill if skill == 1 else min(skill, 0.99):.0%}"


def _bits(move: mm.ReviewedMove, field: str) -> str:
    bits = getattr(move, field)
    return "?" if bits is None else f"{'~' if field in move.sampled else ''}{bits:.2f}"


def _is_sure(move: mm.ReviewedMove) -> bool:
    """Two candidates need no search."""
    return move.exact or move.before in (1, 2)


def _best(move: mm.ReviewedMove) -> str:
    """An estimate has tried only some guesses."""
    return move.best_guess if _is_sure(move) else f"~{move.best_guess}"


def _lost(moves: Moves) -> str:
    """The guesses lost, or where there was no search, the bits."""
    if moves[0].guesses_lost is None:
        bits = sum(move.best_bits - move.expected_bits for move in moves)
        return _marked(bits, not any(move.sampled for move in moves))
    return _marked(sum(move.guesses_lost or 0 for move in moves), all(move.exact for move in moves))


def _marked(figure: float, exact: bool) -> str:
    return f"{'' if exact else '~'}{figure:.3f}"


def show_replies(game: mm.Game, moves: Sequence[mm.GradedMove]) -> None:
    cells = (
        (
            move.guess or "(invalid)",
            "" if move.feedback is None else game.notation.short(move.feedback),
            move.left,
            "yes" if move.is_candidate else "no",
            f"{move.expected_bits:.2f}",
            f"{move.gained_bits:.2f}",
        )
        for move in moves
    )
    headings = ["guess", "answer", "codes\nafter", "could\nwin", "bits\nexpected", "bits\ngained"]
    display.table(headings, cells, left=[0, 1, 3])
    print()
    say(f"Invalid moves: {sum(not move.valid for move in moves):,} of {len(moves):,}.")


def rows_of(game: mm.Game, one: mm.LoggedGame, moves: Sequence[Any], *, is_flat: bool) -> Iterator[Figures]:
    """A row for each move. A column of the log whose name is taken gets log_ before it."""
    short, has_pegs = cache(game.notation.short), isinstance(game.feedbacks[0], mm.Feedback)
    for turn, (move, others) in enumerate(zip(moves, one.columns, strict=True), 1):
        row = {"game": one.name, "turn": turn, **vars(move)}
        if is_flat and move.feedback is not None:
            row["feedback"] = short(move.feedback)
        if is_flat and has_pegs:
            row["black"], row["white"] = move.feedback or (None, None)
        if isinstance(move, mm.GradedMove):
            row["secret"] = one.secret
        for name, cell in others.items():
            while name in row:
                name = f"log_{name}"
            row[name] = None if isinstance(cell, float) and not math.isfinite(cell) else cell
        yield row


def sum_up(game: mm.Game, games: Sequence[Sequence[Any]], *, replies: bool) -> Figures:
    """The shares and the means are over moves."""
    moves, win = [move for own in games for move in own], game.feedbacks[-1]

    def mean(field: str) -> float:
        values: list[float] = [getattr(move, field) for move in moves]
        return sum(values) / (len(values) or 1) if replies else fmean(values)

    counts = {"games": len(games), "wins": sum(move.feedback == win for move in moves), "moves": len(moves)}
    means = {"candidate_share": mean("is_candidate"), "expected_bits": mean("expected_bits")}
    if replies:
        invalid = sum(not move.valid for move in moves)
        return {**counts, "invalid": invalid, **means, "gained_bits": mean("gained_bits")}
    sampled = {"bits_lost" if name == "best_bits" else name for move in moves for name in move.sampled}
    losses = {
        "bits_lost": fmean(move.best_bits - move.expected_bits for move in moves),
        "guesses_lost": None if moves[0].guesses_lost is None else mean("guesses_lost"),
        "skill": mean("skill"),
    }
    marks = [name for name in (*means, *losses) if name in sampled]
    return {**counts, **means, **losses, "exact": all(move.exact for move in moves), "sampled": marks}


def show_groups(column: str, groups: dict[str, Figures], *, replies: bool) -> None:
    cells = {value: _cells(figures) for value, figures in groups.items()}
    rows = ((harmless(" ".join(value.split())), *own.values()) for value, own in cells.items())
    display.table([harmless(column), *next(iter(cells.values()))], rows)
    print()
    if replies:
        say("Bits are means for a move, and an invalid move has none.")
    else:
        estimates = any(not one["exact"] or one["sampled"] for one in groups.values())
        say(f"Bits, guesses and skill are means for a move.{_ESTIMATES * estimates}")


def _cells(figures: Figures) -> dict[str, object]:
    """By their headings."""
    cells = {name: count for name, count in figures.items() if name in ("games", "wins", "moves", "invalid")}
    cells["could\nwin"] = f"{figures['candidate_share']:.1%}"
    for heading, name in _MEANS.items():
        if figures.get(name) is not None:
            exact = figures["exact"] if name == "guesses_lost" else name not in figures.get("sampled", ())
            cells[heading] = _marked(figures[name], exact)
    return cells | ({"skill": _skill(figures["skill"], figures["exact"])} if "skill" in figures else {})
