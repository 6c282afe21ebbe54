"""`mastermind evaluate`"""

from __future__ import annotations

import math
from typing import Any

import click

import mastermind_fast as mm

from ..errors import MastermindError, plural
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import say


@click.command()
@click.argument("file", required=False)
@board_options
@options.any_rule(multiple=True)
@click.option("--strategy", "strategy_file", metavar="FILE", help="Measure a saved strategy.")
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Secrets to draw. By default each is played once, or if there are over 10,000, 1,000 are drawn.",
)
@click.option("--max-guesses", type=click.IntRange(1), default=100, metavar="N", help="The default is 100.")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed draws the same secrets.")
@options.boards
@options.hard
@options.workers
@options.as_json
def evaluate(
    file: str | None,
    board: BoardOptions,
    rules: tuple[str, ...],
    strategy_file: str | None,
    games: int | None,
    boards: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Measure players on the same secrets, on any board.

    The secrets are all of the game's, or are drawn, or are those of FILE. No player is told them.
    """
    if file is not None and games is not None:
        raise MastermindError("each secret of FILE is played once, so drop --games")
    if boards > 1 and (rules or strategy_file):
        raise MastermindError("--rule and --strategy are for one board, and --boards has a rule of its own")
    with Meter("evaluate") as meter:
        strategy = None if strategy_file is None else board.strategy(strategy_file)
        game = strategy.game if strategy else board.game()
        players: dict[str, str | mm.Strategy | None] = {"strategy": strategy} if strategy else {}
        players |= {rule: rule for rule in rules}
        if boards > 1:
            players, given["boards"] = {f"across {boards} boards": None}, boards
        if file is not None:
            given["secrets"] = game.decode(mm.read.secrets(game, file, columns=board.columns))
        board.check_columns()
        results: dict[str, Any] = dict.fromkeys(players)
        # Only `sampled` takes any board, so no refusal has to wait for its long run.
        for name in sorted(players, key="sampled".__eq__):
            meter.begin(name)
            results[name] = mm.evaluate(game, players[name], games, progress=meter, **given)
        if not players:
            result = mm.evaluate(game, None, games, progress=meter, **given)
            results[str(result.rule)] = result
    if as_json:
        for name, result in results.items():
            display.emit(player=name, **_fields(result))
    else:
        _show(game, results, given["max_guesses"])


def _fields(result: mm.Evaluation) -> dict[str, Any]:
    """JSON has no word for what is not a number."""
    fields = {"games": len(result.guess_counts), **vars(result), "guess_counts": result.guess_counts.tolist()}
    del fields["rule"], fields["is_exhaustive"]
    return fields | {name: None for name in ("average", "error") if math.isnan(fields[name])}


def _show(game: mm.Game, results: dict[str, mm.Evaluation], max_guesses: int) -> None:
    figures = list(results.values())
    say(f"{game.notation.title}: {plural(len(figures[0].guess_counts), 'game')}")
    print()
    rows = (
        (
            name,
            _rounded(one.average),
            _rounded(one.error),
            one.worst or "-",
            one.failures,
            f"{one.seconds:.2f}",
        )
        for name, one in results.items()
    )
    display.table(["player", "average", "error", "worst", "failures", "seconds"], rows)
    wins = [dict(enumerate(one.distribution, 1)) for one in figures]
    if counts := [count for own in wins for count, games in own.items() if games]:
        print()
        spread = (
            (count, *(own.get(count, 0) for own in wins)) for count in range(min(counts), max(counts) + 1)
        )
        display.table(["guesses", *results], spread, left=[])
    print()
    failures = f" A failure is a game not won in {plural(max_guesses, 'guess')}, and counts in no average."
    method = "The error is the standard error."
    if figures[0].is_exhaustive:
        by_weight = "" if game.weights is None else " The average goes by weight, and the counts do not."
        method = f"Each secret was played once.{by_weight}"
    say(f"{method}{failures if any(one.failures for one in figures) else ''}")


def _rounded(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.4f}"
