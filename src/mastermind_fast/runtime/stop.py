"""Telling kernels to give up."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


class Stop:
    """A flag and a deadline. A copy in another process cannot be told, so it keeps just the deadline."""

    def __init__(self, seconds: float = math.inf, copied: bool = False) -> None:
        self.flag = np.zeros(1, np.uint8)
        self.deadline = time.monotonic() + seconds
        self._copied = copied

    def __reduce__(self) -> tuple[Any, ...]:
        return Stop, (self.deadline - time.monotonic(), True)

    def __bool__(self) -> bool:
        return bool(self.flag[0])

    def set(self) -> None:
        self.flag[0] = 1

    @contextmanager
    def on_time(self) -> Iterator[None]:
        """Within this block, a copy sets itself at the deadline."""
        if not self._copied or self.deadline == math.inf:
            yield
            return
        timer = threading.Timer(min(self.deadline - time.monotonic(), threading.TIMEOUT_MAX), self.set)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
