"""The commands that play by a rule: `solve`, `batch` and `openers`."""

from __future__ import annotations

import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import asdict
from itertools import chain, zip_longest
from typing import Any

import click

import mastermind_fast as mm

from ..formats.files import check_target, is_standard_output
from . import display, options, outputs
from .board import BoardOptions, board_options, tree_arguments
from .meter import Meter
from .outputs import SaveOptions, save_options
from .terminal import say


@click.command()
@board_options
@options.rule(multiple=True)
@options.players
@options.seed
@options.tree
@click.option("--secret", metavar="CODE", help="Show the game for just this secret.")
@save_options
@options.plot
@options.as_json
def solve(
    board: BoardOptions,
    rules: tuple[str, ...],
    player_names: tuple[str, ...],
    secret: str | None,
    save: SaveOptions,
    plot: str | None,
    as_json: bool,
    cluster: str | None,
    **given: Any,
) -> None:
    """Play every secret by a rule or by your own player, and summarise."""
    if player_names and cluster:
        raise mm.MastermindError("--player is loaded on this machine alone, so drop --cluster")
    rules = () if player_names and not options.is_given("rules") else rules
    with Meter("solve") as meter, redirect_stdout(sys.stderr) if player_names else nullcontext():
        game, rules = board.game_before_secrets(), tuple(dict.fromkeys(rules))
        arguments = tree_arguments(game, board, **given)
        secret = None if secret is None else mm.read.secret(game, secret)
        players = options.load_players(player_names)
        if len(rules) + len(players) > 1 and (save.path or given["checkpoint"]):
            raise mm.MastermindError("--save and --checkpoint take one --rule or --player")
        save.check(game)
        outputs.protect([save.path, plot], [*board.files, given["checkpoint"]])
        if plot is not None:
            mm.plots.check(plot)

        needs_tree = save.path or plot or cluster or given["history"] or board.secrets or given["checkpoint"]
        strategies: dict[str, mm.Strategy] = {}
        games: dict[str, list[mm.Turn]] = {}
        with options.connect(cluster) as executor:
            for rule in rules:
                meter.begin(rule)
                if secret and not needs_tree:
                    games[rule] = _play(game, rule, secret, arguments)
                else:
                    strategies[rule] = mm.solve(game, rule, progress=meter, executor=executor, **arguments)
        for name, player in players.items():
            meter.begin(name)
            own = arguments | {"seed": 0} if rules else arguments  # the seed is then for the rules
            strategies[name] = mm.solve(game, player=player, progress=meter, **own)
    for rule, turns in games.items():
        _show_game(game, rule, turns, as_json)
    outputs.deliver(
        lambda: _show(game, strategies, secret, as_json),
        (save.path, lambda path: save.write(next(iter(strategies.values())), path)),
        (plot, lambda path: mm.plots.distributions(strategies, path)),
    )


def _kind(name: str) -> str:
    return "player" if ":" in name else "rule"


def _play(game: mm.Game, rule: str, secret: str, arguments: dict[str, Any]) -> list[mm.Turn]:
    """One game, without the tree of all the others."""
    guessing = {name: arguments[name] for name in ("opening", "consistent", "hard", "seed")}
    assistant, host, turns = mm.Assistant(game, rule, **guessing), mm.Host(game, secret), []
    while not host.won:
        feedback = host.answer(guess := assistant.suggest())
        assistant.tell(guess, feedback)
        turns.append(mm.Turn(guess, feedback, assistant.left))
    return turns


def _show(game: mm.Game, strategies: dict[str, mm.Strategy], secret: str | None, as_json: bool) -> None:
    for rule, strategy in strategies.items():
        if secret:
            _show_game(game, rule, strategy.play(secret), as_json)
        elif as_json:
            display.emit(**{_kind(rule): rule}, **display.figures(strategy))
        elif len(strategies) == 1:
            display.summary(strategy, f"{_kind(rule)} {rule}")
    if len(strategies) > 1 and not (secret or as_json):
        _compare(game, strategies)


def _compare(game: mm.Game, strategies: dict[str, mm.Strategy]) -> None:
    say(game.notation.title)
    rows = (
        (rule, tree.opener, tree.total, f"{tree.average:.4f}", tree.worst)
        for rule, tree in strategies.items()
    )
    print()
    display.table(
        [max(map(_kind, strategies), key=len), "opener", "total", "average", "worst"], rows, left=[0, 1]
    )
    counts = zip_longest(*(strategy.distribution for strategy in strategies.values()), fillvalue="")
    print()
    is_crowded = len(strategies) > 5  # for 80 columns
    names = [rule.replace("-", "-\n") if is_crowded else rule for rule in strategies]
    display.table(["guesses", *names], ((guesses, *row) for guesses, row in enumerate(counts, 1)), left=[])


def _show_game(game: mm.Game, rule: str, turns: list[mm.Turn], as_json: bool) -> None:
    if as_json:
        for turn in turns:
            display.emit(**{_kind(rule): rule}, **turn._asdict())
        return
    spoken = game.notation.spoken
    rows = ((n, turn.guess, spoken(turn.feedback), turn.left) for n, turn in enumerate(turns, 1))
    display.table(["turn", rule, "feedback", "codes left"], rows, left=[1, 2])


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
            raise mm.MastermindError(f"--strategy sets every guess, so drop --{unused[0]}")

        strategy = None if strategy_file is None else board.strategy(strategy_file)
        game = strategy.game if strategy else board.game_before_secrets()
        pieces = mm.read.secrets_in_pieces(strategy or game, file, columns=board.columns)
        first = next(pieces)  # so that a bad file is refused before a long solve
        if strategy is None:
            with options.connect(given.pop("cluster")) as executor:
                arguments = tree_arguments(game, board, **given)
                strategy = mm.solve(game, progress=meter, executor=executor, **arguments)
        board.check_columns()
    with nullcontext() if is_standard_output(output) and sys.stdout.isatty() else Meter("writing"):
        strategy.save_games(output, chain([first], pieces), json=as_json)


@click.command()
@board_options
@options.rule()
@options.workers
@options.plot
@options.as_json
def openers(board: BoardOptions, rule: str, workers: int | None, plot: str | None, as_json: bool) -> None:
    """Compare the distinct first guesses."""
    with Meter("openers") as meter:
        game = board.game()
        outputs.protect([plot], board.files)
        if plot is not None:
            mm.plots.check(plot)
        found = mm.openers(game, rule, workers=workers, progress=meter)
    guesses = [opener.guess for opener in found]
    outputs.deliver(
        lambda: _show_openers(game, rule, found, as_json),
        (plot, lambda path: mm.plots.partitions(game, guesses, path)),
    )


def _show_openers(game: mm.Game, rule: str, found: list[mm.Opener], as_json: bool) -> None:
    if as_json:
        for opener in found:
            display.emit(**asdict(opener))
        return
    say(f"{game.notation.title}: each opener, followed by {rule}")
    print()
    rows = (
        (it.guess, it.parts, it.largest, f"{it.expected_size:.1f}", f"{it.entropy:.3f}", it.total, it.worst)
        for it in found
    )
    display.table(["opener", "parts", "largest", "expected size", "entropy", "total", "worst"], rows)
