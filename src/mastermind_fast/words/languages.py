"""The languages that the word packages serve well."""

from typing import NamedTuple


class Language(NamedTuple):
    """How Wordle is usually played in a language."""

    name: str
    letters: str  # of its words, as a character class
    accents: bool  # whether an accent makes another letter
    plurals: str = "s es"  # their endings
    profanity: str | None = None  # the list of glin-profanity, if it has one


LANGUAGES = {
    "en": Language("English", "a-z", False, "s es z", "english"),
    "de": Language("German", "a-zäöü", True, "s e n en", "german"),
    "es": Language("Spanish", "a-zñáéíóúü", False, "s es", "spanish"),
    "fr": Language("French", "a-zàâçéèêëîïôùûü", False, "s x", "french"),
    "pt": Language("Portuguese", "a-záàâãçéêíóôõú", False, "s es", "portuguese"),
    "cs": Language("Czech", "a-záčďéěíňóřšťúůýž", True, "", "czech"),
    "fi": Language("Finnish", "a-zäö", True, "t", "finnish"),
    "it": Language("Italian", "a-zàèéìòù", False, "", "italian"),
    "nb": Language("Norwegian", "a-zæøå", True, "r er", "norwegian"),
    "nl": Language("Dutch", "a-zéèëïöü", False, "s en", "dutch"),
    "pl": Language("Polish", "a-ząćęłńóśźż", True, "", "polish"),
    "ru": Language("Russian", "\u0430-\u044f\u0451", False, "", "russian"),
    "sv": Language("Swedish", "a-zåäö", True, "r ar er", "swedish"),
    "uk": Language("Ukrainian", "\u0430-\u0449\u044c\u044e\u044f\u0454\u0456\u0457\u0491", True, ""),
}
