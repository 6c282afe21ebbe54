"""Turning options into the library's arguments."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..game import Game


def read_opening(game: Game, texts: Sequence[str]) -> list[str]:
    """Each text is a code, or several with commas or spaces between them."""
    from ..formats.inputs import accepts, read_code

    opening = []
    for text in texts:
        parts = text.replace(",", " ").split()
        listed = len(parts) > 1 and all(accepts(read_code, game, part) for part in parts)
        opening += [read_code(game, part) for part in (parts if listed else [text])]
    return game.decode(opening)


def tree_arguments(
    game: Game, opening: Sequence[str], history: Sequence[str], secrets: str | None, **others: Any
) -> dict[str, Any]:
    """The `tree` options as keyword arguments of `solve` and `optimal`."""
    import numpy as np

    from ..formats.inputs import read_secrets, read_turn
    from ..history import as_history

    chosen = None
    if secrets is not None:
        chosen = functools.reduce(np.union1d, read_secrets(secrets, game), np.empty(0, np.int64))
    rows = as_history(game, (read_turn(game, text) for text in history))
    return {"opening": read_opening(game, opening), "history": rows, "secrets": chosen, **others}
