"""The pieces of a clue's sentence."""

NOUNS = ("peg", "digit", "letter")
NOTHING = "nothing is right"
_SPELT = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = (*_SPELT, *map(str, range(len(_SPELT), 100)))
PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th")


def subject(count: int, noun: str) -> str:
    return f"{NUMBERS[count]} {noun}{'s are' if count > 1 else ' is'}"


def placed(count: int, how: str) -> str:
    return f"in the {how} place{'s' * (count > 1)}"


def plain(sentence: str) -> str:
    """What a sentence keeps, whatever its noun, case, spacing and commas."""
    for noun in NOUNS:
        sentence = sentence.lower().replace(noun, NOUNS[0])
    return " ".join(sentence.replace(",", " ").split()).strip('."')
