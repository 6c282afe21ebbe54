"""`mastermind verify`"""

import click

from ..formats.tree_files import READABLE
from . import display, options, outputs
from .board import BoardOptions, board_options
from .meter import Meter


@click.command()
@click.argument("file")
@board_options
@options.save
@options.as_json
def verify(file: str, board: BoardOptions, save: str | None, format: str | None, as_json: bool) -> None:
    """Replay a strategy file, and convert it.

    FILE is our JSON or Knuth's notation. Every secret is played, and a fault is reported with the path to it.
    """
    with Meter("verify"):
        strategy = board.load(file)
    keeps_the_tree = outputs.check_save(strategy.game, save, format) in READABLE
    outputs.protect([save], [board.words, None if keeps_the_tree else file])

    def show() -> None:
        if as_json:
            display.emit(**display.figures(strategy))
        else:
            display.summary(strategy, "all found on replay")

    outputs.deliver(show, (save, lambda path: strategy.save(path, format)))
