"""The tuned kernels of each scoring. One is compiled only when a game uses it."""

import numpy as np

from ..jit.decorators import body_of, generic, inline
from ..model.scorings import black_white
from ..model.scorings.scoring import Scoring
from .arrays import Bytes, CodeList, GameTables, Int, Ints, Key, Scratch, as_int, blocks_for
from .hints import add_hints, list_allowed, list_keeping_hints, with_hints
from .lanes import LANES, Lanes, count_up, lanes, load, prefetch, store
from .many_parts import ManyFeedbacks
from .parts import is_every_code, score_block, score_pair, score_run, stored_block, stored_pair

# The scorings that count pegs: black and white, black alone, and their total.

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


# Scorings that are read from a matrix with a row for each secret. That needs no kernel of their own.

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
    if is_every_code(tables, guesses):
        for index, secret in enumerate(run):
            store(scratch.values, index, stored_block(tables, block, secret))
        return
    listed = guesses[block * LANES :]
    for index, secret in enumerate(run):
        row = tables.matrix[tables.rows[secret]]
        for lane in range(LANES):
            scratch.values[index, lane] = row[listed[lane]]


@body_of(score_block, PlainTables)
def _score_block(tables: GameTables, planes: Bytes, secret: int) -> Lanes:
    """With a matrix, the planes are a thread's own. The ids pass through those of the colour counts."""
    low, high, last = tables.places, tables.places + tables.colours - 1, len(tables.pegs) - 1
    are_digits = as_number(tables, tables.pegs[last]) == last and tables.places < 8  # more could overflow
    for lane in range(LANES):
        pegs = planes[:, lane]
        id_ = stored_pair(tables, as_number(tables, pegs) if are_digits else code_of(tables, pegs), secret)
        planes[high, lane] = id_ >> 8
        planes[low, lane] = id_
    ids = lanes(load(planes, high), np.uint16) << 8 | lanes(load(planes, low), np.uint16)
    return lanes(ids, tables.matrix.dtype)


@inline
def as_number(tables: GameTables, pegs: Bytes) -> Int:
    """Pegs as the digits of a number. That is their code, unless the game skips some rows of pegs."""
    number = 0
    for place in range(tables.places):
        number = number * tables.colours + pegs[place]
    return number


@inline
def code_of(tables: GameTables, pegs: Bytes) -> Int:
    low, high = 0, len(tables.pegs) - 1
    while low < high:
        middle, place = (low + high) >> 1, 0
        while place < tables.places - 1 and tables.pegs[middle, place] == pegs[place]:
            place += 1
        low, high = (middle + 1, high) if tables.pegs[middle, place] < pegs[place] else (low, middle)
    return low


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


# A mark for each peg.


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


# The tuned kernels, by the ability that they serve. One is compiled only when a game uses it.


def tables_class(scoring: Scoring) -> type[GameTables]:
    tuned = {
        BlackWhiteTables: scoring.splits_by_multiset,
        BlackTables: scoring.counts_only_places,
        TotalTables: scoring.counts_only_colours,
        MarkTables: scoring.marks_each_place,
    }
    return next((kind for kind, applies in tuned.items() if applies), PlainTables)
