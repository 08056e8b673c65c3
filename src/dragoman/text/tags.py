"""Tags: formatting and placeholders, kept beside a segment's text so that no model sees them.

In markup, tags are written as OmegaT writes them: `<b0>Give</b0> the dose<x1/>`. Nothing else is special,
so `<` and `&` stand for themselves. Whether a string is markup is for the caller to know.
"""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

import regex

Span = tuple[int, int]
Role = Literal["open", "close", "empty"]

MARKUP_TAG = re.compile(r"<(?:/([a-zA-Z]+[0-9]+)|([a-zA-Z]+[0-9]+)(/)?)>")

# Text that only looks like a tag, such as "<h1>" in a manual, gets an invisible word joiner after its "<".
_BODY = r"(?=\u2060*(?:/[a-zA-Z]+[0-9]+|[a-zA-Z]+[0-9]+/?)>)"
_LOOKALIKE = re.compile(f"<{_BODY}")
_ESCAPED = re.compile(f"<\u2060{_BODY}")

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTERS = rf"[^\s\p{{P}}\p{{S}}{_UNSPACED}]+"
_WORD = regex.compile(rf"{_LETTERS}(?:[-.,'’٫٬/]{_LETTERS})*|\S")
_MID_WORD = regex.compile(rf"(?<=[^\W{_UNSPACED}])[^\W{_UNSPACED}]")
_LOOSE = regex.compile(r"(?<= )(?!\w)|^ ")
_OPENERS = " ([«“"
_STRAY_WORD = 0.9  # just under 1, so that a pair spans one stray word to keep two of its own together
_DEEPEST = 50


class Tag(NamedTuple):
    name: str  # "b0"
    role: Role
    at: int  # an offset in the plain text

    def __str__(self) -> str:
        return f"<{'/' * (self.role == 'close')}{self.name}{'/' * (self.role == 'empty')}>"


class Tagged(NamedTuple):
    text: str
    tags: tuple[Tag, ...] = ()  # in reading order

    @property
    def markup(self) -> str:
        return "".join(escape(part) if isinstance(part, str) else str(part) for part in self.parts())

    def parts(self) -> list[str | Tag]:
        """The tags and the stretches of text between them, in order."""
        parts: list[str | Tag] = []
        done = 0
        for tag in self.tags:
            if tag.at > done:
                parts.append(self.text[done : tag.at])
            parts.append(tag)
            done = tag.at
        if done < len(self.text):
            parts.append(self.text[done:])
        return parts


def join_parts(parts: Iterable[str | Tag]) -> Tagged:
    """The inverse of `Tagged.parts`. The tags' own offsets are ignored."""
    texts, tags, length = [], [], 0
    for part in parts:
        if isinstance(part, str):
            texts.append(part)
            length += len(part)
        else:
            tags.append(Tag(part.name, part.role, length))
    return Tagged("".join(texts), tuple(tags))


def escape(text: str) -> str:
    """Plain text as markup."""
    return _LOOKALIKE.sub("<\u2060", text)


def parse_markup(markup: str) -> Tagged:
    if "<" not in markup:
        return Tagged(markup)
    parts: list[str | Tag] = []
    done = 0
    for found in MARKUP_TAG.finditer(markup):
        role: Role = "close" if found[1] else "empty" if found[3] else "open"
        parts += [_ESCAPED.sub("<", markup[done : found.start()]), Tag(found[1] or found[2], role, 0)]
        done = found.end()
    return join_parts([*parts, _ESCAPED.sub("<", markup[done:])])


def partners(tags: tuple[Tag, ...]) -> dict[int, int]:
    """For each opening tag that is properly closed, its index and that of the closing tag."""
    pairs = {}
    stack: list[int] = []
    waiting: Counter[str] = Counter()
    for index, tag in enumerate(tags):
        if tag.role == "open":
            stack.append(index)
            waiting[tag.name] += 1
        elif tag.role == "close":
            while waiting[tag.name]:
                opening = stack.pop()
                waiting[tags[opening].name] -= 1
                if tags[opening].name == tag.name:
                    pairs[opening] = index
                    break
    return pairs


