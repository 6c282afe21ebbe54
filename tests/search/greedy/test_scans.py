"""The scans' ways for boards that the random games seldom reach."""

import random

import pytest
from support import MEASURED_RULES, SPREADS, as_reference, codes_of, secrets_of, weights_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.simd import tables


def check_some_secrets(game, count):
    rng, codes = random.Random(0), codes_of(game)
    for rule in MEASURED_RULES:
        chosen = sorted(rng.sample(range(len(codes)), count))
        theirs = {"secrets": [secrets_of(game)[number] for number in chosen], "weights": weights_of(game)}
        tree = reference.solve(codes, rule, scoring=game.scoring, **theirs)
        assert as_reference(mm.solve(game, rule, secrets=chosen)) == tree


@pytest.mark.parametrize("spread", [None, *(pytest.param(name, marks=pytest.mark.slow) for name in SPREADS)])
@pytest.mark.parametrize(("pegs", "colours"), [(2, 9), (3, 6), (4, 6), (5, 5)])
def test_a_pattern_becomes_its_lowest_code_without_repeats(pegs, colours, spread):
    game, rng = mm.Game(pegs, colours, repeats=False, scoring="black"), random.Random(0)
    check_some_secrets(
        game.with_weights([SPREADS[spread](rng) for _ in game.secrets]) if spread else game, 40
    )


@pytest.mark.parametrize(("pegs", "colours"), [(7, 2), (9, 2), (2, 16), (2, 17)])
def test_slices_count_any_number_of_blacks_in_any_number_of_places(pegs, colours, monkeypatch):
    monkeypatch.setattr(tables, "SMALL", 0)
    check_some_secrets(mm.Game(pegs, colours), 40)


@pytest.mark.parametrize("heaviest", [1000, 2**12, 2**24])
def test_unequal_weights_add_up_a_digit_at_a_time(heaviest):
    game, rng = mm.Game(5, 5), random.Random(0)
    game = game.with_weights([rng.randint(heaviest // 2, heaviest) for _ in game.secrets])
    for rule in MEASURED_RULES:
        assert mm.rank_guesses(game, rule=rule, top=9) == mm.rank_guesses(game, rule=rule, top=None)[:9]
