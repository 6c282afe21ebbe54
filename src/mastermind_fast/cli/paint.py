"""Codes and turns in colour. Colour only repeats what the text says."""

from collections.abc import Sequence
from typing import TypeAlias

from ..game import Game, spec_of
from ..games.alphabet import letters
from ..games.looks import colours_of
from ..games.scorings.by_place import ByPlace
from . import display

Parts: TypeAlias = list[str | tuple[str, str]]  # for `display.styled`

_INKS = {  # of a terminal's 256 colours
    "red": 196,
    "green": 46,
    "blue": 33,
    "yellow": 226,
    "magenta": 201,
    "cyan": 51,
    "orange": 208,
    "white": 255,
    "purple": 141,
    "brown": 130,
    "pink": 218,
    "black": 245,
}
_MARK_INKS = {"G": 77, "Y": 220, "-": 250}


def paint_turn(game: Game, guess: int, feedback_id: int) -> Parts:
    """A guess and then its feedback. Where each peg has a mark, the mark gives the peg its colour."""
    pegs, answer = game.to_pegs(guess).tolist(), display.answer(game, feedback_id)
    inks = [_MARK_INKS[mark] for mark in answer] if game.scoring == ByPlace.name else _inks(game, pegs)
    text = game.decode(guess)
    symbols = text.split() if spec_of(game).codebook.alphabet.joiner else letters(text)
    return [*(_tiles(symbols, inks) if display.has_colour() else [text]), f"   {answer}"]


def paint_guess(game: Game, guess: int, feedback_id: int) -> Parts:
    """A guess in the colours of `paint_turn`, and no wider than its text."""
    gap, parts = spec_of(game).codebook.alphabet.joiner, paint_turn(game, guess, feedback_id)[:-1]
    if not display.has_colour():
        return parts
    return [gap if isinstance(part, str) else (part[0].strip(), part[1]) for part in parts]


def paint_symbols(game: Game) -> Parts:
    pegs = range(game.colours)
    if game.scoring == ByPlace.name or not display.has_colour():
        return [str(spec_of(game).codebook.alphabet)]
    return _tiles(game.symbols, _inks(game, pegs))


def _tiles(symbols: Sequence[str], inks: Sequence[int]) -> Parts:
    parts: Parts = []
    for symbol, ink in zip(symbols, inks, strict=True):
        parts += [" ", (f" {symbol} ", f"color(16) on color({ink})")]
    return parts[1:]


def _inks(game: Game, pegs: Sequence[int]) -> list[int]:
    colours = colours_of(game.symbols)
    return [_INKS[colours[peg]] for peg in pegs]