def broken_tags(source: Tagged, target: Tagged) -> list[str]:
    """What is wrong with a translation's tags, a message for each fault."""
    wanted, given = Counter(map(str, source.tags)), Counter(map(str, target.tags))
    faults = [f"{tag} is missing" for tag in wanted - given]
    for tag in given - wanted:
        if tag in wanted:
            faults.append(f"{tag} is repeated")
        elif tag not in source.text:
            faults.append(f"{tag} is not in the source")
    for name in _paired_names(source) - _paired_names(target):
        if given[f"<{name}>"] and given[f"</{name}>"]:
            faults.append(f"<{name}> and </{name}> are out of order")
    return faults


def repair_tags(source: Tagged, target: Tagged) -> Tagged:
    """The translation with exactly the source's tags, properly nested. Lost tags go to the end."""
    if not source.tags and not target.tags:
        return target
    left = Counter((tag.name, tag.role) for tag in source.tags)
    paired = _paired_names(source)
    parts: list[str | Tag] = []
    stack: list[str] = []

    def add(name: str, role: Role) -> None:
        left[name, role] -= 1
        parts.append(Tag(name, role, 0))

    for part in target.parts():
        if isinstance(part, str):
            parts.append(part)
        elif (part.name, part.role) not in left:
            if str(part) in source.text:
                parts.append(str(part))
        elif part.role == "close" and part.name in paired:
            while part.name in stack:
                add(stack.pop(), "close")
        elif left[part.name, part.role] > 0:
            add(part.name, part.role)
            if part.role == "open" and part.name in paired:
                stack.append(part.name)
    while stack:
        add(stack.pop(), "close")
    for tag in source.tags:
        if left[tag.name, tag.role] > 0:
            add(tag.name, tag.role)
    return join_parts(parts)


def _paired_names(tagged: Tagged) -> Counter[str]:
    return Counter(tagged.tags[opening].name for opening in partners(tagged.tags))


class Placement(NamedTuple):
    tagged: Tagged
    doubtful: bool  # a translator should look at it


def place_tags(source: Tagged, draft: str, links: Iterable[tuple[Span, Span]]) -> Placement:
    """Put the source's tags into a draft, around the words that translate the words they held.

    Each link joins a span of `source.text` to a span of the draft. Every tag is placed once, nested as
    in the source, and never inside a word.
    """
    if not source.tags:
        return Placement(Tagged(draft), False)
    placer = _Placer(source, draft, links)
    placed = placer.place(range(len(source.tags)), (0, len(source.text)), range(len(placer.words)), 0)
    return Placement(_with_spaces(source, draft, placed), placer.doubtful)


class _Placed(NamedTuple):
    at: int  # in the draft
    number: int  # among the source's tags


