"""Hashes of numbers and of candidate sets."""

import numpy as np

from .arrays import CodeList
from .jit import inline

Key = tuple[np.uint64, np.uint64]


@inline
def mix(x: np.uint64) -> np.uint64:
    """The output function of SplitMix64."""
    x += np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@inline
def set_key(members: CodeList, salt: int) -> Key:
    """128 bits that depend on the set and the salt, and not on the order."""
    low, high = mix(np.uint64(salt << 2 | 1) << np.uint64(32)), mix(np.uint64(salt << 2 | 2) << np.uint64(32))
    for code in members:
        low += mix(np.uint64(code))
        high += mix(np.uint64(code) + np.uint64(3 << 32))
    return low, high
