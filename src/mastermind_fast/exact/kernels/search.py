"""The exact search: branch and bound on integer costs.

A search under a `cutoff` returns a cost and a guess. With a guess, the cost is exact and that guess
attains it. With -1, the cost is a lower bound, and no less than the cutoff. Under a width, "exact" and
"bound" speak only of the trees that the width allows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import TooLargeError, UnsoundError
from ...kernels.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_int, pad
from ...kernels.hashing import Key, mix, set_key
from ...kernels.hints import list_allowed, with_hints
from ...kernels.jit import compact_entry, compact_kernel, inline
from ...kernels.lanes import is_set
from ...kernels.nodes import position_at, push_parts, write_node
from ...kernels.split import fewest_clashes, split
from ...kernels.symmetry import Likeness, Symmetries, has_lower_twin, likeness
from ...rules import AVERAGE, WORST
from .cache import Cache, recall, remember
from .floors import NEVER, parts_floor, parts_suffice, perfect_cost, price, size_floor
from .moves import SPENT, Moves, list_moves, next_move
from .screen import Screen, drop_refuted
from .sieve import Sieve, can_sieve, list_below, sieved_floor

CACHE_FROM = 10  # a smaller set is quicker to bound afresh than to look up
PAIRS_AN_ORDER = 2000  # look for symmetries of the places if a scan has this many pairs for each

PART_START, PART_SIZE, PART_FLOOR = range(3)  # the columns of Search.parts


class OutOfWork(Exception):
    """A search has scanned more pairs than it was allowed."""


class Search(NamedTuple):
    """The settings of a search, and then scratch space with a row for each depth."""

    objective: int
    consistent: bool
    hard: bool
    width: int  # 0 for no limit
    asked: int  # of a part, in percent of its share of a gap
    whole_up_to: int  # candidates; the width is only for larger positions
    cache: Cache
    work: NDArray[np.int64]  # one counter: the (guess, candidate) pairs scanned
    max_work: int
    path: Ints  # the guess being tried
    starts: CodeList  # of its parts, by feedback id
    parts: Ints  # those whose cost is still open, in the order of their search
    tried: NDArray[np.uint64]  # under a width: a hash of each partition so far
    moves: Moves  # a row for each depth from `top` on, as far as memory allows
    top: int
    kept: Bytes  # as in Symmetries
    renamings: Bytes
    screen: Screen


@compact_kernel
def explore(
    tables: GameTables,
    sieve: Sieve | None,
    symmetries: Symmetries,
    search: Search,
    members: CodeList,
    given: CodeList,
    depth: int,
    guesses_left: int,
    max_parts: int,
    lower: int,
    cutoff: int,
    scratch: Scratch,
) -> tuple[Int, Int]:
    """Search a position that costs `lower` or more. If any guesses are `given`, try just those."""
    width = width_at(search, members, given)
    moves, floor, max_parts = open_moves(
        tables, sieve, search, members, given, depth, guesses_left, max_parts, cutoff, scratch
    )
    lower, own, alike = max(lower, floor), symmetries_at(symmetries, search, depth), Likeness(0, 0, 0)
    best, best_guess, tried, parts = cutoff, -1, 0, search.parts[depth]
    screens = search.objective == AVERAGE and not width and can_sieve(sieve, AVERAGE, len(members), 0)
    screened = NEVER  # the cutoff that the remaining moves were screened under
    while best > lower and (tried < width or not width) and not is_set(scratch.stop):
        slot = next_move(moves, NEVER if width else best)
        if slot < 0:
            break
        if tried and not (alike.orders or len(given)):  # only now, as the first move often settles it
            dear = len(members) * len(tables.codes) >= PAIRS_AN_ORDER * len(own.orders)
            alike = likeness(tables, own, search.path[:depth], members, len(own.orders) if dear else 1)
        if screens and tried and best < screened:
            path, screened = search.path[: depth + 1], best
            drop_refuted(tables, sieve, search.screen, own, alike, members, moves, path, max_parts, best)
            continue
        guess, moves.priorities[slot] = as_int(moves.guesses[slot]), SPENT
        if has_lower_twin(tables, own, alike, guess):
            continue
        split(tables, guess, members, search.starts[depth], scratch)
        if width and not is_new_partition(tables, search, members, depth, tried):
            continue
        tried, search.path[depth] = tried + 1, guess
        total, count = estimate_parts(
            tables, sieve, search, members, depth, guesses_left, max_parts, best, scratch
        )

        # A bound is much cheaper to prove a little way below the truth. So rather than solve each part in
        # turn, ask each for its share of the gap to `best`, and go round again with those still open.
        while count and total < best:
            unasked, still_open = sizes_of(parts, count), 0
            for index in range(count):
                start, size, floor = (
                    parts[index, PART_START],
                    parts[index, PART_SIZE],
                    as_int(parts[index, PART_FLOOR]),
                )
                share = -(-(best - total) * size * search.asked // (unasked * 100))
                limit = floor + min(share, best - total) if best < NEVER else NEVER
                part = members[start : start + size]
                cost, known = explore(
                    tables,
                    sieve,
                    symmetries,
                    search,
                    part,
                    given[:0],
                    depth + 1,
                    guesses_left - 1,
                    max_parts,
                    floor,
                    limit,
                    scratch,
                )
                total, unasked = total + cost - floor, unasked - size
                still_open = keep_open(parts, still_open, start, size, cost, known)
                if total >= best:
                    break
            count = still_open
        if total < best:
            best, best_guess = total, guess

    best = best if best_guess >= 0 else max(best, lower)
    if len(members) >= CACHE_FROM and not (len(given) or is_set(scratch.stop)):
        remember(
            search.cache, key_of(tables, search, members, depth, guesses_left), len(members), best, best_guess
        )
    return best, best_guess


@inline
def width_at(search: Search, members: CodeList, given: CodeList) -> int:
    return 0 if len(given) or len(members) <= search.whole_up_to else search.width


@inline
def open_moves(
    tables: GameTables,
    sieve: Sieve | None,
    search: Search,
    members: CodeList,
    given: CodeList,
    depth: int,
    guesses_left: int,
    max_parts: int,
    cutoff: int,
    scratch: Scratch,
) -> tuple[Moves, Int, Int]:
    """The moves that may get below `cutoff`, a floor for all moves, and `max_parts`."""
    objective, moves = search.objective, moves_at(tables, search, members, given, depth, scratch)
    if width_at(search, members, given):
        cutoff = NEVER  # a width counts the most promising moves, so that its value depends on no cutoff
    count = -1
    if (
        cutoff < NEVER
        and guesses_left > 2
        and not len(given)
        and can_sieve(sieve, objective, len(members), guesses_left)
    ):
        debt, listed = (
            cutoff - perfect_cost(objective, len(members), guesses_left),
            search.moves.guesses[depth - search.top],
        )
        path, total = search.path[:depth], objective == AVERAGE
        count, max_parts = list_below(tables, sieve, members, total, max_parts, path, debt, listed)
        if count >= 0:
            moves = Moves(listed[:count], moves.floors, moves.priorities, moves.leaders)
    floor, most = list_moves(tables, objective, members, guesses_left, max_parts, cutoff, moves, scratch)
    if count >= 0:  # the other guesses cost `cutoff` or more
        return moves, min(floor, cutoff), max_parts
    return moves, floor, max_parts if len(given) else min(max_parts, most)


@compact_kernel
def estimate(
    tables: GameTables,
    sieve: Sieve | None,
    search: Search,
    members: CodeList,
    depth: int,
    guesses_left: int,
    max_parts: int,
    enough: int,
    scratch: Scratch,
) -> tuple[Int, Int]:
    """A cost and a guess, as from a search, but looking one guess ahead at most, and up to `enough`."""
    objective, size = search.objective, len(members)
    floor = size_floor(objective, size, guesses_left, max_parts)
    if floor == NEVER or size <= 2:
        return floor, -1 if floor == NEVER else as_int(members[0])
    if size <= max_parts + 2:
        # Nothing beats a candidate that splits perfectly. In a total, one clash ties with the best outsider.
        guess, clashes = fewest_clashes(
            tables, members, 2 if objective == AVERAGE and guesses_left > 2 else 1, scratch
        )
        if guess >= 0:
            return perfect_cost(objective, size, guesses_left) + clashes, guess
    key = (
        key_of(tables, search, members, depth, guesses_left)
        if size >= CACHE_FROM
        else (np.uint64(0), np.uint64(0))
    )
    cost, guess = recall(search.cache, key) if size >= CACHE_FROM else (-1, -1)
    if cost >= 0:
        return max(cost, floor), guess
    by_parts = parts_suffice(tables, objective, size, guesses_left)
    if not (by_parts or objective == AVERAGE):  # one guess ahead, there is no price to see yet
        return floor, -1
    moves = moves_at(tables, search, members, members[:0], depth, scratch)
    if can_sieve(sieve, objective, size, guesses_left):
        path = search.path[:depth]
        cost, guess = sieved_floor(tables, sieve, objective, members, guesses_left, max_parts, path, enough)
    elif by_parts:
        cost, guess = parts_floor(tables, objective, members, moves.guesses, guesses_left, enough, scratch)
    else:
        cost, _ = list_moves(tables, objective, members, guesses_left, max_parts, 0, moves, scratch)
    if size >= CACHE_FROM and not is_set(scratch.stop):
        remember(search.cache, key, size, cost, guess)
    return max(cost, floor), guess


@inline
def estimate_parts(
    tables: GameTables,
    sieve: Sieve | None,
    search: Search,
    members: CodeList,
    depth: int,
    guesses_left: int,
    max_parts: int,
    best: int,
    scratch: Scratch,
) -> tuple[Int, Int]:
    """Raise a floor under the last split, until it reaches `best`. Return it, and how many parts are open."""
    # Small parts are the cheapest to settle, and go first. But one large part may refute a cap.
    starts, parts = search.starts[depth], search.parts[depth]
    total, count = len(members) * price(search.objective, guesses_left), 0
    for id_ in range(tables.feedbacks - 1):
        size = as_int(starts[id_ + 1]) - starts[id_]
        floor = size_floor(search.objective, size, guesses_left - 1, max_parts)
        total += floor
        if size > 2:
            slot, count = count, count + 1
            while slot and (parts[slot - 1, PART_SIZE] > size) != (search.objective == WORST):
                keep_open(
                    parts,
                    slot,
                    parts[slot - 1, PART_START],
                    parts[slot - 1, PART_SIZE],
                    parts[slot - 1, PART_FLOOR],
                    -1,
                )
                slot -= 1
            keep_open(parts, slot, starts[id_], size, floor, -1)
    still_open = 0
    for index in range(count):
        if total >= best:
            break
        start, size = parts[index, PART_START], as_int(parts[index, PART_SIZE])
        part, enough = members[start : start + size], min(NEVER, best - total + parts[index, PART_FLOOR])
        cost, known = estimate(
            tables, sieve, search, part, depth + 1, guesses_left - 1, max_parts, enough, scratch
        )
        total += cost - parts[index, PART_FLOOR]
        still_open = keep_open(parts, still_open, start, size, cost, known)
    return total, still_open


@inline
def keep_open(parts: Ints, count: int, start: int, size: int, cost: int, guess: int) -> int:
    """Append a part to the first `count`, unless its cost is exact. Return the new count."""
    parts[count, PART_START], parts[count, PART_SIZE], parts[count, PART_FLOOR] = start, size, cost
    return count + (guess < 0)


@inline
def sizes_of(parts: Ints, count: int) -> Int:
    total = 0
    for index in range(count):
        total += parts[index, PART_SIZE]
    return total


@inline
def is_new_partition(tables: GameTables, search: Search, members: CodeList, depth: int, tried: int) -> bool:
    """Note the last split, unless it was tried. No proof rests on a width, so a short hash will do."""
    starts, hashed = search.starts[depth], np.uint64(0)
    for id_ in range(tables.feedbacks - 1):
        hashed += mix(set_key(members[starts[id_] : starts[id_ + 1]], 0)[0])
    for index in range(tried):
        if search.tried[depth, index] == hashed:
            return False
    search.tried[depth, tried] = hashed
    return True


@inline
def moves_at(
    tables: GameTables, search: Search, members: CodeList, given: CodeList, depth: int, scratch: Scratch
) -> Moves:
    room, path, depth = search.moves, search.path[:depth], depth - search.top
    if depth >= len(room.floors):
        raise TooLargeError("the search goes deeper than its memory allows: raise `memory`")
    guesses = given if len(given) else tables.codes
    if search.consistent and not len(given):
        for index, code in enumerate(members):
            room.guesses[depth, index] = code
        guesses = room.guesses[depth, : pad(room.guesses[depth], len(members))]
    elif search.hard and not len(given):
        guesses = room.guesses[depth, : list_allowed(tables, path, members[0], room.guesses[depth], scratch)]
    search.work[0] += len(guesses) * len(members)
    if search.work[0] > search.max_work:
        raise OutOfWork
    return Moves(guesses, room.floors[depth], room.priorities[depth], room.leaders[depth])


@inline
def symmetries_at(shared: Symmetries, search: Search, depth: int) -> Symmetries:
    kept, renamings = search.kept[depth], search.renamings[depth]
    return Symmetries(
        shared.orders, shared.movable, shared.repeats, shared.whole, kept, renamings, shared.twin
    )


@inline
def key_of(tables: GameTables, search: Search, members: CodeList, depth: int, guesses_left: int) -> Key:
    """More guesses left than candidates is as good as no cap, so such positions share a key."""
    key = set_key(
        members, width_at(search, members, members[:0]) << 12 | min(guesses_left, len(members) + 1, 4095)
    )
    return with_hints(tables, search.path[:depth], members[0], key) if search.hard else key


@compact_entry
def best_tree(
    tables: GameTables,
    sieve: Sieve | None,
    symmetries: Symmetries,
    search: Search,
    members: CodeList,
    given: CodeList,
    pending: Ints,
    guesses_left: int,
    max_parts: int,
    cutoff: int,
    tree: Ints,
    scratch: Scratch,
) -> tuple[int, Int]:
    """Write the best tree for the one position in `pending`, if it costs less than `cutoff`.

    Return its rows and its cost. A search keeps no tree. Each position of the answer is searched again,
    which the cache makes quick. Under a width that may settle a tie between moves another way, so the tree
    may cost more or less than was reckoned, or be lost.
    """
    rows, count, least = 0, 1, cutoff
    while count:
        count -= 1
        start, stop, feedback, depth = position_at(pending, count)
        part, allowed = members[start:stop], guesses_left - (depth - search.top)
        cost, guess = (
            (0, -1)
            if len(given)
            else estimate(tables, sieve, search, part, depth, allowed, max_parts, cutoff, scratch)
        )
        if guess < 0 and cost < cutoff:
            cost, guess = explore(
                tables,
                sieve,
                symmetries,
                search,
                part,
                given,
                depth,
                allowed,
                max_parts,
                cost,
                cutoff,
                scratch,
            )
        if is_set(scratch.stop) or (cost >= cutoff and (search.width or not rows)):
            return 0, cutoff
        if cost >= cutoff:
            raise UnsoundError
        least = least if rows else cost
        search.path[depth], starts = guess, search.starts[depth]
        split(tables, guess, part, starts, scratch)
        write_node(tree, rows, guess, feedback, depth, len(part), len(part) - starts[tables.feedbacks - 1])
        rows, count = rows + 1, push_parts(tables, starts, start, depth + 1, pending, count)
        given, cutoff = given[:0], NEVER
    return rows, least
