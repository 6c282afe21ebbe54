"""The public face of a decision tree. It checks its arguments, and leaves the work to a `GameTree`."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ContradictionError, ImpossibleGameError, OffStrategyError
from .exports import public
from .game import Game, check_pickle, game_of, pickle_version, spec_of
from .model.history import History, Row, describe, parse_history, require_candidates
from .model.numbering import Codes
from .model.scorings.scoring import FeedbackIds, FeedbackValue
from .model.tree import FEEDBACK, GUESS, SIZE, GameTree, Tree


@public
class Turn(NamedTuple):
    """A guess, its feedback, and how many candidates are left after it."""

    guess: str
    feedback: FeedbackValue
    left: int


_ImpossibleGameError = ImpossibleGameError


@public
class Strategy:
    """A decision tree that finds each of its secrets. It comes from `solve`, `optimal` or `load`."""

    def __init__(
        self,
        game: Game,
        tree: Tree,
        rows: tuple[Row, ...],
        lower_bound: int | None = None,
        proven: bool = False,
        claim: str | None = None,
        objective: str | None = None,
    ) -> None:
        self._game, self._spec = game, spec_of(game)
        self._played = GameTree(self._spec, tree, rows, lower_bound, proven, claim, objective)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def opener(self) -> str:
        return self._played.opener

    @property
    def distribution(self) -> tuple[int, ...]:
        """How many secrets are found in 1, 2, ... guesses."""
        return self._played.distribution

    @property
    def total(self) -> int:
        """Guesses summed over all secrets, each times its weight, the winning guess counted."""
        return self._played.total

    @property
    def average(self) -> float:
        return self._played.average

    @property
    def worst(self) -> int:
        return self._played.worst

    @property
    def objective(self) -> str | None:
        """What `proven` and `lower_bound` are about; None after `solve` or `load`."""
        return self._played.objective

    @property
    def proven(self) -> bool:
        """Whether `optimal` proved that nothing better exists under the same arguments."""
        return self._played.proven

    @property
    def lower_bound(self) -> int | None:
        """A proven bound on the objective of `optimal`."""
        return self._played.lower_bound

    @property
    def claim(self) -> str | None:
        """In words, what was proven or bounded, and under which limits; None after `solve` or `load`."""
        return self._played.claim

    @property
    def branches(self) -> dict[FeedbackValue, Strategy]:
        """The strategy that follows each feedback to the opener. The win has none."""
        branches = self._played.branches().items()
        return {self._game.feedbacks[id_]: strategy_of(branch, self._game) for id_, branch in branches}

    def play(self, secret: str) -> list[Turn]:
        """The turns that find `secret`."""
        path = self._played.path_to(self._spec.codebook.number(secret))
        feedbacks = [self._game.feedbacks[id_] for id_ in [*path[1:, FEEDBACK], -1]]
        return list(map(Turn, self._game.decode(path[:, GUESS]), feedbacks, [*path[1:, SIZE].tolist(), 1]))

    def next_guess(self, history: History = ()) -> str:
        """The guess after `history`, which runs from the game's start."""
        rows = parse_history(self._spec, history)
        if (guess := self._played.guess_after(rows)) is not None:
            return self._game.decode(guess)
        try:
            require_candidates(self._spec, rows)
        except ContradictionError as error:
            raise ImpossibleGameError(str(error), error.suspects) from None
        before = self._played.history
        start = f", which starts after {describe(self._spec, before)}" if before else ""
        played = describe(self._spec, rows) or "the start of the game"
        raise OffStrategyError(f"no guess follows {played} in this strategy{start}")

    def guess_counts(self, secrets: ArrayLike | None = None) -> NDArray[np.int64]:
        """The guesses that each secret needs; by default all of the strategy's secrets, ascending."""
        codes = self._played.secrets if secrets is None else self._spec.codebook.checked(secrets)
        return self._played.guess_counts(codes)

    def play_many(self, secrets: ArrayLike) -> tuple[Codes, FeedbackIds]:
        """The guesses and feedback ids of each secret's game, each (games, worst) and padded with -1."""
        codes = self._spec.codebook.checked(secrets)
        guesses, ids = self._played.play_many(codes.ravel())
        return guesses.reshape(*codes.shape, self.worst), ids.reshape(*codes.shape, self.worst)

    def save(
        self, path: str | os.PathLike[str], format: str | None = None, *, depth: int | None = None
    ) -> None:
        """Write the tree as "json", "knuth", "lines", "dot" or "html"; by default as the ending implies.

        `depth` cuts a DOT picture after so many guesses.
        """
        from .formats.trees.files import save

        save(self._played, path, format, depth)

    def __repr__(self) -> str:
        return (
            f"<Strategy for {self._game!r}: opener {self.opener!r}, total {self.total}, "
            f"average {self.average:.4f}, worst {self.worst}{self._played.proof_note}>"
        )

    def _repr_html_(self) -> str:
        from .formats.notebook import summary

        return summary(self._played)

    def __getstate__(self) -> dict[str, Any]:
        played = self._played
        return {
            "version": pickle_version(self._spec),
            "game": self._game,
            "tree": played.tree,
            "rows": [tuple(row) for row in played.history],
            "lower_bound": played.lower_bound,
            "proven": played.proven,
            "claim": played.claim,
            "objective": played.objective,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The first release wrote no version, and an underscore before each name."""
        state = {"version": 0, "claim": None} | {name.lstrip("_"): value for name, value in state.items()}
        check_pickle(state)
        rows = tuple(Row(*row) for row in state["rows"])
        known = state["lower_bound"], state["proven"], state["claim"], state.get("objective")
        Strategy.__init__(self, state["game"], state["tree"], rows, *known)


def strategy_of(played: GameTree, game: Game | None = None) -> Strategy:
    game = game_of(played.spec) if game is None else game
    known = played.lower_bound, played.proven, played.claim, played.objective
    return Strategy(game, played.tree, played.history, *known)


def tree_of(strategy: Strategy) -> GameTree:
    """What a strategy means to the rest of the package."""
    return strategy._played


@public
def load(path: str | os.PathLike[str], game: Game | None = None) -> Strategy:
    """Read a strategy in our JSON, Knuth's notation or lines, replay every secret, and refuse a faulty tree.

    `game` is what the file must be for. It is needed only for a file from elsewhere on an unusual board.
    """
    from .formats.trees import files

    return strategy_of(files.load(path, None if game is None else spec_of(game)))
