"""The checker's rules and the certifier against brute force, under every objective and condition."""

import random
from functools import cache

import numpy as np
import pytest
from forging import BOUND, GUESS, PARENT, check_claims, positions, question, read, with_cell
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SPREADS, codes_of, family, problems, replayed, weighted

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.checker import games, proof, reading, rules
from mastermind_fast.checker.positions import Position
from mastermind_fast.checker.reading import NEVER, UNCAPPED
from mastermind_fast.formats import certificate
from mastermind_fast.jit.decorators import entry
from mastermind_fast.prover import prover, tables
from mastermind_fast.prover.prover import certify
from mastermind_fast.runtime.checkpoint import Checkpoint


def brute_force(game, is_total, consistent, hard, weights):
    """The cost of (candidates, guesses left, guesses so far), and the best guess. It has no floors."""
    codes = codes_of(game)
    score = cache(lambda guess, secret: reference.score(codes[guess], codes[secret], scoring=game.scoring))

    def parts_of(guess, members):
        parts = {}
        for secret in members:
            parts.setdefault(score(guess, secret), []).append(secret)
        return [tuple(part) for part in parts.values() if part != [guess]]

    def after(allowed, guess, part):
        return reference._after_hints(allowed, codes[guess], score(guess, part[0])) if hard else allowed

    @cache
    def best(members, left, allowed, opening=()):
        if left == 0:
            return NEVER, None
        own = sum(weights[secret] for secret in members) * (is_total or left == 1)
        guesses = members if consistent or len(members) == 1 else map(codes.index, allowed or codes)
        forced, below = opening[:1] if len(members) > 1 else (), left - (left < UNCAPPED)
        return min(
            (
                min(
                    NEVER,
                    own
                    + sum(best(part, below, after(allowed, guess, part), opening[1:])[0] for part in parts),
                ),
                guess,
            )
            for guess in forced or guesses
            if (parts := parts_of(guess, members)) != [members] or forced
        )

    def tree(members, left, allowed, opening):
        guess = best(members, left, allowed, opening)[1]
        yield guess
        for part in parts_of(guess, members):
            yield from tree(part, left - (left < UNCAPPED), after(allowed, guess, part), opening[1:])

    return best, tree, after


@pytest.mark.parametrize("objective", ["average", "worst", "tail"])
@settings(max_examples=40)
@given(data=st.data(), cap=st.sampled_from([UNCAPPED, UNCAPPED, 3, 4]))
def test_the_optimum_of_brute_force_is_certified_and_no_higher_claim_is(
    tmp_path_factory, objective, data, cap
):
    scorings = data.draw(st.sampled_from([("black-white", "black", "total"), ("by-place",)]))
    game = data.draw(st.one_of(family(40, scorings), weighted(family(40, scorings))))
    ours, _ = data.draw(problems(game, most_secrets=12))
    ours["hard"] = game.scoring == "by-place" and not ours["consistent"] and data.draw(st.booleans())
    asked = question(game, objective, cap, **ours)
    members, masses = (
        tuple(array.tolist()) for array in games.list_candidates(asked, *games.list_codes(asked))
    )
    weights = dict.fromkeys(members, 1) if objective == "worst" else dict(zip(members, masses, strict=True))
    best, tree, after = brute_force(game, objective == "average", asked.consistent, asked.hard, weights)
    allowed, opening = tuple(codes_of(game)) * asked.hard, tuple(asked.opening)
    for guess, _ in asked.history:
        allowed = after(allowed, guess, members)
    caps = [cap] if objective == "average" else range(1, min(cap, 15) + 1)
    left = next((left for left in caps if best(members, left, allowed, opening)[0] < NEVER), None)
    if left is None:
        return

    path, workers = tmp_path_factory.getbasetemp() / "any.proof", data.draw(st.integers(1, 3))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "FIRST_CAPACITY", 1)
        patch.setattr(prover, "LARGE_FROM", data.draw(st.sampled_from([3, 1000])))
        patch.setattr(proof, "_SHARED_FROM", data.draw(st.sampled_from([200, 1 << 23])))
        made = certify(
            asked, list(tree(members, left, allowed, opening)), workers, Checkpoint(), lambda *_: None
        )
        certificate.write(made, path)
        checked = mm.check_certificate(path, workers=workers)
    assert checked.proven and checked.game == game
    assert checked.lower_bound == (left if objective == "worst" else best(members, left, allowed, opening)[0])
    assert max(map(len, replayed(checked, [codes_of(game)[secret] for secret in members]))) == checked.worst

    # Each claim is true, and the same claim one above the truth is refused.
    hints = [allowed]
    for row, at in enumerate(positions(made)):
        part, (parent, guess) = (
            tuple(sorted(at.members.tolist(), key=members.index)),
            made.claims[row, [PARENT, GUESS]],
        )
        hints += [after(hints[parent], guess, part)] if row else []
        cost = best(part, at.left, hints[row])[0]
        assert made.claims[row, BOUND] <= cost
        if cost < NEVER and row < 5:
            with pytest.raises(reading.Refused, match="not shown"):
                check_claims(with_cell(made, row, BOUND, cost + 1))


