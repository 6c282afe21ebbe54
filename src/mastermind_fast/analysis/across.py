"""One guess for several boards at once, as in Dordle and Quordle."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..candidates import counting
from ..errors import ContradictionError, MastermindError
from ..exports import public
from ..game import Game, spec_of
from ..jit.decorators import entry, inline, kernel
from ..model.hard_mode import check_hard
from ..model.history import History, Row, history_reader, is_won, narrow, require_candidates
from ..model.numbering import Codes
from ..model.problem import Position, Problem
from ..model.spec import GameSpec
from ..runtime.pool import count_workers, run_all, run_one
from ..runtime.stop import Stop
from ..search.greedy.ranking import twins_at
from ..simd.arrays import CodeList, GameTables, Ints, Scratch
from ..simd.lanes import LANES, Lanes, count_up, is_set, lanes, load, most, store, where
from ..simd.parts import RUN, log2_below, score_run
from ..simd.tables import new_scratch, padded_to_blocks, tables_of

# The cost of every guess over several boards: m·log₂ m for each part, as a share of its board's mass.

BIT = 1 << 24  # in the units of a cost. Each part is rounded alone, so their order cannot break a tie.
MAX_MASS = 1 << 30  # of a board
_LINE = 16  # lanes whose masses share a cache line. Those of all the lanes would not fit the cache.


class Boards(NamedTuple):
    """Distinct sets of candidates, end to end."""

    members: CodeList
    weights: Ints  # of each member
    starts: NDArray[np.int64]  # by board: its first member; and then the end
    units: NDArray[np.float32]  # BIT over its mass
    copies: NDArray[np.int64]  # how many boards have this set


@inline
def _cost(masses: Lanes, unit: float) -> Lanes:
    mass = lanes(masses, np.float32)
    return lanes(mass * unit * log2_below(max(mass, 1)), np.int32)


@kernel(compact=True)
def _cost_by_pairs(weights: Ints, unit: float, scratch: Scratch) -> Lanes:
    """From `scratch.values`. A part is counted at its first candidate."""
    total = lanes(0, np.int32)
    for index in range(len(weights)):
        value, earlier = load(scratch.values, index), lanes(0, np.uint8)
        for other in range(index):
            earlier = count_up(earlier, load(scratch.values, other) == value)
        wide, mass = lanes(value, np.int32), lanes(0, np.int32)
        for other in range(index, len(weights)):
            mass += where(
                lanes(load(scratch.values, other), np.int32) == wide, lanes(weights[other], np.int32), 0
            )
        total += _cost(where(lanes(earlier, np.int32) == 0, mass, 0), unit)
    return total


@kernel
def _add_masses(weights: Ints, scratch: Scratch) -> None:
    """From `scratch.values` to a row of `scratch.sizes` for each feedback id."""
    for first in range(0, LANES, _LINE):
        for index, weight in enumerate(weights):
            for lane in range(_LINE):
                scratch.sizes[scratch.values[index, first + lane], first + lane] += weight


@kernel(compact=True)
def _cost_by_id(ids: int, unit: float, scratch: Scratch) -> Lanes:
    """From `scratch.sizes`, which it clears."""
    total = lanes(0, np.int32)
    for id_ in range(ids):
        masses = load(scratch.sizes, id_)
        if most(masses):
            total += _cost(masses, unit)
            store(scratch.sizes, id_, 0)
    return total


@entry
def add_costs(
    tables: GameTables,
    boards: Boards,
    guesses: CodeList,
    blocks: tuple[int, int],
    costs: NDArray[np.int64],
    scratch: Scratch,
) -> None:
    """Add to the rows of `costs` for this range of blocks. `scratch.sizes` starts as zeros."""
    for board, unit in enumerate(boards.units):
        first, end = boards.starts[board], boards.starts[board + 1]
        are_few = end - first <= RUN and (end - first) ** 2 <= 2 * tables.feedbacks
        for block in range(blocks[0], blocks[1]):
            for start in range(first, end, RUN):
                if is_set(scratch.stop):
                    return
                stop = min(start + RUN, end)
                score_run(tables, boards.members[start:stop], guesses, block, scratch)
                if not are_few:
                    _add_masses(boards.weights[start:stop], scratch)
            if are_few:
                cost = _cost_by_pairs(boards.weights[first:end], unit, scratch)
            else:
                cost = _cost_by_id(tables.feedbacks, unit, scratch)
            store(costs, block, load(costs, block) + lanes(cost, np.int64) * boards.copies[board])


RULE = "expected-guesses"  # for the last board that is open
WIN_BITS = 2  # what finishing a board is worth
_TASK_PAIRS = 1 << 22  # of a guess and a candidate: some milliseconds


@dataclass(frozen=True)
class OpenBoard:
    rows: tuple[Row, ...]
    candidates: Codes  # ascending, and at least one

    def after(self, spec: GameSpec, row: Row) -> "OpenBoard":
        return OpenBoard((*self.rows, row), narrow(spec, [row], self.candidates))


@public
def suggest_across(game: Game, histories: Iterable[History], *, hard: bool = False) -> str:
    """The text of one guess for boards that are played at once, as in Dordle and Quordle.

    Args:
        game: The game of each board.
        histories: A history for each board. Those that are won are passed over.
        hard: Keep the hints of at least one open board.

    >>> mm.suggest_across(mm.Game(2, 3), [[("12", (1, 0))], [("12", (0, 2))]])
    '21'
    """
    spec = spec_of(game)
    hard = check_hard(spec, hard)
    spec.codebook.check_listable()
    boards, read = [], history_reader(spec)
    for index, history in enumerate(checks.items(histories, "a list of histories, one for each board")):
        try:
            if not is_won(spec, rows := read(history)):
                found = counting.candidates(spec, rows)
                boards.append(OpenBoard(rows, found if len(found) else require_candidates(spec, rows)))
        except ContradictionError as error:
            raise ContradictionError(f"histories[{index}]: {error}", error.suspects) from None
        except MastermindError as error:
            raise type(error)(f"histories[{index}]: {error}") from None
    if not boards:
        raise MastermindError("no board is open: give a history for each, which is empty before any guess")
    return spec.codebook.text(choose_across(spec, boards, hard=hard))


def choose_across(
    spec: GameSpec, boards: Sequence[OpenBoard], *, hard: bool, workers: int | None = None
) -> int:
    """Sure wins must all be played anyway, so their order does not matter."""
    if sure := _sure_wins(boards):
        return sure[0]
    if len(boards) == 1:
        from ..search.greedy.builder import choose

        return choose(*_problem(spec, boards[0].rows, boards[0].candidates, hard=hard), RULE)
    return int(rank_across(spec, boards, 1, hard=hard, workers=workers)[0])


def rank_across(
    spec: GameSpec, boards: Sequence[OpenBoard], top: int, *, hard: bool, workers: int | None = None
) -> Codes:
    """Sure wins, and then the guesses with the most bits and WIN_BITS for each win, on average.

    Ties go to the likeliest win, and then to the lowest code.
    """
    wins = np.zeros(len(spec))
    for board in boards:
        wins[board.candidates] += spec.weight_of[board.candidates] / spec.mass(board.candidates)
    guesses = _allowed(spec, boards) if hard else np.arange(len(spec))
    # What keeps every guess so far keeps each board's candidates, so the twins of their union serve all.
    played = [Row(guess, 0) for guess in dict.fromkeys(row.guess for board in boards for row in board.rows)]
    twins = twins_at(*_problem(spec, played, np.flatnonzero(wins), hard=False))[guesses]
    distinct, copies = np.unique(twins, return_inverse=True)
    costs = _costs(spec, boards, distinct, workers)[copies] - np.rint(WIN_BITS * BIT * wins[guesses])
    leading = np.flatnonzero(costs <= np.partition(costs, top := min(top, len(costs)) - 1)[top])
    ranked = guesses[leading[np.lexsort((-wins[guesses[leading]], costs[leading]))]][: top + 1]
    return np.array(list(dict.fromkeys([*_sure_wins(boards), *ranked.tolist()]))[: top + 1], np.int64)


def _sure_wins(boards: Sequence[OpenBoard]) -> list[int]:
    return [int(board.candidates[0]) for board in boards if len(board.candidates) == 1]


def _problem(spec: GameSpec, rows: Sequence[Row], codes: Codes, *, hard: bool) -> tuple[Problem, Position]:
    problem = Problem(spec, tuple(rows), (), consistent=False, secrets_symmetric=spec.secrets_keep_symmetry)
    return replace(problem, hard=hard), Position(codes.astype(np.uint32))


def _allowed(spec: GameSpec, boards: Sequence[OpenBoard]) -> Codes:
    """Two boards may have different greens in one place, so no guess could keep the hints of all."""
    is_allowed = np.zeros(len(spec), np.bool_)
    for board in {board.rows: board for board in boards}.values():
        problem, position = _problem(spec, board.rows, board.candidates, hard=True)
        is_allowed[problem.allowed(position)] = True
    return np.flatnonzero(is_allowed)


def _costs(
    spec: GameSpec, boards: Sequence[OpenBoard], guesses: Codes, workers: int | None
) -> NDArray[np.int64]:
    packed, tables = _packed(spec, boards), run_one(lambda *_: tables_of(spec), None)
    listed = tables.codes if len(guesses) == len(spec) else padded_to_blocks(guesses.astype(np.uint32))
    costs, workers = np.zeros((len(listed) // LANES, LANES), np.int64), count_workers(workers, None)

    def scan(blocks: tuple[int, int], stop: Stop) -> None:
        scratch = new_scratch(spec, 0, stop.flag)
        scratch.sizes[:] = 0
        add_costs(tables, packed, listed, blocks, costs, scratch)

    tasks = min(1 + len(packed.members) * len(listed) // _TASK_PAIRS, 4 * workers)
    step = -(-len(costs) // tasks)
    ranges = ((start, min(start + step, len(costs))) for start in range(0, len(costs), step))
    for _ in run_all(scan, ranges, workers):
        pass
    return costs.ravel()[: len(guesses)]


def _packed(spec: GameSpec, boards: Sequence[OpenBoard]) -> Boards:
    copies = Counter(board.candidates.astype(np.uint32).tobytes() for board in boards)
    members = [np.frombuffer(key, np.uint32) for key in copies]
    weights = [-(-spec.weight_of[some] // (1 + spec.mass(some) // MAX_MASS)) for some in members]
    return Boards(
        np.concatenate(members),
        np.concatenate(weights).astype(np.int32),
        np.cumsum([0, *map(len, members)], dtype=np.int64),
        np.array([BIT / some.sum() for some in weights], np.float32),
        np.array(list(copies.values()), np.int64),
    )
