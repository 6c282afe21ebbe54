"""Prompts and plain lines. Whatever a user typed is shown as text, and never acts on the terminal."""

import sys
import textwrap
from typing import TextIO

from ..formats.files import decoded

WIDTH = 79
QUIT, HELP = ("q", "quit", "exit"), ("h", "help")  # at any prompt where they are no legal move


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
