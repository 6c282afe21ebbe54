"""Counting the candidates by colour multiset, and from that, bounding the cost of a multiset's guesses."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import generic, inline
from ....model.rules import MINIMAX
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_int, blocks_for
from ....simd.lanes import Lanes, lanes, load, store, where
from ....simd.parts import RUN, carry
from .costs import RuleTerms, part_cost
from .groups import Groups

Census: TypeAlias = NDArray[np.uint16]  # rows of a multiset and up to RUN of its candidates
KIND, COUNT = range(2)


@generic
def take_census(rule: RuleTerms, members: CodeList, groups: Groups) -> Int:
    """Fill `groups.census` from `groups.kinds`, and return its rows."""
    kinds, counts, census = groups.kinds[: len(members)], groups.counts, groups.census
    for kind in kinds:
        counts[kind] += 1
    rows = 0
    for kind in kinds:
        count = min(as_int(counts[kind]), RUN)
        census[rows, KIND], census[rows, COUNT] = kind, count
        counts[kind] -= count
        rows += count > 0
    return rows


@generic
def size_groups(
    rule: RuleTerms,
    tables: GameTables,
    table: Bytes,
    census: Census,
    block: int,
    sizes: Ints,
    scratch: Scratch,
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
def bound_groups(tables: GameTables, rule: RuleTerms, groups: Groups) -> None:
    """Fill `groups.floors` from `groups.sizes`. Every rule's cost is convex, so an even split is cheapest."""
    total = lanes(0, np.float32)
    for shared in range(tables.places + 1):
        floor = even_split(
            rule, lanes(load(groups.sizes, shared), np.float32), min(shared + 1, tables.places)
        )
        total = max(total, floor) if rule.kind == MINIMAX else total + floor
        store(groups.floors, shared, floor)
    store(groups.floors, tables.places + 1, total)


@generic
def even_split(rule: RuleTerms, size: Lanes, parts: int) -> Lanes:
    small = lanes(lanes((size + 0.5) * (1 / parts), np.int32), np.float32)
    larger = size - small * parts
    if rule.kind == MINIMAX:
        return small + (larger > 0)
    return part_cost(rule.kind, small + 1) * larger - part_cost(rule.kind, small) * (larger - parts)
