"""The arrays that kernels take, and their hashes."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import inline
from .lanes import LANES

# The arrays that kernels take: their types, and lists of guesses in blocks of LANES.

Bytes: TypeAlias = NDArray[np.uint8]
CodeList: TypeAlias = NDArray[np.uint32]  # unsigned, so that an index needs no test for a negative
Ints: TypeAlias = NDArray[np.int32]
Ids: TypeAlias = NDArray[Any]  # feedback ids, in the scoring's dtype
Int: TypeAlias = Any  # an integer of any width: numba and numpy's stubs do not agree on them

as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # numba's int() keeps a narrow type
as_size: Callable[[Any], int] = np.uint64  # type: ignore[assignment]  # as an index, it is never negative


class GameTables(NamedTuple):
    """A game as the kernels see it. Each scorer has a subclass, by which `generic` knows it."""

    places: int
    colours: int
    feedbacks: int  # how many ids there are; the last is the win
    anagram_id: int  # as in Scoring, or -1
    pegs: Bytes  # (codes, places)
    earlier: Bytes  # (codes, places): how many pegs before this one have its colour
    # Every guess, in whole blocks. Kernels know this list by its address, and only for it do they read the
    # blocks of `matrix` and `planes`. Those of any other list, a copy too, are laid out as they are met.
    codes: CodeList
    matrix: Ids  # (secrets, guesses in whole blocks); empty if it would be too large
    rows: CodeList  # by secret: its row of the matrix. Empty where every code has its own.
    planes: Bytes  # for each block, a row for each place's peg and each colour's count; may be empty


class Scratch(NamedTuple):
    """One thread's working space."""

    stop: Bytes  # set by another thread to end the work; what is found after that is worthless
    values: Ids  # a row for each candidate of a run
    tallies: Bytes  # a row for each part: its size within a run
    sizes: Ints  # the same, over all runs
    planes: Bytes  # one block, as in GameTables.planes
    counts: Bytes  # for each colour, how many pegs of a guess have it
    ids: Ids  # a feedback id for each candidate
    spare: CodeList  # a copy of the candidates
    listed: CodeList  # a list of guesses
    starts: CodeList  # of the parts of a split


@inline
def blocks_for(count: int) -> int:
    return (count + LANES - 1) >> 6


@inline
def first_lanes(count: int) -> int:
    return -1 if count >= LANES else (1 << count) - 1


@inline
def pad(listed: CodeList, count: int) -> int:
    """Fill a list of `count` guesses up to whole blocks by repeating the last, and return its length."""
    for slot in range(count, blocks_for(count) * LANES):
        listed[slot] = listed[count - 1]
    return blocks_for(count) * LANES


# Hashes of numbers and of candidate sets.

Key = tuple[np.uint64, np.uint64]


@inline
def mix(x: np.uint64) -> np.uint64:
    """The output function of SplitMix64."""
    x += np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@inline
def with_element(key: Key, element: int) -> Key:
    """The key of a set with one more number below 2³²."""
    return key[0] + mix(np.uint64(element)), key[1] + mix(np.uint64(element) + np.uint64(3 << 32))


@inline
def set_key(members: CodeList, salt: int) -> Key:
    """128 bits that depend on the set and the salt, and not on the order."""
    key = mix(np.uint64(salt << 2 | 1) << np.uint64(32)), mix(np.uint64(salt << 2 | 2) << np.uint64(32))
    for code in members:
        key = with_element(key, code)
    return key
