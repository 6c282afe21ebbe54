"""`mastermind verify`"""

import click

from ..formats.replay import check_hard_mode
from ..formats.tree_files import READABLE
from ..strategy import tree_of
from . import display, options, outputs
from .board import BoardOptions, board_options
from .meter import Meter
from .saving import SaveOptions, save_options


@click.command()
@click.argument("file")
@board_options
@options.hard
@save_options
@options.as_json
def verify(file: str, board: BoardOptions, hard: bool, save: SaveOptions, as_json: bool) -> None:
    """Replay a strategy file, and convert it.

    FILE is our JSON, Knuth's notation, or lines. Every secret is played, and a fault is reported with the
    path to it.
    """
    with Meter("verify"):
        strategy = board.load(file)
        if hard:
            check_hard_mode(tree_of(strategy))
    keeps_the_tree = save.check(strategy.game) in READABLE
    outputs.protect([save.path], [*board.files, None if keeps_the_tree else file])

    def show() -> None:
        if as_json:
            display.emit(**display.figures(strategy))
        else:
            display.summary(strategy, "all found on replay" + " in hard mode" * hard)

    outputs.deliver(show, (save.path, lambda path: save.write(strategy, path)))
