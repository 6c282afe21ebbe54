"""Part sizes and costs as numpy arrays, for rankings and for a user's own rule."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import MastermindError, quote
from ...model.numbering import Codes
from ...model.problem import Position, Problem
from ...model.rules import Measure, Rule
from ...runtime.stop import Stop
from ...simd.lanes import LANES
from ...simd.parts import size_table
from ...simd.tables import lowest_twins, new_scratch, padded_to_blocks, symmetries_of, tables_of
from .scans.costs import add_part
from .scans.mass_costs import cost_table, mass_table
from .terms import mass_terms, rule_terms

_PAIRS_A_CALL = 1 << 29  # some hundredths of a second
_SIZES_A_CALL = 1 << 18
_TWINS_FROM = 1 << 22  # pairs; a smaller scan is quicker than finding what it could skip


def part_sizes(
    problem: Problem, position: Position, guesses: Codes, stop: Stop, *, by_mass: bool
) -> Iterator[NDArray[np.int64]]:
    """A row of part sizes, or masses, for each of `guesses`, which ascend, some rows at a time."""
    spec = problem.spec
    tables, scratch = tables_of(spec), new_scratch(spec, len(position), stop.flag)
    listed = tables.codes if len(guesses) == len(spec) else padded_to_blocks(guesses.astype(np.uint32))
    step = LANES * (1 + min(_SIZES_A_CALL // len(spec.scoring), _PAIRS_A_CALL // len(position)) // LANES)
    for start in range(0, len(guesses), step):
        if stop:
            return
        table = np.zeros((min(step, len(guesses) - start), len(spec.scoring)), np.int64)
        if by_mass and spec.weights is not None:
            mass_table(tables, spec.weight_of, position.members, listed[start:], table, scratch)
        else:
            size_table(tables, position.members, listed[start:], table, scratch)
        yield table


def twins_at(problem: Problem, position: Position) -> Codes:
    """For each code, a code no higher that splits the candidates alike and is one just when it is."""
    spec = problem.spec
    if len(position) * len(spec) < _TWINS_FROM:
        return np.arange(len(spec))
    path = problem.path(position)[: len(problem.history) + len(position.rows)]
    return lowest_twins(spec, symmetries_of(spec, problem.secrets_symmetric), path, position.members)


def ranked(problem: Problem, position: Position, rule: Rule, top: int | None, stop: Stop) -> Codes:
    """The best guesses by a rule that measures parts, of those that can win or split."""
    guesses = problem.allowed(position)
    twins = twins_at(problem, position)[guesses]
    distinct = guesses[twins == guesses]
    keys_of, columns = _sort_keys(problem, rule), []
    for masses in part_sizes(problem, position, distinct, stop, by_mass=True):
        if stop:
            break
        useful = (masses[:, -1] > 0) | (np.count_nonzero(masses, axis=1) > 1)
        columns.append((*keys_of(masses, useful), useful))
    if stop:
        return guesses[:1]
    rows = np.searchsorted(distinct, twins) if len(distinct) < len(guesses) else slice(None)
    costs, ties, useful = (np.concatenate(column)[rows] for column in zip(*columns, strict=True))
    if top is not None and top < np.count_nonzero(useful):
        useful &= costs <= np.partition(costs[useful], top - 1)[top - 1]
    return np.take(guesses[useful], np.lexsort((ties[useful], costs[useful]))[:top])


def _sort_keys(problem: Problem, rule: Rule) -> Callable[[NDArray[np.int64], NDArray[np.bool_]], Any]:
    """From rows of masses to their costs, and to what settles ties between those."""
    if callable(rule) or problem.spec.weights is None:
        measure = rule if callable(rule) else measure_of(problem, rule)
        return lambda masses, useful: (checked_costs(measure, masses, useful), -masses[:, -1])
    terms = mass_terms(problem, rule, 0, 0)

    def exact(masses: NDArray[np.int64], _: object) -> NDArray[np.int64]:
        cost_table(terms, masses, words := np.empty((len(masses), 2), np.int64))
        return words.T

    return exact


def measure_of(problem: Problem, rule: str) -> Measure:
    """A built-in rule for a game with no weights, in the form of a user's own."""
    terms = rule_terms(problem, rule)
    add = partial(add_part, terms)
    return lambda sizes: reduce(add, sizes.T[sizes.any(axis=0)], 0) - terms.win_bonus * sizes[:, -1]


def checked_costs(
    measure: Measure, sizes: NDArray[np.int64], useful: NDArray[np.bool_]
) -> NDArray[np.number]:
    costs = np.asarray(measure(sizes))
    if costs.shape != useful.shape or costs.dtype.kind not in "biuf":
        raise MastermindError(
            f"a rule must return one number for each of its {len(useful)} rows of part sizes, "
            f"not an array of {costs.dtype} with the shape {costs.shape}"
        )
    if (broken := np.isnan(costs) & useful).any():
        raise MastermindError(f"the rule returned NaN for the part sizes {quote(sizes[broken][0].tolist())}")
    return costs
