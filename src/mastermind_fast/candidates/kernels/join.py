"""Joining the left and right halves of codes that fit a history together."""

from typing import NamedTuple

from ...jit.decorators import entry, inline
from ...model.scorings.scoring import Sums
from ...simd.arrays import Bytes, as_int, blocks_for, first_lanes
from ...simd.lanes import LANES, bits, is_set, load, lowest_bit
from ..clues import Clues
from .fitting import fitting_multisets
from .listed import Longs


class Side(NamedTuple):
    """Halves, sorted by multiset and then by key. With equal keys, two have the right pegs in place.

    An *entry* is the halves with one multiset and one key.
    """

    starts: Longs  # by multiset: its first entry; and then the end
    keys: Longs  # by entry
    firsts: Longs  # by entry: its first half; and then the end
    counts: Bytes  # (multisets, colours)
    blocks: Bytes  # the same: for each block of multisets, a row for each colour


class Pairing(NamedTuple):
    left: Side
    right: Side
    clues: Clues
    sums: Sums
    repeats: bool
    fillings: Longs  # by the number of blanks, which are colour 0: the ways to fill them


@inline
def _partners(pairing: Pairing, more: Bytes, block: int) -> int:
    """The multisets of a block on the right that fit together with `more`."""
    counts = pairing.right.blocks[block * len(more) :]
    word = first_lanes(len(pairing.right.counts) - block * LANES)
    if not pairing.repeats:
        for colour in range(1, len(more)):
            if more[colour]:
                word &= bits(load(counts, colour) == 0)
    return fitting_multisets(word, counts, more, pairing.clues, 0, pairing.sums)


@entry
def join(pairing: Pairing, by_key: Longs, ranks: Longs, picks: Longs, stop: Bytes) -> int:
    """Count the codes, or if there are `ranks`, go as far as the last of them, which ascend.

    Each rank gets a column of `picks`: the left half, the right half, and which filling of the blanks.
    `by_key` is zeros: space for the first half and the size of each entry of a multiset on the left.
    """
    left, right, total, picked = pairing.left, pairing.right, 0, 0
    for ours in range(len(left.counts)):
        for item in range(left.starts[ours], left.starts[ours + 1]):
            by_key[left.keys[item], 0] = left.firsts[item]
            by_key[left.keys[item], 1] = left.firsts[item + 1] - left.firsts[item]
        for block in range(blocks_for(len(right.counts))):
            if is_set(stop) or 0 < picked == len(ranks):
                return total
            word = _partners(pairing, left.counts[ours], block)
            while word:
                theirs = block * LANES + lowest_bit(word)
                word &= word - 1
                fillings = pairing.fillings[left.counts[ours, 0] + right.counts[theirs, 0]]
                for item in range(right.starts[theirs], right.starts[theirs + 1]):
                    key, rights = right.keys[item], right.firsts[item + 1] - right.firsts[item]
                    end = total + as_int(by_key[key, 1] * rights * fillings)
                    while picked < len(ranks) and ranks[picked] < end:
                        pair, picks[2, picked] = divmod(ranks[picked] - total, fillings)
                        picks[0, picked] = by_key[key, 0] + pair // rights
                        picks[1, picked] = right.firsts[item] + pair % rights
                        picked += 1
                    total = end
        for item in range(left.starts[ours], left.starts[ours + 1]):
            by_key[left.keys[item], 1] = 0
    return total
