"""Environments and graders: python benchmarks/training.py [--beside DIR] [--wordle ANSWERS GUESSES] [PART...]

The parts are steps, scale, returns, rewards, replies and logs. DIR is another checkout of this project, in
which the plain loop then runs. --logs names a folder with bulls-3.csv, the games of language models.
"""

import argparse
import csv
import json
import math
from functools import partial
from pathlib import Path

import numpy as np
from measure import expect, heading, importing, process, row, steady, timed

import mastermind_fast as mm

GAMES = 4096
PLAIN_GAMES = {"4x6": GAMES, "5x8": GAMES, "7x10": 256, "8x12": 128, "Wordle": GAMES}
PARTS = "steps", "scale", "returns", "rewards", "replies", "logs"
BULLS_3 = 6773, 1842, 673_428, 6403.239  # moves, candidates played, candidates before them, expected bits


def make_game(name, lists):
    if name != "Wordle":
        return mm.Game(*map(int, name.split("x")))
    answers, guesses = (path.read_text("utf-8").split() for path in lists)
    return mm.Game.from_words(answers, guesses=guesses, scoring="by-place")


def random_games(game, count, turns):
    """Secrets, and guesses of which none wins. The first games are the same, whatever the count."""
    secrets = np.random.default_rng(0).integers(len(game), size=count)
    if len(game) < 10**5:
        secrets = game.secrets[secrets % len(game.secrets)]
    steps = np.random.default_rng(1).integers(1, len(game), size=(count, turns))
    return secrets, (secrets[:, None] + steps) % len(game)


def plain_loop(game, secrets, guesses):
    """What a user would write with no environment. It returns the bits of each game."""
    ids, left, bits = np.empty_like(guesses), game.count(), np.zeros(len(secrets))
    for turn in range(guesses.shape[1]):
        ids[:, turn] = game.score_many(guesses[:, turn], secrets)
        before, left = left, game.count_candidates(guesses[:, : turn + 1], ids[:, : turn + 1])
        bits += np.log2(before / left)
    return bits


def environment_loop(game, secrets, guesses, reward):
    """The same as a function. It draws its secrets, unless it is asked to play those given."""
    import gymnasium

    import mastermind_fast.training  # noqa: F401

    env = gymnasium.make_vec("Mastermind-v0", len(secrets), game=game, reward=reward)
    turns = np.ascontiguousarray(game.to_pegs(guesses.T) if env.single_action_space.shape else guesses.T)

    def play(*, given=False):
        env.reset(seed=0, options={"secrets": game.decode(secrets)} if given else None)
        return sum(env.step(actions)[1] for actions in turns)

    return play


def measure(game, count, turns, reward):
    """The rewards of the first games, and the steps a second. The reward `plain` is the plain loop."""
    games = random_games(game, count, turns)
    if reward == "plain":
        first = play = partial(plain_loop, game, *games)
        plain_loop(game, *random_games(game, min(count, 8), turns))  # which builds the game's tables
    else:
        first = partial(play := environment_loop(game, *games, reward), given=True)
    paid, seconds = time_again(first, play)
    return paid[:128].round(9).tolist(), count * turns / seconds


def time_again(first, later):
    """The result of `first`, and the median time of `later`. A long first run needs no other."""
    result, seconds = timed(first)
    times = [seconds] if seconds > 5 else []
    while sum(times) < 0.5:
        times.append(timed(later)[1])
    return result, np.median(times)


def in_a_process(options, name, count, reward="bits", checkout=None):
    """What `measure` gives, and the peak memory."""
    lists = ["--wordle", *options.wordle] if options.wordle else []
    arguments = [__file__, *lists, "--measure", name, count, options.turns, reward]
    output, _, peak = process(arguments, env=checkout and importing(checkout))
    return *json.loads(output), peak


def steps(options):
    """The two take turns. The ratio is the median of the rounds' ratios."""
    heading("game", "steps a second", "MB", "the plain loop", "MB", "ratio")
    for name in options.games:
        rounds = []
        for _ in range(5 if PLAIN_GAMES[name] == GAMES else 1):
            bits, *ours = in_a_process(options, name, GAMES)
            wanted, *plain = in_a_process(options, name, PLAIN_GAMES[name], "plain", options.beside)
            expect(np.allclose(bits, wanted), True)
            rounds.append([*ours, *plain, ours[0] / plain[0]])
        *figures, ratio = np.median(rounds, axis=0)
        row(name, *(f"{figure:,.0f}" for figure in figures), f"{ratio:.1f}")


def scale(options):
    heading("game", "steps a second at ten times the games", "MB")
    for name in options.games:
        bits, speed, peak = in_a_process(options, name, 10 * GAMES)
        game = make_game(name, options.wordle)
        expect(np.allclose(bits[:8], plain_loop(game, *random_games(game, 8, options.turns))), True)
        row(name, f"{speed:,.0f}", peak)


def play_every_secret(game, choose):
    """The return of each game under the default reward, and whether it was won."""
    import gymnasium

    import mastermind_fast.training  # noqa: F401

    env = gymnasium.make_vec("Mastermind-v0", len(game.secrets), game=game)
    env.action_space.seed(0)
    _, info = env.reset(seed=0, options={"secrets": game.decode(game.secrets)})
    totals, won, is_over = np.zeros(env.num_envs), *np.zeros((2, env.num_envs), bool)
    while not is_over.all():
        _, paid, ended, _, info = env.step(choose(env, info["left"]))
        totals += paid * ~is_over
        won |= info["won"] & ~is_over
        is_over |= ended
    return totals, won


