"""Counting, listing and sampling candidates, by each of the ways that games take."""

import math
import random
import threading
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import boards, codes_of, family, python, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.candidates import batches, counting, halves, listed, paired
from mastermind_fast.game import spec_of
from mastermind_fast.model.scorings import SCORINGS
from mastermind_fast.runtime import switch


@pytest.fixture(params=["sets", "small", "listed", "halves", "paired"])
def way(request, monkeypatch):
    """Send small games down the ways of large ones, cut into many tasks."""
    if request.param != "sets":
        monkeypatch.setattr(counting, "PLAIN_UP_TO", 0)
        monkeypatch.setattr(counting, "MAX_SET_BYTES", 0)
        monkeypatch.setattr(batches, "BRIEF", 100)
    if request.param == "small":
        monkeypatch.setattr(switch, "ALLOWANCE", math.inf)
    if request.param == "paired":
        monkeypatch.setattr(counting, "PAIR_FROM", 0)
    if request.param in ("halves", "paired"):
        monkeypatch.setattr(counting, "LIST_UP_TO", 0)
        monkeypatch.setattr(halves, "MAX_KEYS", 4)


def draw_turns(game, rng, turns):
    """Mostly true answers. Some guesses are anagrams of the secret, and some turns are padding."""
    codes, secret, rows = codes_of(game), rng.choice(secrets_of(game)), []
    anagrams = [code for code in codes if sorted(code) == sorted(secret)]
    for _ in range(turns):
        guess = rng.choice(anagrams if rng.random() < 0.3 else codes)
        id_ = game.feedbacks.index(reference.score(guess, secret, scoring=game.scoring))
        id_ = rng.randrange(len(game.feedbacks)) if rng.random() < 0.1 else id_
        rows.append((-1, -1) if rng.random() < 0.2 else (codes.index(guess), id_))
    return rows


def by_reference(game, rows):
    """A history as text, and the numbers of its candidates."""
    codes = codes_of(game)
    history = [(codes[guess], game.feedbacks[id_]) for guess, id_ in rows if guess >= 0]
    fitting = set(reference.candidates(secrets_of(game), history, scoring=game.scoring))
    numbers = [number for number, code in enumerate(codes) if code in fitting]
    return [(text_of(game, guess), feedback) for guess, feedback in history], numbers


def random_games(game, count, turns, seed=0):
    rng = np.random.default_rng(seed)
    guesses = rng.integers(len(game), size=(count, turns))
    return guesses, game.score_many(guesses, game.sample(size=count, seed=seed)[:, None])


def history_of(game, guesses, ids):
    return [(text, game.feedbacks[id_]) for text, id_ in zip(game.decode(guesses), ids, strict=True)]


@given(family(800), st.randoms(use_true_random=True), st.integers(0, 4))
def test_one_position(way, game, rng, turns):
    rows = draw_turns(game, rng, turns)
    history, numbers = by_reference(game, rows)
    assert game.count(history) == len(numbers)
    assert game.candidates(history).tolist() == numbers
    codes, guess = codes_of(game), rng.randrange(len(game))
    if numbers:
        parts = Counter(reference.score(codes[guess], codes[n], scoring=game.scoring) for n in numbers)
        assert game.partition(text_of(game, codes[guess]), history) == parts
    found = counting.indexed(spec_of(game), [row for row in rows if row[0] >= 0])
    assert sorted(found.take(np.arange(len(found))[::-1])) == numbers  # so uniform ranks are a uniform sample
    if numbers:
        assert set(game.sample(history, 9, seed=1).tolist()) <= set(numbers)
    else:
        with pytest.raises(mm.ContradictionError):
            game.sample(history)


