"""Counting the candidates of a large board under black and white, by the halves of each multiset."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import entry, inline, kernel
from ..model.numbering import BoardNumbering, Codes, Planes
from ..model.scorings.scoring import Sums
from ..model.spec import GameSpec
from ..runtime.stop import Stop
from ..simd.arrays import Bytes, CodeList, Ints, as_int, as_size, blocks_for, first_lanes
from ..simd.lanes import LANES, Lanes, bits, count_up, is_set, lanes, load, lowest_bit, set_bits, store
from ..simd.tables import by_block, padded_to_blocks
from .batches import (
    Clues,
    Longs,
    Rows,
    clues_of,
    fill_rows,
    first_alike,
    ids_by_tally,
    run_interruptibly,
    sums_of,
)
from .listed import Carried, by_multiset, count_blocks, fitting_multisets

# The shared colours depend on the multiset alone. The blacks of all turns make one number, a *key*: for a
# left half those that it gives, and for a right half those that it leaves to the left. Equal keys make a
# candidate, and a half that is in none has a negative key.

MAX_TALLIED_KEYS = 256  # with more keys, few halves match, and they are matched one by one
MAX_HALF = 5  # pegs; the orders of so many fit in a byte
MAX_UNNAMED = 6  # colours in a partition; their 720 orders, times all right halves, fit in 31 bits
MAX_KEYS = 1 << 28  # with the blacks of one more guess, they fit in 31 bits


class Side(NamedTuple):
    """The left or the right halves, with those of a multiset together."""

    first_place: int
    places: int
    planes: Bytes  # for each block of halves, a row for each place
    starts: CodeList  # by multiset: its first half; and then the end
    multisets: NDArray[np.uint16]  # by half


class Board(NamedTuple):
    left: Side
    right: Side
    counts: Bytes  # for each block of the multisets of whole codes, a row for each colour
    starts: CodeList  # by such multiset: its first split; and then the end
    splits: NDArray[np.uint16]  # (splits, 2): a multiset of the left, and one of the right
    barred: int  # the colour that may not lead, or -1
    sums: Sums
    few: int  # multisets; the codes of so many are quicker matched than all halves are tallied


class Scratch(NamedTuple):
    """One thread's working space."""

    stop: Bytes
    nothing: Bytes  # a zero for each colour
    unnamed: Bytes  # the colours that a game treats alike
    multisets: Longs  # (multisets, 2): one that fits, and how many it stands for
    left_keys: Ints
    right_keys: Ints
    left_tally: Bytes  # for each multiset of the side, how many halves have each key; and spare cells
    right_tally: Bytes
    groups: Longs  # the same as `multisets`, for each number of pegs shared with the next guess
    group_sizes: Longs
    totals: Ints  # for each left multiset, the sum of its partners' tallies; zeros between uses
    by_blacks: Longs  # the candidates that share one number of pegs with the next guess


@inline
def _named(clues: Clues, game: int) -> int:
    """A bit for each colour of a game's guesses."""
    named = 0
    for turn in range(game * clues.turns, (game + 1) * clues.turns):
        for place in range(len(clues.pegs) if clues.ids[turn] >= 0 else 0):
            named |= 1 << as_int(clues.pegs[place, turn])
    return named


@kernel(compact=True)
def _list_multisets(board: Board, clues: Clues, game: int, named: int, scratch: Scratch) -> int:
    """Those that fit. Renaming the colours not `named` keeps a count, so descending counts will do."""
    found, multisets, unnamed, spare = 0, len(board.starts) - 1, scratch.unnamed, 0
    for colour in range(len(unnamed)):
        unnamed[spare] = colour
        spare += colour != board.barred and not named >> colour & 1
    for block in range(blocks_for(multisets)):
        counts, word = board.counts[block * len(scratch.nothing) :], first_lanes(multisets - block * LANES)
        for at in range(1, spare):
            word &= bits(load(counts, unnamed[at]) <= load(counts, unnamed[at - 1]))
        word = fitting_multisets(word, counts, scratch.nothing, clues, game, board.sums) if word else 0
        while word:
            lane, word, orders, alike = lowest_bit(word), word & word - 1, 1, 1
            for at in range(1, spare):
                alike = alike + 1 if counts[unnamed[at], lane] == counts[unnamed[at - 1], lane] else 1
                orders = orders * (at + 1) // alike
            scratch.multisets[found, 0], scratch.multisets[found, 1] = block * LANES + lane, orders
            found += 1
    return found


