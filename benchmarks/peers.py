"""Time this library beside other solvers, in one run, and print the ratios.

--mikemag names a build of the CPU solver of github.com/mikemag/Mastermind, in the folder that has its JSON
files. A build plays one board by one rule, so repeat the option. --mmstrat names the program of that name
from github.com/7ntO/mastermind-strategy. --wordle names the program of github.com/alex1770/wordle, in the
folder that has its word lists.
"""

import argparse
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import expect, heading, row, steady, timed

import mastermind_fast as mm

MOST_ROUNDS = 9
ROUNDS_SECONDS = 10  # no round starts after this long
MIKEMAG_RULES = {"Knuth": "minimax", "Most Parts": "most-parts", "Expected Size": "expected-size"}
MMSTRAT_JOBS = [
    ("p5c8r", "parts", partial(mm.solve, mm.Game(5, 8), "most-parts")),
    ("p5c8r", "minavg", partial(mm.solve, mm.Game(5, 8), "expected-size")),
    ("p4c6r", "optimal", partial(mm.optimal, mm.Game())),
    ("p5c5r", "optimal", partial(mm.optimal, mm.Game(5, 5))),
    ("p4c7r", "optimal", partial(mm.optimal, mm.Game(4, 7))),
    ("p4c9n", "optimal", partial(mm.optimal, mm.Game.bulls_and_cows(symbols="123456789"))),
    ("p4c10n", "optimal", partial(mm.optimal, mm.Game.bulls_and_cows())),
]
WORDLE_LISTS = {"-a": "wordlist_orig_all", "-h": "wordlist_orig_hidden"}
WORDLE_JOBS = [("salet", False), ("raise", False), ("crane", False), ("salet", True)]
WORDLE_OPTIMUM = 7920
SAMPLED_OPENERS = 40


def run(program: Path, *arguments: str) -> str:
    return subprocess.check_output([program.absolute(), *arguments], cwd=program.parent, text=True)


def find(pattern: str, text: str) -> tuple[str, ...]:
    if not (match := re.search(pattern, text)):
        raise SystemExit(f"the peer's output has nothing like {pattern!r}")
    return match.groups()


def compare(
    work: str, peer: str, theirs: Callable[[], list[float]], job: partial[mm.Strategy]
) -> mm.Strategy:
    """The peer and we take turns, so that both meet the same drift. Each time is the median of the rounds."""
    rounds, end = [], time.perf_counter() + ROUNDS_SECONDS
    while len(rounds) < MOST_ROUNDS and time.perf_counter() < end:
        times = theirs()
        strategy, both = steady(partial(job, workers=1), partial(job, workers=2), seconds=1)
        rounds.append([*times, *both])
    *their, one, two = map(statistics.median, zip(*rounds, strict=True))
    sides = (" / ".join(f"{seconds:.3g}" for seconds in side) for side in (their, (one, two)))
    ratios = f"{their[0] / one:.1f}", f"{min(their) / min(one, two):.1f}", f"{one / two:.2f}"
    row(work, peer, *sides, *ratios)
    return strategy


def against_mikemag(program: Path) -> None:
    """Its own clock is used, which leaves out its start."""
    output = run(program)
    pegs, colours, name = find(r"all (\d+) pin (\d+) color games using algorithm '(.+?)'", output)
    opening, rule = find(r"Initial guess: (\w+)", output), MIKEMAG_RULES[name]
    strategy = compare(
        f"{rule}, {pegs}x{colours}, {opening[0]}",
        "mikemag",
        lambda: [float(find(r"Elapsed time ([\d.]+)s", run(program))[0])],
        partial(mm.solve, mm.Game(int(pegs), int(colours)), rule, opening=opening),
    )
    if rule != "expected-size":  # it sums that in float32, and so breaks ties otherwise
        expect(f"{strategy.average:.4f}", find(r"Average number of turns was ([\d.]+)", output)[0])


def against_mmstrat(program: Path, board: str, method: str, job: partial[mm.Strategy]) -> None:
    totals = set()

    def seconds(threads: int) -> float:
        output, taken = timed(lambda: run(program, *f"-r {board} -s {method} -q -S -mt {threads}".split()))
        totals.add(int(output.split(":")[0]))
        return taken

    name = f"{'optimal' if method == 'optimal' else job.args[1]}, {board}"
    strategy = compare(name, "mmstrat", lambda: [seconds(1), seconds(2)], job)
    expect({strategy.total}, totals)


def against_wordle(program: Path) -> None:
    """It stops at six guesses unless told otherwise, which binds only in hard mode."""
    guesses, answers = ((program.parent / name).read_text().split() for name in WORDLE_LISTS.values())
    game = mm.Game.from_words(answers, guesses=guesses, scoring="by-place")
    outputs = []

    def seconds(*arguments: str) -> list[float]:
        lists = [word for pair in WORDLE_LISTS.items() for word in pair]
        output, taken = timed(lambda: run(program, *lists, *arguments))
        outputs.append(output)
        return [taken]

    for opener, hard in WORDLE_JOBS:
        strategy = compare(
            f"optimal, Wordle{', hard mode' * hard}, {opener}",
            "alex1770",
            partial(seconds, "-w", opener, *["-H"] * hard),
            partial(mm.optimal, game, opening=[opener], hard=hard, max_guesses=6 if hard else None),
        )
        expect(str(strategy.total), find(r"Best first guess score = (\d+)", outputs[-1])[0])
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "openers")
        sample.write_text("".join(f"{word}\n" for word in random.Random(0).sample(guesses, SAMPLED_OPENERS)))
        theirs = seconds(f"-b{WORDLE_OPTIMUM}", "-t", str(sample))[0] * len(game) / SAMPLED_OPENERS
    best, ours = timed(lambda: mm.optimal(game, workers=2))
    expect((best.total, best.proven), (WORDLE_OPTIMUM, True))
    row(
        "optimal, Wordle",
        "alex1770",
        f"{theirs:.0f}, scaled",
        f"- / {ours:.3g}",
        "",
        f"{theirs / ours:.0f}",
        "",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mikemag", type=Path, action="append", default=[], metavar="PROGRAM")
    parser.add_argument("--mmstrat", type=Path, metavar="PROGRAM")
    parser.add_argument("--wordle", type=Path, metavar="PROGRAM")
    given = parser.parse_args()
    programs = [*given.mikemag, *filter(None, [given.mmstrat, given.wordle])]
    if not programs or not all(map(Path.is_file, programs)):
        parser.error("name at least one peer, each by the path of its program")
    heading("work", "peer", "peer, s", "ours, s", "ratio, 1 thread", "ratio, best", "our 2 threads")
    for path in given.mikemag:
        against_mikemag(path)
    for task in MMSTRAT_JOBS if given.mmstrat else []:
        against_mmstrat(given.mmstrat, *task)
    if given.wordle:
        against_wordle(given.wordle)
