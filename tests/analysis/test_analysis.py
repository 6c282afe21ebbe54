import itertools
import math
import random
import tracemalloc

import pandas as pd
import pytest
from batches import history_of, keeps_hints, random_games
from hypothesis import given
from hypothesis import strategies as st
from support import MEASURED_RULES, codes_of, family, problems, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.search.greedy import leaders, ranking

CLASSIC = mm.Game()


def by_reference(game, history, rule, consistent=False, hard=False):
    """The guesses that a rule may pick, the best first, with their part sizes; and the candidates."""
    rows = [(tuple(game.to_pegs(game.encode(guess)).tolist()), feedback) for guess, feedback in history]
    left = reference.candidates(secrets_of(game), rows, scoring=game.scoring)
    sizes = {
        guess: list(map(len, reference.partition(guess, left, scoring=game.scoring).values()))
        for guess in (left if consistent else codes_of(game))
        if not hard or keeps_hints(guess, rows)
    }
    useful = [guess for guess in sizes if guess in left or len(sizes[guess]) > 1]

    def cost(guess):
        if rule == "expected-guesses":  # 2 to the power of the cost, times 4
            return math.prod(size**size for size in sizes[guess]) * (1 if guess in left else 4)
        return reference.MEASURES[rule](sizes[guess])

    useful.sort(key=lambda guess: (cost(guess), guess not in left))
    return {guess: sizes[guess] for guess in useful}, left


@given(
    data=st.data(),
    game=family(200),
    rule=st.sampled_from(MEASURED_RULES),
    top=st.sampled_from([None, 1, 2, 7, 70]),
    twins_from=st.sampled_from([0, 1 << 30]),
    hard=st.booleans(),
)
def test_rankings_are_the_reference(data, game, rule, top, twins_from, hard, path, monkeypatch):
    monkeypatch.setattr(ranking, "_TWINS_FROM", 0)
    monkeypatch.setattr(ranking, "_SIZES_A_CALL", 0)
    monkeypatch.setattr(leaders, "_TWINS_FROM", twins_from)
    monkeypatch.setattr(leaders, "_MULTISET_TWINS_FROM", twins_from)
    ours, _ = data.draw(problems(game))
    hard = hard and game.scoring == "by-place"
    sizes, left = by_reference(game, ours["history"], rule, ours["consistent"], hard)
    best = list(sizes)[:top]
    ranked = mm.rank_guesses(game, ours["history"], rule, top, ours["consistent"], hard=hard)
    assert [one.guess for one in ranked] == [text_of(game, guess) for guess in best]
    for one, guess in zip(ranked, best, strict=True):
        parts = sizes[guess]
        assert (one.is_candidate, one.parts, one.largest) == (guess in left, len(parts), max(parts))
        assert one.expected_size == pytest.approx(sum(n * n for n in parts) / len(left))
        assert one.entropy == pytest.approx(sum(n * math.log2(len(left) / n) for n in parts) / len(left))


@pytest.mark.parametrize("rule", MEASURED_RULES)
@pytest.mark.parametrize("game", [mm.Game(5, 6), mm.Game(4, 9, repeats=False), mm.Game(6, 4)], ids=str)
def test_the_few_best_start_the_whole_ranking(game, rule, monkeypatch):
    """Boards that are scanned by multiset, with positions from all the codes down to one."""
    monkeypatch.setattr(leaders, "_MULTISET_TWINS_FROM", 300)
    guesses, ids = random_games(game, 3, 5, seed=1)
    for index, turns in itertools.product(range(3), range(6)):
        history = history_of(game, guesses[index, :turns], ids[index, :turns])
        everything = mm.rank_guesses(game, history, rule, None)
        for top in (1, 10, 200):
            assert mm.rank_guesses(game, history, rule, top) == everything[:top]


def test_long_words_are_ranked_in_little_memory():
    rng = random.Random(0)
    game = mm.Game.from_words(("".join(rng.choices("abcde", k=10)) for _ in range(1100)), scoring="wordle")
    best = mm.rank_guesses(game, top=1)
    tracemalloc.start()
    everything = mm.rank_guesses(game, top=None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(everything), everything[:1]) == (len(game), best)
    assert peak < len(game) * len(game.feedbacks) * 8 / 3  # a row of part sizes for each word


def test_hard_mode_needs_marks():
    with pytest.raises(mm.MastermindError, match="hard mode needs"):
        mm.rank_guesses(CLASSIC, hard=True)


@pytest.mark.parametrize("workers", [1, 5])
def test_many_openers_have_the_totals_of_solve(workers):
    rng, reports = random.Random(1), []
    words = ["".join(rng.choices("abcdef", k=4)) for _ in range(60)]
    game = mm.Game.from_words(words[:40], guesses=words, scoring="wordle")
    found = mm.openers(game, "entropy", workers=workers, progress=reports.append)
    solved = [mm.solve(game, "entropy", opening=[word]) for word in sorted(set(words))]
    assert [(one.total, one.worst, one.guess) for one in found] == sorted(
        (one.total, one.worst, one.opener) for one in solved
    )
    assert [(report.done, report.total) for report in reports] == [
        (n + 1, len(game)) for n in range(len(game))
    ]


def test_first_and_random_list_the_candidates():
    for rule in ("first", "random"):
        assert [one.guess for one in mm.rank_guesses(CLASSIC, [("1122", (0, 0))], rule, 2)] == [
            "3333",
            "3334",
        ]


def test_the_classic_openers():
    frame = pd.DataFrame(mm.openers(CLASSIC))
    assert frame[["guess", "largest", "total", "worst"]].to_numpy().tolist() == [
        ["1122", 256, 5801, 5],
        ["1123", 276, 5803, 6],
        ["1234", 312, 5803, 6],
        ["1112", 317, 5905, 6],
        ["1111", 625, 6564, 6],
    ]
    assert frame.parts[0] == 13


@pytest.mark.parametrize(
    ("game", "guesses"),
    [
        (mm.Game.bulls_and_cows(), {"0123"}),
        (mm.Game.bulls_and_cows(leading_zero=False), {"1023", "1234"}),
        (mm.Game(10, 2), {"1" * (10 - twos) + "2" * twos for twos in range(6)}),
        (mm.Game.from_words(["ab", "ba", "cc"]), {"ab", "ba", "cc"}),
    ],
)
def test_distinct_openers(game, guesses):
    assert sorted(opener.guess for opener in mm.openers(game, "first")) == sorted(guesses)
