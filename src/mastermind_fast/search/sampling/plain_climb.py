"""The climb in numpy, for every scoring, and for words, weights and hard mode."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...model.hard_mode import keeps_hints
from ...model.history import Row
from ...model.numbering import Codes
from ...model.spec import GameSpec
from ...runtime.stop import Stop
from .chance import random_numbers
from .drawing import Draws

_ROUNDS = 8  # of steps, at most


def part_masses(spec: GameSpec, draws: Draws, guesses: Codes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each guess, the masses of its parts, in no order and among zeros; and that of the win."""
    ids = spec.scoring.table(spec.codebook.planes(guesses), np.ascontiguousarray(draws.pegs.T))
    masses = np.ones(len(draws.pegs), np.int64) if draws.masses is None else draws.masses
    wins, width = (ids == spec.scoring.win) @ masses, len(spec.scoring)
    if width > len(masses):  # number just the parts that each guess has
        order = ids.argsort(axis=1, kind="stable")
        ids, masses, width = np.take_along_axis(ids, order, axis=1), masses[order], len(masses)
        ids = (np.diff(ids, axis=1, prepend=ids[:, :1]) > 0).cumsum(axis=1)
    cells = ids + width * np.arange(len(guesses))[:, None]
    parts = np.bincount(cells.ravel(), np.broadcast_to(masses, cells.shape).ravel(), width * len(guesses))
    return parts.astype(np.int64).reshape(-1, width), wins


def neighbours(spec: GameSpec, guess: int) -> Codes:
    """The codes that differ from a guess in one peg, or by a swap of two."""
    pegs = np.array(spec.codebook.pegs(guess), np.uint8)
    places, colours = np.indices((spec.pegs, spec.colours)).reshape(2, -1)
    ones, others = np.triu_indices(spec.pegs, 1)
    changed, swapped = (np.tile(pegs[:, None], len(steps)) for steps in (places, ones))
    changed[places, np.arange(len(places))] = colours
    swapped[ones, np.arange(len(ones))], swapped[others, np.arange(len(ones))] = pegs[others], pegs[ones]
    codes = np.unique(spec.codebook.numbering.numbers(np.hstack([changed, swapped])))
    found: Codes = codes[(codes >= 0) & (codes != guess)]
    return found


def climb_plainly(
    spec: GameSpec, draws: Draws, hints: Sequence[Row], pairs: int, key: int, stop: Stop, *, consistent: bool
) -> int:
    """The best of some draws and random codes, and then of its neighbours, for as long as that gains."""
    count, codes = max(1, pairs // 8 // len(draws.pegs)), spec.codebook.from_pegs(draws.pegs)
    guesses, size = codes[:count], len(spec)
    if not consistent:
        others = np.arange(size) if size <= count else random_numbers(key, count) % size
        guesses = np.concatenate([guesses, others])
    best, least = int(codes[0]), np.inf
    for _ in range(1 if consistent else _ROUNDS):
        for earlier, _ in hints:
            guesses = guesses[keeps_hints(spec, guesses, np.array([earlier]), codes[:1])]
        if stop or not len(guesses) or (costs := _costs(spec, draws, guesses)).min() >= least:
            break
        best, least = int(guesses[costs.argmin()]), costs.min()
        guesses = neighbours(spec, best)
    return best


def _costs(spec: GameSpec, draws: Draws, guesses: Codes) -> NDArray[np.int64]:
    """Those of the rule `expected-guesses`, in whole numbers."""
    parts, wins = part_masses(spec, draws, guesses)
    logs = np.rint(np.log2(parts.clip(1)) * 4096).astype(np.int64)
    costs: NDArray[np.int64] = (parts * logs).sum(axis=1) - 2 * 4096 * wins
    return costs
