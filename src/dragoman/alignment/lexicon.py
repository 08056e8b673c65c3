"""Counts of which words translate which, kept for whole words and for their stems.

Both directions share one count for a pair of words. Words are known by *signs*, hashes of their
spelling, so that no count depends on how a vocabulary happened to number them.
"""

import functools
import zlib
from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, i64, inline
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import COUNT, add, lookup, new_table, pair, table_with_room
from dragoman.text.keys import NUMBER
from dragoman.text.numbers import digits

# The columns of a token's signs. LITERAL is equal where two tokens are the same name or number.
WORD, STEM, LITERAL = 0, 1, 2
LITTLE = 1  # a bit of LITERAL, for words such as "the"
SOURCE, TARGET = 0, 1
SEEN, LINKED = 0, 1  # what is counted of a single word
EVERY_WORD = 0  # the sign under which a side's tokens are all counted

_STEM_LETTERS, _LITTLE_LETTERS = 4, 3
_COMMON = 0.002  # share of the baseline's tokens
_BLOCK_PAIRS = 500
_STEM_WEIGHT = 2.0  # how many of a word's own occurrences its stem is worth


def _sign(text: str, column: int) -> int:
    return (zlib.crc32(text.encode("utf-8", "replace"), column) >> 3 << 1 | column & 1) + 2


NUMBER_SIGN = _sign(NUMBER, WORD)


def stem(key: str) -> str:
    """A word's first letters. One Chinese character says about as much as four letters."""
    return key[:1] if "\u3400" <= key[0] <= "\u9fff" else key[:_STEM_LETTERS].lower()


def signs_of(text: str, key: str) -> tuple[int, int, int]:
    return _signs(key, digits(text) if key == NUMBER else key.lower())


@functools.lru_cache(maxsize=1 << 16)
def _signs(key: str, literal: str) -> tuple[int, int, int]:
    is_little = len(literal) <= _LITTLE_LETTERS and literal.isascii() and literal.isalpha()
    return _sign(key, WORD), _sign(stem(key), STEM), _sign(literal, LITERAL) | LITTLE * is_little


class Lexicon(NamedTuple):
    """Two tables of counts that are read as their sum."""

    base: Array
    live: Array

    @staticmethod
    def of(base: Array) -> "Lexicon":
        return Lexicon(base, new_table(0, COUNT))


@inline
def single(side: int, kind: int, sign: int) -> int:
    """The key of a word's own count. It is negative, so no pair has it."""
    return -pair(2 * side + kind, sign)


@inline
def count(lexicon: Lexicon, key: int) -> float:
    total = lookup(lexicon.base, key)
    if len(lexicon.live) > 8:
        total += lookup(lexicon.live, key)
    return total


@hot
def count_tokens(table: Array, side: int, signs: Array, amounts: Array) -> int:
    """Count each row of signs as seen. Returns the number of new keys, at most two a row and one more."""
    fresh = 0
    for n in range(len(signs)):
        for sign in (i64(signs[n, WORD]), i64(signs[n, STEM]), EVERY_WORD):
            fresh += add(table, single(side, SEEN, sign), amounts[n])
    return fresh


@inline
def count_link(table: Array, source: Array, target: Array, mass: float) -> int:
    """Count a link between two tokens, given their signs. Returns the number of new keys, at most 6."""
    fresh = 0
    for level in (WORD, STEM):
        fresh += add(table, pair(source[level], target[level]), mass)
        fresh += add(table, single(SOURCE, LINKED, source[level]), mass)
        fresh += add(table, single(TARGET, LINKED, target[level]), mass)
    return fresh


def count_pairs(
    table: Array,
    keys: int,
    source: Ragged,
    source_signs: Array,
    target: Ragged,
    target_signs: Array,
    links: Ragged,
    amount: int,
) -> tuple[Array, int]:
    """Count aligned pairs, whose values are rows of signs, in a table of `keys` keys. Returns both anew."""
    for side, (text, signs) in enumerate([(source, source_signs), (target, target_signs)]):
        amounts = np.bincount(text.values, minlength=len(signs)).astype(np.float32)
        table = table_with_room(table, keys + 2 * len(signs) + 1)
        keys += count_tokens(table, side, signs, amount * amounts)
    for first in range(0, links.rows, _BLOCK_PAIRS):
        last = min(first + _BLOCK_PAIRS, links.rows)
        table = table_with_room(table, keys + 6 * int(links.starts[last] - links.starts[first]))
        keys += _count_links(
            table, source, source_signs, target, target_signs, links, first, last, float(amount)
        )
    return table, keys


