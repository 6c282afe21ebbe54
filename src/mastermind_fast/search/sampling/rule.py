"""The guess of the rule `sampled` at one position."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...candidates.batches import board_of
from ...candidates.counting import as_rows
from ...errors import NoneFoundError
from ...model.history import Row
from ...model.numbering import Codes
from ...model.spec import GameSpec
from ...runtime.pool import run_all, run_one
from ...runtime.stop import Stop
from .chance import key_of
from .climbing import climbed
from .drawing import NONE_FOUND, Draws, draw, no_fit
from .effort import can_anneal, effort_for
from .plain_climb import climb_plainly

_MOST_IN_A_TASK = 8  # positions


class Choice(NamedTuple):
    guess: int  # -1 if it has been shown that no code fits
    draws: Draws


@dataclass(frozen=True)
class Sampled:
    """The guess depends on these and the history, and on nothing else."""

    spec: GameSpec
    seed: int = 0
    consistent: bool = False
    hard: bool = False

    def choose(self, rows: Sequence[Row]) -> Choice:
        """The guess after `rows`. It raises if none fits, or if none was found and one must."""
        choice = run_one(self._choose, rows)
        if choice.guess < 0 or (self.consistent and not choice.draws.fit):
            raise no_fit(self.spec, rows, shown=choice.guess < 0)
        return choice

    def choose_many(self, codes: Codes, ids: Codes, workers: int) -> Codes:
        """For each game of a batch its guess, or -1 where no code fits. Equal games are worked out once."""
        games = [tuple(as_rows(*game)) for game in zip(codes, ids, strict=True)]
        guesses = dict.fromkeys(games, -1)

        def guess_all(some: list[tuple[Row, ...]], stop: Stop) -> None:
            for rows in some:
                if stop:
                    return
                guesses[rows], draws = self._choose(rows, stop)
                if self.consistent and not draws.fit:
                    raise NoneFoundError(f"game {games.index(rows)}: {NONE_FOUND}")

        distinct, size = list(guesses), 1 + min(len(guesses) // (16 * workers), _MOST_IN_A_TASK)
        for _ in run_all(
            guess_all, (distinct[at : at + size] for at in range(0, len(distinct), size)), workers
        ):
            pass
        return self.spec.codebook.array([guesses[rows] for rows in games])

    def _choose(self, rows: Sequence[Row], stop: Stop) -> Choice:
        spec, key = self.spec, key_of(self.seed, len(rows))
        effort = effort_for(spec, len(rows))
        draws = draw(spec, rows, effort, key, stop)
        if stop or not len(draws.pegs):
            return Choice(-1, draws)
        if not can_anneal(spec):
            hints = rows if self.hard else ()
            guess = climb_plainly(spec, draws, hints, effort.pairs, key + 1, stop, consistent=self.consistent)
            return Choice(guess, draws)
        pegs = climbed(board_of(spec), draws.pegs, effort, key + 1, stop, consistent=self.consistent)
        return Choice(spec.codebook.code(pegs.tolist()), draws)
