"""A derived list, kept in the user's cache folder so that the word packages are imported only once."""

import hashlib
import json
import logging
import zlib
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from .. import checks
from ..errors import MastermindError, quote
from ..formats.files import writing
from .languages import LANGUAGES

PACKAGES = "wordfreq", "simplemma", "pyspellchecker", "spylls", "glin-profanity", "better-profanity"

_logger = logging.getLogger("mastermind_fast")


class WordList(NamedTuple):
    weights: dict[str, int]  # of the secrets
    spare: list[str]  # doubtful words in tiers, the likeliest first, each with spaces between its words
    accents: bool


def word_list(language: object, letters: object) -> WordList:
    """The list from the cache. One that is missing or damaged is derived anew."""
    if not isinstance(language, str) or (code := language.lower()) not in LANGUAGES:
        raise MastermindError(
            f"there is no word list for the language {quote(language)}: choose from {', '.join(LANGUAGES)}, "
            "or give your own words"
        )
    length = checks.integer(letters, "the number of letters", 4, 8)
    path, spoken = _path(code, length), LANGUAGES[code]
    with suppress(OSError, zlib.error):  # zlib has a checksum
        return WordList(*json.loads(zlib.decompress(path.read_bytes())))
    _logger.info(f"Making the list of {spoken.name} words of {length} letters; later runs start at once...")
    from .deriving import derive

    derived = WordList(*derive(code, length), spoken.accents)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as stream:
            stream.write(zlib.compress(json.dumps(derived).encode()))
    except (OSError, MastermindError) as error:
        _logger.warning(f"The word list could not be kept, so the next run makes it again: {error}")
    return derived


def _path(code: str, length: int) -> Path:
    """Its name changes with the packages' versions, and with the code that derives it."""
    try:
        from platformdirs import user_cache_path

        key = hashlib.sha256(repr([metadata.version(name) for name in PACKAGES]).encode())
    except ImportError:
        raise MastermindError(
            'the Wordle lists need the extra `words`: in a clone, run `pip install ".[words]"`, or else '
            f"`pip install {' '.join(PACKAGES)} platformdirs`"
        ) from None
    for source in sorted(Path(__file__).parent.glob("*.py")):
        key.update(source.read_bytes())
    folder = user_cache_path("mastermind_fast", appauthor=False)
    return folder / f"words-{code}-{length}-{key.hexdigest()[:16]}.zlib"
