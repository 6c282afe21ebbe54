"""What is to be solved: the arguments that `solve` and `optimal` share, and positions in the tree."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..errors import InvalidCodeError, MastermindError
from .hard_mode import check_hard, keeps_hints
from .history import History, Row, parse_history, require_candidates
from .numbering import Codes
from .rules import SAMPLED, Rule, check_any_rule
from .spec import GameSpec

MAX_OPENING = 100
# Up to so many codes, and pairs of a code and a secret, a scan of every guess answers in a blink.
_QUICK_CODES, _QUICK_PAIRS = 1 << 20, 1 << 32


@dataclass(frozen=True)
class Position:
    members: NDArray[np.uint32]  # the candidates, ascending
    rows: tuple[Row, ...] = ()  # the turns since the tree's root

    def __len__(self) -> int:
        return len(self.members)

    def split(self, spec: GameSpec, guess: int) -> list[Position]:
        """The positions that can follow a guess, by feedback id."""
        ids = spec.score_guess(guess, self.members if len(self) < len(spec) else None)
        order = np.argsort(ids, kind="stable")
        ids, members = ids.take(order), self.members.take(order)
        starts = [0, *(np.flatnonzero(ids[1:] != ids[:-1]) + 1).tolist()]
        return [
            Position(members[start:end], (*self.rows, Row(guess, id_)))
            for id_, start, end in zip(ids[starts].tolist(), starts, [*starts[1:], len(ids)], strict=True)
            if id_ != spec.scoring.win
        ]

    @property
    def feedback(self) -> int:
        """The feedback id that led here, as a tree holds it."""
        return self.rows[-1].feedback if self.rows else 0

    @property
    def key(self) -> str:
        """The position's name in a checkpoint."""
        return "/".join(f"{guess}:{feedback}" for guess, feedback in self.rows)


@dataclass(frozen=True)
class Problem:
    """Small enough to travel with every task."""

    spec: GameSpec
    history: tuple[Row, ...]
    opening: tuple[int, ...]
    consistent: bool
    secrets_symmetric: bool  # whether the secrets, before the history, have all the symmetry of the codes
    hard: bool = False
    in_numpy: bool = False  # whether the job is so small that no kernel is loaded for it

    def allowed(self, position: Position) -> Codes:
        """The guesses that may be chosen at a position, ascending."""
        if self.consistent:
            return position.members.astype(np.int64)
        guesses = np.arange(len(self.spec))
        if not self.hard:
            return guesses
        for earlier, _ in self.history + position.rows:
            guesses = guesses[keeps_hints(self.spec, guesses, np.array([earlier]), position.members[:1])]
        return guesses

    def forced(self, position: Position) -> int | None:
        """The only guess allowed at a position, if there is just one."""
        if len(position) == 1:
            return int(position.members[0])
        return self.opening[len(position.rows)] if len(position.rows) < len(self.opening) else None

    def path(self, position: Position, spare: int = 0) -> NDArray[np.int32]:
        """The guesses from the game's start to `position`, the rest of the opening, and `spare` more."""
        played = [guess for guess, _ in self.history + position.rows]
        return np.array([*played, *self.opening[len(position.rows) :], *[0] * spare], np.int32)

    def identity(self, root: Position, *more: object) -> str:
        """A digest of everything that the result depends on."""
        facts: list[object] = [
            self.spec.definition.facts(),
            self.history,
            self.opening,
            self.consistent,
            *more,
        ]
        if self.hard:
            facts.append("hard")
        return hashlib.sha256(json.dumps(facts).encode() + root.members.astype("<u4").tobytes()).hexdigest()


def set_problem(
    spec: GameSpec,
    history: History = (),
    opening: Iterable[str] = (),
    consistent: bool = False,
    secrets: ArrayLike | None = None,
    hard: bool = False,
) -> tuple[Problem, Position]:
    """Check the arguments, and find the root of the tree."""
    spec.codebook.check_listable()
    problem = state_problem(spec, history, opening, consistent=consistent, hard=hard)
    chosen = None if secrets is None else np.unique(spec.codebook.checked(secrets))
    if chosen is not None and not len(chosen):
        raise MastermindError("secrets is empty: give at least one code number, or None for all")
    if chosen is not None and spec.secrets_apart and not len(chosen := chosen[spec.is_secret(chosen)]):
        raise MastermindError("none of the codes in `secrets` is a secret of this game")
    if chosen is not None and len(chosen) < spec.secret_count:
        problem = replace(problem, secrets_symmetric=False)
    return problem, Position(require_candidates(spec, problem.history, chosen).astype(np.uint32))


def state_problem(
    spec: GameSpec, history: History = (), opening: Iterable[str] = (), *, consistent: bool, hard: bool
) -> Problem:
    """The part of `set_problem` that needs no list of the codes."""
    texts = [opening] if isinstance(opening, str | int) else checks.items(opening, "codes", InvalidCodeError)
    checks.integer(len(texts), "the length of the opening", 0, MAX_OPENING)
    rows, guesses = parse_history(spec, history), tuple(spec.codebook.numbers(texts).tolist())
    symmetric = spec.codebook.is_listable and spec.secrets_keep_symmetry
    consistent = checks.flag(consistent, "consistent")
    return Problem(spec, rows, guesses, consistent, symmetric, check_hard(spec, hard) and not consistent)


def check_seed(seed: int) -> int:
    return checks.integer(seed, "seed", 0, 2**64 - 1)


def rule_for(spec: GameSpec, rule: Rule | None) -> Rule:
    """A user's rule, or the default for one guess at a time, which the size of the game decides."""
    if rule is not None:
        return check_any_rule(rule)
    is_quick = spec.codebook.is_listable and len(spec) <= min(_QUICK_CODES, _QUICK_PAIRS // spec.secret_count)
    return "expected-guesses" if is_quick else SAMPLED
