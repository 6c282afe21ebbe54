"""Opening files: text in any common encoding comes in, and whole files or none go out."""

import io
import json
import os
import re
import shutil
import sys
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias, cast

from ..errors import MastermindError, StrategyFileError, TooLargeError, quote
from ..exports import public

if sys.platform != "win32":
    import fcntl

Source: TypeAlias = str | os.PathLike[str]  # "-" is standard input or output

_PROGRAM = re.compile(
    r"^[ \t]*(?:export default |(?:export )?(?:const|let|var) [\w$]+[^=\n]{0,40}=|[\w.$]+ ?= ?[\[{])",
    re.MULTILINE,
)


@public
class FileTooLargeError(StrategyFileError, TooLargeError):
    """A strategy file or a certificate past a stated limit."""


def name_of(source: Source, stream: str = "input") -> str:
    if not isinstance(source, str | os.PathLike) or "\0" in str(source):
        raise MastermindError(f"expected a file's path, not {quote(source)}")
    return f"standard {stream}" if source == "-" else quote(os.fspath(source), 200)


def decoded(stream: BinaryIO) -> io.TextIOWrapper:
    """A stream as text. Bytes that are not UTF-8 become surrogates, and matter only if they are used."""
    buffered = (
        stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(cast(io.RawIOBase, stream))
    )
    encoding = json.detect_encoding(buffered.peek(4)[:4])
    return io.TextIOWrapper(buffered, encoding, "surrogateescape" if "utf-8" in encoding else "replace")


@contextmanager
def reading(source: Source, error: type[MastermindError] = MastermindError) -> Iterator[TextIO]:
    name = name_of(source)
    try:
        with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as stream:
            # A terminal goes on after Ctrl-D, so each further read would wait for another.
            text = decoded(io.BytesIO(stream.read()) if stream.isatty() else stream)
            try:
                yield text
            finally:
                if not text.closed:  # a reader that was left halfway may outlive its stream
                    text.detach()
    except (OSError, UnicodeError) as cause:
        raise error(f"cannot read {name}: {getattr(cause, 'strerror', None) or cause}") from None


def is_program(text: str) -> bool:
    """Whether a text starts like JavaScript or Python that defines a list or a tree."""
    return bool(_PROGRAM.search(text[:10_000]))


def check_target(target: Source, error: type[MastermindError] = MastermindError) -> None:
    """Refuse a path that cannot be written, before the work that would go there is done."""
    name = name_of(target, "output")
    try:
        obstacle = None if target == "-" else _obstacle(Path(target))
    except OSError as cause:
        obstacle = cause.strerror
    if obstacle:
        raise error(f"cannot write {name}: {obstacle}")


def _obstacle(target: Path) -> str | None:
    if _descriptor(target) is not None or _is_stream(target):
        return None
    path = Path(os.path.realpath(target))
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()  # raises for a name that is too long, or a loop of links
    if path.is_dir():
        return "it is a folder"
    if not path.parent.is_dir():
        return "its folder does not exist"
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        return "permission denied"
    return None


def is_standard_output(target: Source) -> bool:
    return target == "-" or _descriptor(Path(target)) == 1


@contextmanager
def writing(target: Source, error: type[MastermindError] = MastermindError) -> Iterator[BinaryIO]:
    """A stream whose bytes take a file's place only if the block ends well."""
    check_target(target, error)
    try:
        with _open_target(target) as stream:
            yield stream
            stream.flush()
    except BrokenPipeError:
        raise
    except OSError as cause:
        name = "standard output" if is_standard_output(target) else name_of(target)
        raise error(f"cannot write {name}: {cause.strerror or cause}") from None


def _open_target(target: Source) -> AbstractContextManager[BinaryIO]:
    if is_standard_output(target):
        sys.stdout.flush()
    if target == "-" and not isinstance(sys.stdout.buffer, io.RawIOBase):  # a raw one may write just a part
        return nullcontext(sys.stdout.buffer)
    if (descriptor := 1 if target == "-" else _descriptor(Path(target))) is not None:
        return os.fdopen(descriptor, "wb", closefd=False)
    if _is_stream(Path(target)):
        return Path(target).open("wb")
    return _replacing(Path(os.path.realpath(target)))


def _descriptor(path: Path) -> int | None:
    """The open file that a path like /dev/stdout stands for. Opening it anew would undo the shell's `>>`."""
    if match := re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,9})", str(path)):
        return int(match[1])
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(status := path.stat(), os.fstat(descriptor)) and status.st_ino:
                return descriptor
    return None


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a hidden draft, and rename it. Its writer locks it, so a draft with no lock is from a crash."""
    prefix = f".{zlib.crc32(os.fsencode(path.name)):08x}-"  # the name itself may leave no room for more
    for draft in path.parent.glob(f"{prefix}*.part"):
        _clear_if_stale(draft)
    while True:
        draft = path.with_name(f"{prefix}{uuid.uuid4().hex}.part")
        try:
            with draft.open("xb") as stream:
                if sys.platform != "win32":
                    with suppress(OSError):  # a disk with no locks, on which no draft is cleared either
                        fcntl.flock(stream, fcntl.LOCK_EX)
                if not draft.exists():  # a rival cleared it just before it was locked
                    continue
                with suppress(FileNotFoundError):
                    shutil.copymode(path, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                if sys.platform == "win32":
                    stream.close()
                draft.replace(path)
                return
        finally:
            draft.unlink(missing_ok=True)


def _clear_if_stale(draft: Path) -> None:
    with suppress(OSError):
        if sys.platform == "win32":  # it removes no open file, but a draft is closed just before its rename
            if time.time() - draft.stat().st_mtime > 60:
                draft.unlink()
        elif draft.is_file():
            with draft.open("rb") as stream:
                fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
                draft.unlink()
