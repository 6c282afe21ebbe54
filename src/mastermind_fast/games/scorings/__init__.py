"""The kinds of feedback, a module for each.

Each needs its kernels too, in `kernels/scorers`. docs/internals.md lists all the places for a new kind.
"""

from ...errors import MastermindError, quote
from .black import Black
from .black_white import BlackWhite
from .by_place import ByPlace
from .scoring import Scoring
from .total import Total

SCORINGS: dict[str, type[Scoring]] = {kind.name: kind for kind in (BlackWhite, Black, Total, ByPlace)}
ALIASES = {"jotto": Total.name, "wordle": ByPlace.name}
DEFAULT_SCORING = BlackWhite.name


def check_scoring(name: object) -> str:
    """A scoring's own name."""
    if isinstance(name, str) and (own := ALIASES.get(name, name)) in SCORINGS:
        return own
    raise MastermindError(
        f"there is no scoring {quote(name)}: choose from {', '.join([*SCORINGS, *ALIASES])}"
    )
