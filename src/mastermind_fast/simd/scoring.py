"""All that the kernels know of a scoring. Each module in `scorers` gives these their bodies."""

from ..jit.decorators import generic, inline
from .arrays import Bytes, GameTables, Int, blocks_for
from .lanes import Lanes, load, prefetch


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
