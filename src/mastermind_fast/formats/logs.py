"""Logs of one game or of many, whose turns are guesses or a model's raw replies."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, chain, islice
from typing import Any

from ..errors import InvalidFeedbackError, MastermindError, quote
from ..model.history import Row
from ..model.spec import GameSpec
from . import shares
from .chats import is_message, replies_in
from .files import Source, name_of
from .inputs import MAX_TURNS, accepts, read_code, read_turn
from .records import ERROR, HEAD, Columns, Record, Records, blaming, cells_of
from .replies import reader_of

_REPLY = "reply", "replies", "response", "completion", "messages", "guess"  # its column, the likeliest first
_MISSING = "", "NaN", "nan", "NA", "N/A", "n/a", "null"  # as programs write a cell with no value
_NO_HEADER = (
    "a log needs a column named reply, and a column named secret or the feedback: "
    "give other names with --column reply=NAME or --column secret=NAME"
)
_CHAT = re.compile(r"""\[\s*\{\s*["'](?:role|content)["']""")


@dataclass
class LoggedGame:
    name: str | None  # None in a log of one game
    group: str  # its cell in the column that the games are grouped by
    rows: list[Row] = field(default_factory=list)
    fault: MastermindError | None = None  # the first, if a line cannot be read
    is_shared: bool = False  # whether it was read as a player pastes it
    secret: int | None = None  # if a log of replies has it


def read_games(
    source: Source,
    spec: GameSpec,
    columns: Columns,
    by: str | None = None,
    secret: int | None = None,
    guesses: Sequence[str] = (),
    *,
    hard: bool = False,
) -> list[LoggedGame]:
    """A log's games, in the order of their first rows. Among several, a faulty turn spoils just its own.

    With a `secret`, they need no feedback. `guesses` go with a share text that has none.
    """
    label, symbols = "game" if by is None else by.strip().lower(), "".join(spec.definition.symbols)
    layouts = [("guess", *answer) for answer in spec.scoring.columns]
    if secret is not None:
        layouts.append(("guess",))

    def is_data(line: str) -> bool:
        return accepts(_read_line, spec, line) or (secret is not None and shares.is_part(spec, line))

    rest = iter(Records(source, columns, layouts, ["game", label], is_data, symbols, is_log=True))
    head = list(islice(rest, 1))
    if head and head[0][2] is None and by is None:
        head += islice(rest, HEAD)
        if secret is not None or any(shares.is_shared(spec, text) for _, text, _ in head):
            shares.check_one_board(spec, (text for _, text, _ in head))
            lines = ((number, text) for number, text, _ in chain(head, rest))
            rows = shares.read(source, spec, lines, secret, guesses, hard=hard)
            return [LoggedGame(None, "", rows, is_shared=True)]
    if guesses:
        raise MastermindError(f"{name_of(source)} is no share text, so no guesses may follow its name")
    rest = chain(head, rest)
    read = lru_cache(1 << 18)(lambda guess, told: _row(spec, secret, read_code(spec, guess, True), told))
    games: dict[str | None, LoggedGame] = {}
    for count, record in enumerate(rest, 1):
        _, text, cells = record
        if by is not None and not (cells and {"game", label} <= cells.keys()):
            raise MastermindError(f"{name_of(source)} needs the columns 'game' and {quote(by)} for --by")
        name, group = _name_and_group(source, record, label)
        game = games.get(name) or games.setdefault(name, LoggedGame(name, group))
        endless = count > MAX_TURNS and len(games) == 1  # and there may be nothing else to grade
        with _adding_to(game, group, label, source, record, name is None or endless):
            if endless or len(game.rows) == MAX_TURNS:
                raise MastermindError(f"a game has {MAX_TURNS:,} turns at most")
            game.rows.append(
                read(cells["guess"], _told(spec, cells)) if cells else _read_line(spec, text, rest)
            )
    if not games:
        raise MastermindError(f"{name_of(source)} has no turns: write a guess and its feedback on each line")
    return list(games.values())


def read_replied_games(
    source: Source, spec: GameSpec, columns: Columns, by: str | None, secret: int | None
) -> list[LoggedGame]:
    """The same for raw replies. An invalid move has the guess -1.

    With no column `game`, a list of replies is a game, and so are the rows of one secret, up to a win.
    """
    label, symbols = "game" if by is None else by.strip().lower(), "".join(spec.definition.symbols)
    proofs = [("secret",), *spec.scoring.columns, *([()] if secret is not None else [])]
    layouts = [(reply, *proof) for reply in _REPLY for proof in proofs]
    extras = ["game", label, "secret", "turn", *chain(*spec.scoring.columns)]
    log = Records(source, columns, layouts, extras, lambda _: False, symbols, is_log=True, verbatim=_REPLY)
    find, row = lru_cache(1 << 10)(reader_of(spec).find), lru_cache(1 << 18)(partial(_row, spec))
    read_secret = lru_cache(1 << 16)(partial(_read_secret, spec, secret))
    games: list[LoggedGame] = []
    under_way: dict[tuple[str, str], tuple[LoggedGame, int]] = {}  # each with its last turn
    names, seen = Counter[str](), set[str]()
    for record in log:
        (number, text, cells), (name, group) = record, _name_and_group(source, record, label)
        with blaming(source, number, text):
            if cells is None:
                raise MastermindError(_NO_HEADER)
            if label != "game" and label not in cells:
                raise MastermindError(f"there is no column {quote(label)} for --by")
            seen.update(cells)
            replies, is_list = _read_replies(cells)
            turn = int(digits[0]) if (digits := re.search(r"\d{1,9}", cells.get("turn", ""))) else -1
            is_whole = name is None and is_list and (turn < 0 or len(replies) != 1)
            key = name or (f"line {number}" if is_whole else cells.get("secret", "")), "" if name else group
            game, last = under_way.pop(key, (None, -1))
            if _starts_again(turn, last, is_named=name is not None):
                game = None
        if game is None:
            names[key[0]] += 1
            title = key[0] if names[key[0]] == 1 else f"{key[0]} ({names[key[0]]})".strip()
            games.append(game := LoggedGame(title, group, secret=secret))
        with _adding_to(game, group, label, source, record):
            if (stated := read_secret(cells.get("secret", ""))) is not None:
                if game.rows and game.secret != stated:
                    raise MastermindError("'secret' is not the same as in this game's first row")
                game.secret = stated
            told = _told(spec, cells) if len(replies) == 1 else ()
            game.rows += [row(game.secret, find(reply), told) for reply in replies]
        if name or not (is_whole or (game.rows and game.rows[-1].feedback == spec.scoring.win)):
            under_way[key] = game, turn
    if not any(game.rows or game.fault for game in games):
        raise MastermindError(f"{name_of(source)} has no replies")
    if not any(map(seen.issuperset, proofs)):  # each object of JSON has fields of its own
        raise MastermindError(f"{name_of(source)}: {_NO_HEADER}")
    return games


def _starts_again(turn: int, last: int, *, is_named: bool) -> bool:
    """-1 is no turn. In a game that is named, a turn that is repeated is a second try."""
    goes_back = 0 <= turn < last or (0 <= turn == last and not is_named)
    if goes_back and turn > 1:
        raise MastermindError(
            f"turn {turn} follows turn {last}: sort the rows, or name games in a column game"
        )
    return goes_back


def _name_and_group(source: Source, record: Record, label: str) -> tuple[str | None, str]:
    number, text, cells = record
    name, group = (
        unicodedata.normalize("NFKC", str((cells or {}).get(column, ""))) for column in ("game", label)
    )
    if not cells or "game" not in cells:
        return None, group
    if name in _MISSING or ERROR.match(name):  # no one can tell whose turn it is
        with blaming(source, number, text):
            raise MastermindError(f"the cell in the column 'game' is {quote(name)}, which is no name")
    return name, group


@contextmanager
def _adding_to(
    game: LoggedGame, group: str, label: str, source: Source, record: Record, is_fatal: bool = False
) -> Iterator[None]:
    """A fault in a row spoils just its own game."""
    try:
        with blaming(source, *record[:2]):
            yield
            if group != game.group:
                raise MastermindError(f"{quote(label)} was {quote(game.group)} in this game's first row")
    except MastermindError as fault:
        if is_fatal:
            raise
        game.fault = game.fault or fault.with_traceback(None)


def _read_replies(cells: dict[str, Any]) -> tuple[list[str], bool]:
    """A row's replies, and whether it lists them. JSON's null is a reply that says nothing."""
    column = next(column for column in _REPLY if column in cells)
    value = cells[column]
    if isinstance(value, str) and (_CHAT.match(value) or (column == "replies" and value[:2] in ('["', "['"))):
        try:
            value = json.loads(value, strict=False)
        except (ValueError, RecursionError):
            raise MastermindError("this cell holds a list that is no JSON: save the log as JSON") from None
    items = value if (is_list := isinstance(value, list)) else [value]
    if any(map(is_message, items)) or not items:
        return replies_in(items), is_list
    if (is_list and column != "replies") or not all(isinstance(item, str | None) for item in items):
        raise MastermindError(
            f"a reply is text or chat messages, and a list of texts is named replies: not {quote(value)}"
        )
    return [item or "" for item in items], is_list


def _read_secret(spec: GameSpec, given: int | None, text: str) -> int | None:
    if not text:
        return None
    if not spec.is_secret(spec.codebook.array([secret := read_code(spec, text)]))[0]:
        raise MastermindError(f"{spec.codebook.text(secret)} is none of this game's secrets")
    if given not in (None, secret):
        raise MastermindError(f"its secret is {quote(text)}, and not that of --secret")
    return secret


def _told(spec: GameSpec, cells: dict[str, Any]) -> tuple[str, ...]:
    """The cells that hold a row's feedback."""
    layout = next((layout for layout in spec.scoring.columns if set(layout) <= cells.keys()), ())
    return tuple(cells[c] if c == "feedback" else re.sub(r"[.,]0+$", "", cells[c]) for c in layout)


def _row(spec: GameSpec, secret: int | None, guess: int, told: tuple[str, ...]) -> Row:
    row = Row(guess, shares.UNTOLD)
    if guess >= 0 and any(told):
        if told[1:] and not all(map(str.isdecimal, told)):
            raise InvalidFeedbackError(f"expected two whole numbers of pegs, not {quote(list(told))}")
        row = Row(guess, spec.scoring.read_told(" ".join(told)))
    elif guess >= 0 and secret is None:
        raise InvalidFeedbackError("this guess needs its feedback, or the game's secret")
    return row if guess < 0 or secret is None else shares.told_by(spec, secret, row)


def _read_line(spec: GameSpec, line: str, following: Iterable[Record] = ()) -> Row:
    """A clue's sentence may go on in the following lines, as `puzzle` wraps it."""
    if accepts(read_turn, spec, line):
        return read_turn(spec, line)
    if not accepts(read_turn, spec, joined := " ".join(cells := cells_of(line))):
        for text in accumulate((more for _, more, _ in islice(following, 4)), "{} {}".format, initial=line):
            if re.search(" (is|are) ", text) and accepts(read_turn, spec, text):
                return read_turn(spec, text)
        if cells[1:] and not (re.search(r"\d", line) or accepts(spec.scoring.read, cells[-1])):
            raise MastermindError("no turn, and a header needs guess and feedback, or --column guess=NAME")
    return read_turn(spec, joined)
