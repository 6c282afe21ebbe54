"""`mastermind review --replies`"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..candidates import counting
from ..errors import MastermindError, plural, quote
from ..formats.logs import LoggedGame, read_replied_games
from ..game import spec_of
from ..model.hard_mode import check_hard
from ..model.spec import GameSpec
from ..runtime.pool import count_workers
from . import display, options
from .board import BoardOptions, read_secret
from .display import FAILED
from .meter import Meter
from .terminal import harmless, say, tell

if TYPE_CHECKING:
    from ..analysis.grading import GradedMove


def refuse_search(effort: str) -> None:
    if effort != "bits" and options.is_given("effort"):
        raise MastermindError(f"--replies measures bits with no search, and cannot take --effort {effort}")


def review_replies(
    file: str,
    board: BoardOptions,
    secret: str | None,
    by: str | None,
    workers: int | None,
    *,
    hard: bool,
    as_json: bool,
) -> int:
    with Meter("grading"):
        from ..analysis.grading import check_gradable, grade_codes

        spec, workers = spec_of(board.game()), count_workers(workers, None)
        check_hard(spec, hard)
        check_gradable(spec)
        given = None if secret is None else read_secret(spec, secret)
        logged = read_replied_games(file, spec, board.columns, by, given)
        board.check_columns()
        for one in logged:
            if one.secret is None and not one.fault:
                try:  # every secret that fits the feedback gives the same grades
                    one.secret = int(
                        counting.sample(spec, [row for row in one.rows if row.guess >= 0], 1, 0)[0]
                    )
                except MastermindError as fault:
                    one.fault = fault
        sound = [one for one in logged if not one.fault]
        hidden = spec.codebook.array([one.secret or 0 for one in sound])
        graded = grade_codes(
            spec, hidden, [[row.guess for row in one.rows] for one in sound], workers, hard=hard
        )
    faults = [one for one in logged if one.fault]
    for one in faults:
        tell(f"game {quote(one.name)}: {one.fault}")
    if late := sum(any(move.won for move in moves[:-1]) for moves in graded):
        tell(f"In {plural(late, 'game')}, replies follow the win, and count as invalid.")
    if graded:
        _show(spec, sound, graded, by, as_json=as_json)
    if faults:
        tell(f"Error: left out {plural(len(faults), 'faulty game')} of {len(logged):,}")
    return FAILED if faults else 0


def _show(
    spec: GameSpec,
    logged: list[LoggedGame],
    graded: list[list[GradedMove]],
    by: str | None,
    *,
    as_json: bool,
) -> None:
    groups: dict[str, list[list[GradedMove]]] = {}
    for one, moves in zip(logged, graded, strict=True):
        groups.setdefault(one.group if by else one.name or "", []).append(moves)
    if as_json and by is None:
        for one, moves in zip(logged, graded, strict=True):
            for move in moves:
                display.emit(game=one.name, **vars(move))
    elif as_json:
        for value, games in groups.items():
            display.emit(group=value, **_sum_up(games))
    elif by is None and len(graded) == 1:
        _show_moves(spec, graded[0])
    else:
        _show_groups(by or "game", groups)


def _sum_up(games: Sequence[Sequence[GradedMove]]) -> dict[str, Any]:
    moves = [move for own in games for move in own]
    means = {
        name: sum(getattr(move, field) for move in moves) / (len(moves) or 1)
        for name, field in (("candidate_share", "is_candidate"), ("expected_bits",) * 2, ("gained_bits",) * 2)
    }
    wins, invalid = sum(move.won for move in moves), sum(not move.valid for move in moves)
    return {"games": len(games), "wins": wins, "moves": len(moves), "invalid": invalid, **means}


def _show_groups(column: str, groups: dict[str, list[list[GradedMove]]]) -> None:
    cells = []
    for value, games in groups.items():
        *counts, share, expected, gained = _sum_up(games).values()
        cells.append(
            (harmless(" ".join(value.split())), *counts, f"{share:.1%}", f"{expected:.3f}", f"{gained:.3f}")
        )
    headings = ["games", "wins", "moves", "invalid", "could\nwin", "bits\nexpected", "bits\ngained"]
    display.table([harmless(column), *headings], cells)
    print()
    say("Bits are means for a move, and an invalid move has none.")


def _show_moves(spec: GameSpec, moves: Sequence[GradedMove]) -> None:
    cells = (
        (
            move.guess or "(invalid)",
            spec.scoring.short(spec.scoring.feedbacks.index(move.feedback)) if move.valid else "",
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
