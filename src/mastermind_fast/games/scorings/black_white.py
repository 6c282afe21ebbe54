"""Black and white pegs, or bulls and cows."""

from typing import Any, NamedTuple

from ...errors import InvalidFeedbackError, plural, quote
from ..numbering import Planes
from .pair_spellings import read_pair
from .scoring import FeedbackIds, Scoring, blacks, shared_colours


class Feedback(NamedTuple):
    """Pegs of the right colour in the right place (black), and in a wrong place (white)."""

    black: int
    white: int


Feedback.__module__ = "mastermind_fast"  # the name under which it is pickled


def feedback_id(pegs: int, black: Any, shared: Any) -> Any:
    """Black plus white, plus P + (P - 1) + ... with a term for each black, less the gap at (P - 1, 1).

    It serves numpy's arrays, and the kernels' ints and lanes.
    """
    return shared + (black * (2 * pegs + 1 - black) >> 1) - (black == pegs)


class BlackWhite(Scoring):
    name = "black-white"
    is_symmetric = treats_colours_alike = treats_places_alike = splits_by_multiset = True

    def list_feedbacks(self) -> list[Feedback]:
        pairs = ((black, white) for black in range(self.pegs + 1) for white in range(self.pegs + 1 - black))
        return [Feedback(*pair) for pair in pairs if pair != (self.pegs - 1, 1)]

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        ids: FeedbackIds = feedback_id(self.pegs, blacks(guesses, secrets), shared_colours(guesses, secrets))
        return ids

    def read(self, value: object) -> int:
        if (pair := read_pair(value)) in self.feedbacks:
            return self.feedbacks.index(pair)
        reason = (
            "if all pegs but one are in place, the last has nowhere else to go"
            if pair == (self.pegs - 1, 1)
            else f"neither number may be negative, and together they are at most {self.pegs}"
        )
        raise InvalidFeedbackError(
            f"no two codes of {plural(self.pegs, 'peg')} score {quote(value)}: {reason}"
        )

    def short(self, id_: int) -> str:
        return ("{}A{}B" if self.bulls else "{}b{}w").format(*self.feedbacks[id_])

    def spoken(self, id_: int) -> str:
        black, white = self.feedbacks[id_]
        if self.bulls:
            return f"{plural(black, 'bull')}, {plural(white, 'cow')}"
        return f"{black} black, {white} white"

    def max_depth(self, colours: int) -> int:
        """Feedback is linear in 2·pegs·colours indicators of the secret, and each split fixes a dimension."""
        return 2 * self.pegs * colours + 1
