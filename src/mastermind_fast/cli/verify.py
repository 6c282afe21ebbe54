"""`mastermind verify`"""

import click

from . import display, options, outputs
from .meter import Meter


@click.command()
@click.argument("file")
@options.board
@options.save
@options.as_json
def verify(file: str, board: options.Board, save: str | None, format: str | None, as_json: bool) -> None:
    """Replay a strategy file, and convert it.

    FILE is our JSON or Knuth's notation. Every secret is played, and a fault is reported with the path to it.
    """
    outputs.protect([save], [file, board.words])
    with Meter("verify"):
        strategy = board.load(file)
    options.check_save(strategy.game, save, format)

    def show() -> None:
        if as_json:
            display.emit(**display.figures(strategy))
        else:
            display.summary(strategy, "all found on replay")

    outputs.deliver(show, (save, lambda path: strategy.save(path, format)))
