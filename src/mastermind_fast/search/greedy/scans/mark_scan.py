"""Finding a rule's best guess where feedback has a mark for each peg."""

import math
from typing import NamedTuple

import numpy as np

from ....jit.decorators import body_of, generic, inline, kernel
from ....model.rules import ENTROPY, EXPECTED_SIZE, MINIMAX
from ....simd.arrays import (
    Bytes,
    CodeList,
    GameTables,
    Ids,
    Int,
    Ints,
    Scratch,
    as_int,
    as_size,
    blocks_for,
    first_lanes,
    pad,
)
from ....simd.lanes import LANES, bits, count_up, is_set, lanes, load, look_up, lowest_bit, store
from ....simd.parts import RUN, is_every_code, lay_out, planes_of, score_block, stored_block
from ....simd.symmetry import Symmetries, find_renaming, likeness
from .costs import OUTSIDER, Best, RuleTerms, add_part, ceiling, guess_of, is_counting, no_guess, perfect_cost
from .plain_scan import NOT_TAKEN, scan, shortcut_guess
from .plain_scan import scan as scan_blocks

# Finding a rule's best guess where parts are many and small.
#
# A cost only grows with each candidate. So the candidates are scored one by one, and compared with those
# before, until no guess of a block can still be the best. That seldom takes them all.

STEPS = 16  # in one unit of cost

# What a candidate adds to the cost of a part with 0, 1, ... before it, beyond a part of its own; or less.
_GROWTH = np.zeros((ENTROPY + 1, 16), np.uint8)
_GROWTH[:, 1:] = STEPS
_GROWTH[EXPECTED_SIZE] = [min(2 * STEPS * size, 255) for size in range(16)]
_GROWTH[ENTROPY] = [int(STEPS * math.log2((size + 1) ** (size + 1) / size**size)) for size in range(16)]


@kernel(compact=True)
def scan_clashes(
    tables: GameTables,
    rule: RuleTerms,
    members: CodeList,
    guesses: CodeList,
    spare: CodeList,
    scratch: Scratch,
) -> Best:
    """As `scan`, for RUN candidates or fewer. These are tried first, so that no later tie can win."""
    for index, secret in enumerate(members):
        spare[index] = secret
    best = scan(tables, rule, members, spare[: pad(spare, len(members))], no_guess(), scratch)
    perfect = perfect_cost(rule, len(members))
    for block in range(blocks_for(len(guesses))):
        if best.cost <= perfect or is_set(scratch.stop):
            break
        slack = ceiling(rule, best.cost - 1 - perfect)
        if may_keep_within(tables, rule.kind, members, guesses, block, slack, scratch):
            best = scan(tables, rule, members, guesses[block * LANES :][:LANES], best, scratch)
    return best


@inline
def may_keep_within(
    tables: GameTables,
    kind: int,
    members: CodeList,
    guesses: CodeList,
    block: int,
    slack: float,
    scratch: Scratch,
) -> bool:
    """Whether some guess of a block may cost no more than `slack` above a perfect split."""
    is_stored = len(tables.matrix) and is_every_code(tables, guesses)
    planes = scratch.planes if is_stored else planes_of(tables, guesses, block, scratch)[0]
    excess, limit = lanes(0, np.uint16), min(int(slack * (1 if kind == MINIMAX else STEPS)), 0xFFFF)
    for index, secret in enumerate(members):
        ids = stored_block(tables, block, secret) if is_stored else score_block(tables, planes, secret)
        alike = lanes(0, np.uint8)
        for earlier in range(index):
            alike = count_up(alike, load(scratch.values, earlier) == ids)
        store(scratch.values, index, ids)
        excess = max(excess, alike) if kind == MINIMAX else excess + look_up(_GROWTH, kind, min(alike, 15))
        if not bits(excess <= limit):
            return False
    return True


class ClashScan(NamedTuple):
    """`scan_clashes` alone, which needs nothing of a scoring but its matrix."""

    applies: bool
    spare: CodeList  # for RUN candidates, in whole blocks


@body_of(shortcut_guess, ClashScan)
def _scan_clashes(
    scan: ClashScan,
    tables: GameTables,
    symmetries: Symmetries,
    rule: RuleTerms,
    members: CodeList,
    path: Ints,
    scratch: Scratch,
) -> Int:
    if not (scan.applies and len(members) <= RUN and is_counting(rule)):
        return NOT_TAKEN
    return guess_of(rule, scan_clashes(tables, rule, members, tables.codes, scan.spare, scratch), members)


