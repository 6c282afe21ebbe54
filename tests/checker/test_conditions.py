"""Certificates with weights, a cap, another objective or hard mode: true ones, forged ones, and resuming."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from forging import BOUND, FIXTURE, PERMUTATIONS, read, with_cell, with_question
from support import ROOT

import mastermind_fast as mm
from mastermind_fast.checker import proof, reading
from mastermind_fast.formats import certificate
from mastermind_fast.formats.prompts import HARD_MODE
from mastermind_fast.model.hard_mode import HARD_RULE
from mastermind_fast.prover import tables
from mastermind_fast.strategy import tree_of

JAR = mm.Game(3, 4).with_weights(colours=[4, 3, 2, 1])
RHYMES = mm.Game.from_words(
    [first + "ill" for first in "bfhkmpw"] + ["silk", "sole"],
    guesses=["bump", "whim", "fish"],
    scoring="by-place",
)


@pytest.fixture
def make(tmp_path):
    def make(game, objective="average", **arguments):
        best = mm.optimal(game, objective, certificate=tmp_path / "a.proof", **arguments)
        checked = mm.check_certificate(tmp_path / "a.proof")
        assert (checked.game, checked.claim, checked.lower_bound) == (game, best.claim, best.lower_bound)
        return read(tmp_path / "a.proof")

    return make


def with_tree(made, strategy):
    return replace(made, tree=certificate.guesses_of(tree_of(strategy)), total=strategy.total)


def verdict(made):
    return proof.check(made).statement.split(". ", 3)[-1]


# What is said


def test_hard_mode_is_stated_with_how_often_a_symbol_is_due(make):
    """If one a were enough after two were marked, bcda would be allowed, and the total 12."""
    game = mm.Game.from_words(["bzaa", "czaa", "dzaa", "ezaa"], guesses=["axxa", "bcda"], scoring="by-place")
    made, rule = make(game, opening=["axxa"], hard=True), HARD_RULE.removeprefix("each guess ")
    assert (made.total, mm.optimal(game, opening=["axxa"]).total) == (14, 12)
    assert "at least as often as" in rule
    assert rule in HARD_MODE
    assert f"Every later guess {rule}." in verdict(made)


@pytest.mark.parametrize(("objective", "bound"), [("average", 206), ("worst", 4)])
def test_json_has_the_objective_beside_proven(run, objective, bound):
    options = ["-p", 3, "-c", 4, "--objective", objective, "--certificate", "a.proof", "--json"]
    for [said] in run("optimal", *options).objects, run("verify", "a.proof", "--json").objects:
        assert (said["objective"], said["proven"], said["lower_bound"]) == (objective, True, bound)


@pytest.mark.parametrize(
    ("symbol", "said"),
    [
        ("2,\u28003", r'"2,\u28003"'),
        ("2,\u31643", r'"2,\u31643"'),
        ('2","3', r'"2\",\"3"'),
        (r"\u2800", r'"\\u2800"'),
        ("grün.", '"grün."'),
    ],
)
def test_a_symbol_is_stated_as_one(make, symbol, said):
    made = make(mm.Game(1, symbols=["1", symbol, "x"]), history=[(symbol, (0, 0))], opening=[symbol])
    statement = proof.check(made).statement
    assert f'over "1", {said}, "x". ' in statement
    assert f"fits {said}:0b0w. Play opens with {said}, until" in statement


# Weights


@pytest.mark.parametrize(
    ("game", "total"),
    [
        (JAR, 2921),
        (mm.Game(4, 4).with_weights(colours=[7, 1, 1, 1]), 28402),
        (mm.Game(4, 4).with_weights(1 + np.arange(256) % 7), 3427),
        (mm.Game(4, 4).with_weights((1 + np.arange(256) % 7) * (2**40 // 1018)), 3427 * (2**40 // 1018)),
    ],
    ids=str,
)
def test_known_weighted_totals(make, game, total):
    assert make(game).total == total


def test_the_format_of_version_2_still_proves():
    strategy = mm.check_certificate(ROOT / "tests" / "data" / "version-2.proof")
    assert (strategy.game, strategy.claim) == (
        JAR,
        "Proven: the least weighted total is 2921, within 5 guesses.",
    )


def test_the_best_tree_for_other_weights(make, refusal):
    made, reweighed = make(JAR), mm.solve(JAR, "minimax")
    assert "claim 0 says" in refusal(with_cell(with_tree(made, reweighed), 0, BOUND, reweighed.total))
    assert "its tree" in refusal(with_question(made, weights=None))
    assert "its tree" in refusal(with_question(made, weights=made.question.weights[::-1]))

    # Twice the weights keep the order and the tree, so only the claims can tell.
    doubled = replace(
        with_question(made, weights=[2 * weight for weight in made.question.weights]), total=5842
    )
    assert "but its tree has the total 5842" in refusal(doubled)
    assert proof.check(replace(doubled, claims=made.claims * [1, 1, 1, 2, 1])).total == 5842


def test_a_symmetry_that_the_weights_break(make, refusal):
    made = with_cell(make(JAR), 0, PERMUTATIONS, 0)
    kept = made.permutations[len(made.permutations) - made.claims[:, PERMUTATIONS].sum() :]

    def with_first(*permutation):
        return replace(
            with_cell(made, 0, PERMUTATIONS, 1), permutations=np.vstack([np.uint8(permutation), kept])
        )

    assert "claim 0 has a permutation that does not keep" in refusal(with_first(0, 1, 2, 1, 0, 2, 3))


def with_header(path, **changes):
    first, _, packed = path.read_bytes().partition(b"\n")
    line, _, rest = gzip.decompress(packed).partition(b"\n")
    header = json.dumps(json.loads(line) | changes).encode()
    path.with_name("b.proof").write_bytes(first + b"\n" + gzip.compress(header + b"\n" + rest))
    return path.with_name("b.proof")


def test_numbers_that_could_overflow(make, refusal, tmp_path):
    made = make(JAR)
    for bound in (reading.NEVER + 1, 2**63 - 1, -1):
        assert "a number above" in refusal(with_cell(made, 1, BOUND, bound))
    assert "claim 1 says" in refusal(with_cell(made, 1, BOUND, reading.NEVER))
    assert "miscounted" in refusal(with_cell(made, 1, PERMUTATIONS, reading.NEVER))
    assert "one weight for each" in refusal(with_question(made, weights=[2] * 63))
    with pytest.raises(mm.TooLargeError, match="sum of its weights"):
        mm.check_certificate(with_header(tmp_path / "a.proof", weights=[2**34] * 64))
    fields = {
        "weights": [[0] * 64, [-1] * 64, [1.5] * 64, [True] * 64, [2**64 + 1] * 64, 3],
        "objective": [None, "best", []],
        "max_guesses": [0, -1, 2**20, "5"],
        "hard": [None, 1],
    }
    for name, value in ((name, value) for name, values in fields.items() for value in values):
        with pytest.raises(mm.StrategyFileError, match=f'"{name}" in its header'):
            mm.check_certificate(with_header(tmp_path / "a.proof", **{name: value}))


def test_verify_names_the_weights_and_refuses_others(run):
    board = ["-p", 3, "-c", 4]
    assert run("optimal", *board, "--colour-weights", "4,3,2,1", "--certificate", "a.proof").code == 0
    assert (
        run("verify", "a.proof", "--json", "--save", "a.json")
        .objects[0]["statement"]
        .endswith(
            "Each secret has a weight from a list (SHA-256 2232cced24fa29f9), and their sum is 1,000. "
            "Summed over the secrets, 64 in all, the least total of guesses times weights is 2921."
        )
    )
    assert mm.load("a.json").game == JAR
    assert run("verify", "a.proof", *board, "--colour-weights", "4,3,2,1").code == 0
    assert "is for other weights" in run("verify", "a.proof", *board, "--colour-weights", "4,3,1,2").err
    assert "is for other weights" in run("verify", "a.proof", *board).err
    assert "is for other weights" in run("verify", FIXTURE, "--colour-weights", "6,5,4,3,2,1").err


# A cap, and the other objectives


def test_a_cap(make, refusal):
    made, free = make(mm.Game(), max_guesses=5), mm.optimal(mm.Game())
    assert verdict(made) == (
        "No game takes more guesses than 5. "
        "Summed over the secrets, 1,296 in all, the least total of guesses is 5626."
    )
    for cap in (None, 6):
        assert "not shown" in refusal(with_question(made, max_guesses=cap))
    assert "more guesses than it may" in refusal(with_tree(made, free))
    assert "more guesses than it may" in refusal(with_question(made, max_guesses=4))


def test_a_worst_case(make, refusal):
    made, deeper = make(mm.Game(4, 4), "worst"), mm.solve(mm.Game(4, 4), "most-parts")
    assert verdict(made) == "Over the secrets, 256 in all, the least worst case of guesses is 4."
    made = make(mm.Game(), "worst")
    assert "do not say that any secret needs 5" in refusal(with_cell(made, 0, BOUND, 0))
    assert "not shown" in refusal(with_tree(made, mm.solve(mm.Game(), "most-parts")))
    assert "not shown" in refusal(with_tree(make(deeper.game, "worst"), deeper))
    assert "give the bound" in refusal(with_question(made, objective="tail"))
    assert "give the bound" in refusal(with_question(made, objective="average"))


def test_a_tail(make, refusal, knuth):
    made = make(mm.Game(), "tail")
    assert verdict(made).endswith("is 5. With that, the least number of the secrets that need it is 539.")
    assert "bound 539, but its tree has the tail 694" in refusal(with_tree(made, knuth))
    assert "claim 0 says" in refusal(with_cell(with_tree(made, knuth), 0, BOUND, 694))
    deeper = mm.solve(mm.Game(), "expected-size")  # three secrets need a sixth guess
    assert "not shown" in refusal(with_cell(with_tree(made, deeper), 0, BOUND, 3))
    assert "the least weight of the secrets" in verdict(make(JAR, "tail"))


# Hard mode


def test_hard_mode(make, refusal):
    assert "Every guess keeps every G" in verdict(make(RHYMES, hard=True))
    after = make(RHYMES, hard=True, opening=["silk"])
    assert after.total > mm.optimal(RHYMES, opening=["silk"]).total
    assert "not shown" in refusal(with_question(after, hard=False))
    assert "hard mode forbids" in refusal(with_tree(after, mm.optimal(RHYMES, opening=["silk"])))


def test_hard_mode_keeps_the_hints_of_a_history(make, refusal):
    history = [("silk", "-GG-")]
    made, free = make(RHYMES, hard=True, history=history), mm.optimal(RHYMES, history=history)
    assert made.total > free.total
    assert "hard mode forbids" in refusal(with_tree(made, free))
    assert "not shown" in refusal(with_question(made, history=[], only=tree_of(free).secrets.tolist()))


def test_hard_mode_has_no_permutation_and_one_scoring(make, refusal):
    assert "allows no permutation" in refusal(
        with_question(make(mm.Game(3, 4, scoring="by-place")), hard=True)
    )
    assert "has no hard mode" in refusal(with_question(read(FIXTURE), hard=True))


# Resuming


def stop_at(condition):
    def interrupt(progress):
        if condition(progress):
            raise KeyboardInterrupt

    return interrupt


def test_making_resumes(tmp_path, monkeypatch):
    tasks, prove = [], tables.ClaimTables.prove
    monkeypatch.setattr(tables.ClaimTables, "prove", lambda *given: tasks.append(1) or prove(*given))

    def tasks_of(checkpoint, **arguments):
        tasks.clear()
        mm.optimal(mm.Game(), certificate=tmp_path / "a.proof", checkpoint=tmp_path / checkpoint, **arguments)
        assert mm.check_certificate(tmp_path / "a.proof").total == 5625
        return len(tasks)

    whole = tasks_of("whole", workers=1)
    assert tasks_of("whole", workers=2) == 0
    with pytest.raises(KeyboardInterrupt):
        tasks_of("half", workers=1, progress=stop_at(lambda _: len(tasks) > whole // 2))
    assert 0 < tasks_of("half", workers=1) < 0.6 * whole


def test_a_resumed_check_says_what_it_trusts(run, monkeypatch):
    monkeypatch.setattr(proof, "_TASK_PAIRS", 1 << 20)
    first = mm.check_certificate(FIXTURE, checkpoint="saved")
    assert first.claim == "Proven: the least total is 5625."
    monkeypatch.setattr(proof.rules, "check_claims", pytest.fail)
    assert "takes the checkpoint's word" in mm.check_certificate(FIXTURE, checkpoint="saved").claim
    assert (
        "checkpoint's word"
        in run("verify", FIXTURE, "--checkpoint", "saved", "--json").objects[0]["statement"]
    )
    certificate.write(with_cell(read(FIXTURE), 5, BOUND, 999), "forged.proof")
    assert "belongs to another job" in run("verify", "forged.proof", "--checkpoint", "saved").err
    first.save("tree.json")
    assert "is for a certificate" in run("verify", "tree.json", "--checkpoint", "other").err
    assert not Path("other").exists()


def test_a_step_that_failed_is_never_trusted(tmp_path, monkeypatch):
    monkeypatch.setattr(proof, "_TASK_PAIRS", 1 << 20)
    made = read(FIXTURE)
    certificate.write(with_cell(made, len(made.claims) - 1, BOUND, 9999), tmp_path / "a.proof")
    for _ in range(2):
        with pytest.raises(mm.StrategyFileError, match="not shown"):
            mm.check_certificate(tmp_path / "a.proof", checkpoint=tmp_path / "saved", workers=1)
