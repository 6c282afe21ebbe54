"""The guesses that a move loses, judged from its parts alone.

A part takes one guess for its likeliest candidate. If that misses, r others are left, and they take
log(r + k - 1) / log k more, where a good guess makes k equal parts. That is exact for a part of one or two.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import Codes
from ..model.spec import GameSpec

Floats = NDArray[np.float64]

_LATER_BITS = 0.9  # log k, as a share of the most bits that a guess has here; fitted on 4x6 and Wordle
_ROUNDING = 1e-13  # less than the share of the lightest secret


class Parts(NamedTuple):
    """Arrays whose last axis is the feedback id."""

    masses: Floats
    missed: Floats  # the mass of all but the likeliest candidate
    others: Floats  # how many those are; under weights, how many equal ones would hold as many bits

    @classmethod
    def of_sizes(cls, sizes: NDArray[np.number]) -> "Parts":
        masses = sizes.astype(np.float64)
        others = np.maximum(masses - 1, 0)
        return cls(masses, others, others)

    @classmethod
    def by_weight(cls, spec: GameSpec, positions: Iterable[Codes], guesses: Codes) -> "Parts":
        """For the candidates of some positions, and (guesses, positions) numbers."""
        count = len(spec.scoring)
        masses, heaviest, logs = np.zeros((3, *guesses.shape, count))
        for index, members in enumerate(positions):
            weights = spec.weight_of[members].astype(np.float64)
            for which, guess in enumerate(guesses[:, index].tolist()):
                ids = spec.score_guess(guess, members)
                masses[which, index] = np.bincount(ids, weights, count)
                logs[which, index] = np.bincount(ids, weights * np.log(weights), count)
                np.maximum.at(heaviest[which, index], ids, weights)
        missed, logs = masses - heaviest, logs - heaviest * np.log(heaviest.clip(1))
        return cls(masses, missed, missed * np.exp(-logs / missed.clip(1)))


def estimate_losses(parts: Parts, best_bits: Floats) -> tuple[Codes, Floats]:
    """At each position, the index of the best rival, and what the move loses against it, from 0 to 1.

    `parts` is (guesses, positions, feedback ids): the move first, and then its rivals.
    """
    ways = np.exp2((_LATER_BITS * best_bits).clip(1))[:, None]
    further = parts.missed * np.log(parts.others.clip(1) + ways - 1) / np.log(ways)
    mass = parts.masses[0].sum(axis=1)
    # Every secret but the win takes a next guess. Sorting makes twins round alike.
    costs = np.sort(further, axis=2).cumsum(axis=2)[..., -1] - parts.masses[..., -1]
    lost = (costs[0] - costs[1:].min(axis=0)) / mass
    is_wasted = parts.masses[0, :, :-1].max(axis=1) == mass
    return costs[1:].argmin(axis=0), np.where(
        is_wasted, 1.0, np.where(lost > _ROUNDING, lost.clip(0, 1), 0.0)
    )
