"""All that this package uses of numba's private parts. No other module imports from `numba.core`.

Importing this checks that they are there. So a numba that lacks one is refused by name, before any work.
"""

import gc
import logging
import pickle
import pkgutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba import types

from ..errors import MastermindError
from ..forking import hold_across_forks
from .cache import MachineCodeFiles, fingerprint

TESTED = "0.61.2 to 0.68"


def _lacking(name: str) -> MastermindError:
    return MastermindError(
        f"numba {numba.__version__} lacks {name}, which the kernels need: install one from {TESTED}"
    )


def _private(name: str, *members: str) -> Any:
    """The object "module:name", which must have these members."""
    try:
        return _having(pkgutil.resolve_name(name), *members)
    except (ImportError, AttributeError):
        raise _lacking(name.replace(":", ".")) from None


def _having(owner: Any, *members: str) -> Any:
    for member in members:
        if not hasattr(owner, member):
            raise _lacking(f"{getattr(owner, '__name__', type(owner).__name__)}.{member}")
    return owner


if numba.config.DISABLE_JIT:
    raise MastermindError("NUMBA_DISABLE_JIT is set, but the vector kernels only run compiled: unset it")

_cgutils = _private("numba.core.cgutils", "do_boundscheck", "get_or_insert_function")
_Compiler = _private("numba.core.compiler:Compiler", "compile_extra", "define_pipelines")
_CompileResult = _private("numba.core.compiler:CompileResult", "_reduce", "_rebuild")
_cpu = _private("numba.core.registry:cpu_target")
_Dispatcher = _private("numba.core.dispatcher:Dispatcher", "get_call_template")
_Intrinsic = _private("numba.core.extending:_Intrinsic")
_Library = _private(
    "numba.core.codegen:JITCodeLibrary",
    *("_optimize_final_module", "_finalize_final_module", "_get_module_for_linking"),
)
_Lower = _private("numba.core.lowering:Lower", "setup_function")
_NativeLowering = _private("numba.core.typed_passes:NativeLowering", "lowering_class")
_NullCache = _private("numba.core.caching:NullCache", "load_overload", "save_overload")
_RECURSION_MARK = _private("numba.core.codegen:RuntimeLinker.PREFIX")
_register_pass = _private("numba.core.compiler_machinery:register_pass")
_serialize = _private("numba.core.serialize:dumps")
_private("numba.core.base:BaseContext", "make_array", "enable_boundscheck", "refresh")
_private("numba.core.codegen:CPUCodegen", "magic_tuple")
_private("numba.core.options:DefaultOptions", "_nrt", "no_cfunc_wrapper")

hold_across_forks(
    _private("numba.core.compiler_lock:global_compiler_lock"), _private("llvmlite.binding.ffi:lib._lock")
)

# Without its runtime, numba counts no references: slices are free, and threads share no counters.
NO_RUNTIME = {"_nrt": False, "no_cfunc_wrapper": True}


# Pipelines


class _InnerLibrary(_Library):  # type: ignore[misc,valid-type]
    """The code of a kernel that only runs as a copy in an entry. Sparing it these steps saves a fifth."""

    def _optimize_final_module(self) -> None:
        """The entry is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        """Emit no machine code, unless a recursive call needs its address."""
        module = _having(self, "_final_module", "_finalized")._final_module
        if not any(value.name.startswith(_RECURSION_MARK) for value in module.global_variables):
            self._finalized = True
            self._get_module_for_linking()  # numba keeps this copy for the callers
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = "available_externally"
        super()._finalize_final_module()


class _CompactLower(_Lower):  # type: ignore[misc,valid-type]
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")


@_register_pass(mutates_CFG=True, analysis_only=False)
class _CompactLowering(_NativeLowering):  # type: ignore[misc,valid-type]
    _name, lowering_class = "mastermind_fast_compact_lowering", _CompactLower


class UnrollingCompiler(_Compiler):  # type: ignore[misc,valid-type]
    def compile_extra(self, function: Any) -> Any:
        if self.state.flags.no_cpython_wrapper:
            self.state.library = _InnerLibrary(self.state.targetctx.codegen(), function.__qualname__)
        # A compilation makes millions of objects that last, and collecting among them takes a tenth of it.
        collects = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collects:
                gc.enable()


class CompactCompiler(UnrollingCompiler):
    """Unrolls no loops. That takes a third off the time to compile, and only a long loop runs slower."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_CompactLowering if step is _NativeLowering else step, text) for step, text in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


