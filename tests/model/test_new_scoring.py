"""A scoring that is defined here, and nowhere else, works in every call that can serve it."""

from unittest import mock

import numpy as np
import pytest
from batches import history_of, random_games
from support import RULES, as_reference, codes_of, same_tree, text_of, weights_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.model.scorings.black import Black
from mastermind_fast.model.scorings.scoring import Scoring
from mastermind_fast.simd import tables


@pytest.fixture
def game(scorings):
    class Prefix(Scoring):
        """How many leading pegs are right, and whether the next is too low. It has no symmetry at all."""

        name = "prefix"

        def list_feedbacks(self):
            return [f"{count}{side}" for count in range(self.pegs) for side in ("high", "low")] + ["win"]

        def score(self, guesses, secrets):
            ids = np.full(np.broadcast_shapes(guesses.shape[1:], secrets.shape[1:]), self.win, self.dtype)
            for place in reversed(range(self.pegs)):
                is_low = (guesses[place] < secrets[place]).astype(self.dtype)
                ids = np.where(guesses[place] == secrets[place], ids, 2 * place + is_low)
            return ids

    def score(guess, secret, scoring):
        wrong = [place for place, peg in enumerate(guess) if peg != secret[place]]
        return f"{wrong[0]}{'low' if guess < secret else 'high'}" if wrong else "win"

    with mock.patch.object(reference, "score", score):
        yield mm.Game(3, 5, scoring=Prefix.name)


@pytest.mark.parametrize("rule", RULES)
def test_solve(game, rule):
    assert as_reference(mm.solve(game, rule)) == reference.solve(codes_of(game), rule)


@pytest.mark.parametrize("consistent", [False, True])
@pytest.mark.parametrize("repeats", [True, False])
def test_weights(game, repeats, consistent):
    game = mm.Game(3, 5, repeats=repeats, scoring=game.scoring).with_weights(colours=[5, 1, 3, 2, 4])
    codes, given = codes_of(game), {"weights": weights_of(game), "consistent": consistent}
    tree = reference.solve(codes, "entropy", **given)
    assert as_reference(mm.solve(game, "entropy", consistent=consistent)) == tree
    best = mm.optimal(game, secrets=range(1, len(game), 13), consistent=consistent)
    assert (best.total,) == reference.optimum(codes, secrets=codes[1::13], **given)


def test_optimal_and_review(game):
    codes, secrets = codes_of(game), list(range(3, 125, 11))
    best = mm.optimal(game, secrets=secrets)
    assert (best.total,) == reference.optimum(codes, secrets=[codes[secret] for secret in secrets])
    move = mm.review(game.with_secrets(secrets), [("111", game.score("111", game.decode(3)))])[0]
    assert move.exact
    assert move.guesses_lost == (mm.optimal(game, secrets=secrets, opening=["111"]).total - best.total) / 12


@pytest.mark.parametrize("colours", [5, 22])
def test_batches(game, colours):
    game = mm.Game(3, colours, scoring=game.scoring)
    codes, (guesses, ids) = codes_of(game), random_games(game, 6, 2)
    fitting = [
        reference.candidates(
            codes, [(codes[guess], game.feedbacks[id_]) for guess, id_ in zip(*turns, strict=True)]
        )
        for turns in zip(guesses, ids, strict=True)
    ]
    assert game.count_candidates(guesses, ids).tolist() == list(map(len, fitting))
    assert [
        [codes[code] for code in np.flatnonzero(row)] for row in game.candidate_mask(guesses, ids)
    ] == fitting
    assert game.partition_many(guesses, ids, guesses[:, 0]).max(axis=1).tolist() == list(map(len, fitting))
    if colours == 5:
        openers = [text_of(game, reference.solve(codes, secrets=secrets)[0]) for secrets in fitting]
        assert game.decode(mm.best_guesses(game, guesses, ids)) == openers
        assert mm.rank_guesses(game, history_of(game, guesses[0], ids[0]))[0].guess == openers[0]


def test_puzzles(game):
    for puzzle in mm.puzzles(game, 5, seed=0):
        assert game.decode(game.candidates(puzzle.clues)) == [puzzle.secret]


@pytest.mark.parametrize("ending", ["json", "tree", "games"])
def test_saved_trees(game, ending, tmp_path):
    strategy = mm.solve(game)
    strategy.save(tmp_path / f"saved.{ending}")
    assert same_tree(mm.load(tmp_path / f"saved.{ending}"), strategy)


def test_the_page(game, tmp_path):
    mm.solve(game).save(tmp_path / "saved.html")
    assert '"spoken":"1high"' in (tmp_path / "saved.html").read_text("utf-8")


def test_what_cannot_serve_it_refuses_by_name(game, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_MATRIX_BYTES", 1 << 20)
    for call in (
        lambda: mm.optimal(game, certificate=tmp_path / "proof"),
        lambda: mm.solve(game).save(tmp_path / "knuth.txt"),
        lambda: mm.solve(game, hard=True),
        lambda: mm.solve(mm.Game(4, 6, scoring=game.scoring)),
    ):
        with pytest.raises(mm.MastermindError, match="prefix"):
            call()


def test_abilities_go_with_the_way_of_scoring(scorings):
    class Renamed(Black):
        name = "renamed"

    class Changed(Black):
        name = "changed"

        def score(self, guesses, secrets):
            return super().score(guesses, secrets)

    assert Renamed.counts_only_places and not (Changed.counts_only_places or Changed(4).sums())
    trees = [mm.solve(mm.Game(3, 4, scoring=kind.name)) for kind in (Black, Renamed, Changed)]
    assert same_tree(trees[0], trees[1]) and same_tree(trees[0], trees[2])
