"""Listing and splitting by multiset: the hopeful ones' guesses are packed, and scanned by octet."""

import numpy as np

from ....jit.decorators import inline, kernel
from ....model.rules import AVERAGE
from ....simd.arrays import CodeList, GameTables, Int, Ints, Scratch, blocks_for, first_lanes, pad
from ....simd.lanes import LANES, bits, is_set, lanes, least, load, lowest_bit, most, set_bits, store, where
from ....simd.parts import carry
from ....simd.scorers import feedback_id
from ....simd.split import sort_by_id, split
from ....simd.symmetry import colours_are_lowest
from .floors import NEVER, NEVER_32, guess_floors, perfect_cost
from .moves import Moves, clear_moves, note_block, within
from .multiset_floors import MAX_EXCESS, MultisetFloors, bound_multisets, colours_alike, multisets_apply
from .octets import OCTET, Octets, note_holders, pegs_to_tokens, rows_of_holders, score_octets, tally_octets

OCTET_RUN = 248  # the most candidates in whole octets that a byte can count


@inline
def pack(tables: GameTables, by_multiset: MultisetFloors, multiset: int, listed: CodeList, count: int) -> Int:
    """Put a multiset's guesses after the first `count`. Return how many there are then, or -1 if too many."""
    multisets = by_multiset.multisets
    end = count + multisets.sizes[multiset]
    if end + LANES > len(listed):
        return -1
    for block in range(multisets.starts[multiset], multisets.starts[multiset + 1]):
        store(listed[count:], 0, load(multisets.guesses, block))
        for place in range(tables.places):
            store(by_multiset.packed[place, count:], 0, load(multisets.planes, block * tables.places + place))
        count += LANES
    return end


@kernel(compact=True)
def pack_hopeful(
    tables: GameTables,
    by_multiset: MultisetFloors | None,
    objective: int,
    members: CodeList,
    guesses_left: int,
    max_parts: int,
    path: Ints,
    cutoff: int,
    listed: CodeList,
) -> tuple[int, Int, Int]:
    """List the guesses in whole blocks, but for some twins, and some that cost `cutoff` or more.

    Return the length, or -1 if they do not fit; and a floor and the most parts of those that cost too much.
    """
    if by_multiset is None:
        return -1, NEVER, 1
    multisets, size = by_multiset.multisets, len(members)
    alike, count, widest = colours_alike(by_multiset, members, path), 0, lanes(1, np.uint8)
    is_bounded = (
        cutoff < NEVER and guesses_left > 2 and multisets_apply(by_multiset, objective, size, guesses_left)
    )
    limit = min(cutoff - perfect_cost(objective, size, guesses_left), MAX_EXCESS)
    most_late = 0 if guesses_left == 3 else MAX_EXCESS  # a fourth guess would break the cap
    is_sifted = is_bounded or not most_late
    if is_sifted:
        bound_multisets(tables, by_multiset, members, objective == AVERAGE, max_parts)
    for row in range(blocks_for(len(multisets.colours))):
        hopeful = first_lanes(len(multisets.colours) - row * LANES)
        if is_sifted:
            passed = load(by_multiset.excesses, row) < (max(limit, 0) if is_bounded else MAX_EXCESS)
            passed &= load(by_multiset.late, row) <= most_late
            widest = where(passed, widest, max(widest, load(by_multiset.parts, row)))
            hopeful &= bits(passed)
        while hopeful:
            multiset, hopeful = row * LANES + lowest_bit(hopeful), hopeful & hopeful - 1
            if colours_are_lowest(by_multiset.repeats, alike, multisets.colours[multiset]):
                count = pack(tables, by_multiset, multiset, listed, count)
                if count < 0:
                    return -1, NEVER, 1
    for place in range(tables.places if count else 0):
        store(by_multiset.packed[place, count:], 0, by_multiset.packed[place, count - 1])
    return pad(listed, count), cutoff if is_bounded else NEVER, most(widest)


@kernel(compact=True)
def bound_packed(
    tables: GameTables,
    by_multiset: MultisetFloors | None,
    objective: int,
    members: CodeList,
    guesses_left: int,
    max_parts: int,
    cutoff: int,
    moves: Moves,
    scratch: Scratch,
) -> tuple[Int, Int]:
    """As `list_moves`, for the guesses that were packed last."""
    if by_multiset is None:
        return NEVER, max_parts
    octets, size, cutoff = by_multiset.octets, len(members), within(moves, cutoff)
    tallies, sizes = scratch.tallies[: tables.feedbacks], scratch.sizes[: tables.feedbacks]
    lowest, widest = lanes(NEVER_32, np.int32), lanes(1, np.int32)
    clear_moves(moves)
    note_holders(tables, octets, members)
    for block in range(blocks_for(len(moves.guesses))):
        if is_set(scratch.stop):
            return NEVER, max_parts
        for place in range(tables.places):
            store(octets.tokens, place, load(by_multiset.packed[place], block))
        pegs_to_tokens(tables, octets.tokens)
        for start in range(0, size, OCTET_RUN):
            holders = octets.holders[start // OCTET * 2 * rows_of_holders(tables) * LANES :]
            run = min(OCTET_RUN, size - start)
            score_octets(tables, Octets(holders, octets.tokens, octets.scores), run, octets.scores)
            tally_octets(tables, octets.scores, run, tallies)
            if size > OCTET_RUN:
                carry(tallies, sizes, 0, tables.feedbacks, start == 0)
        if size > OCTET_RUN:
            floors, parts = guess_floors(objective, sizes, size, guesses_left, max_parts)
            note_block(moves, block, sizes, floors, parts, cutoff)
        else:  # the same, in bytes
            floors, parts = guess_floors(objective, tallies, size, guesses_left, max_parts)
            note_block(moves, block, tallies, floors, parts, cutoff)
        lowest, widest = min(lowest, floors), max(widest, parts)
    return least(lowest) if least(lowest) < NEVER_32 else NEVER, most(widest)


@inline
def split_by_multiset(
    tables: GameTables,
    by_multiset: MultisetFloors | None,
    guess: int,
    members: CodeList,
    starts: CodeList,
    scratch: Scratch,
) -> None:
    """As `split`, but if there are multisets, with no look at single pegs."""
    if by_multiset is None:
        split(tables, guess, members, starts, scratch)
        return
    words, of = by_multiset.words, by_multiset.multisets.of
    own, shared = words[guess], by_multiset.multisets.shared[of[guess]]
    for index, secret in enumerate(members):
        wrong = set_bits((words[secret] ^ own) + 0x7F7F7F7F7F7F7F & 0x80808080808080)  # the bytes that differ
        scratch.ids[index] = feedback_id(tables.places, tables.places - wrong, shared[of[secret]])
    sort_by_id(tables, members, starts, scratch)
