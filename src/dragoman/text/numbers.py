"""Numbers: what one looks like, and its digits in any script."""

import unicodedata
from typing import NamedTuple

import regex

# Superscripts belong to their number, so that 10⁶ is copied whole.
NUMBER_PATTERN = r"\d+(?:[.,٫٬/]\d+)*[⁰¹²³⁴-⁹]*"

_DIGIT = regex.compile(r"\d")


def with_digits(text: str, zero: str = "0") -> str:
    """The text with its digits written in the script whose zero is given."""
    if zero == "0" and text.isascii():
        return text
    return _DIGIT.sub(lambda digit: chr(ord(zero) + unicodedata.decimal(digit[0], 0)), text)


def digits(text: str) -> str:
    """The text's digits alone, in ASCII."""
    return with_digits("".join(_DIGIT.findall(text)))


def zero_of(number: str) -> str:
    """The zero of the script in which a number starts."""
    return chr(ord(number[0]) - unicodedata.decimal(number[0], 0))


GROUPING, DECIMAL = "grouping", "decimal"
# A source language's grouping and decimal marks. In one "1,250" is over a thousand, in another a fraction.
_MARKS = dict.fromkeys(("en", "ja", "zh"), ",.") | dict.fromkeys(("es", "it", "fr", "de", "pt", "ru"), ".,")
_FORMS = {
    marks: regex.compile(rf"(?:[1-9]\d{{0,2}}(?:[{marks[0]}]\d{{3}})+|\d+)(?:[{marks[1]}]\d+)?")
    for marks in set(_MARKS.values())
}
_ALLOWED = {GROUPING: ("", ",", ".", "٬"), DECIMAL: (".", ",", "٫", "/")}


class NumberStyle(NamedTuple):
    """How a project writes the numbers that it copies. The default leaves them as they are."""

    zero: str = ""
    grouping: str | None = None
    decimal: str | None = None

    def write(self, number: str, source_language: str = "en") -> str:
        marks = _MARKS.get(source_language)
        if marks and _FORMS[marks].fullmatch(number):
            decimal = self.decimal or (marks[0] if self.grouping == marks[1] else marks[1])
            grouping = marks[0] if self.grouping is None else self.grouping
            # One mark for both would make a number a thousand times too large or too small.
            number = number.translate(
                {ord(marks[0]): grouping * (grouping != decimal), ord(marks[1]): decimal}
            )
        return with_digits(number, self.zero) if self.zero else number


def shown_mark(source: str, target: str, source_language: str) -> tuple[str, str] | None:
    """The kind of mark, and the mark, that a translator shows by copying one number so."""
    marks = _MARKS.get(source_language)
    if not marks or not _FORMS[marks].fullmatch(source):
        return None
    grouped, (_, point, fraction) = marks[0] in source, source.partition(marks[1])
    if grouped == bool(point) or len(fraction) > 2:  # three decimals may have been read as thousands
        return None
    kind, typed = (GROUPING, marks[0]) if grouped else (DECIMAL, marks[1])
    for mark in _ALLOWED[kind]:
        if with_digits(source.replace(typed, mark)) == with_digits(target):
            return kind, mark
    return None
