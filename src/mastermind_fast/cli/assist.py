"""`mastermind assist`"""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from typing import Any, NamedTuple, TypeAlias

import click

import mastermind_fast as mm

from ..errors import ContradictionError, MastermindError, NoneFoundError, TooLargeError, plural, quote
from . import display, options
from .board import BoardOptions, board_options, read_opening
from .meter import Meter
from .terminal import HELP, QUIT, WIDTH, Prompter, parsed, say, sentence, tell, unlisted_remarks

# By board. A board's turns end at its win, and lag behind the others' while its feedback is awaited.
Histories: TypeAlias = list[list[tuple[str, Any]]]

TOP = 10
FEW = 12  # candidates, which are named unasked
_FIX = re.compile(r"fix +(\d{1,4})[ :]+(.+)", re.IGNORECASE)
_REFUSE = re.compile(r"x(?: +(\w[^\s,]+))?", re.IGNORECASE)
_KEYS = (*QUIT, *HELP, "u", "undo", "l", "list", "t", "top", "x")
_ON_BOARD = re.compile(r"(\d{1,4})[ :]+(.+)")
_NONE_FOUND = "No code was found that fits, though there may be one."


@click.command()
@click.argument("turns", nargs=-1, metavar="[GUESS:FEEDBACK]...")
@board_options
@options.boards
@click.option("--list", "listing", is_flag=True, help="List the codes that are left, with their chances.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Show the N best guesses.")
@click.option("--refuse", multiple=True, metavar="WORD", help="A word that the real game did not accept.")
@options.strategy
@options.any_rule()
@options.seed
@options.guessing
@options.as_json
def assist(
    turns: tuple[str, ...],
    board: BoardOptions,
    boards: int,
    listing: bool,
    top: int | None,
    refuse: tuple[str, ...],
    strategy_file: str | None,
    rule: str | None,
    opening: tuple[str, ...],
    as_json: bool,
    **guessing: Any,
) -> None:
    """Suggest guesses for a game played elsewhere.

    Given the turns so far, like 1122:1b0w, it answers once. Given none, it asks as you play. With --boards,
    a turn has a feedback for each board that is open, like 1122:1b0w,0b2w.
    """
    for_one = {"strategy": strategy_file, "rule": rule} | {
        name: guessing[name] for name in ("seed", "consistent")
    }
    for flag in (flag for flag, value in for_one.items() if value and boards > 1):
        raise MastermindError(f"--{flag} is for one board, and --boards has a rule of its own")
    with Meter("assist"):
        strategy = None if strategy_file is None else board.strategy(strategy_file)
        game = strategy.game if strategy else board.game()
        board.check_columns()
        guesses = read_opening(game, opening)
        if rule not in (None, "sampled") and not game.is_listable:
            tell(f"The rule {rule} needs a list of the codes, and this board is too large: using sampled.")
            rule = None
        helper = mm.Assistant(game, rule, boards=boards, strategy=strategy, opening=guesses, **guessing)
        helper.refused = [word for words in refuse for word in words.split(",")]
    conversation = Conversation(
        Report(helper, boards, strategy is not None, listing, top, as_json, sys.stdout)
    )
    if turns:
        conversation.answer(turns)
        return
    # With --json, standard output keeps to the objects.
    with suppress(EOFError), redirect_stdout(sys.stderr if as_json else sys.stdout):
        conversation.converse()


class State(NamedTuple):
    """What the player has told."""

    histories: Histories
    refused: list[str]