# Dispatchers


def widen_ints(dispatcher: Any) -> Any:
    """Have other kernels pass it every int as int64.

    Numba would compile a kernel again for each literal and each width that it is given. That is slow,
    and a recursive kernel compiled for a literal crashes when it is loaded from the cache.
    """

    def widen(kind: Any) -> Any:
        kind = types.unliteral(kind)
        return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind

    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, keywords: resolve(tuple(map(widen, args)), keywords)
    return dispatcher


def compile_as_kernel(dispatcher: Any) -> None:
    """Have a function that allocates nothing compiled as our own are: an entry, if Python may call it."""
    _having(dispatcher, "targetoptions").targetoptions.update(NO_RUNTIME)
    compiler = _having(_having(dispatcher, "_compiler")._compiler, "pipeline_class")
    compiler.pipeline_class = (
        CompactCompiler if dispatcher.targetoptions.get("forceinline") else UnrollingCompiler
    )
    if dispatcher.targetoptions.get("no_cpython_wrapper"):
        widen_ints(dispatcher)
    else:
        keep_on_disk(dispatcher)


def keep_on_disk(dispatcher: Any) -> Any:
    _having(dispatcher, "_cache")._cache = _Cache(dispatcher)
    return dispatcher


class _Cache(_NullCache):  # type: ignore[misc,valid-type]
    def __init__(self, dispatcher: Any) -> None:
        user_folder = _private("numba.misc.appdirs:user_cache_dir")("numba", appauthor=False)
        self._dispatcher = dispatcher
        self._files = MachineCodeFiles(dispatcher.__name__, numba.config.CACHE_DIR, Path(user_folder))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for payload in self._files.read(_facts(self._dispatcher, signature, context.codegen())):
            with suppress(Exception):
                return _CompileResult._rebuild(context, *pickle.loads(payload))
        logging.getLogger("mastermind_fast").info("Compiling for this machine; later runs start at once...")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # those are addresses in this process
            facts = _facts(self._dispatcher, signature, compiled.codegen)
            self._files.write(facts, _serialize(compiled._reduce()))


def _facts(dispatcher: Any, signature: Any, codegen: Any) -> object:
    """All that shapes a kernel's machine code."""
    python = sys.implementation.cache_tag, getattr(sys, "abiflags", "")
    versions = python, numba.__version__, llvmlite.__version__, np.__version__
    settings = numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT
    return fingerprint([dispatcher, tuple(signature)], _open_up), codegen.magic_tuple(), versions, settings


def _open_up(value: Any) -> object:
    """What one of numba's objects is made of, as far as it shapes machine code."""
    if isinstance(value, _Dispatcher):
        return value.py_func, repr(sorted(value.targetoptions.items())), value._compiler.pipeline_class
    if isinstance(value, _Intrinsic):
        return _having(value, "_defn")._defn
    if isinstance(value, types.BaseTuple):
        return getattr(value, "instance_class", None), tuple(value)
    return str(value) if isinstance(value, types.Type) else None


# For intrinsics, which write LLVM

# The extensions of the processor that is compiled for, such as "avx2"
FEATURES = frozenset(
    name[1:] for name in _cpu.target_context.codegen().magic_tuple()[2].split(",") if name.startswith("+")
)


def declare(builder: Any, name: str, kind: Any) -> Any:
    return _cgutils.get_or_insert_function(builder.module, kind, name)


def data_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """The address of an array's first item."""
    return context.make_array(kind)(context, builder, array).data


def check_row(context: Any, builder: Any, kind: Any, array: Any, row: Any, width: int) -> None:
    """Under NUMBA_BOUNDSCHECK, raise unless an array has this row of `width` items."""
    if context.enable_boundscheck:
        items = context.make_array(kind)(context, builder, array).nitems
        _cgutils.do_boundscheck(context, builder, row, builder.udiv(items, row.type(width)))
