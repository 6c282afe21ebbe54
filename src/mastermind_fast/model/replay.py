"""Playing every secret through a tree that was stored. Nothing in it is trusted."""

from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from ..errors import FaultyTreeError, InvalidCodeError, StrategyFileError, plural
from .history import Row, describe
from .numbering import Codes, pieces
from .spec import GameSpec
from .tree import COLUMNS, DEPTH, FEEDBACK, GUESS, SIZE, WINS, Tree


@dataclass
class Sketch:
    """A tree as a file has it, parents before children. Knuth's notation leaves the smallest nodes unsaid."""

    parents: list[int] = field(default_factory=list)
    feedbacks: list[int] = field(default_factory=list)
    guesses: list[str | None] = field(default_factory=list)  # None: the lowest candidate
    sizes: list[int] = field(default_factory=list)  # the candidates that the file claims, or -1
    unsaid: list[int] = field(default_factory=list)  # the largest part that may have no node
    wins: set[int] | None = None  # the nodes whose guess is said to win, if the file says

    def add(self, parent: int, feedback: int, guess: str | None, size: int = -1, unsaid: int = 0) -> int:
        self.parents.append(parent)
        self.feedbacks.append(feedback)
        self.guesses.append(guess)
        self.sizes.append(size)
        self.unsaid.append(unsaid)
        return len(self.parents) - 1


