"""Static play, against brute force and published figures."""

import itertools
import re
import threading
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.game import spec_of
from mastermind_fast.search.static import cases, search
from mastermind_fast.search.static.table import FeedbackTable

GREENWELL = ["1221", "2354", "3311", "4524", "5656", "6643"]
COINS = dict(enumerate([1, 2, 3, 4, 4, 5, 6, 6, 7, 7, 8, 8, 8], 1))  # OEIS A303735


def answers(game, guesses):
    return [
        [reference.score(guess, one, scoring=game.scoring) for one in secrets_of(game)] for guess in guesses
    ]


def tell_apart(rows, count):
    return len(set(zip([0] * count, *rows, strict=True))) == count


def separates(game, texts):
    return tell_apart(
        answers(game, [tuple(map(game.symbols.index, text)) for text in texts]), len(game.secrets)
    )


def can_separate(game, size):
    """By trying every set of that size."""
    rows, count = answers(game, codes_of(game)), len(game.secrets)
    return any(tell_apart(chosen, count) for chosen in itertools.combinations(rows, size))


@given(family(100), st.integers(0, 40), st.randoms(use_true_random=True))
def test_separates(game, most, rng):
    texts = [text_of(game, code) for code in rng.choices(codes_of(game), k=rng.randint(0, most))]
    assert game.separates(iter(texts)) == separates(game, texts)


@settings(max_examples=40)
@given(family(16))
def test_the_size_is_that_of_brute_force(game):
    found = mm.static(game)
    assert found.proven and found.lower_bound == len(set(found.guesses)) == len(found.guesses)
    assert separates(game, found.guesses)
    assert not (found.guesses and can_separate(game, len(found.guesses) - 1))


def proved(game):
    """The set that the proof alone comes to."""
    table = FeedbackTable(spec_of(game))
    alone = search.GapCloser(table, tuple(range(table.guesses)))
    with mock.patch.object(search.GapCloser, "_try_to_shrink", search.GapCloser._settle_a_case):
        alone.run(float("inf"), 2, lambda _: None)
    return game.decode(list(alone.best))


@settings(max_examples=40)
@given(family(27, ("black-white", "black", "by-place")), st.sampled_from([0, 1 << 26]), st.integers(1, 3))
def test_symmetry_and_few_rows_lose_no_set(game, budget, rows):
    """With no budget, every case is split by symmetry."""
    size = len(proved(game))
    with mock.patch.multiple(cases, BUDGET=budget, ROWS=rows):
        texts = proved(game)
    assert separates(game, texts) and len(texts) == size
    assert not (0 < size <= 4 and can_separate(game, size - 1))


@pytest.mark.parametrize(
    "pegs", [*range(1, 9), *(pytest.param(pegs, marks=pytest.mark.slow) for pegs in (9, 10))]
)
def test_weighing_coins(pegs):
    game = mm.Game(pegs, 2, scoring="black")
    found = mm.static(game)
    assert found.proven and len(found.guesses) == COINS[pegs] and separates(game, found.guesses)


def test_a_time_limit_leaves_a_set_and_a_bound():
    game = mm.Game(11, 2, scoring="black")
    found = mm.static(game, time_limit=0)
    assert not found.proven and found.lower_bound <= COINS[11] <= len(found.guesses)
    assert game.separates(found.guesses)


def test_the_sets_in_the_docs_separate():
    rows = re.findall(
        r"^\| (\d)\u00d7(\d) \| \*\*(\d)\*\* proven \| [\d.]+ \| (.*) \|$",
        (ROOT / "docs" / "results.md").read_text("utf-8"),
        re.M,
    )
    assert len(rows) > 5
    for pegs, colours, size, texts in rows:
        assert len(texts.split()) == int(size) and separates(mm.Game(int(pegs), int(colours)), texts.split())


def test_greenwell():
    assert mm.Game().separates(GREENWELL)
    assert not any(map(mm.Game().separates, itertools.combinations(GREENWELL, 5)))


