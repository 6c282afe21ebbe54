"""Each engine once, against a known answer. `make test-bounds` runs these under NUMBA_BOUNDSCHECK."""

import gymnasium
import numpy as np
import pytest

import mastermind_fast as mm
import mastermind_fast.training  # it registers the environments

JAR = mm.Game(4, 4).with_weights(colours=[4, 3, 2, 1])


def test_a_rule():
    assert mm.solve(mm.Game(5, 8), opening=["11223"]).total == 183775


def test_a_rule_by_place():
    assert mm.solve(mm.Game(scoring="by-place")).total == 4276


def test_a_rule_under_weights():
    assert mm.solve(JAR).total == 33644


def test_the_exact_search_under_weights():
    assert mm.optimal(JAR).total == 32741


def test_the_exact_search_with_the_prover_and_the_checker(tmp_path):
    assert mm.optimal(mm.Game(), certificate=tmp_path / "4x6.proof").total == 5625
    assert mm.check_certificate(tmp_path / "4x6.proof").lower_bound == 5625


@pytest.mark.parametrize("game", [mm.Game(5, 8), mm.Game(7, 10)], ids=["listed", "by halves"])
def test_a_batch(game):
    guesses = np.random.default_rng(0).integers(len(game), size=(70, 2))
    ids = game.score_many(guesses, np.arange(70)[:, None] * 401)
    fitting = np.arange(len(game))
    for guess, id_ in zip(guesses[-1], ids[-1], strict=True):
        fitting = game.filter(fitting, guess, id_)
    assert game.count_candidates(guesses, ids)[-1] == len(fitting)


@pytest.mark.parametrize("game", [mm.Game(), mm.Game(5, 8), mm.Game(7, 7)], ids=repr)
def test_the_environments(game):
    games = gymnasium.make_vec("Mastermind-v0", 70, game=game, reward="expected-bits")
    games.reset(seed=0, options={"secrets": [game.decode(len(game) // 3)] * 70})
    history = []
    for guess in (7, len(game) // 2):
        *_, info = games.step(np.tile(game.to_pegs(guess), (70, 1)))
        history.append((game.decode(guess), game.score(game.decode(guess), game.decode(len(game) // 3))))
        assert set(info["left"]) == {len(game.candidates(history))}


def test_the_rule_sampled():
    found = mm.evaluate(mm.Game(8, 12), "sampled", 3, max_guesses=14)
    assert found.failures == 0


def test_static_play():
    found = mm.static(mm.Game(4, 4))
    assert (len(found.guesses), found.proven) == (4, True)


def test_several_boards():
    assert mm.evaluate(mm.Game(), games=3, boards=2, max_guesses=10).failures == 0
