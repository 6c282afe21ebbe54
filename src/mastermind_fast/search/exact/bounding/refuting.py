"""Refuting moves in a total without splitting the candidates, which is the fate of nearly every move.

Most fall to the floors of their batch. The rest have the floors of their largest parts raised, one move at a
time: first by the parts' groups, which is cheap, and then by a look at the guesses.
"""

from typing import NamedTuple

import numpy as np

from ....jit.decorators import inline, kernel
from ....simd.arrays import (
    Bytes,
    CodeList,
    GameTables,
    Int,
    Ints,
    as_int,
    as_size,
    blocks_for,
    first_lanes,
    set_key,
)
from ....simd.lanes import LANES, bits, lanes, load, lowest_bit, most, set_bits, store
from ....simd.parts import score_block
from ....simd.symmetry import Likeness, Symmetries, has_lower_twin
from .batch_floors import (
    BATCH,
    Candidates,
    MoveBatch,
    block_floors,
    find_clashes,
    score_batch,
    take_candidates,
)
from .cache import Cache, recall, remember
from .groups import Listed, add_entry, bound_groups, clear_counts
from .moves import DROPPED, Moves, within
from .multiset_floors import MultisetFloors, least_excess

GROUPS_FROM = 12  # candidates; the groups of fewer seldom raise their floor


class Refuter(NamedTuple):
    """Working space, for one position at a time."""

    candidates: Candidates
    batch: MoveBatch
    floors: Ints  # of one block of the batch
    ids: Bytes  # the feedback of one move
    part: CodeList  # the candidates of one of its parts
    scanned: Cache  # the excesses of recent parts, with the "guess" 0 if a longer scan would add nothing


@inline
def gather_batch(batch: MoveBatch, moves: Moves, block: int, cutoff: int) -> tuple[int, int]:
    """Take the hopeful moves from this block on, while they fit. Return how many, and the next block."""
    count = 0
    while block < blocks_for(len(moves.guesses)):
        if moves.least_priorities[block] < DROPPED:
            hopeful = bits((load(moves.priorities, block) < DROPPED) & (load(moves.floors, block) < cutoff))
            if count + set_bits(hopeful) > BATCH:
                break
            while hopeful:
                batch.slots[as_size(count)] = block * LANES + lowest_bit(hopeful)
                count, hopeful = count + 1, hopeful & hopeful - 1
        block += 1
    return count, block


@inline
def next_part(batch: MoveBatch, feedbacks: int, lane: int, below: int) -> Int:
    """The largest imperfect part that ranks below this, as its rank: its size, and then a byte for its id."""
    largest = 0
    for id_ in range(feedbacks - 1):
        rank = as_int(batch.sizes[as_size(id_), as_size(lane)]) << 8 | id_
        largest = max(largest, rank * ((rank < below) & (batch.excesses[as_size(id_), as_size(lane)] > 0)))
    return largest


@inline
def part_in(refuter: Refuter, size: int, block: int, id_: int) -> Int:
    """A bit for each candidate of a block that is in a part of the move."""
    return bits(load(refuter.ids, block) == id_) & first_lanes(size - block * LANES)


@inline
def excess_by_groups(
    tables: GameTables, by_multiset: MultisetFloors, refuter: Refuter, size: int, rank: int
) -> Int:
    """As `bound_multisets`, but with no candidate taken to be late, as few are under the best guess."""
    multisets, kinds, candidates, listed = (
        by_multiset.multisets,
        by_multiset.kinds,
        refuter.candidates,
        Listed(0, 0, 0),
    )
    for block in range(blocks_for(size)):
        word = part_in(refuter, size, block, rank & 255)
        while word:
            slot = as_size(block * LANES + lowest_bit(word))
            kind, copies = multisets.of[candidates.members[slot]], set_bits(word & candidates.so_far[slot])
            kinds.counts[kind] += copies
            listed, word = add_entry(kinds, listed, kind, copies), word & ~candidates.so_far[slot]
    saved = zero = lanes(0, np.uint8)
    for block in range(blocks_for(len(multisets.colours))):
        parts, wins, _ = bound_groups(tables.places, multisets, kinds, listed, block, rank >> 8, 0, zero)
        saved = max(saved, parts + wins)
    clear_counts(kinds, listed)
    return (rank >> 8) + 1 - most(saved)


