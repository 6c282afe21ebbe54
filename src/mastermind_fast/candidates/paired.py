"""The tables of a large board's halves, and counting with them."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import BoardNumbering, Codes, Planes, multiset_keys
from ..model.spec import GameSpec
from ..runtime.stop import Stop
from ..simd.tables import by_block, padded_to_blocks
from .clues import clues_of, sums_of
from .kernels.carried import Carried
from .kernels.listed import Longs
from .kernels.paired import MAX_TALLIED_KEYS, Board, Scratch, Side, count_games
from .spreading import Rows, run_interruptibly
from .threads import spread

MAX_SPLITS = 1 << 23  # 32 MiB
MAX_HALF = 5  # pegs; the orders of so many fit in a byte
MAX_KEY_BITS = 30


def serves(spec: GameSpec) -> bool:
    """Whether the game is a whole board under black and white, with tables that are worth their memory."""
    definition, sizes = spec.definition, (spec.pegs // 2, spec.pegs - spec.pegs // 2)
    is_whole = not (definition.words or definition.secrets or definition.weights)
    splits = math.prod(math.comb(spec.colours + (size - 1) * definition.repeats, size) for size in sizes)
    return (
        is_whole
        and spec.scoring.splits_by_multiset
        and 2 <= spec.pegs <= 2 * MAX_HALF
        and splits <= MAX_SPLITS
    )


def have_keys(spec: GameSpec, ids: Longs) -> NDArray[np.bool_]:
    """For each game, whether the blacks of its turns fit in a key."""
    bits = np.append(np.log2(sums_of(spec.scoring).most + 1.0), 0)
    return np.asarray(bits[ids].sum(axis=1) <= MAX_KEY_BITS)


def count(
    spec: GameSpec, guesses: Codes, ids: Longs, games: Rows, carried: Carried, workers: int | None
) -> Longs:
    """The candidates of a batch that `have_keys`. Each of `games` but -1 gets them to carry, if few."""
    board, counts = board_of(spec), np.empty(len(ids), np.int64)
    sides = board.left, board.right

    def job(some: Rows, stop: Stop) -> None:
        left_keys, right_keys = (np.empty(side.planes.size // side.places, np.int32) for side in sides)
        left_tally, right_tally = (np.empty(len(side.starts) * MAX_TALLIED_KEYS, np.uint8) for side in sides)
        nothing, unnamed = np.zeros(spec.colours, np.uint8), np.empty(spec.colours, np.uint8)
        multisets = np.empty((len(board.starts), 2), np.int64)
        scratch = Scratch(
            stop.flag, nothing, unnamed, multisets, left_keys, right_keys, left_tally, right_tally
        )
        clues, found = clues_of(spec, guesses[some], ids[some]), np.empty(len(some), np.int64)
        count_games(board, clues, games[some], carried, scratch, found)
        counts[some] = found

    work = len(board.splits) // 16 + sum(side.planes.size for side in sides)
    spread(job, np.arange(len(ids)), len(ids) * work, workers)
    return counts


@lru_cache(maxsize=2)
def board_of(spec: GameSpec) -> Board:
    return run_interruptibly(lambda _: _make_board(spec), spec.secret_count)


def _make_board(spec: GameSpec) -> Board:
    barred, middle = spec.definition.barred_leader, spec.pegs // 2
    left, lefts = _make_side(spec, 0, middle, barred)
    right, rights = _make_side(spec, middle, spec.pegs - middle, None)
    splits = np.indices((lefts.shape[1], rights.shape[1]), np.uint16).reshape(2, -1)
    if not spec.definition.repeats:
        splits = splits[:, (lefts[:, None, :, None] != rights[None, :, None, :]).all(axis=(0, 1)).ravel()]
    order, starts = _by_multiset(
        np.vstack([lefts.take(splits[0], 1), rights.take(splits[1], 1)]), spec.colours
    )
    splits = splits.T.take(order, axis=0)
    examples = np.vstack([lefts[:, splits[starts[:-1], 0]], rights[:, splits[starts[:-1], 1]]])
    counts = np.stack([(examples == colour).sum(0, np.uint8) for colour in range(spec.colours)])
    blocks, sums = by_block(padded_to_blocks(counts)), sums_of(spec.scoring)
    return Board(left, right, blocks, starts, splits, -1 if barred is None else barred, sums)


def _make_side(spec: GameSpec, first_place: int, places: int, barred: int | None) -> tuple[Side, Planes]:
    """A side, and one half of each of its multisets."""
    halves = BoardNumbering(places, spec.colours, spec.definition.repeats, barred).listing()
    order, starts = _by_multiset(halves, spec.colours)
    halves = halves.take(order, axis=1)
    return Side(first_place, places, by_block(padded_to_blocks(halves)), starts), halves[:, starts[:-1]]


def _by_multiset(planes: Planes, colours: int) -> tuple[Longs, NDArray[np.uint32]]:
    """An order that puts anagrams together, and where those of each multiset start; and then the end."""
    keys = multiset_keys(planes, colours)
    order = keys.argsort(kind="stable")
    keys.sort()
    return order, np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]])).astype(np.uint32)
