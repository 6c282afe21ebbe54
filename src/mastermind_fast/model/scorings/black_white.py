"""Black and white pegs, or bulls and cows."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import InvalidFeedbackError, plural, quote
from ...exports import public
from ..numbering import Planes
from .black import Black
from .scoring import MAX_PEGS, FeedbackIds, Scoring, Sums, blacks, shared_colours
from .wording import NOTHING, NUMBERS, placed, read_pair, subject


@public
class Feedback(NamedTuple):
    """Pegs of the right colour in the right place (black), and in a wrong place (white).

    >>> mm.Game().score("1122", "1213") == mm.Feedback(black=1, white=2) == (1, 2)
    True
    """

    black: int
    white: int


def feedback_id(pegs: int, black: Any, shared: Any) -> Any:
    """Black plus white, plus P + (P - 1) + ... with a term for each black, less the gap at (P - 1, 1).

    It serves numpy's arrays, and the kernels' ints and lanes.
    """
    return shared + (black * (2 * pegs + 1 - black) >> 1) - (black == pegs)


class BlackWhite(Scoring):
    name = "black-white"
    meaning = "counts the pegs in place (black, or bulls) and those elsewhere in the code (white, or cows)"
    columns = (("black", "white"), ("feedback",))
    treats_colours_alike = treats_places_alike = splits_by_multiset = True
    max_pegs = MAX_PEGS

    def list_feedbacks(self) -> list[Feedback]:
        pairs = ((black, white) for black in range(self.pegs + 1) for white in range(self.pegs + 1 - black))
        return [Feedback(*pair) for pair in pairs if pair != (self.pegs - 1, 1)]

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        roomy = np.min_scalar_type(self.pegs * (self.pegs + 1))  # for the product within an id
        black = blacks(guesses, secrets).astype(roomy, copy=False)
        ids: FeedbackIds = feedback_id(self.pegs, black, shared_colours(guesses, secrets))
        return ids.astype(self.dtype, copy=False)

    def read(self, value: object) -> int:
        if (pair := read_pair(value)) is None:
            raise self.unreadable(value, _other_scoring(value))
        if pair in self.feedbacks:
            return self.feedbacks.index(pair)
        reason = (
            "if all pegs but one are in place, the last has nowhere else to go"
            if pair == (self.pegs - 1, 1)
            else f"neither number may be negative, and together they are at most {self.pegs}"
        )
        raise InvalidFeedbackError(
            f"no two codes of {plural(self.pegs, 'peg')} score {quote(value)}: {reason}"
        )

    @property
    def how_to_write(self) -> str:
        if self.bulls:
            return "bulls then cows, like 1 2, 1A2B or +1 -2"
        return "black then white, like 1 2, 1b2w, 1A2B or BWW"

    def short(self, id_: int) -> str:
        return ("{}A{}B" if self.bulls else "{}b{}w").format(*self.feedbacks[id_])

    def spoken(self, id_: int) -> str:
        black, white = self.feedbacks[id_]
        if self.bulls:
            return f"{plural(black, 'bull')}, {plural(white, 'cow')}"
        return f"{black} black, {white} white"

    def in_full(self, id_: int) -> str:
        return f"{self.spoken(id_)} ({self.short(id_)})" if self.bulls else self.spoken(id_)

    def json_key(self, id_: int) -> str:
        return "{},{}".format(*self.feedbacks[id_])

    def misheard(self, ids: Sequence[int]) -> tuple[str, list[int], str] | None:
        told = [self.feedbacks[id_] for id_ in ids]
        if any(white for _, white in told) or not any(black for black, _ in told):
            return None
        advice = f"if the game tells only the pegs in place, use --scoring {Black.name}"
        return Black.name, [black for black, _ in told], advice

    def clue(self, id_: int, noun: str) -> str:
        black, white = self.feedbacks[id_]
        right, well, badly = subject(black + white, noun), placed(black, "right"), placed(white, "wrong")
        if black and white:
            return f"{right} right, but only {NUMBERS[black]} {'are' if black > 1 else 'is'} {well}"
        return f"{right} right and {well}" if black else f"{right} right, but {badly}" if white else NOTHING

    @property
    def legend(self) -> str:
        if self.bulls:
            return "A bull is in the right place, and a cow belongs in another place."
        return "Black is the right colour in the right place, and white the right colour in another place."

    def keys(self, id_: int) -> tuple[int, int]:
        black, white = self.feedbacks[id_]
        return black, white

    def sums(self) -> Sums:
        black, white = np.array(self.feedbacks).T
        return Sums(1, black, black, 1, black + white)

    def max_depth(self, colours: int) -> int:
        """Feedback is linear in 2·pegs·colours indicators of the secret, and each split fixes a dimension."""
        return 2 * self.pegs * colours + 1


def _other_scoring(value: object) -> str:
    """Advice for what looks like the feedback of another game."""
    text = value.strip() if isinstance(value, str) else quote(value)
    if re.fullmatch("[1-9]", text):
        return "; one number needs --scoring black or --scoring total"
    if re.fullmatch("(?i)(?=.*[GY])[GYBX._-]+", text):
        return "; a mark for each peg needs --scoring wordle"
    return ""
