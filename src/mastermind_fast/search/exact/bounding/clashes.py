"""Weighted floors for a block of guesses at once, in lanes of 16 bits.

A candidate's *rank* is the number of heavier ones in its part. At best, rank 0 is found by the next guess,
ranks 1 to `max_parts` *clash* and need one more, and higher ranks are *late* and need two more. Each weight
is rounded down to whole steps, so the sum of what they pay is still a floor.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import inline, kernel
from ....simd.arrays import Bytes, CodeList, GameTables, Scratch
from ....simd.lanes import LANES, Lanes, bits, count_up, lanes, load, look_up, store, where
from ....simd.parts import RUN, is_every_code, planes_of, score_block, stored_block
from .floors import price

MOST_STEPS = 7000  # four candidates add eight times this at most, and then a sum is clipped to it

# What a rank will pay beyond its floor, in 64ths of a guess: by rank up to 15, and more for each 16 after.
_BY_RANK = 18 * np.log2(np.arange(1, 257).clip(2) / 2)
CROWDING = np.array([_BY_RANK[:16], (_BY_RANK[7::16] - _BY_RANK[15]).clip(0)]).astype(np.uint8)


class Steps(NamedTuple):
    """One thread's working space. Only the RUN heaviest candidates pay, which again leaves a floor."""

    clashing: NDArray[np.uint16]  # by candidate
    late: NDArray[np.uint16]
    outsider: NDArray[np.uint16]  # one number: what a guess loses if it cannot win at once
    credits: NDArray[np.uint16]  # by code: how much less a candidate loses; zero between uses
    block: NDArray[np.uint16]  # the credits of one block
    ranks: Bytes  # a row for each candidate


class Scale(NamedTuple):
    """A sum of steps stands for the cost `zero` + (sum << `shift`). At `limit` it has reached the cutoff."""

    zero: int
    shift: int
    limit: int


@kernel(compact=True)
def set_steps(
    steps: Steps,
    weight_of: NDArray[np.int64],
    objective: int,
    members: CodeList,
    mass: int,
    guesses_left: int,
    cutoff: int,
) -> Scale:
    second, heaviest, shift = price(objective, guesses_left - 1), weight_of[members[0]], 0
    zero = mass * price(objective, guesses_left) + (mass - heaviest) * second
    span = max(0, min(cutoff - zero, 3 * mass + 1))  # no sum stands for more than 3 * mass
    while span >> shift >= MOST_STEPS:
        shift += 1
    steps.outsider[0] = outsider = min(heaviest * second >> shift, MOST_STEPS)
    for index, secret in enumerate(members):
        steps.credits[secret] = outsider - min((heaviest - weight_of[secret]) * second >> shift, MOST_STEPS)
        if index < RUN:  # to need more guesses than are left is to reach any cutoff
            paid = min(weight_of[secret] >> shift, MOST_STEPS)
            steps.clashing[index] = (
                paid * price(objective, guesses_left - 2) if guesses_left > 2 else MOST_STEPS
            )
            steps.late[index] = paid * price(objective, guesses_left - 3) if guesses_left > 3 else MOST_STEPS
    return Scale(zero, shift, (span + (1 << shift) - 1) >> shift)


@inline
def take_back_credits(steps: Steps, members: CodeList) -> None:
    for secret in members:
        steps.credits[secret] = 0


@inline
def sum_steps(
    steps: Steps,
    tables: GameTables,
    members: CodeList,
    guesses: CodeList,
    block: int,
    max_parts: int,
    limit: int,
    scratch: Scratch,
) -> Lanes:
    """The steps of each guess of a block. Unless they all reach `limit`, the ranks are left in `steps`."""
    if is_every_code(tables, guesses):
        store(steps.block, 0, steps.outsider[0] - load(steps.credits, block))
    else:
        for lane in range(LANES):
            steps.block[lane] = steps.outsider[0] - steps.credits[guesses[block * LANES + lane]]
    if bits(load(steps.block, 0) < limit):
        add_clashes(steps, tables, members, guesses, block, min(max_parts, RUN), limit, scratch)
    return load(steps.block, 0)


@kernel
def add_clashes(
    steps: Steps,
    tables: GameTables,
    members: CodeList,
    guesses: CodeList,
    block: int,
    max_parts: int,
    limit: int,
    scratch: Scratch,
) -> None:
    """Add to `steps.block`. Four candidates at a time are compared with all that are heavier."""
    is_stored = len(tables.matrix) and is_every_code(tables, guesses)
    planes = scratch.planes if is_stored else planes_of(tables, guesses, block, scratch)[0]
    values, sums, count, none = (
        scratch.values,
        load(steps.block, 0),
        min(len(members), RUN),
        lanes(0, np.uint8),
    )
    for first in range(0, count, 4):
        for index in range(first, min(first + 4, count)):
            secret = members[index]
            ids = stored_block(tables, block, secret) if is_stored else score_block(tables, planes, secret)
            store(values, index, ids)
        a, b, c, d = (
            load(values, first),
            load(values, first + 1),
            load(values, first + 2),
            load(values, first + 3),
        )
        rank_a, rank_b, rank_c = none, count_up(none, b == a), count_up(count_up(none, c == a), c == b)
        rank_d = count_up(count_up(count_up(none, d == a), d == b), d == c)
        for heavier in range(first):
            ids = load(values, heavier)
            rank_a, rank_b = count_up(rank_a, a == ids), count_up(rank_b, b == ids)
            rank_c, rank_d = count_up(rank_c, c == ids), count_up(rank_d, d == ids)
        for offset, rank in enumerate((rank_a, rank_b, rank_c, rank_d)):
            store(steps.ranks, first + offset, rank)
        for index in range(first, min(first + 4, count)):
            rank = load(steps.ranks, index)
            sums += where(rank == 0, lanes(0, np.uint16), steps.clashing[index])
            if index > max_parts:
                sums += where(rank <= max_parts, lanes(0, np.uint16), steps.late[index])
        sums = min(sums, MOST_STEPS)
        if not bits(sums < limit):
            break
    else:
        if count == len(members):  # a guess that leaves every candidate together only leads here again
            sums = where(load(steps.ranks, count - 1) < count - 1, sums, MOST_STEPS)
    store(steps.block, 0, sums)


@inline
def crowding(steps: Steps, weight_of: NDArray[np.int64], members: CodeList) -> Lanes:
    """An estimate of what the last block's guesses will cost beyond their floors."""
    total = lanes(0, np.float32)
    for index, secret in enumerate(members[:RUN]):
        rank = load(steps.ranks, index)
        paid = look_up(CROWDING, 0, min(rank, 15)) + look_up(CROWDING, 1, rank >> 4)
        total += lanes(lanes(paid, np.int32), np.float32) * (weight_of[secret] / 64)
    return total
