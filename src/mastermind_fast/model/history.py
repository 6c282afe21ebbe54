"""Histories: reading one, narrowing the candidates by it, and explaining one that nothing fits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..checks import items
from ..errors import ContradictionError, MastermindError, quote
from .numbering import Codes
from .scorings.scoring import FeedbackValue
from .spec import GameSpec

History: TypeAlias = Iterable[tuple[str, tuple[int, int] | str | int]]

NO_CODE = "no code fits this history:"


class Row(NamedTuple):
    """A turn in numbers: a code and a feedback id."""

    guess: int
    feedback: int


def parse_history(spec: GameSpec, history: History) -> tuple[Row, ...]:
    return tuple(
        Row(spec.codebook.number(guess), spec.scoring.read(answer)) for guess, answer in pairs_of(history)
    )


def history_reader(spec: GameSpec) -> Callable[[History], tuple[Row, ...]]:
    """`parse_history` for histories that share their guesses. It reads each text once."""
    guess_of, feedback_of = _once_a_text(spec.codebook.number), _once_a_text(spec.scoring.read)
    return lambda history: tuple(Row(guess_of(one), feedback_of(other)) for one, other in pairs_of(history))


def _once_a_text(read: Callable[[Any], int]) -> Callable[[Any], int]:
    remembering = cache(read)
    return lambda given: remembering(given) if isinstance(given, str) else read(given)


def pairs_of(history: History) -> Iterator[list[Any]]:
    for row in items(history, "a history of (guess, feedback) pairs"):
        pair = items(row, "a (guess, feedback) pair in the history")
        if len(pair) != 2:
            raise MastermindError(f"expected a (guess, feedback) pair in the history, not {quote(row)}")
        yield pair


def as_history(spec: GameSpec, rows: Iterable[Row]) -> list[tuple[str, FeedbackValue]]:
    """The inverse of `parse_history`."""
    return [(spec.codebook.text(guess), spec.scoring.feedbacks[feedback]) for guess, feedback in rows]


def is_won(spec: GameSpec, rows: Iterable[Row]) -> bool:
    return any(row.feedback == spec.scoring.win for row in rows)


def describe(spec: GameSpec, rows: Iterable[Row]) -> str:
    """Rows as they are typed on the command line: "1122:1b0w, 1344:0b1w"."""
    return ", ".join(f"{spec.codebook.text(guess)}:{spec.scoring.short(id_)}" for guess, id_ in rows)


def narrow(spec: GameSpec, rows: Sequence[Row], codes: Codes | None = None) -> Codes:
    """Those of `codes`, by default the secrets, that fit every row."""
    spec.codebook.check_listable()
    if codes is None and (spec.secrets_apart or not rows):
        codes = spec.secrets.copy()
    for guess, feedback in rows:
        fits = np.flatnonzero(spec.score_guess(guess, codes) == feedback)
        codes = fits if codes is None else codes[fits]
    assert codes is not None
    return codes


def require_candidates(spec: GameSpec, rows: Sequence[Row], codes: Codes | None = None) -> Codes:
    """Like `narrow`, but a ContradictionError takes the place of an empty answer."""
    candidates = narrow(spec, rows, codes)
    if len(candidates):
        return candidates
    advice, verdict = [other_scoring(spec, rows, codes)], NO_CODE
    if codes is None and len(words := unlisted_fits(spec, rows)):
        advice.append("to let every allowed word be the answer, give them all as --words")
        verdict = f"{describe_unlisted(spec, words)};"
    raise contradiction(spec, rows, mends(spec, rows, codes), advice, verdict)


def contradiction(
    spec: GameSpec,
    rows: Sequence[Row],
    fixes: dict[int, list[int]],
    advice: Iterable[str | None] = (),
    verdict: str = NO_CODE,
) -> ContradictionError:
    """`fixes` has each row whose removal alone would do, with the ids that it could have, if known."""
    reasons, causes = [], list(filter(None, advice))
    for index, ids in fixes.items():
        row = f"row {index + 1} ({describe(spec, [rows[index]])})"
        fitting = " or ".join(map(spec.scoring.short, ids))
        reasons.append(f"{row} would fit with {fitting}" if ids else f"it would fit without {row}")
    reason = "; or ".join(["; ".join(reasons) or "more than one row must be wrong", *causes])
    error = ContradictionError(f"{verdict} {reason}", tuple(fixes))
    error.fixes = {index: [spec.scoring.feedbacks[id_] for id_ in ids] for index, ids in fixes.items()}
    error.advice = causes
    return error


def unlisted_fits(spec: GameSpec, rows: Sequence[Row]) -> Codes:
    """The words that fit every row, among those that may only be guessed."""
    words = np.arange(len(spec) if spec.definition.words else 0)
    return narrow(spec, rows, words[~spec.is_secret(words)]) if len(words) else words


def describe_unlisted(spec: GameSpec, words: Codes) -> str:
    listed = spec.codebook.some(words)
    fit = f"word {listed} does" if len(words) == 1 else f"words {listed} do"
    return f"no listed answer fits, but the allowed {fit}"


def other_scoring(spec: GameSpec, rows: Sequence[Row], codes: Codes | None = None) -> str | None:
    """Advice, if the rows look like those of another scoring, and some code fits them there."""
    if not (misheard := spec.scoring.misheard([row.feedback for row in rows])):
        return None
    name, ids, advice = misheard
    heard = [Row(row.guess, id_) for row, id_ in zip(rows, ids, strict=True)]
    return advice if len(narrow(GameSpec(spec.definition._replace(scoring=name)), heard, codes)) else None


def mends(spec: GameSpec, rows: Sequence[Row], codes: Codes | None = None) -> dict[int, list[int]]:
    """For each row whose removal alone leaves candidates, the likely feedback ids that those give it."""
    codes = narrow(spec, (), codes)
    missed = np.full(len(codes), -1, np.int32)  # the one row that a code has failed so far
    for index, (guess, feedback) in enumerate(rows):
        fails = spec.score_guess(guess, codes) != feedback
        keep = ~fails | (missed < 0)
        codes, missed = codes[keep], np.where(fails, np.int32(index), missed)[keep]
    fitting = {
        index: np.unique(spec.score_guess(rows[index].guess, codes[missed == index])).tolist()
        for index in np.unique(missed[missed >= 0]).tolist()
    }
    return {index: spec.scoring.likely_meant(rows[index].feedback, ids) for index, ids in fitting.items()}
