"""Finding a rule's best guess where feedback counts only the pegs in place, and every row of pegs is a code.

Two things then spare a scan. In one place, the colours that no candidate has there are alike, so the lowest
stands for them all. And blacks add up place by place. So each code is cut into a *prefix* and a *suffix*. The
candidates of each prefix are counted against the guesses' suffixes. Then the prefix's places are brought in
one at a time, each in a pass over those counts that never looks at a candidate.
"""

from typing import NamedTuple

import numpy as np

from ....jit.decorators import body_of, inline
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_int, blocks_for
from ....simd.lanes import LANES, count_up, is_set, lanes, load, store
from ....simd.parts import RUN, tally
from ....simd.symmetry import Symmetries
from .costs import (
    OUTSIDER,
    RuleTerms,
    add_parts,
    carry_run,
    guess_of,
    keep_best,
    no_guess,
    perfect_cost,
    run_length,
)
from .plain_scan import NOT_TAKEN, shortcut_guess

MAX_PREFIXES = 1024  # so that their counts stay in cache


class PlaceScan(NamedTuple):
    """An *option* is a colour that is worth trying in a place."""

    applies: bool
    options: Bytes  # (places, colours), ascending
    radices: Ints  # by place: how many options it has
    digits: Bytes  # (places, colours): which option each colour is
    counter: Ints  # by place: the option that the next suffix has
    prefixes: CodeList  # the lowest code of each
    suffixes: CodeList  # a block of them as numbers, and a block for the guesses of one prefix
    sizes: Ints  # for each prefix, a row for each number of blacks


@body_of(shortcut_guess, PlaceScan)
def _scan_places(
    scan: PlaceScan,
    tables: GameTables,
    symmetries: Symmetries,
    rule: RuleTerms,
    members: CodeList,
    path: Ints,
    scratch: Scratch,
) -> Int:
    if not scan.applies:
        return NOT_TAKEN
    list_options(tables, scan, members)
    cut, prefixes, suffixes = cheapest_cut(scan.radices, len(members))
    list_prefixes(tables, scan, members, cut, scratch.spare)
    best, perfect, rows = no_guess(), perfect_cost(rule, len(members)), tables.places + 1
    for block in range(blocks_for(suffixes)):
        lay_out_suffixes(tables, scan, cut, min(LANES, suffixes - block * LANES), scratch.planes)
        lowest = scan.suffixes[0] + OUTSIDER  # since no candidate is perfect, only a lower outsider beats one
        if is_set(scratch.stop) or (best.cost == perfect and best.rank < scan.prefixes[0] + lowest):
            break
        count_suffixes(tables, scan, rule, members, cut, prefixes, scratch)
        add_prefixes(scan, cut, prefixes, rows)
        for prefix in range(prefixes):
            sizes = scan.sizes[prefix * rows : (prefix + 1) * rows]
            store(scan.suffixes, 1, load(scan.suffixes, 0) + scan.prefixes[prefix])
            costs = add_parts(rule.kind, lanes(0, np.float32), sizes, 0, rows)
            best = keep_best(rule, best, costs, scan.suffixes[LANES:], sizes, rows - 1, 0)
    return guess_of(rule, best, members)


@inline
def list_options(tables: GameTables, scan: PlaceScan, members: CodeList) -> None:
    for place in range(tables.places):
        live = count = 0
        for secret in members:
            live |= 1 << as_int(tables.pegs[secret, place])
        lowest_dead = ~live & live + 1
        if not live & live - 1 and live < lowest_dead:  # the one colour here splits alike, and ranks higher
            lowest_dead = 0
        for colour in range(tables.colours):
            scan.digits[place, colour], scan.options[place, count] = count, colour
            count += (live | lowest_dead) >> colour & 1
        scan.radices[place], scan.counter[place] = count, 0


