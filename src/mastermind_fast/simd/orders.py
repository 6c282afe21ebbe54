"""A game's symmetries, as the kernels take them."""

import itertools
from functools import cache

import numpy as np

from ..model.numbering import Codes
from ..model.spec import MAX_ORDERS, GameSpec
from .arrays import Bytes, CodeList, Ints
from .symmetry import Symmetries, lower_twins
from .tables import tables_of


def symmetries_of(spec: GameSpec, of_secrets: bool, orders: Bytes | None = None) -> Symmetries:
    """With space for one thread to work in."""
    orders = fewest_moved(spec.pegs, spec.symmetry.fixed_places) if orders is None else orders
    renamings = np.empty((len(orders), spec.colours), np.uint8)
    colours, repeats = (spec.symmetry.movable_colours, spec.swappable_colours), spec.definition.codes_repeat
    return Symmetries(orders, *colours, repeats, of_secrets, orders.copy(), renamings, orders[0].copy())


def lowest_twins(spec: GameSpec, symmetries: Symmetries, path: Ints, members: CodeList) -> Codes:
    """For each code, a code no higher that splits the candidates alike and is one just when it is."""
    planes = spec.codebook.listing.copy()
    lower_twins(tables_of(spec), symmetries, path, members, planes)
    twins = spec.codebook.numbering.numbers(planes)
    while (twins[twins] != twins).any():
        twins = twins[twins]
    return twins


def sorting_orders(spec: GameSpec) -> Bytes:
    """Swaps, which gather a code's colours into runs, and reversals of a stretch, which sort the runs."""
    same = list(range(spec.pegs))
    orders = [same]
    for low, high in itertools.combinations(same[spec.symmetry.fixed_places :], 2):
        between = same[low + 1 : high]
        orders += [
            [*same[:low], high, *middle, low, *same[high + 1 :]] for middle in (between, between[::-1])
        ]
    return np.array(orders, np.uint8)


@cache
def fewest_moved(places: int, fixed: int) -> Bytes:
    """Permutations of all but the first `fixed` places: those that move the fewest, up to MAX_ORDERS."""
    found = (
        [dict(zip(moved, images, strict=True)).get(place, place) for place in range(places)]
        for count in range(places + 1)
        for moved in itertools.combinations(range(fixed, places), count)
        for images in itertools.permutations(moved)
        if all(map(int.__ne__, moved, images))
    )
    return np.array(list(itertools.islice(found, MAX_ORDERS)), np.uint8)
