"""Keeping slurs and obscenities out of the lists.

The packages' lists are the start. The exceptions and additions here are model-labelled.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import partial
from importlib.resources import files

from ..model.alphabet import plain
from .languages import LANGUAGES

# Words that a list has, but whose usual meaning is an everyday or a medical one.
EXCEPTIONS = {
    "en": "butt escort eunuch fecal grope hardcore hoe kinky nude nudity pegging playboy scat semen sex sexy "
    "skeet snatch spunk suck sucks swinger",
    "de": "bonze fratze lümmel mufti nackt rosette vögel",
    "es": "asesinato asno concha drogas heroína idiota infierno maciza maldito martillo orina racista "
    "sexo trio",
    "fr": "bosser bourré bourrée cailler drague folle gerbe pédale ramoner tanche veuve",
    "pt": "aborto amador aranha ariano bissexual burro cerveja comer consolo fecal heroína inferno "
    "lésbica mama pau pinto saco torneira",
    "fi": "muna panna pistää reikä tavara viiksi",
    "it": "battere cadavere cammello cappella carciofo carità duro guanto lumaca manico montare palle pesce "
    "pisello pistola pompa regina spagnola tirare uccello vacca venire",
    "nl": "asbak balen bekken beurt naaien naakt nicht paal palen poot schatje",
    "pl": "jajko jajo",
    "sv": "hård stake",
}

# What the lists let through, each as its `digest`.
ADDITIONS = frozenset(
    """
    01aaf8c72a 034c17368e 05dc4e8ffe 06fddfd321 070b135e06 09a8b36d91 0c4dc2135a 0c5c84e799 0fe29f57fe
    10cbe8adc5 1193f65d0b 123ee05c38 127d82b423 13666ca737 139d4ac86e 14fa16ab41 15090fb4c5 150ceaa374
    155316041e 18c00ff504 1a7049ec46 1acfc4c686 1b41eda22f 1bbd9017fc 1bdf1dfec5 1c67877397 1f6aeb16a3
    221e06efbd 22c31e65d4 2376d25ffb 25b7755574 27dba38c65 2802574a78 28746e081b 2d64bfd4c8 2de3b23525
    2ff59d1d24 30615051d2 3075a4986a 3119dc2b26 34302d7fc3 344b5ccdd3 347737f956 355e56144a 3605d938c8
    383f9d3a44 3937fc8e29 3ad05e9dd8 3d434d9c24 3ff6bd0d8f 4253fafc6e 42f7d023c1 448b7bc60a 44c3386c4a
    45d96fa0ec 47882b0784 481d15a86e 49da72b70e 4bde13dc01 4cd6b9de44 4d33180670 4eb190d533 4f7ec467c0
    4ffc071917 50fe782248 51101b276b 51348090c7 51c0ffff95 51e5853616 53b7807574 55598bcc2e 567f77ce05
    568e86ee44 5727f5af03 57487b32db 5955489817 5ad4d50fda 5c1539a64c 5c913f7f2c 5cdaef3cce 5d9c063244
    5f5bba0004 607ae2b659 60a66f61b9 60cad74ecb 6421052e22 655d17df0b 65d0d59e30 65f4b111de 66b77eeaa7
    670e3df7b2 68f569603a 6ad92be196 6caa71c6b6 713f948fae 732b95e66e 7417b6c897 789142209b 794578a49c
    7af7f18969 7b1100a11d 7cd289103f 7deb2eb9ab 7e577d1355 80cee549e5 834c125a7e 843e019aef 84efc67125
    853afdb270 856fda011e 877114ec97 880161fd26 88b1555abe 8d297b1560 8dd4fc99c3 8ed6583481 9161e87d04
    91b0c6d864 9203ff2048 932940af18 93f46885d0 95dd978503 99f63ad5fb 9a83ed9e7e 9ad69a7db2 9b9ba7d8a6
    9c3e5a8abf 9c54354640 9d76745367 9ec7c79113 9efa5ca03e a10b6aa7e6 a270adc593 a2a26950e8 a5076814d1
    a5df250045 a5fbdb5b52 a6919ab0f2 a7ec418688 a98d4e5d69 a9b3287c5d aaf21723bb acb4feedff ae5905a926
    b14248aceb b192068e7d b454170ab9 b5cba1776c b86c8bf748 b893827d99 b9b4821f9e ba3dc7e9a0 baaa2bc944
    bcaef0aed4 be7ca46079 c1a53d1836 c1d9316b9f c2fd030b76 c330d29747 c53716e5ff c53b0dc6b2 c5d7012dbc
    c9935b6f12 ca4230bc0d cba71c011d cbf0c5429a cc929fde2d cde7a6ea86 ce040fc4d0 cf90cfb438 d0067769e8
    d24e49d0d5 d3ff778306 d43d47c538 d56a38965a d5f63bbc4e d963abaf5c da4747bfc5 dbe7a4b9da dc6ef0507e
    e1f8039019 e2022aec65 e4b30a66f7 e60912c6be e65177d2bc e7be6730b5 e9f271a201 e9f63440ce eb0d55d575
    ec898dc79b f133bfa08c f162d87048 f1782b2485 f3df3f77cc f47147e97d f4d511c029 f5675016b9 f68a599fdf
    facb9ed96c fc022be3d7 fd4081ec6f fd658ce68d
    """.split()  # noqa: SIM905
)

_SOUND_ALIKE = [
    (re.compile(spelling), sound)
    for spelling, sound in [("ph", "f"), ("[cq]", "k"), ("z", "s"), ("ie|ey|y", "i"), (r"(.)\1+", r"\1")]
]
_ENDINGS = "", "s", "es", "ed", "er", "ers", "in", "ing", "i", "is", "a", "as", "ah", "uh", "o", "os"


def digest(code: str, word: str) -> str:
    """What stands for a word of a language in `ADDITIONS`."""
    return hashlib.sha256(f"{code} {word}".encode()).hexdigest()[:10]


def listed(code: str) -> list[str]:
    """The words of glin-profanity for a language."""
    if not (name := LANGUAGES[code].profanity):
        return []
    words = json.loads((files("glin_profanity") / f"data/dictionaries/{name}.json").read_bytes())["words"]
    return [word.casefold() for word in words]


class Filter:
    """The banned words of a language, in all their forms. `marked` are those that its dictionary marks."""

    def __init__(self, code: str, marked: Iterable[str]) -> None:
        self._code, self._plurals = code, LANGUAGES[code].plurals.split()
        self._plain = partial(plain, accents=LANGUAGES[code].accents)
        self._allowed = set(map(self._plain, EXCEPTIONS.get(code, "").split()))
        self._banned = set(map(self._plain, [*listed(code), *marked])) - self._allowed
        # This list has many variant spellings, but also plain words such as "vodka".
        variants = (files("better_profanity") / "profanity_wordlist.txt").read_text("utf-8").splitlines()
        self._skeletons = set(map(_skeleton, [*self._banned, *(variants if code == "en" else [])]))

    def bans(self, word: str, lemma: str | None) -> bool:
        """Whether a word of a dictionary is a banned one, or is inflected from one."""
        word = self._plain(word)
        base = self._plain(lemma or word)
        endings = self._plurals if base == word else ["s"]  # "spices" has a lemma, which tells what it is
        forms = {word, base, *(word.removesuffix(ending) for ending in endings)}
        return word not in self._allowed and any(
            form in self._banned or digest(self._code, form) in ADDITIONS for form in forms
        )

    def suspects(self, word: str) -> bool:
        """Whether a word that no dictionary vouches for sounds like a banned one, or has one inside it."""
        word = self._plain(word)
        skeleton, ends = _skeleton(word), range(4, len(word) + 1)
        parts = {word[start:end] for end in ends for start in range(end - 3)}
        return (
            not self._skeletons.isdisjoint(map(skeleton.removesuffix, _ENDINGS))
            or not self._banned.isdisjoint(parts)
            or any(digest(self._code, word[:end]) in ADDITIONS for end in ends)
        )


def _skeleton(word: str) -> str:
    for spelling, sound in _SOUND_ALIKE:
        word = spelling.sub(sound, word)
    return word
