"""A plain text document: each line is a paragraph."""

import re
from collections.abc import Mapping

from dragoman.formats.lines import decode, split_lines
from dragoman.formats.paragraphs import Contents, Paragraph, Rewrite
from dragoman.text.languages import Language
from dragoman.text.tags import Tagged

_HEADING = re.compile(r"(#{1,6}) .*|(?:chapter|فصل|څپرکی) \S+(?:.{0,80}[^.])?", re.IGNORECASE)
_ITEM = re.compile(r"\s*(?:[-*•]|\(?\d{1,3}[.)])\s")


def read_document(data: bytes, name: str, source: Language, target: Language) -> Contents:
    text = decode(data, name, languages=[source])
    lines = split_lines(text)
    ending = "\r\n" if "\r\n" in text else "\n"

    def write(rewrites: Mapping[int, Rewrite]) -> bytes:
        written = (
            rewrites[index].content.text if index in rewrites else line for index, line in enumerate(lines)
        )
        return "".join(line + ending for line in written).encode()

    return Contents(list(map(_paragraph, lines)), write, [])


def _paragraph(line: str) -> Paragraph:
    if heading := _HEADING.fullmatch(line.strip()):
        return Paragraph(Tagged(line), "heading", len(heading[1] or "#"))
    return Paragraph(Tagged(line), "item", 1) if _ITEM.match(line) else Paragraph(Tagged(line))
