"""`mastermind flip`"""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from ..errors import MastermindError, plural, quote
from .terminal import HELP, QUIT, WIDTH, Prompter, say, sentence

if TYPE_CHECKING:
    from ..flipbits import Grid


@click.command()
@click.option("--size", type=int, default=3, metavar="N", help="Rows and columns, 1 to 26. The default is 3.")
@click.option("--seed", type=int, metavar="N", help="The same seed sets the same puzzle.")
def flip(size: int, seed: int | None) -> None:
    """Play the flipping-bits puzzle."""
    from .. import flipbits

    grid, target = flipbits.random_puzzle(size, seed)
    fewest, prompter = len(flipbits.solve(grid, target)), Prompter()
    moves: list[str] = []
    _help()
    _show(grid, target, moves)
    while (grid != target).any():
        text = ""
        with suppress(EOFError):
            text = prompter.ask("move> ")
        word = "" if set(text.lower()) <= set(flipbits.all_moves(size)) else text.lower()  # q may be a column
        if word in HELP:
            _help()
            continue
        if not text or word in QUIT:
            say(f"You stopped after {plural(len(moves), 'move')}. The fewest possible was {fewest}.")
            return
        if text == "?":
            rest = flipbits.solve(grid, target)
            kind = "row" if rest[0].isdigit() else "column"
            say(f"Try {kind} {rest[0]}. It takes {plural(len(rest), 'move')} from here.")
            continue
        try:
            line = read_moves(text, size)
        except MastermindError as error:
            say(sentence(error))
            continue
        grid, moves = flipbits.flip(grid, line), moves + line
        _show(grid, target, moves)
    verdict = "That is the fewest possible." if len(moves) == fewest else f"The fewest possible is {fewest}."
    say(f"Solved in {plural(len(moves), 'move')}. {verdict}")


def _help() -> None:
    say("Turn your grid into the target. A number flips a row, and a letter flips a column.")
    say("A line may hold several moves. Type ? for a hint. An empty line quits.")


def read_moves(text: str, size: int) -> list[str]:
    """The moves on a line. Below ten rows, each digit is a move; from ten on, a run of digits is one."""
    from ..flipbits import all_moves

    allowed = all_moves(size)
    moves = re.findall(r"[^\s,]" if size < 10 else r"\d+|[^\s,]", unicodedata.normalize("NFKC", text).lower())
    for move in moves or [text]:
        if move not in allowed:
            raise MastermindError(
                f"{quote(move)} is no move: rows are 1 to {size}, and columns a to {allowed[-1]}"
            )
    return moves


def _show(grid: Grid, target: Grid, moves: list[str]) -> None:
    ours, theirs = _draw(grid, "yours"), _draw(target, "target")
    width = max(map(len, ours)) + 5
    beside = [f"{left:{width}}{right}" for left, right in zip(ours, theirs, strict=True)]
    print("", *(beside if max(map(len, beside)) <= WIDTH else [*ours, "", *theirs]), "", sep="\n")
    say(f"Moves so far: {len(moves)}" + (f" ({' '.join(moves)})" if moves else ""))


def _draw(grid: Grid, name: str) -> list[str]:
    from ..flipbits import all_moves

    rows = (f"{number:2}  {' '.join(map(str, row))}" for number, row in enumerate(grid.tolist(), 1))
    return [f"    {name}", f"    {' '.join(all_moves(len(grid))[len(grid) :])}", *rows]
