"""Words that a real game takes though the list lacks them, and words that it refuses though they are listed.

The engines know nothing of either: they get a game with an edited list. No rule plays a word of the history
again, since every candidate answers it alike, so an unlisted word is not suggested.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from .. import checks
from ..errors import ContradictionError
from .alphabet import spell
from .definition import MAX_LETTERS, Definition, define_secrets, define_words
from .history import History, Row, narrow, pairs_of, parse_history
from .numbering import Codes
from .spec import GameSpec
from .weights import with_masses


def unlisted_among(spec: GameSpec, guesses: Iterable[object]) -> frozenset[str]:
    """The words that the list lacks. A guess that could be no word raises InvalidCodeError."""
    book = spec.codebook
    return frozenset(map(book.played, guesses)) - book.listed if book.listed else frozenset()


def admit(spec: GameSpec, history: History) -> tuple[GameSpec, History]:
    """The game in which every word of a history may be guessed, and the history, to be read in that game."""
    if not spec.codebook.listed:
        return spec, history
    pairs = [(spec.codebook.played(guess), answer) for guess, answer in pairs_of(history)]
    return edited(spec, unlisted_among(spec, (guess for guess, _ in pairs))), pairs


def admitted_rows(spec: GameSpec, history: History) -> tuple[GameSpec, tuple[Row, ...]]:
    wider, history = admit(spec, history)
    return wider, parse_history(wider, history)


def own_secrets(spec: GameSpec, wider: GameSpec, codes: Codes) -> Codes:
    """The numbers in `spec` of some secrets of the game that `admit` made of it."""
    return codes if wider is spec else spec.secrets[wider.secrets.searchsorted(codes)]


def spare_fits(
    spec: GameSpec, tiers: Iterable[str], history: Sequence[tuple[str, str]], refused: Iterable[str]
) -> list[str]:
    """If no code fits a history scored by place, the spare words that do, from the first tier with any."""
    if len(narrow(spec, parse_history(spec, history), np.arange(len(spec)))):
        return []
    guesses, accents = [guess for guess, _ in history], spec.definition.accents
    struck = {spell(word, accents=accents) for word in refused}
    rows = [zip(spell(guess, accents=accents), marks, strict=True) for guess, marks in history]
    greens = {place: letter for row in rows for place, (letter, mark) in enumerate(row) if mark == "G"}
    for tier in tiers:
        words = [word for word in tier.split() if all(word[at] == letter for at, letter in greens.items())]
        if not words:
            continue
        spare = GameSpec(define_words(words, guesses, spec.definition.scoring, accents=accents))
        fitting = spare.codebook.texts(narrow(spare, parse_history(spare, history)))
        if fitting := [word for word in fitting if spell(word, accents=accents) not in struck]:
            return fitting
    return []


def edited(
    spec: GameSpec,
    guesses: frozenset[str],
    *,
    secrets: frozenset[str] = frozenset(),
    without: frozenset[str] = frozenset(),
) -> GameSpec:
    """The game with more `guesses`, more `secrets` that weigh as its lightest, and `without` some words."""
    return _edited(spec.definition, guesses, secrets, without) if guesses or secrets or without else spec


@lru_cache(maxsize=2)
def _edited(
    definition: Definition, guesses: frozenset[str], secrets: frozenset[str], without: frozenset[str]
) -> GameSpec:
    words = definition.words or ()
    old = np.zeros(len(words), np.int64)
    hidden = np.frombuffer(definition.secrets, "<i8") if definition.secrets else np.arange(len(words))
    old[hidden] = np.frombuffer(definition.weights, "<i8") if definition.weights else 1
    masses = dict.fromkeys(sorted(guesses), 0) | dict(zip(words, old.tolist(), strict=True))
    masses |= dict.fromkeys(secrets, int(old[hidden].min()))
    # Where accents are ignored two spellings may be one word, and then the heavier stands for it.
    kept = sorted((word for word in masses if word not in without), key=masses.__getitem__)
    spelt = {spell(word, accents=definition.accents): word for word in kept}
    words = tuple(spelt[row] for row in sorted(spelt))
    weights = np.array([masses[word] for word in words], np.int64)
    if not weights.any():
        raise ContradictionError("every secret of this game would be refused")
    symbols = tuple(sorted(set(definition.symbols).union(*spelt)))
    checks.integer(len(symbols), "the number of distinct letters", 1, MAX_LETTERS)
    repeats = any(len(set(row)) < len(row) for row in spelt)
    definition = definition._replace(symbols=symbols, repeats=repeats, words=words)
    definition = define_secrets(definition, np.flatnonzero(weights), len(words))
    return GameSpec(with_masses(definition, weights[weights > 0]))
