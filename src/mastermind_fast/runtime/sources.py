"""A digest of this package's code, which tells one copy of it from another."""

import hashlib
from collections.abc import Iterator
from pathlib import Path


def _sources(folder: Path) -> Iterator[bytes]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.name.endswith(".py") and not entry.name.startswith("."):
            yield entry.read_bytes().replace(b"\r\n", b"\n")
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry)


# Taken on import, so that it tells of the code that a long-lived process runs, and not of a later install.
DIGEST = hashlib.sha256(b"\0".join(_sources(Path(__file__).parents[1]))).hexdigest()
