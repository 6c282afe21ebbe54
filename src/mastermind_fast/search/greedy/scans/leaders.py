"""Finding a rule's few best guesses, with the scans that find its best one.

The scans skip whatever cannot beat the guess that they hold. Here that is the last of the leaders.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.decorators import body_of, entry
from ....simd.arrays import CodeList, GameTables, Ints, Scratch, pad
from ....simd.lanes import LANES
from ....simd.symmetry import Likeness, Symmetries, likeness
from ....simd.tables import Multisets
from .costs import Best, admit, no_guess
from .groups import Groups
from .multiset_scan import scan_multisets
from .plain_scan import scan

COST, RANK = range(2)


class LeaderTerms(NamedTuple):
    """The fields of RuleTerms, and the leaders."""

    kind: int
    unit: float
    win_bonus: int
    consistent: bool
    hard: bool
    seed: np.uint64
    n_log_n: NDArray[np.int64]
    leaders: NDArray[np.int64]  # a `Best` in each row, ascending; NO_GUESS at first


@body_of(admit, LeaderTerms)  # type: ignore[arg-type]
def _admit(rule: LeaderTerms, better: Best) -> Best:
    leaders, slot = rule.leaders, 0
    while slot < len(leaders) and (leaders[slot, COST], leaders[slot, RANK]) < (better.cost, better.rank):
        slot += 1
    if slot < len(leaders) and leaders[slot, RANK] != better.rank:  # a scan may meet a guess again
        for row in range(len(leaders) - 1, slot, -1):
            leaders[row, COST], leaders[row, RANK] = leaders[row - 1, COST], leaders[row - 1, RANK]
        leaders[slot, COST], leaders[slot, RANK] = better.cost, better.rank
    return Best(leaders[-1, COST], leaders[-1, RANK])


@entry
def find_leaders(
    tables: GameTables,
    multisets: Multisets | None,
    symmetries: Symmetries,
    rule: LeaderTerms,
    members: CodeList,
    guesses: CodeList,
    path: Ints,
    skip_twins: bool,
    groups: Groups,
    scratch: Scratch,
) -> None:
    """Fill `rule.leaders` from the candidates, and then `guesses`, or with `multisets` every code."""
    # The scans count on having seen every candidate that might split perfectly.
    count = len(members) if len(members) <= max(LANES, tables.feedbacks + 1) else LANES
    for index in range(count):
        scratch.listed[index] = members[index]
    best = scan(tables, rule, members, scratch.listed[: pad(scratch.listed, count)], no_guess(), scratch)  # type: ignore[arg-type]
    if multisets is None:
        scan(tables, rule, members, guesses, no_guess(), scratch)  # type: ignore[arg-type]
        return
    alike = (
        likeness(tables, symmetries, path, members, len(symmetries.orders))
        if skip_twins
        else Likeness(0, 0, 0)
    )
    scan_multisets(tables, multisets, symmetries, alike, rule, members, best, groups, scratch)  # type: ignore[arg-type]
