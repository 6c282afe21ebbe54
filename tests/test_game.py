import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, games, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.candidates import counting
from mastermind_fast.game import spec_of
from mastermind_fast.model import spec

CLASSIC = mm.Game()
BULLS = mm.Game.bulls_and_cows()


def test_the_whole_matrix_is_the_reference():
    codes = reference.all_codes()
    ids = {feedback: id_ for id_, feedback in enumerate(CLASSIC.feedbacks)}
    assert CLASSIC.score_matrix.tolist() == [[ids[reference.score(g, s)] for s in codes] for g in codes]
    assert CLASSIC.score_matrix.dtype == np.uint8
    assert CLASSIC.score_matrix is CLASSIC.score_matrix
    with pytest.raises(ValueError, match="WRITEABLE"):
        CLASSIC.score_matrix.flags.writeable = True


@pytest.mark.parametrize(
    ("game", "guess", "secret", "feedback"),
    [
        (CLASSIC, "1122", "1234", (1, 1)),
        (CLASSIC, "1111", "1234", (1, 0)),
        (CLASSIC, "1122", "2211", (0, 4)),
        (mm.Game(symbols="0123456789"), "0111", "1123", (1, 1)),
        (BULLS, "3950", "0395", (0, 4)),
        (mm.Game(10, 35), "ZZZZZZZZZZ", "ZZZZZZZZZZ", (10, 0)),
    ],
)
def test_known_scores(game, guess, secret, feedback):
    assert game.score(guess, secret) == feedback


@given(games(3000))
def test_numbering_follows_the_reference(game):
    codes, numbers = codes_of(game), np.arange(len(game))
    texts = [text_of(game, code) for code in codes]
    assert (
        spec_of(game).codebook.numbering.planes(numbers).T.tolist()
        == spec_of(game).codebook.listing.T.tolist()
        == list(map(list, codes))
    )
    assert game.from_pegs(game.to_pegs(numbers)).tolist() == game.encode(texts).tolist() == numbers.tolist()
    assert game.decode(numbers) == texts


@given(st.integers(1, 10), st.integers(1, 35), st.booleans(), st.integers(0, 99))
def test_scoring_on_any_board(pegs, colours, repeats, seed):
    game = mm.Game(pegs, colours, repeats=repeats or pegs > colours)
    numbers = np.random.default_rng(seed).integers(len(game), size=12)
    codes = list(map(tuple, game.to_pegs(numbers).tolist()))
    ids = game.score_many(numbers[:, None], numbers)
    assert [[game.feedbacks[id_] for id_ in row] for row in ids] == [
        [reference.score(g, s) for s in codes] for g in codes
    ]
    assert game.score_many(numbers[0], numbers[1]) == ids[0, 1]
    assert game.encode(game.decode(numbers)).tolist() == numbers.tolist()


@pytest.mark.parametrize("tables", [True, False])
@given(game=games(300), rng=st.randoms(use_true_random=True))
def test_filtering_follows_the_reference(game, rng, tables, monkeypatch):
    if not tables:
        monkeypatch.setattr(spec, "SMALL", 0)
        monkeypatch.setattr(counting, "MAX_SET_BYTES", 0)
    codes = codes_of(game)
    guesses, ids, expected = np.full((6, 3), -1), np.full((6, 3), -1), []
    for row in range(6):
        secret, history, left = rng.choice(codes), [], np.arange(len(game))
        for turn in range(rng.randint(0, 3)):
            guess = rng.choice(codes)
            feedback = reference.score(guess, secret) if row else rng.choice(game.feedbacks)
            history.append((guess, feedback))
            guesses[row, turn], ids[row, turn] = codes.index(guess), game.feedbacks.index(feedback)
            left = game.filter(left, guesses[row, turn], ids[row, turn])
        fitting = reference.candidates(codes, history)
        expected.append(list(map(codes.index, fitting)))
        typed = [(text_of(game, guess), feedback) for guess, feedback in history]
        assert game.candidates(typed).tolist() == left.tolist() == expected[-1]
        parts = {feedback: len(part) for feedback, part in reference.partition(secret, fitting).items()}
        assert game.partition(text_of(game, secret), typed) == parts
    assert game.count_candidates(guesses, ids).tolist() == list(map(len, expected))
    assert [np.flatnonzero(row).tolist() for row in game.candidate_mask(guesses, ids)] == expected


