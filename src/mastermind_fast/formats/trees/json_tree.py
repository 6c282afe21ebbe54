"""Our own strategy format, whose header the other notations carry as a comment. See docs/formats.md."""

import base64
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import StrategyFileError, quote
from ...model.alphabet import fold
from ...model.definition import define_board, define_secrets, define_words
from ...model.hard_mode import forbidden_nodes
from ...model.history import Row, as_history, narrow, parse_history
from ...model.numbering import Codes, pieces
from ...model.replay import Sketch
from ...model.scorings import DEFAULT_SCORING
from ...model.scorings.by_place import ByPlace
from ...model.scorings.tabled import Tabled
from ...model.spec import GameSpec, make_spec
from ...model.table import check_size, define_stored
from ...model.tree import DEPTH, FEEDBACK, GUESS, GameTree
from ...model.weights import MAX_MASS, with_masses

# What a strategy file says before its tree: the format version, the game, and where the tree starts.

FORMAT = "mastermind-fast-strategy"
VERSION = 4  # a file has the lowest version that can say what it holds
MAX_DEPTH = 200
TOO_DEEP = f"the tree is more than {MAX_DEPTH} guesses deep"

_IMPLIED_BY_VERSION_1 = {"scoring": DEFAULT_SCORING, "guess_repeats": False, "secrets": None}
_COMMENTED = re.compile(r"^[^\S\n]*#[^\S\n]*(\{\s*\"format\".*)", re.MULTILINE)


class Header(NamedTuple):
    spec: GameSpec
    history: tuple[Row, ...] = ()
    secrets: Codes | None = None
    hard: bool = False  # whether every guess is said to keep to hard mode
    inferred: bool = False  # whether the secrets are just those that the tree finds


def write_header(played: GameTree) -> dict[str, Any]:
    spec, game = played.spec, write_game(played.spec)
    extended = "scoring" in game
    return {
        "format": FORMAT,
        "version": 4 if spec.definition.table else 3 if _needs_version_3(spec) else 2 if extended else 1,
        "game": game,
        "history": as_history(spec, played.history),
        "secrets": None if has_every_candidate(played) else spec.codebook.texts(played.secrets),
        **({"hard": keeps_to_hard_mode(played)} if extended else {}),
    }


def write_game(spec: GameSpec) -> dict[str, Any]:
    definition, texts = spec.definition, spec.codebook.texts
    game = {
        "pegs": definition.pegs,
        "symbols": list(definition.symbols),
        "repeats": definition.repeats,
        "leading_zero": definition.leading_zero,
        "words": definition.words and texts(np.arange(len(spec))),
        "bulls_and_cows": definition.bulls,
    }
    if table := definition.table:
        game = {
            "names": list(table.names),
            "labels": list(table.labels),
            "columns": np.frombuffer(table.columns, "<i8").tolist(),
            "cells": base64.b64encode(zlib.compress(table.cells, 1)).decode(),
        }
    if definition.scoring != DEFAULT_SCORING or spec.secrets_apart or _needs_version_3(spec):
        game["scoring"], game["guess_repeats"] = definition.scoring, definition.guess_repeats
        game["secrets"] = definition.secrets and texts(spec.secrets)
    if spec.weights is not None:
        game["weights"] = spec.weights.tolist()
    if not definition.accents:
        game["accents"] = False
    return game


def read_game(data: dict[str, Any]) -> GameSpec:
    """What `write_game` wrote, with no header around it."""
    spec = _read_game({"accents": True} | _IMPLIED_BY_VERSION_1 | data)
    return _with_weights(spec, field(data, "weights", list, optional=True))


def _needs_version_3(spec: GameSpec) -> bool:
    return bool(spec.definition.weights) or not spec.definition.accents


def keeps_to_hard_mode(played: GameTree) -> bool:
    return played.spec.scoring.has_hard_mode and not len(forbidden_nodes(played))


