"""Which rows of pegs are codes, and the number of each.

Many codes travel as *planes*: a uint8 array whose first axis is the place, so that numpy works along
the codes. A board of 2⁶³ codes or more has no numbers for its users. Within the package it has them all the
same, as Python's ints, and an array of them has the dtype `object`.
"""

from __future__ import annotations  # or they would import numpy.random

import itertools
import math
from collections.abc import Iterator
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.int64]
Planes: TypeAlias = NDArray[np.uint8]

CACHE_BYTES = 1 << 18  # work goes in pieces of about this size, so that its temporaries stay in cache


def pieces(count: int, bytes_each: int = 1) -> Iterator[slice]:
    """Cut `count` items into runs of about CACHE_BYTES."""
    step = max(1, CACHE_BYTES // bytes_each)
    return (slice(start, start + step) for start in range(0, count, step))


class Numbering(Protocol):
    size: int
    dtype: type = np.int64  # of an array of codes

    def planes(self, codes: Codes) -> Planes:
        """The pegs of a flat array of codes."""

    def numbers(self, planes: Planes) -> Codes:
        """The inverse of `planes`, with -1 for a row that is no code."""

    def listing(self) -> Planes:
        """The pegs of every code."""


class BoardNumbering:
    """Every row of pegs, with or without repeats, but for those that lead with a `barred` colour.

    A number is read in mixed radix: each digit counts the lower colours that could have stood there.
    """

    def __init__(self, pegs: int, colours: int, repeats: bool, barred: int | None) -> None:
        self._repeats, self._barred = repeats, barred
        self._radices = [colours if repeats else colours - place for place in range(pegs)]
        self._radices[0] -= barred is not None
        self.size = math.prod(self._radices)
        self.dtype: type = np.int64 if self.size < 1 << 63 else object

    def planes(self, codes: Codes) -> Planes:
        digits = np.empty((len(self._radices), len(codes)), np.uint8)
        for place, radix in reversed(list(enumerate(self._radices))):
            higher = codes // radix
            digits[place], codes = codes - higher * radix, higher
        return self._colours(digits)

    def listing(self) -> Planes:
        return self._colours(np.indices(self._radices, np.uint8).reshape(len(self._radices), -1))

    def numbers(self, planes: Planes) -> Codes:
        codes: Codes = np.zeros(planes.shape[1], self.dtype)
        valid = np.ones(planes.shape[1], np.bool_)
        for place, radix in enumerate(self._radices):
            taken = [] if self._repeats else list(planes[:place])
            if place == 0 and self._barred is not None:
                taken = [self._barred]
            codes *= radix
            codes += planes[place]
            for colour in taken:
                codes -= colour < planes[place]
                valid &= colour != planes[place]
        codes[~valid] = -1
        return codes

    def draw(self, generator: np.random.Generator, count: int) -> Planes:
        """The pegs of codes drawn uniformly."""
        digits = generator.integers(self._radices, size=(count, len(self._radices)))
        return self._colours(digits.T.astype(np.uint8, order="C"))

    def _colours(self, digits: Planes) -> Planes:
        if self._barred is not None:
            digits[0] += digits[0] >= self._barred
        if not self._repeats:
            for place in reversed(range(len(digits) - 1)):
                digits[place + 1 :] += digits[place + 1 :] >= digits[place]
        return digits


class ListNumbering:
    """Any ascending list of distinct codes."""

    dtype: type = np.int64

    def __init__(self, planes: Planes) -> None:
        self._planes, self._keys = planes, _as_bytes(planes)
        self.size = len(self._keys)

    def planes(self, codes: Codes) -> Planes:
        return self._planes.take(codes, axis=1)

    def listing(self) -> Planes:
        return self._planes

    def numbers(self, planes: Planes) -> Codes:
        keys = _as_bytes(planes)
        places = np.searchsorted(self._keys, keys)
        return np.where(self._keys.take(places, mode="clip") == keys, places, -1)


def _as_bytes(planes: Planes) -> NDArray[np.bytes_]:
    """Keys that sort as the codes do. With many letters, a number would overflow."""
    return np.ascontiguousarray(planes.T).view(f"S{len(planes)}").ravel()


def multiset_keys(planes: Planes, colours: int) -> Codes:
    """For each code a number that it shares with its anagrams alone: that of its pegs in ascending order."""
    ordered = planes.copy()
    for low, high in itertools.combinations(ordered, 2):
        low[:], high[:] = np.minimum(low, high), np.maximum(low, high)
    return BoardNumbering(len(planes), colours, repeats=True, barred=None).numbers(ordered)
