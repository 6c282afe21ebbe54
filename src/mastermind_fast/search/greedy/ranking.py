"""The part sizes of many guesses, from numpy or from the kernels, and a ranking by them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...model.numbering import Codes, pieces
from ...model.problem import Position, Problem
from ...model.rules import Rule
from ...model.scorings.scoring import FeedbackIds
from ...model.spec import GameSpec
from ...runtime.stop import Stop
from .measures import Longs, checked_costs, exact_costs

MAX_LEADERS = 1000  # the longest ranking for `leaders`, which sorts each new one in among the others

_PAIRS_A_CALL = 1 << 29  # some hundredths of a second
_SIZES_A_CALL = 1 << 18
_BLOCK = 64  # the guesses that a kernel takes at once
_TWINS_FROM = 1 << 22  # pairs; a smaller scan is quicker than finding what it could skip


def part_sizes(
    problem: Problem, position: Position, guesses: Codes, stop: Stop, *, by_mass: bool
) -> Iterator[Longs]:
    """A row of part sizes, or masses, for each of `guesses`, which ascend, some rows at a time."""
    spec, by_mass = problem.spec, by_mass and problem.spec.weights is not None
    if problem.in_numpy:
        weights = spec.weight_of[position.members] if by_mass else None
        sizes = partial(masses_in_numpy, spec, position.members, weights)
    else:
        from .compiled import part_sizer

        sizes = partial(part_sizer(spec, position.members, by_mass, stop))
    step = _BLOCK * (1 + min(_SIZES_A_CALL // len(spec.scoring), _PAIRS_A_CALL // len(position)) // _BLOCK)
    for start in range(0, len(guesses), step):
        if stop:
            return
        yield sizes(guesses[start : start + step])


def masses_in_numpy(
    spec: GameSpec, members: NDArray[np.uint32], weights: Longs | None, guesses: Codes
) -> Longs:
    """A row for each guess: the masses of its parts, or with no `weights` their sizes."""
    table, done = np.empty((len(guesses), len(spec.scoring)), np.int64), 0
    for ids in _scores(spec, guesses, members):
        some, done = table[done : done + len(ids)], done + len(ids)
        cells = ids + np.arange(0, some.size, len(spec.scoring))[:, None]
        tiled = None if weights is None else np.tile(weights, len(ids))  # a mass is exact as a float
        some[:] = np.bincount(cells.ravel(), tiled, some.size).reshape(some.shape)
    return table


def _scores(spec: GameSpec, guesses: Codes, members: NDArray[np.uint32]) -> Iterator[FeedbackIds]:
    """The feedback ids of a few guesses at a time, against the candidates. Scoring wants longer runs."""
    for run in pieces(len(guesses), 1 + len(members) // 16):
        if spec.is_small:
            rows = run if len(guesses) == len(spec) else guesses[run]
            ids = spec.matrix[rows].take(members, axis=1)
        else:
            ids = spec.scoring.table(spec.codebook.planes(guesses[run]), spec.codebook.planes(members))
        yield from (ids[few] for few in pieces(len(ids), 8 * len(members)))


def twins_at(problem: Problem, position: Position) -> Codes:
    """For each code, a code no higher that splits the candidates alike and is one just when it is."""
    if problem.in_numpy or len(position) * len(problem.spec) < _TWINS_FROM:
        return np.arange(len(problem.spec))
    from .compiled import twins_of

    return twins_of(problem, position)


def ranked(problem: Problem, position: Position, rule: Rule, top: int | None, stop: Stop) -> Codes:
    """The best guesses by a rule that measures parts, of those that can win or split."""
    guesses = problem.allowed(position)
    twins = twins_at(problem, position)[guesses]
    distinct, columns = guesses[twins == guesses], []
    for masses in part_sizes(problem, position, distinct, stop, by_mass=True):
        if stop:
            break
        useful = (masses[:, -1] > 0) | (masses.max(axis=1) < masses[0].sum())
        if callable(rule):
            columns.append((checked_costs(rule, masses, useful), -masses[:, -1], useful))
        else:
            columns.append((*exact_costs(problem.spec, rule, masses), useful))
    if stop:
        return guesses[:1]
    rows = np.searchsorted(distinct, twins) if len(distinct) < len(guesses) else slice(None)
    costs, ties, useful = (np.concatenate(column)[rows] for column in zip(*columns, strict=True))
    if top is not None and top < np.count_nonzero(useful):
        useful &= costs <= np.partition(costs[useful], top - 1)[top - 1]
    return np.take(guesses[useful], np.lexsort((ties[useful], costs[useful]))[:top])
