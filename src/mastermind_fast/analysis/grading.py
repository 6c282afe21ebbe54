"""Grading raw replies against known secrets, and what any grading of many games needs."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import checks
from ..candidates import counting
from ..candidates.referee import Detail, Referee, check_detail
from ..candidates.tracking import ROUNDER
from ..errors import InvalidCodeError, MastermindError, plural, quote
from ..exports import public, short_repr
from ..formats.replies import is_message, reader_of, replies_in
from ..game import Game, spec_of
from ..model.hard_mode import check_hard
from ..model.history import Row
from ..model.numbering import Codes
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec
from ..runtime.pool import count_workers

_CELLS_A_RUN = 1 << 20  # in each array of a run of games


@public
@dataclass(frozen=True)
class GradedMove:
    """A reply, as `grade` or a `Chat` judges it.

    In a chat on a board that is too large for `grade`, `left` and the bits are None.

    Attributes:
        guess, feedback: The move, or None if it is invalid.
        valid: False if the reply names no guess, hard mode forbids it, or the game is already won.
        left: How many candidates there are after it.
        is_candidate, gained_bits, expected_bits: As in a `ReviewedMove`. An invalid move gains nothing.
        won: Whether the guess is the secret.
    """

    guess: str | None
    valid: bool
    feedback: FeedbackValue | None
    left: int | None
    is_candidate: bool
    gained_bits: float | None
    expected_bits: float | None
    won: bool

    __repr__ = short_repr


@public
def grade(
    game: Game,
    secrets: Iterable[str],
    guesses: Iterable[Iterable[str | Mapping[str, Any]]],
    *,
    hard: bool = False,
    workers: int | None = None,
) -> list[list[GradedMove]]:
    """Judge a player's raw replies against known secrets. No reply makes it raise.

    Args:
        game: The game that was played.
        secrets: The text of each game's secret.
        guesses: For each game its guesses or replies, or chat messages, of which the assistant's count.
        hard: Whether a guess that hard mode forbids is invalid.
        workers: How many threads.

    Returns:
        For each game, a `GradedMove` for each reply.

    >>> [moves] = mm.grade(mm.Game(), ["3632"], [["I say 1122", "no idea", "<guess>3632</guess>"]])
    >>> [(move.guess, move.left) for move in moves]
    [('1122', 256), (None, 256), ('3632', 1)]
    """
    spec = spec_of(game)
    hard, workers = check_hard(spec, hard), None if workers is None else count_workers(workers, None)
    check_detail(spec, Detail.PARTS, "grading", "`read_guess` and `score` work on any board")
    hidden = read_secrets(spec, secrets, "a list with a secret for each game")
    games = [
        list(_replies(checks.items(own, "a list of replies for each game")))
        for own in checks.items(guesses, "a list of games")
    ]
    if len(games) != len(hidden):
        raise MastermindError(f"there are {plural(len(hidden), 'secret')} for {plural(len(games), 'game')}")
    codes = read_together(spec, (reply for own in games for reply in own))
    codes.update({text: reader_of(spec).find(text) for text, code in codes.items() if code < 0})
    played = [[codes[reply] if isinstance(reply, str) else -1 for reply in own] for own in games]
    return _judge(spec, hidden, played, workers, hard)


def _replies(items: list[Any]) -> Iterator[object]:
    for item in items:
        messages = item if isinstance(item, list) else [item]
        yield from (
            replies_in(messages) if not isinstance(item, str) and any(map(is_message, messages)) else [item]
        )


def read_secrets(spec: GameSpec, texts: object, what: str) -> Codes:
    codes = spec.codebook.numbers(checks.items(texts, what))
    for stranger in spec.codebook.texts(codes[~spec.is_secret(codes)][:1]):
        raise InvalidCodeError(f"{quote(stranger)} may be guessed in this game, but is none of its secrets")
    return codes


def _judge(
    spec: GameSpec, secrets: Codes, games: list[list[int]], workers: int | None, hard: bool
) -> list[list[GradedMove]]:
    """A reply with no guess is -1."""
    texts = write_together(spec, {code for own in games for code in own} - {-1})
    graded: list[list[GradedMove]] = [[] for _ in games]
    for run in runs(games, 256):
        referee = Referee(spec, len(run), Detail.PARTS, workers, hard=hard)
        referee.start(np.arange(len(run)), spec.codebook.planes(secrets[run]))
        is_over = np.zeros(len(run), np.bool_)
        for turn in range(len(games[run[0]])):
            codes = [games[index][turn] for index in run if turn < len(games[index])]
            played = spec.codebook.array(codes + [-1] * (len(run) - len(codes)))
            verdicts = referee.judge(spec.codebook.planes(played.clip(0)), (played >= 0) & ~is_over)
            is_over |= verdicts.won
            rows = zip(run, codes, *(column.tolist() for column in verdicts), strict=False)
            for index, code, valid, id_, won, left, could_win, gained, expected in rows:
                guess, feedback = (texts[code], spec.scoring.feedbacks[id_]) if valid else (None, None)
                graded[index].append(
                    GradedMove(guess, valid, feedback, left, could_win, gained, expected, won)
                )
    return graded


def grade_turn(spec: GameSpec, rows: Sequence[Row], row: Row | None) -> GradedMove:
    """The move after `rows`, or an invalid one. It keeps nothing, so games that wait take no memory."""
    counts = counting.always_counts(spec, with_parts=True)
    if row is None:
        left, bits = (counting.count(spec, rows), 0.0) if counts else (None, None)
        return GradedMove(None, False, None, left, False, bits, bits, False)
    guesses, ids = (
        spec.codebook.array([[one.guess for one in rows]]),
        np.array([[id_ for _, id_ in rows]], int),
    )
    guess, won = spec.codebook.array([row.guess]), row.feedback == spec.scoring.win
    move = spec.codebook.text(row.guess), True, spec.scoring.feedbacks[row.feedback]
    if not counts:
        fits = spec.is_secret(guess)[0] and (spec.score_pairs(guesses[0], guess) == ids[0]).all()
        return GradedMove(*move, None, bool(fits), None, None, won)
    [sizes] = [masses] = counting.partition_many(spec, guesses, ids, guess, 1)
    if spec.weights is not None:
        [masses] = counting.partition_many(spec, guesses, ids, guess, 1, by_mass=True)
    whole, parts = int(masses.sum()), masses[masses > 0].tolist()
    expected = sum(part / whole * math.log2(whole / part) + ROUNDER - ROUNDER for part in parts)
    gained = float(np.log2(whole / masses[row.feedback]))
    return GradedMove(*move, int(sizes[row.feedback]), bool(sizes[-1]), gained, expected, won)


def read_together(spec: GameSpec, guesses: Iterable[object]) -> dict[str, int]:
    """The number of each text that is a code in its clean spelling, or -1. That is many times quicker."""
    codes = dict.fromkeys((guess for guess in guesses if isinstance(guess, str)), -1)
    longest = spec.pegs * (1 + max(map(len, spec.definition.symbols)))
    short = [text for text in codes if len(text) <= longest]
    return codes | dict(zip(short, spec.codebook.clean_numbers(short).tolist(), strict=True))


def write_together(spec: GameSpec, codes: set[int]) -> dict[int, str]:
    return dict(zip(codes, spec.codebook.texts(spec.codebook.array(list(codes))), strict=True))


def runs(games: Sequence[Sized], cells: int) -> Iterator[list[int]]:
    """The indexes of games that take their turns together, the longest first. They are alike in length.

    A game takes so many `cells` of an array, or one for each of its turns.
    """
    run: list[int] = []
    for index in sorted(range(len(games)), key=lambda index: -len(games[index])):
        longest = len(games[run[0]]) if run else 0
        if len(run) * max(longest, cells) >= _CELLS_A_RUN or 2 * len(games[index]) + 16 < longest:
            yield run
            run = []
        run.append(index)
    if run:
        yield run
