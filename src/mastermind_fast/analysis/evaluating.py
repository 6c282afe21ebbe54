"""Measuring players: the same secrets for everyone, and a standard error."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import TypeVar, cast

import numpy as np

from .. import checks
from ..errors import InvalidCodeError, MastermindError, TooLargeError, quote
from ..exports import public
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
from .comparison import Comparison, Evaluation, mean_and_error
from .players import LOST, Match, Player, Results, play_across, play_callable, play_rule, play_tree

DEFAULT_GAMES = 1000
ALL_UP_TO = 10_000  # secrets, which are each played once unless a number of games is given
MAX_GAMES = 10_000_000

_Name = TypeVar("_Name", str, None)  # the one player of `evaluate` has none


@public
def evaluate(
    game: Game,
    player: str | Strategy | Player | None = None,
    games: int | None = None,
    *,
    rule: Rule | None = None,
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
        rule: In place of `player`, a rule as `solve` takes it, such as a callable over the sizes of parts.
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
    players = {None: player}
    return _measure(game, players, games, rule, secrets, max_guesses, hard, seed, workers, progress, boards)[
        None
    ]


@public
def compare(
    game: Game,
    players: Mapping[str, str | Strategy | Player | None],
    games: int | None = None,
    *,
    rule: Rule | None = None,
    secrets: Iterable[str] | None = None,
    max_guesses: int = 100,
    hard: bool = False,
    seed: int = 0,
    workers: int | None = None,
    progress: Reporter | None = None,
    boards: int | None = None,
) -> Comparison:
    """Measure several players on the same secrets, so that they can be compared game by game.

    Args:
        game: The game to play.
        players: By name, each as `evaluate` takes it. The table shows how the others differ from the first.
        rule: The rule of a player that is None, such as a callable over the sizes of parts.
        games, secrets, max_guesses, hard, seed, workers, boards: As in `evaluate`.
        progress: Called with a `Progress` as games end. Its `stage` is the player's name.

    Returns:
        A `Comparison`.

    >>> found = mm.compare(mm.Game(3, 4), {"knuth": "minimax", "lowest": "first"})
    >>> found["lowest"].worst, found.difference("lowest", "knuth")
    (6, (0.53125, 0.0))
    """
    if not (isinstance(players, Mapping) and players):
        raise MastermindError(f"expected a mapping from names to players, not {quote(players)}")
    for name in players:
        if not (isinstance(name, str) and name.isprintable()):
            raise MastermindError(f"a player's name must be a line of text, not {quote(name)}")
    found = _measure(game, players, games, rule, secrets, max_guesses, hard, seed, workers, progress, boards)
    return Comparison(game, found, int(max_guesses), int(boards or 1))


def _measure(
    game: Game,
    players: Mapping[_Name, object],
    games: int | None,
    rule: Rule | None,
    secrets: Iterable[str] | None,
    max_guesses: int,
    hard: bool,
    seed: int,
    workers: int | None,
    progress: Reporter | None,
    boards: int | None,
) -> dict[_Name, Evaluation]:
    """Whatever can be refused is refused before any secret is drawn."""
    spec, seed, report = spec_of(game), check_seed(seed), reporter(progress)
    max_guesses, hard = checks.integer(max_guesses, "max_guesses", 1), check_hard(spec, hard)
    boards = None if boards is None else checks.integer(boards, "boards", 1, MAX_BOARDS)
    if rule is not None and boards is not None:
        raise MastermindError("`rule` is for one board, and `boards` has a rule of its own")
    if rule is not None and all(player is not None for player in players.values()):
        raise MastermindError("`rule` takes the place of a player that is None, so give one or the other")
    plays: dict[_Name, tuple[Callable[[Match], Results], Rule | None]] = {}
    found: dict[_Name, Evaluation] = {}
    width = boards or 1
    for name, player in players.items():
        with _naming(name):
            plays[name] = _checked_player(spec, player, rule, boards, hard, seed, workers)
    if is_all := games is None and secrets is None and width == 1 and spec.secret_count <= ALL_UP_TO:
        hidden = spec.codebook.planes(spec.secret_at(np.arange(spec.secret_count)))
    else:
        hidden = _choose_secrets(spec, games, secrets, seed, width)
    for name, (play, own_rule) in plays.items():
        started, counts, done = time.perf_counter(), np.full(hidden.shape[1] // width, LOST), 0
        with _naming(name):
            for ended, guesses in play(Match(spec, hidden, boards, max_guesses, hard)):
                counts[ended], done = guesses, done + len(ended)
                report(Progress(done, len(counts), stage=name))
        counts.flags.writeable, won = False, counts[counts != LOST]
        weights = spec.weights[counts != LOST] if is_all and spec.weights is not None else None
        found[name] = Evaluation(
            *mean_and_error(won, weights, is_all),
            worst=int(won.max(initial=0)),
            distribution=tuple(np.bincount(won)[1:].tolist()),
            failures=len(counts) - len(won),
            seconds=time.perf_counter() - started,
            guess_counts=counts,
            rule=own_rule if isinstance(own_rule, str) else None,
            is_exhaustive=is_all,
        )
    return found


@contextmanager
def _naming(name: str | None) -> Iterator[None]:
    """Have an error say which player it is about. It keeps its kind, its fields and its cause."""
    try:
        yield
    except MastermindError as error:
        error.args = (f"{name}: {error}",) if name else error.args
        raise


def _checked_player(
    spec: GameSpec,
    player: object,
    rule: Rule | None,
    boards: int | None,
    hard: bool,
    seed: int,
    workers: int | None,
) -> tuple[Callable[[Match], Results], Rule | None]:
    """How to play, and by which rule."""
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
    if (rule := rule_for(spec, rule if player is None else cast(str, player))) != SAMPLED:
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
