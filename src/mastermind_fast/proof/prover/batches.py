"""Finished pieces of a certificate, and keeping them in a checkpoint."""

from __future__ import annotations

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...runtime.checkpoint import Checkpoint, RecordKind
from ..checker.reading import NEVER, Array

STAMP = 1  # on stored claims. Raise it if the checker's rules change.


class Line(NamedTuple):
    """A position, by the guesses that lead to it from the root and its first candidate."""

    guesses: tuple[int, ...] = ()
    witness: int = 0

    def then(self, guess: int, witness: int) -> Line:
        return Line((*self.guesses, guess), int(witness))

    def claims(self) -> Array:
        """The rows that name it in a certificate, the root's first."""
        steps = [(parent, guess, self.witness, 0, 0) for parent, guess in enumerate(self.guesses)]
        return np.array([(-1, 0, 0, 0, 0), *steps], np.int64)


class Claims(NamedTuple):
    """Some claims, as a certificate has them."""

    claims: Array
    permutations: Array


class Step(NamedTuple):
    """A finished task: at a position, each of these guesses costs `floor` or more."""

    line: Line
    guesses: Array
    floor: int
    is_attained: bool  # by one of them
    batch: Claims  # the claims that this leans on, but for those of earlier steps


def joined(batches: list[Claims]) -> Claims:
    """The root comes once for each, with the parent -1."""
    claims, lengths = np.concatenate([batch.claims for batch in batches]), [len(it.claims) for it in batches]
    firsts = np.cumsum(lengths) - lengths
    claims[:, 0] += np.repeat(firsts, lengths)
    claims[firsts, 0] = -1
    return Claims(claims, np.concatenate([batch.permutations for batch in batches]))


def spans(firsts: Array, counts: Array) -> Array:
    """So many numbers from each of `firsts` on."""
    return np.asarray(np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum()))


class Steps:
    """The tasks that are finished, in this run or in an earlier one with the same checkpoint."""

    def __init__(self, saved: Checkpoint, width: int) -> None:
        self.batches: list[Claims] = []
        self.claims = 0  # in those, with any that rose counted again
        self._saved, self._by_line = saved, defaultdict[Line, list[Step]](list)
        for number in itertools.count():
            if (words := saved.get(RecordKind.CLAIMS, f"{STAMP} {number}")) is None:
                break
            self._note(_unpacked(words.astype("<i4").view("<i8"), width))

    def add(self, step: Step) -> None:
        if self._saved:
            self._saved.put(RecordKind.CLAIMS, f"{STAMP} {len(self.batches)}", _packed(step).view("<i4"))
            self._saved.commit()
        self._note(step)

    def left_to_try(self, line: Line, guesses: Array, goal: int) -> tuple[Array, int]:
        """The guesses that may still get below the lower of `goal` and the least cost so far; and that."""
        steps = self._by_line[line]
        least = min(goal, min((step.floor for step in steps if step.is_attained), default=NEVER))
        done = [step.guesses for step in steps if step.floor >= least]
        return guesses[~np.isin(guesses, np.concatenate(done))] if done else guesses, least

    def _note(self, step: Step) -> None:
        self._by_line[step.line].append(step)
        self.batches.append(step.batch)
        self.claims += int(np.count_nonzero(step.batch.claims[:, 3]))


def _packed(step: Step) -> Array:
    arrays = [np.array(step.line.guesses), step.guesses, *(array.ravel() for array in step.batch)]
    head = [step.line.witness, step.floor, step.is_attained, *np.cumsum(list(map(len, arrays)))[:-1]]
    return np.concatenate([head, *arrays], dtype="<i8", casting="unsafe")


def _unpacked(numbers: Array, width: int) -> Step:
    witness, floor, is_attained, *ends = numbers[:6].tolist()
    path, guesses, claims, permutations = np.split(numbers[6:].astype(np.int64), ends)
    batch = Claims(claims.reshape(-1, 5), permutations.astype(np.uint8).reshape(-1, width))
    return Step(Line(tuple(path.tolist()), witness), guesses, floor, bool(is_attained), batch)