@given(family(400), st.randoms(use_true_random=True), st.integers(0, 3))
def test_batches(way, game, rng, turns):
    batch = rng.choices([draw_turns(game, rng, turns) for _ in range(4)], k=6)
    guesses, ids = np.array(batch, int).reshape(6, turns, 2).transpose(2, 0, 1)
    codes, wanted = codes_of(game), [by_reference(game, rows)[1] for rows in batch]
    assert game.count_candidates(guesses, ids).tolist() == list(map(len, wanted))
    assert [np.flatnonzero(mask).tolist() for mask in game.candidate_mask(guesses, ids)] == wanted
    following = rng.choices(rng.choices(range(len(game)), k=2), k=6)
    for sizes, guess, numbers in zip(
        game.partition_many(guesses, ids, following), following, wanted, strict=True
    ):
        parts = Counter(reference.score(codes[guess], codes[n], scoring=game.scoring) for n in numbers)
        assert sizes.tolist() == [parts[feedback] for feedback in game.feedbacks]


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize(
    "board", [(5, 8, True), (10, 3, True), (2, 35, True), (5, 9, False), (7, 7, False)], ids=str
)
def test_the_ways_agree_on_larger_boards(monkeypatch, scoring, board):
    """These have many blocks of multisets and of secrets. Plain scoring is checked in test_scorings."""
    game = mm.Game(*board[:2], repeats=board[2], scoring=scoring)
    guesses, ids = random_games(game, 12, 14)
    for row, turns in enumerate([0, 1, 1, 2, 2, 3, 3, 3, 4, 5, 8]):
        guesses[row, turns:] = -1
    ids = np.where(guesses < 0, -1, ids.astype(int))
    scores = game.score_many(guesses.clip(0)[..., None], game.secrets)
    masks = ((scores == ids[..., None]) | (guesses < 0)[..., None]).all(1)
    monkeypatch.setattr(counting, "MAX_SET_BYTES", 0)
    for most, paired_from in ((len(game), math.inf), (0, math.inf), (0, 0))[: 2 + (scoring == "black-white")]:
        monkeypatch.setattr(counting, "PAIR_FROM", paired_from)
        monkeypatch.setattr(counting, "LIST_UP_TO", most)
        assert game.count_candidates(guesses, ids).tolist() == masks.sum(1).tolist()
        assert (game.candidate_mask(guesses, ids) == masks).all()
        for sizes, mask in zip(game.partition_many(guesses, ids, [guesses[-1, 0]] * 12), masks, strict=True):
            assert (sizes == np.bincount(scores[-1, 0, mask], minlength=len(sizes))).all()


@given(boards(2500), st.randoms(use_true_random=True), st.integers(0, 9))
def test_paired_halves_are_the_references(monkeypatch, game, rng, turns):
    """Long games have more keys than are tallied."""
    monkeypatch.setattr(counting, "PAIR_FROM", 0)
    monkeypatch.setattr(counting, "MAX_SET_BYTES", 0)
    codes, rows, guess = codes_of(game), draw_turns(game, rng, turns), rng.randrange(len(game))
    guesses, ids = np.array(rows, int).reshape(1, turns, 2).transpose(2, 0, 1)
    numbers = by_reference(game, rows)[1]
    parts = Counter(reference.score(codes[guess], codes[n], scoring=game.scoring) for n in numbers)
    assert game.count_candidates(guesses, ids).tolist() == [len(numbers)]
    assert game.partition_many(guesses, ids, [guess]).tolist() == [[parts[one] for one in game.feedbacks]]


@pytest.mark.parametrize("repeats", [5, 14, 15, 70])
def test_a_game_with_too_many_keys_is_counted_another_way(repeats):
    """Three blacks take two bits of a key, which has 28."""
    game, guess = mm.Game(7, 7), 12_345
    guesses, ids = np.full((2, repeats), guess), np.full((2, repeats), game.feedbacks.index((3, 1)))
    guesses[0, 1:] = ids[0, 1:] = -1
    assert (paired.count(spec_of(game), guesses, ids, np.arange(2), 1)[1] < 0) == (repeats > 14)
    codes = np.flatnonzero(game.score_many(guess, game.secrets) == ids[0, 0])
    sizes = np.bincount(game.score_many(54_321, codes), minlength=len(game.feedbacks)).tolist()
    assert game.count_candidates(guesses, ids).tolist() == [len(codes)] * 2
    assert game.partition_many(guesses, ids, [54_321] * 2).tolist() == [sizes] * 2


