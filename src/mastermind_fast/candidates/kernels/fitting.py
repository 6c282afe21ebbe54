"""Which of 64 multisets, or of 64 secrets, fit the clues of a game. Each answer is a word of bits."""

import numpy as np

from ...jit.decorators import inline
from ...model.scorings.scoring import Sums
from ...simd.arrays import Bytes, as_size
from ...simd.lanes import bits, lanes, load, where
from ..clues import Clues


@inline
def fitting_multisets(word: int, counts: Bytes, more: Bytes, clues: Clues, game: int, sums: Sums) -> int:
    """`counts` has a row for each colour, and every multiset also has the pegs that `more` counts."""
    for turn in range(as_size(game * clues.turns), as_size((game + 1) * clues.turns)):
        if clues.ids[turn] < 0:
            continue
        id_, total = as_size(clues.ids[turn]), lanes(0, np.uint8)
        for place in range(len(clues.pegs)):
            colour = clues.pegs[place, turn]
            is_shared = load(counts, colour) + more[colour] > clues.ranks[place, turn]
            total = where(is_shared, total + sums.shared_weights[id_, place], total)
        word &= bits(total == sums.shared[id_])
        if not word:
            break
    return word


@inline
def fitting_secrets(word: int, planes: Bytes, clues: Clues, game: int, sums: Sums) -> int:
    """`planes` has a row for each place. The multisets of the secrets in `word` are known to fit."""
    for turn in range(as_size(game * clues.turns), as_size((game + 1) * clues.turns)):
        if clues.ids[turn] < 0:
            continue
        id_, total = as_size(clues.ids[turn]), lanes(0, np.uint8)
        for place in range(len(clues.pegs)):
            in_place = load(planes, place) == clues.pegs[place, turn]
            total = where(in_place, total + sums.place_weights[id_, place], total)
        word &= bits(total - sums.fewest[id_] <= sums.most[id_] - sums.fewest[id_])
        if not word:
            break
    return word
