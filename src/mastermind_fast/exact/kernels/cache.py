"""The exact search's cache of bounds, by candidate set. The threads of a process share one.

An entry is four words: two of key, the set's size, and its cost and guess. The cost is exact if there
is a guess, and otherwise a lower bound. A bucket is two entries, in one cache line: the first keeps the
largest set, which was the dearest to search, and the second the latest. Losing an entry costs only time.

There is no lock. Each word of the key is stored xor the facts, so an entry that mixes the words of two writes
holds a key of no set, and is never found.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels.arrays import Int, as_int
from ...kernels.hashing import Key
from ...kernels.jit import inline
from ...kernels.lanes import read_once

Cache: TypeAlias = NDArray[np.uint64]  # (entries, WORDS), with an even number of entries

LOW, HIGH, SET_SIZE, FACTS, WORDS = range(5)


@inline
def bucket(cache: Cache, key: Key) -> Int:
    return as_int((key[0] >> np.uint64(32)) * np.uint64(len(cache) >> 1) >> np.uint64(32)) * 2


@inline
def holds(cache: Cache, entry: int, key: Key, facts: np.uint64) -> Int:
    return cache[entry, LOW] ^ facts == key[0] and cache[entry, HIGH] ^ facts == key[1]


@inline
def recall(cache: Cache, key: Key) -> tuple[Int, Int]:
    """A cost and a guess. Each is -1 if unknown."""
    first = bucket(cache, key)
    for entry in range(first, first + 2):
        facts = read_once(cache[entry, FACTS:])
        if holds(cache, entry, key, facts):
            return as_int(facts) >> 32, (as_int(facts) & 0xFFFFFFFF) - 1
    return -1, -1


@inline
def remember(cache: Cache, key: Key, size: int, cost: int, guess: int) -> None:
    entry = bucket(cache, key)
    if holds(cache, entry + 1, key, cache[entry + 1, FACTS]) or as_int(cache[entry, SET_SIZE]) > size:
        entry += 1
    facts = np.uint64(cost << 32 | guess + 1)
    cache[entry, LOW], cache[entry, HIGH] = key[0] ^ facts, key[1] ^ facts
    cache[entry, SET_SIZE], cache[entry, FACTS] = size, facts
