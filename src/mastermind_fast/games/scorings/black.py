"""Black pegs only."""

from ..numbering import Planes
from .scoring import FeedbackIds, Scoring, blacks, read_count


class Black(Scoring):
    name = "black"
    is_symmetric = treats_colours_alike = treats_places_alike = True

    def list_feedbacks(self) -> list[str]:
        return [str(count) for count in range(self.pegs + 1)]

    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        return blacks(guesses, secrets)

    def read(self, value: object) -> int:
        return read_count(value, self.pegs, "a|b|blacks?|bulls?|in place|correct|right", "the pegs in place")

    def spoken(self, id_: int) -> str:
        return f"{id_} in place"

    def max_depth(self, colours: int) -> int:
        """Feedback is linear in pegs·colours indicators of the secret, and each split fixes a dimension."""
        return self.pegs * colours + 1
