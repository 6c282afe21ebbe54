"""The options that say which game is meant, and the files and codes that are read for it."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import click
import numpy as np

import mastermind_fast as mm

from ..errors import FaultyTreeError, InvalidCodeError, MastermindError, plural, quote
from ..formats.files import name_of
from ..formats.inputs import accepts, read_code, read_secrets, read_turn, read_weights, read_words
from ..formats.trees.files import load
from ..game import Game, game_of, make_game, spec_of
from ..model.alphabet import spell
from ..model.definition import DIGITS, define_board
from ..model.history import as_history, narrow
from ..model.numbering import Codes
from ..model.scorings import ALIASES, DEFAULT_SCORING, SCORINGS
from ..model.spec import GameSpec
from ..model.tree import GameTree
from ..model.weights import by_rank, define_weights
from .options import Command, several
from .terminal import tell

# The options that say which game is meant.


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
    ignore_accents: bool = False
    guess_repeats: bool = False
    secrets: str | None = None
    scoring: str | None = None
    weights: str | None = None
    colour_weights: str | None = None
    common: int | None = None
    columns: mm.read.Columns = field(default_factory=mm.read.Columns, compare=False)

    @property
    def files(self) -> list[str | None]:
        """What these options read, and so no output may replace."""
        return [self.words, self.guesses, self.secrets, self.weights]

    def game(self) -> Game:
        return self._narrowed(self.game_before_secrets())

    def game_before_secrets(self) -> Game:
        """For the commands that pass `--secrets` to a solver as its `secrets`."""
        return self.weighted(self._unweighted_game())

    def weighted(self, game: Game) -> Game:
        """The game under the weights of these options, if they give any."""
        if self.common is not None and self.weights is None:
            raise MastermindError("--common goes with --weights, which says what is common")
        if self.weights == "-" and self.files.count("-") > 1:
            raise MastermindError("standard input can be read only once: give --weights a file")
        if self.weights is None and self.colour_weights is None:
            return game
        weights: Any = (
            None if self.weights is None else read_weights(self.weights, spec_of(game), self.columns)
        )
        if self.common is not None:
            weights = by_rank(spec_of(game), weights, self.common)
        return make_game(define_weights(spec_of(game), weights, _read_numbers(self.colour_weights)))

    def _unweighted_game(self) -> Game:
        if self.words is not None:
            return self._word_game(self.words)
        if self.guesses is not None:
            raise MastermindError("--guesses goes with --words; on a board, list the secrets with --secrets")
        if self.ignore_accents:
            raise MastermindError("--ignore-accents goes with --words")
        bulls = self.kind == "bulls-and-cows"
        symbols: Sequence[str] | None = self.symbols
        if self.symbols is not None and re.search(r"[^,\s][,\s]+[^,\s]", self.symbols):
            symbols = self.symbols.replace(",", " ").split()
        elif self.symbols is None and bulls and self.colours in (None, len(DIGITS)):
            symbols = DIGITS
        pegs, repeats = 4 if self.pegs is None else self.pegs, not (bulls or self.no_repeats)
        rules = not self.no_leading_zero, self.guess_repeats, self.scoring or DEFAULT_SCORING
        return make_game(define_board(pegs, self.colours, repeats, symbols, *rules, bulls=bulls))

    def read_secrets(self, game: Game) -> Codes | None:
        """The distinct codes of `--secrets`, ascending."""
        if self.secrets is None:
            return None
        chunks = read_secrets(self.secrets, spec_of(game), self.columns)
        return functools.reduce(np.union1d, chunks, np.empty(0, np.int64))

    def check_columns(self) -> None:
        """Refuse a `--column` that named nothing. Call it once all the files are read."""
        self.columns.check()

    def strategy(self, path: str) -> mm.Strategy:
        """A saved strategy, which must be for this board if any board option was given."""
        from ..strategy import strategy_of

        return strategy_of(self.load(path))

    def load(self, path: str) -> GameTree:
        """A saved tree, which must be for this board if any board option was given."""
        played = replace(self, weights=None, colour_weights=None, common=None).load_unweighted(path)
        spec = spec_of(self.weighted(game_of(played.spec)))
        if spec == played.spec:
            return played
        if played.spec.weights is not None:
            raise MastermindError(f"{name_of(path)} holds a strategy for other weights")
        for stranger in spec.codebook.texts(played.secrets[~spec.is_secret(played.secrets)][:1]):
            raise MastermindError(f"{name_of(path)} has the secret {quote(stranger)}, which has no weight")
        return replace(played, spec=spec)

    def load_unweighted(self, path: str) -> GameTree:
        if self.secrets is None:
            return load(path, None if self == BoardOptions() else spec_of(self.game()))
        if "-" not in (path, *self.files):  # standard input can be read only once
            try:
                return load(path, spec_of(self.game()))
            except FaultyTreeError:
                raise
            except MastermindError:
                pass  # `solve --secrets` saves the whole game, and its secrets apart
        played = replace(self, secrets=None).load(path)
        spec = spec_of(self._narrowed(game_of(played.spec)))
        if not np.array_equal(narrow(spec, played.history), played.secrets):
            raise MastermindError(
                f"{name_of(path)} is for other secrets than those of {name_of(self.secrets)}"
            )
        return GameTree(spec, played.tree, played.history)

    def _word_game(self, path: str) -> Game:
        if self.colours is not None or self.symbols is not None or self.no_leading_zero:
            raise MastermindError(
                "--words sets the codes, so drop --colours, --symbols and --no-leading-zero"
            )
        words = read_words(path, self.pegs, self.columns)
        length = len(spell(words[0]))
        guesses = [] if self.guesses is None else read_words(self.guesses, self.pegs, self.columns)
        if guesses and len(spell(guesses[0])) != length:
            raise MastermindError(
                f"the words of --guesses have length {len(spell(guesses[0]))}, but those of --words {length}"
            )
        if self.no_repeats:
            guesses = guesses + words if self.guess_repeats else self._without_repeats(guesses)
            if not (words := self._without_repeats(words)):
                raise MastermindError(f"{name_of(path)} has no words without repeats")
        return Game.from_words(
            words,
            guesses=guesses or None,
            scoring=self.scoring or DEFAULT_SCORING,
            accents=not self.ignore_accents,
        )

    def _without_repeats(self, words: list[str]) -> list[str]:
        return [
            word
            for word in words
            if len(set(spelt := spell(word, accents=not self.ignore_accents))) == len(spelt)
        ]

    def _narrowed(self, game: Game) -> Game:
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
    return scoring + "".join(f" ({alias})" for alias, name in ALIASES.items() if name == scoring)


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
            "--ignore-accents", is_flag=True, help="With --words: a letter with an accent is that letter."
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


# Turning options into the library's arguments.


def read_opening(game: Game, texts: Sequence[str]) -> list[str]:
    """Each text is a code, or several with commas or spaces between them."""

    opening = []
    for text in texts:
        parts = text.replace(",", " ").split()
        listed = len(parts) > 1 and all(accepts(read_code, spec_of(game), part) for part in parts)
        opening += [read_code(spec_of(game), part, guessed=True) for part in (parts if listed else [text])]
    return list(map(spec_of(game).codebook.text, opening))


def tree_arguments(
    game: Game, board: BoardOptions, opening: Sequence[str], history: Sequence[str], **others: Any
) -> dict[str, Any]:
    """`--secrets` and the `tree` options, as keyword arguments of `solve` and `optimal`."""

    chosen = board.read_secrets(game)
    board.check_columns()
    if chosen is not None and len(chosen) < spec_of(game).secret_count:
        tell(
            f"The solver knows the {plural(len(chosen), 'secret')} of --secrets, and rules out the other "
            "codes. To test it on secrets that it does not know, give them to `batch` as its FILE."
        )
    rows = as_history(spec_of(game), (read_turn(spec_of(game), text) for text in history))
    return {"opening": read_opening(game, opening), "history": rows, "secrets": chosen, **others}


def read_secret(spec: GameSpec, text: str) -> int:
    code = read_code(spec, text)
    if not spec.is_secret(spec.codebook.array([code]))[0]:
        raise InvalidCodeError(f"{quote(text)} may be guessed, but is no secret of the game")
    return code
