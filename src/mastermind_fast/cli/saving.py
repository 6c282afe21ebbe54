"""The options that say where and how a tree is saved."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import click

from ..errors import MastermindError
from ..formats.trees import files
from ..game import Game, spec_of
from ..strategy import Strategy
from .options import Command, several


@dataclass(frozen=True)
class SaveOptions:
    """The saving options, as given."""

    path: str | None
    format: str | None
    depth: int | None

    def check(self, game: Game) -> str | None:
        """The format to write, if any. Call it before the work."""
        if self.path is not None:
            return files.check_save(spec_of(game), self.path, self.format, self.depth)
        if self.format is not None or self.depth is not None:
            raise MastermindError(f"{'--format' if self.format else '--depth'} goes with --save")
        return None

    def write(self, strategy: Strategy, path: str) -> None:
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
            type=click.Choice(files.FORMATS),
            metavar="NAME",
            help=f"Overrides the ending of --save: {', '.join(files.FORMATS)}.",
        ),
        click.option("--depth", type=int, metavar="N", help="Cut a DOT picture after N guesses."),
    )(with_save)
