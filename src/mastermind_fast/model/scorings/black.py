"""Black pegs only."""

import numpy as np

from ..numbering import Planes
from .scoring import MAX_PEGS, FeedbackIds, Scoring, Sums, blacks
from .wording import placed, read_count, subject


class Black(Scoring):
    name = "black"
    meaning = "counts the pegs in place"
    columns = (("feedback",), ("black",))
    treats_colours_alike = treats_places_alike = counts_only_places = True
    max_pegs = MAX_PEGS

    def list_feedbacks(self) -> list[str]:
        return [str(count) for count in range(self.pegs + 1)]

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        return blacks(guesses, secrets)

    def read(self, value: object) -> int:
        count = read_count(value, "a|b|blacks?|bulls?|in place|correct|right")
        if count is None or not 0 <= count <= self.pegs:
            raise self.unreadable(value)
        return count

    @property
    def how_to_write(self) -> str:
        return f"the pegs in place, from 0 to {self.pegs}"

    def spoken(self, id_: int) -> str:
        return f"{id_} in place"

    def clue(self, id_: int, noun: str) -> str:
        return f"{subject(id_, noun)} {placed(id_, 'right')}"

    def clue_rules(self, noun: str, repeats: bool) -> list[str]:
        return []

    @property
    def legend(self) -> str:
        return "The feedback counts only what is in the right place."

    def keys(self, id_: int) -> tuple[int, int]:
        return id_, 0

    def sums(self) -> Sums:
        return Sums(1, np.arange(len(self)), np.arange(len(self)), 0, 0)

    def max_depth(self, colours: int) -> int:
        """Feedback is linear in pegs·colours indicators of the secret, and each split fixes a dimension."""
        return self.pegs * colours + 1
