"""Gymnasium environments. Importing this registers `Mastermind-v0` and `MastermindText-v0`."""

try:
    import gymnasium
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        "the environments need Gymnasium: run `pip install gymnasium`, or install mastermind-fast with its "
        "extra `training`",
        name=missing.name,
    ) from missing

from .environments import MastermindEnv, MastermindVectorEnv
from .text import AnyText, MastermindTextEnv, Prompts

__all__ = ["AnyText", "MastermindEnv", "MastermindTextEnv", "MastermindVectorEnv", "Prompts"]

# With no wrapper around them, `expert` and `action_masks` are within reach. They check their own order.
gymnasium.register(
    "Mastermind-v0",
    entry_point=f"{__name__}:MastermindEnv",
    vector_entry_point=f"{__name__}:MastermindVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
gymnasium.register(
    "MastermindText-v0",
    entry_point=f"{__name__}:MastermindTextEnv",
    order_enforce=False,
    disable_env_checker=True,
)
