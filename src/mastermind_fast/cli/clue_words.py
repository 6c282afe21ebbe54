"""A puzzle's clues in plain English."""

from collections.abc import Callable
from typing import Any

from ..games.scorings.scoring import FeedbackValue
from ..games.spec import GameSpec

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th")
_NOTHING = "nothing is right"


def peg_noun(spec: GameSpec) -> str:
    if all(len(symbol) == 1 and symbol.isdigit() for symbol in spec.definition.symbols):
        return "digit"
    return "letter" if spec.definition.words else "peg"


def clue_in_words(spec: GameSpec, feedback: FeedbackValue) -> str:
    """For any feedback but the win."""
    return _SENTENCES[spec.scoring.name](feedback, peg_noun(spec), spec.pegs)


def _subject(count: int, noun: str) -> str:
    return f"{_NUMBERS[count]} {noun}{'s are' if count > 1 else ' is'}"


def _placed(count: int, how: str) -> str:
    return f"in the {how} place{'s' * (count > 1)}"


def _black_white(feedback: tuple[int, int], noun: str, _: int) -> str:
    black, white = feedback
    right, well, badly = _subject(black + white, noun), _placed(black, "right"), _placed(white, "wrong")
    if black and white:
        return f"{right} right, but only {_NUMBERS[black]} {'are' if black > 1 else 'is'} {well}"
    return f"{right} right and {well}" if black else f"{right} right, but {badly}" if white else _NOTHING


def _black(feedback: str, noun: str, _: int) -> str:
    return f"{_subject(int(feedback), noun)} {_placed(int(feedback), 'right')}"


def _total(feedback: str, noun: str, pegs: int) -> str:
    if int(feedback) == pegs:
        return f"every {noun} is in the code, but the order is wrong"
    return f"{_subject(int(feedback), noun)} in the code"


def _by_place(feedback: str, noun: str, _: int) -> str:
    clauses = []
    for mark, joint, how in (("G", " and", "right"), ("Y", ", but", "wrong")):
        if places := [place for place, marked in zip(_PLACES, feedback, strict=False) if marked == mark]:
            listed = " and ".join(filter(None, [", ".join(places[:-1]), places[-1]]))
            verb = "s are" if len(places) > 1 else " is"
            clauses.append(f"the {listed} {noun}{verb} right{joint} {_placed(len(places), how)}")
    return "; ".join(clauses) or _NOTHING


_SENTENCES: dict[str, Callable[[Any, str, int], str]] = {
    "black-white": _black_white,
    "black": _black,
    "total": _total,
    "by-place": _by_place,
}
