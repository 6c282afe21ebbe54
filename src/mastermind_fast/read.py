"""Reading what people type and save. docs/formats.md has all that each reader takes."""

from .formats import inputs
from .game import Game, spec_of
from .model.history import as_history
from .model.scorings.scoring import FeedbackValue

__all__ = ["code", "feedback", "turn"]


def code(game: Game, text: str) -> str:
    """The text of a code in any spelling, or as a spreadsheet saved it."""
    spec = spec_of(game)
    return spec.codebook.text(inputs.read_code(spec, text))


def feedback(game: Game, text: str) -> FeedbackValue:
    """A feedback in any spelling, or in the words of a puzzle's clue."""
    return game.feedbacks[spec_of(game).scoring.read_told(text)]


def turn(game: Game, text: str) -> tuple[str, FeedbackValue]:
    """A guess and then its feedback, as a pair for a history."""
    spec = spec_of(game)
    return as_history(spec, [inputs.read_turn(spec, text)])[0]
