"""Floors from two guesses ahead, for a *batch* of 512 moves at once.

A part with no perfect candidate costs one more than counting says. To find those, each move of the batch is
one bit of a row, a *slice*, so that a few operations compare two candidates under all the moves.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline, kernel
from ....simd.arrays import Bytes, CodeList, GameTables, as_int, as_size, first_lanes, pad
from ....simd.lanes import LANES, Lanes, bits, lanes, load, mask_of, store, where
from ....simd.parts import lay_out, score_block
from .groups import count_kinds
from .multiset_floors import MultisetFloors
from .octets import (
    DIGITS,
    OCTET,
    Octets,
    note_holders,
    octets_for,
    pegs_to_tokens,
    score_octets,
    tally_octets,
)

BLOCKS = 8  # in a batch. A slice has a word for each, and so is as long as a row of bytes.
BATCH = BLOCKS * LANES

Number: TypeAlias = tuple[Lanes, Lanes, Lanes]  # for each move, as a slice for each binary digit


class Candidates(NamedTuple):
    """Those of one position, which has RUN or fewer."""

    members: CodeList  # in whole blocks, with those of a kind together
    ends: Bytes  # by candidate: where those of its kind end,
    so_far: NDArray[np.int64]  # and a bit for each candidate of its block before that
    planes: Bytes
    pairs: Bytes  # (candidates, candidates in whole blocks): the feedback ids among them


class MoveBatch(NamedTuple):
    slots: CodeList  # of its moves
    scores: Bytes  # DIGITS slices for each candidate
    score_words: NDArray[np.int64]  # the same memory
    clashes: Bytes  # a slice for each candidate: the moves that leave it imperfect
    clash_words: NDArray[np.int64]  # the same memory
    seen: Bytes  # two slices for each feedback id
    sizes: Bytes  # by feedback id, for one block of moves: the size of that part,
    excesses: Bytes  # and the excess that is known of it


@inline
def take_candidates(
    tables: GameTables, by_multiset: MultisetFloors, candidates: Candidates, members: CodeList
) -> None:
    multisets, slots, start = by_multiset.multisets, by_multiset.kinds.counts, 0
    distinct = by_multiset.kinds.distinct[: count_kinds(multisets, by_multiset.kinds, members)]
    for kind in distinct:
        slots[kind], end = start, start + as_int(slots[kind])
        for slot in range(start, end):
            candidates.ends[slot], candidates.so_far[slot] = end, first_lanes(end - (slot & -LANES))
        start = end
    for secret in members:
        candidates.members[slots[multisets.of[secret]]] = secret
        slots[multisets.of[secret]] += 1
    for kind in distinct:
        slots[kind] = 0
    members = candidates.members[: len(members)]
    note_holders(tables, by_multiset.octets, members)
    for block in range(pad(candidates.members, len(members)) // LANES):
        planes = candidates.planes[block * (tables.places + tables.colours) :]
        lay_out(tables, candidates.members[block * LANES :], planes)
        for index, secret in enumerate(members):
            store(candidates.pairs[index], block, score_block(tables, planes, secret))


@inline
def score_batch(
    tables: GameTables, octets: Octets, batch: MoveBatch, size: int, guesses: CodeList, count: int
) -> None:
    """Keep the scores both in slices, and block after block in `octets.scores`."""
    for block in range(pad(batch.slots, count) // LANES):
        for lane in range(LANES):
            guess = guesses[batch.slots[as_size(block * LANES + lane)]]
            for place in range(tables.places):
                octets.tokens[place, lane] = tables.pegs[guess, place]
        pegs_to_tokens(tables, octets.tokens)
        scores = octets.scores[block * DIGITS * octets_for(size) :]
        score_octets(tables, octets, size, scores)
        for octet in range(octets_for(size)):
            for digit in range(DIGITS):
                row = lanes(load(scores, octet * DIGITS + digit), np.int8)
                for bit in range(OCTET - 1, -1, -1):
                    word = ((octet * OCTET + bit) * DIGITS + digit) * BLOCKS + block
                    batch.score_words[as_size(word)], row = bits(row < 0), row + row


@inline
def number_at(slices: Bytes, row: int) -> Number:
    return load(slices, row), load(slices, row + 1), load(slices, row + 2)


@inline
def where_equal(among: Lanes, one: Number, other: Number) -> Lanes:
    return among & (one[0] ^ other[0] ^ 255) & (one[1] ^ other[1] ^ 255) & (one[2] ^ other[2] ^ 255)


@inline
def meet(seen: Bytes, row: int, together: Lanes) -> Lanes:
    """Note a feedback for the moves that keep two candidates together. Return those that had it already."""
    before = load(seen, row)
    store(seen, row, before | together)
    return before & together


@kernel(compact=True)
def find_clashes(candidates: Candidates, batch: MoveBatch, size: int, feedbacks: int) -> None:
    """For each candidate, the moves after which it gives two of its part the same feedback."""
    scores, pairs, every = batch.scores, candidates.pairs, lanes(255, np.uint8)
    for one in range(0, size, 2):  # two at a time, to share the loads; the last may be its own partner
        two = min(one + 1, size - 1)
        blacks_one, sums_one = number_at(scores, one * DIGITS), number_at(scores, one * DIGITS + 3)
        blacks_two, sums_two = number_at(scores, two * DIGITS), number_at(scores, two * DIGITS + 3)
        for row in range(2 * feedbacks):
            store(batch.seen, row, 0)
        a, b, start = every - every, every - every, 0
        while start < size:  # the candidates of a kind have the same sums
            sums, end = number_at(scores, start * DIGITS + 3), as_int(candidates.ends[as_size(start)])
            group_one, group_two = where_equal(every, sums_one, sums), where_equal(every, sums_two, sums)
            for other in range(start, end):
                blacks = number_at(scores, other * DIGITS)
                id_one, id_two = as_int(pairs[one, as_size(other)]), as_int(pairs[two, as_size(other)])
                a |= meet(batch.seen, 2 * id_one, where_equal(group_one, blacks_one, blacks))
                b |= meet(batch.seen, 2 * id_two + 1, where_equal(group_two, blacks_two, blacks))
            start = end
        store(batch.clashes, one, a)
        store(batch.clashes, two, b)


@inline
def block_floors(
    tables: GameTables, octets: Octets, batch: MoveBatch, size: int, block: int, max_parts: int
) -> Lanes:
    """Fill `sizes` and `excesses` for a block of the batch, and return its floors. That spoils its scores."""
    scores = octets.scores[block * DIGITS * octets_for(size) :]
    tally_octets(tables, scores, size, batch.sizes)
    for octet in range(octets_for(size)):
        imperfect, row = lanes(0, np.uint8), octet * DIGITS
        for bit in range(min(OCTET, size - octet * OCTET)):
            word = batch.clash_words[as_size((octet * OCTET + bit) * BLOCKS + block)]
            imperfect = where(mask_of(word), imperfect | 1 << bit, imperfect)
        # Give them four blacks or more, and a sum below four, so that no part counts them.
        store(scores, row + 2, load(scores, row + 2) | imperfect)
        store(scores, row + 5, load(scores, row + 5) & (imperfect ^ 255))
    tally_octets(tables, scores, size, batch.excesses)  # for now, the perfect candidates
    parts = total = lanes(0, np.uint8)
    for id_ in range(tables.feedbacks - 1):
        # By counting: one secret takes one more guess, `max_parts` take two, and the rest three or more.
        count = load(batch.sizes, id_)
        late = count - min(count, max_parts + 1)
        excess = where(load(batch.excesses, id_) == 0, max(late, min(count, 1)), 0)
        store(batch.excesses, id_, excess)
        parts, total = parts + min(count, 1), total + excess
    wins = lanes(load(batch.sizes, tables.feedbacks - 1), np.int32)
    return 3 * size - wins - wins - parts + total  # a part of n candidates costs 2n - 1, and its excess
