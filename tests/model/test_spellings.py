"""Codes, feedback, turns and words as people type them."""

import pickle
import random

import pytest
from support import as_reference, codes_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.formats.inputs import read_turn
from mastermind_fast.game import spec_of

CLASSIC = mm.Game()
BULLS = mm.Game.bulls_and_cows()
DIGITS = mm.Game(symbols="0123456789")
NAMES = mm.Game(symbols=["red", "green", "blue", "yellow", "white"])
RIVALS = mm.Game(symbols=["red", "green", "blue", "yellow", "white", "black"])


@pytest.mark.parametrize(
    ("pair", "spellings"),
    [
        ((2, 1), ["BBW", "wbb", "B W B", "●●○", "○●●", "⚫\ufe0f⚫⚪", "BBW-"]),
        ((1, 1), ["bw", "BW..", "1 red 1 white"]),
        ((0, 0), ["0", "none", "None", "+0 -0"]),
        ((1, 2), ["+1 -2", "-2 +1", "+1-2", "+1/−2", "1 exact 2 partial", "1S 2B", "2 balls, 1 strike"]),
        ((1, 2), ["B1W2", "A1B2", "white: 2, black: 1", "bulls=1 cows=2", "[1, 2]"]),
        ((2, 0), ["+2", "bb"]),
        ((0, 1), ["-1", "w"]),
    ],
)
def test_feedback(pair, spellings):
    read = spec_of(CLASSIC).scoring.read
    assert [CLASSIC.feedbacks[read(text)] for text in spellings] == [pair] * len(spellings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (text, "like 1 2, 1b2w, 1A2B or BWW$")
            for text in ["XXO", "+--", "----", "+1 +2", "1 red 1 black"]
        ),
        ("BBBW", "no two codes"),
        ("BBWWW", "no two codes"),
        ("2", "--scoring black"),
        (2, "--scoring black"),
        ("GY--", "--scoring wordle"),
    ],
)
def test_refused_feedback(text, message):
    with pytest.raises(mm.InvalidFeedbackError, match=message):
        CLASSIC.candidates([("1122", text)])


@pytest.mark.parametrize(
    ("game", "clean", "spellings"),
    [
        (DIGITS, "1013", ["[1, 0, 1, 3]", "(1 0 1 3)", "{1013}", "['1', '0', '1', '3']"]),
        (mm.Game(symbols="()a"), "(aa)", ["(aa)", "[(aa)]"]),
        (NAMES, "red green blue yellow", ["r g b y", "rgby", "RGBY", "[re, gr, bl, ye]"]),
        (RIVALS, "blue yellow white black", ["blu yel white black"]),
        (mm.Game(2, symbols=["red", "reddish"]), "red reddish", ["red redd"]),
    ],
)
def test_codes(game, clean, spellings):
    assert game.decode(game.encode(spellings)) == [clean] * len(spellings)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        (RIVALS, "r g b y", "'b', which could be blue or black"),
        (RIVALS, "rgby", "'b', which could be blue or black"),
        (mm.Game(3, symbols=["red", "ebony", "dun"]), "red", "length 1"),
        (mm.Game(2, symbols=["10", "20"]), "1 2", "not one of"),
        (DIGITS, "[1013", "not one of"),
        (mm.Game(4, 10), "0123", "--symbols 0123456789$"),
        (CLASSIC, "0123", "--symbols 012345$"),
        (mm.Game(symbols="RGBY"), "0RGB", "R G B Y$"),
    ],
)
def test_refused_codes(game, text, message):
    with pytest.raises(mm.InvalidCodeError, match=message):
        game.encode(text)


def test_a_name_that_ends_in_x_is_no_mark_of_knuths(tmp_path):
    strategy = mm.solve(mm.Game(2, symbols=["fox", "lynx", "ibex", "oryx"]))
    strategy.save(tmp_path / "tree.txt")
    assert as_reference(mm.load(tmp_path / "tree.txt")) == as_reference(strategy)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{number}1122 1 0" for number in ["1. ", "12) ", "3: ", "#4 ", "Guess 1: ", "1\t", "1,"]),
        "1. 1 1 2 2 1 0",
        "[1, 1, 2, 2] (1, 0)",
        "(1 1 2 2) b",
        "1122 +1",
    ],
)
def test_turns(text):
    assert mm.read.turn(CLASSIC, text) == ("1122", (1, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [("1. 1127 1 0", "'7'"), ("1. 1122 3 1", "no two codes"), ("112: 1 0", "'112' has length 3")],
)
def test_refused_turns(text, message):
    with pytest.raises(mm.MastermindError, match=message):
        read_turn(spec_of(CLASSIC), text)


@pytest.mark.parametrize(
    ("game", "turn", "left"),
    [(CLASSIC, "1122 bw", 208), (BULLS, "4089 none", 360), (BULLS, "7658 +1 -2", 216)],
)
def test_known_counts(game, turn, left):
    assert game.count([turn.split(" ", 1)]) == left


def test_a_list_keeps_its_own_spelling(tmp_path):
    game = mm.Game.from_words(["άλσος", "ΜΆΙΟΣ"])
    mm.solve(game).save(tmp_path / "tree.json")
    for same in [game, pickle.loads(pickle.dumps(game)), mm.load(tmp_path / "tree.json").game]:
        assert same.decode([0, 1]) == ["άλσος", "μάιος"]
    assert game.score("άλσος", "μάιος") == (2, 1)
    assert mm.Game.from_words(["ＣＡＫＥ"]).decode(0) == "cake"


def test_spelling_is_no_part_of_a_games_identity():
    """Earlier files and checkpoints hold the folded words."""
    listed, folded = mm.Game.from_words(["άλσος"]), mm.Game.from_words(["άλσοσ"])
    assert {listed} == {folded}
    assert spec_of(listed).definition.facts() == list(spec_of(folded).definition[:5])


def test_capitals_that_fold_to_another_word():
    game = mm.Game.from_words(["kadın", "kitap", "ılıca", "sinir", "sınır", "kırık", "kirık", "άλσος"])
    typed = {"KADIN": "kadın", "KİTAP": "kitap", "Ilıca": "ılıca", "SINIR": "sinir", "ΑΛΣΟΣ": "άλσος"}
    assert game.decode(game.encode(list(typed))) == list(typed.values())
    with pytest.raises(mm.InvalidCodeError, match="could be kirık or kırık"):
        game.encode("KIRIK")
    with pytest.raises(mm.InvalidCodeError, match="not in this game's list"):
        game.encode("kadin")


@pytest.mark.parametrize(
    ("count", "length", "scoring"), [(88, 4, "black-white"), (88, 5, "by-place"), (255, 10, "black-white")]
)
def test_large_alphabets(count, length, scoring, path):
    rng, letters = random.Random(count), [chr(0x4E00 + index) for index in range(count)]
    words = ["".join((letters * 2)[start : start + length]) for start in range(0, count, length)]
    words += ["".join(rng.choices(letters[:2] + letters[-3:] + letters[64:66], k=length)) for _ in range(40)]
    game = mm.Game.from_words(words, scoring=scoring)
    assert (game.colours, game.decode(game.encode(words))) == (count, words)
    assert as_reference(mm.solve(game)) == reference.solve(codes_of(game), scoring=scoring)
