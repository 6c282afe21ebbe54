"""Every cut of the exact search, against a plain search that makes none of them.

A floor that is too high, or a false twin, need not change a famous optimum, and yet it voids every proof.
So these tests ask the search about single positions, under the cutoffs that leave it no slack.
"""

import bisect
import collections
import itertools
import math
import random
import uuid
from dataclasses import dataclass, replace
from functools import cache
from unittest import mock

import numpy as np
import pytest
from support import MEASURED_RULES, codes_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.game import spec_of
from mastermind_fast.model import rules
from mastermind_fast.model.problem import set_problem
from mastermind_fast.model.tree import GameTree
from mastermind_fast.runtime.stop import Stop
from mastermind_fast.search.exact import memory, tasks
from mastermind_fast.search.exact.bounding import floors
from mastermind_fast.search.exact.terms import Terms
from mastermind_fast.simd import symmetry, tables

# All contact with private code. Here a cost of math.inf is impossible, and `left` of math.inf is no cap.


def _task(case, cache_name=""):
    problem, root = set_problem(
        spec_of(case.game), case.history, (), case.consistent, case.secrets, case.hard
    )
    return Terms(
        problem, rules.OBJECTIVES[case.objective], min(case.left, floors.UNCAPPED), 1 << 16, cache_name
    ), root


def counting_floor(case, ways):
    left = min(case.left, floors.UNCAPPED)
    floor = floors.counting_floor(rules.OBJECTIVES[case.objective], len(case.members), left, ways)
    return floor if floor < floors.NEVER else math.inf


def list_moves(case):
    """The floor of each move that the search would try, and the most parts that it thinks a guess makes."""
    moves = tasks.run(tasks.ListTask(*_task(case)), Stop())
    return dict(zip(moves.guesses.tolist(), moves.floors.tolist(), strict=True)), moves.max_parts


def search(case, cutoff, *, guesses=(), ways=None, cache_name=None):
    """One task: its tree below `cutoff` or None, and its work. The cache is cold, unless it is named."""
    guesses, ways = np.array(guesses, np.uint32), ways or len(case.game.feedbacks) - 1
    task = _task(case, cache_name or uuid.uuid4().hex)
    tree, work, _ = tasks.run(tasks.SearchTask(*task, guesses, ways, 0, min(cutoff, floors.NEVER)), Stop())
    history = task[0].problem.history
    return None if tree is None else mm.Strategy(GameTree(spec_of(case.game), tree, history)), work


def twins_of(case):
    """For each code, the lower code that stands in for it, or else itself."""
    (terms, root), spec = _task(case), spec_of(case.game)
    planes, symmetries = (
        spec.codebook.listing.copy(),
        tables.symmetries_of(spec, terms.problem.secrets_symmetric),
    )
    symmetry.lower_twins(tables.tables_of(spec), symmetries, terms.problem.path(root), root.members, planes)
    return case.game.from_pegs(planes.T)


def without_place_symmetry():
    return mock.patch.object(
        tables, "fewest_moved", lambda places, _: np.arange(places, dtype=np.uint8)[None].copy()
    )


# The truth, from the public score matrix alone.

OBJECTIVES = ["average", "worst", "tail"]


@dataclass(frozen=True)
class Case:
    """A position, and what is to be made least there."""

    game: mm.Game
    history: tuple = ()
    secrets: tuple | None = None
    objective: str = "average"
    left: float = math.inf
    consistent: bool = False
    hard: bool = False  # which the plain search does not know

    @property
    def members(self):
        fitting = self.game.candidates(self.history).tolist()
        return tuple(fitting if self.secrets is None else sorted({*fitting} & {*self.secrets}))

    @property
    def guesses(self):
        return self.members if self.consistent else range(len(self.game))

    @property
    def truth(self):
        return plain_search(self.game, self.objective, self.consistent)[0](self.members, self.left)

    def truths_by_guess(self):
        after = plain_search(self.game, self.objective, self.consistent)[1]
        members = self.members
        return {guess: after(members, self.left, guess) for guess in self.guesses}

    def cost(self, strategy):
        """What a tree costs, having checked that it finds each candidate in time."""
        guesses, ids = strategy.play_many(self.members)
        assert (ids == self.game.score_matrix[guesses, np.array(self.members)[:, None]])[guesses >= 0].all()
        assert strategy.worst <= self.left
        return sum(
            price(self.objective, self.left - turn) * int(count)
            for turn, count in enumerate((guesses >= 0).sum(0))
        )


def price(objective, left):
    return int(objective == "average" or (objective == "tail" and left == 1))


