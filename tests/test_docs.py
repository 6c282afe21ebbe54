import doctest
import json
import re
import shlex
from urllib.parse import unquote, urlsplit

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
    lines = re.findall("(?m)^mastermind (.*)", (ROOT / "README.md").read_text("utf-8"))
    assert lines
    for line in lines:
        ran = run(*shlex.split(line, comments=True))
        assert (ran.code, bool(ran.out)) == (0, True), line


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings, with a number after each repeat."""
    headings = [re.sub(r"\[(.*?)\]\(.*?\)", r"\1", line) for line in re.findall(r"(?m)^#+ (.*)", prose(page))]
    names = [re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-") for heading in headings]
    return {f"{name}-{names[:at].count(name)}".removesuffix("-0") for at, name in enumerate(names)}


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r'(?m)(?:\]\(|\b(?:src|href)="|^\[[^]]+\]: )([^\s)"]+)', text):
        if not urlsplit(link).scheme:
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
                yield link


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_relative_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_noticed(tmp_path):
    (page := tmp_path / "a.md").write_text(
        "# A `b`, c\n# A b c\n```\n# d\n```\n[1](#a-b-c) [2](a.md#a-b-c-1) [3](#d) ![4](b.png) [5](a.md#e)"
    )
    assert list(broken_links(page)) == ["#d", "b.png", "a.md#e"]
