import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mastermind_fast as mm
from mastermind_fast import flipbits
from mastermind_fast.cli.puzzle import read_moves


def distances(size):
    """Breadth-first search from the empty grid, on sets of cells."""
    lines = [frozenset((i, j)[::way] for j in range(size)) for i in range(size) for way in (1, -1)]
    found, queue = {frozenset(): 0}, [frozenset()]
    for cells in queue:
        for line in lines:
            if cells ^ line not in found:
                found[cells ^ line] = found[cells] + 1
                queue.append(cells ^ line)
    return found


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_every_target_against_breadth_first_search(size):
    start, found = np.random.default_rng(size).integers(2, size=(size, size)), distances(size)
    for bits in itertools.product((0, 1), repeat=size * size):
        change = np.reshape(bits, (size, size))
        cells = frozenset(map(tuple, np.argwhere(change).tolist()))
        if cells in found:
            moves = flipbits.solve(start, start ^ change)
            assert len(moves) == found[cells]
            assert (flipbits.flip(start, moves) == start ^ change).all()
        elif size < 4 or len(cells) == 4:
            with pytest.raises(mm.MastermindError, match="cannot be reached"):
                flipbits.solve(start, start ^ change)


@given(st.integers(1, 26), st.integers(0))
def test_a_puzzle_is_unsolved_solvable_and_repeatable(size, seed):
    start, target = flipbits.random_puzzle(size, seed)
    assert 1 <= len(flipbits.solve(start.tolist(), target.astype(bool))) <= size
    assert np.array_equal(flipbits.random_puzzle(size, seed), (start, target))


@pytest.mark.parametrize(
    "grid",
    [[], [[0, 1]], [[0], [0, 1]], [[2]], [["0"]], [[0.5]], np.zeros((27, 27), int), np.eye(2, dtype=int)],
)
def test_bad_grids(grid):
    with pytest.raises(mm.MastermindError):
        flipbits.solve(grid, [[0]])


@pytest.mark.parametrize(
    ("text", "size", "moves"),
    [("a 3", 3, "a 3"), ("AD", 4, "a d"), ("e35", 5, "e 3 5"), ("q12, 1", 26, "q 12 1")],
)
def test_lines_of_moves(text, size, moves):
    assert read_moves(text, size) == moves.split()
