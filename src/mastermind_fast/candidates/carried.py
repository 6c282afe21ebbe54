"""The trackers whose games carry their candidates from turn to turn, as a bit for each."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import entry, inline
from ..model.numbering import Codes, Planes
from ..model.scorings.scoring import BARRED, Sums
from ..model.spec import GameSpec
from ..simd.arrays import Bytes, CodeList, as_int, as_size
from ..simd.lanes import LANES, Lanes, bits, lanes, load, lowest_bit, prefetch, set_bits, store
from ..simd.tables import aligned, by_block, padded_to_blocks
from . import counting, paired
from .batches import Longs, Rows, colour_counts, count_threads, first_alike, ids_by_tally, spread, sums_of
from .listed import Carried, by_multiset, marks, tallies
from .tracking import ROUNDER, Floats, Guesses, Recounting, Standing, Tracker, opener_kinds

SLICE = 8 * LANES  # secrets: a bit for each fills the lanes
WORDS = SLICE // 64  # to a slice
ALL = 0xFF
AHEAD = 8  # games; so long before their use, ready-made words are fetched
GROUP = 5  # sets are added up so many at a time, in one group or two


class Slices(NamedTuple):
    """Sets of secrets, in slices. There is one for each place and colour: the secrets with that peg. Then
    comes one for each rank and colour: those with more pegs of that colour. Their complements follow."""

    sets: Bytes  # (slices, sets, LANES); the last two sets have every secret, and none
    secrets: int
    colours: int
    sums: Sums  # a barred peg adds 1 to them, as a fitting secret is in its complement


class Chosen(NamedTuple):
    """One thread's space for the sets of a guess, one for each peg. The empty set fills up their groups."""

    pegs: CodeList  # the peg in its place; here the first set fills up
    in_place: CodeList  # its term of the first of the `Sums`
    shared: CodeList  # and of the second
    claims: CodeList  # by colour; all zero between guesses


@inline
def _choose_sets(slices: Slices, guesses: Planes, game: int, id_: int, chosen: Chosen) -> None:
    places, sums = len(guesses), slices.sums
    complements = 2 * places * slices.colours
    for is_late in (False, True):  # pegs claim their colour in the order of `Clues.ranks`
        for place in range(as_size(places)):
            if (sums.place_weights[id_, place] == BARRED) == is_late:
                colour, weight = guesses[place, game], sums.shared_weights[id_, place]
                chosen.pegs[place] = as_int(place) * slices.colours + as_int(colour)
                chosen.in_place[place] = as_int(chosen.pegs[place]) + is_late * complements
                row = (places + as_int(chosen.claims[colour])) * slices.colours + as_int(colour)
                chosen.shared[place] = (
                    row + (weight == BARRED) * complements if weight else 2 * complements + 1
                )
                chosen.claims[colour] += 1
    for place in range(as_size(places)):
        chosen.claims[guesses[place, game]] = 0
    for place in range(as_size(places), as_size(GROUP if places <= GROUP else 2 * GROUP)):
        chosen.pegs[place] = chosen.pegs[0]


@inline
def _add(one: Lanes, other: Lanes, carry: Lanes) -> tuple[Lanes, Lanes]:
    return one ^ other ^ carry, one & other | (one ^ other) & carry


@inline
def _count_group(sets: Bytes, rows: CodeList, at: int) -> tuple[Lanes, Lanes, Lanes]:
    """For each secret of a slice, the three bits of how many sets of a group have it."""
    ones, carry = _add(load(sets, rows[at]), load(sets, rows[at + 1]), load(sets, rows[at + 2]))
    ones, other = _add(load(sets, rows[at + 3]), load(sets, rows[at + 4]), ones)
    return ones, carry ^ other, carry & other


