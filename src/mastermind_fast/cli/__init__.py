"""The `mastermind` command: its streams and its exit code. The rest loads as needed, so it starts quickly."""

import errno
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import mastermind_fast as mm

from .display import BAD_INPUT, FAILED, INTERRUPTED, PIPE_CLOSED
from .terminal import tell


def main() -> None:
    guard_streams()
    with mm.one_interrupt():
        code = run(sys.argv[1:])
        if code in (INTERRUPTED, PIPE_CLOSED):
            os._exit(code)  # a normal exit would wait for a thread that is still compiling
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run the menu or a command, and return the exit code."""
    code = _exit_code(lambda: _dispatch(arguments))
    return _exit_code(sys.stdout.flush) or code


def _dispatch(arguments: Sequence[str]) -> int:
    if arguments:
        from .commands import run_command

        return run_command(arguments)
    from .menu import run_menu

    return run_menu()


def _exit_code(action: Callable[[], int | None]) -> int:
    """Do something, and explain whatever goes wrong."""
    try:
        return action() or 0
    except mm.MastermindError as error:
        tell(f"Error: {error}")
        is_an_answer = isinstance(error, mm.ContradictionError | mm.FaultyTreeError | mm.NoStrategyError)
        return FAILED if is_an_answer else BAD_INPUT
    except MemoryError:
        tell("Error: this machine has too little memory for that")
        return BAD_INPUT
    except KeyboardInterrupt as interrupt:
        tell(str(interrupt))
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except OutputError as error:
        tell(f"Error: cannot write standard output: {error.strerror}")
        return BAD_INPUT
    except OSError as error:
        tell(f"Error: {error}")
        return BAD_INPUT


# The standard streams: results arrive whole or raise, and remarks never get in the way of the work.


class OutputError(OSError):
    """Standard output took less than it was given."""


class _Results(io.FileIO):
    """Raises its first failure. What follows is dropped, so that the failure is reported once."""

    _failed = False

    def write(self, data: Any, /) -> int:
        if self._failed:
            return len(data)
        try:
            return os.write(self.fileno(), data)
        except OSError as error:
            self._failed = True
            raise (BrokenPipeError if _is_closed_pipe(error) else OutputError)(*error.args) from None


def _is_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)


class _Remarks(io.FileIO):
    def write(self, data: Any, /) -> int:
        with suppress(OSError):
            return os.write(self.fileno(), data)
        return len(data)


def guard_streams() -> None:
    """Take over the process's streams. A closed one becomes an empty input, which refuses every write."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDONLY), closefd=False))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    sys.stdout, sys.stderr = _guarded(sys.stdout, _Results), _guarded(sys.stderr, _Remarks)


def _guarded(stream: Any, kind: type[io.FileIO]) -> Any:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if os.name == "nt" and stream.isatty():  # a console, which is no file
        stream.reconfigure(errors="backslashreplace")
        return stream
    # Always buffered: under PYTHONUNBUFFERED, Python would drop the rest of a short write.
    return io.TextIOWrapper(
        io.BufferedWriter(kind(stream.fileno(), "w", closefd=False)),
        "utf-8" if os.name == "nt" else stream.encoding,  # there, Python would pick a code page
        "backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
    )