def part_sizes(game, members):
    """(codes, feedback ids), with the win last."""
    width = len(game.feedbacks)
    cells = game.score_matrix[:, members] + np.arange(len(game))[:, None] * width
    return np.bincount(cells.ravel(), minlength=len(game) * width).reshape(-1, width)


@cache
def plain_search(game, objective, consistent):
    """The least cost of a set, and the same after a given guess.

    `reference.optimum` is too slow here. This knows one thing more: a guess finds one secret at most.
    """
    rows = game.score_matrix.tolist()

    def after(members, left, guess):
        parts = {}
        for secret in members:
            if secret != guess:
                parts.setdefault(rows[guess][secret], []).append(secret)
        if len(members) in map(len, parts.values()):
            return math.inf
        rest = sum(least(tuple(part), left - 1) for part in parts.values())
        return len(members) * price(objective, left) + rest

    @cache
    def least(members, left):
        if left <= 1 or len(members) == 1:
            return price(objective, left) if len(members) <= left else math.inf
        guesses = np.array(members if consistent else range(len(game)))
        sizes = part_sizes(game, members)[guesses, :-1]
        second, third = sizes.sum(1), (sizes - 1).clip(0).sum(1)
        bounds = second * price(objective, left - 1) + third * price(objective, left - 2)
        bounds = np.where((third > 0) & (left == 2), math.inf, bounds + len(members) * price(objective, left))
        best = math.inf
        for slot in np.lexsort((third, bounds)):
            if bounds[slot] >= best:
                break
            best = min(best, after(members, left, int(guesses[slot])))
        return best

    return least, after


# The cases. Every game has more than one block of 64 guesses.

WORDS = mm.Game.from_words(mm.Game(4, 5).decode(random.Random(0).sample(range(625), 150)))
GAMES = [
    mm.Game(2, 9),
    mm.Game(3, 5),
    mm.Game(4, 3),
    mm.Game(7, 2),  # more than 32 feedbacks, which `parts_floor` leaves to the part sizes
    mm.Game(5, 5, repeats=False),  # more than 16, which it counts in wider lanes
    mm.Game.bulls_and_cows(3, "012345", leading_zero=False),
    mm.Game(3, 5, repeats=False, guess_repeats=True),
    mm.Game(4, 3, scoring="by-place"),
    WORDS,
]
GOALS = [("average", math.inf), ("average", 2), ("average", 3), ("average", 4)]
GOALS += [(objective, left) for objective in ("worst", "tail") for left in (2, 3, 4)]


def random_history(game, rng, turns):
    secret, *guesses = game.decode([rng.choice(game.secrets), *rng.choices(range(len(game)), k=turns)])
    return tuple((guess, game.score(guess, secret)) for guess in guesses)


@cache
def positions(game, fewest, most, count):
    """Positions with `fewest` to `most` candidates: all that fit a history, or some of them."""
    rng, found = random.Random(most), {}
    while len(found) < count:
        case = Case(game, random_history(game, rng, rng.randint(0, 2)), consistent=rng.random() < 0.2)
        members, size = case.members, rng.randint(fewest, most)
        if len(members) > most or (len(members) > size and rng.random() < 0.5):
            case = replace(case, secrets=tuple(rng.sample(members, size)))
        if len(members) >= fewest:
            found[case] = None
    return list(found)


def cases(game, fewest, most, count, goals=GOALS):
    return [
        replace(case, objective=objective, left=left)
        for case in positions(game, fewest, most, count)
        for objective, left in goals
    ]


def most_parts(case):
    return int((part_sizes(case.game, case.members)[list(case.guesses), :-1] > 0).sum(1).max())


def assert_tight(case, truth, **how):
    """A floor too high loses the tree below truth + 1. A cost too low gives a tree below the truth."""
    assert search(case, truth, **how)[0] is None, case
    if truth < math.inf:
        for cutoff in (truth + 1, math.inf):
            strategy, _ = search(case, cutoff, **how)
            assert strategy, case
            assert case.cost(strategy) == truth, case


each_game = pytest.mark.parametrize("game", GAMES, ids=repr)


@pytest.fixture(params=["scanned", "by multiset"])
def way(request, monkeypatch):
    """Send small boards by multiset too, as large ones go."""
    if request.param == "by multiset":
        monkeypatch.setattr(tables, "SMALL", 0)


