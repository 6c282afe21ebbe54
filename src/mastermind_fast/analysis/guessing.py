"""The next guess: of one game on any board, or of many games at once."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..candidates import counting
from ..candidates.batches import first_alike
from ..exports import public
from ..game import Game, spec_of
from ..model.hard_mode import check_hard
from ..model.history import History, Row, parse_history
from ..model.numbering import Codes
from ..model.problem import Problem, check_seed, rule_for, set_problem
from ..model.rules import SAMPLED, Rule, check_any_rule
from ..model.unlisted import admit
from ..runtime.pool import count_workers, run_all
from ..runtime.stop import Stop
from ..search.greedy.builder import choose, guesses_scanned
from ..search.greedy.tasks import JobKind, first_guesses

# One guess, on any board.


@public
def suggest(
    game: Game,
    history: History = (),
    rule: Rule | None = None,
    *,
    consistent: bool = False,
    hard: bool = False,
    seed: int = 0,
) -> str:
    """The text of the guess to play next, on a board of any size.

    Args:
        game: The game.
        history: The (guess, feedback) pairs so far, from the game's start. A word need not be listed.
        rule: One of `solve`, or "sampled". By default that on a large game, and else "expected-guesses".
        consistent: Guess only candidates.
        hard: Keep to Wordle's hard mode.
        seed: For the rules "random" and "sampled".

    >>> mm.suggest(mm.Game(), [("1122", (1, 0))], "minimax")
    '1344'
    """
    spec, history = admit(spec_of(game), history)
    rule, seed = rule_for(spec, rule), check_seed(seed)
    if rule != SAMPLED:
        problem, position = set_problem(spec, history, consistent=consistent, hard=hard)
        return spec.codebook.text(choose(problem, position, rule, seed))
    from ..search.sampling.drawing import NONE_FOUND
    from ..search.sampling.rule import Sampled

    player = Sampled(spec, seed, checks.flag(consistent, "consistent"), check_hard(spec, hard))
    guess, draws = player.choose(parse_history(spec, history))
    if not draws.fit:
        logging.getLogger("mastermind_fast").warning(f"The guess splits codes that nearly fit: {NONE_FOUND}.")
    return spec.codebook.text(guess)


# A rule's next guess for many games at once.

_MASK_BYTES = 1 << 23  # of the games whose candidates are listed at a time
_TASK_PAIRS = 1 << 28  # of a guess and a candidate: some milliseconds
_LOOKUP_FROM = 1 << 18  # pairs; a smaller position is solved in the time that it takes to look it up
_SYMMETRY_FROM = 1 << 25  # pairs from which a position gains more by its history than by sharing a task


class _Group(NamedTuple):
    """The positions of one task, and the game of each."""

    problem: Problem
    games: Codes
    sizes: Codes
    members: NDArray[np.uint32]  # the candidates, end to end


@public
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
    """For each game of a batch, the number of the guess that `suggest` gives, or -1 where no code fits.

    Args:
        game: The game.
        guesses, feedback_ids: The turns so far, as two (games, turns) arrays padded with -1.
        rule, consistent, hard, seed: As in `suggest`.
        workers: How many threads to use; by default all.

    >>> mm.best_guesses(mm.Game(), [[-1], [7]], [[-1], [5]])
    array([ 7, 93])
    """
    spec, rule, seed = spec_of(game), check_any_rule(rule), check_seed(seed)
    if rule != SAMPLED:
        spec.codebook.check_listable()
    consistent = checks.flag(consistent, "consistent")
    problem = Problem(spec, (), (), consistent, False, check_hard(spec, hard) and not consistent)
    codes, ids = spec.checked_batch(guesses, feedback_ids)
    return next_guesses(problem, codes, ids, rule, seed, count_workers(workers, None))


def next_guesses(problem: Problem, codes: Codes, ids: Codes, rule: Rule, seed: int, workers: int) -> Codes:
    """`best_guesses`, for a batch that is already checked."""
    if rule == SAMPLED:
        from ..search.sampling.rule import Sampled

        return Sampled(problem.spec, seed, problem.consistent, problem.hard).choose_many(codes, ids, workers)
    counts, leads = counting.count_many(problem.spec, codes, ids, workers), first_alike(codes, ids)
    distinct = np.flatnonzero((leads == np.arange(len(leads))) & (counts > 0))
    total, largest = int(counts[distinct].sum()), int(counts.max(initial=0))
    problem = JobKind("grow", problem, rule).assigned(len(distinct), total, largest)

    def guess(group: _Group, stop: Stop) -> NDArray[np.int32]:
        return first_guesses(group.problem, rule, seed, group.members, group.sizes, stop)

    best, groups = np.full(len(codes), -1), _groups(problem, codes, ids, counts, distinct, leads, workers)
    brief = JobKind("grow", problem, rule).is_brief(total)
    with closing(run_all(guess, groups, workers, brief)) as results:
        for group, found in results:
            best[group.games] = found
    return best[leads[leads]]


def _groups(
    problem: Problem, codes: Codes, ids: Codes, counts: Codes, games: Codes, leads: Codes, workers: int
) -> Iterator[_Group]:
    """The tasks for `games`. A game with the candidates of an earlier one gets that one in `leads`."""
    seen: dict[bytes, int] = {}
    scanned = guesses_scanned(problem)
    step = 1 + _MASK_BYTES // len(problem.spec)
    for some in (games[start : start + step] for start in range(0, len(games), step)):
        places = np.flatnonzero(counting.mask_many(problem.spec, codes[some], ids[some], workers))
        members, sizes = (places % len(problem.spec)).astype(np.uint32), counts[some]
        ends, shared = sizes.cumsum(), np.ones(len(some), np.bool_)
        for at in np.flatnonzero((sizes * scanned >= _LOOKUP_FROM) | problem.hard).tolist():
            index, own = int(some[at]), members[ends[at] - sizes[at] : ends[at]]
            if not problem.hard:
                leads[index] = seen.setdefault(hashlib.sha256(own.data).digest(), index)
            if leads[index] != index:
                shared[at] = False
            elif problem.hard or (
                len(own) * scanned >= _SYMMETRY_FROM and problem.spec.secrets_keep_symmetry
            ):
                shared[at], one = False, slice(at, at + 1)
                yield _Group(_after(problem, codes[index], ids[index]), some[one], sizes[one], own)
        yield from _cut(_Group(problem, some[shared], sizes[shared], members[shared.repeat(sizes)]))


def _after(problem: Problem, codes: Codes, ids: Codes) -> Problem:
    """A history matters only for hard mode and for symmetry, so most positions do without."""
    history = tuple(row for row in map(Row, codes.tolist(), ids.tolist()) if row.guess >= 0)
    return replace(problem, history=history, secrets_symmetric=problem.spec.secrets_keep_symmetry)


def _cut(group: _Group) -> Iterator[_Group]:
    """Into tasks of about _TASK_PAIRS."""
    ends = group.sizes.cumsum()
    cuts = np.flatnonzero(np.diff(ends * guesses_scanned(group.problem) // _TASK_PAIRS)) + 1
    runs = np.split(group.games, cuts), np.split(group.sizes, cuts), np.split(group.members, ends[cuts - 1])
    return (_Group(group.problem, *run) for run in zip(*runs, strict=True) if len(run[0]))