def has_every_candidate(played: GameTree) -> bool:
    """Whether the tree is for all the game's secrets that fit its history."""
    return len(narrow(played.spec, played.history)) == len(played.secrets)


def read_header(data: object) -> Header:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise StrategyFileError(
            f'this is not a strategy, but another program\'s JSON: its "format" is not "{FORMAT}"'
        )
    if not 1 <= (version := field(data, "version", int)) <= VERSION:
        advice = "upgrade mastermind-fast to read it" if version > VERSION else "no release wrote that"
        raise StrategyFileError(f"it has format version {quote(version)}: {advice}")
    implied = _IMPLIED_BY_VERSION_1 if version == 1 else {}
    spec = _read_game({"accents": True} | field(data, "game", dict) | implied)
    spec.codebook.check_listable()
    if version > 2:
        spec = _with_weights(spec, field(data["game"], "weights", list, optional=True))
    history = parse_history(spec, field(data, "history", list))
    hard = version > 1 and field(data, "hard", bool)
    if (listed := field(data, "secrets", list, optional=True)) is None:
        return Header(spec, history, None, hard)
    secrets = np.unique(spec.codebook.numbers(listed))
    for stranger in spec.codebook.texts(secrets[~spec.is_secret(secrets)][:1]):
        raise StrategyFileError(f'its "secrets" has {quote(stranger)}, which is no secret of its game')
    return Header(spec, history, secrets, hard)


def write_comment(played: GameTree) -> str:
    """The header as a line of a notation that has no place for it."""
    return f"# {json.dumps(write_header(played), ensure_ascii=False)}\n"


def has_comment(text: str) -> bool:
    return bool(_COMMENTED.search(text))


def read_comment(text: str) -> Header | None:
    stated = _COMMENTED.search(text)
    return read_header(parse_json(stated[1])) if stated else None


def is_plain_wordle(played: GameTree) -> bool:
    """Whether a tree says enough by itself, and so is written with no header, as other programs know it."""
    is_wordle = type(played.spec.scoring) is ByPlace and bool(played.spec.definition.words)
    return is_wordle and not (played.history or _needs_version_3(played.spec)) and has_every_candidate(played)


def infer_wordle(games: Sequence[Sequence[str]]) -> Header:
    """Wordle on the words that these games guess. The last of each is a secret."""
    guesses = dict.fromkeys(guess for game in games for guess in game)
    definition = define_words([game[-1] for game in games], guesses, ByPlace.name)
    return Header(make_spec(definition), inferred=True)


def _read_game(data: dict[str, Any]) -> GameSpec:
    spec = _read_table(data) if data.get("scoring") == Tabled.name else _read_codes(data)
    if (secrets := field(data, "secrets", list, optional=True)) is None:
        return spec
    return make_spec(define_secrets(spec.definition, spec.codebook.numbers(secrets), len(spec)))


def _read_table(data: dict[str, Any]) -> GameSpec:
    names, labels, columns = (field(data, name, list) for name in ("names", "labels", "columns"))
    check_size(len(names), len(columns))
    packed, unpacker = field(data, "cells", str), zlib.decompressobj()
    try:
        cells = unpacker.decompress(base64.b64decode(packed), len(names) * len(columns) + 1)
    except (ValueError, zlib.error):
        cells = b""
    if not unpacker.eof:
        raise StrategyFileError('its "cells" are damaged, or more than its table has')
    return make_spec(define_stored(names, labels, columns, cells))


def _read_codes(data: dict[str, Any]) -> GameSpec:
    pegs, symbols = field(data, "pegs", int), field(data, "symbols", list)
    scoring = field(data, "scoring", str)
    if (words := field(data, "words", list, optional=True)) is None:
        repeats, leading_zero, guess_repeats, bulls = (
            field(data, name, bool) for name in ("repeats", "leading_zero", "guess_repeats", "bulls_and_cows")
        )
        spec = make_spec(
            define_board(pegs, None, repeats, symbols, leading_zero, guess_repeats, scoring, bulls=bulls)
        )
    else:
        spec = make_spec(define_words(words, scoring=scoring, accents=field(data, "accents", bool)))
        letters = sorted({fold(str(symbol)) for symbol in symbols})  # older files list final forms too
        if spec.pegs != pegs or list(spec.definition.symbols) not in (symbols, letters):
            raise StrategyFileError('its "pegs" and "symbols" are not those of its "words"')
    return spec


