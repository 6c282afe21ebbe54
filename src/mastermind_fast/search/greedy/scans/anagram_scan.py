"""Finding a rule's best guess where feedback tells only the shared colours, and the win.

Anagrams then split the candidates alike, but for the win. So one guess stands for each multiset: its first
candidate, whose win can only lower a cost, or else its lowest code.
"""

from typing import NamedTuple

import numpy as np

from ....jit.decorators import body_of, generic
from ....simd.arrays import CodeList, GameTables, Int, Ints, Scratch, blocks_for, pad
from ....simd.lanes import LANES, Lanes, is_set, lanes, load, store, where
from ....simd.symmetry import Symmetries
from ....simd.tables import Multisets
from .costs import RuleTerms, add_parts, guess_of, keep_best, no_guess
from .groups import Groups
from .multiset_scan import size_groups, take_census
from .plain_scan import NOT_TAKEN, shortcut_guess


class AnagramScan(NamedTuple):
    applies: bool
    multisets: Multisets
    groups: Groups
    guesses: CodeList  # by multiset, in whole blocks


@body_of(shortcut_guess, AnagramScan)
def _scan_anagrams(
    scan: AnagramScan,
    tables: GameTables,
    symmetries: Symmetries,
    rule: RuleTerms,
    members: CodeList,
    path: Ints,
    scratch: Scratch,
) -> Int:
    if not scan.applies:
        return NOT_TAKEN
    multisets, groups, sizes, anagrams = scan.multisets, scan.groups, scratch.sizes, tables.places
    blocks, kinds = blocks_for(len(multisets.colours)), groups.kinds[: len(members)]
    for block in range(blocks):
        store(scan.guesses, block, load(multisets.lowest, block))
    for index in range(len(members) - 1, -1, -1):
        kinds[index] = multisets.of[members[index]]
        scan.guesses[kinds[index]] = members[index]
    pad(scan.guesses, len(multisets.colours))
    census, best = groups.census[: take_census(rule, members, groups)], no_guess()
    for block in range(blocks):
        if is_set(scratch.stop):
            break
        size_groups(rule, tables, multisets.shared, census, block, sizes, scratch)
        guesses = scan.guesses[block * LANES :]
        wins = win_sizes(rule, guesses, sizes[anagrams:], sizes[anagrams + 1 :])
        store(sizes, anagrams, load(sizes, anagrams) - wins)
        store(sizes, anagrams + 1, wins)
        costs = add_parts(rule.kind, lanes(0, np.float32), sizes, 0, anagrams + 2)
        if rule.consistent:
            costs = where(wins > 0, costs, np.inf)
        best = keep_best(rule, best, costs, guesses, sizes[: anagrams + 2], anagrams + 1, 0)
    return guess_of(rule, best, members)


@generic
def win_sizes(rule: RuleTerms, guesses: CodeList, anagrams: Ints, spare: Ints) -> Lanes:
    """The size of each guess's win, given a row with that of its anagrams among the candidates."""
    return min(load(anagrams, 0), 1)
