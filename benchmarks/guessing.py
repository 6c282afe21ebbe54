"""Guesses and reviews for many games: `python benchmarks/guessing.py [--beside DIR | --logs DIR | --skill]`.

Each figure comes from a process of its own. All but the logs are random three-turn games, after a warm-up.
The logs are the games of github.com/stalkermustang/llm-bulls-and-cows-benchmark, as CSV with the columns
player, game, guess, bulls and cows.
"""

import argparse
import functools
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measure import expect, heading, process, row, timed

import mastermind_fast as mm

LOOPS = [((4, 6), 300, 100_000), ((5, 8), 100, 10_000)]  # the board, and the games of a loop and of a batch
RANKINGS = 8  # on 6x12
REVIEWS = [("bits", 10_000), ("exact", 1_000)]  # on 4x6


def random_games(game, count):
    """Fewer games are the start of more."""
    codes = np.random.default_rng(0).integers(len(game), size=(count, 4))
    return codes[:, 1:], game.score_many(codes[:, 1:], codes[:, :1])


def histories(game, count):
    games = []
    for guesses, ids in zip(*random_games(game, count), strict=True):
        won = np.flatnonzero(ids == len(game.feedbacks) - 1)
        turns = [(text, game.feedbacks[id_]) for text, id_ in zip(game.decode(guesses), ids, strict=True)]
        games.append(turns[: won[0] + 1] if len(won) else turns)
    return games


def rank(game, count, top):
    games = histories(game, count)
    return lambda: [[one.guess for one in mm.rank_guesses(game, history, top=top)] for history in games]


def guess(game, count, _):
    games = random_games(game, count)
    return lambda: game.decode(mm.best_guesses(game, *games)[:300])


def review(game, count, effort):
    games = histories(game, count)
    return lambda: [
        sum(move.before for move in moves) for moves in mm.review_many(game, games, effort=effort)
    ]


def work(job, board, count, option):
    game, prepare = mm.Game(*board), {"rank": rank, "guess": guess, "review": review}[job]
    prepare(game, 1 if count < 10 else 10, option)()
    print(json.dumps(timed(prepare(game, count, option))))


def measure(*job, other=None):
    """A job's answers, its seconds, and its peak memory in MB."""
    environment = os.environ | ({"PYTHONPATH": str(other / "src")} if other else {})
    output, _, megabytes = process([__file__, "--work", json.dumps(job)], env=environment)
    return *json.loads(output), megabytes


def guesses(other):
    heading("board", "a loop over rank_guesses(top=1)", "in the other", "best_guesses", "times the other")
    for board, few, many in LOOPS:
        ranked, loop, _ = measure("rank", board, few, 1)
        best, batch, _ = measure("guess", board, many, None)
        expect(best[:few], [first for (first,) in ranked])
        old = beside(other, ranked, batch / many, "rank", board, few, 1)
        row("{}x{}".format(*board), duration(loop / few), old[0], duration(batch / many), old[1])
    heading("board", "rank_guesses(top=10)", "in the other", "times the other")
    ranked, seconds, _ = measure("rank", (6, 12), RANKINGS, 10)
    best = measure("guess", (6, 12), RANKINGS, None)[0]
    expect([first for first, *_ in ranked], best)
    each = seconds / RANKINGS
    row("6x12", duration(each), *beside(other, ranked, each, "rank", (6, 12), RANKINGS, 10))


def beside(other, answers, ours, *job):
    if not other:
        return "-", "-"
    found, seconds, _ = measure(*job, other=other)
    expect(found, answers)
    return duration(seconds / len(found)), f"{seconds / len(found) / ours:.0f}"


def growth():
    heading("job", "games", "time", "peak memory", "time at ten times the games", "peak memory")
    jobs = [("best_guesses", "guess", board, many, None) for board, _, many in LOOPS]
    jobs += [(f"review_many, {effort}", "review", (4, 6), count, effort) for effort, count in REVIEWS]
    for name, job, board, count, option in jobs:
        (first, *small), (more, *large) = (measure(job, board, count * scale, option) for scale in (1, 10))
        expect(more[: len(first)], first)
        cells = (
            cell for seconds, megabytes in (small, large) for cell in (duration(seconds), f"{megabytes} MB")
        )
        row("{}, {}x{}".format(name, *board), f"{count:,}", *cells)


