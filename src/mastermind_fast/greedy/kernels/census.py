"""Counting the candidates by colour multiset, and from that, bounding the cost of a multiset's guesses."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels.arrays import Bytes, GameTables, Ints, Scratch, as_int, blocks_for
from ...kernels.jit import inline
from ...kernels.lanes import lanes, load, store, where
from ...kernels.parts import RUN, carry
from ...rules import MINIMAX
from .costs import part_cost
from .groups import Groups

Census: TypeAlias = NDArray[np.uint16]  # rows of a multiset and up to RUN of its candidates
KIND, COUNT = range(2)


@inline
def take_census(kinds: NDArray[np.uint16], counts: Ints, census: Census) -> int:
    """Fill `census` from the candidates' multisets, and return its rows. `counts` starts and ends zero."""
    for kind in kinds:
        counts[kind] += 1
    rows = 0
    for kind in kinds:
        count = min(as_int(counts[kind]), RUN)
        census[rows, KIND], census[rows, COUNT] = kind, count
        counts[kind] -= count
        rows += count > 0
    return rows


@inline
def size_groups(
    tables: GameTables, table: Bytes, census: Census, block: int, sizes: Ints, scratch: Scratch
) -> None:
    """Fill a row of `sizes` for each sum, for a block of multisets. `table` is `Multisets.shared`."""
    start = 0
    while start < len(census):
        stop, run = start, 0
        while stop < len(census) and run + census[stop, COUNT] <= RUN:
            stop, run = stop + 1, run + census[stop, COUNT]
        for shared in range(0, tables.places + 1, 3):
            a = b = c = lanes(0, np.uint8)
            for row in range(start, stop):
                sums = load(table, census[row, KIND] * blocks_for(len(table)) + block)
                count = lanes(census[row, COUNT], np.uint8)
                a += where(sums == shared, count, 0)
                b += where(sums == shared + 1, count, 0)
                c += where(sums == shared + 2, count, 0)
            store(scratch.tallies, shared, a)
            store(scratch.tallies, shared + 1, b)
            store(scratch.tallies, shared + 2, c)
        carry(scratch.tallies, sizes, 0, tables.places + 1, start == 0)
        start = stop


@inline
def bound_groups(tables: GameTables, kind: int, groups: Groups) -> None:
    """Fill `groups.floors` from `groups.sizes`."""
    total = lanes(0, np.float32)
    for shared in range(tables.places + 1):
        # Every rule's cost is convex, so an even split is the cheapest.
        max_parts = min(shared + 1, tables.places)
        size = lanes(load(groups.sizes, shared), np.float32)
        small = lanes(lanes((size + 0.5) * (1 / max_parts), np.int32), np.float32)
        larger = size - small * max_parts
        if kind == MINIMAX:
            floor = small + (larger > 0)
            total = max(total, floor)
        else:
            floor = part_cost(kind, small + 1) * larger - part_cost(kind, small) * (larger - max_parts)
            total += floor
        store(groups.floors, shared, floor)
    store(groups.floors, tables.places + 1, total)
