"""What defines a game, and checking it: a board, or a list of words."""

from collections.abc import Iterable
from typing import NamedTuple

from .. import checks
from ..errors import InvalidCodeError, MastermindError, quote
from .alphabet import Alphabet, fold, letters

DEFAULT_SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
DIGITS = "0123456789"
MAX_PEGS = 10
MAX_LETTERS = 64


class Definition(NamedTuple):
    """All that tells one game from another."""

    pegs: int
    symbols: tuple[str, ...]
    repeats: bool
    leading_zero: bool = True
    words: tuple[str, ...] | None = None

    @property
    def barred_leader(self) -> int | None:
        """The colour that no code starts with, if any."""
        return None if self.leading_zero else self.symbols.index("0")


def define_board(
    pegs: object, colours: object, repeats: object, symbols: object, leading_zero: object = True
) -> Definition:
    places = checks.whole(pegs, "pegs", 1, MAX_PEGS)
    count = 6 if colours is None else checks.whole(colours, "colours", 1, len(DEFAULT_SYMBOLS))
    if symbols is None:
        symbols = DEFAULT_SYMBOLS[:count]
    listed = letters(symbols) if isinstance(symbols, str) else checks.items(symbols, "a list of symbols")
    checks.whole(len(listed), "the number of symbols", 1, len(DEFAULT_SYMBOLS))
    names = Alphabet(listed).symbols
    if colours is not None and count != len(names):
        raise MastermindError(f"colours is {count}, but the number of symbols is {len(names)}")
    may_repeat = checks.flag(repeats, "repeats")
    if not may_repeat and places > len(names):
        raise MastermindError(
            f"{places} pegs without repeats need {places} colours or more, not {len(names)}"
        )
    zero_may_lead = checks.flag(leading_zero, "leading_zero") or "0" not in names
    if not zero_may_lead and len(names) == 1:
        raise MastermindError("with 0 as the only symbol, every code has a leading zero")
    return Definition(places, names, may_repeat, zero_may_lead)


def define_words(words: Iterable[str]) -> Definition:
    rows = _clean_words(words)
    pegs = checks.whole(len(rows[0]), "the length of the words", 1, MAX_PEGS)
    symbols = tuple(sorted({letter for row in rows for letter in row}))
    checks.whole(len(symbols), "the number of distinct letters", 1, MAX_LETTERS)
    repeats = any(len(set(row)) < pegs for row in rows)
    return Definition(pegs, symbols, repeats, words=tuple(map("".join, rows)))


def _clean_words(words: Iterable[str]) -> list[tuple[str, ...]]:
    """The letters of each distinct word, case folded, sorted. All must have the first one's length."""
    spelt: dict[tuple[str, ...], str] = {}
    for word in checks.items(words, "a list of words"):
        if not isinstance(word, str):
            raise InvalidCodeError(f"a word must be text, not {quote(word)}")
        spelt.setdefault(spell(word), word)
    if not spelt:
        raise MastermindError("a word game needs at least one word")
    first = next(iter(spelt))
    for row, word in spelt.items():
        if len(row) != len(first):
            raise InvalidCodeError(
                f"{quote(word)} has length {len(row)}, but {quote(spelt[first])} has length {len(first)}"
            )
    return sorted(spelt)


def spell(word: str) -> tuple[str, ...]:
    """A word's letters, case folded."""
    clean = word.strip()
    if not clean.isprintable() or len(clean.split()) != 1:
        raise InvalidCodeError(f"a word must be printable text with no space, not {quote(word)}")
    return tuple(letters(fold(clean)))
