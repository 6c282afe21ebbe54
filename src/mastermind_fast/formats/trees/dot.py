"""Graphviz's DOT, for drawing a strategy. It is written and never read."""

import math
from collections.abc import Iterator

import numpy as np

from ...errors import plural
from ...model.numbering import pieces
from ...model.tree import DEPTH, FEEDBACK, GUESS, SIZE, WINS, GameTree
from .json_tree import FORMAT

_VERSION = 1
_ROWS = 20  # the most boxes that stand in one column of a cut picture, and still read well on a page
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def write(played: GameTree) -> Iterator[str]:
    """A box for each guess, with its candidates. A guess that can win there has a double border."""
    spec, tree = played.spec, played.tree
    answers = [spec.scoring.short(id_).translate(_ESCAPES) for id_ in range(len(spec.scoring))]
    yield f"// {FORMAT} {_VERSION}\n"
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


def write_top(played: GameTree, depth: int) -> Iterator[str]:
    """The first `depth` guesses, sized for A4 or Letter. A dashed box is where the tree goes on."""
    spec, tree = played.spec, played.tree
    nodes = np.flatnonzero(tree[:, DEPTH] < depth)
    ends = np.append(tree[nodes[1:], DEPTH] <= tree[nodes[:-1], DEPTH], True)  # no child is drawn
    columns = math.ceil(math.sqrt(ends.sum() / 4)) if ends.sum() > _ROWS else 1
    yield f"// {FORMAT} {_VERSION}\n"
    yield "digraph strategy {\n"
    yield '  rankdir=LR; size="7.5,10"; nodesep=0.08; ranksep=0.3; outputorder=edgesfirst;\n'
    yield "  node [shape=box, fontname=monospace, fillcolor=white];\n  edge [color=gray55, arrowhead=none];\n"
    for node, guess, end, place in zip(
        nodes.tolist(), spec.codebook.texts(tree[nodes, GUESS]), ends, ends.cumsum() - 1, strict=True
    ):
        row = tree[node].tolist()
        label = (f"{spec.scoring.short(row[FEEDBACK])}: " * bool(node) + guess).translate(_ESCAPES)
        label += f"\\n{plural(row[SIZE], 'code')}" * (row[SIZE] > 1)
        style = "filled,dashed" if end and row[SIZE] > row[WINS] else "filled"
        yield f'  {node} [label="{label}", peripheries={1 + row[WINS]}, style="{style}"];\n'
        if node:  # many ends are dealt out to several columns, or the picture would be a ribbon
            yield f"  {played.parents[node]} -> {node} [minlen={1 + end * (place % columns)}];\n"
    yield "}\n"
