"""Reading trees back from a checkpoint. Each is replayed, so that a stored tree is never taken on trust."""

from contextlib import suppress

import numpy as np

from ..errors import FaultyTreeError
from ..model.game_tree import GameTree
from ..model.hard_mode import forbidden_nodes
from ..model.problem import Position, Problem
from ..model.replay import Replay, Sketch
from ..model.tree import COLUMNS, DEPTH, FEEDBACK, GUESS, SIZE, WINS, Tree, parents
from .checkpoint import Checkpoint, RecordKind


def stored_tree(saved: Checkpoint, name: str, problem: Problem, position: Position) -> Tree | None:
    if (values := saved.get(RecordKind.TREE, name)) is None:
        return None
    tree = values[: len(values) // COLUMNS * COLUMNS].reshape(-1, COLUMNS)
    if not (
        _is_tree(tree, problem, position)
        and _is_allowed(tree, problem)
        and _finds(tree, problem, position)
        and _keeps_hard_mode(tree, problem, position)
    ):
        raise saved.damaged("a tree in it fails on replay")
    return tree


def stored_guess(saved: Checkpoint, name: str, problem: Problem, position: Position) -> int | None:
    if (values := saved.get(RecordKind.GUESS, name)) is None:
        return None
    if len(values) and 0 <= (guess := int(values[GUESS])) < len(problem.spec):
        is_useful = max(map(len, position.split(problem.spec, guess)), default=0) < len(position)
        if is_useful and (not (problem.consistent or problem.hard) or guess in problem.allowed(position)):
            return guess
    raise saved.damaged("a guess in it is not allowed")


def _is_tree(tree: Tree, problem: Problem, position: Position) -> bool:
    """Whether these rows are in preorder, start at `position`, and hold codes of the game."""
    depths = tree[:, DEPTH]
    return bool(
        len(tree)
        and (depths[0], tree[0, FEEDBACK]) == (len(position.rows), position.feedback)
        and ((depths[1:] > depths[0]) & (depths[1:] <= depths[:-1] + 1)).all()
        and ((tree[:, GUESS] >= 0) & (tree[:, GUESS] < len(problem.spec))).all()
        and ((tree[:, FEEDBACK] >= 0) & (tree[:, FEEDBACK] < problem.spec.scoring.win)).all()
    )


def _is_allowed(tree: Tree, problem: Problem) -> bool:
    forced = (tree[:, DEPTH] < len(problem.opening)) & (tree[:, SIZE] > 1)
    opening = np.array(problem.opening, np.int64)[tree[forced, DEPTH]]
    return bool(
        (tree[forced, GUESS] == opening).all() and (not problem.consistent or tree[~forced, WINS].all())
    )


def _keeps_hard_mode(tree: Tree, problem: Problem, position: Position) -> bool:
    played = GameTree(problem.spec, tree, problem.history + position.rows)
    return not problem.hard or bool((tree[forbidden_nodes(played), DEPTH] < len(problem.opening)).all())


def _finds(tree: Tree, problem: Problem, position: Position) -> bool:
    """Whether the candidates make this very tree of its guesses."""
    own = tree.copy()
    own[:, DEPTH] -= tree[0, DEPTH]
    own[0, FEEDBACK] = 0
    guesses, feedbacks, depths, sizes, _ = own.T.astype(np.int64)
    sketch = Sketch(parents(depths).tolist(), feedbacks.tolist(), [], sizes.tolist(), [0] * len(own))
    with suppress(FaultyTreeError):
        secrets = position.members.astype(np.int64)
        return np.array_equal(Replay(problem.spec, sketch, guesses).run(secrets), own)
    return False
