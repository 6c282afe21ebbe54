import math
import statistics

import pandas as pd
import pytest

import mastermind_fast as mm

GAME = mm.Game(3, 4)
RULES = {"knuth": "minimax", "lowest": "first"}


def squares(sizes):
    return (sizes**2).sum(axis=1)


def test_over_all_secrets_the_difference_is_that_of_the_totals(knuth):
    found = mm.compare(knuth.game, {"knuth": knuth, "parts": "most-parts"})
    assert found.difference("knuth", "parts") == ((5801 - 5668) / 1296, 0)
    assert found.difference("parts", "knuth") == ((5668 - 5801) / 1296, 0)
    assert repr(found).splitlines()[1:] == [
        "player  average  worst  failures  less knuth",
        "knuth    4.4761      5         0",
        "parts    4.3735      6         0     -0.1026",
    ]


def test_weights_count_once():
    jar, players = GAME.with_weights(colours=[4, 3, 2, 1]), {"a": "minimax", "b": "expected-size"}
    assert mm.compare(jar, players).difference("a", "b") == ((2987 - 2967) / 1000, 0)
    mean, error = mm.compare(jar, {"a": "first", "b": "entropy"}, 20_000).difference("a", "b")
    assert abs(mean - (mm.solve(jar, "first").total - 2993) / 1000) < 4 * error


@pytest.mark.parametrize(
    ("players", "more"),
    [
        (RULES, {"games": 80, "seed": 3, "max_guesses": 3}),
        (RULES, {"secrets": ["123", "444", "321"], "max_guesses": 10**30}),
        (
            {"knuth": None, "lowest": lambda boards: GAME.decode(max(map(len, boards)))},
            {"games": 9, "boards": 2},
        ),
    ],
)
def test_games_are_paired_and_a_failure_counts_one_more_than_the_cap(players, more):
    more = {"max_guesses": 40} | more
    once = {"secrets": iter(more["secrets"])} if "secrets" in more else {}
    found = mm.compare(GAME, players, **more | once)
    alone = [mm.evaluate(GAME, player, **more).guess_counts.tolist() for player in players.values()]
    assert [found[name].guess_counts.tolist() for name in players] == alone
    first, second = ([more["max_guesses"] + 1 if count < 0 else count for count in one] for one in alone)
    gaps = [one - other for one, other in zip(first, second, strict=True)]
    wanted = statistics.mean(gaps), statistics.stdev(gaps) / math.sqrt(len(gaps))
    assert found.difference("knuth", "lowest") == pytest.approx(wanted)
    assert ("failure counts" in repr(found)) == (-1 in alone[1])


def test_a_measure_is_a_rule():
    wanted = mm.solve(GAME, "expected-size").guess_counts().tolist()
    assert mm.evaluate(GAME, rule=squares).guess_counts.tolist() == wanted
    assert mm.evaluate(GAME, rule="knuth").rule == "minimax"
    found = mm.compare(GAME, {"mine": None, "lowest": "first"}, rule=squares)
    assert (found["mine"].guess_counts.tolist(), found["lowest"].rule) == (wanted, "first")


def test_rows_the_notebook_and_progress():
    reports = []
    found = mm.compare(GAME, {"<b>": "minimax", "lowest": "first"}, progress=reports.append)
    frame = pd.DataFrame(found).set_index("player")
    assert frame.loc["lowest", ["average", "difference", "difference_error"]].tolist() == [
        250 / 64,
        34 / 64,
        0,
    ]
    assert "<td>&lt;b&gt;</td>" in found._repr_html_() and "<th>less &lt;b&gt;</th>" in found._repr_html_()
    assert "lowest" in found and len(found) == 2
    assert (reports[0].stage, reports[-1]) == ("<b>", mm.Progress(64, 64, stage="lowest"))
    with pytest.raises(mm.MastermindError, match="no player 'x': choose from <b>, lowest"):
        found.difference("x", "lowest")


@pytest.mark.parametrize("games", [None, 1])
def test_a_plot_shows_any_name_as_text(games, tmp_path):
    matplotlib = pytest.importorskip("matplotlib")
    found = mm.compare(GAME, {r"$\x$": "first", "_stuck": lambda _: "111"}, games, max_guesses=4)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        found.plot(tmp_path / "players.svg")
    text = (tmp_path / "players.svg").read_text("utf-8")
    assert all(part in text for part in (r">$\x$: ", ">_stuck: ", ">lost<", r"more than $\x$"))


@pytest.mark.parametrize(
    ("players", "more", "message"),
    [
        ({}, {}, "a mapping"),
        (["first"], {}, "a mapping"),
        ({"a\x1b": "first"}, {}, "a line of text"),
        ({"a": lambda _: pytest.fail("played"), "b": "best"}, {}, "b: there is no rule 'best'"),
        ({"a": "first", "b": lambda _: "9"}, {}, "b: game 0, after no turns: the player returned '9'"),
        ({"a": "first"}, {"rule": squares}, "`rule` takes the place"),
        ({"a": None}, {"rule": squares, "boards": 2}, "`rule` is for one board"),
    ],
)
def test_refusals(players, more, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.compare(GAME, players, **more)
