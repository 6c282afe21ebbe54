"""Logs of one game or of many, whose turns are guesses or a model's raw replies."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, chain, islice
from typing import Any, TypeAlias

from ..errors import InvalidFeedbackError, MastermindError, quote
from ..exports import public
from ..model.spec import GameSpec
from . import shares
from .files import Source, name_of
from .inputs import MAX_TURNS, Told, accepts, read_code, read_played, read_turn
from .records import ERROR, HEAD, MISSING, OTHERS, Columns, Record, Records, blamed, blaming, cells_of
from .replies import is_message, reader_of, replies_in

Pair: TypeAlias = tuple[Any, Any]  # a guess and its feedback, or None twice

_REPLY = "reply", "replies", "response", "completion", "messages", "guess"  # its column, the likeliest first
_NO_HEADER = (
    "a log needs a column named reply, and a column named secret or the feedback: "
    "give other names with --column reply=NAME or --column secret=NAME"
)
_CHAT = re.compile(r"""\[\s*\{\s*["'](?:role|content)["']""")


@public
@dataclass
class LoggedGame:
    """A game, as a log or a share text has it.

    Attributes:
        name: None in a log of one game, and in a share text.
        history: Its (guess, feedback) pairs. A reply that names no guess is (None, None).
        fault: The first error in its rows. Its history then lacks the faulty turns.
        columns: For each turn, the log's other cells by their column, but for lists and long texts.
        group: Its cell in the column `by`, or else in the column "game".
        secret: The text of its secret, if that is known.
        hard: Whether its share text has the * of hard mode.
        is_shared: Whether it was read as a player pastes it, and not as a log.
    """

    name: str | None
    history: list[Pair] = field(default_factory=list)
    fault: MastermindError | None = None
    columns: list[dict[str, Any]] = field(default_factory=list, repr=False)
    group: str = field(default="", repr=False)
    secret: str | None = None
    hard: bool = False
    is_shared: bool = field(default=False, repr=False)


def read_share(
    source: Source, spec: GameSpec, records: Iterator[Record], secret: str | None, guesses: Sequence[str]
) -> LoggedGame:
    head = list(islice(records, 1 + HEAD))
    shares.check_one_board(spec, (text for _, text, _ in head))
    lines = ((number, text) for number, text, _ in chain(head, records))
    rows, hard = shares.read(source, spec, lines, secret, guesses)
    return LoggedGame(None, _pairs(spec, rows), None, [{} for _ in rows], "", secret, hard, True)


def read_games(
    source: Source,
    spec: GameSpec,
    columns: Columns,
    by: str | None = None,
    secret: str | None = None,
    guesses: Sequence[str] = (),
) -> list[LoggedGame]:
    """With a `secret`, turns need no feedback. `guesses` go with a share text that has none."""
    label, symbols = _label(by), spec.characters
    layouts = [("guess", *answer) for answer in (*spec.scoring.columns, *([()] if secret else []))]

    def is_data(line: str) -> bool:
        return accepts(_read_line, spec, line) or (secret is not None and shares.is_part(spec, line))

    rest = iter(Records(source, columns, layouts, ["game", label], is_data, symbols, is_log=True))
    head = list(islice(rest, 1))
    if head and head[0][2] is None and by is None:
        head += islice(rest, HEAD)
        if secret is not None or any(shares.is_shared(spec, text) for _, text, _ in head):
            return [read_share(source, spec, chain(head, rest), secret, guesses)]
    if guesses:
        raise MastermindError(f"{name_of(source)} is no share text, so no guesses may follow its name")
    rest, games, count = chain(head, rest), dict[str | None, LoggedGame](), 0
    code, pair = lru_cache(1 << 16)(partial(read_played, spec)), _pair_reader(spec)
    too_long = f"a game has {MAX_TURNS:,} turns at most"

    def turns(game: LoggedGame, text: str, cells: dict[str, Any] | None) -> Iterator[Pair]:
        if len(game.history) == MAX_TURNS:
            raise MastermindError(too_long)
        if cells:
            yield pair(secret, code(cells["guess"]), _told(spec, cells))
        else:
            yield from _pairs(spec, [_read_line(spec, text, rest)])

    def place(record: Record, name: str | None, group: str) -> tuple[LoggedGame, Iterator[Pair]]:
        nonlocal count
        number, text, cells = record
        if by is not None and not (cells and {"game", label} <= cells.keys()):
            raise MastermindError(f"{name_of(source)} needs the columns 'game' and {quote(by)} for --by")
        game = games.get(name) or games.setdefault(name, LoggedGame(name, group=group, secret=secret))
        if (count := count + 1) > MAX_TURNS and len(games) == 1:  # and there may be nothing else to grade
            raise blamed(MastermindError(too_long), source, number, text)
        return game, turns(game, text, cells)

    if not (found := _gather(source, rest, label, place)):
        raise MastermindError(f"{name_of(source)} has no turns: write a guess and its feedback on each line")
    return found


def read_replied_games(
    source: Source, spec: GameSpec, columns: Columns, by: str | None, secret: str | None
) -> list[LoggedGame]:
    """With no column `game`, a list of replies is a game, and so are the rows of one secret, up to a win."""
    label, symbols = _label(by), spec.characters
    proofs = [("secret",), *spec.scoring.columns, *([()] if secret is not None else [])]
    layouts = [(reply, *proof) for reply in _REPLY for proof in proofs]
    extras = ["game", label, "secret", "turn", *chain(*spec.scoring.columns)]
    log = Records(source, columns, layouts, extras, lambda _: False, symbols, is_log=True, verbatim=_REPLY)
    reader, pair = reader_of(spec), _pair_reader(spec)

    def find(reply: str) -> str | None:
        return None if (code := reader.find(reply)) < 0 else spec.codebook.text(code)

    find_short, find_long = lru_cache(1 << 16)(find), lru_cache(1 << 10)(find)
    read_secret = lru_cache(1 << 16)(partial(_read_secret, spec, secret))
    under_way: dict[tuple[str, str], tuple[LoggedGame, int]] = {}  # each with its last turn
    names, seen, win = Counter[str](), set[str](), spec.scoring.feedbacks[spec.scoring.win]

    def turns(game: LoggedGame, replies: list[str], cells: dict[str, Any]) -> Iterator[Pair]:
        if (stated := read_secret(cells.get("secret", ""))) is not None:
            if game.history and game.secret != stated:
                raise MastermindError("'secret' is not the same as in this game's first row")
            game.secret = stated
        told = _told(spec, cells) if len(replies) == 1 else ()
        for reply in replies:
            yield pair(game.secret, find_short(reply) if len(reply) < 100 else find_long(reply), told)

    def place(record: Record, name: str | None, group: str) -> tuple[LoggedGame, Iterator[Pair]]:
        number, text, cells = record
        with blaming(source, number, text):
            if cells is None:
                raise MastermindError(_NO_HEADER)
            if label != "game" and label not in cells:
                raise MastermindError(f"there is no column {quote(label)} for --by")
            seen.update(cells)
            try:
                replies, is_list = _read_replies(cells)
            except MastermindError as fault:
                if name is None and ("turn" in cells or not cells.keys() & {"messages", "replies"}):
                    raise  # no one can tell which game it spoils
                key, spoilt = (name or f"line {number}", ""), blamed(fault, source, number, text)
                one, _ = under_way.setdefault(key, (LoggedGame(key[0], group=group, secret=secret), -1))
                one.fault = one.fault or spoilt
                return one, iter(())
            turn = int(digits[0]) if (digits := re.search(r"\d{1,9}", cells.get("turn", ""))) else -1
            is_whole = name is None and is_list and (turn < 0 or len(replies) != 1)
            key = name or (f"line {number}" if is_whole else cells.get("secret", "")), "" if name else group
            game, last = under_way.pop(key, (None, -1))
            is_won = not name and game and game.history and game.history[-1][1] == win
            if not game or is_won or _starts_again(turn, last, is_named=name is not None):
                names[key[0]] += 1
                title = key[0] if names[key[0]] == 1 else f"{key[0]} ({names[key[0]]})".strip()
                game = LoggedGame(title, group=group, secret=secret)
        if not is_whole:
            under_way[key] = game, turn
        return game, turns(game, replies, cells)

    games = _gather(source, log, label, place)
    if not any(game.history or game.fault for game in games):
        raise MastermindError(f"{name_of(source)} has no replies")
    if not any(map(seen.issuperset, proofs)):  # each object of JSON has fields of its own
        raise MastermindError(f"{name_of(source)}: {_NO_HEADER}")
    return games


def _label(by: object) -> str:
    if not isinstance(by, str | None):
        raise MastermindError(f"by must be the name of a column, not {quote(by)}")
    return "game" if by is None else by.strip().lower()


def _gather(
    source: Source,
    records: Iterable[Record],
    label: str,
    place: Callable[[Record, str | None, str], tuple[LoggedGame, Iterator[Pair]]],
) -> list[LoggedGame]:
    """The games in the order of their first rows. `place` gives a row's game, and its turns still unread.

    A fault in those spoils just their own game, if that has a name.
    """
    games: dict[int, LoggedGame] = {}
    for record in records:
        number, text, cells = record[0], record[1], record[2] or {}
        name, group = (unicodedata.normalize("NFKC", str(cells.get(key, ""))) for key in ("game", label))
        if "game" in cells and (name in MISSING or ERROR.match(name)):  # no one can tell whose turn it is
            nameless = MastermindError(f"the cell in the column 'game' is {quote(name)}, which is no name")
            raise blamed(nameless, source, number, text)
        game, unread = place(record, name or None, group)
        games[id(game)] = game
        try:
            game.history += (turns := list(unread))
            others = cells.get(OTHERS, {}) | ({} if label == "game" else {label: group})
            others |= {"turn": cells["turn"]} if "turn" in cells else {}
            game.columns += [others] * len(turns)
            if group != game.group:
                raise MastermindError(f"{quote(label)} was {quote(game.group)} in this game's first row")
        except MastermindError as fault:
            game.fault = game.fault or blamed(fault, source, number, text)
            if game.name is None:
                raise game.fault from None
    return list(games.values())


def _starts_again(turn: int, last: int, *, is_named: bool) -> bool:
    """-1 is no turn. In a game that is named, a turn that is repeated is a second try."""
    goes_back = 0 <= turn < last or (0 <= turn == last and not is_named)
    if goes_back and turn > 1:
        raise MastermindError(
            f"turn {turn} follows turn {last}: sort the rows, or name games in a column game"
        )
    return goes_back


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


def _read_secret(spec: GameSpec, given: str | None, text: str) -> str | None:
    if not text:
        return None
    secret = spec.codebook.text(code := read_code(spec, text))
    if not spec.is_secret(spec.codebook.array([code]))[0]:
        raise MastermindError(f"{secret} is none of this game's secrets")
    if given not in (None, secret):
        raise MastermindError(f"its secret is {quote(text)}, and not that of --secret")
    return secret


def _told(spec: GameSpec, cells: dict[str, Any]) -> tuple[str, ...]:
    """The cells that hold a row's feedback."""
    layout = next((layout for layout in spec.scoring.columns if set(layout) <= cells.keys()), ())
    return tuple(cells[c] if c == "feedback" else re.sub(r"[.,]0+$", "", cells[c]) for c in layout)


def _pairs(spec: GameSpec, rows: Iterable[Told]) -> list[Pair]:
    return [(guess, spec.scoring.feedbacks[feedback]) for guess, feedback in rows]


def _pair_reader(spec: GameSpec) -> Callable[[str | None, str | None, tuple[str, ...]], Pair]:
    """From a secret, a guess, and the cells of its feedback. Logs repeat, so it remembers."""
    number_of = lru_cache(1 << 16)(spec.codebook.number)

    @lru_cache(1 << 18)
    def pair(secret: str | None, guess: str | None, told: tuple[str, ...]) -> Pair:
        if guess is None:
            return None, None
        if told[1:] and any(told) and not all(map(str.isdecimal, told)):
            raise InvalidFeedbackError(f"expected two whole numbers of pegs, not {quote(list(told))}")
        if secret is None and not any(told):
            raise InvalidFeedbackError("this guess needs its feedback, or the game's secret")
        row = Told(guess, spec.scoring.read_told(" ".join(told)) if any(told) else shares.UNTOLD)
        row = shares.told_by(spec, secret, row, number_of) if secret else row
        return guess, spec.scoring.feedbacks[row.feedback]

    return pair


def _read_line(spec: GameSpec, line: str, following: Iterable[Record] = ()) -> Told:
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
