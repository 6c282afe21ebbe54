"""A board's codes by colour multiset, for scorings in which the multisets fix black plus white."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import multiset_keys, pieces
from ..model.scorings.scoring import shared_colours
from ..model.spec import GameSpec
from .arrays import Bytes, CodeList, Ints
from .lanes import LANES
from .tables import aligned, by_block, has_matrix, padded_to_blocks

MAX_MULTISETS = 16_384  # their table of shared colours is square


class Multisets(NamedTuple):
    """The multisets are in the order of their lowest codes."""

    of: NDArray[np.uint16]  # by code
    shared: Bytes  # black plus white: (multisets, multisets in whole blocks)
    lowest: Ints  # by multiset, in whole blocks
    colours: NDArray[np.int64]  # by multiset: a bit for each colour in it
    sizes: Ints  # by multiset: how many guesses it has
    starts: Ints  # by multiset: its first block of guesses
    guesses: CodeList  # in whole blocks, ascending within a multiset
    planes: Bytes  # for each block of guesses, a row for each place


NO_MULTISETS = Multisets(
    np.empty(0, np.uint16),
    aligned(0, np.uint8),
    np.empty(0, np.int32),
    np.empty(0, np.int64),
    np.empty(0, np.int32),
    np.empty(0, np.int32),
    np.empty(0, np.uint32),
    aligned(0, np.uint8),
)


def multisets_pay(spec: GameSpec) -> bool:
    """Whether to scan by multiset: if the game allows it, and has no score matrix, which is quicker still."""
    return spec.scoring.splits_by_multiset and 0 < spec.multisets <= MAX_MULTISETS and not has_matrix(spec)


@lru_cache(maxsize=2)
def multisets_of(spec: GameSpec) -> Multisets:
    keys = multiset_keys(spec.codebook.listing, spec.colours)
    _, lowest, kinds = np.unique(keys, return_index=True, return_inverse=True)
    of = np.argsort(np.argsort(lowest)).astype(np.uint16)[kinds]
    lowest.sort()

    sizes = np.bincount(of)
    blocks = -(-sizes // LANES)
    copies = np.ones(len(spec), np.int64)
    copies[sizes.cumsum() - 1] += blocks * LANES - sizes
    guesses = np.argsort(of, kind="stable").astype(np.uint32).repeat(copies)

    examples = spec.codebook.listing[:, lowest]
    padded = padded_to_blocks(examples)
    shared = aligned(len(lowest) * padded.shape[1] // LANES, np.uint8).reshape(len(lowest), -1)
    for rows in pieces(len(lowest), padded.shape[1]):
        shared[rows] = shared_colours(examples[:, rows, None], padded[:, None])
    return Multisets(
        of=of,
        shared=shared,
        lowest=padded_to_blocks(lowest.astype(np.int32)),
        colours=np.bitwise_or.reduce(1 << examples.astype(np.int64)),
        sizes=sizes.astype(np.int32),
        starts=np.concatenate([[0], blocks.cumsum()]).astype(np.int32),
        guesses=guesses,
        planes=by_block(spec.codebook.listing.take(guesses, axis=1)),
    )
