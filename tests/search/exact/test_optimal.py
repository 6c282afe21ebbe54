import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, family, problems, replayed, same_tree, secrets_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.search.exact import branching, optimiser

CLASSIC = mm.Game()
BULLS = mm.Game.bulls_and_cows()
OBJECTIVES = ["average", "worst", "tail"]
slow = pytest.mark.slow


def value(strategy, objective, secrets=None):
    """What a tree scores when the reference replays it."""
    counts = list(map(len, replayed(strategy, secrets or secrets_of(strategy.game))))
    assert sum(counts) == strategy.total
    return {
        "average": (sum(counts),),
        "worst": (max(counts),),
        "tail": (max(counts), counts.count(max(counts))),
    }[objective]


@pytest.mark.parametrize("objective", OBJECTIVES)
@given(
    data=st.data(),
    game=family(64),
    cap=st.sampled_from([None, None, 1, 2, 3, 3, 4, 5]),
    workers=st.integers(1, 2),
)
def test_the_optimum_is_that_of_brute_force(data, game, objective, cap, workers, path):
    ours, theirs = data.draw(problems(game, most_secrets=15))
    best = reference.optimum(codes_of(game), objective, max_guesses=cap, **theirs)
    arguments = {
        "max_guesses": cap,
        "workers": workers,
        "memory": data.draw(st.sampled_from([None, 0])),
        **ours,
    }
    if best is None:
        with pytest.raises(mm.NoStrategyError) as caught:
            mm.optimal(game, objective, **arguments)
        assert caught.value.proven
        return
    strategy = mm.optimal(game, objective, **arguments)
    assert value(strategy, objective, theirs["secrets"]) == best
    assert (strategy.proven, strategy.lower_bound) == (True, best[-1])
    if len(theirs["secrets"]) > 1 and ours["opening"]:
        assert strategy.opener == ours["opening"][0]
    if ours["consistent"] and not ours["opening"]:
        for play in replayed(strategy, theirs["secrets"]):
            history = [(guess, reference.score(guess, play[-1], scoring=game.scoring)) for guess in play]
            for turn, guess in enumerate(play):
                assert guess in theirs["secrets"]
                assert reference.candidates([guess], history[:turn], scoring=game.scoring)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    "game", [mm.Game(3, 3), mm.Game(2, 4), mm.Game(4, 2), mm.Game(3, 4, repeats=False)], ids=repr
)
def test_whole_boards_against_brute_force(game, objective):
    assert value(mm.optimal(game, objective), objective) == reference.optimum(codes_of(game), objective)


@pytest.mark.parametrize("objective", OBJECTIVES)
@given(data=st.data(), game=family(150, ("black-white", "by-place")) | family(40), width=st.integers(1, 3))
def test_bounds_under_a_width_are_honest(data, game, objective, width):
    ours, theirs = data.draw(problems(game))
    exact, narrow = (mm.optimal(game, objective, width=limit, **ours) for limit in (None, width))
    best, found = (value(strategy, objective, theirs["secrets"]) for strategy in (exact, narrow))
    assert best <= found
    assert not narrow.proven or found == best
    assert narrow.lower_bound <= (best[-1] if objective != "tail" or found[0] == best[0] else 0)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    "game", [mm.Game(4, 4), mm.Game(5, 3), mm.Game.bulls_and_cows(3, "012345", False)], ids=repr
)
def test_symmetry_and_task_shape_change_no_value(game, objective, monkeypatch):
    """The same codes as a list of words have no symmetry, and as one task have no frontier."""
    best = value(mm.optimal(game, objective), objective)
    monkeypatch.setattr(branching, "SMALL_UP_TO", len(game))
    assert value(mm.optimal(game, objective), objective) == best
    monkeypatch.undo()
    assert value(mm.optimal(mm.Game.from_words(game.decode(range(len(game)))), objective), objective) == best


