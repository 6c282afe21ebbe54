"""A game of the user's own: checking its table of feedback, and reading its names."""

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..errors import InvalidCodeError, MastermindError, TooLargeError, plural, quote
from .codebook import Codebook
from .definition import DIGITS, Definition, define_secrets
from .numbering import BoardNumbering, Codes, ListNumbering
from .scorings.tabled import WIN, Spellings, Table, Tabled

MAX_NAMES = 100_000
MAX_CELLS = 1 << 29
MAX_LABELS = 255  # and the win: a feedback id is a byte

# What would steer a terminal, turn the text around it, or fail to encode.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIN_FOR_NOW = MAX_LABELS  # until all the labels are known


def define_table(table: Any, names: object, secrets: object = None) -> tuple[Definition, bool]:
    """From an array or a callable; and whether the secrets are in another order than the names."""
    guesses = checked_texts(names, "name")
    maker = TableMaker(guesses if secrets is None else secrets)
    check_size(len(guesses), len(maker.secrets))
    is_reordered = bool((np.diff(maker.columns_among(guesses)) < 0).any())
    if callable(table):
        rows: Iterable[object] = (_called(table, guess, maker.secrets) for guess in guesses)
    else:
        rows = _listed(table, "a table, or a function of a guess and a secret", len(guesses))
        if len(rows) != len(guesses):
            found = "more" if len(rows) > len(guesses) else f"{len(rows):,}"
            raise MastermindError(f"the table needs {plural(len(guesses), 'row')}, one a name, not {found}")
    for guess, row in zip(guesses, rows, strict=True):
        maker.add(guess, row)
    return maker.definition(), is_reordered


def check_size(names: int, secrets: int) -> None:
    if names > MAX_NAMES:
        raise TooLargeError(f"a table may have {MAX_NAMES:,} names at most")
    if names * secrets > MAX_CELLS:
        raise TooLargeError(
            f"a table may have {MAX_CELLS:,} cells at most, and {names:,} names by {secrets:,} secrets "
            f"make {names * secrets:,}"
        )


def checked_texts(given: object, noun: str) -> tuple[str, ...]:
    """Distinct texts in their order, which is why a set will not do."""
    if isinstance(given, set | frozenset):
        raise MastermindError(f"a set has no order: give the {noun}s as a list")
    texts, places = _listed(given, f"a list of {noun}s", MAX_NAMES), dict[str, int]()
    check_size(len(texts), 0)
    for place, text in enumerate(texts, 1):
        if fault := _fault_of(text):
            raise MastermindError(f"{noun} {place:,}, {quote(text)}, {fault}")
        if (first := places.setdefault(str(text), place)) != place:
            raise MastermindError(
                f"the {noun}s must differ, but {quote(text)} is {noun} {first:,} and {place:,}"
            )
    if not places:
        raise MastermindError(f"a table needs at least one {noun}")
    return tuple(places)


def _fault_of(text: object) -> str | None:
    if not isinstance(text, str):
        return "is no text: `str` makes it one"
    if not text.strip():
        return "is empty"
    if text != text.strip():
        return "starts or ends with a space, which nobody could see"
    return "has a line break or another control character" if _CONTROL.search(text) else None


def _listed(given: Any, what: str, most: int) -> Any:
    """An array or a list. No more is taken than shows that there are too many."""
    if hasattr(given, "__array__") and (array := np.asarray(given)).ndim:
        return array
    if isinstance(given, Iterator | range):
        given = islice(given, most + 1)
    if isinstance(given, dict):  # it would stand for its keys alone
        raise MastermindError(f"expected {what}, not {quote(given)}")
    return checks.items(given, what)


def _called(function: Callable[[str, str], object], guess: str, secrets: Sequence[str]) -> list[object]:
    row: list[object] = []
    try:
        row.extend(WIN if secret == guess else function(guess, secret) for secret in secrets)
    except Exception as error:
        raise MastermindError(f"{_cell(guess, secrets[len(row)])} raised {quote(error, 200)}") from error
    return row


def _cell(guess: str, secret: str) -> str:
    return f"the cell for the guess {quote(guess)} and the secret {quote(secret)}"