# Finding a rule's best guess where feedback has a mark for each peg.
#
# Reordering the places of both codes then changes the marks, but not which secrets get the same ones. So such
# a symmetry permutes the parts of every guess that it fixes, and one candidate shows whether it keeps a
# position.

COLOURS = 16  # the width of a renaming, as `look_up` takes it
MAX_MAPS = 96  # any of the symmetries will do, and those that move the fewest places drop the most guesses
MAPS_FROM = 1 << 17  # pairs of a guess and a candidate; a smaller scan is quicker than finding twins
ONE_BY_ONE_FROM = 1024  # feedbacks; from so many on, a row for each costs more than the counting
GIVE_UP_FROM = 48  # candidates; from so many on, minimax gains by giving up on one guess at a time


class MarkScan(NamedTuple):
    """A *map* is an order of the places and a renaming of the colours, which turns a guess into a twin."""

    applies: bool
    orders: Bytes  # those to try; none if twins cannot be sought
    map_orders: Bytes
    map_renamings: Bytes
    members: CodeList  # in whole blocks
    planes: Bytes  # theirs
    ids: Ids  # theirs
    sizes: Ints  # by feedback id; zero between uses


@body_of(shortcut_guess, MarkScan)
def _scan_marks(
    scan: MarkScan,
    tables: GameTables,
    symmetries: Symmetries,
    rule: RuleTerms,
    members: CodeList,
    path: Ints,
    scratch: Scratch,
) -> Int:
    if not scan.applies:
        return NOT_TAKEN
    guesses, maps = tables.codes, 0
    if len(scan.orders) and len(members) * len(guesses) >= MAPS_FROM:
        maps = find_maps(tables, symmetries, scan, members, path)
    if maps:
        guesses = scratch.listed[: list_lowest(tables, scan, maps, scratch.listed)]
    gives_up = is_counting(rule) and rule.kind == MINIMAX and not len(tables.matrix)
    if gives_up and len(members) >= GIVE_UP_FROM:
        best = scan_largest(tables, scan, members, guesses, scratch.stop)
    elif tables.feedbacks >= ONE_BY_ONE_FROM and len(members) > RUN:
        best = scan_one_by_one(tables, scan, rule, members, guesses, scratch.stop)
    elif len(members) <= RUN and is_counting(rule):
        best = scan_clashes(tables, rule, members, guesses, scan.members, scratch)
    else:
        best = scan_blocks(tables, rule, members, guesses, no_guess(), scratch)
    return guess_of(rule, best, members)


@kernel(compact=True)
def find_maps(
    tables: GameTables, symmetries: Symmetries, scan: MarkScan, members: CodeList, path: Ints
) -> int:
    alike, count = likeness(tables, symmetries, path, members, 1), 0
    for colours, merge in ((alike.dead, symmetries.repeats), (alike.free, False)):
        while colours & colours - 1:  # swap each with the next, or with repeats make the dead ones one
            low, colours = lowest_bit(colours), colours & colours - 1
            for place in range(tables.places):
                scan.map_orders[count, place] = place
            for colour in range(COLOURS):
                scan.map_renamings[count, colour] = colour
            scan.map_renamings[count, lowest_bit(colours)] = low
            scan.map_renamings[count, low] = low if merge else lowest_bit(colours)
            count += 1
    for order in scan.orders[1 : len(scan.orders) if symmetries.of_secrets else 1]:
        if count == MAX_MAPS:
            break
        renaming = scan.map_renamings[count]
        if find_renaming(tables, symmetries.swappable, ~alike.dead, path, order, renaming):
            for place in range(tables.places):
                scan.map_orders[count, place] = order[place]
            count += has_image(tables, members, order, renaming)
    return count


@inline
def has_image(tables: GameTables, members: CodeList, order: Bytes, renaming: Bytes) -> bool:
    """Whether the first candidate's image is a candidate."""
    for secret in members:
        place = 0
        while (
            place < tables.places
            and tables.pegs[secret, place] == renaming[tables.pegs[members[0], order[place]]]
        ):
            place += 1
        if place == tables.places:
            return True
    return False


