"""Scorings that are read from a matrix with a row for each secret. That needs no kernel of their own."""

from ...jit.decorators import body_of
from ..arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, blocks_for
from ..hashing import Key
from ..hints import add_hints, list_allowed, list_keeping_hints, with_hints
from ..lanes import LANES, Lanes, load, prefetch
from ..many_parts import ManyFeedbacks
from ..parts import score_run
from ..scoring import score_pair, stored_block, stored_pair

AHEAD = 2  # blocks; a scan reads more rows side by side than the processor would fetch by itself


class StoredTables(ManyFeedbacks):
    pass


class PlainTables(StoredTables):
    """For a scoring with no tuned kernels. Numpy fills its matrix, which it must have."""


@body_of(score_pair, PlainTables)
def _score_pair(tables: GameTables, guess: int, counts: Bytes, secret: int) -> Int:
    return stored_pair(tables, guess, secret)


@body_of(score_run, PlainTables)
def _score_run(tables: GameTables, run: CodeList, guesses: CodeList, block: int, scratch: Scratch) -> None:
    for index, secret in enumerate(run):
        for lane in range(LANES):
            scratch.values[index, lane] = stored_pair(tables, guesses[block * LANES + lane], secret)


@body_of(stored_pair, StoredTables)
def _stored_pair(tables: GameTables, guess: int, secret: int) -> Int:
    return tables.matrix[tables.rows[secret], guess]


@body_of(stored_block, StoredTables)
def _stored_block(tables: GameTables, block: int, secret: int) -> Lanes:
    row = tables.rows[secret] * blocks_for(len(tables.codes)) + block
    prefetch(tables.matrix, row + AHEAD)
    return load(tables.matrix, row)


@body_of(list_allowed, StoredTables)
def _list_allowed(tables: GameTables, path: Ints, secret: int, listed: CodeList, scratch: Scratch) -> int:
    return list_keeping_hints(tables, path, secret, listed, scratch)


@body_of(with_hints, StoredTables)
def _with_hints(tables: GameTables, path: Ints, secret: int, key: Key) -> Key:
    return add_hints(tables, path, secret, key)
