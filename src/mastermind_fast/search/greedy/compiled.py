"""Calling the kernels. Only a job that is too large for numpy imports this."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.numbering import Codes
from ...model.problem import Position, Problem
from ...model.rules import UNMEASURED
from ...model.spec import SMALL, GameSpec
from ...model.tree import COLUMNS, Tree
from ...runtime.stop import Stop
from ...simd.arrays import CodeList
from ...simd.lanes import LANES
from ...simd.parts import size_table
from ...simd.tables import (
    MAX_MULTISETS,
    aligned,
    lowest_twins,
    multisets_of,
    multisets_pay,
    new_scratch,
    padded_to_blocks,
    sorting_orders,
    symmetries_of,
    tables_of,
)
from .measures import Longs
from .scans.groups import COLOURS, Groups
from .scans.grow import grow
from .scans.mass_costs import mass_table
from .shortcuts import shortcut_for
from .terms import mass_terms, rule_terms


def grow_sets(
    problem: Problem,
    rule: str,
    seed: int,
    first: Position,
    members: CodeList,
    sizes: Codes,
    feedbacks: Codes | int,
    descend: bool,
    stop: Stop,
) -> Tree:
    """The trees of sets of candidates that lie end to end, and have the turns of `first` behind them."""
    spec = problem.spec
    path = problem.path(first, spec.max_depth(len(members)))
    pending = np.empty((min(len(path) * len(spec.scoring), len(members)) + len(sizes), 4), np.int32)
    ends, depth = sizes.cumsum(), len(problem.history) + len(first.rows)
    for column, values in zip(
        pending[: len(sizes)][::-1].T, (ends - sizes, ends, feedbacks, depth), strict=True
    ):
        column[:] = values

    by_multiset = rule not in UNMEASURED and not problem.consistent and multisets_pay(spec)
    # Each node wins or splits, but for those of the opening.
    tree = np.empty(
        ((2 + len(problem.opening)) * len(members) if descend else len(pending), COLUMNS), np.int32
    )
    groups = new_groups(spec, len(members))
    if spec.weights is None:
        terms: Any = rule_terms(problem, rule, seed)
    else:
        terms = mass_terms(problem, rule, seed, len(members))
        members = spec.heaviest_first(members, sizes)
    is_batch = len(sizes) > 1 and not descend  # many games read the same scores again and again
    rows = grow(
        tables_of(spec, SMALL if is_batch else 0),
        multisets_of(spec) if by_multiset else None,
        shortcut_for(problem, len(members), groups),
        symmetries_of(spec, problem.secrets_symmetric),
        terms,
        members,
        pending,
        len(sizes),
        path,
        len(problem.history) + len(problem.opening),
        descend,
        tree,
        groups,
        new_scratch(spec, len(members), stop.flag),
    )
    return tree[:rows].copy()


def new_groups(spec: GameSpec, candidates: int) -> Groups:
    return Groups(
        sizes=aligned(spec.pegs + 1, np.int32),
        floors=aligned(spec.pegs + 2, np.float32),
        census=np.empty((candidates, 2), np.uint16),
        counts=np.zeros(MAX_MULTISETS, np.int32),
        kinds=np.empty(candidates, np.uint16),
        members=np.zeros(candidates + 3, np.uint32),
        ends=np.empty(spec.pegs + 1, np.int32),
        slices=np.empty(((candidates // 8 + spec.pegs + 4) * spec.pegs, COLOURS), np.uint8),
        sums=np.empty(candidates + LANES, np.uint8),
        order=np.empty(spec.pegs + 1, np.uint8),
    )


def part_sizer(spec: GameSpec, members: CodeList, by_mass: bool, stop: Stop) -> Callable[[Codes], Longs]:
    """From ascending guesses to a row of part sizes, or masses, for each."""
    tables, scratch = tables_of(spec), new_scratch(spec, len(members), stop.flag)

    def sizes(guesses: Codes) -> Longs:
        are_first = guesses[-1] == len(guesses) - 1  # then the tables hold their blocks
        listed = tables.codes if are_first else padded_to_blocks(guesses.astype(np.uint32))
        table = np.zeros((len(guesses), len(spec.scoring)), np.int64)
        if by_mass:
            mass_table(tables, spec.weight_of, members, listed, table, scratch)
        else:
            size_table(tables, members, listed, table, scratch)
        return table

    return sizes


def twins_of(problem: Problem, position: Position) -> Codes:
    spec, path = problem.spec, problem.path(position)[: len(problem.history) + len(position.rows)]
    return lowest_twins(spec, symmetries_of(spec, problem.secrets_symmetric), path, position.members)


def distinct_openers(problem: Problem, root: Position) -> Codes:
    """The lowest first guess of each kind."""
    symmetries = symmetries_of(problem.spec, problem.secrets_symmetric, sorting_orders(problem.spec))
    return np.unique(lowest_twins(problem.spec, symmetries, problem.path(root), root.members))
