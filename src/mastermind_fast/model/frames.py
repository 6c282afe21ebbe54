"""Writing a game in a standard form, so that games that are alike up to symmetry read the same."""

import itertools
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from .history import Row
from .spec import MAX_ORDERS, GameSpec

Pegs: TypeAlias = tuple[int, ...]


class Frame(NamedTuple):
    """A symmetry of the game: an order of the places, and new names for the colours."""

    order: Pegs
    named: Pegs  # the colours that have a new name so far, in the order of those names


class Standardiser:
    """Each guess in turn is made as low as a symmetry can make it that keeps the earlier ones."""

    def __init__(self, spec: GameSpec) -> None:
        kept = spec.swappable_colours, spec.symmetry.fixed_places
        movable, fixed = kept if spec.secrets_keep_symmetry else (0, spec.pegs)
        orders = itertools.islice(itertools.permutations(range(fixed, spec.pegs)), MAX_ORDERS)
        self._frames = tuple(Frame((*range(fixed), *order), ()) for order in orders)
        self._movable = [colour for colour in range(spec.colours) if movable >> colour & 1]
        self._pegs = cache(lambda code: spec.codebook.planes(np.array(code)).tolist())
        self._number = cache(lambda pegs: int(spec.codebook.from_pegs(np.array([pegs], np.uint8))[0]))
        self._opened = cache(lambda guess: self._lowest(self._frames, guess))

    def rewrite(self, rows: Sequence[Row]) -> tuple[tuple[Row, ...], list[Frame]]:
        """A game's standard form, and for each turn a frame that takes the earlier turns to it."""
        form: list[Row] = []
        frames, before = self._frames, []
        for guess, feedback in rows:
            before.append(frames[0])
            lowest, frames = self._lowest(frames, guess) if form else self._opened(guess)
            form.append(Row(lowest, feedback))
        return tuple(form), before

    def restore(self, frame: Frame, guess: int) -> int:
        """Take a guess back through a frame."""
        unnamed = [colour for colour in self._movable if colour not in frame.named]
        old = dict(zip(self._movable, [*frame.named, *unnamed], strict=True))
        placed = sorted(zip(frame.order, self._pegs(guess), strict=True))
        return self._number(tuple(old.get(colour, colour) for _, colour in placed))

    def _lowest(self, frames: Sequence[Frame], guess: int) -> tuple[int, tuple[Frame, ...]]:
        """The lowest code that any of the frames makes of a guess, and the frames that do."""
        images = [self._image(frame, self._pegs(guess)) for frame in frames]
        lowest = min(pegs for pegs, _ in images)
        return self._number(lowest), tuple(frame for pegs, frame in images if pegs == lowest)

    def _image(self, frame: Frame, guess: Sequence[int]) -> tuple[Pegs, Frame]:
        pegs = [guess[place] for place in frame.order]
        named = tuple(dict.fromkeys([*frame.named, *(peg for peg in pegs if peg in self._movable)]))
        new = dict(zip(named, self._movable, strict=False))
        return tuple(new.get(peg, peg) for peg in pegs), Frame(frame.order, named)
