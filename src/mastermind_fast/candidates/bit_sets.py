"""The candidates of many games, from a ready-made bit set for every turn. A small game can afford them."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import Codes, pieces
from ..model.spec import GameSpec

MAX_BYTES = 1 << 26  # Bulls and Cows needs 45 MB


def are_affordable(spec: GameSpec) -> bool:
    ids = len(spec.scoring)  # each takes a pass over the score matrix
    return spec.codebook.is_listable and ids <= 256 and len(spec) * ids * 8 * -(-len(spec) // 64) <= MAX_BYTES


def counts(spec: GameSpec, guesses: Codes, ids: Codes) -> NDArray[np.int64]:
    found = np.empty(len(guesses), np.int64)
    for rows, fitting in _fitting(spec, guesses, ids):
        found[rows] = np.bitwise_count(fitting).sum(axis=1, dtype=np.int32)
    return found


def masks(spec: GameSpec, guesses: Codes, ids: Codes) -> NDArray[np.bool_]:
    fits = np.empty((len(guesses), len(spec)), np.bool_)
    for rows, fitting in _fitting(spec, guesses, ids):
        fits[rows] = np.unpackbits(fitting.view(np.uint8), axis=1, count=len(spec))
    return fits


@lru_cache(maxsize=3)
def _ready_made(spec: GameSpec) -> NDArray[np.uint64]:
    """The secrets that fit each guess and feedback id, in that order. The last row has them all."""
    secrets = _pack(spec.is_secret(np.arange(len(spec))))
    sets = np.stack([_pack(spec.matrix == id_) & secrets for id_ in range(len(spec.scoring))], axis=1)
    return np.vstack([sets.reshape(-1, len(secrets)), secrets])


def _fitting(spec: GameSpec, guesses: Codes, ids: Codes) -> Iterator[tuple[slice, NDArray[np.uint64]]]:
    """Runs of games, each with the bit sets of its candidates."""
    sets = _ready_made(spec)
    for rows in pieces(len(guesses), sets[0].nbytes + 8 * ids.shape[1]):
        turns = np.maximum(guesses[rows] * len(spec.scoring) + ids[rows], -1)
        fitting = sets.take(np.full(len(turns), -1), axis=0)
        for turn in turns.T:
            fitting &= sets.take(turn, axis=0)
        yield rows, fitting


def _pack(mask: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Each row of a mask as a bit set, in whole words."""
    packed = np.packbits(mask, axis=-1)
    words = np.zeros((*mask.shape[:-1], -(-mask.shape[-1] // 64)), np.uint64)
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words
