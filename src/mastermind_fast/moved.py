"""The one table of moves: where the modules that earlier releases' pickles name have gone.

A row is read only if its module is really gone, so it may be written before the move.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

RETIRED = "retired"  # in place of a module: any other name is a private class, whose fields a migration reads

MOVES = {
    "analysis.openers": ["analysis.ranking"],
    "analysis.puzzles": ["play.puzzles"],
    "analysis.suggesting": ["analysis.guessing"],
    "definition": ["model.definition"],
    "feedback": ["model.scorings.black_white"],
    "formats.strategies": ["strategy", "formats.trees.files"],
    "games": [],
    "games.definition": ["model.definition"],
    "games.spec": ["model.spec"],
    "history": ["model.history"],
    "progress": ["runtime.progress"],
    "rollouts": [],
    "rollouts.kernels": [],
    "rollouts.kernels.carried": [RETIRED],
    "rollouts.referee": [RETIRED],
    "rollouts.tracking": [RETIRED],
    "solvers": [],
    "solvers.optimal": ["solving"],
    "solvers.solve": ["solving"],
    "training.drawing": [RETIRED],
    "training.episodes": [RETIRED],
    "training.single": ["training"],
    "training.text": ["training"],
    "training.vector": ["training"],
}


class Retired:
    """It takes the place of any class in a pickle, keeps its attributes, and does nothing."""

    def __init__(self, *_: object) -> None:
        pass


class Forwarder(ModuleType):
    """A module that is gone. It imports its successors only when asked for a name."""

    def __getattr__(self, name: str) -> Any:
        is_special = name.startswith("__")  # tools that walk sys.modules ask for these
        for home in [] if is_special else MOVES[self.__name__.partition(".")[2]]:
            if home == RETIRED:
                return Retired
            if hasattr(module := import_module(f".{home}", __package__), name):
                return getattr(module, name)
        raise AttributeError(name)


class _Finder:
    """The last that Python asks for a module."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        loader: Any = self
        return (
            ModuleSpec(name, loader, is_package=True) if package == __package__ and inner in MOVES else None
        )

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Forwarder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def forward_old_modules() -> None:
    sys.meta_path.append(_Finder())
