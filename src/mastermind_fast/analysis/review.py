"""Grading the moves of games."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..candidates.counting import candidates, count_many, example, partition_many
from ..errors import InvalidCodeError, MastermindError, TooLargeError, quote
from ..exports import public, short_repr
from ..game import Game, spec_of
from ..model.hard_mode import check_hard, keeps_hints
from ..model.history import History, Row, describe, pairs_of, parse_history, require_candidates
from ..model.numbering import Codes
from ..model.problem import Problem
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec
from ..model.unlisted import edited, unlisted_among
from ..runtime.pool import count_workers
from ..runtime.progress import Progress, Reporter, reporter
from .grading import read_together, runs, write_together
from .losses import EXACT_PAIRS, Loss, Parts, estimate_losses, losses

if TYPE_CHECKING:
    from ..search.sampling.survey import Survey

EFFORTS = "bits", "quick", "auto", "exact"

Games: TypeAlias = Sequence[Sequence[Row]]
Pairs: TypeAlias = list[tuple[str, FeedbackValue]]

# With no search, a move is compared with the guesses of these rules. The first has the most bits.
_RIVALS = "entropy", "expected-guesses"
_UNCOUNTED = 1 << 32  # candidates; among so many, an estimate no longer depends on their number


@public
@dataclass(frozen=True)
class ReviewedMove:
    """A move, as `review` grades it.

    Attributes:
        guess, feedback: The move.
        before, after: How many candidates there were, or None if they cannot be counted.
        is_candidate: Whether the guess could have won.
        expected_bits: The entropy of its partition.
        gained_bits: What its feedback told. None if that rests on a sample, and no draw got this feedback.
        best_guess: The best of those tried, which are all if `exact`; the guess itself, if none is better.
        guesses_lost: On average, against best play from here. None with the effort "bits".
        exact: Whether the last two and `skill` are proven, and no estimates.
        best_bits: The most expected bits of any guess.
        skill: 1 less the guesses lost, or less an estimate of them, and not below 0.
        luck: The chance of a feedback that leaves more mass, plus half that of one that leaves as much.
        sampled: The names of the fields that rest on a sample.
    """

    guess: str
    feedback: FeedbackValue
    before: int | None
    after: int | None
    is_candidate: bool
    expected_bits: float
    gained_bits: float | None
    best_guess: str
    guesses_lost: float | None
    exact: bool
    best_bits: float = math.nan  # older pickles lack the fields from here on
    skill: float = math.nan
    luck: float = math.nan
    sampled: tuple[str, ...] = ()

    __repr__ = short_repr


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


@public
def review(game: Game, history: History, *, effort: str = "auto", hard: bool = False) -> list[ReviewedMove]:
    """Grade each move of a game against best play.

    Args:
        game: The game that was played.
        history: Its (guess, feedback) pairs. A word need not be listed. One that wins counts as a secret.
        effort: "bits" for no search, "auto" for a fixed amount of work, or "exact" for as long as it takes.
            "quick" is "auto" in a game of up to 2**24 pairs of a guess and a secret, and else "bits".
        hard: Whether the game was played in hard mode, so that a move is compared with those it allows.

    Returns:
        A `ReviewedMove` for each turn.

    >>> [move] = mm.review(mm.Game(), [("1111", (0, 0))], effort="bits")
    >>> move.before, move.after, move.best_guess
    (1296, 625, '1234')
    """
    [moves] = review_many(game, [history], effort=effort, hard=hard, errors="keep")
    if isinstance(moves, MastermindError):
        raise moves
    return moves


@public
def review_many(
    game: Game,
    histories: Iterable[History],
    *,
    effort: str = "auto",
    hard: bool = False,
    errors: str = "raise",
    workers: int | None = None,
    progress: Reporter | None = None,
) -> list[list[ReviewedMove] | Any]:
    """Review many games. Those that are alike up to symmetry share their searches.

    Args:
        game, effort, hard: As for `review`.
        histories: The history of each game.
        errors: For a game that cannot have been played, "raise" an error with its index, or "keep" the error
            in its place and review the rest.
        workers: How many threads.
        progress: Called with a `Progress`, in the stages "splitting" and "searching".

    Returns:
        For each game, its list of `ReviewedMove`, or the error that was kept.

    >>> histories = [("1122", "1b0w")], [("112", "1b0w")]
    >>> good, bad = mm.review_many(mm.Game(), histories, effort="bits", errors="keep")
    >>> good[0].after, type(bad).__name__
    (256, 'InvalidCodeError')
    """
    spec, workers, report = spec_of(game), count_workers(workers, None), reporter(progress)
    for name, given, known in ("effort", effort, EFFORTS), ("errors", errors, ("raise", "keep")):
        if not isinstance(given, str) or given not in known:
            raise MastermindError(f"{name} must be one of {', '.join(known)}, not {quote(given)}")
    hard, is_listable = check_hard(spec, hard), spec.codebook.is_listable
    if effort == "exact" and not is_listable:
        raise TooLargeError("this board is too large for an exact review; the efforts auto and bits take any")
    if effort == "quick":
        effort = "auto" if is_listable and len(spec) * spec.secret_count <= EXACT_PAIRS else "bits"
    games, kept = checks.items(histories, "a list of histories"), {}
    apart: dict[int, _Unlisted] = {}
    faults = _parse(spec, games, apart), _faults(spec, games, hard, workers), _faults_apart(spec, apart, hard)
    for index, fault in chain(*faults):
        if errors == "raise":
            fault.args = (f"game {index}: {fault}",)
            raise fault from None
        kept[index] = fault.with_traceback(None)
    sound = [rows for index, rows in enumerate(games) if index not in kept]
    reviews = iter(_review(spec, sound, effort, hard, workers, report))
    results: list[Any] = [kept.get(index) or next(reviews) for index in range(len(games))]
    stages = defaultdict[_Edit, list[tuple[int, Pairs]]](list)
    for index in apart.keys() - kept.keys():
        for edit, pairs in apart[index].items():
            stages[edit].append((index, pairs))
    for done, edit in enumerate(sorted(stages, key=lambda edit: len(edit.guesses))):
        report(Progress(done, len(stages), stage="searching"))
        wider = edit.of(spec)
        starts = [parse_history(wider, pairs) for _, pairs in stages[edit]]
        found = _review(wider, starts, effort, hard, workers, reporter(None))
        for (index, _), moves in zip(stages[edit], found, strict=True):
            results[index] += moves[len(results[index]) :]
    return results


class _Edit(NamedTuple):
    """The unlisted words that a game has had so far, and its winner if that is one."""

    guesses: frozenset[str]
    secrets: frozenset[str]

    def of(self, spec: GameSpec) -> GameSpec:
        return edited(spec, self.guesses, secrets=self.secrets)


# A game with unlisted words is graded in stages, or a later word could be the best guess of an earlier move.
_Unlisted: TypeAlias = dict[_Edit, Pairs]  # each has the turns up to the end of its stage


def _in_stages(spec: GameSpec, given: Sequence[Sequence[Any]]) -> _Unlisted:
    scoring, played = spec.scoring, spec.codebook.played
    pairs = [(played(guess), scoring.feedbacks[scoring.read(answer)]) for guess, answer in given]
    winner = unlisted_among(spec, (guess for guess, told in pairs[-1:] if told == scoring.feedbacks[-1]))
    return {
        _Edit(unlisted_among(spec, (guess for guess, _ in pairs[:end])) - winner, winner): pairs[:end]
        for end in range(1, len(pairs) + 1)
    }


def _faults_apart(
    spec: GameSpec, games: dict[int, _Unlisted], hard: bool
) -> Iterator[tuple[int, MastermindError]]:
    for index, stages in games.items():
        *_, (edit, pairs) = stages.items()
        try:
            wider = edit.of(spec)
            yield from ((index, fault) for _, fault in _faults(wider, [parse_history(wider, pairs)], hard, 1))
        except MastermindError as fault:
            yield index, fault


def _parse(
    spec: GameSpec, games: list[Any], apart: dict[int, _Unlisted]
) -> Iterator[tuple[int, MastermindError]]:
    """Put its rows in the place of each history, and yield those that cannot be read.

    One with an unlisted word gets no rows, and is set `apart`.
    """
    for index, history in enumerate(games):
        try:
            games[index] = list(pairs_of(history))
        except MastermindError as fault:
            games[index] = []
            yield index, fault
    clean = read_together(spec, (guess for pairs in games for guess, _ in pairs))

    def row(guess: object, answer: object) -> Row:
        code = clean[guess] if isinstance(guess, str) else -1
        return Row(spec.codebook.number(guess) if code < 0 else code, spec.scoring.read(answer))

    for index, pairs in enumerate(games):
        try:
            try:
                games[index] = [row(*pair) for pair in pairs]
            except InvalidCodeError:
                games[index], apart[index] = [], _in_stages(spec, pairs)
        except MastermindError as fault:
            games[index] = []
            yield index, fault


def _faults(spec: GameSpec, games: Games, hard: bool, workers: int) -> Iterator[tuple[int, MastermindError]]:
    """The index of each game that cannot have been played, ascending, and the reason."""
    counts = np.ones(len(games), np.int64)
    for indexes, guesses, ids in _batches(spec, games) if spec.codebook.is_listable else ():
        counts[indexes] = count_many(spec, guesses, ids, workers)
    for index, rows in enumerate(games):
        try:
            for turn, row in enumerate(rows[:-1], 1):
                if row.feedback == spec.scoring.win:
                    raise MastermindError(f"row {turn} wins the game, but the history goes on")
            if rows and not spec.codebook.is_listable:
                from ..search.sampling.rule import Sampled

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


def _review(
    spec: GameSpec, games: Games, effort: str, hard: bool, workers: int, report: Reporter
) -> list[list[ReviewedMove]]:
    searched: list[list[Loss | None]] = [[None] * len(rows) for rows in games]
    if spec.codebook.is_listable:
        problem = Problem(spec, (), (), False, spec.secrets_keep_symmetry, hard)
        splits = _splits(problem, games, workers, report)
        if effort != "bits":
            sizes = [[split.before or 0 for split in own] for own in splits]
            searched = losses(problem, games, sizes, effort == "auto", workers, report)
    else:
        splits = _splits_without_list(spec, games, hard, workers, report)
    named = {row.guess for rows in games for row in rows} | {split.rival for own in splits for split in own}
    texts = write_together(spec, named | {loss.best for own in searched for loss in own if loss})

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


def _splits(problem: Problem, games: Games, workers: int, report: Reporter) -> list[list[_Split]]:
    """For each move. The games take their turns together."""
    splits: list[list[_Split]] = [[] for _ in games]
    done, total = 0, sum(map(len, games))
    problem = replace(problem, secrets_symmetric=False)
    for indexes, guesses, ids in _batches(problem.spec, games):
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
    from .guessing import next_guesses
    from .ranking import entropies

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
    spec: GameSpec, games: Games, hard: bool, workers: int, report: Reporter
) -> list[list[_Split]]:
    """The same, with the guess of the rule `sampled` as the rival."""
    from ..search.sampling.rule import Sampled
    from ..search.sampling.survey import Survey

    player, done, total = Sampled(spec, hard=hard), 0, sum(map(len, games))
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
    from .ranking import entropies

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


def _batches(spec: GameSpec, games: Games) -> Iterator[tuple[list[int], Codes, Codes]]:
    """Some games at a time, the longest first: their indexes, and their turns as a batch."""
    for indexes in runs(games, len(spec.scoring)):
        longest = len(games[indexes[0]])
        turns = np.full((2, len(indexes), longest), -1)
        played = np.arange(longest) < np.array([[len(games[index])] for index in indexes])
        for side in range(2):
            turns[side, played] = [row[side] for index in indexes for row in games[index]]
        yield indexes, turns[0], turns[1]
