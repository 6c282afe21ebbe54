"""Words that the list lacks in a history, and words that the real game refuses, against the reference."""

import json
import math
import pickle
import random

import pytest
from support import python

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.runtime import switch

SCORINGS = "black-white", "black", "total", "by-place"
ANSWERS = ["crane", "crate", "grate", "irate", "stone", "trace"]
GAME = mm.Game.from_words(ANSWERS, guesses=["slate"], scoring="wordle")
WORDLE = "--words", "answers", "--guesses", "guesses", "--scoring", "wordle"
GRID = "Wordle 1 2/6\n\n⬛⬛🟩🟨🟩\n🟩🟩🟩🟩🟩\n"  # soare, and then crane


class Drawn:
    """A small game, some words that it lacks, and the reference's view of it, in which a code is a text."""

    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.scoring = SCORINGS[seed % 4 if seed % 3 else 3]
        self.hard = self.scoring == "by-place" and seed % 2 == 0
        self.words = sorted({"".join(rng.choices("bcdf", k=3)) for _ in range(24)})
        self.secrets = sorted(rng.sample(self.words, len(self.words) - seed % 5))
        others = {"".join(rng.choices("abcdef", k=3)) for _ in range(30)}
        self.unlisted = sorted(others - set(self.words))
        self.weights = {word: rng.randint(1, 9) for word in self.secrets} if rng.random() < 0.5 else None
        self.game = self.build(self.words, self.secrets)

    def build(self, words, secrets):
        game = mm.Game.from_words(secrets, guesses=words, scoring=self.scoring)
        weights = self.weights and {
            word: self.weights.get(word, min(self.weights.values())) for word in secrets
        }
        return game.with_weights(weights) if weights else game

    def told(self, guesses, secret):
        return [(guess, reference.score(guess, secret, scoring=self.scoring)) for guess in guesses]

    def history(self):
        guesses = [self.rng.choice(self.unlisted), self.rng.choice(self.words + self.unlisted)]
        secret = self.rng.choice([word for word in self.secrets if word not in guesses])
        return self.told(guesses[: self.rng.randint(1, 2)], secret)

    def left(self, history):
        return reference.candidates(self.secrets, history, scoring=self.scoring)

    def best(self, history, rule, refused=()):
        allowed = [word for word in self.words if word not in refused]
        for guess, marks in history if self.hard else ():
            allowed = reference._after_hints(allowed, guess, marks)
        left = [word for word in self.left(history) if word not in refused]
        return reference.solve(allowed, rule, secrets=left, scoring=self.scoring, weights=self.weights)[0]


@pytest.fixture(autouse=True)
def in_numpy(monkeypatch):
    """The engines just get another list, so few of these tests need the kernels."""
    monkeypatch.setattr(switch, "ALLOWANCE", math.inf)


@pytest.fixture
def lists(tmp_path):
    (tmp_path / "answers").write_text("\n".join(ANSWERS))
    (tmp_path / "guesses").write_text("slate")


@pytest.mark.parametrize("seed", range(40))
def test_an_unlisted_word_is_scored_as_the_reference_scores_it(seed):
    one = Drawn(seed)
    game, history = one.game, one.history()
    left, guess = one.left(history), one.rng.choice(one.words)
    assert game.decode(game.candidates(iter(history))) == left
    assert game.count(history) == len(left)
    assert set(game.decode(game.sample(history, 900, seed=seed))) == set(left)
    parts = reference.partition(guess, left, scoring=one.scoring)
    assert game.partition(guess, history) == {told: len(part) for told, part in parts.items()}
    for rule in "minimax", "entropy", "expected-guesses", "first":
        best = one.best(history, rule)
        assert mm.suggest(game, history, rule, hard=one.hard) == best
        ranking = mm.rank_guesses(game, history, rule, None, hard=one.hard)
        assert {move.guess for move in ranking} <= set(one.words)
        helper = mm.Assistant(game, rule, hard=one.hard)
        for turn in history:
            helper.tell(*turn)
        helper = pickle.loads(pickle.dumps(helper))
        assert (helper.history, helper.left, helper.suggest()) == (history, len(left), best)
        assert helper.top(99) == ranking
        helper.undo()
        assert helper.suggest() == one.best(history[:-1], rule)


