"""A decision tree as one flat int32 array: a row for each node, in preorder, children by feedback id."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Tree: TypeAlias = NDArray[np.int32]

GUESS = 0  # the code played here
FEEDBACK = 1  # the id of the feedback that led here; meaningless at the root
DEPTH = 2  # the guesses played before this one
SIZE = 3  # the candidates here
WINS = 4  # 1 if the guess is one of them
COLUMNS = 5


def graft(guess: int, depth: int, size: int, branches: dict[int, Tree]) -> Tree:
    """The tree that plays `guess` and goes on with `branches`, which are one level deeper already."""
    wins = size - sum(int(branch[0, SIZE]) for branch in branches.values())
    ids = sorted(branches)
    tree = np.concatenate([np.array([[guess, 0, depth, size, wins]], np.int32), *map(branches.get, ids)])
    tree[np.flatnonzero(tree[:, DEPTH] == depth + 1), FEEDBACK] = ids
    return tree


def subtrees(tree: Tree) -> dict[int, Tree]:
    """The inverse of `graft`: the branches of the root, as views."""
    starts = np.flatnonzero(tree[:, DEPTH] == tree[0, DEPTH] + 1)
    return {int(branch[0, FEEDBACK]): branch for branch in np.split(tree, starts)[1:]}


def parents(depths: NDArray[np.int32]) -> NDArray[np.int64]:
    """The parent of each node, given the depths in preorder. The root's is -1."""
    found = np.full(len(depths), -1)
    above = np.zeros(1, np.int64)
    for depth in range(1, int(depths.max()) + 1):
        level = np.flatnonzero(depths == depth)
        found[level] = above[np.searchsorted(above, level) - 1]
        above = level
    return found


def distribution(tree: Tree) -> tuple[int, ...]:
    """How many secrets are found with the first guess, the second, and so on."""
    return tuple(np.bincount(tree[:, DEPTH], tree[:, WINS]).astype(np.int64).tolist())
