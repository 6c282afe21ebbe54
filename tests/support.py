"""What the tests share: random games, the bridge to the reference, and running the command."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
from hypothesis import strategies as st

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.game import defined_game, spec_of
from mastermind_fast.model.definition import define_board
from mastermind_fast.model.scorings import SCORINGS
from mastermind_fast.strategy import tree_of

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "mastermind_fast"]
# The first line of a program whose small jobs are to run the kernels.
KERNELS = "import mastermind_fast.runtime.switch as switch; switch.ALLOWANCE = -1\n"
MEASURED_RULES = ["minimax", "most-parts", "expected-size", "entropy", "expected-guesses"]
RULES = ["first", "random", *MEASURED_RULES]


@cache
def boards(most=130):
    """A board of at most `most` codes, with or without repeats and a leading zero."""
    rules = [
        (pegs, None, repeats, symbols, leading_zero)
        for pegs in range(1, 8)
        for colours in range(1, 9)
        for repeats in (True, False)
        for symbols, leading_zero in (("12345678"[:colours], True), ("10234567"[:colours], False))
        if repeats or pegs <= colours
    ]
    games = (defined_game(define_board(*rule)) for rule in rules)
    return st.sampled_from(sorted((g for g in games if len(g) <= most), key=len, reverse=True))


@st.composite
def word_games(draw, most=130):
    length, letters = draw(st.integers(1, 5)), draw(st.sampled_from(["ab", "abcd", "abcdefgé", "абвгд"]))
    count, rng = draw(st.integers(1, most)), draw(st.randoms(use_true_random=True))
    return mm.Game.from_words(sorted("".join(rng.choices(letters, k=length)) for _ in range(count)))


def games(most=130):
    """Black and white, with every code a secret."""
    return st.one_of(boards(most), boards(most), word_games(most))


@st.composite
def family(draw, most=130, scorings=tuple(SCORINGS)):
    """A game of any scoring, whose secrets may be fewer than its codes."""
    definition = spec_of(draw(games(most))).definition._replace(scoring=draw(st.sampled_from(scorings)))
    game, apart = defined_game(definition), draw(st.sampled_from(["no", "no", "listed", "repeats"]))
    if apart == "repeats" and game.repeats and not definition.words and 1 < game.pegs <= game.colours:
        return defined_game(definition._replace(repeats=False, guess_repeats=True))
    if apart == "listed":
        rng = draw(st.randoms(use_true_random=True))
        return game.with_secrets(sorted(rng.choices(range(len(game)), k=rng.randint(1, len(game)))))
    return game


SPREADS = {
    "flat": lambda rng: rng.randint(1, 4),
    "skewed": lambda rng: int(2 ** rng.uniform(0, 30)),
    "nearly equal": lambda rng: 2**31 + rng.randint(0, 2),
}


@st.composite
def weighted(draw, games):
    """One of `games`, with weights by secret, or by colour so that some symmetry is left."""
    game, rng = draw(games), draw(st.randoms(use_true_random=True))
    if spread := draw(st.sampled_from([*SPREADS.values(), None])):
        return game.with_weights([spread(rng) for _ in game.secrets])
    return game.with_weights(colours=[rng.choice([1, 1, 2, 5]) for _ in game.symbols])


def weights_of(game):
    """As the reference takes them."""
    return None if game.weights is None else dict(zip(secrets_of(game), game.weights.tolist(), strict=True))


def codes_of(game):
    """The game's codes, listed by the reference."""
    if spec_of(game).definition.words:
        return sorted(tuple(map(game.symbols.index, word)) for word in spec_of(game).definition.words)
    codes = reference.all_codes(game.pegs, game.colours, spec_of(game).definition.codes_repeat)
    return [code for code in codes if spec_of(game).definition.leading_zero or game.symbols[code[0]] != "0"]


def secrets_of(game):
    codes = codes_of(game)
    if spec_of(game).definition.guess_repeats:
        return [code for code in codes if len(set(code)) == game.pegs]
    return [codes[number] for number in game.secrets]


def text_of(game, code):
    return "".join(game.symbols[colour] for colour in code)


@st.composite
def problems(draw, game, most_secrets=None):
    """The same arguments twice: for the library, and for the reference."""
    codes, rng = codes_of(game), draw(st.randoms(use_true_random=True))
    secrets, scored = secrets_of(game), {"scoring": game.scoring}
    secret = rng.choice(secrets)
    played, opening = (rng.choices(codes, k=draw(st.sampled_from([0, 0, 1, 2]))) for _ in range(2))
    history = [(guess, reference.score(guess, secret, **scored)) for guess in played]
    pool, chosen = secrets, None
    if draw(st.booleans()) or len(reference.candidates(secrets, history, **scored)) > (
        most_secrets or len(codes)
    ):
        pool = sorted({secret, *rng.choices(secrets, k=rng.randint(0, (most_secrets or len(codes)) - 1))})
        chosen = [codes.index(code) for code in pool]
    consistent = draw(st.sampled_from([False, False, True]))
    # The reference knows no history, so it could not keep the hints of one.
    hard = {"hard": True} if game.scoring == "by-place" and not history and draw(st.booleans()) else {}
    ours = {
        **hard,
        "history": [(text_of(game, guess), feedback) for guess, feedback in history],
        "opening": [text_of(game, guess) for guess in opening],
        "secrets": chosen,
        "consistent": consistent,
    }
    return ours, {
        **hard,
        "secrets": reference.candidates(pool, history, **scored),
        **scored,
        "weights": weights_of(game),
        "opening": opening,
        "consistent": consistent,
    }


def as_reference(strategy):
    game = strategy.game
    branches = {feedback: as_reference(branch) for feedback, branch in strategy.branches.items()}
    return tuple(game.to_pegs(game.encode(strategy.opener)).tolist()), branches


def replayed(strategy, secrets):
    """The guesses of each secret, by the reference scorer."""
    tree = as_reference(strategy)
    return [reference.play(tree, secret, scoring=strategy.game.scoring) for secret in secrets]


def same_tree(one, other):
    return tree_of(one).tree.tolist() == tree_of(other).tree.tolist()


class Counting(ThreadPoolExecutor):
    """An executor that counts its tasks."""

    tasks = 0

    def submit(self, *arguments, **keywords):
        self.tasks += 1
        return super().submit(*arguments, **keywords)


def python(code, **options):
    """Run a program in a fresh process, and return its output."""
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def slow_but(quick, values):
    """Parameters, of which `make test` takes just those in `quick`."""
    return [value if value in quick else pytest.param(value, marks=pytest.mark.slow) for value in values]
