"""Sifting guesses when the candidates are so few that comparing them in pairs beats grouping them."""

import numpy as np

from ....jit.decorators import inline
from ....model.rules import EXPECTED_SIZE, MINIMAX, MOST_PARTS
from ....simd.arrays import Bytes, CodeList, GameTables, Scratch, blocks_for
from ....simd.lanes import LANES, Lanes, bits, count_up, lanes, load, store
from .costs import OUTSIDER, Best, RuleTerms, ceiling, may_beat
from .groups import Groups

PAIRS_UP_TO = 15  # the most candidates whose squared count fits a byte


@inline
def hopeless_blocks(
    tables: GameTables,
    rule: RuleTerms,
    members: CodeList,
    lane: int,
    guesses: CodeList,
    planes: Bytes,
    best: Best,
    groups: Groups,
    scratch: Scratch,
) -> int:
    """How many leading blocks of the multiset in `lane` cannot beat `best`, which covers the candidates."""
    blocks = blocks_for(len(guesses))
    for block in range(blocks):
        limit = ceiling(rule, best.cost - (guesses[block * LANES] + OUTSIDER >= best.rank))
        if groups.floors[tables.places + 1, lane] > limit:
            break
        for index, secret in enumerate(members):
            feedback = lanes(groups.sums[index] << 4, np.uint8)
            for place in range(tables.places):
                pegs = load(planes, block * tables.places + place)
                feedback = count_up(feedback, pegs == tables.pegs[secret, place])
            store(scratch.values, index, feedback)
        costs = pair_costs(rule.kind, scratch.values, len(members))
        if bits(costs <= min(limit, 255)):
            ranks = lanes(load(guesses, block), np.int32) + OUTSIDER
            if may_beat(rule, best, lanes(costs, np.float32), ranks):
                return block
    return blocks


@inline
def pair_costs(kind: int, feedbacks: Bytes, count: int) -> Lanes:
    """The cost of each lane's partition, or for entropy a floor: n·log2(n) is 2·(n - 1) or more."""
    deepest = clashes = pairs = lanes(0, np.uint8)
    for index in range(1, count):
        feedback, alike = load(feedbacks, index), lanes(0, np.uint8)
        for earlier in range(index):
            alike = count_up(alike, load(feedbacks, earlier) == feedback)
        deepest, clashes, pairs = max(deepest, alike), clashes + min(alike, 1), pairs + alike
    if kind == MINIMAX:
        return deepest + 1
    if kind == EXPECTED_SIZE:
        return pairs + pairs + count
    return clashes if kind == MOST_PARTS else clashes + clashes