def stall(env, left):
    """The expert, until one code is left. Then a legal guess that is not that code."""
    actions = env.expert()
    choices = env.game.colours if env.single_action_space.shape else len(env.game)
    actions[left == 1] = (actions[left == 1] + 1) % choices
    return actions


def returns(options):
    players = {
        "`expert()`": lambda env, _: env.expert(),
        "stalls with one code left": stall,
        "random legal play": lambda env, _: env.action_space.sample(),
    }
    heading("game", "player", "mean return", "games won", "least for a win", "most for a loss")
    for name in (name for name in options.games if name in ("4x6", "Wordle")):
        for player, choose in players.items():
            totals, won = play_every_secret(make_game(name, options.wordle), choose)
            least, most = totals[won].min(initial=np.inf), totals[~won].max(initial=-np.inf)
            expect(bool(least > most), True)
            row(name, player, f"{totals.mean():.3f}", f"{won.mean():.1%}", f"{least:.3f}", f"{most:z.3f}")


def rewards(options):
    """The large boards have 32 games."""
    heading("game", "`win`", "`expected-bits`", "`grade`")
    for name in options.games:
        game = make_game(name, options.wordle)
        count = GAMES if PLAIN_GAMES[name] == GAMES else 32
        (wins, quick), (bits, slow) = (
            measure(game, count, options.turns, reward) for reward in ("win", "expected-bits")
        )
        secrets, guesses = map(game.decode, random_games(game, count, options.turns))
        graded, seconds = time_again(*[partial(mm.grade, game, secrets, guesses)] * 2)
        expect(sum(wins), 0)
        expect(np.allclose(bits, [sum(move.expected_bits for move in own) for own in graded[:128]]), True)
        row(name, f"{quick:,.0f}", f"{slow:,.0f}", f"{count * options.turns / seconds:,.0f}")


def replies(_):
    game = mm.Game()
    heading("a reply that repeats", "seconds for 10 kB", "for 100 kB", "for 1 MB")
    for piece in ("1", "1 ", "<guess>", "<think>", "\\boxed{", "[", "**", "Guess: ", "so 11 it is not. "):
        runs = [timed(partial(game.read_guess, piece * (10**power // len(piece)))) for power in (4, 5, 6)]
        expect({guess for guess, _ in runs}, {None})
        row(f"`{piece}`", *(f"{seconds:.3f}" for _, seconds in runs))
    reply = f"<think>{'3344 got 1 black, so one of them stays. ' * 100}</think> I play <guess>1122</guess>"
    guesses, (seconds,) = steady(lambda: {game.read_guess(reply) for _ in range(1000)}, seconds=0.5)
    expect(guesses, {"1122"})
    print(f"\nA marked guess after {len(reply):,} characters of thinking: {seconds * 1000:.0f} µs")


def logs(options):
    if not options.logs:
        return
    heading(
        "digits", "repeats in guesses", "moves", "invalid", "candidates played", "expected bits", "seconds"
    )
    for digits in (3, 4):
        histories = {}
        with (options.logs / f"bulls-{digits}.csv").open(encoding="utf-8") as log:
            for turn in csv.DictReader(log):
                feedback = int(turn["bulls"]), int(turn["cows"])
                histories.setdefault(turn["game"], []).append((turn["guess"], feedback))
        lenient, told = mm.Game.bulls_and_cows(digits, guess_repeats=True), histories.values()
        secrets = [lenient.decode(lenient.candidates(history)[0]) for history in told]
        guesses = [[guess for guess, _ in history] for history in told]
        for game in (lenient, mm.Game.bulls_and_cows(digits)):
            graded, (seconds,) = steady(partial(mm.grade, game, secrets, guesses), seconds=0.5)
            moves = [move for own in graded for move in own]
            wanted = [
                feedback if game is lenient or len(set(guess)) == digits else None
                for history in told
                for guess, feedback in history
            ]
            expect([move.feedback for move in moves], wanted)
            played = sum(move.is_candidate for move in moves)
            before = sum(game.count() + sum(move.left for move in own[:-1]) for own in graded)
            bits = round(math.fsum(move.expected_bits for move in moves), 3)
            if game is lenient and digits == 3:
                expect((len(moves), played, before, bits), BULLS_3)
            row(digits, game is lenient, len(moves), wanted.count(None), played, bits, f"{seconds:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=PARTS)
    parser.add_argument("--beside", type=Path, metavar="DIR")
    parser.add_argument("--wordle", nargs=2, type=Path, metavar=("ANSWERS", "GUESSES"))
    parser.add_argument("--logs", type=Path, metavar="FOLDER")
    parser.add_argument("--games", nargs="+", choices=list(PLAIN_GAMES))
    parser.add_argument("--turns", type=int, choices=range(1, 11), default=10)
    parser.add_argument("--measure", nargs=4, help=argparse.SUPPRESS)
    given = parser.parse_args()
    given.games = given.games or [name for name in PLAIN_GAMES if name != "Wordle" or given.wordle]
    if given.measure:
        name, count, turns, reward = given.measure
        print(json.dumps(measure(make_game(name, given.wordle), int(count), int(turns), reward)))
    elif given.beside and not (given.beside / "src" / "mastermind_fast").is_dir():
        parser.error(f"{given.beside} is no checkout of this project")
    elif not set(given.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    elif "Wordle" in given.games and not given.wordle:
        parser.error("Wordle needs --wordle")
    else:
        for part in given.parts:
            globals()[part](given)
