"""Words as a terminologist counts them: SARS-CoV-2 is one."""

import functools
from typing import NamedTuple

import regex

from dragoman.text.keys import loose_key
from dragoman.text.languages import Language
from dragoman.text.tokens import tokenize

Phrase = tuple[str, ...]  # the keys of its words

LONGEST_PHRASE = 6  # words

_LETTERED = regex.compile(r"\p{L}(?:[\w'-]*\w)?")


class Word(NamedTuple):
    key: str
    start: int
    end: int


def split_words(sentence: str, language: Language) -> list[Word]:
    """The tokens, with those that hyphens join taken together. Numbers keep their digits."""
    words: list[Word] = []
    for text, key, start, end in tokenize(sentence, language):
        key = key if text[0].isalpha() else loose_key(text, language)
        touches = bool(words) and words[-1].end == start and words[-1].key[:1].isalpha()
        if touches and (key == "-" or words[-1].key.endswith("-")):
            words[-1] = Word(words[-1].key + key, words[-1].start, end)
        else:
            words.append(Word(key, start, end))
    return words


@functools.lru_cache(maxsize=1 << 16)
def is_lettered(key: str) -> bool:
    """Whether a word is neither a number, a mark nor an address."""
    return _LETTERED.fullmatch(key) is not None
