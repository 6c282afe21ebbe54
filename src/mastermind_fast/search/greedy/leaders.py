"""A rule's few best guesses at a position, without sizing the parts of all the others."""

import numpy as np

from ...model.numbering import Codes
from ...model.problem import Position, Problem
from ...runtime.stop import Stop
from ...simd.tables import (
    lowest_twins,
    multisets_of,
    multisets_pay,
    new_scratch,
    padded_to_blocks,
    symmetries_of,
    tables_of,
)
from .compiled import new_groups
from .scans.by_mass import find_mass_leaders
from .scans.costs import NO_GUESS, OUTSIDER
from .scans.leaders import COST, RANK, LeaderTerms, find_leaders
from .scans.mass_costs import CODE
from .terms import mass_terms, rule_terms

# With fewer candidates, trying a guess costs less than finding its twin.
_TWINS_FROM, _MULTISET_TWINS_FROM = 1 << 10, 1 << 15


def leaders(problem: Problem, position: Position, rule: str, top: int, stop: Stop) -> Codes:
    """The `top` best guesses, the best first. If too few can win or split, others follow them."""
    spec, tables = problem.spec, tables_of(problem.spec)
    by_multiset = multisets_pay(spec) and not problem.consistent
    skip_twins = spec.weights is None and len(position) >= (
        _MULTISET_TWINS_FROM if by_multiset else _TWINS_FROM
    )
    symmetries, path = symmetries_of(spec, problem.secrets_symmetric), problem.path(position)
    twins = lowest_twins(spec, symmetries, path, position.members) if skip_twins else None
    guesses = tables.codes
    if not by_multiset and (skip_twins or problem.consistent or problem.hard):
        allowed = problem.allowed(position)
        distinct = allowed if twins is None else allowed[twins[allowed] == allowed]
        guesses = guesses if len(distinct) == len(spec) else padded_to_blocks(distinct.astype(np.uint32))
    multisets, groups = multisets_of(spec) if by_multiset else None, new_groups(spec, len(position))
    scratch = new_scratch(spec, len(position), stop.flag)
    if spec.weights is not None:
        terms, members = (
            mass_terms(problem, rule, 0, len(position), top),
            spec.heaviest_first(position.members),
        )
        find_mass_leaders(tables, multisets, symmetries, terms, members, guesses, groups, scratch)
        return terms.leaders[terms.leaders[:, CODE] >= 0, CODE]
    found = np.full((top, 2), NO_GUESS, np.int64)
    find_leaders(
        tables,
        multisets,
        symmetries,
        LeaderTerms(*rule_terms(problem, rule), found),
        position.members,
        guesses,
        path,
        skip_twins,
        groups,
        scratch,
    )
    found = found[found[:, COST] < NO_GUESS.cost]
    codes = found[:, RANK] % OUTSIDER
    if twins is None:
        return codes
    # Each of the best is the twin of a leader, since its lowest twin is better still.
    leader_of = np.full(len(spec), -1, np.int16)
    leader_of[twins[codes]] = np.arange(len(codes))
    alike = np.flatnonzero(leader_of[twins] >= 0)
    costs, ranks = found[leader_of[twins[alike]]].T
    return alike[np.lexsort((ranks >= OUTSIDER, costs))[:top]]
