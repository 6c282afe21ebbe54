"""A game's rules and its feedback, in words for a language model."""

import json

from ..errors import plural
from ..model.hard_mode import HARD_RULE
from ..model.spec import GameSpec

HOW_TO_REPLY = "End your reply with your guess, between <guess> and </guess>."
HARD_MODE = f"This is hard mode: {HARD_RULE}."
_WORDS_SHOWN = 100  # no one could know a list so short, and it fits in a prompt


def noun_of(spec: GameSpec) -> str:
    """What people call a peg of this game."""
    if all(len(symbol) == 1 and symbol.isdigit() for symbol in spec.definition.symbols):
        return "digit"
    return "letter" if spec.definition.words else "peg"


def describe_rules(spec: GameSpec, *more: str) -> str:
    """They name no code as an example, which a model would copy."""
    noun, scoring = noun_of(spec), spec.scoring
    if table := spec.definition.table:
        secret = _table_rules(spec, table.names)
    else:
        secret = _word_rules(spec) if spec.definition.words else _board_rules(spec, noun)
    if spec.weights is not None:
        secret.append("Some secrets are likelier than others.")
    feedback = [f"After each guess you get feedback, which {scoring.meaning}."]
    if spec.definition.codes_repeat and scoring.clue_rules(noun, True):
        feedback.append(f"A {noun} of the secret matches at most one {noun} of the guess.")
    goal = ["You win by guessing the secret. Use as few guesses as you can.", *more]
    return "\n".join(map(" ".join, [secret, feedback, goal, [HOW_TO_REPLY]]))


def _table_rules(spec: GameSpec, names: tuple[str, ...]) -> list[str]:
    """What the labels mean is for the game's maker to add."""
    listed = f": {json.dumps(names, ensure_ascii=False)[1:-1]}" if len(names) <= _WORDS_SHOWN else ""
    return [
        "Find the secret name.",
        f"Each guess must be in the game's list of {plural(len(names), 'name')}{listed}.",
        *[f"Only {spec.secret_count:,} of them can be the secret."] * bool(spec.definition.secrets),
    ]


def _word_rules(spec: GameSpec) -> list[str]:
    words = spec.definition.words or ()
    listed = f": {', '.join(words)}" if len(words) <= _WORDS_SHOWN else ""
    return [
        f"Find the secret word of {plural(spec.pegs, noun_of(spec))}.",
        f"Each guess must be in the game's list of {plural(len(words), 'word')}{listed}.",
        *([] if spec.definition.accents else ["Accents do not count."]),
    ]


def _board_rules(spec: GameSpec, noun: str) -> list[str]:
    definition, alphabet = spec.definition, spec.codebook.alphabet
    rules = [f"Find the secret code of {plural(spec.pegs, noun)}, each one of: {alphabet}."]
    if definition.repeats:
        rules.append("A symbol may appear more than once.")
    elif definition.guess_repeats:
        rules.append("No symbol appears twice in the secret, but one may in a guess.")
    else:
        rules.append("No symbol appears twice, in the secret or in a guess.")
    if not definition.leading_zero:
        rules.append("Neither the secret nor a guess starts with 0.")
    if definition.secrets:
        rules.append(f"Only {spec.secret_count:,} of the codes can be the secret.")
    if alphabet.joiner:
        rules.append("Write a guess with a space between its symbols.")
    return rules


def describe_feedback(spec: GameSpec, id_: int) -> str:
    if id_ == spec.scoring.win:
        return "That is the secret: you win."
    if spec.definition.table:
        return f"The feedback is {spec.scoring.spoken(id_)}."
    return f"The feedback is {spec.scoring.spoken(id_)}: {spec.scoring.clue(id_, noun_of(spec))}."