@inline
def _missing(sets: Bytes, rows: CodeList, places: int, wanted: int) -> Lanes:
    """The secrets of a slice that are not in just so many of the sets."""
    ones, twos, fours = _count_group(sets, rows, 0)
    missing = lanes(0, np.uint8)
    if places > GROUP:
        more_ones, more_twos, more_fours = _count_group(sets, rows, GROUP)
        twos, carry = _add(twos, more_twos, ones & more_ones)
        fours, eights = _add(fours, more_fours, carry)
        ones, missing = ones ^ more_ones, eights ^ -(wanted >> 3)
    return missing | ones ^ -(wanted & 1) | twos ^ -(wanted >> 1 & 1) | fours ^ -(wanted >> 2 & 1)


@inline
def _in_group(sets: Bytes, rows: CodeList, at: int) -> Lanes:
    every = load(sets, rows[at])
    for place in range(1, GROUP):
        every &= load(sets, rows[at + place])
    return every


@inline
def _fetch(as_bytes: Bytes, live: Longs, game: int, count: int) -> None:
    """A game's live slices lie scattered, where the processor would not foresee them."""
    for group, parts in enumerate(live[as_size(game)]):
        while parts:
            prefetch(as_bytes, game * count + group * LANES + lowest_bit(parts))
            parts &= parts - 1


@inline
def _weigh(carried: Carried, game: int) -> int:
    mass = 0
    for block, word in enumerate(carried.words[game]):
        while word:
            mass, word = mass + carried.weights[block * LANES + lowest_bit(word)], word & word - 1
    return mass


@entry
def narrow_sliced(
    carried: Carried,
    as_bytes: Bytes,
    live: Longs,
    slices: Slices,
    games: Longs,
    guesses: Planes,
    ids: Longs,
    chosen: Chosen,
    standing: Standing,
) -> None:
    """Keep the candidates that fit each game's guess and id.

    `as_bytes` is a view of `carried.words`, and `live` has a bit for each slice with a candidate.
    """
    count, sums, places = carried.words.shape[1] // WORDS, slices.sums, len(guesses)
    for item, index in enumerate(games):
        _fetch(as_bytes, live, games[min(item + 1, len(games) - 1)], count)
        game, id_ = as_size(index), as_size(ids[index])
        _choose_sets(slices, guesses, game, id_, chosen)
        left, wins, black, shared = 0, lanes(0, np.uint8), as_int(sums.most[id_]), as_int(sums.shared[id_])
        tells_blacks = sums.fewest[id_] == black  # or else no more than "not the guess"
        is_new = standing.left[game] == slices.secrets  # and then its words may be an earlier game's
        for group, parts in enumerate(live[game]):
            kept = 0
            while parts:
                lane, parts = lowest_bit(parts), parts & parts - 1
                part = group * LANES + lane
                sets = slices.sets[as_size(part)]
                fitting = load(sets, len(sets) - 2) if is_new else load(as_bytes, index * count + part)
                missing = _in_group(sets, chosen.pegs, 0)
                if places > GROUP:
                    missing &= _in_group(sets, chosen.pegs, GROUP)
                wins |= fitting & missing
                if tells_blacks:
                    missing = _missing(sets, chosen.in_place, places, black)
                missing |= _missing(sets, chosen.shared, places, shared)
                store(as_bytes, index * count + part, fitting & (missing ^ ALL))
                found = 0
                for word in range(WORDS):
                    found += set_bits(carried.words[game, as_size(part * WORDS + word)])
                left, kept = left + found, kept | (found > 0) << lane
            live[game, group] = kept
        standing.left[game], standing.could_win[game] = left, bits(wins != 0) != 0
        standing.mass[game] = _weigh(carried, index) if len(carried.weights) else left


@entry
def narrow_ready(
    carried: Carried, sets: Longs, games: Longs, codes: Longs, ids: Longs, standing: Standing
) -> None:
    """The same for a bit for each code, from the ready-made `sets` of each guess and id."""
    for item, index in enumerate(games):
        later = as_size(games[as_size(min(item + AHEAD, len(games) - 1))])
        for block in range(0, carried.words.shape[1], WORDS):
            prefetch(sets[as_size(codes[later]), as_size(ids[later]), block:], 0)
        game, left = as_size(index), 0
        code, words = codes[game], carried.words[game]
        fitting = sets[as_size(code), as_size(ids[game])]
        standing.could_win[game] = words[as_size(code >> 6)] >> (code & LANES - 1) & 1 != 0
        for block in range(as_size(len(words))):
            words[block] &= fitting[block]
            left += set_bits(words[block])
        standing.left[game] = left
        standing.mass[game] = _weigh(carried, index) if len(carried.weights) else left


