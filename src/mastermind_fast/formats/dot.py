"""Graphviz's DOT, for drawing a strategy. It is written and never read."""

from collections.abc import Iterator

from ..errors import plural
from ..games.game_tree import GameTree
from ..games.numbering import pieces
from ..tree import FEEDBACK, GUESS, SIZE, WINS
from .header import FORMAT, VERSION

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def write(played: GameTree) -> Iterator[str]:
    """A box for each guess, with its candidates. A guess that can win there has a double border."""
    spec, tree = played.spec, played.tree
    answers = [spec.scoring.short(id_) for id_ in range(len(spec.scoring))]
    yield f"// {FORMAT} {VERSION}\n"
    yield "digraph strategy {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n"
    for some in pieces(len(tree), 8):
        lines = []
        nodes = zip(
            spec.codebook.texts(tree[some, GUESS]),
            tree[some].tolist(),
            played.parents[some].tolist(),
            strict=True,
        )
        for node, (guess, row, parent) in enumerate(nodes, some.start):
            label = guess.translate(_ESCAPES) + (f"\\n{plural(row[SIZE], 'code')}" if row[SIZE] > 1 else "")
            lines.append(f'  {node} [label="{label}", peripheries={1 + row[WINS]}];\n')
            if parent >= 0:
                lines.append(f'  {parent} -> {node} [label="{answers[row[FEEDBACK]]}"];\n')
        yield "".join(lines)
    yield "}\n"
