"""Finding a rule's best guess by trying them all, and the hook for a scoring's quicker way."""

from typing import Any, NamedTuple

import numpy as np

from ....jit.decorators import generic, kernel
from ....simd.arrays import CodeList, GameTables, Int, Ints, Scratch, blocks_for
from ....simd.lanes import LANES, is_set, lanes
from ....simd.parts import part_sizes
from ....simd.symmetry import Symmetries
from .costs import OUTSIDER, Best, RuleTerms, add_parts, keep_best, perfect_cost

# Finding a rule's best guess among a list, a block of guesses at a time.


@kernel
def scan(
    tables: GameTables, rule: RuleTerms, members: CodeList, guesses: CodeList, best: Best, scratch: Scratch
) -> Best:
    """The better of `best` and an ascending list of guesses. Candidates must not split perfectly."""
    perfect = perfect_cost(rule, len(members))
    for block in range(blocks_for(len(guesses))):
        if (best.cost == perfect and (best.rank >= OUTSIDER or not rule.win_bonus)) or is_set(scratch.stop):
            break
        best = scan_block(rule, tables, members, guesses, block, best, scratch)
    return best


@generic
def scan_block(
    rule: RuleTerms,
    tables: GameTables,
    members: CodeList,
    guesses: CodeList,
    block: int,
    best: Best,
    scratch: Scratch,
) -> Best:
    sizes = scratch.sizes[: part_sizes(tables, members, guesses, block, scratch)]
    costs = add_parts(rule.kind, lanes(0, np.float32), sizes, 0, len(sizes))
    return keep_best(rule, best, costs, guesses[block * LANES :], sizes, len(sizes) - 1, 0)


# A scoring's own way to a rule's best guess. Each has a module here, and a named tuple for its space.

NOT_TAKEN = -1


class NoShortcut(NamedTuple):
    applies: bool = False


@generic
def shortcut_guess(
    scan: Any,
    tables: GameTables,
    symmetries: Symmetries,
    rule: RuleTerms,
    members: CodeList,
    path: Ints,
    scratch: Scratch,
) -> Int:
    """The guess that a scan of every guess would choose, or NOT_TAKEN to leave it to that scan.

    The candidates are in the order in which they win ties, and `evident_guess` has found none.
    """
    return NOT_TAKEN
