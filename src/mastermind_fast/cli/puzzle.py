"""`mastermind puzzle` and `mastermind flip`: puzzles to solve alone."""

from __future__ import annotations

import random
import re
import textwrap
import unicodedata
from contextlib import suppress

import click

import mastermind_fast as mm

from ..errors import MastermindError, plural, quote
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import HELP, QUIT, WIDTH, Prompter, say, sentence


@click.command()
@board_options
@click.option(
    "--count", type=click.IntRange(1, 100_000), default=1, metavar="N", help="The default is 1 puzzle."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**64 - 1), metavar="N", help="The same seed gives the same puzzles."
)
@click.option(
    "--difficulty",
    type=click.Choice(["easy", "hard"], case_sensitive=False),
    metavar="NAME",
    help="easy or hard, by the steps of reasoning that a puzzle takes.",
)
@click.option("--answers", is_flag=True, help="End with the answers.")
@options.as_json
def puzzle(
    board: BoardOptions, count: int, seed: int | None, difficulty: str | None, answers: bool, as_json: bool
) -> None:
    """Make puzzles: a few clues that only one code fits."""
    seed = random.randrange(1_000_000) if seed is None else seed
    with Meter("puzzle"):
        game = board.game()
        made = mm.puzzles(game, count, seed=seed, difficulty=difficulty)
    if as_json:
        for one in made:
            words = [game.notation.clue(feedback) for _, feedback in one.clues]
            measured = {"steps": one.steps} if difficulty else {}
            display.emit(secret=one.secret, clues=one.clues, words=words, **measured)
        return
    symbols = game.notation.symbols and f"Symbols: {game.notation.symbols}. "
    say(f"Crack the code: {game.notation.title}. {symbols}{game.notation.clue_rules}")
    for index, one in enumerate(made):
        print(f"\nPuzzle {index + 1}" if count > 1 else "")
        _show_clues(game, one)
        if one.steps is not None:
            print(f"Difficulty: {difficulty}, {plural(one.steps, 'step')} of reasoning.")
    print()
    if not answers:
        say(f"For the answer{'s' * (count > 1)}, add --seed {seed} --answers.")
        return
    for number, one in enumerate(made, 1):
        say(f"Answer{f' {number}' * (count > 1)}: {one.secret}")


def _show_clues(game: mm.Game, one: mm.Puzzle) -> None:
    width = max((len(guess) for guess, _ in one.clues), default=0)
    for guess, feedback in one.clues:
        words, lead = game.notation.clue(feedback), f"  {guess:{width}}   "
        if len(lead) > WIDTH // 2:
            print(textwrap.fill(guess, WIDTH, initial_indent="  ", subsequent_indent="  "))
            lead = " " * 6
        print(textwrap.fill(words, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead)))
    if not one.clues:
        print("  This game has one secret, so it needs no clue.")


@click.command()
@click.option("--size", type=int, default=3, metavar="N", help="Rows and columns, 1 to 26. The default is 3.")
@click.option("--seed", type=int, metavar="N", help="The same seed sets the same puzzle.")
def flip(size: int, seed: int | None) -> None:
    """Play the flipping-bits puzzle."""
    grid, target = mm.flipbits.random_puzzle(size, seed)
    fewest, prompter = len(mm.flipbits.solve(grid, target)), Prompter()
    moves: list[str] = []
    _explain_flips()
    _show_grids(grid, target, moves)
    while (grid != target).any():
        text = ""
        with suppress(EOFError):
            text = prompter.ask("move> ")
        word = (
            "" if set(text.lower()) <= set(mm.flipbits.all_moves(size)) else text.lower()
        )  # q may be a column
        if word in HELP:
            _explain_flips()
            continue
        if not text or word in QUIT:
            say(f"You stopped after {plural(len(moves), 'move')}. The fewest possible was {fewest}.")
            return
        if text == "?":
            rest = mm.flipbits.solve(grid, target)
            kind = "row" if rest[0].isdigit() else "column"
            say(f"Try {kind} {rest[0]}. It takes {plural(len(rest), 'move')} from here.")
            continue
        try:
            line = read_moves(text, size)
        except MastermindError as error:
            say(sentence(error))
            continue
        grid, moves = mm.flipbits.flip(grid, line), moves + line
        _show_grids(grid, target, moves)
    verdict = "That is the fewest possible." if len(moves) == fewest else f"The fewest possible is {fewest}."
    say(f"Solved in {plural(len(moves), 'move')}. {verdict}")


def _explain_flips() -> None:
    say("Turn your grid into the target. A number flips a row, and a letter flips a column.")
    say("A line may hold several moves. Type ? for a hint. An empty line quits.")


def read_moves(text: str, size: int) -> list[str]:
    """The moves on a line. Below ten rows, each digit is a move; from ten on, a run of digits is one."""
    allowed = mm.flipbits.all_moves(size)
    moves = re.findall(r"[^\s,]" if size < 10 else r"\d+|[^\s,]", unicodedata.normalize("NFKC", text).lower())
    for move in moves or [text]:
        if move not in allowed:
            raise MastermindError(
                f"{quote(move)} is no move: rows are 1 to {size}, and columns a to {allowed[-1]}"
            )
    return moves


def _show_grids(grid: mm.flipbits.Grid, target: mm.flipbits.Grid, moves: list[str]) -> None:
    ours, theirs = _draw(grid, "yours"), _draw(target, "target")
    width = max(map(len, ours)) + 5
    beside = [f"{left:{width}}{right}" for left, right in zip(ours, theirs, strict=True)]
    print("", *(beside if max(map(len, beside)) <= WIDTH else [*ours, "", *theirs]), "", sep="\n")
    say(f"Moves so far: {len(moves)}" + (f" ({' '.join(moves)})" if moves else ""))


def _draw(grid: mm.flipbits.Grid, name: str) -> list[str]:
    rows = (f"{number:2}  {' '.join(map(str, row))}" for number, row in enumerate(grid.tolist(), 1))
    return [f"    {name}", f"    {' '.join(mm.flipbits.all_moves(len(grid))[len(grid) :])}", *rows]
