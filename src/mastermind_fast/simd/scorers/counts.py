"""The scorings that count pegs: black and white, black alone, and their total."""

import numpy as np

from ...jit.decorators import body_of, generic, inline
from ...model.scorings import black_white
from ..arrays import Bytes, GameTables, Int
from ..lanes import Lanes, count_up, lanes, load
from ..scoring import score_block, score_pair, stored_pair

feedback_id = inline(black_white.feedback_id)


class CountTables(GameTables):
    """A subclass says how the blacks and the shared colours make an id. What it ignores is never computed."""


class BlackWhiteTables(CountTables):
    pass


class BlackTables(CountTables):
    pass


class TotalTables(CountTables):
    pass


@generic
def id_of(tables: GameTables, black: Int, shared: Int) -> Int:
    """For ints or lanes."""
    return feedback_id(tables.places, black, shared)


@body_of(id_of, BlackTables)
def _black_id(tables: GameTables, black: Int, shared: Int) -> Int:
    return black


@body_of(id_of, TotalTables)
def _total_id(tables: GameTables, black: Int, shared: Int) -> Int:
    return shared + (black == tables.places)


@body_of(score_pair, CountTables)
def _count_pair(tables: GameTables, guess: int, counts: Bytes, secret: int) -> Int:
    black = shared = 0
    for place in range(tables.places):
        colour = tables.pegs[secret, place]
        black += colour == tables.pegs[guess, place]
        shared += counts[colour] > tables.earlier[secret, place]
    return id_of(tables, black, shared)


@body_of(score_block, CountTables)
def _count_block(tables: GameTables, planes: Bytes, secret: int) -> Lanes:
    black = shared = lanes(0, np.uint8)
    for place in range(tables.places):
        colour = tables.pegs[secret, place]
        black = count_up(black, load(planes, place) == colour)
        copies = lanes(load(planes, tables.places + colour), np.int8)  # AVX2 compares only signed bytes
        shared = count_up(shared, copies > tables.earlier[secret, place])
    return id_of(tables, black, shared)


@body_of(stored_pair, CountTables)
def _stored_count(tables: GameTables, guess: int, secret: int) -> Int:
    """The two codes can change places, and one guess's row is quicker to read than its column."""
    return tables.matrix[guess, secret]
