"""The one value that describes a game to the engines and the formats."""

import math
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..errors import InvalidFeedbackError
from .codebook import Codebook
from .definition import DEFAULT_SYMBOLS, Definition
from .numbering import Codes, pieces
from .scorings import SCORINGS
from .scorings.scoring import FeedbackIds

SMALL = 2048  # up to this many codes, the score matrix fits in cache and backs everything


class Symmetry(NamedTuple):
    """The changes that map the guesses and the secrets onto themselves, and keep every feedback."""

    movable_colours: int  # a bit for each colour that may be renamed
    fixed_places: int  # the places after these may be reordered


class GameSpec:
    """The guesses (`codebook`), the `secrets` among them, a `scoring`, and what follows from those.

    Nothing here checks its arguments, unless its name says so.
    """

    def __init__(self, definition: Definition, bulls: bool) -> None:
        self.definition = definition
        self.pegs, self.colours = definition.pegs, len(definition.symbols)
        self.codebook = Codebook(definition)
        self.scoring = SCORINGS["black-white"](definition.pegs, bulls)

    def __len__(self) -> int:
        """How many codes may be guessed."""
        return self.codebook.numbering.size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameSpec) and self.definition == other.definition

    def __hash__(self) -> int:
        return hash((self.pegs, self.definition.symbols, len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return make_spec, (self.definition, self.scoring.bulls)

    def __repr__(self) -> str:
        if self.definition.words:
            return f"<Game of {len(self):,} words of length {self.pegs}>"
        names = self.definition.symbols
        symbols = "".join(names) if max(map(len, names)) == 1 else list(names)
        extras = [
            "" if self.definition.repeats else ", repeats=False",
            "" if symbols == DEFAULT_SYMBOLS[: self.colours] else f", symbols={symbols!r}",
        ]
        text = f"Game({self.pegs}, {self.colours}{''.join(extras)})"
        return text if self.definition.leading_zero else f"<{text} with no leading zero>"

    @property
    def secrets(self) -> Codes:
        """The codes that may be hidden, ascending."""
        self.codebook.check_listable()
        return np.arange(len(self))

    def max_depth(self, candidates: int) -> int:
        """The most guesses in a game where each wins or splits the candidates."""
        return min(candidates, self.scoring.max_depth(self.colours) or candidates)

    # Abilities

    @cached_property
    def symmetry(self) -> Symmetry:
        """Words have none. A zero that may not lead keeps its name, and the first place its place."""
        if self.definition.words or not self.scoring.treats_colours_alike:
            return Symmetry(0, self.pegs)
        barred = self.definition.barred_leader
        movable = sum(1 << colour for colour in range(self.colours) if colour != barred)
        return Symmetry(movable, int(barred is not None) if self.scoring.treats_places_alike else self.pegs)

    @property
    def multisets(self) -> int:
        """How many colour multisets a scan may go by: none for words, which share few."""
        if self.definition.words or not self.scoring.splits_by_multiset:
            return 0
        return math.comb(self.colours + (self.pegs - 1) * self.definition.repeats, self.pegs)

    # Scoring by number

    @cached_property
    def matrix(self) -> FeedbackIds:
        """The feedback id of every pair of codes, as (guess, secret)."""
        matrix = self.scoring.table(self.codebook.listing, self.codebook.listing)
        matrix.flags.writeable = False
        return matrix.view()  # unlike its base, a view cannot be made writeable again

    def score_pairs(self, guesses: NDArray[Any], secrets: NDArray[Any]) -> FeedbackIds:
        """Feedback ids, with numpy broadcasting."""
        if len(self) <= SMALL:
            return self.matrix[guesses, secrets]  # type: ignore[no-any-return]
        axes = max(guesses.ndim, secrets.ndim) + 1
        sides = (side.reshape((1,) * (axes - side.ndim) + side.shape) for side in (guesses, secrets))
        ids: FeedbackIds = self.scoring.score(*map(self.codebook.planes, sides))[0]
        return ids

    def score_guess(self, guess: int, codes: NDArray[np.integer] | None = None) -> FeedbackIds:
        """The feedback ids of one guess against `codes`, or against every code."""
        if len(self) <= SMALL:
            row: FeedbackIds = self.matrix[guess]
            return row if codes is None else row.take(codes)
        book = self.codebook
        ids = np.empty(book.listing.shape[1] if codes is None else len(codes), np.uint8)
        pegs = book.planes(np.array([guess]))
        for some in pieces(len(ids), 4):
            ids[some] = self.scoring.score(
                pegs, book.listing[:, some] if codes is None else book.planes(codes[some])
            )
        return ids

    def checked_ids(self, ids: object, low: int = 0) -> NDArray[np.int64]:
        """A user's feedback ids, in an array of any shape."""
        return checks.integers(ids, "feedback ids", low, self.scoring.win, InvalidFeedbackError)


@lru_cache(maxsize=2)  # so a worker that unpickles the same game for each task builds its tables once
def make_spec(definition: Definition, bulls: bool) -> GameSpec:
    return GameSpec(definition, bulls)
