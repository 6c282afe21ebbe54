"""Compiling the checker's functions as our own kernels are: once, and without numba's runtime.

The checker knows nothing of this. Run on its own, it uses only numba's public ways, and compiles afresh.
"""

from functools import cache

from numba.extending import is_jitted

from ..checker import games, positions, rules, sieve, twins
from ..jit.dispatchers import compile_as_kernel


@cache
def keep_checker() -> None:
    modules = positions, sieve, twins, rules, games
    for function in {value for module in modules for value in vars(module).values() if is_jitted(value)}:
        compile_as_kernel(function)
