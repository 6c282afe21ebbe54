"""Candidates from a list of the secrets, by multiset."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.decorators import entry, inline, kernel
from ..model.numbering import Codes, Planes, multiset_keys
from ..model.scorings.scoring import Sums
from ..model.spec import GameSpec
from ..runtime.stop import Stop
from ..simd.arrays import Bytes, as_int, as_size, blocks_for, first_lanes
from ..simd.lanes import LANES, Lanes, bits, count_up, is_set, lanes, load, lowest_bit, set_bits, store, where
from ..simd.tables import by_block, padded_to_blocks
from .batches import (
    Clues,
    Longs,
    Rows,
    clues_of,
    colour_counts,
    fill_rows,
    first_alike,
    ids_by_tally,
    run_interruptibly,
    sums_of,
)

# Which of 64 multisets, or of 64 secrets, fit the clues of a game. Each answer is a word of bits.


@inline
def fitting_multisets(word: int, counts: Bytes, more: Bytes, clues: Clues, game: int, sums: Sums) -> int:
    """`counts` has a row for each colour, and every multiset also has the pegs that `more` counts."""
    for turn in range(as_size(game * clues.turns), as_size((game + 1) * clues.turns)):
        if clues.ids[turn] < 0:
            continue
        id_, total = as_size(clues.ids[turn]), lanes(0, np.uint8)
        for place in range(len(clues.pegs)):
            colour = clues.pegs[place, turn]
            is_shared = load(counts, colour) + more[colour] > clues.ranks[place, turn]
            total = where(is_shared, total + sums.shared_weights[id_, place], total)
        word &= bits(total == sums.shared[id_])
        if not word:
            break
    return word


@inline
def fitting_secrets(word: int, planes: Bytes, clues: Clues, game: int, sums: Sums) -> int:
    """`planes` has a row for each place. The multisets of the secrets in `word` are known to fit."""
    for turn in range(as_size(game * clues.turns), as_size((game + 1) * clues.turns)):
        if clues.ids[turn] < 0:
            continue
        id_, total = as_size(clues.ids[turn]), lanes(0, np.uint8)
        for place in range(len(clues.pegs)):
            in_place = load(planes, place) == clues.pegs[place, turn]
            total = where(in_place, total + sums.place_weights[id_, place], total)
        word &= bits(total - sums.fewest[id_] <= sums.most[id_] - sums.fewest[id_])
        if not word:
            break
    return word


# The candidates of many games, among secrets that are listed by multiset.


class Listing(NamedTuple):
    """A game's secrets, with those of a multiset together."""

    codes: Longs
    planes: Bytes  # for each block of secrets, a row for each place
    starts: Longs  # by multiset: its first secret; and then the end
    counts: Bytes  # for each block of multisets, a row for each colour
    nothing: Bytes  # a zero for each colour
    sums: Sums


class Carried(NamedTuple):
    """The candidates of some games."""

    words: Longs  # (games, blocks): a bit for each secret of a block that fits
    planes: Bytes  # for each block of secrets, a row for each place
    stride: int  # the rows of `planes` from one game's blocks to the next's; 0 if all games share them
    weights: Longs  # by secret; empty if they are all alike


class Job(NamedTuple):
    """Some games for one thread."""

    rows: Longs  # where each game's result goes
    clues: Clues
    runs: Longs  # space for the runs of candidates: a block, and a bit for each secret that fits
    stop: Bytes


@inline
def _add_runs(listing: Listing, job: Job, game: int, start: int, end: int, found: int) -> int:
    word = -1 << (start & LANES - 1)
    for block in range(start >> 6, blocks_for(end)):
        if is_set(job.stop):
            break
        word &= first_lanes(end - block * LANES)
        planes = listing.planes[block * len(job.clues.pegs) :]
        word = fitting_secrets(word, planes, job.clues, game, listing.sums)
        job.runs[found, 0], job.runs[found, 1] = block, word
        found, word = found + (word != 0), -1
    return found


