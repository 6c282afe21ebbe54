"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import codegen, compiler, compiler_machinery, lowering, typed_passes
from numba.extending import overload, register_jitable

from ..errors import MastermindError
from .machine_code import MachineCode

F = TypeVar("F", bound=Callable[..., Any])

# Without its runtime, numba counts no references: slices are free, and threads share no counters.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


_BODIES: dict[tuple[Callable[..., Any], type | None], Callable[..., Any]] = {}

if numba.config.DISABLE_JIT:
    raise MastermindError("NUMBA_DISABLE_JIT is set, but the vector kernels only run compiled: unset it")


class _InnerLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code of a kernel that only runs as a copy in an entry. Sparing it these steps saves a fifth."""

    def _optimize_final_module(self) -> None:
        """The entry is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        """Emit no machine code, unless a recursive call needs its address."""
        module = self._final_module
        if not any(value.name.startswith(codegen.RuntimeLinker.PREFIX) for value in module.global_variables):
            self._finalized = True
            self._get_module_for_linking()  # numba keeps this copy for the callers
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = "available_externally"
        super()._finalize_final_module()


class _CompactLower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _CompactLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name, lowering_class = "mastermind_fast_compact_lowering", _CompactLower


class _InnerCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        if self.state.flags.no_cpython_wrapper:
            self.state.library = _InnerLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _CompactCompiler(_InnerCompiler):
    """Unrolls no loops. That takes a third off the time to compile, and only a long loop runs slower."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        usual = typed_passes.NativeLowering
        pipeline.passes = [
            (_CompactLowering if step is usual else step, text) for step, text in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


# What is merged into a caller is optimised there, in the caller's way.
_MERGED = {"forceinline": True, "pipeline_class": _CompactCompiler, **_OPTIONS}


def entry(function: F, **options: Any) -> F:
    """A kernel that Python calls. Its machine code is kept on disk, if any folder can take it."""
    dispatcher = numba.njit(function, **_OPTIONS, **options)
    dispatcher._cache = MachineCode(function)
    return cast(F, dispatcher)


def kernel(function: F, pipeline_class: type = _InnerCompiler) -> F:
    """A kernel that only other kernels call."""
    dispatcher = numba.njit(function, no_cpython_wrapper=True, pipeline_class=pipeline_class, **_OPTIONS)
    return cast(F, _compile_once(dispatcher))


def compact_entry(function: F) -> F:
    return entry(function, pipeline_class=_CompactCompiler)


def compact_kernel(function: F) -> F:
    return kernel(function, pipeline_class=_CompactCompiler)


def inline(function: F) -> F:
    """A small kernel that is always merged into its callers."""
    return cast(F, _compile_once(numba.njit(function, no_cpython_wrapper=True, **_MERGED)))


def pasted(function: F) -> F:
    """A large kernel with one caller. On its own, it would be linked once more with all that it calls."""
    return cast(F, numba.njit(function, inline="always", **_OPTIONS))


def portable(function: F) -> F:
    """A small function that Python and kernels both call."""
    return cast(F, register_jitable(**_MERGED)(function))


def per_scoring(default: F) -> F:
    """A small kernel whose body is chosen, as it is compiled, by the class of its first argument."""

    def choose(tables: Any, *_: Any) -> Any:
        kinds = (*tables.instance_class.__mro__, None)
        return next(_BODIES[default, kind] for kind in kinds if (default, kind) in _BODIES)

    _BODIES[default, None] = default
    overload(default, _MERGED, strict=False)(choose)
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
