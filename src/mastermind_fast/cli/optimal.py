"""The commands that search for the best: `optimal` and `static`."""

from __future__ import annotations

import re
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from ..candidates.counting import confused_secrets
from ..errors import MastermindError, plural, quote
from ..game import Game, spec_of
from ..model.rules import OBJECTIVES
from ..runtime.interrupts import one_interrupt
from ..strategy import Strategy
from . import display, options, outputs
from .board import BoardOptions, board_options, read_opening, tree_arguments
from .cluster import connect
from .display import FAILED
from .meter import Meter
from .outputs import SaveOptions, save_options
from .terminal import say, tell

# `mastermind optimal`


@click.command()
@board_options
@click.option(
    "--objective",
    type=click.Choice(list(OBJECTIVES)),
    default="average",
    metavar="NAME",
    help="average (the default): the least total. worst: the least worst case. "
    "tail: that, and the fewest secrets that need it.",
)
@click.option("--max-guesses", type=int, metavar="N", help="Allow no game more guesses than this.")
@click.option(
    "--width", type=int, metavar="N", help="Try only the N most promising guesses at each position."
)
@click.option("--time-limit", type=float, metavar="SECONDS", help="Then stop, with the best tree so far.")
@click.option("--memory", metavar="BYTES", help="For the search's cache, like 500M. The default is 1G.")
@click.option("--certificate", metavar="FILE", help="Write a proof of the optimum, for `verify` to check.")
@options.tree
@save_options
@options.as_json
def optimal(
    board: BoardOptions,
    objective: str,
    memory: str | None,
    certificate: str | None,
    save: SaveOptions,
    as_json: bool,
    cluster: str | None,
    **given: Any,
) -> None:
    """Search for the best strategy.

    Ctrl-C prints, and saves, the best tree so far.
    """
    interrupt: BaseException | None = None
    with Meter(objective) as meter:
        from ..certificates import NoCertificateError
        from ..errors import SearchInterrupted
        from ..solving import optimal

        game = board.game_before_secrets()
        arguments = tree_arguments(game, board, memory=None if memory is None else _bytes(memory), **given)
        save.check(game)
        outputs.protect([save.path, certificate], [*board.files, given["checkpoint"]])
        with connect(cluster) as executor:
            try:
                strategy = optimal(
                    game, objective, progress=meter, executor=executor, certificate=certificate, **arguments
                )
            except SearchInterrupted as stopped:
                if stopped.strategy is None:
                    raise KeyboardInterrupt("Interrupted, with no tree yet.") from None
                strategy, interrupt = stopped.strategy, stopped
            except NoCertificateError as error:
                assert error.strategy
                strategy, interrupt = error.strategy, error
    with one_interrupt(postponed=True):
        if isinstance(interrupt, KeyboardInterrupt):
            tell(f"Interrupted{', with no certificate' if certificate else ''}. The best tree so far:")
        outputs.deliver(
            lambda: _show(strategy, as_json), (save.path, lambda path: save.write(strategy, path))
        )
    if interrupt:
        raise interrupt


def _bytes(text: str) -> int:
    if not (match := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *(?:([KMGT])I?)?B?", text.strip().upper())):
        raise MastermindError(f"cannot read {quote(text)} as memory: write bytes, or a size like 500M or 2G")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def _show(strategy: Strategy, as_json: bool) -> None:
    if as_json:
        bounds = {"proven": strategy.proven, "lower_bound": strategy.lower_bound, "claim": strategy.claim}
        display.emit(objective=strategy.objective, **display.figures(strategy), **bounds)
        return
    display.summary(strategy, f"objective {strategy.objective}")
    print()
    say(strategy.claim or "")


# `mastermind static`

if TYPE_CHECKING:
    from ..analysis.static_play import StaticSet


@click.command()
@click.argument("given", nargs=-1, metavar="[GUESS]...")
@board_options
@click.option("--check", is_flag=True, help="Do not search: say whether the GUESSes tell all secrets apart.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="Then stop, with the best set so far.")
@options.workers
@options.as_json
def static(
    given: tuple[str, ...],
    board: BoardOptions,
    check: bool,
    time_limit: float | None,
    workers: int | None,
    as_json: bool,
) -> int:
    """Find the fewest guesses, made at once, that tell all secrets apart.

    The final guess is not counted. Ctrl-C prints the best set so far.
    """
    if check != bool(given):
        raise MastermindError("--check and the guesses go together, as in `static --check 1122 3344`")
    if check and (time_limit, workers) != (None, None):
        raise MastermindError("--check makes no search, so drop --time-limit and --workers")
    with Meter("static"):
        game = board.game()
        board.check_columns()
    if check:
        return _check(game, read_opening(game, given), as_json)
    from ..analysis.static_play import static
    from ..errors import SearchInterrupted

    try:
        with Meter("static") as meter:
            found = static(game, time_limit=time_limit, workers=workers, progress=meter)
    except SearchInterrupted as stopped:
        tell("Interrupted. The best set so far:")
        _show_set(game, stopped.best, as_json)
        raise
    _show_set(game, found, as_json)
    return 0


def _show_set(game: Game, found: StaticSet, as_json: bool) -> None:
    if as_json:
        display.emit(**asdict(found))
        return
    say(f"{display.title(game)}: {plural(len(found.guesses), 'guess')}, and then the secret is known")
    print("", *found.guesses, "", sep="\n")
    say("Proven: no fewer do." if found.proven else f"Not proven: it takes at least {found.lower_bound}.")


def _check(game: Game, guesses: list[str], as_json: bool) -> int:
    spec = spec_of(game)
    with Meter("checking"):
        pair = confused_secrets(spec, spec.codebook.numbers(guesses).tolist())
    confused = pair and list(map(spec.codebook.text, pair))
    if as_json:
        display.emit(separates=pair is None, confused=confused)
    elif confused:
        say(f"No: {confused[0]} and {confused[1]} give the same feedback to every guess.")
    else:
        say(f"Yes: the feedback to {plural(len(guesses), 'guess')} tells all the secrets apart.")
    return FAILED if confused else 0
