"""Keeping a draft's figures whole. The decoder sees only tokens, and may move or lose a sign or a unit."""

from collections.abc import Iterator, Sequence

import regex

from dragoman.engine.drafts import Draft, Origin, Phrase, Span, Term
from dragoman.text.figures import Figure, figures, unit_at
from dragoman.text.numbers import NUMBER_PATTERN, digits, with_digits, zero_of

_NUMBER = regex.compile(NUMBER_PATTERN)
_WORDS = regex.compile(r"[\p{L}\p{M}\p{Cf} ]+")
_LONGEST = 24  # characters; one search must have room for a whole figure


def figure_copies(text: str, terms: Sequence[Term]) -> list[Term]:
    """Terms that make the decoder copy every figure."""
    return [Term(figure.span, (figure.copy,)) for figure in _free(text, terms)]


def damaged_figures(draft: Draft, terms: Sequence[Term]) -> list[Term]:
    """Terms that make the decoder copy the figures that this draft has damaged."""
    damaged = [figure for figure in _free(draft.source, terms) if not _is_whole(figure, draft)]
    if not damaged:
        return []
    # A completion offers a term's next word as it is given, so give it the draft's digits.
    zero = zero_of(number[0]) if (number := _NUMBER.search(draft.text)) else "0"
    return [Term(figure.span, (with_digits(figure.copy, zero),)) for figure in damaged]


def is_begun(copy: Term, typed: str) -> bool:
    """Whether a translator has typed, or may be typing, one of a figure's numbers in their own way."""
    numbers = {digits(number).lstrip("0") for number in _NUMBER.findall(copy.targets[0])}
    return any(
        digits(number[0]).lstrip("0") in numbers or not typed[number.end() + 1 :]
        for number in _NUMBER.finditer(typed)
    )


def _free(text: str, terms: Sequence[Term]) -> Iterator[Figure]:
    for figure in figures(text):
        taken = any(term.kind == "mandatory" and _overlap(term.span, figure.span) for term in terms)
        if not taken and len(figure.text) <= _LONGEST:
            yield figure


def _is_whole(figure: Figure, draft: Draft) -> bool:
    places = [at for at, phrase in enumerate(draft.phrases) if _overlap(phrase.source_span, figure.span)]
    phrases = draft.phrases[places[0] : places[-1] + 1] if places else ()
    starts = [phrase.source_span[0] for phrase in phrases]
    if not phrases or len(phrases) > len(places) or starts != sorted(starts):
        return False
    text = draft.text[phrases[0].span[0] : phrases[-1].span[1]]
    wanted, written = _NUMBER.findall(figure.numbers), list(_NUMBER.finditer(text))
    orders = [list(map(digits, wanted))]
    if figure.in_words and len(phrases) == 1 and phrases[0].origin is Origin.EDIT:
        orders.append(orders[0][::-1])  # as many type a range among right-to-left words
    for first in range(len(written) - len(wanted) + 1):
        numbers = written[first : first + len(wanted)]
        if [digits(number[0]) for number in numbers] in orders:
            gaps = _NUMBER.split(text[: numbers[-1].end()])[first:-1]
            return _has_signs(figure, gaps, phrases) and _has_unit(figure, text[numbers[-1].end() :], phrases)
    return False


def _has_signs(figure: Figure, gaps: Sequence[str], phrases: Sequence[Phrase]) -> bool:
    """`gaps` are what the draft has before each of the figure's numbers."""
    lead, *joints = _NUMBER.split(figure.numbers)[:-1]
    if lead.endswith("."):
        return False
    if not gaps[0].rstrip(" " * figure.in_words).endswith(lead.strip()) and not (
        figure.in_words and phrases[0].origin is Origin.EDIT and _WORDS.fullmatch(gaps[0])
    ):
        return False
    return all(
        gap.strip() == joint.strip()
        or (figure.in_words and (gap.strip() in ("-", "–") or _WORDS.fullmatch(gap.strip())))
        for gap, joint in zip(gaps[1:], joints, strict=True)
    )


def _has_unit(figure: Figure, after: str, phrases: Sequence[Phrase]) -> bool:
    if not figure.unit:
        return True
    if unit := unit_at(after):
        return unit == unit_at(figure.unit) and all(phrase.text for phrase in phrases)
    return phrases[-1].origin in (Origin.EDIT, Origin.GLOSSARY) and any(map(str.isalpha, after))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
