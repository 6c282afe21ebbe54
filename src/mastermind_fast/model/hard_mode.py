"""Wordle's hard mode."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..errors import MastermindError
from .history import Row, is_won
from .spec import GameSpec
from .tree import DEPTH, GUESS, WINS, GameTree, parents

HARD_RULE = (
    "each guess keeps every G in its place, and has each symbol at least as often as any one earlier row "
    "marked it G or Y"
)


def check_hard(spec: GameSpec, hard: object) -> bool:
    if checks.flag(hard, "hard") and not spec.scoring.has_hard_mode:
        raise MastermindError(f"hard mode needs the scoring by-place (wordle), not {spec.scoring.name}")
    return bool(hard)


def keeps_hints(
    spec: GameSpec, guesses: NDArray[Any], earlier: NDArray[Any], secrets: NDArray[Any]
) -> NDArray[np.bool_]:
    """Whether `guesses` may follow the `earlier` ones. Any candidate tells what those were answered.

    The three are flat arrays of code numbers, and broadcast.
    """
    new, old, hidden = map(spec.codebook.planes, (guesses, earlier, secrets))
    allowed: NDArray[np.bool_] = ((old != hidden) | (new == old)).all(axis=0)
    for colour in old:
        now, before, there = ((side == colour).sum(axis=0, dtype=np.uint8) for side in (new, old, hidden))
        allowed &= now >= np.minimum(before, there)
    return allowed


def check_hints(spec: GameSpec, guess: int, earlier: list[int], secret: int) -> None:
    """Refuse a guess that may not follow the `earlier` ones, and say which hint it drops."""
    names = spec.definition.symbols
    new, hidden, *rows = spec.codebook.planes(np.array([guess, secret, *earlier])).T.tolist()
    for old in rows:
        for place, colour in enumerate(old):
            if colour == hidden[place] != new[place]:
                raise MastermindError(f"in hard mode, place {place + 1} must keep its {names[colour]}")
            if new.count(colour) < (needed := min(old.count(colour), hidden.count(colour))):
                times = f" {needed} times" * (needed > 1)
                raise MastermindError(f"in hard mode, the guess must use {names[colour]}{times}")


def check_hints_across(spec: GameSpec, guess: int, boards: Iterable[tuple[Sequence[Row], int]]) -> None:
    """Refuse a guess that keeps the hints of no open board. Each board has its rows and its secret."""
    faults = []
    for board, (rows, secret) in enumerate(boards, 1):
        if not is_won(spec, rows):
            try:
                return check_hints(spec, guess, [row.guess for row in rows], secret)
            except MastermindError as error:
                faults.append(f"on board {board}, {error}")
    raise MastermindError(f"the guess must keep the hints of an open board: {faults[0]}")


def forbidden_nodes(played: GameTree) -> NDArray[np.intp]:
    """The nodes of a sound tree whose guess hard mode forbids, in preorder."""
    spec, tree = played.spec, played.tree
    guesses, above = tree[:, GUESS], parents(tree[:, DEPTH] - tree[0, DEPTH])
    wins = np.flatnonzero(tree[:, WINS])
    secrets = guesses[wins[np.searchsorted(wins, np.arange(len(tree)))]]  # the first one below each node
    allowed, earlier = np.ones(len(tree), np.bool_), above
    for row in played.history:
        allowed &= keeps_hints(spec, guesses, np.array([row.guess]), secrets)
    while (earlier >= 0).any():
        allowed &= (earlier < 0) | keeps_hints(spec, guesses, guesses[earlier], secrets)
        earlier = np.where(earlier < 0, -1, above[earlier])
    return np.flatnonzero(~allowed)
