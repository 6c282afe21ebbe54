"""The options that commands share, and turning them into the library's arguments."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeAlias

import click

from ..errors import MastermindError
from ..rules import RULES

if TYPE_CHECKING:
    from ..game import Game
    from ..strategy import Strategy

Command: TypeAlias = Callable[..., Any]


def several(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


def rule(multiple: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--rule",
        "rules" if multiple else "rule",
        type=click.Choice([*RULES, "knuth"], case_sensitive=False),
        metavar="RULE",
        default=["minimax"] if multiple else "minimax",
        multiple=multiple,
        help=f"{', '.join(RULES)}. The default is minimax.{' Repeat it to compare rules.' * multiple}",
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
workers = click.option("--workers", type=int, metavar="N", help="Threads to use. The default is all.")
seed = click.option("--seed", type=int, default=0, metavar="N", help="The seed of the rule `random`.")
plot = click.option("--plot", metavar="FILE", help="Draw a picture: .png, .svg or .pdf.")
strategy = click.option("--strategy", "strategy_file", metavar="FILE", help="Follow a saved strategy.")
save = several(
    click.option("--save", metavar="FILE", help="Write the tree: .json, .txt (Knuth's notation) or .dot."),
    click.option(
        "--format", type=click.Choice(["json", "knuth", "dot"]), help="Overrides the ending of --save."
    ),
)
guessing = several(
    click.option(
        "--opening", multiple=True, metavar="CODE", help="A guess to play first. Repeat it for more."
    ),
    click.option("--consistent", is_flag=True, help="Guess only codes that could be the secret."),
)
tree = several(
    guessing,
    click.option(
        "--history", multiple=True, metavar="GUESS:FEEDBACK", help="A turn already played. Repeatable."
    ),
    click.option("--secrets", metavar="FILE", help="Only the secrets in this file are possible."),
    workers,
    click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address."),
    click.option("--checkpoint", metavar="FILE", help="Record finished work here, and carry on from it."),
)


@dataclass(frozen=True)
class Board:
    """The board options, as given."""

    pegs: int | None = None
    colours: int | None = None
    no_repeats: bool = False
    symbols: str | None = None
    kind: str | None = None
    no_leading_zero: bool = False
    words: str | None = None

    def game(self) -> Game:
        from ..definition import DIGITS, define_board
        from ..formats.inputs import read_words
        from ..game import Game, make_game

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
        from ..formats.strategies import load

        return load(path, None if self == Board() else self.game())


def board(command: Command) -> Command:
    """Add the board options, and pass them to the command as one `board`."""

    @functools.wraps(command)
    def with_board(**given: Any) -> Any:
        return command(board=Board(*(given.pop(field.name) for field in fields(Board))), **given)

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


def read_opening(game: Game, texts: Sequence[str]) -> list[str]:
    """Each text is a code, or several with commas or spaces between them."""
    from ..formats.inputs import accepts, read_code

    opening = []
    for text in texts:
        parts = text.replace(",", " ").split()
        listed = len(parts) > 1 and all(accepts(read_code, game, part) for part in parts)
        opening += [read_code(game, part) for part in (parts if listed else [text])]
    return game.decode(opening)


def tree_arguments(
    game: Game, opening: Sequence[str], history: Sequence[str], secrets: str | None, **others: Any
) -> dict[str, Any]:
    """The `tree` options as keyword arguments of `solve` and `optimal`."""
    import numpy as np

    from ..formats.inputs import read_secrets, read_turn
    from ..history import as_history

    chosen = None
    if secrets is not None:
        chosen = functools.reduce(np.union1d, read_secrets(secrets, game), np.empty(0, np.int64))
    rows = as_history(game, (read_turn(game, text) for text in history))
    return {"opening": read_opening(game, opening), "history": rows, "secrets": chosen, **others}


def check_save(game: Game, path: str | None, format: str | None) -> None:
    from ..formats import strategies

    if path is not None:
        strategies.check_save(game, path, format)
    elif format is not None:
        raise MastermindError("--format goes with --save")
