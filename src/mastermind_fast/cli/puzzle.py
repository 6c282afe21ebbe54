"""`mastermind puzzle`"""

import random
import textwrap

import click

from ..errors import plural
from ..formats.prompts import noun_of
from ..game import Game, spec_of
from ..model.history import parse_history
from ..model.scorings.scoring import FeedbackValue
from ..play.puzzles import DIFFICULTIES, MAX_PUZZLES, Puzzle, Solver, puzzles
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter
from .terminal import WIDTH, say


@click.command()
@board_options
@click.option(
    "--count", type=click.IntRange(1, MAX_PUZZLES), default=1, metavar="N", help="The default is 1 puzzle."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**64 - 1), metavar="N", help="The same seed gives the same puzzles."
)
@click.option(
    "--difficulty",
    type=click.Choice(list(DIFFICULTIES), case_sensitive=False),
    metavar="NAME",
    help="easy or hard, by the steps of reasoning that a puzzle takes.",
)
@click.option("--answers", is_flag=True, help="End with the answers.")
@options.as_json
def puzzle(
    board: BoardOptions, count: int, seed: int | None, difficulty: str | None, answers: bool, as_json: bool
) -> None:
    """Make puzzles: a few clues that only one code fits."""
    seed = random.randrange(1_000_000) if seed is None else seed
    with Meter("puzzle"):
        game = board.game()
        made = puzzles(game, count, seed=seed, difficulty=difficulty)
        steps = _steps(game, made) if difficulty else []
    if as_json:
        for index, one in enumerate(made):
            words = [_in_words(game, feedback) for _, feedback in one.clues]
            measured = {"steps": steps[index]} if steps else {}
            display.emit(secret=one.secret, clues=one.clues, words=words, **measured)
        return
    say(_rules(game))
    for index, one in enumerate(made):
        print(f"\nPuzzle {index + 1}" if count > 1 else "")
        _show_clues(game, one)
        if steps:
            print(f"Difficulty: {difficulty}, {plural(steps[index], 'step')} of reasoning.")
    print()
    if not answers:
        say(f"For the answer{'s' * (count > 1)}, add --seed {seed} --answers.")
        return
    for number, one in enumerate(made, 1):
        say(f"Answer{f' {number}' * (count > 1)}: {one.secret}")


def _steps(game: Game, made: list[Puzzle]) -> list[int]:
    solver = Solver(spec := spec_of(game))
    return [solver.steps(parse_history(spec, one.clues)) for one in made]


def _rules(game: Game) -> str:
    spec = spec_of(game)
    noun, rules = noun_of(spec), [f"Crack the code: {display.title(game)}."]
    if not spec.definition.words:
        rules.append(f"Symbols: {spec.codebook.alphabet}.")
    if spec.definition.repeats:
        rules.append(f"{noun.title()}s may repeat.")
    return " ".join([*rules, *spec.scoring.clue_rules(noun, spec.definition.codes_repeat)])


def _in_words(game: Game, feedback: FeedbackValue) -> str:
    return spec_of(game).scoring.clue(game.feedbacks.index(feedback), noun_of(spec_of(game)))


def _show_clues(game: Game, one: Puzzle) -> None:
    width = max((len(guess) for guess, _ in one.clues), default=0)
    for guess, feedback in one.clues:
        words, lead = _in_words(game, feedback), f"  {guess:{width}}   "
        if len(lead) > WIDTH // 2:
            print(textwrap.fill(guess, WIDTH, initial_indent="  ", subsequent_indent="  "))
            lead = " " * 6
        print(textwrap.fill(words, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead)))
    if not one.clues:
        print("  This game has one secret, so it needs no clue.")
