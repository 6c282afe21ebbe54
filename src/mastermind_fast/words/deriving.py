"""The secrets and their weights. The dictionaries say what is a word, and wordfreq how common it is."""

import re
from functools import cache
from typing import NamedTuple

import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from spellchecker import SpellChecker
from spylls.hunspell import Dictionary

from ..model.alphabet import plain
from .languages import LANGUAGES
from .offensive import Filter

# A setter picks any word that everybody knows, so weight levels off with frequency, and is half at this one.
HALF_KNOWN = 5e-7
BASE, INFLECTED, PLURAL_OR_PAST = 10_000, 1_000, 200  # the most that each kind of word weighs
NATIVE = 10  # names and borrowings are common in English too; a native word is this many times commoner


class _Entry(NamedTuple):
    lemma: str | None
    dictionaries: int  # how many have it
    is_trusted: bool
    most: int


def derive(code: str, length: int) -> tuple[dict[str, int], list[str]]:
    """The weights of the secrets, and the spare words in tiers, by how many dictionaries have them."""
    language, sources = LANGUAGES[code], _Sources(code)
    shape = re.compile(f"[{language.letters}]{{{length}}}")
    marked = [word.stem for word in hunspell().dic.words if hunspell().aff.NOSUGGEST in word.flags]
    own, english = Filter(code, marked if code == "en" else []), Filter("en", marked)
    weights, spare, shown = dict[str, int](), dict[str, int](), dict[str, str]()
    for spelling, frequency in sources.frequencies.items():  # the commonest first
        if not shape.fullmatch(word := spelling.replace("œ", "oe")):
            continue
        entry = sources.entry(spelling)
        filters = [own] if code == "en" or sources.is_native(spelling) else [own, english]
        if any(one.bans(word, entry.lemma) for one in filters):
            continue
        key = plain(word, accents=language.accents)
        if entry.is_trusted:
            weight = max(1, round(entry.most * frequency / (frequency + HALF_KNOWN)))
            text = shown.setdefault(key, word)
            weights[text] = max(weights.get(text, 0), weight)
        elif not any(one.suspects(word) for one in filters):
            spare.setdefault(key, entry.dictionaries)
    tiers = ([key for key in spare if spare[key] == count and key not in shown] for count in (2, 1, 0))
    return weights, [" ".join(tier) for tier in tiers if tier]


@cache
def hunspell() -> Dictionary:
    """American English."""
    return Dictionary.from_files("en_US")


class _Sources:
    """What the packages know of one language. Words are spelt as by wordfreq, which has "ss" for "ß"."""

    def __init__(self, code: str) -> None:
        self._code = code
        self.frequencies, self._english = map(wordfreq.get_frequency_dict, (code, "en"))
        self._lemmas = DefaultDictionaryFactory().get_dictionary(code)
        is_checked = code in SpellChecker.languages()
        self._checked = (
            set(map(str.casefold, SpellChecker(code).word_frequency.keys())) if is_checked else None
        )

    def is_native(self, word: str) -> bool:
        return bool(self.frequencies[word] > NATIVE * self._english.get(word, 0))

    def entry(self, word: str) -> _Entry:
        forms = [word, word.title()] if self._code == "de" else [word]  # its nouns have capitals
        forms += [form.replace("ss", "ß") for form in forms if self._code == "de"]
        found = [lemma for form in forms if (lemma := self._lemmas.get(form))]
        lemmas = [lemma.casefold() for lemma in found if lemma.islower() or self._code == "de"]
        lemma = word if word in lemmas else next(iter(lemmas), None)
        dictionaries = bool(lemma) + (word in self._checked if self._checked else bool(lemma))
        if self._code == "en":
            return _english_entry(word, lemma, dictionaries)
        is_sure = dictionaries == 2 or (lemma != word and lemma in (self._checked or ()))
        may_be_name = self._code == "de" or (not lemma and word.title() in self._lemmas)
        is_trusted = is_sure or (dictionaries == 1 and self.is_native(word) and not may_be_name)
        return _Entry(lemma, dictionaries, is_trusted, BASE if lemma in (word, None) else INFLECTED)


def _english_entry(word: str, lemma: str | None, dictionaries: int) -> _Entry:
    """Any two of the three dictionaries will do, but only Hunspell tells a word from a name."""
    stems = hunspell().dic.homonyms
    is_sure = dictionaries == 2 and not stems(word.title())
    is_trusted = is_sure or (dictionaries > 0 and hunspell().lookup(word))
    is_inflected = word.endswith(("s", "ed")) and (lemma != word if lemma else not stems(word))
    return _Entry(lemma, dictionaries, is_trusted, PLURAL_OR_PAST if is_inflected else BASE)
