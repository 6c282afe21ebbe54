"""Turning options into the library's arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..formats.inputs import accepts, read_code, read_secret_set, read_turn
from ..game import Game, spec_of
from ..games.history import as_history


def read_opening(game: Game, texts: Sequence[str]) -> list[str]:
    """Each text is a code, or several with commas or spaces between them."""

    opening = []
    for text in texts:
        parts = text.replace(",", " ").split()
        listed = len(parts) > 1 and all(accepts(read_code, spec_of(game), part) for part in parts)
        opening += [read_code(spec_of(game), part) for part in (parts if listed else [text])]
    return game.decode(opening)


def tree_arguments(
    game: Game, secrets: str | None, opening: Sequence[str], history: Sequence[str], **others: Any
) -> dict[str, Any]:
    """`--secrets` and the `tree` options, as keyword arguments of `solve` and `optimal`."""

    chosen = None if secrets is None else read_secret_set(secrets, spec_of(game))
    rows = as_history(spec_of(game), (read_turn(spec_of(game), text) for text in history))
    return {"opening": read_opening(game, opening), "history": rows, "secrets": chosen, **others}