class Conversation:
    """Reads turns and keys. It keeps every state for undo, even one that no code fits."""

    def __init__(self, report: Report) -> None:
        self._report, self._game, self._several = report, report.helper.game, report.boards > 1
        self._states = [State([[]] * report.boards, report.helper.refused)]
        self._has_words = not self._game.notation.symbols and self._game.scoring in mm.read.choices("scoring")
        self._is_asking = False
        self._guess: str | None = None  # the guess that bare feedback answers; None while nothing fits
        self._prompter = Prompter(sys.stderr if report.as_json else None)
        self._fix_usage = "fix ROW BOARD FEEDBACK" if self._several else "fix ROW FEEDBACK"

    def answer(self, turns: Sequence[str]) -> None:
        """Advise once, after turns from the command line."""
        for text in turns:
            self._add_turn(text, None)
        self._report.take_up(self._states[-1])
        self._report.advise()

    def converse(self) -> None:
        say(f"{self._game.notation.title}{f', on {self._report.boards:,} boards' * self._several}.")
        self._is_asking = True
        self._help()
        while self._show():
            steps = len(self._states)
            while steps == len(self._states):
                try:
                    self._obey(self._prompter.ask(self._prompt()))
                except MastermindError as error:
                    say(sentence(error))

    @property
    def _histories(self) -> Histories:
        return self._states[-1].histories

    @property
    def _guesses(self) -> list[str]:
        return [guess for guess, _ in max(self._histories, key=len)]

    @property
    def _waiting(self) -> list[int]:
        """The open boards whose feedback to one guess comes next."""
        turns = {
            board: len(rows) for board, rows in enumerate(self._histories) if not _is_won(self._game, rows)
        }
        fewest = min(turns.values(), default=0)
        return [board for board, count in turns.items() if count == fewest]

    @property
    def _half_answered(self) -> str | None:
        """The guess that some boards have answered, and those that wait have not."""
        turns = [len(self._histories[board]) for board in self._waiting]
        return self._guesses[turns[0]] if turns and turns[0] < len(self._guesses) else None

    def _prompt(self) -> str:
        if self._guess is None:
            return "fix or undo> "
        return f"{f'board {self._waiting[0] + 1}, ' * self._several}feedback for {self._guess}> "

    def _show(self) -> bool:
        """Show where the game stands, and say whether it goes on."""
        if not (unfinished := self._half_answered):
            print()
        try:
            self._report.take_up(self._states[-1])
            self._guess = unfinished or self._report.advise()
        except (ContradictionError, NoneFoundError) as error:
            self._guess = None
            if unfinished:
                print()
            self._report.show_suspects(self._histories, error)
            say(f"Type `{self._fix_usage}` to change a row, or `u` to undo.")
            if self._has_words:
                say("If the answer is not listed, type it with its feedback once you have won.")
            return True
        return self._guess is not None

    def _help(self) -> None:
        lowest, example = map(self._game.notation.short, self._game.feedbacks[:2])
        lines = {"feedback": self._game.notation.how_to_write}
        if self._several:
            lines[f"{example}, {lowest}"] = "the feedback of several open boards, in order"
        lines["a code"] = "you played that instead; its feedback may follow on the line"
        if self._several:
            lines[f"fix 2 3 {example}"] = "change row 2 of board 3; `fix 2 CODE` changes that row's guess"
        else:
            lines[f"fix 2 {example}"] = "change row 2"
        if self._has_words:
            lines["x"] = "the game did not accept this word: suggest another"
        lines["l, t"] = "list the codes that are left, show the top guesses"
        lines["u, q, ?"] = "undo, quit, this help"
        for typed, meaning in lines.items():
            print(f"  {typed:{max(13, *map(len, lines))}} {meaning}")

    def _obey(self, text: str) -> None:
        code = parsed(mm.read.code, self._game, text)
        is_label = self._game.scoring == "table" and parsed(mm.read.feedback, self._game, text)
        word = "" if code or is_label else text.lower()  # "undo" may be a guess, if it is listed
        if not code and word not in _KEYS and parsed(mm.read.feedback, self._game, text) is None:
            code = parsed(_any_word, self._game, text)
        if word in QUIT:
            raise EOFError
        if word in ("?", *HELP) or not text:
            self._help()
        elif word in ("u", "undo"):
            if len(self._states) == 1:
                raise MastermindError("there is nothing to undo")
            self._states.pop()
        elif match := _FIX.fullmatch(text):
            self._fix(int(match[1]), match[2])
        elif self._guess is None:
            is_turn = parsed(mm.read.turn_across, self._game, text) is not None
            if not (is_turn and self._has_words and self._waiting):
                raise MastermindError(f"no code fits yet: type `{self._fix_usage}`, or `u` to undo")
            self._add_turn(text, None)  # an unlisted word may have won
        elif self._has_words and (match := _REFUSE.fullmatch(word)):
            self._refuse(mm.read.guess(self._game, match[1], unlisted=True) if match[1] else self._guess)
        elif word in ("l", "list"):
            self._report.show_candidates()
        elif word in ("t", "top"):
            self._check_turn_is_whole()
            self._report.show_top()
        elif code and self._means_guess(text):
            self._play(code)
        else:
            self._add_turn(text, self._guess)

    def _means_guess(self, code: str) -> bool:
        """Whether a code was meant as one. It may spell a feedback too, as BBWW does."""
        if (feedback := parsed(mm.read.feedback, self._game, code)) is None:
            return True
        if not self._game.notation.marks and re.search(r"\d", code):  # counts, like 11 or 1A2B
            return False
        say(f"{code} could be your guess, or the feedback {self._game.notation.spoken(feedback)}.")
        while (answer := self._prompter.ask("guess or feedback? [g/f] ").lower())[:1] not in ("g", "f"):
            if answer in QUIT:
                raise EOFError
        return answer.startswith("g")

    def _play(self, guess: str) -> None:
        if guess != self._half_answered:
            self._check_turn_is_whole()
        if guess != self._guess:
            self._remark(guess)
        self._guess = guess

    def _remark(self, guess: str) -> None:
        """A slip of the hand makes an unlisted word, and must not pass in silence."""
        for remark in unlisted_remarks(self._game, [guess]):
            (say if self._is_asking else tell)(remark)

    def _refuse(self, word: str) -> None:
        self._check_turn_is_whole()
        if word in self._guesses:
            raise MastermindError(f"{word} has had its feedback, so the game accepted it")
        say(f"Struck out {word}.")
        self._states.append(State(self._histories, [*self._states[-1].refused, word]))

    def _check_turn_is_whole(self) -> None:
        if guess := self._half_answered:
            board = self._waiting[0] + 1
            raise MastermindError(
                f"board {board} has yet to answer {guess}: give its feedback, or `u` to undo"
            )

    def _add_turn(self, text: str, asked: str | None) -> None:
        """At a prompt, the guess that was `asked` about may be left out, and so may the later boards."""
        histories = self._histories.copy()
        if self._several:
            (guess, feedbacks), boards = mm.read.turn_across(self._game, text, asked), self._waiting
        else:
            (guess, *feedbacks), boards = mm.read.turn(self._game, text, asked), [0]
        if len(feedbacks) > len(boards) or (len(feedbacks) < len(boards) and not asked):
            waiting = f"{plural(len(boards), 'board')} {'is' if len(boards) == 1 else 'are'} waiting"
            raise MastermindError(f"{quote(text)} has {plural(len(feedbacks), 'feedback')}, but {waiting}")
        self._play(guess)
        for board, feedback in zip(boards, feedbacks, strict=False):
            histories[board] = [*histories[board], (guess, feedback)]
        self._states.append(self._states[-1]._replace(histories=histories))

    def _fix(self, row: int, text: str) -> None:
        game, histories, guesses = self._game, list(map(list, self._histories)), self._guesses
        if not 1 <= row <= len(guesses):
            raise MastermindError(f"there is no row {row}: the game has {plural(len(guesses), 'row')}")
        if not self._several:
            histories[0][row - 1] = mm.read.turn(game, text, guesses[row - 1])
        elif (told := _ON_BOARD.fullmatch(text)) and (
            feedback := parsed(mm.read.feedback, game, told[2])
        ) is not None:
            board = int(told[1])
            if not 1 <= board <= len(histories) or len(rows := histories[board - 1]) < row:
                raise MastermindError(f"there is no board {board} with a row {row}")
            rows[row - 1] = guesses[row - 1], feedback
            if _is_won(game, rows[:row]):
                del rows[row:]
        elif guess := parsed(_any_word, game, text):
            for rows in (rows for rows in histories if len(rows) >= row):
                rows[row - 1] = guess, rows[row - 1][1]
        else:
            raise MastermindError(f"type `{self._fix_usage}`, or `fix ROW CODE` to change a guess")
        self._states.append(self._states[-1]._replace(histories=histories))
        if self._guesses[row - 1] != guesses[row - 1]:
            self._remark(self._guesses[row - 1])