def logs(folder, exact):
    heading("mastermind review --by player", "effort", "games", "time", "peak memory")
    for digits, games in [(3, 693), (4, 3165)]:
        file = folder / f"bulls-{digits}.csv"
        players = graded(file, file.name, "-p", digits, "--guess-repeats", "--effort", "bits")
        expect(sum(player["games"] for player in players), games)
        for name, total in [("candidate_share", 1842), ("expected_bits", 6403.239)] * (digits == 3):
            expect(round(sum(player["moves"] * player[name] for player in players), 3), total)
    for digits in [3, 4] * exact:
        with TemporaryDirectory() as scratch:
            file = Path(scratch, f"bulls-{digits}.csv")
            file.write_text(without_repeats((folder / file.name).read_text()))
            players = graded(file, f"{file.name}, no repeated digit", "-p", digits, "--effort", "exact")
        expect({player["exact"] for player in players}, {True})


def without_repeats(log):
    header, *rows = (line.split(",") for line in log.splitlines())
    repeating = {game for _, game, code, *_ in rows if len(set(code)) < len(code)}
    return "\n".join(",".join(cells) for cells in [header, *rows] if cells[1] not in repeating)


def graded(file, name, *options):
    command = [
        "-m",
        "mastermind_fast",
        "review",
        file,
        "--game",
        "bulls-and-cows",
        "--by",
        "player",
        "--json",
    ]
    output, seconds, megabytes = process([*command, *options])
    players = list(map(json.loads, output.splitlines()))
    games = sum(player["games"] for player in players)
    row(name, options[-1], f"{games:,}", duration(seconds), f"{megabytes} MB")
    return players


def skill(lists):
    """How far the estimate of `bits` is from the exact loss, at positions of three candidates or more."""
    heading("moves", "how many", "mean loss", "mean error", "worst error")
    estimates("4x6", mm.Game(), ["1111", "1112", "1122", "1123", "1234"], 200, range(5))
    if lists:
        answers, allowed = (path.read_text("utf-8").split() for path in lists)
        wordle = mm.Game.from_words(answers, guesses=allowed, scoring="wordle")
        estimates("Wordle, after one guess", wordle, ["slate", "crane", "adieu", "house"], 100, [1])


def estimates(name, game, openers, games, turns):
    """After its opener, a game guesses a drawn candidate or a drawn code, at even odds."""
    generator, pairs = np.random.default_rng(0), []
    for secret in game.decode(generator.choice(game.secrets, games)):
        history, guess, left = (), str(generator.choice(openers)), game.secrets
        while len(history) <= max(turns) and len(left) > 2:
            before, history = history, (*history, (guess, game.score(guess, secret)))
            if len(before) in turns:
                lost = (least_total(game, before, guess) - least_total(game, before)) / len(left)
                pairs.append((lost, 1 - mm.review(game, history, effort="bits")[-1].skill))
            left = game.candidates(history)
            guess = game.decode(generator.choice(left if generator.random() < 0.5 else len(game)))
    exact, estimated = np.array(pairs).T
    errors = abs(estimated - exact)
    row(name, f"{len(pairs):,}", *(f"{figure:.3f}" for figure in (exact.mean(), errors.mean(), errors.max())))


@functools.cache
def least_total(game, history, *opening):
    return mm.optimal(game, history=history, opening=opening, workers=1).total


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, help="another checkout, to time beside this one")
    parser.add_argument(
        "--logs", type=Path, help="a folder with bulls-3.csv and bulls-4.csv: time just those"
    )
    parser.add_argument(
        "--exact", action="store_true", help="grade the logs exactly too, which takes minutes"
    )
    parser.add_argument(
        "--skill",
        type=Path,
        nargs="*",
        metavar="LIST",
        help="the estimate's error; Wordle's two lists may follow",
    )
    parser.add_argument("--work", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        work(*options.work)
    elif options.skill is not None:
        skill(options.skill)
    elif options.logs:
        logs(options.logs, options.exact)
    else:
        guesses(options.beside)
        growth()


if __name__ == "__main__":
    main()
