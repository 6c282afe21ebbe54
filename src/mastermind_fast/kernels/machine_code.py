"""Keeping compiled kernels on disk, in place of numba's own cache.

Numba's cache has an index that can disagree with its files, sees edits to one source file only, and lets
every error through. Here a file is named after all that shapes its code, carries a checksum of that name and
its contents, and appears whole. Whatever is wrong with it, the kernel is just compiled again.
"""

import hashlib
import inspect
import logging
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, serialize

_SCORERS = Path(__file__).parent / "scorers" / "__init__.py"  # kernels call these without importing them
_IMPORT = re.compile(r"^from (\.+)([\w.]*) import \(?\s*(\w+)", re.MULTILINE)
_SEAL_BYTES = hashlib.sha256().digest_size


class MachineCode(caching.NullCache):  # type: ignore[misc]
    """The cache of one kernel."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._sources = _digest(Path(inspect.getfile(function)))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(Exception):
            codec, path = self._place(signature, context.codegen())
            stored = path.read_bytes()
            if stored[:_SEAL_BYTES] == _seal(path, stored[_SEAL_BYTES:]):
                return codec.rebuild(context, pickle.loads(stored[_SEAL_BYTES:]))
        logging.getLogger("mastermind_fast").info("Compiling for this machine; later runs start at once...")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, RuntimeError):  # numba raises the latter if no folder can be written
            codec, path = self._place(signature, compiled.codegen)
            if codec.check_cachable(compiled):
                payload = serialize.dumps(codec.reduce(compiled))
                draft = path.with_name(f"{uuid.uuid4().hex}.part")
                try:
                    draft.write_bytes(_seal(path, payload) + payload)
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)

    def _place(self, signature: Any, codegen: Any) -> tuple[Any, Path]:
        """Numba's reader and writer of machine code, and the file for this signature on this processor."""
        codec, name = caching.CompileResultCacheImpl(self._function), self._function.__name__
        versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
        settings = numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT
        facts = self._sources, self._function.__module__, signature, codegen.magic_tuple(), versions, settings
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
        return codec, Path(codec.locator.get_cache_path()) / f"{name}-{digest}.kernel"


@cache
def _digest(module: Path) -> str:
    """A digest of a module of kernels, of those that it reaches, and of whatever else they import."""
    modules = [module, _SCORERS]
    for path in modules:  # the list grows as it is read
        modules += [
            found for found in _imports(path) if found not in modules and "kernels" in path.parts[-3:]
        ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in modules if path.is_file())).hexdigest()


@cache
def _imports(path: Path) -> list[Path]:
    statements = _IMPORT.findall(path.read_text("utf-8")) if path.is_file() else []
    homes = (
        (path.parents[len(dots) - 1].joinpath(*home.split(".")), name) for dots, home, name in statements
    )
    return list(
        dict.fromkeys((home / name if home.is_dir() else home).with_suffix(".py") for home, name in homes)
    )


def _seal(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()
