"""Reaching numba's private parts. Only jit/ does, and only through this module.

Each is sought on import. So a numba that lacks one is refused by name, before any work.
"""

import pkgutil
from typing import Any

import numba

from ..errors import MastermindError
from ..forking import hold_across_forks

TESTED = "0.61.2 to 0.68"


def _lacking(name: str) -> MastermindError:
    return MastermindError(
        f"numba {numba.__version__} lacks {name}, which the kernels need: install one from {TESTED}"
    )


def private(name: str, *members: str) -> Any:
    """The object "module:name", which must have these members."""
    try:
        return having(pkgutil.resolve_name(name), *members)
    except (ImportError, AttributeError):
        raise _lacking(name.replace(":", ".")) from None


def having(owner: Any, *members: str) -> Any:
    for member in members:
        if not hasattr(owner, member):
            raise _lacking(f"{getattr(owner, '__name__', type(owner).__name__)}.{member}")
    return owner


if numba.config.DISABLE_JIT:
    raise MastermindError("NUMBA_DISABLE_JIT is set, but the vector kernels only run compiled: unset it")

cgutils = private(
    "numba.core.cgutils", "alloca_once", "do_boundscheck", "gep_inbounds", "get_or_insert_function"
)
RECURSION_MARK = private("numba.core.codegen:RuntimeLinker.PREFIX")
_cpu = private("numba.core.registry:cpu_target")
private("numba.core.base:BaseContext", "make_array", "enable_boundscheck")
private("numba.core.codegen:CPUCodegen", "magic_tuple")

hold_across_forks(
    private("numba.core.compiler_lock:global_compiler_lock"), private("llvmlite.binding.ffi:lib._lock")
)

# For intrinsics, which write LLVM

# The extensions of the processor that is compiled for, such as "avx2"
FEATURES = frozenset(
    name[1:] for name in _cpu.target_context.codegen().magic_tuple()[2].split(",") if name.startswith("+")
)


def declare(builder: Any, name: str, kind: Any) -> Any:
    return cgutils.get_or_insert_function(builder.module, kind, name)


def data_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """The address of an array's first item."""
    return context.make_array(kind)(context, builder, array).data


def check_row(context: Any, builder: Any, kind: Any, array: Any, row: Any, width: int) -> None:
    """Under NUMBA_BOUNDSCHECK, raise unless an array has this row of `width` items."""
    if context.enable_boundscheck:
        items = context.make_array(kind)(context, builder, array).nitems
        cgutils.do_boundscheck(context, builder, row, builder.udiv(items, row.type(width)))
