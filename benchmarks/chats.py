"""Many chats at once: python benchmarks/chats.py [--wordle ANSWERS GUESSES] [--turns N] [CHATS...]

All the chats are under way together. Each takes the same number of random guesses, none of which wins.
"""

import argparse
import json
import resource
import sys
import time
from pathlib import Path

from measure import expect, heading, process, row
from training import make_game, random_games

import mastermind_fast as mm

CHECKED = 1000  # chats, whose moves are compared with those of `grade`


def peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def play(game, count, turns):
    """The chats, and the processor time of their turns."""
    secrets, guesses = random_games(game, count, turns)
    chats, seconds = [mm.Chat(game, secret) for secret in game.decode(secrets)], 0.0
    for turn in guesses.T:
        replies = [f"That narrows it down. I play <guess>{text}</guess>" for text in game.decode(turn)]
        start = time.process_time()
        for chat, reply in zip(chats, replies, strict=True):
            chat.reply(reply)
        seconds += time.process_time() - start
    return chats, seconds


def one(game, count, turns):
    play(game, 50, turns)
    before = peak()
    chats, seconds = play(game, count, turns)
    after, some = peak(), chats[:CHECKED]
    graded = mm.grade(game, [chat.secret for chat in some], [chat.messages for chat in some])
    expect(graded == [chat.moves for chat in some], True)
    print(json.dumps([count * turns / seconds, (after - before) / count, after]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chats", nargs="*", type=int, default=[10_000, 100_000])
    parser.add_argument("--turns", type=int, default=2)
    parser.add_argument("--wordle", nargs=2, type=Path, metavar=("ANSWERS", "GUESSES"))
    parser.add_argument("--one", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.one:
        sys.exit(one(make_game(given.one, given.wordle), given.chats[0], given.turns))
    heading("game", "chats", "turns a second", "ms a turn", "kB a chat", "MB in all")
    lists = ["--wordle", *given.wordle] if given.wordle else []
    for name in ["4x6", "Wordle"] if lists else ["4x6"]:
        for count in given.chats:
            output, *_ = process([__file__, count, "--one", name, "--turns", given.turns, *lists])
            speed, each, whole = json.loads(output)
            row(
                name,
                f"{count:,}",
                f"{speed:,.0f}",
                f"{1000 / speed:.2f}",
                f"{each / 1000:.1f}",
                whole // 10**6,
            )
