"""The rules and objectives: their names, and the numbers by which the kernels know them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from ..errors import MastermindError, quote

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

FIRST, RANDOM, MINIMAX, MOST_PARTS, EXPECTED_SIZE, ENTROPY = range(6)
RULES = {
    "first": FIRST,
    "random": RANDOM,
    "minimax": MINIMAX,
    "most-parts": MOST_PARTS,
    "expected-size": EXPECTED_SIZE,
    "entropy": ENTROPY,
    "expected-guesses": ENTROPY,
}
WIN_BITS = {"expected-guesses": 2}  # what a rule takes off its cost, times the mass of the win
SAMPLED = "sampled"  # a rule that lists no codes, and so builds no tree
UNMEASURED = ("first", "random")  # these pick a candidate, and look at no partition

AVERAGE, WORST, TAIL = 0, 1, 2  # checkpoints store these, so they never change
OBJECTIVES = {"average": AVERAGE, "worst": WORST, "tail": TAIL}

Measure: TypeAlias = Callable[["NDArray[np.int64]"], "ArrayLike"]
Rule: TypeAlias = str | Measure


def check_rule(rule: Rule) -> Rule:
    """A callable, or one of RULES."""
    if callable(rule) or (isinstance(rule, str) and rule in (*RULES, "knuth")):
        return "minimax" if rule == "knuth" else rule
    if isinstance(rule, str) and rule == SAMPLED:
        raise MastermindError(
            f"the rule {SAMPLED} picks one guess at a time, "
            "so only `suggest`, `best_guesses`, `evaluate` and `assist` take it"
        )
    raise MastermindError(f"there is no rule {quote(rule)}: choose from {', '.join(RULES)}")


def check_any_rule(rule: Rule) -> Rule:
    """A callable, one of RULES, or SAMPLED."""
    if isinstance(rule, str) and rule not in (*RULES, "knuth", SAMPLED):
        raise MastermindError(f"there is no rule {quote(rule)}: choose from {', '.join(RULES)}, {SAMPLED}")
    return rule if isinstance(rule, str) and rule == SAMPLED else check_rule(rule)
