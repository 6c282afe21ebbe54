"""Black and white pegs."""

import numpy as np

from ...games.scorings import black_white
from ..arrays import Bytes, GameTables, Int
from ..jit import body_of, inline
from ..lanes import Lanes, count_up, lanes, load
from ..scoring import score_block, score_pair, stored_pair

feedback_id = inline(black_white.feedback_id)


class BlackWhiteTables(GameTables):
    pass


@body_of(score_pair, BlackWhiteTables)
def _score_pair(tables: GameTables, guess: int, counts: Bytes, secret: int) -> Int:
    black = shared = 0
    for place in range(tables.places):
        colour = tables.pegs[secret, place]
        black += colour == tables.pegs[guess, place]
        shared += counts[colour] > tables.earlier[secret, place]
    return feedback_id(tables.places, black, shared)


@body_of(score_block, BlackWhiteTables)
def _score_block(tables: GameTables, planes: Bytes, secret: int) -> Lanes:
    black = shared = lanes(0, np.uint8)
    for place in range(tables.places):
        colour = tables.pegs[secret, place]
        black = count_up(black, load(planes, place) == colour)
        shared = count_up(shared, load(planes, tables.places + colour) > tables.earlier[secret, place])
    return feedback_id(tables.places, black, shared)


@body_of(stored_pair, BlackWhiteTables)
def _stored_pair(tables: GameTables, guess: int, secret: int) -> Int:
    """The two codes can change places, and one guess's row is quicker to read than its column."""
    return tables.matrix[guess, secret]
