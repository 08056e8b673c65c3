"""The decoder's choice as words and phrases, copied out of its memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from dragoman.engine.confidence import confidences
from dragoman.engine.drafts import Origin, Span
from dragoman.engine.live import Live
from dragoman.engine.reading import Part
from dragoman.kernels.ragged import Array
from dragoman.phrases.extraction import NUMBER_WORD, SAME_AS_ANCHOR, SPACED
from dragoman.search import inputs
from dragoman.search.inputs import COPY
from dragoman.search.paths import Picks
from dragoman.text.figures import figures
from dragoman.text.numbers import with_digits
from dragoman.text.tokens import Token


@dataclass(slots=True)
class Word:
    text: str
    id: int
    flags: int
    anchor: Token | None  # the source word that it translates
    glue: list[int]  # as in `Style`, but flat
    spaced: bool | None = None  # from the word before, if its phrase says
    fixed: bool = False  # its case and digits are not to be changed

    @property
    def is_number(self) -> bool:
        return self.id == NUMBER_WORD and not self.fixed


class Step(NamedTuple):
    """A phrase of the draft, before it is written."""

    words: list[Word]
    source_span: Span
    origin: Origin
    confidence: float
    edit: str | None = None


def read_steps(parts: Sequence[Part], picks: Picks, live: Live) -> list[list[Step]]:
    """The phrases of each part's picked translation."""
    records = picks.records[["length", "start", "end", "given", "edit"]].tolist()
    options = zip(records, confidences(picks.values), strict=True)
    spelled = _spell(picks.words, live)
    return [
        [
            _step(
                part, [_word(part, *it, live) for it in islice(spelled, record[0])], record, confidence, live
            )
            for record, confidence in islice(options, last - first)
        ]
        for part, (first, last) in zip(parts, pairwise(picks.ends[:, 0].tolist()), strict=True)
    ]


def _step(part: Part, words: list[Word], record: tuple[int, ...], confidence: float, live: Live) -> Step:
    _, start, end, given, edit = record
    for word in words[1:]:
        word.spaced = bool(word.flags & SPACED)
    span = part.tokens[start].start, part.tokens[end - 1].end
    if given >= 0:
        kind = part.sentence.given[given]["kind"]
        origin = Origin.TRANSLITERATED if kind == inputs.SPELLED else Origin.GLOSSARY
        for word, token in zip(words, part.written[given], strict=True):
            word.text, word.fixed = token.text, True
        if kind == inputs.MANDATORY and _is_figure(part.tokens[start:end], part.written[given]):
            origin = Origin.COPIED
            for word in words:
                word.fixed = word.id != NUMBER_WORD
                word.text = with_digits(word.text)  # marks are restyled from these
            if start == 0 or part.tokens[start - 1].end < part.tokens[start].start:
                words[0].spaced = True  # or a minus would become a hyphen
        return Step(words, span, origin, 1.0 if kind == inputs.MANDATORY else confidence)
    if words and words[0].flags & (COPY | SAME_AS_ANCHOR) == COPY:
        is_symbol = part.sentence.words[start]["flags"] & inputs.SYMBOL
        words[0].flags, words[0].fixed = words[0].flags | SAME_AS_ANCHOR, not is_symbol
        return Step(words, span, Origin.COPIED if is_symbol else Origin.UNKNOWN, confidence)
    if edit >= 0:
        return Step(words, span, Origin.EDIT, confidence, live.sentence_edits[edit])
    return Step(words, span, Origin.BASELINE, confidence)


def _is_figure(source: Sequence[Token], written: Sequence[Token]) -> bool:
    """Whether a term only keeps a figure whole. Its numbers are then copies like any other."""
    text, copy = with_digits(_spelled(source)), with_digits(_spelled(written))
    return any(figure.text == text and figure.copy == copy for figure in figures(text))


def _spelled(tokens: Sequence[Token]) -> str:
    return tokens[0].text + "".join(" " * (a.end < b.start) + b.text for a, b in pairwise(tokens))


def read_words(part: Part, rows: Array, live: Live) -> Iterator[Word]:
    """The words of TARGET_WORD records."""
    return (_word(part, *it, live) for it in _spell(rows, live))


def _spell(rows: Array, live: Live) -> Iterator[tuple[tuple[int, ...], int, list[int]]]:
    forms, glue = live.habits(np.ascontiguousarray(rows["word"]))
    return zip(rows.tolist(), forms[:, 0].tolist(), glue.reshape(-1, 4).tolist(), strict=True)


def _word(part: Part, row: tuple[int, ...], form: int, glue: list[int], live: Live) -> Word:
    """Spelled as in the latest edit, or else as the baseline usually has it."""
    word, _, _, _, at, flags = row
    usual, anchor = live.base.parts.style.forms, part.tokens[at] if at >= 0 else None
    text = live.forms[form] if form >= 0 else usual[word] if word < len(usual) else live.target.key(word)
    # A name that is the same in both languages keeps its capitals, unless they only open the sentence.
    if anchor and (
        flags & COPY or (flags & SAME_AS_ANCHOR and anchor.text.lower() == text and (at or not live.is_cased))
    ):
        text = anchor.text
    return Word(text, word, flags, anchor, glue)
