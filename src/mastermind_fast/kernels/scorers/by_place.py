"""A mark for each peg."""

import numpy as np

from ..arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_int, blocks_for
from ..hashing import Key
from ..hints import add_hints, list_allowed, list_keeping_hints, with_hints
from ..jit import body_of
from ..lanes import Lanes, count_up, lanes, load, prefetch
from ..many_parts import ManyFeedbacks
from ..scoring import score_block, score_pair, stored_block, stored_pair

AHEAD = 2  # blocks; a scan reads more rows side by side than the processor would fetch by itself


class ByPlaceTables(ManyFeedbacks):
    pass


@body_of(score_pair, ByPlaceTables)
def _score_pair(tables: GameTables, guess: int, counts: Bytes, secret: int) -> Int:
    id_ = 0
    for place in range(tables.places):
        colour, spare = tables.pegs[guess, place], 0
        for other in range(tables.places):
            ours, theirs = tables.pegs[guess, other], tables.pegs[secret, other]
            spare += (ours != theirs) * (as_int(theirs == colour) - ((ours == colour) & (other < place)))
        id_ = id_ * 3 + (2 if colour == tables.pegs[secret, place] else as_int(spare > 0))
    return id_


@body_of(score_block, ByPlaceTables)
def _score_block(tables: GameTables, planes: Bytes, secret: int) -> Lanes:
    ids = lanes(0, tables.matrix.dtype)
    for place in range(tables.places):
        colour = load(planes, place)
        unmatched = claimed = lanes(0, np.uint8)
        for other in range(tables.places):
            ours, theirs = load(planes, other), tables.pegs[secret, other]
            unmatched = count_up(unmatched, (ours != theirs) & (colour == theirs))
            if other < place:
                claimed = count_up(claimed, (ours != theirs) & (colour == ours))
        green = colour == tables.pegs[secret, place]
        ids = ids + ids + ids + green + (green | (unmatched > claimed))
    return ids


@body_of(stored_pair, ByPlaceTables)
def _stored_pair(tables: GameTables, guess: int, secret: int) -> Int:
    return tables.matrix[tables.rows[secret], guess]


@body_of(stored_block, ByPlaceTables)
def _stored_block(tables: GameTables, block: int, secret: int) -> Lanes:
    row = tables.rows[secret] * blocks_for(len(tables.codes)) + block
    prefetch(tables.matrix, row + AHEAD)
    return load(tables.matrix, row)


@body_of(list_allowed, ByPlaceTables)
def _list_allowed(tables: GameTables, path: Ints, secret: int, listed: CodeList, scratch: Scratch) -> int:
    return list_keeping_hints(tables, path, secret, listed, scratch)


@body_of(with_hints, ByPlaceTables)
def _with_hints(tables: GameTables, path: Ints, secret: int, key: Key) -> Key:
    return add_hints(tables, path, secret, key)
