"""`mastermind play`"""

from __future__ import annotations

import random
from contextlib import suppress

import click

from ..errors import MastermindError, plural
from ..formats.inputs import read_code
from ..game import Game, spec_of
from ..games.history import Row, narrow
from . import display
from .board import BoardOptions, board_options
from .meter import Meter
from .paint import paint_symbols, paint_turn
from .review import show_review
from .terminal import Prompter, say, sentence

_REVIEW_UP_TO = 2_000_000  # codes; beyond that, grading the first moves takes minutes


@click.command()
@board_options
@click.option("--seed", type=click.IntRange(0), metavar="N", help="The same seed hides the same code.")
@click.option("--max-guesses", type=click.IntRange(1), default=10, metavar="N", help="The default is 10.")
def play(board: BoardOptions, seed: int | None, max_guesses: int) -> None:
    """Play against a hidden code, on any board."""
    with Meter("play"):
        game, prompter = board.game(), Prompter()
    secret = int(random.Random(seed).random() * len(game))  # only `random` is stable across Pythons
    say(f"{display.title(game)}. You have {plural(max_guesses, 'guess')}.")
    if not spec_of(game).definition.words:
        display.styled("Symbols: ", *paint_symbols(game))
    rows = _play(game, secret, max_guesses, prompter)
    with suppress(EOFError):
        if (
            rows
            and len(game) <= _REVIEW_UP_TO
            and prompter.ask("Review the game? [y/N] ").lower() in ("y", "yes")
        ):
            show_review(game, rows)


def _play(game: Game, secret: int, turns: int, prompter: Prompter) -> list[Row]:

    rows: list[Row] = []
    with Meter("listing the codes"):
        left = game.candidates() if spec_of(game).codebook.is_listable else None
    say(f"{'' if left is None else 'Type ? for a hint. '}An empty line gives up.")
    while len(rows) < turns:
        text = ""
        with suppress(EOFError):
            text = prompter.ask(f"guess {len(rows) + 1}> ")
        if not text:
            break
        try:
            guess = read_code(spec_of(game), text)
        except MastermindError as error:
            hint = (
                "This board is too large for hints."
                if left is None
                else f"{game.decode(left[0])} fits every answer so far."
            )
            say(hint if text == "?" else sentence(error))
            continue
        rows.append(Row(guess, int(game.score_many(guess, secret))))
        with Meter("counting"):
            left = None if left is None else narrow(spec_of(game), rows[-1:], left)
        count = "" if left is None or guess == secret else f"   {plural(len(left), 'code')} left"
        display.styled("  ", *paint_turn(game, *rows[-1]), count)
        if guess == secret:
            say(f"You found the code in {plural(len(rows), 'guess')}.")
            return rows
    say(f"{'No guesses left' if len(rows) == turns else 'You stopped'}. The code was {game.decode(secret)}.")
    return rows
