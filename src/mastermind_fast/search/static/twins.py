"""The guesses that a symmetry makes alike, once some are chosen."""

from collections.abc import Sequence

import numpy as np

from ...model.numbering import Codes
from ...simd.tables import lowest_twins, symmetries_of
from .table import FeedbackTable


def twins_after(table: FeedbackTable, chosen: Sequence[int]) -> Codes:
    """A label for each guess. If one is in a separating set with `chosen`, so is each with its label."""
    spec, rules = table.spec, table.spec.definition
    is_whole = rules.repeats and rules.leading_zero and not (rules.words or spec.secrets_apart)
    if spec.scoring.counts_only_places and is_whole:
        return _by_place(table, chosen)
    if not spec.codebook.is_listable:
        return np.arange(table.guesses)
    symmetries, members = symmetries_of(spec, spec.secrets_keep_symmetry), table.secret_codes
    return lowest_twins(spec, symmetries, np.array(chosen, np.int32), members.astype(np.uint32))


def _by_place(table: FeedbackTable, chosen: Sequence[int]) -> Codes:
    """Where only blacks count, each place renames its colours on its own, and the places have no order.

    So all that matters of a place is which of the guesses agree there.
    """
    patterns: dict[tuple[int, ...], int] = {}
    planes = table.spec.codebook.numbering.listing()
    keys = np.empty(planes.shape[::-1], np.int64)
    for place, pegs in enumerate(planes):
        column = pegs[list(chosen)].tolist()
        pattern = tuple(map(column.index, column))
        firsts = [column.index(colour) if colour in column else -1 for colour in range(table.spec.colours)]
        keys[:, place] = np.take(
            [patterns.setdefault((*pattern, one), len(patterns)) for one in firsts], pegs
        )
    keys.sort(axis=1)
    return np.unique(keys.view(f"V{keys.strides[0]}").ravel(), return_inverse=True)[1]
