"""The rules of the proof. docs/certificates.md argues for each.

Each candidate pays its weight times a price for each guess that is made while it is unfound. So

    cost(S) = the least, over all guesses, of price * mass(S) + the costs of the parts other than the win.

A floor is a number that a cost cannot be below. A claim says that `bound` is a floor of a position. Its check
may lean on the claims about the parts, which are smaller sets, so by induction all claims hold together.

Nothing overflows: a mass is below 2⁴⁰, no floor is above NEVER, and a guess has fewer than 2¹⁶ parts.
"""

from typing import NamedTuple

import numpy as np

from .positions import (
    FLOOR,
    WIN,
    Int,
    Position,
    ScoredGame,
    Sets,
    add,
    compiled,
    entry,
    find,
    follow,
    inlined,
    mass,
    one_fewer,
    position,
)
from .reading import MAX_CANDIDATES, NEVER, Array
from .sieve import Cursor, Prices, Sieve, bound_groups, list_groups, sift, start_sieve
from .twins import Twins, keeps, list_lowest

PAST_THE_CAP = 1 << 12  # a guess that is not allowed has no finite price, so any number is a floor of it
UNLIKELY = 6  # so many candidates seldom have one that tells the others apart, so they are tried first
HOLDS, FALSE_PERMUTATION = -1, -2  # the verdicts on a claim, other than a guess that it fails on


class Workspace(NamedTuple):
    """One thread's working space."""

    stop: Array  # one flag: give up, for nobody will read the verdict
    sieve: Sieve
    scanned: Sets  # to save repeating a scan: twice its result, plus 1 if that fell short of its goal
    feedbacks: Array  # the last split, by candidate
    parts: Array  # The same by feedback: a row that starts with its candidates,
    sizes: Array  # how many they are,
    floors: Array  # a floor of that part,
    unscanned: Array  # and its size, unless a scan would add nothing
    inexact: Array  # the feedbacks that more than two candidates give
    marks: Array  # by feedback, and the latest mark
    is_open: Array  # by code


# Counting


@inlined
def price(game: ScoredGame, left: int) -> Int:
    """Of a guess that is made with `left` allowed."""
    return np.int64(game.is_total or left == 1) if left > 0 else PAST_THE_CAP


@inlined
def counting_floor(game: ScoredGame, members: Array, left: int, most: int) -> Int:
    """If no guess makes over `most` parts besides the win, d guesses find 1 + most + ... + most^(d-1).

    At best, those are the heaviest.
    """
    floor = found = 0
    while found < len(members):
        if not left:
            return NEVER
        floor += price(game, left) * mass(game, members[found:])
        found, left = found * most + 1, left - 1
    return min(floor, NEVER)


@compiled
def most_parts(game: ScoredGame, at: Position, sieve: Sieve) -> Int:
    """No allowed guess makes more parts than this, the win aside, here or in any position below."""
    size, prices = len(at.members), Prices(1, 0, 1)
    if game.is_weighted and game.feedbacks > 32:  # the scan would cost more than it gains
        return game.feedbacks - 1
    codes, secrets, weights, table, columns, own, feedbacks, _, is_total, consistent, hard = game
    plain = ScoredGame(
        codes, secrets, weights, table, columns, own, feedbacks, False, is_total, consistent, hard
    )
    clashes, fewest = size, max(bound_groups(plain, at.members, prices, sieve), size - feedbacks + 1, 0)
    for limit in (fewest + 1, size):  # most likely, one of the best groups attains its bound
        cursor = Cursor(0, list_groups(plain, at, limit, sieve) if clashes > fewest else 0, 0)
        while cursor.done < cursor.end and clashes > fewest:
            count, cursor = sift(plain, at.members, prices, clashes, cursor, sieve)
            for tally in sieve.lanes.tally[:count]:
                clashes = min(clashes, tally)
        fewest += 1
    return size - clashes


# One guess ahead: the heaviest of each part needs a second guess, each that clashes a third, and so on.


