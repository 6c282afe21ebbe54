"""Codes, turns, secrets, word lists and weights, as people type and save them."""

import csv
import logging
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice, pairwise
from typing import NamedTuple, TypeAlias, TypeVar

from ..errors import InvalidCodeError, InvalidFeedbackError, MastermindError, plural, quote
from ..model.alphabet import fold, letters, odd_symbols, spell
from ..model.numbering import Codes
from ..model.spec import GameSpec
from ..model.tree import GameTree
from .files import Source, name_of
from .records import ERROR, FILLER, HEAD, NUMBER, Columns, Records, blaming, cells_of
from .tables import split_turn

CHUNK = 1 << 15  # secrets read at a time
MAX_WORDS = 2_000_000
MAX_TURNS = 1_000  # of a game
FOR_WORDS = "for a game of words, give a list of them, as in --words FILE --scoring wordle"

_SPREADSHEET = re.compile(r"(\d+)\.0+|(\d\d+),0+|=?\"(.+)\"|'(.+?)'?")  # a number, or text kept as text
_POWER = re.compile(r"(\d)[.,](\d+)[Ee]\+(\d\d?)")
_GAP = re.compile(r"(?:\s|->|[:=,;\N{RIGHTWARDS ARROW}\N{FULLWIDTH COLON}])+|(?=\()")
_TURN_NUMBER = re.compile(r"(?i)(?:(?:guess|move|round|row|turn) ?)?#?(\d\d?)(?:[.:]\s|\)|[\s,;]+(?=\w{3}))")
_DECIMAL = re.compile(r"(?<=\d)\.0+\b")
_QUOTED = re.compile("^\\[?['\"\u2018\u201c](.+)['\"\u2019\u201d]]?$")
_FLOAT = re.compile(r"\d*\.?\d+(?:[Ee][+-]?\d+)?")
_FIGURE = re.compile(r"[+-]?[.,]?\d[\d\s.,'%Ee+-]*")
_LAST_NUMBER = re.compile(r"(.*?[^\s,;:=])[\s,;:=]+([^\s,;:=]+)")
_SEVERAL = "there are several columns of numbers: name the weights' in a header, with --column weight=NAME"
_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum):?")
_notice = logging.getLogger("mastermind_fast").warning

Entry: TypeAlias = tuple[int, str, str, str | None]  # a Line, its word or secret, and the number as written


_Read = TypeVar("_Read")


class Told(NamedTuple):
    """A turn as it was read. Its guess is a text, since an unlisted word has no number."""

    guess: str
    feedback: int


def read_code(spec: GameSpec, text: str, guessed: bool = False) -> int:
    """A code in any spelling, or as a spreadsheet saved it."""
    return _read(spec, text, spec.codebook.number, guessed)


def read_played(spec: GameSpec, text: str) -> str:
    """The same for a guess in a history, which may be an unlisted word."""
    return _read(spec, text, spec.codebook.played, guessed=False)


def _read(spec: GameSpec, text: str, read: Callable[[str], _Read], guessed: bool) -> _Read:
    if not (text := text.strip()):
        raise InvalidCodeError("the code is missing")
    if spec.definition.table:  # a name may look like anything
        wrapped = None if accepts(read, text) else _SPREADSHEET.fullmatch(text)
        return read(next(filter(None, wrapped.groups())).replace('""', '"') if wrapped else text)
    if (power := _POWER.fullmatch(text)) and len(power[2]) == int(power[3]):  # no digit was rounded away
        text = power[1] + power[2]
    wrapped = _SPREADSHEET.fullmatch(text)
    if wrapped and (wrapped[2] or not accepts(read, text)):
        text = next(filter(None, wrapped.groups()))  # "123,0" is a number, and must not pass for 1230
    try:
        return read(text)
    except InvalidCodeError as error:
        advice = "format the column as text"
        if _POWER.fullmatch(text):
            raise InvalidCodeError(f"a spreadsheet has rounded {quote(text)}: {advice}") from None
        if text.isdigit() and len(text) < spec.pegs and "0" in spec.definition.symbols:
            raise InvalidCodeError(f"{error}; if a spreadsheet dropped a leading zero, {advice}") from None
        if guessed and spec.definition.words and len(letters(text)) == spec.pegs and ";" not in str(error):
            raise InvalidCodeError(f"{error}; --guesses FILE allows more words") from None
        if is_stray_word(spec, text):
            raise InvalidCodeError(f"{error}; {FOR_WORDS}") from None
        raise


