"""Fast, exact analysis of Mastermind and its relatives.

`__init__.pyi` lists the public names. Each loads when first used, so numpy and numba are imported only by the
parts that need them.
"""

import ast
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from .moved import Finder

_HOMES = {
    alias.name: line.module  # None for a public module
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for alias in line.names
}
__all__ = sorted(_HOMES)

sys.meta_path.insert(0, Finder())


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(".forking", __name__)  # first, so that a fork waits for the slow imports
    module = import_module(f".{_HOMES[name] or name}", __name__)
    globals()[name] = getattr(module, name) if _HOMES[name] else module
    return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
