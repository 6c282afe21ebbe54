"""The one reader of line and CSV files. It sees through what editors and spreadsheets add."""

import csv
import itertools
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeAlias

from ..errors import MastermindError, quote
from .files import Source, name_of, reading

MAX_LINE = 100_000  # characters
MAX_ARRAY = 1 << 25  # characters
_TITLE_LINES = 20  # a header comes within this many lines that are neither blank nor comments
_DELIMITERS = ",;\t"
_AS_COMMAS = str.maketrans(dict.fromkeys(_DELIMITERS, ","))
_FILLER = " ,;\t\"'\N{NO-BREAK SPACE}\ufeff\x1a"
_SEP_LINE = re.compile(r"[\"']?sep=[\"']*(.?)[\"',;\s]*", re.IGNORECASE)
_COMMENT = re.compile(r'\s*(?:#|"#[^"]*"[,;\s]*$)')  # a spreadsheet may quote one, and add empty cells
_ERROR = re.compile(r'"?#(?:N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)"?(?:[,;\t]|$)')
_REMARK = re.compile(r"(?<!\s)\s+#.*")
_REMARK_ON_NAME = re.compile(r"(?<!\s)\s+#\s+[^\d\s].*")  # "Game #1" and "Game # 1" are names
_NUMBER_COLUMN = re.compile(r"#[,;\t]")  # how a header may start, though it looks like a comment
_ARRAY = re.compile(r'\s*\[\s*("|$)')  # how a JSON array of texts starts
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')

Line: TypeAlias = tuple[int, str]
Record: TypeAlias = tuple[int, str, list[str] | None]  # a Line, and its cells if it is under a header


class Header(NamedTuple):
    delimiter: str
    layout: Sequence[str]
    places: list[int]  # of the layout's columns; none if the file has just one column


def records(
    source: Source,
    layouts: Sequence[Sequence[str]],
    is_data: Callable[[str], bool] | None,
    symbols: str = "",
    named: Collection[str] = (),
) -> Iterator[Record]:
    """The lines of a file that hold data, without their comments.

    If a header names all the columns of one of the `layouts`, each record has those cells. `is_data` knows a
    line of data on its own, which is no title or header; without it, any single cell is data. A character
    among the game's `symbols` is never filler, and starts no comment. A JSON array is a line for each text.
    The columns `named` hold names, in which a `#` may stand.
    """
    filler = "".join(mark for mark in _FILLER if mark not in symbols)

    def bare(text: str, column: str = "") -> str:
        if "#" in symbols or "#" not in text:
            return text
        return (_REMARK_ON_NAME if column in named else _REMARK).sub("", text)

    def matters(text: str) -> bool:
        return bool(text.strip(filler)) and ("#" in symbols or not _COMMENT.match(text) or is_error(text))

    def find_header(text: str) -> Header | None:
        return _find_header(text, delimiters, layouts, lone=is_data is not None)

    def starts(rest: Iterator[Line]) -> Iterator[Line]:
        return (line for line in rest if line[1][:1].isalnum() or matters(line[1]))

    numbered = _lines(source, is_data)
    head: list[Line] = []
    delimiters = _DELIMITERS
    while line := next(numbered, None):
        number, text = line
        if not (matters(text) or _NUMBER_COLUMN.match(text)):
            continue
        if not head and (match := _SEP_LINE.fullmatch(text.strip())):
            delimiters = match[1] + _DELIMITERS
            continue
        head += [(number, text)] * matters(text)
        if len(head) > _TITLE_LINES or (is_data and is_data(bare(text))):
            break
        further = _closing_lines(text, numbered)
        whole = "\n".join([text, *(more for _, more in further)])
        with blaming(source, number, text):
            header = None if whole.count('"') % 2 else find_header(whole)
            if not header and text.count('"') % 2:  # then the quote was a stray one
                header, numbered = find_header(text), itertools.chain(further, numbered)
        if header and header.places:
            for number, text, cells in _rows(source, starts(numbered), numbered, header):
                yield number, text, list(map(bare, cells, header.layout))
            return
        if header:
            head = []
            break
    for number, text in itertools.chain(head, starts(numbered)):
        yield number, bare(text).strip(), None


def is_error(text: str) -> bool:
    """Whether a text starts with what a spreadsheet shows for a broken formula, which is no comment."""
    return bool(_ERROR.match(text))


