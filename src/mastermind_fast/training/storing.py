"""What is stored of an environment: its pickle, and the arguments in its `spec`."""

from dataclasses import replace
from enum import Enum
from typing import Any

import numpy as np
from gymnasium.envs.registration import EnvSpec

from ..errors import MastermindError
from ..formats.trees.json_tree import write_game
from ..game import Game, spec_of
from .episodes import Episodes

VERSION = 2  # the first held private classes, and had no number


class Storable:
    """It pickles as plain values: its settings, its game, its histories and its generator."""

    _episodes: Episodes

    @property
    def spec(self) -> EnvSpec | None:
        """Gymnasium's record of how it was made, in values that `to_json` can write and `make` can read."""
        return vars(self).get("spec")

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        vars(self)["spec"] = spec and replace(spec, kwargs={k: _plain(v) for k, v in spec.kwargs.items()})

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "_episodes"}
        episodes = self._episodes
        return state | {
            "version": VERSION,
            "settings": episodes.settings(),
            "histories": episodes.histories(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state) if "version" in state else _from_version_1(state)
        if (version := state.pop("version")) > VERSION:
            raise MastermindError(f"this pickle has format version {version}: upgrade to read it")
        settings, histories = state.pop("settings"), state.pop("histories")
        vars(self).update(state)
        self.spec = self.spec
        self._episodes = Episodes(state.get("num_envs", 1), state["game"], **settings)
        if histories:
            self._episodes.replay(**histories)


def _plain(argument: object) -> object:
    if isinstance(argument, Game):
        return write_game(spec_of(argument))
    if isinstance(argument, np.ndarray | np.generic):
        return argument.tolist()
    if isinstance(argument, set | frozenset):
        return sorted(argument)
    return argument.value if isinstance(argument, Enum) else argument


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """This reads only the fields of the private objects, so any class may stand in for theirs."""
    old, spec = vars(state["_episodes"]), spec_of(state["game"])
    pool, excluded = (vars(old["_source"])[name] for name in ("_pool", "_excluded"))
    is_chosen = pool is not None and pool.shape[1] + len(excluded) < spec.secret_count
    settings = {
        "max_guesses": old["max_guesses"],
        "reward": old["_reward"],
        "hard": old["hard"],
        "secrets": spec.codebook.texts(spec.codebook.numbering.numbers(pool)) if is_chosen else None,
        "exclude": spec.codebook.texts(excluded),
        "workers": old["_workers"],
    }
    histories = {name: old[name] for name in ("boards", "turns", "is_over")}
    histories["secrets"] = vars(old["_referee"])["secrets"].T
    if state.get("spec"):  # what is made from it pays the same, though the default has changed
        state["spec"].kwargs.setdefault("reward", old["_reward"])
    kept = {
        name: value for name, value in state.items() if name not in ("_episodes", "_guesses", "_characters")
    }
    return kept | {"version": 1, "settings": settings, "histories": histories if old["has_started"] else None}