@pytest.mark.parametrize("seed", range(0, 24, 3))
def test_the_kernels_take_an_unlisted_word_too(seed, monkeypatch):
    monkeypatch.setattr(switch, "ALLOWANCE", -1)
    one = Drawn(seed)
    history = one.history()
    assert mm.suggest(one.game, history, "entropy", hard=one.hard) == one.best(history, "entropy")
    assert mm.suggest(one.game, history, "sampled", hard=one.hard) in one.words


def test_a_searched_review_measures_an_unlisted_word_against_the_optimum():
    [move] = mm.review(GAME, [("fuzzy", "-----")], effort="exact")
    assert move.exact and move.guesses_lost == 1
    [move] = mm.review(GAME, [("soare", "--GYG")], effort="exact")
    codes = [*ANSWERS, "slate", "soare"]
    totals = [
        reference.optimum(codes, secrets=ANSWERS, opening=opening, scoring="by-place")[0]
        for opening in (["soare"], [])
    ]
    assert move.guesses_lost == pytest.approx((totals[0] - totals[1]) / len(ANSWERS))


@pytest.mark.parametrize("seed", range(30))
def test_a_refused_word_is_as_if_it_were_not_listed(seed):
    one = Drawn(seed)
    helper, history, refused = mm.Assistant(one.game, "entropy", hard=one.hard), one.history()[: seed % 2], []
    helper.history = history
    while len(left := [word for word in one.left(history) if word not in refused]) > 1:
        assert helper.suggest() == one.best(history, "entropy", refused)
        assert sorted(word for word, _ in helper.candidates()) == left
        assert not {move.guess for move in helper.top(99)} & set(refused)
        refused.append(helper.suggest())
        helper.refuse(refused[-1].upper())
        helper = pickle.loads(pickle.dumps(helper))
    assert helper.refused == refused
    helper.refused = []
    assert helper.left == len(one.left(history))


@pytest.mark.parametrize("seed", range(12))
def test_several_boards_take_unlisted_and_refused_words(seed):
    one = Drawn(seed)
    guess, secrets = one.rng.choice(one.unlisted), one.rng.sample(one.secrets, 2)
    histories = [one.told([guess], secret) for secret in secrets]
    helper = mm.Assistant(one.game, boards=2, hard=one.hard)
    helper.tell(guess, [told for [(_, told)] in histories])
    assert helper.left == [len(one.left(history)) for history in histories]
    first = helper.suggest()
    assert first == mm.suggest_across(one.game, histories, hard=one.hard) and first in one.words
    if first not in secrets:
        helper.refuse(first)
        assert {helper.suggest(), *(move.guess for move in helper.top(99))} <= set(one.words) - {first}


def test_a_word_that_only_one_board_got_is_not_suggested_for_another():
    game = mm.Game.from_words(["bat", "cat", "hat", "mat", "rat"], scoring="wordle")
    histories = [[("chm", "---")], [], [], []]
    assert (
        mm.suggest_across(
            mm.Game.from_words(["bat", "cat", "hat", "mat", "rat"], guesses=["chm"], scoring="wordle"),
            histories,
        )
        == "chm"
    )
    assert mm.suggest_across(game, histories) == "bat"


@pytest.mark.parametrize("seed", range(16))
def test_a_review_knows_an_unlisted_word_from_its_turn_on(seed):
    one = Drawn(seed)
    first, second, third = one.rng.choice(one.words), *one.rng.sample(one.unlisted, 2)
    is_listed = seed % 4 > 0
    secret = one.rng.choice([word for word in one.secrets if word != first]) if is_listed else third
    history = one.told([first, second, secret], secret)
    secrets = sorted({*one.secrets, secret})
    [plain, moves] = mm.review_many(one.game, [history[:1] * is_listed, history], effort="bits")
    for turn, move in enumerate(moves, 1):
        known = one.build(one.words + [guess for guess, _ in history[:turn]], secrets)
        assert move == mm.review(known, history[:turn], effort="bits")[-1]
        assert move.after == len(reference.candidates(secrets, history[:turn], scoring=one.scoring))
        assert move.best_guess in (*one.words, move.guess, secret)
    assert len(moves) == 3 and plain == moves[: len(plain)]


