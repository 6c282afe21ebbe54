"""The candidates of a board with no list of its codes."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import TooLargeError
from ..jit.decorators import entry, inline
from ..model.codebook import ON_ANY_BOARD
from ..model.history import Row
from ..model.numbering import BoardNumbering, Codes, Planes, multiset_keys
from ..model.scorings.scoring import Sums
from ..model.spec import GameSpec
from ..runtime.pool import usable_cores
from ..runtime.stop import Stop
from ..simd.arrays import Bytes, as_int, blocks_for, first_lanes
from ..simd.lanes import LANES, bits, is_set, load, lowest_bit
from ..simd.tables import by_block, padded_to_blocks
from .backtracking import list_few
from .batches import (
    Clues,
    Longs,
    Rows,
    clues_of,
    colour_counts,
    fill_rows,
    first_alike,
    run_interruptibly,
    sums_of,
)
from .listed import fitting_multisets

# Joining the left and right halves of codes that fit a history together.


class Side(NamedTuple):
    """Halves, sorted by multiset and then by key. With equal keys, two have the right pegs in place.

    An *entry* is the halves with one multiset and one key.
    """

    starts: Longs  # by multiset: its first entry; and then the end
    keys: Longs  # by entry
    firsts: Longs  # by entry: its first half; and then the end
    counts: Bytes  # (multisets, colours)
    blocks: Bytes  # the same: for each block of multisets, a row for each colour


class Pairing(NamedTuple):
    left: Side
    right: Side
    clues: Clues
    sums: Sums
    repeats: bool
    fillings: Longs  # by the number of blanks, which are colour 0: the ways to fill them


@inline
def _partners(pairing: Pairing, more: Bytes, block: int) -> int:
    """The multisets of a block on the right that fit together with `more`."""
    counts = pairing.right.blocks[block * len(more) :]
    word = first_lanes(len(pairing.right.counts) - block * LANES)
    if not pairing.repeats:
        for colour in range(1, len(more)):
            if more[colour]:
                word &= bits(load(counts, colour) == 0)
    return fitting_multisets(word, counts, more, pairing.clues, 0, pairing.sums)


@entry
def join(pairing: Pairing, by_key: Longs, ranks: Longs, picks: Longs, stop: Bytes) -> int:
    """Count the codes, or if there are `ranks`, go as far as the last of them, which ascend.

    Each rank gets a column of `picks`: the left half, the right half, and which filling of the blanks.
    `by_key` is zeros: space for the first half and the size of each entry of a multiset on the left.
    """
    left, right, total, picked = pairing.left, pairing.right, 0, 0
    for ours in range(len(left.counts)):
        for item in range(left.starts[ours], left.starts[ours + 1]):
            by_key[left.keys[item], 0] = left.firsts[item]
            by_key[left.keys[item], 1] = left.firsts[item + 1] - left.firsts[item]
        for block in range(blocks_for(len(right.counts))):
            if is_set(stop) or 0 < picked == len(ranks):
                return total
            word = _partners(pairing, left.counts[ours], block)
            while word:
                theirs = block * LANES + lowest_bit(word)
                word &= word - 1
                fillings = pairing.fillings[left.counts[ours, 0] + right.counts[theirs, 0]]
                for item in range(right.starts[theirs], right.starts[theirs + 1]):
                    key, rights = right.keys[item], right.firsts[item + 1] - right.firsts[item]
                    end = total + as_int(by_key[key, 1] * rights * fillings)
                    while picked < len(ranks) and ranks[picked] < end:
                        pair, picks[2, picked] = divmod(ranks[picked] - total, fillings)
                        picks[0, picked] = by_key[key, 0] + pair // rights
                        picks[1, picked] = right.firsts[item] + pair % rights
                        picked += 1
                    total = end
        for item in range(left.starts[ours], left.starts[ours + 1]):
            by_key[left.keys[item], 1] = 0
    return total


# The candidates of a board, with no list of its codes: each code is cut in two, and the halves are joined.
#
# All the colours that no guess has are one colour here, the *blank*, which is filled in at the end.

MAX_HALVES = 1 << 22  # on each side; with all that goes with them, they take under 1 GiB
MAX_KEYS = 1 << 20  # beyond this, only the keys that occur are numbered
_BLANK = 255


class Palette:
    """The colours of a history: the blank, and then those that a guess names and a secret may have."""

    def __init__(self, spec: GameSpec, guesses: Codes, ids: Longs) -> None:
        self.guesses, self.ids = guesses[ids >= 0], ids[ids >= 0]
        self.clues, sums = clues_of(spec, self.guesses, self.ids), sums_of(spec.scoring)
        is_named = np.arange(spec.colours) == spec.definition.barred_leader
        is_named[self.clues.pegs] = True
        self.unnamed = np.flatnonzero(~is_named)
        too_heavy = sums.shared[self.ids] < sums.shared_weights[self.ids].T
        is_named[self.clues.pegs[too_heavy & (self.clues.ranks == 0)]] = False
        self.colours = np.append(_BLANK, np.flatnonzero(is_named)).astype(np.uint8)
        self.halves: int = len(self.colours) ** -(-spec.pegs // 2)
        self.work = _work(self.halves, len(self.ids))


class Joined:
    """A position's candidates in a fixed order. Like an array of them, it has a `len` and a `take`."""

    def __init__(self, spec: GameSpec, palette: Palette, stop: Stop) -> None:
        self._spec, self._palette, self._sums = spec, palette, sums_of(spec.scoring)
        self._places = range(spec.pegs // 2), range(spec.pegs // 2, spec.pegs)
        self._is_exact = (self._sums.fewest == self._sums.most)[palette.ids]
        repeats, colours = spec.definition.repeats, np.arange(len(palette.colours))
        # Where the multisets say nothing, they need only tell the blanks from the rest.
        self._kinds = colours if self._sums.shared_weights.any() or not repeats else colours.clip(0, 1)

        halves = [self._possible_halves(places, stop) for places in self._places]
        keys, self._key_count = self._keys(halves, stop)
        sides, self._halves = zip(*map(self._side, self._places, halves, keys), strict=True)
        ways = pow if repeats else math.perm
        fillings = np.array([ways(len(palette.unnamed), blanks) for blanks in range(spec.pegs + 1)], np.int64)
        self._pairing = Pairing(sides[0], sides[1], self._clues_by_kind(), self._sums, repeats, fillings)
        self._strays = self._find_strays()
        self.count = self._join(np.empty(0, np.int64), stop)[0] - len(self._strays)

    def __len__(self) -> int:
        return self.count

    def take(self, ranks: Longs) -> Codes:
        return run_interruptibly(lambda stop: self._take(ranks, stop), self._palette.work + 256 * len(ranks))

    # Building the sides. A half is a number, with a digit for each place that indexes the palette.

    def _shares(self, places: range, stop: Stop) -> Iterator[tuple[NDArray[np.uint8], int]]:
        """For each turn that fixes the sum of the pegs in place: every half's share of it, and the sum."""
        clues = self._palette.clues
        for turn in np.flatnonzero(self._is_exact):
            if stop:
                return
            id_, sums = clues.ids[turn], np.zeros(1, np.uint8)
            in_place = clues.pegs[:, turn, None] == self._palette.colours
            weights = in_place * self._sums.place_weights[id_, :, None]
            for place in reversed(places):
                sums = np.add.outer(weights[place], sums).ravel()
            yield sums, int(self._sums.most[id_])

    def _possible_halves(self, places: range, stop: Stop) -> Longs:
        colours = self._palette.colours
        is_possible = np.ones(len(colours) ** len(places), np.bool_)
        if 0 in places:
            is_possible.reshape(len(colours), -1)[colours == self._spec.definition.barred_leader] = False
        for shares, wanted in self._shares(places, stop):
            is_possible &= shares <= wanted
        return np.flatnonzero(is_possible)

    def _keys(self, halves: list[Longs], stop: Stop) -> tuple[list[Longs], int]:
        """Number what each left half gives to every sum, and what each right half lacks of it."""
        keys, count = np.zeros(len(halves[0]) + len(halves[1]), np.int64), 1
        turns = zip(*(self._shares(places, stop) for places in self._places), strict=False)
        for (left, wanted), (right, _) in turns:
            keys *= wanted + 1
            keys += np.concatenate([left[halves[0]], wanted - right[halves[1]]])
            count *= wanted + 1
            if count > MAX_KEYS:
                distinct, keys = np.unique(keys, return_inverse=True)
                count = len(distinct) or 1
        return np.split(keys, [len(halves[0])]), count

    def _side(self, places: range, halves: Longs, keys: Longs) -> tuple[Side, Longs]:
        """A side, and its halves in order."""
        counts, steps = _multisets(len(places), int(self._kinds[-1]) + 1)
        multisets = np.zeros(1, np.int64)
        for step in steps:
            multisets = step[self._kinds].take(multisets, axis=1).ravel()
        size = len(multisets)
        # One sort of distinct numbers is quick, and has one outcome on every machine.
        packed = (multisets[halves] * self._key_count + keys) * size + halves
        if not self._spec.definition.repeats:
            packed = packed[counts[:, 1:].max(1)[multisets[halves]] <= 1]
        packed.sort()
        firsts = _starts(packed // size)
        multisets, keys = np.divmod(packed[firsts[:-1]] // size, self._key_count)
        starts = _starts(multisets)
        counts = counts[multisets[starts[:-1]]]
        return Side(starts, keys, firsts, counts, by_block(padded_to_blocks(counts.T))), packed % size

    def _clues_by_kind(self) -> Clues:
        """The clues, with pegs that index a multiset's counts. The last of those is always zero."""
        kinds = np.full(_BLANK + 1, self._kinds[-1] + 1, np.uint8)
        kinds[self._palette.colours] = self._kinds
        return self._palette.clues._replace(pegs=kinds[self._palette.clues.pegs])

    def _find_strays(self) -> Codes:
        """The codes that are joined but do not fit: no key says "all these pegs, in another order"."""
        spec, guesses, ids = self._spec, self._palette.guesses, self._palette.ids
        is_anagram = ~self._is_exact & (self._sums.shared[ids] == spec.pegs)
        if not is_anagram.any():
            return guesses[:0]
        codes = np.unique(guesses[is_anagram])
        for guess, id_, excused in zip(guesses, ids, is_anagram, strict=True):
            codes = codes[(spec.score_guess(guess, codes) == id_) | (excused & (codes == guess))]
        strays: Codes = codes[spec.is_secret(codes)]
        return strays

    # From ranks to codes

    def _join(self, ranks: Longs, stop: Stop) -> tuple[int, Longs]:
        by_key, picks = np.zeros((self._key_count, 2), np.int64), np.empty((3, len(ranks)), np.int64)
        return join(self._pairing, by_key, ranks, picks, stop.flag), picks

    def _take(self, ranks: Longs, stop: Stop) -> Codes:
        """Each stray gives its rank to one of the candidates that are joined last."""
        order, codes = ranks.argsort(), np.empty(len(ranks), np.int64)
        picks = self._join(np.append(ranks[order], self.count + np.arange(len(self._strays))), stop)[1]
        if stop:
            return codes
        codes[order], last = np.split(self._spec.codebook.numbering.numbers(self._pegs(picks)), [len(ranks)])
        is_stray = np.isin(codes, self._strays)
        early, spare = np.setdiff1d(self._strays, last), np.setdiff1d(last, self._strays)
        codes[is_stray] = spare[early.searchsorted(codes[is_stray])]
        return codes

    def _pegs(self, picks: Longs) -> Planes:
        colours, unnamed, repeats = self._palette.colours, self._palette.unnamed, self._pairing.repeats
        joined = self._halves[0][picks[0]] * self._palette.halves + self._halves[1][picks[1]]
        pegs: Planes = colours[BoardNumbering(self._spec.pegs, len(colours), True, None).planes(joined)]
        is_blank = pegs == _BLANK
        blanks = is_blank.sum(0, np.uint8)
        for count in (np.flatnonzero(np.bincount(blanks)[1:]) + 1).tolist():
            fillings = BoardNumbering(count, len(unnamed), repeats, None).planes(picks[2][blanks == count])
            pegs.T[(is_blank & (blanks == count)).T] = unnamed[fillings.T.ravel()]
        return pegs


def join_halves(spec: GameSpec, guesses: Codes, ids: Longs) -> Joined | Codes:
    palette = Palette(spec, guesses, ids)
    if palette.halves > MAX_HALVES:
        return _without_halves(spec, palette)
    return run_interruptibly(lambda stop: Joined(spec, palette, stop), palette.work)


def _without_halves(spec: GameSpec, palette: Palette) -> Codes:
    """The halves are too many, but the candidates may be few."""
    advice = ""
    if spec.scoring.counts_blacks:
        advice = f"; {ON_ANY_BOARD}"
        with suppress(TooLargeError):
            return list_few(spec, list(map(Row, palette.guesses.tolist(), palette.ids.tolist())))
    raise TooLargeError(
        f"counting with {len(palette.colours) - 1} colours in the guesses takes {palette.halves:,} "
        f"half codes, and the limit is {MAX_HALVES:,}, which keeps it within 1 GiB{advice}"
    )


def count_games(spec: GameSpec, guesses: Codes, ids: Codes, workers: int | None) -> Longs:
    counts = np.full(len(ids), -1)

    def fill(rows: Rows, stop: Stop) -> None:
        for row in rows[counts[rows] < 0]:
            counts[row] = Joined(spec, Palette(spec, guesses[row], ids[row]), stop).count

    colours = min(spec.colours + 1, spec.pegs * ids.shape[1] + 2)
    halves = colours ** -(-spec.pegs // 2)
    if halves > MAX_HALVES:  # some game may be too large, and that is said before any work
        halves = 1
        for row, palette in enumerate(map(partial(Palette, spec), guesses, ids)):
            if palette.halves > MAX_HALVES:
                counts[row] = len(_without_halves(spec, palette))
            else:
                halves = max(halves, palette.halves)
    threads = min(workers or usable_cores(), MAX_HALVES // halves)
    fill_rows(counts, fill, first_alike(guesses, ids), _work(halves, ids.shape[1]), threads)
    return counts


def _work(halves: int, turns: int) -> int:
    return (halves + 4096) * (128 + 4 * turns)


def _starts(values: NDArray[Any]) -> Longs:
    """Where each run of equal values starts, and then the end. None is negative."""
    return np.flatnonzero(np.diff(values, prepend=-1, append=-2))


@lru_cache(maxsize=32)
def _multisets(size: int, colours: int) -> tuple[NDArray[np.uint8], tuple[Longs, ...]]:
    """The colour counts of the multisets of a size, with a last column of zeros; and the steps to them.

    A step says, as (colours, multisets of one size), which multiset of the next size one more peg makes.
    """
    examples, steps = np.zeros((0, 1), np.uint8), []
    for _ in range(size):
        added = np.arange(colours, dtype=np.uint8).repeat(examples.shape[1])
        grown = np.vstack([np.tile(examples, colours), added])
        firsts, step = np.unique(multiset_keys(grown, colours), return_index=True, return_inverse=True)[1:]
        examples = grown[:, firsts]
        steps.append(step.reshape(colours, -1))
    return colour_counts(examples, colours + 1).T.copy(), tuple(steps)
