"""A strategy as one web page that needs nothing else. It is written and never read."""

import base64
import hashlib
import json
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from ...games.game_tree import GameTree
from ...games.looks import colours_of, title
from ...games.spec import GameSpec
from ...tree import DEPTH, FEEDBACK, GUESS, SIZE, WINS
from ..header import has_every_candidate, keeps_to_hard_mode

_SCRIPTS = ("tree.js", "draw.js", "play.js", "figures.js", "trace.js", "outline.js")  # each uses those before
_WORD_GAMES = {"by-place": "Wordle", "total": "Jotto"}


def write(played: GameTree) -> Iterator[str]:
    style, script = _source("page.css"), "\n".join(map(_source, _SCRIPTS))
    data = json.dumps(_data(played), ensure_ascii=False, separators=(",", ":"))
    yield Template(_source("page.html")).substitute(
        name=_name(played.spec),
        title=escape(title(played.spec).removeprefix("Bulls and Cows, ")),
        policy=f"default-src 'none'; img-src data:; style-src {_seal(style)}; script-src {_seal(script)}",
        style=style,
        script=script,
        data=data.replace("<", "\\u003c"),  # so that no symbol can end the element
    )


def _source(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _seal(source: str) -> str:
    """The name by which the page's policy lets this source, and no other, run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _name(spec: GameSpec) -> str:
    if spec.definition.words:
        return _WORD_GAMES.get(spec.scoring.name, "Word Mastermind")
    return "Bulls and Cows" if spec.scoring.bulls else "Mastermind"


def _data(played: GameTree) -> dict[str, Any]:
    spec, tree, scoring = played.spec, played.tree, played.spec.scoring
    ids = {scoring.win, *np.unique(tree[1:, FEEDBACK]).tolist(), *(row.feedback for row in played.history)}
    has_colours = not (spec.definition.words or scoring.bulls)
    return {
        "pegs": spec.pegs,
        "symbols": spec.definition.symbols,
        "joiner": spec.codebook.alphabet.joiner,
        "colours": colours_of(spec.definition.symbols) if has_colours else None,
        "words": bool(spec.definition.words),
        "repeats": spec.definition.repeats,
        "scoring": scoring.name,
        "win": scoring.win,
        "feedbacks": {
            id_: {"value": scoring.feedbacks[id_], "short": scoring.short(id_), "spoken": scoring.spoken(id_)}
            for id_ in sorted(ids)
        },
        "history": [(spec.codebook.text(guess), id_) for guess, id_ in played.history],
        "listed": bool(spec.definition.words or spec.definition.secrets) or not has_every_candidate(played),
        "hard": keeps_to_hard_mode(played),
        "distribution": played.distribution,
        "total": played.total,
        "proven": played.proven,
        "lowerBound": played.lower_bound,
        "nodes": {
            "guess": spec.codebook.texts(tree[:, GUESS]),
            "feedback": tree[:, FEEDBACK].tolist(),
            "depth": tree[:, DEPTH].tolist(),
            "size": tree[:, SIZE].tolist(),
            "wins": tree[:, WINS].tolist(),
        },
    }
