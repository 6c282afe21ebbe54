"""How much work goes into one guess. All of it is counted, and none is timed."""

from typing import NamedTuple

from ...model.spec import GameSpec

MAX_DRAWS = 1 << 16  # the cost of a part must fit 32 bits


class Effort(NamedTuple):
    draws: int  # the most candidates to split
    backtracks: int  # steps, in an attempt to list them all
    steps: int  # of annealing, once a code is found
    limit: int  # the same, while none is
    pairs: int  # of a guess and a draw, that are scored


def can_anneal(spec: GameSpec) -> bool:
    """Whether the feedback counts blacks, and the rules of the board say all about the secrets."""
    rules = spec.definition
    return spec.scoring.counts_blacks and not (rules.words or rules.secrets or rules.weights)


def effort_for(spec: GameSpec, turns: int) -> Effort:
    """After so many turns. The first get more, since their candidates are many and many games share them."""
    if not can_anneal(spec):  # numpy does the climbing
        return Effort(1024, 0, 0, 0, 1 << 21)
    limit, more = (1 << 26) // (turns + 12), max(1, 8 >> turns)  # a step reads every turn
    if spec.scoring.splits_by_multiset:  # with more parts, there is more to gain from a better guess
        steps, pairs, backtracks = 5 * spec.pegs**4 // 2, max(spec.pegs, 8) ** 2 << 15, 24_000
    else:
        steps, pairs, backtracks = 10 * spec.pegs**3, 1 << 21, 4_000
    steps = min(more * (steps + 1000), limit // 2)
    return Effort(4096 * more, backtracks, steps, limit, pairs * more)
