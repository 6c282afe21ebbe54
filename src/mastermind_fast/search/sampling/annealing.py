"""Drawing candidates by annealing."""

from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...candidates.batches import Board, Turns
from ...jit.decorators import entry, inline, kernel
from ...runtime.stop import Stop
from ...simd.arrays import Bytes, as_int, as_size, mix
from ...simd.lanes import LANES, Lanes, bits, is_set, lanes, load, look_up, lowest_bit, store, where
from ...simd.tables import aligned
from .chance import below, random_numbers, random_word, two_places
from .effort import Effort

# Finding codes that fit by random walks at a fixed temperature, one in each lane.
#
# A code's *error* is the sum, over the turns, of how far its blacks and its shared colours are from those
# told. A step changes a peg or swaps two. All lanes take the same places, each with its own colour and luck.

Rows: TypeAlias = NDArray[np.int8]

TABLE_ROWS = 3  # of 16 colours, for each turn


class Noise(NamedTuple):
    """Random bytes. A step reads its lanes from a random place in each."""

    colours: Rows
    rises: Rows  # how far the error may rise


class Walks(NamedTuple):
    """Working space, which starts as zeros but for the first."""

    pegs: Rows  # by place
    errors: Rows  # signed: for each turn that of the blacks, and then for each that of the shared colours
    tried: Rows  # the same, after the step that is being tried
    copies: Rows  # (turns · TABLE_ROWS, 16): how many pegs of a guess have each colour
    seen: NDArray[
        np.uint64
    ]  # a hash table of the codes found. Its size is a power of two, and never reached.
    found: Bytes  # (codes, places)


class Plan(NamedTuple):
    key: int  # for the random numbers
    steps: int  # the most, once a code is found
    limit: int  # the most, while none is
    swaps: int  # of every 16 steps


@inline
def _size(error: Lanes) -> Lanes:
    return max(error, 0 - error)


@inline
def _copies(board: Board, walks: Walks, turn: int, colours: Lanes) -> Lanes:
    low = colours & 15
    copies = look_up(walks.copies, turn * TABLE_ROWS, low)
    if board.colours > 16:
        copies = where(colours > 15, look_up(walks.copies, turn * TABLE_ROWS + 1, low), copies)
    if board.colours > 32:
        copies = where(colours > 31, look_up(walks.copies, turn * TABLE_ROWS + 2, low), copies)
    return copies


@inline
def _count(board: Board, walks: Walks, colours: Lanes) -> Lanes:
    count = lanes(0, np.int8)
    for place in range(board.places):
        count += load(walks.pegs, place) == colours
    return count


@inline
def _start(board: Board, turns: Turns, walks: Walks) -> Lanes:
    """Work out the errors, and return their sum. A byte may wrap, which spoils no difference of two sums."""
    total, count = lanes(0, np.int8), len(turns.pegs)
    for turn in range(count):
        black, shared = lanes(0, np.int8) - turns.blacks[turn], lanes(0, np.int8) - turns.shared[turn]
        for place in range(board.places):
            colour = turns.pegs[turn, place]
            black += load(walks.pegs, place) == colour
            row, column = turn * TABLE_ROWS + (colour >> 4), colour & 15
            shared += _count(board, walks, lanes(colour, np.int8)) > walks.copies[row, column]
            walks.copies[row, column] += 1
        store(walks.errors, turn, black)
        total += _size(black)
        if board.tells_shared:
            store(walks.errors, count + turn, shared)
            total += _size(shared)
    return total


@inline
def _keep(walks: Walks, rows: int, taken: Lanes) -> None:
    for row in range(rows):
        store(walks.errors, row, where(taken, load(walks.tried, row), load(walks.errors, row)))


@inline
def _change(board: Board, turns: Turns, walks: Walks, place: int, new: Lanes, allowed: Lanes) -> Lanes:
    """Try new colours in a place. Like `_swap`, it returns how much each error has risen."""
    old, rise, count = load(walks.pegs, place), lanes(0, np.int8), len(turns.pegs)
    for turn in range(count):
        colour, before = turns.pegs[as_size(turn), as_size(place)], load(walks.errors, turn)
        after = before + (new == colour) - (old == colour)
        store(walks.tried, turn, after)
        rise += _size(after) - _size(before)
    if board.tells_shared or not board.repeats:
        olds, news = _count(board, walks, old), _count(board, walks, new)
        for turn in range(count if board.tells_shared else 0):
            before = load(walks.errors, count + turn)
            gained, spare = news < _copies(board, walks, turn, new), olds > _copies(board, walks, turn, old)
            after = before + gained + spare - 1
            store(walks.tried, count + turn, after)
            rise += _size(after) - _size(before)
        if not board.repeats:
            allowed = where(news == 0, allowed, -128)
    taken = rise <= where(new == old, lanes(-128, np.int8), allowed)
    store(walks.pegs, place, where(taken, new, old))
    _keep(walks, len(walks.errors), taken)
    return where(taken, rise, 0)


@inline
def _swap(turns: Turns, walks: Walks, one: int, other: int, allowed: Lanes) -> Lanes:
    first, second, rise = load(walks.pegs, one), load(walks.pegs, other), lanes(0, np.int8)
    for turn in range(len(turns.pegs)):
        here, there = turns.pegs[as_size(turn), as_size(one)], turns.pegs[as_size(turn), as_size(other)]
        before = load(walks.errors, turn)
        after = before + (second == here) + (first == there) - (first == here) - (second == there)
        store(walks.tried, turn, after)
        rise += _size(after) - _size(before)
    taken = rise <= allowed
    store(walks.pegs, one, where(taken, second, first))
    store(walks.pegs, other, where(taken, first, second))
    _keep(walks, len(turns.pegs), taken)
    return where(taken, rise, 0)


