"""A game of the user's own as people save and type it: its table as CSV, and its turns."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from ..errors import InvalidFeedbackError, MastermindError, quote
from ..model.alphabet import visible
from ..model.definition import Definition
from ..model.scorings.tabled import loosely
from ..model.spec import GameSpec
from ..model.table import TableMaker
from .files import Source, name_of, reading
from .records import ERROR, HEAD, blamed

MAX_LINE = 1 << 24  # characters

_KEPT_AS_TEXT = re.compile(r'="(.*)"')  # by a spreadsheet, which would otherwise make a number of it
_ENDING = re.compile(r"(?<=\d)\.0+$|(?<=\w\w)\.$")
_GAP = re.compile(r"->|[\s:=,;\N{RIGHTWARDS ARROW}]")
_MOST_GAPS = 200
_OPEN_QUOTE = "a quote is never closed, or a cell has a line break"


def read_table(source: Source) -> Definition:
    """A header with the secrets after its first cell, and then a row for each guess, with its name first."""
    with reading(source) as stream:
        lines = iter(partial(stream.readline, MAX_LINE), "")
        head, size = list[str](), 0
        while len(head) < HEAD and size < MAX_LINE and (line := next(lines, "")):
            head.append(line)
            size += len(line)
        if "\0" in "".join(head):
            raise MastermindError(f"{name_of(source)} is not text; save it as CSV")
        reader = csv.reader(chain(head, lines), delimiter=_delimiter(head), skipinitialspace=True)
        maker, cells = None, list[str]()
        try:
            for cells in _rows(reader):
                if "\n" in "".join(cells) and (maker or cells[1:]):
                    raise MastermindError(_OPEN_QUOTE)
                if maker is None:
                    maker = TableMaker(cells[1:]) if cells[1:] else None  # one cell is a title
                elif cells[1:] or not cells[0].startswith("#"):
                    for cell in filter(ERROR.fullmatch, set(cells)):
                        raise MastermindError(f"{cell} is what a broken formula leaves")
                    is_own_last = cells[0] == maker.secrets[-1] and len(cells) == len(maker.secrets)
                    maker.add(cells[0], cells[1:] + [""] * is_own_last)  # that cell may be left empty
        except (csv.Error, MastermindError) as error:
            cause = error if isinstance(error, MastermindError) else MastermindError(_OPEN_QUOTE)
            raise blamed(cause, source, reader.line_num, ",".join(cells)) from None
    try:
        if maker is None:
            raise MastermindError("expected a header that names the secrets, and a row for each guess")
        return _without_slips(maker.definition())
    except MastermindError as error:
        raise type(error)(f"{name_of(source)}: {error}") from None


def _without_slips(definition: Definition) -> Definition:
    """In cells that were typed, two spellings of a label would pass for two answers, and flatter a solver."""
    seen: dict[str, str] = {}
    for label in definition.table.labels if definition.table else ():
        if (first := seen.setdefault(_ENDING.sub("", loosely(label)), label)) != label:
            raise MastermindError(
                f"the labels {quote(first)} and {quote(label)} may mean the same: spell them alike, or "
                "further apart"
            )
    return definition


def _delimiter(head: list[str]) -> str:
    """The one that gives the most rows the width of the header. Another may stand within a cell."""

    def fit(delimiter: str) -> tuple[int, int]:
        with suppress(csv.Error):
            rows = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
            widths = [len(row) for row in rows if any(row[1:])]
            return (widths.count(widths[0]), widths[0]) if widths else (0, 0)
        return 0, 0

    return max("\t;,", key=fit)


def _rows(rows: Iterable[list[str]]) -> Iterator[list[str]]:
    """Without what no spreadsheet shows: spaces around a cell, empty rows, and empty cells at the end."""
    for row in rows:
        clean = {cell: _clean(cell) for cell in set(row)}
        cells = list(map(clean.__getitem__, row))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield cells


def _clean(cell: str) -> str:
    text = unicodedata.normalize("NFC", visible(cell)).strip().strip("\x1a")
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(text)) else text


def split_turn(spec: GameSpec, text: str, read_ids: Callable[[str], list[int]]) -> tuple[str, list[int]]:
    """A name and then its feedback. Either may hold spaces and marks, so each gap is tried, colons first."""
    readings: dict[bool, set[tuple[int, tuple[int, ...]]]] = {True: set(), False: set()}
    complaint: MastermindError | None = None
    for gap in islice(_GAP.finditer(text), _MOST_GAPS):
        try:
            code = spec.codebook.number(text[: gap.start()])
            readings[gap[0] == ":"].add((code, tuple(read_ids(text[gap.end() :].strip()))))
        except InvalidFeedbackError as error:
            complaint = error
        except MastermindError as error:
            complaint = complaint or (error if gap[0] == ":" else None)
    match sorted(readings[True] or readings[False]):
        case [(code, ids)]:
            return spec.codebook.text(code), list(ids)
        case []:
            example = quote(f"{spec.codebook.text(0)}:{spec.scoring.short(0)}")
            raise complaint or InvalidFeedbackError(
                f"expected one of the game's names and its feedback, like {example}, not {quote(text)}"
            )
        case rivals:
            names = " or ".join(quote(spec.codebook.text(code)) for code, _ in rivals)
            raise InvalidFeedbackError(f"the guess in {quote(text)} could be {names}: end it with one colon")
