"""The top of the proof, where its work is shared out."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ..checker import games, proof, rules
from ..checker.reading import Array, Certificate, Question
from ..errors import UnsoundError
from ..runtime.checkpoint import Checkpoint
from ..runtime.pool import Pool
from ..runtime.stop import Stop
from .tables import Claims, ClaimTables, Line, OpenGuesses, Part, Step, Steps

FEW_MOVES = 48  # a position with no more is too narrow to share out, so its parts are shared instead,
LARGE_FROM = 1_000  # if it has this many candidates
_LONGEST = 8  # a task has at most one in so many of a position's guesses, for each worker
_FIRST_PAIRS = 1 << 17  # a first task has this many guesses, divided by the square of the candidates

Task: TypeAlias = Callable[[Stop], Any]
Tell: TypeAlias = Callable[
    [int, int, int], None
]  # the guesses done at a position, of how many, and the claims


def certify(question: Question, tree: list[int], workers: int, saved: Checkpoint, tell: Tell) -> Certificate:
    layout = games.lay_out(question, workers)
    played = proof.play_tree(question, layout, tree)
    demands = proof.list_demands(question, layout, played)
    tables, width = ClaimTables(question, demands), question.pegs + len(question.symbols)
    steps, shown = Steps(saved, width), demands.opening
    with Pool[Task, Any](lambda task, stop: task(stop), workers) as pool:
        prover = Prover(tables, steps, pool, tell)
        # For a worst case, one position that needs the last guess is enough. A large one is the likeliest.
        for at, spent in sorted(demands.free, key=lambda free: -len(free[0].members)):
            floor, goal = rules.plain_floor(demands.layout.game, at), min(spent, demands.value - shown)
            line = Line(tuple(question.opening), int(at.members[0]))
            shown += prover.prove(Part(line, len(at.members), 0, floor), goal) if floor < goal else floor
    if shown < demands.value:
        raise UnsoundError
    root = Claims(Line().claims(), np.empty((0, width), np.uint8))
    total = sum(played.root.masses.values())
    return Certificate(question, total, tree, *tables.merge([root, *prover.batches, *steps.batches]))


class Prover:
    """As `claims.prove`, with a task for each piece of the work."""

    def __init__(self, tables: ClaimTables, steps: Steps, pool: Pool[Task, Any], tell: Tell) -> None:
        self._tables, self._steps, self._pool, self._tell = tables, steps, pool, tell
        self.batches: list[Claims] = []  # what the threads have proved between them

    def prove(self, part: Part, goal: int) -> int:
        """Claim `goal` as a floor of a position, or else its cost."""
        moves = self._run(partial(self._tables.list_moves, part.line, goal))
        if len(moves.guesses) <= FEW_MOVES and part.size >= LARGE_FROM:
            for guess in moves.guesses.tolist():
                if goal > part.floor:
                    goal = min(goal, self._by_parts(part.line, guess, moves.most, goal))
        else:
            goal = self._by_moves(part, moves, goal)
        if goal > part.floor:
            claims = part.line.claims()
            claims[-1, 3:] = goal, len(moves.permutations)
            self.batches.append(Claims(claims, moves.permutations))
        return goal

    def _by_parts(self, line: Line, guess: int, most: int, goal: int) -> int:
        total, parts = self._run(partial(self._tables.open_parts, line, guess, most, goal))
        while parts and total < goal:
            unasked, still_open = sum(part.mass for part in parts), []
            for part in parts:
                if total < goal:
                    wanted = part.floor + ((goal - total) * part.mass + unasked - 1) // unasked
                    found = self.prove(part, wanted)
                    total, unasked = total + found - part.floor, unasked - part.mass
                    if found == wanted:
                        still_open.append(part._replace(floor=found))
            parts = still_open
        return int(total)

    def _by_moves(self, part: Part, moves: OpenGuesses, goal: int) -> int:
        """A task's goal is set as it leaves, so it has the benefit of all that has finished."""
        (guesses, least), pool = self._steps.left_to_try(part.line, moves.guesses, goal), self._pool
        waiting = _in_pieces(guesses, 1 + _FIRST_PAIRS // part.size**2, pool.workers)[::-1]
        while (waiting and least > part.floor) or pool:
            while waiting and least > part.floor and len(pool) <= pool.workers:
                pool.submit(partial(self._step, part, moves._replace(guesses=waiting.pop()), least))
            for _, step in pool.collect():
                self._steps.add(step)
                least = min(least, step.floor)
            count = len(moves.guesses)
            self._tell(count - sum(map(len, waiting)), count, self._steps.claims)
        return least

    def _step(self, part: Part, moves: OpenGuesses, goal: int, stop: Stop) -> Step:
        floor, batch = self._tables.prove(part.line, moves, part.floor, goal, stop)
        return Step(part.line, moves.guesses, floor, floor < goal, batch)

    def _run(self, task: Task) -> Any:
        self._pool.submit(task)
        return self._pool.collect()[0][1]


def _in_pieces(guesses: Array, first: int, workers: int) -> list[Array]:
    """The most promising guesses take the longest to refute, so the pieces start short and grow."""
    pieces, start, longest = [], 0, len(guesses) // (_LONGEST * workers)
    while start < len(guesses):
        pieces.append(guesses[start : start + max(first, min(start // workers, longest))])
        start += len(pieces[-1])
    return pieces
