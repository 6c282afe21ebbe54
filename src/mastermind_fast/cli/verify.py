"""`mastermind verify`"""

import click
import numpy as np

from ..errors import MastermindError
from ..formats.files import name_of
from ..formats.trees.files import READABLE, InferredTree, check_hard_mode, is_certificate
from ..game import spec_of
from ..model.history import narrow
from ..model.tree import GameTree
from ..runtime.pool import usable_cores
from ..strategy import strategy_of
from . import display, options, outputs
from .board import BoardOptions, board_options
from .meter import Meter
from .outputs import SaveOptions, save_options
from .terminal import say


@click.command()
@click.argument("file")
@board_options
@options.hard
@click.option(
    "--checkpoint", metavar="FILE", help="Record how far the check of a certificate is, and trust that later."
)
@save_options
@options.as_json
def verify(
    file: str, board: BoardOptions, hard: bool, checkpoint: str | None, save: SaveOptions, as_json: bool
) -> None:
    """Replay a strategy file, and convert it.

    FILE is our JSON, Knuth's notation, lines, or a game a line. Every secret is played, and a fault is
    reported with the path to it. Or it is a certificate from `optimal`: then its whole proof is checked,
    and stated.
    """
    with Meter("verify") as meter:
        if is_certificate(file):
            played, statement = _check(file, board, checkpoint, meter)
        elif checkpoint is None:
            played, statement = board.load(file), ""
        else:
            raise MastermindError(f"--checkpoint is for a certificate, and {name_of(file)} is none")
        if hard:
            check_hard_mode(played)
        board.check_columns()
    strategy, inferred = strategy_of(played), isinstance(played, InferredTree)
    keeps_the_tree = save.check(strategy.game) in READABLE and not statement
    outputs.protect([save.path], [*board.files, checkpoint, None if keeps_the_tree else file])

    def show() -> None:
        if as_json:
            names = "objective", "proven", "lower_bound", "claim"
            proof = {name: getattr(strategy, name) for name in names} | {"statement": statement}
            source = {"secrets_from_file": True} if inferred else {}
            display.emit(**display.figures(strategy), **(proof if statement else source))
        else:
            display.summary(strategy, "all found on replay" + " in hard mode" * hard)
            if inferred:
                print()
                say(
                    "The secrets were taken from the file itself, so some may be missing. To check it "
                    "against your lists, give --words, --guesses and --scoring wordle."
                )
            if statement:
                print()
                say(strategy.claim or "")
                print()
                say(f"In the checker's own words: {statement}")

    outputs.deliver(show, (save.path, lambda path: save.write(strategy, path)))


def _check(file: str, board: BoardOptions, checkpoint: str | None, meter: Meter) -> tuple[GameTree, str]:
    """A certificate, which must be for this board and these weights if any board option was given."""
    from ..formats import certificate

    game = None if board == BoardOptions() else board.game()
    played, statement = certificate.check(file, usable_cores(), meter, checkpoint)
    if game is None:
        return played, statement
    spec, secrets = spec_of(game), played.secrets
    if not (
        spec.definition.has_codes_of(played.spec.definition)
        and np.array_equal(narrow(spec, played.history), secrets)
    ):
        raise MastermindError(f"{name_of(file)} is not about {game!r}. It proves this: {statement}")
    if not np.array_equal(spec.weight_of[secrets], played.spec.weight_of[secrets]):
        raise MastermindError(f"{name_of(file)} is for other weights. It proves this: {statement}")
    return played, statement