@entry(compact=True)
def narrow_listed(carried: Carried, games: Longs, guesses: Bytes, wanted: Longs, standing: Standing) -> None:
    """The same for a few secrets with no slices or weights. Each of `games` has a guess and its tally."""
    for item, game in enumerate(games):
        left = wins = 0
        for block, word in enumerate(carried.words[game]):
            if word:
                planes = carried.planes[game * carried.stride + block * guesses.shape[1] :]
                found = tallies(planes, guesses[item])
                wins |= word & bits(found >> 4 == guesses.shape[1])
                carried.words[game, block] = word & bits(found == wanted[item])
                left += set_bits(carried.words[game, block])
        standing.left[game], standing.mass[game], standing.could_win[game] = left, left, wins != 0


class Parts(NamedTuple):
    """One thread's space for a partition."""

    by_tally: Longs  # a tally's id; empty if ids are marks
    values: NDArray[np.uint16]  # the tallies or marks of one block
    masses: Longs  # by id; all zero between games
    met: Longs  # the ids with a mass


@inline
def _term(part: int, whole: int) -> float:
    return part / whole * math.log2(whole / part) + ROUNDER - ROUNDER


@entry(compact=True)
def split_games(
    carried: Carried, games: Longs, guesses: Bytes, masses: Longs, parts: Parts, entropies: Floats
) -> None:
    """Each of `games` has a guess: write the bits of its partition. `masses` are those of the candidates."""
    by_tally, weights = parts.by_tally, carried.weights
    for item, game in enumerate(games):
        count, guess = 0, guesses[item]
        for block, word in enumerate(carried.words[game]):
            if word:
                planes = carried.planes[game * carried.stride + block * len(guess) :]
                store(parts.values, 0, tallies(planes, guess) if len(by_tally) else marks(planes, guess))
            while word:
                lane, word = as_size(lowest_bit(word)), word & word - 1
                id_ = as_size(by_tally[parts.values[lane]] if len(by_tally) else as_int(parts.values[lane]))
                parts.met[as_size(count)] = id_
                count += parts.masses[id_] == 0
                parts.masses[id_] += weights[block * LANES + as_int(lane)] if len(weights) else 1
        entropy, ones = 0.0, 0  # most parts of a late turn have one secret
        for met in parts.met[:count]:
            if parts.masses[met] == 1:
                ones += 1
            else:
                entropy += _term(parts.masses[met], masses[game])
            parts.masses[met] = 0
        entropies[game] = entropy + ones * _term(1, masses[game])


# The trackers.

LOOK_UP_IDS = 32  # with more feedbacks, the ready-made sets would outgrow the cache
MAX_CARRIED_BYTES = 1 << 30
LATE_BLOCKS = 16  # a game on a large board carries its candidates once they fit in so many blocks
_SLICE_WORK, _CANDIDATE_WORK = 25, 4  # nanoseconds


class Carrying(Tracker):
    """What the trackers here share."""

    _carried: Carried

    def split(self, games: Rows, guesses: Guesses, entropies: Floats) -> None:
        scoring, standing = self._spec.scoring, self.standing

        def task(some: Rows, _: object) -> None:
            masses, met = np.zeros((2, len(scoring) + 1), np.int64)
            parts = Parts(ids_by_tally(scoring), np.empty(LANES, np.uint16), masses, met)
            pegs = guesses.planes.T.take(some, axis=0)
            split_games(self._carried, some, pegs, standing.mass, parts, entropies)

        work = _CANDIDATE_WORK * int(standing.left.take(games).sum())
        spread(task, games, work, self._workers, count_threads)


