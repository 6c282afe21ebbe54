"""`mastermind assist`"""

import sys
from contextlib import redirect_stdout, suppress
from typing import Any

import click

from ...errors import MastermindError
from ...game import spec_of
from ...model.problem import rule_for
from ...model.rules import SAMPLED
from ...model.spec import GameSpec
from ...play.advising import Assistant
from ...strategy import strategy_of
from .. import options
from ..board import BoardOptions, board_options, read_opening
from ..meter import Meter
from ..terminal import tell
from .conversation import Conversation, Wishes
from .one_board import OneBoard


@click.command()
@click.argument("turns", nargs=-1, metavar="[GUESS:FEEDBACK]...")
@board_options
@options.boards
@click.option("--list", "listing", is_flag=True, help="List the codes that are left, with their chances.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Show the N best guesses.")
@options.strategy
@options.any_rule()
@options.seed
@options.guessing
@options.as_json
def assist(
    turns: tuple[str, ...],
    board: BoardOptions,
    boards: int,
    listing: bool,
    top: int | None,
    strategy_file: str | None,
    rule: str | None,
    seed: int,
    opening: tuple[str, ...],
    consistent: bool,
    hard: bool,
    as_json: bool,
) -> None:
    """Suggest guesses for a game played elsewhere.

    Given the turns so far, like 1122:1b0w, it answers once. Given none, it asks as you play. With --boards,
    a turn has a feedback for each board that is open, like 1122:1b0w,0b2w.
    """
    wishes = Wishes(listing, top, as_json)
    for_one = {
        "--strategy": strategy_file,
        "--rule": rule,
        "--seed": seed,
        "--consistent": consistent,
    }
    for flag in (flag for flag, value in for_one.items() if value and boards > 1):
        raise MastermindError(f"{flag} is for one board, and --boards has a rule of its own")
    with Meter("assist"):
        strategy = None if strategy_file is None else strategy_of(board.load(strategy_file))
        game = strategy.game if strategy else board.game()
        board.check_columns()
        guesses = read_opening(game, opening)
        conversation: Conversation[Any]
        if boards > 1:
            from .several_boards import SeveralBoards

            conversation = SeveralBoards(game, boards, guesses, wishes, hard=hard)
        else:
            rule = _rule_for(spec_of(game), rule)
            assistant = Assistant(game, rule, strategy, guesses, consistent, seed, hard=hard)
            conversation = OneBoard(assistant, rule, wishes)
    if turns:
        conversation.answer(turns)
        return
    # With --json, standard output keeps to the objects.
    with suppress(EOFError), redirect_stdout(sys.stderr if as_json else sys.stdout):
        conversation.converse()


def _rule_for(spec: GameSpec, asked: str | None) -> str:
    if asked in (None, SAMPLED) or spec.codebook.is_listable:
        return str(rule_for(spec, asked))
    tell(f"The rule {asked} needs a list of the codes, and this board is too large: using {SAMPLED}.")
    return SAMPLED
