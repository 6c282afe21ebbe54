"""How much reasoning a puzzle takes, for a solver with a pencil who reads one clue at a time."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import TooLargeError
from ..model.history import Row
from ..model.spec import GameSpec

MAX_SECRETS = 1 << 21

Secrets: TypeAlias = int  # a bit for each
Notes: TypeAlias = list[
    list[Secrets]
]  # by place, for each symbol that is not struck out: the secrets with it


class Solver:
    """It notes the symbols that each place may have. A *step* is one of two things.

    A deduction strikes out all that one clue forbids, given the notes. Where no clue does, a supposition
    tries a symbol in the place with the fewest, and so on until each is refuted or the code is found.
    """

    def __init__(self, spec: GameSpec) -> None:
        if spec.secret_count > MAX_SECRETS:
            raise TooLargeError(
                f"a puzzle's difficulty is measured among {MAX_SECRETS:,} secrets at most, "
                f"and this game has {spec.secret_count:,}"
            )
        self._spec, self._planes = spec, spec.codebook.planes(spec.secret_at(np.arange(spec.secret_count)))
        self._blank = [[_as_bits(plane == colour) for colour in np.unique(plane)] for plane in self._planes]

    def steps(self, clues: Iterable[Row]) -> int:
        """To find the code, and to show that there is no other."""
        spec = self._spec
        fitting = [
            _as_bits(spec.scoring.score(spec.codebook.planes(np.array([guess])), self._planes) == feedback)
            for guess, feedback in clues
        ]
        return _steps(self._blank, fitting)


def _steps(notes: Notes, clues: Sequence[Secrets]) -> int:
    deductions = 0
    while all(notes) and (fewer := min(_deduce(notes, clues), key=_size, default=notes)) != notes:
        notes, deductions = fewer, deductions + 1
    undecided = [place for place, symbols in enumerate(notes) if len(symbols) > 1]
    if not undecided:
        return deductions
    place = min(undecided, key=lambda place: len(notes[place]))
    suppositions = ([*notes[:place], [symbol], *notes[place + 1 :]] for symbol in notes[place])
    return deductions + sum(1 + _steps(supposed, clues) for supposed in suppositions)


def _deduce(notes: Notes, clues: Sequence[Secrets]) -> Iterable[Notes]:
    """The notes that each clue would leave. One that nothing fits leaves them empty."""
    possible = -1
    for symbols in notes:
        possible &= sum(symbols)  # no secret has two symbols in a place
    for clue in clues:
        fitting = possible & clue
        yield [[symbol for symbol in symbols if symbol & fitting] for symbols in notes]


def _size(notes: Notes) -> int:
    return sum(map(len, notes))


def _as_bits(mask: NDArray[np.bool_]) -> Secrets:
    return int.from_bytes(np.packbits(mask).tobytes())
