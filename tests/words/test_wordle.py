import json
import logging
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from importlib.resources import files

import platformdirs
import pytest

import mastermind_fast as mm
from mastermind_fast.game import spare_words
from mastermind_fast.words import cache, deriving, offensive
from mastermind_fast.words.languages import LANGUAGES

WORDLE = "--game", "wordle"


@pytest.fixture(scope="module")
def game():
    return mm.Game.wordle()


def weights_of(game):
    return dict(zip(game.decode(game.secrets), game.weights.tolist(), strict=True))


def offered(game):
    return {*game.decode(range(len(game))), *" ".join(spare_words(game)).split()}


def marks(guess, secret):
    return mm.Game.from_words([guess, secret], scoring="wordle").score(guess, secret)


# The list


def test_well_known_base_words_weigh_most(game):
    weights = weights_of(game)
    assert (game.scoring, game.pegs, game.colours, len(game.secrets)) == ("by-place", 5, 26, len(game))
    assert weights["house"] < 2 * weights["lemon"]
    assert weights["lemon"] > 5 * max(weights[word] for word in ("books", "asked", "ovule"))
    assert weights["glass"] > 5 * weights["cases"]
    assert {"vodka", "organ", "spice", "cumin", "grape"} <= weights.keys()
    assert not {"james", "paris", "xviii", "didnt"} & weights.keys()


def banned_in(code):
    words = set(offensive.listed(code))
    if code == "en":
        english = deriving.hunspell()
        words |= {word.stem for word in english.dic.words if english.aff.NOSUGGEST in word.flags}
        variants = (files("better_profanity") / "profanity_wordlist.txt").read_text("utf-8").split("\n")
        known = deriving.DefaultDictionaryFactory().get_dictionary("en")
        words |= {word for word in variants if word.isalpha() and not (word in known or english.lookup(word))}
    return words - set(offensive.EXCEPTIONS.get(code, "").split())


def check_is_clean(code, game):
    banned, words = banned_in(code), offered(game)
    ending = "s" if "s" in LANGUAGES[code].plurals.split() else ""
    plurals = {word + ending for word in banned} - set(offensive.EXCEPTIONS.get(code, "").split())
    assert any(len(word) == game.pegs for word in banned) or code == "uk"
    # Digests, so that a failure prints none of the words.
    assert not {offensive.digest(code, word) for word in words & (banned | plurals)}
    stems = words | {word.removesuffix(ending) for word in words}
    assert not {offensive.digest(code, word) for word in stems} & offensive.ADDITIONS


def test_banned_words_and_their_plurals_are_neither_secrets_nor_suggestions(game):
    check_is_clean("en", game)


def test_the_additions_ban_words_that_the_packages_let_through(monkeypatch):
    def let_through():
        sieve = offensive.Filter("en", [])
        return sum(not sieve.bans(word.stem, None) for word in deriving.hunspell().dic.words[::3])

    with_additions = let_through()
    monkeypatch.setattr(offensive, "ADDITIONS", frozenset())
    assert let_through() > with_additions


def test_the_filter_follows_forms_and_spellings():
    sieve = offensive.Filter("en", ["brick", "bus"])
    assert sieve.bans("bricks", None) and sieve.bans("buses", None) and sieve.bans("bricked", "brick")
    assert not sieve.bans("bricky", None) and not sieve.bans("buses", "buse")
    assert all(map(sieve.suspects, ["brikk", "briqz", "bryckah", "redbrick"]))
    assert not sieve.suspects("brisk")


def test_a_banned_word_may_still_be_played(game):
    word = min(word for word in banned_in("en") if len(word) == 5 and word.isalpha())
    helper = mm.Assistant(game)
    helper.tell(word, marks(word, "lemon"))
    assert "lemon" in dict(helper.candidates())


