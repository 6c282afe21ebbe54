"""How many guesses each move loses against best play: by an estimate, or by a search."""

from __future__ import annotations

import itertools
import math
import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..candidates.counting import candidates
from ..errors import UnsoundError
from ..model.history import Row
from ..model.numbering import Codes
from ..model.problem import Position, Problem
from ..model.rules import AVERAGE
from ..model.spec import MAX_ORDERS, GameSpec
from ..model.tree import GUESS, GameTree, Tree
from ..runtime.pool import run_all
from ..runtime.progress import Progress, Reporter
from ..runtime.stop import Stop
from ..search.greedy.tasks import GrowTask, grow_trees

# The guesses that a move loses, judged from its parts alone.
#
# A part takes one guess for its likeliest candidate. If that misses, r others are left, and they take
# log(r + k - 1) / log k more, where a good guess makes k equal parts. That is exact for a part of one or two.

Floats = NDArray[np.float64]

_LATER_BITS = 0.9  # log k, as a share of the most bits that a guess has here; fitted on 4x6 and Wordle
_ROUNDING = 1e-13  # less than the share of the lightest secret


class Parts(NamedTuple):
    """Arrays whose last axis is the feedback id."""

    masses: Floats
    missed: Floats  # the mass of all but the likeliest candidate
    others: Floats  # how many those are; under weights, how many equal ones would hold as many bits

    @classmethod
    def of_sizes(cls, sizes: NDArray[np.number]) -> Parts:
        masses = sizes.astype(np.float64)
        others = np.maximum(masses - 1, 0)
        return cls(masses, others, others)

    @classmethod
    def by_weight(cls, spec: GameSpec, positions: Iterable[Codes], guesses: Codes) -> Parts:
        """For the candidates of some positions, and (guesses, positions) numbers."""
        count = len(spec.scoring)
        masses, heaviest, logs = np.zeros((3, *guesses.shape, count))
        for index, members in enumerate(positions):
            weights = spec.weight_of[members].astype(np.float64)
            for which, guess in enumerate(guesses[:, index].tolist()):
                ids = spec.score_guess(guess, members)
                masses[which, index] = np.bincount(ids, weights, count)
                logs[which, index] = np.bincount(ids, weights * np.log(weights), count)
                np.maximum.at(heaviest[which, index], ids, weights)
        missed, logs = masses - heaviest, logs - heaviest * np.log(heaviest.clip(1))
        return cls(masses, missed, missed * np.exp(-logs / missed.clip(1)))


def estimate_losses(parts: Parts, best_bits: Floats) -> tuple[Codes, Floats]:
    """At each position, the index of the best rival, and what the move loses against it, from 0 to 1.

    `parts` is (guesses, positions, feedback ids): the move first, and then its rivals.
    """
    ways = np.exp2((_LATER_BITS * best_bits).clip(1))[:, None]
    further = parts.missed * np.log(parts.others.clip(1) + ways - 1) / np.log(ways)
    mass = parts.masses[0].sum(axis=1)
    # Every secret but the win takes a next guess. Sorting makes twins round alike.
    costs = np.sort(further, axis=2).cumsum(axis=2)[..., -1] - parts.masses[..., -1]
    lost = (costs[0] - costs[1:].min(axis=0)) / mass
    is_wasted = parts.masses[0, :, :-1].max(axis=1) == mass
    return costs[1:].argmin(axis=0), np.where(
        is_wasted, 1.0, np.where(lost > _ROUNDING, lost.clip(0, 1), 0.0)
    )


# Writing a game in a standard form, so that games that are alike up to symmetry read the same.

Pegs: TypeAlias = tuple[int, ...]


class Frame(NamedTuple):
    """A symmetry of the game: an order of the places, and new names for the colours."""

    order: Pegs
    named: Pegs  # the colours that have a new name so far, in the order of those names


