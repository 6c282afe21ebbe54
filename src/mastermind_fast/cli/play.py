"""`mastermind play` and `mastermind score`: the commands in which the computer answers guesses."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import click

import mastermind_fast as mm

from ..errors import MastermindError, NoneFoundError, TooLargeError, plural
from . import display, options
from .board import BoardOptions, board_options
from .meter import Meter
from .review import show_review
from .terminal import HELP, INKS, QUIT, WIDTH, Parts, Prompter, paint_guess, parsed, say, sentence

_REVIEW_UP_TO = 2_000_000  # codes; beyond that, grading the first moves takes minutes


@click.command()
@click.argument("guess")
@click.argument("secret")
@board_options
@options.as_json
def score(guess: str, secret: str, board: BoardOptions, as_json: bool) -> None:
    """Give the feedback to GUESS when the code is SECRET."""
    with Meter("score"):
        game = board.game()
    guess, secret = mm.read.code(game, guess), mm.read.code(game, secret)
    feedback = game.score(guess, secret)
    if as_json:
        fields = {"feedback": feedback} if isinstance(feedback, str) else feedback._asdict()
        display.emit(guess=guess, secret=secret, **fields)
    else:
        print(game.notation.in_full(feedback))


@click.command()
@board_options
@click.option("--seed", type=click.IntRange(0), metavar="N", help="The same seed hides the same code.")
@click.option(
    "--max-guesses",
    type=click.IntRange(1),
    default=10,
    metavar="N",
    help="The default is 10, or more past 10 pegs or one board.",
)
@options.boards
@click.option("--evil", is_flag=True, help="Hide no code, and give the answer that leaves the most.")
@options.hard
def play(
    board: BoardOptions, seed: int | None, max_guesses: int, boards: int, evil: bool, hard: bool
) -> None:
    """Play against a hidden code, on any board."""
    if evil and (seed is not None or boards > 1):
        raise MastermindError("--evil hides no code, so it takes neither --seed nor --boards")
    with Meter("play"):
        game, prompter = board.game(), Prompter()
        host = mm.Host(game, boards=boards, evil=evil, hard=hard, seed=seed)
    if not options.is_given("max_guesses"):
        max_guesses = (max_guesses if game.pegs <= 10 else game.pegs + game.colours) + boards - 1
    modes = {f"on {boards:,} boards": boards > 1, "hard mode": hard, "against an evil host": evil}
    title = ", ".join([game.notation.title, *(mode for mode, is_on in modes.items() if is_on)])
    say(f"{title}. You have {plural(max_guesses, 'guess')}.")
    if game.notation.symbols:
        display.styled("Symbols: ", *_paint_symbols(game))
    with suppress(EOFError):
        _Match(host, boards, prompter, evil=evil, hard=hard).play(max_guesses)
        can_review = boards == 1 and host.history and game.is_listable and len(game) <= _REVIEW_UP_TO
        if can_review and prompter.ask("Review the game? [y/N] ").lower() in ("y", "yes"):
            show_review(game, host.history, hard=hard)


class _Match:
    """One game at the prompt."""

    def __init__(self, host: mm.Host, boards: int, prompter: Prompter, *, evil: bool, hard: bool) -> None:
        self._host, self._game, self._prompter = host, host.game, prompter
        self._boards, self._evil, self._hard, self._turns = boards, evil, hard, 0
        # The boards that are not won, each with what starts a line about it.
        self._open = {
            index: f"Board {index + 1:{len(str(boards))}}: " * (boards > 1) for index in range(boards)
        }

    def play(self, turns: int) -> None:
        """Play to the end. Quitting raises EOFError, once the code is shown."""
        self._show_keys()
        try:
            while self._open and self._turns < turns and self._take_turn():
                self._turns += 1
                self._show_turn()
        except EOFError:
            self._reveal("You stopped")
            raise
        if self._open:
            self._reveal("No guesses left" if self._turns == turns else "You stopped")
        else:
            found = f"all {self._boards:,} codes" if self._boards > 1 else "the code"
            say(f"You found {found} in {plural(self._turns, 'guess')}.")

    def _take_turn(self) -> bool:
        """Ask until the host takes a guess, or the player gives up."""
        while text := self._prompter.ask(f"guess {self._turns + 1}> "):
            word = "" if parsed(mm.read.code, self._game, text) else text.lower()  # "help" may be a guess
            if word in QUIT:
                raise EOFError
            if word in HELP:
                self._help()
            elif word == "?":
                self._hint()
            else:
                try:
                    self._host.answer(mm.read.code(self._game, text))
                    return True
                except MastermindError as error:
                    say(sentence(error))
        return False

    def _show_turn(self) -> None:
        game, histories = self._game, self._host.history if self._boards > 1 else [self._host.history]
        for index, label in list(self._open.items()):
            (guess, feedback), count = histories[index][-1], ""
            if feedback == game.feedbacks[-1]:
                del self._open[index]
                count = "   won" * bool(label)
            else:
                with suppress(TooLargeError), Meter("counting"):
                    count = f"   {plural(game.count(histories[index]), 'code')} left"
            turn = [f"  {label}", *_paint_turn(game, guess, feedback)]
            width = sum(len(part if isinstance(part, str) else part[0]) for part in [*turn, count])
            display.styled(*turn, "\n" if count and width > WIDTH else "", count)

    def _hint(self) -> None:
        try:
            with Meter("finding a hint"):
                code = self._host.hint()
        except NoneFoundError:
            say("There is no hint: the codes that fit are too hard to find.")
        except TooLargeError:
            say("The guesses so far have too many colours for a hint.")
        else:
            say(f"{self._open[min(self._open)]}{code} fits every answer so far.")

    def _help(self) -> None:
        say(f"Type a guess, like {self._game.notation.example}. The answer {self._game.notation.meaning}.")
        if self._hard:
            where = " of one open board" if self._boards > 1 else ""
            say(f"Each guess must keep every G{where} in its place, and use every Y.")
        self._show_keys()

    def _show_keys(self) -> None:
        say("Type ? for a hint. An empty line gives up, and q quits.")

    def _reveal(self, ending: str) -> None:
        secret = self._host.secret
        if self._boards > 1:
            say(
                " ".join([f"{ending}.", *(f"{label}{secret[index]}." for index, label in self._open.items())])
            )
        else:
            say(f"{ending}. The code {'could have been' if self._evil else 'was'} {secret}.")


def _paint_turn(game: mm.Game, guess: str, feedback: Any) -> Parts:
    pegs = [part for part in paint_guess(game, guess, feedback) if isinstance(part, tuple)]
    return [*(_tiles(pegs) if display.has_colour() else [guess]), f"   {game.notation.in_full(feedback)}"]


def _paint_symbols(game: mm.Game) -> Parts:
    if game.notation.marks or not display.has_colour():
        return [game.notation.symbols]
    return _tiles([(symbol, INKS[colour]) for symbol, colour in game.notation.colours.items()])


def _tiles(pegs: list[tuple[str, str]]) -> Parts:
    return [part for symbol, ink in pegs for part in (" ", (f" {symbol} ", ink))][1:]
