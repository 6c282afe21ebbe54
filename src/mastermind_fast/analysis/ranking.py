"""Ranking the guesses at one position, and the first guesses by where a rule gets from each."""

import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..candidates.counting import candidates
from ..errors import TooLargeError
from ..exports import public, short_repr
from ..game import Game, spec_of
from ..model.history import History
from ..model.numbering import Codes
from ..model.problem import Position, Problem, set_problem, state_problem
from ..model.rules import UNMEASURED, WIN_BITS, Rule, check_rule
from ..model.tree import GameTree, Tree
from ..model.unlisted import admit
from ..runtime.checkpoint import Checkpoint
from ..runtime.pool import Pool, count_workers, run_all, run_one
from ..runtime.progress import Progress, Reporter, reporter
from ..runtime.stop import Stop
from ..search.greedy.builder import Builder
from ..search.greedy.measures import checked_costs
from ..search.greedy.ranking import MAX_LEADERS, part_sizes, ranked, twins_at
from ..search.greedy.tasks import GrowTask, JobKind, grow_trees

# Ranking the guesses at one position.

MAX_RANKED = 1 << 22  # guesses in one list, each of which takes about 500 bytes


@public
@dataclass(frozen=True)
class RankedGuess:
    """A guess, and how it splits the candidates.

    It makes so many `parts`, of which the `largest` and the `expected_size` count candidates. `entropy` is in
    bits, and `chance` is that of winning at once. `sampled` names the fields that rest on a sample.
    """

    guess: str
    is_candidate: bool
    parts: int
    largest: int
    expected_size: float
    entropy: float
    chance: float = field(default=math.nan, kw_only=True)  # older pickles have none
    sampled: tuple[str, ...] = field(default=(), kw_only=True)

    __repr__ = short_repr


@public
def rank_guesses(
    game: Game,
    history: History = (),
    rule: Rule = "minimax",
    top: int | None = 10,
    consistent: bool = False,
    *,
    hard: bool = False,
) -> list[RankedGuess]:
    """The best guesses at one position, the best first.

    Args:
        game: The game.
        history: The (guess, feedback) pairs so far, from the game's start.
        rule: One of `solve`. "first" and "random" list the candidates, the heaviest and lowest first.
        top: How many to list; None for all that can win or split.
        consistent: List only candidates.
        hard: Keep to Wordle's hard mode.

    >>> [(move.guess, move.largest) for move in mm.rank_guesses(mm.Game(), top=2)]
    [('1122', 256), ('1133', 256)]
    """
    rule, top = check_rule(rule), None if top is None else checks.integer(top, "top", 0)
    spec, history = admit(spec_of(game), history)
    if not spec.codebook.is_listable:
        return _rank_without_list(state_problem(spec, history, consistent=consistent, hard=hard), rule, top)
    problem, position = set_problem(spec, history, consistent=consistent, hard=hard)
    if top == 0:
        return []
    if top is None or top > MAX_RANKED:
        is_narrow = rule in UNMEASURED or problem.consistent
        _check_length(len(position if is_narrow else problem.allowed(position) if problem.hard else spec))
    few = top is not None and top <= MAX_LEADERS
    listed = min(top or len(spec), len(position if rule in UNMEASURED or problem.consistent else spec))
    problem = JobKind(("rank", few), problem, rule).assigned(1, len(position), len(position), 2 * listed)

    def rank(_: None, stop: Stop) -> list[RankedGuess]:
        if rule in UNMEASURED:
            guesses = problem.spec.heaviest_first(position.members)[:top].astype(np.int64)
        elif few and top and not (callable(rule) or problem.in_numpy):
            from ..search.greedy.leaders import leaders

            guesses = leaders(problem, position, rule, top, stop)
        else:
            guesses = ranked(problem, position, rule, top, stop)
        return [
            one for one in describe(problem, position, guesses, stop) if one.is_candidate or one.parts > 1
        ]

    kind = JobKind(("rank", few), problem, rule)
    ranking = rank(None, Stop()) if kind.is_brief(len(position)) else run_one(rank, None)
    kind.note_compiled()
    return ranking


