"""Codes inside a program's messages, such as %s, {name} and <b>, which a translation must keep."""

import re
from collections.abc import Callable

from dragoman.formats.paragraphs import PLACEHOLDER, Builder, Code, matched

PRINTF = r"%(?:\d+\$|\(\w+\))?[-+#0']*+(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[Lqjzt])?[a-zA-Z@]"
_ALWAYS = (
    r"<(?P<closing>/)?(?P<element>[a-zA-Z][\w:-]*)(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>\"']+))*\s*/?>"
    r"|\{\{ ?[\w.]+ ?\}\}|[$%]?\{[\w.]*(?:[:!][^{}\s]{0,20})?\}|&(?:[a-z]+|#\d+);"
)
_CODES = {
    True: re.compile(f"{_ALWAYS}|%%|{PRINTF}"),
    False: re.compile(rf"{_ALWAYS}|(?<![\w%])%(?:\d\$|\(\w+\))?[sd]\b"),
}


def add_message(
    builder: Builder[Code], text: str, code: Callable[[str, str], Code], printf: bool = False
) -> None:
    """Add text with a tag for each code. `code` gets what opens a tag, and what closes it if it is a pair."""
    codes = list(_CODES[printf].finditer(text))
    closings = matched([(found["element"], not found["closing"]) for found in codes])
    names: dict[int, str] = {}
    done = 0
    for index, found in enumerate(codes):
        builder.text(text[done : found.start()])
        done = found.end()
        if index in closings:
            names[closings[index]] = builder.tag("g", "open", code(found[0], codes[closings[index]][0]))
        elif index in names:
            builder.close(names[index])
        else:
            builder.tag("m" if found["element"] else PLACEHOLDER, "empty", code(found[0], ""))
    builder.text(text[done:])
