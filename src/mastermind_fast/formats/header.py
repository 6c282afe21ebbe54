"""What a strategy file says before its tree: the format version, the game, and where the tree starts."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import StrategyFileError, quote
from ..games.definition import define_board, define_words
from ..games.game_tree import GameTree
from ..games.history import Row, as_history, narrow, parse_history
from ..games.numbering import Codes
from ..games.spec import GameSpec, make_spec

FORMAT = "mastermind-fast-strategy"
VERSION = 1


class Header(NamedTuple):
    spec: GameSpec
    history: tuple[Row, ...] = ()
    secrets: Codes | None = None


def write_header(played: GameTree) -> dict[str, Any]:
    spec, rows = played.spec, played.history
    whole = len(narrow(spec, rows)) == len(played.secrets)
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": {
            **dict(zip(spec.definition._fields[:5], spec.definition, strict=False)),
            "bulls_and_cows": spec.scoring.bulls,
        },
        "history": as_history(spec, rows),
        "secrets": None if whole else spec.codebook.texts(played.secrets),
    }


def read_header(data: object) -> Header:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise StrategyFileError(f'this JSON is not a strategy: its "format" is not "{FORMAT}"')
    if (version := field(data, "version", int)) != VERSION:
        advice = "upgrade mastermind-fast to read it" if version > VERSION else "no release wrote that"
        raise StrategyFileError(f"it has format version {quote(version)}: {advice}")
    spec = _read_game(field(data, "game", dict))
    history = parse_history(spec, field(data, "history", list))
    secrets = field(data, "secrets", list, optional=True)
    return Header(spec, history, None if secrets is None else np.unique(spec.codebook.numbers(secrets)))


def _read_game(data: dict[str, Any]) -> GameSpec:
    pegs, symbols = field(data, "pegs", int), field(data, "symbols", list)
    if (words := field(data, "words", list, optional=True)) is None:
        definition = define_board(
            pegs, None, field(data, "repeats", bool), symbols, field(data, "leading_zero", bool)
        )
        return make_spec(definition, field(data, "bulls_and_cows", bool))
    spec = make_spec(define_words(words), bulls=True)
    if (spec.pegs, list(spec.definition.symbols)) != (pegs, symbols):
        raise StrategyFileError('its "pegs" and "symbols" are not those of its "words"')
    return spec


def field(data: dict[str, Any], name: str, kind: type, optional: bool = False) -> Any:
    value = data.get(name)
    if type(value) is kind or (optional and value is None):
        return value
    kinds = {int: "a whole number", bool: "true or false", list: "a list", dict: "an object", str: "text"}
    raise StrategyFileError(
        f'"{name}" must be {kinds[kind]}, not {quote(value)}' if name in data else f'"{name}" is missing'
    )
