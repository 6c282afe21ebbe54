"""Knuth's notation for strategies. See docs/formats.md."""

import itertools
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from typing import NoReturn

from ...errors import FaultyTreeError, MastermindError, StrategyFileError, quote
from ...model.definition import DEFAULT_SYMBOLS, DIGITS, define_board
from ...model.replay import Sketch
from ...model.scorings.black_white import Feedback
from ...model.spec import GameSpec, make_spec
from ...model.tree import DEPTH, FEEDBACK, GUESS, SIZE, WINS, GameTree, parents
from .json_tree import MAX_DEPTH, TOO_DEEP, Header, read_comment, write_comment

_RESERVED = "():;,=#*"
_LETTERED_FROM = 20  # a part of the first guess with this many codes is written apart

_COMMENT = re.compile(r"#.*")
_NAME = re.compile(r"([A-Z]{1,4})\s*=")
_COUNT = re.compile(r"\s*(\d{1,12})\s*([A-Z]{1,4})?", re.ASCII)
_OPENING = re.compile(r"\s*\(([^():;,=]+)([:)])")
_MARK = re.compile(r"\s*([,;)])")


def _slots(spec: GameSpec) -> list[list[int]]:
    """The feedback ids in the notation's order: by black, and then from the most white to the least."""
    by_black = itertools.groupby(enumerate(spec.scoring.feedbacks), lambda pair: pair[1].black)
    return [[id_ for id_, _ in pairs][::-1] for _, pairs in by_black]


def _check_scoring(spec: GameSpec) -> None:
    if not isinstance(spec.scoring.feedbacks[0], Feedback):
        raise StrategyFileError(
            f"Knuth's notation cannot hold the scoring {spec.scoring.name}: use JSON or lines (.tree)"
        )


def check_writable(spec: GameSpec) -> None:
    _check_scoring(spec)
    if clashes := set(_RESERVED) & set("".join(spec.definition.symbols)):
        raise StrategyFileError(
            f"Knuth's notation cannot hold the symbol {quote(min(clashes))}: save as JSON"
        )


def write(played: GameTree) -> Iterator[str]:
    spec, tree = played.spec, played.tree
    check_writable(spec)
    texts, slots = spec.codebook.texts(tree[:, GUESS]), _slots(spec)
    codes, sizes, wins = (tree[:, column].tolist() for column in (GUESS, SIZE, WINS))
    children: dict[int, dict[int, int]] = {}
    for node, (parent, id_) in enumerate(
        zip(parents(tree[:, DEPTH]).tolist(), tree[:, FEEDBACK].tolist(), strict=True)
    ):
        children.setdefault(parent, {})[id_] = node
    names = (
        "".join(name)
        for length in (1, 2)
        for name in itertools.product(string.ascii_uppercase, repeat=length)
    )
    lettered = {node: next(names) for node in children.get(0, {}).values() if sizes[node] >= _LETTERED_FROM}

    def is_plain(node: int) -> bool:
        return all(child not in children for child in children.get(node, {}).values())

    def part(node: int) -> str:
        if node not in children:
            return "1"
        if sizes[node] == 2 and wins[node] and is_plain(node) and codes[node] < codes[node + 1]:
            return "2"
        return f"{sizes[node]}{lettered.get(node) or body(node)}"

    def body(node: int) -> str:
        if is_plain(node):
            return f"({texts[node]})"
        found = {id_: part(child) for id_, child in children[node].items()} | {slots[-1][0]: str(wins[node])}
        return f"({texts[node]}: {'; '.join(', '.join(found.get(id_, '0') for id_ in ids) for ids in slots)})"

    for head, node in [(sizes[0], 0), *((f"{name} = ", node) for node, name in lettered.items())]:
        yield re.sub(r"(.{66}.*?[,;]) ", "\\1\n    ", f"{head}{body(node)}") + "\n\n"
    yield write_comment(played)


def read(text: str, header: Header) -> Sketch:
    _check_scoring(header.spec)
    return _Parser(_COMMENT.sub("", text), header.spec).parse()


def headers(text: str, spec: GameSpec | None) -> Iterator[Header]:
    """What the file states, or else the `game`, or else each board that it may be for."""
    if stated := read_comment(text):
        yield stated
    else:
        yield from map(Header, [spec] if spec else _fitting_games(_COMMENT.sub("", text)))