@pytest.mark.parametrize("shapes", [((9, 1), (7,)), ((40,), ()), ((3, 1, 4), (5, 4)), ((6, 6), (6, 6))])
def test_many_pairs_are_scored_in_pieces(shapes, monkeypatch):
    game = mm.Game(5, 8)
    sides = [np.random.default_rng(seed).integers(len(game), size=shape) for seed, shape in enumerate(shapes)]
    at_once = game.score_many(*sides)
    monkeypatch.setattr(spec, "_PAIRS_AT_ONCE", 3)
    assert np.array_equal(game.score_many(*sides), at_once)


@pytest.mark.parametrize("name", ["score", "score_many", "candidates", "secrets", "describe", "__len__"])
def test_an_override_that_would_be_ignored_is_refused(name):
    members = {name: lambda *_: None}
    for bases, own in ((mm.Game,), members), ((type("Mixin", (), members), mm.Game), {}):
        with pytest.raises(TypeError, match=f"Liar overrides Game.{name},"):
            type("Liar", bases, own)


def test_a_subclass_may_add_to_a_game():
    class Small(mm.Game):
        def __init__(self):
            super().__init__(2, 3)

        def first(self):
            return self.decode(0)

    assert (Small(), Small().first()) == (mm.Game(2, 3), "11")


def test_known_narrowing():
    assert len(CLASSIC.candidates([("1122", "1A1B")])) == 208
    assert len(BULLS.candidates([("4089", (0, 0))])) == 360
    three = mm.Game.bulls_and_cows(3, "123456789")
    history = [("123", (2, 0)), ("456", (0, 0)), ("789", (0, 1)), ("127", (1, 0)), ("193", (1, 1))]
    assert three.decode(three.candidates(history)) == ["923"]


@pytest.mark.parametrize(
    ("history", "suspects"),
    [
        ([("1122", (0, 0)), ("3345", (1, 1)), ("3636", (0, 2)), ("1144", (3, 0))], (3,)),
        ([("1122", (0, 0)), ("3344", (0, 0)), ("5566", (1, 0))], (0, 1, 2)),
        ([("1111", (0, 1)), ("2222", (0, 1))], ()),
    ],
)
def test_a_contradiction_names_its_suspects(history, suspects):
    assert CLASSIC.candidates(history).tolist() == []
    for pick in (mm.solve, mm.optimal, mm.rank_guesses, mm.review):
        with pytest.raises(mm.ContradictionError) as caught:
            pick(CLASSIC, history=history)
        assert pickle.loads(pickle.dumps(caught.value)).suspects == suspects


def test_the_forms_of_bulls_and_cows():
    game = mm.Game.bulls_and_cows(leading_zero=False)
    assert (len(BULLS), len(game), game.decode(0), BULLS.decode(0)) == (5040, 4536, "1023", "0123")
    assert len(mm.Game.bulls_and_cows(10)) == 3_628_800
    with pytest.raises(mm.InvalidCodeError, match="leading zero"):
        game.score("0123", "1234")
    with pytest.raises(mm.InvalidCodeError, match="repeats '1'"):
        BULLS.encode("1123")


def test_words_are_folded_and_sorted():
    game = mm.Game.from_words(iter(["Cake", "bake", "CAKE", "Cafe\u0301", "café", "Maße"]))
    assert game.decode(range(len(game))) == ["bake", "café", "cake", "maße"]
    assert game.score("CAFÉ", "cake") == (2, 0)
    assert mm.Game.from_words(["किताब", "कमल"]).pegs == 3
    with pytest.raises(mm.InvalidCodeError, match="not in this game's list"):
        game.encode("make")


