"""The assistant for one board."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

from ...errors import MastermindError, TooLargeError, plural
from ...formats.inputs import read_turn
from ...model.history import Row, is_won
from ...play.advising import Advice, Assistant
from .. import display
from ..meter import Meter
from ..terminal import say, sentence
from .conversation import Conversation, Wishes
from .listings import codes_left, percent, show_chances, suspect_rows, unlisted_remark
from .typed import read_row

if TYPE_CHECKING:
    from ...analysis.ranking import RankedGuess

_NONE_FOUND = "No code was found that fits, though there may be one."


class OneBoard(Conversation[tuple[Row, ...]]):
    fix_usage = "fix ROW FEEDBACK"

    def __init__(self, assistant: Assistant, rule: str, wishes: Wishes) -> None:
        super().__init__(assistant.game, (), wishes)
        self._assistant, self._rule = assistant, rule

    def advise(self) -> int | None:
        rows = self.state
        with Meter("thinking"):
            advice, won = self._assistant.advise(rows), is_won(self.spec, rows)
        if advice.unlisted:
            self.remark(unlisted_remark(self.spec, rows, is_won=won))
        if self.wishes.as_json:
            self._emit(advice, won=won)
        elif won:
            say(f"Solved: the code is {advice.guess}, found in {plural(len(rows), 'guess')}.")
        else:
            say(_what_is_left(advice))
            self._show_wishes()
            is_off = self._assistant.strategy and advice.source == "rule"
            how = f" (by {self._rule}, off the strategy)" if is_off else ""
            say(f"Guess {len(rows) + 1}: try {advice.guess}{how}")
        return None if won else self.spec.codebook.number(advice.guess)

    def _show_wishes(self) -> None:
        """What is too large now may not be after the next guess."""
        try:
            if self.wishes.listing:
                self.show_candidates()
            if self.wishes.top:
                self.show_top(self.wishes.top)
        except TooLargeError as error:
            say(sentence(error))

    def _emit(self, advice: Advice, *, won: bool) -> None:
        fields = asdict(advice)
        if advice.found is None:
            del fields["found"]
        if not advice.unlisted:
            del fields["unlisted"]
        try:
            with Meter("thinking"):
                if self.wishes.listing:
                    fields["list"] = list(map(vars, self._assistant.chances(self.state)))
                if self.wishes.top and not won:
                    fields["top"] = list(map(vars, self._assistant.ranking(self.state, self.wishes.top)))
        except TooLargeError as error:
            self.remark(sentence(error))
        self.emit(**fields, solved=won)

    def show_candidates(self) -> None:
        with Meter("listing"):
            chances = self._assistant.chances(self.state)
        show_chances(chances)

    def show_top(self, count: int) -> None:
        with Meter("ranking"):
            ranking = self._assistant.ranking(self.state, count)
        headings = ["guess", "chance\nto win", "bits", "left on\naverage", "left at\nworst"]
        display.table(headings, map(_cells, ranking))
        if any(one.sampled for one in ranking):
            say("Only some guesses were tried. A ~ marks what rests on a sample.")

    def help(self) -> dict[str, str]:
        return {
            "a code": "you played that instead; its feedback may follow on the line",
            f"fix 2 {self.spec.scoring.short(1)}": "change row 2",
        }

    def after_turn(self, text: str) -> tuple[Row, ...]:
        return (*self.state, read_turn(self.spec, text))

    def after_feedback(self, guess: int, text: str) -> tuple[Row, ...]:
        return (*self.state, read_row(self.spec, guess, text))

    def after_fix(self, row: int, text: str) -> tuple[Row, ...]:
        rows = list(self.state)
        if not 1 <= row <= len(rows):
            raise MastermindError(f"there is no row {row}: the game has {plural(len(rows), 'row')}")
        rows[row - 1] = read_row(self.spec, rows[row - 1].guess, text)
        return tuple(rows)

    def suspects(self, *, shown: bool) -> list[str]:
        return suspect_rows(self.spec, self.state, "No code fits." if shown else _NONE_FOUND)


def _cells(one: RankedGuess) -> list[str]:
    mark = "~" if "entropy" in one.sampled else ""
    figures = f"{one.entropy:.2f}", f"{one.expected_size:,.1f}", f"{one.largest:,}"
    return [one.guess, percent(one.chance), *(mark + figure for figure in figures)]


def _what_is_left(advice: Advice) -> str:
    if advice.left is not None:
        return codes_left(advice.left, advice.candidates) + (
            " That is the answer." if advice.left == 1 else ""
        )
    if advice.found:
        return f"At least {plural(advice.found, 'code')} left."
    return f"{_NONE_FOUND} Check the rows, or go on."