@pytest.mark.parametrize("board", [(8, 10), (9, 6), (10, 5)], ids=str)
def test_paired_and_joined_halves_agree_on_large_boards(board):
    game = mm.Game(*board)
    guesses, ids = random_games(game, 4, 4)
    for turns in range(1, 4):
        so_far = guesses[:, :turns].copy(), ids[:, :turns].astype(int)
        wanted = halves.count_games(spec_of(game), *so_far, 1).tolist()
        parts = game.partition_many(guesses[:, : turns - 1], ids[:, : turns - 1], guesses[:, turns - 1])
        assert game.count_candidates(*so_far).tolist() == wanted
        assert parts[range(4), ids[:, turns - 1]].tolist() == wanted


@given(st.lists(st.tuples(st.integers(-1, 2), st.sampled_from([-1, 0, 2**62])), max_size=40))
def test_games_that_are_alike_get_the_first_of_them(games):
    one, other = np.array(games, np.int64).reshape(-1, 2).T
    assert batches.first_alike(one[:, None], other).tolist() == list(map(games.index, games))


def test_games_whose_hashes_clash_stay_apart(monkeypatch):
    monkeypatch.setattr(batches, "_GOLDEN", 0)
    assert batches.first_alike(np.array([5, 6, 5, 6])).tolist() == [0, 1, 0, 3]


def test_small_jobs_import_no_numba():
    program = """
import sys, mastermind_fast as mm
words = mm.Game.from_words(["batch", "catch", "hatch"], guesses=["climb"], scoring="wordle")
for game in mm.Game(), mm.Game(5, 8), mm.Game.bulls_and_cows(4), words:
    secret, guess = game.decode(game.secrets[:2])
    history = [(guess, game.score(guess, secret))]
    turns = [[game.encode(guess)]], [[game.feedbacks.index(history[0][1])]]
    ((move,),) = mm.grade(game, [secret], [[guess]])
    counts = {move.left, game.count(history), len(game.candidates(history))}
    counts |= {game.count_candidates(*turns)[0], game.candidate_mask(*turns).sum()}
    assert counts == {game.partition_many(*turns, [0]).sum()}
print("numba" in sys.modules)
"""
    assert python(program) == "False"


@pytest.mark.parametrize(
    ("board", "history", "count"),
    [
        ((8, 10), [("916113A3", (0, 5)), ("13376432", (0, 3))], 148_246),
        ((8, 10), [("164A4181", (1, 3)), ("388A3484", (4, 1)), ("49447999", (0, 1))], 6_114),
        ((10, 12), [("1773AC118C", (1, 2))], 4_964_204_987),
        ((10, 12), [("CCB7BCB979", (0, 2)), ("8AC4749A13", (2, 4)), ("3AA3A8973C", (1, 3))], 51_858_573),
        ((10, 35), [], 35**10),
        ((10, 35), [("1111111111", (3, 0))], math.comb(10, 3) * 34**7),
        ((10, 35), [("123456789A", (0, 10))], 1_334_961),  # the derangements
    ],
)
def test_boards_too_large_to_list(board, history, count):
    game = mm.Game(*board)
    assert game.count(history) == count
    for code in game.to_pegs(game.sample(history, 50, seed=0)).tolist():
        for guess, feedback in history:
            assert reference.score(tuple(game.to_pegs(game.encode(guess))), tuple(code)) == feedback


@pytest.mark.parametrize("scoring", ["black-white", "black", "total"])
@pytest.mark.parametrize("repeats", [True, False])
def test_the_parts_of_a_large_board_add_up(scoring, repeats):
    game = mm.Game(9, 12, repeats=repeats, scoring=scoring)
    guesses, ids = (np.tile(turns, (len(game.feedbacks), 1)) for turns in random_games(game, 1, 2))
    ids[:, 1] = range(len(ids))
    assert game.count_candidates(guesses, ids).sum() == game.count_candidates(guesses[:1, :1], ids[:1, :1])


