"""Codes and turns in colour. Colour only repeats what the text says."""

from collections.abc import Sequence
from typing import TypeAlias

from ..formats.notation import NEUTRAL, colours_of
from ..game import Game, spec_of
from ..model.alphabet import letters
from . import display

Parts: TypeAlias = list[str | tuple[str, str]]  # for `display.styled`

_LIGHT = {  # of a terminal's 256 colours, under black text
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
    "grey": 245,
    "silver": 251,
    "gold": 178,
    "beige": 223,
    "violet": 177,
    "turquoise": 43,
    "lime": 154,
    "olive": 100,
}
_DARK = {"black": 235, "indigo": 54, "navy": 18, "teal": 30, "maroon": 88}  # under white text
_INKS = {
    **{name: f"color(16) on color({number})" for name, number in _LIGHT.items()},
    **{name: f"color(231) on color({number})" for name, number in _DARK.items()},
    NEUTRAL: "underline",  # any background would be a colour
}
_MARK_INKS = {"G": "color(16) on color(77)", "Y": "color(16) on color(220)", "-": "color(16) on color(250)"}


def paint_turn(game: Game, guess: int, feedback_id: int) -> Parts:
    """A guess and then its feedback. Where each peg has a mark, the mark gives the peg its colour."""
    pegs, answer = spec_of(game).codebook.pegs(guess), display.answer(game, feedback_id)
    inks = [_MARK_INKS[mark] for mark in answer] if spec_of(game).scoring.marks else _inks(game, pegs)
    text = spec_of(game).codebook.text(guess)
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
    if spec_of(game).scoring.marks or not display.has_colour():
        return [str(spec_of(game).codebook.alphabet)]
    return _tiles(game.symbols, _inks(game, pegs))


def _tiles(symbols: Sequence[str], inks: Sequence[str]) -> Parts:
    parts: Parts = []
    for symbol, ink in zip(symbols, inks, strict=True):
        parts += [" ", (f" {symbol} ", ink)]
    return parts[1:]


def _inks(game: Game, pegs: Sequence[int]) -> list[str]:
    colours = colours_of(game.symbols)
    return [_INKS[colours[peg]] for peg in pegs]
