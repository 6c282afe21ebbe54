"""Writing a game in a standard form, so that games that are alike up to symmetry read the same."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from .spec import GameSpec

MAX_ORDERS = 5_040  # with more places than seven, some games that are alike keep different forms

Pegs = tuple[int, ...]


class Frame(NamedTuple):
    """A symmetry of the game: an order of the places, and new names for the colours."""

    order: Pegs
    names: Pegs  # the old colours that have a new name so far, in the order of those names


class Framing:
    """The frames in which the guesses so far read lowest. A guess never changes how earlier ones read."""

    def __init__(self, frames: list[Frame], movable: Pegs) -> None:
        self._frames, self._movable = frames, movable
        self._next: dict[Pegs, tuple[Pegs, Framing]] = {}

    @classmethod
    def at_start(cls, spec: GameSpec) -> Framing:
        movable, fixed = spec.symmetry if spec.secrets_keep_symmetry else (0, spec.pegs)
        orders = itertools.islice(itertools.permutations(range(fixed, spec.pegs)), MAX_ORDERS)
        frames = [Frame((*range(fixed), *order), ()) for order in orders]
        return cls(frames, tuple(colour for colour in range(spec.colours) if movable >> colour & 1))

    def after(self, guess: Pegs) -> tuple[Pegs, Framing]:
        """The standard form of the next guess, and the framing that follows it."""
        if guess not in self._next:
            forms = [self._rewrite(frame, guess) for frame in self._frames]
            lowest = min(form for form, _ in forms)
            frames = [frame for form, frame in forms if form == lowest]
            self._next[guess] = lowest, Framing(frames, self._movable)
        return self._next[guess]

    def restore(self, form: Sequence[int]) -> Pegs:
        """A guess whose next standard form, or a twin of it, is `form`."""
        order, names = self._frames[0]
        unnamed = [colour for colour in self._movable if colour not in names]
        old = dict(zip(self._movable, [*names, *unnamed], strict=True))
        return tuple(old.get(colour, colour) for _, colour in sorted(zip(order, form, strict=True)))

    def _rewrite(self, frame: Frame, guess: Pegs) -> tuple[Pegs, Frame]:
        pegs = [guess[place] for place in frame.order]
        names = tuple(dict.fromkeys([*frame.names, *(peg for peg in pegs if peg in self._movable)]))
        new = dict(zip(names, self._movable, strict=False))
        return tuple(new.get(peg, peg) for peg in pegs), Frame(frame.order, names)
