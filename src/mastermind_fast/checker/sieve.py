"""Bounding the excess of many guesses at once. docs/certificates.md argues for each step.

A candidate *clashes* if a heavier one is in its part, and is *late* if `room` heavier ones are. A guess's
*excess* is the price of those. The sieve takes a win for a clash, so it speaks only of the guesses that are
no candidates.
"""

from typing import Any, NamedTuple

import numpy as np

from .positions import FOUND, IN_PLACE, WIN, Int, Position, ScoredGame, compiled, copies, entry, inlined
from .reading import MAX_CANDIDATES, Array

TILE = 256  # lanes: so many guesses, or groups, are bounded side by side
NOTHING = 255  # no sum, and no feedback where the sizes of parts are counted
PAIRED = 128  # under weights, the clashes of so many of the heaviest candidates are counted


class Prices(NamedTuple):
    """For a unit of weight."""

    clash: int
    late: int
    room: int


class Lanes(NamedTuple):
    """Working space. The loops over lanes are written for the compiler to turn into vector instructions."""

    tally: Array  # the excess, or less, in some unit
    clashes: Array
    late: Array
    sizes: Array
    run: Array
    seen: Array


class Groups(NamedTuple):
    """The table's columns come in groups: on a board, the guesses of one multiset of colours."""

    starts: Array  # by group: its first column,
    most_parts: Array  # the most parts that its guesses make of all the candidates, the win aside,
    colours: Array  # and on a board, a bit for each of its colours
    movable: int  # a bit for each colour that may be renamed
    held: Array  # by candidate: a bit for each of its colours,
    own: Array  # its group,
    kinds: Array  # and its row of `sums`
    sums: Array  # [kind, group]: black plus white. It has no rows under any other scoring.


class Columns(NamedTuple):
    guesses: Array  # by column: its code,
    reach: Array  # and more than any entry of the table from there on
    planes: Array  # [place, column]: its peg, in hard mode
    words: Array  # the table, read as 64-bit words


class Sieve(NamedTuple):
    """The groups and the columns, and one thread's working space."""

    groups: Groups
    columns: Columns
    lanes: Lanes
    rows: Array  # by rank of a candidate: its row of `sums`, or of `tile`
    excesses: Array  # by group: no more than that of any of its guesses
    hopeful: Array  # the groups that are left
    allowed: Array  # by column
    copies: Array
    picked: Array  # columns
    tile: Array  # [rank of a candidate, lane]: the feedback
    tile_words: Array
    passed: Array  # columns


@entry
def mark_allowed(game: ScoredGame, at: Position, sieve: Sieve) -> None:
    """In hard mode, or where only candidates may be guessed, fill `sieve.allowed`."""
    allowed, count, pegs = sieve.allowed, sieve.copies, game.codes[game.secrets[at.members[0]]]
    allowed[:] = not game.consistent
    for member in at.members:
        allowed[game.own[member]] = True
    for place, colour in enumerate(pegs):
        if at.hints >> 2 * place & IN_PLACE:
            plane = sieve.columns.planes[place]
            for column in range(len(allowed)):
                allowed[column] &= plane[column] == colour
        if at.hints >> 2 * place & FOUND:
            count[:] = 0
            for plane in sieve.columns.planes:
                for column in range(len(allowed)):
                    count[column] += plane[column] == colour
            earlier = np.uint8(copies(pegs[:place], colour))
            for column in range(len(allowed)):
                allowed[column] &= count[column] > earlier


@compiled
def count_overflow(
    table: Array, rows: Array, start: int, value: int, parts: int, room: int, lanes: Lanes
) -> None:
    """Add the clashes and the late among those rows that hold this value, if they fall into so many parts."""
    sizes, run, last = lanes.sizes, lanes.run, len(rows) - 1
    for first in range(0, len(rows), 252):  # bytes count fastest, and four rows at a time
        for lane in range(TILE):
            run[lane] = 0
        for index in range(first, min(first + 252, len(rows)), 4):
            a, b = table[rows[index], start:], table[rows[min(index + 1, last)], start:]
            c, d = table[rows[min(index + 2, last)], start:], table[rows[min(index + 3, last)], start:]
            w, x = np.uint8(value), np.uint8(value if index + 1 <= last else NOTHING)
            y, z = (
                np.uint8(value if index + 2 <= last else NOTHING),
                np.uint8(value if index + 3 <= last else NOTHING),
            )
            for lane in range(TILE):
                run[lane] += (a[lane] == w) + (b[lane] == x) + (c[lane] == y) + (d[lane] == z)
        for lane in range(TILE):
            sizes[lane] = run[lane] + (sizes[lane] if first else np.uint16(0))
    alone, early = np.uint16(parts), np.uint16(min(parts * room, MAX_CANDIDATES))
    for lane in range(TILE):
        lanes.clashes[lane] += max(sizes[lane], alone) - alone
        lanes.late[lane] += max(sizes[lane], early) - early


