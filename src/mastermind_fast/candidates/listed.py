"""Candidates from a list of the secrets: the multisets are tested first, and then only their secrets."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..model.numbering import Codes, multiset_keys
from ..model.spec import GameSpec
from ..runtime.stop import Stop
from ..simd.lanes import LANES
from ..simd.tables import by_block, padded_to_blocks
from .clues import clues_of, ids_by_tally, sums_of
from .kernels.listed import Job, Listing, count_games, list_game, mask_games, partition_games
from .spreading import Rows, fill_rows, run_interruptibly


class ListedGames:
    """Games that are checked, in arrays that are contiguous and writeable."""

    def __init__(self, spec: GameSpec, guesses: Codes, ids: Codes, workers: int | None) -> None:
        self._spec, self._guesses, self._ids, self._workers = spec, guesses, ids, workers
        self._listing = listing_of(spec)
        self._most_runs = len(self._listing.starts) + len(self._listing.codes) // LANES + 1
        self._work = (self._most_runs + spec.pegs**2) * (1 + ids.shape[1])

    def counts(self) -> NDArray[np.int64]:
        counts = np.empty(len(self._ids), np.int64)

        def fill(rows: Rows, stop: Stop) -> None:
            count_games(self._listing, self._job(rows, stop), counts)

        fill_rows(counts, fill, self._guesses, self._ids, self._work, self._workers)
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

        fill_rows(masks, fill, self._guesses, self._ids, self._work + len(self._spec) // 4, self._workers)
        return masks

    def partitions(self, following: Codes, *, by_mass: bool) -> NDArray[np.int64]:
        sizes = np.zeros((len(following), len(self._spec.scoring)), np.int64)
        by_tally = ids_by_tally(self._spec.scoring)
        weights = self._spec.weight_of if by_mass else np.empty(0, np.int64)

        def fill(rows: Rows, stop: Stop) -> None:
            pegs, values = self._spec.codebook.planes(following[rows]).T.copy(), np.empty(LANES, np.uint16)
            partition_games(self._listing, self._job(rows, stop), pegs, by_tally, weights, values, sizes)

        guesses, ids = (np.column_stack([turns, following]) for turns in (self._guesses, self._ids))
        fill_rows(sizes, fill, guesses, ids, self._work + len(self._listing.codes) // 4, self._workers)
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
    keys = np.zeros(len(codes), np.int64)  # where the multisets say nothing, one stands for them all
    if sums.shared_weights.any():
        keys = multiset_keys(planes, spec.colours)
    order = keys.argsort()
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    planes = planes.take(order, axis=1)
    examples = planes[:, starts[:-1]]
    counts = np.stack([(examples == colour).sum(0, np.uint8) for colour in range(spec.colours)])
    nothing = np.zeros(spec.colours, np.uint8)
    planes, counts = (by_block(padded_to_blocks(rows)) for rows in (planes, counts))
    return Listing(codes[order], planes, starts, counts, nothing, sums)
