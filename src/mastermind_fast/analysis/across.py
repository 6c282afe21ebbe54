"""One guess for several boards at once, as in Dordle and Quordle."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from .. import checks
from ..candidates import counting
from ..errors import ContradictionError, MastermindError
from ..exports import public
from ..game import Game, spec_of
from ..model.hard_mode import check_hard
from ..model.history import History, Row, history_reader, is_won, narrow, pairs_of, require_candidates
from ..model.numbering import Codes, pieces
from ..model.problem import Position, Problem
from ..model.spec import GameSpec
from ..model.unlisted import edited, unlisted_among
from ..search.greedy.builder import choose
from ..search.greedy.measures import BIT, Longs, board_costs
from ..search.greedy.ranking import masses_in_numpy, twins_at
from ..search.greedy.tasks import JobKind

MAX_MASS = 1 << 30  # of a board
RULE = "expected-guesses"  # for the last board that is open
WIN_BITS = 2  # what finishing a board is worth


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
    histories, unlisted = checks.items(histories, "a list of histories, one for each board"), set[str]()
    for index, history in enumerate(histories if spec.codebook.listed else ()):
        with _blaming(index):
            histories[index] = pairs = list(pairs_of(history))
            unlisted |= unlisted_among(spec, (guess for guess, _ in pairs))
    spec = edited(spec, frozenset(unlisted))
    boards, read = [], history_reader(spec)
    for index, history in enumerate(histories):
        with _blaming(index):
            if not is_won(spec, rows := read(history)):
                found = counting.candidates(spec, rows)
                boards.append(OpenBoard(rows, found if len(found) else require_candidates(spec, rows)))
    if not boards:
        raise MastermindError("no board is open: give a history for each, which is empty before any guess")
    # An unlisted word could split a board that did not get it, so it must be barred.
    barred = set(map(spec.codebook.number, unlisted))
    if any(barred - {row.guess for row in board.rows} for board in boards):
        ranking = rank_across(spec, boards, len(barred) + 1, hard=hard).tolist()
        return spec.codebook.text(next(guess for guess in ranking if guess not in barred))
    return spec.codebook.text(choose_across(spec, boards, hard=hard))


@contextmanager
def _blaming(index: int) -> Iterator[None]:
    try:
        yield
    except ContradictionError as error:
        raise ContradictionError(f"histories[{index}]: {error}", error.suspects) from None
    except MastermindError as error:
        raise type(error)(f"histories[{index}]: {error}") from None


def choose_across(
    spec: GameSpec, boards: Sequence[OpenBoard], *, hard: bool, workers: int | None = None
) -> int:
    """Sure wins must all be played anyway, so their order does not matter."""
    if sure := _sure_wins(boards):
        return sure[0]
    if len(boards) == 1:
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
    problem, union = _problem(spec, played, np.flatnonzero(wins), hard=False)
    sets = Counter(board.candidates.astype(np.uint32).tobytes() for board in boards)
    candidates = sum(len(np.frombuffer(key, np.uint32)) for key in sets)
    problem = JobKind("across", problem, RULE).assigned(len(sets), candidates, len(union))
    distinct, copies = np.unique(twins_at(problem, union)[guesses], return_inverse=True)
    costs = _costs(problem, sets, distinct, workers)[copies] - np.rint(WIN_BITS * BIT * wins[guesses])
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


def _costs(problem: Problem, sets: Counter[bytes], guesses: Codes, workers: int | None) -> Longs:
    spec, members = problem.spec, [np.frombuffer(key, np.uint32) for key in sets]
    weights = [-(-spec.weight_of[some] // (1 + spec.mass(some) // MAX_MASS)) for some in members]
    if not problem.in_numpy:
        from ..search.greedy.boards import costs_across

        return costs_across(spec, members, weights, list(sets.values()), guesses, workers)
    costs = np.zeros(len(guesses), np.int64)
    for some, own, copies in zip(members, weights, sets.values(), strict=True):
        for rows in pieces(len(guesses), len(spec.scoring)):
            masses = masses_in_numpy(spec, some, None if spec.weights is None else own, guesses[rows])
            costs[rows] += copies * board_costs(masses)
    return costs