def test_a_few_secrets_on_a_large_board():
    game = mm.Game(10, 35).with_secrets([0, 1, 35, 35**10 - 1])
    assert game.candidates([("1111111111", (9, 0))]).tolist() == [1, 35]
    assert np.flatnonzero(game.partition_many([[-1]], [[-1]], [0])).tolist() == [0, 63, 64]


def is_uniform(counts, shares):
    """Chi-square is within five standard deviations of its mean."""
    expected, freedom = counts.sum() * shares / shares.sum(), len(counts) - 1
    return abs(((counts - expected) ** 2 / expected).sum() - freedom) < 5 * math.sqrt(2 * freedom)


@pytest.mark.parametrize("history", [[], [("1123", (1, 1))]])
def test_samples_are_uniform(way, history):
    game = mm.Game()
    codes, counts = np.unique(game.sample(history, 60_000, seed=3), return_counts=True)
    assert codes.tolist() == game.candidates(history).tolist()
    assert is_uniform(counts, np.ones(len(counts)))


def test_samples_of_a_large_board_fall_into_parts_by_their_sizes():
    game, history = mm.Game(10, 12), [("1773AC118C", (1, 2))]
    ids = game.score_many(game.encode("2245566199"), game.sample(history, 100_000, seed=0))
    common = np.flatnonzero(np.bincount(ids) > 100)
    sizes = [game.count([*history, ("2245566199", game.feedbacks[id_])]) for id_ in common]
    assert is_uniform(np.bincount(ids)[common], np.array(sizes))


def test_a_seed_repeats_a_sample():
    game, history = mm.Game(8, 10), [("916113A3", (0, 5))]
    one, again, other = (game.sample(history, 5, seed=seed).tolist() for seed in (1, 1, 2))
    assert one == again != other
    assert game.sample(history, 0).shape == (0,)


def test_a_contradiction_on_a_large_board_names_its_suspects():
    history = [("11111111", (5, 0)), ("12345678", (1, 2)), ("22222222", (4, 0))]
    assert mm.Game(8, 10).count(history) == 0
    with pytest.raises(mm.ContradictionError, match="without row 3") as caught:
        mm.Game(8, 10).sample(history)
    assert caught.value.suspects == (0, 2)


