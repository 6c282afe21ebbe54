"""Candidates that are carried from turn to turn."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import entry, inline
from ..model.numbering import Planes, multiset_keys
from ..model.scorings.scoring import BARRED, Sums
from ..model.spec import GameSpec
from ..simd.arrays import Bytes, CodeList, as_int, as_size
from ..simd.lanes import LANES, Lanes, bits, lanes, load, lowest_bit, prefetch, set_bits, store
from ..simd.tables import aligned, by_block, padded_to_blocks
from .batches import Rows, count_threads, ids_by_tally, spread, sums_of
from .listed import Longs, marks, tallies

# Narrowing and splitting the candidates that games carry from turn to turn, as a bit for each secret.

SLICE = 8 * LANES  # secrets: a bit for each fills the lanes
WORDS = SLICE // 64  # to a slice
ALL = 0xFF
AHEAD = 8  # games; so long before their use, ready-made words are fetched
GROUP = 5  # sets are added up so many at a time, in one group or two


class Carried(NamedTuple):
    """The candidates of some games."""

    words: Longs  # (games, blocks): a bit for each secret of a block that fits
    planes: Bytes  # for each block of secrets, a row for each place
    stride: int  # the rows of `planes` from one game's blocks to the next's; 0 if all games share them
    weights: Longs  # by secret; empty if they are all alike


class Standing(NamedTuple):
    """By game."""

    left: Longs
    mass: Longs
    could_win: NDArray[np.bool_]  # whether its last guess was a candidate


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


class Fits(NamedTuple):
    """What a small game can afford to have ready."""

    words: Longs  # (guesses, ids, blocks): a bit for each secret that gives the guess that feedback
    slots: Longs  # by guess: its place among the secrets, or -1


@entry
def narrow_ready(
    carried: Carried, fits: Fits, games: Longs, codes: Longs, ids: Longs, standing: Standing
) -> None:
    """The same from ready-made words."""
    for item, index in enumerate(games):
        later = as_size(games[as_size(min(item + AHEAD, len(games) - 1))])
        for block in range(0, carried.words.shape[1], WORDS):
            prefetch(fits.words[as_size(codes[later]), as_size(ids[later]), block:], 0)
        game, left = as_size(index), 0
        code, words = as_size(codes[game]), carried.words[game]
        slot, fitting = fits.slots[code], fits.words[code, as_size(ids[game])]
        standing.could_win[game] = slot >= 0 and words[as_size(slot >> 6)] >> (slot & LANES - 1) & 1 != 0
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
                found = tallies(
                    carried.planes[game * carried.stride + block * guesses.shape[1] :], guesses[item]
                )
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


@entry(compact=True)
def split_games(
    carried: Carried,
    games: Longs,
    guesses: Bytes,
    masses: Longs,
    parts: Parts,
    entropies: NDArray[np.float64],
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
        entropy = 0.0
        for met in parts.met[:count]:
            entropy += parts.masses[met] / masses[game] * math.log2(masses[game] / parts.masses[met])
            parts.masses[met] = 0
        entropies[game] = entropy


_SLICE_WORK, _CANDIDATE_WORK = 25, 4  # nanoseconds


class Secrets(NamedTuple):
    """All of a game's secrets, in an order that is the same on every machine."""

    codes: Longs
    words: Longs  # those of a game that has not begun
    live: Longs  # and its bit for each slice
    planes: Bytes
    weights: Longs
    slices: Slices


@lru_cache(maxsize=3)
def secrets_of(spec: GameSpec) -> Secrets:
    """With those of a multiset together, turns empty whole slices."""
    planes = spec.codebook.planes(spec.secrets)
    order = multiset_keys(planes, spec.colours).argsort(kind="stable")
    planes = planes.take(order, axis=1)
    weights = np.empty(0, np.int64) if spec.weights is None else spec.weights[order]
    words = _pack(np.ones(len(order), np.bool_), SLICE).view("<i8")
    live = _pack(np.ones(len(words) // WORDS, np.bool_), LANES).view("<i8")
    return Secrets(
        spec.secrets[order], words, live, by_block(padded_to_blocks(planes)), weights, _slice(spec, planes)
    )


@lru_cache(maxsize=3)
def fits_of(spec: GameSpec) -> Fits:
    secrets, slots = secrets_of(spec).codes, np.full(len(spec), -1)
    slots[secrets], ids = np.arange(len(secrets)), spec.matrix.take(secrets, axis=1)
    return Fits(
        np.stack([_pack(ids == id_, SLICE) for id_ in range(len(spec.scoring))], axis=1).view("<i8"), slots
    )


def _slice(spec: GameSpec, planes: Planes) -> Slices:
    colours, sums = np.arange(spec.colours, dtype=np.uint8)[:, None], sums_of(spec.scoring)
    counts = np.stack([(planes == colour).sum(0, np.uint8) for colour in range(spec.colours)])
    held = [_pack(pegs == colours, SLICE) for pegs in planes]
    held += [_pack(counts > rank, SLICE) for rank in range(spec.pegs)]
    every = _pack(np.ones(planes.shape[1], np.bool_), SLICE)
    sets = np.vstack([*held, *map(np.invert, held), every, np.zeros_like(every)])
    place, share = ((terms == BARRED).sum(1, np.uint8) for terms in (sums.place_weights, sums.shared_weights))
    sums = sums._replace(fewest=sums.fewest + place, most=sums.most + place, shared=sums.shared + share)
    return Slices(by_block(sets).reshape(-1, len(sets), LANES), planes.shape[1], spec.colours, sums)


def _pack(masks: NDArray[np.bool_], multiple: int) -> Bytes:
    """The last axis as bits, filled up with zeros."""
    filler = np.zeros((*masks.shape[:-1], -masks.shape[-1] % multiple), np.bool_)
    return np.packbits(np.concatenate([masks, filler], axis=-1), axis=-1, bitorder="little")


def new_words(secrets: Secrets, games: int) -> Longs:
    """Unfilled, with each slice on a cache line."""
    size = games * len(secrets.words)
    return aligned(-(-size // LANES), np.int64).ravel()[:size].reshape(games, -1)


def narrow(
    carried: Carried,
    live: Longs,
    slices: Slices,
    games: Rows,
    guesses: Planes,
    ids: Longs,
    standing: Standing,
    workers: int | None,
) -> None:
    def job(some: Rows, _: object) -> None:
        space = np.zeros((6 + slices.colours // LANES, LANES), np.uint32)  # its ends keep other threads off
        space[1:4] = slices.sets.shape[1] - 1
        chosen = Chosen(space[1], space[2], space[3], space[4:].ravel())
        narrow_sliced(
            carried, carried.words.view(np.uint8), live, slices, some, guesses, ids, chosen, standing
        )

    spread(
        job, games, _SLICE_WORK * int(np.bitwise_count(live.view(np.uint64)).sum()), count_threads(workers)
    )


def split(
    spec: GameSpec,
    carried: Carried,
    games: Rows,
    guesses: Planes,
    standing: Standing,
    entropies: NDArray[np.float64],
    workers: int | None,
) -> None:
    def job(some: Rows, _: object) -> None:
        masses, met = np.zeros((2, len(spec.scoring) + 1), np.int64)
        parts = Parts(ids_by_tally(spec.scoring), np.empty(LANES, np.uint16), masses, met)
        split_games(carried, some, guesses.T.take(some, axis=0), standing.mass, parts, entropies)

    spread(job, games, _CANDIDATE_WORK * int(standing.left.take(games).sum()), count_threads(workers))