class Standardiser:
    """Each guess in turn is made as low as a symmetry can make it that keeps the earlier ones."""

    def __init__(self, spec: GameSpec) -> None:
        kept = spec.swappable_colours, spec.symmetry.fixed_places
        movable, fixed = kept if spec.secrets_keep_symmetry else (0, spec.pegs)
        orders = itertools.islice(itertools.permutations(range(fixed, spec.pegs)), MAX_ORDERS)
        self._frames = tuple(Frame((*range(fixed), *order), ()) for order in orders)
        self._movable = [colour for colour in range(spec.colours) if movable >> colour & 1]
        self._pegs = cache(lambda code: spec.codebook.planes(np.array(code)).tolist())
        self._number = cache(lambda pegs: int(spec.codebook.from_pegs(np.array([pegs], np.uint8))[0]))
        self._opened = cache(lambda guess: self._lowest(self._frames, guess))

    def rewrite(self, rows: Sequence[Row]) -> tuple[tuple[Row, ...], list[Frame]]:
        """A game's standard form, and for each turn a frame that takes the earlier turns to it."""
        form: list[Row] = []
        frames, before = self._frames, []
        for guess, feedback in rows:
            before.append(frames[0])
            lowest, frames = self._lowest(frames, guess) if form else self._opened(guess)
            form.append(Row(lowest, feedback))
        return tuple(form), before

    def restore(self, frame: Frame, guess: int) -> int:
        """Take a guess back through a frame."""
        unnamed = [colour for colour in self._movable if colour not in frame.named]
        old = dict(zip(self._movable, [*frame.named, *unnamed], strict=True))
        placed = sorted(zip(frame.order, self._pegs(guess), strict=True))
        return self._number(tuple(old.get(colour, colour) for _, colour in placed))

    def _lowest(self, frames: Sequence[Frame], guess: int) -> tuple[int, tuple[Frame, ...]]:
        """The lowest code that any of the frames makes of a guess, and the frames that do."""
        images = [self._image(frame, self._pegs(guess)) for frame in frames]
        lowest = min(pegs for pegs, _ in images)
        return self._number(lowest), tuple(frame for pegs, frame in images if pegs == lowest)

    def _image(self, frame: Frame, guess: Sequence[int]) -> tuple[Pegs, Frame]:
        pegs = [guess[place] for place in frame.order]
        named = tuple(dict.fromkeys([*frame.named, *(peg for peg in pegs if peg in self._movable)]))
        new = dict(zip(named, self._movable, strict=False))
        return tuple(new.get(peg, peg) for peg in pegs), Frame(frame.order, named)


# The search. Games are rewritten in their standard form, and each position is then searched from an empty
# cache. So a result depends on that form alone, and serves every game that has it.

# For the effort "auto", in pairs of a guess and a candidate:
EXACT_PAIRS = 1 << 24  # the largest position that is searched
EXACT_WORK = 1 << 35  # the most that one search scans
PROBE_WORK = EXACT_WORK >> 6
SHALLOW_PAIRS = 1 << 26  # the largest at which just the rivals are searched, if two guesses may tell it apart
TREE_PAIRS = 1 << 34  # the largest at which a rule's trees are compared instead

RIVALS = 8  # an estimate compares a move with so many of the most promising guesses

_MEMORY = 1 << 28  # the most for a search's cache, and for its lists of moves


class Loss(NamedTuple):
    best: int  # the best guess
    guesses: float
    exact: bool


class _Play(NamedTuple):
    """A tree's first guess, and its total."""

    guess: int
    total: int

    @classmethod
    def of(cls, problem: Problem, tree: Tree) -> _Play:
        return cls(int(tree[0, GUESS]), GameTree(problem.spec, tree).total)


@dataclass
class _Spot:
    """A position in standard form, and the guesses that were played there."""

    history: tuple[Row, ...]
    size: int
    losses: dict[int, Loss | None] = field(default_factory=dict)


def losses(
    problem: Problem,
    games: Sequence[Sequence[Row]],
    sizes: Sequence[Sequence[int]],
    bounded: bool,
    workers: int | None,
    report: Reporter,
) -> list[list[Loss | None]]:
    """The loss of each move, given the `sizes` of the positions. None where nothing is searched.

    That is with two candidates or fewer, and if `bounded`, past TREE_PAIRS.
    """
    most = TREE_PAIRS // len(problem.spec) if bounded else math.inf
    standardiser, spots = Standardiser(problem.spec), dict[tuple[Row, ...], _Spot]()
    forms = [
        standardiser.rewrite(rows[: sum(size > 2 for size in own)])
        for rows, own in zip(games, sizes, strict=True)
    ]
    for (form, _), own in zip(forms, sizes, strict=True):
        for turn, row in enumerate(form):
            spots.setdefault(form[:turn], _Spot(form[:turn], own[turn])).losses[row.guess] = None
    _search_all(problem, [spot for spot in spots.values() if spot.size <= most], bounded, workers, report)
    found: list[list[Loss | None]] = [[None] * len(rows) for rows in games]
    for (form, frames), moves in zip(forms, found, strict=True):
        for turn, row in enumerate(form):
            if loss := spots[form[:turn]].losses[row.guess]:
                moves[turn] = loss._replace(best=standardiser.restore(frames[turn], loss.best))
    return found


