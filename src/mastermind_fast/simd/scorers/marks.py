"""A mark for each peg."""

import numpy as np

from ...jit.decorators import body_of
from ..arrays import Bytes, GameTables, Int, as_int
from ..lanes import Lanes, count_up, lanes, load
from ..scoring import score_block, score_pair
from .stored import StoredTables


class MarkTables(StoredTables):
    pass


@body_of(score_pair, MarkTables)
def _mark_pair(tables: GameTables, guess: int, counts: Bytes, secret: int) -> Int:
    id_ = 0
    for place in range(tables.places):
        colour, spare = tables.pegs[guess, place], 0
        for other in range(tables.places):
            ours, theirs = tables.pegs[guess, other], tables.pegs[secret, other]
            spare += (ours != theirs) * (as_int(theirs == colour) - ((ours == colour) & (other < place)))
        id_ = id_ * 3 + (2 if colour == tables.pegs[secret, place] else as_int(spare > 0))
    return id_


@body_of(score_block, MarkTables)
def _mark_block(tables: GameTables, planes: Bytes, secret: int) -> Lanes:
    ids = lanes(0, tables.matrix.dtype)
    for place in range(tables.places):
        colour = load(planes, place)
        # Earlier pegs of its colour claim before a peg, whether green or not. Later ones do only if green.
        offered = claimed = lanes(0, np.uint8)
        for earlier in range(place):
            offered = count_up(offered, colour == tables.pegs[secret, earlier])
            claimed = count_up(claimed, colour == load(planes, earlier))
        for later in range(place + 1, tables.places):
            theirs = tables.pegs[secret, later]
            offered = count_up(offered, (colour == theirs) & (load(planes, later) != theirs))
        green = colour == tables.pegs[secret, place]
        ids = ids + ids + ids + green + (green | (lanes(offered, np.int8) > claimed))
    return ids