@pytest.mark.parametrize("game", [mm.Game(2, 5), mm.Game(3, 3)], ids=repr)
def test_the_plain_search_is_the_reference(game):
    codes = codes_of(game)
    for case in cases(game, 3, 10, 6):
        secrets, cap = [codes[code] for code in case.members], None if case.left == math.inf else case.left
        best = reference.optimum(
            codes, case.objective, secrets=secrets, max_guesses=cap, consistent=case.consistent
        )
        if best is None:
            assert case.truth == math.inf
        else:
            is_paid = case.objective == "average" or (case.objective == "tail" and best[0] == cap)
            assert case.truth == (best[-1] if is_paid else 0)


@each_game
def test_the_counting_floor_is_at_most_the_truth(game):
    attained = 0
    for case in cases(game, 3, 12, 40) + cases(game, 13, 18, 6):
        floor = counting_floor(case, most_parts(case))
        assert floor <= case.truth, case
        attained += 0 < floor == case.truth < math.inf
    assert attained


@each_game
def test_the_floor_of_each_move_is_at_most_its_truth(game):
    for case in cases(game, 3, 9, 3) + cases(game, 13, 18, 1):
        (listed, ways), truths = list_moves(case), case.truths_by_guess()
        assert ways >= most_parts(case), case
        assert all(floor <= truths[guess] for guess, floor in listed.items()), case
        # What is left out is useless, or has a twin that is just as good.
        assert {truths[guess] for guess in listed} | {math.inf} == {*truths.values(), math.inf}, case


@each_game
def test_small_sets_under_tight_cutoffs(game, way):
    """A task starts with `estimate`, and keeps its guess if it has one. These sets take its shortcuts."""
    for case in cases(game, 3, 12, 40):
        assert_tight(case, case.truth, ways=most_parts(case))


def test_each_side_of_the_one_clash_shortcut(way):
    """Sets of each kind: by the best candidate's clashes, and whether any code splits them perfectly."""
    rng, kinds = random.Random(0), collections.defaultdict(list)
    for game in (mm.Game(3, 5), mm.Game(4, 4), mm.Game(5, 3)):
        for _ in range(100):
            fitting = Case(game, random_history(game, rng, 1)).members
            for size in range(3, min(len(fitting), 11)):
                members = rng.sample(fitting, size)
                clashes = (part_sizes(game, members) - 1).clip(0).sum(1)
                kinds[clashes[members].min(), clashes.min() == 0].append(Case(game, (), tuple(members)))
    for kind in [(0, True), *itertools.product((1, 2, 3), (True, False))]:
        assert kinds[kind], kind
        for case, (objective, left) in itertools.product(kinds[kind][:8], GOALS):
            case = replace(case, objective=objective, left=left)
            assert_tight(case, case.truth)


@pytest.mark.parametrize("game", [mm.Game(9, 2), mm.Game(10, 2)], ids=repr)
def test_boards_with_the_most_feedbacks(game):
    """`fewest_clashes` keeps a bit for each feedback, and ten pegs have 65."""
    for case in cases(game, 3, 8, 8):
        assert_tight(case, case.truth)


@each_game
def test_larger_sets_under_tight_cutoffs(game, path):
    """The number of parts bounds these, and sifts their guesses."""
    for case in cases(game, 13, 18, 6) + cases(game, 19, 26, 2):
        assert_tight(case, case.truth)


@pytest.mark.parametrize("game", [mm.Game(4, 3), mm.Game(5, 3), WORDS], ids=repr)
def test_sets_past_the_reach_of_the_parts_floor(game, way):
    for case in cases(game, 49, 54, 1):
        assert_tight(case, case.truth)


@each_game
def test_given_guesses_under_tight_cutoffs(game, way):
    """Most tasks of a large search try just a few guesses, and each answer is kept as a floor."""
    rng = random.Random(0)
    for case in cases(game, 13, 18, 1):
        truths = case.truths_by_guess()
        for count in (1, 3, 70):
            guesses = sorted(rng.sample(list(truths), min(count, len(truths))))
            assert_tight(case, min(map(truths.get, guesses)), guesses=guesses)


@pytest.mark.parametrize(
    "game",
    [mm.Game(4, 7), mm.Game(5, 5), mm.Game(6, 4), mm.Game(7, 3), mm.Game.bulls_and_cows(leading_zero=False)],
    ids=repr,
)
def test_multiset_floors_and_refuting_change_no_cost(game):
    """Sets of up to four blocks, which are past the plain search, against scans of every guess."""
    for case in (
        cases(game, 20, 60, 8, GOALS[::3])
        + cases(game, 65, 130, 4, GOALS[:1])
        + cases(game, 195, 252, 1, GOALS[:1])
    ):
        with mock.patch.object(tables, "MAX_MULTISETS", 0):
            plain, _ = search(case, math.inf)
        assert_tight(case, case.cost(plain) if plain else math.inf)


