"""Lower bounds for the exact search. Each rests on this: a guess finds one secret at most.

All objectives are one sum: each candidate pays a price for each guess made while it is still unfound.
`guesses_left` counts the guesses allowed from here, and `max_parts` is the most parts, the win aside, that
any guess makes of these candidates or of a set that holds them.
"""

import numpy as np

from ....jit.decorators import generic, inline, kernel
from ....model.rules import AVERAGE, TAIL
from ....simd.arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, as_int, blocks_for
from ....simd.lanes import LANES, Lanes, bits, lanes, load, lowest_bit, most, where
from ....simd.parts import can_count_parts, count_parts

NEVER = 1 << 47  # the cost of what cannot be done; a guess's parts may add up 2¹⁶ of them
NEVER_32 = 1 << 30  # the same in 32 bits, in which lanes and checkpoints hold costs that have no weights
UNCAPPED = 1 << 20
PARTS_UP_TO = 48  # in a total over more candidates than this, some parts are too large to end in two guesses


@generic
def price(objective: int, guesses_left: Int) -> Int:
    """What a candidate pays for a guess made with `guesses_left` allowed."""
    return 1 * ((objective == AVERAGE) | (objective == TAIL) & (guesses_left == 1))


@generic
def counting_floor(objective: int, size: int, guesses_left: int, max_parts: int) -> int:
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
    objective: int, sizes: Ints | Bytes, size: int, guesses_left: int, max_parts: int
) -> tuple[Lanes, Lanes]:
    """For a block of guesses: `counting_floor` summed over their parts, and how many parts they make."""
    largest = parts = none = lanes(0, sizes.dtype)
    for row in range(len(sizes) - 1):
        largest = max(largest, load(sizes, row))
        parts += min(load(sizes, row), 1)
    unfound = lanes(size, np.int32) - load(sizes, len(sizes) - 1)
    costs = unfound * price(objective, guesses_left - 1) + size * price(objective, guesses_left)
    # The next guess finds one secret in each part at most, and each later one `max_parts` times as many.
    costs += (unfound - parts) * price(objective, guesses_left - 2)
    found, guesses_left = 1, guesses_left - 2
    while guesses_left > 0 and bits(largest > min(found * max_parts + 1, size)):
        found, guesses_left, late = found * max_parts + 1, guesses_left - 1, none
        if price(objective, guesses_left):
            for row in range(len(sizes) - 1):
                late += max(load(sizes, row), found) - found
        costs += late
    # A guess that leaves every candidate together only leads here again, with a guess fewer.
    fits = largest <= (min(found, size - 1) if guesses_left <= 0 else size - 1)
    return where(fits, costs, NEVER_32), lanes(parts, np.int32)


@inline
def three_guesses(objective: int, size: int, guesses_left: int) -> Int:
    """The cost if every candidate took three guesses."""
    return size * (
        price(objective, guesses_left)
        + price(objective, guesses_left - 1)
        + price(objective, guesses_left - 2)
    )


@inline
def perfect_cost(objective: int, size: int, guesses_left: int) -> Int:
    """The cost if a candidate splits perfectly."""
    return size * price(objective, guesses_left) + (size - 1) * price(objective, guesses_left - 1)


@inline
def most_saved(objective: int, guesses_left: int, parts: Lanes, wins: Lanes) -> Lanes:
    """The most that a guess saves on `three_guesses`: one candidate a part needs no third guess."""
    return (parts & -price(objective, guesses_left - 2)) + (wins & price(objective, guesses_left - 1))


@inline
def parts_needed(objective: int, size: int, guesses_left: int, saved: int) -> Int:
    """A guess with no more parts than this neither splits perfectly nor saves more than `saved`."""
    return size - 1 if guesses_left == 2 else min(size - 1, saved - price(objective, guesses_left - 1))


@inline
def parts_suffice(tables: GameTables, objective: int, size: int, guesses_left: int) -> bool:
    """Whether the number of parts gives nearly as good a floor as their sizes would."""
    if objective == AVERAGE:
        telling = size <= PARTS_UP_TO or tables.feedbacks > 2 * PARTS_UP_TO
    else:
        telling = guesses_left == 2 or price(objective, guesses_left - 2) == 1
    return telling and can_count_parts(tables, size)


@kernel(compact=True)
def parts_floor(
    tables: GameTables,
    objective: int,
    members: CodeList,
    guesses: CodeList,
    guesses_left: int,
    enough: int,
    scratch: Scratch,
) -> tuple[Int, Int]:
    """A floor where no candidate splits perfectly, and a guess that attains it, or -1.

    No work is spent on raising it above `enough`.
    """
    size = len(members)
    saved = min(max(0, three_guesses(objective, size, guesses_left) - enough), 255)
    for block in range(blocks_for(len(guesses))):
        parts, wins = count_parts(
            tables, members, guesses, block, parts_needed(objective, size, guesses_left, saved), scratch
        )
        perfect = bits(parts == min(size, 255))
        if perfect:  # an outsider, so two guesses for each secret; a candidate with a clash does no better
            cost = size * (price(objective, guesses_left) + price(objective, guesses_left - 1))
            return cost, as_int(guesses[block * LANES + lowest_bit(perfect)])
        savings = most_saved(objective, guesses_left, parts, wins)
        if bits(savings > saved):
            saved = most(savings)
    # With two guesses left, only a perfect split would do.
    return NEVER if guesses_left == 2 else three_guesses(objective, size, guesses_left) - saved, -1
