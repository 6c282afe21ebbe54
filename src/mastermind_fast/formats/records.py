"""The one reader of line, CSV and JSON lists. It sees through what editors and spreadsheets add."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, dropwhile, islice
from typing import Any, TypeAlias

from ..errors import MastermindError, quote
from ..model.alphabet import visible
from .files import Source, is_program, name_of, reading

MAX_LINE = 100_000  # characters
MAX_JSON = 1 << 25  # characters
FILLER = " ,;\t\"'\N{NO-BREAK SPACE}\x1a"
NUMBER = re.compile(r"(?i)[+-]?(?:\d[\d.]*|\.\d+)(?:e[+-]?\d+)?%?")
MISSING = "", "NaN", "nan", "NA", "N/A", "n/a", "null"  # as programs write a cell with no value
HEAD = 100  # a header comes within this many lines of the first that is no comment
OTHERS = "Others"  # among the cells of a log's row, a dict of those that were not asked for
_LONGEST_OTHER = 1_000  # characters; a log may hold whole prompts, which are not worth their memory
_DELIMITERS = "\t;,"
_SEP_LINE = re.compile(r"[\"']?sep=[\"']*(.?)[\"',;\s]*", re.IGNORECASE)
_COMMENT = re.compile(r'\s*(?:#|"#[^"]*"[,;\s]*$)')  # a spreadsheet may quote one, and add empty cells
ERROR = re.compile(r'"?#(?:N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)"?(?:[,;\t]|$)')  # a broken formula
_REMARK = re.compile(r"(?<!\s)\s+#(?!\d[\d,.]{0,9} \*?[\dX-]{1,9}/\d).*")  # "#412 3/6" is in a title
_REMARK_ON_NAME = re.compile(r"(?<!\s)\s+#\s+[^\d\s].*")  # "Game #1" and "Game # 1" are names
_AFTER_QUOTE = re.compile(r'(?<=")[ \xa0]+(?:(?=[,;\t|])|(?:#[^"]*)?$)')  # strict CSV allows nothing there
_JSON = re.compile(r'\s*(?:\[\s*["\[{]|\[ *\n|\{\s*")')
_OBJECT = re.compile(r"""\{\s*(?:}|["'].{0,200}?["']\s*:)""")  # {1, 1, 2, 2} is a code
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\[\]\x1a]+|(?:#|//|```).*)*")  # comments and Markdown's fences too
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_NAMES = {  # of the columns that have several, the likeliest first
    "word": ("word", "secret", "code"),
    "secret": ("secret", "code", "word"),
    "weight": ("weight", "frequency", "freq", "count", "probability"),
    "black": ("black", "bulls"),
    "white": ("white", "cows"),
    "game": ("game", "game id", "game number", "game no", "game #", "game name"),
}

Line: TypeAlias = tuple[int, str]
Record: TypeAlias = tuple[int, str, dict[str, Any] | None]  # a Line, and its cells if it is under a header


@dataclass
class Columns:
    """What a user's files call some columns."""

    given: dict[str, str] = field(default_factory=dict)
    weights_from: Source | None = None  # the file whose column of weights is wanted
    read: set[str] = field(default_factory=set)  # the keys of the columns that were read so far

    def place(self, column: str, keys: list[str]) -> int:
        usual = () if column == "game" and self._parts(keys) else _NAMES.get(column, (column,))
        for name in (*(self.given[name] for name in usual if name in self.given), *usual):
            if keys.count(key_of(name)) > 1:
                raise MastermindError(f"two columns are named {quote(name)}")
            if key_of(name) in keys:
                return keys.index(key_of(name))
        return -1

    def _parts(self, keys: list[str]) -> list[str]:
        name = self.given.get("game", "")
        return name.split(",") if "," in name and key_of(name) not in keys else []

    def naming(self, keys: list[str]) -> list[int]:
        """The places of the columns that name a game together, as in `game=player,game`."""
        for part in (parts := self._parts(keys)):
            if (count := keys.count(key_of(part))) != 1:
                found = "are several columns" if count else "is no column"
                raise MastermindError(f"--column game: there {found} named {quote(part)}")
            self.read.add(key_of(self.given["game"]))
        return [keys.index(key_of(part)) for part in parts]


def key_of(name: str) -> str:
    """What is the same in all the spellings of a column's name."""
    return re.sub(r"[\s_.'\"-]", "", name.lower())


@dataclass(frozen=True)
class Records:
    """The lines of a file that hold data, without their comments."""

    source: Source
    columns: Columns
    layouts: Sequence[Sequence[str]]  # a header has all the columns of one of these
    extras: Sequence[str]  # the columns that it may have too, in which a `#` may stand
    is_data: Callable[[str], bool] | None  # knows a line that is no title; without it, any one cell is data
    symbols: str = ""  # the game's, which are never filler and start no comment
    preview: Callable[[str], None] | None = None  # may refuse a long file by its start, before it is parsed
    is_log: bool = False  # whether its rows may be JSON objects, and keep their OTHERS
    verbatim: Sequence[str] = ()  # the columns of free text, which is kept whatever it holds, or of any JSON

    def __iter__(self) -> Iterator[Record]:
        with reading(self.source) as stream:
            next_line = partial(stream.readline, self._longest_line + 2)
            start = stream.read(MAX_JSON if self.preview else MAX_LINE) + next_line()
            if self.is_log and _OBJECT.match(start, next(_BETWEEN_OBJECTS.finditer(start)).end()):
                yield from self._from_objects(start, stream.read)
                return
            if not self.verbatim and is_program(start):
                raise MastermindError(f"{name_of(self.source)} is a program: copy its list into a file")
            if self.preview:
                self.preview(start)
            if _JSON.match(start) and not (self.is_data and self.is_data(start.strip().split("\n")[0])):
                yield from self._from_json(start + stream.read(MAX_JSON))
            else:
                yield from self.from_lines(enumerate(chain(io.StringIO(start), iter(next_line, "")), 1))

    @property
    def _longest_line(self) -> int:
        return MAX_JSON if self.verbatim else MAX_LINE

    def _from_objects(self, text: str, read: Callable[[int], str]) -> Iterator[Record]:
        """A row for each object, one a line, indented or in an array. Only a few are held at a time."""
        decode, number, at = json.JSONDecoder(strict=False).raw_decode, 1, 0
        layouts = [*self.layouts, *([column] for column in self.verbatim)]
        places_of = lru_cache(lambda names: self._places(list(map(key_of, names)), layouts))
        naming_of = lru_cache(lambda names: self.columns.naming(list(map(key_of, names))))
        while True:
            start = next(_BETWEEN_OBJECTS.finditer(text, at)).end()
            try:
                row, end = decode(text, start)
            except (ValueError, RecursionError):
                if len(text) - at <= MAX_JSON and (more := read(MAX_LINE + len(text) - at)):
                    text, at = text[at:] + more, 0
                    continue
                if start == len(text):
                    return
                row, end = None, len(text)
            number += text.count("\n", at, start)
            with blaming(self.source, number, shown := text[start:end][:200]):
                if not isinstance(row, dict):
                    raise MastermindError(f"this is no whole JSON object of up to {MAX_JSON:,} characters")
                if not (places := places_of(tuple(row))):
                    raise MastermindError(
                        f"expected {' and '.join(self.layouts[0])}: "
                        "for another program's JSON, name the fields with --column"
                    )
                naming, values = naming_of(tuple(row)), list(row.values())
            cells = {c: values[p] if c in self.verbatim else _as_cell(values[p]) for c, p in places.items()}
            cells |= _game_named([_as_cell(values[place]) for place in naming])
            others = (pair for place, pair in enumerate(row.items()) if place not in places.values())
            yield number, shown, cells | {OTHERS: {name: cell for name, cell in others if _is_small(cell)}}
            number, at = number + text.count("\n", start, end), end

    def _from_json(self, text: str) -> Iterator[Record]:
        """An array has a line for each text, and an object a row for each text and its weight."""
        name, lines = name_of(self.source), enumerate(text.split("\n"), 1)
        if len(text) > MAX_JSON:
            raise MastermindError(f"{name} is JSON of over {MAX_JSON:,} characters")
        try:
            items = json.loads(text, object_pairs_hook=tuple)
        except (ValueError, RecursionError) as cause:
            if text.lstrip()[0] == "[" and "\n" in text.strip():  # a list as a program has it
                return self.from_lines(lines)
            raise MastermindError(f"{name} is no JSON array or object: {cause}") from None
        is_array = isinstance(items, list)
        for value in items if is_array else (value for _, value in items):
            if type(value) not in ([str] if is_array else [int, float] if "weight" in self.extras else []):
                what = "is nested" if isinstance(value, list | tuple) else f"has {quote(value)}"
                raise MastermindError(f"{name} is another program's JSON, and no plain list: it {what}")
        found = zip((number for number, line in lines for _ in _STRING.finditer(line)), items, strict=True)
        if is_array:
            return self.from_lines(found)
        return ((at, key, {self.layouts[0][0]: visible(key), "weight": str(n)}) for at, (key, n) in found)

    def from_lines(self, numbered: Iterable[Line]) -> Iterator[Record]:
        may_be_header = partial(self._matters, no_comment="#[,;\t]")  # its first column may be named #
        lines: Iterator[Line] = dropwhile(lambda line: not may_be_header(line[1]), self._checked(numbered))
        head, delimiters = list(islice(lines, HEAD)), _DELIMITERS
        if head and (sep := _SEP_LINE.fullmatch(head[0][1].strip())):
            head, delimiters = head[1:], sep[1] + delimiters
        for index, (number, text) in enumerate(head):
            if not may_be_header(text):
                continue
            if self.is_data and self.is_data(self._bare(text)):
                break
            for delimiter in sorted(delimiters, key=lambda mark: mark not in text):
                rest, names = iter(head[index + 1 :]), []
                with suppress(MastermindError):
                    names = _split(text.rstrip(" " + delimiter), delimiter, rest)
                with blaming(self.source, number, text):
                    places = self._places(keys := list(map(key_of, names)), self.layouts)
                above = head[index - 1][1].split(delimiter) if index and keys[1:] and not self.is_data else []
                if places and sum(map(str.isalnum, above)) != len(keys):  # a whole row of words is no title
                    if keys[1:] or self.verbatim:
                        return self._rows(chain(rest, lines), delimiter, names, places)
                    return self._plain(chain(rest, lines))
        return self._plain(chain(head, lines))

    def _checked(self, lines: Iterable[Line]) -> Iterator[Line]:
        longest = self._longest_line
        for number, text in lines:
            if len(text) > longest + 1 or "\0" in text:
                fault = "is not text; save it as CSV" if "\0" in text else f"has over {longest:,} characters"
                raise MastermindError(f"{name_of(self.source)}, line {number}, {fault}")
            yield number, (text if text.isascii() else visible(text)).rstrip("\n")

    def _matters(self, text: str, no_comment: str = "") -> bool:
        if text[:1].isalnum() or ERROR.match(text) or (no_comment and re.match(no_comment, text)):
            return True
        filler = "".join(mark for mark in FILLER + "[]" if mark not in self.symbols)
        return bool(text.strip(filler)) and ("#" in self.symbols or not _COMMENT.match(text))

    def _bare(self, text: str, column: str = "") -> str:
        if "#" in text and "#" not in self.symbols and column not in self.verbatim:
            text = (_REMARK_ON_NAME if column in self.extras else _REMARK).sub("", text)
        return text.strip()

    def _places(self, keys: list[str], layouts: Sequence[Sequence[str]]) -> dict[str, int]:
        """Where a header has each column. A word with a number is no header, nor among words is one alone."""
        in_doubt = any(map(NUMBER.fullmatch, keys)) or not (self.is_data or sum(map(bool, keys)) > 1)
        named = set(keys) & set(map(key_of, self.columns.given.values()))
        for layout in layouts:
            places = {c: at for c in (*layout, *self.extras) if (at := self.columns.place(c, keys)) >= 0}
            if set(layout) <= set(places) and (len(layout) > 1 or named or not in_doubt):
                self.columns.read.update(keys[place] for place in places.values())
                return places
        return {}

    def _plain(self, lines: Iterator[Line]) -> Iterator[Record]:
        for number, text in lines:
            if (is_clean := text.isalnum()) or self._matters(text):
                yield number, text if is_clean else self._bare(text), None

    def _rows(
        self, lines: Iterator[Line], mark: str, names: list[str], places: dict[str, int]
    ) -> Iterator[Record]:
        """A whole row may start with a name like `#ann`, but no code does."""
        cell, width = f"[^{re.escape(mark)}\n]*{re.escape(mark)}", len(names)
        others = {name.strip(): place for place, name in enumerate(names) if place not in places.values()}
        naming = self.columns.naming(list(map(key_of, names))) if self.is_log else []
        first_is_code = 0 in (places[column] for column in places if column not in self.extras)
        named = "" if first_is_code else rf"\s*#(?! )(?={cell}.*\w)(?:{cell}){{{width - 1}}}"
        free = {place: column for column, place in places.items() if column in self.verbatim}
        if 0 in free:  # a reply may start with a heading
            named = rf"(?=\s*#)(?:{cell}){{{width - 1}}}"
        swallowed = re.compile(f"\n(?:{cell}(?! )){{{width - 1}}}")  # prose has a space after its commas
        for number, text in (line for line in lines if self._matters(line[1], named)):
            if len(row := text.split(mark)) != width or '"' in text:
                with blaming(self.source, number, text):
                    row = _split(text, mark, lines, verbatim=bool(free))
                    if not free and any(map(swallowed.search, row)):
                        raise MastermindError("a quote is never closed in this row, and takes in the next")
                    last = row[width - 1 :]  # after it may come only empty cells, or the rest of a remark
                    bare = partial(self._bare, column=free.get(width - 1, ""))
                    if not last or bare(" ".join(last)) != bare(last[0]):
                        raise MastermindError(f"too {'many' if last else 'few'} cells for {width} columns")
            cells: dict[str, Any] = {column: self._bare(row[at], column) for column, at in places.items()}
            if self.is_log:
                cells[OTHERS] = {name: row[at].strip() for name, at in others.items() if _is_small(row[at])}
                cells |= _game_named([self._bare(row[at], "game") for at in naming]) if naming else {}
            yield number, text, cells


def cells_of(text: str) -> list[str]:
    """The cells of a line that stands under no header, but for the empty ones."""
    delimiter = next((mark for mark in _DELIMITERS if mark in text.strip(FILLER)), ",")
    cells = list(filter(None, map(str.strip, _split(text.strip(" ,;\t"), delimiter))))
    # A spreadsheet quotes a whole line that it took for one cell.
    return cells_of(cells[0]) if len(cells) == 1 and cells[0] != text else cells


def _as_cell(value: object) -> str:
    """A value of JSON as it would stand in CSV."""
    if isinstance(value, str):
        return visible(value).strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _game_named(parts: list[str]) -> dict[str, str]:
    """The cell `game` that several make. Other parts make another name, and one that is missing is none."""
    missing = [part for part in parts if part in MISSING or ERROR.match(part)]
    quoted = (json.dumps(part, ensure_ascii=False) if {",", '"'} & set(part) else part for part in parts)
    return {"game": missing[0] if missing else ", ".join(quoted)} if parts else {}


def _is_small(value: object) -> bool:
    return len(value) <= _LONGEST_OTHER if isinstance(value, str) else not isinstance(value, list | dict)


def _split(text: str, delimiter: str, following: Iterable[Line] = (), *, verbatim: bool = False) -> list[str]:
    """A row's cells. It takes from the following lines only while a quote is open."""
    lines = (
        (line if verbatim else _AFTER_QUOTE.sub("", line)) + "\n" for _, line in chain([(0, text)], following)
    )
    usual_limit = csv.field_size_limit(MAX_JSON if verbatim else csv.field_size_limit())
    try:
        return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise MastermindError("a quote is never closed, or not at the end of its cell") from None
    finally:
        csv.field_size_limit(usual_limit)


@contextmanager
def blaming(source: Source, number: int, text: str) -> Iterator[None]:
    """Say which line an error is about."""
    try:
        yield
    except MastermindError as error:
        raise blamed(error, source, number, text) from None


def blamed(error: MastermindError, source: Source, number: int, text: str) -> MastermindError:
    undecoded = any("\udc80" <= character <= "\udcff" for character in text)
    reason = "this is not UTF-8 text: save the file as UTF-8" if undecoded else error
    return type(error)(f"{name_of(source)}, line {number}, {quote(text.strip())}: {reason}")
