"""Finding a rule's best guess where parts are many and small.

A cost only grows with each candidate. So the candidates are scored one by one, and compared with those
before, until no guess of a block can still be the best. That seldom takes them all.
"""

import math

import numpy as np

from ....jit.decorators import inline, kernel
from ....model.rules import ENTROPY, EXPECTED_SIZE, MINIMAX
from ....simd.arrays import CodeList, GameTables, Scratch, blocks_for, pad
from ....simd.lanes import LANES, bits, count_up, is_set, lanes, load, look_up, store
from ....simd.parts import is_every_code, planes_of, score_block, stored_block
from .costs import Best, RuleTerms, ceiling, no_guess, perfect_cost
from .plain_scan import scan

STEPS = 16  # in one unit of cost

# What a candidate adds to the cost of a part with 0, 1, ... before it, beyond a part of its own; or less.
_GROWTH = np.zeros((ENTROPY + 1, 16), np.uint8)
_GROWTH[:, 1:] = STEPS
_GROWTH[EXPECTED_SIZE] = [min(2 * STEPS * size, 255) for size in range(16)]
_GROWTH[ENTROPY] = [int(STEPS * math.log2((size + 1) ** (size + 1) / size**size)) for size in range(16)]


@kernel(compact=True)
def scan_clashes(
    tables: GameTables,
    rule: RuleTerms,
    members: CodeList,
    guesses: CodeList,
    spare: CodeList,
    scratch: Scratch,
) -> Best:
    """As `scan`, for RUN candidates or fewer. These are tried first, so that no later tie can win."""
    for index, secret in enumerate(members):
        spare[index] = secret
    best = scan(tables, rule, members, spare[: pad(spare, len(members))], no_guess(), scratch)
    perfect = perfect_cost(rule, len(members))
    for block in range(blocks_for(len(guesses))):
        if best.cost <= perfect or is_set(scratch.stop):
            break
        slack = ceiling(rule, best.cost - 1 - perfect)
        if may_keep_within(tables, rule.kind, members, guesses, block, slack, scratch):
            best = scan(tables, rule, members, guesses[block * LANES :][:LANES], best, scratch)
    return best


@inline
def may_keep_within(
    tables: GameTables,
    kind: int,
    members: CodeList,
    guesses: CodeList,
    block: int,
    slack: float,
    scratch: Scratch,
) -> bool:
    """Whether some guess of a block may cost no more than `slack` above a perfect split."""
    is_stored = len(tables.matrix) and is_every_code(tables, guesses)
    planes = scratch.planes if is_stored else planes_of(tables, guesses, block, scratch)[0]
    excess, limit = lanes(0, np.uint16), min(int(slack * (1 if kind == MINIMAX else STEPS)), 0xFFFF)
    for index, secret in enumerate(members):
        ids = stored_block(tables, block, secret) if is_stored else score_block(tables, planes, secret)
        alike = lanes(0, np.uint8)
        for earlier in range(index):
            alike = count_up(alike, load(scratch.values, earlier) == ids)
        store(scratch.values, index, ids)
        excess = max(excess, alike) if kind == MINIMAX else excess + look_up(_GROWTH, kind, min(alike, 15))
        if not bits(excess <= limit):
            return False
    return True
