"""The options that say which game is meant."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import click

from ..errors import MastermindError
from ..formats.inputs import read_words
from ..game import Game, make_game
from ..games.definition import DIGITS, define_board
from ..strategy import Strategy, load
from .options import Command, several


@dataclass(frozen=True)
class BoardOptions:
    """The board options, as given."""

    pegs: int | None = None
    colours: int | None = None
    no_repeats: bool = False
    symbols: str | None = None
    kind: str | None = None
    no_leading_zero: bool = False
    words: str | None = None

    def game(self) -> Game:

        if self.words is not None:
            if self.colours is not None or self.symbols is not None or self.no_leading_zero:
                raise MastermindError(
                    "--words sets the codes, so drop --colours, --symbols and --no-leading-zero"
                )
            return Game.from_words(read_words(self.words, self.pegs, not self.no_repeats))
        bulls = self.kind == "bulls-and-cows"
        symbols: Sequence[str] | None = self.symbols
        if self.symbols is not None and re.search(r"[^,\s][,\s]+[^,\s]", self.symbols):
            symbols = self.symbols.replace(",", " ").split()
        elif self.symbols is None and bulls and self.colours in (None, len(DIGITS)):
            symbols = DIGITS
        pegs, repeats = 4 if self.pegs is None else self.pegs, not (bulls or self.no_repeats)
        return make_game(define_board(pegs, self.colours, repeats, symbols, not self.no_leading_zero), bulls)

    def load(self, path: str) -> Strategy:
        """A saved strategy, which must be for this board if any board option was given."""

        return load(path, None if self == BoardOptions() else self.game())


def board_options(command: Command) -> Command:
    """Add the board options, and pass them to the command as one `board`."""

    @functools.wraps(command)
    def with_board(**given: Any) -> Any:
        return command(
            board=BoardOptions(*(given.pop(field.name) for field in fields(BoardOptions))), **given
        )

    return several(
        click.option("-p", "--pegs", type=int, metavar="N", help="The length of a code. The default is 4."),
        click.option("-c", "--colours", "--colors", type=int, metavar="N", help="The default is 6."),
        click.option("--no-repeats", is_flag=True, help="No colour twice in a code."),
        click.option("--symbols", metavar="TEXT", help="The colours' names: RGBY, or red,green,blue."),
        click.option(
            "--game",
            "kind",
            type=click.Choice(["mastermind", "bulls-and-cows"]),
            metavar="NAME",
            help="mastermind (the default) or bulls-and-cows.",
        ),
        click.option("--no-leading-zero", is_flag=True, help="No code starts with 0."),
        click.option("--words", metavar="FILE", help="Play with the words in this file."),
    )(with_board)
