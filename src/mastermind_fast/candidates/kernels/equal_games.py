"""Finding the games of a batch that are the same."""

import numpy as np
from numpy.typing import NDArray

from ...jit.decorators import entry, inline
from ...model.numbering import Codes
from ...simd.arrays import as_int, mix


@inline
def _are_equal(guesses: Codes, ids: Codes, one: int, other: int) -> bool:
    for turn in range(guesses.shape[1]):
        if guesses[one, turn] != guesses[other, turn] or ids[one, turn] != ids[other, turn]:
            return False
    return True


@entry
def find_firsts(
    guesses: Codes, ids: Codes, start: int, slots: NDArray[np.int64], firsts: NDArray[np.int64]
) -> None:
    """For the games from `start` on, find the first game that is equal to each.

    `slots` is a hash table of games plus one. Its size is a power of two, and it is never full.
    """
    for game in range(start, start + len(firsts)):
        key = np.uint64(0)
        for turn in range(guesses.shape[1]):
            key = mix(key + np.uint64(guesses[game, turn] << 16 ^ ids[game, turn]))
        slot = as_int(key) & len(slots) - 1
        while slots[slot] and not _are_equal(guesses, ids, game, slots[slot] - 1):
            slot = slot + 1 & len(slots) - 1
        if not slots[slot]:
            slots[slot] = game + 1
        firsts[game - start] = slots[slot] - 1
