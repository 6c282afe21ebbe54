"""Numba's way from a function to machine code, without the steps that a kernel does not need."""

import gc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from llvmlite.binding import Linkage, ModuleRef
from numba import types

from .numba_internals import RECURSION_MARK, having, private
from .tuples import describe_addresses, field_of

_Assign = private("numba.core.ir:Assign")
_Compiler = private("numba.core.compiler:Compiler", "compile_extra", "define_pipelines")
_Library = private(
    "numba.core.codegen:JITCodeLibrary",
    *("_optimize_functions", "_optimize_final_module", "_finalize_final_module", "_finalize_dynamic_globals"),
    *("enable_object_caching", "_get_compiled_object", "_set_compiled_object", "get_pointer_to_function"),
)
_Lower = private(
    "numba.core.lowering:Lower",
    "setup_function",
    "post_lower",
    "lower_expr",
    "_find_singly_assigned_variable",
)
_NativeLowering = private("numba.core.typed_passes:NativeLowering", "lowering_class")
_register_pass = private("numba.core.compiler_machinery:register_pass")
private("numba.core.options:DefaultOptions", "_nrt", "no_cfunc_wrapper")

# Without its runtime, numba counts no references: slices are free, and threads share no counters.
NO_RUNTIME = {"_nrt": False, "no_cfunc_wrapper": True}

# These serve `with`, inner functions, `literally`, arithmetic on whole arrays, reference counts and reports.
_NEEDLESS = {
    *("WithLifting", "InlineClosureLikes", "MakeFunctionToJitFunction", "FindLiterallyCalls"),
    *("LiteralUnroll", "NopythonRewrites", "IRLegalization", "AnnotateTypes", "DumpParforDiagnostics"),
}


# Libraries, which hold a function's LLVM code


class _Definitions(ModuleRef):  # type: ignore[misc]
    @property
    def functions(self) -> list[Any]:
        return [function for function in super().functions if not function.is_declaration]


class _LeanLibrary(_Library):  # type: ignore[misc,valid-type]
    def _optimize_functions(self, module: Any) -> None:
        """Numba would set up all of LLVM's passes for each declaration too."""
        module.__class__ = _Definitions
        super()._optimize_functions(module)

    def _called_objects(self) -> list[bytes]:
        """The machine code of every `OwnLibrary` that this calls, each after those that it calls itself."""
        called = having(self, "_linking_libraries")._linking_libraries
        return list(dict.fromkeys(code for library in called for code in getattr(library, "objects", ())))


