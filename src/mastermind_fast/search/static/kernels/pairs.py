"""Which guesses tell two secrets apart. A lane is a guess, and `ids` has a row for each secret."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import entry
from ....simd.arrays import Ids, Ints, as_int, mix
from ....simd.lanes import LANES, bits, lanes, load, set_bits, store, where

Words: TypeAlias = NDArray[np.int64]  # along the last axis, a bit for each guess
Pairs: TypeAlias = NDArray[np.int64]  # (pairs, 2) indexes of secrets

HASH_BITS = 32


@entry
def add_clashes(ids: Ids, pairs: Pairs, weights: Ints, costs: Ints) -> None:
    """Add to each guess's cost the weights of the pairs that it does not tell apart."""
    blocks = len(costs) // LANES
    for pair in range(len(pairs)):
        one, other, weight = pairs[pair, 0] * blocks, pairs[pair, 1] * blocks, lanes(weights[pair], np.int32)
        for block in range(blocks):
            clashes = load(ids, one + block) == load(ids, other + block)
            store(costs, block, load(costs, block) + where(clashes, weight, 0))


@entry(compact=True)
def list_separators(ids: Ids, pairs: Pairs, allowed: Words, rows: Words, keys: NDArray[np.int64]) -> None:
    """For each pair, a row of the allowed guesses that tell it apart, and a key: their count, and a hash."""
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0] * len(allowed), pairs[pair, 1] * len(allowed)
        count, digest = 0, np.uint64(0)
        for block in range(len(allowed)):
            word = allowed[block] & ~bits(load(ids, one + block) == load(ids, other + block))
            rows[pair, block] = word
            count += set_bits(word)
            digest = (digest >> np.uint64(29) ^ digest) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(word)
        keys[pair] = count << HASH_BITS | as_int(mix(digest) >> np.uint64(64 - HASH_BITS))
