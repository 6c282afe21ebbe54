"""Flipping bits: turn one square grid into another by inverting integer rows and columns.

A move is a row's number, from "1", or a column's letter, from "a".
"""

import random
from collections.abc import Iterable
from string import ascii_lowercase

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import integer, integers
from .errors import MastermindError

__all__ = ["random_puzzle", "solve"]

MAX_SIZE = len(ascii_lowercase)

Grid = NDArray[np.int64]


def solve(start: ArrayLike, target: ArrayLike) -> list[str]:
    """The fewest moves that turn the grid `start` into `target`: rows, and then columns.

    Order does not matter and a repeat cancels, so a cell changes just if one of its row and column is
    flipped. Whether row 1 is flipped then decides all the rest, which leaves two answers to compare.

    >>> mm.flipbits.solve([[0, 0], [0, 0]], [[1, 0], [0, 1]])
    ['1', 'b']
    """
    before, after = _grid(start, "start"), _grid(target, "target")
    if before.shape != after.shape:
        raise MastermindError(f"start has {len(before)} rows, but target has {len(after)}")
    changes = before ^ after
    rows, columns = changes[:, 0], changes[0] ^ changes[0, 0]
    if (wrong := np.argwhere(changes != rows[:, None] ^ columns)).size:
        row, column = wrong[0]
        raise MastermindError(
            f"the target cannot be reached: rows 1 and {row + 1} and columns a and {ascii_lowercase[column]} "
            "meet in an odd number of cells to change, and every move changes an even number of them"
        )
    flipped = np.concatenate([rows, columns])
    flipped ^= flipped.sum() > len(changes)
    return [move for move, flip in zip(all_moves(len(changes)), flipped, strict=True) if flip]


def random_puzzle(size: int = 3, seed: int | None = None) -> tuple[Grid, Grid]:
    """A start of `size` rows and a different target that it can reach. A `seed` always gives the same pair.

    >>> mm.flipbits.solve(*mm.flipbits.random_puzzle(3, seed=1))
    ['2', 'a']
    """
    size = integer(size, "size", 1, MAX_SIZE)
    draw = random.Random(None if seed is None else integer(seed, "seed", 0)).random  # stable across Pythons
    target = np.array([[draw() < 0.5 for _ in range(size)] for _ in range(size)], np.int64)
    start = target
    while (start == target).all():
        start = flip(target, [move for move in all_moves(size) if draw() < 0.5])
    return start, target


def all_moves(size: int) -> list[str]:
    return [*map(str, range(1, size + 1)), *ascii_lowercase[:size]]


def flip(grid: Grid, moves: Iterable[str]) -> Grid:
    """A copy of `grid` after valid moves."""
    grid = grid.copy()
    for move in moves:
        line = grid[int(move) - 1] if move.isdigit() else grid[:, ascii_lowercase.index(move)]
        line ^= 1
    return grid


def _grid(cells: ArrayLike, name: str) -> Grid:
    try:
        cells = np.asarray(cells)
    except ValueError:
        raise MastermindError(f"{name} must be a square grid, but its rows differ in length") from None
    if cells.ndim != 2 or cells.shape[0] != cells.shape[1] or not 1 <= len(cells) <= MAX_SIZE:
        raise MastermindError(
            f"{name} must be a square grid of 1 to {MAX_SIZE} rows, not of shape {cells.shape}"
        )
    return integers(
        cells.astype(np.int64) if cells.dtype == np.bool_ else cells,
        f"the cells of {name}",
        0,
        1,
        MastermindError,
    )