@kernel
def find_runs(listing: Listing, job: Job, game: int) -> int:
    """Fill `job.runs`, and return how many there are."""
    found, multisets = 0, len(listing.starts) - 1
    for block in range(blocks_for(multisets)):
        counts = listing.counts[block * len(listing.nothing) :]
        word = first_lanes(multisets - block * LANES)
        word = fitting_multisets(word, counts, listing.nothing, job.clues, game, listing.sums)
        while word:
            multiset = block * LANES + lowest_bit(word)
            word &= word - 1
            start, end = listing.starts[multiset], listing.starts[multiset + 1]
            found = _add_runs(listing, job, game, start, end, found)
    return found


@inline
def take_code(listing: Listing, runs: Longs, run: int) -> int:
    """Remove a candidate from a run that is not empty."""
    word = runs[run, 1]
    runs[run, 1] = word & word - 1
    return as_int(listing.codes[runs[run, 0] * LANES + lowest_bit(word)])


@entry
def count_games(listing: Listing, job: Job, counts: Longs) -> None:
    for game, row in enumerate(job.rows):
        count = 0
        for run in range(find_runs(listing, job, game)):
            count += set_bits(job.runs[run, 1])
        counts[row] = count


@entry
def list_game(listing: Listing, job: Job, codes: Longs) -> None:
    """Write the candidates of the first game, in no order. `codes` is as long as those."""
    count = 0
    for run in range(find_runs(listing, job, 0)):
        while job.runs[run, 1]:
            codes[count] = take_code(listing, job.runs, run)
            count += 1


@entry
def mask_games(listing: Listing, job: Job, masks: NDArray[np.bool_]) -> None:
    for game, row in enumerate(job.rows):
        for run in range(find_runs(listing, job, game)):
            while job.runs[run, 1]:
                masks[row, take_code(listing, job.runs, run)] = True


@inline
def tallies(planes: Bytes, guess: Bytes) -> Lanes:
    """For a block of secrets: 16 for each peg that is in place, and 1 for each that is shared."""
    total = lanes(0, np.uint8)
    for place, colour in enumerate(guess):
        held, rank = lanes(0, np.uint8), 0
        for other in range(len(guess)):
            held = count_up(held, load(planes, other) == colour)
            rank += (other < place) & (guess[other] == colour)
        total = count_up(where(load(planes, place) == colour, total + 16, total), held > rank)
    return lanes(total, np.uint16)


@inline
def marks(planes: Bytes, guess: Bytes) -> Lanes:
    """For a block of secrets: the marks of the guess, in base 3."""
    ids = lanes(0, np.uint16)
    for place, colour in enumerate(guess):
        unmatched = claimed = lanes(0, np.uint8)
        for other in range(len(guess)):
            theirs = load(planes, other)
            if guess[other] != colour:
                unmatched = count_up(unmatched, theirs == colour)
            elif other < place:
                claimed = count_up(claimed, theirs != colour)
        green = load(planes, place) == colour
        ids = ids + ids + ids + green + (green | (unmatched > claimed))
    return ids


@entry
def partition_games(
    listing: Listing,
    job: Job,
    guesses: Bytes,
    by_tally: Longs,
    weights: Longs,
    values: NDArray[np.uint16],
    sizes: Longs,
) -> None:
    """`guesses` is (games, places). `by_tally` turns a tally into an id, and is empty if ids are marks.

    With `weights`, by code, a part's size is its mass.
    """
    for game, row in enumerate(job.rows):
        for run in range(find_runs(listing, job, game)):
            planes, word = listing.planes[job.runs[run, 0] * guesses.shape[1] :], job.runs[run, 1]
            store(
                values, 0, tallies(planes, guesses[game]) if len(by_tally) else marks(planes, guesses[game])
            )
            while word:
                value, slot = values[lowest_bit(word)], job.runs[run, 0] * LANES + lowest_bit(word)
                weight = weights[listing.codes[slot]] if len(weights) else 1
                sizes[row, by_tally[value] if len(by_tally) else as_int(value)] += weight
                word &= word - 1


# Candidates from a list of the secrets: the multisets are tested first, and then only their secrets.


