"""The exact search's cache of bounds, by candidate set. The threads of a process share one.

An entry is four words: two of key, a cost, and a tag with the set's size and a guess. The cost is exact if
there is a guess, and otherwise a lower bound. A bucket is two entries, in one cache line: the first keeps
the largest set, which was the dearest to search, and the second the latest. Losing an entry costs only time.

There is no lock. Each word of the key is stored xor a seal of the other two, so an entry that mixes the words
of two writes holds a key of no set, and is never found.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline
from ....simd.arrays import Int, Key, as_int
from ....simd.lanes import read_once

Cache: TypeAlias = NDArray[np.uint64]  # (entries, WORDS), with an even number of entries

LOW, HIGH, COST, TAG, WORDS = range(5)


@inline
def bucket(cache: Cache, key: Key) -> Int:
    return as_int((key[0] >> np.uint64(32)) * np.uint64(len(cache) >> 1) >> np.uint64(32)) * 2


@inline
def seal_of(cost: np.uint64, tag: np.uint64) -> np.uint64:
    return cost + tag * np.uint64(0x9E3779B97F4A7C15)


@inline
def holds(cache: Cache, entry: int, key: Key, seal: np.uint64) -> Int:
    return cache[entry, LOW] ^ seal == key[0] and cache[entry, HIGH] ^ seal == key[1]


@inline
def recall(cache: Cache, key: Key) -> tuple[Int, Int]:
    """A cost and a guess. Each is -1 if unknown."""
    first = bucket(cache, key)
    for entry in range(first, first + 2):
        cost, tag = read_once(cache[entry, COST:]), read_once(cache[entry, TAG:])
        if holds(cache, entry, key, seal_of(cost, tag)):
            return as_int(cost), (as_int(tag) & 0xFFFFFFFF) - 1
    return -1, -1


@inline
def remember(cache: Cache, key: Key, size: int, cost: int, guess: int) -> None:
    entry = bucket(cache, key)
    is_latest = holds(cache, entry + 1, key, seal_of(cache[entry + 1, COST], cache[entry + 1, TAG]))
    if is_latest or as_int(cache[entry, TAG]) >> 32 > size:
        entry += 1
    tag = np.uint64(size << 32 | guess + 1)
    seal = seal_of(np.uint64(cost), tag)
    cache[entry, LOW], cache[entry, HIGH] = key[0] ^ seal, key[1] ^ seal
    cache[entry, COST], cache[entry, TAG] = cost, tag
