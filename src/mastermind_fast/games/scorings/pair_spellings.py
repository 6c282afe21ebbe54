"""The ways in which people write black and white."""

import operator
import re
import unicodedata
from typing import Any

from ...errors import InvalidFeedbackError, quote

_NUMBERS = re.compile(r"(\d)(\d)|(\d{1,2})(?: ?[,;/-] ?| )(\d{1,2})", re.ASCII)
_LABELLED = re.compile(r"(\d{1,2}) ?([a-z]+)(?: ?[,;/-]? ?(?:and )?(\d{1,2}) ?([a-z]+))?", re.ASCII)
_BLACK, _WHITE = 0, 1
_LABELS = {
    **dict.fromkeys(("a", "black", "blacks", "bull", "bulls"), _BLACK),
    **dict.fromkeys(("w", "white", "whites", "c", "cow", "cows"), _WHITE),
}


def read_pair(value: Any) -> tuple[int, int]:
    """Black and white, from a pair or from any spelling of one."""
    if isinstance(value, str):
        return _read_text(value)
    try:
        black, white = value
        return operator.index(black), operator.index(white)
    except (TypeError, ValueError):
        raise _unreadable(value) from None


def _read_text(text: str) -> tuple[int, int]:
    clean = " ".join(unicodedata.normalize("NFKC", text).lower().split()).strip("()[]\"' ")
    if match := _NUMBERS.fullmatch(clean):
        black, white = filter(None, match.groups())
        return int(black), int(white)
    if not (match := _LABELLED.fullmatch(clean)):
        raise _unreadable(text)
    count, label, other_count, other_label = match.groups()
    if label == "b" and other_label is None:
        raise InvalidFeedbackError(
            f"{quote(text)} could mean black or cows: write {count}b0w for black, or 0A{count}B for cows"
        )
    # A "b" means whatever the other label does not, and a missing label likewise.
    side, other_side = _LABELS.get(label), _LABELS.get(other_label)
    if side is None and label == "b" and other_side is not None:
        side = 1 - other_side
    if other_side is None and other_label in ("b", None) and side is not None:
        other_side = 1 - side
    if {side, other_side} != {_BLACK, _WHITE}:
        raise _unreadable(text)
    first, second = int(count), int(other_count or 0)
    return (first, second) if side == _BLACK else (second, first)


def _unreadable(value: object) -> InvalidFeedbackError:
    return InvalidFeedbackError(
        f"cannot read {quote(value)} as feedback: give black then white, like 1 2, 1b2w or 1A2B"
    )
