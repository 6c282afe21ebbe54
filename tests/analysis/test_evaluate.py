import math
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import RULES, codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.analysis import evaluating, players
from mastermind_fast.model.spec import GameSpec


@settings(max_examples=25)
@given(family(70, ("black-white", "by-place")), st.sampled_from(RULES), st.booleans())
def test_a_rule_takes_the_guesses_of_the_reference(game, rule, hard):
    secrets, hard = secrets_of(game), hard and game.scoring == "by-place"
    tree = reference.solve(codes_of(game), rule, secrets=secrets, scoring=game.scoring, hard=hard)
    result = mm.evaluate(game, rule, secrets=[text_of(game, secret) for secret in secrets], hard=hard)
    assert result.guess_counts.tolist() == [
        len(reference.play(tree, one, scoring=game.scoring)) for one in secrets
    ]


def test_every_kind_of_player_meets_the_same_secrets(knuth):
    reports = []
    first = mm.evaluate(knuth.game, "minimax", 200, seed=4, progress=reports.append)
    counts = first.guess_counts.tolist()
    for player, workers in ((knuth, None), (knuth.next_guess, None), (knuth.next_guess, 3)):
        assert mm.evaluate(knuth.game, player, 200, seed=4, workers=workers).guess_counts.tolist() == counts
    assert mm.evaluate(knuth.game, knuth, 50_000, seed=4).guess_counts[:200].tolist() == counts
    assert mm.evaluate(knuth.game, knuth, 200, seed=5).guess_counts.tolist() != counts
    assert (first.average, first.worst, first.failures) == (sum(counts) / 200, 5, 0)
    assert first.error == pytest.approx(statistics.stdev(counts) / math.sqrt(200))
    assert first.distribution == tuple(map(counts.count, range(1, 6)))
    assert reports[-1] == mm.Progress(200, 200) and first.seconds > 0


def test_games_not_won_count_in_no_figure(knuth):
    everyone = knuth.game.decode(knuth.game.secrets)
    for player in (knuth, "minimax"):
        result = mm.evaluate(knuth.game, player, secrets=everyone, max_guesses=4)
        assert (result.distribution, result.failures, result.worst) == ((1, 6, 62, 533), 694, 4)
        assert (result.guess_counts == -1).sum() == 694
    stubborn = mm.evaluate(knuth.game, lambda _: "1111", secrets=["1112"], max_guesses=3)
    assert math.isnan(stubborn.average) and (stubborn.worst, stubborn.distribution) == (0, ())


def test_secrets_are_drawn_by_weight():
    game = mm.Game(1, 3).with_weights([9, 1, 0])
    shares = np.array(mm.evaluate(game, lambda history: "12"[len(history)], 2000).distribution) / 2000
    assert shares == pytest.approx([0.9, 0.1], abs=0.025)


def test_the_threads_and_the_size_of_a_batch_change_nothing(monkeypatch):
    game = mm.Game(6, 9)
    result = mm.evaluate(game, games=60, workers=1)
    monkeypatch.setattr(players, "_SAMPLED_AT_ONCE", 2)
    assert mm.evaluate(game, "sampled", 60, workers=3).guess_counts.tolist() == result.guess_counts.tolist()
    assert result.average < 6.2847 + 3 * result.error


def test_a_player_sees_its_own_history_alone():
    game, seen = mm.Game(20, 20), []

    def player(history):
        seen.append(list(history))
        history.clear()
        return ["1" * 20, "k" * 20, "K" * 19 + "1"][len(seen) - 1]

    assert mm.evaluate(game, player, secrets=["K" * 19 + "1"]).worst == 3
    assert seen == [[], [("1" * 20, (1, 0))], [("1" * 20, (1, 0)), ("K" * 20, (19, 0))]]


@pytest.mark.parametrize("workers", [None, 2])
@pytest.mark.parametrize(
    ("second", "message"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: None, "returned None"),
        (lambda: "77", "returned '77'"),
    ],
)
def test_a_faulty_player_is_reported(second, message, workers):
    with pytest.raises(mm.MastermindError, match=f"game 1, after 1122:1b0w: the player {message}"):
        mm.evaluate(
            mm.Game(), lambda rows: second() if rows else "1122", secrets=["1122", "1345"], workers=workers
        )


