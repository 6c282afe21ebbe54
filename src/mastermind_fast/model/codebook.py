"""A game's codes in their three forms: text, number and pegs."""

import logging
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..errors import InvalidCodeError, TooLargeError, quote
from ..forking import lazy
from .alphabet import UNREAD, Alphabet, by_capitals, fold, has_final_form, letters, plain, shown, spell
from .definition import Definition
from .numbering import BoardNumbering, Codes, ListNumbering, Numbering, Planes
from .scorings.scoring import MAX_LISTED_PEGS

MAX_LISTED = 50_000_000
ON_ANY_BOARD = (
    "on any board, `suggest`, `evaluate` and `assist` work with the rule sampled, "
    "and so do `play`, `score` and `review`"
)


class Codebook:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self.alphabet = Alphabet(definition.symbols, accents=definition.accents)
        self.numbering = _numbering(definition, self.alphabet)
        self.is_listable = self.numbering.size <= MAX_LISTED and definition.pegs <= MAX_LISTED_PEGS
        self.pegs = lru_cache(1 << 12)(self._pegs)
        self.is_numbered = self.numbering.dtype is np.int64
        if definition.words and has_final_form("".join(definition.symbols)):  # only an old pickle has that
            logging.getLogger("mastermind_fast").warning(
                "This game was stored with Hebrew final forms as other letters, and keeps those wrong "
                "scores: make it again from its words."
            )

    def check_listable(self) -> None:
        self.check_pegs()
        if not self.is_listable:
            raise TooLargeError(
                f"this game has {self.numbering.size:,} codes, and listing stops at {MAX_LISTED:,}; "
                + ON_ANY_BOARD
            )

    def check_pegs(self) -> None:
        if (pegs := self._definition.pegs) > MAX_LISTED_PEGS:
            raise TooLargeError(f"this takes from 1 to {MAX_LISTED_PEGS} pegs, not {pegs}; {ON_ANY_BOARD}")

    def check_numbered(self) -> None:
        if not self.is_numbered:
            raise TooLargeError(
                f"this game has {self.numbering.size:.3g} codes, too many for numbers of 64 bits, so a code "
                f"has only its text; {ON_ANY_BOARD}"
            )

    def checked(self, codes: object, low: int = 0) -> Codes:
        """A user's codes, all numbers or all texts, as numbers in an array of any shape. -1 may pad both."""

        def read(cells: list[object]) -> Codes:
            numbers = np.full(len(cells), -1)
            given = [not (low < 0 and isinstance(cell, int | np.integer) and cell == -1) for cell in cells]
            numbers[given] = self.numbers(list(compress(cells, given)))
            return numbers

        self.check_numbered()
        return checks.integers(codes, "code numbers", low, self.numbering.size - 1, InvalidCodeError, read)

    def array(self, codes: object) -> Codes:
        """Ints as an array of codes. Left to itself, numpy would make floats of some that pass 2⁶³."""
        return np.array(codes, self.numbering.dtype)

    @lazy
    def listing(self) -> Planes:
        """The pegs of every code."""
        self.check_listable()
        return self.numbering.listing()

    def planes(self, codes: NDArray[Any]) -> Planes:
        """The pegs of codes, along a new first axis."""
        flat = codes.ravel()
        planes = self.listing.take(flat, axis=1) if "listing" in vars(self) else self.numbering.planes(flat)
        return planes.reshape(self._definition.pegs, *codes.shape)

    def _pegs(self, code: int) -> tuple[int, ...]:
        """The colours of one code. Those of the last few are kept, since a history is read at every turn."""
        return tuple(self.numbering.planes(self.array([code]))[:, 0].tolist())

    def code(self, pegs: Sequence[int]) -> int:
        """The inverse of `pegs`."""
        return int(self.from_pegs(np.array([pegs], np.uint8))[0])

    def text(self, code: int | np.integer[Any]) -> str:
        return self.texts(self.array([code]))[0]

    def texts(self, codes: NDArray[Any]) -> list[str]:
        if words := self._definition.words:
            return [words[code] for code in codes.ravel().tolist()]
        return self.alphabet.write(self.numbering.planes(codes.ravel()).T)

    def some(self, codes: Codes) -> str:
        """The first few codes, for a message."""
        listed = ", ".join(self.texts(codes[:4]))
        return f"{listed} and {len(codes) - 4:,} more" if len(codes) > 4 else listed

    def number(self, text: object) -> int:
        return int(self.numbers([text])[0])

    def numbers(self, texts: Sequence[object]) -> Codes:
        """The numbers of codes in any spelling."""
        try:
            return self.from_pegs(self.alphabet.read_many(texts, self._definition.pegs))
        except InvalidCodeError:
            if not self._definition.words:
                raise
        codes = self.clean_numbers(texts)
        for index in np.flatnonzero(codes < 0).tolist():
            codes[index] = self._word(texts[index])
        return codes

    @lazy
    def listed(self) -> frozenset[str]:
        """The words, if this is a game of words."""
        return frozenset(self._definition.words or ())

    def played(self, text: object) -> str:
        """The own text of a guess in a history, which in a game of words may be any word of their length."""
        if isinstance(text, str) and text in self.listed:
            return text
        try:
            return self.text(self.number(text))
        except InvalidCodeError:
            if not (self.listed and isinstance(text, str)):
                raise
            self._lowered(text)  # it refuses capitals that could be either of two listed words
            word, known = shown("".join(self.alphabet.parts(text, self._definition.pegs))), self._definition
            if len(letters(word)) != known.pegs or not word.isprintable():
                raise
            if not all(
                one[0].isalpha() or one in known.symbols for one in spell(word, accents=known.accents)
            ):
                raise
            return word

    def _word(self, text: object) -> int:
        """The slow way, which knows more capitals, and hints at a word that differs only in accents."""
        lowered = self._lowered(text)
        try:
            return int(self.from_pegs(self.alphabet.read_many([lowered], self._definition.pegs))[0])
        except InvalidCodeError as error:
            if isinstance(text, str) and (
                alike := self._by_base_letters.get(plain(text.strip(), accents=False))
            ):
                advice = f"did you mean {' or '.join(alike)}? --ignore-accents takes a word either way"
                raise InvalidCodeError(f"{error}; {advice}") from None
            raise

    @lazy
    def _by_base_letters(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word in self._definition.words or ():
            found.setdefault(plain(word, accents=False), []).append(word)
        return found

    def _lowered(self, text: object) -> object:
        """The word that capitals stand for, where folding their case does not find it."""
        if not isinstance(text, str) or text == text.lower():
            return text
        rivals = self._by_capitals.get(unicodedata.normalize("NFC", text.strip()), [])
        if not rivals or fold(text.strip()) in map(fold, rivals):
            return text
        if len(rivals) > 1:
            raise InvalidCodeError(f"{quote(text)} could be {' or '.join(rivals)}: write it in lower case")
        return rivals[0]

    @lazy
    def _by_capitals(self) -> dict[str, list[str]]:
        return by_capitals(self._definition.words or ())

    def clean_numbers(self, texts: Sequence[object]) -> Codes:
        """The numbers of the codes in their clean spelling, quickly, and -1 for any other text."""
        rows = self.alphabet.read_clean(texts, self._definition.pegs)
        return np.where(
            (rows == UNREAD).any(axis=1), -1, self.numbering.numbers(np.ascontiguousarray(rows.T))
        )

    def from_pegs(self, rows: NDArray[np.uint8]) -> Codes:
        codes = self.numbering.numbers(np.ascontiguousarray(rows.T))
        if (codes < 0).any():
            raise InvalidCodeError(self._why_no_code(rows[codes < 0][:1]))
        return codes

    def _why_no_code(self, row: NDArray[np.uint8]) -> str:
        text, colours = quote(self.alphabet.write(row)[0]), row[0].tolist()
        if self._definition.words:
            return f"{text} is not in this game's list of words"
        repeated = [self.alphabet.symbols[colour] for colour in colours if colours.count(colour) > 1]
        if repeated and not self._definition.codes_repeat:
            return f"{text} repeats {quote(repeated[0])}, and this game allows no repeats"
        return f"{text} starts with 0, and this game allows no leading zero"


def _numbering(definition: Definition, alphabet: Alphabet) -> Numbering:
    colours = len(definition.symbols)
    if definition.words:
        return ListNumbering(alphabet.read_many(definition.words, definition.pegs).T.copy())
    return BoardNumbering(definition.pegs, colours, definition.codes_repeat, definition.barred_leader)