def _search_all(
    problem: Problem, spots: list[_Spot], bounded: bool, workers: int | None, report: Reporter
) -> None:
    """Fill in the losses, the largest position first."""

    def search(spot: _Spot, stop: Stop) -> None:
        _search(replace(problem, history=spot.history), spot, bounded, stop)

    def weight(spot: _Spot) -> int:
        return spot.size**2 * (1 + len(spot.losses))

    done, total = 0, sum(map(weight, spots))
    with closing(run_all(search, sorted(spots, key=weight, reverse=True), workers)) as results:
        for spot, _ in results:
            done += weight(spot)
            report(Progress(done, total, stage="searching"))


def _search(problem: Problem, spot: _Spot, bounded: bool, stop: Stop) -> None:
    from ..search.exact import tasks, terms

    position = Position(candidates(problem.spec, spot.history).astype(np.uint32))
    pairs, mass = spot.size * len(problem.spec), problem.spec.mass(position.members)
    best_play = partial(_best_play, problem, position, EXACT_WORK if bounded else 1 << 62, stop)

    def compare(play: Callable[[list[int]], _Play | None], rivals: list[int]) -> None:
        """With no `rivals`, the best is that of all guesses, and so the losses are exact."""
        if (best := play(rivals)) is None:
            return
        for guess in [guess for guess, loss in spot.losses.items() if loss is None]:
            if (own := best if guess == best.guess else play([guess])) is not None:
                if not rivals and own.total < best.total:
                    raise UnsoundError
                spot.losses[guess] = Loss(best.guess, (own.total - best.total) / mass, not rivals)

    if not bounded or (pairs <= EXACT_PAIRS and not _is_hopeless(problem, position, stop)):
        compare(best_play, [])
    if stop or all(spot.losses.values()):
        return
    listing = tasks.ListTask(terms.Terms(problem, AVERAGE), position)
    rivals = tasks.list_moves(listing, stop).guesses[:RIVALS].tolist()
    if EXACT_PAIRS < pairs <= SHALLOW_PAIRS and spot.size <= len(problem.spec.scoring) ** 2:
        compare(best_play, rivals)
    if not (stop or all(spot.losses.values())):
        compare(partial(_play_by_rule, problem, position, stop), rivals)


def _is_hopeless(problem: Problem, position: Position, stop: Stop) -> bool:
    """Whether one position two guesses on takes PROBE_WORK alone. A search would meet hundreds like it."""
    if len(position) <= len(problem.spec.scoring) ** 3:
        return False
    for _ in range(2):
        tree = grow_trees(GrowTask(problem, "entropy", 0, [position], descend=False), stop)[0]
        if stop or len(position) == 1:
            return False
        part = max(position.split(problem.spec, int(tree[0, GUESS])), key=len)
        problem, position = replace(problem, history=problem.history + part.rows), Position(part.members)
    return _best_play(problem, position, PROBE_WORK, stop, []) is None


def _play_by_rule(problem: Problem, position: Position, stop: Stop, guesses: list[int]) -> _Play | None:
    """The best of the trees that start with one of `guesses`."""
    opened = (replace(problem, opening=(guess,)) for guess in guesses)
    rule = "entropy" if problem.spec.weights is None else "expected-guesses"
    trees = [grow_trees(GrowTask(one, rule, 0, [position], descend=True), stop)[0] for one in opened]
    return None if stop else min((_Play.of(problem, tree) for tree in trees), key=lambda play: play.total)


def _best_play(
    problem: Problem, position: Position, work: int, stop: Stop, guesses: list[int]
) -> _Play | None:
    """The best that starts with one of `guesses`, or with any. None if a search takes more than `work`."""
    from ..search.exact import tasks
    from ..search.exact.bounding.floors import NEVER
    from ..search.exact.terms import BYTES_A_MOVE, LEAST_LEVELS, Terms

    if guesses and (ids := problem.spec.score_guess(guesses[0], position.members)).min() == ids.max():
        # The search knows no guess that tells nothing. In hard mode, it still binds the later ones.
        later = replace(problem, history=(*problem.history, Row(guesses[0], int(ids[0]))))
        rest = _best_play(later, position, work, stop, [])
        return rest and _Play(guesses[0], problem.spec.mass(position.members) + rest.total)
    levels = max(LEAST_LEVELS, _MEMORY // BYTES_A_MOVE // len(problem.spec))
    cache_bytes = min(_MEMORY, max(1 << 12, 4 * len(position) ** 2))
    terms = Terms(problem, AVERAGE, cache_bytes=cache_bytes, token=uuid.uuid4().hex, levels=levels)
    given = np.array(guesses, np.uint32)
    outcome = tasks.search(tasks.SearchTask(terms, position, given, terms.max_parts, 0, NEVER, work), stop)
    if outcome.tree is None and not (stop or outcome.work > work):
        raise UnsoundError
    return None if outcome.tree is None else _Play.of(problem, outcome.tree)
