"""Saving and loading strategies, in whichever format."""

import re
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ... import checks
from ...checker.reading import MAGIC
from ...errors import (
    ContradictionError,
    FaultyTreeError,
    MastermindError,
    StrategyFileError,
    TooLargeError,
    plural,
    quote,
)
from ...model.alphabet import has_final_form
from ...model.hard_mode import check_hard, forbidden_nodes
from ...model.history import Row, describe, narrow, require_candidates
from ...model.replay import Replay, Sketch
from ...model.spec import GameSpec
from ...model.tree import FEEDBACK, GUESS, GameTree
from ..files import FileTooLargeError, Source, check_target, is_program, name_of, reading, writing
from . import dot, json_tree, knuth, leaderboard, lines, page
from .json_tree import MAX_DEPTH, TOO_DEEP, Header, has_comment


def replay(header: Header, sketch: Sketch) -> GameTree:
    """Hold a tree that was read from a file to all that the file says of it."""
    try:
        tree = Replay(header.spec, sketch).run(
            require_candidates(header.spec, header.history, header.secrets)
        )
    except (FaultyTreeError, ContradictionError) as fault:
        if not has_final_form("".join(header.spec.definition.words or ())):
            raise
        raise FaultyTreeError(
            f"{fault}. If it was made with Hebrew final forms scored as other letters, make it again"
        ) from None
    played = GameTree(header.spec, tree, header.history, inferred=header.inferred)
    if header.hard:
        check_hard_mode(played)
    return played


def check_hard_mode(played: GameTree) -> None:
    """Refuse a tree with a guess that hard mode forbids."""
    spec, tree = played.spec, played.tree
    check_hard(spec, True)
    if not len(forbidden := forbidden_nodes(played)):
        return
    node, rows = forbidden[0], list[Row]()
    while (parent := played.parents[node]) >= 0:
        rows.insert(0, Row(tree[parent, GUESS], tree[node, FEEDBACK]))
        node = parent
    others = f", and {plural(len(forbidden) - 1, 'other guess')} of the tree" * (len(forbidden) > 1)
    raise FaultyTreeError(
        f"after {describe(spec, [*played.history, *rows])}, hard mode forbids the guess "
        f"{spec.codebook.text(tree[forbidden[0], GUESS])}{others}"
    )


MAX_BYTES = 1 << 28

READABLE = ("json", "knuth", "lines", "leaderboard")
_WRITERS = {
    "json": json_tree.write,
    "knuth": knuth.write,
    "lines": lines.write,
    "leaderboard": leaderboard.write,
    "dot": dot.write,
    "html": page.write,
}
FORMATS = tuple(_WRITERS)
_SUFFIXES = {
    ".json": "json",
    ".txt": "knuth",
    ".tree": "lines",
    ".games": "leaderboard",
    ".dot": "dot",
    ".gv": "dot",
    ".html": "html",
}
_TOO_LARGE = f"a strategy file may have {MAX_BYTES >> 20} MiB at most"


def check_save(spec: GameSpec, path: Source, format: str | None, depth: int | None = None) -> str:
    """The format to write. Whatever can be refused before there is a tree is refused here."""
    check_target(path, StrategyFileError)
    if format is None and (format := _SUFFIXES.get(Path(path).suffix.lower())) is None:
        raise StrategyFileError(
            f"cannot tell a format from {name_of(path, 'output')}: "
            f"end it with {', '.join(_SUFFIXES)}, or name one"
        )
    if not isinstance(format, str) or format not in _WRITERS:
        raise StrategyFileError(f"there is no format {quote(format)}: choose from {', '.join(_WRITERS)}")
    if depth is not None:
        checks.integer(depth, "depth", 1)
        if format != "dot":
            raise StrategyFileError(f"depth cuts only a DOT picture: the format {format} holds a whole tree")
    if spec.definition.table and format in ("knuth", "lines", "leaderboard"):
        raise StrategyFileError(f"the format {format} cannot hold a game from a table: save as JSON")
    if format == "knuth":
        knuth.check_writable(spec)
    if format == "lines":
        lines.check_writable(spec)
    if format == "leaderboard":
        leaderboard.check_writable(spec)
    return format


def save(played: GameTree, path: Source, format: str | None, depth: int | None = None) -> None:
    """Write a strategy, unless the file would be too large for `load`, or for a browser."""
    format = check_save(played.spec, path, format, depth)
    if played.worst > MAX_DEPTH and format in READABLE:
        raise StrategyFileError(f"cannot write {name_of(path, 'output')}: {TOO_DEEP}")
    texts = _WRITERS[format](played) if depth is None else dot.write_top(played, depth)
    with writing(path, StrategyFileError) as stream:
        size = 0
        for text in texts:
            size += stream.write(text.encode())
            if size > MAX_BYTES and format != "dot":
                raise FileTooLargeError(
                    f"cannot write {name_of(path, 'output')}: {_TOO_LARGE}; save its branches apart"
                )


