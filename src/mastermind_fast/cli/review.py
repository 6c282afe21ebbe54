"""`mastermind review`"""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from ..errors import MastermindError, plural, quote
from ..formats import shares
from ..formats.inputs import accepts, is_stray_word, read_code, read_turn
from ..formats.logs import LoggedGame, read_games
from ..game import Game, spec_of
from ..model.hard_mode import check_hard
from ..model.history import Row, as_history, parse_history
from ..model.spec import GameSpec
from ..runtime.progress import Progress
from . import display, options
from .board import BoardOptions, board_options, read_secret
from .display import FAILED
from .meter import Meter
from .replies import refuse_search, review_replies
from .review_share import show_share
from .review_tables import show_moves, show_summaries
from .terminal import tell

if TYPE_CHECKING:
    from ..analysis.review import ReviewedMove


@click.command()
@click.argument("file")
@click.argument("played", nargs=-1, metavar="[GUESS]...")
@board_options
@click.option("--secret", metavar="CODE", help="The answer, so that guesses need no feedback.")
@click.option(
    "--effort",
    type=click.Choice(["bits", "auto", "exact"], case_sensitive=False),
    default="auto",
    metavar="NAME",
    help="bits (no search), exact (however long), or auto. By default auto, or bits to share a large game.",
)
@click.option("--by", metavar="COLUMN", help="Sum up the games for each value in this column.")
@click.option("--replies", is_flag=True, help="FILE has a model's raw replies: count the invalid ones.")
@options.hard
@options.workers
@options.as_json
def review(
    file: str,
    played: tuple[str, ...],
    board: BoardOptions,
    secret: str | None,
    effort: str,
    by: str | None,
    replies: bool,
    hard: bool,
    workers: int | None,
    as_json: bool,
) -> int:
    """Grade a game move by move, or a file of many games.

    FILE has a guess and its feedback a line, like `1122 1 0`, or is CSV with the columns guess, black
    and white. A column named game tells many games apart.

    Guesses need no feedback beside a pasted share text, or with --secret. They may then follow FILE, and with
    --secret they may take its place.
    """
    if replies:
        refuse_search(effort)
        if played:
            raise MastermindError("--replies reads FILE alone, so no guesses may follow it")
        return review_replies(file, board, secret, by, workers, hard=hard, as_json=as_json)
    with Meter("reading"):
        game = board.game()
        check_hard(spec := spec_of(game), hard)
        hidden = None if secret is None else read_secret(spec, secret)
        if _are_guesses(spec, file, hidden):
            rows = shares.read(file, spec, [], hidden, [file, *played], hard=hard)
            logged = [LoggedGame(None, "", rows, is_shared=True)]
        else:
            logged = read_games(file, spec, board.columns, by, hidden, played, hard=hard)
        if by is not None and logged[0].name is None:
            raise MastermindError("--by needs a CSV file with the column game")
        board.check_columns()
    if logged[0].name is None:
        is_to_share = logged[0].is_shared or hidden is not None
        if is_to_share and not options.is_given("effort"):
            from ..analysis.review import quick_effort

            effort = quick_effort(spec)
        moves = show_review(game, logged[0].rows, as_json, effort, hard)
        if is_to_share and not as_json:
            show_share(game, logged[0].rows, moves)
        return 0
    sound = _drop_faulty(game, logged, effort, hard, workers)
    with Meter("review") as meter:
        from ..analysis.review import review_rows

        reviews = review_rows(
            game, [one.rows for one in sound], effort, hard, workers, meter.in_stages("review")
        )
    if as_json and by is None:
        for one, moves in zip(sound, reviews, strict=True):
            for move in moves:
                display.emit(game=one.name, **vars(move))
    elif sound:
        _sum_up(game, sound, reviews, "game" if by is None else by, as_json)
    if len(sound) < len(logged):
        tell(f"Error: left out {plural(len(logged) - len(sound), 'faulty game')} of {len(logged):,}")
    return FAILED if len(sound) < len(logged) else 0


def _are_guesses(spec: GameSpec, first: str, secret: int | None) -> bool:
    """Whether the arguments name no file. As at a prompt, a legal guess comes before any other meaning."""
    is_file = first == "-" or os.path.lexists(first)
    if not is_file and ":" in first and is_stray_word(spec, word := first.partition(":")[0]):
        read_code(spec, word)  # say how to get a game of words
    if first == "-" or not (accepts(read_code, spec, first) or accepts(read_turn, spec, first)):
        return secret is not None and not is_file and first.isalnum()  # a slip, whose message is a guess's
    if is_file and secret is not None:
        logging.getLogger("mastermind_fast").warning(f"{first} is taken as a guess. The file is ./{first}.")
    return secret is not None or not is_file


def show_review(
    game: Game, history: Sequence[Any], as_json: bool = False, effort: str = "auto", hard: bool = False
) -> list[ReviewedMove]:
    rows = [turn if isinstance(turn, Row) else parse_history(spec_of(game), [turn])[0] for turn in history]
    with Meter("review") as meter:
        meter(Progress(0, 1))  # whatever was typed has been read, so the meter may show
        from ..analysis.review import review

        moves = review(game, as_history(spec_of(game), rows), effort=effort, hard=hard)
    if as_json:
        for move in moves:
            display.emit(**asdict(move))
    else:
        show_moves(game, rows, moves)
    return moves


def _drop_faulty(
    game: Game, logged: list[LoggedGame], effort: str, hard: bool, workers: int | None
) -> list[LoggedGame]:
    """Name the faulty games, and return the others."""
    with Meter("checking"):
        from ..analysis.review import check_effort, faults

        check_effort(spec_of(game), effort)
        found = dict(faults(game, [[] if one.fault else one.rows for one in logged], hard, workers))
    for index, one in enumerate(logged):
        if fault := one.fault or found.get(index):
            tell(f"game {quote(one.name)}: {fault}")
    return [one for index, one in enumerate(logged) if not one.fault and index not in found]


def _sum_up(
    game: Game, logged: list[LoggedGame], reviews: list[list[ReviewedMove]], column: str, as_json: bool
) -> None:
    from ..analysis.summary import summarise

    groups: dict[str, list[list[ReviewedMove]]] = {}
    for one, moves in zip(logged, reviews, strict=True):
        groups.setdefault(one.group, []).append(moves)
    summaries = {value: summarise(group, game.feedbacks[-1]) for value, group in groups.items()}
    if as_json:
        for value, summary in summaries.items():
            display.emit(group=value, **vars(summary))
    else:
        show_summaries(column, summaries)
