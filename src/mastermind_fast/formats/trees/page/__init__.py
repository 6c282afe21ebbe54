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
from numpy.typing import NDArray

from ....candidates.batches import ids_by_tally
from ....model.alphabet import letters
from ....model.hard_mode import HARD_RULE
from ....model.scorings.scoring import Scoring
from ....model.scorings.tabled import Tabled
from ....model.spec import GameSpec
from ....model.tree import DEPTH, FEEDBACK, GUESS, SIZE, WINS, GameTree
from ...notation import colours_of, title
from ..json_tree import has_every_candidate, keeps_to_hard_mode

# Each script uses those before it.
_SCRIPTS = "codes", "positions", "draw", "play", "panels"

MAX_CODES = 100_000  # secrets, which the page scores at each turn; or words, which it must hold
MAX_CELLS = 1 << 22  # of a table, which it must hold to score a guess of the player's own


def write(played: GameTree) -> Iterator[str]:
    style, script = _source("page.css"), "\n".join(_source(f"{name}.js") for name in _SCRIPTS)
    data = json.dumps(_data(played), ensure_ascii=False, separators=(",", ":"))
    yield Template(_source("page.html")).substitute(
        name=escape(_name(played.spec)),
        title=escape(title(played.spec, with_scoring=False).removeprefix("Bulls and Cows, ")),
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
    if spec.definition.table:
        return "Guess the secret"
    if spec.definition.words:
        return spec.scoring.word_game
    return "Bulls and Cows" if spec.scoring.bulls else "Mastermind"


def _data(played: GameTree) -> dict[str, Any]:
    spec, tree, scoring = played.spec, played.tree, played.spec.scoring
    has_colours = not (spec.definition.listed or scoring.bulls)
    listed = bool(spec.definition.listed or spec.definition.secrets) or not has_every_candidate(played)
    refusal = _why_no_own_guess(played)
    return {
        "pegs": spec.pegs,
        "symbols": spec.definition.symbols,
        "joiner": spec.codebook.alphabet.joiner,
        "colours": colours_of(spec.definition.symbols) if has_colours else None,
        "words": bool(spec.definition.words),
        "names": bool(spec.definition.table),
        "accents": spec.definition.accents,
        "own": None if refusal else _for_own_guesses(played),
        "noOwn": refusal,
        "listed": listed,
        "repeats": _any_repeats(spec, played.secrets) if listed else spec.definition.repeats,
        "guessRepeats": _any_repeats(spec, tree[:, GUESS]),
        "leadingZero": spec.definition.leading_zero,
        "hard": keeps_to_hard_mode(played),
        "hardRule": HARD_RULE,
        "legend": scoring.legend,
        "marks": list(scoring.marks.items()) or None,
        "win": scoring.win,
        "feedbacks": _feedbacks(played, has_colours),
        "history": [(spec.codebook.text(guess), id_) for guess, id_ in played.history],
        "distribution": played.distribution,
        "masses": played.masses,
        "total": played.total,
        "average": f"{played.average:.4f}",  # JavaScript rounds a half the other way
        "proof": _proof(played),
        "nodes": {
            "guess": spec.codebook.texts(tree[:, GUESS]),
            "feedback": tree[:, FEEDBACK].tolist(),
            "depth": tree[:, DEPTH].tolist(),
            "size": tree[:, SIZE].tolist(),
            "wins": tree[:, WINS].tolist(),
            "weight": None
            if spec.weights is None
            else (spec.weight_of[tree[:, GUESS]] * tree[:, WINS]).tolist(),
        },
    }


def _why_no_own_guess(played: GameTree) -> str | None:
    """Why the page cannot go on after a guess of the player's own, if so."""
    spec, scoring = played.spec, played.spec.scoring
    if table := spec.definition.table:
        return (
            None
            if len(table.cells) <= MAX_CELLS
            else (
                f"This table is too large for the page to go on after a guess of your own: it has "
                f"{len(table.cells):,} cells, and the limit is {MAX_CELLS:,}. "
                "The command “mastermind assist” can."
            )
        )
    if not (scoring.counts_blacks or scoring.counts_only_colours or scoring.marks_each_place):
        return f"This page cannot work out the feedback of “{scoring.name}” for a guess of your own."
    if (size := len(spec.definition.words or played.secrets)) > MAX_CODES:
        return (
            f"This game is too large for the page to go on after a guess of your own: it has {size:,} "
            f"{'words' if spec.definition.words else 'secrets'}, and the limit is {MAX_CODES:,}. "
            "The command “mastermind assist” can."
        )
    return None


def _for_own_guesses(played: GameTree) -> dict[str, Any]:
    """All the codes, and how to score them."""
    spec, words = played.spec, played.spec.definition.words
    if table := spec.definition.table:
        columns, cells = np.frombuffer(table.columns, "<i8").tolist(), base64.b64encode(table.cells).decode()
        return {"codes": len(spec), "names": table.names, "columns": columns, "cells": cells}
    shown = sorted(set(letters("".join(words))) if words else spec.definition.symbols)
    return {
        "codes": len(spec),
        "words": words and " ".join(words),
        "repeats": spec.definition.codes_repeat,
        "barred": spec.definition.barred_leader,
        "colours": [(symbol, *spec.codebook.alphabet.read(symbol, 1)) for symbol in shown],
        "ids": None if spec.scoring.marks_each_place else ids_by_tally(spec.scoring).tolist(),
    }


def _any_repeats(spec: GameSpec, codes: NDArray[np.integer]) -> bool:
    pegs = np.sort(spec.codebook.planes(codes), axis=0)
    return bool((pegs[1:] == pegs[:-1]).any())


def _feedbacks(played: GameTree, has_colours: bool) -> dict[int, dict[str, Any]]:
    """By id, each feedback. Rows of marks are many, and the page spells them all from the first three."""
    scoring = played.spec.scoring
    links = _links(scoring)
    return {
        id_: {
            "short": scoring.short(id_),
            "spoken": scoring.spoken(id_),
            "link": links[id_],
            "keys": scoring.keys(id_) if has_colours else None,
        }
        for id_ in range(len(scoring.marks) if scoring.marks_each_place else len(scoring))
    }


def _links(scoring: Scoring) -> list[str]:
    """Each feedback in a link. Only letters and digits, of either case, get through every chat program."""
    if isinstance(scoring, Tabled):  # a label could pass for another kind of step, like "end"
        return list(map(str, range(len(scoring))))
    links = list(map(scoring.link, range(len(scoring))))
    safe = {link.upper() for link in links if link.isascii() and link.isalnum()}
    return links if len(safe) == len(links) else list(map(str, range(len(links))))


def _proof(played: GameTree) -> str:
    if played.claim:
        return played.claim
    if played.proven:
        return "Proven optimal, but its objective and limits are not recorded."
    if played.lower_bound is None:
        return "Not proven optimal."
    return (
        f"Not proven optimal. It has a lower bound of {played.lower_bound:,}, "
        "but its objective and limits are not recorded."
    )
