"""Permutations, and the guesses that they map to each other."""

from typing import NamedTuple

import numpy as np

from .positions import Int, ScoredGame, compiled, inlined
from .reading import Array


class Twins(NamedTuple):
    colours: int
    numbers: Array  # on a board: the code whose pegs are these digits in base `colours`
    # The rest is one thread's working space.
    weights: Array  # by code; 0 between uses
    reached: Array
    stack: Array


@inlined
def image(codes: Array, twins: Twins, permutation: Array, code: int) -> Int:
    """A permutation lists the place that each peg is taken from, and then the new name of each colour."""
    pegs, digits = codes.shape[1], 0
    for place in range(pegs):
        digits = digits * twins.colours + permutation[pegs + codes[code, permutation[place]]]
    return np.int64(twins.numbers[digits])


@compiled
def keeps(game: ScoredGame, permutation: Array, members: Array, twins: Twins) -> bool:
    """Whether a permutation of the codes maps each candidate to one of the same weight."""
    kept = 0
    for member in members:
        twins.weights[game.secrets[member]] = game.weights[member]
    for member in members:
        kept += (
            twins.weights[image(game.codes, twins, permutation, game.secrets[member])] == game.weights[member]
        )
    for member in members:
        twins.weights[game.secrets[member]] = 0
    return kept == len(members)


@compiled
def list_lowest(codes: Array, permutations: Array, is_open: Array, guesses: Array, twins: Twins) -> Int:
    """List the open guesses, but just the lowest of those that are twins. Return how many."""
    reached, stack, count = twins.reached, twins.stack, 0
    reached[:] = False
    for guess in range(len(reached)):
        if is_open[guess] and not reached[guess]:
            guesses[count], count = guess, count + 1
            reached[guess], stack[0], height = True, guess, 1
            while height:
                code, height = stack[height - 1], height - 1
                for permutation in permutations:
                    twin = image(codes, twins, permutation, code)
                    if not reached[twin]:
                        reached[twin], stack[height], height = True, twin, height + 1
    return count