def test_a_player_must_keep_to_hard_mode():
    game = mm.Game(3, 4, scoring="wordle")
    with pytest.raises(mm.MastermindError, match="returned '222': in hard mode, place 1 must keep its 1"):
        mm.evaluate(game, lambda history: "222" if history else "111", secrets=["123"], hard=True)


def test_a_small_game_has_each_secret_played_once(knuth, run):
    for player in (knuth, "minimax"):
        result = mm.evaluate(knuth.game, player, seed=3)
        assert (result.average, result.error, result.distribution) == (5801 / 1296, 0, knuth.distribution)
        assert result.guess_counts.tolist() == knuth.guess_counts().tolist()
    [shown] = run("evaluate", "--rule", "minimax", "--json").objects
    assert (shown["games"], shown["average"], shown["error"]) == (1296, 5801 / 1296, 0)
    assert "Each secret was played once" in run("evaluate", "--rule", "minimax").out
    assert mm.evaluate(knuth.game, knuth, 1000).error > 0


def test_the_average_over_all_secrets_goes_by_weight():
    game = mm.Game(1, 4).with_weights([6, 3, 1, 0])
    result = mm.evaluate(game, "first")
    assert (result.average, result.error, result.distribution) == (1.5, 0, (1, 1, 1))
    assert mm.evaluate(game, "first", max_guesses=2).average == 12 / 9
    assert math.isnan(mm.evaluate(game, lambda _: "4", max_guesses=2).error)


@pytest.mark.parametrize(
    ("game", "boards", "games"),
    [
        (mm.Game(4, 10), None, 10_000),
        (mm.Game(5, 7).with_secrets(range(10_001)), None, 1000),
        (mm.Game(11, 2), None, 2048),
        (mm.Game(2, 3), 1, 9),
        (mm.Game(2, 3), 2, 1000),
    ],
)
def test_how_many_games_are_played_by_default(game, boards, games):
    result = mm.evaluate(game, lambda _: "1" * game.pegs, max_guesses=1, boards=boards)
    assert len(result.guess_counts) == games


def test_refusals_come_before_any_drawing(knuth, monkeypatch):
    game = knuth.game
    monkeypatch.setattr(evaluating, "hide", None)
    monkeypatch.setattr(GameSpec, "draw_secrets", None)
    for arguments, message in [
        ({"games": 0}, "games must be"),
        ({"games": 10**12}, "10,000,000 games at most"),
        ({"secrets": []}, "secrets is empty"),
        ({"secrets": "1122"}, "a list of the secrets"),
        ({"secrets": ["1122"], "games": 5}, "either those or"),
        ({"game": mm.Game(8, 12), "boards": 2, "games": 5_000_000}, "needs a list of the codes"),
        ({"boards": 2, "player": "minimax"}, "None or a callable"),
        ({"workers": 0}, "workers must be"),
        ({"max_guesses": 0}, "max_guesses must be"),
        ({"player": 7}, "there is no rule 7"),
        ({"player": knuth.branches[0, 0]}, "starts after 1122:0b0w"),
        ({"player": knuth, "game": mm.Game(4, 7)}, "the strategy is for"),
        ({"player": "minimax", "game": mm.Game(11, 2)}, "from 1 to 10 pegs"),
        ({"secrets": ["1122"], "game": game.with_secrets([0, 1])}, "no secret of this game"),
    ]:
        with pytest.raises(mm.MastermindError, match=message):
            mm.evaluate(**{"game": game, "games": None if "secrets" in arguments else 10} | arguments)


def test_an_evaluation_says_what_was_played_and_prints_well():
    result = mm.evaluate(mm.Game(2, 3))
    assert (result.rule, result.is_exhaustive) == ("expected-guesses", True)
    assert f"average={result.average:.3f}," in repr(result)
    assert f"<td>2</td><td>{result.distribution[1]}</td>" in result._repr_html_()
    drawn = mm.evaluate(mm.Game(2, 3), lambda _: "11", 5, max_guesses=1)
    assert (drawn.rule, drawn.is_exhaustive) == (None, False)
