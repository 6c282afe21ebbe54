"""Playing many games of several boards."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TypeAlias

import numpy as np

from ..errors import MastermindError, quote
from ..model.hard_mode import check_hints_across
from ..model.history import Row, as_history, is_won
from ..model.numbering import Planes
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec, hide
from .across import OpenBoard, choose_across
from .players import LOST, Match, Results

PlayerAcross: TypeAlias = Callable[[list[list[tuple[str, FeedbackValue]]]], str]


def draw_across(spec: GameSpec, games: int, boards: int, seed: int) -> Planes:
    """The secrets of each game in turn. More games only add to those."""
    generator = Random(seed)
    return spec.codebook.planes(
        spec.codebook.array([hide(spec, generator, boards) for _ in range(games)]).ravel()
    )


def play_across(match: Match, boards: int, player: PlayerAcross | None, workers: int) -> Results:
    """The games follow one another. With no `player`, the workers share each scan of `suggest_across`."""
    spec = match.spec
    games = spec.codebook.numbering.numbers(match.secrets).reshape(-1, boards).tolist()
    if player is None:
        opener = choose_across(
            spec, [OpenBoard((), spec.secrets) for _ in range(boards)], hard=match.hard, workers=workers
        )
    for game, secrets in enumerate(games):
        histories: list[list[Row]] = [[] for _ in secrets]
        if player is None:
            guesses = _suggested(match, histories, opener, workers)
        else:
            guesses = _asked(match, histories, player, game, secrets)
        yield np.array([game]), _play(match, secrets, histories, guesses)


def _play(
    match: Match, secrets: Sequence[int], histories: Sequence[list[Row]], guesses: Iterator[int]
) -> int:
    """Each guess is taken once `histories` holds the answers to the last."""
    spec = match.spec
    for turn, guess in zip(range(1, match.max_guesses + 1), guesses, strict=False):
        for rows, id_ in zip(
            histories, spec.score_guess(guess, spec.codebook.array(secrets)).tolist(), strict=True
        ):
            if not is_won(spec, rows):
                rows.append(Row(guess, id_))
        if all(is_won(spec, rows) for rows in histories):
            return turn
    return LOST


def _suggested(match: Match, histories: Sequence[list[Row]], opener: int, workers: int) -> Iterator[int]:
    spec = match.spec
    boards = dict.fromkeys(range(len(histories)), OpenBoard((), spec.secrets))
    yield opener
    while True:
        boards = {
            index: board.after(spec, histories[index][-1])
            for index, board in boards.items()
            if not is_won(spec, histories[index])
        }
        yield choose_across(spec, list(boards.values()), hard=match.hard, workers=workers)


def _asked(
    match: Match, histories: Sequence[list[Row]], player: PlayerAcross, game: int, secrets: Sequence[int]
) -> Iterator[int]:
    spec = match.spec
    while True:
        told = [as_history(spec, rows) for rows in histories]
        where = f"game {game}, after {', '.join(guess for guess, _ in max(told, key=len)) or 'no turns'}"
        try:
            text = player(told)
        except Exception as error:
            raise MastermindError(f"{where}: the player raised {quote(error, 200)}") from error
        try:
            guess = spec.codebook.number(text)
            if match.hard:
                check_hints_across(spec, guess, zip(histories, secrets, strict=True))
        except MastermindError as error:
            raise MastermindError(f"{where}: the player returned {quote(text)}: {error}") from None
        yield guess
