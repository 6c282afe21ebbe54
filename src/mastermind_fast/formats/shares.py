"""A game as its player has it: the guesses, and beside them a share text, the secret, or both."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np

from ..errors import ContradictionError, MastermindError, plural
from ..model.alphabet import letters, spell
from ..model.scorings.by_place import with_emoji
from ..model.spec import GameSpec
from .files import Source, name_of
from .inputs import FOR_WORDS, MAX_TURNS, Told, accepts, read_code, read_played, read_turn
from .records import Line, blaming, cells_of

UNTOLD = -1  # in place of a feedback id
NO_GUESSES = "a share text holds no guesses"

_SQUARE = re.compile("[\u2b1b\u2b1c\u26aa\u26ab\U0001f534\U0001f535\U0001f7e0-\U0001f7eb]")
_SQUARES = re.compile(f"(?:{_SQUARE.pattern}[\ufe0e\ufe0f]? ?)+")
_UNCLEAR = re.compile(
    "[\u26aa\u26ab\U0001f534\U0001f535\U0001f7e0-\U0001f7e5]"
)  # circles, and the red square
_SCORE = re.compile(r"(?i)(?:\D.*)?(?<![^\s*(])([1-9]\d?|X|-)/(\d\d?)(?:\W.*)?")  # Wordle 1,234 4/6*
_LINK = re.compile(r"(?i)(?:https?://)?(?:[\w-]+\.)+[a-z]{2,}(?:/\S*)?")
_GREEN = "\N{LARGE GREEN SQUARE}"
_LONGEST_TITLE = 200
_notice = logging.getLogger("mastermind_fast").warning


def is_title(spec: GameSpec, line: str) -> bool:
    return len(line) <= _LONGEST_TITLE and bool(_SCORE.fullmatch(line)) and not accepts(read_turn, spec, line)


def is_shared(spec: GameSpec, line: str) -> bool:
    """Whether a line is a share text's title, or starts with a row of its grid."""
    line = _joined(line)
    if not spec.scoring.marks:  # then no feedback has green, though a colour may
        return bool(_SQUARES.fullmatch(line)) and _GREEN in line and _GREEN not in spec.definition.symbols
    return bool(_SQUARES.match(line) and not accepts(read_turn, spec, line)) or is_title(spec, line)


def check_one_board(spec: GameSpec, lines: Iterable[str]) -> None:
    """Refuse a grid that is not one board's, in marks that this game has."""
    rows = [line for line in map(_joined, lines) if _SQUARES.match(line) and is_shared(spec, line)]
    if rows and not spec.scoring.marks:
        advice = "add --scoring wordle" if spec.definition.words else FOR_WORDS
        raise MastermindError(
            f"a share text marks each place, and the scoring {spec.scoring.name} does not: {advice}"
        )
    for row in rows:
        boards, rest = divmod(len(_SQUARE.findall(row)), spec.pegs)
        if boards > 1 and not rest and not re.search(r"\w", row):
            raise MastermindError("this share text has several boards: review one at a time, with --secret")
    if any(_UNCLEAR.search(row) and len(_SQUARE.findall(row)) >= spec.pegs for row in rows):
        raise MastermindError(
            "games differ in what red squares and circles mean, so this grid is not read: "
            "give the guesses without it, and --secret"
        )


def is_part(spec: GameSpec, line: str) -> bool:
    return is_shared(spec, line) or accepts(read_code, spec, _joined(line))


def _joined(line: str) -> str:
    """Without a spreadsheet's cells, or the bars with which chat programs hide a spoiler."""
    line = with_emoji(line)
    return " ".join(cells_of(line) if accepts(cells_of, line) else [line]).replace("||", " ").strip()


def told_by(spec: GameSpec, secret: str, row: Told, number: Callable[[str], int]) -> Told:
    """A row with the feedback that the secret gives. Any that it had must be the same."""
    book, short = spec.codebook, spec.scoring.short
    if book.listed and not {row.guess, secret} <= book.listed:
        spelt = [spell(word, accents=spec.definition.accents) for word in (row.guess, secret)]
        colours = np.unique(spelt, return_inverse=True)[1].astype(np.uint8)  # any numbering of letters serves
        id_ = int(spec.scoring.score(*colours.reshape(2, -1, 1))[0])
    else:
        id_ = int(spec.score_guess(number(row.guess), book.array([number(secret)]))[0])
    if row.feedback not in (UNTOLD, id_):
        raise ContradictionError(
            f"{row.guess} gets {short(id_)} from the secret {secret}, not {short(row.feedback)}"
        )
    return Told(row.guess, id_)


def read(
    source: Source, spec: GameSpec, lines: Iterable[Line], secret: str | None, guesses: Iterable[str]
) -> tuple[list[Told], bool]:
    """The turns in some lines, which more `guesses` may follow, and whether the title says hard mode."""
    game, slip = _Gathered(spec), None
    for (number, text), (_, following) in pairwise(chain(lines, [(0, "")])):
        try:
            with blaming(source, number, text):
                if not game.is_afterword(text, following):
                    game.add(text, following)
        except MastermindError as error:
            if not game.has_squares or _is_row(spec, text) or is_title(spec, text):
                raise
            slip = slip or error  # a misspelt guess, or else one more afterword
        if text.lower() == "guess" and len(game.guesses) == 1:
            _notice(f"In {name_of(source)}, line {number} is taken as a guess. If it is a header, remove it.")
    remarks = list(game.unlisted)
    for text in guesses:
        game.add(text)
    game.drop_remarks(remarks)
    if slip and game.lacks_guess:
        raise slip
    return game.rows(secret), game.is_starred and spec.scoring.has_hard_mode