@inline
def cheapest_cut(radices: Ints, candidates: int) -> tuple[int, int, int]:
    """The length of a prefix that takes the fewest vector steps, and the counts of prefixes and suffixes."""
    places, prefixes, suffixes = len(radices), 1, 1
    for radix in radices:
        suffixes *= radix
    best, least = (0, prefixes, suffixes), 1 << 62
    for cut in range(places):
        steps = (places - cut) * (150 + 3 * candidates) + prefixes * places * (16 + 10 * cut)
        if prefixes <= MAX_PREFIXES and blocks_for(suffixes) * steps < least:
            best, least = (cut, prefixes, suffixes), blocks_for(suffixes) * steps
        prefixes, suffixes = prefixes * radices[cut], suffixes // radices[cut]
    return best


@inline
def list_prefixes(tables: GameTables, scan: PlaceScan, members: CodeList, cut: int, own: CodeList) -> None:
    """Fill `scan.prefixes`, and put in `own` which of them each candidate has."""
    scan.prefixes[0], count = 0, 1
    for place in range(tables.places):
        radix = scan.radices[place] if place < cut else 1
        for index in range(count - 1, -1, -1):
            shifted = scan.prefixes[index] * tables.colours
            for digit in range(radix):
                scan.prefixes[index * radix + digit] = shifted + scan.options[place, digit] * (place < cut)
        count *= radix
    for index, secret in enumerate(members):
        prefix = 0
        for place in range(cut):
            prefix = prefix * scan.radices[place] + scan.digits[place, tables.pegs[secret, place]]
        own[index] = prefix


@inline
def lay_out_suffixes(tables: GameTables, scan: PlaceScan, cut: int, count: int, planes: Bytes) -> None:
    """The next `count` suffixes. The last of them fills up the block."""
    for lane in range(LANES):
        number = 0
        for place in range(cut, tables.places):
            planes[place, lane] = scan.options[place, scan.counter[place]]
            number = number * tables.colours + planes[place, lane]
        scan.suffixes[lane], place = number, tables.places - 1
        while place >= cut and (lane + 1 < count or count == LANES):
            scan.counter[place] += 1
            if scan.counter[place] < scan.radices[place]:
                break
            scan.counter[place], place = 0, place - 1


@inline
def count_suffixes(
    tables: GameTables,
    scan: PlaceScan,
    rule: RuleTerms,
    members: CodeList,
    cut: int,
    prefixes: int,
    scratch: Scratch,
) -> None:
    """For each prefix, how many of the candidates that have it score 0, 1, ... blacks in their suffix."""
    rows, kinds, start, own = tables.places + 1, tables.places + 1 - cut, 0, scratch.spare
    for row in range(prefixes * rows):
        store(scan.sizes, row, 0)
    while start < len(members):
        count = 0
        while start + count < len(members) and count < RUN and own[start + count] == own[start]:
            count += 1
        count = run_length(rule, members[start:], count)
        for index in range(count):
            secret, black = members[start + index], lanes(0, np.uint8)
            for place in range(cut, tables.places):
                black = count_up(black, load(scratch.planes, place) == tables.pegs[secret, place])
            store(scratch.values, index, black)
        tally(count, kinds, 0, scratch)
        carry_run(rule, members[start], scratch.tallies, scan.sizes[own[start] * rows :], kinds, False)
        start += count


@inline
def add_prefixes(scan: PlaceScan, cut: int, prefixes: int, rows: int) -> None:
    """Turn the counts by the candidates' prefix into the part sizes by the guess's, a place at a time.

    A guess with some option in that place gets one more black from the candidates that have the same, and
    none from all the others.
    """
    sizes, step = scan.sizes, rows
    for place in range(cut - 1, -1, -1):
        span = step * scan.radices[place]
        for outer in range(0, prefixes * rows, span):
            for first in range(outer, outer + step, rows):
                for blacks in range(rows - 1 - place, -1, -1):
                    every = lanes(0, np.int32)
                    for row in range(first + blacks, first + blacks + span, step):
                        every += load(sizes, row)
                    for row in range(first + blacks, first + blacks + span, step):
                        others = every - load(sizes, row)
                        store(sizes, row, others + load(sizes, row - 1) if blacks else others)
        step = span
