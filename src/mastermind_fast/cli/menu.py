"""The four-choice menu on the classic board. Users replay recordings through it, so its screens are fixed."""

import re
from contextlib import suppress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import mastermind_fast as mm

from .terminal import Prompter

Codes: TypeAlias = NDArray[np.int64]

TURNS = 10
OPENER = "1122"
CODE = re.compile("[1-6]{4}")
SEED = re.compile("[0-9]{1,6}")
RETYPE = "Type 4 colours, each 1 to 6, like 1234"


class _Cancelled(Exception):
    """An empty answer."""


def run_menu() -> int:
    print("== Mastermind ==")
    print(
        "Codes of 4 colours, each 1 to 6: black for right colour, right place; "
        "white for right colour, wrong place."
    )
    with suppress(EOFError):
        _Menu().loop()
    print("Bye.")
    return 0


def secret_for(seed: int) -> str:
    colours = ""
    for _ in range(4):
        seed = (1664525 * seed + 1013904223) % 2**32
        colours += str((seed >> 16) % 6 + 1)
    return colours


class _Menu:
    def __init__(self) -> None:
        self._game, self._prompter = mm.Game(), Prompter()

    def loop(self) -> None:
        choices = {"1": self._play, "2": self._watch, "3": self._score}
        while True:
            print("\n1) play  2) watch the computer  3) score a guess  4) quit")
            if (choice := self._prompter.ask("choice> ")) == "4":
                return
            try:
                choices.get(choice, lambda: print("Pick a number from 1 to 4."))()
            except _Cancelled:
                print("Cancelled.")

    def _ask(self, prompt: str) -> str:
        if not (answer := self._prompter.ask(prompt)):
            raise _Cancelled
        return answer

    def _ask_secret(self) -> str:
        while not SEED.fullmatch(seed := self._ask("seed (0 to 999999)> ")):
            print("Type a whole number from 0 to 999999.")
        return secret_for(int(seed))

    def _narrow(self, left: Codes, guess: str, secret: str) -> Codes:
        scores = self._game.score_matrix[self._game.encode(guess)]
        fitting: Codes = left[scores[left] == scores[self._game.encode(secret)]]
        return fitting

    def _play(self) -> None:
        secret, left, turn = self._ask_secret(), self._game.candidates(), 1
        print(f"I have picked a code: 4 colours, each 1 to 6, repeats allowed. You have {TURNS} guesses.")
        while turn <= TURNS:
            guess = self._prompter.ask(f"guess {turn} (4 colours 1 to 6, ? for a hint)> ")
            if guess in ("", secret):
                print(
                    f"4 black: that is the code, in {turn} guesses."
                    if guess
                    else f"You stopped. The code was {secret}."
                )
                return
            if guess == "?":
                print(f"A code that fits every answer so far: {self._game.decode(left[0])}.")
            elif CODE.fullmatch(guess):
                left, turn = self._answer(left, guess, secret), turn + 1
            else:
                print(f"{RETYPE}.")
        print(f"No guesses left. The code was {secret}.")

    def _answer(self, before: Codes, guess: str, secret: str) -> Codes:
        left, (black, white) = self._narrow(before, guess, secret), self._game.score(guess, secret)
        fit = "1 code still fits" if len(left) == 1 else f"{len(left):,} codes still fit"
        remark = ""
        if self._game.encode(guess) not in before:
            remark = " (That guess could not have been the code: it did not fit an earlier answer.)"
        print(f"{black} black, {white} white. {fit} every answer.{remark}")
        return left

    def _watch(self) -> None:
        secret = self._ask("your code (4 colours 1 to 6), or random> ")
        if secret == "random":
            secret = self._ask_secret()
            print(f"The code is {secret}.")
        elif not CODE.fullmatch(secret):
            print(f"{RETYPE}, or random.")
            return
        print(f"The rule: guess {OPENER}, then the first code, in order, that fits every answer so far.")
        print("  guess  code  answer             codes left")
        left, guess, turn = self._game.candidates(), "", 0
        while guess != secret:
            guess, turn = self._game.decode(left[0]) if turn else OPENER, turn + 1
            left, (black, white) = self._narrow(left, guess, secret), self._game.score(guess, secret)
            print(f"{turn:7}  {guess}  {black} black, {white} white{len(left):13}")
        counts = self._guess_counts(self._game.candidates(), self._game.encode(OPENER))
        print(
            f"Solved in {turn} guesses. Over all {len(counts):,} codes this rule never needs more than "
            f"{max(counts)}: {sum(counts):,} guesses in all, {sum(counts) / len(counts):.2f} a code."
        )

    def _guess_counts(self, left: Codes, guess: int) -> list[int]:
        """The guesses that the computer needs for each of `left`, in no order, starting with `guess`."""
        others = left[left != guess]
        scores = self._game.score_matrix[guess, others]
        parts = (others[scores == score] for score in np.unique(scores))
        later = [1 + count for part in parts for count in self._guess_counts(part, part[0])]
        return [1] * (len(left) - len(others)) + later

    def _score(self) -> None:
        guess, secret = self._ask("guess (4 colours 1 to 6)> "), self._ask("code (4 colours 1 to 6)> ")
        if not (CODE.fullmatch(guess) and CODE.fullmatch(secret)):
            print(f"{RETYPE}.")
            return
        print("  colour  in guess  in code  in both")
        for colour in sorted(set(guess + secret)):
            ours, theirs = guess.count(colour), secret.count(colour)
            print(f"{colour:>8}{ours:10}{theirs:9}{min(ours, theirs):9}")
        black, white = self._game.score(guess, secret)
        print(
            f"Colours in both: {black + white}. Right colour in the right place: {black} black. "
            f"The rest, {black + white} - {black}: {white} white."
        )
