"""The environment of one game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ..candidates.referee import Mask
from ..game import Game
from ..model.numbering import Planes
from .actions import action_space, read_action, write_actions
from .episodes import Episodes, Info, check_options, check_render_mode
from .storing import Storable

Observation = TypeVar("Observation")
Action = TypeVar("Action")


class OneGame(Storable, Env[Observation, Action]):
    """What the environments of one game share, however their moves and observations look."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, game: Game | None, render_mode: str | None, rules: dict[str, Any]) -> None:
        self.render_mode = check_render_mode(render_mode)
        self._episodes = Episodes(1, game, **rules)
        self.game = self._episodes.game

    def render(self) -> Any:
        return self._episodes.transcript(0) if self.render_mode else None

    def action_masks(self) -> NDArray[np.int8]:
        """On a list of words, 1 for each that is a legal move, and 0 for the others."""
        mask: NDArray[np.int8] = self._episodes.action_masks()[0]
        return mask

    @contextmanager
    def _resetting(self, seed: int | None, options: Info | None) -> Iterator[Info]:
        text = check_options(options, "secret").get("secret")
        secret = self._episodes.read_secrets(None if text is None else [text], 1)
        with self._episodes.changing(starts_all=True):
            Env.reset(self, seed=seed)
            self._episodes.start(self.np_random, np.zeros(1, np.intp), secret)
            yield {key: values.item() for key, values in self._episodes.standing().items()}

    @contextmanager
    def _stepping(self, guess: Planes, is_row: Mask, is_code: Mask) -> Iterator[tuple[float, bool, Info]]:
        if self._episodes.is_over[0]:
            raise ResetNeeded("no game is under way: call `reset` first")
        with self._episodes.changing():
            reward, ended, info = self._episodes.play(guess, is_row, is_code)
            yield reward.item(), ended.item(), {key: values.item() for key, values in info.items()}


class MastermindEnv(OneGame[NDArray[Any], Any]):
    """An observation has a row for each turn: the guess's colour indexes, and then its feedback id."""

    __module__ = __package__

    def __init__(self, game: Game | None = None, *, render_mode: str | None = None, **rules: Any) -> None:
        super().__init__(game, render_mode, rules)
        self.observation_space = self._episodes.observation_space()
        self.action_space = action_space(self._episodes.spec)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        with self._resetting(seed, options) as info:
            return self._episodes.boards[0].copy(), info

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, Info]:
        with self._stepping(*read_action(self._episodes.spec, action)) as (reward, ended, info):
            return self._episodes.boards[0].copy(), reward, ended, False, info

    def expert(self) -> Any:
        """The guess of `suggest`, as an action."""
        return write_actions(self._episodes.spec, self._episodes.expert())[0]
