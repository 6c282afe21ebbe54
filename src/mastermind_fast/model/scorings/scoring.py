"""What a kind of feedback says about itself. A subclass with a `name` is all that a new one needs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...errors import InvalidFeedbackError, quote
from ...forking import lazy
from ..numbering import Planes, pieces
from .wording import NOUNS, plain

FeedbackIds: TypeAlias = NDArray[Any]  # of the scoring's `dtype`
FeedbackValue: TypeAlias = Any  # as users get it: a `Feedback`, or text

MAX_PEGS = 32
# The engines that list a game's codes stop here. Past it they would overflow in silence: from 11 pegs a bit
# for each feedback id passes 64 bits, and from 16 an id passes a byte, and a count of pegs half a byte.
MAX_LISTED_PEGS = 10
BARRED = 16  # a weight in `Sums` that alone is past every sum that is asked for

SCORINGS: dict[str, type[Scoring]] = {}


class Sums(NamedTuple):
    """What each feedback id asks of a secret, as two weighted sums over the pegs of the guess.

    The first adds the pegs that are in place. The second adds those that are *shared*: the secret has more
    pegs of that colour than claim one before it. So it depends on the secret's multiset alone.
    """

    place_weights: Any  # (ids, places)
    fewest: Any  # the first sum is from this
    most: Any  # to this. They differ only to say no more than "not the guess".
    shared_weights: Any  # (ids, places)
    shared: Any  # the second sum


class Abilities:
    """Promises about one way of scoring, which let the engines skip work. Each is off unless declared."""

    treats_colours_alike: ClassVar[bool] = False  # only whether a peg matches one of the other code counts
    treats_places_alike: ClassVar[bool] = False  # reordering the places of both codes keeps the feedback
    has_hard_mode: ClassVar[bool] = False  # it tells all that `model.hard_mode` holds a player to
    max_pegs: ClassVar[int] = MAX_LISTED_PEGS  # more only if it `counts_blacks`

    # Each of these has tuned kernels, which number the ids as the scoring named here does.
    splits_by_multiset: ClassVar[bool] = False  # it tells the blacks and the shared colours: `BlackWhite`
    counts_only_places: ClassVar[bool] = False  # just the blacks: `Black`
    counts_only_colours: ClassVar[bool] = False  # just the shared colours, and the win: `Total`
    marks_each_place: ClassVar[bool] = False  # `ByPlace`

    def sums(self) -> Sums | None:
        """Each field may be anything that broadcasts. Without these, counting scores every secret."""
        return None

    def max_depth(self, colours: int) -> int | None:
        """The most guesses in a game where each wins or splits the candidates, if a bound is known."""
        return None


class Scoring(Abilities, ABC):
    """The feedback of codes with so many pegs. An *id* is a place in `feedbacks`, and the last is the win.

    A guess wins against itself, and against no other secret.
    """

    name: ClassVar[str]
    meaning: ClassVar[str] = "tells how near it is"  # for help, to follow "The answer"
    columns: ClassVar[tuple[tuple[str, ...], ...]] = (("feedback",),)  # the ways in which a log may hold it
    word_game: ClassVar[str] = "Word Mastermind"  # its name on a list of words
    marks: ClassVar[dict[str, str]] = {}  # what each means, if `short` is a mark for each place

    def __init_subclass__(cls, *, offered: bool = True) -> None:
        """A subclass that scores in its own way inherits no ability. One `offered` is chosen by its name."""
        if "score" in vars(cls):
            for ability, default in vars(Abilities).items():
                if not (ability.startswith("__") or ability in vars(cls)):
                    setattr(cls, ability, default)
        if offered and "name" in vars(cls):
            SCORINGS[cls.name] = cls

    def __init__(self, pegs: int, bulls: bool = False) -> None:
        self.pegs = pegs
        self.bulls = bulls  # whether to speak of bulls and cows
        self.feedbacks = tuple(self.list_feedbacks())
        self.win = len(self.feedbacks) - 1
        self.dtype = np.min_scalar_type(self.win)
        self.padded_dtype = np.min_scalar_type(-len(self.feedbacks))  # with room for -1

    def __len__(self) -> int:
        return len(self.feedbacks)

    @abstractmethod
    def list_feedbacks(self) -> Sequence[FeedbackValue]:
        """Every feedback as users get it, in the order of the ids."""

    @abstractmethod
    def score(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        """Feedback ids. The axes after the first broadcast."""

    def table(self, guesses: Planes, secrets: Planes) -> FeedbackIds:
        """The feedback id of every guess against every secret, as (guesses, secrets)."""
        table = np.empty((guesses.shape[1], secrets.shape[1]), self.dtype)
        for columns in pieces(secrets.shape[1]):
            some = secrets[:, None, columns]
            for rows in pieces(guesses.shape[1], max(1, some.shape[2] // 4)):
                table[rows, columns] = self.score(guesses[:, rows, None], some)
        return table

    @property
    def anagram_id(self) -> int | None:
        """The id that leaves only anagrams of the guess, if no later guess can tell those apart."""
        return self.pegs if self.counts_only_colours else None

    @property
    def counts_blacks(self) -> bool:
        """Whether a feedback is the number of blacks, with or without that of the shared colours."""
        return self.splits_by_multiset or self.counts_only_places

    # Reading

    def read(self, value: object) -> int:
        """The id of a feedback in any of its spellings, or InvalidFeedbackError."""
        for id_ in range(len(self)):
            if str(value).strip() in (str(self.feedbacks[id_]), self.short(id_), self.spoken(id_)):
                return id_
        raise self.unreadable(value)

    @property
    def how_to_write(self) -> str:
        """For help and errors, to follow "give"."""
        return f"a feedback like {self.short(0)}"

    def unreadable(self, value: object, advice: str = "") -> InvalidFeedbackError:
        return InvalidFeedbackError(
            f"cannot read {quote(value)} as feedback: give {self.how_to_write}{advice}"
        )

    def read_told(self, text: str) -> int:
        """Like `read`, and also the inverse of `clue`."""
        try:
            return self.read(text)
        except InvalidFeedbackError:
            if len(text.split()) > 2 and plain(text) in self._clues:
                return self._clues[plain(text)]
            raise

    @lazy
    def _clues(self) -> dict[str, int]:
        return {plain(self.clue(id_, NOUNS[0])): id_ for id_ in range(self.win)}

    def likely_meant(self, typed: int, fitting: list[int]) -> list[int]:
        """Of the ids that would fit in place of a wrong one, those worth showing."""
        return fitting

    def misheard(self, ids: Sequence[int]) -> tuple[str, list[int], str] | None:
        """If a player of another scoring would type such feedback: its name, its ids, and advice."""
        return None

    # Wording

    def short(self, id_: int) -> str:
        """A compact spelling that `read` takes."""
        return str(self.feedbacks[id_])

    def spoken(self, id_: int) -> str:
        """A spelling for people that `read` takes."""
        return self.short(id_)

    def in_full(self, id_: int) -> str:
        """As an answer is shown."""
        return self.spoken(id_)

    def json_key(self, id_: int) -> str:
        """As a strategy file has it."""
        return self.short(id_)

    def clue(self, id_: int, noun: str) -> str:
        """A puzzle's sentence for any feedback but the win. `noun` is what it calls a peg."""
        return f"the answer is {self.spoken(id_)}"

    def clue_rules(self, noun: str, repeats: bool) -> list[str]:
        """What a puzzle must say for its clues to have one meaning."""
        return [f"A {noun} of the code matches at most one {noun} of a clue."] if repeats else []

    # Drawing

    @property
    def legend(self) -> str:
        return f"The feedback {self.meaning}."

    def keys(self, id_: int) -> tuple[int, int] | None:
        """The black and white key pegs that show a feedback. With neither these nor `marks`, it is text."""
        return None

    def link(self, id_: int) -> str:
        """`short`, in letters and digits if that can be."""
        return self.short(id_)


def blacks(guesses: Planes, secrets: Planes) -> NDArray[np.uint8]:
    """The pegs in place. The axes after the first broadcast."""
    count = np.zeros(np.broadcast_shapes(guesses.shape[1:], secrets.shape[1:]), np.uint8)
    for guess, secret in zip(guesses, secrets, strict=True):
        count += guess == secret
    return count


def shared_colours(guesses: Planes, secrets: Planes) -> NDArray[np.uint8]:
    """Black plus white. The axes after the first broadcast."""
    total = np.zeros(np.broadcast_shapes(guesses.shape[1:], secrets.shape[1:]), np.uint8)
    narrow, wide = sorted((guesses, secrets), key=lambda side: side.shape[-1])
    fewer = np.empty_like(total)
    for colour in np.flatnonzero(np.bincount(min(guesses, secrets, key=np.size).ravel())).tolist():
        # numpy's minimum is ten times slower if it must itself repeat a value along the last axis.
        fewer[...], other = ((side == colour).view(np.uint8).sum(0, np.uint8) for side in (narrow, wide))
        total += np.minimum(fewer, other, out=fewer)
    return total
