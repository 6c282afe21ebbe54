"""The claims of a certificate in the making, and its finished pieces."""

from __future__ import annotations

import itertools
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from ..checker import games, reading
from ..checker.positions import FLOOR, add, new_sets
from ..checker.proof import Demands
from ..checker.reading import NEVER, Array, Question
from ..checker.rules import Workspace
from ..model.spec import MAX_ORDERS
from ..runtime.checkpoint import Checkpoint, RecordKind
from ..runtime.stop import Stop
from . import claims
from .claims import CODE_BITS, PART, Moves
from .positions import (
    COUNT,
    FACTS,
    FIRST,
    GUESS,
    IS_RAISED,
    PARENT,
    PERMUTATIONS,
    RAISED,
    ClaimTable,
    Full,
    Symmetry,
    find_rows,
)

# Finished pieces of a certificate, and keeping them in a checkpoint.

STAMP = 1  # on stored claims. Raise it if the checker's rules change.


class Line(NamedTuple):
    """A position, by the guesses that lead to it from the root and its first candidate."""

    guesses: tuple[int, ...] = ()
    witness: int = 0

    def then(self, guess: int, witness: int) -> Line:
        return Line((*self.guesses, guess), int(witness))

    def claims(self) -> Array:
        """The rows that name it in a certificate, the root's first."""
        steps = [(parent, guess, self.witness, 0, 0) for parent, guess in enumerate(self.guesses)]
        return np.array([(-1, 0, 0, 0, 0), *steps], np.int64)


class Claims(NamedTuple):
    """Some claims, as a certificate has them."""

    claims: Array
    permutations: Array


class Step(NamedTuple):
    """A finished task: at a position, each of these guesses costs `floor` or more."""

    line: Line
    guesses: Array
    floor: int
    is_attained: bool  # by one of them
    batch: Claims  # the claims that this leans on, but for those of earlier steps


def joined(batches: list[Claims]) -> Claims:
    """The root comes once for each, with the parent -1."""
    claims, lengths = np.concatenate([batch.claims for batch in batches]), [len(it.claims) for it in batches]
    firsts = np.cumsum(lengths) - lengths
    claims[:, 0] += np.repeat(firsts, lengths)
    claims[firsts, 0] = -1
    return Claims(claims, np.concatenate([batch.permutations for batch in batches]))


def spans(firsts: Array, counts: Array) -> Array:
    """So many numbers from each of `firsts` on."""
    return np.asarray(np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum()))


class Steps:
    """The tasks that are finished, in this run or in an earlier one with the same checkpoint."""

    def __init__(self, saved: Checkpoint, width: int) -> None:
        self.batches: list[Claims] = []
        self.claims = 0  # in those, with any that rose counted again
        self._saved, self._by_line = saved, defaultdict[Line, list[Step]](list)
        for number in itertools.count():
            if (words := saved.get(RecordKind.CLAIMS, f"{STAMP} {number}")) is None:
                break
            self._note(_unpacked(words.astype("<i4").view("<i8"), width))

    def add(self, step: Step) -> None:
        if self._saved:
            self._saved.put(RecordKind.CLAIMS, f"{STAMP} {len(self.batches)}", _packed(step).view("<i4"))
            self._saved.commit()
        self._note(step)

    def left_to_try(self, line: Line, guesses: Array, goal: int) -> tuple[Array, int]:
        """The guesses that may still get below the lower of `goal` and the least cost so far; and that."""
        steps = self._by_line[line]
        least = min(goal, min((step.floor for step in steps if step.is_attained), default=NEVER))
        done = [step.guesses for step in steps if step.floor >= least]
        return guesses[~np.isin(guesses, np.concatenate(done))] if done else guesses, least

    def _note(self, step: Step) -> None:
        self._by_line[step.line].append(step)
        self.batches.append(step.batch)
        self.claims += int(np.count_nonzero(step.batch.claims[:, 3]))


def _packed(step: Step) -> Array:
    arrays = [np.array(step.line.guesses), step.guesses, *(array.ravel() for array in step.batch)]
    head = [step.line.witness, step.floor, step.is_attained, *np.cumsum(list(map(len, arrays)))[:-1]]
    return np.concatenate([head, *arrays], dtype="<i8", casting="unsafe")


