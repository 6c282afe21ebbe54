"""Prompts, plain lines and the colours of pegs.

Whatever a user typed is shown as text, and never acts on the terminal. Colour only repeats the text.
"""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, TextIO, TypeAlias, TypeVar

import mastermind_fast as mm

from ..errors import MastermindError
from ..formats.files import decoded

Parts: TypeAlias = list[str | tuple[str, str]]  # for `display.styled`
Value = TypeVar("Value")

WIDTH = 79
QUIT, HELP = ("q", "quit", "exit"), ("h", "help")  # at any prompt where they are no legal move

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
INKS = {
    **{name: f"color(16) on color({number})" for name, number in _LIGHT.items()},
    **{name: f"color(231) on color({number})" for name, number in _DARK.items()},
    "neutral": "underline",  # any background would be a colour
}
_MARK_INKS = {"G": "color(16) on color(77)", "Y": "color(16) on color(220)", "-": "color(16) on color(250)"}


def harmless(text: str) -> str:
    return "".join(char if char.isprintable() or char in "\t\n" else ascii(char)[1:-1] for char in text)


def say(text: str = "") -> None:
    """Print prose, wrapped."""
    print(textwrap.fill(harmless(text), WIDTH, break_on_hyphens=False, break_long_words=False))


def tell(text: str) -> None:
    """Print to standard error."""
    print(harmless(text), file=sys.stderr, flush=True)


def sentence(message: Exception | str) -> str:
    text = str(message)
    return f"{text[:1].upper()}{text[1:]}."


def parsed(read: Callable[[mm.Game, str], Value], game: mm.Game, text: str) -> Value | None:
    """What a reader makes of a text, or None if it refuses it."""
    try:
        return read(game, text)
    except MastermindError:
        return None


def unlisted_remarks(game: mm.Game, guesses: Iterable[str]) -> list[str]:
    """A remark for each word that the game lacks, since it may be a slip of the hand."""
    remarks = []
    for word in () if game.notation.symbols else dict.fromkeys(guesses):
        try:
            mm.read.code(game, word)
        except MastermindError as error:
            _, found, alike = str(error).partition("; did you mean")
            remarks.append(f"{word} is not listed, and is taken as typed{found + alike}.")
    return remarks


def paint_guess(game: mm.Game, guess: str, feedback: Any) -> Parts:
    """A guess in colour, and no wider than its text. Where each peg has a mark, that gives it its colour."""
    notation = game.notation
    pegs, colours = notation.pegs(guess), notation.colours
    gap = "" if "".join(pegs) == guess else " "
    if notation.marks:
        inks = [_MARK_INKS[mark] for mark in notation.in_full(feedback)]
    else:
        inks = [INKS[colours.get(peg, "neutral")] for peg in pegs]
    return [part for peg in zip(pegs, inks, strict=True) for part in (gap, peg)][1:]


class Prompter:
    """Reads answers. When they are piped in, it echoes them as a terminal would."""

    def __init__(self, prompts: TextIO | None = None) -> None:
        self._prompts = prompts or sys.stdout
        self._piped: TextIO | None = None

    def ask(self, prompt: str) -> str:
        """The answer, stripped. At the end of input, it ends the line and raises EOFError."""
        print(prompt, end="", file=self._prompts, flush=True)
        line = self._read()
        if not line or self._piped:
            print(harmless(line.rstrip("\n")), file=self._prompts)
        if not line:
            raise EOFError
        return line.strip()

    def _read(self) -> str:
        if sys.stdin.isatty():
            return sys.stdin.readline()
        self._piped = self._piped or decoded(sys.stdin.buffer)
        return self._piped.readline()
