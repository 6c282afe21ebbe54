"""How a game is shown to people, in a terminal and on a page alike."""

import itertools
import unicodedata
from collections.abc import Sequence

from ..errors import plural
from ..exports import public
from ..model.alphabet import fold, letters
from ..model.scorings import DEFAULT_SCORING
from ..model.scorings.scoring import FeedbackValue
from ..model.spec import GameSpec
from .prompts import noun_of

PALETTE = (  # for symbols that name no colour, like digits
    *("red", "green", "blue", "yellow", "magenta", "cyan"),
    *("orange", "white", "purple", "brown", "pink", "black"),
)
COLOURS = (
    *PALETTE,
    *("grey", "silver", "gold", "beige", "violet", "indigo"),
    *("navy", "teal", "turquoise", "lime", "olive", "maroon"),
)
NEUTRAL = "neutral"
_OTHER_NAMES = {
    **{"gray": "grey", "aqua": "cyan", "fuchsia": "magenta"},
    **{"k": "black", "blk": "black", "blu": "blue", "grn": "green", "yel": "yellow", "wht": "white"},
}


@public
class Notation:
    """How the codes and the feedback of a game are shown to people. It comes from `Game.notation`.

    >>> notation = mm.Game().notation
    >>> notation.title, notation.short((1, 2)), notation.spoken((1, 2))
    ('4 pegs, 6 colours', '1b2w', '1 black, 2 white')
    """

    def __init__(self, game: object, spec: GameSpec) -> None:
        self._game, self._spec, self._scoring = game, spec, spec.scoring

    def __reduce__(self) -> tuple[object, ...]:
        return getattr, (self._game, "notation")

    @property
    def title(self) -> str:
        """The game in a few words."""
        return title(self._spec)

    @property
    def short_title(self) -> str:
        """The title without the number of secrets, for a line that counts them itself."""
        return title(self._spec, with_secrets=False)

    @property
    def meaning(self) -> str:
        """What a feedback tells, in words that follow "The answer"."""
        return self._scoring.meaning

    @property
    def how_to_write(self) -> str:
        """The spellings of a feedback, in words that follow "give"."""
        return self._scoring.how_to_write

    @property
    def marks(self) -> dict[str, str]:
        """What each mark means, if a feedback has one for each peg."""
        return dict(self._scoring.marks)

    @property
    def colours(self) -> dict[str, str]:
        """For each symbol, or each name of a table, the name of a colour to draw it in."""
        if table := self._spec.definition.table:
            return dict.fromkeys(table.names, NEUTRAL)
        symbols = self._spec.definition.symbols
        return dict(zip(symbols, colours_of(symbols), strict=True))

    @property
    def symbols(self) -> str:
        """The symbols as a player is told them. It is empty for words or a table, where that is no help."""
        return "" if self._spec.definition.listed else str(self._spec.codebook.alphabet)

    @property
    def example(self) -> str:
        """The lowest code, to show how one is written."""
        return self._spec.codebook.text(0)

    @property
    def clue_rules(self) -> str:
        """The sentences that a reader of a puzzle needs, to understand each `clue`."""
        definition, noun = self._spec.definition, noun_of(self._spec)
        repeats = [f"{noun.title()}s may repeat."] * (definition.repeats and not definition.table)
        return " ".join([*repeats, *self._scoring.clue_rules(noun, definition.codes_repeat)])

    def pegs(self, code: str) -> list[str]:
        """The text of each peg of a code. A table's name is shown whole."""
        book = self._spec.codebook
        text = book.played(code)
        if self._spec.definition.table:
            return [text]
        return text.split() if book.alphabet.joiner else letters(text)

    def short(self, feedback: FeedbackValue) -> str:
        """A feedback as it is typed."""
        return self._scoring.short(self._scoring.read(feedback))

    def spoken(self, feedback: FeedbackValue) -> str:
        """A feedback as it is said."""
        return self._scoring.spoken(self._scoring.read(feedback))

    def in_full(self, feedback: FeedbackValue) -> str:
        """A feedback as a host gives it."""
        return self._scoring.in_full(self._scoring.read(feedback))

    def clue(self, feedback: FeedbackValue) -> str:
        """A feedback as a puzzle words it."""
        return self._scoring.clue(self._scoring.read(feedback), noun_of(self._spec))

    def __repr__(self) -> str:
        return f"<Notation of {self._spec!r}>"


def title(spec: GameSpec, with_secrets: bool = True, with_scoring: bool = True) -> str:
    """A game in a few words."""
    definition = spec.definition
    with_scoring &= not definition.table
    facts = [
        _board(spec),
        "guesses may repeat" if definition.guess_repeats else "",
        plural(spec.secret_count, "possible secret") if definition.secrets and with_secrets else "",
        "" if definition.accents else "accents ignored",
        "weighted" if definition.weights else "",
        f"scoring {definition.scoring}" if with_scoring and definition.scoring != DEFAULT_SCORING else "",
    ]
    return ", ".join(filter(None, facts))


def _board(spec: GameSpec) -> str:
    if spec.definition.table:
        return f"{plural(len(spec), 'name')} from a table"
    if spec.definition.words:
        return f"{plural(len(spec), 'word')} of {plural(spec.pegs, 'letter')}"
    zero = "" if spec.definition.leading_zero else ", no leading zero"
    if spec.scoring.bulls:
        return f"Bulls and Cows, {spec.pegs} of {plural(spec.colours, 'digit')}{zero}"
    repeats = "" if spec.definition.repeats else ", no repeats"
    return f"{plural(spec.pegs, 'peg')}, {plural(spec.colours, 'colour')}{repeats}{zero}"


def colours_of(symbols: Sequence[str]) -> list[str]:
    """For each symbol, the colour that it names or is the initial of, or else the next one that is free.

    A word that names none is NEUTRAL, since it may be a colour in another language.
    """
    named = {symbol: colour for symbol in symbols if (colour := _named_by(fold(symbol)))}
    for symbol in symbols:
        fits = [name for name in PALETTE if name[0] == fold(symbol) and name not in named.values()]
        if fits:
            named[symbol] = fits[0]
    free = itertools.chain([name for name in PALETTE if name not in named.values()], itertools.cycle(PALETTE))
    return [named.get(symbol) or next(free) for symbol in symbols]


def _named_by(symbol: str) -> str | None:
    if (name := _OTHER_NAMES.get(symbol, symbol)) in COLOURS:
        return name
    if len(letters(symbol)) > 1:
        return None if symbol.isdigit() else NEUTRAL
    # Emoji are wide. In the names of narrow signs, BLACK and WHITE only mean filled and hollow.
    words = unicodedata.name(symbol[0], "").lower().split()
    is_wide = unicodedata.east_asian_width(symbol[0]) == "W"
    return next((word for word in words if word in COLOURS), None) if is_wide else None
