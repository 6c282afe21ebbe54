"""The boards of a game in progress, and the host who answers guesses on them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from .. import checks
from ..candidates import counting
from ..errors import InvalidCodeError, MastermindError, TooLargeError, plural, quote
from ..exports import public
from ..game import Game, spec_of
from ..model.hard_mode import check_hard, check_hints, check_hints_across
from ..model.history import Row, as_history, is_won
from ..model.numbering import Codes
from ..model.spec import MAX_BOARDS, hide

PICKLE_VERSION = 1


def check_version(state: dict[str, Any]) -> dict[str, Any]:
    """A pickle's state without its version."""
    if state["version"] > PICKLE_VERSION:
        raise MastermindError(f"this pickle has format version {state['version']}: upgrade to read it")
    return {name: value for name, value in state.items() if name != "version"}


class GameInProgress(ABC):
    """Boards that get the same guesses, each until it is won. Users see one board's values without a list."""

    def __init__(self, game: Game, boards: int) -> None:
        self._game, self._spec = game, spec_of(game)
        self._count = checks.integer(boards, "boards", 1, MAX_BOARDS)

    @property
    def game(self) -> Game:
        """The game that is played."""
        return self._game

    @property
    @abstractmethod
    def _histories(self) -> list[tuple[Row, ...]]:
        """A new list of each board's rows."""

    @property
    def _open(self) -> list[int]:
        return [index for index, rows in enumerate(self._histories) if not is_won(self._spec, rows)]

    @property
    def _turns(self) -> int:
        return max(map(len, self._histories))

    def _check_open(self) -> None:
        if not self._open:
            raise MastermindError(f"the game is over: it was {self._standing()}")

    def _standing(self) -> str:
        return f"{'after' if self._open else 'won in'} {plural(self._turns, 'guess')}"

    def _as_told(self) -> list[Any]:
        return list(self._one_or_all([as_history(self._spec, rows) for rows in self._histories]))

    def _one_or_all(self, values: list[Any]) -> Any:
        return values if self._count > 1 else values[0]

    def _by_board(self, given: Any, what: str) -> list[Any]:
        """The inverse of `_one_or_all`, for a user's value."""
        expected = f"a list with a {what} for each of the {self._count:,} boards"
        values = checks.items(given, expected) if self._count > 1 else [given]
        if len(values) != self._count:
            raise MastermindError(f"expected {expected}, not {quote(given)}")
        return values


