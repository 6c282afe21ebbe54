"""The options that commands share."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import click
from click.core import ParameterSource

from ..model.hard_mode import HARD_RULE
from ..model.rules import RULES, SAMPLED
from ..model.spec import MAX_BOARDS

Command: TypeAlias = Callable[..., Any]


def several(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


def is_given(name: str) -> bool:
    """Whether the user gave this option, and not its default."""
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def rule(multiple: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--rule",
        "rules" if multiple else "rule",
        type=click.Choice([*RULES, "knuth"], case_sensitive=False),
        metavar="RULE",
        default=["minimax"] if multiple else "minimax",
        multiple=multiple,
        help=f"{', '.join(RULES)}. The default is minimax.{' Repeat it to compare rules.' * multiple}",
    )


def any_rule(*, multiple: bool = False) -> Callable[[Command], Command]:
    """For the commands that take any board. With none given, they take the default of `suggest`."""
    repeat = " Repeat it to compare rules." if multiple else ""
    return click.option(
        "--rule",
        "rules" if multiple else "rule",
        type=click.Choice([*RULES, SAMPLED, "knuth"], case_sensitive=False),
        metavar="RULE",
        multiple=multiple,
        help=f"{', '.join(RULES)}, {SAMPLED}. The default is expected-guesses, "
        f"or {SAMPLED} on a large board.{repeat}",
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
workers = click.option("--workers", type=int, metavar="N", help="Threads to use. The default is all.")
seed = click.option("--seed", type=int, default=0, metavar="N", help="The seed of a rule that draws.")
plot = click.option("--plot", metavar="FILE", help="Draw a picture: .png, .svg or .pdf.")
strategy = click.option("--strategy", "strategy_file", metavar="FILE", help="Follow a saved strategy.")
hard = click.option("--hard", is_flag=True, help=f"Wordle's hard mode: {HARD_RULE}.")
boards = click.option(
    "--boards",
    type=click.IntRange(1, MAX_BOARDS),
    default=1,
    metavar="N",
    help="Each guess goes to N boards at once, as in Quordle.",
)
guessing = several(
    click.option(
        "--opening", multiple=True, metavar="CODE", help="A guess to play first. Repeat it for more."
    ),
    click.option("--consistent", is_flag=True, help="Guess only codes that could be the secret."),
    hard,
)
tree = several(
    guessing,
    click.option(
        "--history", multiple=True, metavar="GUESS:FEEDBACK", help="A turn already played. Repeatable."
    ),
    workers,
    click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address."),
    click.option("--checkpoint", metavar="FILE", help="Record finished work here, and carry on from it."),
)
