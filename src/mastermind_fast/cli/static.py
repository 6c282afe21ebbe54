"""`mastermind static`"""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ..candidates.confusion import confused_secrets
from ..errors import MastermindError, plural
from ..game import Game, spec_of
from . import display, options
from .arguments import read_opening
from .board import BoardOptions, board_options
from .exit_codes import FAILED
from .meter import Meter
from .terminal import say, tell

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
        _show(game, stopped.best, as_json)
        raise
    _show(game, found, as_json)
    return 0


def _show(game: Game, found: StaticSet, as_json: bool) -> None:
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
