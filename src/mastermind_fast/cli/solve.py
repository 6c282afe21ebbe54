"""The commands that play by a rule: `solve`, `batch` and `openers`."""

from __future__ import annotations

import itertools
from contextlib import nullcontext
from dataclasses import asdict
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from ..errors import MastermindError
from ..formats.files import check_target, writing
from ..formats.inputs import read_secrets
from ..formats.results import batch_text
from ..game import Game, spec_of
from ..play.advising import Assistant
from ..strategy import Strategy, Turn, strategy_of, tree_of
from . import display, options, outputs
from .board import BoardOptions, board_options, read_secret, tree_arguments
from .cluster import connect
from .meter import Meter
from .outputs import SaveOptions, save_options
from .terminal import say

# `mastermind solve`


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


# `mastermind batch`


@click.command()
@click.argument("file")
@board_options
@options.strategy
@options.rule()
@options.seed
@options.tree
@click.option("-o", "--output", default="-", metavar="FILE", help="Write here, and not to standard output.")
@options.as_json
def batch(
    file: str, board: BoardOptions, strategy_file: str | None, output: str, as_json: bool, **given: Any
) -> None:
    """Solve a file of secrets, and write CSV.

    FILE has a secret a line, or a CSV column named secret, code or word.
    """
    with Meter("batch") as meter:
        check_target(output)
        outputs.protect([output], [file, strategy_file, *board.files, given["checkpoint"]])
        if strategy_file and (unused := list(filter(options.is_given, given))):
            raise MastermindError(f"--strategy sets every guess, so drop --{unused[0]}")

        strategy = None if strategy_file is None else strategy_of(board.load(strategy_file))
        game = strategy.game if strategy else board.game_before_secrets()
        chunks = read_secrets(file, spec_of(game), board.columns, tree_of(strategy) if strategy else None)
        first = next(chunks)  # so that a bad file is refused before a long solve
        if strategy is None:
            from ..solving import solve

            with connect(given.pop("cluster")) as executor:
                strategy = solve(
                    game, progress=meter, executor=executor, **tree_arguments(game, board, **given)
                )
        board.check_columns()
    with writing(output) as stream, nullcontext() if stream.isatty() else Meter("writing"):
        for text in batch_text(tree_of(strategy), itertools.chain([first], chunks), as_json):
            stream.write(text.encode())


# `mastermind openers`

if TYPE_CHECKING:
    from ..analysis.ranking import Opener


@click.command()
@board_options
@options.rule()
@options.workers
@options.plot
@options.as_json
def openers(board: BoardOptions, rule: str, workers: int | None, plot: str | None, as_json: bool) -> None:
    """Compare the distinct first guesses."""
    with Meter("openers") as meter:
        from ..analysis import plots
        from ..analysis.ranking import openers

        game = board.game()
        outputs.protect([plot], board.files)
        if plot is not None:
            plots.check_plot(plot)
        found = openers(game, rule, workers=workers, progress=meter.count)
    guesses = [opener.guess for opener in found]
    outputs.deliver(
        lambda: _show_openers(game, rule, found, as_json),
        (plot, lambda path: plots.plot_partitions(game, guesses, display.title(game), path)),
    )


def _show_openers(game: Game, rule: str, found: list[Opener], as_json: bool) -> None:
    if as_json:
        for opener in found:
            display.emit(**asdict(opener))
    else:
        say(f"{display.title(game)}: each opener, followed by {rule}")
        print()
        rows = (
            (
                one.guess,
                one.parts,
                one.largest,
                f"{one.expected_size:.1f}",
                f"{one.entropy:.3f}",
                one.total,
                one.worst,
            )
            for one in found
        )
        display.table(["opener", "parts", "largest", "expected size", "entropy", "total", "worst"], rows)