@kernel(compact=True)
def list_lowest(tables: GameTables, scan: MarkScan, maps: int, listed: CodeList) -> int:
    """List the guesses that no map turns into a lower code, in whole blocks. Return the length."""
    count = 0
    for block in range(blocks_for(len(tables.codes))):
        planes = tables.planes[block * (tables.places + tables.colours) :]
        lowest = first_lanes(len(tables.pegs) - block * LANES)
        for index in range(maps):
            tied = lowest
            for place in range(tables.places):
                if not tied:
                    break
                new = look_up(scan.map_renamings, index, load(planes, scan.map_orders[index, place]))
                lowest &= ~(tied & bits(new < load(planes, place)))
                tied &= bits(new == load(planes, place))
        while lowest:
            listed[count], count, lowest = block * LANES + lowest_bit(lowest), count + 1, lowest & lowest - 1
    return pad(listed, count)


@kernel
def scan_one_by_one(
    tables: GameTables, scan: MarkScan, rule: RuleTerms, members: CodeList, guesses: CodeList, stop: Bytes
) -> Best:
    """The best guess, with the candidates as the lanes. It touches only the sizes of the parts that occur."""
    best = no_guess()
    lay_out_members(tables, scan, members)
    for guess in guesses:
        if is_set(stop):
            break
        mark_blocks(tables, scan, guess, 0, blocks_for(len(members)))
        best = keep_better(rule, best, guess, scan.ids[: len(members)], scan.sizes)
    return best


@kernel
def scan_largest(
    tables: GameTables, scan: MarkScan, members: CodeList, guesses: CodeList, stop: Bytes
) -> Best:
    """The same for minimax, which gives up on a guess at its first part that is too large."""
    best, sizes, size, passed = no_guess(), scan.sizes, len(members), 0
    lay_out_members(tables, scan, members)
    for guess in guesses:
        if is_set(stop):
            break
        while passed < size - 1 and members[passed] < guess:  # both lists ascend
            passed += 1
        rank = guess + (0 if members[passed] == guess else OUTSIDER)
        too_large, largest, counted = best.cost + (rank < best.rank), 0, 0
        while counted < size and largest < too_large:
            stop_at = min(counted + 2 * LANES, size)
            mark_blocks(tables, scan, guess, counted // LANES, blocks_for(stop_at))
            while counted < stop_at and largest < too_large:
                id_ = scan.ids[as_size(counted)]
                sizes[id_] += 1
                largest, counted = max(largest, as_int(sizes[id_])), counted + 1
        for id_ in scan.ids[:counted]:
            sizes[id_] = 0
        if largest < too_large:
            best = Best(largest, rank)
    return best


@inline
def lay_out_members(tables: GameTables, scan: MarkScan, members: CodeList) -> None:
    for index, secret in enumerate(members):
        scan.members[index] = secret
    for block in range(pad(scan.members, len(members)) // LANES):
        lay_out(
            tables, scan.members[block * LANES :], scan.planes[block * (tables.places + tables.colours) :]
        )


@generic
def keep_better(rule: RuleTerms, best: Best, guess: int, ids: Ids, sizes: Ints) -> Best:
    """The better of `best` and the guess that has these feedback ids."""
    for id_ in ids:
        sizes[id_] += 1
    cost, rank = (-rule.win_bonus, as_int(guess)) if sizes[-1] else (0, guess + OUTSIDER)
    for id_ in ids:
        cost, sizes[id_] = add_part(rule, cost, sizes[id_]), 0
    return Best(cost, rank) if cost < best.cost or (cost == best.cost and rank < best.rank) else best


@inline
def mark_blocks(tables: GameTables, scan: MarkScan, guess: int, start: int, stop: int) -> None:
    """Fill some blocks of `scan.ids`."""
    for block in range(start, stop):
        store(scan.ids, block, 0)
    for place in range(tables.places):
        add_marks(tables, scan, guess, place, start, stop)


@inline
def add_marks(tables: GameTables, scan: MarkScan, guess: int, place: int, start: int, stop: int) -> None:
    """Append a place's mark to each id. Earlier pegs of its colour, and later greens, claim before it."""
    colour, rows, later = tables.pegs[guess, place], tables.places + tables.colours, 0
    for other in range(place + 1, tables.places):
        later |= as_int(tables.pegs[guess, other] == colour) << other
    for block in range(start, stop):
        planes, others = scan.planes[block * rows :], later
        claims = lanes(tables.earlier[guess, place], np.uint8)
        while others:
            claims, others = count_up(claims, load(planes, lowest_bit(others)) == colour), others & others - 1
        green, ids = load(planes, place) == colour, load(scan.ids, block)
        store(
            scan.ids,
            block,
            ids + ids + ids + green + (green | (load(planes, tables.places + colour) > claims)),
        )