@compiled
def price_overflow(prices: Prices, tally: Array, lanes: Lanes) -> None:
    """Turn the counts into excesses, and leave them at 0."""
    for lane in range(TILE):
        tally[lane] = prices.clash * lanes.clashes[lane] + prices.late * lanes.late[lane]
        lanes.clashes[lane] = lanes.late[lane] = 0


@compiled
def bound_groups(game: ScoredGame, members: Array, prices: Prices, sieve: Sieve) -> Int:
    """Fill `sieve.excesses`, and return the least. Here each weight counts as 1."""
    groups, excesses, size, pegs = sieve.groups, sieve.excesses, len(members), game.codes.shape[1]
    if len(groups.sums) and not game.is_weighted:
        for rank, member in enumerate(members):
            sieve.rows[rank] = groups.kinds[member]
        for start in range(0, len(groups.colours), TILE):
            for shared in range(pegs + 1):
                # The blacks are 0 to `shared`. If all pegs are shared, two or more are white, or it is a win.
                parts = shared + 1 if shared < pegs else pegs - 1
                count_overflow(groups.sums, sieve.rows[:size], start, shared, parts, prices.room, sieve.lanes)
            price_overflow(prices, excesses[start:], sieve.lanes)
    else:
        for group in range(len(groups.colours)):
            excesses[group] = prices.clash * max(size - groups.most_parts[group], 0)
    least = excesses[0]
    for group in range(len(groups.colours)):
        least = np.int32(min(least, excesses[group]))
    return np.int64(least)


@compiled
def list_groups(game: ScoredGame, at: Position, limit: int, sieve: Sieve) -> Int:
    """After `bound_groups`, list those that may have an excess below `limit`, and return how many."""
    groups, dead, count = sieve.groups, sieve.groups.movable, np.uint32(0)
    if game.hard or game.consistent:
        mark_allowed(game, at, sieve)
    for rank, member in enumerate(at.members):
        sieve.rows[rank], dead = rank, dead & ~groups.held[member]
    for group in range(len(groups.colours)):
        sieve.hopeful[count] = group
        count = np.uint32(count + (sieve.excesses[group] < limit))
    listed, count = sieve.hopeful[:count], np.uint32(0)
    for group in listed:
        # A guess that passes over a dead colour for a higher one has the parts of a guess that does not.
        used, unused = dead & groups.colours[group], dead & ~groups.colours[group]
        sieve.hopeful[count] = group
        count = np.uint32(count + ((used < unused & -unused) | (unused == 0)))
    return np.int64(count)


class Cursor(NamedTuple):
    """How far the sieve has got through `Sieve.hopeful`."""

    done: int
    end: int
    column: int


@inlined
def start_sieve(game: ScoredGame, at: Position, prices: Prices, limit: int, sieve: Sieve) -> Cursor:
    is_open = bound_groups(game, at.members, prices, sieve) < limit
    return Cursor(0, list_groups(game, at, limit, sieve) if is_open else 0, 0)


@inlined
def pick(game: ScoredGame, limit: int, cursor: Cursor, step: int, sieve: Sieve) -> tuple[Int, Cursor]:
    """Pick the next runs of `step` columns, of the groups below `limit`. A few guesses more do no harm."""
    (index, end, column), count, starts = cursor, 0, sieve.groups.starts
    while index < end:
        group = sieve.hopeful[index]
        column = max(column, starts[group] & -step)
        while column < starts[group + 1] and sieve.excesses[group] < limit:
            if count * step == TILE:
                return count, Cursor(index, end, column)
            sieve.picked[count] = column
            count, column = count + (step > 1 or sieve.allowed[column]), column + step
        index += 1
    return count, Cursor(index, end, column)


@compiled
def gather(source: Array, members: Array, picked: Array, shift: int, tile: Array) -> None:
    """Copy the picked columns of these rows. Taking many rows at once overlaps their waits for memory."""
    for start in range(0, len(members), 16):
        some, copies = members[start : start + 16], tile[start:]
        for index in range(len(picked)):
            column = np.uint32(picked[index] >> shift)
            for rank in range(len(some)):
                copies[rank, index] = source[some[rank], column]


