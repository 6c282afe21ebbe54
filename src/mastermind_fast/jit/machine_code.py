"""Keeping compiled kernels on disk, in place of numba's own cache.

Numba's cache has an index that can disagree with its files, sees edits to one source file only, reads no
folder that it cannot write, and lets every error through. Here a file is named after all that shapes its
code, carries a checksum of that name and its contents, and appears whole. Whatever is wrong with it, the
kernel is just compiled again.
"""

import hashlib
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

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
