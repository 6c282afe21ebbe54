"""Telling which jobs are so brief that starting a thread for them would cost as much."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from ..games.problem import Problem
from ..kernels.multisets import multisets_pay
from ..rules import UNMEASURED, Rule

_MOST_PAIRS = 1 << 24  # of a guess and a candidate
_MOST_CODES = 1 << 16  # since the game's tables may have to be built

_compiled: set[Hashable] = set()


@contextmanager
def brevity(job: Hashable, problem: Problem, rule: Rule, candidates: int) -> Iterator[bool]:
    """Whether the job in this block is small, and one like it has run, so that nothing needs compiling."""
    spec = problem.spec
    by_multiset = multisets_pay(spec) and not problem.consistent
    kind = job, spec.scoring.name, spec.scoring.dtype, by_multiset, rule in UNMEASURED
    small = len(spec) <= _MOST_CODES and max(candidates, len(spec.scoring)) * len(spec) <= _MOST_PAIRS
    yield small and not callable(rule) and kind in _compiled
    if candidates and not callable(rule):
        _compiled.add(kind)
