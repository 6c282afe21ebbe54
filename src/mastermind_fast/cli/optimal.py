"""`mastermind optimal`"""

from __future__ import annotations

import re
from typing import Any

import click

from ..errors import MastermindError, quote
from ..model.rules import OBJECTIVES
from ..runtime.interrupts import one_interrupt
from ..strategy import Strategy
from . import display, options, outputs
from .arguments import tree_arguments
from .board import BoardOptions, board_options
from .cluster import connect
from .meter import Meter
from .saving import SaveOptions, save_options
from .terminal import say, tell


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