@inline
def list_part(refuter: Refuter, size: int, id_: int) -> None:
    count = 0
    for block in range(blocks_for(size)):
        word = part_in(refuter, size, block, id_)
        while word:
            refuter.part[as_size(count)] = refuter.candidates.members[
                as_size(block * LANES + lowest_bit(word))
            ]
            count, word = count + 1, word & word - 1


@inline
def gain_by_parts(
    tables: GameTables,
    by_multiset: MultisetFloors,
    refuter: Refuter,
    size: int,
    lane: int,
    path: Ints,
    max_parts: int,
    enough: int,
) -> Int:
    """What its imperfect parts add to the floor of the last guess in `path`, with no work past `enough`."""
    for block in range(blocks_for(size)):  # the scoring is symmetric, so the guess can stand as the secret
        planes = refuter.candidates.planes[block * (tables.places + tables.colours) :]
        store(refuter.ids, block, score_block(tables, planes, path[len(path) - 1]))
    gain, excesses = 0, refuter.batch.excesses
    for scans in range(2):
        rank = 1 << 16
        while gain < enough:
            rank = next_part(refuter.batch, tables.feedbacks, lane, rank)
            if rank >> 8 < (1 if scans else GROUPS_FROM):
                break
            known = as_int(excesses[rank & 255, lane])
            if scans:
                list_part(refuter, size, rank & 255)
                part, limit = refuter.part[: rank >> 8], known + enough - gain
                key = set_key(part, 0)
                excess, is_final = recall(refuter.scanned, key)
                if is_final < 0 and excess < limit:
                    excess, _ = least_excess(tables, by_multiset, part, True, max_parts, path, known, limit)
                    remember(refuter.scanned, key, 0, excess, 0 if excess < limit else -1)
            else:
                excess = excess_by_groups(tables, by_multiset, refuter, size, rank)
                excesses[rank & 255, lane] = max(known, excess)
            gain += max(0, excess - known)
    return gain


@kernel(compact=True)
def raise_floors(
    tables: GameTables,
    by_multiset: MultisetFloors | None,
    refuter: Refuter | None,
    symmetries: Symmetries,
    alike: Likeness,
    members: CodeList,
    moves: Moves,
    path: Ints,
    max_parts: int,
    cutoff: int,
) -> None:
    """Raise the moves' floors, with no work to pass `cutoff`. The last slot of `path` is for the move."""
    if by_multiset is None or refuter is None:
        return
    batch, octets, size, cutoff = refuter.batch, by_multiset.octets, len(members), within(moves, cutoff)
    count, end = gather_batch(batch, moves, 0, cutoff)
    if count:
        take_candidates(tables, by_multiset, refuter.candidates, members)
    while count:
        score_batch(tables, octets, batch, size, moves.guesses, count)
        find_clashes(refuter.candidates, batch, size, tables.feedbacks)
        for index, slot in enumerate(batch.slots[:count]):
            lane = index & LANES - 1
            if not lane:
                store(refuter.floors, 0, block_floors(tables, octets, batch, size, index // LANES, max_parts))
            floor, path[len(path) - 1] = as_int(refuter.floors[lane]), moves.guesses[slot]
            if floor < cutoff and has_lower_twin(tables, symmetries, alike, moves.guesses[slot]):
                moves.priorities[slot] = DROPPED
            elif floor < cutoff:
                floor += gain_by_parts(
                    tables, by_multiset, refuter, size, lane, path, max_parts, cutoff - floor
                )
            moves.floors[slot] = max(moves.floors[slot], floor)
        count, end = gather_batch(batch, moves, end, cutoff)
