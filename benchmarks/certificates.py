"""Make and check certificates, and print the rows for docs/certificates.md.

Boards are named as in docs/results.md, with x for the times sign. By default: all whose figure it calls
certified. Times are processor time. Finished steps are kept in a folder, and not done again.
"""

import argparse
import json
import re
import time
from pathlib import Path

from measure import expect, heading, row
from results import BLACK_BOARDS, BOARD_TABLE, BOARDS, PAGE, TIMES, file_name

import mastermind_fast as mm
from mastermind_fast.formats.files import writing

GAMES = BOARDS | BLACK_BOARDS


def marked_values(objective: str, mark: str) -> dict[str, int]:
    """A least total has more columns after it, and a least worst case has none."""
    after, page = " " if objective == "average" else "$", PAGE.read_text("utf-8")
    tables = "".join(BOARD_TABLE.findall(page))
    rows = re.findall(rf"^\| ([^|]+) \|.*\*\*(\d+)\*\* (?:{mark}) \|{after}", tables, re.MULTILINE)
    return {name: int(value) for name, value in rows if name in GAMES}


def make(game: mm.Game, objective: str, path: Path, workers: int | None) -> dict[str, float]:
    searched = []

    def note(progress: mm.Progress) -> None:
        if progress.stage == "certificate":
            searched.append(time.process_time())

    start = time.process_time()
    value = mm.optimal(game, objective, certificate=path, workers=workers, progress=note).lower_bound
    return {"value": value, "search": searched[0] - start, "making": time.process_time() - searched[0]}


def measure(game: mm.Game, objective: str, path: Path, workers: int | None) -> dict[str, float]:
    kept = path.with_suffix(".json")

    def keep(facts: dict[str, float]) -> dict[str, float]:
        with writing(kept) as stream:
            stream.write(json.dumps(facts).encode())
        return facts

    facts = (
        json.loads(kept.read_text())
        if kept.exists() and path.exists()
        else keep(make(game, objective, path, workers))
    )
    if "checking" not in facts:
        start = time.process_time()
        checked = mm.check_certificate(path, workers=workers)
        facts["checking"] = time.process_time() - start
        expect((checked.game, checked.lower_bound), (game, facts["value"]))
    return keep(facts)


def warm_up(game: mm.Game, path: Path) -> None:
    """So that no time includes compiling."""
    mm.optimal(mm.Game(), certificate=path)
    mm.optimal(game, certificate=path, secrets=game.secrets[:: len(game.secrets) // 60 + 1])
    mm.check_certificate(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="*", help='like 4x7 or "B&C, 0-9"')
    parser.add_argument(
        "--wordle", nargs=2, type=Path, metavar=("ANSWERS", "GUESSES"), help="alone if no board is named"
    )
    parser.add_argument("--folder", type=Path, default=PAGE.parent.parent / ".benchmarks" / "certificates")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--objective", choices=["average", "worst"], default="average")
    options, games = parser.parse_args(), {}
    objective, values = options.objective, marked_values(options.objective, "proven|certified")
    for name in options.boards or ([] if options.wordle else marked_values(objective, "certified")):
        if size := re.fullmatch(rf"(\d+)[x{TIMES}](\d+)", name):
            games[TIMES.join(size.groups())] = mm.Game(*map(int, size.groups()))
        elif name in GAMES:
            games[name] = GAMES[name]
        else:
            parser.error(f"there is no board {name!r}")
    if options.wordle:
        answers, guesses = (path.read_text("utf-8").split() for path in options.wordle)
        games["Wordle"] = mm.Game.from_words(answers, guesses=guesses, scoring="by-place")
    options.folder.mkdir(parents=True, exist_ok=True)
    heading(
        "board",
        "least total" if objective == "average" else "least worst case",
        "kB",
        "search, s",
        "making, s",
        "checking, s",
    )
    for name, game in games.items():
        path = options.folder / f"{file_name(name)}-{objective}.proof"
        if not path.exists():
            warm_up(game, options.folder / "warm-up")
        facts = measure(game, objective, path, options.workers)
        expect(facts["value"], values.get(name, facts["value"]))
        seconds = (f"{facts[step]:.1f}" for step in ("search", "making", "checking"))
        row(name, facts["value"], f"{path.stat().st_size / 1000:,.1f}", *seconds)
