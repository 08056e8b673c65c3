"""Splitting a text into tokens that remember where they stood."""

import functools
from typing import NamedTuple

import regex

from dragoman.text import cjk
from dragoman.text.keys import word_key
from dragoman.text.languages import Language
from dragoman.text.numbers import NUMBER_PATTERN

_BLANK = r"[\s\p{Cf}\p{Cc}]"
_LETTERS = r"\p{L}[\p{L}\p{M}\p{Cf}]*+"
_ADDRESS = r"(?:https?://|www\.)[^\s<>\"]*[\w/]|[a-zA-Z][a-zA-Z0-9._]{0,63}@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+"
_CODE = r"[A-Za-z]++[0-9][A-Za-z0-9]*"  # H1N1, B12
_ELISION = r"\p{L}{1,8}['’](?=\p{L})"  # l'acqua
_CLITIC = r"['’](?i:s|t|m|d|re|ve|ll)\b"  # can't
_SYMBOL = r"\.{2,}|[^\s\p{Cf}\p{Cc}](?:\p{M}|\p{Emoji_Modifier}|\u200d\p{So})*"
_LEADING_BLANKS = regex.compile(f"{_BLANK}*")
_SPACE = regex.compile(r"[\s\p{Cc}]")


class Token(NamedTuple):
    text: str  # as typed
    key: str
    start: int
    end: int


class Piece(NamedTuple):
    """What a token, with the blanks before it, is wherever it stands."""

    text: str
    key: str
    spaced: bool


@functools.cache
def _pattern(code: str) -> regex.Pattern[str]:
    apostrophes = {"en": [_CLITIC], "it": [_ELISION], "fr": [_ELISION], "ca": [_ELISION]}.get(code, [])
    kinds = "|".join([_ADDRESS, _CODE, *apostrophes, _LETTERS, NUMBER_PATTERN, _SYMBOL])
    return regex.compile(f"{_BLANK}*+(?:{kinds})")


@functools.lru_cache(maxsize=1 << 16)
def _split_run(run: str, code: str) -> tuple[str, ...]:
    """The pieces of a run of text, then its trailing blanks."""
    pieces, match, at = [], _pattern(code).match, 0
    while found := match(run, at):
        pieces.append(found[0])
        at = found.end()
    return (*pieces, run[at:])


def split(text: str, language: Language, *, characters: bool = False) -> list[str]:
    """The text cut after each token, so that blanks lead the pieces. Trailing blanks are dropped."""
    pieces: list[str] = []
    code = language.code
    blanks = ""
    # Most runs between spaces have been seen before, and a cache is far faster than the pattern.
    for run in text.split(" "):
        *found, trailing = _split_run(run, code)
        if found:
            found[0] = blanks + found[0]
            pieces += found
            blanks = ""
        blanks += trailing + " "
    if code in cjk.LANGUAGES:
        return cjk.segment(pieces, text, code, characters)
    return pieces


@functools.lru_cache(maxsize=1 << 17)
def read_piece(piece: str, language: Language) -> Piece:
    blanks = _LEADING_BLANKS.match(piece).end()  # type: ignore[union-attr]
    text = piece[blanks:]
    return Piece(text, word_key(text, language), bool(_SPACE.search(piece, 0, blanks)))


def is_shouted(text: str) -> bool:
    """Whether a text of several words is all in capitals, so that none of them marks an acronym."""
    return text.isupper() and sum(word.isupper() for word in text.split()) > 1 and not _CASELESS.search(text)


_CASELESS = regex.compile(r"\p{Lo}")


def tokenize(text: str, language: Language, *, characters: bool = False) -> list[Token]:
    """A text's tokens. With `characters`, Chinese and Japanese are split into characters, not words."""
    tokens = []
    end = 0
    shouted = is_shouted(text)
    for piece in split(text, language, characters=characters):
        word, key, _ = read_piece(piece, language)
        end += len(piece)
        tokens.append(Token(word, key.lower() if shouted else key, end - len(word), end))
    return tokens