def test_french_ignores_accents():
    game = mm.Game.wordle("FR")
    assert (game.colours, game.score("ecole", "école"), game.score("coeur", "soeur")) == (
        26,
        "GGGGG",
        "-GGGG",
    )
    assert {"temps", "école"} <= weights_of(game).keys()
    check_is_clean("fr", game)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "letters", "words", "own_letters"),
    [
        ("de", 5, "tasse könig gross", "äöü"),
        ("es", 5, "árbol señor antes", "ñ"),
        ("pt", 5, "força irmão", ""),
        ("en", 4, "word", ""),
        ("en", 8, "elephant", ""),
    ],
)
def test_each_list_has_the_letters_of_its_usual_game(code, letters, words, own_letters):
    game = mm.Game.wordle(code, letters)
    assert set(words.split()) <= weights_of(game).keys()
    assert "".join(game.symbols[26:]) == own_letters
    check_is_clean(code, game)


@pytest.mark.slow
@pytest.mark.parametrize("code", list(LANGUAGES)[5:])
def test_the_other_languages(code):
    game = mm.Game.wordle(code)
    assert len(game) > 2000
    check_is_clean(code, game)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("ja",), "language 'ja'.*en, de"), ((5,), "language 5"), (("en", 3), "4 to 8"), (("en", 9), "4 to 8")],
)
def test_what_is_not_served_is_refused_by_name(arguments, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.Game.wordle(*arguments)


def test_without_the_extra_the_error_says_what_to_install(run, monkeypatch):
    monkeypatch.setattr(cache, "PACKAGES", ("wordfreq", "no-such-word-package"))
    ran = run("assist", *WORDLE)
    assert ran.code == 2
    assert 'pip install ".[words]"' in ran.err


# Spare words


@pytest.mark.parametrize("boards", [1, 2])
def test_a_word_that_is_no_secret_is_found_among_the_spare_ones(game, boards):
    secrets, helper = ["tokyo", "lemon"][:boards], mm.Assistant(game, boards=boards, opening=["raise"])
    assert "tokyo" not in weights_of(game)
    while not helper.solved:
        told = [marks(helper.suggest(), secret) for secret in secrets]
        helper.tell(helper.suggest(), told if boards > 1 else told[0])
        assert helper.solved or pickle.loads(pickle.dumps(helper)).suggest() == helper.suggest()
    assert (helper.history[0] if boards > 1 else helper.history)[-1][0] == "tokyo"


def test_spare_words_come_last_and_can_be_refused(game, run):
    helper = mm.Assistant(game)
    helper.tell("tokyx", "GGGG-")
    assert (helper.unlisted, helper.suggest()) == (True, "tokyo")
    with pytest.raises(mm.ContradictionError):
        helper.refused = [word for word in offered(game) if word.startswith("toky")]
    helper.undo()
    assert (helper.unlisted, helper.left) == (False, len(game))
    assert "the doubtful word tokyo does. Check the rows" in run("assist", *WORDLE, "tokyx:GGGG-").out
    with pytest.raises(mm.ContradictionError):
        mm.Assistant(game.with_secrets(["lemon", "crane"])).tell("tokyx", "GGGG-")


# The cache


@pytest.fixture
def derivations(monkeypatch, tmp_path):
    """An empty cache folder, and the list of the calls to a quick stand-in for the packages."""
    calls = []

    def derive(*arguments):
        calls.append(arguments)
        return {"crane": 3, "slate": len(calls) % 2}, ["tokyo"]

    monkeypatch.setattr(deriving, "derive", derive)
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return calls


def test_a_list_is_derived_once_for_each_version_and_says_so(derivations, monkeypatch, caplog):
    monkeypatch.setattr(logger := logging.getLogger("mastermind_fast"), "handlers", [caplog.handler])
    monkeypatch.setattr(logger, "propagate", False)
    with caplog.at_level(logging.INFO, logger.name):
        assert cache.word_list("en", 5) == cache.word_list("en", 5)
    assert len(derivations) == caplog.text.count("Making the list of English words") == 1
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "99" if name == "simplemma" else version(name))
    cache.word_list("en", 5), cache.word_list("en", 6), cache.word_list("de", 6)
    assert derivations == [("en", 5), ("en", 5), ("en", 6), ("de", 6)]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:9] + b"x" + data[10:]]
)
def test_a_damaged_list_is_derived_anew(derivations, tmp_path, damage):
    cache.word_list("en", 5)
    [path] = (tmp_path / "cache").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cache.word_list("en", 5) == cache.word_list("en", 5)
    assert len(derivations) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(derivations, tmp_path, run):
    (tmp_path / "cache").write_text("a file in the folder's place")
    ran = run("assist", *WORDLE, "slate:--G-G")
    assert (ran.code, "crane" in ran.out, "could not be kept" in ran.err) == (0, True, True)


