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
# Marks are restyled only from languages with a decimal point: elsewhere "1,250" is a fraction.
_KINDS = {GROUPING: regex.compile(r"[1-9]\d{0,2}(?:,\d{3})+"), DECIMAL: regex.compile(r"\d+\.\d{1,2}")}
_MARKS = {GROUPING: ",", DECIMAL: "."}
_ALLOWED = {GROUPING: ("", ",", ".", "٬"), DECIMAL: (".", ",", "٫", "/")}
_POINT_LANGUAGES = ("en", "ja", "zh")


class NumberStyle(NamedTuple):
    """How a project writes the numbers that it copies. The default leaves them as they are."""

    zero: str = ""
    grouping: str = ","
    decimal: str = "."

    def write(self, number: str) -> str:
        for kind, pattern in _KINDS.items():
            if pattern.fullmatch(number):
                number = number.replace(_MARKS[kind], getattr(self, kind))
                break
        return with_digits(number, self.zero) if self.zero else number


def shown_mark(source: str, target: str, source_language: str) -> tuple[str, str] | None:
    """The kind of mark, and the mark, that a translator shows by copying one number so."""
    if source_language in _POINT_LANGUAGES:
        for kind, pattern in _KINDS.items():
            for mark in _ALLOWED[kind] if pattern.fullmatch(source) else ():
                if with_digits(source.replace(_MARKS[kind], mark)) == with_digits(target):
                    return kind, mark
    return None
