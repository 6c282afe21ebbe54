"""Building a rule's tree."""

from typing import Any

import numpy as np

from ....jit.decorators import entry, expanded, generic, inline
from ....model.rules import FIRST, RANDOM
from ....simd.arrays import CodeList, GameTables, Int, Ints, Scratch, as_int, mix, pad
from ....simd.hints import list_allowed
from ....simd.lanes import LANES, is_set
from ....simd.split import fewest_clashes, position_at, push_position, push_split, write_node
from ....simd.symmetry import Symmetries, is_trivial, likeness, lowest_guesses
from ....simd.tables import Multisets
from .costs import NO_GUESS, Best, RuleTerms, guess_of, no_guess
from .groups import Groups
from .multiset_scan import scan_multisets
from .plain_scan import NOT_TAKEN, scan, shortcut_guess

ORDERS_FROM = 256  # with fewer candidates, looking for symmetries of the places does not pay


@entry
def grow(
    tables: GameTables,
    multisets: Multisets | None,
    shortcut: Any,
    symmetries: Symmetries,
    rule: RuleTerms,
    members: CodeList,
    pending: Ints,
    count: int,
    path: Ints,
    forced: int,
    descend: bool,
    tree: Ints,
    groups: Groups,
    scratch: Scratch,
) -> int:
    """Write the trees of the `count` positions in `pending`, the last first. Return the rows written.

    `path` has the guess at each depth so far; those before `forced` are played whatever the rule.
    Without `descend`, only the first node of each tree is written.
    """
    rows = 0
    while count and not is_set(scratch.stop):
        count -= 1
        start, stop, feedback, depth = position_at(pending, count)
        part = members[start:stop]
        guess, wins = as_int(part[0]), 1
        if len(part) > 1 and feedback == tables.anagram_id and depth >= forced and rule.kind != RANDOM:
            # The candidates are anagrams, so a guess can only rule itself out, and the first will do.
            if descend:
                count = push_position(pending, count, start + 1, stop, feedback, depth + 1)
        elif len(part) > 1:
            if depth >= forced:
                path[depth] = choose(
                    tables, multisets, shortcut, symmetries, rule, part, path[:depth], groups, scratch
                )
            guess = as_int(path[depth])
            if descend:
                count, wins = push_split(tables, guess, part, start, depth + 1, pending, count, scratch)
        write_node(tree, rows, guess, feedback, depth, len(part), wins)
        rows += 1
    return rows


@expanded
def choose(
    tables: GameTables,
    multisets: Multisets | None,
    shortcut: Any,
    symmetries: Symmetries,
    rule: RuleTerms,
    members: CodeList,
    path: Ints,
    groups: Groups,
    scratch: Scratch,
) -> Int:
    """The rule's guess for two or more candidates, which are in the order in which they win ties."""
    guess = evident_guess(rule, tables, members, scratch)
    if guess != NOT_TAKEN:
        return guess
    guess = shortcut_guess(shortcut, tables, symmetries, rule, members, path, scratch)
    if guess != NOT_TAKEN:
        return guess
    large = len(members) >= ORDERS_FROM and not len(tables.matrix)
    alike = likeness(tables, symmetries, path, members, len(symmetries.orders) if large else 1)
    by_multiset = multisets is not None
    if by_multiset:  # some candidates first, for a cost to beat
        for index, secret in enumerate(members[:LANES]):
            scratch.listed[index] = secret
        guesses = scratch.listed[: pad(scratch.listed, min(len(members), LANES))]
    elif rule.consistent or rule.hard or not (len(tables.matrix) or is_trivial(alike, -1)):
        pool = members if rule.consistent else tables.codes
        if rule.hard:
            pool = scratch.listed[: list_allowed(tables, path, members[0], scratch.listed, scratch)]
        guesses = scratch.listed[: lowest_guesses(tables, symmetries, alike, pool, scratch.listed)]
    else:
        guesses = tables.codes
    best = best_so_far(rule)
    if not by_multiset or best.cost == NO_GUESS.cost:
        best = scan(tables, rule, members, guesses, best, scratch)
    if by_multiset:
        best = scan_multisets(tables, multisets, symmetries, alike, rule, members, best, groups, scratch)
    return guess_of(rule, best, members)


@generic
def evident_guess(rule: RuleTerms, tables: GameTables, members: CodeList, scratch: Scratch) -> Int:
    """A candidate that needs no scan of the other guesses, or NOT_TAKEN."""
    if rule.kind == RANDOM:
        return as_int(members[draw(rule, members) % np.uint64(len(members))])
    if rule.kind == FIRST or len(members) == 2:
        return as_int(members[0])
    if len(members) > tables.feedbacks + 1:
        return NOT_TAKEN
    # A candidate that splits perfectly is the best under every rule. A win's bonus pays for one clash.
    return fewest_clashes(tables, members, 2 if rule.win_bonus else 1, scratch)[0]


@generic
def best_so_far(rule: RuleTerms) -> Best:
    """What `evident_guess` has left to be beaten."""
    return no_guess()


@inline
def draw(rule: RuleTerms, members: CodeList) -> np.uint64:
    return mix(mix(mix(rule.seed) + members[0]) + np.uint64(len(members)))
