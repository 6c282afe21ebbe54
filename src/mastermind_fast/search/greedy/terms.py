"""A rule as the kernels take it."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...model.problem import Problem
from ...model.rules import ENTROPY, RULES, WIN_BITS
from ...simd.lanes import LANES
from ...simd.tables import aligned, tables_of
from .scans.by_mass import TALLY_UP_TO
from .scans.costs import LOG_SCALE, RuleTerms
from .scans.mass_costs import CODE, LOG_BITS, STATE, TABLE_BITS, MassTerms

_FEW = 20  # candidates that are sifted by their clashes, where feedbacks are few


def rule_terms(problem: Problem, rule: str, seed: int = 0) -> RuleTerms:
    logs = n_log_n(len(problem.spec) if RULES[rule] == ENTROPY else 0)
    unit, bonus = 1 / LOG_SCALE if RULES[rule] == ENTROPY else 1.0, WIN_BITS.get(rule, 0) * LOG_SCALE
    return RuleTerms(RULES[rule], unit, bonus, problem.consistent, problem.hard, np.uint64(seed), logs)


def mass_terms(problem: Problem, rule: str, seed: int, candidates: int, top: int = 1) -> MassTerms:
    """With space for one thread to find the `top` guesses."""
    spec = problem.spec
    few = _FEW if len(spec.scoring) <= TALLY_UP_TO else LANES
    return MassTerms(
        *RuleTerms(RULES[rule], 1.0, 0, problem.consistent, problem.hard, np.uint64(seed), n_log_n(0)),
        win_bits=WIN_BITS.get(rule, 0),
        weights=spec.weight_of,
        logs=_mass_logs(),
        tables=tables_of(spec),
        leaders=np.zeros((top, CODE + 1), np.int64),
        state=np.zeros(STATE, np.int64),
        members=np.empty(candidates, np.uint32),
        coarse=np.zeros(len(spec), np.int32),
        counts=np.empty(spec.colours, np.uint8),
        ids=np.empty(candidates, spec.scoring.dtype),
        masses=np.zeros(len(spec.scoring), np.int64),
        kind_masses=np.empty(candidates, np.int32),
        pair_costs=np.empty((few, few)),
        pair_steps=np.zeros((few, few), np.uint8),
        sums=aligned(few, np.uint8),
    )


@lru_cache(maxsize=2)
def n_log_n(limit: int) -> NDArray[np.int64]:
    """n·log2(n) in fixed point, for n from 0 to `limit`."""
    return _logs(limit, lambda primes: np.log2(primes) * LOG_SCALE) * np.arange(limit + 1)


@cache
def _mass_logs() -> NDArray[np.int64]:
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
