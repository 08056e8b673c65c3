"""Figures: numbers whose meaning lies also in the signs, numbers and units beside them."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from dragoman.text.keys import loose_key
from dragoman.text.languages import language
from dragoman.text.numbers import NUMBER_PATTERN

# Units of doses, each with how its names and symbols begin, as loose keys. The names are model-written.
_GRAM, _LITRE, _MILLI = "[گغ]را?م", "لی?[تټ]ر", "می?لی"
_UNITS = {
    "mg": f"{_MILLI}{_GRAM}|mill?igram|mg",
    "mcg": f"م[ای]+کرو{_GRAM}|microgram|mcg|[µμu]g",
    "kg": f"کیلو(?:{_GRAM}|(?!م))|[kq]u?ilo(?!m)|chilo(?!m)|kg",
    "g": rf"{_GRAM}|gram|g(?!\p{{L}})",
    "ml": f"{_MILLI}{_LITRE}|سیسی|mill?ilit|ml",
    "l": rf"{_LITRE}|lit(?:er|r)|l(?!\p{{L}})",
}
UNIT_LANGUAGES = ("en", "es", "it", "fr", "de", "prs", "fa", "ps")  # whose names those are
_NAMED = {unit: regex.compile(names) for unit, names in _UNITS.items()}
_UNIT = r"(?:[mk]g|mcg|[µμ]g|g|m[lL]|L)(?![\w'’])"
_WORDS_OF_A_UNIT = 3

_FIGURE = regex.compile(
    r"(?P<comparison>[<>≤≥±~]=? ?)?"
    r"(?P<sign>(?<![^\s(\[=<>≤≥])[-−+.])?"
    rf"(?<!\w|\w[.,]|\p{{L}}-)(?P<number>{NUMBER_PATTERN})"
    rf"(?:(?:(?P<dash>[-–])|(?P<joint>[:×]|[ \u00a0\u202f](?=\d\d)))(?P<number>{NUMBER_PATTERN}))*"
    rf"(?: ?(?P<unit>{_UNIT})(?P<per>/(?:{_UNIT}|d[lL]\b))?)?"
)
_WORD = regex.compile(r"\p{L}+")
_DIGIT = regex.compile(r"\d")


class Figure(NamedTuple):
    span: tuple[int, int]
    text: str
    numbers: str  # the text up to its unit
    unit: str  # as typed, or ""
    in_words: bool  # whether a translator may put its signs into words, as with "3-5" and "<7"

    @property
    def copy(self) -> str:
        """How a draft writes it. Among right-to-left words, ".5" would be drawn as "5."."""
        return regex.sub(r"(?<!\d)\.(?=\d)", "0.", self.text)


def figures(text: str) -> Iterator[Figure]:
    """Such as -5, .5, <7.2, 10:30, 3-5, +93 70 123 4567 and 10 mg/kg. A bare number is none."""
    for found in _FIGURE.finditer(text) if _DIGIT.search(text) else ():
        if found[0] != found["number"]:
            numbers = text[found.start() : found.end("number")]
            in_words = not (found["sign"] or found["joint"]) and len(found.captures("dash")) < 2
            yield Figure(found.span(), found[0], numbers, found["unit"] or "", in_words)


def unit_at(text: str, at: int = 0) -> str | None:
    """The unit of dose whose symbol or name stands at a place, in one spelling."""
    words = text[at : at + 60].replace("-", " ").split()[:_WORDS_OF_A_UNIT]
    keys = [loose_key(word, language("prs")) for word in words]
    for written in ("".join(keys[:length]) for length in range(1, len(keys) + 1)):
        for unit, names in _NAMED.items():
            if names.match(written):
                return unit
    return None


def units_in(text: str) -> set[str]:
    """The units that a text names anywhere, but for g and L, whose names begin other words too."""
    return {unit_at(text, word.start()) or "g" for word in _WORD.finditer(text)} - {"g", "l"}