@inline
def _step(board: Board, turns: Turns, walks: Walks, noise: Noise, word: int, swaps: bool) -> Lanes:
    one, other = two_places(word, board.places)
    allowed = load(noise.rises[below(word, 2, len(noise.rises) - 64) :], 0)
    if swaps:
        one, other = min(one, other), max(one, other)
        new = load(walks.pegs, other)
    else:
        new = load(noise.colours[below(word, 3, len(noise.colours) - 64) :], 0)
    if one == 0:
        allowed = where(new == board.barred, lanes(-128, np.int8), allowed)
    if swaps:
        return _swap(turns, walks, one, other, allowed)
    return _change(board, turns, walks, one, new, allowed)


@kernel(compact=True)
def _record(walks: Walks, chosen: int, count: int) -> int:
    """Add the codes of the chosen lanes that fit and are new, and return how many there are now."""
    for row in range(len(walks.errors)):
        chosen &= bits(load(walks.errors, row) == 0)
    while chosen and count < len(walks.found):
        lane, key = lowest_bit(chosen), np.uint64(0)
        chosen &= chosen - 1
        for place in range(len(walks.pegs)):
            walks.found[count, place] = walks.pegs[place, lane]
            key = key * np.uint64(0x9E3779B97F4A7C15) + np.uint64(walks.pegs[place, lane])
        key = mix(key) | np.uint64(1 << 62)
        slot = as_int(key) & len(walks.seen) - 1
        while walks.seen[slot] and walks.seen[slot] != key:
            slot = slot + 1 & len(walks.seen) - 1
        count += walks.seen[slot] != key
        walks.seen[slot] = key
    return count


@entry(compact=True)
def anneal(board: Board, turns: Turns, walks: Walks, noise: Noise, plan: Plan, stop: Bytes) -> int:
    """Put distinct codes that fit in `walks.found`, and return their count.

    A lane gives at most one code in a round of steps, so that two seldom resemble each other.
    """
    errors, count, step, end = _start(board, turns, walks), 0, 0, plan.limit
    round_, due = 4 * board.places + 16, 0
    while step < end and count < len(walks.found) and not is_set(stop):
        due = -1 if step >= 4 * round_ else 0
        for index in range(step, step + round_):
            swaps = index * plan.swaps & 15 < plan.swaps
            errors += _step(board, turns, walks, noise, random_word(plan.key, index), swaps)
            fitting = bits(errors == 0) & due
            if fitting:
                before, count, due = count, _record(walks, fitting, count), due ^ fitting
                if count > before:  # a long wait for another means that few are left to find
                    end = min(plan.steps, plan.steps // 8 + 3 * index)
        step += round_
    return count


# Drawing candidates by annealing. The draws are not quite uniform, so they serve no exact figure.

_ODDS = 26  # in 256, that an error may rise by one more: a temperature of 0.44
_SWAPS = 11  # of 16 steps, where the colours of a code are constrained
_NOISE = 1 << 13  # bytes in a table; both stay in the first cache


def annealed(board: Board, turns: Turns, effort: Effort, key: int, stop: Stop) -> tuple[Bytes, bool]:
    """Distinct codes that fit, and True; or if none is found, those where the walks ended, and False."""
    errors = len(turns.pegs) * (2 if board.tells_shared else 1)
    rows = aligned(board.places + 2 * errors, np.int8)
    rows[: board.places] = _first_codes(board)
    walks = Walks(
        pegs=rows[: board.places],
        errors=rows[board.places :][:errors],
        tried=rows[board.places :][errors:],
        copies=np.zeros((len(turns.pegs) * TABLE_ROWS, 16), np.int8),
        seen=np.zeros(2 << effort.draws.bit_length(), np.uint64),
        found=np.empty((effort.draws, board.places), np.uint8),
    )
    plan = Plan(key, effort.steps, effort.limit, _SWAPS if board.tells_shared or not board.repeats else 0)
    count = anneal(board, turns, walks, _noise(board.colours), plan, stop.flag)
    if count:
        return walks.found[:count], True
    return np.unique(walks.pegs.T, axis=0).astype(np.uint8, order="C"), False


@cache
def _first_codes(board: Board) -> NDArray[np.int8]:
    """A secret for each lane, by place."""
    order = random_numbers("starts", LANES * board.places * board.colours).reshape(board.places, LANES, -1)
    if board.barred >= 0:
        order[0, :, board.barred] = -1
    pegs = np.empty((board.places, LANES), np.int8)
    for place in range(board.places):
        pegs[place] = order[place].argmax(axis=1)
        if not board.repeats:
            order[:, np.arange(LANES), pegs[place]] = -1
    return pegs


@cache
def _noise(colours: int) -> Noise:
    thresholds = [(_ODDS**rise << 63) // 256**rise for rise in range(1, 9)]
    rises = (random_numbers("rises", _NOISE)[:, None] < thresholds).sum(axis=1)
    return Noise((random_numbers("colours", _NOISE) % colours).astype(np.int8), rises.astype(np.int8))
