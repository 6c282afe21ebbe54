"""The colours of pegs, on the page and in a terminal."""

import re
import sys
from importlib.resources import files

import pytest

from mastermind_fast.cli import terminal
from mastermind_fast.formats.notation import COLOURS, NEUTRAL, PALETTE, colours_of


@pytest.mark.parametrize(
    ("symbols", "colours"),
    [
        ("red blue grey gold", "red blue grey gold"),
        ("Gray GREY violet purple Silver", "grey grey violet purple silver"),
        ("blu yel grn", "blue yellow green"),
        ("🟡 🔴 ⚫ 🔵", "yellow red black blue"),
        ("rot blau gelb", "neutral neutral neutral"),
        ("red blank or bl", "red neutral neutral neutral"),
        ("R G B Y W K", "red green blue yellow white black"),
        ("1 b Blue red", "green brown blue red"),
        ("S T 10 blank 11", "red green blue neutral yellow"),
        ("♠ ♥ 甲 乙", "red green blue yellow"),
    ],
)
def test_a_symbol_gets_the_colour_that_it_names_and_a_word_no_other(symbols, colours):
    assert colours_of(symbols.split()) == colours.split()


def test_digits_take_the_palette_in_turn():
    assert colours_of("123456789") == list(PALETTE[:9])
    assert set(colours_of("123456789ABCDEFGHIJ")) == set(PALETTE)


def test_each_colour_has_a_look_of_its_own():
    style = files("mastermind_fast.formats.trees.page").joinpath("page.css").read_text("utf-8")
    for looks in dict(re.findall(r"\.(\w+) \{ (.*?) \}", style)), terminal.INKS:
        assert len({looks[name] for name in [*COLOURS, NEUTRAL]}) == len(COLOURS) + 1


def test_a_terminal_paints_what_is_named_and_nothing_else(run, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = run("play", "--symbols", "grey,gold,black,blank", typed="grey gold black blank\n").out
    painted = {name: number for number, name in re.findall(r"48;5;(\d+)m (\w+) ", out)}
    assert painted == {"grey": "245", "gold": "178", "black": "235"}
    assert " blank " in out
