"""Turning a document to the direction and script of its new language.

Word formats right-to-left runs by a second set of properties (bCs, iCs, szCs, the cs font), and mirrors
alignment and indents by itself in a paragraph that is marked bidi.
"""

from collections.abc import Iterator

import regex

from dragoman.formats.word.properties import child, discard, ensure, named, switch
from dragoman.formats.xmlfiles import Element
from dragoman.text.languages import Language

FONT = "Arial"  # on Windows and macOS, it has every Pashto letter

_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}
_RIGHT = r"\p{bc=AL}\p{bc=R}\p{Arabic}"
_HAS_RIGHT = regex.compile(f"[{_RIGHT}]")
# From a left-to-right letter to the last such letter or digit, with any whole brackets on the way.
_LEFT = regex.compile(
    rf"((?=[\p{{L}}\u200e])\p{{bc=L}}(?:[^{_RIGHT}()\p{{bc=L}}0-9\t\n]*+(?:[\p{{bc=L}}0-9]++|\([^{_RIGHT}()]*+\)))*+)"
)


def word_tag(language: Language) -> str:
    return "prs-AF" if language.code == "prs" else language.tag


def has_right_to_left(text: str) -> bool:
    return bool(_HAS_RIGHT.search(text))


def by_direction(text: str) -> Iterator[tuple[str, bool]]:
    """The stretches of a right-to-left paragraph's text, and whether each runs that way."""
    return ((stretch, index % 2 == 0) for index, stretch in enumerate(_LEFT.split(text)) if stretch)


def turn_run(properties: Element, right_to_left: bool, target: Language) -> None:
    discard(properties, "cs")
    if right_to_left:
        switch(properties, "rtl", True)
        if target.right_to_left:
            _set_font(ensure(properties, "rFonts"))
            ensure(properties, "lang").set(named(properties, "bidi"), word_tag(target))
    else:
        discard(properties, "rtl")
        if not target.right_to_left:
            ensure(properties, "lang").set(named(properties, "val"), word_tag(target))


def turn_block(block: Element, right_to_left: bool) -> None:
    """Set the direction of a paragraph, a table or a section."""
    if block.tag == named(block, "p"):
        switch(ensure(block, "pPr"), "bidi", right_to_left)
    elif block.tag == named(block, "tbl"):
        switch(ensure(block, "tblPr"), "bidiVisual", right_to_left)
    else:
        switch(block, "bidi", right_to_left)


def copy_formatting(root: Element, to_right: bool) -> None:
    """Give every run and style the same weight, slant and size in the new script as it had in the old."""
    for properties in root.iter(named(root, "rPr")):
        for left, right in _TWINS.items():
            old, new = (left, right) if to_right else (right, left)
            if (found := child(properties, old)) is not None:
                twin = ensure(properties, new)
                twin.attrib.clear()
                twin.attrib.update(found.attrib)
            elif to_right:
                discard(properties, new)  # a leftover that never showed


def _set_font(fonts: Element) -> None:
    fonts.set(named(fonts, "cs"), FONT)
    fonts.attrib.pop(named(fonts, "cstheme"), "")
