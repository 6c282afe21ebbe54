"""`mastermind play`"""

from __future__ import annotations

from contextlib import suppress
from random import Random

import click

from ..candidates import counting
from ..errors import MastermindError, NoneFoundError, TooLargeError, plural
from ..formats.inputs import accepts, read_code
from ..game import Game, spec_of
from ..model.hard_mode import check_hard, check_hints, check_hints_across
from ..model.history import Row
from ..model.scorings.scoring import MAX_LISTED_PEGS
from ..model.spec import hide
from ..play.hosts import EvilHost, HonestHost, Host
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
        spec = spec_of(game)
        check_hard(spec, hard)
        hosts: list[Host] = (
            [EvilHost(spec)]
            if evil
            else [HonestHost(spec, code) for code in hide(spec, Random(seed), boards)]
        )
    if not options.is_given("max_guesses"):
        max_guesses = (max_guesses if spec.pegs <= MAX_LISTED_PEGS else spec.pegs + spec.colours) + boards - 1
    modes = {f"on {boards:,} boards": boards > 1, "hard mode": hard, "against an evil host": evil}
    title = ", ".join([display.title(game), *(mode for mode, is_on in modes.items() if is_on)])
    say(f"{title}. You have {plural(max_guesses, 'guess')}.")
    if not spec.definition.words:
        display.styled("Symbols: ", *paint_symbols(game))
    with suppress(EOFError):
        _Session(game, hosts, prompter, hard=hard).play(max_guesses)
        if (
            boards == 1
            and hosts[0].rows
            and spec.codebook.is_listable
            and len(game) <= _REVIEW_UP_TO
            and prompter.ask("Review the game? [y/N] ").lower() in ("y", "yes")
        ):
            show_review(game, hosts[0].rows, hard=hard)


class _Session:
    def __init__(self, game: Game, hosts: list[Host], prompter: Prompter, *, hard: bool) -> None:
        self._game, self._spec, self._hosts, self._hard = game, spec_of(game), hosts, hard
        self._prompter = prompter

    @property
    def _turns(self) -> int:
        return max(len(host.rows) for host in self._hosts)

    @property
    def _open(self) -> dict[str, Host]:
        """Each host that is not beaten, by what starts a line about it."""
        width = len(str(len(self._hosts)))
        return {
            f"Board {number:{width}}: " if self._hosts[1:] else "": host
            for number, host in enumerate(self._hosts, 1)
            if not host.is_beaten
        }

    def play(self, turns: int) -> None:
        """Play to the end. Quitting raises EOFError, once the code is shown."""
        self._show_keys()
        ending = "You stopped"
        try:
            while (guess := self._ask()) is not None:
                for label, host in self._open.items():
                    host.answer(guess)
                    self._show_turn(label, host)
                if not self._open:
                    found = f"all {len(self._hosts):,} codes" if self._hosts[1:] else "the code"
                    say(f"You found {found} in {plural(self._turns, 'guess')}.")
                    return
                if self._turns == turns:
                    ending = "No guesses left"
                    break
        except EOFError:
            self._reveal(ending)
            raise
        self._reveal(ending)

    def _ask(self) -> int | None:
        """The next legal guess, or None for giving up."""
        while text := self._prompter.ask(f"guess {self._turns + 1}> "):
            word = "" if accepts(read_code, self._spec, text) else text.lower()  # "help" may be a guess
            if word in QUIT:
                raise EOFError
            if word in HELP:
                self._help()
            elif word == "?":
                self._hint(*next(iter(self._open.items())))
            else:
                try:
                    guess = read_code(self._spec, text)
                    if self._hard:
                        self._check_hints(guess)
                    return guess
                except MastermindError as error:
                    say(sentence(error))
        return None

    def _check_hints(self, guess: int) -> None:
        first, *others = self._hosts
        if others:
            check_hints_across(self._spec, guess, ((host.rows, host.secret) for host in self._hosts))
        else:
            check_hints(self._spec, guess, [row.guess for row in first.rows], first.secret)

    def _show_turn(self, label: str, host: Host) -> None:
        count = "   won" if label and host.is_beaten else ""
        if not host.is_beaten:
            with suppress(TooLargeError), Meter("counting"):
                count = f"   {plural(counting.count(self._spec, host.rows), 'code')} left"
        turn = [f"  {label}", *paint_turn(self._game, *host.rows[-1])]
        width = sum(len(part if isinstance(part, str) else part[0]) for part in [*turn, count])
        display.styled(*turn, "\n" if count and width > WIDTH else "", count)

    def _hint(self, label: str, host: Host) -> None:
        try:
            with Meter("finding a hint"):
                code = self._fitting_code(host.rows)
        except NoneFoundError:
            say("There is no hint: the codes that fit are too hard to find.")
        except TooLargeError:
            say("The guesses so far have too many colours for a hint.")
        else:
            say(f"{label}{self._spec.codebook.text(code)} fits every answer so far.")

    def _fitting_code(self, rows: list[Row]) -> int:
        if self._spec.weights is not None:
            return int(self._spec.heaviest_first(counting.candidates(self._spec, rows))[0])
        with suppress(TooLargeError):
            return counting.example(self._spec, rows)
        from ..search.sampling.rule import Sampled

        return Sampled(self._spec, consistent=True).choose(rows).guess

    def _help(self) -> None:
        say(f"Type a guess, like {self._spec.codebook.text(0)}. The answer {self._spec.scoring.meaning}.")
        if self._hard:
            where = " of one open board" if self._hosts[1:] else ""
            say(f"Each guess must keep every G{where} in its place, and use every Y.")
        self._show_keys()

    def _show_keys(self) -> None:
        say("Type ? for a hint. An empty line gives up, and q quits.")

    def _reveal(self, ending: str) -> None:
        codes = {label: self._spec.codebook.text(host.secret) for label, host in self._open.items()}
        if self._hosts[1:]:
            say(" ".join([f"{ending}.", *(f"{label}{code}." for label, code in codes.items())]))
        else:
            was = "could have been" if isinstance(self._hosts[0], EvilHost) else "was"
            say(f"{ending}. The code {was} {codes['']}.")
