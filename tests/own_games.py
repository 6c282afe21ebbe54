"""What the tests of games from a table share."""

from contextlib import contextmanager
from unittest import mock

import numpy as np

import mastermind_fast as mm
from mastermind_fast import reference

ODD_NAMES = ["New York", "New", "York", "Korea, South", '<b>"x"</script>', "a: b", "=1+1", "#7", "é\\", "q"]
ODD_LABELS = ["too low", "1, 2", '"</script>&', "u", "b: 0", "\\"]


def higher_or_lower(size):
    names = list(map(str, range(1, size + 1)))
    return mm.Game.from_table(lambda guess, secret: "up" if int(secret) > int(guess) else "down", names)


def odd_game():
    cells = np.random.default_rng(0).integers(len(ODD_LABELS), size=(len(ODD_NAMES), len(ODD_NAMES) - 1))
    return mm.Game.from_table(np.array(ODD_LABELS)[cells], ODD_NAMES, secrets=ODD_NAMES[1:])


def random_table(generator, size, labels, most_secrets):
    """A game with some of its names as secrets, in any order, and the cells that it was made of."""
    names = [f"name {number}" for number in generator.permutation(size)]
    secrets = generator.permutation(size)[: generator.integers(1, min(size, most_secrets) + 1)]
    cells = generator.integers(labels, size=(size, len(secrets)))
    game = mm.Game.from_table(cells, names, secrets=[names[secret] for secret in secrets])
    said = {(g, s): str(cell) for g, row in enumerate(cells) for s, cell in zip(secrets, row, strict=True)}
    if generator.random() < 0.5:
        game = game.with_weights({names[secret]: int(generator.integers(1, 9)) for secret in secrets})
    return game, said


@contextmanager
def in_reference(game, said):
    """The codes and the weights for the reference, which then scores by the cells as they were given."""
    weights = [1] * len(game.secrets) if game.weights is None else game.weights.tolist()
    with mock.patch.object(reference, "score", lambda g, s, scoring: "win" if g == s else said[g[0], s[0]]):
        yield (
            [(code,) for code in range(len(game))],
            dict(zip(zip(game.secrets.tolist()), weights, strict=True)),
        )


def random_problem(seed):
    generator = np.random.default_rng(seed)
    game, said = random_table(generator, generator.integers(2, 13), generator.integers(1, 5), 9)
    secrets = generator.permutation(game.secrets)[generator.integers(min(3, len(game.secrets))) :]
    limits = {"max_guesses": [None, 3, 4, 5][seed % 4], "consistent": seed % 5 == 0}
    return game, said, sorted(secrets.tolist()), ["average", "worst", "tail"][seed % 3], limits
