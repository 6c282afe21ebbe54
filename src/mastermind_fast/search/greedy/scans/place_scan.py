"""Finding a rule's best guess where feedback counts only the pegs in place, on a whole board.

Two things then spare a scan. In one place, the colours that no candidate has there are alike, so the lowest
stands for them all. And blacks add up place by place. So each code is cut into a *prefix* and a *suffix*. The
candidates of each prefix are counted against the guesses' suffixes. Then the prefix's places are brought in
one at a time, each in a pass over those counts that never looks at a candidate.

Without repeats, such a row of pegs is only a *pattern*. The few that may be the best are turned into codes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import body_of, inline, kernel
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_int, blocks_for
from ....simd.lanes import LANES, count_up, is_set, lanes, load, lowest_bit, mask_of, set_bits, store, where
from ....simd.parts import RUN, tally
from ....simd.symmetry import Symmetries
from .costs import (
    OUTSIDER,
    Best,
    RuleTerms,
    add_parts,
    carry_run,
    guess_of,
    keep_best,
    may_beat,
    no_guess,
    perfect_cost,
    ranks_of,
    run_length,
)
from .plain_scan import NOT_TAKEN, shortcut_guess

MAX_PREFIXES = 1024  # so that their counts stay in cache
LIVE, CHOICES, PICK = range(3)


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
    sets: NDArray[
        np.int64
    ]  # of colours, by place: the candidates', those that a pattern allows, and its pick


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
    list_options(tables, scan, members, symmetries.repeats)
    cut, prefixes, suffixes = cheapest_cut(scan.radices, len(members))
    if prefixes * suffixes > len(tables.codes) * (1 + len(members) // 32):  # most patterns have repeats
        return NOT_TAKEN
    list_prefixes(tables, scan, members, cut, scratch.spare)
    best, perfect, rows = no_guess(), perfect_cost(rule, len(members)), tables.places + 1
    for block in range(blocks_for(suffixes)):
        lay_out_suffixes(tables, scan, cut, min(LANES, suffixes - block * LANES), scratch.planes)
        lowest = scan.suffixes[0] + OUTSIDER  # since no candidate is perfect, only a lower outsider beats one
        bound = as_pattern(tables, best)
        if is_set(scratch.stop) or (best.cost == perfect and bound.rank < scan.prefixes[0] + lowest):
            break
        count_suffixes(tables, scan, rule, members, cut, prefixes, scratch)
        add_prefixes(scan, cut, prefixes, rows)
        for prefix in range(prefixes):
            sizes = scan.sizes[prefix * rows : (prefix + 1) * rows]
            store(scan.suffixes, 1, load(scan.suffixes, 0) + scan.prefixes[prefix])
            costs = add_parts(rule.kind, lanes(0, np.float32), sizes, 0, rows)
            guesses = scan.suffixes[LANES:]
            if not symmetries.repeats:
                hopeful = may_beat(rule, as_pattern(tables, best), costs, ranks_of(guesses, sizes, rows - 1))
                costs = where(mask_of(to_codes(tables, scan, guesses, hopeful)), costs, np.inf)
            best = keep_best(rule, best, costs, guesses, sizes, rows - 1, 0)
    return guess_of(rule, best, members)


@inline
def list_options(tables: GameTables, scan: PlaceScan, members: CodeList, repeats: bool) -> None:
    for place in range(tables.places):
        live = count = 0
        for secret in members:
            live |= 1 << as_int(tables.pegs[secret, place])
        lowest_dead = ~live & live + 1
        if repeats and not live & live - 1 and live < lowest_dead:
            lowest_dead = 0  # the one colour here splits alike, and ranks higher
        for colour in range(tables.colours):
            scan.digits[place, colour], scan.options[place, count] = count, colour
            count += (live | lowest_dead) >> colour & 1
        scan.radices[place], scan.counter[place], scan.sets[LIVE, place] = count, 0, live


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


@inline
def as_pattern(tables: GameTables, best: Best) -> Best:
    """With its pegs as the digits of its rank. No pattern is higher than the codes that it stands for."""
    code, number = best.rank & OUTSIDER - 1, 0
    if code >= len(tables.pegs):
        return best
    for place in range(tables.places):
        number = number * tables.colours + tables.pegs[code, place]
    return Best(best.cost, best.rank - code + number)


@kernel(compact=True)
def to_codes(tables: GameTables, scan: PlaceScan, patterns: CodeList, hopeful: int) -> int:
    """Replace the hopeful patterns by their lowest codes without repeats. Return those that have one."""
    sets, pending = scan.sets, hopeful
    while pending:
        lane, pending = lowest_bit(pending), pending & pending - 1
        pattern, kept, twice = patterns[lane], 0, 0
        for place in range(tables.places - 1, -1, -1):
            pattern, colour = divmod(np.uint32(pattern), np.uint32(tables.colours))
            own = sets[LIVE, place] & 1 << as_int(colour)
            sets[CHOICES, place], sets[PICK, place], kept, twice = own, 0, kept | own, twice | kept & own
        place, used = -1 if twice else 0, 0
        while 0 <= place < tables.places:  # take the next colour here, or go back
            last = sets[PICK, place]
            left = (sets[CHOICES, place] or ~(sets[LIVE, place] | kept)) & ~used & -max(2 * last, 1)
            sets[PICK, place] = pick = left & -left & (1 << tables.colours) - 1
            used, place = used ^ last | pick, place + (1 if pick else -1)
        code = used = 0
        for index in range(place):
            code = code * (tables.colours - index) + set_bits(sets[PICK, index] - 1 & ~used)
            used |= sets[PICK, index]
        patterns[lane], hopeful = code, hopeful & ~(as_int(place < 0) << lane)
    return hopeful