@inlined
def fill_tile(game: ScoredGame, members: Array, first: int, picked: Array, step: int, sieve: Sieve) -> None:
    if step == 1:
        gather(game.table, members, picked, 0, sieve.tile[first:])
    else:
        gather(sieve.columns.words, members, picked, step // 4 + 1, sieve.tile_words[first:])


@inlined
def count_bits(word: Any) -> Any:
    word = np.uint32(word - (word >> 1 & 0x55555555))
    word = np.uint32((word & 0x33333333) + (word >> 2 & 0x33333333))
    return np.uint32(np.uint32(word + (word >> 4) & 0x0F0F0F0F) * 0x01010101) >> 24


@compiled
def count_clashes(tile: Array, feedbacks: int, lanes: Lanes) -> None:
    """Each part but the win has one candidate that does not clash."""
    seen, clashes = lanes.seen, lanes.clashes
    for lane in range(TILE):
        clashes[lane] = len(tile)
    for word in range((feedbacks + 31) // 32):
        narrow = np.uint16(word)
        for lane in range(TILE):
            seen[lane] = 0
        for rank in range(0, len(tile), 2):  # two candidates a pass; the last may be its own partner
            one, two = tile[rank], tile[min(rank + 1, len(tile) - 1)]
            if feedbacks <= 32:
                for lane in range(TILE):
                    seen[lane] |= np.uint32(1 << (one[lane] & 31)) | np.uint32(1 << (two[lane] & 31))
            else:
                for lane in range(TILE):
                    a, b = one[lane], two[lane]  # the casts keep the lanes narrow
                    first = np.uint32(np.uint32(np.uint16(a >> 5) == narrow) << np.uint32(a & 31))
                    second = np.uint32(np.uint32(np.uint16(b >> 5) == narrow) << np.uint32(b & 31))
                    seen[lane] |= first | second
        others = np.uint32(~0 if word else ~(1 << WIN))
        for lane in range(TILE):
            clashes[lane] -= count_bits(seen[lane] & others)


@inlined
def add_clash(tile: Array, rank: int, price: int, tally: Array, clashes: Array) -> Int:
    """Add the price where this candidate clashes. Return the least tally."""
    row, least = tile[rank], np.int32(1 << 30)
    for lane in range(TILE):
        clashes[lane] = row[lane] == WIN
    for earlier in range(0, rank, 4):  # four at a time; the last may come more than once
        a, b = tile[earlier], tile[min(earlier + 1, rank - 1)]
        c, d = tile[min(earlier + 2, rank - 1)], tile[min(earlier + 3, rank - 1)]
        for lane in range(TILE):
            own = row[lane]
            clashes[lane] |= (own == a[lane]) | (own == b[lane]) | (own == c[lane]) | (own == d[lane])
    for lane in range(TILE):
        tally[lane] += np.int32(price) if clashes[lane] else np.int32(0)
        least = np.int32(min(least, tally[lane]))
    return least


@compiled
def sift(
    game: ScoredGame, members: Array, prices: Prices, limit: int, cursor: Cursor, sieve: Sieve
) -> tuple[Int, Cursor]:
    """Find the next guesses that may have an excess below `limit`. Return how many, which is 0 at the end.

    They are in `sieve.passed`, with `tally` beside them. That is exact with no weights and no late price.
    """
    size, lanes, tally, feedbacks, passed = len(members), sieve.lanes, sieve.lanes.tally, game.feedbacks, 0
    step = 1 if game.hard or game.consistent else 8 // game.table.itemsize
    unit = 1 + (limit >> 20) * game.is_weighted  # weights are rounded down to this, and the limit up
    bar = np.int32(min(-(-limit // unit), 1 << 30))
    while cursor.done < cursor.end and not passed:
        count, cursor = pick(game, limit, cursor, step, sieve)
        picked, width, least = sieve.picked[:count], count * step, np.int32(0)
        if not count:
            break
        if game.is_weighted or (feedbacks > 32 and size <= PAIRED // 2):
            for lane in range(TILE):
                tally[lane] = 0 if lane < width else bar
            for rank, member in enumerate(members[: PAIRED * (prices.clash > 0)]):
                if not rank % 8:
                    fill_tile(game, members[rank : rank + 8], rank, picked, step, sieve)
                price = min(prices.clash * game.weights[member] // unit, 1 << 20)
                least = add_clash(sieve.tile, rank, price, tally, lanes.run)
                if least >= bar:
                    break
        else:
            fill_tile(game, members, 0, picked, step, sieve)
            if prices.late and size > prices.room and feedbacks <= 64:
                for part in range(WIN + 1, feedbacks):
                    count_overflow(
                        sieve.tile, sieve.rows[:size], np.int64(0), part, np.int64(1), prices.room, lanes
                    )
            else:
                count_clashes(sieve.tile[:size], sieve.columns.reach[picked[0]], lanes)
            price_overflow(prices, tally, lanes)
            least = bar
            for lane in range(width):
                least = np.int32(min(least, tally[lane]))
        for index in range(count if least < bar else 0):
            for offset in range(step):
                own = tally[np.uint32(index * step + offset)]
                sieve.passed[np.uint32(passed)], tally[np.uint32(passed)] = picked[index] + offset, own
                passed += own < bar
    return passed, cursor
