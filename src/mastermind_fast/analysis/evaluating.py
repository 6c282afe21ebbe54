"""Measuring a player: the same secrets for everyone, and a standard error."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import cast

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..errors import InvalidCodeError, MastermindError, TooLargeError, plural, quote
from ..exports import public, short_repr
from ..game import Game, spec_of
from ..model.hard_mode import check_hard, forbidden_nodes
from ..model.history import describe
from ..model.numbering import Planes, pieces
from ..model.problem import check_seed, rule_for
from ..model.rules import SAMPLED, Rule
from ..model.spec import MAX_BOARDS, GameSpec, hide
from ..model.tree import GameTree
from ..runtime.pool import count_workers
from ..runtime.progress import Progress, Reporter, reporter
from ..strategy import Strategy, tree_of
from .players import LOST, Match, Player, Results, play_across, play_callable, play_rule, play_tree

DEFAULT_GAMES = 1000
ALL_UP_TO = 10_000  # secrets, which are each played once unless a number of games is given
MAX_GAMES = 10_000_000


@public
@dataclass(frozen=True, eq=False)
class Evaluation:
    """How a player did. A figure that too few wins cannot give is not a number.

    Attributes:
        average: The guesses that a game took. It and the next three are over the games won.
        error: The standard error of the average, and 0 if `is_exhaustive`.
        worst: The most guesses that a game took.
        distribution: The games won in 1, 2, ... guesses.
        failures: The games not won in `max_guesses`.
        seconds: By the clock, with any compiling.
        guess_counts: The guesses of each game, and -1 for a failure.
        rule: The rule that played, if the player was one.
        is_exhaustive: Whether each secret was played once by default, so that the average goes by weight.
    """

    average: float
    error: float
    worst: int
    distribution: tuple[int, ...]
    failures: int
    seconds: float
    guess_counts: NDArray[np.int64] = field(repr=False)
    rule: str | None = field(default=None, repr=False)
    is_exhaustive: bool = field(default=False, repr=False)

    __repr__ = short_repr

    def _repr_html_(self) -> str:
        rows = (f"<tr><td>{at}</td><td>{games:,}</td></tr>" for at, games in enumerate(self.distribution, 1))
        return (
            f"<p><b>Evaluation</b> of {plural(len(self.guess_counts), 'game')}: average {self.average:.4f} "
            f"&plusmn; {self.error:.4f}, worst {self.worst}, {plural(self.failures, 'failure')}</p>"
            f"<table><tr><th>guesses</th><th>games</th></tr>{''.join(rows)}</table>"
        )


@public
def evaluate(
    game: Game,
    player: str | Strategy | Player | None = None,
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
    """Measure a player, who is never told the secrets.

    With neither `games` nor `secrets`, one board with up to 10,000 secrets has each played once. Any other
    game has 1,000 drawn.

    Args:
        game: The game to play.
        player: A rule's name, None for the default of `suggest`, a Strategy, or a callable from a history to
            a guess. With `boards`, None for `suggest_across`, or a callable from a list of histories.
        games: How many secrets to draw, by weight and with replacement.
        secrets: The texts of the secrets to play, once each.
        max_guesses: A game that is not won in so many is a failure.
        hard: Whether the player must keep to hard mode.
        seed: It draws the same secrets for every player, and is also the rule's seed.
        workers: How many threads. A callable plays one game after another unless this is given.
        progress: Called with a `Progress` as games end.
        boards: How many secrets a game has, up to 1,000.

    Returns:
        An `Evaluation`.

    >>> result = mm.evaluate(mm.Game(1, 3), lambda history: "123"[len(history)])
    >>> result.average, result.distribution
    (2.0, (1, 1, 1))
    """
    spec, seed, report = spec_of(game), check_seed(seed), reporter(progress)
    max_guesses, hard = checks.integer(max_guesses, "max_guesses", 1), check_hard(spec, hard)
    boards = None if boards is None else checks.integer(boards, "boards", 1, MAX_BOARDS)
    (play, rule), width = _checked_player(spec, player, boards, hard, seed, workers), boards or 1
    if is_all := games is None and secrets is None and width == 1 and spec.secret_count <= ALL_UP_TO:
        hidden = spec.codebook.planes(spec.secret_at(np.arange(spec.secret_count)))
    else:
        hidden = _choose_secrets(spec, games, secrets, seed, width)
    started = time.perf_counter()
    counts, done = np.full(hidden.shape[1] // width, LOST), 0
    for ended, guesses in play(Match(spec, hidden, boards, max_guesses, hard)):
        counts[ended], done = guesses, done + len(ended)
        report(Progress(done, len(counts)))
    counts.flags.writeable, won = False, counts[counts != LOST]
    weights = spec.weights[counts != LOST] if is_all and spec.weights is not None else np.ones_like(won)
    error = float(won.std(ddof=1)) / math.sqrt(len(won)) if len(won) > 1 else math.nan
    return Evaluation(
        average=int(weights @ won) / int(weights.sum()) if len(won) else math.nan,
        error=0.0 if is_all and len(won) else error,
        worst=int(won.max(initial=0)),
        distribution=tuple(np.bincount(won)[1:].tolist()),
        failures=len(counts) - len(won),
        seconds=time.perf_counter() - started,
        guess_counts=counts,
        rule=rule if isinstance(rule, str) else None,
        is_exhaustive=is_all,
    )


def _checked_player(
    spec: GameSpec, player: object, boards: int | None, hard: bool, seed: int, workers: int | None
) -> tuple[Callable[[Match], Results], Rule | None]:
    """How to play, and by which rule. Whatever can be refused is refused before any secret is drawn."""
    threads = count_workers(workers, None)
    if callable(player):  # it may not be safe on several threads, so it gets them only if that is asked for
        return partial(play_callable, player=player, workers=1 if workers is None else threads), None
    if boards is not None:
        if player is not None:
            raise MastermindError(f"with `boards`, the player is None or a callable, not {quote(player)}")
        if not spec.codebook.is_listable:
            raise TooLargeError(
                "a guess for several boards needs a list of the codes, and this board is too large"
            )
        return partial(play_across, workers=threads), None
    if isinstance(player, Strategy):
        return partial(play_tree, played=_checked_tree(spec, tree_of(player), hard)), None
    if (rule := rule_for(spec, cast("str | None", player))) != SAMPLED:
        spec.codebook.check_listable()
    return partial(play_rule, rule=rule, seed=seed, workers=threads), rule


def _checked_tree(spec: GameSpec, played: GameTree, hard: bool) -> GameTree:
    if not played.spec.definition.has_codes_of(spec.definition):
        raise MastermindError(f"the strategy is for {played.spec!r}, and not for {spec!r}")
    if start := describe(played.spec, played.history):
        raise MastermindError(f"the strategy starts after {start}, and a game does not")
    if hard and len(forbidden_nodes(played)):
        raise MastermindError("the strategy does not keep to hard mode")
    return played


def _choose_secrets(
    spec: GameSpec, games: int | None, texts: Iterable[str] | None, seed: int, boards: int
) -> Planes:
    """A user's secrets, or the draws of a seed. More games only add to those."""
    games = None if games is None else checks.integer(games, "games", 1)
    if texts is None:
        games = games or DEFAULT_GAMES
        if games > (most := MAX_GAMES // boards):
            raise TooLargeError(f"an evaluation has {most:,} games at most, not {quote(games)}")
        if boards > 1:
            chance = Random(seed)
            drawn = [code for _ in range(games) for code in hide(spec, chance, boards)]
            return spec.codebook.planes(spec.codebook.array(drawn))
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
