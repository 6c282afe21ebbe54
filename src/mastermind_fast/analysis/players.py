"""Playing many games with each kind of player. Only this module sees both the secrets and the guesses."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import MastermindError, quote
from ..model.hard_mode import check_hints, forbidden_nodes
from ..model.history import Row, describe
from ..model.numbering import Codes, Planes
from ..model.problem import Problem
from ..model.rules import SAMPLED, Rule
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec
from ..runtime.pool import run_all
from ..runtime.stop import Stop
from ..strategy import Strategy, tree_of
from .guessing import next_guesses

Player: TypeAlias = Callable[[list[tuple[str, FeedbackValue]]], str]
Indexes: TypeAlias = NDArray[np.int64]
Results: TypeAlias = Iterator[tuple[Indexes, "Indexes | int"]]  # games as they end, with their guess counts

LOST = -1
# The positions that a worker gets at a time. With fewer, progress is smoother and memory smaller.
_SAMPLED_AT_ONCE, _LISTED_AT_ONCE = 1 << 7, 1 << 12


class Match(NamedTuple):
    spec: GameSpec
    secrets: Planes  # a column for each game
    max_guesses: int
    hard: bool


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


def check_strategy(spec: GameSpec, strategy: Strategy, hard: bool) -> None:
    played = tree_of(strategy)
    if not played.spec.definition.has_codes_of(spec.definition):
        raise MastermindError(f"the strategy is for {played.spec!r}, and not for {spec!r}")
    if played.history:
        raise MastermindError(
            f"the strategy starts after {describe(spec, played.history)}, and a game does not"
        )
    if hard and len(forbidden_nodes(played)):
        raise MastermindError("the strategy does not keep to hard mode")


def play_strategy(match: Match, strategy: Strategy) -> Results:
    played = tree_of(strategy)
    counts = played.guess_counts(match.spec.codebook.numbering.numbers(match.secrets))
    yield np.arange(len(counts)), np.where(counts <= min(match.max_guesses, played.worst), counts, LOST)


def play_callable(match: Match, player: Player, workers: int) -> Results:
    """No games share a guess, since the player may be random or keep notes. One worker keeps their order."""
    games = range(match.secrets.shape[1])
    if workers == 1:
        yield from ((np.array([game]), _play_one(match, player, game, Stop())) for game in games)
        return
    with closing(run_all(lambda game, stop: _play_one(match, player, game, stop), games, workers)) as results:
        yield from ((np.array([game]), count) for game, count in results)


def _play_one(match: Match, player: Player, game: int, stop: Stop) -> int:
    spec, secret = match.spec, match.secrets[:, game, None]
    rows: list[Row] = []
    history: list[tuple[str, FeedbackValue]] = []

    def fault(what: str) -> MastermindError:
        return MastermindError(f"game {game}, after {describe(spec, rows) or 'no turns'}: the player {what}")

    while len(rows) < match.max_guesses and not stop:
        try:
            text = player(history.copy())
        except Exception as error:
            raise fault(f"raised {quote(error, 200)}") from error
        try:
            guess = spec.codebook.number(text)
            if match.hard:
                check_hints(
                    spec, guess, [row.guess for row in rows], spec.codebook.code(secret[:, 0].tolist())
                )
        except MastermindError as error:
            raise fault(f"returned {quote(text)}: {error}") from None
        id_ = int(spec.scoring.score(np.array(spec.codebook.pegs(guess), np.uint8)[:, None], secret)[0])
        if id_ == spec.scoring.win:
            return len(rows) + 1
        rows.append(Row(guess, id_))
        history.append((spec.codebook.text(guess), spec.scoring.feedbacks[id_]))
    return LOST