@inline
def _blacks(side: Side, block: int, clues: Clues, turn: int) -> Lanes:
    black = lanes(0, np.uint8)
    for place in range(side.places):
        colour = clues.pegs[side.first_place + place, turn]
        black = count_up(black, load(side.planes, block * side.places + place) == colour)
    return black


@kernel(compact=True)
def _write_keys(side: Side, clues: Clues, game: int, sums: Sums, keys: Ints) -> int:
    """Return how many keys there could be. Past MAX_KEYS, the keys are worthless."""
    radix = 1
    for block in range(len(side.planes) // side.places):
        key, excess, radix = lanes(0, np.int32), lanes(0, np.uint8), 1
        for turn in range(game * clues.turns, (game + 1) * clues.turns):
            if clues.ids[turn] < 0:
                continue
            wanted, black = as_int(sums.most[clues.ids[turn]]), _blacks(side, block, clues, turn)
            excess |= max(black, wanted) - wanted
            if wanted and radix <= MAX_KEYS:
                key += lanes(black, np.int32) * radix
                radix *= wanted + 1
        if side.first_place:
            key = radix - 1 - key
        store(keys, block, key | 0 - lanes(excess, np.int32))  # a comparison would be carried round the loop
    return radix


@inline
def _halves(side: Side, multiset: int) -> range:
    return range(as_size(side.starts[multiset]), as_size(side.starts[multiset + 1]))


@kernel(compact=True)
def _tally(side: Side, keys: Ints, key_count: int, tally: Bytes) -> None:
    cells = (len(side.starts) - 1) * key_count
    for row in range(blocks_for(cells)):
        store(tally, row, lanes(0, np.uint8))
    for half in range(as_size(len(side.multisets))):
        cell = side.multisets[half] * key_count + (keys[half] & 0x7FFFFFFF)  # with no key, a spare cell
        tally[as_size(min(cell, cells + (as_int(half) & LANES - 1)))] += 1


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
        row = (half >> 6) * side.places + place
        planes[side.first_place + place, lane] = side.planes[row, half & LANES - 1]


@kernel(compact=True)
def _match(board: Board, multisets: Longs, low: int, scratch: Scratch, planes: Bytes) -> int:
    """Count the codes of the multisets one by one, and write as many as `planes` has blocks for.

    Keys need not match in their `low` bits, whose sum says where in `scratch.by_blacks` a code is counted.
    """
    total, places = 0, board.left.places + board.right.places
    room = len(planes) // places * LANES
    for item in range(len(multisets)):
        if is_set(scratch.stop):
            break
        multiset, weight = multisets[item, 0], multisets[item, 1]
        for split in range(board.starts[multiset], board.starts[multiset + 1]):
            for left in _halves(board.left, as_int(board.splits[split, 0])):
                key = scratch.left_keys[left]
                if key < 0:
                    continue
                for right in _halves(board.right, as_int(board.splits[split, 1])):
                    if scratch.right_keys[right] | low == key | low:
                        if total < room:
                            block = planes[(total >> 6) * places :]
                            _write_half(board.left, as_int(left), block, total & LANES - 1)
                            _write_half(board.right, as_int(right), block, total & LANES - 1)
                        scratch.by_blacks[(key & low) + (scratch.right_keys[right] & low)] += weight
                        total += weight
    return total


@entry(compact=True)
def count_games(
    board: Board, clues: Clues, games: Longs, carried: Carried, scratch: Scratch, counts: Longs
) -> None:
    """Count the candidates of each history in `clues`, or write -1 if it has too many keys.

    Its game is in `games`, and gets them in its own blocks of `carried` if they fit.
    """
    room = carried.words.shape[1] * LANES
    for item, game in enumerate(games):
        named, counts[item] = _named(clues, item), 0
        found = _list_multisets(board, clues, item, named, scratch)
        if is_set(scratch.stop) or not found:
            continue
        _write_keys(board.left, clues, item, board.sums, scratch.left_keys)
        key_count = _write_keys(board.right, clues, item, board.sums, scratch.right_keys)
        if key_count > MAX_KEYS:
            counts[item] = -1
            continue
        is_shortened = room > 0 and set_bits(named) + 1 < len(scratch.unnamed)  # a list needs every multiset
        if key_count <= MAX_TALLIED_KEYS and (found > board.few or is_shortened):
            counts[item] = _count_tallied(board, found, key_count, scratch)
            if not 0 < counts[item] <= room:
                continue
        if is_shortened:
            found = _list_multisets(board, clues, item, as_int(-1), scratch)
        planes = carried.planes[game * carried.stride : (game + 1) * carried.stride]
        counts[item] = count = _match(board, scratch.multisets[:found], as_int(0), scratch, planes)
        for block in range(blocks_for(count) if count <= room else 0):
            carried.words[game, block] = first_lanes(count - block * LANES)


@kernel(compact=True)
def _add_blacks(side: Side, following: Clues, game: int, keys: Ints) -> None:
    """Give each key three more bits, for the blacks of the game's next guess."""
    for block in range(len(side.planes) // side.places):
        store(keys, block, load(keys, block) << 3 | _blacks(side, block, following, game))


@kernel(compact=True)
def _add_tallied(board: Board, multisets: Longs, key_count: int, scratch: Scratch) -> None:
    """Add up the tallies of each left multiset's partners. Then each of its halves looks there once."""
    rows, totals, is_met = blocks_for(key_count), scratch.totals, scratch.left_tally
    for ours in range(len(board.left.starts) - 1):
        is_met[ours] = 0
    for item in range(len(multisets)):
        multiset, weight = multisets[item, 0], multisets[item, 1]
        for split in range(as_size(board.starts[multiset]), as_size(board.starts[multiset + 1])):
            ours, theirs = as_int(board.splits[split, 0]), as_int(board.splits[split, 1])
            is_met[as_size(ours)], tally = 1, scratch.right_tally[as_size(theirs * key_count) :]
            for row in range(rows):
                more = lanes(load(tally, row), np.int32) * weight
                store(totals, ours * rows + row, load(totals, ours * rows + row) + more)
    for ours in range(len(board.left.starts) - 1):
        if is_met[ours]:
            for half in _halves(board.left, ours):
                key, black = scratch.left_keys[half] & ~7, as_size(scratch.left_keys[half] & 7)
                for more in range(as_size(MAX_HALF + 1 if key >= 0 else 0)):
                    scratch.by_blacks[black + more] += totals[as_size(ours * rows * LANES + key) + more]
            for row in range(rows):
                store(totals, ours * rows + row, lanes(0, np.int32))


@kernel(compact=True)
def _group_by_shared(board: Board, found: int, following: Clues, game: int, scratch: Scratch) -> None:
    """Put each multiset in the group for the number of pegs that it shares with the next guess."""
    for item in range(found):
        multiset, shared = scratch.multisets[item, 0], 0
        first, lane = (multiset >> 6) * len(scratch.nothing), as_size(multiset & LANES - 1)
        for place in range(as_size(len(following.pegs))):
            held = board.counts[as_size(first + following.pegs[place, as_size(game)]), lane]
            shared += held > following.ranks[place, as_size(game)]
        slot = scratch.groups[shared, scratch.group_sizes[shared]]
        slot[0], slot[1] = multiset, scratch.multisets[item, 1]
        scratch.group_sizes[shared] += 1


@entry(compact=True)
def partition_games(
    board: Board, clues: Clues, following: Clues, by_tally: Longs, scratch: Scratch, sizes: Longs
) -> None:
    """Add up the parts of each history's next guess in one pass, or write -1 as `count_games` does."""
    for game in range(len(sizes)):
        named = _named(clues, game) | _named(following, game)
        while len(scratch.unnamed) - set_bits(named) > MAX_UNNAMED:
            named |= named + 1
        found = _list_multisets(board, clues, game, named, scratch)
        _write_keys(board.left, clues, game, board.sums, scratch.left_keys)
        key_count = 8 * _write_keys(board.right, clues, game, board.sums, scratch.right_keys)
        if key_count > 8 * MAX_KEYS:
            sizes[game, 0] = -1
            continue
        _add_blacks(board.left, following, game, scratch.left_keys)
        _add_blacks(board.right, following, game, scratch.right_keys)
        is_tallied = key_count <= MAX_TALLIED_KEYS and found > board.few
        if is_tallied:
            _tally(board.right, scratch.right_keys, key_count, scratch.right_tally)
        _group_by_shared(board, found, following, game, scratch)
        for shared, size in enumerate(scratch.group_sizes):
            if is_tallied and size and not is_set(scratch.stop):
                _add_tallied(board, scratch.groups[shared, :size], key_count, scratch)
            else:
                _match(board, scratch.groups[shared, :size], as_int(7), scratch, board.counts[:0])
            for black in range(shared + 1):
                sizes[game, by_tally[16 * black + shared]] += scratch.by_blacks[black]
                scratch.by_blacks[black] = 0
            scratch.group_sizes[shared] = 0


# The tables of a large board's halves, and counting with them.

MAX_SPLITS = 1 << 23  # 32 MiB

_NOWHERE = Carried(np.empty((0, 0), np.int64), np.empty((0, LANES), np.uint8), 0, np.empty(0, np.int64))


def serves(spec: GameSpec) -> bool:
    """Whether the game is a whole board under black and white, with tables that are worth their memory."""
    definition, sizes = spec.definition, (spec.pegs // 2, spec.pegs - spec.pegs // 2)
    is_whole = not (definition.words or definition.secrets or definition.weights)
    splits = math.prod(math.comb(spec.colours + (size - 1) * definition.repeats, size) for size in sizes)
    is_in_reach = 2 <= spec.pegs <= 2 * MAX_HALF and splits <= MAX_SPLITS
    return is_whole and spec.scoring.splits_by_multiset and is_in_reach


def count(
    spec: GameSpec,
    guesses: Codes,
    ids: Longs,
    firsts: Rows,
    workers: int | None,
    carried: Carried = _NOWHERE,
    games: Rows | None = None,
) -> Longs:
    """The candidates of a batch, or -1. The `games` of the `firsts` get them to carry, if they are few."""
    board, counts = board_of(spec), np.empty(len(ids), np.int64)

    def fill(rows: Rows, stop: Stop) -> None:
        clues, found = clues_of(spec, guesses[rows], ids[rows]), np.empty(len(rows), np.int64)
        own = rows if games is None else games[rows]
        count_games(board, clues, own, carried, _scratch(spec, board, stop), found)
        counts[rows] = found

    fill_rows(counts, fill, firsts, _work(board), workers)
    return counts


def partition(spec: GameSpec, guesses: Codes, ids: Longs, following: Codes, workers: int | None) -> Longs:
    """The size of each part. A game with too many keys has -1 for the first."""
    board, sizes = board_of(spec), np.empty((len(ids), len(spec.scoring)), np.int64)

    def fill(rows: Rows, stop: Stop) -> None:
        clues, found = clues_of(spec, guesses[rows], ids[rows]), np.zeros_like(sizes[rows])
        last = clues_of(spec, following[rows, None], np.zeros((len(rows), 1), np.int64))
        scratch = _scratch(spec, board, stop, with_parts=True)
        partition_games(board, clues, last, ids_by_tally(spec.scoring), scratch, found)
        sizes[rows] = found

    fill_rows(sizes, fill, first_alike(guesses, ids, following), 4 * _work(board), workers)
    return sizes


def _work(board: Board) -> int:
    return len(board.splits) // 16 + board.left.planes.size + board.right.planes.size


def _scratch(spec: GameSpec, board: Board, stop: Stop, *, with_parts: bool = False) -> Scratch:
    left, right, multisets = board.left, board.right, len(board.starts)
    return Scratch(
        stop=stop.flag,
        nothing=np.zeros(spec.colours, np.uint8),
        unnamed=np.empty(spec.colours, np.uint8),
        multisets=np.empty((multisets, 2), np.int64),
        left_keys=np.empty(left.planes.size // left.places, np.int32),
        right_keys=np.empty(right.planes.size // right.places, np.int32),
        left_tally=np.empty(len(left.starts) * MAX_TALLIED_KEYS, np.uint8),
        right_tally=np.empty(len(right.starts) * MAX_TALLIED_KEYS, np.uint8),
        groups=np.empty((spec.pegs + 1, multisets * with_parts, 2), np.int64),
        group_sizes=np.zeros(spec.pegs + 1, np.int64),
        totals=np.zeros(len(left.starts) * MAX_TALLIED_KEYS * with_parts, np.int32),
        by_blacks=np.zeros(2 * MAX_HALF + 1, np.int64),
    )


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
    codes = np.vstack([lefts.take(splits[0], 1), rights.take(splits[1], 1)])
    order, starts = by_multiset(codes, spec.colours)
    counts, splits = count_blocks(codes[:, order[starts[:-1]]], spec.colours), splits.T.take(order, axis=0)
    leader, few = (
        -1 if barred is None else barred,
        3 * len(right.multisets) * len(starts) // spec.secret_count,
    )
    return Board(left, right, counts, starts.astype(np.uint32), splits, leader, sums_of(spec.scoring), few)


def _make_side(spec: GameSpec, first_place: int, places: int, barred: int | None) -> tuple[Side, Planes]:
    """A side, and one half of each of its multisets."""
    halves = BoardNumbering(places, spec.colours, spec.definition.repeats, barred).listing()
    order, starts = by_multiset(halves, spec.colours)
    halves = halves.take(order, axis=1)
    planes, multisets = by_block(padded_to_blocks(halves)), np.arange(len(starts) - 1, dtype=np.uint16)
    side = Side(first_place, places, planes, starts.astype(np.uint32), multisets.repeat(np.diff(starts)))
    return side, halves[:, starts[:-1]]