class BoardFacts(NamedTuple):
    """What is known of one board."""

    turns: int
    solved: bool
    likeliest: list[str]  # a few candidates, where there is cause to name any
    left: int | None
    at_least: int
    unlisted: bool

    @property
    def few(self) -> list[str] | None:
        return self.likeliest if self.left == len(self.likeliest) else None


class Report(NamedTuple):
    """Shows what an assistant knows, as text or as JSON."""

    helper: mm.Assistant
    boards: int
    has_strategy: bool
    listing: bool  # whether every suggestion comes with the candidates
    top: int | None  # and with a ranking of so many guesses
    as_json: bool
    objects: Any  # the stream for JSON

    def take_up(self, state: State) -> None:
        helper = self.helper
        with Meter("thinking"):
            if helper.refused != state.refused:
                helper.history = [[]] * self.boards if self.boards > 1 else []  # the old rows may not fit
                helper.refused = state.refused
            helper.history = state.histories if self.boards > 1 else state.histories[0]

    def advise(self) -> str | None:
        """Show what is left and the next guess, and return that unless the game is won."""
        helper = self.helper
        with Meter("thinking"):
            guess, facts = None if helper.solved else helper.suggest(), self._facts()
        for number, board in enumerate(facts, 1):
            is_listed = not unlisted_remarks(helper.game, board.likeliest[:1] * board.unlisted)
            if board.unlisted and (is_listed or not board.solved):
                remark = _unlisted_remark(board, "allowed" if is_listed else "doubtful")
                (tell if self.as_json else say)(f"Board {number}: " * (self.boards > 1) + remark)
        if self.as_json:
            self._emit(guess, facts)
            return guess
        turns = max(board.turns for board in facts)
        if self.boards > 1:
            self._show_boards(facts, listing=self.listing)
        if guess is None:
            found = (
                f"all {self.boards:,} boards,"
                if self.boards > 1
                else f"the code is {facts[0].likeliest[0]}, found"
            )
            say(f"Solved: {found} in {plural(turns, 'guess')}.")
            return None
        if self.boards == 1:
            say(_what_is_left(facts[0]))
        try:
            if self.listing and self.boards == 1:
                self.show_candidates()
            if self.top:
                self.show_top()
        except TooLargeError as error:  # it may not be after the next guess
            say(sentence(error))
        is_off = self.has_strategy and helper.source == "rule"
        say(f"Guess {turns + 1}: try {guess}{f' (by {helper.rule}, off the strategy)' * is_off}")
        return guess

    def _by_board(self, value: Any) -> list[Any]:
        return list(value) if self.boards > 1 else [value]

    def _facts(self) -> list[BoardFacts]:
        helper = self.helper
        histories, left, at_least, unlisted = map(
            self._by_board, (helper.history, helper.left, helper.at_least, helper.unlisted)
        )
        names_some = any(unlisted) or any(count and count <= FEW for count in left)
        chances = self._by_board(helper.candidates(FEW)) if names_some else [[]] * self.boards
        return [
            BoardFacts(len(rows), _is_won(helper.game, rows), [code for code, _ in some], *counts)
            for rows, some, *counts in zip(histories, chances, left, at_least, unlisted, strict=True)
        ]

    def _emit(self, guess: str | None, facts: list[BoardFacts]) -> None:
        boards: list[dict[str, Any]] = []
        for board in facts:
            state = (
                {"solved": board.solved}
                if self.boards > 1
                else {"source": self.helper.source if guess else "rule"}
            )
            unusual = (
                {"unlisted": True}
                if board.unlisted
                else {"found": board.at_least}
                if board.left is None
                else {}
            )
            boards.append({"left": board.left, "candidates": board.few, **state, **unusual})
        ranking = {}
        try:
            with Meter("thinking"):
                if self.listing:
                    for fields, chances in zip(boards, self._by_board(self.helper.candidates()), strict=True):
                        fields["list"] = [{"code": code, "chance": chance} for code, chance in chances]
                if self.top and guess:
                    ranking["top"] = list(map(vars, self.helper.top(self.top)))
        except TooLargeError as error:
            tell(sentence(error))
        if self.boards > 1:
            fields = {"guess": guess, "boards": boards}
        else:
            fields = {"guess": guess or facts[0].likeliest[0], **boards[0]}
        with redirect_stdout(self.objects):
            display.emit(**fields, **ranking, solved=guess is None)

    def show_candidates(self) -> None:
        if self.boards > 1:
            self._show_boards(self._facts(), listing=True)
            return
        with Meter("listing"):
            chances = self.helper.candidates()
        _show_chances(chances)

    def _show_boards(self, facts: list[BoardFacts], *, listing: bool) -> None:
        chances = self.helper.candidates() if listing else []
        for index, board in enumerate(facts):
            if board.solved:
                say(f"Board {index + 1}: won with {board.likeliest[0]}, at guess {board.turns}.")
                continue
            say(f"Board {index + 1}: {_codes_left(board.at_least, None if listing else board.few)}")
            if listing:
                _show_chances(chances[index])

    def show_top(self) -> None:
        with Meter("ranking"):
            ranking = self.helper.top(self.top or TOP)
        if self.boards > 1:
            rows = ((one.guess, f"{one.wins:.3f}", f"{one.entropy:.2f}") for one in ranking)
            display.table(["guess", "boards won\non average", "bits"], rows)
            return
        headings = ["guess", "chance\nto win", "bits", "left on\naverage", "left at\nworst"]
        display.table(headings, map(_cells, ranking))
        if any(one.sampled for one in ranking):
            say("Only some guesses were tried. A ~ marks what rests on a sample.")

    def show_suspects(self, histories: Histories, error: ContradictionError | NoneFoundError) -> None:
        """The rows of a board that no code is known to fit, with the feedback that would mend each."""
        game, board, verdict, causes = self.helper.game, 0, _NONE_FOUND, []
        if isinstance(error, ContradictionError):
            board, causes = error.board, error.advice
            verdict = f"No code fits board {board + 1}." if self.boards > 1 else "No code fits."
        unmarked = "Two or more rows are wrong:" if game.is_listable else "Check the rows:"
        say(f"{verdict} {'One of the marked rows may be wrong:' if error.fixes else unmarked}")
        for index, (guess, feedback) in enumerate(histories[board]):
            fits = ", ".join(map(game.notation.short, error.fixes.get(index, ())))
            say(
                f"{index + 1:3}  {guess}:{game.notation.short(feedback)}"
                + (f"  <- would fit: {fits}" if fits else "")
            )
        for cause in causes:
            say(sentence(cause))


