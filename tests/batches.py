"""Games played at random, for the tests of guessing and reviewing."""

import numpy as np


def random_games(game, count, turns, seed=0):
    rng = np.random.default_rng(seed)
    guesses = rng.integers(len(game), size=(count, turns))
    return guesses, game.score_many(guesses, rng.choice(game.secrets, (count, 1))).astype(np.int64)


def history_of(game, guesses, ids):
    return [
        (game.decode(guess), game.feedbacks[id_])
        for guess, id_ in zip(guesses, ids, strict=True)
        if guess >= 0
    ]


def keeps_hints(guess, history):
    """Hard mode's rule, from the marks as a player sees them."""
    for earlier, marks in history:
        found = [peg for peg, mark in zip(earlier, marks, strict=True) if mark != "-"]
        if any(mark == "G" and new != old for new, old, mark in zip(guess, earlier, marks, strict=True)):
            return False
        if any(guess.count(peg) < found.count(peg) for peg in found):
            return False
    return True
