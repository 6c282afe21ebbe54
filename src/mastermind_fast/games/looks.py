"""How a game is shown to people, in a terminal and on a page alike."""

import itertools
from collections.abc import Sequence

from ..errors import plural
from .scorings import DEFAULT_SCORING
from .spec import GameSpec

COLOURS = (
    *("red", "green", "blue", "yellow", "magenta", "cyan"),
    *("orange", "white", "purple", "brown", "pink", "black"),
)
_OTHER_NAMES = {"k": "black", "violet": "purple"}


def title(spec: GameSpec, with_secrets: bool = True) -> str:
    """A game in a few words."""
    definition = spec.definition
    facts = [
        _board(spec),
        "guesses may repeat" * definition.guess_repeats,
        plural(spec.secret_count, "possible secret") if definition.secrets and with_secrets else "",
        f"scoring {definition.scoring}" * (definition.scoring != DEFAULT_SCORING),
    ]
    return ", ".join(filter(None, facts))


def _board(spec: GameSpec) -> str:
    if spec.definition.words:
        return f"{plural(len(spec), 'word')} of {plural(spec.pegs, 'letter')}"
    zero = "" if spec.definition.leading_zero else ", no leading zero"
    if spec.scoring.bulls:
        return f"Bulls and Cows, {spec.pegs} of {plural(spec.colours, 'digit')}{zero}"
    repeats = "" if spec.definition.repeats else ", no repeats"
    return f"{plural(spec.pegs, 'peg')}, {plural(spec.colours, 'colour')}{repeats}{zero}"


def colours_of(symbols: Sequence[str]) -> list[str]:
    """For each symbol, the colour that it names, as "red" or R does, or else the next one that is free."""
    named: dict[str, str] = {}
    for symbol in sorted(symbols, key=len, reverse=True):
        start = _OTHER_NAMES.get(symbol.lower(), symbol.lower())
        if fits := [name for name in COLOURS if name.startswith(start) and name not in named.values()]:
            named[symbol] = fits[0]
    free = itertools.chain([name for name in COLOURS if name not in named.values()], itertools.cycle(COLOURS))
    return [named.get(symbol) or next(free) for symbol in symbols]
