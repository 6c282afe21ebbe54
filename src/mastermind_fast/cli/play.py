"""`mastermind play`"""

from __future__ import annotations

import random
from contextlib import suppress

import click
import numpy as np

from ..batch import counting
from ..errors import MastermindError, TooLargeError, plural
from ..formats.inputs import accepts, read_code
from ..game import Game, spec_of
from ..games.hard_mode import check_hard, check_hints
from ..games.history import Row
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter
from .paint import paint_symbols, paint_turn
from .review import show_review
from .terminal import HELP, QUIT, WIDTH, Prompter, say, sentence

_REVIEW_UP_TO = 2_000_000  # codes; beyond that, grading the first moves takes minutes


@click.command()
@board_options
@click.option("--seed", type=click.IntRange(0), metavar="N", help="The same seed hides the same code.")
@click.option("--max-guesses", type=click.IntRange(1), default=10, metavar="N", help="The default is 10.")
@options.hard
def play(board: BoardOptions, seed: int | None, max_guesses: int, hard: bool) -> None:
    """Play against a hidden code, on any board."""
    with Meter("play"):
        game, prompter = board.game(), Prompter()
    spec = spec_of(game)
    check_hard(spec, hard)
    drawn = int(random.Random(seed).random() * spec.secret_count)  # only `random` is stable across Pythons
    say(f"{display.title(game)}{', hard mode' * hard}. You have {plural(max_guesses, 'guess')}.")
    if not spec.definition.words:
        display.styled("Symbols: ", *paint_symbols(game))
    session = _Session(game, int(spec.secret_at(np.array([drawn]))[0]), hard, prompter)
    with suppress(EOFError):
        session.play(max_guesses)
        if (
            session.rows
            and len(game) <= _REVIEW_UP_TO
            and prompter.ask("Review the game? [y/N] ").lower() in ("y", "yes")
        ):
            show_review(game, session.rows, hard=hard)


class _Session:
    def __init__(self, game: Game, secret: int, hard: bool, prompter: Prompter) -> None:
        self._game, self._spec, self._secret, self._hard = game, spec_of(game), secret, hard
        self._prompter = prompter
        self.rows: list[Row] = []

    def play(self, turns: int) -> None:
        """Play to the end. Quitting raises EOFError, once the code is shown."""
        self._show_keys()
        ending = "You stopped"
        try:
            while (guess := self._ask()) is not None:
                self._answer(guess)
                if guess == self._secret:
                    say(f"You found the code in {plural(len(self.rows), 'guess')}.")
                    return
                if len(self.rows) == turns:
                    ending = "No guesses left"
                    break
        except EOFError:
            self._reveal(ending)
            raise
        self._reveal(ending)

    def _ask(self) -> int | None:
        """The next legal guess, or None for giving up."""
        while text := self._prompter.ask(f"guess {len(self.rows) + 1}> "):
            word = "" if accepts(read_code, self._spec, text) else text.lower()  # "help" may be a guess
            if word in QUIT:
                raise EOFError
            if word in HELP:
                self._help()
            elif word == "?":
                self._hint()
            else:
                try:
                    guess = read_code(self._spec, text)
                    if self._hard:
                        check_hints(self._spec, guess, [row.guess for row in self.rows], self._secret)
                    return guess
                except MastermindError as error:
                    say(sentence(error))
        return None

    def _answer(self, guess: int) -> None:
        self.rows.append(Row(guess, int(self._game.score_many(guess, self._secret))))
        count = ""
        if guess != self._secret:
            with suppress(TooLargeError), Meter("counting"):
                count = f"   {plural(counting.count(self._spec, self.rows), 'code')} left"
        turn = paint_turn(self._game, *self.rows[-1])
        width = sum(len(part if isinstance(part, str) else part[0]) for part in ["  ", *turn, count])
        display.styled("  ", *turn, "\n" * (bool(count) and width > WIDTH), count)

    def _hint(self) -> None:
        try:
            with Meter("finding a hint"):
                code = counting.example(self._spec, self.rows)
        except TooLargeError:
            say("The guesses so far have too many colours for a hint.")
        else:
            say(f"{self._game.decode(code)} fits every answer so far.")

    def _help(self) -> None:
        say(f"Type a guess, like {self._game.decode(0)}. The answer {self._spec.scoring.meaning}.")
        if self._hard:
            say("Each guess must keep every G in its place, and use every Y.")
        self._show_keys()

    def _show_keys(self) -> None:
        say("Type ? for a hint. An empty line gives up, and q quits.")

    def _reveal(self, ending: str) -> None:
        say(f"{ending}. The code was {self._game.decode(self._secret)}.")