@inlined
def clashing_mass(game: ScoredGame, members: Array, column: int, enough: int, marks: Array) -> Int:
    """The mass that has a heavier candidate in its part, or some of it if that is `enough`."""
    total: Int = 0
    if game.feedbacks <= 64 and not game.is_weighted:
        seen = np.int64(0)
        for index in range(len(members)):
            bit = 1 << np.int64(game.table[members[index], column] & 63)
            total, seen = total + (seen & bit != 0), seen | bit
        return total
    mark = marks[-1] = marks[-1] + 1  # a new one, so that the old ones need no clearing
    for member in members:
        part = game.table[member, column]
        clashes, marks[part] = np.int64(marks[part] == mark), mark
        total += clashes * game.weights[member] if game.is_weighted else clashes
        if total >= enough:
            break
    return total


@inlined
def floor_after(
    game: ScoredGame, members: Array, column: int, base: int, third: int, goal: int, marks: Array
) -> Int:
    """`base`, and the price of a third guess for each clash; or `goal` if that is less."""
    return min(goal, base + third * clashing_mass(game, members, column, goal - base, marks))


@inlined
def two_guesses(game: ScoredGame, members: Array, left: int) -> Int:
    """The cost if every candidate took two guesses, which a guess that is no candidate cannot get below."""
    return (price(game, left) + price(game, left - 1)) * mass(game, members)


@inlined
def candidate_floor(game: ScoredGame, members: Array, left: int, known: int, goal: int, marks: Array) -> Int:
    """The least floor after guessing a candidate, or `goal` if that is less. It stops at `known`."""
    two, second, third = two_guesses(game, members, left), price(game, left - 1), price(game, left - 2)
    for member in members:
        base = two - second * game.weights[member]
        if base >= goal or goal <= known:  # the later ones are no heavier
            break
        goal = floor_after(game, members, game.own[member], base, third, goal, marks)
    return goal


@inlined
def has_perfect_candidate(table: Array, own: Array, members: Array) -> bool:
    """Whether one tells the others apart. With 64 feedbacks at most, a word has a bit for each."""
    for candidate in range(len(members)):
        column, seen, twice = own[members[candidate]], np.int64(0), np.int64(0)
        for index in range(len(members)):
            bit = 1 << np.int64(table[members[index], column] & 63)
            twice, seen = twice | seen & bit, seen | bit
            if twice and index & 1 and index > 4:  # looking seldom spares the processor wrong predictions
                break
        if not twice:
            return True
    return False


@inlined
def quick_floor(game: ScoredGame, members: Array, left: int, known: int, two: int, marks: Array) -> Int:
    """`candidate_floor`, with `two_guesses` as its goal."""
    if game.is_total and not game.is_weighted and game.feedbacks <= 64:
        return two - (known < two and has_perfect_candidate(game.table, game.own, members))
    return candidate_floor(game, members, left, known, two, marks)


@inlined
def sifted_floor(game: ScoredGame, at: Position, goal: int, sieve: Sieve) -> Int:
    """A scan by the sieve alone, for many candidates with no weights. It takes a win for a third guess."""
    two, prices = two_guesses(game, at.members, at.left), Prices(price(game, at.left - 2), 0, 1)
    refund = price(game, at.left - 1) + prices.clash
    cursor = start_sieve(game, at, prices, goal - two + refund, sieve)
    while cursor.done < cursor.end:
        count, cursor = sift(game, at.members, prices, goal - two + refund, cursor, sieve)
        for index in range(count):
            floor, wins = two + sieve.lanes.tally[index], False
            for member in at.members if floor - refund < goal else at.members[:0]:
                wins |= game.table[member, sieve.passed[index]] == WIN
            goal = min(goal, floor - refund * wins)
    return goal


