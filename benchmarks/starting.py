"""Whole processes from start to exit, as multiples of an import that no program could do without.

The times are processor time, the least of some rounds, in which the jobs take turns.
"""

import argparse
import compileall
import math
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from measure import expect, heading, importing, process, row

TOTALS = {
    "first": 7471,
    "minimax": 5801,
    "most-parts": 5668,
    "expected-size": 5696,
    "entropy": 5722,
    "expected-guesses": 5719,
    "random": 5991,
}
LONG = 3  # seconds; a job that takes longer has compiled, and is run only once


class Job(NamedTuple):
    name: str
    arguments: list[object]
    shows: str
    target: int = 0


def call(name: str, expression: str, shows: object, target: int) -> Job:
    return Job(name, ["-c", f"import mastermind_fast as mm; print({expression})"], str(shows), target)


def command(name: str, words: list[object], shows: str, target: int) -> Job:
    return Job(name, ["-m", "mastermind_fast", *words], shows, target)


def small_jobs(answers: Path | None, guesses: Path | None) -> list[Job]:
    jobs = [
        call(f"`solve` of the classic board, {rule}", f"mm.solve(mm.Game(), {rule!r}).total", total, 4)
        for rule, total in TOTALS.items()
    ]
    grading = "[round(move.gained_bits, 2) for move in mm.grade(mm.Game(), ['3632'], [['1122', '3632']])[0]]"
    bulls = ["assist", "--game", "bulls-and-cows", "0123:0A1B"]
    jobs += [
        call("`grade` of a game", grading, [2.34, 8.0], 4),
        command("`mastermind solve`", ["solve"], "5801", 5),
        call("`suggest`, first guess of Bulls and Cows", "mm.suggest(mm.Game.bulls_and_cows())", "0123", 5),
        command("`mastermind assist`, second guess of Bulls and Cows", bulls, "1456", 5),
    ]
    if answers and guesses:
        wordle = ["--words", answers.resolve(), "--guesses", guesses.resolve(), "--scoring", "wordle"]
        hint = ["assist", *wordle, "--rule", "expected-guesses"]
        day = ["--secret", "crane", "slate", "grace", "crane"]
        jobs += [
            command("`mastermind assist`, first guess of Wordle", hint, "soare", 8),
            command("the same, second guess", [*hint, "soare:-----"], "clint", 8),
            command("`mastermind review` of a game of Wordle", ["review", *wordle, *day], "soare", 15),
        ]
    return jobs


def seconds(job: Job, checkout: Path, cache: str | None) -> float:
    """With no `cache`, the job gets an empty one."""
    with tempfile.TemporaryDirectory() as empty:
        # The idle threads of numpy's linear algebra spin, which would flatter every multiple.
        settings = {"NUMBA_CACHE_DIR": cache or empty, "OPENBLAS_NUM_THREADS": "1"}
        quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        output, *_ = process(job.arguments, env=importing(checkout) | settings, cwd=empty, **quiet)
        expect(job.shows if job.shows in output else output, job.shows)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def compare(module: str, jobs: list[Job], checkouts: list[Path], rounds: int, cache: str | None) -> None:
    heading("work" + (", full cache" if cache else ", empty cache"), "target", *map(str, checkouts))
    base, unit = Job(f"`import {module}`", ["-c", f"import {module}"], ""), math.inf
    least = [[math.inf] * len(checkouts) for _ in jobs]
    for _ in range(rounds):
        unit = min(unit, *(seconds(base, checkouts[0], cache) for _ in range(2)))
        for job, times in zip(jobs, least, strict=True):
            for index, checkout in enumerate(checkouts):
                if cache or not LONG < times[index] < math.inf:
                    own = cache and str(Path(cache, str(index)))
                    times[index] = min(times[index], seconds(job, checkout, own))
    row(base.name, "", *[f"{unit:.3f} s"] * len(checkouts))
    for job, times in zip(jobs, least, strict=True):
        row(job.name, f"{job.target}×", *(f"{time:.3f} s, {time / unit:.1f}×" for time in times))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=Path, metavar="FILE", help="Wordle's 2,315 answers")
    parser.add_argument("--guesses", type=Path, metavar="FILE", help="its 12,972 guesses")
    parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout, to run side by side")
    parser.add_argument("--rounds", type=int, default=5, metavar="N")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the work with this in its name")
    given = parser.parse_args()
    if bool(given.answers) != bool(given.guesses):
        parser.error("--answers and --guesses go together")
    trees = [tree.resolve() for tree in (Path(__file__).parent.parent, given.beside) if tree]
    for tree in trees:
        compileall.compile_dir(tree / "src", quiet=1)  # as an install does
    if small := [job for job in small_jobs(given.answers, given.guesses) if given.only in job.name]:
        compare("numpy", small, trees, given.rounds, None)
    large = call("`solve` of 5x8", "mm.solve(mm.Game(5, 8)).total", 183966, 2)
    if given.only in large.name:
        with tempfile.TemporaryDirectory() as folder:
            compare("numba", [large], trees, given.rounds + 1, folder)  # the first round fills the cache
