"""A rule as the kernels take it."""

import numpy as np

from ...model.problem import Problem
from ...model.rules import ENTROPY, RULES, WIN_BITS
from ...simd.lanes import LANES
from ...simd.tables import aligned, tables_of
from .measures import LOG_SCALE, mass_logs, n_log_n
from .scans.by_mass import TALLY_UP_TO
from .scans.costs import RuleTerms
from .scans.mass_costs import CODE, STATE, MassTerms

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
        logs=mass_logs(),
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
