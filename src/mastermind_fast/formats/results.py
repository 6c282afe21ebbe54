"""Writing the games of many secrets, as CSV or as JSON lines."""

import csv
import io
import json
from collections.abc import Iterable, Iterator

import numpy as np

from ..model.numbering import Codes
from ..model.tree import GameTree

_FORMULA = ("=", "+", "-", "@")


def batch_text(played: GameTree, chunks: Iterable[Codes], as_json: bool) -> Iterator[str]:
    """The output for each chunk of secrets."""
    columns = ["secret", "guess_count", *(f"guess_{turn + 1}" for turn in range(played.worst))]
    header = "" if as_json else ",".join(columns) + "\n"
    for secrets in chunks:
        distinct, which = np.unique(secrets, return_inverse=True)
        guesses = played.play_many(distinct)[0]
        texts = played.spec.codebook.texts(guesses[guesses >= 0])
        ends = (guesses >= 0).sum(axis=1).cumsum().tolist()
        games = [texts[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        lines = _json_lines(games) if as_json else _csv_lines(games, played)
        yield header + "".join([lines[index] for index in which.tolist()])
        header = ""


def _json_lines(games: list[list[str]]) -> list[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return [encode({"secret": game[-1], "guess_count": len(game), "guesses": game}) + "\n" for game in games]


def _csv_lines(games: list[list[str]], played: GameTree) -> list[str]:
    if any(
        symbol.startswith(_FORMULA) for symbol in played.spec.definition.symbols
    ):  # a spreadsheet would run it
        games = [[f"'{text}" if text.startswith(_FORMULA) else text for text in game] for game in games]
    lines, blanks = io.StringIO(), [""] * played.worst
    csv.writer(lines, lineterminator="\n").writerows(
        [game[-1], len(game), *game, *blanks[len(game) :]] for game in games
    )
    return lines.getvalue().splitlines(keepends=True)