def test_a_review_finds_the_faults_of_games_with_unlisted_words():
    histories = [("soare", "--GYG"), ("zzzzz", "-----")], [("soare", "GGGG-")], [("so4re", "-----")]
    faults = mm.review_many(GAME, histories, effort="bits", hard=True, errors="keep")
    assert "hard mode forbids the guess of row 2, zzzzz" in str(faults[0])
    assert list(map(type, faults[1:])) == [mm.ContradictionError, mm.InvalidCodeError]


def test_spellings_and_accents():
    loose = mm.Game.from_words(["été", "ete", "êta", "oie"], scoring="wordle", accents=False)
    assert loose.decode(loose.candidates([("ÉTÔ", "GGY")])) == []
    assert loose.decode(loose.candidates([("ÉTÔ", "GG-"), ("e t o", "GG-")])) == ["êta", "été"]
    strict = mm.Game.from_words(["été", "eta"], scoring="wordle")
    assert strict.decode(strict.candidates([("ÉTÔ", "GG-")])) == ["été"]
    assert strict.notation.pegs("ÉTÔ") == ["é", "t", "ô"]
    for wrong in "soar", "soares", "so4re", "-----", "so\x1bre", "", 12345, None, ["soare"]:
        with pytest.raises(mm.InvalidCodeError):
            GAME.count([(wrong, "-----")])


def test_where_the_list_is_the_rule_an_unlisted_word_is_refused():
    history = [("stare", "-YGYG")]
    for call in (
        lambda: mm.solve(GAME, history=history),
        lambda: mm.optimal(GAME, history=history),
        lambda: mm.solve(GAME).next_guess(history),
        lambda: mm.Host(GAME).answer("stare"),
    ):
        with pytest.raises(mm.InvalidCodeError, match="'stare' is not in this game's list of words"):
            call()
    table = mm.Game.from_table(lambda guess, secret: guess < secret, ["ant", "bee", "cat"])
    with pytest.raises(mm.InvalidCodeError):
        table.count([("dog", "False")])
    with pytest.raises(mm.MastermindError, match="no game of words"):
        mm.Assistant(table).refuse("ant")
    assert not mm.grade(GAME, ["crane"], [["stare"]])[0][0].valid


def test_an_unlisted_word_that_wins_ends_the_game():
    helper = mm.Assistant(GAME)
    helper.tell("crane", "-GG-G")
    with pytest.raises(mm.ContradictionError):
        helper.tell("zzzzz", "GGGGG")
    helper.tell("prate", "GGGGG")
    assert helper.solved and helper.candidates() == [("prate", 1)]
    assert pickle.loads(pickle.dumps(helper)).solved


def test_a_refusal_outlasts_undo_and_overrules_a_strategy_and_an_opening():
    strategy = mm.solve(GAME, "first")
    helper = mm.Assistant(GAME, "first", strategy=strategy)
    helper.refuse("crate")
    assert (helper.suggest(), helper.source) == ("crane", "strategy")
    helper.tell("crane", "-GG-G")
    assert (helper.suggest(), helper.source) == ("grate", "strategy")
    helper.refuse("grate")
    assert (helper.suggest(), helper.source) == ("irate", "rule")
    with pytest.raises(mm.ContradictionError):
        helper.refuse("irate")
    helper.undo()
    assert (helper.refused, helper.left) == (["crate", "grate"], 4)
    helper.tell("soare", "--GYG")
    assert (helper.suggest(), helper.source) == ("crane", "rule")
    helper.tell("crate", "GGGGG")  # so it was accepted after all
    assert helper.solved and not helper.unlisted
    opened = mm.Assistant(GAME, opening=["slate", "stone"])
    opened.refuse("slate")
    assert (opened.suggest(), opened.source) == ("stone", "opening")
    with pytest.raises(mm.MastermindError, match="no game of words"):
        mm.Assistant(mm.Game()).refuse("1122")
    with pytest.raises(mm.ContradictionError, match="every secret"):
        opened.refused = ANSWERS