def is_stray_word(spec: GameSpec, text: str) -> bool:
    """Whether a text is a word, though the game is a board, and most of its letters are no symbols."""
    if spec.definition.listed or spec.codebook.alphabet.joiner or len(text) < 3 or not text.isalpha():
        return False
    symbols = set(map(fold, spec.definition.symbols))
    return 2 * sum(letter not in symbols for letter in fold(text)) > len(text)


def read_turn(spec: GameSpec, text: str) -> Told:
    """A guess and then its feedback: "1122:1A1B", "1. 1122 1 1", "red red blue blue 1 black, 1 white"."""
    if spec.definition.table:
        guess, [id_] = split_turn(spec, text, lambda label: [spec.scoring.read_told(label)])
        return Told(guess, id_)
    try:
        return _read_bare_turn(spec, text := text.strip())
    except MastermindError:
        numbered = _TURN_NUMBER.match(text)
        if not numbered or len(numbered[1]) == spec.pegs or not _GAP.search(text[numbered.end() :].strip()):
            raise
    return _read_bare_turn(spec, text[numbered.end() :].strip())


def _read_bare_turn(spec: GameSpec, text: str) -> Told:
    complaint = None
    gaps = list(islice(_GAP.finditer(text, 1), 2 * spec.pegs + 2))
    for gap in gaps:
        try:
            guess = read_played(spec, text[: gap.start()])
            return Told(guess, spec.scoring.read_told(_DECIMAL.sub("", text[gap.end() :])))
        except InvalidFeedbackError as error:
            complaint = complaint or error
        except InvalidCodeError:
            continue
    if complaint:
        raise complaint
    if is_stray_word(spec, first := text[: gaps[0].start()] if gaps else text):
        read_code(spec, first)
    if gaps and not accepts(read_played, spec, text):
        read_played(spec, text.rpartition(":")[0] or first)
    example = f"{spec.codebook.text(0)}:{spec.scoring.short(0)}"
    raise InvalidFeedbackError(f"expected a guess and its feedback, like {example}, not {quote(text)}")


def accepts(read: Callable[..., object], *arguments: object) -> bool:
    with suppress(MastermindError):
        read(*arguments)
        return True
    return False


def read_entries(
    source: Source,
    columns: Columns,
    spec: GameSpec | None = None,
    preview: Callable[[str], None] | None = None,
) -> Iterator[Entry]:
    """The secrets of `spec` in a file, or else its words. A last row with the total weight is left out."""
    column, symbols = ("secret", spec.characters) if spec else ("word", "")
    is_data = partial(_is_secret, spec) if spec else None
    weights, has_words = list[float](), spec is None or spec.definition.words
    is_weights, places, ranks = source == columns.weights_from, set[int](), list[float]()
    found = Records(source, columns, [[column]], ["weight"], is_data, symbols, preview)
    for (line, text, cells), following in pairwise(chain(found, [(0, "", None)])):
        item, weight = (cells[column], cells.get("weight")) if cells else (text, None)
        if has_words and not cells and not text.isalpha():
            with blaming(source, line, text):
                item, weight = _split_word(text)
        elif is_weights and spec and not (has_words or cells or accepts(read_code, spec, text)):
            filler = " ,;\t" if spec.definition.table else FILLER  # a name may end in a quote
            pair = _LAST_NUMBER.fullmatch(text.strip(filler))  # the file may be that of the secrets too
            item, weight = (pair[1].strip(filler), pair[2].strip(FILLER)) if pair else (item, None)
        if is_weights and (weight is None if cells else has_words and weight):
            with blaming(source, line, text):
                figures = _figures(text, item)
                if cells:  # no column has a known name, so there must be just one that it could be
                    places |= figures.keys()
                    weight = next(iter(figures.values()), "")
                elif min(figures, default=0) < 0 < max(figures, default=0):  # a rank may come first
                    ranks.append(float("0" + re.sub(r"\D", "", figures.pop(min(figures)))))
                if len(places) > 1 or len(figures) > 1 or ranks[-2:] != sorted(ranks[-2:]):
                    raise MastermindError(_SEVERAL)
        if weight:
            value = float(number[0]) if (number := _FLOAT.match(weight.replace(",", ""))) else 0.0
            if not (weights or is_weights):
                _notice(
                    f"The numbers in {name_of(source)} are left out. To weigh by them, give it as --weights."
                )
            if (
                not following[0]
                and _TOTAL.fullmatch(item)
                and math.isclose(value, sum(weights), rel_tol=1e-3)
            ):
                _notice(f"{name_of(source)}, line {line}, is the sum of the others, and is left out.")
                return
            weights.append(value)
        yield line, text, item, weight


