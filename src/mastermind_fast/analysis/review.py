"""Grading the moves of games."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..candidates.counting import candidates, count_many, example, partition_many
from ..errors import ContradictionError, MastermindError, TooLargeError, quote
from ..game import Game, spec_of
from ..model.hard_mode import check_hard, keeps_hints
from ..model.history import History, Row, describe, pairs_of, parse_history, require_candidates
from ..model.numbering import Codes
from ..model.problem import Problem
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec
from ..runtime.pool import count_workers
from ..runtime.progress import Progress, Reporter, reporter
from ..search.sampling.rule import Sampled
from ..search.sampling.survey import Survey
from .estimates import Parts, estimate_losses
from .guessing import next_guesses
from .losses import EXACT_PAIRS, Loss, losses
from .ranking import entropies

EFFORTS = "bits", "auto", "exact"

_Result = TypeVar("_Result")

# With no search, a move is compared with the guesses of these rules. The first has the most bits.
_RIVALS = "entropy", "expected-guesses"
_UNCOUNTED = 1 << 32  # candidates; among so many, an estimate no longer depends on their number

_CELLS_A_RUN = 1 << 20  # in each array of a run of games: their turns, or their part sizes


@dataclass(frozen=True)
class ReviewedMove:
    guess: str
    feedback: FeedbackValue
    before: int | None  # candidates; None if they cannot be counted
    after: int | None
    is_candidate: bool
    expected_bits: float
    gained_bits: float | None  # None if it rests on a sample, and no draw got this feedback
    best_guess: str  # of those tried, which are all if `exact`; the guess itself, if none is better
    guesses_lost: float | None  # on average, against best play from here
    exact: bool  # whether the last two and `skill` are proven, and not estimates
    best_bits: float = math.nan  # the most expected bits of any guess; older pickles have none
    skill: float = math.nan  # 1 less the guesses lost, or less an estimate of them; not below 0
    luck: float = math.nan  # the chance of a feedback that leaves more mass, and half that of one as much
    sampled: tuple[str, ...] = ()  # the fields that rest on a sample


class _Split(NamedTuple):
    """What is known of a move without any search."""

    before: int | None
    after: int | None
    is_candidate: bool
    bits: float
    best_bits: float
    gained_bits: float | None
    luck: float
    rival: int  # the best of those that the estimate tried
    lost: float  # against it, by the estimate
    sampled: tuple[str, ...] = ()


def review(game: Game, history: History, *, effort: str = "auto", hard: bool = False) -> list[ReviewedMove]:
    """Grade each move of a game against best play.

    `effort` is "bits" for no search, "exact" for as long as that takes, or "auto" for a fixed amount of work.
    """
    spec = _checked(game, effort, hard)
    rows = parse_history(spec, history)
    for _, fault in faults(game, [rows], hard):
        raise fault
    return review_rows(game, [rows], effort, hard)[0]


def review_many(
    game: Game,
    histories: Iterable[History],
    *,
    effort: str = "auto",
    hard: bool = False,
    workers: int | None = None,
    progress: Reporter | None = None,
) -> list[list[ReviewedMove]]:
    """The `review` of each game. Games that are alike up to symmetry share their searches."""
    games, workers = _parse_all(_checked(game, effort, hard), histories), count_workers(workers, None)
    for index, fault in faults(game, games, hard, workers):
        raise _naming(index, fault)
    return review_rows(game, games, effort, hard, workers, progress)


def _parse_all(spec: GameSpec, histories: Iterable[History]) -> list[list[Row]]:
    """The guesses in their clean spelling are read together, which is many times quicker."""
    games = _each(lambda history: list(pairs_of(history)), checks.items(histories, "a list of histories"))
    texts = list({guess for pairs in games for guess, _ in pairs if isinstance(guess, str)})
    clean = dict(zip(texts, spec.codebook.clean_numbers(texts).tolist(), strict=True))

    def row(guess: object, answer: object) -> Row:
        code = clean[guess] if isinstance(guess, str) else -1
        return Row(spec.codebook.number(guess) if code < 0 else code, spec.scoring.read(answer))

    return _each(lambda pairs: [row(*pair) for pair in pairs], games)


def _each(read: Callable[[Any], _Result], games: list[Any]) -> list[_Result]:
    results: list[_Result] = []
    try:
        for game in games:
            results.append(read(game))
    except MastermindError as fault:
        raise _naming(len(results), fault) from None
    return results


def _checked(game: Game, effort: str, hard: bool) -> GameSpec:
    spec = spec_of(game)
    if not isinstance(effort, str) or effort not in EFFORTS:
        raise MastermindError(f"effort must be one of {', '.join(EFFORTS)}, not {quote(effort)}")
    check_hard(spec, hard)
    check_effort(spec, effort)
    return spec


def check_effort(spec: GameSpec, effort: str) -> None:
    if effort == "exact" and not spec.codebook.is_listable:
        raise TooLargeError("this board is too large for an exact review; the efforts auto and bits take any")


def quick_effort(spec: GameSpec) -> str:
    """For somebody who waits: a search only if the game is small enough for all of it to be exact."""
    return "auto" if spec.codebook.is_listable and len(spec) * spec.secret_count <= EXACT_PAIRS else "bits"


def _naming(index: int, fault: MastermindError) -> MastermindError:
    text = f"game {index}: {fault}"
    return (
        ContradictionError(text, fault.suspects)
        if isinstance(fault, ContradictionError)
        else type(fault)(text)
    )


def faults(
    game: Game, games: Sequence[Sequence[Row]], hard: bool, workers: int | None = None
) -> Iterator[tuple[int, MastermindError]]:
    """The index of each game that cannot have been played, ascending, and the reason."""
    spec, counts = spec_of(game), np.ones(len(games), np.int64)
    for indexes, guesses, ids in _runs(spec, games) if spec.codebook.is_listable else ():
        counts[indexes] = count_many(spec, guesses, ids, workers)
    for index, rows in enumerate(games):
        try:
            for turn, row in enumerate(rows[:-1], 1):
                if row.feedback == spec.scoring.win:
                    raise MastermindError(f"row {turn} wins the game, but the history goes on")
            if rows and not spec.codebook.is_listable:
                Sampled(spec, consistent=True).choose(rows)  # which raises unless it finds a code that fits
            if not counts[index]:
                require_candidates(spec, rows)
            if hard and len(rows) > 1:
                _check_hints(spec, rows)
        except MastermindError as fault:
            yield index, fault


def _check_hints(spec: GameSpec, rows: Sequence[Row]) -> None:
    won = rows[-1].feedback == spec.scoring.win
    secret = np.array([rows[-1].guess]) if won else np.array([example(spec, rows)])
    guesses = np.array([row.guess for row in rows])
    later, earlier = np.tril_indices(len(rows), -1)
    for pair in np.flatnonzero(~keeps_hints(spec, guesses[later], guesses[earlier], secret))[:1]:
        guess, hint = spec.codebook.text(guesses[later[pair]]), describe(spec, [rows[earlier[pair]]])
        raise MastermindError(f"hard mode forbids the guess of row {later[pair] + 1}, {guess}, after {hint}")


def review_rows(
    game: Game,
    games: Sequence[Sequence[Row]],
    effort: str,
    hard: bool = False,
    workers: int | None = None,
    progress: Reporter | None = None,
) -> list[list[ReviewedMove]]:
    """The reviews of games that have no `faults`."""
    spec, workers, report = spec_of(game), count_workers(workers, None), reporter(progress)
    searched: list[list[Loss | None]] = [[None] * len(rows) for rows in games]
    if spec.codebook.is_listable:
        problem = Problem(spec, (), (), False, spec.secrets_keep_symmetry, hard)
        splits = _splits(problem, games, workers, report)
        if effort != "bits":
            sizes = [[split.before or 0 for split in own] for own in splits]
            searched = losses(problem, games, sizes, effort == "auto", workers, report)
    else:
        splits = _splits_without_list(Sampled(spec, hard=hard), games, workers, report)
    named = list(
        {row.guess for rows in games for row in rows}
        | {split.rival for own in splits for split in own}
        | {loss.best for own in searched for loss in own if loss}
    )
    texts = dict(zip(named, spec.codebook.texts(spec.codebook.array(named)), strict=True))

    def move(row: Row, split: _Split, loss: Loss | None) -> ReviewedMove:
        is_small = split.before in (1, 2) and effort != "bits"  # so its parts are, and the estimate is exact
        best, lost, exact = loss or Loss(split.rival, split.lost, is_small)
        if not (exact or split.bits or split.is_candidate):  # a wasted turn, whatever the trees say
            lost = max(lost, 1.0)
        best, lost = (best, lost) if lost > 0 else (row.guess, 0.0)
        return ReviewedMove(
            guess=texts[row.guess],
            feedback=spec.scoring.feedbacks[row.feedback],
            before=split.before,
            after=split.after,
            is_candidate=split.is_candidate,
            expected_bits=split.bits,
            gained_bits=split.gained_bits,
            best_guess=texts[best],
            guesses_lost=None if effort == "bits" else lost,
            exact=exact,
            best_bits=split.best_bits,
            skill=max(0.0, 1 - lost),
            luck=split.luck,
            sampled=split.sampled + (("guesses_lost",) if split.sampled and effort != "bits" else ()),
        )

    return [list(map(move, *columns)) for columns in zip(games, splits, searched, strict=True)]


def _splits(
    problem: Problem, games: Sequence[Sequence[Row]], workers: int, report: Reporter
) -> list[list[_Split]]:
    """For each move. The games take their turns together."""
    splits: list[list[_Split]] = [[] for _ in games]
    done, total = 0, sum(map(len, games))
    problem = replace(problem, secrets_symmetric=False)
    for indexes, guesses, ids in _runs(problem.spec, games):
        for turn in range(guesses.shape[1]):
            playing = np.count_nonzero(guesses[:, turn] >= 0)
            found = _split_last(problem, guesses[:playing, : turn + 1], ids[:playing, : turn + 1], workers)
            for index, split in zip(indexes, found, strict=False):
                splits[index].append(split)
            done += int(playing)
            report(Progress(done, total, stage="splitting"))
    return splits


def _split_last(problem: Problem, guesses: Codes, ids: Codes, workers: int) -> Iterator[_Split]:
    """For the last move of each game in a batch that has no padding."""
    spec, so_far, games = problem.spec, (guesses[:, :-1].copy(), ids[:, :-1].copy()), np.arange(len(ids))
    tried = np.array([guesses[:, -1], *(next_guesses(problem, *so_far, one, 0, workers) for one in _RIVALS)])
    sizes = np.array([partition_many(spec, *so_far, own, workers) for own in tried])
    if spec.weights is None:
        parts = Parts.of_sizes(sizes)
    else:
        histories = (
            list(map(Row, *turns)) for turns in zip(*(side.tolist() for side in so_far), strict=True)
        )
        parts = Parts.by_weight(spec, (candidates(spec, rows) for rows in histories), tried)
    (masses, richest), answered = parts.masses[:2].astype(np.int64), (games, ids[:, -1])
    bits, most = entropies(masses), entropies(richest)
    rivals, lost = estimate_losses(parts, most)
    columns = (
        *(sizes[0].sum(axis=1), sizes[0][answered], sizes[0, :, -1] > 0, bits, np.maximum(bits, most)),
        np.array(list(map(math.log2, masses.sum(axis=1) / masses[answered]))),
        *(_luck(masses, ids[:, -1]), tried[1 + rivals, games], lost),
    )
    return map(_Split, *(column.tolist() for column in columns))


def _splits_without_list(
    player: Sampled, games: Sequence[Sequence[Row]], workers: int, report: Reporter
) -> list[list[_Split]]:
    """The same, with the guess of the rule `sampled` as the rival."""
    spec, done, total = player.spec, 0, sum(map(len, games))
    splits: list[list[_Split]] = []
    for rows in games:
        own: list[_Split] = []
        won = bool(rows) and rows[-1].feedback == spec.scoring.win
        after = 1 if won else Survey(spec, rows).count
        for turn in reversed(range(len(rows))):
            # Without numbers only backtracking counts, and it would fail on more candidates too.
            survey = Survey(spec, rows[:turn], may_count=spec.codebook.is_numbered or after is not None)
            own.append(_surveyed(survey, rows[turn], after, player.choose(rows[:turn]).guess, workers))
            after, done = survey.count, done + 1
            report(Progress(done, total, stage="splitting"))
        splits.append(own[::-1])
    return splits


def _surveyed(survey: Survey, row: Row, after: int | None, rival: int, workers: int) -> _Split:
    guesses, before = survey.spec.codebook.array([row.guess, rival]), survey.count
    sizes, fits = survey.part_sizes(guesses, workers), survey.fit(guesses).tolist()
    bits, masses = entropies(sizes), sizes.astype(np.float64)
    if not survey.is_exact:
        masses[:, -1] = 0  # a draw that wins stands for itself alone
        masses *= float(before or _UNCOUNTED) / masses.sum(axis=1, keepdims=True).clip(1)
        masses[:, -1] = fits
    _, lost = estimate_losses(Parts.of_sizes(masses[:, None]), bits[1:])
    sampled: tuple[str, ...] = () if before in (1, 2) else ("best_guess", "best_bits", "skill")
    sampled += () if survey.is_exact else ("expected_bits", "luck")
    whole, part = int(sizes[0].sum()), int(sizes[0, row.feedback])
    if survey.is_exact:
        after = part
    elif before and after:
        whole, part = before, after
    else:
        sampled += ("gained_bits",)
    return _Split(
        before=before,
        after=after,
        is_candidate=fits[0],
        bits=float(bits[0]),
        best_bits=float(bits.max()),
        gained_bits=math.log2(whole / part) if part else None,
        luck=float(_luck(sizes[:1], np.array([row.feedback]))[0]),
        rival=rival,
        lost=float(lost[0]),
        sampled=sampled,
    )


def _luck(masses: Codes, ids: Codes) -> NDArray[np.float64]:
    left = masses.copy()
    left[:, -1] = 0  # a win leaves none
    own = left[np.arange(len(left)), ids, None]
    luck: NDArray[np.float64] = (masses * (np.sign(left - own) + 1)).sum(axis=1) / (2 * masses.sum(axis=1))
    return luck


def _runs(spec: GameSpec, games: Sequence[Sequence[Row]]) -> Iterator[tuple[list[int], Codes, Codes]]:
    """Some games at a time, the longest first: their indexes, and their turns as a batch."""
    waiting = sorted(range(len(games)), key=lambda index: -len(games[index]))
    while waiting:
        longest = len(games[waiting[0]])
        count = 1 + _CELLS_A_RUN // max(longest, len(spec.scoring))
        indexes, waiting = waiting[:count], waiting[count:]
        turns = np.full((2, len(indexes), longest), -1)
        played = np.arange(longest) < np.array([[len(games[index])] for index in indexes])
        for side in range(2):
            turns[side, played] = [row[side] for index in indexes for row in games[index]]
        yield indexes, turns[0], turns[1]
