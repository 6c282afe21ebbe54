import doctest
import json
import re
import shlex
from pathlib import Path

import pytest
from support import ROOT

import mastermind_fast as mm

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        page.read_text("utf-8").replace("```", ""), {}, page.name, str(page), 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.attempted
    assert not results.failed


def test_the_record_tree_has_the_total_that_the_docs_give():
    record = mm.load(ROOT / "docs" / "5x8.txt", mm.Game(5, 8))
    assert sum(record.distribution) == 8**5
    assert f"| **{record.total}** proven |" in (ROOT / "docs" / "results.md").read_text("utf-8")
    assert f"{record.total:,}" in (ROOT / "README.md").read_text("utf-8")


def test_the_bounds_of_the_openers_are_those_of_the_results_file():
    openers = json.loads((ROOT / "docs" / "5x8.json").read_text())
    bounds = {guess: known["steps"][-1][0] for guess, known in openers.items()}
    page = (ROOT / "docs" / "results.md").read_text("utf-8")
    assert len(openers) == 7
    assert all(f"| {guess} | {openers[guess]['found']} | {bounds[guess]} |" in page for guess in openers)
    assert f"| **{min(bounds.values())}** proven |" in page


def test_the_commands_of_the_readme(run):
    Path("words.txt").write_text("crane\ngrace\nslate\ntrace\n")
    Path("mots.txt").write_text("élire\nfêter\n", "utf-8")
    lines = re.findall("(?m)^mastermind (.*)", (ROOT / "README.md").read_text("utf-8"))
    assert lines
    for line in lines:
        ran = run(*shlex.split(line, comments=True))
        assert (ran.code, bool(ran.out)) == (0, True), line