@compiled
def scan_floor(game: ScoredGame, at: Position, known: int, goal: int, space: Workspace) -> Int:
    """Some guess is played first, so the least of their floors is a floor. No work goes to passing `goal`.

    If that least floor is `known` or less, any number up to `known` may come back.
    """
    scanned, sieve, members = space.scanned, space.sieve, at.members
    row = find(scanned, at)
    if row >= 0 and (scanned.facts[row, FLOOR] & 1 or scanned.facts[row, FLOOR] >> 1 >= goal):
        return min(scanned.facts[row, FLOOR] >> 1, goal)
    two, prices = two_guesses(game, members, at.left), Prices(price(game, at.left - 2), 0, 1)
    if len(members) > 40 and game.feedbacks > 32 and prices.clash == 1 and not game.is_weighted:
        least = sifted_floor(game, at, goal, sieve)
    else:
        least = candidate_floor(game, members, at.left, known, goal, space.marks)
        if least > max(two, known) and not game.consistent:
            cursor = start_sieve(game, at, prices, least - two, sieve)
            while cursor.done < cursor.end and least > max(two, known):
                count, cursor = sift(game, members, prices, least - two, cursor, sieve)
                for index in range(count):
                    if two + sieve.lanes.tally[index] < least:
                        column = sieve.passed[index]
                        least = floor_after(game, members, column, two, prices.clash, least, space.marks)
    if least <= known:
        return least
    if row >= 0:
        scanned.facts[row, FLOOR] = 2 * least + (least < goal)
    elif add(scanned, at, 2 * least + (least < goal)) < 0:
        scanned.filled[0], scanned.heads[:] = 0, -1
    return least


@inlined
def counting_prices(game: ScoredGame, left: int, most: int) -> Prices:
    """The late pay for the first guess after the third that has a price."""
    turn, room = 4, 1 + most
    while not price(game, left - turn + 1):
        turn, room = turn + 1, min(room * most + 1, MAX_CANDIDATES)
    return Prices(price(game, left - 2), price(game, left - turn + 1), room)


@compiled
def groups_floor(game: ScoredGame, members: Array, left: int, most: int, sieve: Sieve) -> Int:
    """The least floor of any multiset, with no weights. The sieve may take a win for a clash, and late."""
    prices = counting_prices(game, left, most)
    least = bound_groups(game, members, prices, sieve)
    refund = price(game, left - 1) + prices.clash + prices.late
    for member in members:
        least = min(least, sieve.excesses[sieve.groups.own[member]] - refund)
    return two_guesses(game, members, left) + least


@compiled
def mark_open(game: ScoredGame, at: Position, most: int, goal: int, space: Workspace) -> Int:
    """Mark the allowed guesses, but for some that counting shows to cost `goal`. Return 0 if none is left."""
    prices = counting_prices(game, at.left, most)
    sieve, two, marked = space.sieve, two_guesses(game, at.members, at.left), 0
    space.is_open[:] = False
    if two < goal and not game.consistent:
        cursor = start_sieve(game, at, prices, goal - two, sieve)
        while cursor.done < cursor.end:
            count, cursor = sift(game, at.members, prices, goal - two, cursor, sieve)
            for column in sieve.passed[:count]:
                space.is_open[sieve.columns.guesses[column]], marked = True, marked + 1
    is_large = len(at.members) > 255  # then it is quicker to drop the twins first
    for member in at.members:
        guess, base = game.secrets[member], two - price(game, at.left - 1) * game.weights[member]
        if (
            is_large
            or floor_after(game, at.members, game.own[member], base, prices.clash, goal, space.marks) < goal
        ):
            space.is_open[guess], marked = True, marked + 1
    return marked


# One guess, part by part


@inlined
def lift(floors: Array, part: int, floor: int) -> Int:
    """Keep the higher of two floors, and return the gain."""
    gain = max(floor - floors[part], 0)
    floors[part] += gain
    return gain


