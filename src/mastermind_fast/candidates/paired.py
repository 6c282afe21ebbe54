"""Counting the candidates of a large board under black and white, by the halves of each multiset."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import entry, inline, kernel
from ..model.numbering import BoardNumbering, Codes, Planes, multiset_keys
from ..model.scorings.scoring import Sums
from ..model.spec import GameSpec
from ..runtime.stop import Stop
from ..simd.arrays import Bytes, CodeList, Ints, as_int, as_size, blocks_for, first_lanes
from ..simd.lanes import LANES, bits, count_up, is_set, lanes, load, lowest_bit, store, where
from ..simd.tables import by_block, padded_to_blocks
from .batches import Clues, Rows, clues_of, count_threads, run_interruptibly, spread, sums_of
from .carried import Carried
from .listed import Longs, fitting_multisets

# Counting the candidates of a large board under black and white, by the halves of each multiset.
#
# The shared colours depend on the multiset alone. The blacks of all turns make one number, a *key*: for a
# left half those that it gives, and for a right half those that it leaves to the left. Equal keys make a
# candidate.

MAX_TALLIED_KEYS = 256  # with more keys, few halves match, and they are matched one by one
NO_KEY = -1


class Side(NamedTuple):
    """The left or the right halves, with those of a multiset together."""

    first_place: int
    places: int
    planes: Bytes  # for each block of halves, a row for each place
    starts: CodeList  # by multiset: its first half; and then the end


class Board(NamedTuple):
    left: Side
    right: Side
    counts: Bytes  # for each block of the multisets of whole codes, a row for each colour
    starts: CodeList  # by such multiset: its first split; and then the end
    splits: NDArray[np.uint16]  # (splits, 2): a multiset of the left, and one of the right
    barred: int  # the colour that may not lead, or -1
    sums: Sums


class Scratch(NamedTuple):
    """One thread's working space."""

    stop: Bytes
    nothing: Bytes  # a zero for each colour
    unnamed: Bytes  # the colours that a game treats alike
    multisets: Longs  # (multisets, 2): one that fits, and how many it stands for
    left_keys: Ints
    right_keys: Ints
    left_tally: Bytes  # for each multiset of the side, how many halves have each key; and a spare cell
    right_tally: Bytes


@inline
def _list_unnamed(board: Board, clues: Clues, game: int, unnamed: Bytes) -> int:
    named, count = 0 if board.barred < 0 else 1 << board.barred, 0
    for turn in range(game * clues.turns, (game + 1) * clues.turns):
        for place in range(len(clues.pegs) if clues.ids[turn] >= 0 else 0):
            named |= 1 << as_int(clues.pegs[place, turn])
    for colour in range(len(unnamed)):
        unnamed[count] = colour
        count += ~named >> colour & 1
    return count


@kernel(compact=True)
def _list_multisets(board: Board, clues: Clues, game: int, unnamed: Bytes, scratch: Scratch) -> int:
    """Those that fit. Renaming the `unnamed` colours keeps a count, so one with descending counts will do."""
    found, multisets = 0, len(board.starts) - 1
    for block in range(blocks_for(multisets)):
        counts, word = board.counts[block * len(scratch.nothing) :], first_lanes(multisets - block * LANES)
        for at in range(1, len(unnamed)):
            word &= bits(load(counts, unnamed[at]) <= load(counts, unnamed[at - 1]))
        word = fitting_multisets(word, counts, scratch.nothing, clues, game, board.sums) if word else 0
        while word:
            lane, word, orders, alike = lowest_bit(word), word & word - 1, 1, 1
            for at in range(1, len(unnamed)):
                alike = alike + 1 if counts[unnamed[at], lane] == counts[unnamed[at - 1], lane] else 1
                orders = orders * (at + 1) // alike
            scratch.multisets[found, 0], scratch.multisets[found, 1] = block * LANES + lane, orders
            found += 1
    return found


