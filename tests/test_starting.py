"""In a fresh process, a small job never imports numba, and a large one or a long run does."""

import pytest
from support import RULES, python

# One process does all, and prints the first job that loads numba.
PROGRAM = """
import contextlib, io, sys, mastermind_fast as mm
from mastermind_fast import cli
game, turn = mm.Game(3, 5), ("112", (1, 0))
words = mm.Game.from_words(game.decode(range(0, 125, 3)), guesses=game.decode(range(125)), scoring="wordle")
def run(line):
    assert cli.run(line.split()) == 0
for job in {jobs!r}:
    with contextlib.redirect_stdout(io.StringIO()):
        eval(job)
    if "numba" in sys.modules:
        print(job)
        break
"""

CALLS = [
    *(f"mm.solve(game, {rule!r})" for rule in RULES),
    "mm.solve(mm.Game())",
    "mm.solve(game, lambda sizes: sizes.max(axis=1), opening=['123'], consistent=True)",
    "mm.solve(words.with_weights(range(1, 43)), 'entropy', hard=True)",
    "mm.solve(mm.Game(3, 4, scoring='total')), mm.solve(mm.Game(3, 4, scoring='black'))",
    "mm.suggest(mm.Game.bulls_and_cows())",
    "mm.suggest(game, [('112', (3, 0))])",
    "mm.suggest_across(game, [[turn], [('112', (0, 1))]])",
    "mm.rank_guesses(game, [turn]), mm.rank_guesses(words, top=None)",
    "mm.best_guesses(game, [[0], [1]], [[0], [1]])",
    "mm.review(game, [turn], effort='bits'), mm.review(words, [('112', 'G--')], effort='bits')",
    "mm.grade(game, ['134'], [['112', '134']])",
    "mm.evaluate(game, 'minimax')",
]
COMMANDS = [
    "solve",
    "assist --game bulls-and-cows 0123:0A1B --top 3",
    "assist --boards 2 1122:1b0w,0b2w",
    "review --secret 3632 1122 3632 --effort bits",
]


def first_to_load_numba(*jobs):
    return python(PROGRAM.format(jobs=jobs))


def test_small_calls_import_no_numba():
    assert first_to_load_numba(*CALLS) == ""


def test_small_commands_import_no_numba():
    assert first_to_load_numba(*(f"run({line!r})" for line in COMMANDS)) == ""


@pytest.mark.parametrize("job", ["mm.solve(mm.Game(5, 8))", "[mm.solve(mm.Game()) for _ in range(20)]"])
def test_a_large_job_or_a_long_run_gets_the_kernels(job):
    assert first_to_load_numba(job) == job
