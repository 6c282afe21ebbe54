"""Finding a model's replies among chat messages, and the guess in their free text.

Every pattern here does bounded work at each place in the text, and only short pieces of it are normalised,
since that can take quadratic time. No repeat is possessive, as Python matches those wrongly before 3.11.5.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import product

from ..errors import InvalidCodeError, InvalidFeedbackError, MastermindError, quote
from ..model.alphabet import fold, letters
from ..model.spec import GameSpec

_THINKING = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_WHICH = "(?:(?:my|the|next|new|first|final|best)[ _]?){0,3}"
_MARK = re.compile(
    r"<(?P<tag>guess|answer)>(?! and </)"  # the prompt says "between <guess> and </guess>"
    r"|(?P<box>\\boxed ?\{)"
    rf"""|(?:^|[{{,])[ \t]{{0,40}}["']{_WHICH}(?:guess|word|answer|code)["']\s{{0,8}}:\s{{0,8}}""",
    re.IGNORECASE | re.MULTILINE,
)
_JSON_VALUE = re.compile(r""""[^"]*"|'[^']*'|\[[^\]]*\]|[^,}\n]*""")
_LABEL = re.compile(
    r"(?:\b(?P<unmeant>previous|last|prior|earlier|your|(?:if|whether|suppose) (?:my|the)) )?"
    r"(?<![a-z])(?:guess|answer)(?P<numbered> #?\d\d?)?[*_]{0,2}"
    r"(?:(?: is| will be)?[*_]{0,2} ?[:=\N{FULLWIDTH COLON}]|(?P<verb> is | will be ))"
    rf"|^(?:#{{1,6}} {_WHICH}guess$|\*\*{_WHICH}guess\*\*|{_WHICH}(?-i:GUESS))"
    r"(?!\w| ?[:=]| is\b| will be\b| #?\d\d?:)",
    re.IGNORECASE | re.MULTILINE,
)
_RECALLED = re.compile(  # after a code that was played earlier: what came of it
    r"[*_`\"',:) ]{0,6}(?:(?:resulted|gave|yielded|didn't|was not)\b"
    r"|(?:\N{RIGHTWARDS ARROW}|->|\n {0,4}[-*] [*_]{0,2}Result:[*_]{0,2}) \d\d? (?:bull|cow|black|white))"
)
_LINE_OPENING = re.compile(rf"[\W\d_]*{_WHICH}", re.IGNORECASE)
_CLAUSE_END = re.compile(r" *(?:[^\w '-]|- |$|(?:because|since)\b)")
_QUOTES = set("*_`$\"'\u2018\u2019\u201c\u201d\u201e\xab\xbb\u300c\u300d")  # and the marks of emphasis
_LATEX = re.compile(r"\\(?:text(?:bf|tt|it)?|math(?:bf|rm|tt))\b|\\[,;: ]|\\quad")
_DRESSING = "*_`$\"'{}[]()<>.!\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"
_BETWEEN_PEGS = re.compile(r"""["']?(?: ?[,;-] ?| {1,2})["']?""")
_AND = (" and ", ", and ")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts whose words may touch a code


class ReplyReader:
    """Outside the thinking, the last of the first kind that is there counts:

    1. a *mark*: a tag, a box or a field of JSON;
    2. square brackets, or what follows a *label* like "Guess:", and first those that open a line;
    3. a last line that holds only a code;
    4. a code that ends the reply, and stands out;
    5. where codes are no words, the only code.

    If that is no code of the game, the reply has no guess: a wrong guess is worse than none.
    """

    def __init__(self, spec: GameSpec) -> None:
        self._spec, self._alphabet = spec, spec.codebook.alphabet
        symbols = self._alphabet.symbols
        taken = "".join(sorted(set("".join(symbols))))
        self._symbols = {*symbols, *map(fold, symbols)}
        self._has_words = bool(spec.definition.words) and any(map(str.isalpha, taken))
        self._is_like_prose = self._has_words or (not self._alphabet.joiner and taken.isalpha())
        self._longest_token = 4 * spec.pegs * max(map(len, symbols))  # with room for accents
        self._longest_guess = 200 + 4 * self._longest_token
        self._dressing = {ord(mark): " " for mark in _DRESSING if mark not in taken}
        part = rf"(?:[^\W_{_UNSPACED}]|[{re.escape(taken)}\u0300-\u036f\ufe0f])"
        self._token = re.compile(rf"{part}+(?:(?:(?<=[a-z])['\u2019](?=[a-z])|(?<=\d)\.(?=\d)){part}+)*")
        self._brackets = re.compile(rf"\[([^\[\]]{{1,{self._longest_guess}}})\]")

    def read(self, reply: object) -> int:
        """The guess's number, or an InvalidCodeError that tells the player what is wrong."""
        text = _outside_thinking(reply)
        if (guess := self._guess(text)) < 0:
            has_code = any(self._is_row(run) for _, _, run in self._runs(text))
            raise InvalidCodeError("the reply names no guess" if has_code else "the reply holds no code")
        return guess

    def find(self, reply: object) -> int:
        """The guess's number, or -1."""
        with suppress(InvalidCodeError):
            return self._guess(_outside_thinking(reply))
        return -1

    def _guess(self, text: str) -> int:
        found = self._marked(text)
        if found is None:
            found = self._labelled(text) or self._ending(text) or self._only_code(text)
        if found and len(found) > self._longest_guess:
            raise InvalidCodeError("the guess is far too long")
        return -1 if found is None else self._spec.codebook.number(found)

    def _marked(self, text: str) -> str | None:
        """A tag that is never closed may be a mention of it, or cut off where the model was stopped."""
        marks = list(_MARK.finditer(text))
        ends = [*(mark.start() for mark in marks), len(text)][1:]
        for mark, end in zip(reversed(marks), reversed(ends), strict=True):
            rest = text[mark.end() : end]
            if mark["box"]:
                return self._undressed(rest[: _closing_brace(rest[: self._longest_guess + 1])])
            if not mark["tag"]:
                return self._undressed(_JSON_VALUE.findall(rest[: self._longest_guess + 1])[0])
            if closing := re.search(f"</{mark['tag']}>", rest, re.IGNORECASE):
                return self._labelled(rest[: closing.start()]) or self._undressed(rest[: closing.start()])
            if self._is_attempt(content := self._undressed(rest)):
                return content
        return None

    def _labelled(self, text: str) -> str | None:
        found = [match for kind in (_LABEL, self._brackets) for match in kind.finditer(text)]
        for match in sorted(found, key=lambda match: (_opens_line(match), match.end()), reverse=True):
            if match.re is _LABEL and (content := self._after_label(match)):
                return content
            if match.re is not _LABEL and self._is_attempt(content := self._undressed(match[1])):
                return content
        return None

    def _after_label(self, label: re.Match[str]) -> str:
        """A word that may be the start of prose must stand out or end its clause: "my guess is based on"."""
        rest = _LATEX.sub("", label.string[label.end() : label.end() + self._longest_guess])
        start, end, content = next(self._runs(rest), (0, 0, ""))
        is_recalled = label["numbered"] and self._undressed(
            rest[end:].partition("\n")[0]
        )  # with its feedback
        is_past = label["unmeant"] or is_recalled or _RECALLED.match(rest, end)
        if is_past or any(map(str.isalnum, rest[:start])):
            return ""
        if not self._is_like_prose:
            return content if self._is_attempt(content) else ""
        is_apart = self._stands_out(rest, start, end) or _CLAUSE_END.match(rest, end)
        if is_apart and not label["verb"] and abs(len(self._pegs(content)) - self._spec.pegs) == 1:
            return content
        may_be_prose = label["verb"] or content.istitle() or "\n" in rest[:start]
        return content if (is_apart or not may_be_prose) and self._is_attempt(content) else ""

    def _ending(self, text: str) -> str | None:
        """The code that ends a text, if it has its line to itself or stands out."""
        tail = _LATEX.sub("", text.rstrip()[-2 * self._longest_guess :])
        start, end, content = [(0, 0, ""), *self._runs(tail)][-1]
        is_label = any(label.start() <= start < label.end() for label in _LABEL.finditer(tail))
        if is_label or any(map(str.isalnum, tail[end:])) or not self._is_attempt(content):
            return None
        before, after = tail[:start].rpartition("\n")[2], tail[end:].partition("\n")[0]
        is_alone = (
            not self._undressed(before + after) and before.lstrip() != "* "
        )  # which is an item of a list
        is_sentence = self._has_words and content.istitle() and after  # "Sorry."
        return content if (is_alone and not is_sentence) or self._stands_out(tail, start, end) else None

    def _stands_out(self, text: str, start: int, end: int) -> bool:
        is_quoted = text[start - 1 : start] in _QUOTES and not _QUOTES.isdisjoint(text[end : end + 2])
        return is_quoted or (self._is_like_prose and text[start:end].isupper())

    def _only_code(self, text: str) -> str | None:
        if self._has_words:
            return None
        found = [one for one in self._runs(text) if self._spec.pegs <= len(one[2]) <= self._longest_guess]
        runs = {run for _, _, run in found}
        symbols = set(self._alphabet.symbols)  # "face" is prose, even where A to F are symbols
        rows = {
            tuple(map(fold, self._pegs(run))): run
            for run in runs
            if self._is_row(run) and (not run.isalpha() or symbols >= set(run))
        }
        if len(rows) != 1 or any(_RECALLED.match(text, end) and self._is_row(run) for _, end, run in found):
            return None
        return rows.popitem()[1]

    def _runs(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and text of each token, but single pegs that are evenly set apart are one run."""
        pegs: list[re.Match[str]] = []
        spacing = ""
        for token in self._token.finditer(text):
            gap = text[pegs[-1].end() : token.start()] if pegs else ""
            if pegs and token[0] == "and" and gap + text[token.start() : token.end() + 1] in _AND:
                continue
            is_peg = self._is_symbol(token[0])
            is_near = is_peg and (gap in _AND or _BETWEEN_PEGS.fullmatch(gap))
            if pegs and not (is_near and (len(pegs) == 1 or gap in (spacing, *_AND))):
                yield _joined(pegs)
                pegs = pegs[-1:] if is_near and len(pegs) < self._spec.pegs else []  # "Turn 3, 1 1 2 2"
            if is_peg:
                pegs.append(token)
                spacing = gap
            else:
                yield *token.span(), token[0]
        if pegs:
            yield _joined(pegs)

    def _undressed(self, content: str) -> str:
        if len(content := content.strip()) > self._longest_guess:
            return content
        return " ".join(_LATEX.sub(" ", content).translate(self._dressing).split())

    def _is_symbol(self, token: str) -> bool:
        return len(token) <= self._longest_token and (token in self._symbols or fold(token) in self._symbols)

    def _pegs(self, content: str) -> list[str]:
        """The text of each peg, if `content` is one token, or tokens that are one peg each."""
        tokens = self._token.findall(content) if len(content) <= self._longest_guess else []
        if self._alphabet.joiner:
            return tokens
        pegs = [letter for token in tokens for letter in letters(token)]
        return pegs if len(tokens) in (1, len(pegs)) else []

    def _is_attempt(self, content: str) -> bool:
        """Whether it is meant as a guess, be it a wrong one. Prose, a count and a feedback are not."""
        pegs, wanted = self._pegs(content), self._spec.pegs
        if self._is_like_prose:
            is_word = len(pegs) == wanted and all(peg[0].isalpha() for peg in pegs)
            return self._is_row(content) or (is_word and not self._is_feedback(content))
        if self._alphabet.joiner and len(pegs) == 1 and self._is_code(content):  # by its initials
            return True
        is_near = len(pegs) >= max(wanted - 1, min(wanted, 3))
        known = sum(peg.isdigit() or self._is_symbol(peg) for peg in pegs)
        return is_near and 2 * known > len(pegs)

    def _is_row(self, run: str) -> bool:
        """A listed word, or on a board the right number of its symbols, even if they break a rule."""
        if len(pegs := self._pegs(run)) != self._spec.pegs:
            return False
        return self._is_code(run) if self._spec.definition.words else all(map(self._is_symbol, pegs))

    def _is_code(self, text: str) -> bool:
        with suppress(InvalidCodeError):
            return self._spec.codebook.number(text) >= 0
        return False

    def _is_feedback(self, text: str) -> bool:
        with suppress(InvalidFeedbackError):
            return self._spec.scoring.read(text) >= 0
        return False


class NameReader(ReplyReader):
    """For a table, whose names may be any prose. Only a mark, a label or a last line of its own counts."""

    def __init__(self, spec: GameSpec, names: tuple[str, ...]) -> None:
        super().__init__(spec)
        self._longest_guess = 200 + 4 * max(map(len, names))

    def _guess(self, text: str) -> int:
        found = self._marked(text)
        if found is None:
            lines = self._labelled(text), self._undressed(text.rstrip().rpartition("\n")[2])
            found = next((line for line in lines if line and self._is_code(line)), None)
        if found and len(found) > self._longest_guess:
            raise InvalidCodeError("the guess is far too long")
        return -1 if found is None else self._spec.codebook.number(found)

    def _labelled(self, text: str) -> str | None:
        """A name may have what looks like a label in it."""
        if self._is_code(text):
            return text
        labels = [label for label in _LABEL.finditer(text) if not (label["unmeant"] or label["numbered"])]
        rests = (text[label.end() : label.end() + self._longest_guess].strip() for label in labels[-1:])
        return next((self._undressed(rest.partition("\n")[0]) for rest in rests), None)

    def _undressed(self, content: str) -> str:
        """As little as will leave a name, since a name may start or end with any mark."""
        content = content.strip()
        cuts = sorted(product(range(5), repeat=2), key=sum) if len(content) <= self._longest_guess else []
        for start, end in ((start, len(content) - cut) for start, cut in cuts):
            if not (content[:start] + content[end:]).strip(_DRESSING) and self._is_code(content[start:end]):
                return content[start:end]
        return content

    def _is_attempt(self, content: str) -> bool:
        return self._is_code(content)

    def _is_row(self, run: str) -> bool:
        return self._is_code(run)

    def _is_code(self, text: str) -> bool:
        return len(text) <= self._longest_guess and super()._is_code(text)


@lru_cache(maxsize=8)
def _reader(spec: GameSpec, _: int) -> ReplyReader:
    return NameReader(spec, table.names) if (table := spec.definition.table) else ReplyReader(spec)


def reader_of(spec: GameSpec) -> ReplyReader:
    """Kept by identity, since comparing two lists of words takes longer than reading a reply."""
    return _reader(spec, id(spec))


def _outside_thinking(reply: object) -> str:
    """A prompt may have opened the thinking, and a limit on the reply may have left it open."""
    kept: list[str] = []
    text, start, is_thinking = reply if isinstance(reply, str) else "", 0, False
    for tag in _THINKING.finditer(text):
        if not is_thinking:
            kept.append(text[start : tag.start()])
            if tag[1]:
                kept.clear()
        start, is_thinking = tag.end(), not tag[1]
    return "\n".join(kept if is_thinking else [*kept, text[start:]]).replace("\r\n", "\n")


def _opens_line(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 40, 0) : match.start()]
    return bool(_LINE_OPENING.fullmatch(before.rpartition("\n")[2]))


def _joined(pegs: list[re.Match[str]]) -> tuple[int, int, str]:
    return pegs[0].start(), pegs[-1].end(), " ".join(peg[0] for peg in pegs)


def _closing_brace(text: str) -> int | None:
    depth = 1
    for brace in re.finditer("[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


# Chat messages, as the programs that train and serve models keep them.


def is_message(value: object) -> bool:
    return isinstance(value, Mapping) and "role" in value


def replies_in(messages: Iterable[object]) -> list[str]:
    """The text of each of the assistant's messages. What it passes to a tool is part of that."""
    replies = []
    for message in messages:
        match message:
            case {"role": "system" | "developer" | "user" | "tool" | "function"}:
                pass
            case {"role": "assistant" | "model", **rest} if rest.keys() & {"content", "tool_calls"}:
                replies.append(_text([rest.get("content"), rest.get("tool_calls")]).strip())
            case _:
                raise MastermindError(
                    f"expected a message with a known role and a content, not {quote(message)}"
                )
    return replies


def _text(content: object, depth: int = 0) -> str:
    match content:
        case str():
            return content
        case None | {"type": "thinking" | "redacted_thinking" | "reasoning" | "refusal"}:
            return ""
        case {"type": "text" | "output_text", "text": str(text)}:
            return text
        case {"function": {"arguments": given}} | {"type": "tool_use", "input": given}:
            return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
        case [*parts] if depth < 2:
            return "\n".join(_text(part, depth + 1) for part in parts)
    raise MastermindError(f"expected text as a message's content, not {quote(content)}")
