"""Playing many games with each kind of player. Only this module sees both the secrets and the guesses."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..model.hard_mode import check_hints, check_hints_across
from ..model.history import Row, describe
from ..model.numbering import Codes, Planes
from ..model.problem import Problem
from ..model.rules import SAMPLED, Rule
from ..model.spec import GameSpec
from ..model.tree import GameTree
from ..runtime.pool import run_all
from ..runtime.stop import Stop
from ..search.asking import Turns, ask

Player: TypeAlias = Callable[[Turns], str] | Callable[[list[Turns]], str]
Indexes: TypeAlias = NDArray[np.int64]
Results: TypeAlias = Iterator[tuple[Indexes, "Indexes | int"]]  # games as they end, with their guess counts
# From a game's index and its open boards, its guesses. Each is taken once the boards hold the last answers.
Guesser: TypeAlias = Callable[[int, dict[int, list[Row]]], Iterator[int]]

LOST = -1
# The positions that a worker gets at a time. With fewer, progress is smoother and memory smaller.
_SAMPLED_AT_ONCE, _LISTED_AT_ONCE = 1 << 7, 1 << 12


class Match(NamedTuple):
    spec: GameSpec
    secrets: Planes  # a column for each board of each game
    boards: int | None  # None for one board whose history stands in no list
    max_guesses: int
    hard: bool

    def secrets_of(self, game: int) -> Planes:
        width = self.boards or 1
        return self.secrets[:, game * width : (game + 1) * width]


class _Positions(NamedTuple):
    """Distinct histories of one length, as a batch, and the games that have them."""

    guesses: Codes
    ids: Codes
    games: Indexes
    at: Indexes  # the position of each game, ascending

    def cut(self, size: int) -> Iterator["_Positions"]:
        """Into equal runs of at most `size` positions."""
        runs = -(-len(self.ids) // size)
        for run in range(runs):
            start, end = (len(self.ids) * edge // runs for edge in (run, run + 1))
            own = slice(*self.at.searchsorted([start, end]))
            yield _Positions(
                self.guesses[start:end], self.ids[start:end], self.games[own], self.at[own] - start
            )


def play_rule(match: Match, rule: Rule, seed: int, workers: int) -> Results:
    """A rule's guess follows from the history, so the games that share one share its work."""
    from .guessing import next_guesses

    spec, games = match.spec, np.arange(match.secrets.shape[1])
    problem, ids = Problem(spec, (), (), False, False, match.hard), len(spec.scoring)
    size = workers * (_SAMPLED_AT_ONCE if rule == SAMPLED else _LISTED_AT_ONCE)
    waiting = [_Positions(spec.codebook.array([[]]), np.empty((1, 0), np.int64), games, np.zeros_like(games))]
    while waiting:
        now = waiting.pop()
        guesses, turn = next_guesses(problem, now.guesses, now.ids, rule, seed, workers), now.ids.shape[1] + 1
        answers = spec.scoring.score(spec.codebook.planes(guesses)[:, now.at], match.secrets[:, now.games])
        won = answers == spec.scoring.win
        yield now.games[won], turn
        if turn == match.max_guesses:
            yield now.games[~won], LOST
            continue
        keys, at = np.unique(now.at[~won] * ids + answers[~won], return_inverse=True)
        order, (before, feedback) = at.argsort(), np.divmod(keys, ids)
        played = np.column_stack([now.guesses, guesses])[before], np.column_stack([now.ids[before], feedback])
        waiting += _Positions(*played, now.games[~won][order], at[order]).cut(size)


def play_tree(match: Match, played: GameTree) -> Results:
    counts = played.guess_counts(match.spec.codebook.numbering.numbers(match.secrets))
    yield np.arange(len(counts)), np.where(counts <= min(match.max_guesses, played.worst), counts, LOST)


def play_callable(match: Match, player: Player, workers: int) -> Results:
    """No games share a guess, since the player may be random or keep notes."""
    return _play_each(match, partial(_ask, match, player), workers)


def play_across(match: Match, workers: int) -> Results:
    """The games follow one another, and the workers share each scan of `suggest_across`."""
    from .across import OpenBoard, choose_across

    spec, start = match.spec, OpenBoard((), match.spec.secrets)
    choose = partial(choose_across, spec, hard=match.hard, workers=workers)
    opener = choose([start] * (match.boards or 1))

    def suggest(_: int, boards: dict[int, list[Row]]) -> Iterator[int]:
        known = dict.fromkeys(boards, start)
        yield opener
        while True:
            known = {board: known[board].after(spec, rows[-1]) for board, rows in boards.items()}
            yield choose(list(known.values()))

    return _play_each(match, suggest, 1)


def _play_each(match: Match, guesser: Guesser, workers: int) -> Results:
    """One worker keeps the order of the games."""
    games, play = range(match.secrets.shape[1] // (match.boards or 1)), partial(_play, match, guesser)
    if workers == 1:
        yield from ((np.array([game]), play(game, Stop())) for game in games)
        return
    with closing(run_all(play, games, workers)) as results:
        yield from ((np.array([game]), count) for game, count in results)


def _play(match: Match, guesser: Guesser, game: int, stop: Stop) -> int:
    spec, secrets = match.spec, match.secrets_of(game)
    boards: dict[int, list[Row]] = {board: [] for board in range(secrets.shape[1])}
    for turn, guess in enumerate(guesser(game, boards), 1):
        ids = spec.scoring.score(np.array(spec.codebook.pegs(guess), np.uint8)[:, None], secrets).tolist()
        for board in list(boards):
            boards[board].append(Row(guess, ids[board]))
            if ids[board] == spec.scoring.win:
                del boards[board]
        if not boards or turn == match.max_guesses or stop:
            break
    return LOST if boards else turn


def _ask(
    match: Match, player: Callable[[Any], str], game: int, boards: dict[int, list[Row]]
) -> Iterator[int]:
    spec, histories = match.spec, list(boards.values())
    secrets = list(map(spec.codebook.code, match.secrets_of(game).T.tolist())) if match.hard else []
    told: list[Turns] = [[] for _ in histories]

    def where() -> str:
        guesses = ", ".join(guess for guess, _ in max(told, key=len))
        return (
            f"game {game}, after {(guesses if match.boards else describe(spec, histories[0])) or 'no turns'}"
        )

    def check(guess: int) -> None:
        if match.hard and match.boards:
            check_hints_across(spec, guess, zip(histories, secrets, strict=True))
        elif match.hard:
            check_hints(spec, guess, [row.guess for row in histories[0]], secrets[0])

    while True:
        guess = ask(spec, player, list(map(list, told)) if match.boards else told[0].copy(), check, where)
        yield guess
        text = spec.codebook.text(guess)
        for turns, rows in zip(told, histories, strict=True):
            if len(turns) < len(rows):
                turns.append((text, spec.scoring.feedbacks[rows[-1].feedback]))
