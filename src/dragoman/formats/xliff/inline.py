"""The inline elements of an XLIFF source or target as text with tags, and back."""

import copy
import re
from typing import NamedTuple

from lxml import etree

from dragoman.formats.paragraphs import PLACEHOLDER, Builder, matched
from dragoman.formats.placeholders import add_message
from dragoman.formats.xmlfiles import XML_SPACE, Element, append_text, local
from dragoman.text.tags import Tag, Tagged, join_parts

_OPENERS = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}
_CLOSERS = set(_OPENERS.values())
_WRAPPERS = {"g", "pc", "mrk"}
_INDENT = re.compile(r"\n(?:\t|  )\s*")  # from a program that laid the XML out


class Code(NamedTuple):
    """An element that wraps text, or what comes before and after the text: an element, or literal text."""

    before: Element | str
    after: Element | str = ""
    wraps: bool = False

    @property
    def identity(self) -> str:
        first = self.before
        return first if isinstance(first, str) else f"{local(first)} {first.get('id') or first.get('mid')}"


def plain_text(element: Element) -> str:
    """The words alone: what a code holds is never text."""
    text = element.text or ""
    for child in element:
        if local(child) in _WRAPPERS and not _is_deleted(child):
            text += plain_text(child)
        elif _is_break(child):
            text += " "
        text += child.tail or ""
    return text


class Inline:
    def __init__(self, element: Element, *, protect: bool = True) -> None:
        """With `protect`, codes within the text itself, such as %s, become tags too."""
        self._builder: Builder[Code] = Builder()
        self._protect = protect
        spacing = (owner.get(XML_SPACE) for owner in (element, *element.iterancestors()))
        self._preserve = next(filter(None, spacing), None) == "preserve"
        self._read(element)
        self.content, self.codes = self._builder.content(), self._builder.codes

    def renamed(self, names: dict[str, str]) -> Tagged:
        """The content with tags named by their codes' identities. Those with no name are left out."""
        return join_parts(
            part if isinstance(part, str) else Tag(names[self.codes[part.name].identity], part.role, 0)
            for part in self.content.parts()
            if isinstance(part, str) or self.codes[part.name].identity in names
        )

    def write(self, content: Tagged, target: Element) -> None:
        """Fill a target with text that has this source's tags."""
        target.text = None
        del target[:]
        stack = [target]
        for part in content.parts():
            code = Code(part) if isinstance(part, str) else self.codes[part.name]
            closes = isinstance(part, Tag) and part.role == "close"
            added = code.after if closes else code.before
            if closes and code.wraps:
                stack.pop()
            elif isinstance(added, str):
                append_text(stack[-1], added)
            elif code.wraps:
                stack.append(etree.SubElement(stack[-1], added.tag, added.attrib))
            else:
                stack[-1].append(copy.deepcopy(added))
                stack[-1][-1].tail = None

    def _read(self, element: Element) -> None:
        builder, children = self._builder, list(element)
        closings = matched(map(_edge, children))
        names: dict[int, str] = {}
        self._text(element.text)
        for index, child in enumerate(children):
            name = local(child)
            if index in closings:
                names[closings[index]] = builder.tag("g", "open", Code(child, children[closings[index]]))
            elif index in names:
                builder.close(names[index])
            elif child.get("mtype") in ("seg", "x-sdl-added", "x-sdl-comment"):
                self._read(child)
            elif name in _WRAPPERS and _is_open_to_translation(child):
                opened = builder.tag("g", "open", Code(child, wraps=True))
                self._read(child)
                builder.close(opened)
            elif name and not _is_deleted(child):
                is_wordlike = name in ("x", "ph", "g", "mrk") and not _is_break(child)
                builder.tag(PLACEHOLDER if is_wordlike else "m", "empty", Code(child))
                if _is_break(child) and self._protect and (child.tail or " ")[0].isalnum():
                    builder.text(" ")
            self._text(child.tail)

    def _text(self, text: str | None) -> None:
        if text and not self._preserve:
            text = _INDENT.sub(" ", text)
        if text and self._protect:
            add_message(self._builder, text, Code)
        else:
            self._builder.text(text)


def _edge(element: Element) -> tuple[str | None, bool]:
    name = local(element)
    if name not in _OPENERS and name not in _CLOSERS:
        return None, False
    identity = element.get("rid") or element.get("startRef") or element.get("id")
    return f"{_OPENERS.get(name, name)} {identity}", name in _OPENERS


def _is_break(element: Element) -> bool:
    return (
        element.get("ctype") == "lb"
        or element.get("subType") in ("xlf:lb", "xlf:pb")
        or local(element) == "cp"
    )


def _is_deleted(element: Element) -> bool:
    return element.get("mtype") == "x-sdl-deleted"


def _is_open_to_translation(element: Element) -> bool:
    return element.get("translate") != "no" and element.get("mtype") not in ("protected", "x-sdl-deleted")
