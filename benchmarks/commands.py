"""Whole commands from start to exit, and what a person waits for between turns."""

import argparse
import os
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from measure import expect, heading, process, row, steady, timed

import mastermind_fast as mm
from mastermind_fast.formats.inputs import read_words


def command(name: str, line: str, shows: str, folder: str) -> None:
    environment = {**os.environ, "NUMBA_CACHE_DIR": folder}
    arguments = ["-m", "mastermind_fast", *line.split()]
    output, seconds, peak = process(arguments, env=environment, cwd=folder, stderr=subprocess.DEVNULL)
    expect(shows in output, True)
    row(name, f"{seconds:.2f}", peak)


def commands(folder: str) -> None:
    heading("command", "seconds", "peak MB")
    command("first `solve` ever, with compilation", "solve", "5801", folder)
    command("later `solve`", "solve", "5801", folder)
    command("first `solve` of over 2,048 codes, with compilation", "solve -p 7 -c 3", "9126", folder)
    command("first `optimal`, with compilation", "optimal", "5625", folder)
    command("later `optimal`", "optimal", "5625", folder)
    command("`assist` on 6x9, second guess", "assist -p 6 -c 9 112234:11", "try", folder)
    block = "\n".join("".join(random.choices("123456", k=4)) for _ in range(10_000)) + "\n"
    for lines in (10**6, 10**7):
        with Path(folder, "secrets").open("w") as file:
            file.writelines(block for _ in range(lines // 10_000))
        command(f"`batch` of {lines:,} secrets", "batch secrets -o games.csv", "", folder)
        with Path(folder, "games.csv").open("rb") as games:
            expect(sum(1 for _ in games), lines + 1)


def slowest_turn(game: mm.Game, rule: str, games: int) -> float:
    """Of some random games, the first with no tables built."""
    times = []
    for secret in game.decode(random.sample(range(len(game)), games)):
        assistant, before = timed(partial(mm.Assistant, game, rule))
        while not assistant.solved:
            guess, seconds = timed(assistant.suggest)
            times.append(before + seconds)
            _, before = timed(partial(assistant.tell, guess, game.score(guess, secret)))
    return max(times)


def calls(folder: str, words: Path | None) -> None:
    heading("call", "seconds")
    mm.solve(mm.Game())
    mm.solve(mm.Game(7, 3))
    row("slowest suggestion in 10 games on 6x9, minimax", f"{slowest_turn(mm.Game(6, 9), 'minimax', 10):.2f}")
    row(
        "the same on 10 digits without repeats, first",
        f"{slowest_turn(mm.Game.bulls_and_cows(10), 'first', 10):.2f}",
    )
    strategy = mm.solve(mm.Game(6, 8), opening=["112234"])
    for name in ("tree.json", "tree.txt"):
        _, saving = timed(partial(strategy.save, Path(folder, name)))
        loaded, loading = timed(partial(mm.load, Path(folder, name)))
        expect(loaded.guess_counts().tolist() == strategy.guess_counts().tolist(), True)
        row(f"save / load a 6x8 strategy as {name}", f"{saving:.2f} / {loading:.2f}")
    if words:
        game = mm.Game.from_words(word for word in read_words(words, 4) if word.isalpha())
        tree, [seconds] = steady(partial(mm.solve, game, "entropy"))
        expect(sum(tree.distribution), len(game))
        row(f"entropy tree for {len(game):,} four-letter words", f"{seconds:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=Path, metavar="FILE", help="a dictionary, such as Debian's wamerican")
    given = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        commands(scratch)
        calls(scratch, given.words)