class Replay:
    """Moves all the secrets down a sketch together, a level at a time. `codes` may stand for its guesses."""

    def __init__(self, spec: GameSpec, sketch: Sketch, codes: Codes | None = None) -> None:
        self._spec, self._sketch = spec, sketch
        self._ids = len(self._spec.scoring.feedbacks)
        # Each array by written node has one more entry, at -1, for the nodes that are left unsaid.
        self._guesses = np.append(self._encode() if codes is None else codes, -1)
        self._sizes, self._unsaid = np.array([*sketch.sizes, -1]), np.array([*sketch.unsaid, 1])
        self._keys = np.array(sketch.parents) * self._ids + sketch.feedbacks
        self._by_key = np.argsort(self._keys)
        self._levels: list[Tree] = []
        self._parents: list[NDArray[np.int64]] = []  # by level: each node's place in the level above

    def run(self, secrets: Codes) -> Tree:
        """The tree that they make of it, or FaultyTreeError."""
        at = np.zeros(len(secrets), np.int64)  # each secret's place in the level
        written, parents, feedbacks = np.zeros((3, 1), np.int64)
        lowest, sizes = secrets[:1], np.array([len(secrets)])
        reached, winning = np.zeros((2, len(self._guesses)), np.bool_)
        while len(secrets):
            level = np.zeros((len(written), COLUMNS), np.int32)
            level[:, GUESS] = np.where(self._guesses[written] < 0, lowest, self._guesses[written])
            level[:, FEEDBACK], level[:, DEPTH], level[:, SIZE] = feedbacks, len(self._levels), sizes
            self._levels.append(level)
            self._parents.append(parents)
            reached[written] = True
            self._check_sizes(self._sizes[written], sizes)

            guesses = level[at, GUESS]
            won = guesses == secrets
            level[at[won], WINS] = winning[written[at[won]]] = 1
            secrets, at, guesses = secrets[~won], at[~won], guesses[~won]
            keys = at * self._ids
            for some in pieces(len(keys)):
                keys[some] += self._spec.score_pairs(guesses[some], secrets[some])
            keys, first, at, sizes = np.unique(
                keys, return_index=True, return_inverse=True, return_counts=True
            )
            (parents, feedbacks), lowest = np.divmod(keys, self._ids), secrets[first]
            above, written = written[parents], self._find(written[parents], feedbacks)
            for lost in np.flatnonzero((written < 0) & (sizes > self._unsaid[above]))[:1]:
                self._report_lost(
                    parents[lost], feedbacks[lost], secrets[at == lost], self._unsaid[above[lost]]
                )
        self._check_reached(reached[:-1])
        self._check_wins(winning[:-1])
        return self._preorder()

    def _encode(self) -> Codes:
        texts = self._sketch.guesses
        codes = self._spec.codebook.clean_numbers([text or "" for text in texts])
        for node in np.flatnonzero(codes < 0).tolist():
            try:
                codes[node] = -1 if texts[node] is None else self._spec.codebook.number(texts[node])
            except InvalidCodeError as error:
                self._guesses = codes
                raise StrategyFileError(f"{self._written_path(node)}, {error}") from None
        return codes

    def _find(self, parents: NDArray[np.int64], feedbacks: NDArray[np.int64]) -> NDArray[np.int64]:
        """The written children, or -1."""
        keys = parents * self._ids + feedbacks
        nodes = self._by_key.take(np.searchsorted(self._keys, keys, sorter=self._by_key), mode="clip")
        return np.where((self._keys[nodes] == keys) & (parents >= 0), nodes, -1)

    def _preorder(self) -> Tree:
        spans = [np.ones(len(level), np.int64) for level in self._levels]  # the nodes of each subtree
        for depth in range(len(spans) - 1, 0, -1):
            np.add.at(spans[depth - 1], self._parents[depth], spans[depth])
        tree = np.empty((spans[0][0], COLUMNS), np.int32)
        rows = np.array([-1])
        for level, parents, span in zip(self._levels, self._parents, spans, strict=True):
            before = span.cumsum() - span
            rows = rows[parents] + 1 + before - before[np.searchsorted(parents, parents)]
            tree[rows] = level
        return tree

    def _check_sizes(self, claimed: NDArray[np.int64], sizes: NDArray[np.int64]) -> None:
        for place in np.flatnonzero((claimed >= 0) & (claimed != sizes))[:1]:
            self._fault(
                self._path(place),
                f"the file counts {plural(int(claimed[place]), 'code')}, not {sizes[place]:,}",
            )

    def _check_reached(self, reached: NDArray[np.bool_]) -> None:
        for node in np.flatnonzero(~reached)[:1]:
            self._fault(self._written_path(node), "the tree goes on, but no secret gets there")

    def _check_wins(self, winning: NDArray[np.bool_]) -> None:
        if self._sketch.wins is None:
            return
        for node in sorted(self._sketch.wins ^ set(np.flatnonzero(winning).tolist()))[:1]:
            guess = self._spec.codebook.text(self._guesses[node])
            fault = (
                "can win, but no line ends there" if winning[node] else "is said to win, but is no candidate"
            )
            self._fault(self._written_path(node), f"the guess {guess} {fault}")

    def _report_lost(self, place: int, feedback: int, secrets: Codes, allowed: int) -> NoReturn:
        guess = self._spec.codebook.text(self._levels[-1][place, GUESS])
        answer = self._spec.scoring.short(feedback)
        codes = self._spec.codebook.some(secrets)
        fault = "does not separate its codes as the file says" if allowed else "has no branch for a feedback"
        self._fault(self._path(place), f"the guess {guess} {fault}: {answer} leaves {codes}")

    def _fault(self, where: str, what: str) -> NoReturn:
        raise FaultyTreeError(f"the tree is faulty: {where}, {what}")

    def _path(self, place: int) -> str:
        """The way to a node of the last level."""
        rows = []
        for depth in range(len(self._levels) - 1, 0, -1):
            feedback, place = self._levels[depth][place, FEEDBACK], self._parents[depth][place]
            rows.append(Row(self._levels[depth - 1][place, GUESS], feedback))
        return self._after(rows[::-1])

    def _written_path(self, node: int) -> str:
        rows = []
        while (parent := self._sketch.parents[node]) >= 0:
            rows.append(Row(self._guesses[parent], self._sketch.feedbacks[node]))
            node = parent
        return self._after(rows[::-1])

    def _after(self, rows: list[Row]) -> str:
        return f"after {describe(self._spec, rows)}" if rows else "at the first guess"
