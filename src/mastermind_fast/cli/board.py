"""The options that say which game is meant, and the files and codes that are read for it."""

from __future__ import annotations

import functools
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

import mastermind_fast as mm

from ..errors import MastermindError, plural, quote
from ..formats.files import name_of
from .meter import notify
from .options import Command, several
from .terminal import parsed

_SCORINGS = mm.read.choices("scoring")
_DEFAULT_SCORING = mm.Game().scoring


@dataclass(frozen=True)
class BoardOptions:
    """The board options, as given."""

    pegs: int | None = None
    colours: int | None = None
    no_repeats: bool = False
    symbols: str | None = None
    kind: str | None = None
    language: str | None = None
    no_leading_zero: bool = False
    words: str | None = None
    guesses: str | None = None
    ignore_accents: bool = False
    guess_repeats: bool = False
    secrets: str | None = None
    scoring: str | None = None
    weights: str | None = None
    colour_weights: str | None = None
    common: int | None = None
    table: str | None = None
    columns: mm.read.Columns = field(default_factory=mm.read.Columns, compare=False)

    @property
    def files(self) -> list[str | None]:
        """What these options read, and so no output may replace."""
        return [self.words, self.guesses, self.secrets, self.weights, self.table]

    def check_columns(self) -> None:
        """Refuse a `--column` that named nothing. Call it once all the files are read."""
        self.columns.check()

    def game(self) -> mm.Game:
        return self._narrowed(self.game_before_secrets())

    def game_if_given(self) -> mm.Game | None:
        return None if self == BoardOptions() else self.game()

    def game_before_secrets(self) -> mm.Game:
        """For the commands that pass `--secrets` to a solver as its `secrets`."""
        if self.table is not None:
            return self._weighted(self._table_game(self.table))
        if self.kind == "wordle" and self.words is None:
            return self._weighted(self._wordle())
        if self.language is not None:
            raise MastermindError("--language goes with --game wordle, and without --words")
        return self._weighted(self._board_game() if self.words is None else self._word_game(self.words))

    def read_secrets(self, game: mm.Game) -> NDArray[np.int64] | None:
        """The distinct codes of `--secrets`, ascending."""
        if self.secrets is None:
            return None
        pieces = mm.read.secrets_in_pieces(game, self.secrets, columns=self.columns)
        return functools.reduce(np.union1d, pieces, np.empty(0, np.int64))

    def strategy(self, path: str) -> mm.Strategy:
        """A saved strategy, which must be for this board if any board option was given."""
        strategy = replace(self, weights=None, colour_weights=None, common=None).unweighted_strategy(path)
        if (game := self._weighted(strategy.game)) == strategy.game:
            return strategy
        if strategy.game.weights is not None:
            raise MastermindError(f"{name_of(path)} holds a strategy for other weights")
        for stranger in game.decode(np.setdiff1d(strategy.secrets, game.secrets)[:1]):
            raise MastermindError(f"{name_of(path)} has the secret {quote(stranger)}, which has no weight")
        return strategy.with_game(game)

    def unweighted_strategy(self, path: str) -> mm.Strategy:
        if self.secrets is None:
            return mm.load(path, self.game_if_given())
        if "-" not in (path, *self.files):  # standard input can be read only once
            try:
                return mm.load(path, self.game())
            except mm.FaultyTreeError:
                raise
            except MastermindError:
                pass  # `solve --secrets` saves the whole game, and its secrets apart
        strategy = replace(self, secrets=None).strategy(path)
        game = self._narrowed(strategy.game)
        if not np.array_equal(game.candidates(strategy.history), strategy.secrets):
            raise MastermindError(
                f"{name_of(path)} is for other secrets than those of {name_of(self.secrets)}"
            )
        return strategy.with_game(game)

    def _board_game(self) -> mm.Game:
        if self.guesses is not None:
            raise MastermindError("--guesses goes with --words; on a board, list the secrets with --secrets")
        if self.ignore_accents:
            raise MastermindError("--ignore-accents goes with --words")
        bulls = self.kind == "bulls-and-cows"
        symbols: Sequence[str] | None = self.symbols
        if self.symbols is not None and re.search(r"[^,\s][,\s]+[^,\s]", self.symbols):
            symbols = self.symbols.replace(",", " ").split()
        elif self.symbols is None and bulls and self.colours in (None, len(string.digits)):
            symbols = string.digits
        pegs, repeats = 4 if self.pegs is None else self.pegs, not (bulls or self.no_repeats)
        rules: dict[str, Any] = self._rules() | {"leading_zero": not self.no_leading_zero}
        game = mm.Game(pegs, self.colours, repeats=repeats, symbols=symbols, **rules)
        return mm.Game.bulls_and_cows(pegs, game.symbols, **rules) if bulls else game

    def _wordle(self) -> mm.Game:
        rules = {
            "--colours": self.colours is not None,
            "--symbols": self.symbols is not None,
            "--no-leading-zero": self.no_leading_zero,
            "--no-repeats": self.no_repeats,
            "--guess-repeats": self.guess_repeats,
            "--guesses": self.guesses is not None,
            "--ignore-accents": self.ignore_accents,
            "--scoring": _SCORINGS[self.scoring or "wordle"] != "by-place",
        }
        for option in (option for option, is_given in rules.items() if is_given):
            raise MastermindError(
                f"--game wordle has its own words and rules: drop {option}, or give --words"
            )
        language = "en" if self.language is None else self.language
        return mm.Game.wordle(language, 5 if self.pegs is None else self.pegs)

    def _word_game(self, path: str) -> mm.Game:
        if self.colours is not None or self.symbols is not None or self.no_leading_zero:
            raise MastermindError(
                "--words sets the codes, so drop --colours, --symbols and --no-leading-zero"
            )
        read = functools.partial(mm.read.words, length=self.pegs, columns=self.columns)
        words, guesses = read(path), None if self.guesses is None else read(self.guesses)
        length, other = (mm.Game.from_words(some[:1]).pegs for some in (words, guesses or words))
        if other != length:
            raise MastermindError(
                f"the words of --guesses have length {other}, but those of --words {length}"
            )
        accents, repeats = not self.ignore_accents, not self.no_repeats
        return mm.Game.from_words(words, guesses=guesses, accents=accents, repeats=repeats, **self._rules())

    def _table_game(self, path: str) -> mm.Game:
        if self != BoardOptions(table=path, secrets=self.secrets, weights=self.weights, common=self.common):
            raise MastermindError(
                "--table sets the codes and the feedback, so of the board options it takes only --secrets, "
                "--weights, --common and --column"
            )
        return mm.read.table(path)

    def _rules(self) -> dict[str, Any]:
        usual = "by-place" if self.kind == "wordle" else _DEFAULT_SCORING
        return {"guess_repeats": self.guess_repeats, "scoring": self.scoring or usual}

    def _weighted(self, game: mm.Game) -> mm.Game:
        if self.common is not None and self.weights is None:
            raise MastermindError("--common goes with --weights, which says what is common")
        if self.weights == "-" and self.files.count("-") > 1:
            raise MastermindError("standard input can be read only once: give --weights a file")
        if self.weights is None and self.colour_weights is None:
            return game
        weights = None if self.weights is None else mm.read.weights(game, self.weights, columns=self.columns)
        return game.with_weights(weights, colours=_read_numbers(self.colour_weights), common=self.common)

    def _narrowed(self, game: mm.Game) -> mm.Game:
        secrets = self.read_secrets(game)
        return game if secrets is None else game.with_secrets(secrets)


