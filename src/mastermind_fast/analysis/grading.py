"""Grading a player's raw replies against known secrets. No reply can make that fail."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import checks
from ..candidates.referee import Detail, Referee, check_detail
from ..errors import InvalidCodeError, MastermindError, plural, quote
from ..formats.chats import is_message, replies_in
from ..formats.replies import reader_of
from ..game import Game, spec_of
from ..model.hard_mode import check_hard
from ..model.numbering import Codes
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec
from ..runtime.pool import count_workers

_GAMES_A_RUN = 4096


@dataclass(frozen=True)
class GradedMove:
    guess: str | None  # None if the move is invalid, and so is its feedback
    valid: bool
    feedback: FeedbackValue | None
    left: int  # candidates, after the move
    is_candidate: bool
    gained_bits: float
    expected_bits: float
    won: bool


def grade(
    game: Game,
    secrets: Iterable[str],
    guesses: Iterable[Iterable[str | Mapping[str, Any]]],
    *,
    hard: bool = False,
    workers: int | None = None,
) -> list[list[GradedMove]]:
    """A move for each guess or reply of each game. One that is invalid, or follows the win, gains nothing.

    A game may be a list of chat messages, of which the assistant's are the replies.
    """
    spec = spec_of(game)
    hard, workers = check_hard(spec, hard), None if workers is None else count_workers(workers, None)
    check_gradable(spec)
    hidden = read_secrets(spec, secrets, "a list with a secret for each game")
    games = [
        list(_replies(checks.items(own, "a list of replies for each game")))
        for own in checks.items(guesses, "a list of games")
    ]
    if len(games) != len(hidden):
        raise MastermindError(f"there are {plural(len(hidden), 'secret')} for {plural(len(games), 'game')}")
    return grade_codes(spec, hidden, _read_replies(spec, games), workers, hard=hard)


def _replies(items: list[Any]) -> Iterator[object]:
    for item in items:
        messages = item if isinstance(item, list) else [item]
        yield from (
            replies_in(messages) if not isinstance(item, str) and any(map(is_message, messages)) else [item]
        )


def check_gradable(spec: GameSpec) -> None:
    check_detail(spec, Detail.PARTS, "grading", "`read_guess` and `score` work on any board")


def read_secrets(spec: GameSpec, texts: object, what: str) -> Codes:
    codes = spec.codebook.numbers(checks.items(texts, what))
    for stranger in spec.codebook.texts(codes[~spec.is_secret(codes)][:1]):
        raise InvalidCodeError(f"{quote(stranger)} may be guessed in this game, but is none of its secrets")
    return codes


def _read_replies(spec: GameSpec, games: list[list[Any]]) -> list[list[int]]:
    """The number of each reply's guess, or -1. Bare codes are read together, which is many times quicker."""
    texts, reader = list({reply for own in games for reply in own if isinstance(reply, str)}), reader_of(spec)
    bare = [text for text in texts if len(text) == spec.pegs]
    codes = dict(zip(bare, spec.codebook.clean_numbers(bare).tolist(), strict=True))
    codes.update((text, reader.find(text)) for text in texts if codes.get(text, -1) < 0)
    return [[codes[reply] if isinstance(reply, str) else -1 for reply in own] for own in games]


def grade_codes(
    spec: GameSpec, secrets: Codes, games: list[list[int]], workers: int | None, *, hard: bool
) -> list[list[GradedMove]]:
    named = list({code for own in games for code in own} - {-1})
    texts = dict(zip(named, spec.codebook.texts(spec.codebook.array(named)), strict=True))
    graded: list[list[GradedMove]] = [[] for _ in games]
    for run in _runs(games):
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


def _runs(games: list[list[int]]) -> Iterator[list[int]]:
    """The indexes of games that take their turns together, the longest first. They are alike in length."""
    run: list[int] = []
    for index in sorted(range(len(games)), key=lambda index: -len(games[index])):
        if run and (len(run) == _GAMES_A_RUN or 2 * len(games[index]) + 16 < len(games[run[0]])):
            yield run
            run = []
        run.append(index)
    if run:
        yield run