def _is_row(spec: GameSpec, line: str) -> bool:
    """Whether a line has squares enough for a row, whole or not. A streak may be shown with one."""
    return 2 * len(_SQUARE.findall(with_emoji(line))) > spec.pegs


@dataclass
class _Gathered:
    """The lines of one game so far. The guesses may stand above the grid, below it or beside its rows."""

    spec: GameSpec
    guesses: list[Told] = field(default_factory=list)
    grid: list[int] = field(default_factory=list)
    score: tuple[str, ...] = ()  # the title's: the guesses or X, and the limit
    is_starred: bool = False
    has_squares: bool = False
    unlisted: list[int] = field(default_factory=list)  # the guesses that are an unlisted word and no more

    @property
    def lacks_guess(self) -> bool:
        if self.grid:
            return 0 < len(self.guesses) < len(self.grid)
        return not self.guesses or self.guesses[-1].feedback != self.spec.scoring.win

    def is_afterword(self, line: str, following: str) -> bool:
        """Whether a line follows the grid, and could be no guess, turn or row, nor another grid's title."""
        spec, cells = self.spec, _joined(line).replace(":", " ").split()
        if not self.has_squares or _is_row(spec, line) or accepts(read_turn, spec, line):
            return False
        if is_title(spec, line):
            return not _is_row(spec, following)
        is_guess = accepts(read_code, spec, _joined(line)) or len(letters(" ".join(cells))) == spec.pegs
        return not (is_guess or accepts(spec.scoring.read, cells[-1:] and cells[-1]))

    def add(self, line: str, following: str = "") -> None:
        spec, line = self.spec, line if accepts(read_turn, self.spec, line) else _joined(line)
        self.has_squares |= bool(spec.scoring.marks) and _is_row(spec, line)
        if max(len(self.guesses), len(self.grid)) == MAX_TURNS:
            raise MastermindError(f"a game has {MAX_TURNS:,} turns at most")
        if accepts(read_played, spec, line):
            self.unlisted += [] if accepts(read_code, spec, line) else [len(self.guesses)]
            self.guesses.append(Told(read_played(spec, line), UNTOLD))
        elif spec.scoring.marks and is_title(spec, line) and not _is_row(spec, line):
            if self.score:
                raise MastermindError("this is a second share text: give one game at a time")
            self.score = _SCORE.findall(line)[0]
            self.is_starred = line.removeprefix("* ").count("*") % 2 == 1  # emphasis takes a pair
        elif is_shared(spec, line) and (squares := _SQUARES.match(line)):
            feedback, beside = spec.scoring.read(squares[0]), line[squares.end() :].strip(" :-")
            if beside:
                self.guesses.append(Told(read_played(spec, beside), feedback))
            else:
                self.grid.append(feedback)
        elif accepts(read_turn, spec, line):
            self.guesses.append(read_turn(spec, line))
        elif not (_LINK.fullmatch(line) or self._is_other_title(line, following)):
            if " " in line:
                read_turn(spec, line)
            read_played(spec, line)

    def drop_remarks(self, indexes: list[int]) -> None:
        """An unlisted word that has no row of squares is a title or an afterword, like "Great"."""
        spare = len(self.guesses) - len(self.grid)
        if not self.grid:
            wins = [at for at, turn in enumerate(self.guesses) if turn.feedback == self.spec.scoring.win]
            indexes = [index for index in indexes if self.has_squares and wins and index > wins[0]]
        elif spare != len(indexes):
            indexes = [index for index in indexes if index >= len(self.grid)]
        self.guesses = [turn for index, turn in enumerate(self.guesses) if index not in indexes]

    def _is_other_title(self, line: str, following: str) -> bool:
        """As many guesses as rows are needed, so one that is misspelt cannot be lost in this way."""
        is_above_grid = not self.grid and _SQUARES.fullmatch(_joined(following))
        return bool(is_above_grid) and len(letters(line)) != self.spec.pegs

    def rows(self, secret: str | None) -> list[Told]:
        """The turns, once everything that was said of them agrees."""
        if not self.guesses:
            raise MastermindError(f"{NO_GUESSES}: add yours, each on a line or after the file's name")
        if self.grid and len(self.grid) != len(self.guesses):
            rows, guesses = plural(len(self.grid), "row"), plural(len(self.guesses), "guess")
            raise MastermindError(f"the grid has {rows}, for {guesses}")
        turns = list(map(self._with_row, self.guesses, self.grid)) or self.guesses
        if secret is not None:
            turns = [told_by(self.spec, secret, turn, self.spec.codebook.number) for turn in turns]
        for turn in (turn for turn in turns if turn.feedback == UNTOLD):
            raise MastermindError(f"{turn.guess} has no feedback: add that or the grid, or give --secret")
        self._check_score(turns)
        return turns

    def _with_row(self, turn: Told, feedback: int) -> Told:
        if turn.feedback not in (UNTOLD, feedback):
            guess, short = turn.guess, self.spec.scoring.short
            raise ContradictionError(f"{guess} has {short(turn.feedback)}, but {short(feedback)} in the grid")
        return Told(turn.guess, feedback)

    def _check_score(self, turns: Sequence[Told]) -> None:
        if not self.score:
            return
        said, limit = self.score
        is_won = turns[-1].feedback == self.spec.scoring.win
        if (is_won, len(turns)) != (said.isdigit(), int(said if said.isdigit() else limit)):
            played = f"{'won' if is_won else 'not won'} in {plural(len(turns), 'guess')}"
            raise ContradictionError(f"the title says {said}/{limit}, but the game is {played}")
