"""The candidates of many games, among secrets that are listed by multiset."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...jit.decorators import entry, inline, kernel
from ...model.scorings.scoring import Sums
from ...simd.arrays import Bytes, as_int, blocks_for, first_lanes
from ...simd.lanes import LANES, Lanes, count_up, is_set, lanes, load, lowest_bit, set_bits, store, where
from ..clues import Clues
from .fitting import fitting_multisets, fitting_secrets

Longs: TypeAlias = NDArray[np.int64]


class Listing(NamedTuple):
    """A game's secrets, with those of a multiset together."""

    codes: Longs
    planes: Bytes  # for each block of secrets, a row for each place
    starts: Longs  # by multiset: its first secret; and then the end
    counts: Bytes  # for each block of multisets, a row for each colour
    nothing: Bytes  # a zero for each colour
    sums: Sums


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