@public
class Host(GameInProgress):
    """Hides a secret, and answers guesses. It pickles in mid-game, with its secret.

    With several boards, a feedback, `history` and `secret` are lists with an entry for each board. A call
    that raises, or is interrupted, changes nothing.

    Args:
        game: The game that is played.
        secret: The code to hide. With None it is drawn by weight, and no two boards get the same.
        boards: How many boards each guess goes to.
        evil: Whether to hide nothing, and give the feedback that leaves the most mass, the lowest among
            equals. It admits a win only when it must, and takes no `secret`, `seed` or `boards`.
        hard: Whether to refuse a guess that breaks hard mode on every open board.
        seed: For drawing the secret. The same seed hides the same code.

    >>> host = mm.Host(mm.Game(), "1344")
    >>> host.answer("1122"), host.won
    (Feedback(black=1, white=0), False)
    """

    def __init__(
        self,
        game: Game,
        secret: str | Sequence[str] | None = None,
        *,
        boards: int = 1,
        evil: bool = False,
        hard: bool = False,
        seed: int | None = None,
    ) -> None:
        super().__init__(game, boards)
        spec = self._spec
        self._evil, self._hard = checks.flag(evil, "evil"), check_hard(spec, hard)
        seed = None if seed is None else checks.integer(seed, "seed", 0)
        if evil and (secret is not None or seed is not None or boards > 1):
            raise MastermindError("an evil host hides no code, so it takes no `secret`, `seed` or `boards`")
        if evil and not (spec.codebook.is_listable or spec.definition.secrets):
            raise TooLargeError("an evil host keeps a list of the codes, and this board is too large for one")
        hidden = (
            [spec.secrets] if evil else [spec.codebook.array([code]) for code in self._hide(secret, seed)]
        )
        # By board: its rows, and the codes that the host may still claim. An honest host has just one.
        self._boards: list[tuple[tuple[Row, ...], Codes]] = [((), codes) for codes in hidden]

    def _hide(self, secret: object, seed: int | None) -> list[int]:
        if secret is None:
            return hide(self._spec, Random(seed), self._count)
        codes = self._spec.codebook.numbers(texts := self._by_board(secret, "secret"))
        for index in np.flatnonzero(~self._spec.is_secret(codes)):
            raise InvalidCodeError(f"{quote(texts[index])} may be guessed, but is no secret of the game")
        return list(map(int, codes))

    @property
    def _histories(self) -> list[tuple[Row, ...]]:
        return [rows for rows, _ in self._boards]

    @property
    def _secrets(self) -> list[int]:
        return [int(self._spec.heaviest_first(codes)[0]) for _, codes in self._boards]

    @property
    def history(self) -> list[Any]:
        """The (guess, feedback) pairs so far. A board's history ends at its win."""
        return self._as_told()

    @property
    def secret(self) -> Any:
        """The text of the secret. An evil host gives the likeliest code that fits every answer so far."""
        return self._one_or_all(list(map(self._spec.codebook.text, self._secrets)))

    @property
    def won(self) -> bool:
        """Whether the secret of every board has been guessed."""
        return not self._open

    def answer(self, guess: str) -> Any:
        """The feedback to a guess. The entry of a board that was won earlier is None.

        Args:
            guess: The text of a code. A guess that is refused costs no turn.
        """
        self._check_open()
        spec, boards, told = self._spec, self._boards.copy(), list[Any]([None] * self._count)
        code = spec.codebook.number(guess)
        if self._hard and self._count > 1:
            check_hints_across(spec, code, zip(self._histories, self._secrets, strict=True))
        elif self._hard:
            check_hints(spec, code, [row.guess for row in self._histories[0]], self._secrets[0])
        for index in self._open:
            rows, codes = boards[index]
            ids = spec.score_guess(code, codes)
            weights = None if spec.weights is None else spec.weight_of[codes]
            masses = np.bincount(ids, weights, len(spec.scoring))[:-1]
            id_ = int(masses.argmax()) if masses.any() else spec.scoring.win
            boards[index], told[index] = (
                ((*rows, Row(code, id_)), codes[ids == id_]),
                spec.scoring.feedbacks[id_],
            )
        self._boards = boards
        return self._one_or_all(told)

    def hint(self) -> str:
        """A code that fits every answer on the first open board. It rests on those answers alone."""
        self._check_open()
        spec, rows = self._spec, self._histories[self._open[0]]
        if spec.weights is not None:
            return spec.codebook.text(spec.heaviest_first(counting.candidates(spec, rows))[0])
        with suppress(TooLargeError):
            return spec.codebook.text(counting.example(spec, rows))
        from ..search.sampling.rule import Sampled

        return spec.codebook.text(Sampled(spec, consistent=True).choose(rows).guess)

    def __repr__(self) -> str:
        modes = {f" on {self._count:,} boards": self._count > 1, ", evil": self._evil, ", hard": self._hard}
        shown = "".join(mode for mode, is_on in modes.items() if is_on)
        return f"<Host of {self.game!r}{shown}: {self._standing()}>"

    def __copy__(self) -> "Host":
        """`answer` replaces the boards and never changes them, so a copy need not replay its turns."""
        vars(twin := object.__new__(type(self))).update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": PICKLE_VERSION,
            "game": self.game,
            "secret": None if self._evil else self.secret,
            "boards": self._count,
            "evil": self._evil,
            "hard": self._hard,
            "guesses": [self._spec.codebook.text(row.guess) for row in max(self._histories, key=len)],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        arguments = check_version(state)
        guesses = arguments.pop("guesses")
        Host.__init__(self, **arguments)
        for guess in guesses:
            self.answer(guess)
