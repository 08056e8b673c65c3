"""The spaces between a draft's phrases, from the target's habits and the source's own spacing."""

import unicodedata

import regex

from dragoman.engine.steps import Word
from dragoman.engine.style import AFTER, BEFORE
from dragoman.phrases.extraction import IS_SYMBOL, SAME_AS_ANCHOR
from dragoman.search.inputs import COPY

_CLOSERS, _OPENERS = ".,;:!?%،؛؟٪۔。、…", "¿¡"
_FREE = {*"&+=<>*×"}  # "R&D", but "bed & board": only the source can tell
_QUOTES = ('"', "'")
_JOINTS = {*".,٫٬"}
_NUMERAL = regex.compile(r"\p{N}")


class Spacer:
    def __init__(self, source: str, source_is_spaced: bool, words_touch: bool) -> None:
        self._source, self._source_is_spaced, self._words_touch = source, source_is_spaced, words_touch
        self._open_quotes: set[str] = set()
        self._last: Word | None = None
        self._last_but_one: Word | None = None

    def passed(self, word: Word) -> None:
        self._last_but_one, self._last = self._last, word
        if word.text in _QUOTES:
            self._open_quotes ^= {word.text}

    def between(self, left: Word, right: Word) -> bool:
        if not right.text[:1].isalpha() and self._would_make_a_number(left, right):
            return True
        if right.spaced is not None:
            return right.spaced
        kept = left.flags & right.flags & SAME_AS_ANCHOR and (left.flags | right.flags) & COPY
        if kept and left.anchor and right.anchor and self._source_is_spaced:
            gap = (
                self._source[left.anchor.end : right.anchor.start]
                if left.anchor.end <= right.anchor.start
                else "?"
            )
            if not gap.strip():
                return bool(gap)
        after = not right.flags & IS_SYMBOL or left.flags & IS_SYMBOL
        before = not left.flags & IS_SYMBOL or right.flags & IS_SYMBOL
        if (left.is_number and right.is_number) or (
            left.flags & COPY and right.flags & COPY and not (left.flags | right.flags) & IS_SYMBOL
        ):
            return True  # two numbers must never run together
        return not ((after and self._touches(left, AFTER)) or (before and self._touches(right, BEFORE)))

    def _would_make_a_number(self, left: Word, right: Word) -> bool:
        """Whether two numbers that the source has apart would read as one, as in "5" "." "3"."""
        first = self._last_but_one if left.text in _JOINTS and self._last_but_one else left
        if not (_NUMERAL.match(first.text[-1:]) and _NUMERAL.match(right.text)):
            return False
        if not (first.anchor and right.anchor):
            return False
        return first.anchor.end > right.anchor.start or any(
            map(str.isspace, self._source[first.anchor.end : right.anchor.start])
        )

    def _touches(self, word: Word, side: int) -> bool:
        touching, seen = word.glue[2 * side], word.glue[2 * side + 1]
        if not word.flags & IS_SYMBOL:
            return touching + self._words_touch > (seen + 1) / 2
        is_steady = seen > 2 and not 0.15 * seen < touching < 0.85 * seen
        if is_steady and word.text not in _FREE and (word.text not in _QUOTES or not touching):
            return touching > seen / 2
        if word.anchor and word.flags & SAME_AS_ANCHOR and self._source_is_spaced:
            at = word.anchor.start - 1 if side == BEFORE else word.anchor.end
            if 0 <= at < len(self._source):
                return not self._source[at].isspace()
        if word.text in _QUOTES:
            return word.text in self._open_quotes
        if seen:
            return touching > seen / 2
        category = unicodedata.category(word.text[0])
        if side == BEFORE:
            return word.text[0] in _CLOSERS or category in ("Pe", "Pf")
        return word.text[0] in _OPENERS or category in ("Ps", "Pi")
