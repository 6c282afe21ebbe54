"""Logs of one game, or of many."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from ..errors import InvalidFeedbackError, MastermindError, quote
from ..games.history import Row
from ..games.scorings.black import Black
from ..games.spec import GameSpec
from .files import Source, name_of
from .inputs import accepts, read_code, read_turn
from .records import blaming, cells_of, is_error, records

MAX_TURNS = 1_000

_TURN_COLUMNS = (("guess", "black", "white"), ("guess", "bulls", "cows"), ("guess", "feedback"))
_BLACK_COLUMNS = (("guess", "black"), ("guess", "bulls"))


@dataclass
class LoggedGame:
    name: str | None  # None in a log of one game
    group: str  # its cell in the column that the games are grouped by
    rows: list[Row] = field(default_factory=list)
    fault: MastermindError | None = None  # the first, if a line cannot be read


def read_games(source: Source, spec: GameSpec, by: str | None = None) -> list[LoggedGame]:
    """A log's games, in the order of their first rows. Only a file with the column `game` has several.

    In such a file, a faulty line spoils just its own game.
    """
    labels = "game", "game" if by is None else by.strip().lower()
    turns = _TURN_COLUMNS + _BLACK_COLUMNS * (spec.scoring.name == Black.name)
    layouts = [*((*columns, *labels) for columns in turns), *turns]
    read_cells = lru_cache(1 << 18)(lambda *cells: _read_cells(spec, *cells))
    games: dict[str | None, LoggedGame] = {}
    for number, text, cells in records(
        source,
        layouts,
        lambda text: accepts(_read_line, spec, text),
        "".join(spec.definition.symbols),
        labels,
    ):
        name, group = None, ""
        if cells and len(cells) > max(map(len, _TURN_COLUMNS)):
            name, group = (unicodedata.normalize("NFC", cell) for cell in cells[-2:])
            cells = cells[:-2]
        elif by is not None:
            raise MastermindError(f"{name_of(source)} needs the columns 'game' and {quote(by)} for --by")
        game = games.get(name) or games.setdefault(name, LoggedGame(name, group))
        try:
            with blaming(source, number, text):
                _check_row(game, group, labels[1])
                game.rows.append(_read_line(spec, text) if cells is None else read_cells(*cells))
        except MastermindError as fault:
            if not name or is_error(name):  # then no one can tell whose turn is missing
                raise
            game.fault = game.fault or fault.with_traceback(None)
    if not games:
        raise MastermindError(f"{name_of(source)} has no turns: write a guess and its feedback on each line")
    return list(games.values())


def _check_row(game: LoggedGame, group: str, column: str) -> None:
    if game.name == "":
        raise MastermindError("the cell in the column 'game' is empty")
    if game.name and is_error(game.name):
        raise MastermindError(f"the cell in the column 'game' is {quote(game.name)}, a spreadsheet's error")
    if group != game.group:
        raise MastermindError(
            f"{quote(column)} was {quote(game.group)} in this game's first row, and must not change "
            "within a game; each game needs its own name"
        )
    if len(game.rows) == MAX_TURNS:
        raise MastermindError(f"a game has {MAX_TURNS:,} turns at most")


def _read_line(spec: GameSpec, line: str) -> Row:
    if "guess" in map(str.lower, cells_of(line)) and not accepts(read_code, spec, "guess"):
        raise MastermindError("a header needs guess, with black and white, bulls and cows, or feedback")
    return read_turn(spec, line if accepts(read_turn, spec, line) else " ".join(cells_of(line)))


def _read_cells(spec: GameSpec, guess: str, *answer: str) -> Row:
    counts = list(answer)
    if len(counts) == 2:
        counts = [re.sub(r"[.,]0+$", "", count) for count in counts]
        if not all(map(str.isdecimal, counts)):
            raise InvalidFeedbackError(f"expected two whole numbers of pegs, not {quote(list(answer))}")
    return Row(read_code(spec, guess), spec.scoring.read(" ".join(counts)))
