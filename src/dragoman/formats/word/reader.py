"""A Word document's paragraphs in reading order, wherever they are kept, and writing them back."""

import functools
import re
from collections.abc import Mapping

from dragoman.formats.paragraphs import Contents, Kind, Paragraph, Rewrite
from dragoman.formats.word.direction import copy_formatting, turn_block
from dragoman.formats.word.package import Package
from dragoman.formats.word.properties import child, named, number, value
from dragoman.formats.word.revisions import accept_changes
from dragoman.formats.word.runs import Runs
from dragoman.formats.xmlfiles import Element, local
from dragoman.text.languages import Language

_OUT_OF_REACH = {
    "comments": "comments",
    "chart": "charts",
    "diagramData": "SmartArt",
    "oleObject": "embedded objects",
    "package": "embedded objects",
    "aFChunk": "inserted files",
    "image": "pictures",
}
_BODY_LEVEL = 9  # the outline level of text that is not a heading
_WIDEST_TABLE = 63  # Word's own limit


def read_document(data: bytes, name: str, source: Language, target: Language) -> Contents:
    package = Package(data, name)
    notices = []
    if sum(map(accept_changes, package.roots)):
        notices.append(f"{name} has pending tracked changes. It is read as if all were accepted.")
    if missed := sorted({what for kind, what in _OUT_OF_REACH.items() if kind in package.relations}):
        notices.append(f"{name}: any text in these is not translated: {', '.join(missed)}.")
    story = _Story(package)

    def write(rewrites: Mapping[int, Rewrite]) -> bytes:
        if not rewrites:
            return data
        if source.right_to_left != target.right_to_left:
            _turn(package, story, rewrites, target.right_to_left)
        for index, rewrite in rewrites.items():
            for runs in story.copies[index]:
                runs.write(rewrite.content, target)
        return package.save()

    return Contents(story.paragraphs, write, notices)


def read_tables(data: bytes, name: str) -> list[list[list[str]]]:
    """The text of each table's cells, row by row."""
    document = Package(data, name).document
    accept_changes(document)
    rows: dict[Element | None, list[list[str]]] = {}
    for row in document.iter(named(document, "tr")):
        cells = [""] * min(number(row, "trPr", "gridBefore") or 0, _WIDEST_TABLE)
        for cell in _nearest(row, "tc"):
            cells.append("\n".join(Runs(paragraph).content.text for paragraph in _nearest(cell, "p")))
            cells += [""] * (min(number(cell, "tcPr", "gridSpan") or 1, _WIDEST_TABLE) - 1)
        rows.setdefault(next(row.iterancestors(named(row, "tbl")), None), []).append(cells)
    return list(rows.values())


def _nearest(parent: Element, name: str) -> list[Element]:
    """Children of a name, looking through content controls."""
    found = []
    for element in parent:
        if local(element) == name:
            found.append(element)
        elif local(element) in ("sdt", "sdtContent", "customXml"):
            found += _nearest(element, name)
    return found


class _Story:
    """The body, with each text box and note after its paragraph, and then the headers and footers."""

    def __init__(self, package: Package) -> None:
        self.paragraphs: list[Paragraph] = []
        self.copies: list[list[Runs]] = []  # a text box is stored twice, for new and old versions of Word
        self._styles = {
            value(style, attribute="styleId"): style
            for root in package.parts.get("styles", ())
            for style in root.iterchildren("{*}style")
        }
        self._notes = {
            (f"{kind}Reference", value(note, attribute="id")): note
            for kind in ("footnote", "endnote")
            for root in package.parts.get(f"{kind}s", ())
            for note in root.iterchildren(f"{{*}}{kind}")
        }
        self._style = functools.cache(self._inherited)
        self._originals: dict[Element | None, dict[str, list[int]]] = {}
        self._add(package.document, "text")
        for root in package.parts.get("header", []) + package.parts.get("footer", []):
            self._add(root, "margin")

    def _add(self, root: Element, kind: Kind) -> None:
        tags = [named(root, name) for name in ("p", "footnoteReference", "endnoteReference")]
        for element in root.iter(*tags):
            if element.tag == tags[0]:
                self._add_paragraph(element, kind)
            elif (
                note := self._notes.pop((local(element), value(element, attribute="id")), None)
            ) is not None:
                self._add(note, "note")

    def _add_paragraph(self, element: Element, kind: Kind) -> None:
        runs = Runs(element)
        if not runs.content.text.strip():
            return
        branch = next(element.iterancestors("{*}Choice", "{*}Fallback"), None)
        if branch is not None:
            originals = self._originals.setdefault(branch.getparent(), {}).setdefault(runs.content.markup, [])
            if local(branch) == "Choice":
                originals.append(len(self.paragraphs))
            elif originals:
                self.copies[originals.pop(0)].append(runs)
                return
        self.paragraphs.append(
            Paragraph(runs.content, *(self._role(element) if kind == "text" else (kind, 0)))
        )
        self.copies.append([runs])

    def _role(self, paragraph: Element) -> tuple[Kind, int]:
        if next(paragraph.iterancestors(named(paragraph, "tc")), None) is not None:
            return "cell", 0
        outline, listing = self._style(value(paragraph, "pPr", "pStyle"))
        own_outline, own_listing = _levels(paragraph)
        outline = outline if own_outline is None else own_outline
        listing = listing if own_listing is None else own_listing
        if outline is not None and outline < _BODY_LEVEL:
            return "heading", outline + 1
        return ("item", listing) if listing else ("text", 0)

    def _inherited(self, identity: str | None) -> tuple[int | None, int | None]:
        outline = listing = None
        seen = set()
        while identity is not None and identity in self._styles and identity not in seen:
            seen.add(identity)
            style = self._styles[identity]
            own_outline, own_listing = _levels(style)
            if built_in := re.fullmatch("heading ([1-9])", (value(style, "name") or "").lower()):
                own_outline = int(built_in[1]) - 1
            outline = own_outline if outline is None else outline
            listing = own_listing if listing is None else listing
            identity = value(style, "basedOn")
        return outline, listing


def _levels(owner: Element) -> tuple[int | None, int | None]:
    """The outline level and the list level (0 for none) that a paragraph or style sets itself."""
    numbering = child(owner, "pPr", "numPr")
    listing = None
    if numbering is not None:
        listing = 0 if number(numbering, "numId") == 0 else (number(numbering, "ilvl") or 0) + 1
    return number(owner, "pPr", "outlineLvl"), listing


def _turn(package: Package, story: _Story, rewrites: Mapping[int, Rewrite], to_right: bool) -> None:
    """Mirror the document, but for paragraphs and tables that are still wholly in the source language."""
    waiting: set[Element] = set()
    done: set[Element] = set()
    for index, copies in enumerate(story.copies):
        if index in rewrites or any(map(str.isalpha, story.paragraphs[index].text)):
            for runs in copies:
                blocks = runs.paragraph, *runs.paragraph.iterancestors("{*}tbl")
                (done if index in rewrites else waiting).update(blocks)
    for root in package.roots:
        copy_formatting(root, to_right)
        for block in list(root.iter(*(named(root, name) for name in ("p", "tbl", "sectPr")))):
            if block in done or block not in waiting:
                turn_block(block, to_right)
