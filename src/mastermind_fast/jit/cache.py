"""The cache of machine code: the key of a kernel, and its files."""

import hashlib
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ..errors import MastermindError

# A digest of all the Python that shapes a kernel, so that an edit recompiles only what it can affect.
#
# It follows the objects that numba would read: a function's code, and every global, default and closed-over
# value that the code names. A value of an unknown kind is an error, since leaving it out could keep stale
# code.

BODIES: dict[tuple[Callable[..., Any], type], Callable[..., Any]] = {}
"""The body of a generic function for a class. No code names it, so it is found here."""

# These register operators and compiler passes, which no kernel names either.
_COMPILER = [
    Path(__file__).parent.joinpath(f"{name}.py").read_bytes()
    for name in ("decorators", "dispatchers", "numba_internals", "pipeline", "tuples", "../simd/lanes")
]
_LIBRARIES = {*sys.stdlib_module_names, "llvmlite", "numba", "numpy"} - {
    "__main__"
}  # known by their versions
_PLAIN = type(None), int, float, str, bytes, slice, range, np.generic, np.dtype


def fingerprint(roots: Iterable[object], open_up: Callable[[object], object]) -> str:
    """`open_up` gives what one of numba's objects is made of, or None for any other value."""
    digest = hashlib.sha256(b"\0".join(_COMPILER).replace(b"\r\n", b"\n"))
    seen: dict[int, tuple[int, object]] = {}  # the values are kept, so that no id is used again
    pending, bodies = list(roots), dict(BODIES)
    while pending:
        value = pending.pop()
        label, parts = (seen[id(value)][0], ()) if id(value) in seen else _take_apart(value, open_up)
        if callable(value):  # only functions and classes can lead back to themselves
            seen.setdefault(id(value), (len(seen), value))
        digest.update(repr((label, len(parts))).encode())
        pending.extend(parts)
        if not pending:
            reached = [key for key in bodies if all(id(part) in seen for part in key)]
            pending = [(key, bodies.pop(key)) for key in sorted(reached, key=lambda key: [*map(_name, key)])]
    return digest.hexdigest()


def _take_apart(value: Any, open_up: Callable[[object], object]) -> tuple[object, tuple[object, ...]]:
    """What tells a value from others, and the values that it holds."""
    if isinstance(value, _PLAIN):
        return (type(value).__name__, value), ()
    if isinstance(value, np.ndarray):
        return (value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()), ()
    if isinstance(value, tuple | list):
        return "sequence", (type(value), *value)
    if isinstance(value, frozenset):
        return "set", tuple(sorted(value, key=repr))
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
        shape = value.co_argcount, value.co_kwonlyargcount, value.co_flags
        return (value.co_code, value.co_exceptiontable, names, shape), value.co_consts
    if (parts := open_up(value)) is not None:
        return "numba", (parts,)
    if hasattr(value, "__name__") and _name(value).partition(".")[0] in _LIBRARIES:
        return _name(value), ()
    if isinstance(value, type):
        members = getattr(value, "_fields", ()), getattr(value, "__members__", ())  # of a tuple, or an enum
        return (_name(value), members), (value.__bases__, _defaults(value.__new__))
    if isinstance(value, FunctionType):
        cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
        named = tuple(_named(value.__globals__, value.__code__))
        return _name(value), (value.__code__, _defaults(value), cells, named)
    raise TypeError(f"a kernel names {value!r}, whose changes the cache of machine code cannot follow")


def _named(space: dict[str, Any], code: CodeType) -> Iterator[object]:
    """The values in a namespace that some code may read, through our own modules too."""
    for name in code.co_names:
        value = space.get(name)
        if isinstance(value, ModuleType) and _name(value).partition(".")[0] not in _LIBRARIES:
            yield tuple(_named({**vars(value), name: None}, code))
        elif name in space:
            yield name, value
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _named(space, constant)


def _defaults(function: Any) -> object:
    keywords = getattr(function, "__kwdefaults__", None) or {}
    return getattr(function, "__defaults__", None), tuple(keywords.items())


def _name(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    module = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", "")
    return f"{module}.{getattr(value, '__qualname__', getattr(value, '__name__', ''))}"


# Keeping compiled kernels on disk, in place of numba's own cache.
#
# Numba's cache has an index that can disagree with its files, sees edits to one source file only, reads no
# folder that it cannot write, and lets every error through. Here a file is named after all that shapes its
# code, carries a checksum of that name and its contents, and appears whole. Whatever is wrong with it, the
# kernel is just compiled again.

_SEAL_BYTES = hashlib.sha256().digest_size


class MachineCodeFiles:
    """One kernel's files. They go to the first folder that can be written, and are sought up to there."""

    def __init__(self, name: str, chosen_folder: str, user_folder: Path) -> None:
        self._name = name
        chosen = [Path(chosen_folder, "mastermind_fast")] if chosen_folder else []
        self._folders = [*chosen, Path(__file__).with_name("__pycache__"), user_folder / "mastermind_fast"]

    def read(self, facts: object) -> Iterator[bytes]:
        """Each sound copy of the code that was compiled under these facts."""
        for path in self._paths(facts):
            with suppress(OSError):
                stored = path.read_bytes()
                if stored[:_SEAL_BYTES] == _seal(path, stored[_SEAL_BYTES:]):
                    yield stored[_SEAL_BYTES:]

    def write(self, facts: object, payload: bytes) -> None:
        *_, path = self._paths(facts)
        draft = path.with_name(f"{uuid.uuid4().hex}.part")
        with suppress(OSError):
            try:
                draft.write_bytes(_seal(path, payload) + payload)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def folder(self) -> Path:
        for folder in filter(_is_writable, self._folders):
            return folder
        raise MastermindError("no folder for machine code can be written: name one in NUMBA_CACHE_DIR")

    def _paths(self, facts: object) -> Iterator[Path]:
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
        for folder in self._folders:
            yield folder / f"{self._name}-{digest}.kernel"
            if _is_writable(folder):
                return


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return True
    return False


def _seal(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()
