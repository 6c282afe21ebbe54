"""The places from which pickles of earlier releases load their classes and functions."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_HOMES = {
    "definition": ["games.definition"],
    "feedback": ["games.scorings.black_white"],
    "formats.strategies": ["strategy", "formats.tree_files"],
    "history": ["games.history"],
    "progress": ["runtime.progress"],
    "solvers": [],
    "solvers.optimal": ["solving"],
    "solvers.solve": ["solving"],
}


class _Forwarder(ModuleType):
    """A module that is gone. It imports its successors only when asked for a name."""

    def __getattr__(self, name: str) -> Any:
        is_special = name.startswith("__")  # tools that walk sys.modules ask for these
        for home in [] if is_special else _HOMES[self.__name__.partition(".")[2]]:
            if hasattr(module := import_module(f".{home}", __package__), name):
                return getattr(module, name)
        raise AttributeError(name)


def forward_old_modules() -> None:
    sys.modules.update({f"{__package__}.{name}": _Forwarder(f"{__package__}.{name}") for name in _HOMES})
