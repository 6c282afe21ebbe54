"""The memory of a search: each thread's working space, and the cache that they share."""

import threading
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ...forking import hold_across_forks
from ...model.problem import Position
from ...simd.arrays import GameTables
from ...simd.lanes import LANES
from ...simd.parts import RUN
from ...simd.symmetry import Symmetries
from ...simd.tables import aligned
from .bounding import cache
from .bounding.by_mass import Weights
from .bounding.clashes import Steps
from .bounding.moves import Moves
from .bounding.state import PART_COLUMNS, Levels
from .terms import Terms

PACKED_UP_TO = 1 << 16  # guesses, or a third of all. Where the multisets leave more, all are scanned.

_caches: WeakValueDictionary[tuple[str, int], cache.Cache] = WeakValueDictionary()
_making = threading.Lock()
_local = threading.local()
hold_across_forks(_making)


def shared_cache(terms: Terms) -> cache.Cache:
    """This search's cache. It lasts until each thread that used it has ended, or begun another search."""
    with _making:
        _local.cache = found = _caches.get((terms.token, terms.objective))
        if found is None:
            words = np.zeros(max(terms.cache_bytes // 64, 2) * 8, np.uint64)
            start = -words.ctypes.data % 64 // 8  # so that a bucket is one cache line
            found = words[start : start + len(words) - 8].reshape(-1, cache.WORDS)
            _local.cache = _caches[terms.token, terms.objective] = found
    return found


def new_levels(terms: Terms, top: Position, width: int, tables: GameTables, symmetries: Symmetries) -> Levels:
    problem, size = terms.problem, len(top)
    path = problem.path(top, problem.spec.max_depth(size) + 1)
    depths, guesses = len(path), size + -size % LANES if problem.consistent else len(tables.codes)

    def lists(length: int, dtype: type[np.generic] = np.int32) -> NDArray[Any]:
        return np.empty((min(depths, terms.levels), length + -length % LANES), dtype)

    packed = max(guesses // 3, min(guesses + LANES, PACKED_UP_TO))
    listed = lists(guesses if problem.hard else max(size, packed), np.uint32)
    return Levels(
        path=path,
        starts=np.empty((depths, tables.feedbacks + 2), np.uint32),
        parts=np.empty((depths, min(tables.feedbacks, size), PART_COLUMNS), np.int64),
        partitions=np.empty((depths, width), np.uint64),
        moves=Moves(listed, lists(guesses, terms.floor_type), lists(guesses), lists(guesses // LANES)),
        kept=np.empty((depths, *symmetries.kept.shape), np.uint8),
        renamings=np.empty((depths, *symmetries.renamings.shape), np.uint8),
    )


def new_weights(terms: Terms, top: Position, depths: int) -> Weights | None:
    spec = terms.problem.spec
    if not terms.is_weighted:
        return None
    return Weights(
        of=spec.weight_of,
        orders=np.empty((depths, len(top)), np.uint32),
        paid=np.zeros(len(top), np.int64),
        counts=np.zeros(len(spec.scoring), np.int32),
        steps=Steps(
            clashing=np.empty(RUN, np.uint16),
            late=np.empty(RUN, np.uint16),
            outsider=np.empty(1, np.uint16),
            credits=np.zeros(len(spec) + LANES, np.uint16),
            block=np.empty(LANES, np.uint16),
            ranks=aligned(RUN, np.uint8),
        ),
    )
