"""Weighted secrets: python benchmarks/weights.py [--wordle ANSWERS GUESSES]

Times are warm, on all cores. The part on Wordle takes its frequencies from the package wordfreq 3.1.1.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from measure import expect, heading, process, row, steady, timed

import mastermind_fast as mm


def beside_unweighted(name, game, job):
    """Neither game has any symmetry: one lacks a few secrets, and the other has the same ones, weighted."""
    rng = np.random.default_rng(0)
    plain = game.with_secrets(np.sort(rng.permutation(game.secrets)[3:]))
    weighted = plain.with_weights(rng.integers(1, 1000, len(plain.secrets)))
    job(plain)
    _, (ours, theirs) = steady(partial(job, weighted), partial(job, plain), seconds=1)
    row(name, f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.2f}")


def best_guesses(game, games=1000):
    rng = np.random.default_rng(0)
    guesses, secrets = rng.integers(len(game), size=(games, 2)), rng.choice(game.secrets, (games, 1))
    return mm.best_guesses(game, guesses, game.score_many(guesses, secrets), "expected-guesses")


def compare(wordle):
    heading("work", "weighted, s", "unweighted, s", "ratio")
    games = {"4×6": mm.Game(), "5×8": mm.Game(5, 8), **({"Wordle": wordle} if wordle else {})}
    games |= {f"5×5, {name}": mm.Game(5, 5, scoring=name) for name in ("black", "total", "by-place")}
    for name, game in games.items():
        for rule in ("minimax", "expected-guesses"):
            beside_unweighted(f"`solve`, {name}, {rule}", game, partial(mm.solve, rule=rule))
        beside_unweighted(f"`best_guesses`, {name}", game, best_guesses)


def prove(name, game, total, **arguments):
    mm.optimal(game, secrets=game.secrets[:50])
    best, seconds = timed(lambda: mm.optimal(game, **arguments))
    expect((best.total, best.proven), (total, True))
    row(name, total, best.opener, f"{seconds:.3g}")


def real_answers(answers, frequencies):
    """The average over the answers, for a solver that takes every word for a possible secret."""
    heading("prior", "rule", "guesses")
    with tempfile.TemporaryDirectory() as folder:
        words, tree = Path(folder, "words.txt"), Path(folder, "tree.json")
        words.write_text("".join(f"{word} {number}\n" for word, number in frequencies.items()))
        for rule, prior in ("entropy", []), ("expected-guesses", ["--weights", words, "--common", 3000]):
            options = ["--words", words, "--scoring", "wordle", "--rule", rule, *prior, "--save", tree]
            process(["-m", "mastermind_fast", "solve", *options])
            strategy = mm.load(tree)
            average = strategy.guess_counts(strategy.game.encode(answers)).mean()
            row("`--common 3000`" if prior else "none", rule, f"{average:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordle", nargs=2, type=Path, metavar=("ANSWERS", "GUESSES"))
    answers, guesses = (
        (path.read_text().split() for path in lists) if (lists := parser.parse_args().wordle) else ([], [])
    )
    wordle = mm.Game.from_words(answers, guesses=guesses, scoring="wordle") if answers else None
    heading("proof", "least total", "opener", "seconds")
    prove("4×6, colours 6, 5, 4, 3, 2, 1", mm.Game().with_weights(colours=[6, 5, 4, 3, 2, 1]), 768970)
    if wordle:
        from wordfreq import word_frequency

        frequencies = {word: word_frequency(word, "en") for word in sorted({*answers, *guesses})}
        weighted = wordle.with_weights({word: max(1, round(1e9 * frequencies[word])) for word in answers})
        prove("Wordle by frequency", weighted, 220_323_186)
        prove("the same after salet", weighted, 227_582_703, opening=["salet"])
        ninths = wordle.with_weights({word: 1 + i % 9 for i, word in enumerate(sorted(answers))})
        prove("Wordle after salet, answer i weighs 1 + i mod 9", ninths, 38453, opening=["salet"])
        real_answers(answers, frequencies)
    compare(wordle)
