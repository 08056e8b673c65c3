"""Cutting a paragraph into segments, and putting it together again from their translations.

A segment is a span of its paragraph's markup. It is shown with its tags balanced and numbered from 0,
so that a sentence looks the same wherever it stands. Tags around the whole of it are not shown.
"""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from dragoman.formats.inputs import DEEPEST, too_deep
from dragoman.formats.lines import printable
from dragoman.formats.paragraphs import PLACEHOLDER, WALL, Paragraph
from dragoman.text.languages import Language
from dragoman.text.sentences import sentence_spans
from dragoman.text.tags import MARKUP_TAG, Span, Tag, Tagged, join_parts, parse_markup, repair_tags

_STAND_INS = {PLACEHOLDER: "\ufffc", WALL: "\t"}  # while sentences are found
_WORDY = regex.compile(r"[\p{L}\p{N}]")
# A tab or a line break ends a segment, unless a sentence plainly runs on over the break.
_STRETCH = regex.compile(r"(?:[^\t\n]++|(?<=[\p{L},] ?)\n(?= *\p{Ll}))++")
_BREAKS = {"\n": "br", "\t": "t"}
_BREAK = re.compile("(?:(?<! ) +)?([\n\t]) *")
_MARKDOWN = re.compile(r"\s*(?:#{1,6}|[-*•]) +")


