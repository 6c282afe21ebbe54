"""Files of weights: a code and a number on a line, CSV, or one JSON object."""

import math
import re
from collections import Counter

from ..errors import MastermindError, quote
from ..model.spec import GameSpec
from .files import Source, name_of
from .inputs import LAST_NUMBER, accepts, read_code, read_entries
from .records import FILLER, NUMBER, Columns, blaming

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(\.\d+)?")
_SPACED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:['\u2019\xa0\u202f]\d{3})+(?:[.,]\d+)?")  # French and Swiss
_POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")  # as the spreadsheets that save semicolons write them


def read_weights(source: Source, spec: GameSpec, columns: Columns) -> dict[str, float]:
    """By text. One that is there twice gets the sum."""
    weights, numbers = Counter[str](), list[float]()
    for line, text, item, weight in read_entries(source, columns, None if spec.definition.words else spec):
        with blaming(source, line, text):
            if weight is None and item == text and accepts(read_code, spec, item):
                raise MastermindError("its weight is missing")
            if weight is None and (pair := LAST_NUMBER.fullmatch(text.strip(FILLER))):
                item, weight = pair[1].strip(FILLER), pair[2].strip(FILLER)
            if ";" in text and _POINTED_THOUSANDS.fullmatch(weight or ""):
                raise MastermindError(
                    f"the point in {quote(weight)} could mark thousands: write it without, or add a last 0"
                )
            if not numbers and weight and weight.isalpha():
                raise MastermindError(
                    f"{quote(weight)} is no number. If this is the header, name its columns with "
                    f"--column {'word' if spec.definition.words else 'secret'}=NAME --column weight=NAME"
                )
            numbers.append(_read_number(weight or ""))
            if not spec.definition.words:
                item = spec.codebook.text(read_code(spec, item))
            weights[item] += numbers[-1]  # type: ignore[assignment]
    if not any(weights):
        raise MastermindError(
            f"{name_of(source)} has no {'word' if spec.definition.words else 'code'} with a weight"
        )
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
