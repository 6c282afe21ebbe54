"""`mastermind solve`"""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

import click

from ..errors import MastermindError
from ..game import Game, spec_of
from ..play.assistant import Assistant
from ..strategy import Strategy, Turn
from . import display, options, outputs
from .arguments import read_secret, tree_arguments
from .board import BoardOptions, board_options
from .cluster import connect
from .meter import Meter
from .saving import SaveOptions, save_options
from .terminal import say


@click.command()
@board_options
@options.rule(multiple=True)
@options.seed
@options.tree
@click.option("--secret", metavar="CODE", help="Show the game for just this secret.")
@save_options
@options.plot
@options.as_json
def solve(
    board: BoardOptions,
    rules: tuple[str, ...],
    secret: str | None,
    save: SaveOptions,
    plot: str | None,
    as_json: bool,
    cluster: str | None,
    **given: Any,
) -> None:
    """Play every secret by a rule, and summarise."""
    with Meter("solve") as meter:
        from ..analysis import plots
        from ..solving import solve

        game, rules = board.game_before_secrets(), tuple(dict.fromkeys(rules))
        arguments = tree_arguments(game, board, **given)
        secret = None if secret is None else game.decode(read_secret(spec_of(game), secret))
        if len(rules) > 1 and (save.path or given["checkpoint"]):
            raise MastermindError("--save and --checkpoint take one --rule")
        save.check(game)
        outputs.protect([save.path, plot], [*board.files, given["checkpoint"]])
        if plot is not None:
            plots.check_plot(plot)

        needs_tree = save.path or plot or cluster or given["history"] or board.secrets or given["checkpoint"]
        strategies: dict[str, Strategy] = {}
        games: dict[str, list[Turn]] = {}
        with connect(cluster) as executor:
            for rule in rules:
                meter.begin(rule)
                if secret and not needs_tree:
                    guessing = arguments["opening"], given["consistent"], given["seed"]
                    games[rule] = Assistant(game, rule, None, *guessing, hard=given["hard"]).play(secret)
                else:
                    strategies[rule] = solve(game, rule, progress=meter, executor=executor, **arguments)
    for rule, turns in games.items():
        _show_game(game, rule, turns, as_json)
    outputs.deliver(
        lambda: _show(game, strategies, secret, as_json),
        (save.path, lambda path: save.write(strategies[rules[0]], path)),
        (plot, lambda path: plots.plot_distributions(strategies, display.title(game), path)),
    )


def _show(game: Game, strategies: dict[str, Strategy], secret: str | None, as_json: bool) -> None:
    for rule, strategy in strategies.items():
        if secret:
            _show_game(game, rule, strategy.play(secret), as_json)
        elif as_json:
            display.emit(rule=rule, **display.figures(strategy))
        elif len(strategies) == 1:
            display.summary(strategy, f"rule {rule}")
    if len(strategies) > 1 and not (secret or as_json):
        _compare(game, strategies)


def _compare(game: Game, strategies: dict[str, Strategy]) -> None:
    say(display.title(game))
    rows = (
        (rule, tree.opener, tree.total, f"{tree.average:.4f}", tree.worst)
        for rule, tree in strategies.items()
    )
    print()
    display.table(["rule", "opener", "total", "average", "worst"], rows, left=[0, 1])
    counts = zip_longest(*(strategy.distribution for strategy in strategies.values()), fillvalue="")
    print()
    names = [
        rule.replace("-", "-\n") if len(strategies) > 5 else rule for rule in strategies
    ]  # for 80 columns
    display.table(["guesses", *names], ((guesses, *row) for guesses, row in enumerate(counts, 1)), left=[])


def _show_game(game: Game, rule: str, turns: list[Turn], as_json: bool) -> None:
    if as_json:
        for turn in turns:
            display.emit(rule=rule, **turn._asdict())
        return
    scoring = spec_of(game).scoring
    rows = (
        (n, turn.guess, scoring.spoken(scoring.read(turn.feedback)), turn.left)
        for n, turn in enumerate(turns, 1)
    )
    display.table(["turn", rule, "feedback", "codes left"], rows, left=[1, 2])
