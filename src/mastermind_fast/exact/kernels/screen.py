"""Refuting moves in a total without splitting the candidates, which is the fate of nearly every move.

The candidates are lanes here, so a part is a few words of bits, and every candidate is tried at once as the
next guess of its own part.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.arrays import Bytes, CodeList, GameTables, Ints, as_int, as_size, blocks_for, first_lanes, pad
from ...kernels.jit import compact_kernel, inline
from ...kernels.lanes import (
    LANES,
    bits,
    lanes,
    load,
    look_up,
    lowest_bit,
    set_bits,
    store,
    where,
)
from ...kernels.parts import RUN, lay_out
from ...kernels.scoring import score_block
from ...kernels.symmetry import Likeness, Symmetries, has_lower_twin
from .moves import SPENT, Moves
from .sieve import POWERS_OF_TWO, Sieve, least_debt

WORDS = (RUN + LANES - 1) // LANES  # for a bit for each candidate
LIKELY = 6  # a part this large seldom has a perfect candidate


class Screen(NamedTuple):
    """Working space, for one position of RUN candidates or fewer at a time."""

    members: CodeList  # in whole blocks
    planes: Bytes  # theirs
    marks: Bytes  # a bit for each of the 16 feedback ids below the win: two rows for each block and candidate
    parts: NDArray[np.int64]  # (feedback ids, WORDS): a bit for each candidate
    sizes: Ints  # by feedback id
    part: CodeList  # one part's slots, or its candidates


@inline
def mark_pairs(tables: GameTables, screen: Screen, members: CodeList) -> None:
    for index, secret in enumerate(members):
        screen.members[index] = secret
    for block in range(pad(screen.members, len(members)) // LANES):
        planes = screen.planes[block * (tables.places + tables.colours) :]
        lay_out(tables, screen.members[block * LANES :], planes)
        for index, secret in enumerate(members):
            ids = score_block(tables, planes, secret) + (17 - tables.feedbacks)  # lower ids wrap round
            row, bit = (block * RUN + index) * 2, look_up(POWERS_OF_TWO, 0, ids & 7)
            store(screen.marks, row, where(ids & 248 == 0, bit, 0))
            store(screen.marks, row + 1, where(ids & 248 == 8, bit, 0))


@inline
def find_parts(tables: GameTables, screen: Screen, size: int, guess: int) -> None:
    store(screen.sizes, 0, 0)
    for block in range(blocks_for(size)):  # the scoring is symmetric, so the guess can stand as the secret
        ids = score_block(tables, screen.planes[block * (tables.places + tables.colours) :], guess)
        real = first_lanes(size - block * LANES)
        for id_ in range(tables.feedbacks - 1):
            screen.parts[id_, block] = bits(ids == id_) & real
            screen.sizes[id_] += set_bits(screen.parts[id_, block])


@inline
def list_part(screen: Screen, blocks: int, id_: int) -> None:
    """Put the slots of a part's candidates in `screen.part`, eight at a time, to spare branches."""
    count = 0
    for block in range(blocks):
        word, slot = screen.parts[id_, block], count
        count += set_bits(word)
        while True:
            for _ in range(8):
                screen.part[as_size(slot)] = block * LANES + lowest_bit(word)
                slot, word = slot + 1, word & word - 1
            if not word:
                break


@inline
def may_be_perfect(screen: Screen, blocks: int, id_: int) -> bool:
    """False only if every candidate of a part gives two of them the same feedback."""
    list_part(screen, blocks, id_)
    for block in range(blocks):
        if not screen.parts[id_, block]:
            continue
        low = high = twice = lanes(0, np.uint8)
        for index in range(screen.sizes[id_]):
            marks, row = screen.marks, (block * RUN + as_int(screen.part[as_size(index)])) * 2
            twice |= low & load(marks, row) | high & load(marks, row + 1)
            low, high = low | load(marks, row), high | load(marks, row + 1)
        if bits(twice == 0) & screen.parts[id_, block]:
            return True
    return False


@inline
def is_refuted(
    tables: GameTables, sieve: Sieve, screen: Screen, size: int, path: Ints, max_parts: int, cutoff: int
) -> bool:
    """Whether the last guess in `path` costs `cutoff` or more. Sets of parts are bits, by feedback id."""
    find_parts(tables, screen, size, path[len(path) - 1])
    gap, small, large, imperfect = cutoff - size, 0, 0, 0
    for id_ in range(tables.feedbacks - 1):
        count = as_int(screen.sizes[id_])
        gap -= max(0, 2 * count - 1) + max(0, count - max_parts - 1)
        small, large = small | (count > 2) << id_, large | (count >= LIKELY) << id_
        imperfect |= (count > max_parts + 1) << id_
    for untried in (large & ~imperfect, small & ~large & ~imperfect):
        while untried and gap > 0:  # a part with no perfect candidate has a debt of 1 or more
            id_, untried = lowest_bit(untried), untried & untried - 1
            debt = 1 - may_be_perfect(screen, blocks_for(size), id_)
            gap, imperfect = gap - debt, imperfect | debt << id_
    while imperfect and gap > 0:  # then every guess, on the largest part first, whose floor may rise most
        largest = 0
        for id_ in range(tables.feedbacks - 1):
            largest = max(largest, (screen.sizes[id_] << 8 | id_) * (imperfect >> id_ & 1))
        id_, part = largest & 255, screen.part[: largest >> 8]
        list_part(screen, blocks_for(size), id_)
        for index, slot in enumerate(part):
            part[index] = screen.members[slot]
        known = max(1, len(part) - max_parts - 1)
        debt, _ = least_debt(tables, sieve, part, True, max_parts, path, known, known + gap)
        gap, imperfect = gap - max(0, debt - known), imperfect & ~(1 << id_)
    return gap <= 0


@compact_kernel
def drop_refuted(
    tables: GameTables,
    sieve: Sieve | None,
    screen: Screen,
    symmetries: Symmetries,
    alike: Likeness,
    members: CodeList,
    moves: Moves,
    path: Ints,
    max_parts: int,
    cutoff: int,
) -> None:
    """Mark as spent the moves that cannot get below `cutoff`. The last slot of `path` is for the move."""
    if sieve is None:
        return
    marked = False
    for block in range(blocks_for(len(moves.guesses))):
        if moves.leaders[block] == SPENT:
            continue
        hopeful = bits((load(moves.priorities, block) < SPENT) & (load(moves.floors, block) < cutoff))
        while hopeful:
            slot, hopeful = block * LANES + lowest_bit(hopeful), hopeful & hopeful - 1
            path[len(path) - 1] = moves.guesses[slot]
            if not marked:
                mark_pairs(tables, screen, members)
                marked = True
            if has_lower_twin(tables, symmetries, alike, moves.guesses[slot]) or is_refuted(
                tables, sieve, screen, len(members), path, max_parts, cutoff
            ):
                moves.priorities[slot] = SPENT