def _any_word(game: mm.Game, text: str) -> str:
    return mm.read.guess(game, text, unlisted=True)


def _is_won(game: mm.Game, rows: Sequence[tuple[str, Any]]) -> bool:
    return any(feedback == game.feedbacks[-1] for _, feedback in rows)


def _codes_left(count: int, few: Sequence[str] | None) -> str:
    return f"{plural(count, 'code')} left{': ' + ', '.join(few) if few else ''}."


def _what_is_left(board: BoardFacts) -> str:
    if board.left is not None:
        return _codes_left(board.left, board.few) + " That is the answer." * (board.left == 1)
    if board.at_least:
        return f"At least {plural(board.at_least, 'code')} left."
    return f"{_NONE_FOUND} Check the rows, or go on."


def _unlisted_remark(board: BoardFacts, kind: str) -> str:
    words = ", ".join(board.likeliest[:4]) + f" and {board.at_least - 4:,} more" * (board.at_least > 4)
    fit = f"word {words} does" if board.left == 1 else f"words {words} do"
    way_on = "" if board.solved else f" Check the rows, or go on among the {kind} words."
    return f"No listed answer fits, but the {kind} {fit}.{way_on}"


def _percent(chance: float) -> str:
    """No rounding makes a code seem impossible, or certain."""
    if 0 < chance < 0.0001:
        return "<0.01%"
    return ">99.99%" if 0.9999 < chance < 1 else f"{chance:.2%}"


def _show_chances(chances: Sequence[tuple[str, float]]) -> None:
    cells = [f"{code} {_percent(chance):>7}" for code, chance in chances]
    width = max(map(len, cells)) + 3
    step = max(1, (WIDTH + 1) // width)
    for start in range(0, len(cells), step):
        print("  " + "".join(cell.ljust(width) for cell in cells[start : start + step]).rstrip())


def _cells(one: mm.RankedGuess) -> list[str]:
    mark = "~" if "entropy" in one.sampled else ""
    figures = f"{one.entropy:.2f}", f"{one.expected_size:,.1f}", f"{one.largest:,}"
    return [one.guess, _percent(one.chance), *(mark + figure for figure in figures)]
