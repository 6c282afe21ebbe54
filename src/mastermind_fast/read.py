"""Reading what people type and save. docs/formats.md has all that each reader takes.

A path may be "-", for standard input. `columns` says what a file's header calls some columns, like
`{"word": "Wort"}`. A reader refuses a name that its file lacks, unless several files share one `Columns`.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np

from . import checks
from .errors import InvalidCodeError, MastermindError, quote
from .formats import inputs, logs, records, tables, typed
from .formats.files import Source
from .formats.trees import files as tree_files
from .game import Game, defined_game, spec_of
from .model.numbering import Codes
from .model.rules import OBJECTIVES, RULES
from .model.scorings import ALIASES, SCORINGS
from .model.scorings.scoring import FeedbackValue
from .strategy import Strategy, tree_of

__all__ = [
    "Columns",
    "choices",
    "code",
    "feedback",
    "games",
    "guess",
    "is_certificate",
    "replies",
    "secret",
    "secrets",
    "secrets_in_pieces",
    "share",
    "table",
    "turn",
    "turn_across",
    "weights",
    "words",
]

_COLUMNS = "word", "secret", "weight", "guess", "reply", "feedback", "black", "white", "game", "turn"


class Columns(records.Columns):
    """What some files, which are read one after another, call their columns. Each may lack some of them.

    Args:
        names: The name of any of word, secret, weight, guess, reply, feedback, black, white, game and turn.
            A game may be named by several columns, with commas between them.
        weights_from: The file of the weights, if it is read as a list of words or secrets too.

    >>> columns = mm.read.Columns({"word": "Wort"})
    >>> columns.check()
    Traceback (most recent call last):
    mastermind_fast.MastermindError: --column word: no file has a header with 'Wort' for that
    """

    def __init__(self, names: Mapping[str, str] | None = None, *, weights_from: Source | None = None) -> None:
        if not isinstance(names, Mapping | None):
            raise MastermindError(f'columns must be a mapping, like {{"word": "w"}}, not {quote(names)}')
        super().__init__({}, weights_from)
        for column, name in (names or {}).items():
            if column not in _COLUMNS or not (isinstance(name, str) and records.key_of(name)):
                raise MastermindError(f"write it like word=NAME, for one of {', '.join(_COLUMNS)}")
            if records.key_of(name) in map(records.key_of, self.given.values()):
                raise MastermindError(f"{quote(f'{column}={name}')} names a column for the second time")
            self.given[column] = name

    def check(self) -> None:
        """Refuse a name that no file had. Call it once all the files are read."""
        for column, name in self.given.items():
            if records.key_of(name) not in self.read:
                raise MastermindError(f"--column {column}: no file has a header with {quote(name)} for that")


Names: TypeAlias = Mapping[str, str] | Columns | None


@contextmanager
def _columns(names: Names) -> Iterator[Columns]:
    """A reader's `columns`. Plain names are for its file alone, which must have them all."""
    if isinstance(names, Columns):
        yield names
    else:
        yield (columns := Columns(names))
        columns.check()


def code(game: Game, text: str) -> str:
    """A code in any spelling, or as a spreadsheet saved it.

    Args:
        game: The game that it is a code of.
        text: What was typed.

    Returns:
        The code's own text.

    >>> mm.read.code(mm.Game(), "1 1 2 2"), mm.read.code(mm.Game(), "1122.0")
    ('1122', '1122')
    """
    spec = spec_of(game)
    return spec.codebook.text(inputs.read_code(spec, text))


def guess(game: Game, text: str, *, unlisted: bool = False) -> str:
    """A code that is to be played. The error for a word that the game lacks says how to allow more.

    Args:
        game: The game that it is a code of.
        text: What was typed.
        unlisted: Take any word of the right length, as a history does, unless it looks like feedback.

    Returns:
        The code's own text.

    >>> game = mm.Game.from_words(["cat", "dog"])
    >>> mm.read.guess(game, "CAT"), mm.read.guess(game, "Emu", unlisted=True)
    ('cat', 'emu')
    """
    spec = spec_of(game)
    if checks.flag(unlisted, "unlisted"):
        return typed.read_alone(spec, text)
    return spec.codebook.text(inputs.read_code(spec, text, guessed=True))


