"""Numbers: what one looks like, and its digits in any script."""

import unicodedata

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
