"""The `mastermind` command. Each command imports what it needs as it runs, so that starting is quick."""

import os
import sys
from collections.abc import Callable, Sequence

from ..errors import ContradictionError, FaultyTreeError, MastermindError, NoStrategyError
from ..runtime.interrupts import one_interrupt
from .display import BAD_INPUT, FAILED, INTERRUPTED, PIPE_CLOSED
from .streams import OutputError, guard_streams
from .terminal import tell


def main() -> None:
    guard_streams()
    with one_interrupt():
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
    except MastermindError as error:
        tell(f"Error: {error}")
        return (
            FAILED if isinstance(error, ContradictionError | FaultyTreeError | NoStrategyError) else BAD_INPUT
        )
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
