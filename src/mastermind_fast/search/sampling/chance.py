"""Random numbers that are the same on every machine, and in every version of numpy."""

import hashlib

import numpy as np
from numpy.typing import NDArray


def key_of(*facts: object) -> int:
    """A number below 2⁶² that stands for some ints and texts."""
    return int.from_bytes(hashlib.shake_128(repr(facts).encode()).digest(8), "little") >> 2


def random_numbers(key: object, count: int) -> NDArray[np.int64]:
    """Each is below 2⁶³."""
    words = np.frombuffer(hashlib.shake_128(repr(key).encode()).digest(8 * count), "<u8")
    return np.asarray(words >> 1, np.int64)
