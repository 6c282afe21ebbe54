"""The kinds of feedback, a module for each."""

from .black_white import BlackWhite
from .scoring import Scoring

SCORINGS: dict[str, type[Scoring]] = {kind.name: kind for kind in (BlackWhite,)}