class _InnerLibrary(_LeanLibrary):
    """The code of a kernel that only runs as a copy in its callers."""

    def _optimize_final_module(self) -> None:
        """The entry is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        """Emit no machine code. The callers merge the LLVM code, which they may drop once it is inlined."""
        self.objects, self._finalized = self._called_objects(), True
        self._finalize_dynamic_globals()
        self._shared_module = having(self, "_shared_module")._final_module
        for function in self._shared_module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr


class OwnLibrary(_LeanLibrary):
    """The code of a function that has machine code of its own. Other kernels call that, and copy nothing."""

    objects: list[bytes]
    """All the machine code that it needs, with its own last."""

    _loaded: ClassVar[dict[bytes, Any]] = {}

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self._shared_module = having(self, "_shared_module")._final_module.clone()  # still empty
        self.enable_object_caching()

    @classmethod
    def load(cls, codegen: Any, objects: list[bytes]) -> Any:
        for count, code in enumerate(objects, 1):
            if code not in cls._loaded:
                library = cls(codegen, "loaded")
                library._set_compiled_object(code)
                _Library._finalize_final_module(library)
                library.objects, cls._loaded[code] = objects[:count], library
        return cls._loaded[objects[-1]]

    def _finalize_final_module(self) -> None:
        if any(value.name.startswith(RECURSION_MARK) for value in self._final_module.global_variables):
            raise TypeError(f"{self.name} has kernels that call each other, and so could not be loaded again")
        super()._finalize_final_module()
        self.objects = [*self._called_objects(), self._get_compiled_object()]
        self._loaded[self.objects[-1]] = self

    def get_pointer_to_function(self, name: str) -> Any:
        """Numba would know a loaded function only from its LLVM code, which is not kept."""
        self._ensure_finalized()
        return self._codegen._engine.get_function_address(name)


# Lowering, which writes that code


class _LeanLower(_Lower):  # type: ignore[misc,valid-type]
    def _find_singly_assigned_variable(self) -> None:
        """Keep out of memory what is set once in the first block too, as most arguments are."""
        super()._find_singly_assigned_variable()
        names = [[step.target.name for step in block.find_insts(_Assign)] for block in self.blocks.values()]
        counts = Counter(name for block in names for name in block)
        self._singly_assigned_vars.update(name for name in names[0] if counts[name] == 1)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(
            owner := self.typeof(expression.value.name), types.NamedTuple
        ):
            index = owner.fields.index(expression.attr)
            field = field_of(self.builder, self.loadvar(expression.value.name), index)
            return self.context.cast(self.builder, field, owner[index], kind)
        return super().lower_expr(kind, expression)

    def post_lower(self) -> None:
        super().post_lower()
        for function in self.module.functions:
            describe_addresses(self.context, function)


class _CompactLower(_LeanLower):
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")


def _pass_of(lower: type) -> Any:
    members = {"_name": f"mastermind_fast{lower.__name__}", "lowering_class": lower}
    return _register_pass(mutates_CFG=True, analysis_only=False)(
        type(lower.__name__, (_NativeLowering,), members)
    )


# Compilers

_SCALARS = types.Number, types.Boolean
_signatures: dict[object, Any] = {}


@contextmanager
def _in_haste(typing: Any) -> Iterator[None]:
    """While a kernel compiles, no garbage is collected, and an operator on numbers is typed once.

    A compilation makes millions of objects that last, and numba tries dozens of meanings for each `+`.
    """
    resolve, collects = having(typing, "resolve_function_type").resolve_function_type, gc.isenabled()

    def remembering(function: Any, args: Any, keywords: Any) -> Any:
        is_operator = getattr(getattr(function, "typing_key", None), "__module__", "") == "_operator"
        if keywords or not (is_operator and all(isinstance(kind, _SCALARS) for kind in args)):
            return type(typing).resolve_function_type(typing, function, args, keywords)
        if (key := (function, *args)) not in _signatures:
            _signatures[key] = type(typing).resolve_function_type(typing, function, args, keywords)
        return _signatures[key]

    gc.disable()
    typing.resolve_function_type = remembering
    try:
        yield
    finally:
        typing.resolve_function_type = resolve
        if collects:
            gc.enable()


class UnrollingCompiler(_Compiler):  # type: ignore[misc,valid-type]
    lowering, is_shared = _pass_of(_LeanLower), False

    def compile_extra(self, function: Any) -> Any:
        is_inner = self.state.flags.no_cpython_wrapper and not self.is_shared
        library = _InnerLibrary if is_inner else OwnLibrary
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        if is_inner:  # nothing is to be run, but numba knows a kernel by a built-in function of its own
            self.state.targetctx.get_executable = lambda library, *_: library.finalize() or [].pop
        with _in_haste(self.state.typingctx):
            return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (self.lowering if step is _NativeLowering else step, text)
            for step, text in pipeline.passes
            if step.__name__ not in _NEEDLESS
        ]
        pipeline.finalize()
        return [pipeline]


class CompactCompiler(UnrollingCompiler):
    """Unrolls no loops. That takes a third off the time to compile, and only a long loop runs slower."""

    lowering = _pass_of(_CompactLower)


class SharedCompiler(UnrollingCompiler):
    """Gives machine code of its own to a function that Python does not call, for several entries to share."""

    is_shared = True
