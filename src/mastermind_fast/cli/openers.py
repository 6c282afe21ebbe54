"""`mastermind openers`"""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ..game import Game
from . import display, options, outputs
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import say

if TYPE_CHECKING:
    from ..analysis.ranking import Opener


@click.command()
@board_options
@options.rule()
@options.workers
@options.plot
@options.as_json
def openers(board: BoardOptions, rule: str, workers: int | None, plot: str | None, as_json: bool) -> None:
    """Compare the distinct first guesses."""
    with Meter("openers") as meter:
        from ..analysis import plots
        from ..analysis.ranking import openers

        game = board.game()
        outputs.protect([plot], board.files)
        if plot is not None:
            plots.check_plot(plot)
        found = openers(game, rule, workers=workers, progress=meter.count)
    guesses = [opener.guess for opener in found]
    outputs.deliver(
        lambda: _show(game, rule, found, as_json),
        (plot, lambda path: plots.plot_partitions(game, guesses, display.title(game), path)),
    )


def _show(game: Game, rule: str, found: list[Opener], as_json: bool) -> None:
    if as_json:
        for opener in found:
            display.emit(**asdict(opener))
    else:
        say(f"{display.title(game)}: each opener, followed by {rule}")
        print()
        rows = (
            (
                one.guess,
                one.parts,
                one.largest,
                f"{one.expected_size:.1f}",
                f"{one.entropy:.3f}",
                one.total,
                one.worst,
            )
            for one in found
        )
        display.table(["opener", "parts", "largest", "expected size", "entropy", "total", "worst"], rows)