@pytest.mark.slow
def test_the_classic_board_needs_six():
    found = mm.static(mm.Game())
    assert (len(found.guesses), found.proven) == (6, True) and separates(mm.Game(), found.guesses)


def test_anagrams_and_wide_ids():
    assert len(mm.static(mm.Game(scoring="jotto")).guesses) == 6**4 - 126
    game = mm.Game(6, 2, scoring="wordle")
    assert len(mm.static(game).guesses) == 1
    wide = mm.Game(20, 8).with_secrets([0, 1, 8])
    assert wide.separates(["1" * 19 + "2"]) and not wide.separates(["1" * 20])


def test_threads_and_weights_change_nothing(monkeypatch):
    monkeypatch.setattr(cases, "BUDGET", 1 << 21)
    game, reports = mm.Game(3, 6), []
    found = mm.static(game, workers=1, progress=reports.append)
    assert mm.static(game, workers=3) == mm.static(game.with_weights(colours=range(1, 7))) == found
    assert all(one.lower_bound <= len(found.guesses) <= one.best and one.done <= one.total for one in reports)
    assert (reports[-1].done, reports[-1].best) == (reports[-1].total, reports[-1].lower_bound)


def test_a_wide_board_with_few_secrets():
    game = mm.Game(17, 2).with_secrets([1, 2, 100_000])
    table = FeedbackTable(spec_of(game))
    assert (game.score_many(np.arange(len(game))[:, None], game.secrets) == table.ids[:, : len(game)].T).all()
    found = mm.static(game)
    assert (len(found.guesses), found.proven, game.separates(found.guesses)) == (1, True, True)


def interrupt(*_):
    raise KeyboardInterrupt


def test_ctrl_c_leaves_the_best_set_and_no_thread(monkeypatch):
    monkeypatch.setattr(cases, "BUDGET", 1 << 60)
    monkeypatch.setattr(
        "mastermind_fast.analysis.static_play.run_one", lambda run, task: run(task, cases.Stop())
    )
    monkeypatch.setattr(FeedbackTable, "least_size", lambda _: 7)  # far too much to refute in one case
    monkeypatch.setattr(search.Pool, "collect", interrupt)
    game, before = mm.Game(11, 2, scoring="black"), set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt) as caught:
        mm.static(game)
    assert game.separates(caught.value.best.guesses) and not caught.value.best.proven
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_the_command(run, monkeypatch):
    [found] = run("static", "-p", 3, "-c", 4, "--json").objects
    assert found == {"guesses": list(mm.static(mm.Game(3, 4)).guesses), "proven": True, "lower_bound": 3}
    assert "Proven: no fewer do." in run("static", "-p", 3, "-c", 4).out
    assert "Not proven" in run("static", "--time-limit", 0).out
    assert run("static", "--check", *GREENWELL)[:2] == (
        0,
        "Yes: the feedback to 6 guesses tells all the secrets apart.\n",
    )
    ran = run("static", "--check", ",".join(GREENWELL[:5]), "--json")
    one, other = ran.objects[0]["confused"]
    assert ran.code == 1 and one != other
    assert all(mm.Game().score(guess, one) == mm.Game().score(guess, other) for guess in GREENWELL[:5])
    for arguments in (["--check"], ["1122"], ["--check", "1122", "--workers", 1], ["--check", "1127"]):
        assert run("static", *arguments).code == 2
    monkeypatch.setattr(search.GapCloser, "run", interrupt)
    ran = run("static")
    assert ran.code == 130 and "Not proven" in ran.out


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mm.static(mm.Game(6, 6)), "limit is 1 GiB"),
        (lambda: mm.static(mm.Game(20, 20)), "limit is 1 GiB"),
        (lambda: mm.static(mm.Game(28, 2).with_secrets([1, 2])), "limit is 50,000,000"),
        (lambda: mm.static(mm.Game(), time_limit=-1), "time_limit must be"),
        (lambda: mm.Game(8, 12).separates([]), "stops at 50,000,000"),
        (lambda: mm.Game().separates("1122"), "a list of guesses"),
        (lambda: mm.Game().separates([1122]), "1122"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(mm.MastermindError, match=message):
        call()
