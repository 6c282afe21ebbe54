"""Ctrl-C comes in bursts: `timeout -s INT` signals a process and then its group, and people press twice."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from ..exports import public

# In seconds, from the first signal of a burst.
BURST = 1.0  # a later signal is heard again, so that there is a way out of a save that hangs
_ECHO = 0.05  # a program's second signal has come by then


@public
@contextmanager
def one_interrupt(*, postponed: bool = False) -> Iterator[None]:
    """A block that hears a burst of Ctrl-C as one, so that a second cannot cut short what the first set off.

    Blocks may nest. A program's own handler of SIGINT stays.

    Args:
        postponed: Raise KeyboardInterrupt only when the block is done, as a last save needs.

    >>> with mm.one_interrupt(postponed=True):
    ...     print("saved whole")
    saved whole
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
