"""What a guess costs under weights, exactly, and keeping the best guesses so far.

A cost may pass 64 bits, so it is two words: the high one counts in 2²³. A logarithm has 40 binary places.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import entry, inline, kernel
from ....model.rules import ENTROPY, EXPECTED_SIZE, MINIMAX, MOST_PARTS
from ....simd.arrays import Bytes, CodeList, GameTables, Ids, Int, Ints, Scratch, blocks_for
from ....simd.lanes import LANES, is_set
from ....simd.parts import RUN, count_colours, score_pair, score_run, stored_pair
from ..measures import LIGHTEST, LOG_BITS, LOW, LOW_BITS, MASS_BITS, TABLE_BITS
from .costs import NO_GUESS, OUTSIDER

Longs: TypeAlias = NDArray[np.int64]
Cost: TypeAlias = tuple[Int, Int]


HIGH, TIE, CODE = range(3)  # of a leader. TIE has the low word, and then how little the guess itself weighs.
# The slots of MassTerms.state. OPEN is the weight of the heaviest candidate that was not tried at the start.
COUNT, MASS, SHIFT, OPEN, BOUND_COST, BOUND_RANK, STEPS, STATE = range(8)
UNPAIRED, STALE = -2, -1  # in STEPS, until `few_masses` has its tables


class MassTerms(NamedTuple):
    """The fields of RuleTerms, and one thread's space for a position under weights."""

    kind: int
    unit: float
    win_bonus: int  # none, since the bound that the scans get allows for it
    consistent: bool
    hard: bool
    seed: np.uint64
    n_log_n: Longs
    win_bits: int
    weights: Longs  # by code
    logs: Longs  # of the numbers below 2¹⁶
    tables: GameTables
    leaders: Longs  # the best guesses so far, ascending
    state: Longs
    members: CodeList
    coarse: Ints  # by code: a candidate's weight in the scans, rounded down so that their sum fits; or 0
    counts: Bytes  # as in Scratch
    ids: Ids
    masses: Longs  # by feedback id; zero between uses
    kind_masses: Ints  # by row of the census
    pair_costs: NDArray[np.float64]  # see `few_masses`
    pair_steps: Bytes
    sums: Bytes


@inline
def log_of(logs: Longs, mass: int) -> Int:
    """The table's for the leading bits, and two terms of a series for the rest."""
    shift = 0
    for step in (16, 8, 4, 2, 1):
        shift += step if mass >> shift + step >> TABLE_BITS - 1 else 0
    rest = (mass & (1 << shift) - 1) / (mass >> shift << shift)
    return (
        logs[mass >> shift] + (shift << LOG_BITS) + int(rest * (1 - rest / 2) * (2**LOG_BITS / math.log(2)))
    )


@inline
def with_part(rule: MassTerms, cost: Cost, mass: int) -> Cost:
    """The low word may run over, until `finished` carries it."""
    if rule.kind == MINIMAX:
        return cost[0], max(cost[1], mass)
    if rule.kind == MOST_PARTS:
        return cost[0], cost[1] - 1
    factor = mass if rule.kind == EXPECTED_SIZE else log_of(rule.logs, mass)
    return cost[0] + mass * (factor >> LOW_BITS), cost[1] + mass * (factor & LOW)


@inline
def finished(rule: MassTerms, cost: Cost, win: int) -> Cost:
    """A leader's first two words."""
    high = cost[0] + (cost[1] >> LOW_BITS) - (win * rule.win_bits << LOG_BITS - LOW_BITS)
    return high, (cost[1] & LOW) << MASS_BITS | LIGHTEST - win


@inline
def value_of(high: int, tie: int) -> float:
    return high * 2.0**LOW_BITS + (tie >> MASS_BITS)


@inline
def apart(rule: MassTerms, members: CodeList) -> Cost:
    """The cost of a guess that tells all the candidates apart, before any bonus."""
    cost = 0, 0
    for secret in members:
        cost = with_part(rule, cost, rule.weights[secret])
    return cost


@kernel(compact=True)
def try_guess(rule: MassTerms, guess: int) -> None:
    tables, members = rule.tables, rule.members[: rule.state[COUNT]]
    if len(tables.matrix):
        for index, secret in enumerate(members):
            rule.ids[index] = stored_pair(tables, guess, secret)
    else:
        count_colours(tables, guess, rule.counts)
        for index, secret in enumerate(members):
            rule.ids[index] = score_pair(tables, guess, rule.counts, secret)
    try_ids(rule, guess, rule.ids[: len(members)])


@inline
def try_ids(rule: MassTerms, guess: int, ids: Ids) -> None:
    """Put the guess that has these feedback ids among the leaders, if it is good enough."""
    leaders, masses, cost = rule.leaders, rule.masses, (0, 0)
    for index, id_ in enumerate(ids):
        masses[id_] += rule.weights[rule.members[index]]
    win = masses[-1]
    for id_ in ids:
        if masses[id_]:
            cost, masses[id_] = with_part(rule, cost, masses[id_]), 0
    (high, tie), slot = finished(rule, cost, win), len(leaders)
    while slot and (high, tie, guess) <= (
        leaders[slot - 1, HIGH],
        leaders[slot - 1, TIE],
        leaders[slot - 1, CODE],
    ):
        slot -= 1
    if slot < len(leaders) and leaders[slot, CODE] != guess:  # a scan may meet a guess again
        for row in range(len(leaders) - 1, slot, -1):
            for column in range(CODE + 1):
                leaders[row, column] = leaders[row - 1, column]
        leaders[slot, HIGH], leaders[slot, TIE], leaders[slot, CODE] = high, tie, guess
        set_bound(rule)


@inline
def set_bound(rule: MassTerms) -> None:
    """Make a `Best` in coarse weights, which every guess that beats the last leader would beat in a scan."""
    state, shift = rule.state, rule.state[SHIFT]
    high, tie, code = rule.leaders[-1, HIGH], rule.leaders[-1, TIE], rule.leaders[-1, CODE]
    cost, rank = NO_GUESS.cost, NO_GUESS.rank
    if code >= 0 and rule.kind == ENTROPY:
        bits = value_of(high, tie) / 2**LOG_BITS + rule.win_bits * state[OPEN] - state[MASS] * shift
        # m·log m dips below 0 for a part whose coarse mass is 0, by less than 1.
        cost = int(bits / 2.0**shift) + 1 + (rule.tables.feedbacks if shift else 0)
    elif code >= 0 and shift:
        cost = int(value_of(high, tie) / 2.0 ** (shift if rule.kind == MINIMAX else 2 * shift)) + 1
    elif code >= 0:  # the scans' costs are the true ones, so they can settle ties with outsiders
        cost = (high << LOW_BITS) + (tie >> MASS_BITS) + (state[COUNT] if rule.kind == MOST_PARTS else 0)
        rank = OUTSIDER + (code if tie & LIGHTEST == LIGHTEST else 0)
    state[BOUND_COST], state[BOUND_RANK], state[STEPS] = cost, rank, min(state[STEPS], STALE)


@entry
def mass_table(
    tables: GameTables, weights: Longs, members: CodeList, guesses: CodeList, table: Longs, scratch: Scratch
) -> None:
    """Add to `table` a row of the masses of its parts for each guess."""
    for block in range(blocks_for(len(table))):
        for start in range(0, len(members), RUN):
            if is_set(scratch.stop):
                return
            run = members[start : start + RUN]
            score_run(tables, run, guesses, block, scratch)
            for lane in range(min(LANES, len(table) - block * LANES)):
                for index, secret in enumerate(run):
                    table[block * LANES + lane, scratch.values[index, lane]] += weights[secret]
