"""`mastermind evaluate`"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import click

from ..errors import MastermindError, plural
from ..formats.inputs import read_secrets
from ..game import Game, spec_of
from ..model.rules import SAMPLED
from ..strategy import Strategy, strategy_of
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import say

if TYPE_CHECKING:
    from ..analysis.evaluating import Evaluation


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
        from ..analysis import evaluating
        from ..model.problem import rule_for

        strategy = None if strategy_file is None else strategy_of(board.load(strategy_file))
        game = strategy.game if strategy else board.game()
        spec = spec_of(game)
        players: dict[str, str | Strategy | None] = {"strategy": strategy} if strategy else {}
        players |= {rule: rule for rule in rules or ([] if strategy else [str(rule_for(spec, None))])}
        if boards > 1:
            players, given["boards"] = {f"across {boards} boards": None}, boards
        if set(players) != {SAMPLED}:  # said now, and not after another rule's long run
            spec.codebook.check_listable()
        if file is not None:
            chunks = read_secrets(file, spec, board.columns)
            given["secrets"] = [text for codes in chunks for text in spec.codebook.texts(codes)]
        board.check_columns()
        results = {}
        for name, player in players.items():
            meter.begin(name)
            results[name] = evaluating.evaluate(game, player, games, progress=meter, **given)
    if as_json:
        for name, result in results.items():
            display.emit(player=name, **_fields(result))
    else:
        is_all = evaluating.plays_all(spec, games, given.get("secrets"), boards)
        _show(game, results, given["max_guesses"], is_all)


def _fields(result: Evaluation) -> dict[str, Any]:
    """JSON has no word for what is not a number."""
    fields = {"games": len(result.guess_counts), **vars(result), "guess_counts": result.guess_counts.tolist()}
    return fields | {name: None for name in ("average", "error") if math.isnan(fields[name])}


def _show(game: Game, results: dict[str, Evaluation], max_guesses: int, is_all: bool) -> None:
    figures = list(results.values())
    say(f"{display.title(game)}: {plural(len(figures[0].guess_counts), 'game')}")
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
    if is_all:
        by_weight = "" if game.weights is None else " The average goes by weight, and the counts do not."
        method = f"Each secret was played once.{by_weight}"
    say(f"{method}{failures if any(one.failures for one in figures) else ''}")


def _rounded(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.4f}"
