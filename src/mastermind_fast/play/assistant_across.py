"""Suggesting one guess at a time for boards that are played at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..analysis.across import OpenBoard, choose_across, rank_across
from ..analysis.ranking import entropies
from ..game import Game, spec_of
from ..model.history import Row, is_won, narrow, require_candidates, unlisted_fits
from ..model.problem import state_problem
from ..model.spec import GameSpec, make_spec
from ..model.weights import define_more_secrets

Histories = Sequence[tuple[Row, ...]]


@dataclass(frozen=True)
class RankedAcross:
    """A guess, and what it gives on average, summed over the open boards."""

    guess: str
    wins: float
    entropy: float  # bits


class AssistantAcross:
    """A board that no secret fits goes on among the words that may only be guessed."""

    def __init__(self, game: Game, opening: Iterable[str] = (), *, hard: bool = False) -> None:
        self._spec = spec_of(game)
        self._spec.codebook.check_listable()
        self._hard = hard
        self._opening = state_problem(self._spec, opening=opening, consistent=False, hard=hard).opening
        self.board = lru_cache(1 << 12)(self._board)

    def _board(self, rows: tuple[Row, ...]) -> OpenBoard:
        """Raises ContradictionError if no secret or word fits."""
        if not len(codes := narrow(self._spec, rows)) and not len(codes := unlisted_fits(self._spec, rows)):
            require_candidates(self._spec, rows)
        return OpenBoard(rows, codes)

    def is_unlisted(self, rows: tuple[Row, ...]) -> bool:
        return not self._spec.is_secret(self.board(rows).candidates[:1]).all()

    def advise(self, histories: Histories) -> int:
        """The opening goes on for as long as some board needs more than its win."""
        spec, boards = self._open_boards(histories)
        turn = max(map(len, histories))
        if turn < len(self._opening) and any(len(board.candidates) > 1 for board in boards):
            return self._opening[turn]
        return choose_across(spec, boards, hard=self._hard)

    def ranking(self, histories: Histories, top: int) -> list[RankedAcross]:
        spec, boards = self._open_boards(histories)
        ranked = (
            _figures(spec, boards, guess)
            for guess in rank_across(spec, boards, top, hard=self._hard).tolist()
        )
        return [one for one in ranked if one.wins or one.entropy]

    def _open_boards(self, histories: Histories) -> tuple[GameSpec, list[OpenBoard]]:
        spec = self._spec
        boards = [self.board(rows) for rows in histories if not is_won(spec, rows)]
        if unlisted := [board.candidates for board in boards if self.is_unlisted(board.rows)]:
            spec = make_spec(
                define_more_secrets(spec, np.concatenate(unlisted))
            )  # the engine has tables for those
        return spec, boards


def _figures(spec: GameSpec, boards: Sequence[OpenBoard], guess: int) -> RankedAcross:
    masses = np.array(
        [
            np.bincount(spec.score_guess(guess, codes), spec.weight_of[codes], len(spec.scoring))
            for codes in (board.candidates for board in boards)
        ],
        np.int64,
    )
    wins = masses[:, spec.scoring.win] / masses.sum(axis=1)
    return RankedAcross(spec.codebook.text(guess), float(wins.sum()), float(entropies(masses).sum()))
