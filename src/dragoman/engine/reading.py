"""From a source text to what the decoder searches."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import LITERAL
from dragoman.engine.characters import back_off
from dragoman.engine.corpus import traits
from dragoman.engine.drafts import Term
from dragoman.engine.live import Live
from dragoman.engine.sources import segmentation, source_tokens
from dragoman.engine.spelling import spellings
from dragoman.lm.counts import UNKNOWN
from dragoman.phrases.extraction import IS_BRACKET, IS_SYMBOL
from dragoman.search import inputs
from dragoman.search.inputs import GIVEN, LONGEST, SOURCE_WORD, TARGET_WORD, Sentence
from dragoman.text.keys import NUMBER
from dragoman.text.languages import Language
from dragoman.text.negation import negations
from dragoman.text.tokens import Piece, Token, tokenize

_KINDS = {"mandatory": inputs.MANDATORY, "preferred": inputs.PREFERRED, "forbidden": inputs.FORBIDDEN}
# Where to cut a sentence that is too long for one search, best first.
_BREAKS = ({*".?!؟۔。"}, {*";:؛"}, {*",،、)"})
_UNIT = re.compile("[b-df-hj-np-tv-xzL]{1,3}")  # mg, mL, km
_TRUSTED = 5  # times that the baseline must have had a sign or unit, if no edit has
_LITTLE = 3  # letters of a word that may go untranslated, however small the baseline
_LONGEST_WORD = 40  # letters; longer tokens are only ever copied
_MOST_READINGS = 1 << 16


class Part(NamedTuple):
    """A sentence, or as much of a long one as one search takes."""

    tokens: Sequence[Token]
    sentence: Sentence
    written: list[list[Token]]  # of each given translation


def read_source(text: str, live: Live) -> list[Token]:
    base = live.base
    tokens = source_tokens(text, base.source, base.recipe)
    if base.parts.extras.punctuator:
        tokens = base.parts.extras.punctuator.restore(tokens, base.source_ids)
    if segmentation(base.recipe, base.source) == "backoff":
        tokens = back_off(tokens, base.source, live.source.find)
    return tokens


def cut(tokens: Sequence[Token], terms: Sequence[Term]) -> list[tuple[int, int]]:
    """Ranges of at most LONGEST tokens. They end at clause marks if they can, and never inside a term."""
    ranges, start = [], 0
    while len(tokens) - start > LONGEST:
        reach = tokens[start].start, tokens[start + LONGEST].start
        spans = [
            term.span for term in terms if term.kind == "mandatory" and reach[0] <= term.span[0] < reach[1]
        ]
        ends = [
            end
            for end in range(start + LONGEST, start, -1)
            if not any(first < tokens[end].start < last for first, last in spans)
        ] or [start + LONGEST]
        late = [end for end in ends if end - start >= LONGEST // 4]
        end = next((end for marks in _BREAKS for end in late if tokens[end - 1].key in marks), ends[0])
        ranges.append((start, end))
        start = end
    return [*ranges, (start, len(tokens))] if tokens else []


def read_part(
    tokens: Sequence[Token], start: int, end: int, terms: Sequence[Term], live: Live, within: bool = False
) -> Part:
    """With `within`, the tokens neither start nor end a sentence."""
    part = tokens[start:end]
    words = _source_words(part, tokens[start - 1] if start else None, live)
    choices = _term_choices(part, terms)
    for n, (token, (word, _, _, flags)) in enumerate(zip(part, words, strict=True)):
        if (word == UNKNOWN or flags & inputs.RELATED) and token.key.islower():
            found = spellings(live.base.spell(token.key), bool(flags & inputs.NAME), live.target)
            choices += [(n, n + 1, inputs.SPELLED, score, spelled) for spelled, score in found]

    given, written = [], []
    supplied: list[tuple[int, ...]] = []
    for first, stop, kind, score, target in choices:
        if spelled := tokenize(target, live.base.target):
            given.append((first, stop, len(supplied), len(spelled), kind, score))
            written.append(spelled)
            for n, token in enumerate(spelled):
                *signs, flags = traits(
                    Piece(token.text, token.key, n > 0 and spelled[n - 1].end < token.start)
                )
                anchor = first + n * (stop - first) // len(spelled)
                supplied.append((live.target.find(token.key), 0, 0, signs[LITERAL], anchor, flags))
    arrays = np.array(words, SOURCE_WORD), np.array(given, GIVEN), np.array(supplied, TARGET_WORD)
    walls = sum(
        1 << n
        for n in range(2, len(part))
        if part[n - 1].key in _BREAKS[0] and _starts_sentence(*part[n - 2 : n + 1])
    )
    is_foreign = all(word == UNKNOWN or flags & inputs.SYMBOL for word, _, _, flags in words)
    if is_foreign and any(not flags & inputs.SYMBOL for *_, flags in words):
        walls = (1 << len(part)) - 2  # nothing is known that could justify another order
    opens, closes = start == 0 and not within, end == len(tokens) and not within
    return Part(part, Sentence(*arrays, opens, closes, walls), written)


def _starts_sentence(before: Token, mark: Token, word: Token) -> bool:
    """Unless the mark may end an abbreviation: "Dr. Amin", "U.S. Army"."""
    if not word.text[0].isalpha() or word.text[0].islower():
        return False
    is_abbreviation = before.text.isalpha() and len(before.text) <= (4 if before.text.istitle() else 1)
    return mark.key != "." or (word.start > mark.end and not is_abbreviation)


def _term_choices(part: Sequence[Token], terms: Sequence[Term]) -> list[tuple[int, int, int, float, str]]:
    """Each term's targets, with its range of tokens. Of mandatory terms that overlap, the first holds."""
    choices, fixed = [], set[int]()
    for (start, end), targets, kind in terms:
        if part[0].start < end and start < part[-1].end:
            inside = [n for n, token in enumerate(part) if start < token.end and token.start < end]
            if inside and (kind != "mandatory" or fixed.isdisjoint(inside)):
                fixed.update(inside if kind == "mandatory" else ())
                choices += [(inside[0], inside[-1] + 1, _KINDS[kind], 0.0, target) for target in targets]
    return choices