def _rank_without_list(problem: Problem, rule: Rule, top: int | None) -> list[RankedGuess]:
    from ..search.sampling.drawing import no_fit
    from ..search.sampling.survey import Survey, shortlist

    spec, rows = problem.spec, problem.history
    if (survey := Survey(spec, rows)).count is None:
        raise TooLargeError(
            "a ranking needs the number of candidates, and these are too many to count; `suggest` needs none"
        )
    if not survey.count:
        raise no_fit(spec, rows, shown=True)
    tries_all = rule in UNMEASURED or (problem.consistent and survey.draws.is_all)
    if top is None or top > MAX_LEADERS:
        if not (tries_all and survey.draws.is_all):
            raise TooLargeError(
                f"this board is too large to rank every guess: give a `top` of at most {MAX_LEADERS:,}"
            )
        top = survey.count if top is None else top
    if rule in UNMEASURED:
        guesses = candidates(spec, rows)[:top]
    else:
        guesses = shortlist(
            survey, partial(_costs, rule), top, consistent=problem.consistent, hard=problem.hard
        )
    sampled: tuple[str, ...] = () if tries_all else ("guess",)
    sampled += () if survey.is_exact else ("parts", "largest", "expected_size", "entropy")
    ranking = []
    for guess, fits in zip(guesses[:, None], survey.fit(guesses).tolist(), strict=True):
        sizes = survey.part_sizes(guess)
        _, parts, largest, size, bits, _ = (column.item() for column in _figures(sizes, sizes))
        drawn, text = int(sizes.sum()), spec.codebook.text(guess[0])
        figures = parts, largest * survey.count // drawn, size * (survey.count / drawn), bits
        cost = 0 if rule in UNMEASURED else (_costs(rule, sizes)[0], not fits, guess[0])
        ranking.append((cost, RankedGuess(text, fits, *figures, chance=fits / survey.count, sampled=sampled)))
    return [one for _, one in sorted(ranking, key=lambda pair: pair[0])]


def _costs(rule: Rule, sizes: NDArray[np.int64]) -> NDArray[np.number]:
    """For parts of any size, which the tables of the kernels could not hold."""
    if callable(rule):
        return checked_costs(rule, sizes, np.ones(len(sizes), np.bool_))
    _, parts, largest, size, bits, chance = _figures(sizes, sizes)
    costs = {"minimax": largest, "most-parts": -parts, "expected-size": size}
    return costs.get(rule, -(bits + WIN_BITS.get(rule, 0) * chance).round(12))


def _check_length(guesses: int) -> None:
    if guesses > MAX_RANKED:
        raise TooLargeError(
            f"this would list {guesses:,} guesses, and the limit is {MAX_RANKED:,}: "
            "`rank_guesses` with a smaller `top` gives the best few"
        )


def describe(problem: Problem, position: Position, guesses: Codes, stop: Stop) -> list[RankedGuess]:
    """Guesses with their figures."""
    _check_length(len(guesses))
    twins = twins_at(problem, position)[guesses] if len(guesses) > MAX_LEADERS else guesses
    distinct, rows = np.unique(twins, return_inverse=True)
    runs = part_sizes(problem, position, distinct, stop, by_mass=False)
    if problem.spec.weights is None:
        figures = [_figures(sizes, sizes) for sizes in runs]
    else:
        figures = list(map(_figures, runs, part_sizes(problem, position, distinct, stop, by_mass=True)))
    if stop:
        return []
    columns = (np.concatenate(column)[rows].tolist() for column in zip(*figures, strict=True))
    return [
        RankedGuess(*fields, chance=chance)
        for *fields, chance in zip(problem.spec.codebook.texts(guesses), *columns, strict=True)
    ]


