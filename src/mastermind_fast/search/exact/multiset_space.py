"""One thread's working space for a search that goes by multiset."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...model.problem import Problem
from ...model.spec import GameSpec
from ...simd.lanes import LANES
from ...simd.tables import aligned, multisets_of
from .bounding import cache
from .bounding.batch_floors import BATCH, BLOCKS, Candidates, MoveBatch
from .bounding.groups import Kinds, nibbles_for
from .bounding.multiset_floors import MultisetFloors
from .bounding.octets import DIGITS, OCTET, Octets
from .bounding.refuting import Refuter
from .bounding.shapes import Shapes

_CANDIDATES = 256  # RUN, in whole blocks
_SCANS_KEPT = 4096


@lru_cache(maxsize=2)
def _words_of(spec: GameSpec) -> NDArray[np.int64]:
    words = np.zeros((len(spec), 8), np.uint8)
    words[:, : spec.pegs] = spec.codebook.listing.T
    return words.view(np.int64).ravel()


def new_multiset_floors(problem: Problem, size: int, most_packed: int) -> MultisetFloors:
    spec, multisets = problem.spec, multisets_of(problem.spec)
    blocks, token_rows = len(multisets.lowest) // LANES, -(-spec.pegs * spec.colours // LANES)
    return MultisetFloors(
        multisets,
        _words_of(spec),
        spec.symmetry.movable_colours,
        spec.definition.codes_repeat,
        problem.secrets_symmetric and spec.weights is None,
        Kinds(
            nibbles_for(spec.pegs),
            counts=np.zeros(blocks * LANES, np.uint16),
            distinct=np.empty(size + 1, np.uint32),
            kinds=np.empty(size, np.uint32),
            copies=np.empty(size, np.uint8),
            ends=np.empty(size, np.uint32),
        ),
        excesses=aligned(blocks, np.uint16).ravel(),
        late=aligned(blocks, np.uint16).ravel(),
        parts=aligned(blocks, np.uint8).ravel(),
        blacks=aligned(spec.pegs + 1, np.uint8),
        packed=aligned(spec.pegs * most_packed // LANES, np.uint8).reshape(spec.pegs, -1),
        octets=Octets(
            holders=aligned(2 * token_rows * -(-size // OCTET), np.uint8).ravel(),
            tokens=aligned(2 * spec.pegs, np.uint8),
            scores=aligned(BLOCKS * DIGITS * _CANDIDATES // OCTET, np.uint8),
        ),
    )


def new_refuter(spec: GameSpec) -> Refuter:
    blocks, feedbacks = _CANDIDATES // LANES, len(spec.scoring)
    scores, clashes = aligned(DIGITS * _CANDIDATES, np.uint8), aligned(_CANDIDATES, np.uint8)
    return Refuter(
        Candidates(
            members=np.empty(_CANDIDATES, np.uint32),
            ends=np.empty(_CANDIDATES, np.uint8),
            so_far=np.empty(_CANDIDATES, np.int64),
            planes=aligned(blocks * (spec.pegs + spec.colours), np.uint8),
            pairs=aligned(blocks * _CANDIDATES, np.uint8).reshape(_CANDIDATES, -1),
        ),
        MoveBatch(
            slots=np.empty(BATCH, np.uint32),
            scores=scores,
            score_words=scores.ravel().view(np.int64),
            clashes=clashes,
            clash_words=clashes.ravel().view(np.int64),
            seen=aligned(2 * feedbacks, np.uint8),
            sizes=aligned(feedbacks, np.uint8),
            excesses=aligned(feedbacks, np.uint8),
        ),
        floors=np.empty(LANES, np.int32),
        ids=aligned(blocks, np.uint8),
        part=np.empty(_CANDIDATES, np.uint32),
        scanned=np.zeros((_SCANS_KEPT, cache.WORDS), np.uint64),
    )


def new_shapes(spec: GameSpec, size: int) -> Shapes:
    longest = max(spec.pegs, spec.colours)
    return Shapes(
        places=(1 << spec.pegs) - (1 << spec.symmetry.fixed_places),
        colours=spec.symmetry.movable_colours,
        table=np.empty((spec.pegs, spec.colours), np.uint64),
        marks=np.empty((2, longest), np.uint64),
        images=np.empty((2, longest), np.uint64),
        mapped=np.empty(size, np.uint32),
    )