class _Traits(NamedTuple):
    literal: int
    flags: int
    is_delicate: bool  # a sign such as "<", which a stray baseline pair must not translate
    is_unit: bool  # as delicate, if it follows a number


@functools.lru_cache(maxsize=1 << 16)
def _traits_of(token: Token, language: Language) -> _Traits:
    """What holds for a token wherever it stands."""
    key = token.key
    *signs, flags = traits(Piece(token.text, key, False))
    if flags & IS_SYMBOL or key == NUMBER:
        is_sign = unicodedata.category(key[0])[0] == "S" or key == "%"
        kind = inputs.SYMBOL | inputs.BRACKET * bool(flags & IS_BRACKET) | inputs.DISPENSABLE * (not is_sign)
        return _Traits(signs[LITERAL], kind, is_sign, False)
    if negations([token], language):
        return _Traits(signs[LITERAL], inputs.CONTENT, False, False)
    kind = inputs.NAME * (not key.isalpha() or key != key.lower()) | inputs.DISPENSABLE * (
        len(key) <= _LITTLE
    )
    return _Traits(signs[LITERAL], kind, False, bool(_UNIT.fullmatch(key)))


def _source_words(
    part: Sequence[Token], previous: Token | None, live: Live
) -> list[tuple[int, int, int, int]]:
    """The tokens as SOURCE_WORD rows."""
    known, words = live.readings, []
    if len(known) > _MOST_READINGS:
        known.clear()
    for token in part:
        seen = token.text, token.key, previous is None, previous is not None and previous.key == NUMBER
        words.append(known.get(seen) or known.setdefault(seen, _source_word(*seen, live)))
        previous = token
    return words


def _source_word(
    text: str, key: str, is_first: bool, follows_number: bool, live: Live
) -> tuple[int, int, int, int]:
    vocabulary = live.source
    literal, kind, is_delicate, is_unit = _traits_of(Token(text, key, 0, 0), live.base.source)
    word, copy = vocabulary.find(key), live.target.find(key)
    is_delicate |= is_unit and follows_number
    if is_delicate and word < len(known := live.base.parts.source_words.counts):
        word = UNKNOWN if vocabulary.counts[word] == known[word] < _TRUSTED else word
    if kind & inputs.SYMBOL:
        return word, copy, literal, kind
    kind |= inputs.NAME * (not is_first and text[0].isupper())
    if vocabulary.is_content(word):
        kind |= inputs.CONTENT
    elif not kind & inputs.CONTENT:
        kind |= inputs.DISPENSABLE
    if word == UNKNOWN and key == "'t":
        word = vocabulary.find("not")
    elif word == UNKNOWN and len(key) <= _LONGEST_WORD and key.isalpha() and key == key.lower():
        word = vocabulary.relative(key)
        kind |= inputs.RELATED * (word != UNKNOWN)
    return word, copy, literal, kind
