"""Which of a scoring's own scans serves a problem, and the space that it needs."""

import math
from typing import TypeAlias

import numpy as np

from ...model.problem import Problem
from ...model.spec import GameSpec
from ...simd.lanes import LANES
from ...simd.parts import RUN
from ...simd.scorers import PlainTables, tables_class
from ...simd.tables import MAX_MULTISETS, NO_MULTISETS, aligned, fewest_moved, multisets_of, tables_of
from .scans import mark_scan
from .scans.anagram_scan import AnagramScan
from .scans.costs import OUTSIDER
from .scans.groups import Groups
from .scans.mark_scan import MAX_MAPS, ClashScan, MarkScan
from .scans.place_scan import MAX_PREFIXES, PICK, PlaceScan
from .scans.plain_scan import NoShortcut

Shortcut: TypeAlias = NoShortcut | AnagramScan | PlaceScan | MarkScan | ClashScan


def shortcut_for(problem: Problem, candidates: int, groups: Groups) -> Shortcut:
    """Its class follows from the scoring alone, so that each scoring compiles once."""
    spec = problem.spec
    if spec.scoring.anagram_id is not None:
        multisets = multisets_of(spec) if _by_anagram(spec) else NO_MULTISETS
        applies = _by_anagram(spec) and not (problem.consistent and spec.definition.weights)
        return AnagramScan(applies, multisets, groups, np.empty(len(multisets.lowest), np.uint32))
    if spec.scoring.counts_only_places:
        return _place_scan(problem)
    if tables_class(spec.scoring) is PlainTables:
        return ClashScan(not (problem.consistent or problem.hard), np.empty(RUN + LANES, np.uint32))
    return _mark_scan(problem, candidates) if spec.scoring.marks_each_place else NoShortcut()


def has_short_scan(problem: Problem) -> bool:
    return _by_anagram(problem.spec) or _by_place(problem)


def _by_anagram(spec: GameSpec) -> bool:
    return spec.scoring.anagram_id is not None and 0 < spec.multisets <= MAX_MULTISETS


def _by_place(problem: Problem) -> bool:
    spec = problem.spec
    rows = spec.colours**spec.pegs
    is_whole = len(spec) == (rows if spec.definition.codes_repeat else math.perm(spec.colours, spec.pegs))
    return spec.scoring.counts_only_places and is_whole and rows < OUTSIDER and not problem.consistent


def _place_scan(problem: Problem) -> PlaceScan:
    pegs, colours = problem.spec.pegs, problem.spec.colours
    return PlaceScan(
        applies=_by_place(problem) and colours < 64,  # a place's colours are the bits of an int
        options=np.empty((pegs, colours + 1), np.uint8),
        radices=np.empty(pegs, np.int32),
        digits=np.empty((pegs, colours), np.uint8),
        counter=np.empty(pegs, np.int32),
        prefixes=np.empty(MAX_PREFIXES, np.uint32),
        suffixes=np.empty(2 * LANES, np.uint32),
        sizes=aligned(MAX_PREFIXES * (pegs + 1), np.int32),
        sets=np.empty((PICK + 1, pegs), np.int64),
    )


def _mark_scan(problem: Problem, candidates: int) -> MarkScan:
    spec, blocks = problem.spec, -(-candidates // LANES)
    fixed = (
        spec.pegs
        if spec.definition.secrets or spec.definition.weights
        else int(not spec.definition.leading_zero)
    )
    orders = fewest_moved(spec.pegs, fixed)
    has_twins = (
        spec.symmetry.movable_colours and spec.colours <= mark_scan.COLOURS and len(tables_of(spec).planes)
    )
    return MarkScan(
        applies=not (problem.consistent or problem.hard),
        orders=orders if has_twins else orders[:0],
        map_orders=np.empty((MAX_MAPS, spec.pegs), np.uint8),
        map_renamings=np.empty((MAX_MAPS, mark_scan.COLOURS), np.uint8),
        members=np.empty(blocks * LANES, np.uint32),
        planes=aligned(blocks * (spec.pegs + spec.colours), np.uint8),
        ids=np.empty(blocks * LANES, spec.scoring.dtype),
        sizes=np.zeros(len(spec.scoring), np.int32),
    )