def _unpacked(numbers: Array, width: int) -> Step:
    witness, floor, is_attained, *ends = numbers[:6].tolist()
    path, guesses, claims, permutations = np.split(numbers[6:].astype(np.int64), ends)
    batch = Claims(claims.reshape(-1, 5), permutations.astype(np.uint8).reshape(-1, width))
    return Step(Line(tuple(path.tolist()), witness), guesses, floor, bool(is_attained), batch)


# The claims of a certificate in the making. Each thread has its own table, and hands over what it proves.

FIRST_CAPACITY = 1 << 15  # positions; a table that is full doubles

Result = TypeVar("Result")


class OpenGuesses(NamedTuple):
    """The guesses that the checker will try at a position, the most promising first."""

    guesses: Array
    most: int
    permutations: Array  # which stand in for the rest


class Part(NamedTuple):
    line: Line
    size: int
    mass: int
    floor: int


class ThreadState(threading.local):
    table: ClaimTable | None = None
    symmetry: Symmetry
    space: Workspace


class ClaimTables:
    def __init__(self, question: Question, demands: Demands) -> None:
        self._question, self._layout, self._root = question, demands.layout, demands.root
        self._game, self._own = demands.layout.game, ThreadState()

    def list_moves(self, line: Line, goal: int, stop: Stop) -> OpenGuesses:
        def work(table: ClaimTable, row: int) -> OpenGuesses:
            moves = claims.list_moves(self._game, table, row, goal, 0, self._own.symmetry, self._own.space)
            permutations = table.permutations[table.facts[row, FIRST] :][: table.facts[row, COUNT]]
            guesses = table.stack[: moves.end]
            claims.rank_moves(self._game, table, row, guesses, self._own.space.unscanned)
            guesses = np.sort(guesses) % (1 << CODE_BITS)
            return OpenGuesses(guesses, moves.most, permutations.copy())

        return self._at(line, work, stop)

    def open_parts(self, line: Line, guess: int, most: int, goal: int, stop: Stop) -> tuple[int, list[Part]]:
        """A floor after a guess. If it is below `goal`, the parts that may cost more than their floors."""

        def work(table: ClaimTable, row: int) -> tuple[int, list[Part]]:
            total, end = claims.bound_guess(self._game, table, row, guess, most, goal, self._own.space)
            starts, members = table.claims.starts, table.claims.members
            return total, [
                Part(
                    line.then(guess, members[starts[part]]), int(starts[part + 1] - starts[part]), mass, floor
                )
                for part, floor, mass in table.stack[:end].reshape(-1, PART).tolist()
            ]

        return self._at(line, work, stop)

    def prove(self, line: Line, moves: OpenGuesses, lower: int, goal: int, stop: Stop) -> tuple[int, Claims]:
        """As `claims.prove`, with the claims that this thread has not handed over yet."""

        def work(table: ClaimTable, row: int) -> tuple[int, Claims]:
            own, given = self._own, Moves(0, len(moves.guesses), moves.most)
            table.stack[: given.end] = moves.guesses
            floor = claims.prove(self._game, table, row, given, lower, goal, own.symmetry, own.space)
            return floor, _hand_over(table)

        return self._at(line, work, stop)

    def merge(self, batches: list[Claims]) -> tuple[int, Array, Array]:
        """Each position once, with its highest bound: the candidates in all, the rows and permutations."""
        rows, permutations = joined(batches)
        table, numbers = self._new_table(), np.empty(len(rows), np.int64)
        table, _ = _retried(
            table, lambda it: find_rows(self._game, it, rows, numbers, self._root.members.copy())
        )
        order = np.lexsort((-rows[:, 3], numbers))
        best = order[np.unique(numbers[order], return_index=True)[1]]
        merged, firsts = rows[best], rows[:, 4].cumsum() - rows[:, 4]
        merged[:, :3] = _names(table, np.arange(len(best)))
        return int(table.claims.starts[len(best)]), merged, permutations[spans(firsts[best], merged[:, 4])]

    def _at(self, line: Line, work: Callable[[ClaimTable, int], Result], stop: Stop) -> Result:
        """Work on a position in this thread's table."""
        own, path = self._own, line.claims()
        if own.table is None:
            own.symmetry, own.space = self._new_symmetry(), games.new_workspace(self._layout, stop.flag)
            own.table = self._new_table()

        def from_the_root(table: ClaimTable) -> Result:
            rows = np.empty(len(path), np.int64)
            find_rows(self._game, table, path, rows, own.space.parts[0])
            return work(table, int(rows[-1]))

        own.table, result = _retried(own.table, from_the_root)
        return result

    def _new_table(self) -> ClaimTable:
        question, game, size = self._question, self._game, len(self._game.secrets)
        ranks = np.arange(1, size + 1)
        later = (
            2 + np.log2(ranks) / 4 if game.is_total else 1 + ranks
        )  # of the last guess, a large part pays most
        table = ClaimTable(
            claims=new_sets(FIRST_CAPACITY, size + 64 * FIRST_CAPACITY, min(size**2, 1 << 21)),
            facts=np.zeros((FIRST_CAPACITY, FACTS), np.int64),
            permutations=np.empty((4 * FIRST_CAPACITY, question.pegs + len(question.symbols)), np.uint8),
            raised=np.empty(FIRST_CAPACITY, np.int64),
            used=np.zeros(2, np.int64),
            stack=np.empty(8 * (len(game.codes) + PART * game.feedbacks), np.int64),
            strain=np.asarray(64 * np.concatenate([[0, 1], later]), np.int64),
            largest_first=question.objective == "worst",  # one part that cannot keep the cap refutes a guess
        )
        table.facts[add(table.claims, self._root, 0), FIRST] = -1
        return table

    def _new_symmetry(self) -> Symmetry:
        question, fixed = self._question, int(not self._question.leading_zero)
        orders = ((*range(fixed), *rest) for rest in itertools.permutations(range(fixed, question.pegs)))
        count = 0 if question.words or question.hard else MAX_ORDERS
        return Symmetry(
            twins=games.new_twins(self._layout),
            orders=np.array(list(itertools.islice(orders, count)), np.uint8).reshape(-1, question.pegs),
            movable=self._layout.groups.movable,
            history=np.array([guess for guess, _ in question.history], np.int64),
            masses=np.empty(len(question.symbols), np.int64),
            covered=np.empty(question.pegs, np.int64),
        )


