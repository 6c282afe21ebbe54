"""The kernel for the cost of every guess over several boards, which `measures.board_costs` defines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.decorators import entry, inline, kernel
from ...model.numbering import Codes
from ...model.spec import GameSpec
from ...runtime.pool import count_workers, run_all, run_one
from ...runtime.stop import Stop
from ...simd.arrays import CodeList, GameTables, Ints, Scratch
from ...simd.lanes import LANES, Lanes, count_up, is_set, lanes, load, most, store, where
from ...simd.parts import RUN, log2_below, score_run
from ...simd.tables import new_scratch, padded_to_blocks, tables_of
from .measures import BIT, Longs

_TASK_PAIRS = 1 << 22  # of a guess and a candidate: some milliseconds
_LINE = 16  # lanes whose masses share a cache line. Those of all the lanes would not fit the cache.


class Boards(NamedTuple):
    """Distinct sets of candidates, end to end."""

    members: CodeList
    weights: Ints  # of each member
    starts: NDArray[np.int64]  # by board: its first member; and then the end
    units: NDArray[np.float32]  # BIT over its mass
    copies: NDArray[np.int64]  # how many boards have this set


@inline
def _cost(masses: Lanes, unit: float) -> Lanes:
    mass = lanes(masses, np.float32)
    return lanes(mass * unit * log2_below(max(mass, 1)), np.int32)


@kernel(compact=True)
def _cost_by_pairs(weights: Ints, unit: float, scratch: Scratch) -> Lanes:
    """From `scratch.values`. A part is counted at its first candidate."""
    total = lanes(0, np.int32)
    for index in range(len(weights)):
        value, earlier = load(scratch.values, index), lanes(0, np.uint8)
        for other in range(index):
            earlier = count_up(earlier, load(scratch.values, other) == value)
        wide, mass = lanes(value, np.int32), lanes(0, np.int32)
        for other in range(index, len(weights)):
            mass += where(
                lanes(load(scratch.values, other), np.int32) == wide, lanes(weights[other], np.int32), 0
            )
        total += _cost(where(lanes(earlier, np.int32) == 0, mass, 0), unit)
    return total


@kernel
def _add_masses(weights: Ints, scratch: Scratch) -> None:
    """From `scratch.values` to a row of `scratch.sizes` for each feedback id."""
    for first in range(0, LANES, _LINE):
        for index, weight in enumerate(weights):
            for lane in range(_LINE):
                scratch.sizes[scratch.values[index, first + lane], first + lane] += weight


@kernel(compact=True)
def _cost_by_id(ids: int, unit: float, scratch: Scratch) -> Lanes:
    """From `scratch.sizes`, which it clears."""
    total = lanes(0, np.int32)
    for id_ in range(ids):
        masses = load(scratch.sizes, id_)
        if most(masses):
            total += _cost(masses, unit)
            store(scratch.sizes, id_, 0)
    return total


@entry
def add_costs(
    tables: GameTables,
    boards: Boards,
    guesses: CodeList,
    blocks: tuple[int, int],
    costs: NDArray[np.int64],
    scratch: Scratch,
) -> None:
    """Add to the rows of `costs` for this range of blocks. `scratch.sizes` starts as zeros."""
    for board, unit in enumerate(boards.units):
        first, end = boards.starts[board], boards.starts[board + 1]
        are_few = end - first <= RUN and (end - first) ** 2 <= 2 * tables.feedbacks
        for block in range(blocks[0], blocks[1]):
            for start in range(first, end, RUN):
                if is_set(scratch.stop):
                    return
                stop = min(start + RUN, end)
                score_run(tables, boards.members[start:stop], guesses, block, scratch)
                if not are_few:
                    _add_masses(boards.weights[start:stop], scratch)
            if are_few:
                cost = _cost_by_pairs(boards.weights[first:end], unit, scratch)
            else:
                cost = _cost_by_id(tables.feedbacks, unit, scratch)
            store(costs, block, load(costs, block) + lanes(cost, np.int64) * boards.copies[board])


def costs_across(
    spec: GameSpec,
    members: Sequence[CodeList],
    weights: Sequence[Longs],
    copies: Sequence[int],
    guesses: Codes,
    workers: int | None,
) -> Longs:
    """For ascending guesses, and distinct sets of candidates that so many boards have."""
    packed = Boards(
        np.concatenate(members),
        np.concatenate(weights).astype(np.int32),
        np.cumsum([0, *map(len, members)], dtype=np.int64),
        np.array([BIT / some.sum() for some in weights], np.float32),
        np.array(copies, np.int64),
    )
    tables = run_one(lambda *_: tables_of(spec), None)
    listed = tables.codes if len(guesses) == len(spec) else padded_to_blocks(guesses.astype(np.uint32))
    costs, workers = np.zeros((len(listed) // LANES, LANES), np.int64), count_workers(workers, None)

    def scan(blocks: tuple[int, int], stop: Stop) -> None:
        scratch = new_scratch(spec, 0, stop.flag)
        scratch.sizes[:] = 0
        add_costs(tables, packed, listed, blocks, costs, scratch)

    tasks = min(1 + len(packed.members) * len(listed) // _TASK_PAIRS, 4 * workers)
    step = -(-len(costs) // tasks)
    ranges = ((start, min(start + step, len(costs))) for start in range(0, len(costs), step))
    for _ in run_all(scan, ranges, workers):
        pass
    return costs.ravel()[: len(guesses)]
