"""Telling which jobs are so brief that starting a thread for them would cost as much."""

from collections.abc import Hashable
from typing import NamedTuple

from ...model.problem import Problem
from ...model.rules import UNMEASURED, Rule
from ...simd.tables import multisets_pay

_MOST_PAIRS = 1 << 24  # of a guess and a candidate
_MOST_CODES = 1 << 16  # since the game's tables may have to be built

_compiled: set[Hashable] = set()


class JobKind(NamedTuple):
    """What decides which kernels a job runs."""

    name: Hashable
    problem: Problem
    rule: Rule

    def is_brief(self, candidates: int) -> bool:
        """Whether such a job is small, and one like it has run, so that nothing needs compiling."""
        spec = self.problem.spec
        small = len(spec) <= _MOST_CODES and max(candidates, len(spec.scoring)) * len(spec) <= _MOST_PAIRS
        return small and not callable(self.rule) and self._kernels() in _compiled

    def note_compiled(self) -> None:
        if not callable(self.rule):
            _compiled.add(self._kernels())

    def _kernels(self) -> Hashable:
        spec = self.problem.spec
        by_multiset = multisets_pay(spec) and not self.problem.consistent
        ways = by_multiset, self.rule in UNMEASURED, spec.weights is None
        return self.name, type(spec.scoring), spec.scoring.dtype, *ways
