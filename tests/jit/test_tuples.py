"""Named tuples that are passed by address behave as any others."""

from typing import NamedTuple

import numba
import numpy as np

from mastermind_fast.jit.decorators import entry, inline, kernel
from mastermind_fast.jit.tuples import is_passed_by_address


class Inner(NamedTuple):
    flag: bool
    cells: np.ndarray
    step: int


class Outer(NamedTuple):
    scale: float
    inner: Inner
    nothing: None
    pair: tuple[int, int]
    grid: np.ndarray


class Foreign(NamedTuple):
    flag: bool
    cells: np.ndarray


Inner.__module__ = Outer.__module__ = "mastermind_fast.some_kernels"


def test_they_are_nested_built_unpacked_replaced_and_returned_as_in_python():
    def build(small, large, top):
        @small
        def following(inner):
            flag, cells, step = inner
            return Inner(not flag, cells[1:], step + 1)

        @large
        def add(one, other):
            one.cells[0] += other.step + other.flag
            return one.cells[0] + other.cells[0]

        @top
        def walk(outer):
            total, at = 0.0, outer.inner
            for _ in range(outer.pair[1]):
                before, at = at, following(at)
                total += outer.scale * add(before, at) + add(outer.inner, before) + outer.grid[1, 2]
            return total

        return walk

    def outer():
        return Outer(0.5, Inner(True, np.arange(9), 3), None, (1, 5), np.arange(12).reshape(3, 4)[:, ::-1])

    ours, plain = outer(), outer()
    assert is_passed_by_address(numba.typeof(ours))
    assert build(inline, kernel, entry)(ours) == build(*[lambda function: function] * 3)(plain)
    assert ours.inner.cells.tolist() == plain.inner.cells.tolist()


def test_those_of_other_packages_are_left_alone():
    foreign = Foreign(True, np.arange(3))
    assert not is_passed_by_address(numba.typeof(foreign))
    assert numba.njit(lambda one: one.cells)(foreign).tolist() == [0, 1, 2]
