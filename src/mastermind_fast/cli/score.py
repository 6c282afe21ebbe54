"""`mastermind score`"""

import click

from ..feedback import short, spoken
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter


@click.command()
@click.argument("guess")
@click.argument("secret")
@board_options
@options.as_json
def score(guess: str, secret: str, board: BoardOptions, as_json: bool) -> None:
    """Give the feedback to GUESS when the code is SECRET."""
    with Meter("score"):
        from ..formats.inputs import read_code

        game = board.game()
    guess, secret = game.decode([read_code(game, guess), read_code(game, secret)])
    feedback = game.score(guess, secret)
    if as_json:
        display.emit(guess=guess, secret=secret, **feedback._asdict())
    else:
        print(spoken(feedback, game._bulls) + (f" ({short(feedback, True)})" if game._bulls else ""))
