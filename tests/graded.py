"""The grades of a game, from the reference alone."""

import math
from collections import Counter

from support import codes_of, secrets_of, text_of

from mastermind_fast import reference


def expected_moves(game, secret, guesses, hard=False):
    """The fields of `grade`. The secret and the guesses are tuples, and a guess need not be a code."""
    codes, left, scored = set(codes_of(game)), secrets_of(game), {"scoring": game.scoring}
    weight = dict(zip(left, [1] * len(left) if game.weights is None else game.weights.tolist(), strict=True))
    history, moves = [], []
    for guess in guesses:
        is_over = any(move["won"] for move in moves)
        if is_over or guess not in codes or (hard and not all(keeps(guess, *row) for row in history)):
            nothing = {"is_candidate": False, "gained_bits": 0, "expected_bits": 0, "won": False}
            moves.append({"guess": None, "valid": False, "feedback": None, "left": len(left), **nothing})
            continue
        feedback, parts = reference.score(guess, secret, **scored), reference.partition(guess, left, **scored)
        masses = {answer: sum(map(weight.get, part)) for answer, part in parts.items()}
        whole = sum(masses.values())
        moves.append(
            {
                "guess": text_of(game, guess),
                "valid": True,
                "feedback": feedback,
                "left": len(parts[feedback]),
                "is_candidate": guess in left,
                "gained_bits": math.log2(whole / masses[feedback]),
                "expected_bits": sum(mass / whole * math.log2(whole / mass) for mass in masses.values()),
                "won": guess == secret,
            }
        )
        left = parts[feedback]
        history.append((guess, feedback))
    return moves


def keeps(guess, earlier, marks):
    found = Counter(colour for colour, mark in zip(earlier, marks, strict=True) if mark != "-")
    kept = all(new == old for new, old, mark in zip(guess, earlier, marks, strict=True) if mark == "G")
    return kept and not found - Counter(guess)


def weigh(game, rng):
    return game.with_weights({text: rng.choice([1, 2, 7, 1000]) for text in game.decode(game.secrets)})


def random_guesses(game, secret, rng, count):
    """Codes, rows that may be none, and rows near the secret."""
    codes = codes_of(game)

    def near(share):
        return tuple(peg if rng.random() < share else rng.randrange(game.colours) for peg in secret)

    return [rng.choice([rng.choice(codes), rng.choice(codes), near(0), near(0.7)]) for _ in range(count)]
