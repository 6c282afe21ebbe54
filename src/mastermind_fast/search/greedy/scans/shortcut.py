"""A scoring's own way to a rule's best guess. Each has a module here, and a named tuple for its space."""

from typing import Any, NamedTuple

from ....jit.decorators import generic
from ....simd.arrays import CodeList, GameTables, Int, Ints, Scratch
from ....simd.symmetry import Symmetries
from .costs import RuleTerms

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
