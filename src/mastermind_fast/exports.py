"""What public classes and functions share: the name that they go by, and how a result prints."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

Exported = TypeVar("Exported", bound=Callable[..., Any])


def public(exported: Exported) -> Exported:
    """Have a class or function print and pickle as `mastermind_fast.<name>`, so that it is free to move.

    It is the outermost decorator, and `__init__.pyi` lists the name.
    """
    if dataclasses.is_dataclass(exported) or hasattr(exported, "_fields"):
        exported.__annotations__ = get_type_hints(exported)  # while its module is the one that can tell
    exported.__module__ = "mastermind_fast"
    return exported


def short_repr(result: Any) -> str:
    """A `__repr__` for a dataclass, with floats rounded. It leaves out the fields with `repr=False`."""
    values = {field.name: getattr(result, field.name) for field in dataclasses.fields(result) if field.repr}
    shown = (f"{name}={_rounded(value)!r}" for name, value in values.items())
    return f"{type(result).__name__}({', '.join(shown)})"


def _rounded(value: object) -> object:
    """To three decimals, or three digits of a small number, so that no chance is shown as none."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.3g}" if 1e-12 < abs(value) < 0.1 else f"{value:.3f}")
