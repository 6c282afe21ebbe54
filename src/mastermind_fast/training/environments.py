"""The environments whose actions and observations are arrays, of one game and of many."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias, TypeVar

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .. import checks
from ..candidates.referee import Mask
from ..errors import MastermindError, quote
from ..game import Game
from ..model.numbering import Codes, Planes
from ..model.spec import GameSpec
from .episodes import Episodes, Info, check_options, check_render_mode
from .storing import Storable

# Actions: a row of colour indexes on a board, and a code's number on a list of words or a table.


def action_space(spec: GameSpec) -> spaces.Space[Any]:
    if spec.definition.listed:
        return spaces.Discrete(len(spec))
    return spaces.MultiDiscrete(np.full(spec.pegs, spec.colours))


def write_actions(spec: GameSpec, codes: Codes) -> NDArray[np.int64]:
    return codes if spec.definition.listed else spec.codebook.planes(codes).T.astype(np.int64, order="C")


def read_actions(spec: GameSpec, actions: object, count: int) -> tuple[Planes, Mask, Mask]:
    """The colours of each action, whether it is in the action space, and whether it is a code too."""
    definition = spec.definition
    if definition.listed:
        numbers, is_row = _indexes(actions, (count,), len(spec))
        return spec.codebook.planes(numbers), is_row, is_row
    pegs, is_row = _indexes(actions, (count, spec.pegs), spec.colours)
    planes = pegs.astype(np.uint8).T.copy()
    if definition.codes_repeat and definition.leading_zero:
        return planes, is_row, is_row
    return planes, is_row, is_row & (spec.codebook.numbering.numbers(planes) >= 0)


def read_action(spec: GameSpec, action: object) -> tuple[Planes, Mask, Mask]:
    """As `read_actions`, for one game. Whatever has the wrong shape is an invalid move like any other."""
    with suppress(MastermindError):
        return read_actions(spec, [action], 1)
    return read_actions(spec, np.full((1, *(action_space(spec).shape or ())), -1), 1)


def _indexes(values: object, shape: tuple[int, ...], limit: int) -> tuple[NDArray[Any], Mask]:
    """Whole numbers, with 0 in place of any that is no index below `limit`; and which games had none."""
    array = np.empty(0)
    with suppress(ValueError, TypeError):
        array = np.asarray(values)
    if array.shape != shape or array.dtype.kind not in "iuf":
        raise MastermindError(f"expected the actions as numbers in the shape {shape}, not {quote(values)}")
    if (
        array.dtype.kind != "f"
        and (whole := array.astype(np.int64, copy=False)).view(np.uint64).max() < limit
    ):
        return whole, np.ones(len(array), np.bool_)  # as unsigned, a negative number is a large one
    is_index = (array >= 0) & (array < limit) & (array == np.floor(array))
    return np.where(is_index, array, 0).astype(np.int64), is_index.reshape(len(array), -1).all(axis=1)


# The environment of one game.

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
        """A line for each move so far, or None if there is no `render_mode`."""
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
    """One game, as `gymnasium.make("Mastermind-v0")` gives it.

    An action is a colour index for each peg, or on a list of words a word's number. An observation has a row
    for each turn: the guess's colour indexes, and then its feedback id. It is padded with -1.

    Args:
        game: any `Game`; by default the classic one. Its secrets are drawn by weight.
        render_mode: "ansi" makes `render` give a line for each move.
        **rules: any of those below.
        max_guesses: the turns of a game, 10 by default and 1,000 at most.
        reward: "shaped" (the default), "bits", "expected-bits", "win" or "step".
        hard: whether a guess that Wordle's hard mode forbids is an invalid move.
        consistent: whether only a candidate is a legal move.
        secrets: texts; draw only these.
        exclude: texts; never draw these.
        workers: threads; by default all cores, but one in a forked or spawned process.

    >>> from mastermind_fast.training import MastermindEnv
    >>> env = MastermindEnv(reward="bits")
    >>> board, info = env.reset(options={"secret": "3632"})
    >>> board, reward, terminated, truncated, info = env.step([0, 0, 1, 1])
    >>> board[0].tolist(), round(reward, 2), info["left"]
    ([0, 0, 1, 1, 5], 2.34, 256)
    """

    __module__ = __package__

    def __init__(self, game: Game | None = None, *, render_mode: str | None = None, **rules: Any) -> None:
        super().__init__(game, render_mode, rules)
        self.observation_space = self._episodes.observation_space()
        self.action_space = action_space(self._episodes.spec)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        """Start a game, and return its empty board and `info`.

        Args:
            seed: for the generator that draws the secrets.
            options: {"secret": text} plays that secret, and draws none.
        """
        with self._resetting(seed, options) as info:
            return self._episodes.boards[0].copy(), info

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, Info]:
        """Play `action`, and return the board, the reward, `terminated`, `truncated` and `info`.

        An invalid move never raises. It costs the turn, gains nothing, and has the feedback id -1.
        """
        with self._stepping(*read_action(self._episodes.spec, action)) as (reward, ended, info):
            return self._episodes.boards[0].copy(), reward, ended, False, info

    def expert(self) -> Any:
        """The guess of `suggest`, as an action."""
        return write_actions(self._episodes.spec, self._episodes.expert())[0]


# The environment of many games, which take their turns together in arrays.

Step: TypeAlias = tuple[NDArray[Any], NDArray[Any], Mask, Mask, Info]


class MastermindVectorEnv(Storable, VectorEnv[NDArray[Any], Any, NDArray[Any]]):
    """Many games that take their turns together, as `gymnasium.make_vec("Mastermind-v0", num_envs)` gives.

    Actions and observations are those of `MastermindEnv`, with a first axis for the games. All the games
    draw their secrets from one generator.

    Args:
        num_envs: how many games.
        game: any `Game`; by default the classic one.
        autoreset_mode: any of Gymnasium's three. By default a game that has ended starts on the next step.
        max_episode_steps: truncate a game after so many steps. None and -1 set no limit.
        render_mode: "ansi" makes `render` give a text for each game.
        **rules: as for `MastermindEnv`.

    >>> from mastermind_fast.training import MastermindVectorEnv
    >>> env = MastermindVectorEnv(2)
    >>> boards, info = env.reset(options={"secrets": ["3632", "1122"]})
    >>> boards, rewards, terminated, truncated, info = env.step([[0, 0, 1, 1], [0, 0, 1, 1]])
    >>> info["left"].tolist(), terminated.tolist()
    ([256, 1], [False, True])
    """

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
        """Start the games, and return their boards and `info`.

        Args:
            seed: one number, for the generator that draws all the secrets.
            options: "reset_mask" has a bool for each game, and starts only those; "secrets" has a text for
                each game that starts.
        """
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
        """Play `actions`, one in each game, and return boards, rewards, `terminated`, `truncated` and `info`.

        An invalid move costs its turn and gains nothing. Only actions in the wrong shape are an error.
        """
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
        """For each game, a line for each move so far; or None if there is no `render_mode`."""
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