@pytest.mark.parametrize(
    ("game", "low", "high"),
    [(mm.Game(4, 7), 253, 420), (mm.Game(5, 5), 253, 330), (mm.Game(3, 22), 8, 16), (mm.Game(2, 35), 5, 9)],
    ids=repr,
)
@pytest.mark.parametrize("way", ["by multiset"], indirect=True)
def test_multisets_change_no_cost_where_a_byte_or_a_row_is_too_short(game, low, high, way):
    """More than 255 candidates, or more than 64 colours in all places."""
    for case in cases(game, low, high, 3, GOALS[::2]):
        with mock.patch.object(tables, "MAX_MULTISETS", 0):
            plain, _ = search(case, math.inf)
        assert_tight(case, case.cost(plain) if plain else math.inf)


@pytest.mark.parametrize("game", [mm.Game(2, 9), mm.Game(3, 6), mm.Game(4, 4), mm.Game(5, 4)], ids=repr)
@pytest.mark.parametrize("way", ["by multiset"], indirect=True)
def test_the_largest_sets_that_three_guesses_find(game, way):
    """Few guesses will do for these, so a multiset that is wrongly taken to be too crowded is missed."""
    rng = random.Random(0)

    def is_too_large(case):
        with mock.patch.object(tables, "MAX_MULTISETS", 0):
            return search(case, math.inf)[0] is None

    for _ in range(30):
        order = rng.sample(range(len(game)), min(len(game), 160))
        growing = [Case(game, (), tuple(order[:size]), "worst", 3) for size in range(1, len(order))]
        edge = bisect.bisect(growing, False, key=is_too_large)
        for case, truth in (growing[edge - 1], 0), (growing[edge], math.inf):
            assert_tight(case, truth, ways=most_parts(case))


def test_guesses_too_many_to_pack_are_scanned(monkeypatch):
    monkeypatch.setattr(memory, "PACKED_UP_TO", 0)
    assert mm.optimal(mm.Game(4, 7)).total == 11228


@pytest.mark.slow  # it compiles the search for wider feedback ids
@pytest.mark.parametrize("seed", [27, 38])
def test_a_guess_with_hundreds_of_parts_is_tried(seed):
    rng = random.Random(seed)
    game = mm.Game.from_words(
        ["".join(rng.choices("abcdefghijkl", k=8)) for _ in range(250)], scoring="by-place"
    )
    assert mm.optimal(game).total <= mm.solve(game, "most-parts").total


def test_optima_that_beat_every_rule(way):
    """Where the first tree is already the best, a search that cuts too much still gives the right total."""
    beaten = 0
    for case in (case for game in GAMES for case in positions(game, 19, 26, 2) + positions(game, 27, 44, 2)):
        arguments = {"history": case.history, "secrets": case.secrets, "consistent": case.consistent}
        strategy = mm.optimal(case.game, **arguments)
        assert (case.cost(strategy), strategy.lower_bound, strategy.proven) == (case.truth, case.truth, True)
        beaten += all(case.truth < mm.solve(case.game, rule, **arguments).total for rule in MEASURED_RULES)
    assert beaten >= 5


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_set_recurs_with_other_guesses_left(objective, way):
    """The searches of a set share a cache, as when a set is reached at two depths, or under two caps."""
    varied = 0
    for position in (case for game in GAMES for case in positions(game, 13, 18, 6)):
        capped = [replace(position, objective=objective, left=left) for left in (2, 3, 4, 5)]
        varied += len({case.truth for case in capped}) > 1
        for order in (capped, capped[::-1]):
            name = uuid.uuid4().hex
            for case in order:
                assert_tight(case, case.truth, cache_name=name)
    assert varied >= 20


@pytest.mark.parametrize(
    "game",
    [*GAMES, mm.Game(4, 5), mm.Game(6, 3), mm.Game(4, 7, repeats=False), mm.Game(3, 8)],
    ids=repr,
)
def test_every_twin_is_a_twin(game):
    rng, skipped = random.Random(0), 0
    whole = [Case(game, random_history(game, rng, turns)) for turns in (0, *[1, 2, 3] * 15)]
    for case in whole + positions(game, 3, 12, 40):
        twins, sizes = twins_of(case), part_sizes(game, case.members)
        assert (twins <= np.arange(len(game))).all(), case
        assert (sizes[twins] == sizes).all(), case
        skipped += (twins < np.arange(len(game))).sum()
    assert (skipped > 0) == (game is not WORDS)


