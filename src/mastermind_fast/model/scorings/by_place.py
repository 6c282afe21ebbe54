"""A mark for each peg, as in Wordle."""

import itertools
import re
import unicodedata
from typing import ClassVar

import numpy as np

from ...errors import InvalidFeedbackError, plural, quote
from ..alphabet import UNREAD
from ..numbering import Planes, pieces
from .scoring import BARRED, FeedbackIds, Scoring, Sums
from .wording import NOTHING, PLACES, placed

MARKS = "-YG"  # by their digit in an id
_SHARING_FROM = 256  # guesses
_MEANINGS = ("grey", "yellow", "green")
_SPELLINGS = (
    [*"-._0BX\N{BLACK LARGE SQUARE}\N{LARGE BROWN SQUARE}", "GREY", "GRAY", "BLACK", "ABSENT"],
    [
        *"YP1\N{LARGE YELLOW SQUARE}\N{LARGE BLUE SQUARE}\N{LARGE PURPLE SQUARE}",
        "YELLOW",
        "PURPLE",
        "PRESENT",
    ],
    [*"G2\N{LARGE GREEN SQUARE}\N{LARGE ORANGE SQUARE}", "GREEN", "CORRECT"],
)  # blue and orange are the high-contrast pair, and purple is Nerdle's
_ALIKE = str.maketrans("\N{EN DASH}\N{EM DASH}\N{WHITE LARGE SQUARE}", "--\N{BLACK LARGE SQUARE}")
_DIGITS = {mark: digit for digit, marks in enumerate(_SPELLINGS) for mark in marks}
_FILLER = re.compile("[\\s,\"'()\\[\\]\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}]")
_SHORT_NAME = re.compile(
    r"(?i):?(?:large_)?(black|white|red|orange|yellow|green|blue|purple|brown)_(?:large_)?(square|circle):?"
)


class ByPlace(Scoring):
    """Yellows go from left to right, so the places are not alike."""

    name = "by-place"
    meaning = "marks each peg G (in place), Y (elsewhere in the code) or - (neither)"
    treats_colours_alike = has_hard_mode = marks_each_place = True
    word_game = "Wordle"
    marks: ClassVar = {"-": "absent", "Y": "elsewhere", "G": "in place"}

    def list_feedbacks(self) -> list[str]:
        return list(map("".join, itertools.product(MARKS, repeat=self.pegs)))

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        misses = [guess != secret for guess, secret in zip(guesses, secrets, strict=True)]
        ids = np.zeros(misses[0].shape, self.dtype)
        for place, colour in enumerate(guesses):
            spare = np.zeros(ids.shape, np.int8)  # unmatched pegs of this colour, less the earlier claims
            for other, missed in enumerate(misses):
                spare += missed & (secrets[other] == colour)
                if other < place:
                    spare -= missed & (guesses[other] == colour)
            ids *= 3
            ids += np.where(misses[place], spare > 0, np.uint8(2))
        return ids

    def table(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        """The marks of one colour do not depend on the rest of the guess, so many guesses can share them."""
        if not self.marks_each_place or guesses.shape[1] < _SHARING_FROM:
            return super().table(guesses, secrets)
        bits = 1 << np.arange(self.pegs)[:, None]
        places = ((guesses[:, None] == guesses) * bits).sum(axis=1)  # those with the colour of each peg
        keys = np.where(places & bits - 1, 0, guesses.astype(np.int64) << self.pegs | places)  # at its first
        distinct, rows = np.unique(keys, return_inverse=True)
        shares = super().table(
            np.where(distinct & bits, distinct >> self.pegs, UNREAD).astype(np.uint8), secrets
        )
        first, *others = rows.reshape(keys.shape)
        table: FeedbackIds = shares.take(first, axis=0)
        for some in pieces(len(table), table[0].nbytes + 1):
            for place in others:
                table[some] += shares.take(place[some], axis=0)
        return table

    def read(self, value: object) -> int:
        marks = _marks(value)
        if not marks or not set(marks) <= set(_DIGITS):
            raise self.unreadable(value)
        if len(marks) != self.pegs:
            raise InvalidFeedbackError(f"{quote(value)} has {plural(len(marks), 'mark')}, not {self.pegs}")
        for one, other in itertools.combinations(dict.fromkeys(marks), 2):
            if _DIGITS[one] == _DIGITS[other]:  # then its writer means something else by one of them
                twice = f"two marks for {_MEANINGS[_DIGITS[one]]}, {quote(one)} and {quote(other)}"
                raise InvalidFeedbackError(f"{quote(value)} has {twice}: give {self.how_to_write}")
        return sum(_DIGITS[mark] * 3**power for power, mark in enumerate(reversed(marks)))

    @property
    def how_to_write(self) -> str:
        return f"G (in place), Y (elsewhere) or - for each peg, like {('GY--G' * 2)[: self.pegs]}"

    def clue(self, id_: int, noun: str) -> str:
        clauses = []
        for mark, joint, how in (("G", " and", "right"), ("Y", ", but", "wrong")):
            if places := [
                PLACES[place] for place, marked in enumerate(self.feedbacks[id_]) if marked == mark
            ]:
                listed = " and ".join(filter(None, [", ".join(places[:-1]), places[-1]]))
                verb = "s are" if len(places) > 1 else " is"
                clauses.append(f"the {listed} {noun}{verb} right{joint} {placed(len(places), how)}")
        return "; ".join(clauses) or NOTHING

    def clue_rules(self, noun: str, repeats: bool) -> list[str]:
        return [*super().clue_rules(noun, repeats), f"A {noun} that a clue does not mention has no match."]

    def likely_meant(self, typed: int, fitting: list[int]) -> list[int]:
        """Scores of them may fit, so just those with the fewest marks changed."""
        changed = [sum(map(str.__ne__, self.feedbacks[typed], self.feedbacks[id_])) for id_ in fitting]
        fewest = min(changed)
        return [id_ for id_, count in zip(fitting, changed, strict=True) if count == fewest]

    @property
    def legend(self) -> str:
        return "G is in the right place, Y belongs in another place, and \N{EN DASH} is absent."

    def link(self, id_: int) -> str:
        return self.short(id_).replace("-", "X")

    def sums(self) -> Sums:
        marks = np.indices((3,) * self.pegs).reshape(self.pegs, -1).T
        green, found = marks == 2, marks > 0
        greens = green.sum(1)
        return Sums(np.where(green, 1, BARRED), greens, greens, np.where(found, 1, BARRED), found.sum(1))

    def max_depth(self, colours: int) -> int:
        """Each split settles whether a place has some colour, or whether a colour has so many pegs."""
        return 2 * self.pegs * colours + 1


def with_emoji(text: str) -> str:
    """With squares and circles in place of their names in Slack and Discord, like :large_green_square:."""

    def emoji(name: re.Match[str]) -> str:
        colour, shape = name[1].upper(), name[2].upper()
        if colour not in ("BLACK", "WHITE"):
            return unicodedata.lookup(f"LARGE {colour} {shape}")
        return unicodedata.lookup(
            f"{colour} LARGE SQUARE" if shape == "SQUARE" else f"MEDIUM {colour} CIRCLE"
        )

    return _SHORT_NAME.sub(emoji, text)


def _marks(value: object) -> list[str]:
    """The mark of each peg, from text or a list. They are all names, or all single characters."""
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        return []
    text = unicodedata.normalize("NFKC", with_emoji(value))
    parts = _FILLER.sub(" ", text.upper().translate(_ALIKE)).split()
    return parts if set(parts) <= set(_DIGITS) else list("".join(parts))
