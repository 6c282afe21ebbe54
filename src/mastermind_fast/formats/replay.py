"""Holding a tree that was read from a file to all that the file says of it."""

from ..errors import ContradictionError, FaultyTreeError, plural
from ..model.alphabet import has_final_form
from ..model.hard_mode import check_hard, forbidden_nodes
from ..model.history import Row, describe, require_candidates
from ..model.replay import Replay, Sketch
from ..model.tree import FEEDBACK, GUESS, GameTree
from .header import Header


class InferredTree(GameTree):
    """A tree whose secrets were taken from its own file, so that nothing shows whether some are missing."""


def replay(header: Header, sketch: Sketch) -> GameTree:
    try:
        tree = Replay(header.spec, sketch).run(
            require_candidates(header.spec, header.history, header.secrets)
        )
    except (FaultyTreeError, ContradictionError) as fault:
        if not has_final_form("".join(header.spec.definition.words or ())):
            raise
        raise FaultyTreeError(
            f"{fault}. If it was made with Hebrew final forms scored as other letters, make it again"
        ) from None
    played = (InferredTree if header.inferred else GameTree)(header.spec, tree, header.history)
    if header.hard:
        check_hard_mode(played)
    return played


def check_hard_mode(played: GameTree) -> None:
    """Refuse a tree with a guess that hard mode forbids."""
    spec, tree = played.spec, played.tree
    check_hard(spec, True)
    if not len(forbidden := forbidden_nodes(played)):
        return
    node, rows = forbidden[0], list[Row]()
    while (parent := played.parents[node]) >= 0:
        rows.insert(0, Row(tree[parent, GUESS], tree[node, FEEDBACK]))
        node = parent
    others = f", and {plural(len(forbidden) - 1, 'other guess')} of the tree" * (len(forbidden) > 1)
    raise FaultyTreeError(
        f"after {describe(spec, [*played.history, *rows])}, hard mode forbids the guess "
        f"{spec.codebook.text(tree[forbidden[0], GUESS])}{others}"
    )
