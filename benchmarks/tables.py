"""Games from a table beside the built-in scorings, and the cost of large tables.

All times are processor time, on one thread, with nothing left to compile. A table and its built-in twin
take turns, each from a game that has built nothing yet, and the least of some rounds counts. Making the table
is timed apart. Each size of a random table has a process of its own, so that the peak of memory is its own.
"""

import argparse
import pickle
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from measure import expect, heading, process, row

import mastermind_fast as mm
from mastermind_fast.model.spec import make_spec
from mastermind_fast.simd.tables import build_tables

T = TypeVar("T")
LABELS = 50  # of a random table


def on_processor(job: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def as_table(game: mm.Game) -> mm.Game:
    cells = game.score_many(np.arange(len(game))[:, None], game.secrets)
    names, secrets = game.decode(range(len(game))), game.decode(game.secrets)
    table, seconds = on_processor(lambda: mm.Game.from_table(cells, names, secrets=secrets))
    row(f"making {table!r}", "", "", f"{seconds:.3f}", "")
    return table


def beside(name: str, games: list[mm.Game], job: Callable[[mm.Game], mm.Strategy], rounds: int) -> int:
    totals, least = set(), [np.inf, np.inf]
    for _ in range(1 + rounds):  # the first may compile
        for side, game in enumerate(games):
            make_spec.cache_clear()
            build_tables.cache_clear()
            fresh = pickle.loads(pickle.dumps(game))
            strategy, seconds = on_processor(lambda: job(fresh))  # noqa: B023
            totals.add(strategy.total)
            least[side] = min(least[side], seconds)
    expect(len(totals), 1)
    row(name, *totals, f"{least[0]:.3f}", f"{least[1]:.3f}", f"{least[1] / least[0]:.2f}")
    return totals.pop()


def random_table(size: int) -> None:
    """The array that is given takes a byte a cell too, and stays alive."""
    generator, names = np.random.default_rng(0), list(map(str, range(size)))
    mm.solve(mm.Game.from_table(generator.integers(LABELS, size=(99, 99)), names[:99]), workers=1)
    cells = generator.integers(LABELS, size=(size, size), dtype=np.uint8)
    game, making = on_processor(lambda: mm.Game.from_table(cells, names))
    strategy, solving = on_processor(lambda: mm.solve(game, workers=1))
    expect(sum(strategy.distribution), size)
    print(f"{making:.2f} {solving:.2f}")


def main(wordle: list[Path] | None, sizes: list[int], rounds: int, prove: bool) -> None:
    heading("job", "total", "built in, s", "table, s", "ratio")
    games = [mm.Game(), as_table(mm.Game())]
    expect(beside("4x6, minimax", games, lambda game: mm.solve(game, workers=1), rounds), 5801)
    name = "4x6, optimal after 1123"
    expect(beside(name, games, lambda game: mm.optimal(game, opening=["1123"], workers=1), rounds), 5625)
    if prove:
        expect(beside("4x6, optimal", games, lambda game: mm.optimal(game, workers=1), 0), 5625)
    if wordle:
        answers, guesses = (path.read_text().split() for path in wordle)
        games = [words := mm.Game.from_words(answers, guesses=guesses, scoring="wordle"), as_table(words)]
        for rule in "minimax", "entropy", "most-parts":
            beside(f"Wordle, {rule}", games, lambda game: mm.solve(game, rule, workers=1), rounds)  # noqa: B023
        name = "Wordle, optimal after salet"
        beside(name, games, lambda game: mm.optimal(game, opening=["salet"], workers=1), rounds)
    heading("names", "making, s", "minimax, s", "peak, MB")
    for size in sizes:
        output, _, peak = process([__file__, "--only", size])
        row(f"{size:,}", *output.split(), peak)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordle", type=Path, nargs=2, metavar=("ANSWERS", "GUESSES"))
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 2_000, 20_000], metavar="NAMES")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--prove", action="store_true", help="search all 1,296 openers too, for minutes")
    parser.add_argument("--only", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.only:
        random_table(arguments.only)
    else:
        main(arguments.wordle, arguments.sizes, arguments.rounds, arguments.prove)
