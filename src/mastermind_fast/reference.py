"""The definitions, in plain Python, to be checked by eye. Every fast path is tested against them.

A code is a tuple of colour indexes, and `codes` is a game's whole list in ascending order. A tree is a
guess and a dict from each feedback, but the win, to the tree that follows it. `weights` maps each secret
to a whole number, and the *mass* of some secrets is the sum of theirs.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal, localcontext
from functools import cache
from typing import Any, TypeAlias

__all__ = ["all_codes", "candidates", "optimum", "partition", "play", "score", "solve"]

Code: TypeAlias = tuple[int, ...]
Feedback: TypeAlias = tuple[int, int] | str
Tree: TypeAlias = tuple[Code, dict[Feedback, "Tree"]]
Measure: TypeAlias = Callable[[list[int]], Any]

MEASURES: dict[str, Measure] = {
    "minimax": max,
    "knuth": max,
    "most-parts": lambda sizes: -len(sizes),
    "expected-size": lambda sizes: sum(n * n for n in sizes),
    "entropy": lambda sizes: _log_sum(sizes),
}


def _log_sum(masses: Iterable[int], less: int = 0) -> Decimal:
    """The sum of m·log2(m), rounded so far below its precision that equal sums tie."""
    with localcontext(prec=60):
        return round(sum(map(_log_term, masses), Decimal(-less)), 30)


@cache
def _log_term(mass: int) -> Decimal:
    return mass * Decimal(mass).ln() / Decimal(2).ln()


def all_codes(pegs: int = 4, colours: int = 6, repeats: bool = True) -> list[Code]:
    """Every row of so many `pegs` and `colours`, ascending; without `repeats`, those of distinct colours.

    >>> mm.reference.all_codes(2, 2)
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """
    rows = itertools.product(range(colours), repeat=pegs)
    return [row for row in rows if repeats or len(set(row)) == pegs]


def score(guess: Code, secret: Code, *, scoring: str = "black-white") -> Feedback:
    """The feedback that `guess` gets from `secret` under the named `scoring`.

    >>> mm.reference.score((0, 0, 1, 1), (0, 1, 0, 2))
    (1, 2)
    """
    black = sum(ours == theirs for ours, theirs in zip(guess, secret, strict=True))
    shared = sum(min(guess.count(colour), secret.count(colour)) for colour in set(guess))
    match scoring:
        case "black-white":
            return black, shared - black
        case "black":
            return str(black)
        case "total" | "jotto":
            return "win" if guess == secret else str(shared)
        case "by-place" | "wordle":
            return _marks(guess, secret)
    raise ValueError(f"there is no scoring {scoring!r}")


def _marks(guess: Code, secret: Code) -> str:
    unmatched = [theirs for ours, theirs in zip(guess, secret, strict=True) if ours != theirs]
    marks = ""
    for ours, theirs in zip(guess, secret, strict=True):
        marks += "G" if ours == theirs else "Y" if ours in unmatched else "-"
        if marks[-1] == "Y":
            unmatched.remove(ours)
    return marks


def _after_hints(codes: Iterable[Code], earlier: Code, marks: Feedback) -> tuple[Code, ...]:
    """The codes that hard mode still allows after this row."""
    found = [colour for colour, mark in zip(earlier, marks, strict=True) if mark != "-"]
    return tuple(
        code
        for code in codes
        if all(mark != "G" or new == old for new, old, mark in zip(code, earlier, marks, strict=True))
        and all(code.count(colour) >= found.count(colour) for colour in found)
    )


def candidates(
    codes: Iterable[Code], history: Iterable[tuple[Code, Feedback]], *, scoring: str = "black-white"
) -> list[Code]:
    """Those `codes` that fit every row of `history` under `scoring`.

    >>> mm.reference.candidates([(0, 1), (1, 1)], [((0, 0), (1, 0))])
    [(0, 1)]
    """
    left = list(codes)
    for guess, feedback in history:
        left = [code for code in left if score(guess, code, scoring=scoring) == feedback]
    return left


def partition(
    guess: Code, secrets: Iterable[Code], *, scoring: str = "black-white"
) -> dict[Feedback, list[Code]]:
    """The `secrets`, by the feedback that they give to `guess` under `scoring`.

    >>> mm.reference.partition((0, 0), [(0, 1), (1, 0), (1, 1)])
    {(1, 0): [(0, 1), (1, 0)], (0, 0): [(1, 1)]}
    """
    parts: dict[Feedback, list[Code]] = {}
    for secret in secrets:
        parts.setdefault(score(guess, secret, scoring=scoring), []).append(secret)
    return parts


def solve(
    codes: Sequence[Code],
    rule: str | Measure = "minimax",
    *,
    secrets: Sequence[Code] | None = None,
    opening: Sequence[Code] = (),
    consistent: bool = False,
    seed: int = 0,
    scoring: str = "black-white",
    hard: bool = False,
    weights: Mapping[Code, int] | None = None,
) -> Tree:
    """The tree of a rule.

    Args:
        codes: All that may be guessed, ascending.
        rule: A name, or a measure of the masses of the non-empty parts, to be made least.
        secrets: The codes to be found; by default those that have `weights`, or else all.
        opening, consistent, seed, scoring, hard: As in `mm.solve` and `mm.Game`.

    >>> mm.reference.solve([(0,), (1,)])
    ((0,), {(0, 0): ((1,), {})})
    """

    def mass(some: Iterable[Code]) -> int:
        return sum(weights[code] if weights else 1 for code in some)

    def cost(guess: Code, parts: list[list[Code]]) -> tuple[Any, int, Code]:
        masses, win = list(map(mass, parts)), mass([guess]) if [guess] in parts else 0
        if rule == "expected-guesses":
            return _log_sum(masses, less=2 * win), -win, guess
        return (MEASURES[rule] if isinstance(rule, str) else rule)(masses), -win, guess

    def choose(left: list[Code], allowed: Sequence[Code]) -> Code:
        if rule == "first":
            return left[0]
        if rule == "random":
            draw = _mix(_mix(_mix(seed) + codes.index(left[0])) + len(left)) % mass(left)
            return next(code for index, code in enumerate(left, 1) if mass(left[:index]) > draw)
        return min(
            cost(guess, list(parts.values()))
            for guess in (left if consistent else allowed)
            if len(parts := partition(guess, left, scoring=scoring)) > 1 or guess in left
        )[-1]

    def grow(left: list[Code], forced: Sequence[Code], allowed: Sequence[Code]) -> Tree:
        guess = left[0] if len(left) == 1 else forced[0] if forced else choose(left, allowed)
        return guess, {
            feedback: grow(part, forced[1:], _after_hints(allowed, guess, feedback) if hard else allowed)
            for feedback, part in sorted(partition(guess, left, scoring=scoring).items())
            if part != [guess]
        }

    start = (weights or codes) if secrets is None else secrets
    return grow(sorted(start, key=lambda code: (-mass([code]), code)), opening, codes)


def play(tree: Tree, secret: Code, *, scoring: str = "black-white") -> list[Code]:
    """The guesses with which a `tree` finds `secret` under `scoring`.

    >>> mm.reference.play(mm.reference.solve([(0,), (1,)]), (1,))
    [(0,), (1,)]
    """
    guess, branches = tree
    if guess == secret:
        return [guess]
    return [guess, *play(branches[score(guess, secret, scoring=scoring)], secret, scoring=scoring)]


def optimum(
    codes: Sequence[Code],
    objective: str = "average",
    *,
    secrets: Sequence[Code] | None = None,
    max_guesses: int | None = None,
    opening: Sequence[Code] = (),
    consistent: bool = False,
    scoring: str = "black-white",
    hard: bool = False,
    weights: Mapping[Code, int] | None = None,
) -> tuple[int, ...] | None:
    """The best of all trees, with no pruning: (total,), (worst,) or (worst, the mass that needs it).

    Args:
        objective: "average", "worst" or "tail", which give those three.
        max_guesses: A cap on every game. The result is None if no tree keeps to it.
        codes, secrets, opening, consistent, scoring, hard, weights: As in `solve`.

    >>> mm.reference.optimum(mm.reference.all_codes(2, 3))
    (21,)
    """
    start = tuple((weights or codes) if secrets is None else secrets)
    cap = max_guesses or len(start) + len(opening)

    @cache
    def least(left: tuple[Code, ...], turn: int, last: int, allowed: tuple[Code, ...]) -> float:
        """The least cost from `turn` on. A total counts the mass at each turn, and a tail at the last."""
        if turn > last:
            return math.inf
        forced = len(left) > 1 and turn <= len(opening)
        mass = sum(weights[code] if weights else 1 for code in left)
        return mass * (objective == "average" or turn == last) + min(
            sum(
                least(
                    tuple(part), turn + 1, last, _after_hints(allowed, guess, feedback) if hard else allowed
                )
                for feedback, part in parts.items()
                if part != [guess]
            )
            for guess in ([opening[turn - 1]] if forced else left if consistent else allowed)
            if len(parts := partition(guess, left, scoring=scoring)) > 1 or guess in left or forced
        )

    for last in [cap] if objective == "average" else range(1, cap + 1):
        if (cost := least(start, 1, last, tuple(codes))) < math.inf:
            return {"average": (int(cost),), "worst": (last,), "tail": (last, int(cost))}[objective]
    return None


def _mix(x: int) -> int:
    """The output function of SplitMix64."""
    x = (x + 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31