@pytest.mark.parametrize(
    ("text", "more"),
    [
        (GRID + "soare\ncrane", []),
        ("soare\ncrane\n" + GRID + "Great", []),
        (GRID + "soare\ncrane\nGreat", []),
        (GRID + "Great", ["SOARE", "crane"]),
        ("Termo\n" + GRID.partition("\n\n")[2] + "Great", ["soare", "crane"]),
        ("⬛⬛🟩🟨🟩 soare\n🟩🟩🟩🟩🟩 crane\nGreat", []),
        ("soare --GYG\ncrane GGGGG", []),
        ("guess,feedback\nsoare,--GYG\ncrane,GGGGG", []),
    ],
)
def test_share_texts_and_logs_hold_unlisted_words(tmp_path, text, more):
    (path := tmp_path / "log").write_text(text, "utf-8")
    for secret in None, "crane":
        [read] = mm.read.games(GAME, path, guesses=more, secret=secret)
        assert read.history == [("soare", "--GYG"), ("crane", "GGGGG")]


@pytest.mark.usefixtures("lists")
def test_the_commands_remark_on_an_unlisted_word(run):
    for arguments in ["soare", "crane", "--secret", "crane"], ["soare:--GYG", "crane:GGGGG"]:
        ran = run("review", *arguments, *WORDLE, "--effort", "bits")
        assert ran.code == 0 and "soare" in ran.out and ran.err.count("soare is not listed") == 1
    ran = run("assist", "soare:--GYG", "--refuse", "crane,trace", "--json", *WORDLE)
    assert json.loads(ran.out)["candidates"] == ["crate", "grate", "irate"] and "is not listed" in ran.err
    for typed in "soare\n--GYG\n", "soare --GYG\n", "crane -GG-G\nfix 1 soare --GYG\n":
        out = run("assist", *WORDLE, typed=typed).out
        assert out.count("soare is not listed") == 1 and "5 codes left" in out
    assert "not listed" not in run("assist", *WORDLE, typed="slate\ngybbr\nhelp\n").out
    out = run("assist", *WORDLE, typed="crane GGG-G\nundo\ncrane GGG--\ncrazy GGGGG\n").out
    assert "No code fits" in out and out.endswith("Solved: the code is crazy, found in 2 guesses.\n")


def test_the_remark_names_a_listed_word_that_differs_in_accents(run, tmp_path):
    (tmp_path / "mots").write_text("élire\nfleur", "utf-8")
    ran = run("assist", "elire:-GGGG", "--words", "mots", "--scoring", "wordle")
    assert "elire is not listed, and is taken as typed; did you mean élire?" in ran.err


@pytest.mark.usefixtures("lists")
@pytest.mark.parametrize("boards", [1, 2])
def test_x_strikes_out_a_word_and_u_takes_that_back(run, boards):
    ran = run("assist", *WORDLE, "--json", "--boards", boards, typed="x\nu\nx stone\nx\n")
    first, second, third, fourth, fifth = (json.loads(line) for line in ran.out.splitlines())
    assert first == third and first["guess"] not in json.dumps(second)
    assert "stone" not in json.dumps([fourth, fifth]) and fourth["guess"] not in json.dumps(fifth)


def test_a_small_job_imports_no_numba():
    program = f"""
import sys, mastermind_fast as mm
game, history = mm.Game.from_words({ANSWERS}, scoring="wordle"), [("soare", "--GYG")]
helper = mm.Assistant(game, hard=True)
helper.history = history
helper.refuse(helper.suggest())
helper.suggest(), helper.top(), mm.suggest(game, history), mm.review(game, history, effort="bits")
print(game.count(history), "numba" in sys.modules)"""
    assert python(program) == "5 False"
