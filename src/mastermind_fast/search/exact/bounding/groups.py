"""A bound on the parts of all the guesses of a colour multiset, where the multisets fix black plus white.

Those guesses split the candidates into the same *groups*, by that sum, and a group with the sum t splits into
t + 1 parts at most. A lane is a multiset here. The groups depend only on the candidates' own multisets, their
*kinds*, which are few.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline
from ....simd.arrays import Bytes, CodeList, as_int, as_size
from ....simd.lanes import Lanes, lanes, load, look_up
from ....simd.tables import Multisets

NIBBLE = 15  # two sums are counted in one byte, so in runs of so many candidates


class Kinds(NamedTuple):
    """One thread's list of kinds. A kind may have several entries."""

    nibbles: Bytes  # from `nibbles_for`
    counts: NDArray[np.uint16]  # by multiset: how many candidates are of that kind; 0 between uses
    distinct: CodeList  # the kinds whose counts are above 0
    kinds: CodeList  # by entry,
    copies: Bytes  # with how many candidates it stands for
    ends: CodeList  # by run: the entry after its last


class Listed(NamedTuple):
    """How long the list is."""

    entries: int
    last_run: int
    in_last_run: int  # candidates


@cache
def nibbles_for(places: int) -> Bytes:
    """What some copies add to a byte, by their sum. Rows go by four sums, by copies, and by two sums."""
    table = np.zeros((2, NIBBLE + 1, 2, 16), np.uint8)
    for shared in range(1, places):
        four, two, one = np.unravel_index(shared - 1, (2, 2, 2))
        table[four, :, two, shared] = np.arange(NIBBLE + 1) << 4 * one
    return table.reshape(-1, 16)


@inline
def count_kinds(multisets: Multisets, kinds: Kinds, members: CodeList) -> int:
    """Fill `counts` and `distinct`, and return the length of that."""
    count = 0
    for secret in members:
        kind = kinds.distinct[as_size(count)] = multisets.of[secret]
        count += kinds.counts[kind] == 0
        kinds.counts[kind] += 1
    return count


@inline
def add_entry(kinds: Kinds, listed: Listed, kind: int, copies: int) -> Listed:
    entries, run, filled = listed
    while True:
        taken = min(copies, NIBBLE)
        is_full = filled + taken > NIBBLE
        run, filled = run + is_full, taken if is_full else filled + taken
        kinds.kinds[as_size(entries)], kinds.copies[as_size(entries)] = kind, taken
        entries, copies = entries + 1, copies - taken
        kinds.ends[as_size(run)] = entries
        if not copies:
            return Listed(entries, run, filled)


@inline
def clear_counts(kinds: Kinds, listed: Listed) -> None:
    for kind in kinds.kinds[: listed.entries]:
        kinds.counts[kind] = 0


@inline
def count_groups(
    multisets: Multisets, kinds: Kinds, listed: Listed, block: int, first: int, zero: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """How many candidates, anagrams aside, have the sum `first`, which is 1 or 5, and the next three."""
    a, b, c, d, entry = zero, zero, zero, zero, 0
    for run in range(listed.last_run + 1):
        low = high = lanes(0, np.uint8)
        while True:
            sums = load(multisets.shared[kinds.kinds[as_size(entry)]], block)
            row = 2 * ((first >> 2) * (NIBBLE + 1) + as_int(kinds.copies[as_size(entry)]))
            low, high = low + look_up(kinds.nibbles, row, sums), high + look_up(kinds.nibbles, row + 1, sums)
            entry += 1
            if entry == kinds.ends[as_size(run)]:
                break
        a, b, c, d = a + (low & NIBBLE), b + (low >> 4), c + (high & NIBBLE), d + (high >> 4)
    return a, b, c, d


@inline
def beyond(group: Lanes, room: int, size: int) -> Lanes:
    return max(group, min(room, size)) - min(room, size)


@inline
def bound_groups(
    places: int,
    multisets: Multisets,
    kinds: Kinds,
    listed: Listed,
    block: int,
    size: int,
    room: int,
    zero: Lanes,
) -> tuple[Lanes, Lanes, Lanes]:
    """The most parts, 1 where one may be the win, and the fewest candidates that are beyond a part's `room`.

    The lanes are like `zero`, which must be able to hold `size`.
    """
    anagrams = zero + load(kinds.counts, block)
    parts, late, rest = min(anagrams, places), zero, size - anagrams  # one peg cannot be out of place alone
    for first in range(1, places, 4):
        a, b, c, d = count_groups(multisets, kinds, listed, block, first, zero)
        parts += min(a, first + 1) + min(b, first + 2) + min(c, first + 3) + min(d, first + 4)
        late += beyond(a, (first + 1) * room, size) + beyond(b, (first + 2) * room, size)
        late += beyond(c, (first + 3) * room, size) + beyond(d, (first + 4) * room, size)
        rest -= a + b + c + d
    return parts + min(rest, 1), min(anagrams, 1), late + beyond(rest, room, size)