class LookingUp(Carrying):
    """A small board has the secrets that fit each turn ready."""

    def __init__(self, spec: GameSpec, games: int, workers: int | None) -> None:
        super().__init__(spec, games, workers)
        sets = counting.bit_sets(spec)
        self._sets, self._secrets = sets[:-1].reshape(len(spec), len(spec.scoring), -1), sets[-1]
        weights = np.empty(0, np.int64) if spec.weights is None else spec.weight_of
        words = np.zeros((games, len(self._secrets)), np.int64)
        self._carried = Carried(words, by_block(padded_to_blocks(spec.codebook.listing)), 0, weights)

    def restart(self, games: Rows) -> None:
        super().restart(games)
        self._carried.words[games] = self._secrets

    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        narrow_ready(self._carried, self._sets, games, guesses.codes, ids, self.standing)


class Slicing(Carrying):
    """Where the secrets are few, a game carries its candidates from the start."""

    def __init__(self, spec: GameSpec, games: int, workers: int | None) -> None:
        super().__init__(spec, games, workers)
        self._new, self._slices = _sliced_secrets(spec)
        size = games * self._new.words.size
        words = aligned(-(-size // LANES), np.int64).ravel()[:size]  # so each slice is on a cache line
        self._carried = self._new._replace(words=words.reshape(games, -1))
        self._every_slice = counting.pack(np.ones(len(self._slices.sets), np.bool_), LANES).view("<i8")
        self._live = np.zeros((games, len(self._every_slice)), np.int64)

    def restart(self, games: Rows) -> None:
        super().restart(games)
        self._live[games] = self._every_slice  # the words are written when they are first needed

    def split(self, games: Rows, guesses: Guesses, entropies: Floats) -> None:
        self._carried.words[games[self.standing.left[games] == self._spec.secret_count]] = self._new.words
        super().split(games, guesses, entropies)

    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        carried, live, slices = self._carried, self._live, self._slices

        def task(some: Rows, _: object) -> None:
            space = np.zeros((6 + slices.colours // LANES, LANES), np.uint32)  # its ends keep threads apart
            space[1:4] = slices.sets.shape[1] - 1
            chosen = Chosen(space[1], space[2], space[3], space[4:].ravel())
            as_bytes = carried.words.view(np.uint8)
            narrow_sliced(carried, as_bytes, live, slices, some, guesses.planes, ids, chosen, self.standing)

        work = _SLICE_WORK * int(np.bitwise_count(live.view(np.uint64)).sum())
        spread(task, games, work, self._workers, count_threads)


@lru_cache(maxsize=3)
def _sliced_secrets(spec: GameSpec) -> tuple[Carried, Slices]:
    """What one new game carries, and its slices. With a multiset's secrets together, turns empty many."""
    planes = spec.codebook.planes(spec.secrets)
    order = by_multiset(planes, spec.colours)[0]
    planes = planes.take(order, axis=1)
    weights = np.empty(0, np.int64) if spec.weights is None else spec.weights[order]
    words = counting.pack(np.ones((1, len(order)), np.bool_), SLICE).view("<i8")
    return Carried(words, by_block(padded_to_blocks(planes)), 0, weights), _slice(spec, planes)


def _slice(spec: GameSpec, planes: Planes) -> Slices:
    colours, sums = np.arange(spec.colours, dtype=np.uint8)[:, None], sums_of(spec.scoring)
    counts = colour_counts(planes, spec.colours)
    held = [counting.pack(pegs == colours, SLICE) for pegs in planes]
    held += [counting.pack(counts > rank, SLICE) for rank in range(spec.pegs)]
    every = counting.pack(np.ones(planes.shape[1], np.bool_), SLICE)
    sets = np.vstack([*held, *map(np.invert, held), every, np.zeros_like(every)])
    place, share = ((terms == BARRED).sum(1, np.uint8) for terms in (sums.place_weights, sums.shared_weights))
    sums = sums._replace(fewest=sums.fewest + place, most=sums.most + place, shared=sums.shared + share)
    return Slices(by_block(sets).reshape(-1, len(sets), LANES), planes.shape[1], spec.colours, sums)


class Pairing(Carrying, Recounting):
    """A large board under black and white. A game counts by halves until few are left, and then carries."""

    def __init__(self, spec: GameSpec, games: int, workers: int | None) -> None:
        super().__init__(spec, games, workers)
        words, rows = np.zeros((games, LATE_BLOCKS), np.int64), LATE_BLOCKS * spec.pegs
        self._carried = Carried(words, np.zeros((games * rows, LANES), np.uint8), rows, np.empty(0, np.int64))
        self._sizes = np.zeros((games, len(spec.scoring)), np.int64)  # of the parts, from `split` to `narrow`

    def restart(self, games: Rows) -> None:
        super().restart(games)
        self._carried.words[games] = 0

    def split(self, games: Rows, guesses: Guesses, entropies: Floats) -> None:
        early, late = self._by_stage(games)
        Carrying.split(self, late, guesses, entropies)
        Recounting.split(self, early, guesses, entropies)

    def narrow(self, games: Rows, guesses: Guesses, ids: Longs) -> None:
        (early, late), sums = self._by_stage(games), sums_of(self._spec.scoring)
        tallies = 16 * sums.most[ids[late]].astype(np.int64) + sums.shared[ids[late]]
        narrow_listed(self._carried, late, guesses.planes.T.take(late, axis=0), tallies, self.standing)
        super().narrow(early, guesses, ids)

    def _by_stage(self, games: Rows) -> tuple[Rows, Rows]:
        """Those that count, and those that carry."""
        carries = self._carried.words[games].any(axis=1)
        return games[~carries], games[carries]

    def _counts(self, guesses: Codes, ids: Longs, games: Rows) -> Longs:
        """Where this turn was split, only a part that is small enough to carry is gone through again."""
        counts: Longs = self._sizes[games, ids[np.arange(len(ids)), (ids >= 0).sum(axis=1) - 1]]
        self._sizes[games] = 0
        if (rest := counts <= LATE_BLOCKS * LANES).any():
            counts[rest] = self._count_and_list(guesses[rest], ids[rest], games[rest])
        if (rest := counts < 0).any():
            counts[rest] = super()._counts(guesses[rest], ids[rest], games[rest])
        return counts

    def _count_and_list(self, guesses: Codes, ids: Longs, games: Rows) -> Longs:
        """Games that are alike share a count, but each lists its own candidates."""
        spec, threads = self._spec, count_threads(self._workers)
        kinds, has_opened = guesses.copy(), (ids[:, 1:] < 0).all(axis=1)
        if has_opened.any():
            kinds[has_opened, 0] = opener_kinds(spec, spec.codebook.planes(guesses[has_opened, 0]))
        firsts = first_alike(kinds, ids)
        counts = paired.count(spec, guesses, ids, firsts, threads, self._carried, games)
        lists = (firsts < np.arange(len(ids))) & (counts > 1) & (counts <= LATE_BLOCKS * LANES)
        if lists.any():
            own = np.arange(lists.sum())
            paired.count(spec, guesses[lists], ids[lists], own, threads, self._carried, games[lists])
        return counts

    def _masses(self, guesses: Codes, ids: Longs, following: Codes, games: Rows) -> NDArray[Any]:
        sizes = paired.partition(self._spec, guesses, ids, following, count_threads(self._workers))
        if (rest := sizes[:, 0] < 0).any():
            sizes[rest] = super()._masses(guesses[rest], ids[rest], following[rest], games[rest])
        self._sizes[games] = sizes
        return sizes


def make_tracker(spec: GameSpec, games: int, workers: int | None, *, has_few: bool) -> Tracker:
    """The quickest for a game that `counting.always_counts`. If it `has_few` secrets, all are carried."""
    if has_few and games * spec.secret_count // 8 <= MAX_CARRIED_BYTES:
        is_small = spec.is_small and not spec.definition.words and len(spec.scoring) <= LOOK_UP_IDS
        return (LookingUp if is_small else Slicing)(spec, games, workers)
    if paired.serves(spec) and games * LATE_BLOCKS * LANES * spec.pegs <= MAX_CARRIED_BYTES:
        return Pairing(spec, games, workers)
    return Recounting(spec, games, workers)
