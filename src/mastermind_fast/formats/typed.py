"""What a player types in mid-game: feedback for one board or several, with or without its guess."""

import re
from contextlib import suppress
from itertools import islice

from ..errors import InvalidFeedbackError, MastermindError
from ..model.alphabet import fold
from ..model.spec import GameSpec
from .inputs import Told, accepts, is_stray_word, read_code, read_played, read_turn
from .shares import NO_GUESSES, is_title
from .tables import split_turn

# Between the feedback of one board and the next. A space or a comma may also stand within one.
_BETWEEN_BOARDS = r"[|;]", r"/", r",", r"\s", r"[|;/,\s]"


def read_row(spec: GameSpec, guess: str | None, text: str) -> Told:
    """Feedback to `guess`, or another guess with its feedback. With no `guess`, it must be the latter."""
    _refuse_share(spec, text)
    if guess is None:
        return read_turn(spec, text)
    try:
        return Told(guess, spec.scoring.read_told(text))
    except InvalidFeedbackError:
        if spec.definition.table:
            if ":" in text or accepts(read_turn, spec, text):
                return read_turn(spec, text)
            raise
        word, *marks = re.split(r"[\s:]+", text)
        if list(map(len, marks)) == [len(word)] and is_stray_word(spec, word):
            read_code(spec, word)  # say how to get a game of words
        if _looks_like_code(spec, text):
            read_played(spec, text)  # say what is wrong with it
        with suppress(MastermindError):
            return read_turn(spec, text)
        if len(re.split(r"[\s:]", text)[0]) == spec.pegs > 2 and re.search(r"[\s:]", text):
            read_turn(spec, text)
        raise


def read_alone(spec: GameSpec, text: str) -> str:
    """A guess where feedback could stand too. An unlisted word that is marks, or all but one, is refused."""
    word = read_played(spec, text)
    if spec.scoring.marks and sum(mark not in "gybx" for mark in word) < min(2, spec.pegs - 1):
        read_code(spec, text)
    return word


def _looks_like_code(spec: GameSpec, text: str) -> bool:
    """Whether it has a peg for each place, and is nearer to a code than to marks like XXOO or GYBBR."""
    alphabet, pegs = spec.codebook.alphabet, spec.pegs
    if alphabet.joiner:
        return len(text.split()) == pegs > 2 and not re.search(r"\d", text)
    known = sum(fold(letter) in map(fold, alphabet.symbols) for letter in text)
    marks = sum(mark in "GYBX" for mark in text.upper()) if spec.scoring.marks else 0
    return len(text) == pegs > 3 and text.isalnum() and known >= pegs / 2 > marks


def read_rows(spec: GameSpec, guess: str | None, text: str) -> list[Told]:
    """`read_row` with feedback for one board or more."""
    _refuse_share(spec, text)
    if guess is not None and (ids := _feedbacks(spec, text)):
        return [Told(guess, id_) for id_ in ids]
    if spec.definition.table:
        name, ids = split_turn(spec, text, lambda rest: _feedbacks(spec, rest) or [spec.scoring.read(rest)])
        return [Told(name, id_) for id_ in ids]
    gaps = list(islice(re.finditer(r"[\s:=]+", text), 2 * spec.pegs))
    cuts = [(text[: gap.start()], text[gap.end() :]) for gap in gaps]
    is_named = guess is None or ":" in text  # or else its start may be feedback with a slip in it
    read = read_played if is_named else read_alone
    turns = [(read(spec, code), rest) for code, rest in cuts if accepts(read, spec, code)]
    for played, rest in turns:
        if ids := _feedbacks(spec, rest):
            return [Told(played, id_) for id_ in ids]
    if len(parts := _parts(turns[0][1] if turns else text, _BETWEEN_BOARDS[-1])) > 1 and spec.scoring.marks:
        if (
            not turns
            and not accepts(spec.scoring.read, parts[0])
            and _looks_like_code(spec, text[: spec.pegs])
        ):
            read_played(spec, text[: spec.pegs])
        for part in parts:  # say which is wrong
            spec.scoring.read(part)
    return [read_row(spec, guess, text)]


def _feedbacks(spec: GameSpec, text: str) -> list[int]:
    """The ids, if the text is all feedback."""
    for parts in ([text], *(_parts(text, between) for between in _BETWEEN_BOARDS)):
        with suppress(InvalidFeedbackError):
            return list(map(spec.scoring.read_told, parts))
    return []


def _parts(text: str, between: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(between, text))))


def _refuse_share(spec: GameSpec, text: str) -> None:
    if spec.scoring.marks and is_title(spec, text.strip().partition("\n")[0]):
        raise MastermindError(f"{NO_GUESSES}: give each of yours, and then its row of the grid")
