"""The rule `sampled`: guesses and processor time, on secrets that it was not tuned on.

python benchmarks/any_board.py [boards] [growth] [plot] [--puzzle FILE]
"""

import argparse
import math
import re
import statistics
import time
from pathlib import Path
from unittest import mock

from measure import expect, heading, process, row

import mastermind_fast as mm
from mastermind_fast.search.sampling import effort, rule

SEED = 2718
# The last figure is the average to keep within. For the first two it is that of exact entropy over all
# secrets, as published at github.com/mikemag/Mastermind, and two standard errors are allowed.
BOARDS = [
    (6, 9, "black-white", 5_000, 6.2847),
    (7, 10, "black-white", 5_000, 7.1291),
    (8, 12, "black-white", 10_000, 8.38),
    (12, 16, "black-white", 1_000, 12.6),
    (20, 20, "black-white", 200, 21.8),
    (16, 10, "black", 200, 22.4),
]
MERELO = 8.548, 0.046  # on 8x12: the best runs in the history of github.com/JJ/algorithm-mastermind
EFFORTS = [1 / 64, 1 / 16, 1 / 4, 1, 4, 16]
PLOTTED_GAMES = 4_000
PROGRAM = """
import time, mastermind_fast as mm
mm.evaluate(mm.Game(8, 12), games=2)
start = time.process_time()
result = mm.evaluate(mm.Game(8, 12), games={}, seed={})
print(result.failures, result.average, result.error, time.process_time() - start)
"""


def played(game: mm.Game, games: int) -> tuple[mm.Evaluation, float]:
    """With the processor's milliseconds a game, over all threads."""
    start = time.process_time()
    result = mm.evaluate(game, "sampled", games, seed=SEED)
    expect(result.failures, 0)
    return result, 1000 * (time.process_time() - start) / games


def boards() -> None:
    heading("board", "games", "average", "to beat", "worst", "ms a game")
    for pegs, colours, scoring, games, rival in BOARDS:
        result, ms = played(mm.Game(pegs, colours, scoring=scoring), games)
        average = f"{result.average:.3f} ± {result.error:.3f}"
        row(f"{pegs}x{colours}, {scoring}", f"{games:,}", average, rival, result.worst, f"{ms:.3g}")
        expect(result.average <= rival + 2 * result.error, True)


def growth() -> None:
    heading("games of 8x12", "average", "processor seconds", "peak MB")
    for games in (10_000, 100_000):
        output, _, peak = process(["-c", PROGRAM.format(games, SEED + 1)])
        failures, average, error, seconds = map(float, output.split())
        expect(failures, 0)
        row(f"{games:,}", f"{average:.3f} ± {error:.3f}", f"{seconds:.0f}", peak)


def scaled(factor: float) -> mock._patch:
    """The rule with more or less work, shared between more draws and more guesses."""

    def effort_for(*position: object) -> effort.Effort:
        usual = effort.effort_for(*position)
        draws, steps = (int(count * math.sqrt(factor)) for count in (usual.draws, usual.steps))
        return effort.Effort(
            min(draws, effort.MAX_DRAWS),
            int(usual.backtracks * math.sqrt(factor)),
            steps,
            usual.limit,
            int(usual.pairs * factor),
        )

    return mock.patch.object(rule, "effort_for", effort_for)


def plot() -> None:
    from matplotlib.figure import Figure

    heading("work on 8x12", "average", "ms a game")
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes, points = figure.subplots(), []
    for factor in EFFORTS:
        with scaled(factor):
            result, ms = played(mm.Game(8, 12), PLOTTED_GAMES)
        name = "as it comes" if factor == 1 else f"{factor}x" if factor > 1 else f"1/{1 / factor:.0f}"
        row(name, f"{result.average:.3f} ± {result.error:.3f}", f"{ms:.3g}")
        points.append((ms, result.average, result.error))
        axes.annotate(name, (ms, result.average), xytext=(6, 5), textcoords="offset points", size=9)
    axes.errorbar(*zip(*points, strict=True), fmt="o-", capsize=3, label="sampled, by its amount of work")
    axes.axhspan(MERELO[0] - MERELO[1], MERELO[0] + MERELO[1], color="C1", alpha=0.15, linewidth=0)
    axes.axhline(MERELO[0], color="C1", label=f"Merelo's best runs, {MERELO[0]} (at any time)")
    axes.set(xscale="log", xlabel="processor time a game, ms", ylabel="average guesses")
    axes.set_title(f"8 pegs and 12 colours: {PLOTTED_GAMES:,} games a point, with standard errors")
    axes.set_xticks([2, 5, 10, 20, 50, 100], ["2", "5", "10", "20", "50", "100"])
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower left")
    figure.savefig(Path(__file__).parent.parent / "docs" / "sampled.png", dpi=100)


def puzzle(path: Path) -> None:
    """The clues of Project Euler 185, as its page has them: `5616185650518293 ;2 correct`."""
    clues = re.findall(r"(\d{16})\D+(\d)", path.read_text())
    game, times = mm.Game(16, symbols="0123456789", scoring="black"), []
    for seed in range(20):
        start = time.process_time()
        expect(mm.suggest(game, clues, consistent=True, seed=seed), "4640261571849533")
        times.append(time.process_time() - start)
    heading("Project Euler 185", "seed 0", "median of 20 seeds", "slowest")
    row("processor seconds", *(f"{one:.3f}" for one in (times[0], statistics.median(times), max(times))))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (boards, growth, plot)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default, all")
    parser.add_argument("--puzzle", type=Path, metavar="FILE", help="time Project Euler 185, from its clues")
    arguments = parser.parse_args()
    mm.evaluate(mm.Game(8, 12), games=2)  # so that nothing compiles while it is timed
    if arguments.puzzle:
        puzzle(arguments.puzzle)
    for name in arguments.parts or ([] if arguments.puzzle else parts):
        parts[name]()
