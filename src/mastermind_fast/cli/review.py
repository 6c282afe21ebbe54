"""`mastermind review`"""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import click

import mastermind_fast as mm

from ..errors import MastermindError, plural, quote
from . import display, options, review_tables
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import tell, unlisted_remarks

_MOST_REMARKS = 5


@click.command()
@click.argument("file")
@click.argument("played", nargs=-1, metavar="[GUESS]...")
@board_options
@click.option("--secret", metavar="CODE", help="The answer, so that guesses need no feedback.")
@click.option(
    "--effort",
    type=click.Choice(["bits", "quick", "auto", "exact"], case_sensitive=False),
    default="auto",
    metavar="NAME",
    help="bits (no search), exact (however long), auto (the default), or quick (bits in a large game).",
)
@click.option("--by", metavar="COLUMN", help="Sum up the games for each value in this column.")
@click.option("--replies", is_flag=True, help="FILE has a model's raw replies: count the invalid ones.")
@options.hard
@options.workers
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV: a row for each move, with the log's columns.")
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
    as_csv: bool,
) -> int:
    """Grade a game move by move, or a file of many games.

    FILE has a guess and its feedback a line, like `1122 1 0`, or is CSV with the columns guess, black
    and white. A column named game tells many games apart.

    Guesses need no feedback beside a pasted share text, or with --secret. They may then follow FILE, and with
    --secret they may take its place.
    """
    if replies and effort != "bits" and options.is_given("effort"):
        raise MastermindError(f"--replies measures bits with no search, and cannot take --effort {effort}")
    if as_json and as_csv:
        raise MastermindError("give --json or --csv, not both")
    form = "json" if as_json else "csv" if as_csv else None
    if replies and played:
        raise MastermindError("--replies reads FILE alone, so no guesses may follow it")
    with Meter("grading" if replies else "reading"):
        game = board.game()
        if replies:
            mm.grade(
                game, [], [], hard=hard, workers=workers
            )  # refuse what it must before a long log is read
            logged = mm.read.replies(game, file, by=by, secret=secret, columns=board.columns)
        elif _are_guesses(game, file, secret):
            logged = [mm.read.share(game, guesses=[file, *played], secret=secret)]
        else:
            logged = mm.read.games(game, file, by=by, secret=secret, guesses=played, columns=board.columns)
        if by is not None and logged[0].name is None:
            raise MastermindError("--by needs a CSV file with the column game")
        board.check_columns()
        graded = _grade(game, logged, hard, workers) if replies else []
    remarks = unlisted_remarks(game, (guess for one in logged for guess, _ in one.history if guess))
    for remark in remarks[:_MOST_REMARKS]:
        tell(remark)
    if more := remarks[_MOST_REMARKS:]:
        tell(f"The same goes for {plural(len(more), 'other word')}.")
    if len(logged) == 1 and logged[0].name is None:
        _review_one(game, logged[0], effort, hard, form)
        return 0
    if not replies:
        with Meter("review") as meter:
            histories = [one.history for one in logged if not one.fault]
            graded = mm.review_many(
                game, histories, effort=effort, hard=hard, errors="keep", workers=workers, progress=meter
            )
    return _report(game, logged, graded, by, replies=replies, form=form)


def _are_guesses(game: mm.Game, first: str, secret: str | None) -> bool:
    """Whether the arguments name no file. As at a prompt, a legal guess comes before any other meaning."""
    is_file, (word, colon, _) = first == "-" or os.path.lexists(first), first.partition(":")
    if not is_file and colon and word.isalpha() and len(word) > 2:
        mm.read.turn(game, first)  # a turn, and this says what is wrong with it
    if first == "-" or not (_reads(mm.read.code, game, first) or _reads(mm.read.turn, game, first)):
        return secret is not None and not is_file and first.isalnum()  # a slip, whose message is a guess's
    if is_file and secret is not None:
        logging.getLogger("mastermind_fast").warning(f"{first} is taken as a guess. The file is ./{first}.")
    return secret is not None or not is_file


def _reads(read: Callable[[mm.Game, str], object], game: mm.Game, text: str) -> bool:
    with suppress(MastermindError):
        return bool(read(game, text))
    return False


def _review_one(game: mm.Game, one: mm.LoggedGame, effort: str, hard: bool, form: str | None) -> None:
    if one.hard and not hard:
        tell("The * in the title stands for hard mode, so the game is graded by its rule.")
    is_to_share = one.is_shared or one.secret is not None
    effort = "quick" if is_to_share and not options.is_given("effort") else effort
    moves = _reviewed(game, one.history, effort, hard or one.hard)
    if form:
        _print_rows(review_tables.rows_of(game, one, moves, is_flat=form == "csv"), form)
        return
    review_tables.show_moves(game, moves)
    if is_to_share:
        review_tables.show_share(game, moves)


def _reviewed(game: mm.Game, history: Sequence[Any], effort: str, hard: bool) -> list[mm.ReviewedMove]:
    with Meter("review") as meter:
        meter(mm.Progress(0, 1))  # whatever was typed has been read, so the meter may show
        return mm.review(game, history, effort=effort, hard=hard)


def _print_rows(rows: Iterable[dict[str, Any]], form: str) -> None:
    if form == "csv":
        display.write_csv(list(rows))
    else:
        for row in rows:
            display.emit(**row)


def show_review(game: mm.Game, history: Sequence[Any], hard: bool) -> None:
    review_tables.show_moves(game, _reviewed(game, history, "auto", hard))


def _grade(game: mm.Game, logged: list[mm.LoggedGame], hard: bool, workers: int | None) -> list[Any]:
    """The moves of each game that has no fault. Every secret that fits the feedback gives the same."""
    secrets, guesses = [], []
    for one in (one for one in logged if not one.fault):
        try:
            told = [turn for turn in one.history if turn[0]]
            secrets.append(one.secret or game.decode(game.sample(told, seed=0))[0])
            guesses.append([guess or "" for guess, _ in one.history])
        except MastermindError as fault:
            one.fault = fault
    return mm.grade(game, secrets, guesses, hard=hard, workers=workers)


def _report(
    game: mm.Game,
    logged: list[mm.LoggedGame],
    graded: list[Any],
    by: str | None,
    *,
    replies: bool,
    form: str | None,
) -> int:
    """`graded` has the moves, or an error, for each game that was read without a fault."""
    sound, groups, results = [], dict[str, list[Any]](), iter(graded)
    for one in logged:
        if isinstance(moves := one.fault or next(results), MastermindError):
            tell(f"game {quote(one.name)}: {moves}")
        else:
            sound.append((one, moves))
            groups.setdefault(one.group if by else one.name or "", []).append(moves)
    if replies and (late := sum(any(move.won for move in moves[:-1]) for moves in graded)):
        tell(f"In {plural(late, 'game')}, replies follow the win, and count as invalid.")
    if form and by is None:
        games = (review_tables.rows_of(game, one, moves, is_flat=form == "csv") for one, moves in sound)
        _print_rows(chain.from_iterable(games), form)
    elif replies and by is None and len(sound) == 1:
        review_tables.show_replies(game, graded[0])
    elif sound:
        figures = {value: review_tables.sum_up(game, own, replies=replies) for value, own in groups.items()}
        if form:
            _print_rows(({"group": value, **own} for value, own in figures.items()), form)
        else:
            review_tables.show_groups(by or "game", figures, replies=replies)
    if faulty := len(logged) - len(sound):
        tell(f"Error: left out {plural(faulty, 'faulty game')} of {len(logged):,}")
    return display.FAILED if faulty else 0