@pytest.mark.parametrize(
    ("game", "arguments", "expected"),
    [
        (mm.Game(2, 6), {}, (132,)),
        (mm.Game(3, 4), {}, (206,)),
        (mm.Game(3, 6), {}, (854,)),
        (mm.Game(3, 9), {}, (3596,)),
        (mm.Game(3, 10), {}, (5242,)),
        (mm.Game(4, 4), {}, (905,)),
        (mm.Game(4, 5), {}, (2463,)),
        (mm.Game(5, 3), {}, (816,)),
        (mm.Game(6, 2), {}, (224,)),
        (CLASSIC, {"workers": 1}, (5625,)),
        (CLASSIC, {"workers": 2}, (5625,)),
        (CLASSIC, {"memory": 0}, (5625,)),
        (CLASSIC, {"max_guesses": 5}, (5626,)),
        (CLASSIC, {"consistent": True}, (5660,)),
        (CLASSIC, {"objective": "tail", "workers": 1}, (5, 539)),
        (CLASSIC, {"objective": "tail", "workers": 2}, (5, 539)),
        (CLASSIC, {"objective": "worst"}, (5,)),
        (mm.Game(4, 4), {"objective": "worst"}, (4,)),
        (mm.Game(3, 6), {"objective": "worst"}, (5,)),
        *((mm.Game(2, colours), {"objective": "worst"}, (colours // 2 + 2,)) for colours in range(2, 11)),
        (mm.Game(2, 6, scoring="black"), {}, (176,)),
        (mm.Game(3, 4, scoring="black"), {}, (280,)),
        (mm.Game(3, 6, scoring="by-place"), {}, (693,)),
        (mm.Game(3, 4, scoring="total"), {}, (291,)),
        (mm.Game(4, 7), {}, (11228,)),
        (mm.Game(5, 5), {}, (13496,)),
        (mm.Game.bulls_and_cows(symbols="123456789"), {}, (14914,)),
        (BULLS, {}, (26274,)),
        pytest.param(BULLS, {"objective": "worst"}, (7,), marks=slow),
        pytest.param(BULLS, {"objective": "tail"}, (7, 50), marks=slow),
    ],
    ids=str,
)
def test_known_optima(game, arguments, expected):
    strategy = mm.optimal(game, **arguments)
    assert value(strategy, arguments.get("objective", "average")) == expected
    assert (strategy.proven, strategy.lower_bound) == (True, expected[-1])


@pytest.mark.parametrize(("game", "cap"), [(CLASSIC, 4), pytest.param(BULLS, 6, marks=slow)])
def test_an_impossible_cap(game, cap):
    with pytest.raises(mm.NoStrategyError, match=f"within {cap} guesses") as caught:
        mm.optimal(game, max_guesses=cap)
    assert caught.value.proven


@pytest.mark.parametrize(("seed", "objective"), [(19, "tail"), (24, "average"), (139, "average")])
def test_a_narrow_search_may_settle_ties_two_ways(seed, objective):
    """With no cache, writing the tree searches its positions again, with the candidates in another order."""
    game, secrets = mm.Game(4, 5, scoring="total"), random.Random(seed).sample(range(625), 60)
    strategy = mm.optimal(game, objective, width=1, consistent=True, secrets=secrets, workers=1, memory=0)
    assert (
        value(strategy, objective, [codes_of(game)[secret] for secret in secrets])[-1] >= strategy.lower_bound
    )


def test_a_search_cut_short_proves_nothing():
    with pytest.raises(mm.NoStrategyError) as caught:
        mm.optimal(BULLS, max_guesses=6, width=1)
    assert not caught.value.proven
    strategy = mm.optimal(CLASSIC, width=2)
    assert strategy.lower_bound < 5625 < strategy.total < 5668
    assert not strategy.proven


@pytest.mark.parametrize("seconds", [0, 1])
def test_a_time_limit_returns_a_whole_tree(seconds):
    strategy = mm.optimal(mm.Game(5, 8), time_limit=seconds)
    assert sum(strategy.distribution) == 32768
    assert not strategy.proven
    assert strategy.lower_bound < 178000


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("game", [mm.Game(4, 4), mm.Game(3, 7), mm.Game(3, 4, scoring="black")], ids=repr)
def test_the_end_of_a_time_limit_raises_the_bound(game, objective, monkeypatch, every_report):
    """Given all of the time, the rising bound must meet the optimum, and never pass it."""
    best, reports = value(mm.optimal(game, objective), objective), []
    monkeypatch.setattr(optimiser, "_BOUND_SHARE", 1)
    strategy = mm.optimal(game, objective, time_limit=600, progress=reports.append)
    assert (value(strategy, objective), strategy.proven) == (best, True)
    if objective == "average":
        bounds = {report.lower_bound for report in reports if report.stage == "lower bound"}
        assert len(bounds) > 2
        assert max(bounds) <= best[0]


def test_a_generous_time_limit_proves():
    strategy = mm.optimal(CLASSIC, time_limit=600)
    assert (value(strategy, "average"), strategy.lower_bound, strategy.proven) == ((5625,), 5625, True)


def test_one_worker_repeats_its_tree():
    assert same_tree(*(mm.optimal(CLASSIC, workers=1) for _ in range(2)))


def test_an_interrupt_carries_the_best_tree():
    reports = []

    def interrupt(progress):
        reports.append(progress)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        mm.optimal(mm.Game(4, 7), progress=interrupt)
    strategy = caught.value.strategy
    assert value(strategy, "average") == (reports[0].best,)
    assert reports[0].lower_bound == strategy.lower_bound < 11228 < strategy.total


@pytest.mark.parametrize(
    "arguments",
    [
        {"objective": "best"},
        {"max_guesses": 0},
        {"width": 0},
        {"time_limit": -1},
        {"time_limit": float("nan")},
        {"memory": "1G"},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(mm.MastermindError, match=next(iter(arguments))):
        mm.optimal(CLASSIC, **arguments)
