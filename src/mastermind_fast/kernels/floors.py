"""Lower bounds for the exact search. docs/optimal.md says why each is safe.

All objectives are one sum: each candidate pays a price for each guess made while it is still unfound.
`left` counts the guesses allowed from here, and `ways` is the most parts, the win aside, that any guess
makes of these candidates or of a set that holds them.
"""

import numpy as np

from .board import Bench, Board, Codes, Int, Ints, as_int, blocks_for
from .jit import inline, kernel
from .lanes import LANES, Lanes, bits, count_bits, lanes, load, lowest_bit, most, where
from .parts import is_every_code, planes_of, score_block

AVERAGE, WORST, TAIL = range(3)

NEVER = 1 << 30  # the cost of what cannot be done
UNCAPPED = 1 << 20
PARTS_UP_TO = 48  # in a total over more candidates than this, some parts are too large to end in two guesses


@inline
def price(objective: int, left: int) -> int:
    """What a candidate pays for a guess made with `left` allowed."""
    return 1 if objective == AVERAGE or (objective == TAIL and left == 1) else 0


@inline
def size_floor(objective: int, size: int, left: int, ways: int) -> int:
    """One guess finds one secret at most, two find 1 + ways, three 1 + ways + ways², and so on."""
    cost = found = 0
    while found < size:
        if not left:
            return NEVER
        cost += (size - found) * price(objective, left)
        found, left = found * ways + 1, left - 1
    return cost


@inline
def guess_floors(objective: int, sizes: Ints, size: int, left: int, ways: int) -> tuple[Lanes, Lanes]:
    """For a block of guesses: `size_floor` summed over their parts, and how many parts they make."""
    largest = parts = lanes(0, np.int32)
    for row in range(len(sizes) - 1):
        largest = max(largest, load(sizes, row))
        parts += min(load(sizes, row), 1)
    unfound = lanes(size, np.int32) - load(sizes, len(sizes) - 1)
    costs = unfound * price(objective, left - 1) + size * price(objective, left)
    costs += (unfound - parts) * price(objective, left - 2)
    found, left = 1, left - 2
    while left > 0 and bits(largest > min(found * ways + 1, size)):
        found, left = found * ways + 1, left - 1
        if price(objective, left):
            for row in range(len(sizes) - 1):
                costs += max(load(sizes, row) - found, 0)
    # A guess that leaves every candidate together is never needed.
    return where(largest <= (min(found, size - 1) if left <= 0 else size - 1), costs, NEVER), parts


@inline
def feedback_bits(
    board: Board, members: Codes, guesses: Codes, block: int, one: Lanes, bench: Bench
) -> Lanes:
    """For each guess of a block, a bit for each feedback that occurs, in lanes like `one`."""
    seen = one - 1
    if len(board.matrix) and is_every_code(board, guesses):
        blocks = blocks_for(len(board.codes))
        for secret in members:
            seen |= one << load(board.matrix, secret * blocks + block)
    else:
        planes = planes_of(board, guesses, block, bench)[0]
        for secret in members:
            seen |= one << score_block(board, planes, secret)
    return seen


@inline
def count_parts(
    board: Board, members: Codes, guesses: Codes, block: int, bench: Bench
) -> tuple[Lanes, Lanes]:
    """How many parts each guess makes, and 1 if the win is among them. Far quicker than their sizes."""
    if board.feedbacks <= 16:
        narrow = feedback_bits(board, members, guesses, block, lanes(1, np.uint16), bench)
        return lanes(count_bits(narrow), np.uint8), lanes(narrow >> board.feedbacks - 1, np.uint8)
    wide = feedback_bits(board, members, guesses, block, lanes(1, np.int32), bench)
    return lanes(count_bits(wide), np.uint8), lanes(wide >> board.feedbacks - 1, np.uint8)


@inline
def three_guesses(objective: int, size: int, left: int) -> int:
    """The cost if every candidate took three guesses."""
    return size * (price(objective, left) + price(objective, left - 1) + price(objective, left - 2))


@inline
def most_saved(objective: int, left: int, parts: Lanes, wins: Lanes) -> Lanes:
    """The most that a guess saves on `three_guesses`: one candidate a part needs no third guess."""
    return (parts & -price(objective, left - 2)) + (wins & price(objective, left - 1))


@inline
def parts_suffice(board: Board, objective: int, size: int, left: int) -> bool:
    """Whether the number of parts gives nearly as good a floor as their sizes would."""
    telling = size <= PARTS_UP_TO if objective == AVERAGE else left == 2 or price(objective, left - 2) == 1
    return telling and board.feedbacks <= 32


@kernel
def parts_floor(
    board: Board, objective: int, members: Codes, guesses: Codes, left: int, bench: Bench
) -> tuple[Int, Int]:
    """A floor where no candidate splits perfectly, and a guess that attains it, or -1."""
    size, saved = len(members), lanes(0, np.uint8)
    for block in range(blocks_for(len(guesses))):
        parts, wins = count_parts(board, members, guesses, block, bench)
        perfect = bits(parts == min(size, 255))
        if perfect:
            cost = size * (price(objective, left) + price(objective, left - 1))
            return cost, as_int(guesses[block * LANES + lowest_bit(perfect)])
        saved = max(saved, most_saved(objective, left, parts, wins))
    return NEVER if left == 2 else three_guesses(objective, size, left) - most(saved), -1
