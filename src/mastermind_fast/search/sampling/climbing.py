"""Looking for a guess that splits some draws well, where the feedback counts blacks."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...candidates.batches import Board
from ...jit.decorators import entry, inline, kernel
from ...model.rules import WIN_BITS
from ...runtime.stop import Stop
from ...simd.arrays import Bytes, as_int, as_size, blocks_for
from ...simd.lanes import LANES, bits, count_up, is_set, lanes, load, lowest_bit, store
from ...simd.tables import aligned
from .chance import below, random_word, two_places
from .effort import MAX_DRAWS, Effort

# Improving a guess against some draws, by changing a peg or swapping two. A lane is a draw.

Sizes: TypeAlias = NDArray[np.uint32]

KEYS, TALLIES = 256, 4
_FEW = 128  # draws
_NO_COST = 1 << 62


class Climb(NamedTuple):
    draws: Bytes  # (draws, places), all distinct
    costs: NDArray[np.int32]  # by the size of a part
    steps: NDArray[np.int32]  # the same: what one more draw adds
    win: int  # what comes off the cost of a guess that is a draw
    key: int  # for the random numbers
    starts: int  # how many of the draws are tried as they are
    tries: int  # how many other guesses are
    patience: int  # how many of those may fail in a row, before the climb starts again


class ClimbSpace(NamedTuple):
    """Working space, which starts as zeros."""

    planes: Bytes  # for each block of draws, a row for each place's peg and each colour's count
    keys: Bytes  # by draw, in whole blocks
    sizes: Sizes  # by tally and key; zeros between two guesses
    counts: Bytes  # by colour, of `guess`
    guess: Bytes
    best: Bytes


@inline
def _score(board: Board, space: ClimbSpace) -> bool:
    """Give each draw a key that stands for its feedback, and say whether one of them is the guess.

    Two feedbacks with one key are at least 14 blacks or 16 whites apart, which is too rare to mislead.
    """
    wins = 0
    for block in range(len(space.keys) // LANES):
        row, black, shared = block * (board.places + board.colours), lanes(0, np.uint8), lanes(0, np.uint8)
        for place in range(as_size(board.places)):
            black = count_up(black, load(space.planes, row + as_int(place)) == space.guess[place])
        for colour in range(as_size(board.colours if board.tells_shared else 0)):
            shared += min(load(space.planes, row + board.places + as_int(colour)), space.counts[colour])
        store(space.keys, block, black * 17 + shared)
        wins |= bits(black == board.places)
    return wins != 0


@inline
def _cost_of_few(climb: Climb, keys: Bytes, sizes: Sizes) -> int:
    cost = 0
    for key in keys:
        cost += climb.steps[sizes[key]]
        sizes[key] += 1
    for key in keys:
        sizes[key] = 0
    return cost


@inline
def _cost_of_many(climb: Climb, keys: Bytes, sizes: Sizes) -> int:
    """Neighbours go to different tallies, so that none waits for the count before it."""
    whole, cost = len(keys) // TALLIES * TALLIES, 0
    for start in range(0, whole, TALLIES):
        for tally in range(TALLIES):
            sizes[as_size(tally * KEYS + keys[as_size(start + tally)])] += 1
    for key in keys[whole:]:
        sizes[key] += 1
    for row in range(KEYS // LANES):
        total = lanes(0, np.uint32)
        for tally in range(TALLIES):
            total += load(sizes, tally * KEYS // LANES + row)
            store(sizes, tally * KEYS // LANES + row, 0)
        store(sizes, row, total)
        filled = bits(total > 0)
        while filled:
            cost += climb.costs[sizes[as_size(row * LANES + lowest_bit(filled))]]
            filled &= filled - 1
        store(sizes, row, 0)
    return cost


@kernel
def _cost(board: Board, climb: Climb, space: ClimbSpace) -> int:
    """That of `space.guess`."""
    bonus, keys = climb.win if _score(board, space) else 0, space.keys[: len(climb.draws)]
    if len(keys) <= _FEW:
        return _cost_of_few(climb, keys, space.sizes) - bonus
    return _cost_of_many(climb, keys, space.sizes) - bonus


@inline
def _lay_out(board: Board, climb: Climb, space: ClimbSpace) -> None:
    for slot in range(blocks_for(len(climb.draws)) * LANES):
        row, lane = (slot >> 6) * (board.places + board.colours), slot & LANES - 1
        for place in range(board.places):
            colour = climb.draws[min(slot, len(climb.draws) - 1), place]
            space.planes[row + place, lane] = colour
            space.planes[row + board.places + colour, lane] += 1


@inline
def _put(space: ClimbSpace, place: int, colour: int) -> None:
    space.counts[space.guess[place]] -= 1
    space.counts[colour] += 1
    space.guess[place] = colour


@inline
def _take(space: ClimbSpace, code: Bytes) -> None:
    for place in range(len(code)):
        _put(space, place, code[place])


@inline
def _note_best(space: ClimbSpace) -> None:
    for place in range(len(space.guess)):
        space.best[place] = space.guess[place]


@inline
def _try_step(board: Board, climb: Climb, space: ClimbSpace, word: int, cost: int) -> int:
    """Take a random step unless it costs more, and return the cost."""
    one, other = two_places(word, board.places)
    first, second = as_int(space.guess[one]), as_int(space.guess[other])
    colour = below(word, 2, board.colours)
    if below(word, 3, 3) == 0 or (space.counts[colour] and not board.guess_repeats):
        _put(space, one, second)
        _put(space, other, first)
    else:
        _put(space, one, colour)
    if space.guess[one] != first and space.guess[0] != board.barred:
        tried = _cost(board, climb, space)
        if tried <= cost:
            return tried
    _put(space, other, second)
    _put(space, one, first)
    return cost


@entry(compact=True)
def climb_up(board: Board, climb: Climb, space: ClimbSpace, stop: Bytes) -> None:
    """Put the cheapest guess that was met in `space.best`. It is a draw, unless another is cheaper."""
    _lay_out(board, climb, space)
    space.counts[0], least = board.places, _NO_COST
    for start in range(climb.starts):
        _take(space, climb.draws[start])
        cost = _cost(board, climb, space)
        if cost < least:
            least = cost
            _note_best(space)
    _take(space, space.best)
    cost, failures = least, 0
    for index in range(climb.tries):
        if least <= 0 or is_set(stop):  # every draw has a part of its own, or as good as that
            break
        word = random_word(climb.key, index)
        if failures < climb.patience:
            before, cost = cost, _try_step(board, climb, space, word, cost)
            failures = 0 if cost < before else failures + 1
        else:
            _take(space, climb.draws[below(word, 0, len(climb.draws))])
            cost, failures = _cost(board, climb, space), 0
        if cost < least:
            least = cost
            _note_best(space)


# The costs are those of the rule `expected-guesses`, in 256ths of a bit.
_SIZES = np.arange(MAX_DRAWS + 1)
_COSTS = np.rint(256 * _SIZES * np.log2(_SIZES.clip(1))).astype(np.int32)
_STEPS, _WIN = np.diff(_COSTS), 256 * WIN_BITS["expected-guesses"]

_DRAWS_A_GUESS = 256  # each guess is charged for so many more, since a few draws need no endless search


def climbed(board: Board, draws: Bytes, effort: Effort, key: int, stop: Stop, *, consistent: bool) -> Bytes:
    """The pegs of the guess."""
    if len(draws) <= 2:
        return draws[0]  # type: ignore[no-any-return]
    guesses = max(1, effort.pairs // (len(draws) + _DRAWS_A_GUESS))
    starts = min(len(draws), guesses if consistent else 1 + guesses * 2 // 5)
    tries, blocks = 0 if consistent else guesses - starts, -(-len(draws) // LANES)
    climb = Climb(draws, _COSTS, _STEPS, _WIN, key, starts, tries, board.places * board.colours)
    planes = aligned(blocks * (board.places + board.colours), np.uint8)
    planes.fill(0)
    counts, guess, best = (np.zeros(size, np.uint8) for size in (board.colours, board.places, board.places))
    keys, sizes = np.zeros(blocks * LANES, np.uint8), np.zeros(TALLIES * KEYS, np.uint32)
    climb_up(board, climb, ClimbSpace(planes, keys, sizes, counts, guess, best), stop.flag)
    return best