@hot
def _count_links(
    table: Array,
    source: Ragged,
    source_signs: Array,
    target: Ragged,
    target_signs: Array,
    links: Ragged,
    first: int,
    last: int,
    amount: float,
) -> int:
    fresh = 0
    for n in range(first, last):
        for link in links.values[links.starts[n] : links.starts[n + 1]]:
            f, e = (
                source.values[source.starts[n] + (link >> 16)],
                target.values[target.starts[n] + (link & 0xFFFF)],
            )
            fresh += count_link(table, source_signs[f], target_signs[e], amount)
    return fresh


@inline
def translation(lexicon: Lexicon, source: Array, target: Array) -> tuple[float, float]:
    """p(target | source) and p(source | target) for two words, smoothed by their stems."""
    stems = count(lexicon, pair(source[STEM], target[STEM]))
    if stems <= 0:
        return 0.0, 0.0
    words = count(lexicon, pair(source[WORD], target[WORD]))
    f, f_stem = (
        count(lexicon, single(SOURCE, SEEN, source[WORD])),
        count(lexicon, single(SOURCE, SEEN, source[STEM])),
    )
    e, e_stem = (
        count(lexicon, single(TARGET, SEEN, target[WORD])),
        count(lexicon, single(TARGET, SEEN, target[STEM])),
    )
    shared = _STEM_WEIGHT * stems / ((f_stem + 1) * (e_stem + 1))
    return (words + shared * e) / (f + _STEM_WEIGHT), (words + shared * f) / (e + _STEM_WEIGHT)


@inline
def unlinked(lexicon: Lexicon, side: int, signs: Array) -> float:
    """The chance that a word has no counterpart."""
    seen = count(lexicon, single(side, SEEN, signs[WORD]))
    return (max(seen - count(lexicon, single(side, LINKED, signs[WORD])), 0.02 * seen) + 0.2) / (seen + 2)


@hot
def associations(lexicon: Lexicon, source: Array, target: Array, chances: Array) -> None:
    """Fill `chances[i, j]` with the larger of the two words' translation probabilities."""
    for i in range(len(source)):
        for j in range(len(target)):
            chances[i, j] = max(translation(lexicon, source[i], target[j]))


@inline
def _meeting(source: int, target: int) -> int:
    return -pair(source + 8, target)


@inline
def _is_common(base: Array, side: int, sign: int) -> bool:
    return lookup(base, single(side, SEEN, sign)) > _COMMON * lookup(base, single(side, SEEN, EVERY_WORD))


@hot
def count_meetings(lexicon: Lexicon, source: Array, target: Array, amount: float) -> int:
    """Count which of an edit's words occur together, linked or not. Returns the number of new keys."""
    fresh = add(lexicon.live, _meeting(EVERY_WORD, EVERY_WORD), amount)
    for i in range(len(source)):
        if not _is_common(lexicon.base, SOURCE, source[i, WORD]):
            for j in range(len(target)):
                if not _is_common(lexicon.base, TARGET, target[j, WORD]):
                    fresh += add(lexicon.live, _meeting(source[i, WORD], target[j, WORD]), amount)
    return fresh


@inline
def correlation(live: Array, source: int, target: int) -> float:
    """From 0 to 1, how closely two words go together in the edits. Unlike the counts of links, it
    owes nothing to earlier alignments, so it can overturn a first mistake."""
    met = lookup(live, _meeting(source, target))
    if met <= 0:
        return 0.0
    both = lookup(live, single(SOURCE, SEEN, source)) * lookup(live, single(TARGET, SEEN, target))
    surplus = max(met - both / lookup(live, _meeting(EVERY_WORD, EVERY_WORD)), 0.0)
    return min(surplus * surplus / both, 1.0) * met / (met + 1)
