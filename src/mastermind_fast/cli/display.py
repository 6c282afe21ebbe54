"""How results look: tables, summaries, JSON lines, CSV and exit codes. Tables fit 80 columns."""

from __future__ import annotations

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import mastermind_fast as mm

from ..errors import plural
from .terminal import harmless, say

if TYPE_CHECKING:
    from rich.console import Console

# The exit codes other than 0. docs/commands.md says when each is given.
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # as a shell reports SIGPIPE

_BAR = 48  # columns
_FORMULA = re.compile(r"(?![+-]\d*\.?\d+(?:[eE][+-]?\d+)?\Z)\s*[=+@-]")  # a spreadsheet would run it


def emit(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def write_csv(rows: Sequence[dict[str, Any]]) -> None:
    """Print every column that any row has. A text that could be taken for a formula gets a ' before it."""

    def cell(value: object) -> object:
        text = " ".join(value) if isinstance(value, list | tuple) else value
        return harmless("'" * bool(_FORMULA.match(text)) + text) if isinstance(text, str) else text

    if columns := list(dict.fromkeys(name for row in rows for name in row)):
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(cell, columns))
        writer.writerows([cell(row.get(name)) for name in columns] for row in rows)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)) -> None:
    """Print a table, with the columns `left` aligned left. A cell too wide folds, and is never cut.

    A cell that is a list holds parts, as for `styled`.
    """
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    columns = (
        Column(heading, justify="left" if index in left else "right", overflow="fold")
        for index, heading in enumerate(headings)
    )
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in rows:
        grid.add_row(*(Text.assemble(*cell) if isinstance(cell, list) else str(cell) for cell in row))
    console = _console()
    lines = [
        Text.assemble(*((part.text, part.style or "") for part in line))
        for line in console.render_lines(grid, pad=False)
    ]
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines), soft_wrap=True)


def styled(*parts: str | tuple[str, str]) -> None:
    """Print a line of texts, each plain or paired with one of rich's styles."""
    from rich.text import Text

    _console().print(Text.assemble(*parts), soft_wrap=True)


def has_colour() -> bool:
    console = _console()
    return console.color_system is not None and not console.no_color


def has_unicode() -> bool:
    return not _console().options.ascii_only


def _console() -> Console:
    """Whatever has a style is printed by rich, which knows the consoles that take no escape codes."""
    from rich.console import Console

    class Output(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with code 1

    return Output(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 1000)


def figures(strategy: mm.Strategy, *others: str) -> dict[str, Any]:
    names = "opener", "total", "average", "worst", "distribution", *others
    return {name: getattr(strategy, name) for name in names}


def summary(strategy: mm.Strategy, heading: str) -> None:
    """A strategy's figures, and a bar chart of its distribution."""
    counts = strategy.distribution
    say(f"{strategy.game.notation.short_title}: {plural(sum(counts), 'secret')}, {heading}")
    print(f"\nopener   {strategy.opener}\ntotal    {strategy.total}")
    if strategy.game.weights is not None:
        print(f"mass     {strategy.mass}")
    print(f"average  {strategy.average:.4f}\nworst    {strategy.worst}\n")
    block = "\N{FULL BLOCK}" if has_unicode() else "#"
    bars = (
        (guesses, count, block * -(-_BAR * count // max(counts))) for guesses, count in enumerate(counts, 1)
    )
    table(["guesses", "secrets", ""], bars, left=[2])
