"""Every secret's feedback to every guess, and the pairs of secrets that some guesses confuse."""

from collections.abc import Sequence

import numpy as np

from ...candidates.confusion import joint_labels
from ...errors import TooLargeError
from ...model.codebook import MAX_LISTED
from ...model.numbering import multiset_keys, pieces
from ...model.spec import GameSpec
from ...simd.lanes import LANES
from ...simd.tables import aligned
from .kernels.pairs import Pairs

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
