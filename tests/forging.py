"""What the tests of certificates share: taking one apart, and changing it."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
from support import ROOT

from mastermind_fast.checker import games, proof, reading
from mastermind_fast.checker.positions import position
from mastermind_fast.formats import certificate
from mastermind_fast.game import spec_of
from mastermind_fast.model.problem import set_problem

FIXTURE = ROOT / "tests" / "data" / "version-1.proof"
PARENT, GUESS, WITNESS, BOUND, PERMUTATIONS = range(5)


def read(path):
    return reading.read(io.BytesIO(Path(path).read_bytes()))


def question(game, objective="average", cap=reading.UNCAPPED, **arguments):
    return certificate.question_of(*set_problem(spec_of(game), **arguments), objective, cap)


def with_cell(made, row, column, value):
    claims = made.claims.copy()
    claims[row, column] = value
    return replace(made, claims=claims)


def with_question(made, **changes):
    return replace(made, question=replace(made.question, **changes))


def demands_of(made):
    layout = games.lay_out(made.question)
    return proof.list_demands(made.question, layout, proof.play_tree(made.question, layout, made.tree))


def positions(made):
    """Each claim's position, with the codes of its candidates in place of their numbers."""
    demands = demands_of(made)
    game = demands.layout.game
    sets = proof.list_claims(game, demands.root, made)
    found = (position.py_func(sets, row) for row in range(len(made.claims)))
    return [at._replace(members=np.sort(game.secrets[at.members])) for at in found]


def check_claims(made):
    """Whether or not they match the tree."""
    demands = demands_of(made)
    claims = proof.list_claims(demands.layout.game, demands.root, made)
    proof.check_claims(demands.layout, made, claims, 1, lambda _: None)
