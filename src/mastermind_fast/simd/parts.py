"""The hot operation: scoring a block of guesses at once, and the sizes of their parts."""

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import entry, generic, inline, kernel
from .arrays import Bytes, CodeList, GameTables, Int, Ints, Scratch, blocks_for
from .lanes import LANES, Lanes, count_bits, count_up, float_bits, is_set, lanes, load, prefetch, store

# All that the kernels know of a scoring. Each module in `scorers` gives these their bodies.


@generic
def score_pair(tables: GameTables, guess: int, counts: Bytes, secret: int) -> Int:
    """A feedback id. `counts` holds the guess's colour counts."""
    raise NotImplementedError


@generic
def score_block(tables: GameTables, planes: Bytes, secret: int) -> Lanes:
    """The feedback ids of a block of guesses against one secret."""
    raise NotImplementedError


@generic
def stored_pair(tables: GameTables, guess: int, secret: int) -> Int:
    """`score_pair`, from the matrix."""
    return tables.matrix[secret, guess]


@generic
def stored_block(tables: GameTables, block: int, secret: int) -> Lanes:
    """`score_block`, from the matrix."""
    row = secret * blocks_for(len(tables.codes)) + block
    prefetch(tables.matrix, row + 2)
    return load(tables.matrix, row)


@inline
def count_colours(tables: GameTables, guess: int, counts: Bytes) -> None:
    for colour in range(tables.colours):
        counts[colour] = 0
    for place in range(tables.places):
        counts[tables.pegs[guess, place]] += 1


# The hot operation: the part sizes of a set of candidates, for a block of guesses at once.

RUN = 252  # candidates are counted in byte lanes, so in runs of fewer than 256
STEP = 4  # values counted in one pass; a tally may write up to STEP - 1 rows too many


@inline
def tally(count: int, kinds: int, row: int, scratch: Scratch) -> None:
    """From `row` of `scratch.tallies` on, how often each of 0 to `kinds` - 1 is among the first values."""
    for kind in range(0, kinds, STEP):
        a = b = c = d = lanes(0, np.uint8)
        for index in range(count):
            value = load(scratch.values, index)
            a, b = count_up(a, value == kind), count_up(b, value == kind + 1)
            c, d = count_up(c, value == kind + 2), count_up(d, value == kind + 3)
        store(scratch.tallies, row + kind, a)
        store(scratch.tallies, row + kind + 1, b)
        store(scratch.tallies, row + kind + 2, c)
        store(scratch.tallies, row + kind + 3, d)


@inline
def carry(tallies: Bytes, sizes: Ints, start: int, stop: int, fresh: bool) -> None:
    """Add some rows of one run's tallies to `sizes`, or if `fresh`, replace those."""
    if fresh:
        for row in range(start, stop):
            store(sizes, row, load(tallies, row))
    else:
        for row in range(start, stop):
            store(sizes, row, load(sizes, row) + load(tallies, row))


@kernel
def lay_out(tables: GameTables, guesses: CodeList, planes: Bytes) -> None:
    """Write one block of guesses as planes."""
    for colour in range(tables.colours):
        store(planes, tables.places + colour, 0)
    for lane in range(LANES):
        for place in range(tables.places):
            colour = tables.pegs[guesses[lane], place]
            planes[place, lane] = colour
            planes[tables.places + colour, lane] += 1


@inline
def planes_of(tables: GameTables, guesses: CodeList, block: int, scratch: Scratch) -> tuple[Bytes]:
    """The planes of a block of guesses. In a tuple, since numba lets no kernel return a bare view."""
    if len(tables.planes) and is_every_code(tables, guesses):
        return (tables.planes[block * (tables.places + tables.colours) :],)
    lay_out(tables, guesses[block * LANES :], scratch.planes)
    return (scratch.planes,)


@inline
def is_every_code(tables: GameTables, guesses: CodeList) -> bool:
    """Whether a list is `tables.codes` itself, or a start of it, so that the tables hold its blocks."""
    return guesses.ctypes.data == tables.codes.ctypes.data


