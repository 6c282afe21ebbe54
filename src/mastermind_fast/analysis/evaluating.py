"""Measuring a player: the same secrets for everyone, and a standard error."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import cast

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..errors import InvalidCodeError, MastermindError, TooLargeError, quote
from ..game import Game, spec_of
from ..model.hard_mode import check_hard
from ..model.numbering import Planes, pieces
from ..model.problem import check_seed, rule_for
from ..model.rules import SAMPLED
from ..model.spec import MAX_BOARDS, GameSpec
from ..runtime.pool import count_workers
from ..runtime.progress import Progress, Reporter, reporter
from ..strategy import Strategy
from .players import LOST, Match, Player, Results, check_strategy, play_callable, play_rule, play_strategy
from .players_across import PlayerAcross, draw_across, play_across

DEFAULT_GAMES = 1000
ALL_UP_TO = 10_000  # secrets, which are each played once unless a number of games is given
MAX_GAMES = 10_000_000


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How a player did. The first four figures are over the games won."""

    average: float
    error: float  # the standard error of the average; 0 if the games are all the secrets
    worst: int
    distribution: tuple[int, ...]  # the games won in 1, 2, ... guesses
    failures: int
    seconds: float
    guess_counts: NDArray[np.int64] = field(repr=False)  # for each game, and -1 if it was not won


def evaluate(
    game: Game,
    player: str | Strategy | Player | PlayerAcross | None = None,
    games: int | None = None,
    *,
    secrets: Iterable[str] | None = None,
    max_guesses: int = 100,
    hard: bool = False,
    seed: int = 0,
    workers: int | None = None,
    progress: Reporter | None = None,
    boards: int | None = None,
) -> Evaluation:
    """Play against `secrets`, or against `games` secrets that `seed` draws alike for every player.

    With neither, a game of up to 10,000 secrets has each played once, and the average goes by weight.
    A larger one has 1,000 drawn.

    `player` is a rule's name, None for the default of `suggest`, a Strategy, or a callable from a history to
    the text of a guess. It is never told a secret.

    With `boards`, a game has so many secrets. `player` is then None for `suggest_across`, or a callable from
    a list of histories.
    """
    spec, seed, report = spec_of(game), check_seed(seed), reporter(progress)
    max_guesses, hard = checks.integer(max_guesses, "max_guesses", 1), check_hard(spec, hard)
    width = 1 if boards is None else checks.integer(boards, "boards", 1, MAX_BOARDS)
    play = _checked_player(spec, player, None if boards is None else width, hard, seed, workers)
    if is_all := plays_all(spec, games, secrets, width):
        hidden = spec.codebook.planes(spec.secret_at(np.arange(spec.secret_count)))
    else:
        hidden = choose_secrets(spec, games, secrets, seed, width)
    started = time.perf_counter()
    counts, done = np.full(hidden.shape[1] // width, LOST), 0
    for ended, guesses in play(Match(spec, hidden, max_guesses, hard)):
        counts[ended], done = guesses, done + len(ended)
        report(Progress(done, len(counts)))
    result = evaluation_of(counts, time.perf_counter() - started)
    return _over_all(result, spec.weights) if is_all and result.worst else result


def plays_all(spec: GameSpec, games: int | None, secrets: object, boards: int) -> bool:
    """Whether these arguments of `evaluate` have each secret played once."""
    return games is None and secrets is None and boards == 1 and spec.secret_count <= ALL_UP_TO


def _checked_player(
    spec: GameSpec, player: object, boards: int | None, hard: bool, seed: int, workers: int | None
) -> Callable[[Match], Results]:
    """Whatever can be refused is refused here, before any secret is drawn."""
    threads = count_workers(workers, None)
    if boards is not None:
        if player is None and not spec.codebook.is_listable:
            raise TooLargeError(
                "a guess for several boards needs a list of the codes, and this board is too large"
            )
        if not (player is None or callable(player)):
            raise MastermindError(f"with `boards`, the player is None or a callable, not {quote(player)}")
        return partial(play_across, boards=boards, player=player, workers=threads)
    if isinstance(player, Strategy):
        check_strategy(spec, player, hard)
        return partial(play_strategy, strategy=player)
    if callable(player):  # it may not be safe on several threads, so it gets them only if that is asked for
        return partial(play_callable, player=player, workers=1 if workers is None else threads)
    if (rule := rule_for(spec, cast("str | None", player))) != SAMPLED:
        spec.codebook.check_listable()
    return partial(play_rule, rule=rule, seed=seed, workers=threads)


def _over_all(result: Evaluation, weights: NDArray[np.int64] | None) -> Evaluation:
    """Nothing was drawn, so there is no error, and the weights must count here."""
    won = result.guess_counts != LOST
    if weights is not None:
        result = replace(
            result, average=int(weights[won] @ result.guess_counts[won]) / int(weights[won].sum())
        )
    return replace(result, error=0.0)


def choose_secrets(
    spec: GameSpec, games: int | None, texts: Iterable[str] | None, seed: int, boards: int = 1
) -> Planes:
    """A user's secrets, or the draws of a seed. More games only add to those."""
    games = None if games is None else checks.integer(games, "games", 1)
    if texts is None:
        games = games or DEFAULT_GAMES
        if games > (most := MAX_GAMES // boards):
            raise TooLargeError(f"an evaluation has {most:,} games at most, not {quote(games)}")
        if boards > 1:
            return draw_across(spec, games, boards, seed)
        generator, planes = np.random.default_rng(seed), np.empty((spec.pegs, games), np.uint8)
        for some in pieces(games, 8):
            planes[:, some] = spec.draw_secrets(generator, planes[:, some].shape[1])
        return planes
    listed = checks.items(texts, "a list of the secrets' texts", InvalidCodeError)
    if not listed:
        raise MastermindError("secrets is empty: give at least one, or None to draw them")
    if len(listed) % boards:
        raise MastermindError(f"each game takes {boards:,} secrets, so {len(listed):,} make no whole games")
    if games not in (None, len(listed) // boards):
        raise MastermindError("each of `secrets` is played once, so give either those or `games`")
    codes = spec.codebook.numbers(listed)
    for stranger in spec.codebook.texts(codes[~spec.is_secret(codes)][:1]):
        raise InvalidCodeError(f"{quote(stranger)} is no secret of this game")
    return spec.codebook.planes(codes)


def evaluation_of(counts: NDArray[np.int64], seconds: float) -> Evaluation:
    """A figure that too few wins cannot give is not a number."""
    won = counts[counts != LOST]
    counts.flags.writeable = False
    return Evaluation(
        average=int(won.sum()) / len(won) if len(won) else math.nan,
        error=float(won.std(ddof=1)) / math.sqrt(len(won)) if len(won) > 1 else math.nan,
        worst=int(won.max(initial=0)),
        distribution=tuple(np.bincount(won)[1:].tolist()),
        failures=len(counts) - len(won),
        seconds=seconds,
        guess_counts=counts,
    )
