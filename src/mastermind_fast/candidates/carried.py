"""Candidates that are carried from turn to turn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import Planes, multiset_keys
from ..model.scorings.scoring import BARRED
from ..model.spec import GameSpec
from ..simd.arrays import Bytes
from ..simd.lanes import LANES
from ..simd.tables import aligned, by_block, padded_to_blocks
from .clues import ids_by_tally, sums_of
from .kernels.carried import (
    SLICE,
    WORDS,
    Carried,
    Chosen,
    Fits,
    Parts,
    Slices,
    Standing,
    narrow_sliced,
    split_games,
)
from .kernels.listed import Longs
from .spreading import Rows
from .threads import spread

_SLICE_WORK, _CANDIDATE_WORK = 25, 4  # nanoseconds


class Secrets(NamedTuple):
    """All of a game's secrets, in an order that is the same on every machine."""

    codes: Longs
    words: Longs  # those of a game that has not begun
    live: Longs  # and its bit for each slice
    planes: Bytes
    weights: Longs
    slices: Slices


@lru_cache(maxsize=3)
def secrets_of(spec: GameSpec) -> Secrets:
    """With those of a multiset together, turns empty whole slices."""
    planes = spec.codebook.planes(spec.secrets)
    order = multiset_keys(planes, spec.colours).argsort(kind="stable")
    planes = planes.take(order, axis=1)
    weights = np.empty(0, np.int64) if spec.weights is None else spec.weights[order]
    words = _pack(np.ones(len(order), np.bool_), SLICE).view("<i8")
    live = _pack(np.ones(len(words) // WORDS, np.bool_), LANES).view("<i8")
    return Secrets(
        spec.secrets[order], words, live, by_block(padded_to_blocks(planes)), weights, _slice(spec, planes)
    )


@lru_cache(maxsize=3)
def fits_of(spec: GameSpec) -> Fits:
    secrets, slots = secrets_of(spec).codes, np.full(len(spec), -1)
    slots[secrets], ids = np.arange(len(secrets)), spec.matrix.take(secrets, axis=1)
    return Fits(
        np.stack([_pack(ids == id_, SLICE) for id_ in range(len(spec.scoring))], axis=1).view("<i8"), slots
    )


def _slice(spec: GameSpec, planes: Planes) -> Slices:
    colours, sums = np.arange(spec.colours, dtype=np.uint8)[:, None], sums_of(spec.scoring)
    counts = np.stack([(planes == colour).sum(0, np.uint8) for colour in range(spec.colours)])
    held = [_pack(pegs == colours, SLICE) for pegs in planes]
    held += [_pack(counts > rank, SLICE) for rank in range(spec.pegs)]
    every = _pack(np.ones(planes.shape[1], np.bool_), SLICE)
    sets = np.vstack([*held, *map(np.invert, held), every, np.zeros_like(every)])
    place, share = ((terms == BARRED).sum(1, np.uint8) for terms in (sums.place_weights, sums.shared_weights))
    sums = sums._replace(fewest=sums.fewest + place, most=sums.most + place, shared=sums.shared + share)
    return Slices(by_block(sets).reshape(-1, len(sets), LANES), planes.shape[1], spec.colours, sums)


def _pack(masks: NDArray[np.bool_], multiple: int) -> Bytes:
    """The last axis as bits, filled up with zeros."""
    filler = np.zeros((*masks.shape[:-1], -masks.shape[-1] % multiple), np.bool_)
    return np.packbits(np.concatenate([masks, filler], axis=-1), axis=-1, bitorder="little")


def new_words(secrets: Secrets, games: int) -> Longs:
    """Unfilled, with each slice on a cache line."""
    size = games * len(secrets.words)
    return aligned(-(-size // LANES), np.int64).ravel()[:size].reshape(games, -1)


def narrow(
    carried: Carried,
    live: Longs,
    slices: Slices,
    games: Rows,
    guesses: Planes,
    ids: Longs,
    standing: Standing,
    workers: int | None,
) -> None:
    def job(some: Rows, _: object) -> None:
        space = np.zeros((6 + slices.colours // LANES, LANES), np.uint32)  # its ends keep other threads off
        space[1:4] = slices.sets.shape[1] - 1
        chosen = Chosen(space[1], space[2], space[3], space[4:].ravel())
        narrow_sliced(
            carried, carried.words.view(np.uint8), live, slices, some, guesses, ids, chosen, standing
        )

    spread(job, games, _SLICE_WORK * int(np.bitwise_count(live.view(np.uint64)).sum()), workers)


def split(
    spec: GameSpec,
    carried: Carried,
    games: Rows,
    guesses: Planes,
    standing: Standing,
    entropies: NDArray[np.float64],
    workers: int | None,
) -> None:
    def job(some: Rows, _: object) -> None:
        masses, met = np.zeros((2, len(spec.scoring) + 1), np.int64)
        parts = Parts(ids_by_tally(spec.scoring), np.empty(LANES, np.uint16), masses, met)
        split_games(carried, some, guesses.T.take(some, axis=0), standing.mass, parts, entropies)

    spread(job, games, _CANDIDATE_WORK * int(standing.left.take(games).sum()), workers)
