"""Counting candidates, on random games: python benchmarks/counting.py [--beside DIR]

DIR is another checkout of this project, which is then timed on the first of the same games.
"""

import argparse
import json
import os
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from measure import expect, heading, process, row, steady, timed

import mastermind_fast as mm
from mastermind_fast import reference

BOARDS = [(4, 6, 100_000, 100_000), (5, 8, 100_000, 500), (6, 12, 2_000, 5)]  # games: ours, the other's
SCALED = {(4, 6): 100_000, (5, 8): 100_000, (6, 12): 3_000, (8, 10): 200, (8, 12): 200}  # games
KNOWN = [("CCB7BCB979", (0, 2)), ("8AC4749A13", (2, 4)), ("3AA3A8973C", (1, 3))], 51_858_573


def random_games(game, count, turns=3):
    """The first games are the same, whatever the count."""
    codes = np.random.default_rng(0).integers(len(game), size=(count, 1 + turns))
    return codes[:, 1:].copy(), game.score_many(codes[:, 1:], codes[:, :1])


def history_of(game, guesses, ids):
    return [(text, game.feedbacks[id_]) for text, id_ in zip(game.decode(guesses), ids, strict=True)]


def plain_candidates(game, guesses, ids):
    codes = np.arange(len(game))
    for guess, id_ in zip(guesses, ids, strict=True):
        codes = game.filter(codes, guess, id_)
    return codes


def measure_calls(pegs, colours, count):
    """For each call that is compared: its answer for each game, and its seconds a game."""
    game = mm.Game(pegs, colours)
    guesses, ids = random_games(game, count)
    masked = min(count, 2**27 // len(game))
    histories = [history_of(game, *turns) for turns in zip(guesses[:20], ids[:20], strict=True)]
    calls = {
        "count_candidates": (lambda: game.count_candidates(guesses, ids), int),
        "candidate_mask": (lambda: game.candidate_mask(guesses[:masked], ids[:masked]), np.argmax),
        "candidates": (lambda: [game.candidates(history) for history in histories], np.sum),
    }
    found = {}
    for name, (call, digest) in calls.items():
        results, (seconds,) = steady(call, seconds=0.5)
        found[name] = [int(digest(result)) for result in results[:1000]], seconds / len(results)
    return found


def each_call(other):
    heading("board", "call", "a game", "the other", "times as fast")
    for pegs, colours, count, fewer in BOARDS:
        game, ours, theirs = mm.Game(pegs, colours), measure_calls(pegs, colours, count), {}
        plain = [plain_candidates(game, *turns) for turns in zip(*random_games(game, 3), strict=True)]
        for (answers, _), digest in zip(ours.values(), (len, np.min, np.sum), strict=True):
            expect(answers[:3], list(map(digest, plain)))
        if other:
            environment = {**os.environ, "PYTHONPATH": str(other / "src")}
            theirs = json.loads(process([__file__, "--measure", pegs, colours, fewer], env=environment)[0])
        for name, (answers, seconds) in ours.items():
            cells = ["", ""]
            if theirs:
                wanted, slow = theirs[name]
                expect(answers[: len(wanted)], wanted)
                cells = [micros(slow), f"{slow / seconds:,.1f}"]
            row(f"{pegs}x{colours}", f"`{name}`", micros(seconds), *cells)


def ten_times_the_games():
    heading("board", "call", "games", "time", "peak memory")
    for board, count in SCALED.items():
        game = mm.Game(*board)
        for name in ("count_candidates", "partition_many"):
            for games in (count, 10 * count):
                turns = random_games(game, games)
                call = partial(getattr(game, name), *turns, *[turns[0][::-1, 0]] * (name == "partition_many"))
                if games == count:
                    call()  # which builds the game's tables
                (found, seconds), peak = timed(call), peak_memory(call)
                counts = [game.count(history_of(game, turns[0][n], turns[1][n])) for n in (0, -1)]
                expect([found[0].sum(), found[-1].sum()], counts)
                cells = f"{games:,}", f"{seconds:.3f} s", f"{peak / 1e6:.0f} MB"
                row(f"{game.pegs}x{game.colours}", f"`{name}`", *cells)


def too_large_to_list():
    game = mm.Game(10, 12)
    expect(game.count(KNOWN[0]), KNOWN[1])
    histories = [history_of(game, *turns) for turns in zip(*random_games(game, 5, 10), strict=True)]
    heading("turns on 10x12", "`count`, median of 5 games", "the slowest", "`sample` of 1,000, median")
    for turns in range(1, 11):
        counting = [timed(partial(game.count, history[:turns]))[1] for history in histories]
        drawn = [timed(partial(game.sample, history[:turns], 1000, seed=0)) for history in histories]
        for history, (codes, _) in zip(histories, drawn, strict=True):
            for guess, feedback in history[:turns]:
                expect(set(game.score_many(game.encode(guess), codes)), {game.feedbacks.index(feedback)})
        times = np.median(counting), max(counting), np.median([seconds for _, seconds in drawn])
        row(turns, *(f"{seconds:.3f} s" for seconds in times))


def puzzles():
    game, codes = mm.Game(5, 8), reference.all_codes(5, 8)
    made, (seconds,) = steady(lambda: mm.puzzles(game, 1000, seed=0), seconds=1)
    for puzzle in made[::100]:
        clues = [(codes[game.encode(guess)], feedback) for guess, feedback in puzzle.clues]
        expect(reference.candidates(codes, clues), [codes[game.encode(puzzle.secret)]])
    heading("puzzles on 5x8", "time", "clues in each")
    row(f"{len(made):,}", f"{seconds:.3f} s", f"{np.mean([len(puzzle.clues) for puzzle in made]):.1f}")


def peak_memory(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def micros(seconds):
    return f"{seconds * 1e6:,.{2 if seconds < 1e-5 else 0}f} µs"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="DIR")
    parser.add_argument("--measure", type=int, nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure_calls(*arguments.measure)))
    elif arguments.beside and not (arguments.beside / "src" / "mastermind_fast").is_dir():
        parser.error(f"{arguments.beside} is no checkout of this project")
    else:
        each_call(arguments.beside)
        ten_times_the_games()
        too_large_to_list()
        puzzles()