def test_rivals_leave_one_whole_list(derivations, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        lists = list(pool.map(cache.word_list, ["en"] * 8, [5] * 8))
    before = len(derivations)
    assert cache.word_list("en", 5) in lists
    assert (len(derivations), len(list((tmp_path / "cache").iterdir()))) == (before, 1)


def test_a_saved_tree_holds_its_own_words(game, tmp_path, monkeypatch):
    tree = mm.solve(game, history=[("raise", "-----"), ("count", "-G---")])
    tree.save(tmp_path / "tree.json")
    monkeypatch.setattr(cache, "PACKAGES", ("no-such-word-package",))
    opened = mm.load(tmp_path / "tree.json")
    assert (opened.game, opened.total) == (game, tree.total)


def test_a_later_hint_imports_no_word_package_and_no_numba(game):
    program = (
        "import sys, pathlib, platformdirs; from mastermind_fast import cli\n"
        "platformdirs.user_cache_path = lambda *_, **__: pathlib.Path(sys.argv[1])\n"
        "cli.run(['assist', '--game', 'wordle', '--json']); print(*sys.modules)"
    )
    arguments = [sys.executable, "-c", program, os.fspath(platformdirs.user_cache_path())]
    lines = subprocess.run(
        arguments, input="", capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert json.loads(lines[0])["left"] == len(game)
    assert not {"wordfreq", "simplemma", "spylls", "spellchecker", "numba"} & set(lines[-1].split())


# The commands


def test_a_game_that_an_unlisted_word_won_is_reviewed(game, run):
    assert mm.read.share(game, guesses=["lemon", "tokyo"], secret="tokyo").history[0] == ("lemon", "---Y-")
    ran = run("review", *WORDLE, "--json", "--secret", "tokyo", "soare", "lemon", "tokyo")
    assert [move["guess"] for move in ran.objects] == ["soare", "lemon", "tokyo"]
    assert run("review", *WORDLE, "--secret", "lemno", "soare", "lemon").code == 2


def test_own_words_are_scored_by_place(run, tmp_path):
    (tmp_path / "own.txt").write_text("crane\nslate\n")
    assert "crane" in run("assist", *WORDLE, "--words", "own.txt", "slate:--G-G").out


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--language", "de"], "--language goes with --game wordle"),
        ([*WORDLE, "--language", "de", "--words", "own.txt"], "without --words"),
        ([*WORDLE, "--language", "klingon"], "'klingon'"),
        ([*WORDLE, "-p", "3"], "4 to 8"),
        ([*WORDLE, "-c", "6"], "drop --colours"),
        ([*WORDLE, "--scoring", "jotto"], "drop --scoring"),
        ([*WORDLE, "--guesses", "own.txt"], "drop --guesses"),
        ([*WORDLE, "--no-repeats"], "drop --no-repeats"),
    ],
)
def test_no_option_is_ignored(run, options, named):
    ran = run("assist", *options)
    assert (ran.code, named in ran.err) == (2, True)


def test_the_language_and_the_length_reach_the_list(derivations, run):
    run("assist", *WORDLE, "--language", "es", "-p", "6", "--scoring", "wordle", "slate:--G-G")
    assert derivations == [("es", 6)]
