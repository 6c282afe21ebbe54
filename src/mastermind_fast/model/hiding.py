"""Drawing the secrets of one game. Only `random` is used, since only that is stable across Pythons."""

from random import Random

import numpy as np

from ..errors import MastermindError, plural
from .spec import GameSpec

MAX_BOARDS = 1_000


def hide(spec: GameSpec, generator: Random, boards: int = 1) -> list[int]:
    """A secret for each board, by weight. No two are the same."""
    if boards > (count := spec.secret_count):
        raise MastermindError(
            f"{boards:,} boards need as many secrets, and this game has {plural(count, 'secret')}"
        )
    drawn: dict[int, None] = {}
    weights = None if spec.weights is None else spec.weights.copy()
    while len(drawn) < boards:
        if weights is None:
            index = _below(count, generator)
        else:
            ends = weights.cumsum()
            weights[index := int(ends.searchsorted(_below(int(ends[-1]), generator), "right"))] = 0
        drawn[index] = None
    return list(map(int, spec.secret_at(np.array(list(drawn), np.int64 if count < 1 << 63 else object))))


def _below(count: int, generator: Random) -> int:
    """A draw gives 53 bits, so a larger count takes several."""
    if count <= 1 << 53:
        return int(generator.random() * count)
    return sum(int(generator.random() * 2**53) << 53 * word for word in range(5)) % count
