"""`mastermind review`"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict

import click

from ..formats.inputs import read_log
from ..game import Game, spec_of
from ..games.history import Row, as_history
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import say

_HEADINGS = [
    "guess",
    "answer",
    "codes\nbefore",
    "codes\nafter",
    "could\nwin",
    "bits\nexpected",
    "bits\ngained",
]


@click.command()
@click.argument("file")
@board_options
@options.as_json
def review(file: str, board: BoardOptions, as_json: bool) -> None:
    """Grade a finished game, move by move.

    FILE has a guess and its feedback a line, like `1122 1 0`, or is CSV with the columns guess, black
    and white.
    """
    with Meter("reading"):
        game = board.game()
        rows = read_log(file, spec_of(game))
    show_review(game, rows, as_json)


def show_review(game: Game, rows: Sequence[Row], as_json: bool = False) -> None:
    with Meter("review"):
        from ..analysis.review import review

        moves = review(game, as_history(spec_of(game), rows))
    if as_json:
        for move in moves:
            display.emit(**asdict(move))
        return
    cells = (
        (
            move.guess,
            spec_of(game).scoring.short(row.feedback),
            move.before,
            move.after,
            "yes" if move.is_candidate else "no",
            f"{move.expected_bits:.2f}",
            f"{move.gained_bits:.2f}",
            move.best_guess,
            f"{'' if move.exact else '~'}{move.guesses_lost:.3f}",
        )
        for move, row in zip(moves, rows, strict=True)
    )
    display.table([*_HEADINGS, "best\nguess", "guesses\nlost"], cells, left=[0, 1, 4, 7])
    exact = all(move.exact for move in moves)
    lost = f"{'' if exact else '~'}{sum(move.guesses_lost for move in moves):.3f}"
    print()
    say(f"Expected guesses lost against best play: {lost}.{'' if exact else ' A ~ marks an estimate.'}")
