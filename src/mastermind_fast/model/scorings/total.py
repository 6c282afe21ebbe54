"""Black plus white as one number, as in Jotto."""

import math

import numpy as np

from ..numbering import Planes
from .scoring import FeedbackIds, Scoring, Sums, blacks, shared_colours
from .wording import read_count, subject


class Total(Scoring):
    name = "total"
    meaning = "counts the pegs that the guess and the code have in common, in any place"
    treats_colours_alike = treats_places_alike = counts_only_colours = True
    word_game = "Jotto"

    def list_feedbacks(self) -> list[str]:
        return [*map(str, range(self.pegs + 1)), "win"]

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        ids: FeedbackIds = shared_colours(guesses, secrets) + (blacks(guesses, secrets) == self.pegs)
        return ids

    def read(self, value: object) -> int:
        if isinstance(value, str) and value.strip().lower() == "win":
            return self.win
        count = read_count(value, "in common|jots?|letters?")
        if count is None or not 0 <= count <= self.pegs:
            raise self.unreadable(value)
        return count

    @property
    def how_to_write(self) -> str:
        return f"`win`, or the pegs in common, from 0 to {self.pegs}"

    def spoken(self, id_: int) -> str:
        return "win" if id_ == self.win else f"{id_} in common"

    def clue(self, id_: int, noun: str) -> str:
        if id_ == self.pegs:
            return f"every {noun} is in the code, but the order is wrong"
        return f"{subject(id_, noun)} in the code"

    @property
    def legend(self) -> str:
        return "The feedback counts what the guess and the secret have in common, in any place."

    def sums(self) -> Sums:
        ids = np.arange(len(self))
        wins = ids == self.win
        return Sums(1, self.pegs * wins, self.pegs - 1 + wins, 1, ids - wins)

    def max_depth(self, colours: int) -> int:
        """A guess fixes a dimension of the colour counts, or rules out one order of the secret's pegs."""
        return self.pegs * colours + math.factorial(self.pegs) + 1