def _with_weights(spec: GameSpec, weights: list[Any] | None) -> GameSpec:
    if weights is None:
        return spec
    are_whole = all(type(weight) is int and weight > 0 for weight in weights)
    if not (are_whole and len(weights) == spec.secret_count and sum(weights) < MAX_MASS):
        raise StrategyFileError(
            '"weights" must be a whole number above 0 for each secret, with a sum below 2⁴⁰'
        )
    return make_spec(with_masses(spec.definition, np.array(weights, np.int64)))


def parse_json(text: str) -> dict[str, object]:
    try:
        # The hook is Python code, so Ctrl-C is heard, and other threads run, while a large tree is parsed.
        return json.loads(text, object_hook=lambda node: node)  # type: ignore[no-any-return]  # read_header checks
    except RecursionError:
        raise StrategyFileError(TOO_DEEP) from None
    except ValueError as error:
        raise StrategyFileError(f"its JSON is cut off or malformed ({error})") from None


def field(data: dict[str, Any], name: str, kind: type, optional: bool = False) -> Any:
    value = data.get(name)
    if type(value) is kind or (optional and value is None):
        return value
    kinds = {int: "a whole number", bool: "true or false", list: "a list", dict: "an object", str: "text"}
    raise StrategyFileError(
        f'"{name}" must be {kinds[kind]}, not {quote(value)}' if name in data else f'"{name}" is missing'
    )


# The tree.


def write(played: GameTree) -> Iterator[str]:
    """A node a line, indented by its depth."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    spec, tree = played.spec, played.tree
    yield "{\n" + "".join(
        f"{encode(name)}: {encode(value)},\n" for name, value in write_header(played).items()
    )
    keys = list(map(encode, _keys(spec)))
    previous = -1
    for some in pieces(len(tree), 8):
        lines = []
        rows = tree[some]
        for guess, id_, depth in zip(
            spec.codebook.texts(rows[:, GUESS]),
            rows[:, FEEDBACK].tolist(),
            rows[:, DEPTH].tolist(),
            strict=True,
        ):
            joint = ', "next": {\n' if depth > previous else "}" * (2 * (previous - depth) + 1) + ",\n"
            lines.append(f"{joint}{' ' * depth}{keys[id_]}: " if depth else '"tree": ')
            lines.append(f'{{"guess": {encode(guess)}')
            previous = depth
        yield "".join(lines)
    yield "}" * (2 * previous + 1) + "\n}\n"


def read(text: str) -> tuple[Header, Sketch]:
    data = parse_json(text)
    header = read_header(data)
    ids = {key: id_ for id_, key in enumerate(_keys(header.spec)[:-1])}
    sketch = Sketch()
    pending = [(field(data, "tree", dict), -1, 0, 1)]
    while pending:
        node, parent, id_, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise StrategyFileError(TOO_DEEP)
        index = sketch.add(parent, id_, field(node, "guess", str))
        for key, child in (field(node, "next", dict, optional=True) or {}).items():
            if key not in ids or not isinstance(child, dict):
                raise StrategyFileError(
                    f"under the guess {quote(node['guess'])}, {quote(key)} must be feedback like "
                    f'"{_keys(header.spec)[0]}", other than the win, and lead to an object'
                )
            pending.append((child, index, ids[key], depth + 1))
    return header, sketch


def _keys(spec: GameSpec) -> list[str]:
    return list(map(spec.scoring.json_key, range(len(spec.scoring))))
