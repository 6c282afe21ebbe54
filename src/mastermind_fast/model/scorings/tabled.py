"""Feedback that is looked up in a table of the user's own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InvalidFeedbackError, quote
from ..alphabet import fold, visible
from ..numbering import Codes, Planes
from .scoring import FeedbackIds, Scoring

WIN = "win"
_LABELS_SHOWN = 12


class Table(NamedTuple):
    names: tuple[str, ...]  # by code
    labels: tuple[str, ...]  # by feedback id; the last is the win
    columns: bytes  # the codes that the table scores as secrets: ascending, as "<i8"
    cells: bytes  # a feedback id for each of those and each guess, as [secret, guess]


class Spellings:
    """Finds which of some texts is meant. Case and spacing count only where they tell two apart."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.exact = {text: index for index, text in enumerate(texts)}
        self._alike: dict[str, list[int]] = {}
        for text, index in self.exact.items():
            self._alike.setdefault(loosely(text), []).append(index)

    def find(self, text: str) -> list[int]:
        index = self.exact.get(text.strip())
        return self._alike.get(loosely(text), []) if index is None else [index]


def loosely(text: str) -> str:
    return " ".join(fold(visible(text)).split())


class Tabled(Scoring, offered=False):
    """It promises nothing, not even that a guess and a secret may change places.

    The pegs of a name are the decimal digits of its number.
    """

    name = "table"
    meaning = "is the game's label for the guess and the secret"

    def __init__(self, pegs: int, table: Table) -> None:
        self._labels, self._spellings = table.labels, Spellings(table.labels)
        super().__init__(pegs)
        columns = np.frombuffer(table.columns, "<i8")
        self._cells = np.frombuffer(table.cells, np.uint8).reshape(len(columns), len(table.names))
        self._rows = np.full(len(table.names), -1)
        self._rows[columns] = np.arange(len(columns))

    def list_feedbacks(self) -> Sequence[str]:
        return self._labels

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        """A name with no column is never a candidate. It scores all the same: the first id, or its win."""
        guesses, secrets = self._numbers(guesses), self._numbers(secrets)  # type: ignore[assignment]
        ids: FeedbackIds = self._cells[rows := self._rows[secrets], guesses]
        if (rows < 0).any():
            return np.where(rows < 0, (guesses == secrets) * np.uint8(self.win), ids)
        return ids

    def table(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        rows, wanted = self._rows[self._numbers(secrets)], self._numbers(guesses)
        if (rows < 0).any() or 16 * len(wanted) < len(self._rows):
            return super().table(guesses, secrets)
        ids = np.empty((len(rows), len(wanted)), np.uint8)
        for row, filled in zip(rows.tolist(), ids, strict=True):
            self._cells[row].take(wanted, out=filled, mode="clip")
        return ids.T

    def _numbers(self, planes: Planes) -> Codes:
        """Digits that spell no name stand for the last, since a batch scores its invalid moves too."""
        numbers: Codes = planes[0].astype(np.int64)
        for digits in planes[1:]:
            numbers = 10 * numbers + digits
        return np.minimum(numbers, len(self._rows) - 1)

    def read(self, value: object) -> int:
        match self._spellings.find(str(value)):
            case []:
                raise self.unreadable(value)
            case [id_]:
                return id_
            case ids:
                rivals = " or ".join(quote(self._labels[id_]) for id_ in ids)
                raise InvalidFeedbackError(f"the feedback {quote(value)} could be {rivals}")

    @property
    def how_to_write(self) -> str:
        if self.win > _LABELS_SHOWN:
            return f"a label of the table, like {quote(self._labels[0])}, or {quote(WIN)}"
        return f"one of {', '.join(map(quote, self._labels))}"

    def clue_rules(self, noun: str, repeats: bool) -> list[str]:
        return []
