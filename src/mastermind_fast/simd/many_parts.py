"""Parts, for a scoring with too many feedbacks to give each a pass over the candidates.

A few candidates are compared in pairs. The counts are bytes, so `count_parts` needs few candidates or
few enough ids.
"""

import numpy as np

from ..jit.decorators import body_of, inline
from .arrays import CodeList, GameTables, Int, Ints, Scratch, as_int
from .lanes import (
    LANES,
    Lanes,
    bits,
    clear_where_equal,
    count_bits,
    count_up,
    flags_for,
    lanes,
    load,
    store,
    where,
)
from .parts import (
    RUN,
    can_count_parts,
    count_parts,
    part_sizes,
    score_pair,
    score_run,
    sizes_by_id,
    stored_pair,
    tally_ids,
)
from .split import count_clashes, push_parts, push_position, push_split, score_members, split

PAIRS_UP_TO = 110  # candidates; above this, a bit for each id is quicker, if the ids are bytes


class ManyFeedbacks(GameTables):
    """The tables of such a scoring are a subclass of this."""


@body_of(tally_ids, ManyFeedbacks)
def _tally_ids(tables: GameTables, count: int, scratch: Scratch) -> None:
    for id_ in range(tables.feedbacks):
        store(scratch.tallies, id_, 0)
    for index in range(count):
        for lane in range(LANES):
            scratch.tallies[scratch.values[index, lane], lane] += 1