@settings(max_examples=40)
@given(family(), st.data())
def test_a_larger_game_is_certified_and_no_higher_bound_is(tmp_path_factory, game, data):
    ours, _ = data.draw(problems(game, most_secrets=40))
    ours.pop("hard", None)
    path = tmp_path_factory.getbasetemp() / "any.proof"
    best = mm.optimal(game, certificate=path, **ours)
    checked, made = mm.check_certificate(path), read(path)
    assert (checked.game, checked.total, checked.claim) == (game, best.total, best.claim)
    for row, at in list(enumerate(positions(made)))[:: len(made.claims) // 3 + 1]:
        cost = mm.optimal(game, secrets=at.members, consistent=ours["consistent"], workers=1).total
        assert made.claims[row, BOUND] <= cost
        with pytest.raises(reading.Refused, match="not shown"):
            check_claims(with_cell(made, row, BOUND, cost + 1))


def counting_floors(table, members, weights, left, is_total):
    """The most parts; and for each guess, a hash of its parts, and its floors by counting and by clashes."""
    feedbacks, ranks, hashes = table[members], [], 0
    for index, salt in enumerate(np.random.default_rng(0).integers(1 << 40, size=len(members))):
        alike = feedbacks[: index + 1] == feedbacks[index]
        ranks.append(alike.sum(axis=0) - 1)
        hashes += salt * np.where(feedbacks[index] > 0, alike.argmax(axis=0), -1)
    ranks = np.array(ranks)
    most = int(((ranks == 0) & (feedbacks > 0)).sum(axis=0).max())
    turns = 2 + np.searchsorted(np.cumsum(float(most) ** np.arange(40)), ranks, "right")
    floors = []
    for needed in (turns, np.minimum(turns, 3)):
        needed = np.where(feedbacks > 0, needed, 1)
        paid = (needed if is_total else needed == left) * weights[members, None]
        floors.append(np.where((needed > left).any(axis=0), NEVER, paid.sum(axis=0)))
    return most, hashes, *floors


WORDS = sorted({"".join(random.Random(n).choices("aaeebcdfghij", k=5)) for n in range(900)})


@pytest.mark.parametrize(
    "game",
    [
        mm.Game(4, 7),
        mm.Game(3, 12),
        mm.Game(6, 3),
        mm.Game(5, 5, repeats=False),  # all are anagrams, so that a win spares one that would be late
        mm.Game.bulls_and_cows(3, leading_zero=False),
        mm.Game(4, 6, repeats=False, guess_repeats=True, scoring="total"),
        mm.Game(4, 5, scoring="black"),
        mm.Game(5, 4, scoring="by-place"),
        mm.Game.from_words(WORDS, scoring="by-place"),
        pytest.param(mm.Game(7, 3, scoring="by-place"), marks=pytest.mark.slow),  # its table has 16 bits
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "spread", [None, "flat", "skewed", pytest.param("nearly equal", marks=pytest.mark.slow)]
)
def test_the_sieve_drops_no_guess_below_its_goal(game, spread):
    rng = random.Random(0)
    game = game.with_weights(spread and [SPREADS[spread](rng) % 3**17 + 1 for _ in game.secrets])
    layout = games.lay_out(question(game))
    table, pegs = layout.game.table[:, layout.game.columns], layout.game.codes[layout.game.secrets]
    for is_total, left, sizes in [
        (True, UNCAPPED, (4, 9, 14, 31, 70, 270)),
        (True, 3, (12, 40)),
        (False, 3, (7, 20)),
        (False, 4, (90,)),
    ]:
        scored = layout.game._replace(is_total=is_total)
        space, spare = (games.new_workspace(layout, np.zeros(1, np.uint8)) for _ in range(2))
        for size in sizes:
            dead = rng.sample(range(game.colours), rng.choice([0, min(3, max(game.colours - game.pegs, 0))]))
            pool = np.flatnonzero(~np.isin(pegs, dead).any(axis=1)).tolist()
            members = np.array(sorted(rng.sample(pool, min(size, len(pool)))), np.uint16)
            most, parts, floors, by_clashes = counting_floors(table, members, scored.weights, left, is_total)
            # Multisets know no weights. Under weights, over 32 feedbacks are not counted one by one.
            plain = scored._replace(is_weighted=False, weights=np.ones_like(scored.weights))
            plain_floors = counting_floors(table, members, plain.weights, left, is_total)[2]
            most_said = scored.feedbacks - 1 if scored.is_weighted and scored.feedbacks > 32 else most
            assert probe(plain, Position(members, left, 0), most, 0, spare)[2] <= plain_floors.min()
            for goal in (min(floors.min() + 1, NEVER), np.sort(floors)[len(floors) // 20]):
                found, scanned, _ = probe(scored, Position(members, left, 0), most, int(goal), space)
                assert found == most_said >= most
                assert np.isin(parts[floors < goal], parts[space.is_open]).all()
                assert scanned == min(goal, by_clashes.min())


def test_the_floor_by_multisets_is_close_where_it_is_used():
    """The win is all that it gives away, on a part that its best multiset splits evenly."""
    layout = games.lay_out(question(mm.Game(5, 5, repeats=False)))
    members, space = np.arange(120, dtype=np.uint16), games.new_workspace(layout, np.zeros(1, np.uint8))
    _, _, by_groups = probe(layout.game, Position(members, UNCAPPED, 0), 4, 0, space)
    assert by_groups == 1 + 2 * 4 + 3 * 16 + 4 * 99


@entry
def probe(game, at, most, goal, space):
    rules.mark_open(game, at, most, goal, space)
    by_groups = rules.groups_floor(game, at.members, at.left, most, space.sieve)
    return rules.most_parts(game, at, space.sieve), rules.scan_floor(game, at, -1, goal, space), by_groups
