"""How kernels are compiled. docs/internals.md has the rules for writing one.

| decorator | for a function that |
| --- | --- |
| `entry` | Python calls. Its machine code is kept on disk, and a kernel that calls it shares that. |
| `kernel` | is large, and only kernels call |
| `inline` | is small, and only kernels call |
| `expanded` | is large and has one caller, or calls its caller back |
| `generic` | is small, and Python calls too, or has other bodies by the class of its first argument |

With `compact=True` no loop is unrolled, which compiles sooner and suits short loops.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast, overload

import numba
from numba import extending

from .cache import BODIES
from .dispatchers import keep_on_disk, widen_ints
from .pipeline import NO_RUNTIME, CompactCompiler, UnrollingCompiler

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", **NO_RUNTIME}
# What is merged into a caller is optimised there, in the caller's way.
_MERGED = {"forceinline": True, "pipeline_class": CompactCompiler, **_OPTIONS}


@overload
def entry(function: F, /) -> F: ...
@overload
def entry(*, compact: bool) -> Callable[[F], F]: ...
def entry(function: Any = None, /, *, compact: bool = False) -> Any:
    if function is None:
        return partial(entry, compact=compact)
    return keep_on_disk(numba.njit(function, pipeline_class=_pipeline(compact), **_OPTIONS))


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, compact: bool) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, *, compact: bool = False) -> Any:
    if function is None:
        return partial(kernel, compact=compact)
    # Left unset, `forceinline` is inherited from the first caller, and the kernel is copied into every other.
    options = {**_OPTIONS, "forceinline": False} if compact else _OPTIONS
    return widen_ints(
        numba.njit(function, no_cpython_wrapper=True, pipeline_class=_pipeline(compact), **options)
    )


def inline(function: F) -> F:
    return cast(F, widen_ints(numba.njit(function, no_cpython_wrapper=True, **_MERGED)))


def expanded(function: F) -> F:
    """On its own, it would be linked once more with all that it calls."""
    return cast(F, numba.njit(function, inline="always", **_OPTIONS))


def generic(default: F) -> F:
    """Python always gets the default. A kernel gets the `body_of` the nearest class, if there is one."""

    def choose(first: Any, *_: Any) -> Any:
        kinds = getattr(first, "instance_class", object).__mro__
        return next(BODIES[default, kind] for kind in kinds if (default, kind) in BODIES)

    BODIES[default, object] = default
    extending.overload(default, _MERGED, strict=False)(choose)
    return default


def body_of(default: F, kind: type) -> Callable[[F], F]:
    """Make a function the body of a `generic` one, for this class of named tuple and its subclasses."""
    return lambda body: cast(F, BODIES.setdefault((default, kind), body))


def _pipeline(compact: bool) -> type:
    return CompactCompiler if compact else UnrollingCompiler
