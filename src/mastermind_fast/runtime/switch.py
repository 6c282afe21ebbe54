"""Choosing between numpy, which starts at once, and the kernels, which must first be loaded or compiled."""

import threading
from collections import defaultdict
from collections.abc import Hashable

from ..forking import hold_across_forks

ALLOWANCE: float = 1e9  # of work for each kind of kernel: about what it costs to load one from the cache

_spent: defaultdict[Hashable, float] = defaultdict(float)
_lock = threading.Lock()
hold_across_forks(_lock)


def in_numpy(kind: Hashable, work: float) -> bool:
    """Count a call's work, and say whether numpy is to do it. Both sides must give the same result.

    `kind` names the kernels that the call would otherwise need. `work` is a count, such as of pairs of
    codes, scaled to about the nanoseconds that numpy takes. Once one call, or all so far, have passed the
    allowance, every later call of that kind gets the kernels.
    """
    with _lock:
        _spent[kind] += work
        return _spent[kind] <= ALLOWANCE
