"""Fast, exact analysis of Mastermind and its relatives.

Names load when first used, so numpy and numba are imported only by the parts that need them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import (
    ContradictionError,
    InvalidCodeError,
    InvalidFeedbackError,
    MastermindError,
    NoStrategyError,
    OffStrategyError,
    StrategyFileError,
    TooLargeError,
)
from .moved import forward_old_modules
from .runtime.progress import Progress

__all__ = [
    "ContradictionError",
    "Evaluation",
    "Feedback",
    "Game",
    "InvalidCodeError",
    "InvalidFeedbackError",
    "MastermindError",
    "NoStrategyError",
    "Notation",
    "OffStrategyError",
    "Progress",
    "Strategy",
    "StrategyFileError",
    "TooLargeError",
    "Turn",
    "best_guesses",
    "check_certificate",
    "evaluate",
    "flipbits",
    "grade",
    "load",
    "openers",
    "optimal",
    "puzzles",
    "rank_guesses",
    "read",
    "reference",
    "review",
    "review_many",
    "solve",
    "static",
    "suggest",
    "suggest_across",
]

forward_old_modules()

if TYPE_CHECKING:
    from . import flipbits, read, reference
    from .analysis.across import suggest_across
    from .analysis.evaluating import Evaluation, evaluate
    from .analysis.grading import grade
    from .analysis.guessing import best_guesses, suggest
    from .analysis.ranking import openers, rank_guesses
    from .analysis.review import review, review_many
    from .analysis.static_play import static
    from .certificates import check_certificate
    from .formats.notation import Notation
    from .game import Game
    from .model.scorings.black_white import Feedback
    from .play.puzzles import puzzles
    from .solving import optimal, solve
    from .strategy import Strategy, Turn, load
else:
    _HOMES = {
        "Evaluation": ".analysis.evaluating",
        "Feedback": ".model.scorings.black_white",
        "Game": ".game",
        "Notation": ".formats.notation",
        "Strategy": ".strategy",
        "Turn": ".strategy",
        "best_guesses": ".analysis.guessing",
        "check_certificate": ".certificates",
        "evaluate": ".analysis.evaluating",
        "grade": ".analysis.grading",
        "load": ".strategy",
        "openers": ".analysis.ranking",
        "optimal": ".solving",
        "puzzles": ".play.puzzles",
        "rank_guesses": ".analysis.ranking",
        "review": ".analysis.review",
        "review_many": ".analysis.review",
        "solve": ".solving",
        "static": ".analysis.static_play",
        "suggest": ".analysis.guessing",
        "suggest_across": ".analysis.across",
    }

    def __getattr__(name: str) -> Any:
        if name in _HOMES:
            import_module(".forking", __name__)  # first, so that a fork waits for the slow imports
            globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
            return globals()[name]
        if name in __all__:
            return import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)
