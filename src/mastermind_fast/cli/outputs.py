"""The files that a command writes: checked before the work, and written before anything is printed."""

from __future__ import annotations

import functools
import os
import stat
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import click

import mastermind_fast as mm

from ..errors import quote
from ..formats.files import is_standard_output
from .meter import Meter
from .options import Command, several

_FORMATS = list(mm.read.choices("format"))


def protect(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """Refuse an output that is also an input, or another output."""
    taken = {_identity(path, 0): "an input file" for path in inputs if path}
    for path in filter(None, outputs):
        if (identity := _identity(path, 1)) is not None and identity in taken:
            name = "" if path == "-" else f" {quote(path, 200)}"
            raise mm.MastermindError(f"the output{name} would replace {taken[identity]}: name another")
        taken[identity] = "another output"


def _identity(path: str, standard: int) -> object:
    """What is the same under all the names of a file. None for a device or a pipe, which keeps nothing."""
    try:
        status = os.stat(standard if path == "-" else path)  # noqa: PTH116
    except OSError:
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def deliver(show: Callable[[], object], *files: tuple[str | None, Callable[[str], object]]) -> None:
    """Write each file that has a path, and then `show` the result, unless a file takes standard output.

    A file that cannot be written costs neither the other files nor what is shown.
    """
    failures, printers = [], []
    with Meter("writing"):
        for path, write in files:
            if path is not None and is_standard_output(path):
                printers.append((path, write))
            elif path is not None:
                try:
                    write(path)
                except mm.MastermindError as error:
                    failures.append(str(error))
    try:
        for path, write in printers:
            write(path)
        if not printers:
            show()
    finally:
        if failures:
            raise mm.MastermindError("; ".join(failures))


@dataclass(frozen=True)
class SaveOptions:
    """The saving options, as given."""

    path: str | None
    format: str | None
    depth: int | None

    def check(self, game: mm.Game) -> str | None:
        """The format to write, if any. Call it before the work."""
        if self.path is not None:
            return mm.Strategy.check_save(game, self.path, self.format, depth=self.depth)
        if self.format is not None or self.depth is not None:
            raise mm.MastermindError(f"{'--format' if self.format else '--depth'} goes with --save")
        return None

    def write(self, strategy: mm.Strategy, path: str) -> None:
        strategy.save(path, self.format, depth=self.depth)


def save_options(command: Command) -> Command:
    """Add the saving options, and pass them to the command as one `save`."""

    @functools.wraps(command)
    def with_save(save: str | None, format: str | None, depth: int | None, **given: Any) -> Any:
        return command(save=SaveOptions(save, format, depth), **given)

    return several(
        click.option(
            "--save",
            metavar="FILE",
            help="Write the tree: .json, .html (a page to play), .txt (Knuth's), .tree (lines), "
            ".games (leaderboard) or .dot.",
        ),
        click.option(
            "--format",
            type=click.Choice(_FORMATS),
            metavar="NAME",
            help=f"Overrides the ending of --save: {', '.join(_FORMATS)}.",
        ),
        click.option("--depth", type=int, metavar="N", help="Cut a DOT picture after N guesses."),
    )(with_save)
