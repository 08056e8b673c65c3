"""From the decoder's choice to a draft: spelling, spaces, capitals, digits, and where each word came from."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dragoman.engine.drafts import Draft, Origin, Phrase, Span
from dragoman.engine.live import Live
from dragoman.engine.reading import Part
from dragoman.engine.style import AFTER, BEFORE, recent_habits
from dragoman.kernels.ragged import Array
from dragoman.phrases.extraction import IS_SYMBOL, NUMBER_WORD, SAME_AS_ANCHOR, SPACED
from dragoman.search import inputs
from dragoman.search.inputs import COPY
from dragoman.search.options import Options
from dragoman.text import cjk
from dragoman.text.numbers import with_digits, zero_of
from dragoman.text.tokens import Token, is_shouted

_CASED_SCRIPTS = {"Latn", "Cyrl", "Grek", "Armn"}
_CLOSERS, _OPENERS = ".,;:!?%،؛؟٪۔。、…", "¿¡"
_QUOTES = "\"'"
_DIGIT_VOTES = 3


@dataclass(slots=True)
class Word:
    text: str
    flags: int
    anchor: Token | None
    glue: list[list[int]]
    spaced: bool | None  # from the word before, if its phrase says
    fixed: bool  # to be written just so
    is_number: bool


class Step(NamedTuple):
    """A phrase of the draft, before it is written."""

    words: list[Word]
    source_span: Span
    origin: Origin
    confidence: float
    edit: str | None


def read_steps(
    part: Part, options: Options, chosen: Array, confidences: Sequence[float], live: Live
) -> list[Step]:
    """Copy what a path says out of the decoder's memory, and spell its words."""
    records = options.records[chosen][["first", "length", "start", "end", "given", "edit"]].tolist()
    rows = options.words[[at for first, length, *_ in records for at in range(first, first + length)]]
    forms, glue = _habits(rows["word"].copy(), 1, live)
    described = iter(zip(rows.tolist(), forms[:, 0].tolist(), glue.tolist(), strict=True))
    usual = live.base.parts.style.forms
    steps = []
    for (_, length, start, end, given, edit), confidence in zip(records, confidences, strict=True):
        words, origin = [], Origin.BASELINE if edit < 0 else Origin.EDIT
        for n in range(length):
            (word, _, _, _, at, flags), form, habits = next(described)
            anchor = part.tokens[at] if at >= 0 else None
            if given >= 0:
                text = part.written[given][1][n].text
            elif anchor and flags & COPY:
                text = anchor.text
                if not flags & SAME_AS_ANCHOR:
                    is_symbol = part.sentence.words[at]["flags"] & inputs.SYMBOL
                    origin = Origin.COPIED if is_symbol else Origin.UNKNOWN
                    flags |= SAME_AS_ANCHOR | IS_SYMBOL * bool(is_symbol and word != NUMBER_WORD)
            else:
                text = (
                    live.forms[form]
                    if form >= 0
                    else usual[word]
                    if word < len(usual)
                    else live.target.key(word)
                )
                if (
                    anchor
                    and flags & SAME_AS_ANCHOR
                    and (at or text.islower() is False or word >= len(usual))
                    and anchor.text.lower() == text.lower()
                ):
                    text = anchor.text
            fixed = given >= 0 or origin == Origin.UNKNOWN
            words.append(
                Word(
                    text,
                    flags,
                    anchor,
                    habits,
                    bool(flags & SPACED) if n else None,
                    fixed,
                    word == NUMBER_WORD and given < 0,
                )
            )
        if given >= 0:
            origin = (
                Origin.TRANSLITERATED
                if part.sentence.given[given]["kind"] == inputs.SPELLED
                else Origin.GLOSSARY
            )
        span = part.tokens[start].start, part.tokens[end - 1].end
        steps.append(
            Step(
                words, span, origin, confidence, live.sentence_edits[edit] if origin == Origin.EDIT else None
            )
        )
    return steps


def _habits(words: Array, forms_wanted: int, live: Live) -> tuple[Array, Array]:
    forms, glue = np.full((len(words), forms_wanted), -1, np.int32), np.zeros((len(words), 2, 2), np.int32)
    recent_habits(live.index, live.base.parts.style.glue, words, forms, glue)
    return forms, glue


def usual_zero(live: Live) -> str:
    """The zero of the digits that the latest edits use, or else the baseline. "" if neither has any."""
    forms = _habits(np.array([NUMBER_WORD], np.int32), _DIGIT_VOTES, live)[0][0]
    zeros = Counter(zero_of(live.forms[form]) for form in forms.tolist() if form >= 0)
    return zeros.most_common(1)[0][0] if zeros else live.base.parts.style.zero


def write(
    source: str, steps: Sequence[Step], zero: str, live: Live, score: float = 0.0, within: bool = False
) -> Draft:
    """With `within`, the steps do not start a sentence."""
    base = live.base
    cased = base.target.script in _CASED_SCRIPTS
    shouted = cased and is_shouted(source)
    capitalises = cased and base.parts.style.capitalises
    opening = (
        capitalises
        and not within
        and not next((letter for letter in source if letter.isalpha()), "").islower()
    )
    spacer = _Spacer(source, base.source.code not in cjk.LANGUAGES, base.target.code in cjk.LANGUAGES)

    text, phrases, links = "", [], []
    previous = None
    in_code = False  # a number in "SARS-CoV-2" keeps its digits
    for step in steps:
        first = None
        for word in step.words:
            if previous and spacer.between(previous, word):
                text += " "
                in_code = False
                opening = opening or (
                    capitalises and previous.text in ".?!" and _ends_sentence(source, previous)
                )
            spelled = word.text
            if word.is_number:
                spelled = with_digits(spelled, zero) if zero and not in_code else spelled
            elif shouted and not word.fixed:
                spelled = spelled.upper()
            elif opening and spelled.islower() and step.origin != Origin.UNKNOWN:
                spelled = spelled[0].upper() + spelled[1:]
            if not word.flags & IS_SYMBOL:
                opening, in_code = False, spelled.isascii()
            spacer.passed(word)
            first = len(text) if first is None else first
            if word.anchor:
                links.append(((word.anchor.start, word.anchor.end), (len(text), len(text) + len(spelled))))
            text += spelled
            previous = word
        span = len(text) if first is None else first, len(text)
        phrases.append(
            Phrase(
                source[slice(*step.source_span)],
                text[span[0] :],
                step.source_span,
                span,
                step.origin,
                step.confidence,
                step.edit,
            )
        )
    return Draft(source, text, tuple(phrases), tuple(links), score)


def _ends_sentence(source: str, mark: Word) -> bool:
    """A full stop may only end an abbreviation, so follow the source."""
    return mark.anchor is not None and not source[mark.anchor.end :].lstrip()[:1].islower()


class _Spacer:
    """Decides the spaces between phrases."""

    def __init__(self, source: str, source_is_spaced: bool, words_touch: bool) -> None:
        self._source, self._source_is_spaced, self._words_touch = source, source_is_spaced, words_touch
        self._open_quotes: set[str] = set()

    def passed(self, word: Word) -> None:
        if word.text in _QUOTES:
            self._open_quotes ^= {word.text}

    def between(self, left: Word, right: Word) -> bool:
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

    def _touches(self, word: Word, side: int) -> bool:
        touching, seen = word.glue[side]
        if not word.flags & IS_SYMBOL:
            return touching + self._words_touch > (seen + 1) / 2
        if (
            seen > 2
            and not 0.15 * seen < touching < 0.85 * seen
            and (word.text not in _QUOTES or not touching)
        ):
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
