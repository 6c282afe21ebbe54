"""Black plus white as one number, as in Jotto."""

import math

from ..numbering import Planes
from .scoring import FeedbackIds, Scoring, blacks, read_count, shared_colours


class Total(Scoring):
    name = "total"
    is_symmetric = treats_colours_alike = treats_places_alike = True

    def list_feedbacks(self) -> list[str]:
        return [*map(str, range(self.pegs + 1)), "win"]

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        ids: FeedbackIds = shared_colours(guesses, secrets) + (blacks(guesses, secrets) == self.pegs)
        return ids

    def read(self, value: object) -> int:
        if isinstance(value, str) and value.strip().lower() == "win":
            return self.win
        return read_count(value, self.pegs, "in common|jots?|letters?", "`win`, or the pegs in common")

    def spoken(self, id_: int) -> str:
        return "win" if id_ == self.win else f"{id_} in common"

    def max_depth(self, colours: int) -> int:
        """A guess fixes a dimension of the colour counts, or rules out one order of the secret's pegs."""
        return self.pegs * colours + math.factorial(self.pegs) + 1
