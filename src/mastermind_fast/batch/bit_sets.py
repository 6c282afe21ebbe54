"""The candidates of many games at once, as bit sets."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..games.numbering import Codes, pieces
from ..games.spec import GameSpec

_TABLE_BYTES = 1 << 26  # the most that a game spends on ready-made bit sets; Bulls and Cows needs 45 MB


def count(spec: GameSpec, guesses: Codes, ids: NDArray[np.int64]) -> NDArray[np.int64]:
    counts = np.empty(len(guesses), np.int64)
    for rows, fitting in _fitting(spec, guesses, ids):
        counts[rows] = np.bitwise_count(fitting).sum(axis=1, dtype=np.int32)
    return counts


def mask(spec: GameSpec, guesses: Codes, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
    fits = np.empty((len(guesses), len(spec)), np.bool_)
    for rows, fitting in _fitting(spec, guesses, ids):
        fits[rows] = np.unpackbits(fitting.view(np.uint8), axis=1, count=len(spec))
    return fits


@lru_cache(maxsize=3)
def _ready_made(spec: GameSpec) -> NDArray[np.uint64]:
    """The codes that fit each (guess, feedback id)."""
    return np.stack([_pack(spec.matrix == id_) for id_ in range(len(spec.scoring))], axis=1)


def _fitting(
    spec: GameSpec, guesses: Codes, ids: NDArray[np.int64]
) -> Iterator[tuple[slice, NDArray[np.uint64]]]:
    """Runs of games, each with the bit sets of its candidates."""
    everything = _pack(spec.is_secret(np.arange(len(spec))))
    ready_made = len(spec) * len(spec.scoring) * everything.nbytes <= _TABLE_BYTES
    for rows in pieces(len(guesses), everything.nbytes):
        fitting = np.tile(everything, (len(guesses[rows]), 1))
        for codes, wanted in zip(guesses[rows].T, ids[rows].T, strict=True):
            if ready_made:
                fits = _ready_made(spec)[codes, wanted]
            else:
                distinct, which = np.unique(codes.clip(0), return_inverse=True)
                scores = spec.scoring.table(spec.codebook.planes(distinct), spec.codebook.listing)
                fits = _pack(scores[which] == wanted[:, None].astype(scores.dtype))
            fits[codes < 0] = everything
            fitting &= fits
        yield rows, fitting


def _pack(mask: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Each row of a mask as a bit set, in whole words."""
    packed = np.packbits(mask, axis=-1)
    words = np.zeros((*mask.shape[:-1], -(-mask.shape[-1] // 64)), np.uint64)
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words