def _figures(row: str, item: str) -> dict[int, str]:
    """The cells of a row that hold numbers, by their distance from the item's. Spaces part no cells."""
    row = re.sub(r"\s#.*", "", row)
    for mark in "\t;,|":
        cells = [cell.strip() for cell in next(csv.reader([row], delimiter=mark, skipinitialspace=True))]
        if item in cells:
            rest = enumerate(cells, -cells.index(item))
            return {place: cell for place, cell in rest if place and _FIGURE.fullmatch(cell)}
    return {}


def _split_word(line: str) -> tuple[str, str | None]:
    """A line's word, and the number after it, or else before it. Tabs part the cells of any other line."""
    parts = re.findall(r"[^\s,;]+", line)
    words = [part for part in parts if not NUMBER.fullmatch(part.strip('"') or "0")]
    before, word, after = line.partition(words[0]) if len(words) == 1 else ("", "", "")
    weight = after.strip(FILLER) or before.strip(FILLER) or None
    return _QUOTED.sub(r"\1", word.strip('"') if weight else "\t".join(cells_of(line))), weight


def read_secrets(
    source: Source, spec: GameSpec, columns: Columns, played: GameTree | None = None
) -> Iterator[Codes]:
    """A file of secrets, some thousands at a time. With a `played` tree, they must be among its own."""
    found = read_entries(source, columns, spec)
    if not (chunk := list(islice(found, CHUNK))):
        raise MastermindError(f"{name_of(source)} has no secrets")
    while chunk:
        codes, read = spec.codebook.clean_numbers([item for _, _, item, _ in chunk]), cache(_read_secret)
        for index in (codes < 0).nonzero()[0].tolist():
            with blaming(source, *chunk[index][:2]):
                codes[index] = read(spec, chunk[index][2])
        for index in (played.counts[codes] == 0 if played else ~spec.is_secret(codes)).nonzero()[0][:1]:
            with blaming(source, *chunk[index][:2]):
                raise InvalidCodeError(f"this is no secret of the {'strategy' if played else 'game'}")
        yield codes
        chunk = list(islice(found, CHUNK))


def _read_secret(spec: GameSpec, text: str) -> int:
    whole = _SPREADSHEET.fullmatch(text) or accepts(read_code, spec, text)
    return read_code(spec, text if whole else " ".join(cells_of(text)))


def _is_secret(spec: GameSpec, line: str) -> bool:
    """Initials do not count, since a header may pass for them."""
    return not (spec.codebook.alphabet.joiner and line.isalpha()) and accepts(_read_secret, spec, line)


