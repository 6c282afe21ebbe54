"""Ctrl-C comes in bursts: `timeout -s INT` signals a process and then its group, and people press twice."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# In seconds, from the first signal of a burst.
BURST = 1.0  # a later signal is heard again, so that there is a way out of a save that hangs
_ECHO = 0.05  # a program's second signal has come by then


@contextmanager
def one_interrupt(*, postponed: bool = False) -> Iterator[None]:
    """Hear a burst of SIGINTs as one, so that the second cannot cut short what the first has set off.

    A `postponed` one is raised when the block is done. Blocks may nest. A program's own handler stays.
    """
    outer = signal.getsignal(signal.SIGINT)
    is_ours = outer is signal.default_int_handler or getattr(outer, "__module__", None) == __name__
    if not (callable(outer) and is_ours and threading.current_thread() is threading.main_thread()):
        yield
        return
    first = -math.inf

    def hear(number: int, frame: FrameType | None) -> None:
        nonlocal first
        if time.monotonic() - first >= BURST:
            waits, first = postponed and first == -math.inf, time.monotonic()
            if not waits:
                outer(number, frame)

    signal.signal(signal.SIGINT, hear)
    try:
        yield
    finally:
        if (left := first + _ECHO - time.monotonic()) > 0:  # or the echo would hit the caller's `except`
            time.sleep(left)
        signal.signal(signal.SIGINT, outer)
    if postponed and first > -math.inf:
        outer(signal.SIGINT, None)
