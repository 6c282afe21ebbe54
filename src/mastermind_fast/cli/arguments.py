"""Turning options into the library's arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import InvalidCodeError, plural, quote
from ..formats.inputs import accepts, read_code, read_turn
from ..game import Game, spec_of
from ..model.history import as_history
from ..model.spec import GameSpec
from .board import BoardOptions
from .terminal import tell


def read_opening(game: Game, texts: Sequence[str]) -> list[str]:
    """Each text is a code, or several with commas or spaces between them."""

    opening = []
    for text in texts:
        parts = text.replace(",", " ").split()
        listed = len(parts) > 1 and all(accepts(read_code, spec_of(game), part) for part in parts)
        opening += [read_code(spec_of(game), part, guessed=True) for part in (parts if listed else [text])]
    return list(map(spec_of(game).codebook.text, opening))


def tree_arguments(
    game: Game, board: BoardOptions, opening: Sequence[str], history: Sequence[str], **others: Any
) -> dict[str, Any]:
    """`--secrets` and the `tree` options, as keyword arguments of `solve` and `optimal`."""

    chosen = board.read_secrets(game)
    board.check_columns()
    if chosen is not None and len(chosen) < spec_of(game).secret_count:
        tell(
            f"The solver knows the {plural(len(chosen), 'secret')} of --secrets, and rules out the other "
            "codes. To test it on secrets that it does not know, give them to `batch` as its FILE."
        )
    rows = as_history(spec_of(game), (read_turn(spec_of(game), text) for text in history))
    return {"opening": read_opening(game, opening), "history": rows, "secrets": chosen, **others}


def read_secret(spec: GameSpec, text: str) -> int:
    code = read_code(spec, text)
    if not spec.is_secret(spec.codebook.array([code]))[0]:
        raise InvalidCodeError(f"{quote(text)} may be guessed, but is no secret of the game")
    return code
