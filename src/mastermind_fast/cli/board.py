"""The options that say which game is meant."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import click
import numpy as np

from ..errors import FaultyTreeError, MastermindError
from ..formats.files import name_of
from ..formats.inputs import read_secret_set, read_words
from ..game import Game, make_game, spec_of
from ..games.definition import DIGITS, define_board
from ..games.history import narrow
from ..games.scorings import ALIASES, DEFAULT_SCORING, SCORINGS
from ..games.words import spell
from ..strategy import Strategy, load, tree_of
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
    guesses: str | None = None
    guess_repeats: bool = False
    secrets: str | None = None
    scoring: str | None = None

    @property
    def files(self) -> list[str | None]:
        """What these options read, and so no output may replace."""
        return [self.words, self.guesses, self.secrets]

    def game(self) -> Game:
        return self._narrowed(self.whole_game())

    def whole_game(self) -> Game:
        """The game before `--secrets`, for the commands that pass those to a solver as its `secrets`."""
        if self.words is not None:
            return self._word_game(self.words)
        if self.guesses is not None:
            raise MastermindError("--guesses goes with --words; on a board, list the secrets with --secrets")
        bulls = self.kind == "bulls-and-cows"
        symbols: Sequence[str] | None = self.symbols
        if self.symbols is not None and re.search(r"[^,\s][,\s]+[^,\s]", self.symbols):
            symbols = self.symbols.replace(",", " ").split()
        elif self.symbols is None and bulls and self.colours in (None, len(DIGITS)):
            symbols = DIGITS
        pegs, repeats = 4 if self.pegs is None else self.pegs, not (bulls or self.no_repeats)
        rules = not self.no_leading_zero, self.guess_repeats, self.scoring or DEFAULT_SCORING
        return make_game(define_board(pegs, self.colours, repeats, symbols, *rules), bulls)

    def load(self, path: str) -> Strategy:
        """A saved strategy, which must be for this board if any board option was given."""
        if self.secrets is None:
            return load(path, None if self == BoardOptions() else self.game())
        if "-" not in (path, *self.files):  # standard input can be read only once
            try:
                return load(path, self.game())
            except FaultyTreeError:
                raise
            except MastermindError:
                pass  # `solve --secrets` saves the whole game, and its secrets apart
        strategy = replace(self, secrets=None).load(path)
        game, played = self._narrowed(strategy.game), tree_of(strategy)
        if not np.array_equal(narrow(spec_of(game), played.history), played.secrets):
            raise MastermindError(
                f"{name_of(path)} is for other secrets than those of {name_of(self.secrets)}"
            )
        return Strategy(game, played.tree, played.history)

    def _word_game(self, path: str) -> Game:
        if self.colours is not None or self.symbols is not None or self.no_leading_zero:
            raise MastermindError(
                "--words sets the codes, so drop --colours, --symbols and --no-leading-zero"
            )
        repeats = self.guess_repeats or not self.no_repeats
        words = read_words(path, self.pegs, repeats)
        length = len(spell(words[0]))
        guesses = [] if self.guesses is None else read_words(self.guesses, self.pegs, repeats)
        if guesses and len(spell(guesses[0])) != length:
            raise MastermindError(
                f"the words of --guesses have length {len(spell(guesses[0]))}, but those of --words {length}"
            )
        if self.no_repeats and self.guess_repeats:
            guesses += words
            words = [word for word in words if len(set(spell(word))) == length]
        return Game.from_words(words, guesses=guesses or None, scoring=self.scoring or DEFAULT_SCORING)

    def _narrowed(self, game: Game) -> Game:
        return (
            game if self.secrets is None else game.with_secrets(read_secret_set(self.secrets, spec_of(game)))
        )


def _with_aliases(scoring: str) -> str:
    return scoring + "".join(f" ({alias})" for alias, name in ALIASES.items() if name == scoring)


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
        click.option(
            "--guesses", metavar="FILE", help="More words that may be guessed, but are never hidden."
        ),
        click.option(
            "--guess-repeats", is_flag=True, help="Guesses may repeat a colour, though secrets may not."
        ),
        click.option("--secrets", metavar="FILE", help="Only the secrets in this file are possible."),
        click.option(
            "--scoring",
            type=click.Choice([*SCORINGS, *ALIASES], case_sensitive=False),
            metavar="NAME",
            help=f"{', '.join(map(_with_aliases, SCORINGS))}. The default is {DEFAULT_SCORING}.",
        ),
    )(with_board)