class TableMaker:
    """Takes a table a row at a time, and keeps a byte for each cell."""

    def __init__(self, secrets: object) -> None:
        self.secrets = checked_texts(secrets, "secret")
        check_size(len(self.secrets), len(self.secrets))
        self._columns = {secret: column for column, secret in enumerate(self.secrets)}
        self._names: dict[str, None] = {}
        self._rows = bytearray()
        self._ids: dict[str, int] = {}  # in the order in which the labels come

    def columns_among(self, names: Iterable[str]) -> Codes:
        numbers = {name: number for number, name in enumerate(names)}
        for secret in (secret for secret in self.secrets if secret not in numbers):
            column = self._columns[secret] + 1
            raise MastermindError(f"secret {column:,}, {quote(secret)}, has no row, and so cannot be guessed")
        return np.array([numbers[secret] for secret in self.secrets])

    def add(self, guess: str, row: object) -> None:
        check_size(len(self._names) + 1, len(self.secrets))
        if fault := "has a row already" if guess in self._names else _fault_of(guess):
            raise MastermindError(f"the name {quote(guess)} {fault}")
        cells = _listed(row, f"a row of cells for {quote(guess)}", width := len(self.secrets))
        if len(cells) < width:
            raise MastermindError(f"{_cell(guess, self.secrets[len(cells)])} is missing")
        if len(cells) > width or getattr(cells, "ndim", 1) > 1:
            raise MastermindError(
                f"the row of {quote(guess)} must have a cell for each secret, and end with that of "
                f"{quote(self.secrets[-1])}"
            )
        labels, which = _distinct(cells)
        if (own := self._columns.get(guess)) is not None:
            which[own] = len(labels)
        ids = np.full(len(labels) + 1, _WIN_FOR_NOW, np.uint8)
        for index in np.flatnonzero(np.bincount(which)[: len(labels)]).tolist():
            if (label := str(labels[index])) not in self._ids:
                self._admit(label, _cell(guess, self.secrets[np.argmax(which == index)]))
            ids[index] = self._ids[label]
        self._names[guess] = None
        self._rows += ids.take(which).data

    def _admit(self, label: str, cell: str) -> None:
        if label == WIN:
            raise MastermindError(f"{cell} says {WIN}, which only a guess that is the secret gets")
        if fault := _fault_of(label):
            raise MastermindError(f"{cell}, {quote(label)}, {fault}")
        if len(self._ids) == MAX_LABELS:
            raise TooLargeError(
                f"a table may have {MAX_LABELS} labels besides {WIN}, and {cell} has one more, {quote(label)}"
            )
        self._ids[label] = len(self._ids)

    def definition(self) -> Definition:
        """Columns and labels are sorted, so that the same table is the same game however it was given."""
        names, labels = tuple(self._names), sorted(self._ids, key=_by_value)
        columns, ids = self.columns_among(names), np.full(256, len(labels), np.uint8)
        ids[[self._ids[label] for label in labels]] = np.arange(len(labels))
        given, cells = np.frombuffer(self._rows, np.uint8).reshape(len(names), -1), io.BytesIO()
        for some in np.array_split(np.argsort(columns), -(-len(columns) // 64)):
            cells.write(given.take(some, axis=1).T.tobytes().translate(ids.data))
        return _game_of(
            Table(names, (*labels, WIN), np.sort(columns).astype("<i8").tobytes(), cells.getvalue())
        )


def _distinct(cells: Any) -> tuple[Sequence[object], NDArray[np.intp]]:
    """Some values, and which of them each cell has. Whole numbers that lie close need no loop of Python's."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu":
        low, high = int(cells.min()), int(cells.max())
        if high - low < 1 << 16 and high < 1 << 63:
            return range(low, high + 1), cells.astype(np.intp) - low
    texts = list(map(str, cells))
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.intp)


def _by_value(label: str) -> tuple[float, str]:
    return float(label) if re.fullmatch(r"-?\d+(\.\d+)?", label, re.ASCII) else math.inf, label


def _game_of(table: Table) -> Definition:
    if len(table.names) < 2 or len(table.labels) < 2:
        raise MastermindError("a table needs at least two names, or it has no feedback")
    digits = len(str(len(table.names) - 1))
    definition = Definition(digits, tuple(DIGITS), True, scoring=Tabled.name, table=table)
    return define_secrets(definition, np.frombuffer(table.columns, "<i8"), len(table.names))


def define_stored(names: object, labels: object, columns: Sequence[Any], cells: bytes) -> Definition:
    """From the fields of a `Table` as a file has them, which nobody has checked."""

    def refuse(fault: str) -> NoReturn:
        raise MastermindError(f"its table {fault}")

    guesses, said = checked_texts(names, "name"), checked_texts(labels, "label")
    if said[-1] != WIN or len(said) > MAX_LABELS + 1:
        refuse(f"must have up to {MAX_LABELS} labels, and then {WIN}")
    are_codes = all(type(column) is int and 0 <= column < len(guesses) for column in columns)
    if not (columns and are_codes and list(columns) == sorted(set(columns))):
        refuse("must have columns that are numbers of its names, ascending")
    if len(cells) != len(columns) * len(guesses):
        refuse("does not have one cell for each guess and column")
    ids = np.frombuffer(cells, np.uint8).reshape(len(columns), -1)
    wins = ids[np.arange(len(columns)), columns] == len(said) - 1
    if ids.max() >= len(said) or not wins.all() or cells.count(len(said) - 1) > len(columns):
        refuse("must have a label in each cell, and the win just where the guess is the secret")
    return _game_of(Table(guesses, said, np.array(columns, "<i8").tobytes(), cells))


class Names(Codebook):
    """The codes of a table. Their texts have nothing to do with their pegs."""

    def __init__(self, definition: Definition, names: tuple[str, ...]) -> None:
        super().__init__(definition)
        digits = BoardNumbering(definition.pegs, len(DIGITS), True, None)
        self.numbering = ListNumbering(digits.planes(np.arange(len(names))))
        self._names, self._spellings = names, Spellings(names)

    def texts(self, codes: NDArray[Any]) -> list[str]:
        return [self._names[code] for code in codes.ravel().tolist()]

    def numbers(self, texts: Sequence[object]) -> Codes:
        return np.array(list(map(self._find, texts)), np.int64)

    def _find(self, text: object) -> int:
        if not isinstance(text, str):
            raise InvalidCodeError(f"a name must be text, not {quote(text)}; `game.decode` gives a number's")
        if not (codes := self._spellings.find(text)):
            raise InvalidCodeError(f"{quote(text)} is none of this game's names")
        if len(codes) > 1:
            rivals = " or ".join(quote(self._names[code]) for code in codes[:4])
            raise InvalidCodeError(f"{quote(text)} could be {rivals}")
        return codes[0]

    def clean_numbers(self, texts: Sequence[object]) -> Codes:
        exact = self._spellings.exact
        return np.array([exact.get(text, -1) if isinstance(text, str) else -1 for text in texts], np.int64)

    def _why_no_code(self, row: NDArray[np.uint8]) -> str:
        return f"the digits {self.alphabet.write(row)[0]} are the number of no name"
