"""Symbols and words, and how a row of them is written and read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import InvalidCodeError, MastermindError, quote

# Symbols, and how a row of them is written and read.

UNREAD = 255

_BRACKETS = ("()", "[]", "{}")
_FINAL_FORMS = {
    final: final + 1 for final in (0x5DA, 0x5DD, 0x5DF, 0x5E3, 0x5E5)
}  # Hebrew's, to their letters
# Marks of direction and of where to break. The joiner U+200D stays, since it makes other emoji.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# The accents of Latin, Greek and Cyrillic. Games that ignore them still have keys for ñ, й, ў and ї.
_ACCENTS = re.compile(
    r"(?<=[^\W\d])[\u0300-\u036f](?<!n\u0303|[\u0438\u0443]\u0306|\u0456\u0308)[\u0300-\u036f]*"
)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def has_final_form(text: str) -> bool:
    return text.translate(_FINAL_FORMS) != text


def letters(text: str) -> list[str]:
    """A text's characters, each with the accents and other marks that follow it."""
    if text.isascii():
        return list(text)
    found: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if found and unicodedata.category(character).startswith("M"):
            found[-1] += character
        else:
            found.append(character)
    return found


def fold(text: str) -> str:
    """`text` without case, width or final forms. Its letters stay as many, so a sharp s is not "ss"."""
    if text.isascii():
        return text.lower()
    return "".join(map(_fold_letter, letters(text))).translate(_FINAL_FORMS)


def _fold_letter(letter: str) -> str:
    for folded in (unicodedata.normalize("NFKC", letter).casefold(), letter.lower()):
        if len(parts := letters(folded)) == 1:
            return parts[0]
    return letter


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def plain(text: str, *, accents: bool) -> str:
    """What the spellings of a word share."""
    return fold(text) if accents else unaccented(fold(text))


class Alphabet:
    """Turns rows of colour indexes into text and back. Without `accents`, it reads past those."""

    def __init__(self, symbols: Sequence[str], *, accents: bool = True) -> None:
        self._accents = accents
        for symbol in symbols:
            if not _is_symbol(symbol):
                raise MastermindError(f"a symbol must be printable text with no space, not {quote(symbol)}")
        self.symbols = tuple(unicodedata.normalize("NFC", symbol) for symbol in symbols)
        self._exact = {symbol: colour for colour, symbol in enumerate(self.symbols)}
        if len(self._exact) < len(symbols):
            twice = next(symbol for symbol in self.symbols if self.symbols.count(symbol) > 1)
            raise MastermindError(f"symbols must differ, but {quote(twice)} is there twice")
        folded = {fold(symbol): colour for symbol, colour in self._exact.items()}
        self._folded = folded if len(folded) == len(symbols) else {}
        self.joiner = "" if all(len(letters(symbol)) == 1 for symbol in self.symbols) else " "
        marks = "".join(mark for mark in ",;-\N{FULLWIDTH COMMA}" if mark not in "".join(symbols))
        self._separator = re.compile(rf"[\s{re.escape(marks)}]+")
        self._one_character = all(len(symbol) == 1 for symbol in self.symbols)

    def __str__(self) -> str:
        return " ".join(self.symbols)

    def write(self, pegs: NDArray[np.uint8]) -> list[str]:
        """The text of each row."""
        if self._one_character:
            characters = np.ascontiguousarray(np.array(self.symbols)[pegs])
            texts: list[str] = characters.view(f"U{pegs.shape[1]}").ravel().tolist()
            return texts
        return [self.joiner.join([self.symbols[colour] for colour in row]) for row in pegs.tolist()]

    def read(self, text: object, pegs: int) -> list[int]:
        """The colours of a code in any of its spellings."""
        if isinstance(text, int | np.integer):
            raise InvalidCodeError(
                f"{quote(text)} is an int, which could be a code's text or its number: "
                "write the text in quotes, or turn a number into text with `game.decode`"
            )
        if not isinstance(text, str):
            raise InvalidCodeError(f"a code must be text, not {quote(text)}")
        colours = [self._colour(part, text) for part in self.parts(text, pegs)]
        if len(colours) != pegs:
            raise InvalidCodeError(f"{quote(text)} has length {len(colours)}, but a code has length {pegs}")
        return colours

    def parts(self, text: str, pegs: int) -> list[str]:
        """The text of each peg."""
        text, taken = unicodedata.normalize("NFC", visible(text)).strip(), "".join(self.symbols)
        if text[:1] + text[-1:] in _BRACKETS and text[0] not in taken and text[-1] not in taken:
            text = "".join(mark for mark in text[1:-1] if mark in taken or mark not in "\"'")
        parts = [part for part in self._separator.split(text) if part]
        single = [letter for part in parts for letter in letters(part)]
        if not self.joiner:
            return single
        initials = len(parts) == 1 and len(single) == pegs and parts[0].isalpha()
        return single if initials and not self._started_by(parts[0]) else parts

    def _colour(self, part: str, text: str) -> int:
        if (
            colour := self._exact.get(part, self._folded.get(plain(part, accents=self._accents)))
        ) is not None:
            return colour
        rivals = self._started_by(part) if self.joiner and part.isalpha() else []
        if len(rivals) == 1:
            return self._exact[rivals[0]]
        fault = f"could be {' or '.join(rivals)}" if rivals else f"is not one of {self}"
        if part == "0" and len(self.symbols) <= 10 and "123456789A".startswith("".join(self.symbols)):
            fault += f"; to count from 0, use --symbols {'0123456789'[: len(self.symbols)]}"
        raise InvalidCodeError(f"{quote(text)} has {quote(part)}, which {fault}")

    def _started_by(self, part: str) -> list[str]:
        return [symbol for symbol in self.symbols if fold(symbol).startswith(fold(part))]

    def read_many(self, texts: Sequence[object], pegs: int) -> NDArray[np.uint8]:
        """The colours of each code."""
        colours = self.read_clean(texts, pegs)
        for row in np.flatnonzero((colours == UNREAD).any(axis=1)).tolist():
            colours[row] = self.read(texts[row], pegs)
        return colours

    def read_clean(self, texts: Sequence[object], pegs: int) -> NDArray[np.uint8]:
        """The colours of the codes that are in their clean spelling, quickly. Other rows have an UNREAD."""
        if not self._one_character or len(texts) < 8:
            strings = (text if isinstance(text, str) else "" for text in texts)
            parts = strings if self._one_character else (text.split(" ") for text in strings)
            rows = [
                [self._exact.get(part, UNREAD) for part in row] if len(row) == pegs else [UNREAD] * pegs
                for row in parts
            ]
            return np.array(rows, np.uint8).reshape(-1, pegs)
        clean = (text if isinstance(text, str) and len(text) == pegs else " " * pegs for text in texts)
        points = np.frombuffer("".join(clean).encode("utf-32-le", "surrogatepass"), "<u4")
        table = np.full(ord(max(self.symbols)) + 2, UNREAD, np.uint8)
        table[[ord(symbol) for symbol in self.symbols]] = np.arange(len(self.symbols))
        return table.take(points, mode="clip").reshape(-1, pegs)


