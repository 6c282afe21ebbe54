"""A game as the kernels take it: its tables, its symmetries, its multisets, and working space."""

import itertools
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..errors import TooLargeError
from ..model.numbering import Codes, multiset_keys, pieces
from ..model.scorings.scoring import shared_colours
from ..model.spec import MAX_ORDERS, SMALL, GameSpec
from .arrays import Bytes, CodeList, GameTables, Ints, Scratch
from .lanes import LANES
from .parts import RUN, STEP, fill_matrix
from .scorers import CountTables, PlainTables, tables_class
from .symmetry import Symmetries, lower_twins

# The tables that kernels read. Each is built once a game, and holds nothing that a solver found.

MAX_PLANE_BYTES = 1 << 26
MAX_MATRIX_BYTES = 1 << 28  # for a scoring that is not symmetric, and dear to compute
MANY_FEEDBACKS = 4096  # with more, one guess leaves sets so small that few scores are read twice


def aligned(rows: int, dtype: DTypeLike) -> NDArray[Any]:
    """An unfilled (rows, LANES) array that starts on a cache line."""
    size = rows * LANES * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(rows, LANES)


def padded_to_blocks(array: NDArray[Any]) -> NDArray[Any]:
    """`array` with its last axis filled up to a multiple of LANES by repeating the last entry."""
    return np.concatenate([array, np.repeat(array[..., -1:], -array.shape[-1] % LANES, -1)], -1)