def read_words(source: Source, length: int | None = None, columns: Columns | None = None) -> list[str]:
    """A file's words. With a `length`, the others are left out; without, they are refused."""
    name, kept = name_of(source), list[Entry]()

    def limit(count: int) -> None:
        if count > MAX_WORDS:
            raise MastermindError(f"a list has {MAX_WORDS:,} words at most, and {name} has more")

    def preview(start: str) -> None:
        limit(len(re.findall(rf"(?m)^[^\W\d]{{{min(length, 99) if length else '1,'}}}\b", start)) - HEAD)

    for line, text, item, weight in read_entries(source, columns or Columns(), None, preview):
        with blaming(source, line, text):
            if not item or "\t" in item or ERROR.match(item):
                raise InvalidCodeError("expected one word a line, or the column `word` or --column word=NAME")
            if length and len(item.split()) > 1:
                _notice(f"The lines of {name} that have several words are left out.")
            elif length in (size := len(spell(item)), None):
                kept.append((line, text, item, weight))
                limit(len(kept))
                if (weight is None) != (kept[0][3] is None):  # or the title "Top 500" would pass for a word
                    raise InvalidCodeError("not all words have a number; a plain list can have no title")
                if size != len(letters(kept[0][2])):
                    raise InvalidCodeError(f"its length, {size}, is not the first word's: choose with --pegs")
    if not kept:
        raise MastermindError(f"{name} has no words" + (f" of {plural(length, 'letter')}" if length else ""))
    if odd := odd_symbols(words := [item for _, _, item, _ in kept]):
        where = next(f"line {line}, {quote(text)}" for line, text, item, _ in kept if odd & set(item))
        _notice(f"In {name}, the symbols {quote(' '.join(sorted(odd)))} count as letters: see {where}.")
    return words


# Files of weights: a code and a number on a line, CSV, or one JSON object.

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(\.\d+)?")
_SPACED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:['\u2019\xa0\u202f]\d{3})+(?:[.,]\d+)?")  # French and Swiss
_POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")  # as the spreadsheets that save semicolons write them


def read_weights(source: Source, spec: GameSpec, columns: Columns) -> dict[str, float]:
    """By text. One that is there twice gets the sum."""
    weights, numbers = defaultdict[str, float](float), list[float]()
    column, noun = ("word", "word") if spec.definition.words else ("secret", "code")
    for line, text, item, weight in read_entries(source, columns, None if spec.definition.words else spec):
        with blaming(source, line, text):
            if weight is None and item == text and accepts(read_code, spec, item):
                raise MastermindError("its weight is missing")
            if weight is None and (pair := _LAST_NUMBER.fullmatch(text.strip(FILLER))):
                item, weight = pair[1].strip(FILLER), pair[2].strip(FILLER)
            if ";" in text and _POINTED_THOUSANDS.fullmatch(weight or ""):
                raise MastermindError(
                    f"the point in {quote(weight)} could mark thousands: write it without, or add a last 0"
                )
            if not numbers and weight and weight.isalpha():
                raise MastermindError(
                    f"{quote(weight)} is no number. If this is the header, name its columns with "
                    f"--column {column}=NAME --column weight=NAME"
                )
            numbers.append(_read_number(weight or ""))
            if not spec.definition.words:
                item = spec.codebook.text(read_code(spec, item))
            weights[item] += numbers[-1]
    if not any(weights):
        raise MastermindError(f"{name_of(source)} has no {noun} with a weight")
    if len(numbers) > 9 and numbers == list(range(1, len(numbers) + 1)):
        raise MastermindError(f"the numbers of {name_of(source)} count its lines, so they are no weights")
    return dict(weights)


def _read_number(text: str) -> float:
    if not text:
        raise MastermindError("its weight is missing")
    if _SPACED_THOUSANDS.fullmatch(text):
        return float(re.sub(r"[^\d.]", "", text.replace(",", ".")))
    if grouped := _THOUSANDS.fullmatch(text):
        if not grouped[1] and text.count(",") == 1:
            raise MastermindError(f"the comma in {quote(text)} could be a decimal point: write it without")
        text = text.replace(",", "")
    plain = text.replace(",", ".")
    if not (
        NUMBER.fullmatch(plain)
        and plain.count(".") < 2
        and 0 <= (value := float(plain.rstrip("%"))) < math.inf
    ):
        raise MastermindError(f"a weight must be one finite number, 0 or more, not {quote(text)}")
    return value / 100 if text.endswith("%") else value
