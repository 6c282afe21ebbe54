"""`mastermind evaluate`"""

from __future__ import annotations

import math
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import click

import mastermind_fast as mm

from ..errors import MastermindError, plural
from . import display, options, outputs
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import say


@click.command()
@click.argument("file", required=False)
@board_options
@options.any_rule(multiple=True)
@options.players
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
@click.option("--across", is_flag=True, help="With --boards and --player, measure the built-in player too.")
@options.hard
@options.workers
@options.plot
@options.as_json
def evaluate(
    file: str | None,
    board: BoardOptions,
    rules: tuple[str, ...],
    player_names: tuple[str, ...],
    strategy_file: str | None,
    games: int | None,
    boards: int,
    across: bool,
    plot: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Measure players on the same secrets, on any board.

    The secrets are all of the game's, or are drawn, or are those of FILE. No player is told them. Several
    players are compared with the first, game by game.
    """
    if file is not None and games is not None:
        raise MastermindError("each secret of FILE is played once, so drop --games")
    if boards > 1 and (rules or strategy_file):
        raise MastermindError("--rule and --strategy are for one board, and --boards has a rule of its own")
    if across and boards == 1:
        raise MastermindError("--across goes with --boards")
    outputs.protect([plot], [file, strategy_file, *board.files])
    if plot is not None:
        mm.plots.check(plot)
    with Meter("evaluate") as meter, redirect_stdout(sys.stderr):  # what a player prints is no result
        strategy = None if strategy_file is None else board.strategy(strategy_file)
        game = strategy.game if strategy else board.game()
        players: dict[str, Any] = {"strategy": strategy} if strategy else {}
        players |= {rule: rule for rule in rules}
        if boards > 1:
            given["boards"] = boards
            players = {} if player_names and not across else {f"across {boards} boards": None}
        players |= options.load_players(player_names)
        if file is not None:
            codes = mm.read.secrets(game, file, columns=board.columns)
            given["secrets"] = codes.tolist() if codes.dtype.kind == "U" else game.decode(codes)
        board.check_columns()
        found = mm.compare(game, players or {"": None}, games, progress=meter, **given)
        if not players:
            found = replace(found, evaluations={str(found[""].rule): found[""]})
    outputs.deliver(lambda: _emit(found) if as_json else _show(found), (plot, found.plot))


def _emit(found: mm.Comparison) -> None:
    for row in found:
        one = found[row["player"]]
        fields = {"player": row["player"], "games": len(one.guess_counts), **vars(one)}
        fields |= {"guess_counts": one.guess_counts.tolist(), **(row if len(found) > 1 else {})}
        del fields["rule"], fields["is_exhaustive"]
        # JSON has no word for what is not a number.
        blank = {
            name: None for name, value in fields.items() if isinstance(value, float) and math.isnan(value)
        }
        display.emit(**fields | blank)


def _show(found: mm.Comparison) -> None:
    game, results, max_guesses = found.game, found.evaluations, found.max_guesses
    figures, (first, *others) = list(results.values()), results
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
    if others:
        print()
        gaps = ((name, *found.difference(name, first)) for name in others)
        lines = ((name, f"{mean:+.4f}", _rounded(error)) for name, mean, error in gaps)
        display.table(["game by game", f"less {first}", "error"], lines)
    wins = [dict(enumerate(one.distribution, 1)) for one in figures]
    if counts := [count for own in wins for count, games in own.items() if games]:
        print()
        spread = (
            (count, *(own.get(count, 0) for own in wins)) for count in range(min(counts), max(counts) + 1)
        )
        display.table(["guesses", *results], spread, left=[])
    print()
    failures = f" A failure is a game not won in {plural(max_guesses, 'guess')}, and counts in no average."
    failures += f" In a difference it counts as {max_guesses + 1:,}." * bool(others)
    method = "The error is the standard error."
    if figures[0].is_exhaustive:
        by_weight = "" if game.weights is None else " The average goes by weight, and the counts do not."
        method = f"Each secret was played once.{by_weight}"
    say(f"{method}{failures if any(one.failures for one in figures) else ''}")


def _rounded(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.4f}"
