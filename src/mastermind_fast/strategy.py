"""The public face of a decision tree. It checks its arguments, and leaves the work to a `GameTree`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks
from .errors import ContradictionError, ImpossibleGameError, MastermindError, OffStrategyError, quote
from .exports import public
from .formats.files import Source
from .game import Game, check_pickle, game_of, pickle_version, spec_of
from .model.history import History, Row, as_history, describe, parse_history, require_candidates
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
        statement: str | None = None,
        inferred: bool = False,
    ) -> None:
        self._game, self._spec = game, spec_of(game)
        known = lower_bound, proven, claim, objective, statement, inferred
        self._played = GameTree(self._spec, tree, rows, *known)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def history(self) -> list[tuple[str, FeedbackValue]]:
        """The turns that were played before the tree starts."""
        return as_history(self._spec, self._played.history)

    @property
    def secrets(self) -> Codes:
        """The numbers of the secrets that the tree finds, ascending."""
        return self._played.secrets.copy()

    @property
    def secrets_from_file(self) -> bool:
        """Whether `load` took the game's secrets from the tree itself, so that some may be missing."""
        return self._played.inferred

    @property
    def mass(self) -> int:
        """The weights of its secrets, summed. Without weights it is their number."""
        return sum(self._played.masses)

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
    def statement(self) -> str | None:
        """What was proven, in the checker's own words; None unless it comes from `check_certificate`."""
        return self._played.statement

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

    def with_game(self, game: Game) -> Strategy:
        """The same tree under other weights, or among other secrets. It keeps no proof.

        Args:
            game: A game with the same codes and scoring, whose secrets include those of the tree.

        Returns:
            A strategy whose figures go by the weights of `game`.

        >>> strategy = mm.solve(mm.Game(2, 2))
        >>> strategy.average, strategy.with_game(strategy.game.with_weights({"11": 5})).average
        (2.0, 1.5)
        """
        spec, played = spec_of(game), self._played
        if not spec.definition.has_codes_of(self._spec.definition):
            raise MastermindError(f"{game!r} has other codes or another scoring than {self._game!r}")
        for stranger in spec.codebook.texts(played.secrets[~spec.is_secret(played.secrets)][:1]):
            raise MastermindError(f"the strategy finds {quote(stranger)}, which is no secret of {game!r}")
        return Strategy(game, played.tree, played.history, inferred=played.inferred)

    def check_hard(self) -> None:
        """Raise FaultyTreeError, with the path to it, if hard mode forbids a guess of the tree.

        >>> mm.solve(mm.Game(2, 3, scoring="wordle"), hard=True).check_hard()
        """
        from .formats.trees.files import check_hard_mode

        check_hard_mode(self._played)

    @staticmethod
    def check_save(game: Game, path: Source, format: str | None = None, *, depth: int | None = None) -> str:
        """Refuse, before a long search, what `save` would refuse after it. Nothing is written.

        Args:
            game: The game of the strategy to come.
            path: As for `save`.
            format: As for `save`.
            depth: As for `save`.

        Returns:
            The format that `save` would write.

        >>> mm.Strategy.check_save(mm.Game(), "tree.txt")
        'knuth'
        """
        from .formats.trees.files import check_save

        return check_save(spec_of(game), path, format, depth)

    def save_games(
        self, path: Source, secrets: ArrayLike | Iterator[ArrayLike] | None = None, *, json: bool = False
    ) -> None:
        """Write a row of CSV for each secret: it, how many guesses it needs, and the guesses.

        Args:
            path: The file, or "-" for standard output.
            secrets: Their numbers, or an iterator of arrays like `read.secrets_in_pieces`. By default, all.
            json: Write a JSON object a line instead.

        >>> mm.solve(mm.Game(2, 2)).save_games("games.csv", [1, 0])
        >>> from pathlib import Path
        >>> Path("games.csv").read_text().split()
        ['secret,guess_count,guess_1,guess_2,guess_3', '12,2,11,12,', '11,1,11,,']
        """
        from .formats.trees.leaderboard import save_games

        given = self._played.secrets if secrets is None else secrets
        arrays = map(self._spec.codebook.checked, given if isinstance(given, Iterator) else [given])
        save_games(self._played, path, arrays, checks.flag(json, "json"))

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
            "statement": played.statement,
            "inferred": played.inferred,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The first release wrote no version, and an underscore before each name."""
        state = {"version": 0, "claim": None} | {name.lstrip("_"): value for name, value in state.items()}
        check_pickle(state)
        rows = tuple(Row(*row) for row in state["rows"])
        known = state["lower_bound"], state["proven"], state["claim"], state.get("objective")
        source = state.get("statement"), state.get("inferred", False)
        Strategy.__init__(self, state["game"], state["tree"], rows, *known, *source)


def strategy_of(played: GameTree, game: Game | None = None) -> Strategy:
    game = game_of(played.spec) if game is None else game
    known = (
        played.lower_bound,
        played.proven,
        played.claim,
        played.objective,
        played.statement,
        played.inferred,
    )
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
