"""Random numbers from a counter, which are the same on every machine and in every version of numpy."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from ...jit.decorators import inline
from ...simd.arrays import as_int, mix

# Random numbers that are the same on every machine, and in every version of numpy.


def key_of(*facts: object) -> int:
    """A number below 2⁶² that stands for some ints and texts."""
    return int.from_bytes(hashlib.shake_128(repr(facts).encode()).digest(8), "little") >> 2


def random_numbers(key: object, count: int) -> NDArray[np.int64]:
    """Each is below 2⁶³."""
    words = np.frombuffer(hashlib.shake_128(repr(key).encode()).digest(8 * count), "<u8")
    return np.asarray(words >> 1, np.int64)


# Random numbers from a counter, which are the same on every machine.


@inline
def random_word(key: int, counter: int) -> int:
    return as_int(mix(mix(np.uint64(key)) + np.uint64(counter)))


@inline
def below(word: int, field: int, limit: int) -> int:
    """A number below `limit`, from one of the four fields of 16 bits in a word."""
    return (word >> 16 * field & 0xFFFF) * limit >> 16


@inline
def two_places(word: int, places: int) -> tuple[int, int]:
    """From the first two fields. They differ, if they can."""
    one = below(word, 0, places)
    other = one + 1 + below(word, 1, places - 1)
    return one, other - places if other >= places else other
