"""Lookup keys: the spellings that a model treats as one word."""

import functools
import unicodedata
from collections.abc import Mapping

import regex

from dragoman.text.languages import Language
from dragoman.text.numbers import NUMBER_PATTERN, with_digits

# Every number has this key, so that a model can copy a number but never recall one.
NUMBER = "0"

_NUMBER = regex.compile(NUMBER_PATTERN)
_INVISIBLE = regex.compile(r"[\p{Cf}\u0640\u064b-\u0652]+")  # also tatweel and Arabic vowel marks
_EVERY_LANGUAGE = str.maketrans("’‘ʼ‐‑", "'''--") | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_PERSIAN = str.maketrans("يىكۀةە", "ییکههه", "\u0654")
_LETTERS: dict[str, Mapping[int, int | None]] = {
    "prs": _PERSIAN,
    "fa": _PERSIAN,
    # Pashto's five yehs carry grammar, so they stay apart.
    "ps": str.maketrans("ىكگ", "یکګ"),
}
_LOOSE = str.maketrans("يىېۍئےكګۀةآأإ", "ییییییکگههااا")
_PRESENTATION_FORMS = regex.compile(r"[\ufb00-\ufdef\ufe70-\ufefc]+")
# Capitals that only stress a word. Passing "NOT" through as an acronym would lose a negation.
_STRESSED = {"NO", "NOT", "NEVER", "DO", "DON", "MUST", "ONLY", "ALL", "AND", "OR", "STOP", "NON", "MAI"}
_LONGEST_ACRONYM = 5


def normalise(text: str, language: Language) -> str:
    """The text with one spelling for each letter and digit. Case is kept."""
    if text.isascii():
        return text
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).translate(_EVERY_LANGUAGE)
    return with_digits(text.translate(_LETTERS.get(language.code, {})))


def word_key(token: str, language: Language) -> str:
    """A token's key. Case folds, except in acronyms (WHO) and words such as pH."""
    if _NUMBER.fullmatch(token):
        return NUMBER
    word = normalise(token, language) or token
    return word if keeps_case(word) else word.lower()


def keeps_case(word: str) -> bool:
    rest = word[1:]
    if rest == rest.lower() or not word[0].isalpha():
        return False
    return not word.isupper() or (len(word) <= _LONGEST_ACRONYM and word not in _STRESSED)


@functools.lru_cache(maxsize=1 << 16)
def loose_key(text: str, language: Language) -> str:
    """A key for searching, never for a model: it ignores case, spaces, ZWNJ and the kinds of yeh."""
    return "".join(normalise(text, language).translate(_LOOSE).casefold().split())