class ListedGames:
    """Games that are checked, in arrays that are contiguous and writeable."""

    def __init__(self, spec: GameSpec, guesses: Codes, ids: Codes, workers: int | None) -> None:
        self._spec, self._guesses, self._ids, self._workers = spec, guesses, ids, workers
        self._listing = listing_of(spec)
        self._most_runs = len(self._listing.starts) + len(self._listing.codes) // LANES + 1
        self._work = (self._most_runs + spec.pegs**2) * (1 + ids.shape[1]) // 2

    def counts(self) -> NDArray[np.int64]:
        counts = np.empty(len(self._ids), np.int64)

        def fill(rows: Rows, stop: Stop) -> None:
            count_games(self._listing, self._job(rows, stop), counts)

        fill_rows(counts, fill, first_alike(self._guesses, self._ids), self._work, self._workers)
        return counts

    def candidates(self) -> Codes:
        """Those of the first game, ascending."""

        def find(stop: Stop) -> Codes:
            job, count = self._job(np.zeros(1, np.int64), stop), np.empty(1, np.int64)
            count_games(self._listing, job, count)
            codes = np.empty(count[0], np.int64)
            list_game(self._listing, job, codes)
            codes.sort()
            return codes

        return run_interruptibly(find, self._work + len(self._listing.codes))

    def masks(self) -> NDArray[np.bool_]:
        masks = np.zeros((len(self._ids), len(self._spec)), np.bool_)

        def fill(rows: Rows, stop: Stop) -> None:
            mask_games(self._listing, self._job(rows, stop), masks)

        fill_rows(
            masks,
            fill,
            first_alike(self._guesses, self._ids),
            self._work + len(self._spec) // 4,
            self._workers,
        )
        return masks

    def partitions(self, following: Codes, *, by_mass: bool) -> NDArray[np.int64]:
        sizes = np.zeros((len(following), len(self._spec.scoring)), np.int64)
        by_tally = ids_by_tally(self._spec.scoring)
        weights = self._spec.weight_of if by_mass else np.empty(0, np.int64)

        def fill(rows: Rows, stop: Stop) -> None:
            pegs, values = self._spec.codebook.planes(following[rows]).T.copy(), np.empty(LANES, np.uint16)
            partition_games(self._listing, self._job(rows, stop), pegs, by_tally, weights, values, sizes)

        firsts = first_alike(self._guesses, self._ids, following)
        fill_rows(sizes, fill, firsts, self._work + len(self._listing.codes) // 4, self._workers)
        return sizes

    def _job(self, rows: Rows, stop: Stop) -> Job:
        clues = clues_of(self._spec, self._guesses.take(rows, axis=0), self._ids.take(rows, axis=0))
        return Job(rows, clues, np.empty((self._most_runs, 2), np.int64), stop.flag)


@lru_cache(maxsize=3)
def listing_of(spec: GameSpec) -> Listing:
    return run_interruptibly(lambda _: _list_secrets(spec), 64 * spec.secret_count)


def _list_secrets(spec: GameSpec) -> Listing:
    codes, sums = spec.secret_at(np.arange(spec.secret_count)), sums_of(spec.scoring)
    planes = spec.codebook.planes(codes)
    # Where the multisets say nothing, one stands for them all.
    order, starts = by_multiset(planes if sums.shared_weights.any() else planes[:1] * 0, spec.colours)
    planes = planes.take(order, axis=1)
    counts, nothing = count_blocks(planes[:, starts[:-1]], spec.colours), np.zeros(spec.colours, np.uint8)
    return Listing(codes[order], by_block(padded_to_blocks(planes)), starts, counts, nothing, sums)


def by_multiset(planes: Planes, colours: int) -> tuple[Longs, Longs]:
    """An order that puts anagrams together, and where those of each multiset start; and then the end."""
    keys = multiset_keys(planes, colours)
    order = keys.argsort(kind="stable")
    keys.sort()
    return order, np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))


def count_blocks(planes: Planes, colours: int) -> Bytes:
    """For each block of codes, a row for each colour: how many pegs have it."""
    return by_block(padded_to_blocks(colour_counts(planes, colours)))
