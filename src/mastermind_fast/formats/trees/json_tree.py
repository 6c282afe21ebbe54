"""The project's own strategy format. See docs/formats.md."""

import json
from collections.abc import Iterator

from ...errors import StrategyFileError, quote
from ...model.numbering import pieces
from ...model.replay import Sketch
from ...model.spec import GameSpec
from ...model.tree import DEPTH, FEEDBACK, GUESS, GameTree
from .header import MAX_DEPTH, TOO_DEEP, Header, field, parse_json, read_header, write_header


def write(played: GameTree) -> Iterator[str]:
    """A node a line, indented by its depth."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    spec, tree = played.spec, played.tree
    yield "{\n" + "".join(
        f"{encode(name)}: {encode(value)},\n" for name, value in write_header(played).items()
    )
    keys = _keys(spec)
    previous = -1
    for some in pieces(len(tree), 8):
        lines = []
        rows = tree[some]
        for guess, id_, depth in zip(
            spec.codebook.texts(rows[:, GUESS]),
            rows[:, FEEDBACK].tolist(),
            rows[:, DEPTH].tolist(),
            strict=True,
        ):
            joint = ', "next": {\n' if depth > previous else "}" * (2 * (previous - depth) + 1) + ",\n"
            lines.append(f'{joint}{" " * depth}"{keys[id_]}": ' if depth else '"tree": ')
            lines.append(f'{{"guess": {encode(guess)}')
            previous = depth
        yield "".join(lines)
    yield "}" * (2 * previous + 1) + "\n}\n"


def read(text: str) -> tuple[Header, Sketch]:
    data = parse_json(text)
    header = read_header(data)
    ids = {key: id_ for id_, key in enumerate(_keys(header.spec)[:-1])}
    sketch = Sketch()
    pending = [(field(data, "tree", dict), -1, 0, 1)]
    while pending:
        node, parent, id_, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise StrategyFileError(TOO_DEEP)
        index = sketch.add(parent, id_, field(node, "guess", str))
        for key, child in (field(node, "next", dict, optional=True) or {}).items():
            if key not in ids or not isinstance(child, dict):
                raise StrategyFileError(
                    f"under the guess {quote(node['guess'])}, {quote(key)} must be feedback like "
                    f'"{next(iter(ids))}", other than the win, and lead to an object'
                )
            pending.append((child, index, ids[key], depth + 1))
    return header, sketch


def _keys(spec: GameSpec) -> list[str]:
    return list(map(spec.scoring.json_key, range(len(spec.scoring))))
