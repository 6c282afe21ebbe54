"""A whole game as chat messages, and the words of its host, which the text environment uses too."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from itertools import cycle
from typing import Any

from .. import checks
from ..analysis.grading import GradedMove, grade_turn
from ..errors import MastermindError, plural
from ..exports import public
from ..formats.prompts import HARD_MODE, describe_feedback, describe_rules
from ..formats.replies import is_message, reader_of, replies_in
from ..game import Game, spec_of
from ..model.history import Row, parse_history
from ..model.spec import GameSpec
from .host import PICKLE_VERSION, Host, check_version

MAX_GUESSES = 1_000
LONGEST_FAULT = 300  # characters
_ADVICE = re.compile(
    r"; to count from 0.*|(?<=\?) --ignore-accents .*"
)  # on options, which no player can set


def tell_rules(spec: GameSpec, max_guesses: int, hard: bool, *more: str) -> str:
    limit = f"You have {plural(max_guesses, 'guess')}, and an invalid one counts too."
    return sys.intern(describe_rules(spec, limit, *[HARD_MODE] * hard, *more))  # many chats, one text


def tell_turn(spec: GameSpec, turn: int, max_guesses: int, outcome: Row | str) -> str:
    """The answer to a move, or to a reply with this fault. It is never given the secret, so it tells none."""
    left = f" You have {plural(max_guesses - turn, 'guess')} left."
    if isinstance(outcome, str):
        fault = _ADVICE.sub("", outcome)[:LONGEST_FAULT]
        return f"Turn {turn} was invalid: {fault}{'' if fault.endswith('?') else '.'}{left}"
    guess, answer = spec.codebook.text(outcome.guess), describe_feedback(spec, outcome.feedback)
    return f"Turn {turn}: you played {guess}. {answer}{left * (outcome.feedback != spec.scoring.win)}"


def as_reply(guess: str) -> str:
    """In the form that the rules ask for."""
    return f"<guess>{guess}</guess>"


@public
class Chat:
    """One game for a language model, as chat messages. It pickles in mid-game, with its secret.

    Args:
        game: The game that is played.
        secret: The code to hide. With None it is drawn by weight.
        max_guesses: How many replies the game may take, up to 1,000. An invalid one counts too.
        hard: Whether a guess that hard mode forbids is invalid.
        seed: For drawing the secret, which is that of a `Host` with the same seed.

    >>> chat = mm.Chat(mm.Game(), "3632")
    >>> chat.reply("I open with <guess>1122</guess>").left
    256
    >>> chat.reply("No idea.").valid, chat.messages[-1]["content"]
    (False, 'Turn 2 was invalid: the reply holds no code. You have 8 guesses left.')
    """

    def __init__(
        self,
        game: Game,
        secret: str | None = None,
        *,
        max_guesses: int = 10,
        hard: bool = False,
        seed: int | None = None,
    ) -> None:
        self._host, self._hard = Host(game, secret, hard=hard, seed=seed), bool(hard)
        self._max_guesses = checks.integer(max_guesses, "max_guesses", 1, MAX_GUESSES)
        self._texts = [tell_rules(spec_of(game), self._max_guesses, self._hard)]
        self._moves: list[GradedMove] = []
        self._rows: list[Row] = []  # of the valid moves

    @property
    def game(self) -> Game:
        """The game that is played."""
        return self._host.game

    @property
    def secret(self) -> str:
        """The text of the secret, for a log. No message holds it, unless the player does."""
        return str(self._host.secret)

    @property
    def messages(self) -> list[dict[str, str]]:
        """A new list of the rules, and of each reply and its answer. Earlier messages never change."""
        roles = cycle(["user", "assistant"])
        return [{"role": next(roles), "content": text} for text in self._texts]

    @property
    def moves(self) -> list[GradedMove]:
        """A new list with the move of each reply."""
        return self._moves.copy()

    @property
    def won(self) -> bool:
        """Whether the secret has been guessed."""
        return bool(self._moves) and self._moves[-1].won

    @property
    def over(self) -> bool:
        """Whether the game is won, or has no guess left."""
        return self.won or len(self._moves) == self._max_guesses

    def reply(self, text: object) -> GradedMove:
        """Add a reply and the host's answer to the messages, and return its move. No reply makes it raise.

        A reply with no legal guess costs its turn. One after the game is over is invalid, and is not added.

        Args:
            text: The model's reply, or its message. What holds no text, like None, is an empty reply.
        """
        spec, text, row = spec_of(self.game), _text_of(text), None
        if self.over:
            return grade_turn(spec, self._rows, None)
        host = copy(self._host)  # so that Ctrl-C during a long count changes nothing
        try:
            code = reader_of(spec).read(text)
            feedback = host.answer(spec.codebook.text(code))
            outcome: Row | str = (row := Row(code, spec.scoring.read(feedback)))
        except MastermindError as fault:
            outcome = str(fault)
        move = grade_turn(spec, self._rows, row)
        answer = tell_turn(spec, len(self._moves) + 1, self._max_guesses, outcome)
        self._host = host
        self._texts += text, answer
        self._rows += [row] if row else []
        self._moves.append(move)
        return move

    def expert(self) -> str:
        """A reply with the guess of `suggest`, which is never told the secret. The last is a candidate."""
        if self.over:
            raise MastermindError(f"the game is over: it was {self._standing()}")
        is_last = len(self._moves) + 1 == self._max_guesses
        return as_reply(_expert(self.game, self._hard)(tuple(self._host.history), consistent=is_last))

    def _standing(self) -> str:
        count = len(self._moves)
        if self.over:
            return f"{'won in' if self.won else 'lost after'} {plural(count, 'guess')}"
        return f"after {count:,} of {plural(self._max_guesses, 'guess')}"

    def __repr__(self) -> str:
        return f"<Chat of {self.game!r}{', hard' * self._hard}: {self._standing()}>"

    def __getstate__(self) -> dict[str, Any]:
        """The texts are kept, since the model saw these, however a later release may word them."""
        settings = {"host": self._host, "max_guesses": self._max_guesses, "hard": self._hard}
        return {"version": PICKLE_VERSION, **settings, "texts": self._texts, "moves": self._moves}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = check_version(state)
        self._host, self._max_guesses, self._hard = state["host"], state["max_guesses"], state["hard"]
        self._texts, self._moves = list(state["texts"]), list(state["moves"])
        self._rows = list(parse_history(spec_of(self.game), self._host.history))


def _text_of(reply: object) -> str:
    if isinstance(reply, str):
        return str(reply)
    with suppress(MastermindError):
        return "".join(replies_in([reply if is_message(reply) else {"role": "assistant", "content": reply}]))
    return ""


@lru_cache(maxsize=2)
def _expert(game: Game, hard: bool) -> Callable[..., str]:
    """Chats of one game meet the same positions, and the first are by far the dearest."""
    from ..analysis.guessing import suggest  # its engines are slow to import

    return lru_cache(1 << 12)(partial(suggest, game, hard=hard))
