"""The environment of one game in words: a prompt goes out, and a model's reply comes in."""

import string
from typing import Any, NoReturn

import numpy as np
from gymnasium import spaces
from gymnasium.error import CustomSpaceError
from gymnasium.vector.utils import create_shared_memory

from ..errors import InvalidCodeError, MastermindError
from ..formats.prompts import describe_feedback
from ..formats.replies import reader_of
from ..game import Game
from ..model.hard_mode import check_hints
from ..model.history import Row
from ..play.chat import LONGEST_FAULT, as_reply, tell_rules, tell_turn
from .environments import OneGame
from .episodes import Info

_CONSISTENT = "Each guess must be one that could still be the secret, given all the feedback so far."
_SAMPLE_LENGTH = 100


class AnyText(spaces.Text):
    """The space of replies, which holds every text. Its length and its characters shape only the samples.

    >>> from mastermind_fast.training import AnyText
    >>> "I play 1122, I think." in AnyText(4)
    True
    """

    __module__ = __package__

    def contains(self, x: Any) -> bool:
        """Whether `x` is a text."""
        return isinstance(x, str)


class Prompts(spaces.Text):
    """The space of prompts: text that must not travel by shared memory.

    >>> from mastermind_fast.training import MastermindTextEnv
    >>> env = MastermindTextEnv()
    >>> env.reset()[0] in env.observation_space
    True
    """

    __module__ = __package__


@create_shared_memory.register
def _(space: Prompts, *_: object, **__: object) -> NoReturn:
    """Gymnasium's async vector reads shared text just once, and would return that at every step."""
    raise CustomSpaceError("prompts cannot be shared: pass vector_kwargs={'shared_memory': False}")


class MastermindTextEnv(OneGame[str, str]):
    """One game for a language model, as `gymnasium.make("MastermindText-v0")` gives it.

    An action is the model's reply. An observation is a whole prompt: what the host of a `Chat` has said.

    Args:
        game: any `Game`; by default the classic one.
        render_mode: "ansi" makes `render` give a line for each move.
        **rules: as for `MastermindEnv`.

    >>> from mastermind_fast.training import MastermindTextEnv
    >>> env = MastermindTextEnv()
    >>> prompt, info = env.reset(options={"secret": "3632"})
    >>> prompt, reward, terminated, truncated, info = env.step("I open with <guess>1122</guess>")
    >>> "you played 1122. The feedback is 1 black, 0 white" in prompt, info["left"]
    (True, 256)
    """

    __module__ = __package__

    observation_space: Prompts

    def __init__(self, game: Game | None = None, *, render_mode: str | None = None, **rules: Any) -> None:
        super().__init__(game, render_mode, rules)
        spec, turns = self._episodes.spec, self._episodes.max_guesses
        self._rules = tell_rules(spec, turns, self._episodes.hard, *[_CONSISTENT] * self._episodes.consistent)
        self._lines: list[str] = []
        answers = [describe_feedback(spec, id_) for id_ in range(len(spec.scoring))]
        symbols, listed = spec.definition.symbols, spec.definition.listed or ()
        texts = [string.printable, self._rules, *symbols, *listed, *answers]
        longest = max([spec.pegs * (1 + max(map(len, symbols))), *map(len, listed)])
        line = 100 + longest + max(LONGEST_FAULT, *map(len, answers))
        charset = "".join(sorted(set("".join(texts))))  # a set's order differs from process to process
        self.observation_space = Prompts(len(self._rules) + turns * line, charset=charset)
        self.action_space = AnyText(_SAMPLE_LENGTH, min_length=0, charset=charset)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        """Start a game, and return the rules and `info`.

        Args:
            seed: for the generator that draws the secrets.
            options: {"secret": text} plays that secret, and draws none.
        """
        with self._resetting(seed, options) as info:
            self._lines = [self._rules]
            return self._rules, info

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        """Play the reply `action`, and return the prompt, the reward, `terminated`, `truncated` and `info`.

        A reply with no legal guess never raises. It costs the turn, and the prompt says what was wrong.
        """
        spec = self._episodes.spec
        try:
            code, fault = reader_of(spec).read(action), ""
        except InvalidCodeError as error:
            code, fault = 0, str(error)
        guess, is_code = spec.codebook.planes(spec.codebook.array([code])), np.array([not fault])
        with self._stepping(guess, is_code, is_code) as (reward, ended, info):
            turn = int(self._episodes.turns[0])
            if info["valid"]:
                outcome: Row | str = Row(code, int(self._episodes.boards[0, turn - 1, -1]))
            else:
                outcome = self._shown(fault or self._broken_rule(code))
            self._lines = [*self._lines, tell_turn(spec, turn, self._episodes.max_guesses, outcome)]
            return "\n".join(self._lines), reward, ended, False, info

    def expert(self) -> str:
        """The guess of `suggest`, as a reply."""
        return as_reply(self._episodes.spec.codebook.texts(self._episodes.expert())[0])

    def _broken_rule(self, code: int) -> str:
        """Why a code was no legal move."""
        episodes, spec = self._episodes, self._episodes.spec
        turns = np.flatnonzero(episodes.boards[0, :, -1] >= 0)
        rows = episodes.boards[0, turns]
        earlier = rows[:, :-1].T.astype(np.uint8)
        if episodes.consistent:
            ids = spec.scoring.score(earlier, spec.codebook.planes(spec.codebook.array([code])))
            unfit = turns[ids != rows[:, -1]]
            why = f"does not fit the feedback of turn {unfit[0] + 1}" if len(unfit) else "is never the secret"
            return f"{spec.codebook.text(code)} {why}"
        try:
            check_hints(spec, code, spec.codebook.numbering.numbers(earlier).tolist(), episodes.secret(0))
        except MastermindError as error:
            return str(error)
        raise AssertionError("only `consistent` and hard mode forbid a code")

    def _shown(self, fault: str) -> str:
        """A fault may quote the reply, and must stay within the observation space."""
        known = self.observation_space.character_set
        return "".join(mark if mark in known else "?" for mark in fault)
