"""Suggesting one guess at a time, for one board or several, without building a tree.

The engines are imported when first needed, since numba is slow to import and many answers need none.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import checks
from ..candidates import counting
from ..errors import ContradictionError, MastermindError, TooLargeError, plural, quote
from ..exports import public, short_repr
from ..game import Game, game_of, spare_words, spec_of
from ..model.definition import define_secrets
from ..model.history import Row, history_reader, narrow, pairs_of, require_candidates, unlisted_fits
from ..model.numbering import Codes
from ..model.problem import Position, Problem, check_seed, rule_for, state_problem
from ..model.rules import SAMPLED, Rule
from ..model.spec import GameSpec, make_spec
from ..model.unlisted import edited, spare_fits, unlisted_among
from ..model.weights import define_more_secrets
from ..strategy import Strategy, tree_of
from .host import PICKLE_VERSION, GameInProgress, check_version

if TYPE_CHECKING:
    from ..analysis.across import OpenBoard
    from ..search.sampling.rule import Choice

MAX_CHANCES = 1_000_000
_RULE = "expected-guesses"  # of several boards, and for the ranking that the rule `sampled` lacks


@public
@dataclass(frozen=True)
class RankedAcross:
    """A `guess`, with the `wins` and the `entropy` in bits that it gives on average, over all open boards."""

    guess: str
    wins: float
    entropy: float

    __repr__ = short_repr


@public
class Assistant(GameInProgress):
    """Suggests guesses for a game that is played elsewhere. It pickles in mid-game.

    With several boards, a feedback, `history`, `left`, `at_least`, `unlisted` and `candidates()` are lists
    with an entry for each board. A call that raises, or is interrupted, changes nothing.

    Args:
        game: The game that is played.
        rule: As for `suggest`, and with its default.
        boards: How many boards each guess goes to. Several have the rule of `suggest_across`, and take no
            `rule`, `strategy`, `consistent` or `seed`.
        strategy: A tree to follow for as long as the game stays in it.
        opening: Guesses to play first, unless the secret is known sooner.
        consistent: Whether the rule picks only candidates.
        hard: Whether the rule keeps to hard mode.
        seed: For a rule that draws.

    >>> helper = mm.Assistant(mm.Game(2, 3), "first")
    >>> helper.tell(helper.suggest(), (1, 0))
    >>> helper.history, helper.left, helper.suggest()
    ([('11', Feedback(black=1, white=0))], 4, '12')
    """

    def __init__(
        self,
        game: Game,
        rule: Rule | None = None,
        *,
        boards: int = 1,
        strategy: Strategy | None = None,
        opening: Iterable[str] = (),
        consistent: bool = False,
        hard: bool = False,
        seed: int = 0,
    ) -> None:
        super().__init__(game, boards)
        spec, self._strategy, self._seed = spec_of(game), strategy, check_seed(seed)
        self._problem = state_problem(spec, opening=opening, consistent=consistent, hard=hard)
        for_one = {
            "rule": rule not in (None, _RULE),
            "strategy": strategy,
            "consistent": consistent,
            "seed": seed,
        }
        for name in (name for name, is_given in for_one.items() if is_given and boards > 1):
            raise MastermindError(f"`{name}` is for one board, and several have a rule of their own")
        if strategy is not None and not (isinstance(strategy, Strategy) and strategy.game == game):
            raise MastermindError(f"expected a Strategy for {quote(game)}, not {quote(strategy)}")
        self._rule = _RULE if boards > 1 else rule_for(spec, rule)
        if self._rule != SAMPLED:
            spec.codebook.check_listable()
        start = _ListedBoard(spec) if spec.codebook.is_listable else _SampledBoard(self._problem, self._seed)
        self._boards: Sequence[_Board] = [start] * boards
        self._advice: tuple[int, str] | None = None
        self._opening = tuple(map(spec.codebook.text, self._problem.opening))
        self._refused: tuple[
            str, ...
        ] = ()  # `_spec` lacks these, and has the unlisted words that were played

    @property
    def _histories(self) -> list[tuple[Row, ...]]:
        return [board.rows for board in self._boards]

    @property
    def rule(self) -> Rule:
        """The rule that was given, or else the default for the game."""
        return self._rule

    @property
    def history(self) -> list[Any]:
        """The (guess, feedback) pairs so far. Assign to it to correct a row, or to take up a game."""
        return self._as_told()

    @history.setter
    def history(self, history: Iterable[Any]) -> None:
        told: list[Any] = [list(pairs_of(one)) for one in self._by_board(history, "history")]
        spec = self._spec_for((guess for pairs in told for guess, _ in pairs), self._refused)
        histories = list(map(history_reader(spec), told))
        longest = max(histories, key=len)
        if any(
            row.guess != other.guess for rows in histories for row, other in zip(rows, longest, strict=False)
        ):
            raise MastermindError(
                "every board gets the same guesses, and these histories have different ones"
            )
        self._go_to(spec, histories, self._refused)

    @property
    def refused(self) -> list[str]:
        """The words that were given to `refuse`. Assign to it to take one back."""
        return list(self._refused)

    @refused.setter
    def refused(self, words: Iterable[str]) -> None:
        book = spec_of(self.game).codebook
        if (words := checks.items(words, "a list of words")) and not book.listed:
            raise MastermindError("only a word can be refused, and this is no game of words")
        refused = tuple(dict.fromkeys(map(book.played, words)))
        self._go_to(*self._carried(self._histories, refused), refused)

    @property
    def left(self) -> Any:
        """How many candidates there are, or None where a board is too large to count them."""
        return self._one_or_all([board.left for board in self._boards])

    @property
    def at_least(self) -> Any:
        """`left`, or where that is None, how many candidates were found. With 0, a row may be wrong."""
        return self._one_or_all([board.at_least for board in self._boards])

    @property
    def unlisted(self) -> Any:
        """Whether no secret fits, so that the candidates are guess-only words, or else spare ones."""
        return self._one_or_all([board.unlisted for board in self._boards])

    @property
    def solved(self) -> bool:
        """Whether every board has had its winning feedback."""
        return not self._open

    @property
    def source(self) -> str:
        """Where the guess of `suggest` comes from: "strategy", "opening" or "rule"."""
        return self._advise()[1]

    def suggest(self) -> str:
        """The text of the next guess. A solved game has none, and raises `MastermindError`."""
        return self._spec.codebook.text(self._advise()[0])

    def tell(self, guess: str, feedback: Any) -> None:
        """Record a turn. If no code fits it, this raises `ContradictionError`.

        Args:
            guess: Any guess, not only the suggested one. In a game of words, it need not be listed.
            feedback: In any spelling. The entry of a board that is already won is passed over.
        """
        self._check_open()
        spec, histories, turns = self._spec, self._histories, self._turns
        if unlisted_among(spec, [guess]):
            spec, histories = self._carried(histories, self._refused, guess)
        code, told = spec.codebook.number(guess), self._by_board(feedback, "feedback")
        for index in self._open:
            if len(histories[index]) < turns:
                raise MastermindError(f"the history of board {index + 1} lacks a turn that the others have")
            histories[index] += (Row(code, self._spec.scoring.read(told[index])),)
        self._go_to(spec, histories, self._refused)

    def refuse(self, word: str) -> None:
        """Strike out a word that the real game did not accept. It is then no suggestion and no candidate.

        If no other word fits, this raises `ContradictionError`. A word that is played counts as accepted.

        Args:
            word: Any word, not only the suggested one.

        >>> helper = mm.Assistant(mm.Game.from_words(["bat", "cat", "hat"]), "first")
        >>> helper.refuse(helper.suggest())
        >>> helper.refused, helper.suggest(), helper.left
        (['bat'], 'cat', 2)
        """
        self.refused = [*self._refused, word]

    def undo(self) -> None:
        """Take back the last turn. Words that were refused stay so."""
        if not (turns := self._turns):
            raise MastermindError("there is nothing to undo")
        earlier = [rows[: turns - 1] for rows in self._histories]
        self._go_to(*self._carried(earlier, self._refused), self._refused)

    def candidates(self, top: int | None = None) -> list[Any]:
        """The candidates as (text, chance) pairs, the likeliest first.

        Args:
            top: How many to give; None for all, if they are 1,000,000 at most.
        """
        top = None if top is None else checks.integer(top, "top", 0, MAX_CHANCES)
        return list(self._one_or_all([_chances(self._spec, board, top) for board in self._boards]))

    def top(self, count: int = 10) -> list[Any]:
        """The best guesses by the rule, whatever the strategy or the opening would play.

        The result is that of `rank_guesses`, or with several boards a list of `RankedAcross`.

        Args:
            count: How many to give at most.
        """
        from ..analysis.across import rank_across
        from ..analysis.ranking import rank_guesses

        self._check_open()
        count, spec, problem = checks.integer(count, "count", 1), self._widened(), self._problem
        if self._count == 1:
            rule = _RULE if self._rule == SAMPLED else self._rule
            return rank_guesses(
                game_of(spec), self.history, rule, count, problem.consistent, hard=problem.hard
            )
        boards = self._open_boards()
        guesses = rank_across(spec, boards, count, hard=problem.hard).tolist()
        return [one for guess in guesses if (one := _ranked(spec, boards, guess)).wins or one.entropy]

    def _spec_for(self, guesses: Iterable[object], refused: Iterable[str]) -> GameSpec:
        """The game with each word that was played, and with no other that was refused."""
        spec = spec_of(self.game)
        played = frozenset(map(spec.codebook.played, guesses if spec.codebook.listed else ()))
        listed = spec.codebook.listed
        return edited(spec, played - listed, without=listed.intersection(refused) - played)

    def _carried(
        self, histories: list[tuple[Row, ...]], refused: Iterable[str], *coming: str
    ) -> tuple[GameSpec, list[tuple[Row, ...]]]:
        """The game for some of the present rows and a `coming` guess, and the rows in its numbers."""
        texts = {row.guess: self._spec.codebook.text(row.guess) for row in max(histories, key=len)}
        if (spec := self._spec_for([*texts.values(), *coming], refused)) is self._spec:
            return spec, histories
        codes = {old: spec.codebook.number(text) for old, text in texts.items()}
        return spec, [tuple(Row(codes[guess], id_) for guess, id_ in rows) for rows in histories]

    def _with_spare_words(
        self, told: list[list[tuple[str, str]]], refused: tuple[str, ...]
    ) -> tuple[GameSpec, list[tuple[Row, ...]]]:
        """The game in which a board that no word fits may go on among spare ones, and the rows in it."""
        spec = self._spec_for((guess for pairs in told for guess, _ in pairs), refused)
        fits = (spare_fits(spec, spare_words(self.game), pairs, refused) for pairs in told)
        spec = edited(spec, frozenset().union(*fits))
        return spec, list(map(history_reader(spec), told))

    def _go_to(self, spec: GameSpec, histories: Sequence[tuple[Row, ...]], refused: tuple[str, ...]) -> None:
        """The only change of state. Its last statements make it, after all that can fail."""
        if spare_words(self.game):
            spec, histories = self._with_spare_words([_as_texts(spec, rows) for rows in histories], refused)
        present = self._boards if spec is self._spec else [_ListedBoard(spec)] * self._count
        boards = {board.rows: board for board in present}
        for index, (board, rows) in enumerate(zip(present, histories, strict=True)):
            try:
                if rows not in boards:
                    boards[rows] = board.at(rows)
            except ContradictionError as error:
                if self._count > 1:
                    error.board, error.args = index, (f"board {index + 1}: {error}",)
                raise
        now = [boards[rows] for rows in histories]
        vars(self).update(_advice=None, _boards=now, _spec=spec, _refused=refused)

    def _advise(self) -> tuple[int, str]:
        self._check_open()
        self._advice = self._advice or self._choose()
        return self._advice

    def _choose(self) -> tuple[int, str]:
        number = self._spec.codebook.number
        if (guess := self._by_strategy()) is not None and guess not in self._refused:
            return number(guess), "strategy"
        opening = [guess for guess in self._opening if guess not in self._refused]
        if self._turns < len(opening) and any(self._boards[index].left != 1 for index in self._open):
            return number(opening[self._turns]), "opening"
        return self._by_rule(), "rule"

    def _by_strategy(self) -> str | None:
        if self._strategy is None:
            return None
        tree, rows = tree_of(self._strategy), self._histories[0]
        if self._spec is not spec_of(self.game):
            if unlisted_among(tree.spec, (guess for guess, _ in self.history)):
                return None
            rows = history_reader(tree.spec)(self.history)
        return None if (guess := tree.guess_after(rows)) is None else tree.spec.codebook.text(guess)

    def _by_rule(self) -> int:
        board = self._boards[0]
        if self._count > 1:
            from ..analysis.across import choose_across

            return choose_across(self._widened(), self._open_boards(), hard=self._problem.hard)
        if isinstance(board, _SampledBoard):
            return board.choice.guess
        if board.left == 1 or self._rule == "first":
            return int(self._spec.heaviest_first(board.codes)[0])
        problem = replace(self._problem, spec=self._widened(), history=board.rows, opening=())
        if self._rule == SAMPLED:
            return _SampledBoard(problem, self._seed, board.rows).choice.guess
        from ..search.greedy.builder import choose

        return choose(problem, Position(board.codes.astype(np.uint32)), self._rule, self._seed)

    def _open_boards(self) -> list[OpenBoard]:
        from ..analysis.across import OpenBoard

        return [OpenBoard(self._boards[index].rows, self._boards[index].codes) for index in self._open]

    def _widened(self) -> GameSpec:
        """A game in which every candidate is a secret, since the engines have tables only for those."""
        spec, boards = self._spec, [self._boards[index] for index in self._open]
        if not (words := [board.codes for board in boards if board.unlisted]):
            return spec
        if self._count == 1:
            return make_spec(define_secrets(spec.definition, words[0], len(spec)))
        return make_spec(define_more_secrets(spec, np.concatenate(words)))

    def __repr__(self) -> str:
        on = f" on {plural(self._count, 'board')}" * (self._count > 1)
        return f"<Assistant for {self.game!r}{on}: {self._standing()}{self._left_note()}>"

    def _left_note(self) -> str:
        """Printing starts no search, so it says nothing of a board that cannot be listed."""
        is_known = self._open and self._spec.codebook.is_listable
        return (
            f", {' + '.join(f'{self._boards[index].left:,}' for index in self._open)} left"
            if is_known
            else ""
        )

    def __getstate__(self) -> dict[str, Any]:
        problem = self._problem
        return {
            "version": PICKLE_VERSION,
            "game": self.game,
            "rule": self._rule,
            "boards": self._count,
            "strategy": self._strategy,
            "opening": list(self._opening),
            "consistent": problem.consistent,
            "hard": problem.hard,
            "seed": self._seed,
            "history": self._one_or_all([_as_texts(self._spec, rows) for rows in self._histories]),
            "refused": self.refused,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        arguments = check_version(state)
        history, refused = arguments.pop("history"), arguments.pop("refused", ())
        Assistant.__init__(self, **arguments)
        self.history = history
        self.refused = refused


class _ListedBoard:
    """The candidates after some rows. If no secret fits, they are the words that may only be guessed."""

    def __init__(self, spec: GameSpec, rows: tuple[Row, ...] = (), secrets: Codes | None = None) -> None:
        """`secrets` are those that fit, if they are known."""
        self._spec, self.rows = spec, rows
        self._secrets = narrow(spec, rows) if secrets is None else secrets
        self.unlisted = not len(self._secrets)
        self.codes = unlisted_fits(spec, rows) if self.unlisted else self._secrets
        self.left = self.at_least = len(self.codes)
        if not self.left:
            require_candidates(spec, rows)

    def at(self, rows: tuple[Row, ...]) -> _ListedBoard:
        """The same board with other rows. Raises ContradictionError if nothing fits them."""
        if not self.rows or rows[: len(self.rows)] != self.rows:
            return _ListedBoard(self._spec, rows)
        return _ListedBoard(self._spec, rows, narrow(self._spec, rows[len(self.rows) :], self._secrets))


class _SampledBoard:
    """The same for a board too large to list. One search gives a guess and tells whether a code fits."""

    unlisted = False

    def __init__(self, problem: Problem, seed: int, rows: tuple[Row, ...] = ()) -> None:
        self._problem, self._seed, self.rows = problem, seed, rows

    def at(self, rows: tuple[Row, ...]) -> _SampledBoard:
        board = _SampledBoard(self._problem, self._seed, rows)
        _ = board.choice  # it raises if no code fits
        return board

    @cached_property
    def choice(self) -> Choice:
        from ..search.sampling.rule import Sampled

        problem = self._problem
        return Sampled(problem.spec, self._seed, problem.consistent, problem.hard).choose(self.rows)

    @cached_property
    def left(self) -> int | None:
        if (draws := self.choice.draws).is_all:
            return len(draws.pegs)
        with suppress(TooLargeError):  # with no draw that fits, counting was tried already
            return counting.count(self._problem.spec, self.rows) if draws.fit else None
        return None

    @property
    def at_least(self) -> int:
        return self.left or (len(self.choice.draws.pegs) if self.choice.draws.fit else 0)

    @property
    def codes(self) -> Codes:
        spec, draws = self._problem.spec, self.choice.draws
        if draws.is_all:
            return np.sort(spec.codebook.from_pegs(draws.pegs))
        _check_few(self.left or counting.count(spec, self.rows))
        return counting.candidates(spec, self.rows)


_Board = _ListedBoard | _SampledBoard


def _as_texts(spec: GameSpec, rows: Sequence[Row]) -> list[tuple[str, str]]:
    return [(spec.codebook.text(guess), spec.scoring.short(id_)) for guess, id_ in rows]


def _check_few(count: int) -> None:
    if count > MAX_CHANCES:
        raise TooLargeError(f"{count:,} codes are left, and a list stops at {MAX_CHANCES:,}")


def _chances(spec: GameSpec, board: _Board, top: int | None) -> list[tuple[str, float]]:
    """Words that are no secrets are all alike."""
    codes = spec.heaviest_first(board.codes)
    _check_few(len(codes[:top]))
    weights = np.ones(len(codes)) if spec.weights is None else spec.weight_of[codes].clip(1)
    return list(zip(spec.codebook.texts(codes[:top]), (weights[:top] / weights.sum()).tolist(), strict=True))


def _ranked(spec: GameSpec, boards: Sequence[OpenBoard], guess: int) -> RankedAcross:
    from ..analysis.ranking import entropies

    parts = [
        np.bincount(spec.score_guess(guess, codes), spec.weight_of[codes], len(spec.scoring))
        for codes in (board.candidates for board in boards)
    ]
    masses = np.array(parts, np.int64)
    wins = masses[:, spec.scoring.win] / masses.sum(axis=1)
    return RankedAcross(spec.codebook.text(guess), float(wins.sum()), float(entropies(masses).sum()))
