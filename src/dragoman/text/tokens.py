"""Splitting a text into tokens that remember where they stood."""

import functools
from collections.abc import Callable
from itertools import chain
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
_CASELESS = regex.compile(r"\p{Lo}")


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


_Reader = Callable[[str], tuple[Piece, ...]]


@functools.cache
def _cutter(code: str) -> Callable[[str], list[str]]:
    """Cuts a text after each token, so that blanks lead the cuts. Trailing blanks are dropped."""
    apostrophes = {"en": [_CLITIC], "it": [_ELISION], "fr": [_ELISION], "ca": [_ELISION]}.get(code, [])
    kinds = "|".join([_ADDRESS, _CODE, *apostrophes, _LETTERS, NUMBER_PATTERN, _SYMBOL])
    return regex.compile(f"{_BLANK}*+(*SKIP)(?:{kinds})").findall  # SKIP passes trailing blanks only once


@functools.cache
def _readers(language: Language, units: cjk.Units | None) -> tuple[_Reader, _Reader]:
    """For the runs of text between spaces: the first one, and the others."""
    cut, read_piece = _cutter(language.code), _piece_reader(language)

    def read(lead: str, run: str) -> tuple[Piece, ...]:
        cuts = cut(lead + run)
        return tuple(map(read_piece, cjk.segment(cuts, language.code, units) if units else cuts))

    # Most runs have been seen before, and a cache is far faster than the pattern.
    # A first run may be a whole sentence of Japanese, so few of those are kept.
    first, other = functools.partial(read, ""), functools.partial(read, " ")
    return functools.lru_cache(maxsize=1 << 12)(first), functools.lru_cache(maxsize=1 << 16)(other)


@functools.cache
def _piece_reader(language: Language) -> Callable[[str], Piece]:
    @functools.lru_cache(maxsize=1 << 17)
    def read(cut: str) -> Piece:
        blanks = _LEADING_BLANKS.match(cut).end()  # type: ignore[union-attr]
        text = cut[blanks:]
        return Piece(
            text, word_key(text, language), cut[0] == " " or bool(blanks and _SPACE.search(cut, 0, blanks))
        )

    return read


def split(text: str, language: Language, *, characters: bool = False) -> list[Piece]:
    """A text's pieces. With `characters`, Chinese and Japanese are split into characters, not words."""
    units = cjk.units_of(text, characters) if language.code in cjk.LANGUAGES else None
    (read_first, read_other), (first, *others) = _readers(language, units), text.split(" ")
    pieces = [*read_first(first), *chain.from_iterable(map(read_other, others))]
    if is_shouted(text):
        return [piece._replace(key=piece.key.lower()) for piece in pieces]
    return pieces


def is_shouted(text: str) -> bool:
    """Whether a text of several words is all in capitals, so that none of them marks an acronym."""
    return text.isupper() and sum(word.isupper() for word in text.split()) > 1 and not _CASELESS.search(text)


def tokenize(text: str, language: Language, *, characters: bool = False) -> list[Token]:
    """The pieces of `split`, with their places."""
    tokens = []
    end = 0
    for word, key, _ in split(text, language, characters=characters):
        start = text.find(word, end)
        end = start + len(word)
        tokens.append(Token(word, key, start, end))
    return tokens
