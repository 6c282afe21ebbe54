"""A rule's next guess for many games at once."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..batch.spreading import first_alike
from ..game import Game, spec_of
from ..games.hard_mode import check_hard
from ..games.history import Row
from ..games.numbering import Codes
from ..games.problem import Position, Problem, check_seed
from ..greedy.brief import brevity
from ..greedy.tasks import GrowTask, grow_trees
from ..rules import Rule, check_rule
from ..runtime.pool import run_all
from ..runtime.stop import Stop
from ..tree import GUESS, Tree

_MASK_BYTES = 1 << 23  # of the games whose candidates are listed at a time
_TASK_PAIRS = 1 << 27  # of a guess and a candidate: some milliseconds
_SYMMETRY_FROM = 1 << 25  # pairs from which a position gains more by its history than by sharing a task


class _Group(NamedTuple):
    """The positions of one task, and the game of each."""

    problem: Problem
    games: list[int]
    positions: list[Position]


def best_guesses(
    game: Game,
    guesses: ArrayLike,
    feedback_ids: ArrayLike,
    rule: Rule = "minimax",
    *,
    consistent: bool = False,
    hard: bool = False,
    seed: int = 0,
    workers: int | None = None,
) -> Codes:
    """For each game, the guess that `solve` opens with after its turns, or -1 where no code fits.

    The games are two (games, turns) arrays padded with -1.
    """
    spec, rule, seed = spec_of(game), check_rule(rule), check_seed(seed)
    spec.codebook.check_listable()
    consistent = checks.flag(consistent, "consistent")
    problem = Problem(spec, (), (), consistent, False, check_hard(spec, hard) and not consistent)
    codes, ids = spec.codebook.checked(guesses, -1), spec.checked_ids(feedback_ids, -1)
    counts = game.count_candidates(codes, ids)
    leads = first_alike(codes.copy(), ids.copy())  # the kernel takes only fresh, contiguous arrays
    distinct = np.flatnonzero((leads == np.arange(len(leads))) & (counts > 0))
    positions = _positions(game, codes, ids, distinct)
    groups = _groups(problem, positions if problem.hard else _new_ones(positions, leads), codes, ids)

    def guess(group: _Group, stop: Stop) -> list[Tree]:
        return grow_trees(GrowTask(group.problem, rule, seed, group.positions, descend=False), stop)

    best = np.full(len(codes), -1)
    with (
        brevity("guess", problem, rule, int(counts[distinct].sum())) as brief,
        closing(run_all(guess, groups, workers, brief)) as results,
    ):
        for group, trees in results:
            best[group.games] = np.concatenate(trees)[:, GUESS]
    return best[leads[leads]]


def _positions(game: Game, codes: Codes, ids: Codes, games: Codes) -> Iterator[tuple[int, Position]]:
    step = 1 + _MASK_BYTES // len(game)
    for start in range(0, len(games), step):
        some = games[start : start + step]
        for index, fits in zip(some.tolist(), game.candidate_mask(codes[some], ids[some]), strict=True):
            yield index, Position(fits.nonzero()[0].astype(np.uint32))


def _new_ones(positions: Iterator[tuple[int, Position]], leads: Codes) -> Iterator[tuple[int, Position]]:
    """Drop each game with the candidates of an earlier one, and note that one in `leads`."""
    seen: dict[bytes, int] = {}
    for index, position in positions:
        leads[index] = lead = seen.setdefault(hashlib.sha256(position.members.data).digest(), index)
        if lead == index:
            yield index, position


def _groups(
    problem: Problem, positions: Iterator[tuple[int, Position]], codes: Codes, ids: Codes
) -> Iterator[_Group]:
    """A history matters only for hard mode and for symmetry, so most positions can do without."""
    spec, group, pairs = problem.spec, _Group(problem, [], []), 0
    for index, position in positions:
        own_pairs = len(position) * len(spec)
        if problem.hard or own_pairs >= _SYMMETRY_FROM:
            turns = map(Row, codes[index].tolist(), ids[index].tolist())
            history = tuple(row for row in turns if row.guess >= 0)
            yield _Group(
                replace(problem, history=history, whole=spec.secrets_keep_symmetry), [index], [position]
            )
            continue
        group.games.append(index)
        group.positions.append(position)
        pairs += own_pairs
        if pairs >= _TASK_PAIRS:
            yield group
            group, pairs = _Group(problem, [], []), 0
    if group.games:
        yield group
