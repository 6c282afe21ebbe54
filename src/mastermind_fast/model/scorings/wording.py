"""Feedback in words: how people write counts of pegs, and the pieces of a clue's sentence."""

import operator
import re
import unicodedata
from typing import Any

import numpy as np

from ...errors import InvalidFeedbackError, quote

# The ways in which people write counts of pegs. Each reader gives None for what it cannot read.

_NOTHING = ("0", "none", "nothing")
_NUMBERS = re.compile(r"(\d)(\d)|(\d{1,2})(?: ?[,;/-] ?| )(\d{1,2})", re.ASCII)
_AND = " ?[,;/-]? ?(?:and )?"
_COUNT_FIRST = re.compile(rf"(\d{{1,2}}) ?([a-z]+)(?:{_AND}(\d{{1,2}}) ?([a-z]+))?", re.ASCII)
_LABEL_FIRST = re.compile(rf"([a-z]+)[:= ]*(\d{{1,2}}){_AND}([a-z]+)[:= ]*(\d{{1,2}})", re.ASCII)
_SIGNED = re.compile(r"([+-])(\d{1,2})(?: ?[,;/]? ?([+-])(\d{1,2}))?", re.ASCII)
_BLACK, _WHITE = 0, 1
_LABELS = (
    re.compile(r"\+|[ars]|exact|(?:black|bull|red|strike|hit)s?"),
    re.compile(r"-|[wc]|partial|misplaced|(?:white|cow|ball|blow)s?"),
)
_PEGS = ("b\N{BLACK CIRCLE}\N{MEDIUM BLACK CIRCLE}", "w\N{WHITE CIRCLE}\N{MEDIUM WHITE CIRCLE}")
_BETWEEN_PEGS = re.compile("[ ,._\N{VARIATION SELECTOR-16}-]")  # or an empty hole


def read_count(value: object, labels: str) -> int | None:
    """One number, as an int or as text that may end with one of `labels`."""
    if not isinstance(value, str):
        return int(value) if isinstance(value, int | np.integer) and not isinstance(value, bool) else None
    if (text := _clean(value)) in _NOTHING:
        return 0
    match = re.fullmatch(rf"\+?(\d{{1,2}})(?:\.0+)? ?(?:{labels})?", text, re.ASCII)
    return int(match[1]) if match else None


def read_pair(value: Any) -> tuple[int, int] | None:
    """Black and white, from a pair or from any spelling of one."""
    if isinstance(value, str):
        return _read_text(value)
    try:
        black, white = value
        return operator.index(black), operator.index(white)
    except (TypeError, ValueError):
        return None


def _clean(text: str) -> str:
    plain = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", unicodedata.normalize("NFKC", text).lower())
    return " ".join(plain.split()).strip("()[]\"' ")


def _read_text(text: str) -> tuple[int, int] | None:
    if (clean := _clean(text)) in _NOTHING:
        return 0, 0
    if match := _NUMBERS.fullmatch(clean):
        black, white = filter(None, match.groups())
        return int(black), int(white)
    if match := _COUNT_FIRST.fullmatch(clean):
        if match[2] == "b" and match[4] is None:
            raise InvalidFeedbackError(
                f"{quote(text)} could mean black or cows: "
                f"write {match[1]}b0w for black, or 0A{match[1]}B for cows"
            )
        return _read_labelled(*match.groups())
    if match := _LABEL_FIRST.fullmatch(clean) or _SIGNED.fullmatch(clean):
        return _read_labelled(*match.group(2, 1, 4, 3))
    pegs = _BETWEEN_PEGS.sub("", clean)
    black, white = (sum(peg in side for peg in pegs) for side in _PEGS)
    return (black, white) if pegs and black + white == len(pegs) else None


def _read_labelled(*found: str) -> tuple[int, int] | None:
    """A "b" means whatever the other label does not, and a missing label likewise."""
    count, label, other_count, other_label = found
    side, other_side = _side(label), _side(other_label or "")
    if label == "b" and other_side is not None:
        side = 1 - other_side
    if other_label in ("b", None) and side is not None:
        other_side = 1 - side
    if {side, other_side} != {_BLACK, _WHITE}:
        return None
    first, second = int(count), int(other_count or 0)
    return (first, second) if side == _BLACK else (second, first)


def _side(label: str) -> int | None:
    return next((side for side, labels in enumerate(_LABELS) if labels.fullmatch(label)), None)


# The pieces of a clue's sentence.

NOUNS = ("peg", "digit", "letter")
NOTHING = "nothing is right"
_SPELT = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = (*_SPELT, *map(str, range(len(_SPELT), 100)))
PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th")


def subject(count: int, noun: str) -> str:
    return f"{NUMBERS[count]} {noun}{'s are' if count > 1 else ' is'}"


def placed(count: int, how: str) -> str:
    return f"in the {how} place{'s' * (count > 1)}"


def plain(sentence: str) -> str:
    """What a sentence keeps, whatever its noun, case, spacing and commas."""
    for noun in NOUNS:
        sentence = sentence.lower().replace(noun, NOUNS[0])
    return " ".join(sentence.replace(",", " ").split()).strip('."')
