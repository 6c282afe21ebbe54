"""Suggesting one guess at a time, without building a tree."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..candidates import counting
from ..errors import TooLargeError
from ..game import Game, make_game, spec_of
from ..model.definition import define_secrets
from ..model.history import Row, as_history, narrow, require_candidates, unlisted_fits
from ..model.numbering import Codes
from ..model.problem import Position, check_seed, state_problem
from ..model.rules import SAMPLED, Rule, check_any_rule
from ..model.spec import GameSpec, make_spec
from ..strategy import Strategy, Turn, tree_of

if TYPE_CHECKING:
    from ..analysis.ranking import RankedGuess

LISTED_UP_TO = 12
MAX_CHANCES = 1_000_000


@dataclass(frozen=True)
class Chance:
    code: str
    chance: float


def chances_of(spec: GameSpec, codes: Codes) -> list[Chance]:
    """Ascending candidates, the likeliest first. Words that are no secrets are all alike."""
    _check_few(len(codes))
    codes = spec.heaviest_first(codes)
    weights = np.ones(len(codes)) if spec.weights is None else spec.weight_of[codes].clip(1)
    return list(map(Chance, spec.codebook.texts(codes), (weights / weights.sum()).tolist()))


def few_texts(spec: GameSpec, codes: Codes) -> list[str] | None:
    """Ascending candidates, the likeliest first, if they are few."""
    return spec.codebook.texts(spec.heaviest_first(codes)) if len(codes) <= LISTED_UP_TO else None


def _check_few(count: int) -> None:
    if count > MAX_CHANCES:
        raise TooLargeError(f"{count:,} codes are left, and a list stops at {MAX_CHANCES:,}")


@dataclass(frozen=True)
class Advice:
    guess: str
    left: int | None  # None if they cannot be counted
    candidates: list[str] | None  # if they are few
    source: str  # "strategy", "opening" or "rule"
    unlisted: bool = False  # no secret fits, so the candidates are words that may only be guessed
    found: int | None = None  # if they cannot be counted: how many were found. With none, a row may be wrong.


class Assistant:
    """Follows a strategy for as long as the game stays in its tree, and a rule otherwise."""

    def __init__(
        self,
        game: Game,
        rule: Rule,
        strategy: Strategy | None = None,
        opening: Iterable[str] = (),
        consistent: bool = False,
        seed: int = 0,
        *,
        hard: bool = False,
    ) -> None:
        self.game, self.spec, self.strategy = game, spec_of(game), strategy
        self._rule, self._seed = check_any_rule(rule), check_seed(seed)
        self._problem = state_problem(self.spec, opening=opening, consistent=consistent, hard=hard)
        if self._rule != SAMPLED:
            self.spec.codebook.check_listable()
        self._last: tuple[tuple[Row, ...], Codes | None] = (), None  # a history, and its candidates

    def advise(self, rows: tuple[Row, ...]) -> Advice:
        """The next guess after `rows`. Raises ContradictionError if no secret or word fits them."""
        if not self.spec.codebook.is_listable:
            return self._advise_without_list(rows)
        codes, unlisted = self._candidates(rows)
        guess, source = self._choose(rows, codes, unlisted)
        listed = few_texts(self.spec, codes)
        return Advice(self.game.decode(guess), len(codes), listed, source, unlisted)

    def chances(self, rows: tuple[Row, ...]) -> list[Chance]:
        if self.spec.codebook.is_listable:
            return chances_of(self.spec, self._candidates(rows)[0])
        _check_few(counting.count(self.spec, rows))
        return chances_of(self.spec, counting.candidates(self.spec, rows))

    def ranking(self, rows: tuple[Row, ...], top: int) -> list["RankedGuess"]:
        """The best guesses by the rule, whatever the strategy or the opening would play."""
        from ..analysis.ranking import rank_guesses

        game, problem = self.game, self._problem
        codes, unlisted = self._candidates(rows) if self.spec.definition.words else (None, False)
        if codes is not None and unlisted:
            game = make_game(define_secrets(self.spec.definition, codes, len(self.spec)))
        rule = "expected-guesses" if self._rule == SAMPLED else self._rule
        return rank_guesses(
            game, as_history(self.spec, rows), rule, top, problem.consistent, hard=problem.hard
        )

    def _candidates(self, rows: tuple[Row, ...]) -> tuple[Codes, bool]:
        """Those, or else the words that fit but are no secrets; and whether it is the latter."""
        known, codes = self._last if rows[: len(self._last[0])] == self._last[0] else ((), None)
        codes = narrow(self.spec, rows[len(known) :], codes)
        self._last = rows, codes
        if (unlisted := not len(codes)) and not len(codes := unlisted_fits(self.spec, rows)):
            require_candidates(self.spec, rows)
        return codes, unlisted

    def play(self, secret: str) -> list[Turn]:
        """The turns with which this assistant finds a secret."""
        rows: tuple[Row, ...] = ()
        turns, advice, win = [], self.advise(rows), self.game.feedbacks[-1]
        while (feedback := self.game.score(advice.guess, secret)) != win:
            rows += (Row(self.game.encode(advice.guess), self.game.feedbacks.index(feedback)),)
            guess, advice = advice.guess, self.advise(rows)
            turns.append(Turn(guess, feedback, advice.left or 0))
        return [*turns, Turn(advice.guess, win, 1)]

    def _advise_without_list(self, rows: tuple[Row, ...]) -> Advice:
        from ..search.sampling.rule import Sampled

        spec, problem, source = self.spec, self._problem, "rule"
        guess, draws = Sampled(spec, self._seed, problem.consistent, problem.hard).choose(rows)
        left, listed = len(draws.pegs) if draws.is_all else None, None
        if left is None and draws.fit:  # or else counting was tried already
            with suppress(TooLargeError):
                left = counting.count(spec, rows)
        if left is not None and left <= LISTED_UP_TO:
            codes = (
                np.sort(spec.codebook.from_pegs(draws.pegs))
                if draws.is_all
                else counting.candidates(spec, rows)
            )
            listed = spec.codebook.texts(codes)
        if left != 1 and len(rows) < len(problem.opening):
            guess, source = problem.opening[len(rows)], "opening"
        found = None if left is not None else len(draws.pegs) if draws.fit else 0
        return Advice(spec.codebook.text(guess), left, listed, source, found=found)

    def _choose(self, rows: tuple[Row, ...], codes: Codes, unlisted: bool) -> tuple[int, str]:
        if self.strategy and (guess := tree_of(self.strategy).guess_after(rows)) is not None:
            return guess, "strategy"
        if len(codes) > 1 and len(rows) < len(self._problem.opening):
            return self._problem.opening[len(rows)], "opening"
        if len(codes) == 1 or self._rule == "first":
            return int(self.spec.heaviest_first(codes)[0]), "rule"
        from ..search.greedy.builder import choose  # numba is slow to import, and the cases above need none

        problem = replace(self._problem, history=rows, opening=())
        if unlisted:  # the engine has tables only for a game's secrets
            wider = define_secrets(self.spec.definition, codes, len(self.spec))
            problem = replace(problem, spec=make_spec(wider))
        if self._rule == SAMPLED:
            from ..search.sampling.rule import Sampled

            return Sampled(problem.spec, self._seed, problem.consistent, problem.hard).choose(
                rows
            ).guess, "rule"
        return choose(problem, Position(codes.astype("uint32")), self._rule, self._seed), "rule"
