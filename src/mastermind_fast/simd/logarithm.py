"""A quick logarithm of lanes."""

import numpy as np

from ..jit.decorators import inline
from .lanes import Lanes, float_bits, lanes


@inline
def log2_below(value: Lanes) -> Lanes:
    """A little less than the logarithm of float lanes: by 0.002 at most, and by nothing at powers of 2."""
    pattern = float_bits(value)
    fraction = lanes(pattern & 0x7FFFFF, np.float32) * 2.0**-23
    bulge = fraction * (fraction - 1) * (fraction * 0.152 - 0.415)
    return lanes((pattern >> 23) - 127, np.float32) + fraction + bulge
