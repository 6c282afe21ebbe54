"""What the search refuses, and what it tells on the way."""

import pytest

import mastermind_fast as mm
from mastermind_fast.analysis import ranking
from mastermind_fast.search.exact import optimiser, terms

GAME = mm.Game(4, 5)


@pytest.mark.parametrize("cap", [None, 4])
def test_a_total_that_would_overflow_is_refused(cap, monkeypatch):
    monkeypatch.setattr(optimiser, "NEVER_32", 2400)
    with pytest.raises(mm.TooLargeError, match="totals stop at 2,399"):
        mm.optimal(GAME, max_guesses=cap)


def test_lists_of_moves_that_would_not_fit_are_refused_first():
    with pytest.raises(mm.TooLargeError, match="raise `memory`"):
        mm.optimal(mm.Game(7, 9 + 3), secrets=range(0, 9**7, 39000))


def test_a_list_of_guesses_that_would_not_fit_is_refused(monkeypatch):
    with pytest.raises(mm.TooLargeError, match="list 4,782,969 guesses"):
        mm.rank_guesses(mm.Game(7, 9).with_secrets([1, 2]), top=None)
    monkeypatch.setattr(ranking, "MAX_RANKED", 3)
    with pytest.raises(mm.TooLargeError, match="list 5 guesses"):
        mm.openers(GAME)
    assert len(mm.rank_guesses(GAME, top=3)) == 3


def test_a_search_never_runs_past_its_lists_of_moves(monkeypatch):
    monkeypatch.setattr(terms, "LEAST_LEVELS", 1)
    monkeypatch.setattr(terms, "BYTES_A_MOVE", (1 << 30) // len(GAME))
    with pytest.raises(mm.TooLargeError, match="deeper"):
        mm.optimal(GAME)


def test_an_early_interrupt_has_a_tree():
    def interrupt(progress):
        assert progress.stage == "starting tree"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        mm.optimal(mm.Game(5, 7), progress=interrupt)
    assert caught.value.strategy.total == 116034


@pytest.mark.parametrize(
    ("game", "stage"), [(GAME, "pass 1 of 1, all guesses"), (mm.Game(3, 11), "pass 1 of 2, width 3")]
)
def test_reports_name_their_pass(game, stage):
    reports = []
    mm.optimal(game, progress=reports.append)
    assert reports[0].stage == stage


def test_drafts_stop_once_they_gain_little(monkeypatch, every_report):
    monkeypatch.setattr(optimiser, "_PROVABLE", 0)

    def passes(**limits):
        reports = []
        assert mm.optimal(mm.Game(4, 5), progress=reports.append, workers=1, **limits).total == 2463
        stages = dict.fromkeys(report.stage or "" for report in reports)
        return [stage.split(", ")[1] for stage in stages if stage.startswith("pass")]

    *drafts, last = passes()
    assert (drafts[:3], last) == (["width 1", "width 2", "width 4"], "all guesses")
    assert len(drafts) < len(passes(time_limit=1e6)) - 1
