"""The kinds of feedback, a module for each."""

from ...errors import MastermindError, quote
from .black_white import BlackWhite
from .by_place import ByPlace
from .scoring import SCORINGS
from .total import Total

__all__ = ["ALIASES", "DEFAULT_SCORING", "SCORINGS", "check_scoring"]

ALIASES = {"jotto": Total.name, "wordle": ByPlace.name}
DEFAULT_SCORING = BlackWhite.name


def check_scoring(name: object) -> str:
    """A scoring's own name."""
    if isinstance(name, str) and (own := ALIASES.get(name, name)) in SCORINGS:
        return own
    raise MastermindError(
        f"there is no scoring {quote(name)}: choose from {', '.join([*SCORINGS, *ALIASES])}"
    )
