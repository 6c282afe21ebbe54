"""Certificates of games from a table: the checker goes by the table alone, and refuses forgeries."""

import gzip
from dataclasses import replace

import numpy as np
import pytest
from forging import BOUND, positions, read, with_cell, with_question
from own_games import ODD_NAMES, higher_or_lower, in_reference, odd_game, random_problem

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.formats import certificate


@pytest.mark.parametrize("seed", range(90))
def test_a_true_certificate_passes_and_a_forged_one_does_not(seed, tmp_path, refusal):
    game, said, secrets, objective, limits = random_problem(seed)
    with in_reference(game, said) as (codes, weights):
        least = reference.optimum(codes, objective, secrets=list(zip(secrets)), weights=weights, **limits)
    if least is None:
        return
    best = mm.optimal(game, objective, secrets=secrets, certificate=(path := tmp_path / "a.proof"), **limits)
    checked, made = mm.check_certificate(path), read(path)
    assert (checked.game, checked.proven, checked.lower_bound) == (game, True, least[-1])
    assert "its tree has the total" in refusal(replace(made, total=made.total - 1))
    if objective == "average":
        assert "its claims give the bound" in refusal(with_cell(made, 0, BOUND, best.total + 1))


@pytest.mark.parametrize("seed", range(6))
def test_a_worse_tree_or_a_raised_claim_is_refused(seed, tmp_path, refusal):
    cells = np.random.default_rng(seed).integers(6, size=(40, 40)) // 4
    game = mm.Game.from_table(cells, list(map(str, range(40))))
    best = mm.optimal(game, certificate=tmp_path / "a.proof")
    made, worse = read(tmp_path / "a.proof"), mm.solve(game, "first")
    tree = certificate.guesses_of(mm.strategy.tree_of(worse))
    assert worse.total > best.total
    assert "claim 0 says" in refusal(
        replace(with_cell(made, 0, BOUND, worse.total), tree=tree, total=worse.total)
    )
    for row, at in list(enumerate(positions(made)))[1:4]:
        cost = mm.optimal(game, secrets=at.members).total
        assert f"claim {row} says" in refusal(with_cell(made, row, BOUND, cost + 1))


def test_a_proof_does_not_hold_for_a_table_with_a_better_guess(tmp_path, refusal):
    names, cells = list("abcdex"), np.zeros((6, 5), int)
    mm.optimal(mm.Game.from_table(cells, names, secrets=names[:5]), certificate=tmp_path / "a.proof")
    cells[5] = range(5)
    table = mm.Game.from_table(cells, names, secrets=names[:5]).__getstate__()["table"]
    forged = with_question(read(tmp_path / "a.proof"), labels=list(table["labels"]), cells=table["cells"])
    assert "5 candidates cost 15 or more, which is not shown" in refusal(forged)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cells": bytes([2, 2, 0, 1, 2, 0, 1, 1, 2])}, "the win just where"),
        ({"cells": bytes([0, 2, 0, 1, 2, 0, 1, 1, 2])}, "the win just where"),
        ({"cells": bytes([2, 3, 0, 1, 2, 0, 1, 1, 2])}, "no label"),
        ({"cells": bytes(8)}, "cut off"),
        ({"cells": bytes(10)}, "past its end"),
        ({"columns": [0, 2, 1]}, "not ascending"),
        ({"columns": [0, 1, 3]}, '"columns"'),
        ({"words": [[0], [1], [3]]}, "not the numbers"),
        ({"words": None}, "not the numbers"),
        ({"names": ["1", "1", "3"]}, '"names"'),
        ({"names": ["1", "2", "\x9b"]}, '"names"'),
        ({"labels": ["win", "up", "down"]}, '"labels"'),
        ({"scoring": "black"}, '"scoring"'),
        ({"names": None}, '"scoring"'),
        ({"hard": True}, "no hard mode"),
    ],
)
def test_a_malformed_table_is_refused(changes, message, tmp_path, refusal):
    mm.optimal(higher_or_lower(3), certificate=tmp_path / "a.proof")
    assert message in refusal(with_question(read(tmp_path / "a.proof"), **changes))


def test_the_statement_and_the_version(tmp_path):
    game, path = odd_game(), tmp_path / "a.proof"
    history = [("Korea, South", game.score("Korea, South", "York"))]
    mm.optimal(game, history=history, opening=ODD_NAMES[:1], certificate=path)
    assert path.read_bytes().startswith(b"mastermind-fast certificate 3\n")
    statement = mm.check_certificate(path, game).statement
    assert "the names of a table (10 of them" in statement and 'fits "Korea, South":' in statement
    with pytest.raises(mm.StrategyFileError, match="is not about"):
        mm.check_certificate(path, higher_or_lower(10))
    mm.optimal(mm.Game(2, 2), certificate=path)
    first, body = path.read_bytes().split(b"\n", 1)
    assert first.endswith(b" 2") and b"names" not in gzip.decompress(body)


def test_a_column_left_out_shows_in_the_statement(tmp_path):
    mm.optimal(odd_game(), certificate=(path := tmp_path / "a.proof"))
    certificate.write(with_question(read(path), secrets=None), path)
    assert "is on a list" in mm.check_certificate(path).statement


def test_higher_or_lower(tmp_path):
    mm.optimal(higher_or_lower(100), certificate=tmp_path / "a.proof")
    assert mm.check_certificate(tmp_path / "a.proof").statement.endswith("the least total of guesses is 580.")
