import json
import pickle

import pytest
from support import same_tree

import mastermind_fast as mm

WORDS = ["barão", "canal", "maçãs", "Côtes", "cotés", "água!", "limão"]
GAME = mm.Game.from_words(WORDS, guesses=["cotes", "órgão"], scoring="wordle", accents=False)


def test_an_accent_makes_no_other_letter():
    assert GAME.score("canal", "barão") == GAME.score("CÂNAL", "bara\N{COMBINING TILDE}o") == "-G-G-"
    assert mm.Game.from_words(WORDS, scoring="wordle").score("canal", "barão") == "-G---"
    assert GAME.decode(GAME.encode(["barao", "cotes", "cotés", "ORGAO"] * 3)[:4]) == [
        "barão",
        "côtes",
        "côtes",
        "órgão",
    ]
    assert (len(GAME), len(GAME.secrets), "".join(GAME.symbols).isascii()) == (7, 6, True)
    assert mm.Game.from_words(["cat"], accents=False) != mm.Game.from_words(["cat"])
    with pytest.raises(mm.MastermindError, match="accents"):
        mm.Game.from_words(WORDS, accents="no")


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("ёж еж", 1),
        ("ένα ενα", 1),
        ("ệ ê e", 1),
        ("कोस किस", 2),
        ("≠ =", 2),
        ("CAÑÓN cañon canon", 2),
        ("мой мои", 2),
    ],
)
def test_only_accents_go(words, count):
    assert len(mm.Game.from_words(words.split(), accents=False)) == count


def test_the_weights_of_a_words_spellings_add_up():
    weighted = GAME.with_secrets(GAME.encode(["barão", "côtes"])).with_weights(
        {"barao": 1, "côtes": 2, "cotés": 3}
    )
    assert dict(zip(weighted.decode(weighted.secrets), weighted.weights, strict=True)) == {
        "barão": 1,
        "côtes": 5,
    }


@pytest.mark.parametrize("ending", ["json", "tree", "games"])
def test_files_keep_it_in_a_new_version(ending, tmp_path):
    strategy, path = mm.solve(GAME), tmp_path / f"saved.{ending}"
    strategy.save(path)
    for loaded in (mm.load(path), mm.load(path, GAME), pickle.loads(pickle.dumps(strategy))):
        assert loaded.game == GAME and same_tree(loaded, strategy)
    assert '"version": 3' in path.read_text("utf-8")
    assert GAME.__getstate__()["version"] == 2
    with pytest.raises(mm.StrategyFileError, match="accents=False"):
        mm.load(path, mm.Game.from_words(WORDS, scoring="wordle"))


def test_other_games_are_stored_as_they_were(tmp_path):
    game = mm.Game.from_words(WORDS, scoring="wordle")
    mm.solve(game).save(tmp_path / "saved.json")
    saved = json.loads((tmp_path / "saved.json").read_text("utf-8"))
    assert saved["version"] == 2
    assert "accents" not in saved["game"]


def test_a_certificate_is_refused_by_name(tmp_path):
    with pytest.raises(mm.MastermindError, match="accents"):
        mm.optimal(GAME, certificate=tmp_path / "proof")


def test_the_flag_and_the_hint(run, tmp_path):
    (tmp_path / "mots.txt").write_text("élire\nélève\nfleur\nfêter", "utf-8")
    words = "--words", "mots.txt", "--scoring", "wordle"
    assert "-GG--" in run("score", "eleve", "fleur", *words, "--ignore-accents").out
    assert "did you mean élire? --ignore-accents" in run("score", "elire", "fleur", *words).err
    assert "--guesses" not in run("assist", "elire:-----", *words).err
    assert "1 secret," in run("solve", *words, "--ignore-accents", "--no-repeats").out
    assert "goes with --words" in run("solve", "--ignore-accents").err


def test_a_model_may_reply_either_way():
    assert [GAME.read_guess(f"Guess: {word}") for word in ("barao", "barão", "cânal")] == [
        "barão",
        "barão",
        "canal",
    ]
    assert "Accents do not count" in GAME.describe()
    assert mm.grade(GAME, ["barao"], [["canal"]])[0][0].feedback == "-G-G-"