def secret(game: Game, text: str) -> str:
    """A code that is to be hidden. One that may only be guessed is refused.

    Args:
        game: The game that it is a secret of.
        text: What was typed.

    Returns:
        The code's own text.

    >>> mm.read.secret(mm.Game(), "1,2,3,4")
    '1234'
    """
    spec = spec_of(game)
    number = inputs.read_code(spec, text)
    if not spec.is_secret(spec.codebook.array([number]))[0]:
        raise InvalidCodeError(f"{quote(text)} may be guessed, but is no secret of the game")
    return spec.codebook.text(number)


def feedback(game: Game, text: str) -> FeedbackValue:
    """A feedback in any spelling, or in the words of a puzzle's clue.

    Args:
        game: The game whose scoring gave it.
        text: What was typed.

    Returns:
        One of `game.feedbacks`.

    >>> mm.read.feedback(mm.Game(), "1A2B")
    Feedback(black=1, white=2)
    """
    return game.feedbacks[spec_of(game).scoring.read_told(text)]


def turn(game: Game, text: str, guess: str | None = None) -> tuple[str, FeedbackValue]:
    """A guess and then its feedback.

    Args:
        game: The game that is played.
        text: What was typed.
        guess: The guess that was asked about. With it, the text may be a feedback alone.

    Returns:
        A pair for a history.

    >>> mm.read.turn(mm.Game(), "1122: 1 black, 1 white")
    ('1122', Feedback(black=1, white=1))
    """
    spec = spec_of(game)
    row = typed.read_row(spec, None if guess is None else spec.codebook.played(guess), text)
    return row.guess, game.feedbacks[row.feedback]


def turn_across(game: Game, text: str, guess: str | None = None) -> tuple[str, list[FeedbackValue]]:
    """A guess and then its feedback on one board or more.

    Args:
        game: The game that is played.
        text: What was typed.
        guess: The guess that was asked about. With it, the text may be feedback alone.

    Returns:
        The guess, and each feedback in order.

    >>> mm.read.turn_across(mm.Game(), "1122: 1b0w, 0b2w")
    ('1122', [Feedback(black=1, white=0), Feedback(black=0, white=2)])
    """
    spec = spec_of(game)
    rows = typed.read_rows(spec, None if guess is None else spec.codebook.played(guess), text)
    return rows[0].guess, [game.feedbacks[row.feedback] for row in rows]


def words(path: Source, length: int | None = None, *, columns: Names = None) -> list[str]:
    """A list of words: one a line, a column of CSV, or a JSON array.

    Args:
        path: The file.
        length: Leave out the words with another number of letters. Without it, they are refused.
        columns: The name of the column "word".

    Returns:
        The words in the file's order, for `Game.from_words`.

    >>> from pathlib import Path
    >>> _ = Path("words.csv").write_text("Nr,Wort\\n1,Hund\\n2,Katze\\n3,Maus\\n")
    >>> mm.read.words("words.csv", 4, columns={"word": "Wort"})
    ['Hund', 'Maus']
    """
    length = None if length is None else checks.integer(length, "the length of the words", 1)
    with _columns(columns) as names:
        return inputs.read_words(path, length, names)


def table(path: Source) -> Game:
    """A table of feedback in CSV: a header that names the secrets, and a row for each guess, its name first.

    Args:
        path: The file. Each secret must have a row too.

    Returns:
        The game, as from `Game.from_table`.

    >>> from pathlib import Path
    >>> _ = Path("table.csv").write_text("guess,ant,bee\\nant,,later\\nbee,earlier,win\\n")
    >>> mm.read.table("table.csv").score("ant", "bee")
    'later'
    """
    return defined_game(tables.read_table(path))