def _is_symbol(symbol: object) -> bool:
    return (
        isinstance(symbol, str)
        and symbol.isprintable()
        and symbol.split() == [symbol]
        and not unicodedata.category(symbol[0]).startswith("M")  # it would fuse with the symbol before it
    )


# The words of a list: their letters, how they are shown, and how they look in capitals.

Letters: TypeAlias = tuple[str, ...]

_GREEK_ACCENT = re.compile("(?<=[\u0391-\u03a9])\N{COMBINING ACUTE ACCENT}")


def spell(word: str, *, accents: bool = True) -> Letters:
    """A word's letters, case folded."""
    if word.isascii() and word.isalpha():  # as nearly all of a long list are
        return tuple(word.lower())
    clean = visible(word).strip()
    if not clean.isprintable() or len(clean.split()) != 1:
        raise InvalidCodeError(f"a word must be printable text with no space, not {quote(word)}")
    return tuple(letters(plain(clean, accents=accents)))


def spell_all(words: Iterable[object], *, accents: bool = True) -> dict[Letters, str]:
    """Each distinct word by its letters, as it is shown, sorted. All must have the first one's length."""
    spelt: dict[Letters, str] = {}
    for word in words:
        if not isinstance(word, str):
            raise InvalidCodeError(f"a word must be text, not {quote(word)}")
        spelt.setdefault(spell(word, accents=accents), word)
    if not spelt:
        raise MastermindError("a word game needs at least one word")
    first = next(iter(spelt))
    for row, word in spelt.items():
        if len(row) != len(first):
            raise InvalidCodeError(
                f"{quote(word)} has length {len(row)}, but {quote(spelt[first])} has length {len(first)}"
            )
    return {row: shown(spelt[row]) for row in sorted(spelt)}


def shown(word: str) -> str:
    """The list's own spelling, in lower case. Folding would lose a final sigma, for one."""
    if word.isascii():
        return word.strip().lower()
    clean = visible(word).strip()
    lower, folded = unicodedata.normalize("NFKC", clean).lower(), fold(clean)
    return lower if lower == folded or fold(lower) == folded else folded


def odd_symbols(words: Iterable[str]) -> set[str]:
    """The characters that are no letters, in a list that is mostly letters, as one of equations is not."""
    if (text := "".join(words)).isalpha():
        return set()
    counts = Counter(text)
    odd = {character for character in counts if unicodedata.category(character)[0] not in "LM"}
    return odd if 2 * sum(counts[character] for character in odd) <= counts.total() else set()


def by_capitals(words: Iterable[str]) -> dict[str, list[str]]:
    """The words that each text with capitals may stand for: Turkish has two i, and Greek drops accents."""
    found: dict[str, list[str]] = {}
    for word in words:
        turkish = word.replace("i", "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}").upper()
        greek = _GREEK_ACCENT.sub("", unicodedata.normalize("NFD", word.upper()))
        for text in {word.upper(), word.capitalize(), turkish, turkish[0] + word[1:], greek}:
            found.setdefault(unicodedata.normalize("NFC", text), []).append(word)
    return {text: list(dict.fromkeys(rivals)) for text, rivals in found.items()}
