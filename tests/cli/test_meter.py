"""Long work shows that it is alive, and claims no more than it knows."""

import io
import logging
import sys
import threading
import types
from types import SimpleNamespace

import pytest

import mastermind_fast as mm
from mastermind_fast.cli import meter
from mastermind_fast.formats.trees import json_tree


class Screen(io.StringIO):
    def __init__(self, terminal):
        super().__init__()
        self.isatty, self.written = lambda: terminal, threading.Event()

    def write(self, text):
        if "so far" in text:
            self.written.set()
        return super().write(text)


def hurry(patch):
    patch.setattr(meter, "_REDRAWS", (0.01, 0.01))
    patch.setattr(meter, "_LINES", (0.01, 0.01))
    patch.setattr(meter, "_REPEAT_EVERY", 0.01)
    patch.setenv("TERM", "xterm")


def as_seen(text):
    """The lines of a terminal, where a carriage return writes over what stands there."""
    lines = []
    for line in text.split("\n"):
        seen = ""
        for part in line.split("\r"):
            seen = part + seen[len(part) :]
        lines.append(seen.rstrip())
    return lines


def test_a_notice_gets_a_line_of_its_own_and_the_meter_leaves_none(run, monkeypatch):
    screen = Screen(True)

    def work(*_, **__):
        assert screen.written.wait(10)
        logging.getLogger("mastermind_fast").warning("Wait.")
        screen.written.clear()
        assert screen.written.wait(10)
        raise mm.MastermindError("no")

    with monkeypatch.context() as patch:
        hurry(patch)
        patch.setattr(mm, "solve", work)
        patch.setattr(sys, "stderr", screen)
        run("solve")
    assert as_seen(screen.getvalue()) == ["Wait.", "Error: no", ""]


def test_each_stage_has_its_own_pace(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(meter, "time", clock)
    shown = meter.Meter("review")
    for now, done, stage in [(0, 1, "one"), (50, 9, "one"), (60, 2, "two"), (62, 4, "two")]:
        clock.monotonic = lambda now=now: now
        shown(mm.Progress(done, 10, stage=stage))
    assert shown.status == "review: two, 40%, about 6 s left"


def test_thousands_of_like_steps_soon_give_the_time_left(monkeypatch):
    now = 0.0
    monkeypatch.setattr(meter, "time", types.SimpleNamespace(monotonic=lambda: now))
    shown = meter.Meter("openers")
    for done in range(1, 22):
        now = 30 + done / 10  # after half a minute of compiling
        shown(mm.Progress(done, 12_021))
    assert shown.status == "openers: 0%, about 20 min left"


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize(
    ("line", "slow"),
    [
        ("solve", "solve"),
        ("optimal", "optimal"),
        ("openers", "openers"),
        ("review -", "review"),
        ("batch -", "solve"),
        ("verify a", "load"),
        ("assist --strategy a", "load"),
        ("assist 1122:10", "suggest"),
        ("solve --secret 1122", "suggest"),
        ("play --words a", "words"),
        ("score a b --words a", "words"),
    ],
)
def test_work_that_reports_nothing_is_shown(run, monkeypatch, line, slow, terminal):
    screen = Screen(terminal)

    def work(*_, **__):
        screen.written.clear()
        raise mm.MastermindError("shown" if screen.written.wait(10) else "blank")

    home = {"suggest": mm.Assistant, "words": mm.read}.get(slow, mm)
    with monkeypatch.context() as patch:
        patch.setattr(home, slow, work)
        hurry(patch)
        patch.setattr(sys, "stderr", screen)
        run(*line.split(), typed="1122" if line == "batch -" else "1122 1 0")
    assert screen.getvalue().endswith("Error: shown\n")


def test_the_time_left_comes_from_the_steady_pace(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(meter, "time", clock)
    shown, seen = meter.Meter("minimax"), []
    for now, done in [(1, 0), (30, 10), (32, 20)]:
        clock.monotonic = lambda now=now: now
        shown(mm.Progress(done, 100))
        seen.append(shown.status)
    assert seen == ["minimax", "minimax: 10%", "minimax: 20%, about 16 s left"]


def test_a_search_shows_its_stage_and_share_but_no_time_left():
    shown = meter.Meter("average")
    shown(mm.Progress(900, 1000, 5700, 5600, "pass 2 of 9, width 2"))
    assert shown.status == "average: pass 2 of 9, width 2, 90% settled, best 5700, lower bound 5600"


def test_parsing_json_returns_to_python_as_it_goes():
    """Only there are signals heard."""
    calls, before = [], sys.getprofile()
    sys.setprofile(lambda _, event, __: calls.append(event))
    try:
        json_tree.parse_json(f"[{'{}, ' * 1000}0]")
    finally:
        sys.setprofile(before)
    assert calls.count("call") >= 1000