def _names(table: ClaimTable, rows: Array) -> Array:
    """The parent, the guess and the witness of each."""
    witnesses = table.claims.members[table.claims.starts[rows]]
    return np.column_stack([table.facts[rows, PARENT], table.facts[rows, GUESS], witnesses])


def _hand_over(table: ClaimTable) -> Claims:
    """The claims that have risen, and the positions on the way to them."""
    rows = np.union1d(table.raised[: table.used[RAISED]], [0])
    while len(more := np.union1d(rows, table.facts[rows, PARENT])) > len(rows):
        rows = more
    is_raised = table.facts[rows, IS_RAISED]
    counts = table.facts[rows, COUNT] * is_raised
    batch = np.column_stack([_names(table, rows), table.claims.facts[rows, FLOOR] * is_raised, counts])
    batch[:, 0] = rows.searchsorted(batch[:, 0])
    table.facts[rows, IS_RAISED] = table.used[RAISED] = 0
    return Claims(batch, table.permutations[spans(table.facts[rows, FIRST], counts)])


def _retried(table: ClaimTable, work: Callable[[ClaimTable], Result]) -> tuple[ClaimTable, Result]:
    """What a full table has proved stays true."""
    while True:
        try:
            return table, work(table)
        except Full:
            table = _doubled(table)


def _doubled(table: ClaimTable) -> ClaimTable:
    def double(owner: object, name: str, filled: int) -> Array:
        array = getattr(owner, name)
        longer = np.empty((2 * len(array), *array.shape[1:]), array.dtype)
        longer[:filled] = array[:filled]
        return longer

    sets = table.claims
    rows, members = int(sets.filled[0]), int(sets.starts[sets.filled[0]])
    reading.limit(rows, reading.MAX_CLAIMS, "claims")
    reading.limit(members, reading.MAX_MEMBERS, "candidates in all its claims")
    of_sets = {"starts": rows + 1, "members": members, "facts": rows}
    return table._replace(
        claims=sets._replace(**{name: double(sets, name, filled) for name, filled in of_sets.items()}),
        facts=double(table, "facts", rows),
        permutations=double(table, "permutations", table.used[PERMUTATIONS]),
        raised=double(table, "raised", rows),
        stack=double(table, "stack", 0),
    )
