"""The tables that kernels read. Each is built once a game, and holds nothing that a solver found."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..errors import TooLargeError
from ..model.spec import SMALL, GameSpec
from .arrays import Bytes, GameTables
from .lanes import LANES
from .parts import fill_matrix
from .scorers import tables_class
from .scorers.counts import CountTables
from .scorers.stored import PlainTables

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
    """Counts of pegs are quick to compute, so they are stored only for a small game, or `up_to` codes."""
    kind, is_small = tables_class(spec.scoring), len(spec) <= max(SMALL, up_to)
    if issubclass(kind, CountTables):
        return is_small
    fits = len(spec) * spec.secret_count * spec.scoring.dtype.itemsize <= MAX_MATRIX_BYTES
    if kind is not PlainTables:
        has_planes = len(spec) * (spec.pegs + spec.colours) <= MAX_PLANE_BYTES
        return fits and has_planes and (is_small or len(spec.scoring) <= MANY_FEEDBACKS)
    if not fits:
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
    tables = tables_class(spec.scoring)(
        *sizes, listing.T.copy(), earlier, codes, aligned(0, spec.scoring.dtype), codes[:0], planes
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
        matrix[:] = spec.scoring.table(*map(spec.codebook.planes, (tables.codes, secrets))).T
    else:
        fill_matrix(tables, secrets)
    return tables
