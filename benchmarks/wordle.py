"""The assistant on `Game.wordle()`, against real answers that a scorer of this script's own judges.

It also times the first use and a later hint, as whole processes, in processor time.
"""

import argparse
import os
import resource
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from measure import heading, process, row

import mastermind_fast as mm


def colours(guess: str, answer: str) -> str:
    unmatched = [wanted for played, wanted in zip(guess, answer, strict=True) if played != wanted]
    marks = ""
    for played, wanted in zip(guess, answer, strict=True):
        marks += "G" if played == wanted else "Y" if played in unmatched else "-"
        if marks[-1] == "Y":
            unmatched.remove(played)
    return marks


def play(helper: mm.Assistant, answers: list[str], games: dict[str, list[str]]) -> None:
    """Put the guesses of each answer that is found in `games`. Games that begin alike are played together."""
    guess, parts = helper.suggest(), defaultdict(list)
    for answer in answers:
        parts[colours(guess, answer)].append(answer)
    for marks, part in parts.items():
        try:
            helper.tell(guess, marks)
        except mm.ContradictionError:
            continue
        if helper.solved:
            games[part[0]] = [played for played, _ in helper.history]
        else:
            play(helper, part, games)
        helper.undo()


def quality(lists: list[Path], accepted: set[str]) -> None:
    heading("answers", "mode", "found", "mean guesses", "worst", "won within six", "meet a refused word")
    lost = set()
    for answers in (path.read_text("utf-8").split() for path in lists):
        for mode in ("normal", "hard"):
            games: dict[str, list[str]] = {}
            play(mm.Assistant(mm.Game.wordle(), hard=mode == "hard"), answers, games)
            lengths = list(map(len, games.values()))
            won = sum(length <= 6 for length in lengths) / len(answers)
            refused = sum(not accepted.issuperset(guesses) for guesses in games.values()) / len(games)
            counts = f"{len(answers):,}", mode, f"{len(games):,}"
            row(*counts, f"{sum(lengths) / len(games):.3f}", max(lengths), f"{won:.2%}", f"{refused:.2%}")
            lost |= set(answers) - games.keys()
    print("\nNever found:", *sorted(lost) or ["none"])


def starting(rounds: int) -> None:
    hint = ["-m", "mastermind_fast", "assist", "--game", "wordle"]
    jobs = {
        "`import numpy`": ["-c", "import numpy"],
        "first hint": hint,
        "second hint": [*hint, "raise:-----"],
    }
    with tempfile.TemporaryDirectory() as empty:
        settings = {"XDG_CACHE_HOME": empty, "NUMBA_CACHE_DIR": empty, "OPENBLAS_NUM_THREADS": "1"}

        def seconds(arguments: list[str]) -> float:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            process(arguments, env=os.environ | settings, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

        first_use = seconds(hint)
        least = list(map(min, zip(*(map(seconds, jobs.values()) for _ in range(rounds)), strict=True)))
    heading("whole process", "seconds", "multiple")
    for name, time in [*zip(jobs, least, strict=True), ("first use", first_use)]:
        row(name, f"{time:.3f}", f"{time / least[0]:.1f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path, nargs="*", metavar="FILE", help="lists of real answers")
    parser.add_argument("--guesses", type=Path, metavar="FILE", help="the words that the real game accepts")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="of the timings; 0 for none")
    given = parser.parse_args()
    if bool(given.answers) != bool(given.guesses):
        parser.error("the answers and --guesses go together")
    if given.answers:
        quality(given.answers, set(given.guesses.read_text("utf-8").split()))
    if given.rounds:
        starting(given.rounds)