def _read_numbers(text: str | None) -> list[float] | None:
    try:
        return None if text is None else list(map(float, re.split(r"\s*,\s*|\s+", text.strip())))
    except ValueError:
        raise MastermindError(f"--colour-weights takes numbers like 4,3,2,1, not {quote(text)}") from None


def _read_columns(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> mm.read.Columns:
    names: dict[str, str] = {}
    for text in texts:
        column, _equals, name = text.partition("=")
        if (column := column.strip().lower()) in names:
            raise click.BadParameter(f"{quote(text)} names a column for the second time")
        names[column] = name
    try:
        return mm.read.Columns(names)
    except MastermindError as error:
        raise click.BadParameter(str(error)) from None


def _with_aliases(scoring: str) -> str:
    return scoring + "".join(f" ({alias})" for alias, name in _SCORINGS.items() if alias != name == scoring)


def board_options(command: Command) -> Command:
    """Add the board options, and pass them to the command as one `board`."""

    @functools.wraps(command)
    def with_board(**given: Any) -> Any:
        board = BoardOptions(*(given.pop(option.name) for option in fields(BoardOptions)))
        board.columns.weights_from = board.weights
        if "file" not in given and not any(board.files):
            board.check_columns()
        result = command(board=board, **given)
        board.check_columns()
        return result

    return several(
        click.option(
            "-p",
            "--pegs",
            type=int,
            metavar="N",
            help="The length of a code. The default is 4, or 5 in Wordle.",
        ),
        click.option("-c", "--colours", "--colors", type=int, metavar="N", help="The default is 6."),
        click.option("--no-repeats", is_flag=True, help="No colour twice in a code."),
        click.option("--symbols", metavar="TEXT", help="The colours' names: RGBY, or red,green,blue."),
        click.option(
            "--game",
            "kind",
            type=click.Choice(["mastermind", "bulls-and-cows", "wordle"]),
            metavar="NAME",
            help="mastermind (the default), bulls-and-cows or wordle.",
        ),
        click.option("--language", metavar="CODE", help="With --game wordle: en, de, es, fr, pt and others."),
        click.option("--no-leading-zero", is_flag=True, help="No code starts with 0."),
        click.option("--words", metavar="FILE", help="Play with the words in this file."),
        click.option(
            "--guesses", metavar="FILE", help="More words that may be guessed, but are never hidden."
        ),
        click.option(
            "--ignore-accents", is_flag=True, help="With --words: a letter with an accent is that letter."
        ),
        click.option(
            "--guess-repeats", is_flag=True, help="Guesses may repeat a colour, though secrets may not."
        ),
        click.option(
            "--table", metavar="FILE", help="Your own game: CSV with a row a guess, and a column a secret."
        ),
        click.option("--secrets", metavar="FILE", help="Only the secrets in this file are possible."),
        click.option(
            "--scoring",
            type=click.Choice(list(_SCORINGS), case_sensitive=False),
            metavar="NAME",
            help=f"{', '.join(map(_with_aliases, dict.fromkeys(_SCORINGS.values())))}. "
            f"The default is {_DEFAULT_SCORING}.",
        ),
        click.option("--weights", metavar="FILE", help="A number for each secret: how likely it is."),
        click.option(
            "--colour-weights",
            "--color-weights",
            "colour_weights",
            metavar="LIST",
            help="How likely each colour is, like 4,3,2,1.",
        ),
        click.option(
            "--common",
            type=click.IntRange(1),
            metavar="N",
            help="With --weights: the N heaviest are about alike, and the rest fade out.",
        ),
        click.option(
            "--column",
            "columns",
            multiple=True,
            callback=_read_columns,
            metavar="KIND=NAME",
            help="What a CSV file calls a column, like word=w. Repeatable.",
        ),
    )(with_board)


def read_opening(game: mm.Game, texts: Sequence[str]) -> list[str]:
    """Each text is a code, or several with commas or spaces between them."""
    opening = []
    for text in texts:
        try:
            listed = [mm.read.code(game, part) for part in text.replace(",", " ").split()]
        except MastermindError:
            listed = []
        opening += (
            listed
            if len(listed) > 1 and not parsed(mm.read.code, game, text)
            else [mm.read.guess(game, text)]
        )
    return opening


def tree_arguments(
    game: mm.Game, board: BoardOptions, opening: Sequence[str], history: Sequence[str], **others: Any
) -> dict[str, Any]:
    """`--secrets` and the `tree` options, as keyword arguments of `solve` and `optimal`."""
    chosen = board.read_secrets(game)
    board.check_columns()
    if chosen is not None and len(chosen) < game.count():
        notify(
            f"The solver knows the {plural(len(chosen), 'secret')} of --secrets, and rules out the other "
            "codes. To test it on secrets that it does not know, give them to `batch` as its FILE."
        )
    turns = [mm.read.turn(game, text) for text in history]
    return {"opening": read_opening(game, opening), "history": turns, "secrets": chosen, **others}
