"""A document of any format as segments to translate, and back again with their translations."""

import functools
import importlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from dragoman.errors import InputError
from dragoman.formats.inputs import LARGEST_FILE, check_size, reading, refuse_unreadable
from dragoman.formats.lines import printable
from dragoman.formats.paragraphs import Contents, Paragraph, Rewrite
from dragoman.formats.segments import Cutter
from dragoman.text.languages import Language
from dragoman.text.tags import MARKUP_TAG, join_parts

__all__ = ["Document", "Paragraph", "Segment", "Translation", "open_document"]

# Each of these modules has `read_document`. They are imported only when needed.
_MODULES = {
    suffix: module
    for module, suffixes in {
        "word.reader": ".docx .docm .dotx",
        "xliff.reader": ".xlf .xliff .sdlxliff .mqxliff .mxliff",
        "po": ".po .pot",
        "html": ".html .htm .xhtml",
    }.items()
    for suffix in suffixes.split()
}
# Translating these as plain text would wreck them.
_NOT_DOCUMENTS = {".tmx", ".tbx", ".xml", ".json", ".csv", ".xlsx", ".xls", ".ods", ".odt", ".pptx", ".zip"}


class Segment(NamedTuple):
    paragraph: int
    start: int  # in the paragraph's markup
    end: int
    source: str  # markup
    chapter: int = 0
    target: str | None = None  # markup: the translation that the file already has


class Translation(NamedTuple):
    paragraph: int
    start: int
    end: int
    text: str  # markup
    confirmed: bool = True  # XLIFF and PO mark the others as needing review


def is_plain_text(name: str) -> bool:
    return PurePath(name).suffix.lower() not in {*_MODULES, *_NOT_DOCUMENTS}


def open_document(data: bytes, name: str, source: Language, target: Language) -> "Document":
    """Read a document in the format that its name's suffix gives; plain text by default."""
    check_size(len(data), LARGEST_FILE, name)
    suffix = PurePath(name).suffix.lower()
    if suffix in _NOT_DOCUMENTS:
        raise InputError(f"{name} is not a document to translate. Give Word, XLIFF, PO, HTML or plain text.")
    refuse_unreadable(data, name)
    module = importlib.import_module(f"dragoman.formats.{_MODULES.get(suffix, 'plain')}")
    return Document(name, source, functools.partial(module.read_document, data, name, source, target))


class Document:
    """Get one from `open_document`. The same bytes always give the same paragraphs."""

    def __init__(self, name: str, language: Language, read: Callable[[], Contents]) -> None:
        self.name, self.language, self._read = name, language, read
        with reading(name):
            contents = read()
        self._unwritten = [contents]
        self.notices = contents.notices
        self.paragraphs, self.chapters = _in_chapters(contents.paragraphs)

    def segments(self) -> list[Segment]:
        """The sentences, in reading order. What has no letter or digit is left out."""
        segments = []
        for index, paragraph in enumerate(self.paragraphs):
            cutter = Cutter(paragraph)
            segments += [_segment(cutter, index, *span) for span in cutter.sentences(self.language)]
        return segments

    def segment(self, paragraph: int, start: int, end: int) -> Segment:
        return _segment(self._cutter(paragraph, [(start, end)]), paragraph, start, end)

    def split(self, segment: Segment, at: int) -> tuple[Segment, Segment]:
        """Cut a segment in two, at an offset in its `source`."""
        cutter = self._cutter(segment.paragraph, [(segment.start, segment.end)])
        if not cutter.paragraph.splittable:
            raise InputError("This segment cannot be split: the file fixes its segments.")
        # The source shows other tags and spaces than the paragraph has, but the same printed characters.
        before = sum(index < at for index in _printed(segment.source))
        printed = [segment.start + index for index in _printed(cutter.markup[segment.start : segment.end])]
        if not 0 < before < len(printed):
            raise InputError("A segment can be split only between two of its characters.")
        return (
            _segment(cutter, segment.paragraph, *cutter.widened(segment.start, printed[before - 1] + 1)),
            _segment(cutter, segment.paragraph, *cutter.widened(printed[before], segment.end)),
        )

    def join(self, first: Segment, second: Segment) -> Segment:
        if first.paragraph != second.paragraph or first.end > second.start:
            raise InputError("Only neighbours in one paragraph can be joined.")
        return self.segment(first.paragraph, first.start, second.end)

    def write(self, translations: Iterable[Translation]) -> bytes:
        """The file with these translations. Other segments stay as they are, and damaged tags are mended."""
        rewrites = {}
        for index, group in itertools.groupby(sorted(translations), key=lambda given: given.paragraph):
            given = list(group)
            cutter = self._cutter(index, [(one.start, one.end) for one in given])
            first = given[0]
            if (
                cutter.paragraph.target
                and not first.confirmed
                and first.text == self.segment(*first[:3]).target
            ):
                continue  # the file's own translation, which keeps its state
            content = cutter.rebuilt((one.start, one.end, one.text) for one in given)
            is_whole = cutter.is_covered([(one.start, one.end) for one in given])
            rewrites[index] = Rewrite(content, is_whole and all(one.confirmed for one in given))
        with reading(self.name):
            try:
                contents = self._unwritten.pop()
            except IndexError:
                contents = self._read()
            return contents.write(rewrites)

    def _cutter(self, paragraph: int, spans: list[tuple[int, int]]) -> Cutter:
        if 0 <= paragraph < len(self.paragraphs):
            cutter = Cutter(self.paragraphs[paragraph])
            edges = [0, *itertools.chain.from_iterable(spans), len(cutter.markup)]
            if edges == sorted(edges) and not any(map(cutter.is_in_tag, edges)):
                return cutter
        raise InputError(f"{self.name} has no such segments in paragraph {paragraph + 1}.")


def _segment(cutter: Cutter, index: int, start: int, end: int) -> Segment:
    source, names = cutter.shown(start, end)
    target = None
    if existing := cutter.paragraph.target:
        local = {theirs: ours for ours, theirs in names.items()}
        parts = [
            printable(part) if isinstance(part, str) else part._replace(name=local[part.name])
            for part in existing.parts()
            if isinstance(part, str) or part.name in local
        ]
        target = join_parts(parts).markup.strip()
    return Segment(index, start, end, source.markup, cutter.paragraph.chapter, target)


def _printed(markup: str) -> list[int]:
    """Where the characters stand that are neither tags nor blanks."""
    blanked = MARKUP_TAG.sub(lambda tag: " " * len(tag[0]), markup)
    return [index for index, character in enumerate(blanked) if printable(character).strip()]


def _in_chapters(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], list[str]]:
    """Chapters start at the highest level of heading that is used twice: a lone one is the title."""
    levels = Counter(paragraph.level for paragraph in paragraphs if paragraph.kind == "heading")
    top = min((level for level, count in levels.items() if count > 1), default=0)
    titles = [""]
    placed = []
    for paragraph in paragraphs:
        if paragraph.kind == "heading" and paragraph.level == top and paragraph.text.strip():
            # Whatever comes before the first chapter goes with it, so that chapters keep their numbers.
            titles = [*filter(None, titles), " ".join(paragraph.text.split())]
        placed.append(paragraph._replace(chapter=len(titles) - 1))
    return placed, titles
