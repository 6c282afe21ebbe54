"""The sentence that says what a search has shown."""

import pickle

import pytest

import mastermind_fast as mm
from mastermind_fast.strategy import tree_of

GAME = mm.Game(3, 4)


@pytest.mark.parametrize(
    ("game", "arguments", "words"),
    [
        (GAME, {}, "total is {}"),
        (GAME, {"objective": "worst"}, "worst case is {}"),
        (GAME, {"objective": "tail"}, "count of secrets that need the worst case is {}"),
        (GAME, {"opening": ["111"]}, "total is {}, with the opening 111"),
        (
            GAME,
            {"consistent": True, "max_guesses": 5},
            "total is {}, guessing only candidates, within 5 guesses",
        ),
        (GAME, {"history": [("112", (1, 0))]}, "total is {}, after 112:1b0w"),
        (GAME, {"secrets": range(9)}, "total is {}, for a list of 9 secrets"),
        (mm.Game(3, 3, scoring="by-place"), {"hard": True}, "total is {}, in hard mode"),
        (
            mm.Game(3, 3, scoring="by-place"),
            {"hard": True, "opening": ["112", "333"]},
            "total is {}, with the opening 112, 333, in hard mode after the opening",
        ),
        (
            GAME,
            {"consistent": True, "opening": ["111"]},
            "total is {}, with the opening 111, guessing only candidates after the opening",
        ),
        (
            mm.Game(3, symbols=",\u2800a"),
            {"history": [("a,\u2800", (1, 0))], "opening": ["aaa", "aa\u2800"]},
            r'total is {}, after "a,\u2800":1b0w, with the opening aaa, "aa\u2800"',
        ),
    ],
)
def test_a_claim_names_the_objective_and_the_limits(game, arguments, words):
    best = pickle.loads(pickle.dumps(mm.optimal(game, **arguments)))
    assert tree_of(best).claim == f"Proven: the least {words.format(best.lower_bound)}."
    assert best.objective == arguments.get("objective", "average")
    for text in repr(best), best._repr_html_():
        assert f"proven for the objective {best.objective}" in text


def test_a_bound_is_not_called_proven():
    found = mm.optimal(mm.Game(), width=1)
    assert (
        tree_of(found).claim == f"Not proven to be the best. The least total is {found.lower_bound} or more."
    )
    assert mm.solve(GAME).claim is mm.solve(GAME).objective is None


def test_a_certificate_gives_the_claim_of_its_search(tmp_path):
    best = mm.optimal(GAME, opening=["111"], consistent=True, certificate=tmp_path / "proof")
    assert tree_of(mm.check_certificate(tmp_path / "proof")).claim == tree_of(best).claim