def secrets(game: Game | Strategy, path: Source, *, columns: Names = None) -> Codes:
    """A list of secrets: one a line, a column of CSV, or a JSON array.

    Args:
        game: The game, or the strategy, that they must be secrets of.
        path: The file.
        columns: The name of the column "secret".

    Returns:
        Their numbers in the file's order, for `with_secrets`, `guess_counts` or `secrets=`. On a board too
        large for numbers, their texts.

    >>> from pathlib import Path
    >>> _ = Path("secrets.txt").write_text("1112\\n1111\\n")
    >>> mm.read.secrets(mm.Game(), "secrets.txt").tolist()
    [1, 0]
    """
    return np.concatenate(list(secrets_in_pieces(game, path, columns=columns)))


def secrets_in_pieces(game: Game | Strategy, path: Source, *, columns: Names = None) -> Iterator[Codes]:
    """A list of secrets of any length, some thousands at a time.

    Args:
        game: The game, or the strategy, that they must be secrets of.
        path: The file.
        columns: The name of the column "secret".

    Returns:
        Arrays of numbers, which together are what `secrets` returns.

    >>> from pathlib import Path
    >>> _ = Path("secrets.txt").write_text("1112\\n1111\\n")
    >>> [piece.tolist() for piece in mm.read.secrets_in_pieces(mm.Game(), "secrets.txt")]
    [[1, 0]]
    """
    played = tree_of(game) if isinstance(game, Strategy) else None
    with _columns(columns) as names:
        spec = played.spec if played else spec_of(game)
        for codes in inputs.read_secrets(path, spec, names, played):
            yield codes if spec.codebook.is_numbered else np.array(spec.codebook.texts(codes))


def weights(game: Game, path: Source, *, columns: Names = None) -> dict[str, float]:
    """How likely each secret is: a code and a number on a line, CSV, or one JSON object.

    Args:
        game: The game that they are for.
        path: The file.
        columns: The names of the columns "word" or "secret", and "weight".

    Returns:
        A number for each text, for `with_weights`. A text that is there twice gets the sum.

    >>> from pathlib import Path
    >>> _ = Path("weights.txt").write_text("1111 3\\n1234 0.5\\n")
    >>> mm.read.weights(mm.Game(), "weights.txt")
    {'1111': 3.0, '1234': 0.5}
    """
    with _columns(columns) as names:
        names.weights_from = path
        return inputs.read_weights(path, spec_of(game), names)


def games(
    game: Game,
    path: Source,
    *,
    by: str | None = None,
    secret: str | None = None,
    guesses: Iterable[str] = (),
    columns: Names = None,
) -> list[logs.LoggedGame]:
    """A log of games, or a saved share text. A faulty turn spoils just its own game, if that has a name.

    Args:
        game: The game that was played.
        path: The file: a turn a line, or CSV or JSON with a column "game".
        by: A column that must be the same throughout each game, and gives its `group`.
        secret: The secret of all the games, so that guesses need no feedback.
        guesses: Those of a share text that has none.
        columns: The names of the columns "game", "guess", and "feedback" or "black" and "white".

    Returns:
        A `LoggedGame` for each game, in the order of their first rows.

    >>> from pathlib import Path
    >>> _ = Path("log.csv").write_text("game,guess,black,white,player\\n1,1122,1,0,Ann\\n")
    >>> [(one.name, one.history, one.columns) for one in mm.read.games(mm.Game(), "log.csv")]
    [('1', [('1122', Feedback(black=1, white=0))], [{'player': 'Ann'}])]
    """
    with _columns(columns) as names:
        return logs.read_games(path, spec_of(game), names, by, *_given_and_played(game, secret, guesses))


