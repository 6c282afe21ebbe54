"""Which of 64 multisets, or of 64 secrets, fit the clues of a game. Each answer is a word of bits."""

import numpy as np

from ...kernels.arrays import Bytes, as_int, as_size
from ...kernels.jit import inline
from ...kernels.lanes import LANES, bits, lanes, load, where
from ..clues import Clues, Meanings


@inline
def first_lanes(count: int) -> int:
    return -1 if count >= LANES else (1 << count) - 1


@inline
def count_lanes(word: int) -> int:
    """LLVM knows this for a count of bits, and makes it one instruction."""
    x = np.uint64(word)
    x -= x >> np.uint64(1) & np.uint64(0x5555555555555555)
    x = (x & np.uint64(0x3333333333333333)) + (x >> np.uint64(2) & np.uint64(0x3333333333333333))
    x = x + (x >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return as_int(x * np.uint64(0x0101010101010101) >> np.uint64(56))


@inline
def fitting_multisets(
    word: int, counts: Bytes, more: Bytes, clues: Clues, game: int, meanings: Meanings
) -> int:
    """`counts` has a row for each colour, and every multiset also has the pegs that `more` counts."""
    for turn in range(as_size(game * clues.turns), as_size((game + 1) * clues.turns)):
        if clues.ids[turn] < 0:
            continue
        id_, total = as_size(clues.ids[turn]), lanes(0, np.uint8)
        for place in range(len(clues.pegs)):
            colour = clues.pegs[place, turn]
            is_shared = load(counts, colour) + more[colour] > clues.ranks[place, turn]
            total = where(is_shared, total + meanings.shared_weights[id_, place], total)
        word &= bits(total == meanings.shared[id_])
        if not word:
            break
    return word


@inline
def fitting_secrets(word: int, planes: Bytes, clues: Clues, game: int, meanings: Meanings) -> int:
    """`planes` has a row for each place. The multisets of the secrets in `word` are known to fit."""
    for turn in range(as_size(game * clues.turns), as_size((game + 1) * clues.turns)):
        if clues.ids[turn] < 0:
            continue
        id_, total = as_size(clues.ids[turn]), lanes(0, np.uint8)
        for place in range(len(clues.pegs)):
            in_place = load(planes, place) == clues.pegs[place, turn]
            total = where(in_place, total + meanings.place_weights[id_, place], total)
        word &= bits(total - meanings.fewest[id_] <= meanings.most[id_] - meanings.fewest[id_])
        if not word:
            break
    return word
