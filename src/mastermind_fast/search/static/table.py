"""A game as the static search has it: which guesses tell which secrets apart, and which are alike."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...candidates.counting import joint_labels
from ...errors import TooLargeError
from ...jit.decorators import entry
from ...model.codebook import MAX_LISTED
from ...model.numbering import Codes, multiset_keys, pieces
from ...model.spec import GameSpec
from ...simd.arrays import Ids, Ints, as_int, mix
from ...simd.lanes import LANES, bits, lanes, load, set_bits, store, where
from ...simd.tables import aligned, lowest_twins, symmetries_of

# Which guesses tell two secrets apart. A lane is a guess, and `ids` has a row for each secret.

Words: TypeAlias = NDArray[np.int64]  # along the last axis, a bit for each guess
Pairs: TypeAlias = NDArray[np.int64]  # (pairs, 2) indexes of secrets

HASH_BITS = 32


@entry
def add_clashes(ids: Ids, pairs: Pairs, weights: Ints, costs: Ints) -> None:
    """Add to each guess's cost the weights of the pairs that it does not tell apart."""
    blocks = len(costs) // LANES
    for pair in range(len(pairs)):
        one, other, weight = pairs[pair, 0] * blocks, pairs[pair, 1] * blocks, lanes(weights[pair], np.int32)
        for block in range(blocks):
            clashes = load(ids, one + block) == load(ids, other + block)
            store(costs, block, load(costs, block) + where(clashes, weight, 0))


@entry(compact=True)
def list_separators(ids: Ids, pairs: Pairs, allowed: Words, rows: Words, keys: NDArray[np.int64]) -> None:
    """For each pair, a row of the allowed guesses that tell it apart, and a key: their count, and a hash."""
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0] * len(allowed), pairs[pair, 1] * len(allowed)
        count, digest = 0, np.uint64(0)
        for block in range(len(allowed)):
            word = allowed[block] & ~bits(load(ids, one + block) == load(ids, other + block))
            rows[pair, block] = word
            count += set_bits(word)
            digest = (digest >> np.uint64(29) ^ digest) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(word)
        keys[pair] = count << HASH_BITS | as_int(mix(digest) >> np.uint64(64 - HASH_BITS))


# Every secret's feedback to every guess, and the pairs of secrets that some guesses confuse.

MAX_BYTES = 1 << 30


class FeedbackTable:
    def __init__(self, spec: GameSpec) -> None:
        self.spec, self.guesses, self.secrets = spec, spec.codebook.numbering.size, spec.secret_count
        self.blocks = -(-self.guesses // LANES)
        if (size := self.secrets * self.blocks * LANES * spec.scoring.dtype.itemsize) > MAX_BYTES:
            raise TooLargeError(
                f"a static search holds every secret's feedback to every guess: {size:,} bytes here, "
                "and the limit is 1 GiB; `separates` needs no such table"
            )
        if self.guesses > MAX_LISTED:
            raise TooLargeError(
                f"a static search weighs every guess: {self.guesses:,} here, and the limit is "
                f"{MAX_LISTED:,}; `separates` takes the guesses that you give it"
            )
        self.secret_codes = spec.secret_at(np.arange(self.secrets))
        self._secret_planes = spec.codebook.planes(self.secret_codes)
        self.ids = aligned(self.secrets * self.blocks, spec.scoring.dtype).reshape(self.secrets, -1)
        for columns in pieces(self.blocks * LANES, spec.pegs):
            codes = np.arange(*columns.indices(self.blocks * LANES))
            planes = spec.codebook.planes(codes.clip(max=self.guesses - 1))  # the last fills up its block
            for some in pieces(self.secrets, 1 + len(codes) // (4 * LANES)):
                self.ids[some, columns] = spec.scoring.table(planes, self._secret_planes[:, some]).T

    def confused(self, guesses: Sequence[int], most: int, generator: np.random.Generator) -> Pairs:
        """The pairs of secrets that give each guess the same feedback; if over `most`, so many at random."""
        labels = joint_labels((self.ids[:, guess] for guess in guesses), self.secrets)
        order = generator.permutation(self.secrets)
        order = order[labels[order].argsort(kind="stable")]
        labels, firsts, gap, count = labels[order], np.arange(self.secrets), 0, 0
        labels, pairs = np.append(labels, -1), [np.empty((0, 2), np.int64)]
        while count < most and len(firsts := firsts[labels[firsts] == labels[firsts + gap + 1]]):
            gap += 1
            kept = firsts if count + len(firsts) <= most else generator.choice(firsts, most - count, False)
            pairs.append(np.column_stack([order[kept], order[kept + gap]]))
            count += len(kept)
        return np.concatenate(pairs)

    def least_size(self) -> int:
        """A bound on a separating set, by counting."""
        scoring, size, told = self.spec.scoring, 0, 1
        while told < self.secrets:  # the win leaves one secret, and no other part more than the rest can tell
            size, told = size + 1, 1 + scoring.win * told
        return max(size, len(self.anagrams()))

    def anagrams(self) -> list[int]:
        """Where only their own wins tell anagrams apart, all but one of each kind. No set has fewer."""
        if self.spec.scoring.anagram_id is None:
            return []
        kinds = multiset_keys(self._secret_planes, self.spec.colours)
        return list(map(int, np.delete(self.secret_codes, np.unique(kinds, return_index=True)[1])))


# The guesses that a symmetry makes alike, once some are chosen.


def twins_after(table: FeedbackTable, chosen: Sequence[int]) -> Codes:
    """A label for each guess. If one is in a separating set with `chosen`, so is each with its label."""
    spec, rules = table.spec, table.spec.definition
    is_whole = rules.repeats and rules.leading_zero and not (rules.words or spec.secrets_apart)
    if spec.scoring.counts_only_places and is_whole:
        return _by_place(table, chosen)
    if not spec.codebook.is_listable:
        return np.arange(table.guesses)
    symmetries, members = symmetries_of(spec, spec.secrets_keep_symmetry), table.secret_codes
    return lowest_twins(spec, symmetries, np.array(chosen, np.int32), members.astype(np.uint32))


def _by_place(table: FeedbackTable, chosen: Sequence[int]) -> Codes:
    """Where only blacks count, each place renames its colours on its own, and the places have no order.

    So all that matters of a place is which of the guesses agree there.
    """
    patterns: dict[tuple[int, ...], int] = {}
    planes = table.spec.codebook.numbering.listing()
    keys = np.empty(planes.shape[::-1], np.int64)
    for place, pegs in enumerate(planes):
        column = pegs[list(chosen)].tolist()
        pattern = tuple(map(column.index, column))
        firsts = [column.index(colour) if colour in column else -1 for colour in range(table.spec.colours)]
        keys[:, place] = np.take(
            [patterns.setdefault((*pattern, one), len(patterns)) for one in firsts], pegs
        )
    keys.sort(axis=1)
    return np.unique(keys.view(f"V{keys.strides[0]}").ravel(), return_inverse=True)[1]