@compiled
def guess_floor(
    game: ScoredGame, claims: Sets, at: Position, guess: int, most: int, goal: int, space: Workspace
) -> Int:
    """A floor of the cost after this guess. The dearer rules are tried only while it is below `goal`."""
    parts, sizes, floors, unscanned = space.parts, space.sizes, space.floors, space.unscanned
    column, left, total = (
        game.columns[guess],
        one_fewer(at.left),
        price(game, at.left) * mass(game, at.members),
    )
    for part in range(game.feedbacks):
        sizes[part] = 0
    for index in range(len(at.members)):
        space.feedbacks[index] = game.table[at.members[index], column]
    for index in range(len(at.members)):
        part = space.feedbacks[index]
        parts[part, sizes[part]] = at.members[index]
        sizes[part] += 1
    for part in range(WIN + 1, game.feedbacks):
        if sizes[part] == len(at.members):
            return NEVER  # the best strategy makes no guess that tells nothing
        floors[part], unscanned[part] = (
            counting_floor(game, parts[part, : sizes[part]], left, most),
            sizes[part],
        )
        total += floors[part]

    # Counting is exact for two candidates. For more, first see whether any candidate beats every outsider.
    count = np.uint32(0)  # listing those parts with no branch spares the processor wrong predictions
    for low, high in ((UNLIKELY, MAX_CANDIDATES), (3, UNLIKELY - 1)):
        for part in range(WIN + 1, game.feedbacks):
            space.inexact[count] = part
            count = np.uint32(count + ((low <= sizes[part]) & (sizes[part] <= high)))
    inexact = space.inexact[:count]
    for part in inexact:
        if total >= goal:
            return min(total, NEVER)
        members = parts[part, : sizes[part]]
        two = two_guesses(game, members, left)
        floor = quick_floor(game, members, left, floors[part], two, space.marks)
        total += lift(floors, part, floor)
        unscanned[part] *= floor == two

    for part in inexact:
        if total < goal:
            claim = find(claims, follow(game, at, guess, parts[part, : sizes[part]]))
            total += lift(floors, part, claims.facts[claim, FLOOR]) if claim >= 0 else 0

    # A scan would say little of a large part.
    has_groups = len(space.sieve.groups.sums) > 0 and not game.is_weighted
    for part in inexact:
        if has_groups and total < goal and sizes[part] > 3 * most:
            members = parts[part, : sizes[part]]
            total += lift(floors, part, groups_floor(game, members, left, most, space.sieve))

    while total < goal and not space.stop[0]:
        part, size = WIN, 2
        for other in inexact:
            if size < unscanned[other] <= 3 * most:
                part, size = other, unscanned[other]
        if part == WIN:
            break
        below, unscanned[part] = follow(game, at, guess, parts[part, :size]), 0
        total += lift(floors, part, scan_floor(game, below, floors[part], floors[part] + goal - total, space))
    return min(total, NEVER)


# Claims


@entry
def plain_floor(game: ScoredGame, at: Position) -> Int:
    """What needs no claim: a guess finds one candidate at most."""
    return counting_floor(game, at.members, at.left, len(at.members))


@entry
def check_claims(
    game: ScoredGame,
    claims: Sets,
    permutations: Array,
    ends: Array,
    task: tuple[int, int, int, int],
    guesses: Array,
    twins: Twins,
    space: Workspace,
) -> tuple[Int, Int]:
    """Try one share of the guesses at some claims. Return a claim and the verdict, or a guess it fails on."""
    first, last, share, shares = task
    for claim in range(first, last):
        at, bound = position(claims, claim), claims.facts[claim, FLOOR]
        own = permutations[ends[claim] : ends[claim + 1]]
        for permutation in own:
            if not keeps(game, permutation, at.members, twins):
                return claim, FALSE_PERMUTATION
        if bound <= plain_floor(game, at):
            continue
        most = most_parts(game, at, space.sieve)
        if mark_open(game, at, most, bound, space):
            for index in range(share, list_lowest(game.codes, own, space.is_open, guesses, twins), shares):
                if space.stop[0] or guess_floor(game, claims, at, guesses[index], most, bound, space) < bound:
                    return claim, guesses[index]
    return last, HOLDS
