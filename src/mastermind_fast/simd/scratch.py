"""Making one thread's working space. Memory that the kernels never touch is never mapped."""

import numpy as np

from ..model.spec import GameSpec
from .arrays import Bytes, Scratch
from .lanes import LANES
from .parts import RUN, STEP
from .tables import aligned


def new_scratch(spec: GameSpec, candidates: int, stop: Bytes) -> Scratch:
    parts = len(spec.scoring) + 1
    return Scratch(
        stop=stop,
        values=aligned(RUN, spec.scoring.dtype),
        tallies=aligned(parts + 2 * STEP, np.uint8),
        sizes=aligned(parts, np.int32),
        planes=aligned(spec.pegs + spec.colours, np.uint8),
        counts=np.empty(spec.colours, np.uint8),
        ids=np.empty(candidates, spec.scoring.dtype),
        spare=np.empty(candidates, np.uint32),
        listed=np.empty(len(spec) + LANES, np.uint32),
        starts=np.empty(parts + 1, np.uint32),
    )
