"""Hashes of numbers and of candidate sets."""

import numpy as np

from ..jit.decorators import inline
from .arrays import CodeList

Key = tuple[np.uint64, np.uint64]


@inline
def mix(x: np.uint64) -> np.uint64:
    """The output function of SplitMix64."""
    x += np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@inline
def with_element(key: Key, element: int) -> Key:
    """The key of a set with one more number below 2³²."""
    return key[0] + mix(np.uint64(element)), key[1] + mix(np.uint64(element) + np.uint64(3 << 32))


@inline
def set_key(members: CodeList, salt: int) -> Key:
    """128 bits that depend on the set and the salt, and not on the order."""
    key = mix(np.uint64(salt << 2 | 1) << np.uint64(32)), mix(np.uint64(salt << 2 | 2) << np.uint64(32))
    for code in members:
        key = with_element(key, code)
    return key
