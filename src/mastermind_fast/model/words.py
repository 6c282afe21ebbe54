"""The words of a list: their letters, how they are shown, and how they look in capitals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from ..errors import InvalidCodeError, MastermindError, quote
from .alphabet import fold, letters, plain, visible

Letters: TypeAlias = tuple[str, ...]

_GREEK_ACCENT = re.compile("(?<=[\u0391-\u03a9])\N{COMBINING ACUTE ACCENT}")


def spell(word: str, *, accents: bool = True) -> Letters:
    """A word's letters, case folded."""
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
    return {row: _shown(spelt[row]) for row in sorted(spelt)}


def _shown(word: str) -> str:
    """The list's own spelling, in lower case. Folding would lose a final sigma, for one."""
    clean = visible(word).strip()
    lower, folded = unicodedata.normalize("NFKC", clean).lower(), fold(clean)
    return lower if lower == folded or fold(lower) == folded else folded


def odd_symbols(words: Iterable[str]) -> set[str]:
    """The characters that are no letters, in a list that is mostly letters, as one of equations is not."""
    counts = Counter("".join(words))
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
