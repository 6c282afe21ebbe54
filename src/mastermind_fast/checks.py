"""Checks of arguments at the public edge. Nothing behind them checks again."""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import MastermindError, TooLargeError, quote

MAX_ARRAY_BYTES = 1 << 30


def integer(value: object, name: str, low: int, high: int | None = None) -> int:
    """`value` as an int from `low` to `high`."""
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        number = int(value)
        if low <= number and (high is None or number <= high):
            return number
    span = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise MastermindError(f"{name} must be a whole number {span}, not {quote(value)}")


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise MastermindError(f"{name} must be True or False, not {quote(value)}")
    return bool(value)


def seconds(time_limit: object) -> float:
    """A time limit, where None is none."""
    if time_limit is None:
        return math.inf
    if isinstance(time_limit, bool) or not isinstance(time_limit, Real) or not float(time_limit) >= 0:
        raise MastermindError(f"time_limit must be a number of seconds, 0 or more, not {quote(time_limit)}")
    return float(time_limit)


def items(value: object, what: str, error: type[MastermindError] = MastermindError) -> list[Any]:
    """The members of any iterable but a text."""
    is_scalar = isinstance(value, str | bytes) or (isinstance(value, np.ndarray) and not value.ndim)
    if isinstance(value, Iterable) and not is_scalar:
        return list(value)
    raise error(f"expected {what}, not {quote(value)}")


def room(size: int, what: str, advice: str = "ask for fewer at a time") -> None:
    """Refuse an array of `size` bytes, before it is made."""
    if size > MAX_ARRAY_BYTES:
        raise TooLargeError(f"{what} would take {size:,} bytes, and the limit is 1 GiB; {advice}")


def _count(values: object) -> int:
    """How many numbers an array of `values` would have. A range or a view may stand for any number."""
    if isinstance(values, range):
        return (values[-1] - values[0]) // values.step + 1 if values else 0
    if isinstance(values, list | tuple) and values:
        first = values[0]
        return len(values) * (len(first) if isinstance(first, list | tuple) else _count(first))
    return values.size if isinstance(values, np.ndarray) else 1


def integers(
    values: object,
    what: str,
    low: int,
    high: int,
    error: type[MastermindError],
    read: Callable[[list[object]], object] | None = None,
) -> NDArray[np.int64]:
    """`values` as an int64 array of any shape, each from `low` to `high`. `read` makes numbers of texts."""
    if not (isinstance(values, np.ndarray) and values.dtype == np.int64 and values.flags.c_contiguous):
        room(8 * _count(values), f"the {what}", "give fewer at a time")
    if isinstance(values, range) and max(abs(values.start), abs(values.stop), abs(values.step)) < 1 << 53:
        values = np.arange(values.start, values.stop, values.step)
    if isinstance(values, Iterable) and not (isinstance(values, str | bytes) or hasattr(values, "__array__")):
        values = list(values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise error(f"{what} must form an array with rows of one length, unlike {quote(values)}") from None
    if array.size == 0:
        return np.zeros(array.shape, np.int64)
    if read and array.dtype.kind in "UTO":
        cells = np.asarray(values, object).ravel().tolist()  # `array` has made texts of any ints among them
        if any(isinstance(cell, str) for cell in cells):
            array = np.asarray(read(cells)).reshape(array.shape)
    if array.dtype.kind not in "iu":
        raise error(f"{what} must be integers from {low} to {high}, not {quote(values)}")
    if int(array.min()) < low or int(array.max()) > high:
        wrong = array[(array < low) | (array > high)].flat[0]
        raise error(f"{what} must be from {low} to {high}, not {wrong}")
    return array.astype(np.int64, copy=False)
