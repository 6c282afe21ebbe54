"""Writing a tree in preorder, from a stack of pending positions.

A pending position is a row of four: its start and stop among the candidates, feedback id and depth.
"""

from ..jit.decorators import generic, inline
from ..model.tree import DEPTH, FEEDBACK, GUESS, SIZE, WINS
from .arrays import CodeList, GameTables, Int, Ints, Scratch
from .split import split


@inline
def push_position(pending: Ints, count: int, start: int, stop: int, feedback: int, depth: int) -> int:
    """Stack a position, unless it is empty. Return the new count."""
    pending[count, 0], pending[count, 1], pending[count, 2], pending[count, 3] = start, stop, feedback, depth
    return count + (stop > start)


@inline
def push_parts(
    tables: GameTables, starts: CodeList, offset: int, depth: int, pending: Ints, count: int
) -> int:
    """Stack the parts of a split, but for the win, so that the lowest feedback id comes off first."""
    for id_ in range(tables.feedbacks - 2, -1, -1):
        count = push_position(pending, count, offset + starts[id_], offset + starts[id_ + 1], id_, depth)
    return count


@generic
def push_split(
    tables: GameTables,
    guess: int,
    members: CodeList,
    offset: int,
    depth: int,
    pending: Ints,
    count: int,
    scratch: Scratch,
) -> tuple[int, Int]:
    """Split the candidates that start at `offset`, and stack the parts. Return the count, and 1 for a win."""
    split(tables, guess, members, scratch.starts, scratch)
    wins = len(members) - scratch.starts[tables.feedbacks - 1]
    return push_parts(tables, scratch.starts, offset, depth, pending, count), wins


@inline
def write_node(tree: Ints, row: int, guess: int, feedback: int, depth: int, size: int, wins: int) -> None:
    tree[row, GUESS], tree[row, FEEDBACK], tree[row, DEPTH] = guess, feedback, depth
    tree[row, SIZE], tree[row, WINS] = size, wins


@inline
def position_at(pending: Ints, row: int) -> tuple[int, int, int, int]:
    return pending[row, 0], pending[row, 1], pending[row, 2], pending[row, 3]
