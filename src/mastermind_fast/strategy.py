"""The public face of a decision tree. It checks its arguments, and leaves the work to a `GameTree`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks, moved
from .errors import ContradictionError, ImpossibleGameError, MastermindError, OffStrategyError, quote
from .exports import public
from .formats.files import Source
from .game import Game, game_of, spec_of
from .model.history import History, Row, as_history, describe, parse_history, require_candidates
from .model.numbering import Codes
from .model.scorings.scoring import FeedbackIds, FeedbackValue
from .model.tree import FEEDBACK, GUESS, SIZE, GameTree

_PICKLED = "tree", "lower_bound", "proven", "claim", "objective", "statement", "inferred"  # of a `GameTree`


@public
class Turn(NamedTuple):
    """A guess, its feedback, and how many candidates are left after it.

    >>> mm.solve(mm.Game(2, 3)).play("32")[-1]
    Turn(guess='32', feedback=Feedback(black=2, white=0), left=1)
    """

    guess: str
    feedback: FeedbackValue
    left: int


@public
class Strategy:
    """A decision tree that finds each of its secrets. It comes from `solve`, `optimal` or `load`.

    >>> mm.solve(mm.Game(3, 4))
    <Strategy for Game(3, 4): opener '123', total 216, average 3.3750, worst 4>
    """

    def __init__(self, played: GameTree, game: Game | None = None) -> None:
        self._played, self._spec = played, played.spec
        self._game = game_of(played.spec) if game is None else game

    @property
    def game(self) -> Game:
        """The game that it plays."""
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
        """The first guess."""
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
        """The mean number of guesses, by weight."""
        return self._played.average

    @property
    def worst(self) -> int:
        """The most guesses that any secret needs."""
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
        return {self._game.feedbacks[id_]: Strategy(branch, self._game) for id_, branch in branches}

    def play(self, secret: str) -> list[Turn]:
        """The turns that find `secret`.

        >>> [turn.guess for turn in mm.solve(mm.Game(2, 3)).play("32")]
        ['11', '22', '23', '32']
        """
        path = self._played.path_to(self._spec.codebook.number(secret))
        feedbacks = [self._game.feedbacks[id_] for id_ in [*path[1:, FEEDBACK], -1]]
        return list(map(Turn, self._game.decode(path[:, GUESS]), feedbacks, [*path[1:, SIZE].tolist(), 1]))

    def next_guess(self, history: History = ()) -> str:
        """The guess after `history`, which runs from the game's start. OffStrategyError if there is none.

        >>> mm.solve(mm.Game(2, 3)).next_guess([("11", (0, 0))])
        '22'
        """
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
        """The guesses that each of `secrets` needs; by default all of the strategy's, ascending.

        >>> mm.solve(mm.Game(2, 3)).guess_counts(["11", "32"])
        array([1, 4])
        """
        codes = self._played.secrets if secrets is None else self._spec.codebook.checked(secrets)
        return self._played.guess_counts(codes)

    def play_many(self, secrets: ArrayLike) -> tuple[Codes, FeedbackIds]:
        """The guesses and feedback ids that find `secrets`, each (games, worst) and padded with -1.

        >>> mm.solve(mm.Game(2, 3)).play_many("32")
        (array([0, 4, 5, 7]), array([0, 3, 2, 4], dtype=int8))
        """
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
        return Strategy(GameTree(spec, played.tree, played.history, inferred=played.inferred), game)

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
            secrets: Their codes, or an iterator of arrays like `read.secrets_in_pieces`. By default, all.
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
        """Write the tree to a file, whole or not at all.

        Args:
            path: The file.
            format: "json", "knuth", "lines", "leaderboard", "dot" or "html"; by default by the ending.
            depth: The number of guesses after which a DOT picture is cut.

        >>> mm.solve(mm.Game(2, 3)).save("tree.dot", depth=2)
        """
        from .formats.trees.files import save

        save(self._played, path, format, depth)

    def __repr__(self) -> str:
        return (
            f"<Strategy for {self._game!r}: opener {self.opener!r}, total {self.total}, "
            f"average {self.average:.4f}, worst {self.worst}{self._played.proof_note}>"
        )

    def _repr_html_(self) -> str:
        return _summary(self._played)

    def __getstate__(self) -> dict[str, Any]:
        fields = {name: getattr(self._played, name) for name in _PICKLED}
        rows = [tuple(row) for row in self._played.history]
        return {"version": moved.PICKLE_VERSION, "game": self._game, "rows": rows, **fields}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = moved.current(state)
        fields = {name: state[name] for name in _PICKLED if name in state}
        rows = tuple(Row(*row) for row in state["rows"])
        Strategy.__init__(self, GameTree(spec_of(state["game"]), history=rows, **fields), state["game"])


def tree_of(strategy: Strategy) -> GameTree:
    """What a strategy means to the rest of the package."""
    return strategy._played


@public
def load(path: str | os.PathLike[str], game: Game | None = None) -> Strategy:
    """The strategy in a file. Every secret is replayed, and a faulty tree is refused.

    Args:
        path: A file in our JSON, in Knuth's notation or in lines.
        game: What the file must be for. Only a file from elsewhere on an unusual board needs it.

    >>> mm.solve(mm.Game(3, 4)).save("tree.json")
    >>> mm.load("tree.json").total
    216
    """
    from .formats.trees import files

    return Strategy(files.load(path, None if game is None else spec_of(game)))


def _summary(played: GameTree) -> str:
    """For a notebook. Under weights, the bars show chances."""
    masses, is_weighted = played.masses, played.spec.weights is not None
    table = [_row("th", "guesses", "secrets", "chance" if is_weighted else None, "")]
    for guesses, (count, mass) in enumerate(zip(played.distribution, masses, strict=True), 1):
        bar = f'<div style="background:#4878a8;height:0.8em;width:{200 * mass / max(masses):.0f}px"></div>'
        table.append(
            _row("td", guesses, f"{count:,}", f"{mass / sum(masses):.2%}" if is_weighted else None, bar)
        )
    mass_of_all = f"mass {sum(masses):,}, " if is_weighted else ""
    return (
        f"<p><b>Strategy</b> for <code>{escape(repr(played.spec))}</code>: "
        f"opener <code>{escape(played.opener)}</code>, total {played.total:,}, {mass_of_all}"
        f"average {played.average:.4f}, worst {played.worst}{played.proof_note}</p>"
        f"{f'<p>{escape(played.claim)}</p>' if played.claim else ''}"
        f"<table>{''.join(table)}</table>"
    )


def _row(tag: str, *cells: object) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells if cell is not None)}</tr>"
