"""Work on the least total of a board that is too large for one sitting, and extend its results file.

Drafts give each opener a tree. Then the openers' lower bounds are raised a step at a time, the cheapest step
first, until each reaches the best total. A checkpoint keeps the work. The results file is only written to:
the search takes nothing from it.

A step costs about as much as proving its bound afresh. So what is left of an opener is estimated as one step
to the best total, from a line through the logarithms of its last three times. That is rough: on 5x8 it was
1.4 to 12 times too high.
"""

import argparse
import json
import math
import time
import uuid
from contextlib import suppress
from pathlib import Path

import numpy as np
from measure import heading, row

import mastermind_fast as mm
from mastermind_fast.formats.files import writing
from mastermind_fast.game import spec_of
from mastermind_fast.model.problem import set_problem
from mastermind_fast.model.rules import AVERAGE
from mastermind_fast.runtime.checkpoint import Checkpoint
from mastermind_fast.runtime.pool import OutOfTime
from mastermind_fast.runtime.stop import Stop
from mastermind_fast.search.exact import memory, tasks
from mastermind_fast.search.exact.bounding.floors import UNCAPPED
from mastermind_fast.search.exact.branching import DROPPED_BEYOND
from mastermind_fast.search.exact.optimiser import FULL_WIDTH_UP_TO, Optimiser
from mastermind_fast.search.exact.terms import Terms

ROOT = Path(__file__).parent.parent
STEP = 0.0025
SLACKS = [step * STEP for step in range(12, -1, -1)]  # how far each step's bound lies below the opener's tree


class Opener:
    """The search for the best tree that starts with one guess."""

    def __init__(self, game: mm.Game, guess: str, token: str, saved: Checkpoint, workers: int) -> None:
        problem, root = set_problem(spec_of(game), opening=[guess])
        self.terms = Terms(
            problem, AVERAGE, UNCAPPED, 4 << 30, token, levels=32, full_width_up_to=FULL_WIDTH_UP_TO
        )
        self.search = Optimiser(self.terms, root, saved, lambda _: None, workers, None)
        self.game, self.guess, self.last_seconds = game, guess, 0.0

    @property
    def found(self) -> int:
        return self.search.findings.bounds()[0]

    @property
    def bound(self) -> int:
        return self.search.findings.bounds()[1]

    def next_bound(self, best: int) -> int:
        return min(
            best, *(step for slack in SLACKS if (step := round(self.found * (1 - slack))) > self.bound)
        )

    def last_bound(self, best: int) -> int:
        """A little slack is not worth having: a better tree would use it up, and all would be done again."""
        return self.found if self.found * (1 - STEP) < best else best

    def raise_bound(self, bound: int, seconds: float, path: Path) -> None:
        """A step that is cut short counts as time spent, but says nothing of what a step costs."""
        start, self.last_seconds = time.process_time(), 0.0
        try:
            self.search.refute(bound, seconds)
            self.last_seconds = time.process_time() - start
        finally:
            self.extend(path, time.process_time() - start)

    def extend(self, path: Path, seconds: float = 0) -> None:
        """Keep the better of what the file has and what is known now. A better tree goes beside it."""
        results, tree = json.loads(path.read_text()) if path.exists() else {}, path.with_suffix(".txt")
        if not tree.exists() or self.found < mm.load(tree, self.game).total:
            mm.Strategy(self.search.findings.best(), self.game).save(tree)
        known = results.setdefault(self.guess, {"found": self.found, "seconds": 0, "steps": []})
        known.update(found=min(known["found"], self.found), seconds=round(known["seconds"] + seconds, 2))
        if self.bound > max((step[0] for step in known["steps"]), default=0):
            known["steps"].append([self.bound, round(self.last_seconds, 2)])
        lines = (f" {json.dumps(guess)}: {json.dumps(known)}" for guess, known in sorted(results.items()))
        with writing(path) as stream:
            stream.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())


def openers_of(game: mm.Game) -> list[str]:
    """One of each class."""
    problem, root = set_problem(spec_of(game))
    moves = tasks.list_moves(tasks.ListTask(Terms(problem, AVERAGE), root), Stop())
    return sorted(game.decode(moves.guesses))


def work(game: mm.Game, path: Path, saved: Checkpoint, given: argparse.Namespace) -> None:
    token = uuid.uuid4().hex
    openers = [Opener(game, guess, token, saved, given.workers) for guess in openers_of(game)]

    def best() -> int:
        return min(opener.found for opener in openers)

    memory.shared_cache(openers[0].terms)  # so that it lasts as long as this thread
    for opener in openers:
        opener.search.run(2, math.inf)
    for opener in openers:
        if opener.found < best() * DROPPED_BEYOND:
            opener.search.run(given.width, math.inf)
        opener.extend(path)
    deadline = time.monotonic() + given.minutes * 60
    with suppress(OutOfTime):
        while waiting := [opener for opener in openers if opener.bound < best()]:
            opener = min(waiting, key=lambda opener: (opener.guess not in given.finish, opener.last_seconds))
            bound = opener.last_bound(best()) if opener.guess in given.finish else opener.next_bound(best())
            opener.raise_bound(bound, deadline - time.monotonic(), path)


def seconds_left(steps: list[list[float]], best: int) -> float:
    """It is nan until two steps have been timed. A bound that a draft or a checkpoint gave has no time."""
    if steps[-1][0] >= best:
        return 0
    if len(timed := [step for step in steps if step[1]]) < 2:
        return math.nan
    bounds, seconds = np.transpose(timed[-3:])
    return math.exp(np.polyfit(bounds - best, np.log(seconds), 1)[1])


def report(path: Path, slack: float) -> None:
    results = json.loads(path.read_text())
    best, all_left = min(known["found"] for known in results.values()), 0.0
    heading("opener", "best tree", "proven bound", "seconds", "estimate of the rest")
    for guess, known in results.items():
        steps = [step for step in known["steps"] if step[0] <= known["found"] * (1 - slack) + 1]
        left = seconds_left(steps, best)
        row(guess, known["found"], steps[-1][0], f"{known['seconds']:,.0f}", f"{left:,.0f}")
        all_left += left
    row("all", best, "", "", f"{all_left:,.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pegs", type=int)
    parser.add_argument("colours", type=int)
    parser.add_argument("--minutes", type=float, default=0, help="after the drafts; with 0, only print")
    parser.add_argument("--width", type=int, default=32, help="of the drafts for the best openers")
    parser.add_argument("--finish", nargs="+", default=[], help="openers to settle first, each in one step")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument(
        "--folder", type=Path, default=ROOT / "docs", help="for the results and the best tree"
    )
    parser.add_argument(
        "--slack", type=float, default=0, help="percent; leave out the steps closer than that"
    )
    given = parser.parse_args()
    board, name = mm.Game(given.pegs, given.colours), f"{given.pegs}x{given.colours}"
    if given.finish and not given.minutes:
        parser.error("--finish needs --minutes")
    if given.finish and not set(given.finish) <= set(openers := openers_of(board)):
        parser.error(f"--finish takes some of {', '.join(openers)}")
    results = given.folder / f"{name}.json"
    if given.minutes:
        (ROOT / ".benchmarks").mkdir(exist_ok=True)
        with Checkpoint(ROOT / ".benchmarks" / f"long-proof-{name}.sqlite", name) as checkpoint:
            work(board, results, checkpoint, given)
    report(results, given.slack / 100)