@kernel(compact=True)
def _write_keys(side: Side, clues: Clues, game: int, sums: Sums, keys: Ints) -> int:
    """Return how many keys there could be. A half with too many blacks in some turn has NO_KEY."""
    radix = 1
    for block in range(len(side.planes) // side.places):
        key, excess, radix = lanes(0, np.int32), lanes(0, np.uint8), 1
        for turn in range(game * clues.turns, (game + 1) * clues.turns):
            if clues.ids[turn] < 0:
                continue
            wanted, black = as_int(sums.most[clues.ids[turn]]), lanes(0, np.uint8)
            for place in range(side.places):
                colour = clues.pegs[side.first_place + place, turn]
                black = count_up(black, load(side.planes, block * side.places + place) == colour)
            excess |= max(black, wanted) - wanted
            if wanted:
                key += lanes(black, np.int32) * radix
                radix *= wanted + 1
        if side.first_place:
            key = radix - 1 - key
        store(keys, block, where(excess == 0, key, NO_KEY))
    return radix


@kernel(compact=True)
def _tally(side: Side, keys: Ints, key_count: int, tally: Bytes) -> None:
    spare = (len(side.starts) - 1) * key_count
    for cell in range(blocks_for(spare)):
        store(tally, cell, lanes(0, np.uint8))
    for multiset in range(len(side.starts) - 1):
        for half in range(side.starts[multiset], side.starts[multiset + 1]):
            key = keys[as_size(half)]
            if key != NO_KEY:
                tally[as_size(multiset * key_count + key)] += 1


@kernel(compact=True)
def _count_tallied(board: Board, found: int, key_count: int, scratch: Scratch) -> int:
    _tally(board.left, scratch.left_keys, key_count, scratch.left_tally)
    _tally(board.right, scratch.right_keys, key_count, scratch.right_tally)
    total, width = 0, as_size(key_count)
    for item in range(found):
        multiset, count = scratch.multisets[item, 0], 0
        for split in range(as_size(board.starts[multiset]), as_size(board.starts[multiset + 1])):
            left, right = board.splits[split, 0] * width, board.splits[split, 1] * width
            for key in range(width):
                count += as_int(scratch.left_tally[left + key]) * as_int(scratch.right_tally[right + key])
        total += count * scratch.multisets[item, 1]
    return total


@inline
def _write_half(side: Side, half: int, planes: Bytes, lane: int) -> None:
    for place in range(side.places):
        planes[side.first_place + place, lane] = side.planes[
            (half >> 6) * side.places + place, half & LANES - 1
        ]


@kernel(compact=True)
def _match(board: Board, found: int, scratch: Scratch, planes: Bytes) -> int:
    """Count the codes of the multisets one by one, and write as many as `planes` has blocks for."""
    total, places = 0, board.left.places + board.right.places
    room = len(planes) // places * LANES
    for multiset in scratch.multisets[:found, 0]:
        if is_set(scratch.stop):
            break
        for split in range(board.starts[multiset], board.starts[multiset + 1]):
            ours, theirs = as_int(board.splits[split, 0]), as_int(board.splits[split, 1])
            for left in range(as_int(board.left.starts[ours]), as_int(board.left.starts[ours + 1])):
                key = scratch.left_keys[left]
                if key == NO_KEY:
                    continue
                for right in range(
                    as_size(board.right.starts[theirs]), as_size(board.right.starts[theirs + 1])
                ):
                    if scratch.right_keys[right] == key:
                        if total < room:
                            block = planes[(total >> 6) * places :]
                            _write_half(board.left, left, block, total & LANES - 1)
                            _write_half(board.right, as_int(right), block, total & LANES - 1)
                        total += 1
    return total


@entry(compact=True)
def count_games(
    board: Board, clues: Clues, games: Longs, carried: Carried, scratch: Scratch, counts: Longs
) -> None:
    """Count the candidates of each history in `clues`. Its game is in `games`, or that is -1.

    A game whose candidates fit in its own blocks of `carried` gets them there.
    """
    for item, game in enumerate(games):
        unnamed = scratch.unnamed[: _list_unnamed(board, clues, item, scratch.unnamed)]
        found = _list_multisets(board, clues, item, unnamed, scratch)
        counts[item], room = 0, carried.words.shape[1] * LANES if game >= 0 else 0
        if is_set(scratch.stop) or not found:
            continue
        _write_keys(board.left, clues, item, board.sums, scratch.left_keys)
        key_count = _write_keys(board.right, clues, item, board.sums, scratch.right_keys)
        if key_count <= MAX_TALLIED_KEYS:
            counts[item] = _count_tallied(board, found, key_count, scratch)
            if not 0 < counts[item] <= room:
                continue
        if len(unnamed) > 1:
            found = _list_multisets(board, clues, item, unnamed[:0], scratch)
        rows = carried.stride if room else 0
        counts[item] = count = _match(board, found, scratch, carried.planes[game * rows : (game + 1) * rows])
        for block in range(blocks_for(count) if count <= room else 0):
            carried.words[game, block] = first_lanes(count - block * LANES)


# The tables of a large board's halves, and counting with them.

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
    spread(job, np.arange(len(ids)), len(ids) * work, count_threads(workers))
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
