"""What defines a game, and checking it: a board, or a list of words. A table has a module of its own."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..errors import InvalidCodeError, MastermindError, TooLargeError, quote
from .alphabet import UNREAD, Alphabet, fold, letters, spell_all
from .scorings import DEFAULT_SCORING, SCORINGS, check_scoring
from .scorings.scoring import MAX_LISTED_PEGS, MAX_PEGS
from .scorings.tabled import Table

DEFAULT_SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
DIGITS = "0123456789"
MAX_LETTERS = UNREAD  # a colour is a byte


class Definition(NamedTuple):
    """All that tells one game from another."""

    pegs: int
    symbols: tuple[str, ...]
    repeats: bool
    leading_zero: bool = True
    words: tuple[str, ...] | None = None  # as they are shown, in the order of their letters
    guess_repeats: bool = False  # whether guesses may repeat a colour, though secrets may not
    secrets: bytes | None = None  # if only some codes are listed as secrets: their numbers, as "<i8"
    scoring: str = DEFAULT_SCORING
    bulls: bool = False  # whether to speak of bulls and cows. Games that differ only in this are equal.
    weights: bytes | None = None  # unless all secrets are alike: the weight of each, as "<i8"
    accents: bool = True  # whether an accent makes another letter. If not, `symbols` have none.
    table: Table | None = None  # for a game of the user's own, whose pegs only spell the numbers of its names

    @property
    def listed(self) -> tuple[str, ...] | None:
        """The text of each code, unless the game is a board."""
        return self.table.names if self.table else self.words

    @property
    def codes_repeat(self) -> bool:
        return self.repeats or self.guess_repeats

    @property
    def unrestricted(self) -> "Definition":
        """The game with the same codes, in which each of them is a secret."""
        return self._replace(repeats=self.codes_repeat, guess_repeats=False, secrets=None, weights=None)

    def has_codes_of(self, other: "Definition") -> bool:
        """Whether the games differ in their secrets at most."""
        return self.unrestricted.facts() == other.unrestricted.facts()

    def facts(self) -> list[object]:
        """What equal games share. The later fields count only if set, so that older checkpoints hold."""
        words = self.words and tuple(map(fold, self.words))
        later: list[object] = [self.guess_repeats, self.secrets and self.secrets.hex(), self.scoring]
        if self.weights:
            later.append(_digest(self.weights))
        if not self.accents:
            later.append("accents ignored")
        if self.table:
            later += [*self.table[:2], *map(_digest, self.table[2:])]
        return [*self[:4], words, *(later if later != [False, None, DEFAULT_SCORING] else [])]

    @property
    def barred_leader(self) -> int | None:
        """The colour that no code starts with, if any."""
        return None if self.leading_zero else self.symbols.index("0")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def define_board(
    pegs: object,
    colours: object,
    repeats: object,
    symbols: object,
    leading_zero: object = True,
    guess_repeats: object = False,
    scoring: object = DEFAULT_SCORING,
    *,
    bulls: bool = False,
) -> Definition:
    places = checks.integer(pegs, "pegs", 1, MAX_PEGS)
    count = 6 if colours is None else checks.integer(colours, "colours", 1, len(DEFAULT_SYMBOLS))
    if symbols is None:
        symbols = DEFAULT_SYMBOLS[:count]
    listed = letters(symbols) if isinstance(symbols, str) else checks.items(symbols, "a list of symbols")
    checks.integer(len(listed), "the number of symbols", 1, len(DEFAULT_SYMBOLS))
    names = Alphabet(listed).symbols
    if colours is not None and count != len(names):
        raise MastermindError(f"colours is {count}, but the number of symbols is {len(names)}")
    may_repeat = checks.flag(repeats, "repeats")
    if not may_repeat and places > len(names):
        raise MastermindError(
            f"{places} pegs without repeats need {places} colours or more, not {len(names)}"
        )
    zero_may_lead = checks.flag(leading_zero, "leading_zero") or "0" not in names
    if not zero_may_lead and len(names) == 1:
        raise MastermindError("with 0 as the only symbol, every code has a leading zero")
    only_in_guesses = checks.flag(guess_repeats, "guess_repeats") and not may_repeat and places > 1
    name = check_scoring(scoring)
    if places > (most := SCORINGS[name].max_pegs):
        wider = " and ".join(other for other, kind in SCORINGS.items() if places <= kind.max_pegs)
        raise TooLargeError(f"the scoring {name} takes from 1 to {most} pegs; {wider} take {places}")
    return Definition(places, names, may_repeat, zero_may_lead, None, only_in_guesses, None, name, bulls)


def define_words(
    words: Iterable[str],
    guesses: Iterable[str] | None = None,
    scoring: object = DEFAULT_SCORING,
    *,
    accents: object = True,
) -> Definition:
    """With `guesses`, the codes are both lists together, and only `words` are secrets."""
    words, accents = checks.items(words, "a list of words"), checks.flag(accents, "accents")
    shown = hidden = spell_all(words, accents=accents)
    if guesses is not None:
        shown = spell_all([*words, *checks.items(guesses, "a list of words")], accents=accents)
    rows = list(shown)
    pegs = checks.integer(len(rows[0]), "the length of the words", 1, MAX_LISTED_PEGS)
    symbols = tuple(sorted(set().union(*rows)))
    checks.integer(len(symbols), "the number of distinct letters", 1, MAX_LETTERS)
    repeats = any(len(set(row)) < pegs for row in rows)
    definition = Definition(
        pegs,
        symbols,
        repeats,
        words=tuple(shown.values()),
        scoring=check_scoring(scoring),
        bulls=True,
        accents=accents,
    )
    return define_secrets(definition, [bisect_left(rows, row) for row in hidden], len(rows))


def define_secrets(definition: Definition, numbers: ArrayLike, codes: int) -> Definition:
    """The game with the same `codes` codes, and just these secrets, all alike."""
    chosen = np.unique(numbers, return_counts=True)[0].astype("<i8")  # with no counts it imports numpy.ma
    if not len(chosen):
        raise MastermindError("a game needs at least one secret")
    check_scored(definition, chosen)
    secrets = None if len(chosen) == codes else chosen.tobytes()
    return definition.unrestricted._replace(secrets=secrets)


def check_scored(definition: Definition, secrets: ArrayLike) -> None:
    """Refuse a code that a table can score only as a guess."""
    if table := definition.table:
        for code in np.extract(~np.isin(secrets, np.frombuffer(table.columns, "<i8")), secrets)[:1]:
            raise InvalidCodeError(
                f"{quote(table.names[code])} has no column in the table, so it is no secret"
            )
