"""The main calls under every scoring: python benchmarks/cliffs.py [--weights] [--beside DIR] [CALL...]

Each cell has a process of its own, on all cores. A time includes the game's tables, but no compiling.
Another checkout of this project takes turns with this one, and must give the same results.
"""

import argparse
import random
import zlib
from pathlib import Path

import numpy as np
from measure import expect, heading, importing, process, row, timed

import mastermind_fast as mm

SCORINGS = "black-white", "black", "total", "by-place"


def board(pegs, colours, **rules):
    return lambda scoring: mm.Game(pegs, colours, scoring=scoring, **rules)


def words(length, count):
    rng = random.Random(0)
    listed = sorted({"".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=length)) for _ in range(count)})
    return lambda scoring: mm.Game.from_words(listed, scoring=scoring)


def weighted(game):
    """Weights that leave no symmetry, and few secrets of one weight."""
    return game.with_weights(np.random.default_rng(0).integers(1, 1000, len(game.secrets)))


def batch(game, games):
    rng = np.random.default_rng(0)
    guesses = rng.integers(len(game), size=(games, 3))
    return guesses, game.score_many(guesses, rng.integers(len(game), size=(games, 1)))


def solve(game, rule="minimax"):
    strategy = mm.solve(game, rule)
    return lambda: strategy.guess_counts()


def lazily(result):
    return lambda: result


def review(game):
    guess = game.decode(game.colours + 1)
    move = mm.review(game, [(guess, game.score(guess, game.decode(len(game) // 2)))])[0]
    return lazily([move.expected_bits, move.exact and move.guesses_lost, move.exact])


def rank(game):
    guess = game.decode(len(game) // 3)
    ranking = mm.rank_guesses(game, [(guess, game.score(guess, game.decode(len(game) // 2)))])
    return lazily(game.encode([one.guess for one in ranking]))


def puzzles(game):
    made = mm.puzzles(game, 100, seed=0)
    return lambda: game.encode([guess for puzzle in made for guess, _ in puzzle.clues])


def guesses(game):
    return lazily(mm.best_guesses(game, *batch(game, 1000 if game.pegs == 5 and len(game) > 4096 else 10)))


def counts(game):
    return lazily(game.count_candidates(*batch(game, 1000)))


# A call gives a function for its result, so that no time goes to fetching that. The sizes lie on both sides
# of the limits at which the code changes its way: 2,048 codes for a matrix, and 2²² for a list of secrets.
CALLS = {
    "solve-4x6": (solve, board(4, 6)),
    "solve-4x7": (solve, board(4, 7)),
    "solve-6x6": (solve, board(6, 6)),
    "solve-7x7-no-repeats": (solve, board(7, 7, repeats=False)),
    "solve-5x9-no-repeats": (solve, board(5, 9, repeats=False)),
    "solve-words-5": (lambda game: solve(game, "entropy"), words(5, 10_000)),
    "solve-words-10": (lambda game: solve(game, "entropy"), words(10, 10_000)),
    "best_guesses-5x8": (guesses, board(5, 8)),
    "rank_guesses-5x8": (rank, board(5, 8)),
    "review-4x6": (review, board(4, 6)),
    "puzzles-5x8": (puzzles, board(5, 8)),
    "count-6x10": (counts, board(6, 10)),
    "count-7x10": (counts, board(7, 10)),
}


def measure(name, scoring, weights):
    call, make = CALLS[name]
    weigh = weighted if weights else lambda game: game
    for pegs, colours in (3, 3), (make(scoring).pegs, 2), (3, 13):  # to load the kernels of each way
        if call is not review or colours == 3:
            call(weigh(mm.Game(pegs, colours, scoring=scoring)))
    if call in (counts, puzzles, guesses, rank):
        call(weigh(mm.Game(4, 11, scoring=scoring)))
    game = weigh(make(scoring))
    result, seconds = timed(lambda: call(game))
    print(seconds, zlib.crc32(np.array(result(), np.float64).tobytes()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="DIR")
    parser.add_argument("--scoring", action="append", choices=SCORINGS)
    parser.add_argument("--weights", action="store_true", help="give each secret a random weight")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    parser.add_argument("calls", nargs="*", metavar="CALL", help=f"any of {', '.join(CALLS)}")
    given = parser.parse_args()
    if given.measure:
        raise SystemExit(measure(*given.measure, given.weights))
    checkouts = [Path(__file__).parent.parent, *filter(None, [given.beside])]
    heading("call, seconds", *(given.scoring or SCORINGS))
    listable = [name for name in CALLS if not name.startswith("count")]  # counting ignores weights
    for name in given.calls or (listable if given.weights else CALLS):
        cells = []
        for scoring in given.scoring or SCORINGS:
            cell = [__file__, "--measure", name, scoring, *["--weights"] * given.weights]
            runs = (process(cell, env=importing(one)) for one in checkouts)
            times, results = zip(*(output.split() for output, _, _ in runs), strict=True)
            expect(results[0], results[-1])
            ours, *theirs = map(float, times)
            cells.append(f"{ours:.3g}" + "".join(f" ({other:.3g}, {other / ours:.1f}x)" for other in theirs))
        row(name, *cells)