def _fitting_games(text: str) -> Iterator[GameSpec]:
    """The usual boards that have as many codes as the file counts, and all the symbols that it guesses."""
    count = _COUNT.match(text)
    guesses = [match[1].strip().rstrip("x*").strip() for match in _OPENING.finditer(text)]
    if not (count and guesses):
        raise StrategyFileError(
            "it is neither our JSON, nor Knuth's notation, which starts like 1296(1122: ..., "
            "nor lines, which start like salet BBBBB1 courd BBBBB2 ..., nor games like salet,brond,aback"
        )
    used = set("".join(guesses).upper())
    found: list[GameSpec] = []
    for alphabet, repeats, leading_zero in itertools.product(
        (DEFAULT_SYMBOLS, DIGITS, string.ascii_uppercase), (True, False), (True, False)
    ):
        for symbols in itertools.accumulate(alphabet):
            with suppress(MastermindError):
                definition = define_board(len(guesses[0]), None, repeats, symbols, leading_zero)
                spec = make_spec(definition._replace(bulls=not repeats and symbols in (DIGITS, DIGITS[1:])))
                if len(spec) == int(count[1]) and used <= set(symbols) and spec not in found:
                    found.append(spec)
                    yield spec
    if found:
        return
    if text.count("(") != text.count(")"):
        raise StrategyFileError("its brackets do not match: the file may be cut off")
    raise StrategyFileError("cannot tell its board from its codes: give the game, or the board options")


class _Parser:
    def __init__(self, text: str, spec: GameSpec) -> None:
        self._text, self._spec, self._slots = text, spec, _slots(spec)
        self._at = 0
        self._sketch = Sketch()
        self._ends: dict[int, int] = {}  # where each piece of the text that was read starts and ends
        self._named: dict[str, re.Match[str]] = {}

    def parse(self) -> Sketch:
        for match in _NAME.finditer(self._text):
            if self._named.setdefault(match[1], match) is not match:
                self._fail(f"the subtree {match[1]} is there twice", match.start())
        starts = [0, *(match.start() for match in self._named.values())]
        if not self._part(-1, 0, 1):
            self._fail("expected a tree with at least one code", 0)
        self._ends[0] = self._at
        for name, match in self._named.items():
            self._fail(f"nothing leads to the subtree {name}", match.start())
        for start, following in zip(starts, [*starts[1:], len(self._text)], strict=True):
            if rest := self._text[self._ends[start] : following].lstrip().rstrip(". \t\n"):
                self._fail(f"unexpected {quote(rest, 20)}", self._text.index(rest, self._ends[start]))
        return self._sketch

    def _part(self, parent: int, id_: int, depth: int) -> int:
        """Read a count and whatever tree goes with it. Return the count."""
        digits, name = self._expect(_COUNT, "a count").groups()
        size = int(digits)
        if name:
            if name not in self._named:
                self._fail(f"the subtree {name} is missing, or is used twice; the file may be cut off")
            match, back = self._named.pop(name), self._at
            self._at = match.end()
            self._body(parent, id_, size, depth)
            self._ends[match.start()], self._at = self._at, back
        elif size > 2 or _OPENING.match(self._text, self._at):
            self._body(parent, id_, size, depth)
        elif size:
            self._sketch.add(parent, id_, None, size, unsaid=1)
        return size

    def _body(self, parent: int, id_: int, size: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise StrategyFileError(TOO_DEEP)
        guess, mark = (group.strip() for group in self._expect(_OPENING, "a guess in brackets").groups())
        if mark == ")":
            marked = guess.endswith("x") and self._spells_code(guess[:-1]) and not self._spells_code(guess)
            pairs = marked or guess.endswith("*")
            self._sketch.add(parent, id_, guess[:-1] if pairs else guess, size, unsaid=1 + pairs)
            return
        node, start, total = self._sketch.add(parent, id_, guess, size), self._at, 0
        for black, ids in enumerate(self._slots[:-1]):
            if black == self._spec.pegs - 1 and re.match(r"\s*0\s*,", self._text[self._at : self._at + 80]):
                self._at = self._text.index(",", self._at) + 1  # Knuth's slot for the impossible feedback
            for slot in ids:
                total += self._part(node, slot, depth + 1)
                self._expect_mark(";" if slot == ids[-1] else ",")
        total += int(self._expect(_COUNT, "0 or 1 for the win")[1])
        self._expect_mark(")")
        if total != size:
            where = f"under the guess {quote(guess)} on line {self._line(start)}"
            raise FaultyTreeError(f"the tree is faulty: {where}, the parts add up to {total:,}, not {size:,}")

    def _spells_code(self, text: str) -> bool:
        with suppress(MastermindError):
            return bool(self._spec.codebook.alphabet.read(text, self._spec.pegs))
        return False

    def _expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        if not (match := pattern.match(self._text, self._at)):
            rest = self._text[self._at : self._at + 200].strip()
            self._fail(f"expected {what}, not {quote(rest, 20)}" if rest else "the file is cut off")
        self._at = match.end()
        return match

    def _expect_mark(self, mark: str) -> None:
        if (found := self._expect(_MARK, repr(mark))[1]) != mark:
            self._fail(
                f"expected {mark!r}, not {found!r}: a guess has a part for each feedback of this board"
            )

    def _line(self, at: int) -> int:
        return self._text.count("\n", 0, at) + 1

    def _fail(self, message: str, at: int | None = None) -> NoReturn:
        raise StrategyFileError(f"line {self._line(self._at if at is None else at)}: {message}")
