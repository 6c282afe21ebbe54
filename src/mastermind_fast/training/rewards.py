"""The rewards, and what each needs to know of a move."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..candidates.referee import Detail, Mask, Verdicts
from ..errors import MastermindError, quote
from ..model.spec import GameSpec

WIN_BONUS = 2


class Turn(NamedTuple):
    verdicts: Verdicts
    playing: Mask  # which games took it
    most_bits: float
    max_guesses: int


class Reward(NamedTuple):
    detail: Detail
    pay: Callable[[Turn], Any]


def most_bits(spec: GameSpec) -> float:
    """What finding the rarest secret gains, or 1 if there is nothing to find out.

    It is the same for every secret, so that no reward tells more than its feedback.
    """
    odds = spec.secret_count if spec.weights is None else int(spec.weights.sum()) / int(spec.weights.min())
    return max(1.0, math.log2(odds))


def _shaped(turn: Turn) -> Any:
    """A game gains 1 at most, and costs 1 at most. So no win earns under 1, and no loss over 0.

    Every win on one secret gains the same bits, so only the cost tells those apart.
    """
    information = turn.verdicts.gained_bits / turn.most_bits
    return information - turn.playing / turn.max_guesses + WIN_BONUS * turn.verdicts.won


REWARDS = {
    "shaped": Reward(Detail.COUNTS, _shaped),
    "win": Reward(Detail.FEEDBACK, lambda turn: turn.verdicts.won.astype(np.float64)),
    "step": Reward(Detail.FEEDBACK, lambda turn: np.where(turn.playing, -1.0, 0.0)),
    "bits": Reward(Detail.COUNTS, lambda turn: turn.verdicts.gained_bits),
    "expected-bits": Reward(Detail.PARTS, lambda turn: turn.verdicts.expected_bits),
}


def check_reward(name: object) -> str:
    if isinstance(name, str) and name in REWARDS:
        return name
    raise MastermindError(f"there is no reward {quote(name)}: choose from {', '.join(REWARDS)}")