@body_of(part_sizes, ManyFeedbacks)
def _part_sizes(
    tables: GameTables, members: CodeList, guesses: CodeList, block: int, scratch: Scratch
) -> Int:
    if len(members) > min(RUN, tables.feedbacks // 2):
        sizes_by_id(tables, members, guesses, block, scratch)
        return tables.feedbacks
    score_run(tables, members, guesses, block, scratch)
    sizes_by_pairs(len(members), tables.feedbacks - 1, scratch)
    return len(members) + 1


@inline
def sizes_by_pairs(count: int, win: int, scratch: Scratch) -> None:
    """Each part's size goes in the row of its first candidate."""
    wins = lanes(0, np.uint8)
    for index in range(count):
        value, size = load(scratch.values, index), lanes(0, np.uint8)
        for other in range(index, count):
            size = count_up(size, load(scratch.values, other) == value)
        size, wins = where(value == win, lanes(0, np.uint8), size), count_up(wins, value == win)
        for other in range(index):
            size = where(load(scratch.values, other) == value, lanes(0, np.uint8), size)
        store(scratch.sizes, index, size)
    store(scratch.sizes, count, wins)


@body_of(can_count_parts, ManyFeedbacks)
def _can_count_parts(tables: GameTables, candidates: int) -> bool:
    return candidates <= RUN or tables.feedbacks <= RUN


@body_of(count_parts, ManyFeedbacks)
def _count_parts(
    tables: GameTables, members: CodeList, guesses: CodeList, block: int, enough: int, scratch: Scratch
) -> tuple[Lanes, Lanes]:
    if len(members) > PAIRS_UP_TO and tables.feedbacks <= RUN:
        return parts_by_bits(tables, members, guesses, block, scratch)
    score_run(tables, members, guesses, block, scratch)
    return parts_by_pairs(len(members), tables.feedbacks - 1, enough, scratch)


@inline
def parts_by_pairs(count: int, win: int, enough: int, scratch: Scratch) -> tuple[Lanes, Lanes]:
    """Start from a part for each candidate, and take one off for each clash, four candidates at a time."""
    values, parts, highest = scratch.values, lanes(count, np.uint8), load(scratch.values, 0)
    for index in range(1, count):
        highest = max(highest, load(values, index))
    up = flags_for(highest)
    for index in range(count & 3):
        value, new = load(values, index), up
        for other in range(index):
            new = clear_where_equal(new, value, load(values, other))
        parts = count_up(parts - 1, new)
    for index in range(count & 3, count, 4):
        a, b = load(values, index), load(values, index + 1)
        c, d = load(values, index + 2), load(values, index + 3)
        new_a, new_b = up, clear_where_equal(up, b, a)
        new_c = clear_where_equal(clear_where_equal(up, c, a), c, b)
        new_d = clear_where_equal(clear_where_equal(clear_where_equal(up, d, a), d, b), d, c)
        for other in range(index):
            value = load(values, other)
            new_a, new_b = clear_where_equal(new_a, a, value), clear_where_equal(new_b, b, value)
            new_c, new_d = clear_where_equal(new_c, c, value), clear_where_equal(new_d, d, value)
        parts = count_up(count_up(count_up(count_up(parts - 4, new_a), new_b), new_c), new_d)
        if not bits(parts > min(max(enough, 0), 255)):
            break
    return parts, lanes(highest == win, np.uint8)


@inline
def parts_by_bits(
    tables: GameTables, members: CodeList, guesses: CodeList, block: int, scratch: Scratch
) -> tuple[Lanes, Lanes]:
    """Set a bit for each id that occurs, in rows of `scratch.tallies`, eight rows at a time."""
    seen, rows, one = scratch.tallies, (tables.feedbacks + 7) >> 3, lanes(1, np.uint8)
    for row in range(rows + 7):
        store(seen, row, 0)
    for start in range(0, len(members), RUN):
        run = members[start : start + RUN]
        score_run(tables, run, guesses, block, scratch)
        for row in range(0, rows, 8):
            a = b = c = d = e = f = g = h = lanes(0, np.uint8)
            for index in range(len(run)):
                ids = lanes(load(scratch.values, index), np.uint8)
                bit, at = one << (ids & 7), (ids >> 3) - row
                a, b, c, d = (
                    a | where(at == 0, bit, 0),
                    b | where(at == 1, bit, 0),
                    c | where(at == 2, bit, 0),
                    d | where(at == 3, bit, 0),
                )
                e, f, g, h = (
                    e | where(at == 4, bit, 0),
                    f | where(at == 5, bit, 0),
                    g | where(at == 6, bit, 0),
                    h | where(at == 7, bit, 0),
                )
            for offset, found in enumerate((a, b, c, d, e, f, g, h)):
                store(seen, row + offset, load(seen, row + offset) | found)
    parts = lanes(0, np.uint8)
    for row in range(rows):
        parts += count_bits(load(seen, row))
    return parts, load(seen, rows - 1) >> (tables.feedbacks - 1 & 7)


@body_of(count_clashes, ManyFeedbacks)
def _count_clashes(tables: GameTables, guess: int, members: CodeList, enough: int, scratch: Scratch) -> int:
    clashes = 0
    for index, secret in enumerate(members):
        if len(tables.matrix):
            id_ = as_int(stored_pair(tables, guess, secret))
        else:
            id_ = score_pair(tables, guess, scratch.counts, secret)
        scratch.ids[index], other = id_, 0
        while scratch.ids[other] != id_:
            other += 1
        clashes += other < index
        if clashes >= enough:
            break
    return clashes


@body_of(push_split, ManyFeedbacks)
def _push_split(
    tables: GameTables,
    guess: int,
    members: CodeList,
    offset: int,
    depth: int,
    pending: Ints,
    count: int,
    scratch: Scratch,
) -> tuple[int, Int]:
    """A few candidates are sorted by insertion, which is quicker than a pass over the feedbacks."""
    ids, win = scratch.ids, tables.feedbacks - 1
    if len(members) ** 2 > 4 * tables.feedbacks:
        split(tables, guess, members, scratch.starts, scratch)
        return push_parts(tables, scratch.starts, offset, depth, pending, count), len(
            members
        ) - scratch.starts[win]
    score_members(tables, guess, members, scratch)
    for slot in range(1, len(members)):
        id_, secret = ids[slot], members[slot]
        while slot and ids[slot - 1] > id_:
            ids[slot], members[slot], slot = ids[slot - 1], members[slot - 1], slot - 1
        ids[slot], members[slot] = id_, secret
    wins = as_int(ids[len(members) - 1] == win)
    stop = len(members) - wins
    for start in range(stop - 1, -1, -1):
        if not start or ids[start - 1] != ids[start]:
            count, stop = (
                push_position(pending, count, offset + start, offset + stop, ids[start], depth),
                start,
            )
    return count, wins
