"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.extending import overload, register_jitable

from ..errors import MastermindError
from .machine_code import MachineCode

F = TypeVar("F", bound=Callable[..., Any])

# Without its runtime, numba counts no references: slices are free, and threads share no counters.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


_BODIES: dict[tuple[Callable[..., Any], type | None], Callable[..., Any]] = {}

if numba.config.DISABLE_JIT:
    raise MastermindError("NUMBA_DISABLE_JIT is set, but the vector kernels only run compiled: unset it")


def entry(function: F) -> F:
    """A kernel that Python calls. Its machine code is kept on disk, if any folder can take it."""
    dispatcher = numba.njit(function, **_OPTIONS)
    dispatcher._cache = MachineCode(function)
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """A kernel that only other kernels call."""
    return _compile_once(numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))  # type: ignore[no-any-return]


def inline(function: F) -> F:
    """A small kernel that is always merged into its callers."""
    dispatcher = numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return _compile_once(dispatcher)  # type: ignore[no-any-return]


def pasted(function: F) -> F:
    """A large kernel with one caller. On its own, it would be optimised once more with all that it calls."""
    return cast(F, numba.njit(function, inline="always", **_OPTIONS))


def portable(function: F) -> F:
    """A small function that Python and kernels both call."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def per_scoring(default: F) -> F:
    """A small kernel whose body is chosen, as it is compiled, by the class of its first argument."""

    def choose(tables: Any, *_: Any) -> Any:
        kinds = (*tables.instance_class.__mro__, None)
        return next(_BODIES[default, kind] for kind in kinds if (default, kind) in _BODIES)

    _BODIES[default, None] = default
    overload(default, {"forceinline": True, **_OPTIONS}, strict=False)(choose)
    return default


def body_of(default: F, tables: type) -> Callable[[F], F]:
    """Make a function the body of a `per_scoring` kernel, for this class of tables and its subclasses."""
    return lambda body: cast(F, _BODIES.setdefault((default, tables), body))


def _compile_once(dispatcher: Any) -> Any:
    """Pass every int as int64.

    Numba would compile a kernel again for each literal and each width that it is given. That is slow,
    and a recursive kernel compiled for a literal crashes when it is loaded from the cache.
    """

    def widen(kind: Any) -> Any:
        kind = types.unliteral(kind)
        return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind

    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, keywords: resolve(tuple(map(widen, args)), keywords)
    return dispatcher
