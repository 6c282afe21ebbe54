"""The notation of published Wordle trees: a line for each secret. See docs/formats.md."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, NoReturn

from ...errors import MastermindError, StrategyFileError, quote
from ...model.replay import Sketch
from ...model.spec import GameSpec
from ...model.tree import FEEDBACK, GUESS, WINS, GameTree
from .json_tree import MAX_DEPTH, TOO_DEEP, Header, infer_wordle, is_plain_wordle, read_comment, write_comment

_ANSWER = re.compile(r"(?:([BYG]+)|(\w+):)([1-9]\d{0,8})", re.ASCII | re.IGNORECASE)
DATA_LINE = re.compile(r"^[^\S\n]*([^#\s].*)", re.MULTILINE)
_COMMA = ","  # stands between named colours, since a space ends a guess


class _Turn(NamedTuple):
    guess: str
    answer: str


def check_writable(spec: GameSpec) -> None:
    shorts = map(spec.scoring.short, range(len(spec.scoring)))
    if not (spec.scoring.marks or all(_ANSWER.fullmatch(f"{short}:1") for short in shorts)):
        raise StrategyFileError(f"the lines notation cannot hold the scoring {spec.scoring.name}: use JSON")
    reserved = "#" + _COMMA if spec.codebook.alphabet.joiner else "#"
    if clashes := set(reserved) & set("".join(spec.definition.symbols)):
        raise StrategyFileError(
            f"the lines notation cannot hold the symbol {quote(min(clashes))}: save as JSON"
        )


def write(played: GameTree) -> Iterator[str]:
    spec, tree = played.spec, played.tree
    shorts = map(spec.scoring.short, range(len(spec.scoring)))
    answers = [short.replace("-", "B") if spec.scoring.marks else f"{short}:" for short in shorts]
    guesses = [text.replace(" ", _COMMA) for text in spec.codebook.texts(tree[:, GUESS])]
    branches = [[(answers[-1], -1)] * wins for wins in tree[:, WINS].tolist()]
    for node, (parent, id_) in enumerate(zip(played.parents[1:], tree[1:, FEEDBACK], strict=True), 1):
        branches[parent].append((answers[id_], node))

    def lines(node: int, turn: int, start: str) -> Iterator[str]:
        start += f"{guesses[node]} "
        for answer, child in sorted(branches[node]):
            if child < 0:
                yield f"{start}{answer}{turn}\n"
            else:
                yield from lines(child, turn + 1, f"{start}{answer}{turn} ")
            start = " " * len(start)

    if not is_plain_wordle(played):
        yield write_comment(played)  # first, so that a file cut short cannot pass for a smaller game
    yield from lines(0, 1, "")


def recognises(text: str) -> bool:
    cells = line[1].split(None, 2) if (line := DATA_LINE.search(text)) else []
    return len(cells) > 1 and bool(_ANSWER.fullmatch(cells[1]))


def read(text: str, spec: GameSpec | None) -> tuple[Header, Sketch]:
    """The game is what the file states, or else `spec`, or else Wordle with the words of the file."""
    games = dict(_games(text))
    header = read_comment(text) or (Header(spec) if spec else _infer(list(games.values())))
    return header, _sketch(games, header.spec)


def _games(text: str) -> Iterator[tuple[int, list[_Turn]]]:
    """Each line's number and turns, blanks filled in. The turn numbers say how, and not the columns."""
    turns: list[_Turn] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (cells := line.partition(" #")[0].split()) or cells[0].startswith("#"):
            continue
        guesses = [""] * (len(cells) % 2) + cells[len(cells) % 2 :: 2]
        for place, (guess, cell) in enumerate(zip(guesses, cells[1 - len(cells) % 2 :: 2], strict=True)):
            if not (match := _ANSWER.fullmatch(cell)):
                _fail(
                    number,
                    f"expected feedback and its turn, like BYBBG1, not {quote(cell)}; it may be cut off",
                )
            if (before := int(match[3]) - 1) >= MAX_DEPTH:
                _fail(number, TOO_DEEP)
            if before > len(turns) - (not guess) or (place and before < len(turns)):
                _fail(number, f"{quote(cell)} does not follow from the turn before it")
            turns = [*turns[:before], _Turn(guess or turns[before].guess, match[1] or match[2])]
        yield number, turns


def _infer(games: list[list[_Turn]]) -> Header:
    if not games[0][0].answer.isalpha():
        raise StrategyFileError("cannot tell its game from its lines: give the game, or the board options")
    return infer_wordle([[turn.guess for turn in turns] for turns in games])


def _sketch(games: dict[int, list[_Turn]], spec: GameSpec) -> Sketch:
    sketch, nodes, wins = Sketch(), dict[tuple[int, int], int](), set[int]()
    read_answer = cache(spec.scoring.read)
    for number, turns in games.items():
        node, id_ = -1, 0
        for guess, answer in turns:
            if id_ == spec.scoring.win:
                _fail(number, "the game goes on after the win")
            if (node, id_) not in nodes:
                nodes[node, id_] = sketch.add(node, id_, guess)
            node = nodes[node, id_]
            if (known := sketch.guesses[node]) != guess and not _same_code(spec, str(known), guess):
                _fail(number, f"it guesses {quote(guess)} where an earlier line guesses {quote(known)}")
            if not spec.scoring.marks and set(answer.upper()) <= set("BYG"):
                _fail(number, f"{quote(answer)} needs the scoring by-place (wordle), not {spec.scoring.name}")
            try:
                id_ = read_answer(answer)
            except MastermindError as error:
                _fail(number, str(error))
        if id_ != spec.scoring.win:
            _fail(number, "it ends before the win; the file may be cut off")
        wins.add(node)
    sketch.wins = wins
    return sketch


def _same_code(spec: GameSpec, one: str, other: str) -> bool:
    return spec.codebook.number(one) == spec.codebook.number(other)


def _fail(line: int, message: str) -> NoReturn:
    raise StrategyFileError(f"line {line}: {message}")