def cells_of(text: str) -> list[str]:
    """The cells of a line that stands under no header, without quotes or empty cells."""
    cells = []
    for cell in next(_split([text.translate(_AS_COMMAS)], ",")):
        # A spreadsheet quotes a whole line that it took for one cell.
        cells += cells_of(cell) if "," in cell else [cell.strip().strip('"').strip()]
    return [cell for cell in cells if cell]


def _split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


@contextmanager
def blaming(source: Source, number: int, text: str) -> Iterator[None]:
    """Say which line an error is about."""
    try:
        yield
    except MastermindError as error:
        undecoded = any("\udc80" <= character <= "\udcff" for character in text)
        reason = "this is not UTF-8 text: save the file as UTF-8" if undecoded else error
        raise type(error)(f"{name_of(source)}, line {number}, {quote(text.strip())}: {reason}") from None


def _lines(source: Source, is_data: Callable[[str], bool] | None) -> Iterator[Line]:
    with reading(source) as stream:
        texts = enumerate(iter(lambda: stream.readline(MAX_LINE + 2), ""), 1)
        number, first = next((line for line in texts if line[1].strip(" \t\n")), (1, ""))
        lines: Iterable[Line] = itertools.chain([(number, first)], texts)
        if _ARRAY.match(first) and not (is_data and is_data(first.strip())):
            lines = _array_lines(source, "\n" * (number - 1) + first + stream.read(MAX_ARRAY))
        for number, text in lines:
            if len(text) > MAX_LINE + 1 or "\0" in text:
                fault = "is not text; save it as CSV" if "\0" in text else f"has over {MAX_LINE:,} characters"
                raise MastermindError(f"{name_of(source)}, line {number}, {fault}")
            yield number, text.rstrip("\n")


def _array_lines(source: Source, text: str) -> Iterable[Line]:
    """The texts of a JSON array, each with the number of its line. Other lines stay as they are."""
    if len(text) > MAX_ARRAY:
        raise MastermindError(f"{name_of(source)} is a JSON array of over {MAX_ARRAY:,} characters")
    lines = enumerate(text.split("\n"), 1)
    try:
        items = json.loads(text)
        if others := [item for item in items if not (isinstance(item, str) and item.isprintable())]:
            raise ValueError(f"it has {quote(others[0])}")
    except (ValueError, RecursionError) as cause:
        if "\n" in text.strip():
            return lines
        raise MastermindError(f"{name_of(source)} is no JSON array of texts: {cause}") from None
    return zip((number for number, line in lines for _ in _STRING.finditer(line)), items, strict=True)


def _closing_lines(text: str, lines: Iterator[Line]) -> list[Line]:
    """Take the few lines that a quote left open in `text` runs through."""
    taken: list[Line] = []
    while text.count('"') % 2 and len(taken) < _TITLE_LINES and (line := next(lines, None)):
        taken.append(line)
        text += line[1]
    return taken


def _find_header(text: str, delimiters: str, layouts: Sequence[Sequence[str]], lone: bool) -> Header | None:
    """The header that a line is, if it names a layout's columns. With `lone`, one column will do."""
    for delimiter in sorted(delimiters, key=lambda mark: mark not in text):
        names = []
        with suppress(csv.Error):  # a line break outside quotes
            names = [cell.strip(_FILLER + "\n").lower() for cell in next(_split([text], delimiter))]
        for layout in layouts:
            if set(layout) <= set(names) and (lone or sum(map(bool, names)) > 1):
                if twice := [name for name in layout if names.count(name) > 1]:
                    raise MastermindError(f"two columns are named {quote(twice[0])}")
                return Header(delimiter, layout, list(map(names.index, layout)) if len(names) > 1 else [])
    return None


def _rows(
    source: Source, starts: Iterator[Line], lines: Iterator[Line], header: Header
) -> Iterator[tuple[int, str, list[str]]]:
    """The rows under a header. Each begins at one of `starts`, and a quoted cell goes on through `lines`."""
    start: list[Line] = []  # the first line of the row that is being read

    def texts() -> Iterator[str]:
        for line in starts:
            start.append(line)
            yield line[1]
            while start:
                if (further := next(lines, None)) is None:
                    raise csv.Error
                yield "\n" + further[1]

    try:
        for row in _split(texts(), header.delimiter):
            number, text = start.pop()
            yield number, text, [row[place].strip() if place < len(row) else "" for place in header.places]
    except csv.Error:
        with blaming(source, *start[0]):
            raise MastermindError("a quote is never closed") from None
