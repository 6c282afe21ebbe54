"""Chat messages, as the programs that train and serve models keep them."""

import json
from collections.abc import Iterable, Mapping

from ..errors import MastermindError, quote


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
