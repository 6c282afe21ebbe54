"""The environment of many games, which take their turns together in arrays."""

from typing import Any, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .. import checks
from ..candidates.referee import Mask
from ..errors import MastermindError, quote
from ..game import Game
from ..model.numbering import Planes
from .actions import action_space, read_actions, write_actions
from .episodes import Episodes, Info, check_options, check_render_mode
from .storing import Storable

Step: TypeAlias = tuple[NDArray[Any], NDArray[Any], Mask, Mask, Info]


class MastermindVectorEnv(Storable, VectorEnv[NDArray[Any], Any, NDArray[Any]]):
    """Its games draw their secrets from one generator."""

    __module__ = __package__
    metadata = {"render_modes": ["ansi"], "render_fps": 1, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        game: Game | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **rules: Any,
    ) -> None:
        self.num_envs = checks.integer(num_envs, "num_envs", 1)
        self.render_mode = check_render_mode(render_mode)
        self.autoreset_mode = _check_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        is_endless = max_episode_steps in (None, -1)  # as in Gymnasium's `make`
        self._most_steps = None if is_endless else checks.integer(max_episode_steps, "max_episode_steps", 1)
        self._episodes = Episodes(self.num_envs, game, **rules)
        self.game = self._episodes.game
        self.single_observation_space = self._episodes.observation_space()
        self.single_action_space = action_space(self._episodes.spec)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        given = check_options(options, "secrets", "reset_mask")
        chosen = given.get("reset_mask", np.ones(self.num_envs, np.bool_))
        if not (isinstance(chosen, np.ndarray) and (chosen.dtype, chosen.shape) == (bool, (self.num_envs,))):
            raise MastermindError(
                f"reset_mask must be an array of {self.num_envs:,} bools, not {quote(chosen)}"
            )
        seed = None if seed is None else checks.integer(seed, "the one seed of all the games", 0)
        episodes, games = self._episodes, np.flatnonzero(chosen)
        secrets = episodes.read_secrets(given.get("secrets"), len(games))
        with episodes.changing(starts_all=len(games) == self.num_envs):
            super().reset(seed=seed)
            episodes.start(self.np_random, games, secrets)
            return episodes.boards.copy(), _masked(episodes.standing(), chosen)

    def step(self, actions: Any) -> Step:
        episodes = self._episodes
        episodes.check_sound()
        if self.autoreset_mode is AutoresetMode.DISABLED and episodes.is_over.any():
            raise ResetNeeded("some games are over: call `reset` with the option reset_mask")
        moves = read_actions(episodes.spec, actions, self.num_envs)
        with episodes.changing():
            return self._take_turn(*moves)

    def _take_turn(self, guesses: Planes, is_row: Mask, is_code: Mask) -> Step:
        episodes, playing = self._episodes, ~self._episodes.is_over
        rewards, terminated, found = episodes.play(guesses, is_row, is_code)
        truncated = np.zeros(self.num_envs, np.bool_)
        if self._most_steps:
            truncated = playing & (episodes.turns >= self._most_steps)
            episodes.is_over |= truncated
        info, restarting = {}, ~playing
        if self.autoreset_mode is AutoresetMode.SAME_STEP and episodes.is_over.any():
            restarting = episodes.is_over.copy()
            info = _masked({"final_obs": self._last_boards(restarting)}, restarting)
            info |= _masked({"final_info": _masked(found, restarting)}, restarting)
        if restarting.any():
            episodes.start(self.np_random, np.flatnonzero(restarting))
        standing = episodes.standing()
        info |= _masked({key: found[key] for key in found if key not in standing}, ~restarting)
        info |= standing | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in standing}
        return episodes.boards.copy(), rewards, terminated, truncated, info

    def render(self) -> Any:
        return tuple(map(self._episodes.transcript, range(self.num_envs))) if self.render_mode else None

    def expert(self) -> NDArray[np.int64]:
        """The guess of `suggest` in each game, as actions."""
        return write_actions(self._episodes.spec, self._episodes.expert())

    def action_masks(self) -> NDArray[np.int8]:
        """On a list of words, 1 for each legal move and 0 for the others, as (games, words)."""
        return self._episodes.action_masks()

    def _last_boards(self, ended: Mask) -> NDArray[np.object_]:
        boards = np.full(self.num_envs, None)
        boards[ended] = np.fromiter(self._episodes.boards[ended], object)
        return boards


def _masked(values: Info, mask: Mask) -> Info:
    """As Gymnasium has it: `_key` says which games have `key`, and the others hold a zero."""
    info: Info = {}
    for key, value in values.items():
        is_numeric = isinstance(value, np.ndarray) and value.dtype != object
        info |= {key: value * mask if is_numeric else value, f"_{key}": mask.copy()}
    return info


def _check_mode(mode: object) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        modes = ", ".join(known.value for known in AutoresetMode)
        raise MastermindError(f"autoreset_mode must be one of {modes}, not {quote(mode)}") from None