def test_a_count_past_the_limit_is_refused_before_any_work(monkeypatch):
    game, texts = mm.Game(10, 35), ["123456789A", "BCDEFGHIJK", "LMNOPQRSTU"]
    assert game.count([(text, (0, 0)) for text in texts]) == 5**10  # absent colours cost nothing
    monkeypatch.setattr(halves, "Joined", None)
    with pytest.raises(mm.TooLargeError, match="30 colours"):
        game.count([(text, (1, 1)) for text in texts])
    with pytest.raises(mm.TooLargeError, match="30 colours"):
        game.count_candidates([[0, 0, 0], game.encode(texts)], [[1] * 3] * 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: game.partition_many([[1]], [[1]], [1, 2]), "a next guess for each game"),
        (lambda game: game.partition_many([[1]], [[1]], 1), "a next guess for each game"),
        (lambda game: game.partition_many([[1]], [[1]], [-1]), "from 0 to 32767"),
        (lambda game: game.partition_many([[1]], [[20]], [1]), "from -1 to 19"),
        (lambda game: game.count_candidates([[32768]], [[1]]), "from -1 to 32767"),
        (lambda game: game.count_candidates([[1, 2]], [[1]]), "games, turns"),
        (lambda game: game.candidate_mask([[-1]], [[1]]), "only one"),
        (lambda game: game.sample(size=-1), "size must be"),
        (lambda game: game.sample(size=10**9), "1 GiB"),
        (lambda game: game.sample(seed=-1), "seed must be"),
        (lambda game: game.sample(seed="a"), "seed must be"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(mm.MastermindError, match=message):
        call(mm.Game(5, 8))


def test_arrays_of_any_layout_and_empty_batches(way):
    game = mm.Game(3, 5)
    guesses, ids = random_games(game, 8, 2)
    wanted = game.count_candidates(guesses, ids).tolist()
    guesses.flags.writeable = False
    assert game.count_candidates(guesses, np.asfortranarray(ids.astype(">i2"))).tolist() == wanted
    assert game.count_candidates(guesses[::-2], ids[::-2]).tolist() == wanted[::-2]
    assert game.count_candidates(guesses[:0], ids[:0]).shape == (0,)
    assert game.candidate_mask(guesses[:0], ids[:0]).shape == (0, 125)
    assert game.partition_many(guesses[:0], ids[:0], []).shape == (0, 9)


def test_equal_games_are_done_once_and_a_small_job_starts_no_thread(monkeypatch):
    game, done, count_games = mm.Game(5, 8), [], listed.count_games
    guesses, ids = random_games(game, 7, 3)
    wanted = game.count_candidates(guesses, ids)
    monkeypatch.setattr(listed, "count_games", lambda *a: done.extend(a[1].rows) or count_games(*a))
    monkeypatch.setattr(threading.Thread, "start", None)
    which = np.array(random.Random(0).choices(range(7), k=200_000))
    assert (game.count_candidates(guesses[which], ids[which]) == wanted[which]).all()
    assert len(done) == 7
    history = history_of(game, guesses[0], ids[0])
    assert game.count(history) == len(game.candidates(history)) == wanted[0]


def test_memory_does_not_grow_with_games_times_codes():
    game = mm.Game(5, 8)
    guesses, ids = random_games(game, 100_000, 3)
    game.count_candidates(guesses[:9], ids[:9])
    tracemalloc.start()
    game.count_candidates(guesses, ids)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300 * len(ids)  # a bit for each code would be 4,096 bytes a game


@pytest.mark.parametrize("board", [(6, 12), (10, 12)])
def test_an_interrupt_stops_a_batch(board):
    """The batch would take minutes."""
    program = f"""
import _thread, threading, numpy as np, mastermind_fast as mm
game = mm.Game{board}
guesses = np.random.default_rng(0).integers(len(game), size=(2_000_000, 2))
ids = np.full(guesses.shape, 3)
game.count_candidates(guesses[:2], ids[:2])
threading.Timer(0.5, _thread.interrupt_main).start()
try:
    game.count_candidates(guesses, ids)
except KeyboardInterrupt:
    for thread in set(threading.enumerate()) - {{threading.current_thread()}}:
        thread.join(20)
    print(threading.active_count())
"""
    assert python(program) == "1"


def test_play_counts_and_hints_on_a_board_too_large_to_list(run):
    game = mm.Game(8, 10)
    lines = run("play", "-p", 8, "-c", 10, "--seed", 1, typed="11223344\n?\n\n").out.splitlines()
    history = [("11223344", game.score("11223344", lines[-1][-9:-1]))]
    assert any(line.endswith(f" {game.count(history):,} codes left") for line in lines)
    (hint,) = (line.split()[0] for line in lines if "fits every answer" in line)
    assert game.score("11223344", hint) == history[0][1]


def test_play_puts_a_long_count_on_a_line_of_its_own(run):
    symbols, guess = "alpha,bravo,delta,gamma,kappa,omega,sigma,theta", "alpha " * 10
    lines = run("play", "-p", 10, "--symbols", symbols, "--seed", 1, typed=f"{guess}\n\n").out.splitlines()
    (count,) = (line for line in lines if line.endswith("codes left"))
    assert len(count.split()) == 3


def test_a_negative_sample_is_blamed_on_its_size():
    with pytest.raises(mm.MastermindError, match=r"^size must be a whole number of at least 0, not -1$"):
        mm.Game().sample(size=-1)
