import threading

import numpy as np
import pytest
from batches import history_of, random_games
from hypothesis import given
from hypothesis import strategies as st
from support import KERNELS, RULES, codes_of, family, python, secrets_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.analysis import guessing
from mastermind_fast.candidates import batches, halves
from mastermind_fast.runtime import pool

CLASSIC = mm.Game()


def ragged(game, count, turns, seed):
    """Games with gaps, copies in another order of turns, and some feedback that is wrong."""
    rng = np.random.default_rng(seed)
    guesses, ids = random_games(game, count, turns, seed)
    ids[0] = rng.integers(len(game.feedbacks), size=turns)
    gaps = rng.random(ids.shape) < 0.3
    guesses[gaps] = ids[gaps] = -1
    return np.vstack([guesses, guesses[:2, ::-1]]), np.vstack([ids, ids[:2, ::-1]])


@given(
    game=family(),
    rule=st.sampled_from(RULES),
    consistent=st.booleans(),
    seed=st.integers(0, 99),
    limit=st.sampled_from([1, 500, 1 << 30]),
)
def test_best_guesses_are_the_reference(game, rule, consistent, seed, limit, path, monkeypatch):
    for name in ("_MASK_BYTES", "_TASK_PAIRS", "_LOOKUP_FROM", "_SYMMETRY_FROM"):
        monkeypatch.setattr(guessing, name, limit)
    guesses, ids = ragged(game, 4, 3, seed)
    codes, secrets, wanted = codes_of(game), secrets_of(game), []
    for turns in zip(guesses, ids, strict=True):
        rows = [(codes[guess], game.feedbacks[id_]) for guess, id_ in zip(*turns, strict=True) if guess >= 0]
        left = reference.candidates(secrets, rows, scoring=game.scoring)
        options = {"secrets": left, "consistent": consistent, "seed": seed, "scoring": game.scoring}
        wanted.append(codes.index(reference.solve(codes, rule, **options)[0]) if left else -1)
    found = mm.best_guesses(game, guesses, ids, rule, consistent=consistent, seed=seed)
    assert (found.tolist(), found.dtype) == (wanted, np.int64)


@pytest.mark.parametrize(
    ("game", "rule", "options"),
    [
        (CLASSIC, "minimax", {}),
        (CLASSIC, lambda sizes: (sizes**3).sum(axis=1), {}),
        (mm.Game(5, 7), "entropy", {}),
        (mm.Game.bulls_and_cows(guess_repeats=True), "most-parts", {}),
        (mm.Game(4, 6, scoring="wordle"), "minimax", {"hard": True}),
        (mm.Game(6, 3, scoring="wordle"), "entropy", {"hard": True}),
    ],
)
def test_best_guesses_open_as_solve_does(game, rule, options):
    guesses, ids = ragged(game, 25, 3, 5)
    found = mm.best_guesses(game, guesses, ids, rule, workers=3, **options)
    for guess, *turns in zip(found, guesses, ids, strict=True):
        history = history_of(game, *turns)
        opener = game.count(history) and mm.solve(game, rule, history=history, **options).opener
        assert guess == (game.encode(opener) if opener else -1)


def test_a_guess_does_not_depend_on_the_batch_or_the_workers():
    guesses, ids = random_games(CLASSIC, 20_000, 3)
    found = mm.best_guesses(CLASSIC, guesses, ids, workers=4)
    assert found[::-1].tolist() == mm.best_guesses(CLASSIC, guesses[::-1], ids[::-1], workers=1).tolist()
    assert found[::500].tolist() == mm.best_guesses(CLASSIC, guesses[::500], ids[::500]).tolist()


def test_equal_positions_are_solved_once(monkeypatch):
    solved, first_guesses = [], guessing.first_guesses
    monkeypatch.setattr(
        guessing, "first_guesses", lambda *task: solved.extend(task[4]) or first_guesses(*task)
    )
    guesses = CLASSIC.encode(["1122", "2211", "1212", "1112"] * 50)[:, None]
    assert len(set(mm.best_guesses(CLASSIC, guesses, np.zeros_like(guesses)))) == len(solved) == 1


def test_no_games_and_no_turns():
    assert mm.best_guesses(CLASSIC, np.zeros((0, 3), int), np.zeros((0, 3), int)).shape == (0,)
    assert CLASSIC.decode(mm.best_guesses(CLASSIC, [[], []], [[], []])) == ["1122", "1122"]


@pytest.mark.parametrize(
    ("guesses", "ids", "options", "message"),
    [
        ([1, 2], [0, 0], {}, "games, turns"),
        ([[1, 2]], [[0]], {}, "games, turns"),
        ([[1296]], [[0]], {}, "code numbers"),
        ([[1]], [[14]], {}, "feedback ids"),
        ([[1]], [[-1]], {}, "only one of"),
        ([[1.0]], [[0]], {}, "integers"),
        ([[1]], [[0]], {"rule": "best"}, "no rule"),
        ([[1]], [[0]], {"hard": True}, "hard mode needs"),
        ([[1]], [[0]], {"workers": 0}, "workers"),
        ([[1]], [[0]], {"seed": -1}, "seed"),
        ([[1]], [[0]], {"consistent": "no"}, "consistent"),
    ],
)
def test_bad_batches(guesses, ids, options, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.best_guesses(CLASSIC, guesses, ids, **options)


def test_a_board_too_large_to_list():
    with pytest.raises(mm.TooLargeError):
        mm.best_guesses(mm.Game(10, 12), [[1]], [[0]])


def test_a_small_job_starts_no_thread(monkeypatch):
    def jobs():
        return mm.best_guesses(CLASSIC, [[7]], [[1]]).tolist(), mm.rank_guesses(CLASSIC, [("1122", (0, 1))])

    first = jobs()
    monkeypatch.setattr(threading.Thread, "start", None)
    assert jobs() == first


@pytest.mark.parametrize(
    "job",
    [
        "mm.best_guesses(game, guesses, game.score_many(guesses, 5))",
        "mm.review(game, [('112233', (0, 0))], effort='exact')",
    ],
)
def test_ctrl_c_stops_the_workers(job):
    """Python waits for every thread as it ends, so a search that went on would pass the timeout."""
    program = f"""
import _thread, threading, numpy as np, mastermind_fast as mm
game = mm.Game(6, 8)
guesses = np.random.default_rng(0).integers(len(game), size=(100_000, 2))
mm.review(game, [("112233", (6, 0))], effort="bits")
threading.Timer(1, _thread.interrupt_main).start()
try:
    {job}
except KeyboardInterrupt:
    print("stopped")
"""
    assert python(KERNELS + program) == "stopped"


@pytest.mark.parametrize("game", [mm.Game(5, 8), mm.Game(7, 9)], ids=repr)
def test_one_worker_is_one_thread_in_counting_too(game, monkeypatch):
    sizes, start = [], pool.Pool.__init__
    monkeypatch.setattr(
        pool.Pool,
        "__init__",
        lambda self, *given, **more: start(self, *given, **more) or sizes.append(self.workers),
    )
    monkeypatch.setattr(batches, "usable_cores", lambda: 4)
    monkeypatch.setattr(batches, "BRIEF", 0)
    guesses, ids = random_games(game, 3, 9)
    mm.best_guesses(game, guesses, ids, "first", workers=1)
    if game.pegs == 5:
        histories = [history_of(game, *turns) for turns in zip(guesses, ids, strict=True)]
        mm.review_many(game, histories, effort="bits", workers=1)
    assert set(sizes) == {1}
    game.count_candidates(guesses, ids)
    assert max(sizes) > 1 or halves.usable_cores() == 1
