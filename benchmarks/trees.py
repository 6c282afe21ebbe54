"""Searches and whole trees: python benchmarks/trees.py [--beside DIR] [JOB...]

Each run has a process of its own, on all cores. A time includes building the game's tables, but no compiling.
Another checkout of this project takes turns with this one, and must give the same total, and a rule the same
tree.
"""

import argparse
import statistics
import time
from pathlib import Path

from measure import expect, heading, importing, process, row

ROUNDS = 5
ROUNDS_SECONDS = 70  # no round starts after this long
OPTIMAL = [(3, 12), (4, 6), (4, 7), (4, 8), (4, 9), (5, 5), (5, 6), (6, 4), (7, 3)]
MINIMAX = {(4, 10): "1234", (5, 8): "11223", (6, 6): "111234", (6, 8): "112234"}
MINIMAX |= {(7, 7): "1122334", (8, 6): "11122334"}
JOBS = {
    **{f"optimal-{pegs}x{colours}": f"mm.optimal(mm.Game({pegs}, {colours}))" for pegs, colours in OPTIMAL},
    "optimal-bulls": "mm.optimal(mm.Game.bulls_and_cows())",
    **{
        f"minimax-{pegs}x{colours}": f"mm.solve(mm.Game({pegs}, {colours}), opening=[{opener!r}])"
        for (pegs, colours), opener in MINIMAX.items()
    },
}
OPTIMA = [10076, 5625, 11228, 20471, 34666, 13496, 36721, 17281, 8715, 26274]
TOTALS = dict(zip(JOBS, [*OPTIMA, 58103, 183775, 248146, 1595582, 5124234, 10658126], strict=True))
PROGRAM = """
import time, zlib, mastermind_fast as mm
import measure  # so that the warm-up reaches the kernels
for game in mm.Game(3, 3), mm.Game(5, 5):
    mm.{call}(game, history=[('1' * game.pegs, (0, 0))])
start = time.perf_counter()
found = {job}
seconds = time.perf_counter() - start
tree = 0 if found.proven else zlib.crc32(found.play_many(range(len(found.game)))[0].astype("i8").tobytes())
print(seconds, found.total, tree)
"""


def run(job: str, checkout: Path) -> tuple[float, list[str], int]:
    program = PROGRAM.format(call=job[3 : job.index("(")], job=job)
    output, _, peak = process(["-c", program], env=importing(checkout), cwd=Path(__file__).parent)
    seconds, *answer = output.split()
    return float(seconds), answer, peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="DIR")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}")
    given = parser.parse_args()
    checkouts = [one.resolve() for one in (Path(__file__).parent.parent, given.beside) if one]
    if not (checkouts[-1] / "src" / "mastermind_fast").is_dir() or not {*given.jobs} <= {*JOBS}:
        parser.error("name a checkout of this project, and only jobs that --help lists")
    heading("work", "total", "seconds", "peak MB", *(["the other's", "ratio"] if given.beside else []))
    for name in given.jobs or JOBS:
        rounds, end = [], time.perf_counter() + ROUNDS_SECONDS
        while len(rounds) < ROUNDS and time.perf_counter() < end:
            times, answers, peaks = zip(*(run(JOBS[name], checkout) for checkout in checkouts), strict=True)
            expect(answers[0], answers[-1])
            expect(int(answers[0][0]), TOTALS[name])
            rounds.append(times)
        ours, *theirs = map(statistics.median, zip(*rounds, strict=True))
        beside = [f"{theirs[0]:.3g}", f"{theirs[0] / ours:.2f}"] if theirs else []
        row(name, TOTALS[name], f"{ours:.3g}", peaks[0], *beside)