@pytest.mark.parametrize(
    "game", [CLASSIC, mm.Game.bulls_and_cows(leading_zero=False), mm.Game.from_words(["ab"])]
)
def test_a_game_is_a_value(game):
    assert game.score_matrix.size
    assert len(pickle.dumps(game)) < 500
    assert {pickle.loads(pickle.dumps(game))} == {game} != {mm.Game(4, 7)}
    with pytest.raises(AttributeError):
        game.pegs = 5


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint32, np.uint64, ">i4"])
def test_any_integer_dtype_goes_in(dtype):
    codes = np.arange(100).astype(dtype)[::2]
    assert CLASSIC.filter(codes, codes[3], 7).dtype == CLASSIC.to_pegs(codes).dtype == np.int64
    assert mm.solve(CLASSIC, secrets=codes).total == mm.solve(CLASSIC, secrets=set(range(0, 100, 2))).total


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mm.Game(0), "from 1 to 32"),
        (lambda: mm.Game(4, 36), "from 1 to 35"),
        (lambda: mm.Game(4.0), "whole number"),
        (lambda: mm.Game(True), "whole number"),
        (lambda: mm.Game(5, 4, repeats=False), "5 colours or more"),
        (lambda: mm.Game(4, 3, symbols="ab"), "number of symbols is 2"),
        (lambda: mm.Game(symbols="aba"), "twice"),
        (lambda: mm.Game(symbols=["light blue"]), "no space"),
        (lambda: mm.Game(symbols=["\x1b"]), "printable"),
        (lambda: mm.Game.from_words([]), "at least one"),
        (lambda: mm.Game.from_words("word"), "list of words"),
        (lambda: mm.Game.from_words(["cake", "pie"]), "'pie' has length 3"),
        (lambda: mm.Game.from_words(map(chr, range(0x4E00, 0x4F00))), "from 1 to 255"),
        (lambda: CLASSIC.score(1122, "1234"), "is an int"),
        (lambda: CLASSIC.encode([1122] * 9), "is an int"),
        (lambda: CLASSIC.encode("1127"), "'7', which is not one of 1 2 3 4 5 6"),
        (lambda: CLASSIC.encode("112"), "length 3"),
        (lambda: CLASSIC.decode("7"), "not one of"),
        (lambda: CLASSIC.decode(1296), "from 0 to 1295"),
        (lambda: CLASSIC.decode(-1), "from 0 to 1295"),
        (lambda: CLASSIC.decode(2**70), "integers"),
        (lambda: CLASSIC.decode(np.array([2**64 - 1], np.uint64)), "from 0 to 1295"),
        (lambda: CLASSIC.to_pegs([1.0]), "integers"),
        (lambda: CLASSIC.to_pegs([True]), "integers"),
        (lambda: CLASSIC.to_pegs([[1], [1, 2]]), "one length"),
        (lambda: CLASSIC.from_pegs([0, 0, 0]), "shape"),
        (lambda: CLASSIC.from_pegs([0, 0, 0, 6]), "from 0 to 5"),
        (lambda: CLASSIC.score_many([1, 2], [1, 2, 3]), "broadcast"),
        (lambda: CLASSIC.filter([1], 0, 14), "from 0 to 13"),
        (lambda: CLASSIC.filter([1], [0, 1], 0), "one guess"),
        (lambda: CLASSIC.count_candidates([1], [1]), "games, turns"),
        (lambda: CLASSIC.count_candidates([[1]], [[-1]]), "only one"),
        (lambda: CLASSIC.candidates(("1122", (1, 1))), "pair"),
        (lambda: CLASSIC.candidates([("1122", (3, 1))]), "no two codes"),
        (lambda: CLASSIC.candidates([("1122", (3, 2))]), "no two codes"),
        (lambda: CLASSIC.candidates([("1122", 12)]), "cannot read"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(mm.MastermindError, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: mm.Game(10, 35).candidates(),
        lambda: mm.Game(10, 35).candidate_mask([[0]], [[0]]),
        lambda: mm.solve(mm.Game(8, 10)),
        lambda: mm.optimal(mm.Game(8, 10), secrets=[1, 2]),
        lambda: mm.Game(6, 6).score_matrix,
        lambda: mm.Game(5, 10).score_many(np.arange(10**5)[:, None], np.arange(10**5)),
        lambda: CLASSIC.score_many(np.zeros((10**5, 1), int), np.zeros(10**5, int)),
        lambda: mm.Game(10, 35).decode(range(35**10)),
        lambda: mm.Game(10, 35).decode(np.zeros(2 * 10**7, int)),
        lambda: mm.Game(10, 35).to_pegs(np.zeros(2 * 10**7, int)),
        lambda: mm.Game(10, 35).filter(range(35**10), 0, 0),
        lambda: mm.Game(10, 35).with_secrets(range(10**30)),
        lambda: CLASSIC.from_pegs(np.broadcast_to(0, (10**10, 4))),
        lambda: CLASSIC.count_candidates([np.zeros(10**5, int)] * 10**5, [[0]]),
        lambda: mm.Game(7, 10).candidate_mask(np.zeros((200, 1), int), np.zeros((200, 1), int)),
    ],
)
def test_limits(call):
    with pytest.raises(mm.TooLargeError):
        call()
