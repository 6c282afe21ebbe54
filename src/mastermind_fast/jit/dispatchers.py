"""What happens when a kernel is called with new types: its machine code is loaded, or compiled and kept."""

import logging
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba import types

from .cache import MachineCodeFiles, fingerprint
from .numba_internals import having, private
from .pipeline import NO_RUNTIME, CompactCompiler, OwnLibrary, SharedCompiler
from .tuples import is_passed_by_address

_compile_result = private("numba.core.compiler:compile_result")
_Dispatcher = private("numba.core.dispatcher:Dispatcher", "get_call_template")
_Intrinsic = private("numba.core.extending:_Intrinsic")
_NullCache = private("numba.core.caching:NullCache", "load_overload", "save_overload")
_serialize = private("numba.core.serialize:dumps")
_user_cache_dir = private("numba.misc.appdirs:user_cache_dir")
private("numba.core.cpu:CPUContext", "get_executable")

_log = logging.getLogger("mastermind_fast")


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
    """Have a function that allocates nothing compiled as our own are. Unless it is inlined, it is shared."""
    options = having(dispatcher, "targetoptions").targetoptions
    options.update(NO_RUNTIME)
    compiler = having(having(dispatcher, "_compiler")._compiler, "pipeline_class")
    if options.setdefault("forceinline", False):
        compiler.pipeline_class = CompactCompiler
    else:
        compiler.pipeline_class = SharedCompiler
        keep_on_disk(dispatcher)
    if options.get("no_cpython_wrapper"):
        widen_ints(dispatcher)


def keep_on_disk(dispatcher: Any) -> Any:
    having(dispatcher, "_cache")._cache = _Cache(dispatcher)
    return dispatcher


def cache_folder() -> Path:
    """Where new machine code is kept."""
    return _files_of("").folder()


def _files_of(name: str) -> MachineCodeFiles:
    return MachineCodeFiles(name, numba.config.CACHE_DIR, Path(_user_cache_dir("numba", appauthor=False)))


class _Cache(_NullCache):  # type: ignore[misc,valid-type]
    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._files = _files_of(dispatcher.__name__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Unlike numba's, this does not `refresh` the context, which imports all that could be compiled."""
        for payload in self._files.read(_facts(self._dispatcher, signature, context.codegen())):
            with suppress(Exception):
                return _restore(context, *pickle.loads(payload))
        _announce_compiling()
        _log.debug("Compiling %s", self._dispatcher.__name__)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # those are addresses in this process
            description = compiled.fndesc
            description.typemap = description.calltypes = None  # large, and of no more use
            kept = compiled.library.objects, description, compiled.environment, compiled.signature
            self._files.write(_facts(self._dispatcher, signature, compiled.codegen), _serialize(kept))


@cache
def _announce_compiling() -> None:
    """Once in a process. Even the smallest kernel takes a second, if it is the first."""
    _log.warning("Compiling for this machine; later runs start at once...")


def _restore(context: Any, objects: list[bytes], description: Any, environment: Any, signature: Any) -> Any:
    library = OwnLibrary.load(context.codegen(), objects)
    return _compile_result(
        typing_context=context.typing_context,
        target_context=context,
        entry_point=context.get_executable(library, description, environment),
        library=library,
        fndesc=description,
        environment=environment,
        signature=signature,
        objectmode=False,
        lifted=(),
    )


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
        return having(value, "_defn")._defn
    if isinstance(value, types.BaseTuple):
        return getattr(value, "instance_class", None), is_passed_by_address(value), tuple(value)
    return str(value) if isinstance(value, types.Type) else None
