"""The assistant for boards that are played at once."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

from ...errors import ContradictionError, MastermindError, plural
from ...formats.inputs import accepts, read_code
from ...game import Game
from ...model.history import Row, is_won
from ...play.advising import chances_of, few_texts
from ...play.assistant_across import AssistantAcross
from .. import display
from ..meter import Meter
from ..terminal import say
from .conversation import Conversation, Wishes
from .listings import codes_left, show_chances, suspect_rows, unlisted_remark
from .typed import check_count, read_rows

# By board. A board's rows end at its win, and lag behind the others' while its feedback is awaited.
Histories: TypeAlias = tuple[tuple[Row, ...], ...]

_ON_BOARD = re.compile(r"(\d{1,4})[ :]+(.+)")


class SeveralBoards(Conversation[Histories]):
    fix_usage = "fix ROW BOARD FEEDBACK"

    def __init__(
        self, game: Game, boards: int, opening: Sequence[str], wishes: Wishes, *, hard: bool
    ) -> None:
        super().__init__(game, tuple(() for _ in range(boards)), wishes)
        self._assistant = AssistantAcross(game, opening, hard=hard)

    @property
    def _guesses(self) -> list[int]:
        return [row.guess for row in max(self.state, key=len)]

    @property
    def _open(self) -> list[int]:
        return [board for board, rows in enumerate(self.state) if not is_won(self.spec, rows)]

    @property
    def _waiting(self) -> list[int]:
        """The boards whose feedback to one guess comes next."""
        turn = min((len(self.state[board]) for board in self._open), default=0)
        return [board for board in self._open if len(self.state[board]) == turn]

    @property
    def _half_answered(self) -> int | None:
        """The guess that some boards have answered, and those that wait have not."""
        turns = [len(self.state[board]) for board in self._waiting]
        return self._guesses[turns[0]] if turns and turns[0] < len(self._guesses) else None

    def title(self) -> str:
        return f"{super().title()}, on {len(self.state):,} boards"

    def prompt(self) -> str:
        return f"board {self._waiting[0] + 1}, {super().prompt()}"

    def help(self) -> dict[str, str]:
        short = self.spec.scoring.short
        return {
            f"{short(1)}, {short(0)}": "the feedback of several open boards, in order",
            "a code": "you played that instead; its feedback may follow on the line",
            f"fix 2 3 {short(1)}": "change row 2 of board 3; `fix 2 CODE` changes that row's guess",
        }

    def go_on(self) -> int | None:
        if self._misfit() or self._half_answered is None:
            return super().go_on()
        return self._half_answered

    def _misfit(self) -> tuple[int, ContradictionError] | None:
        """The first board that no code fits."""
        with Meter("thinking"):
            for board, rows in enumerate(self.state):
                try:
                    self._assistant.board(rows)
                except ContradictionError as error:
                    return board, error
        return None

    def advise(self) -> int | None:
        if misfit := self._misfit():
            board, error = misfit
            raise ContradictionError(f"board {board + 1}: {error}", error.suspects)
        with Meter("thinking"):
            guess = self._assistant.advise(self.state) if self._open else None
        for board, rows in enumerate(self.state):
            if self._assistant.is_unlisted(rows):
                remark = unlisted_remark(self.spec, rows, is_won=board not in self._open)
                self.remark(f"Board {board + 1}: {remark}")
        if self.wishes.as_json:
            self._emit(guess)
            return guess
        self._show_boards(listing=self.wishes.listing)
        if guess is None:
            say(f"Solved: all {len(self.state):,} boards, in {plural(len(self._guesses), 'guess')}.")
            return None
        if self.wishes.top:
            self.show_top(self.wishes.top)
        say(f"Guess {len(self._guesses) + 1}: try {self.spec.codebook.text(guess)}")
        return guess

    def _show_boards(self, *, listing: bool) -> None:
        for board, rows in enumerate(self.state, 1):
            facts = self._facts(rows)
            if facts["solved"]:
                say(f"Board {board}: won with {facts['candidates'][0]}, at guess {len(rows)}.")
                continue
            say(f"Board {board}: {codes_left(facts['left'], None if listing else facts['candidates'])}")
            if listing:
                show_chances(chances_of(self.spec, self._assistant.board(rows).candidates))

    def _facts(self, rows: tuple[Row, ...]) -> dict[str, Any]:
        codes = self._assistant.board(rows).candidates
        return {
            "left": len(codes),
            "candidates": few_texts(self.spec, codes),
            "solved": is_won(self.spec, rows),
        }

    def _emit(self, guess: int | None) -> None:
        boards, more = list(map(self._facts, self.state)), {}
        with Meter("thinking"):
            for facts, rows in zip(boards, self.state, strict=True):
                if self._assistant.is_unlisted(rows):
                    facts["unlisted"] = True
                if self.wishes.listing:
                    facts["list"] = list(
                        map(vars, chances_of(self.spec, self._assistant.board(rows).candidates))
                    )
            if self.wishes.top and guess is not None:
                more["top"] = list(map(vars, self._assistant.ranking(self.state, self.wishes.top)))
        text = None if guess is None else self.spec.codebook.text(guess)
        self.emit(guess=text, boards=boards, **more, solved=guess is None)

    def show_candidates(self) -> None:
        self._show_boards(listing=True)

    def show_top(self, count: int) -> None:
        self._check_turn_is_whole()
        with Meter("ranking"):
            ranking = self._assistant.ranking(self.state, count)
        rows = ((one.guess, f"{one.wins:.3f}", f"{one.entropy:.2f}") for one in ranking)
        display.table(["guess", "boards won\non average", "bits"], rows)

    def play_instead(self, guess: int) -> None:
        if guess != self._half_answered:
            self._check_turn_is_whole()
        super().play_instead(guess)

    def _check_turn_is_whole(self) -> None:
        if (guess := self._half_answered) is not None:
            text, board = self.spec.codebook.text(guess), self._waiting[0] + 1
            raise MastermindError(
                f"board {board} has yet to answer {text}: give its feedback, or `u` to undo"
            )

    def after_turn(self, text: str) -> Histories:
        rows = read_rows(self.spec, None, text)
        check_count(text, rows, len(self._waiting))
        return self._after(rows)

    def after_feedback(self, guess: int, text: str) -> Histories:
        rows = read_rows(self.spec, guess, text)
        if len(rows) > len(self._waiting):
            check_count(text, rows, len(self._waiting))
        self.play_instead(rows[0].guess)
        return self._after(rows)

    def _after(self, rows: Sequence[Row]) -> Histories:
        added = dict(zip(self._waiting, rows, strict=False))
        return tuple((*old, added[board]) if board in added else old for board, old in enumerate(self.state))

    def after_fix(self, row: int, text: str) -> Histories:
        histories = list(map(list, self.state))
        if not 1 <= row <= len(self._guesses):
            raise MastermindError(f"there is no row {row}: the game has {plural(len(self._guesses), 'row')}")
        if (told := _ON_BOARD.fullmatch(text)) and accepts(self.spec.scoring.read, told[2]):
            board = int(told[1])
            if not 1 <= board <= len(histories) or len(rows := histories[board - 1]) < row:
                raise MastermindError(f"there is no board {board} with a row {row}")
            rows[row - 1] = rows[row - 1]._replace(feedback=self.spec.scoring.read(told[2]))
            if is_won(self.spec, rows[:row]):
                del rows[row:]
        elif accepts(read_code, self.spec, text):
            for rows in (rows for rows in histories if len(rows) >= row):
                rows[row - 1] = rows[row - 1]._replace(guess=read_code(self.spec, text))
        else:
            raise MastermindError(f"type `{self.fix_usage}`, or `fix ROW CODE` to change a guess")
        return tuple(map(tuple, histories))

    def suspects(self, *, shown: bool) -> list[str]:
        board = next(
            board for board, rows in enumerate(self.state) if not accepts(self._assistant.board, rows)
        )
        return suspect_rows(self.spec, self.state[board], f"No code fits board {board + 1}.")
