"""Keeping machine code on disk for functions that `jit` did not compile, such as the checker's."""

from typing import Any

from ..checker import rules
from .machine_code import MachineCode


def keep(*dispatchers: Any) -> None:
    for dispatcher in dispatchers:
        dispatcher._cache = MachineCode(dispatcher.py_func)  # noqa: SLF001


def keep_checker() -> None:
    """The checker knows nothing of this. Run on its own, it compiles afresh."""
    keep(rules.renumber, rules.find, rules.add, rules.add_parts, rules.check_claim)
