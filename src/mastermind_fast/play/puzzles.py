"""Crack-the-code puzzles: clues that leave exactly one secret."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from operator import attrgetter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..candidates import counting
from ..errors import MastermindError, TooLargeError, quote
from ..exports import public
from ..game import Game, spec_of
from ..model.history import Row, parse_history
from ..model.numbering import Codes
from ..model.problem import check_seed
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec

MAX_SECRETS = 1 << 21

Secrets: TypeAlias = int  # a bit for each
Notes: TypeAlias = list[list[Secrets]]  # by place, for each symbol not struck out: the secrets with it


class PencilSolver:
    """Measures a puzzle as one who reads a clue at a time, and notes the symbols that each place may have.

    A *step* is one of two things. A deduction strikes out all that one clue forbids, given the notes. Where
    no clue does, a supposition tries a symbol in the place with the fewest, and so on until each is refuted
    or the code is found.
    """

    def __init__(self, spec: GameSpec) -> None:
        if spec.secret_count > MAX_SECRETS:
            raise TooLargeError(
                f"a puzzle's difficulty is measured among {MAX_SECRETS:,} secrets at most, "
                f"and this game has {spec.secret_count:,}"
            )
        self._spec, self._planes = spec, spec.codebook.planes(spec.secret_at(np.arange(spec.secret_count)))
        self._blank = [[_as_bits(plane == colour) for colour in np.unique(plane)] for plane in self._planes]

    def steps(self, clues: Iterable[Row]) -> int:
        """To find the code, and to show that there is no other."""
        spec = self._spec
        fitting = [
            _as_bits(spec.scoring.score(spec.codebook.planes(np.array([guess])), self._planes) == feedback)
            for guess, feedback in clues
        ]
        return _steps(self._blank, fitting)


def _steps(notes: Notes, clues: Sequence[Secrets]) -> int:
    deductions = 0
    while all(notes) and (fewer := min(_deduce(notes, clues), key=_size, default=notes)) != notes:
        notes, deductions = fewer, deductions + 1
    undecided = [place for place, symbols in enumerate(notes) if len(symbols) > 1]
    if not undecided:
        return deductions
    place = min(undecided, key=lambda place: len(notes[place]))
    suppositions = ([*notes[:place], [symbol], *notes[place + 1 :]] for symbol in notes[place])
    return deductions + sum(1 + _steps(supposed, clues) for supposed in suppositions)


def _deduce(notes: Notes, clues: Sequence[Secrets]) -> Iterable[Notes]:
    """The notes that each clue would leave. One that nothing fits leaves them empty."""
    possible = -1
    for symbols in notes:
        possible &= sum(symbols)  # no secret has two symbols in a place
    for clue in clues:
        fitting = possible & clue
        yield [[symbol for symbol in symbols if symbol & fitting] for symbols in notes]


def _size(notes: Notes) -> int:
    return sum(map(len, notes))


def _as_bits(mask: NDArray[np.bool_]) -> Secrets:
    return int.from_bytes(np.packbits(mask).tobytes())


MAX_PUZZLES = 100_000
DIFFICULTIES = {"easy": min, "hard": max}
DRAFTS = 32  # from which an easy or a hard puzzle is chosen
MAX_ANAGRAMS = 120  # under the scoring `total`, each anagram of the secret needs a clue of its own
_REDRAWS = 200  # of a secret with more
_PATIENCE = 8  # after so many random guesses in a row that tell nothing, the clues are other candidates
_FEW = 512  # candidates, whose scores against each other make a small table
_AT_ONCE = 4096


@public
@dataclass(frozen=True)
class Puzzle:
    """A `secret`, and `clues`: a history that no other secret fits.

    `steps` counts the steps of reasoning that it takes. It is None unless a `difficulty` was asked for.
    """

    secret: str
    clues: tuple[tuple[str, FeedbackValue], ...]
    steps: int | None = field(default=None, compare=False)


@public
def puzzles(
    game: Game, count: int = 1, *, seed: int | None = None, difficulty: str | None = None
) -> list[Puzzle]:
    """Puzzles whose clues leave one candidate. No clue is the secret, and none can be dropped.

    Args:
        game: The game whose secrets are hidden.
        count: How many to make, up to 100,000.
        seed: With one, a puzzle depends only on the arguments and its place in the list.
        difficulty: "easy" or "hard", for the one of 32 drafts with the fewest `steps`, or the most.

    Returns:
        A list of `Puzzle`.

    >>> (puzzle,) = mm.puzzles(game := mm.Game(), seed=1)
    >>> puzzle.secret, len(puzzle.clues), game.count(puzzle.clues)
    ('1513', 4, 1)
    """
    spec, count = spec_of(game), checks.integer(count, "count", 0, MAX_PUZZLES)
    spec.codebook.check_pegs()
    seed = random.getrandbits(64) if seed is None else check_seed(seed)
    seeds = range(seed << 32, (seed << 32) + count)
    if difficulty is None:
        return list(_drafted(spec, seeds))
    if not isinstance(difficulty, str) or difficulty not in DIFFICULTIES:
        raise MastermindError(f"difficulty must be {' or '.join(DIFFICULTIES)}, not {quote(difficulty)}")
    solver, choose = PencilSolver(spec), DIFFICULTIES[difficulty]
    drafts = _drafted(spec, (draft << 96 | own for own in seeds for draft in range(DRAFTS)))
    measured = (replace(draft, steps=solver.steps(parse_history(spec, draft.clues))) for draft in drafts)
    return [choose(islice(measured, DRAFTS), key=attrgetter("steps")) for _ in seeds]


def _drafted(spec: GameSpec, seeds: Iterable[int]) -> Iterator[Puzzle]:
    generators = map(random.Random, seeds)
    while some := list(islice(generators, _AT_ONCE)):
        drafts = _Drafts(spec, some)
        drafts.add_clues()
        drafts.drop_spare_clues()
        yield from drafts.puzzles()


class _Drafts:
    """Puzzles in the making, as a batch of games. Each has a generator of its own."""

    def __init__(self, spec: GameSpec, generators: list[random.Random]) -> None:
        self._spec, self._generators = spec, generators
        self._secrets = self._draw_secrets()
        self._guesses = np.empty((len(generators), 0), np.int64)

    def add_clues(self) -> None:
        """Try a guess for every open puzzle, and keep it if it rules out a candidate."""
        left = np.full(len(self._secrets), self._spec.secret_count)
        clues, misses = np.zeros_like(left), np.zeros_like(left)
        last_clues: dict[int, list[int]] = {}
        while len(rows := np.flatnonzero(left > 1)):
            self._widen(clues[rows].max() + 1)
            tried, is_stuck = self._draw(rows, len(self._spec)), misses[rows] >= _PATIENCE
            tried[is_stuck] = [self._rival(row) for row in rows[is_stuck]]
            self._guesses[rows, clues[rows]] = tried
            counts = self._count(rows)
            tells = (counts < left[rows]) & (tried != self._secrets[rows])
            self._guesses[rows, clues[rows]] = np.where(tells, tried, -1)
            left[rows[tells]] = counts[tells]
            clues[rows] += tells
            misses[rows] = np.where(tells & ~is_stuck, 0, misses[rows] + 1)
            if counting.is_ascending(self._spec):
                for row in np.flatnonzero((misses >= _PATIENCE) & (left > 1) & (left <= _FEW)).tolist():
                    last_clues[row], left[row] = self._all_rivals(row), 1
        for row, rivals in last_clues.items():
            self._widen(clues[row] + len(rivals))
            self._guesses[row, clues[row] : clues[row] + len(rivals)] = rivals

    def drop_spare_clues(self) -> None:
        """One pass is enough: a clue that is needed among more clues is needed among fewer."""
        spec, guesses, ids = self._spec, self._guesses, self._ids(np.arange(len(self._secrets)))
        is_doubtful = guesses >= 0
        if spec.scoring.anagram_id is not None:  # nothing else rules out a secret that is an anagram
            anagrams = ids == spec.scoring.anagram_id
            is_doubtful[anagrams] = ~spec.is_secret(guesses[anagrams])
        for column in np.flatnonzero(is_doubtful.any(axis=0)):
            rows = np.flatnonzero(is_doubtful[:, column])
            others, their_ids = guesses[rows], ids[rows]
            others[:, column] = their_ids[:, column] = -1
            spare = rows[counting.count_many(spec, others, their_ids) == 1]
            guesses[spare, column] = ids[spare, column] = -1

    def puzzles(self) -> list[Puzzle]:
        texts, feedbacks = self._spec.codebook.texts, self._spec.scoring.feedbacks
        is_clue = self._guesses >= 0
        answers = (feedbacks[id_] for id_ in self._ids(np.arange(len(is_clue)))[is_clue].tolist())
        clues = zip(texts(self._guesses[is_clue]), answers, strict=True)
        return [
            Puzzle(secret, tuple(next(clues) for _ in range(count)))
            for secret, count in zip(texts(self._secrets), is_clue.sum(1).tolist(), strict=True)
        ]

    def _draw(self, rows: Codes, below: int) -> Codes:
        """Only `random` is stable across Pythons."""
        return np.array([int(self._generators[row].random() * below) for row in rows.tolist()], np.int64)

    def _draw_secrets(self) -> Codes:
        spec, rows = self._spec, np.arange(len(self._generators))
        secrets = np.empty_like(rows)
        for _ in range(_REDRAWS):
            secrets[rows] = spec.secret_at(self._draw(rows, spec.secret_count))
            if spec.scoring.anagram_id is None:
                return secrets
            anagrams = counting.count_many(
                spec, secrets[rows, None], np.full((len(rows), 1), spec.scoring.anagram_id)
            )
            if not len(rows := rows[anagrams > MAX_ANAGRAMS]):
                return secrets
        raise TooLargeError(
            f"with the scoring {spec.scoring.name}, each anagram of a secret needs a clue of its own, "
            f"and nearly every secret of this game has more than {MAX_ANAGRAMS}"
        )

    def _widen(self, columns: int) -> None:
        if (lacking := columns - self._guesses.shape[1]) > 0:
            self._guesses = np.pad(self._guesses, [(0, 0), (0, lacking)], constant_values=-1)

    def _candidates(self, row: int) -> counting.Indexed:
        turns = zip(self._guesses[row].tolist(), self._ids(np.array([row]))[0].tolist(), strict=True)
        return counting.indexed(self._spec, [Row(*turn) for turn in turns if turn[0] >= 0])

    def _rival(self, row: int) -> int:
        """A candidate other than the secret. As a guess, it rules out itself at least."""
        found = self._candidates(row)
        one, other = found.take(self._draw(np.array([row]), len(found) - 1) + np.arange(2)).tolist()
        return int(other if one == self._secrets[row] else one)

    def _all_rivals(self, row: int) -> list[int]:
        """The clues that `add_clues` would go on to draw for a stuck puzzle, from one table of scores."""
        found, draw = self._candidates(row), self._generators[row].random
        codes = found.take(np.arange(len(found)))
        scores, secret = self._spec.score_pairs(codes[:, None], codes), codes.searchsorted(self._secrets[row])
        fits, left, rivals = scores == scores[:, secret, None], np.arange(len(codes)), []
        while len(left) > 1:
            draw()  # the random guess that the rival replaces
            index = int(draw() * (len(left) - 1))
            rivals.append(left[index + 1] if left[index] == secret else left[index])
            left = left[fits[rivals[-1]][left]]
        return codes[rivals].tolist()  # type: ignore[no-any-return]

    def _ids(self, rows: Codes) -> Codes:
        guesses = self._guesses[rows]
        ids = self._spec.score_pairs(np.maximum(guesses, 0), self._secrets[rows, None])
        return np.where(guesses < 0, -1, ids.astype(np.int64))

    def _count(self, rows: Codes) -> Codes:
        return counting.count_many(self._spec, self._guesses[rows], self._ids(rows))
