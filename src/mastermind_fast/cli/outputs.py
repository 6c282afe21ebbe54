"""The files that a command writes: checked before the work, and written before anything is printed."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Sequence

from ..errors import MastermindError, quote
from ..formats.files import is_standard_output
from .meter import Meter


def protect(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """Refuse an output that is also an input, or another output."""
    taken = {_identity(path, 0): "an input file" for path in inputs if path}
    for path in filter(None, outputs):
        if (identity := _identity(path, 1)) is not None and identity in taken:
            name = "" if path == "-" else f" {quote(path, 200)}"
            raise MastermindError(f"the output{name} would replace {taken[identity]}: name another")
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
                except MastermindError as error:
                    failures.append(str(error))
    try:
        for path, write in printers:
            write(path)
        if not printers:
            show()
    finally:
        if failures:
            raise MastermindError("; ".join(failures))
