"""Random numbers from a counter, which are the same on every machine."""

import numpy as np

from ....jit.decorators import inline
from ....simd.arrays import as_int, mix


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
