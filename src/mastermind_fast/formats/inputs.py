"""Codes, turns, secrets and word lists, as people type and save them."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from ..errors import InvalidCodeError, InvalidFeedbackError, MastermindError, OffStrategyError, plural, quote
from ..games.game_tree import GameTree
from ..games.history import Row
from ..games.numbering import Codes
from ..games.spec import GameSpec
from ..games.words import spell
from .files import Source, name_of
from .records import blaming, cells_of, is_error, records

CHUNK = 1 << 15  # secrets read at a time
MAX_WORDS = 2_000_000

_CODE_COLUMNS = (("secret",), ("code",), ("word",))
_SPREADSHEET = re.compile(r"(\d+)\.0+|(\d\d+),0+|=?\"(.+)\"|'(.+?)'?")  # a number, or text kept as text
_POWER = re.compile(r"(\d)[.,](\d+)[Ee]\+(\d\d?)")
_GAP = re.compile(r"(?:\s|->|[:=,;\N{RIGHTWARDS ARROW}\N{FULLWIDTH COLON}])+|(?=\()")
_TURN_NUMBER = re.compile(r"(?i)(?:(?:guess|move|round|row|turn) ?)?#?(\d\d?)(?:[.:]\s|\)|[\s,;]+(?=\w{3}))")
_FREQUENCY = re.compile(r"(?i)[+-]?(?:\d[\d.]*|\.\d+)(?:e[+-]?\d+)?%?")
_DECIMAL = re.compile(r"(?<=\d)\.0+\b")


def read_code(spec: GameSpec, text: str) -> int:
    """A code in any spelling, or as a spreadsheet saved it."""
    if not (text := text.strip()):
        raise InvalidCodeError("the code is missing")
    if (power := _POWER.fullmatch(text)) and len(power[2]) == int(power[3]):  # no digit was rounded away
        text = power[1] + power[2]
    wrapped = _SPREADSHEET.fullmatch(text)
    if not (wrapped and wrapped[2]):  # "123,0" is a number, and must not pass for 1230
        try:
            return spec.codebook.number(text)
        except InvalidCodeError as error:
            if not wrapped:
                raise _with_cause(error, spec, text) from None
    inner = next(filter(None, wrapped.groups()))
    try:
        return spec.codebook.number(inner)
    except InvalidCodeError as error:
        raise _with_cause(error, spec, inner) from None


def _with_cause(error: InvalidCodeError, spec: GameSpec, text: str) -> InvalidCodeError:
    if _POWER.fullmatch(text):
        return InvalidCodeError(f"a spreadsheet has rounded {quote(text)}: format the column as text")
    if text.isdigit() and len(text) < spec.pegs and "0" in spec.definition.symbols:
        return InvalidCodeError(
            f"{error}; if a spreadsheet dropped a leading zero, format the column as text"
        )
    return error


def read_turn(spec: GameSpec, text: str) -> Row:
    """A guess and then its feedback: "1122:1A1B", "1. 1122 1 1", "red red blue blue 1 black, 1 white"."""
    try:
        return _read_bare_turn(spec, text := text.strip())
    except MastermindError:
        numbered = _TURN_NUMBER.match(text)
        if not numbered or len(numbered[1]) == spec.pegs or not _GAP.search(text[numbered.end() :].strip()):
            raise
    return _read_bare_turn(spec, text[numbered.end() :].strip())


def _read_bare_turn(spec: GameSpec, text: str) -> Row:
    complaint = None
    gaps = list(itertools.islice(_GAP.finditer(text, 1), 2 * spec.pegs + 2))
    for gap in gaps:
        try:
            guess = read_code(spec, text[: gap.start()])
            return Row(guess, spec.scoring.read(_DECIMAL.sub("", text[gap.end() :])))
        except InvalidFeedbackError as error:
            complaint = complaint or error
        except InvalidCodeError:
            continue
    if complaint:
        raise complaint
    if gaps and not accepts(read_code, spec, text):
        read_code(spec, text.rpartition(":")[0] or text[: gaps[0].start()])
    example = f"{spec.codebook.text(0)}:{spec.scoring.short(0)}"
    raise InvalidFeedbackError(f"expected a guess and its feedback, like {example}, not {quote(text)}")


def accepts(read: Callable[[GameSpec, str], object], spec: GameSpec, text: str) -> bool:
    with suppress(MastermindError):
        read(spec, text)
        return True
    return False


def read_secrets(source: Source, spec: GameSpec, played: GameTree | None = None) -> Iterator[Codes]:
    """A file of secrets, some thousands at a time. With a `played` tree, they must be among its own."""

    def is_data(text: str) -> bool:
        initials = spec.codebook.alphabet.joiner and text.strip().isalpha()  # as a header may seem to be
        return not initials and accepts(_read_secret, spec, text)

    found = records(source, _CODE_COLUMNS, is_data, "".join(spec.definition.symbols))
    if not (chunk := list(itertools.islice(found, CHUNK))):
        raise MastermindError(f"{name_of(source)} has no secrets")
    while chunk:
        texts = [cells[0] if cells else text for _, text, cells in chunk]
        codes = spec.codebook.clean_numbers(texts)
        known: dict[str, int] = {}
        for index in (codes < 0).nonzero()[0].tolist():
            if texts[index] not in known:
                with blaming(source, *chunk[index][:2]):
                    known[texts[index]] = (read_code if chunk[index][2] else _read_secret)(spec, texts[index])
            codes[index] = known[texts[index]]
        for index in (~spec.is_secret(codes)).nonzero()[0][:1] if spec.secrets_apart else ():
            with blaming(source, *chunk[index][:2]):
                raise InvalidCodeError("this may be guessed, but is no secret of the game")
        for index in (played.counts[codes] == 0).nonzero()[0][:1] if played else ():
            with blaming(source, *chunk[index][:2]):
                raise OffStrategyError("this is not among the secrets of the strategy")
        yield codes
        chunk = list(itertools.islice(found, CHUNK))


def read_secret_set(source: Source, spec: GameSpec) -> Codes:
    """The distinct secrets of a file, ascending."""
    return functools.reduce(np.union1d, read_secrets(source, spec), np.empty(0, np.int64))


def _read_secret(spec: GameSpec, line: str) -> int:
    try:
        return read_code(spec, line)
    except InvalidCodeError:
        if _SPREADSHEET.fullmatch(line.strip()):
            raise
        return read_code(spec, (spec.definition.words and _counted_word(line)) or " ".join(cells_of(line)))


def read_words(source: Source, length: int | None = None, repeats: bool = True) -> list[str]:
    """A file's words. With a `length`, the others are left out; without, they are refused."""
    words: list[str] = []
    first = None
    for number, text, cells in records(source, (("word",), ("secret",), ("code",)), None):
        with blaming(source, number, text):
            listed, counted = _read_word(text, cells)
            word = spell(listed)
            first = first or (word, counted)
            if counted != first[1]:  # or the title "Top 500" would pass for a word
                raise InvalidCodeError(
                    f"this word has {'a' if counted else 'no'} number beside it, unlike the first; "
                    "a list with no header can have no title"
                )
            if length is None and len(word) != len(first[0]):
                raise InvalidCodeError(
                    f"this word has {plural(len(word), 'letter')}, but the first has {len(first[0])}; "
                    "choose a length with --pegs"
                )
            if len(words) == MAX_WORDS:
                raise MastermindError(f"a list has {MAX_WORDS:,} words at most")
        if length in (None, len(word)) and (repeats or len(set(word)) == len(word)):
            words.append(listed)
    if not words:
        wanted = ("" if length is None else f" of {plural(length, 'letter')}") + (
            "" if repeats else " without repeats"
        )
        raise MastermindError(f"{name_of(source)} has no words{wanted}")
    return words


def _read_word(text: str, cells: list[str] | None) -> tuple[str, bool]:
    """A line's word, and whether a rank or a frequency stands beside it."""
    counted = None if cells or text.isalpha() else _counted_word(text)
    cells = [counted] if counted else cells_of(text) if cells is None else cells
    if len(cells) != 1:
        raise InvalidCodeError("expected one word a line, or a header that names the column `word`")
    if not cells[0] or is_error(cells[0]):
        raise InvalidCodeError("the word is missing")
    return cells[0], counted is not None


def _counted_word(line: str) -> str | None:
    """The word of a line that has one word, and otherwise numbers."""
    parts = " ".join(cells_of(line)).split()
    words = [part for part in parts if not _FREQUENCY.fullmatch(part)]
    return words[0] if len(words) == 1 < len(parts) else None
