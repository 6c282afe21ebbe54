"""What a burst of Ctrl-Cs, or a kill, leaves behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import COMMAND

import mastermind_fast as mm
from mastermind_fast.cli.outputs import SaveOptions
from mastermind_fast.formats import files
from mastermind_fast.runtime import interrupts
from mastermind_fast.runtime.checkpoint import Checkpoint
from mastermind_fast.runtime.interrupts import one_interrupt
from mastermind_fast.runtime.pool import Pool

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and locks")


def press(*_):
    signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize(
    "command", [["optimal", "-p", "5", "-c", "8", "--save", "a.json"], ["static", "-c", "7"]]
)
def test_two_signals_cost_no_result(command, tmp_path):
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *command], text=True, cwd=tmp_path, **pipes) as process:
        assert any("lower bound" in line for line in process.stderr)
        for _ in range(2):
            process.send_signal(signal.SIGINT)
            time.sleep(0.002)
        out, err = process.communicate(timeout=120)
    assert (process.returncode, "Not proven" in out, "Traceback" in err) == (130, True, False)
    if "--save" in command:
        assert f"{mm.load(tmp_path / 'a.json').total}" in out.replace(",", "")


@pytest.mark.parametrize("job", ["solve", "check_certificate", "optimal", "static"])
def test_the_library_winds_up_in_peace(job, every_report, monkeypatch, tmp_path):
    """The second signal comes as the checkpoint is closed, or the threads are stopped."""
    game = subject = mm.Game(3, 6)
    if job == "check_certificate":
        mm.optimal(game, certificate=(subject := tmp_path / "proof"))
    owner, given = (Pool, {}) if job == "static" else (Checkpoint, {"checkpoint": tmp_path / "saved"})
    close, closed = owner.__exit__, []

    def press_and_close(self, kind, *more):
        if kind is KeyboardInterrupt:
            press()
            closed.append(self)
        close(self, kind, *more)

    monkeypatch.setattr(owner, "__exit__", press_and_close)
    monkeypatch.setattr(interrupts, "BURST", 1e6)
    with pytest.raises(KeyboardInterrupt) as caught:
        getattr(mm, job)(subject, progress=press, **given)
    assert closed
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if job == "optimal":
        assert caught.value.strategy.total >= 854
    if job == "static":
        assert game.separates(caught.value.best.guesses)


def test_ctrl_c_during_the_save_waits_for_it(run, monkeypatch):
    write = SaveOptions.write
    monkeypatch.setattr(SaveOptions, "write", lambda *arguments: press() or write(*arguments))
    ran = run("optimal", "-p", 3, "-c", 4, "--save", "a.json")
    assert (ran.code, "Proven" in ran.out, mm.load("a.json").total) == (130, True, 206)


def test_a_later_signal_is_heard(monkeypatch):
    monkeypatch.setattr(interrupts, "BURST", 0)
    with pytest.raises(KeyboardInterrupt), one_interrupt(), one_interrupt(postponed=True):
        press()
        press()
        pytest.fail("there is no way out")


def test_a_handler_of_the_program_hears_every_signal():
    heard = []
    before = signal.signal(signal.SIGINT, lambda *_: heard.append(1))
    try:
        with one_interrupt():
            press()
            press()
    finally:
        signal.signal(signal.SIGINT, before)
    assert heard == [1, 1]


WRITER = """
import sys
from mastermind_fast.formats.files import writing
with writing(sys.argv[1]) as stream:
    print(flush=True)
    stream.write(input().encode())
"""


def test_a_save_clears_the_draft_of_a_killed_one_and_spares_a_live_one(tmp_path):
    path, pipes = tmp_path / "tree.json", dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    command = [sys.executable, "-c", WRITER, path]
    with subprocess.Popen(command, **pipes) as live, subprocess.Popen(command, **pipes) as killed:
        assert live.stdout.readline() and killed.stdout.readline()
        killed.kill()
        killed.wait()
        assert len(list(tmp_path.iterdir())) == 2
        with files.writing(path) as stream:
            stream.write(b"first")
        assert (path.read_text(), len(list(tmp_path.glob(".*.part")))) == ("first", 1)
        live.communicate(b"second\n")
    assert (live.returncode, path.read_text(), list(tmp_path.iterdir())) == (0, "second", [path])


def test_rival_saves_all_end_whole(tmp_path):
    def save(number):
        with files.writing(tmp_path / "file") as stream:
            stream.write(bytes([number]) * 1000)
        return (tmp_path / "file").read_bytes()

    with ThreadPoolExecutor(8) as threads:
        assert all(found == found[:1] * 1000 != b"" for found in threads.map(save, range(200)))
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