def _figures(sizes: NDArray[np.int64], masses: NDArray[np.int64]) -> tuple[NDArray[Any], ...]:
    mass = masses[0].sum()
    return (
        sizes[:, -1] > 0,
        np.count_nonzero(sizes, axis=1),
        sizes.max(axis=1),
        np.einsum("ij,ij->i", sizes.astype(np.float64), masses) / mass,
        entropies(masses),
        masses[:, -1] / mass,
    )


def entropies(sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """The bits of each row of part sizes. They are added in order of size, so that twins round alike."""
    totals = sizes.sum(axis=1, keepdims=True)
    shares = np.sort(sizes, axis=1)[:, -totals.max() :] / totals
    terms: NDArray[np.float64] = shares * np.log2(1 / np.where(shares > 0, shares, 1))
    return terms.cumsum(axis=1)[:, -1].copy()


# The distinct first guesses, and where a rule gets from each.

_OPENERS_A_WORKER = 16  # from so many on, the workers finish together if each builds whole trees


@public
@dataclass(frozen=True)
class Opener(RankedGuess):
    """A first guess, with the `total` and the `worst` case that a rule reaches from it."""

    total: int
    worst: int

    __repr__ = short_repr


# `astuple` and data frames go by the order of the fields, in which those that go by keyword belong last.
Opener.__dataclass_fields__ = dict(
    sorted(Opener.__dataclass_fields__.items(), key=lambda item: item[1].kw_only is True)
)


@public
def openers(
    game: Game, rule: Rule = "minimax", *, workers: int | None = None, progress: Reporter | None = None
) -> list[Opener]:
    """The lowest first guess of each kind, with the total and worst case that it leads to, the best first.

    Args:
        game: The game.
        rule: One of `solve`, which plays the later guesses.
        workers: How many threads to use; by default all.
        progress: Called now and then with a `Progress`.

    >>> [(opener.guess, opener.total) for opener in mm.openers(mm.Game(3, 4))]
    [('112', 209), ('123', 216), ('111', 235)]
    """
    from ..search.greedy.compiled import distinct_openers

    rule, report, workers = check_rule(rule), reporter(progress), count_workers(workers, None)
    spec = spec_of(game)
    problem, root = set_problem(spec)

    def list_openers(_: None, stop: Stop) -> list[RankedGuess]:
        return describe(problem, root, distinct_openers(problem, root), stop)

    guesses, found = run_one(list_openers, None), {}
    codes = spec.codebook.numbers([guess.guess for guess in guesses]).tolist()
    build = _one_by_one if len(codes) < _OPENERS_A_WORKER * workers else _side_by_side
    with closing(build(problem, root, codes, rule, workers)) as trees:
        for code, tree in trees:
            played = GameTree(spec, tree)
            found[code] = played.total, played.worst
            report(Progress(len(found), len(codes)))
    listed = (
        Opener(**vars(guess), total=found[code][0], worst=found[code][1])
        for guess, code in zip(guesses, codes, strict=True)
    )
    return sorted(listed, key=lambda opener: (opener.total, opener.worst))


def _one_by_one(
    problem: Problem, root: Position, codes: list[int], rule: Rule, workers: int
) -> Generator[tuple[int, Tree], None, None]:
    """Each opener with its tree, which all the workers build together."""
    with Pool(grow_trees, workers) as pool:
        for code in codes:
            builder = Builder(replace(problem, opening=(code,)), rule, 0, pool, Checkpoint())
            yield code, builder.build(root, reporter(None))


def _side_by_side(
    problem: Problem, root: Position, codes: list[int], rule: Rule, workers: int
) -> Generator[tuple[int, Tree], None, None]:
    """Each opener with its tree, which is one task."""
    tasks = (GrowTask(replace(problem, opening=(code,)), rule, 0, [root], descend=True) for code in codes)
    for task, trees in run_all(grow_trees, tasks, workers):
        yield task.problem.opening[0], trees[0]