class _Placer:
    def __init__(self, source: Tagged, draft: str, links: Iterable[tuple[Span, Span]]) -> None:
        self.source = source
        self.partners = partners(source.tags)
        self.doubtful = False
        self.words = [word.span() for word in _WORD.finditer(draft)]
        self.origins: list[list[Span]] = [[] for _ in self.words]  # the source words behind each word
        ends = [end for _, end in self.words]
        for origin, (start, end) in links:
            word = bisect.bisect_right(ends, start)
            while word < len(ends) and self.words[word][0] < end:
                self.origins[word].append(origin)
                word += 1

    def place(self, numbers: range, span: Span, words: range, depth: int) -> list[_Placed]:
        """Place the tags that lie within a span of the source among the words that translate it."""
        tags = self.source.tags
        groups: list[list[_Placed]] = []
        taken: dict[int, range] = {}  # for a word, the words of the pair that holds it
        singles = []
        number = numbers.start
        while number < numbers.stop:
            closing = self.partners.get(number, number) if depth < _DEEPEST else number
            inner = tags[number].at, tags[closing].at
            held = self._held(inner, span, words, taken) if closing > number else None
            if held:
                taken |= dict.fromkeys(held, held)
                opening = _Placed(self.words[held[0]][0], number)
                within = self.place(range(number + 1, closing), inner, held, depth + 1)
                groups.append([opening, *within, _Placed(self.words[held[-1]][1], closing)])
            else:
                singles.append(range(number, closing + 1))
            number = closing + 1
        for single in singles:
            at = self._point(tags[single.start].at, span, words, taken)
            groups.append([_Placed(at, number) for number in single])
        groups.sort(key=lambda group: (group[0].at, group[-1].at, group[0].number))
        return [placed for group in groups for placed in group]

    def _held(self, inner: Span, outer: Span, words: range, taken: dict[int, range]) -> range | None:
        """The run of free words that best translates the text of a pair."""
        text = self.source.text
        start, end = inner
        if not text[start:end].strip():
            return None
        if not taken and not (text[outer[0] : start] + text[end : outer[1]]).strip():
            return words
        best, most, first, gain, wanted = None, 0.0, None, 0.0, 0
        for word in words:
            inside = any(left < end and start < right for left, right in self.origins[word])
            wanted += inside
            if word in taken:
                first = None
            elif inside:
                first, gain = (word, 1.0) if first is None or gain <= 0 else (first, gain + 1)
                if gain > most:
                    best, most = range(first, word + 1), gain
            elif self.origins[word]:
                gain -= _STRAY_WORD
        self.doubtful |= most < max(wanted, 1) or bool(
            _MID_WORD.match(text, start) or _MID_WORD.match(text, end)
        )
        free = [word for word in words if word not in taken]
        if best is None and free:
            guess = words.start + len(words) * (start - outer[0]) / (outer[1] - outer[0])
            word = min(free, key=lambda word: (bool(self.origins[word]), abs(word - guess)))
            return range(word, word + 1)
        return best

    def _point(self, at: int, span: Span, words: range, taken: dict[int, range]) -> int:
        """Where a tag with no text of its own goes: beside the translation of the word that it touches."""
        if not words:
            return 0
        text = self.source.text
        before, after = text[span[0] : at], text[at : span[1]]
        if not before.strip():
            return self.words[words[0]][0]
        if not after.strip():
            return self.words[words[-1]][1]
        leads = before[-1].isspace() and after[0].isalnum()
        neighbour = at if leads else span[0] + len(before.rstrip()) - 1
        distances = [
            (max(left - neighbour, neighbour + 1 - right, 0), word if leads else -word)
            for word in words
            for left, right in self.origins[word]
        ]
        distance, word = min(distances, default=(1, words[-1]))
        self.doubtful |= distance > 0
        held = taken.get(abs(word), [abs(word)])
        return self.words[held[0]][0] if leads else self.words[held[-1]][1]


def _with_spaces(source: Tagged, draft: str, placed: list[_Placed]) -> Tagged:
    """The draft with its tags. A placeholder that stood apart like a word does so again."""
    parts: list[str | Tag] = []
    done = 0
    for at, group in itertools.groupby(placed, key=lambda tag: tag.at):
        tags = [source.tags[number] for _, number in group]
        parts.append(draft[done:at])
        done = at
        loose = [
            index
            for index, tag in enumerate(tags)
            if tag.role == "empty" and _LOOSE.match(source.text, tag.at)
        ]
        for index, tag in enumerate(tags):
            if index in loose and (index > loose[0] or draft[at - 1 : at].strip(_OPENERS)):
                parts.append(" ")
            parts.append(tag)
            if loose and index == loose[-1] and draft[at : at + 1].isalnum():
                parts.append(" ")
    return join_parts([*parts, draft[done:]])