def replies(
    game: Game, path: Source, *, by: str | None = None, secret: str | None = None, columns: Names = None
) -> list[logs.LoggedGame]:
    """A log of a model's raw replies or chat messages, with each game's secret or each turn's feedback.

    Args:
        game, by, secret: As for `games`.
        path: The file, in CSV or JSON.
        columns: The names of the columns "game", "turn", "reply", "secret", and those of the feedback.

    Returns:
        A `LoggedGame` for each game, with the guess of each reply.

    >>> from pathlib import Path
    >>> _ = Path("replies.csv").write_text("secret,reply\\n1234,no idea\\n1234,I say 1234\\n")
    >>> mm.read.replies(mm.Game(), "replies.csv")[0].history
    [(None, None), ('1234', Feedback(black=4, white=0))]
    """
    with _columns(columns) as names:
        return logs.read_replied_games(path, spec_of(game), names, by, _given(game, secret))


def share(
    game: Game, text: str = "", guesses: Iterable[str] = (), *, secret: str | None = None
) -> logs.LoggedGame:
    """A game as its player has it: the guesses, and a share text, the secret or both.

    Args:
        game: The game that was played.
        text: What was pasted. It may hold the guesses too.
        guesses: Any further guesses, each alone or with its feedback.
        secret: The answer. If it is the last of `guesses`, it need not be listed.

    Returns:
        A `LoggedGame`.

    >>> game = mm.Game.from_words(["cat", "cot"], scoring="wordle")
    >>> mm.read.share(game, guesses=["cot", "cat"], secret="cat").history
    [('cot', 'G-G'), ('cat', 'GGG')]
    """
    lines = enumerate(_texts([text])[0].splitlines(), 1)
    found = records.Records("share text", Columns(), [], [], None, "".join(spec_of(game).definition.symbols))
    return logs.read_share(
        found.source, spec_of(game), found.from_lines(lines), *_given_and_played(game, secret, guesses)
    )


def _given_and_played(game: Game, text: str | None, guesses: Iterable[str]) -> tuple[str | None, list[str]]:
    """An unlisted secret may be a slip, unless it is typed again as the guess that won."""
    played, book = _texts(guesses), spec_of(game).codebook
    is_winner = book.listed and text is not None and played[-1:] == [text]
    if is_winner and (word := book.played(text)) not in book.listed:
        return word, played
    return _given(game, text), played


def _given(game: Game, text: str | None) -> str | None:
    return None if text is None else secret(game, *_texts([text]))


def _texts(given: Iterable[str]) -> list[str]:
    texts = checks.items(given, "a list of guesses")
    for stranger in (text for text in texts if not isinstance(text, str)):
        raise MastermindError(f"expected a text, not {quote(stranger)}")
    return texts


def is_certificate(path: Source) -> bool:
    """Whether a file is for `check_certificate`, and not for `load`.

    Args:
        path: The file. Only its first bytes are looked at, and standard input keeps them.

    Returns:
        False too for a file that cannot be read, since `load` says why.

    >>> mm.read.is_certificate("no such file")
    False
    """
    return tree_files.is_certificate(path)


def choices(argument: str) -> dict[str, str]:
    """The names that an argument takes.

    Args:
        argument: "rule" (of `solve`), "objective", "scoring" or "format" (of `Strategy.save`).

    Returns:
        For each name, what it stands for: itself, unless it is a second name.

    >>> mm.read.choices("objective"), mm.read.choices("scoring")["wordle"]
    ({'average': 'average', 'worst': 'worst', 'tail': 'tail'}, 'by-place')
    """
    names = {
        "rule": [*RULES],
        "objective": [*OBJECTIVES],
        "scoring": [*SCORINGS],
        "format": [*tree_files.FORMATS],
    }
    if argument not in list(names):
        raise MastermindError(f"argument must be one of {', '.join(names)}, not {quote(argument)}")
    aliases = {"rule": {"knuth": "minimax"}, "scoring": ALIASES}.get(argument, {})
    return {name: name for name in names[argument]} | aliases