class Cutter:
    """The markup of one paragraph, and the pairs of tags that are open at each point of it."""

    def __init__(self, paragraph: Paragraph) -> None:
        self.paragraph = paragraph
        self.markup = paragraph.markup
        self.tags = paragraph.content.tags
        self.spans = [found.span() for found in MARKUP_TAG.finditer(self.markup)] if self.tags else []
        self.ends = [end for _, end in self.spans]
        self.stacks: list[tuple[str, ...]] = [()]  # before each tag, and after the last
        for tag in self.tags:
            stack = self.stacks[-1]
            if len(stack) > DEEPEST:
                raise too_deep("A paragraph's formatting")
            self.stacks.append({"open": (*stack, tag.name), "close": stack[:-1], "empty": stack}[tag.role])

    def sentences(self, language: Language) -> Iterator[Span]:
        text, offsets = self._visible()
        if self.paragraph.splittable:
            marker = _MARKDOWN.match(text)
            spans = [
                (stretch.start() + start, stretch.start() + end)
                for stretch in _STRETCH.finditer(text, marker.end() if marker else 0)
                for start, end in sentence_spans(stretch[0].replace("\n", " "), language)
            ]
        else:
            spans = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
        for start, end in spans:
            if _WORDY.search(text, start, end):
                last = offsets[end - 1]
                after = self.ends[self._tags_before(last)] if self.is_in_tag(last + 1) else last + 1
                yield self.widened(offsets[start], after)

    def is_covered(self, spans: list[Span]) -> bool:
        """Whether nothing to translate lies outside some spans, given in order."""
        edges = [0, *itertools.chain.from_iterable(spans), len(self.markup)]
        gaps = (self.markup[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        return not any(_WORDY.search(MARKUP_TAG.sub("", gap)) for gap in gaps)

    def is_in_tag(self, at: int) -> bool:
        index = self._tags_before(at)
        return index < len(self.spans) and self.spans[index][0] < at

    def shown(self, start: int, end: int) -> tuple[Tagged, dict[str, str | None]]:
        """A span as a translator sees it, and the paragraph's name for each of its tags (None for breaks)."""
        content = parse_markup(self.markup[start:end])
        opened, unclosed = self._crossing(start, end)
        parts: list[str | Tag] = [Tag(name, "open", 0) for name in opened]
        parts += content.parts() + [Tag(name, "close", 0) for name in reversed(unclosed)]
        names: dict[str, str | None] = {}
        local: dict[str, str] = {}
        shown: list[str | Tag] = []
        for part in parts:
            if isinstance(part, Tag):
                name = local.setdefault(part.name, f"{part.name.rstrip('0123456789')}{len(names)}")
                names[name] = part.name
                shown.append(Tag(name, part.role, 0))
                continue
            for index, piece in enumerate(_BREAK.split(part)):
                if index % 2:
                    name = f"{_BREAKS[piece]}{len(names)}"
                    names[name] = None
                    shown += [Tag(name, "empty", 0), " "]
                else:
                    shown.append(printable(piece))
        return join_parts(shown), names

    def rebuilt(self, translations: Iterable[tuple[int, int, str]]) -> Tagged:
        """The paragraph with some spans, given in order, replaced by markup."""
        parts: list[str | Tag] = []
        done = 0
        for start, end, markup in translations:
            source, names = self.shown(start, end)
            opened, unclosed = self._crossing(start, end)
            parts += parse_markup(self.markup[done:start]).parts()
            parts += [Tag(name, "close", 0) for name in reversed(opened)]
            parts += _restored(repair_tags(source, parse_markup(printable(markup))), names)
            parts += [Tag(name, "open", 0) for name in unclosed]
            done = end
        parts += parse_markup(self.markup[done:]).parts()
        return _without_scraps(join_parts(_mended(parts)))

    def _visible(self) -> tuple[str, list[int] | range]:
        """The markup without its tags, and where each character stands in it."""
        if not self.tags:
            return self.markup, range(len(self.markup))
        pieces: list[str] = []
        offsets: list[int] = []
        done = 0
        for tag, (start, end) in zip(self.tags, self.spans, strict=True):
            pieces.append(self.markup[done:start])
            offsets += range(done, start)
            if tag.role == "empty" and tag.name[0] in _STAND_INS:
                pieces.append(_STAND_INS[tag.name[0]])
                offsets.append(start)
            done = end
        return "".join(pieces) + self.markup[done:], [*offsets, *range(done, len(self.markup))]

    def _tags_before(self, at: int) -> int:
        return bisect.bisect_right(self.ends, at)

    def _crossing(self, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The pairs that only close within a span, and those that only open within it."""
        before, after = self.stacks[self._tags_before(start)], self.stacks[self._tags_before(end)]
        around = sum(outer == inner for outer, inner in zip(before, after, strict=False))
        return before[around:], after[around:]

    def widened(self, start: int, end: int) -> Span:
        """The span with the other halves of its pairs, where no text lies between."""
        opened, unclosed = self._crossing(start, end)
        at, index = start, self._tags_before(start) - 1
        while opened and index >= 0 and self.spans[index][1] == at:
            at = self.spans[index][0]
            start = at if self.tags[index].name in opened else start
            index -= 1
        at, index = end, self._tags_before(end)
        while unclosed and index < len(self.spans) and self.spans[index][0] == at:
            at = self.spans[index][1]
            end = at if self.tags[index].name in unclosed else end
            index += 1
        return start, end


def _restored(translation: Tagged, names: dict[str, str | None]) -> list[str | Tag]:
    """A translation's parts with the paragraph's own tags, and with breaks as characters again."""
    parts: list[str | Tag] = []
    text = ""
    for part in translation.parts():
        if isinstance(part, str):
            text += part
        elif name := names[part.name]:
            parts += [_BREAK.sub(r"\1", text), Tag(name, part.role, 0)]
            text = ""
        else:
            text += "\t" if part.name.startswith(_BREAKS["\t"]) else "\n"
    return [*parts, _BREAK.sub(r"\1", text)]


def _mended(parts: list[str | Tag]) -> list[str | Tag]:
    """The parts without the seams where a pair closes and opens again at once."""
    mended: list[str | Tag] = []
    for part in filter(None, parts):
        if isinstance(part, Tag) and part.role == "open" and mended[-1:] == [Tag(part.name, "close", 0)]:
            mended.pop()
        else:
            mended.append(part._replace(at=0) if isinstance(part, Tag) else part)
    return mended


def _without_scraps(content: Tagged) -> Tagged:
    """The content without the pieces of a divided pair that hold no more than a space."""
    pieces = Counter(tag.name for tag in content.tags if tag.role == "open")
    scraps: set[int] = set()
    for index, (tag, following) in enumerate(itertools.pairwise(content.tags)):
        is_pair = tag.role == "open" and following.name == tag.name
        if is_pair and pieces[tag.name] > 1 and not content.text[tag.at : following.at].strip():
            pieces[tag.name] -= 1
            scraps |= {index, index + 1}
    return Tagged(content.text, tuple(tag for index, tag in enumerate(content.tags) if index not in scraps))
