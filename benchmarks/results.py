"""Work out the tables of docs/results.md, and write them there.

Finished rows are kept in .benchmarks/results, and not done again. A long search has a checkpoint there.
"""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path

import mastermind_fast as mm
from mastermind_fast.formats.files import writing
from mastermind_fast.model.rules import RULES

DOCS = Path(__file__).parent.parent / "docs"
PAGE = DOCS / "results.md"
KEPT = DOCS.parent / ".benchmarks" / "results"
TIMES = "\N{MULTIPLICATION SIGN}"
WORST_SECONDS = 3600
BOARD_TABLE = re.compile(r"^\| board \|.* least worst case \|\n(?:\|.*\n)*", re.MULTILINE)

COLOURS = {2: [6], 3: [4, 6, 9, 10, 12, 15], 4: range(4, 11), 5: range(3, 9), 6: range(2, 7), 7: [3]}
BLACK_COLOURS = {2: [6], 3: [4, 6], 4: [2, 3, 4], 5: [2, 3], 6: [2]}
BOARDS = {
    **{f"{pegs}{TIMES}{count}": mm.Game(pegs, count) for pegs in COLOURS for count in COLOURS[pegs]},
    "B&C, 1-9": mm.Game.bulls_and_cows(symbols="123456789"),
    "B&C, 0-9": mm.Game.bulls_and_cows(),
    "B&C, no leading 0": mm.Game.bulls_and_cows(leading_zero=False),
}
BLACK_BOARDS = {
    f"{pegs}{TIMES}{count}, black": mm.Game(pegs, count, scoring="black")
    for pegs in BLACK_COLOURS
    for count in BLACK_COLOURS[pegs]
}
# The seconds allowed for the least total, where the search is not known to finish.
LIMITS = {f"6{TIMES}6": 60}


def file_name(board: str) -> str:
    return re.sub(r"\W+", "-", board.replace(TIMES, "x"))


def kept(name: str, work: Callable[[], list[str]]) -> list[str]:
    if not (path := KEPT / f"{file_name(name)}.json").exists():
        with writing(path) as stream:
            stream.write(json.dumps(work()).encode())
    return json.loads(path.read_text())


def marked(value: int, bound: int) -> str:
    return f"**{value}** proven" if bound >= value else f"{value} found, bound {bound}"


def long_proof(path: Path, game: mm.Game) -> list[str]:
    """From the files of long_proof.py. The seconds leave its drafts out."""
    openers = json.loads(path.read_text()).values()
    bound, seconds = min(each["steps"][-1][0] for each in openers), sum(each["seconds"] for each in openers)
    return [marked(mm.load(path.with_suffix(".txt"), game).total, bound), f"{seconds:.0f}"]


def least_total(name: str, game: mm.Game) -> list[str]:
    few = game.secrets[:: len(game.secrets) // 60 + 1]
    mm.optimal(game, secrets=few, width=1)  # so that the time includes no compiling
    checkpoint = KEPT / f"{file_name(name)}.sqlite" if len(game) > 10_000 else None
    start = time.process_time()
    best = mm.optimal(game, time_limit=LIMITS.get(name), checkpoint=checkpoint)
    seconds = time.process_time() - start
    return [marked(best.total, best.lower_bound), f"{seconds:.2f}" if seconds < 10 else f"{seconds:.0f}"]


def least_worst(game: mm.Game) -> list[str]:
    flattest = mm.optimal(game, "worst", time_limit=WORST_SECONDS, workers=1)
    return [marked(flattest.worst, flattest.lower_bound)]


def certified(name: str, heading: str, figure: str) -> str:
    """A proven figure is marked so if the table of certificates with that heading has it."""
    rows = (
        (DOCS / "certificates.md")
        .read_text("utf-8")
        .partition(f"| board | {heading} |")[2]
        .partition("\n\n")[0]
    )
    return (
        figure.replace("proven", "certified")
        if f"| {name} | {figure.split()[0].strip('*')} |" in rows
        else figure
    )


def table(boards: dict[str, mm.Game], rules: list[str]) -> str:
    headings = ["board", *rules, "least total", "seconds", "least worst case"]
    lines = [headings, ["---"] * len(headings)]
    for name, game in boards.items():
        trees = (mm.solve(game, rule) for rule in rules)
        if (path := DOCS / f"{file_name(name)}.json").exists():
            total, seconds = long_proof(path, game)
        else:
            total, seconds = kept(f"{name} total", lambda name=name, game=game: least_total(name, game))
        (worst,) = kept(f"{name} worst", lambda game=game: least_worst(game))
        least = [certified(name, "least total", total), seconds, certified(name, "least worst case", worst)]
        lines.append([name, *(f"{tree.total} ({tree.worst})" for tree in trees), *least])
        print(*lines[-1], sep=" | ", flush=True)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    KEPT.mkdir(parents=True, exist_ok=True)
    tables = iter([table(BOARDS, list(RULES)), table(BLACK_BOARDS, ["minimax", "expected-size"])])
    text = BOARD_TABLE.sub(lambda _: next(tables), PAGE.read_text("utf-8"))
    with writing(PAGE) as page:
        page.write(text.encode())