@pytest.mark.parametrize(
    ("game", "openers"),
    [
        (mm.Game(3, 7), ["111", "112", "123"]),
        (mm.Game(4, 5), ["1111", "1112", "1122", "1123", "1234"]),
        (mm.Game.bulls_and_cows(3, "01234567"), ["012"]),
        (mm.Game.bulls_and_cows(3, "01234567", leading_zero=False), ["102", "123"]),
    ],
    ids=str,
)
def test_place_symmetry_inside_a_task(game, openers):
    """Sets this large are past the plain search. The same codes as a list of words have no symmetry."""
    words, saved = mm.Game.from_words(game.decode(range(len(game)))), 0
    for opener in openers:
        for feedback, size in game.partition(opener).items():
            if 30 <= size <= 160:
                case = Case(game, ((opener, feedback),))
                truth = search(replace(case, game=words), math.inf)[0].total
                assert_tight(case, truth)
                with without_place_symmetry():
                    _, work = search(case, truth)
                saved += search(case, truth)[1] < work
    assert saved


def test_a_set_recurs_under_other_hints():
    """In hard mode the same candidates may cost more or less, by the guesses that the hints still allow."""
    rng, differing = random.Random(0), 0
    while differing < 2:
        words = {
            "".join(rng.choices("abcdefg", k=2)) + rng.choice(["aa", "aa", "ab", "cd"]) for _ in range(70)
        }
        game = mm.Game.from_words(words, guesses=["xxxx", "xxaa"], scoring="by-place")
        codes, secrets = codes_of(game), tuple(game.candidates([("xxaa", "--GG")])[:12].tolist())
        if len(secrets) < 10:  # a smaller set is never cached
            continue
        # Both rows leave all of those secrets, and only the second gives hints.
        free, bound = (Case(game, (row,), secrets, hard=True) for row in [("xxxx", "----"), ("xxaa", "--GG")])
        pools = codes, [code for code in codes if code[2:] == (0, 0)]
        listed = [codes[secret] for secret in secrets]
        truths = [reference.optimum(pool, secrets=listed, scoring="by-place", hard=True)[0] for pool in pools]
        differing += truths[0] != truths[1]
        for order in (1, -1):
            name = uuid.uuid4().hex
            for case, truth in list(zip((free, bound), truths, strict=True))[::order]:
                assert_tight(case, truth, cache_name=name)


SHAPED = [mm.Game(4, 5), mm.Game.bulls_and_cows(3, "0123456", leading_zero=False)]


@pytest.mark.parametrize("game", SHAPED, ids=repr)
@pytest.mark.parametrize("way", ["by multiset"], indirect=True)
def test_a_set_shares_a_cache_with_its_images(game, way):
    """Only some permutations are symmetries: without a leading zero, the others change the cost."""
    rng, spared = random.Random(0), 0
    for opener in game.decode([game.secrets[7], game.secrets[-1]]):
        for feedback in [feedback for feedback, size in game.partition(opener).items() if 20 <= size <= 44]:
            pegs, cold, name = game.to_pegs(game.encode([opener])), {}, uuid.uuid4().hex
            for _ in range(6):
                colours = np.array(rng.sample(range(game.colours), game.colours))
                image = colours[pegs[:, rng.sample(range(game.pegs), game.pegs)]]
                if game.repeats or image[0, 0]:
                    case = Case(game, ((game.decode(game.from_pegs(image)[0]), feedback),))
                    truth = search(case, math.inf)[0].total
                    cold[case] = truth, search(case, truth)[1]
            for case, (truth, work) in cold.items():
                spared += search(case, truth, cache_name=name)[1] < work
                assert_tight(case, truth, cache_name=name)
    assert spared


def test_sets_with_the_same_pegs_in_each_place_are_told_apart(way):
    """They are mapped alike, so only their images differ. Their costs often do too."""
    game, rng, name, truths = mm.Game(3, 5), random.Random(0), uuid.uuid4().hex, set()
    shifts = [(first, second) for first in range(5) for second in range(5)]
    for _ in range(12):
        pegs = [(c, (c + a) % 5, (c + b) % 5) for a, b in rng.sample(shifts, 4) for c in range(5)]
        case = Case(game, (), tuple(sorted(game.from_pegs(pegs).tolist())))
        truths.add(case.truth)
        assert_tight(case, case.truth, cache_name=name)
    assert len(truths) > 1
