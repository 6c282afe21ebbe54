"""Telling what a player typed: a guess, feedback, or both."""

import re
from contextlib import suppress
from itertools import islice

from ...errors import InvalidFeedbackError, MastermindError, plural, quote
from ...formats.inputs import accepts, is_stray_word, read_code, read_turn
from ...model.alphabet import fold
from ...model.history import Row
from ...model.spec import GameSpec
from ..terminal import QUIT, Prompter, say

# Between the feedback of one board and the next. A space or a comma may also stand within one.
_BETWEEN_BOARDS = r"[|;]", r"/", r",", r"\s", r"[|;/,\s]"


def means_guess(spec: GameSpec, code: str, prompter: Prompter) -> bool:
    """Whether a code was meant as one. It may spell a feedback too, as BBWW does."""
    try:
        feedback = spec.scoring.read(code)
    except InvalidFeedbackError:
        return True
    if not spec.scoring.marks and re.search(r"\d", code):  # counts, like 11 or 1A2B
        return False
    say(f"{code} could be your guess, or the feedback {spec.scoring.spoken(feedback)}.")
    while (answer := prompter.ask("guess or feedback? [g/f] ").lower())[:1] not in ("g", "f"):
        if answer in QUIT:
            raise EOFError
    return answer.startswith("g")


def read_row(spec: GameSpec, guess: int, text: str) -> Row:
    """Feedback to `guess`, or another guess with its feedback."""
    try:
        return Row(guess, spec.scoring.read_told(text))
    except InvalidFeedbackError:
        word, *marks = re.split(r"[\s:]+", text)
        if list(map(len, marks)) == [len(word)] and is_stray_word(spec, word):
            read_code(spec, word)  # say how to get a game of words
        if _looks_like_code(spec, text):
            read_code(spec, text, guessed=True)  # say what is wrong with it
        with suppress(MastermindError):
            return read_turn(spec, text)
        if len(re.split(r"[\s:]", text)[0]) == spec.pegs > 2 and re.search(r"[\s:]", text):
            read_turn(spec, text)
        raise


def _looks_like_code(spec: GameSpec, text: str) -> bool:
    """Whether it has a peg for each place, and is nearer to a code than to marks like XXOO or GYBBR."""
    alphabet, pegs = spec.codebook.alphabet, spec.pegs
    if alphabet.joiner:
        return len(text.split()) == pegs > 2 and not re.search(r"\d", text)
    known = sum(fold(letter) in map(fold, alphabet.symbols) for letter in text)
    marks = sum(mark in "GYBX" for mark in text.upper()) if spec.scoring.marks else 0
    return len(text) == pegs > 3 and text.isalnum() and known >= pegs / 2 > marks


def read_rows(spec: GameSpec, guess: int | None, text: str) -> list[Row]:
    """`read_row` with feedback for one board or more. With no `guess`, the text must start with one."""
    if guess is not None and (ids := _feedbacks(spec, text)):
        return [Row(guess, id_) for id_ in ids]
    gaps = list(islice(re.finditer(r"[\s:=]+", text), 2 * spec.pegs))
    cuts = [(text[: gap.start()], text[gap.end() :]) for gap in gaps]
    turns = [(read_code(spec, code), rest) for code, rest in cuts if accepts(read_code, spec, code)]
    for played, rest in turns:
        if ids := _feedbacks(spec, rest):
            return [Row(played, id_) for id_ in ids]
    if len(parts := _parts(turns[0][1] if turns else text, _BETWEEN_BOARDS[-1])) > 1 and spec.scoring.marks:
        if (
            not turns
            and not accepts(spec.scoring.read, parts[0])
            and _looks_like_code(spec, text[: spec.pegs])
        ):
            read_code(spec, text[: spec.pegs], guessed=True)
        for part in parts:  # say which is wrong
            spec.scoring.read(part)
    return [read_turn(spec, text) if guess is None else read_row(spec, guess, text)]


def _feedbacks(spec: GameSpec, text: str) -> list[int]:
    """The ids, if the text is all feedback."""
    for parts in ([text], *(_parts(text, between) for between in _BETWEEN_BOARDS)):
        with suppress(InvalidFeedbackError):
            return list(map(spec.scoring.read_told, parts))
    return []


def _parts(text: str, between: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(between, text))))


def check_count(text: str, rows: list[Row], waiting: int) -> None:
    if len(rows) != waiting:
        boards = f"{plural(waiting, 'board')} {'is' if waiting == 1 else 'are'} waiting"
        raise MastermindError(f"{quote(text)} has {plural(len(rows), 'feedback')}, but {boards}")
