"""The guesses of one turn in many games."""

import numpy as np

from ..forking import lazy
from ..model.numbering import Codes, Planes, multiset_keys
from ..model.scorings.scoring import MAX_LISTED_PEGS
from ..model.spec import GameSpec, Symmetry


class Guesses:
    """A column of pegs for each game. Where a game takes no turn, they may be any colours."""

    def __init__(self, spec: GameSpec, planes: Planes) -> None:
        self._spec, self.planes = spec, planes

    @lazy
    def codes(self) -> Codes:
        return self._spec.codebook.numbering.numbers(self.planes)


def opener_kinds(spec: GameSpec, guesses: Planes) -> Codes:
    """A number for each first guess. Those with the same number have parts of the same sizes and masses."""
    is_whole = not (spec.definition.secrets or spec.definition.weights)
    if is_whole and spec.pegs <= MAX_LISTED_PEGS and spec.symmetry == Symmetry((1 << spec.colours) - 1, 0):
        copies = (guesses[:, None] == guesses).sum(0, np.uint8)  # of each peg's colour
        return multiset_keys(copies - 1, spec.pegs)
    return spec.codebook.numbering.numbers(guesses)
