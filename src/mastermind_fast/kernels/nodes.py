"""Writing a tree in preorder, from a stack of pending positions.

A pending position is a row of four: its start and stop among the candidates, feedback id and depth.
"""

from ..tree import DEPTH, FEEDBACK, GUESS, SIZE, WINS
from .arrays import CodeList, GameTables, Ints
from .jit import inline


@inline
def push_parts(
    tables: GameTables, starts: CodeList, offset: int, depth: int, pending: Ints, count: int
) -> int:
    """Stack the parts of a split, but for the win, so that the lowest feedback id comes off first."""
    for id_ in range(tables.feedbacks - 2, -1, -1):
        pending[count, 0], pending[count, 1] = offset + starts[id_], offset + starts[id_ + 1]
        pending[count, 2], pending[count, 3] = id_, depth
        count += starts[id_ + 1] > starts[id_]
    return count


@inline
def write_node(tree: Ints, row: int, guess: int, feedback: int, depth: int, size: int, wins: int) -> None:
    tree[row, GUESS], tree[row, FEEDBACK], tree[row, DEPTH] = guess, feedback, depth
    tree[row, SIZE], tree[row, WINS] = size, wins


@inline
def position_at(pending: Ints, row: int) -> tuple[int, int, int, int]:
    return pending[row, 0], pending[row, 1], pending[row, 2], pending[row, 3]
