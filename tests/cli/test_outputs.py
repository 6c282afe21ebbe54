"""Results reach their files and streams whole, or the command says that they did not."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

import mastermind_fast as mm

SAVED = ROOT / "tests" / "data" / "version-1.json"
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


@pytest.fixture
def shell(tmp_path, monkeypatch, knuth):
    """Run a line in which `mm` is the command, beside tree.json and many.txt."""
    monkeypatch.chdir(tmp_path)
    knuth.save("tree.json")
    Path("many.txt").write_text("3632\n" * 20_000)

    def shell(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE):
        script = f'mm() {{ "{sys.executable}" -m mastermind_fast "$@"; }}; {line}'
        return subprocess.run(["sh", "-c", script], stdout=stdout, stderr=stderr, text=True, check=False)

    return shell


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


class ClosedPipe(io.StringIO):
    def write(self, _):
        raise BrokenPipeError


@pytest.mark.parametrize(
    ("line", "names"),
    [
        (["solve", "--save", "a.json", "--plot", "a.svg"], ["a.json", "a.svg"]),
        (["solve", "--save", "-", "--format", "json", "--plot", "a.svg"], ["a.svg"]),
        (["optimal", "-c", "3", "--json", "--save", "a.json"], ["a.json"]),
        (["openers", "-c", "3", "--plot", "a.svg"], ["a.svg"]),
        (["verify", SAVED, "--save", "a.txt"], ["a.txt"]),
    ],
)
def test_files_come_before_printing(run, monkeypatch, line, names):
    pipe = ClosedPipe()
    pipe.buffer = pipe
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert run(*line).code == 141
    assert sorted(path.name for path in Path().iterdir()) == names


def test_an_interrupted_search_is_saved_before_printing(run, monkeypatch, knuth):
    def interrupted(*_, **__):
        raise mm.SearchInterrupted(knuth)

    with monkeypatch.context() as patch:
        patch.setattr(mm, "optimal", interrupted)
        assert run("optimal").code == 130
        patch.setattr(sys, "stdout", ClosedPipe())
        assert run("optimal", "--save", "a.json").code == 141
    assert mm.load("a.json").total == 5801


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_file_that_fails_costs_nothing_else(run):
    ran = run("solve", "--save", "/dev/full", "--format", "json", "--plot", "a.svg", "--json")
    assert (ran.code, ran.objects[0]["total"], Path("a.svg").exists()) == (2, 5801, True)
    assert "No space left" in ran.err


@posix
@pytest.mark.parametrize(
    "line", ["mm batch many.txt --strategy tree.json", "mm verify tree.json", "mm -h", "mm </dev/null"]
)
def test_a_closed_pipe_exits_141(shell, closed_pipe, line):
    done = shell(line, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (141, "")


AS_ON_WINDOWS = """
import errno, os, sys, types
from mastermind_fast import cli

def write(descriptor, data):
    try:
        return os.write(descriptor, data)
    except BrokenPipeError:
        raise OSError(errno.EINVAL, "Invalid argument") from None

cli.os = types.SimpleNamespace(**vars(os) | {"name": "nt", "write": write})
sys.stdout.reconfigure(encoding="cp1252")
sys.stderr.reconfigure(encoding="cp1252")
cli.main()
"""


def as_on_windows(*arguments, stdout=subprocess.PIPE):
    line = [sys.executable, "-c", AS_ON_WINDOWS, *arguments]
    return subprocess.run(line, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", check=False)


def test_piped_output_on_windows_is_utf_8():
    assert "甲" in as_on_windows("solve", "-p", "2", "--symbols", "甲乙丙丁").stdout
    assert "戊" in as_on_windows("score", "--symbols", "甲乙丙丁", "甲甲甲甲", "戊戊戊戊").stderr


@pytest.mark.parametrize("line", [["-h"], ["verify", SAVED, "--save", "-", "--format", "json"]])
def test_a_closed_pipe_on_windows_exits_141(closed_pipe, line):
    done = as_on_windows(*line, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (141, "")


@posix
def test_closed_streams(shell, closed_pipe):
    assert shell("mm verify absent", stderr=closed_pipe).returncode == 2
    assert shell("mm verify absent 2>&-").stdout == ""
    done = shell("mm verify tree.json --save copy.txt >&-")
    assert (done.returncode, mm.load("copy.txt").total) == (2, 5801)
    assert "cannot write standard output" in done.stderr


@posix
@pytest.mark.parametrize("target", ["/dev/stdout >>", "/dev/fd/3 3>>"])
def test_an_open_file_is_appended_to(shell, target):
    Path("log").write_text("earlier\n")
    assert shell(f"echo 1122 | mm batch - --strategy tree.json -o {target} log").returncode == 0
    assert Path("log").read_text().splitlines()[::2] == ["earlier", "1122,1,1122,,,,"]


@posix
@pytest.mark.parametrize(
    "line", ["batch many.txt --strategy tree.json", "verify tree.json --save - --format dot", "solve -h"]
)
def test_output_is_never_cut_short_in_silence(shell, line):
    done = shell(f"export PYTHONUNBUFFERED=1; ulimit -f 1; mm {line} > out")
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == "Error: cannot write standard output: File too large"


@posix
@pytest.mark.parametrize("files", ["- -o many.txt < many.txt", "many.txt >> many.txt"])
def test_a_redirected_input_is_protected(shell, files):
    assert "replace an input" in shell(f"ulimit -f 9000; mm batch --strategy tree.json {files}").stderr
    assert Path("many.txt").read_text() == "3632\n" * 20_000


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve --words a.svg --plot a.svg", "replace an input"),
        ("openers --words a.svg --plot ./a.svg", "replace an input"),
        ("solve --checkpoint b.svg --plot b.svg", "replace an input"),
        ("solve --save b.svg --format json --plot b.svg", "replace another output"),
    ],
)
def test_no_output_replaces_another_file_of_the_command(run, line, message):
    Path("a.svg").write_text("bake\ncake\n")
    assert message in run(*line.split()).err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.svg": "bake\ncake\n"}


def test_a_name_too_long(knuth, tmp_path):
    with pytest.raises(mm.StrategyFileError, match="cannot write"):
        knuth.save(tmp_path / f"{'a' * 300}.json")


def test_colours_suit_the_terminal(run, monkeypatch):
    """Rich knows what each terminal takes, and this one has 16 colours."""
    for name in ("COLORTERM", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = run("play", typed="1122\n").out
    assert "\x1b[" in out
    assert "48;5;" not in out


def test_a_strategy_is_converted_in_place_only_if_it_stays_one(run, knuth):
    knuth.save("tree.txt")
    assert "replace an input" in run("verify", "tree.txt", "--save", "tree.txt", "--format", "dot").err
    assert run("verify", "tree.txt", "--save", "tree.txt", "--format", "json").code == 0
    assert Path("tree.txt").read_text().startswith("{")
