"""Lower bounds for the exact search. docs/optimal.md says why each is safe.

All objectives are one sum: each candidate pays a price for each guess made while it is still unfound.
`guesses_left` counts the guesses allowed from here, and `max_parts` is the most parts, the win aside, that
any guess makes of these candidates or of a set that holds them.
"""

import numpy as np

from ...kernels.arrays import CodeList, GameTables, Int, Ints, Scratch, as_int, blocks_for
from ...kernels.jit import inline, kernel, portable
from ...kernels.lanes import LANES, Lanes, bits, count_bits, lanes, load, lowest_bit, most, where
from ...kernels.parts import is_every_code, planes_of
from ...kernels.scoring import score_block, stored_block
from ...rules import AVERAGE, TAIL

NEVER = 1 << 30  # the cost of what cannot be done
UNCAPPED = 1 << 20
PARTS_UP_TO = 48  # in a total over more candidates than this, some parts are too large to end in two guesses


@portable
def price(objective: int, guesses_left: Int) -> Int:
    """What a candidate pays for a guess made with `guesses_left` allowed."""
    return 1 * ((objective == AVERAGE) | (objective == TAIL) & (guesses_left == 1))


@portable
def size_floor(objective: int, size: int, guesses_left: int, max_parts: int) -> int:
    """With k parts, one guess finds one secret at most, two find 1 + k, three 1 + k + k², and so on."""
    cost = found = 0
    while found < size:
        if not guesses_left:
            return NEVER
        cost += (size - found) * price(objective, guesses_left)
        found, guesses_left = found * max_parts + 1, guesses_left - 1
    return cost


@inline
def guess_floors(
    objective: int, sizes: Ints, size: int, guesses_left: int, max_parts: int
) -> tuple[Lanes, Lanes]:
    """For a block of guesses: `size_floor` summed over their parts, and how many parts they make."""
    largest = parts = lanes(0, np.int32)
    for row in range(len(sizes) - 1):
        largest = max(largest, load(sizes, row))
        parts += min(load(sizes, row), 1)
    unfound = lanes(size, np.int32) - load(sizes, len(sizes) - 1)
    costs = unfound * price(objective, guesses_left - 1) + size * price(objective, guesses_left)
    costs += (unfound - parts) * price(objective, guesses_left - 2)
    found, guesses_left = 1, guesses_left - 2
    while guesses_left > 0 and bits(largest > min(found * max_parts + 1, size)):
        found, guesses_left = found * max_parts + 1, guesses_left - 1
        if price(objective, guesses_left):
            for row in range(len(sizes) - 1):
                costs += max(load(sizes, row) - found, 0)
    # A guess that leaves every candidate together is never needed.
    return where(largest <= (min(found, size - 1) if guesses_left <= 0 else size - 1), costs, NEVER), parts


@inline
def feedback_bits(
    tables: GameTables, members: CodeList, guesses: CodeList, block: int, one: Lanes, scratch: Scratch
) -> Lanes:
    """For each guess of a block, a bit for each feedback that occurs, in lanes like `one`."""
    seen = one - 1
    if len(tables.matrix) and is_every_code(tables, guesses):
        for secret in members:
            seen |= one << stored_block(tables, block, secret)
    else:
        planes = planes_of(tables, guesses, block, scratch)[0]
        for secret in members:
            seen |= one << score_block(tables, planes, secret)
    return seen


@inline
def count_parts(
    tables: GameTables, members: CodeList, guesses: CodeList, block: int, scratch: Scratch
) -> tuple[Lanes, Lanes]:
    """How many parts each guess makes, and 1 if the win is among them. Far quicker than their sizes."""
    if tables.feedbacks <= 16:
        narrow = feedback_bits(tables, members, guesses, block, lanes(1, np.uint16), scratch)
        return lanes(count_bits(narrow), np.uint8), lanes(narrow >> tables.feedbacks - 1, np.uint8)
    wide = feedback_bits(tables, members, guesses, block, lanes(1, np.int32), scratch)
    return lanes(count_bits(wide), np.uint8), lanes(wide >> tables.feedbacks - 1, np.uint8)


@inline
def three_guesses(objective: int, size: int, guesses_left: int) -> Int:
    """The cost if every candidate took three guesses."""
    return size * (
        price(objective, guesses_left)
        + price(objective, guesses_left - 1)
        + price(objective, guesses_left - 2)
    )


@inline
def most_saved(objective: int, guesses_left: int, parts: Lanes, wins: Lanes) -> Lanes:
    """The most that a guess saves on `three_guesses`: one candidate a part needs no third guess."""
    return (parts & -price(objective, guesses_left - 2)) + (wins & price(objective, guesses_left - 1))


@inline
def parts_suffice(tables: GameTables, objective: int, size: int, guesses_left: int) -> bool:
    """Whether the number of parts gives nearly as good a floor as their sizes would."""
    telling = (
        size <= PARTS_UP_TO
        if objective == AVERAGE
        else guesses_left == 2 or price(objective, guesses_left - 2) == 1
    )
    return telling and tables.feedbacks <= 32


@kernel
def parts_floor(
    tables: GameTables,
    objective: int,
    members: CodeList,
    guesses: CodeList,
    guesses_left: int,
    scratch: Scratch,
) -> tuple[Int, Int]:
    """A floor where no candidate splits perfectly, and a guess that attains it, or -1."""
    size, saved = len(members), lanes(0, np.uint8)
    for block in range(blocks_for(len(guesses))):
        parts, wins = count_parts(tables, members, guesses, block, scratch)
        perfect = bits(parts == min(size, 255))
        if perfect:
            cost = size * (price(objective, guesses_left) + price(objective, guesses_left - 1))
            return cost, as_int(guesses[block * LANES + lowest_bit(perfect)])
        saved = max(saved, most_saved(objective, guesses_left, parts, wins))
    return NEVER if guesses_left == 2 else three_guesses(objective, size, guesses_left) - most(saved), -1