def load(path: Source, spec: GameSpec | None = None) -> GameTree:
    """Read a tree in any format that can be read, and replay it. `spec` is the game that it must be for."""
    with reading(path, StrategyFileError) as stream:
        if path != "-" and Path(path).stat().st_size > MAX_BYTES:
            raise FileTooLargeError(f"{name_of(path)}: {_TOO_LARGE}")
        text = stream.read(MAX_BYTES + 1)
    try:
        return parse(text, spec)
    except MastermindError as error:
        kind = FileTooLargeError if isinstance(error, TooLargeError) else StrategyFileError
        raise (type(error) if isinstance(error, StrategyFileError) else kind)(
            f"{name_of(path)}: {error}"
        ) from None


def is_certificate(path: Source) -> bool:
    """A pipe other than standard input is not looked at, since that would use up its start."""
    if path == "-":
        return sys.stdin.buffer.peek().startswith(MAGIC)  # type: ignore[union-attr,no-any-return]
    with suppress(OSError, ValueError):  # `load` will say why
        if Path(path).is_file():
            with Path(path).open("rb") as stream:
                return stream.read(len(MAGIC)) == MAGIC
    return False


def parse(text: str, spec: GameSpec | None = None) -> GameTree:
    if len(text) > MAX_BYTES:
        raise TooLargeError(_TOO_LARGE)
    start = text[:1000].lstrip()
    if not start:
        raise StrategyFileError("the file is empty")
    if start.startswith(MAGIC.decode()):
        raise StrategyFileError("this is a certificate: give the file to `verify` or `check_certificate`")
    if re.match(r"(//.*\s+)*digraph", start):
        raise StrategyFileError("a DOT file is only a picture: load the JSON or Knuth's notation instead")
    if start[:14].lower() == "<!doctype html":
        raise StrategyFileError("a web page is only for a browser: load the JSON instead")
    if spec is not None and spec.definition.table and start[0] != "{":
        raise StrategyFileError("a strategy for a game from a table is saved as JSON, and this file is not")
    if lines.recognises(text):
        return _replay_for(spec, *lines.read(text, spec))
    if is_program(text) and not has_comment(text):
        raise StrategyFileError(f"this is a program, and no strategy: the formats are {', '.join(READABLE)}")
    if start[0] in "{[/":
        return _replay_for(spec, *json_tree.read(text))
    if leaderboard.recognises(text):
        return _replay_for(spec, *leaderboard.read(text, spec))
    errors = []
    for header in knuth.headers(text, spec):  # boards may be of one size: only the replay tells them apart
        try:
            return _replay_for(spec, header, knuth.read(text, header))
        except StrategyFileError as error:
            errors.append(error)
    # A tree that was found faulty had guesses that suit its board.
    raise next((error for error in errors if isinstance(error, FaultyTreeError)), errors[0])


def _replay_for(spec: GameSpec | None, header: Header, sketch: Sketch) -> GameTree:
    """The games may differ in how the secrets are said: by the game's own list, or as a part of a game.

    One of them may lack the other's weights.
    """
    if spec is None or spec == header.spec:
        return replay(header, sketch)
    ours, theirs = spec.definition, header.spec.definition
    refusal = f"it holds a strategy for {header.spec!r}, not for {spec!r}"
    same_secrets = ours._replace(weights=None).facts() == theirs._replace(weights=None).facts()
    if not (same_secrets or ((ours.secrets or theirs.secrets) and ours.has_codes_of(theirs))):
        raise StrategyFileError(refusal)
    if ours.weights and theirs.weights:
        raise StrategyFileError("it holds a strategy for other weights")
    played, texts = replay(header, sketch), spec.codebook.texts
    for stranger in texts(played.secrets[~spec.is_secret(played.secrets)][:1]):
        raise StrategyFileError(f"{refusal}, where {quote(stranger)} is no secret")
    if ours.secrets is None:
        return replace(played, spec=spec) if ours.weights else played
    for lost in texts(np.setdiff1d(narrow(spec, played.history), played.secrets)[:1]):
        raise StrategyFileError(f"{refusal}: it never finds the secret {quote(lost)}")
    return played if theirs.weights else replace(played, spec=spec)
