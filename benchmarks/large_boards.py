"""Time and peak memory on large boards, each in a fresh process. Building the tables is timed too."""

from measure import expect, heading, process, row

# Totals, and seconds on an RTX 4090, as published at github.com/mikemag/Mastermind.
CASES = [
    (5, 8, "minimax", "11223", 183775, 0.018),
    (6, 8, "minimax", "112234", 1595582, 0.41),
    (6, 9, "minimax", "112234", 3416564, 1.4),
    (7, 7, "minimax", "1122334", 5124234, 2.8),
    (8, 6, "minimax", "11122334", 10658126, 15),
    (6, 9, "most-parts", "112234", 3396961, ""),
    (7, 7, "most-parts", "1234567", 5267573, ""),
    (8, 6, "most-parts", "11122233", 10540468, ""),
]
PROGRAM = """
import time, mastermind_fast as mm
from mastermind_fast.runtime import switch
switch.ALLOWANCE = -1  # so that the warm-up reaches the kernels
mm.solve(mm.Game(7, 3))
start = time.perf_counter()
print(mm.solve(mm.Game({}, {}), {!r}, opening=[{!r}]).total, time.perf_counter() - start)
"""

if __name__ == "__main__":
    process(["-c", PROGRAM.format(*CASES[0])])  # so that no case compiles
    heading("board", "codes", "rule", "opening", "total", "seconds", "peak MB", "RTX 4090, s")
    for pegs, colours, rule, opening, total, published in CASES:
        output, _, peak = process(["-c", PROGRAM.format(pegs, colours, rule, opening)])
        found, seconds = output.split()
        expect(int(found), total)
        row(
            f"{pegs}x{colours}",
            f"{colours**pegs:,}",
            rule,
            opening,
            total,
            f"{float(seconds):.3g}",
            peak,
            published,
        )