@generic
def score_run(tables: GameTables, run: CodeList, guesses: CodeList, block: int, scratch: Scratch) -> None:
    """Fill a row of `scratch.values` for each of RUN candidates or fewer."""
    if len(tables.matrix) and is_every_code(tables, guesses):
        for index, secret in enumerate(run):
            store(scratch.values, index, stored_block(tables, block, secret))
    else:
        planes = planes_of(tables, guesses, block, scratch)[0]
        for index, secret in enumerate(run):
            store(scratch.values, index, score_block(tables, planes, secret))


@generic
def tally_ids(tables: GameTables, count: int, scratch: Scratch) -> None:
    """Fill a row of `scratch.tallies` for each feedback id, from the first values."""
    tally(count, tables.feedbacks, 0, scratch)


@kernel
def sizes_by_id(
    tables: GameTables, members: CodeList, guesses: CodeList, block: int, scratch: Scratch
) -> None:
    """Fill a row of `scratch.sizes` for each feedback id."""
    for start in range(0, len(members), RUN):
        run = members[start : start + RUN]
        score_run(tables, run, guesses, block, scratch)
        tally_ids(tables, len(run), scratch)
        carry(scratch.tallies, scratch.sizes, 0, tables.feedbacks, start == 0)


@generic
def part_sizes(tables: GameTables, members: CodeList, guesses: CodeList, block: int, scratch: Scratch) -> Int:
    """Put each part's size in some row of `scratch.sizes`, the win's in the last. Return how many rows."""
    sizes_by_id(tables, members, guesses, block, scratch)
    return tables.feedbacks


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


@generic
def can_count_parts(tables: GameTables, candidates: int) -> bool:
    return tables.feedbacks <= 32


@generic
def count_parts(
    tables: GameTables, members: CodeList, guesses: CodeList, block: int, enough: int, scratch: Scratch
) -> tuple[Lanes, Lanes]:
    """How many parts each guess makes, and 1 if the win is among them. Far quicker than their sizes.

    If no guess makes more than `enough` parts, each count may be anything from the truth up to that.
    """
    if tables.feedbacks <= 16:
        narrow = feedback_bits(tables, members, guesses, block, lanes(1, np.uint16), scratch)
        return lanes(count_bits(narrow), np.uint8), lanes(narrow >> tables.feedbacks - 1, np.uint8)
    wide = feedback_bits(tables, members, guesses, block, lanes(1, np.int32), scratch)
    return lanes(count_bits(wide), np.uint8), lanes(wide >> tables.feedbacks - 1, np.uint8)


@entry
def size_table(
    tables: GameTables, members: CodeList, guesses: CodeList, table: NDArray[np.int64], scratch: Scratch
) -> None:
    """Fill `table` with a row of part sizes for each guess."""
    for block in range(blocks_for(len(table))):
        if is_set(scratch.stop):
            return
        sizes_by_id(tables, members, guesses, block, scratch)
        for lane in range(min(LANES, len(table) - block * LANES)):
            for id_ in range(tables.feedbacks):
                table[block * LANES + lane, id_] = scratch.sizes[id_, lane]


@entry
def fill_matrix(tables: GameTables, secrets: CodeList) -> None:
    blocks = blocks_for(len(tables.codes))
    for row, secret in enumerate(secrets):
        for block in range(blocks):
            planes = tables.planes[block * (tables.places + tables.colours) :]
            store(tables.matrix, row * blocks + block, score_block(tables, planes, secret))


# A quick logarithm of lanes.


@inline
def log2_below(value: Lanes) -> Lanes:
    """A little less than the logarithm of float lanes: by 0.002 at most, and by nothing at powers of 2."""
    pattern = float_bits(value)
    fraction = lanes(pattern & 0x7FFFFF, np.float32) * 2.0**-23
    bulge = fraction * (fraction - 1) * (fraction * 0.152 - 0.415)
    return lanes((pattern >> 23) - 127, np.float32) + fraction + bulge
