"""A game a line: as the Wordle leaderboard has them, or as CSV or JSON lines. See docs/formats.md."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

import numpy as np

from ...errors import FaultyTreeError, InvalidCodeError, StrategyFileError, quote
from ...model.alphabet import letters
from ...model.numbering import Codes, pieces
from ...model.replay import Sketch
from ...model.spec import GameSpec
from ...model.tree import GameTree
from ..files import Source, writing
from . import lines
from .json_tree import (
    MAX_DEPTH,
    TOO_DEEP,
    Header,
    has_comment,
    infer_wordle,
    is_plain_wordle,
    read_comment,
    write_comment,
)

_FORMULA = ("=", "+", "-", "@")  # a spreadsheet would run a cell that starts so


def check_writable(spec: GameSpec) -> None:
    """A bracket would pass for Knuth's notation, and a colour named like B1 for lines."""
    for symbol in spec.definition.symbols:
        if set(symbol) & set(',#("') or lines.recognises(f"{symbol} {symbol}"):
            raise StrategyFileError(
                f"the leaderboard format cannot hold the symbol {quote(symbol)}: save as JSON"
            )


def write(played: GameTree) -> Iterator[str]:
    spec, secrets = played.spec, played.secrets
    if not (is_plain_wordle(played) and len(secrets) > 1 and _is_word("".join(spec.definition.symbols))):
        yield write_comment(played)  # first, so that a file cut short cannot pass for a smaller game
    for some in pieces(len(secrets), 8):
        yield "".join(",".join(game) + "\n" for game in _games_of(played, secrets[some]))


def _games_of(played: GameTree, secrets: Codes) -> list[list[str]]:
    guesses = played.play_many(secrets)[0]
    texts = iter(played.spec.codebook.texts(guesses[guesses >= 0]))
    return [list(islice(texts, turns)) for turns in (guesses >= 0).sum(axis=1).tolist()]


def save_games(played: GameTree, path: Source, arrays: Iterable[Codes], as_json: bool) -> None:
    """The header waits for the first rows, so that a bad first array prints nothing."""
    columns = ["secret", "guess_count", *(f"guess_{turn + 1}" for turn in range(played.worst))]
    header = "" if as_json else ",".join(columns) + "\n"
    with writing(path) as stream:
        for secrets in (array.ravel()[some] for array in arrays for some in pieces(array.size, 8)):
            distinct, which = np.unique(secrets, return_inverse=True)
            games = _games_of(played, distinct)
            rows = _json_rows(games) if as_json else _csv_rows(games, played)
            stream.write((header + "".join([rows[index] for index in which.tolist()])).encode())
            header = ""
        stream.write(header.encode())


def _json_rows(games: list[list[str]]) -> list[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return [encode({"secret": game[-1], "guess_count": len(game), "guesses": game}) + "\n" for game in games]


def _csv_rows(games: list[list[str]], played: GameTree) -> list[str]:
    if played.spec.definition.table or any(
        one.startswith(_FORMULA) for one in played.spec.definition.symbols
    ):
        games = [[f"'{text}" if text.startswith(_FORMULA) else text for text in game] for game in games]
    rows, blanks = io.StringIO(), [""] * played.worst
    csv.writer(rows, lineterminator="\n").writerows(
        [game[-1], len(game), *game, *blanks[len(game) :]] for game in games
    )
    return rows.getvalue().splitlines(keepends=True)


def recognises(text: str) -> bool:
    """The first game may be the opener alone."""
    start = "".join(line[1].partition("#")[0] for line in islice(lines.DATA_LINE.finditer(text), 2))
    return bool(start) and "(" not in start and ("," in start or has_comment(text))


def read(text: str, spec: GameSpec | None) -> tuple[Header, Sketch]:
    """The game is what the file states, or else `spec`, or else Wordle with the words of the file."""
    games = {}
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.partition("#")[0].strip().rstrip(", "):
            games[number] = [guess.strip(' \t"') for guess in line.split(",", MAX_DEPTH)]
            if len(games[number]) > MAX_DEPTH:
                raise StrategyFileError(f"line {number}: {TOO_DEEP}")
    if not games:
        raise StrategyFileError("it has commas, but no games")
    header = read_comment(text) or (Header(spec) if spec else _infer(games))
    return header, _sketch(games, header.spec)


def _is_word(text: str) -> bool:
    return not re.search(r"[\d\s{\[/]", text)


def _infer(games: dict[int, list[str]]) -> Header:
    opener = next(iter(games.values()))[0]
    if not _is_word(opener):
        raise StrategyFileError("cannot tell its game from its lines: give the game, or the board options")
    for number, guesses in games.items():
        for guess in (guess for guess in guesses if len(letters(guess)) != len(letters(opener))):
            raise StrategyFileError(
                f"line {number}: expected a guess like {quote(opener)}, not {quote(guess)}"
            )
    return infer_wordle(list(games.values()))


def _sketch(games: dict[int, list[str]], spec: GameSpec) -> Sketch:
    """The file has no feedback, so each guess is scored against the last of its line."""
    sketch, nodes, wins = Sketch(), dict[tuple[int, int], tuple[int, int]](), set[int]()
    number_of = cache(spec.codebook.number)
    for number, guesses in games.items():
        try:
            codes = list(map(number_of, guesses))
        except InvalidCodeError as error:
            raise StrategyFileError(f"line {number}: {error}") from None
        if codes[-1] in codes[:-1]:
            raise StrategyFileError(f"line {number}: the game goes on after the win")
        node, ids = -1, [0, *spec.score_pairs(np.array(codes), np.array(codes[-1:])).tolist()]
        for guess, code, id_ in zip(guesses, codes, ids, strict=False):
            if (node, id_) not in nodes:
                nodes[node, id_] = sketch.add(node, id_, guess), code
            node, known = nodes[node, id_]
            if code != known:
                raise FaultyTreeError(
                    f"the tree is faulty: line {number} guesses {quote(guess)} where an earlier line with "
                    f"the same {spec.scoring.name} feedback guesses {quote(sketch.guesses[node])}"
                )
        wins.add(node)
    sketch.wins = wins
    return sketch
