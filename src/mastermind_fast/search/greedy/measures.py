"""Each rule in numpy, with the very integers that the kernels compare, so that ties fall alike."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...errors import MastermindError, quote
from ...model.rules import EXPECTED_SIZE, MINIMAX, MOST_PARTS, RULES, WIN_BITS, Measure
from ...model.spec import GameSpec

Longs: TypeAlias = NDArray[np.int64]

LOG_SCALE = 2**32  # the fixed point of `n_log_n`
BIT = 1 << 24  # in the units of `board_costs`. Each part is rounded alone, so their order cannot break a tie.
# Under weights a cost may pass 64 bits, so it is two words: the high one counts in 2²³.
LOW_BITS, LOG_BITS, MASS_BITS, TABLE_BITS = 23, 40, 40, 16
LOW = (1 << LOW_BITS) - 1
LIGHTEST = (1 << MASS_BITS) - 1


def exact_costs(spec: GameSpec, rule: str, masses: Longs) -> tuple[Longs, Longs]:
    """Two words for each row of masses. Less is better, and the second word settles ties in the first."""
    kind, wins, bonus = RULES[rule], masses[:, -1], WIN_BITS.get(rule, 0)
    if kind == MINIMAX:
        return masses.max(axis=1), -wins
    if kind == MOST_PARTS:
        return -np.count_nonzero(masses, axis=1), -wins
    if spec.weights is None:
        terms = masses * masses if kind == EXPECTED_SIZE else n_log_n(len(spec)).take(masses)
        return terms.sum(axis=1) - bonus * LOG_SCALE * wins, -wins
    cells = np.flatnonzero(masses > 0)
    parts, starts = masses.take(cells), cells.searchsorted(np.arange(0, masses.size, masses.shape[1]))
    factors = parts if kind == EXPECTED_SIZE else _log_of(parts)
    high, low = (np.add.reduceat(parts * word, starts) for word in (factors >> LOW_BITS, factors & LOW))
    high += (low >> LOW_BITS) - (bonus * wins << LOG_BITS - LOW_BITS)
    return high, (low & LOW) << MASS_BITS | LIGHTEST - wins


def board_costs(masses: Longs) -> Longs:
    """For one of several boards: each row's sum of m·log₂ m, as a share of its mass.

    The steps are the kernel's, in single precision and with its quick logarithm, `log2_below`.
    """
    cells = np.flatnonzero(masses > 1)
    mass = masses.take(cells).astype(np.float32)
    halves, exponents = np.frexp(mass)
    fraction = 2 * halves - 1
    bulge = fraction * (fraction - 1) * (fraction * np.float32(0.152) - np.float32(0.415))
    logs = (exponents - 1).astype(np.float32) + fraction + bulge
    costs = (mass * np.float32(BIT / masses[0].sum()) * logs).astype(np.int32)
    return np.bincount(cells // masses.shape[1], costs, len(masses)).astype(np.int64)


def checked_costs(
    measure: Measure, sizes: NDArray[np.int64], useful: NDArray[np.bool_]
) -> NDArray[np.number]:
    costs = np.asarray(measure(sizes))
    if costs.shape != useful.shape or costs.dtype.kind not in "biuf":
        raise MastermindError(
            f"a rule must return one number for each of its {len(useful)} rows of part sizes, "
            f"not an array of {costs.dtype} with the shape {costs.shape}"
        )
    if (broken := np.isnan(costs) & useful).any():
        raise MastermindError(f"the rule returned NaN for the part sizes {quote(sizes[broken][0].tolist())}")
    return costs


def unmeasured_guess(spec: GameSpec, rule: str, seed: int, members: NDArray[np.uint32]) -> int:
    """The heaviest candidate, or for "random" one that is drawn by weight."""
    members = spec.heaviest_first(members)
    if rule != "random":
        return int(members[0])
    draw = _mix(_mix(_mix(seed) + int(members[0])) + len(members)) % spec.mass(members)
    index = draw if spec.weights is None else spec.weight_of[members].cumsum().searchsorted(draw, "right")
    return int(members[index])


def _mix(x: int) -> int:
    """As the kernels' `mix`."""
    x += 0x9E3779B97F4A7C15
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        x %= 2**64
        x = (x ^ x >> shift) * factor
    return x


# Logarithms in fixed point.


def _log_of(masses: Longs) -> Longs:
    """As the kernels' `log_of`: the table's for the leading bits, and two terms of a series for the rest."""
    shift = np.maximum(np.frexp(masses)[1] - TABLE_BITS, 0, dtype=np.int64)
    leading = masses >> shift
    rest = (masses - (leading << shift)) / (leading << shift)
    series = (rest * (1 - rest / 2) * (2**LOG_BITS / math.log(2))).astype(np.int64)
    logs: Longs = mass_logs().take(leading) + (shift << LOG_BITS) + series
    return logs


@lru_cache(maxsize=2)
def n_log_n(limit: int) -> NDArray[np.int64]:
    """n·log2(n) in fixed point, for n from 0 to `limit`."""
    return _logs(limit, lambda primes: np.log2(primes) * LOG_SCALE) * np.arange(limit + 1)


@cache
def mass_logs() -> NDArray[np.int64]:
    return _logs(1 << TABLE_BITS, lambda primes: _log2(primes) * 2.0**LOG_BITS)


def _log2(numbers: NDArray[np.int64]) -> Any:
    """By a series, since the last bits of a library's logarithm differ from machine to machine."""
    halves, exponents = np.frexp(numbers)
    ratio, total = (2 * halves - 1) / (2 * halves + 1), np.zeros(len(numbers))
    for power in range(35, 0, -2):
        total = total * ratio * ratio + 1 / power
    return exponents - 1 + total * ratio * (2 / math.log(2))


def _logs(limit: int, of_primes: Callable[[NDArray[np.int64]], Any]) -> NDArray[np.int64]:
    """A logarithm is the sum of those of the prime factors, so equal products cost exactly the same."""
    numbers = np.arange(limit + 1)
    factor = numbers.copy()
    for divisor in range(math.isqrt(limit), 1, -1):
        factor[divisor * divisor :: divisor] = divisor  # the smallest, a prime, is written last
    logs: NDArray[np.int64] = np.rint(of_primes(factor.clip(1))).astype(np.int64)
    for power in range(2, limit.bit_length()):
        some = slice(1 << power, 2 << power)
        logs[some] += logs[numbers[some] // factor[some]]
    return logs