def _rows(array: NDArray[np.uint8]) -> NDArray[np.uint8]:
    rows = aligned(array.size // LANES, np.uint8)
    rows.reshape(array.shape)[...] = array
    return rows


def by_block(planes: Bytes) -> Bytes:
    """Planes of guesses in whole blocks, with each block's rows together."""
    return _rows(planes.reshape(len(planes), -1, LANES).swapaxes(0, 1))


def has_matrix(spec: GameSpec, up_to: int = 0) -> bool:
    """Counts of pegs are quick to compute, so they are stored only for a small game, or `up_to` codes.

    Marks are dear, and stored if they fit. But a rule's tree reads few of them on a board with all its twins,
    so there they are stored only for a caller that gives `up_to`.
    """
    kind, is_small = tables_class(spec.scoring), len(spec) <= max(SMALL, up_to)
    if issubclass(kind, CountTables):
        return is_small
    fits = len(spec) * spec.secret_count * spec.scoring.dtype.itemsize <= MAX_MATRIX_BYTES
    if kind is not PlainTables:
        has_planes = len(spec) * (spec.pegs + spec.colours) <= MAX_PLANE_BYTES
        has_twins = spec.symmetry.movable_colours and not (spec.definition.secrets or spec.definition.weights)
        pays = len(spec.scoring) <= MANY_FEEDBACKS and bool(up_to or not has_twins)
        return fits and has_planes and (is_small or pays)
    if not (fits or spec.definition.table):  # which has a limit of its own
        raise TooLargeError(
            f"the scoring {spec.scoring.name} has no kernels of its own, so the scores of all its guesses "
            f"and secrets must fit in {MAX_MATRIX_BYTES >> 20} MiB"
        )
    return True


def tables_of(spec: GameSpec, matrix_up_to: int = 0) -> GameTables:
    return build_tables(spec, has_matrix(spec, matrix_up_to))


@lru_cache(maxsize=3)
def build_tables(spec: GameSpec, with_matrix: bool) -> GameTables:
    listing = spec.codebook.listing
    earlier = np.stack(
        [(listing[:place] == listing[place]).sum(0, np.uint8) for place in range(spec.pegs)], 1
    )
    codes = padded_to_blocks(np.arange(len(spec), dtype=np.uint32))
    anagram_id = -1 if spec.scoring.anagram_id is None else spec.scoring.anagram_id
    sizes, planes = (spec.pegs, spec.colours, len(spec.scoring), anagram_id), aligned(0, np.uint8)
    pegs = np.zeros((len(spec) + 16, spec.pegs), np.uint8)[: len(spec)]  # with room for `look_up_from`
    pegs[:] = listing.T
    tables = tables_class(spec.scoring)(
        *sizes, pegs, earlier, codes, aligned(0, spec.scoring.dtype), codes[:0], planes
    )
    if with_matrix and isinstance(tables, CountTables) and len(spec) <= SMALL:
        return tables._replace(matrix=_rows(padded_to_blocks(spec.matrix)).reshape(len(spec), -1))
    if len(spec) * (spec.pegs + spec.colours) <= MAX_PLANE_BYTES:
        counts = [(listing == colour).sum(0, np.uint8) for colour in range(spec.colours)]
        tables = tables._replace(planes=by_block(padded_to_blocks(np.vstack([listing, *counts]))))
    return _with_matrix(spec, tables) if with_matrix else tables


def _with_matrix(spec: GameSpec, tables: GameTables) -> GameTables:
    secrets = tables.codes[: len(spec)] if isinstance(tables, CountTables) else spec.secrets.astype(np.uint32)
    rows = np.zeros(len(tables.pegs), np.uint32)
    rows[secrets] = np.arange(len(secrets))
    matrix = aligned(len(secrets) * len(tables.codes) // LANES, tables.matrix.dtype).reshape(len(secrets), -1)
    tables = tables._replace(matrix=matrix, rows=rows)
    if isinstance(tables, PlainTables):
        guesses = spec.codebook.planes(tables.codes)
        for some in pieces(len(secrets), 1 + len(tables.codes) // 16):
            matrix[some] = spec.scoring.table(guesses, spec.codebook.planes(secrets[some])).T
    else:
        fill_matrix(tables, secrets)
    return tables


# Making one thread's working space. Memory that the kernels never touch is never mapped.


def new_scratch(spec: GameSpec, candidates: int, stop: Bytes) -> Scratch:
    parts = len(spec.scoring) + 1
    return Scratch(
        stop=stop,
        values=aligned(RUN, spec.scoring.dtype),
        tallies=aligned(parts + 2 * STEP, np.uint8),
        sizes=aligned(parts, np.int32),
        planes=aligned(spec.pegs + spec.colours, np.uint8),
        counts=np.empty(spec.colours, np.uint8),
        ids=np.empty(candidates, spec.scoring.dtype),
        spare=np.empty(candidates, np.uint32),
        listed=np.empty(len(spec) + LANES, np.uint32),
        starts=np.empty(parts + 1, np.uint32),
    )


# A game's symmetries, as the kernels take them.


def symmetries_of(spec: GameSpec, of_secrets: bool, orders: Bytes | None = None) -> Symmetries:
    """With space for one thread to work in."""
    orders = fewest_moved(spec.pegs, spec.symmetry.fixed_places) if orders is None else orders
    renamings = np.empty((len(orders), spec.colours), np.uint8)
    colours, repeats = (spec.symmetry.movable_colours, spec.swappable_colours), spec.definition.codes_repeat
    return Symmetries(orders, *colours, repeats, of_secrets, orders.copy(), renamings, orders[0].copy())


def lowest_twins(spec: GameSpec, symmetries: Symmetries, path: Ints, members: CodeList) -> Codes:
    """For each code, a code no higher that splits the candidates alike and is one just when it is."""
    planes = spec.codebook.listing.copy()
    lower_twins(tables_of(spec), symmetries, path, members, planes)
    twins = spec.codebook.numbering.numbers(planes)
    while (twins[twins] != twins).any():
        twins = twins[twins]
    return twins


def sorting_orders(spec: GameSpec) -> Bytes:
    """Swaps, which gather a code's colours into runs, and reversals of a stretch, which sort the runs."""
    same = list(range(spec.pegs))
    orders = [same]
    for low, high in itertools.combinations(same[spec.symmetry.fixed_places :], 2):
        between = same[low + 1 : high]
        orders += [
            [*same[:low], high, *middle, low, *same[high + 1 :]] for middle in (between, between[::-1])
        ]
    return np.array(orders, np.uint8)


@cache
def fewest_moved(places: int, fixed: int) -> Bytes:
    """Permutations of all but the first `fixed` places: those that move the fewest, up to MAX_ORDERS."""
    found = (
        [dict(zip(moved, images, strict=True)).get(place, place) for place in range(places)]
        for count in range(places + 1)
        for moved in itertools.combinations(range(fixed, places), count)
        for images in itertools.permutations(moved)
        if all(map(int.__ne__, moved, images))
    )
    return np.array(list(itertools.islice(found, MAX_ORDERS)), np.uint8)


# A board's codes by colour multiset, for scorings in which the multisets fix black plus white.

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
