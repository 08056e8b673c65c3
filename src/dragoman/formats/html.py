"""HTML pages and fragments. Translations are spliced into the page's own text, so the rest stays as it is."""

import html
import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser

from dragoman.errors import InputError
from dragoman.formats.inputs import DEEPEST, too_deep
from dragoman.formats.lines import decode
from dragoman.formats.paragraphs import (
    PLACEHOLDER,
    WALL,
    Builder,
    Contents,
    Kind,
    Paragraph,
    Rewrite,
    matched,
)
from dragoman.text.languages import Language
from dragoman.text.tags import Tagged

_LETTERS = {"a": "a", "b": "b", "strong": "b", "i": "i", "em": "i", "u": "u", "sub": "s", "sup": "s"}
_STYLING = "abbr acronym bdi bdo big cite data del dfn font ins mark nobr q s small span strike time tt"
_LETTERS |= dict.fromkeys(_STYLING.split(), "f")
_INLINE_OBJECTS = {"br": WALL, "img": "g", "input": PLACEHOLDER, "wbr": "m"}
_VOID = {*_INLINE_OBJECTS, "area", "base", "col", "embed", "hr", "link", "meta", "source", "track"}
_VERBATIM = {"script", "style", "svg", "math", "textarea", "code", "kbd", "samp", "var", "pre"}
_VERBATIM_INLINE = {"code", "kbd", "samp", "var", "math", "svg", *_LETTERS}
_KINDS: dict[str, Kind] = {
    "li": "item",
    "dt": "item",
    "dd": "item",
    "td": "cell",
    "th": "cell",
    "title": "margin",
}
_WORDED_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_CHARSET = re.compile(
    r"""(<meta\b[^<>]*?charset\s*=\s*["']?|<\?xml[^<>]*?encoding=["'])([\w-]+)""", re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"""\s+([^\s=/>]+)(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*))?""")
_SPACES = re.compile(r"[ \t\r\n\f]+")


@dataclass
class _Token:
    role: str  # "open", "close", "text", "verbatim" or "other"
    start: int
    name: str = ""  # of the element
    text: str = ""
    attributes: dict[str, str | None] = field(default_factory=dict)
    raw: str = ""

    @property
    def is_inline(self) -> bool:
        if self.role == "verbatim":
            return self.name in _VERBATIM_INLINE
        return not self.name or self.name in _LETTERS or self.name in _INLINE_OBJECTS

    def set(self, attribute: str, value: str) -> None:
        written = f' {attribute}="{html.escape(value)}"'
        present = (found for found in _ATTRIBUTE.finditer(self.raw) if found[1].lower() == attribute)
        start, end = next((found.span() for found in present), (len(self.name) + 1,) * 2)
        self.raw = self.raw[:start] + written + self.raw[end:]


class _Tokenizer(HTMLParser):
    """Cuts a page into tokens that together are its exact text. An element to leave alone is one token."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.tokens: list[_Token] = []
        self._lines = [0, *(found.end() for found in re.finditer("\n", page))]
        self._depth = 0  # within the verbatim element
        self._nested = 0  # formatting that has been opened since any other tag, and not closed
        self.feed(page)
        # Given markup that never ends, `close` tries each "<" anew, in quadratic time.
        if not self.rawdata.startswith("<"):
            self.close()
        elif ">" in self.rawdata and not self._depth:
            raise ValueError(f"a tag or comment on line {self.getpos()[0]} is never closed")
        else:
            self.handle_data(html.unescape(self.rawdata))
        for token, following in itertools.pairwise([*self.tokens, _Token("other", len(page))]):
            token.raw = page[token.start : following.start]

    def _add(self, role: str, name: str = "", text: str = "") -> None:
        line, column = self.getpos()
        if name and not self._depth:
            step = {"open": 1, "close": -1}.get(role, 0)
            self._nested = max(0, self._nested + step) if name in _LETTERS and name != "a" else 0
            # The limit itself is kept later, on tags that are closed. This spares reading the whole page.
            if self._nested > 100 * DEEPEST:
                raise too_deep(f"The formatting on line {line:,}")
        if not self._depth:
            self.tokens.append(_Token(role, self._lines[line - 1] + column if self.tokens else 0, name, text))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        barred = (
            attributes.get("translate") == "no" or "notranslate" in (attributes.get("class") or "").split()
        )
        if self._depth:
            self._depth += tag == self.tokens[-1].name
        elif tag not in _VOID and (tag in _VERBATIM or (barred and tag not in ("html", "body"))):
            self._add("verbatim", tag)
            self._depth = 1
        else:
            self._add("open", tag)
            self.tokens[-1].attributes = {} if barred else attributes

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _VOID:
            self.handle_starttag(tag, attrs)
        else:
            self._add("other", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("close", tag)
        if self._depth:
            self._depth -= tag == self.tokens[-1].name

    def handle_data(self, data: str) -> None:
        self._add("text", text=data)

    def handle_comment(self, data: str) -> None:
        self._add("other")

    def handle_decl(self, decl: str) -> None:
        self._add("other", "!doctype")

    handle_pi = unknown_decl = handle_comment


def read_document(data: bytes, name: str, source: Language, target: Language) -> Contents:
    declared = _CHARSET.search(data[:4096].decode("latin-1"))
    page = decode(data, name, declared[2] if declared else None, [source])
    try:
        tokens = _Tokenizer(page).tokens
    except (AssertionError, ValueError) as error:  # html.parser's ways of refusing "<![bogus" and "&#999...;"
        raise InputError(f"{name} is not valid HTML: {str(error)[:80]}.") from error
    paragraphs: list[Paragraph] = []
    stretches: dict[int, tuple[list[_Token], dict[str, list[_Token]]]] = {}
    attributes: dict[int, tuple[_Token, str]] = {}
    role: tuple[Kind, int] = ("text", 0)
    for is_inline, group in itertools.groupby(tokens, key=lambda token: token.is_inline):
        stretch = list(group)
        if not is_inline:
            for token in stretch:
                role = _role(token, role)
        elif any(token.text.strip() for token in stretch):
            builder = _built(stretch)
            stretches[len(paragraphs)] = stretch, builder.codes
            paragraphs.append(Paragraph(builder.content(), *role))
        for token, attribute in itertools.product(stretch, _WORDED_ATTRIBUTES):
            if text := _SPACES.sub(" ", token.attributes.get(attribute) or "").strip():
                attributes[len(paragraphs)] = token, attribute
                paragraphs.append(Paragraph(Tagged(text), "note"))

    def write(rewrites: Mapping[int, Rewrite]) -> bytes:
        if not rewrites:
            return data
        for index in rewrites.keys() & attributes.keys():
            token, attribute = attributes[index]
            token.set(attribute, rewrites[index].content.text)
        _declare(tokens, source, target)
        for index in rewrites.keys() & stretches.keys():
            _splice(*stretches[index], rewrites[index].content)
        return "".join(token.raw for token in tokens).encode()

    return Contents(paragraphs, write, [])


def _role(block: _Token, current: tuple[Kind, int]) -> tuple[Kind, int]:
    """What text is after the start or end of a block."""
    if re.fullmatch("h[1-6]", block.name):
        return ("heading", int(block.name[1])) if block.role == "open" else ("text", 0)
    if block.name in _KINDS and block.role == "open":
        return _KINDS[block.name], int(_KINDS[block.name] == "item")
    return ("text", 0) if block.name in (*_KINDS, "ul", "ol", "dl", "table") else current


def _built(stretch: list[_Token]) -> Builder[list[_Token]]:
    builder: Builder[list[_Token]] = Builder()
    closings = matched(
        (
            token.name if token.role in ("open", "close") and token.name in _LETTERS else None,
            token.role == "open",
        )
        for token in stretch
    )
    names: dict[int, str] = {}
    for index, token in enumerate(stretch):
        if token.role == "text":
            builder.text(_SPACES.sub(" ", token.text))
        elif index in closings:
            names[closings[index]] = builder.tag(
                _LETTERS[token.name], "open", [token, stretch[closings[index]]]
            )
        elif index in names:
            builder.close(names[index])
        else:
            letter = PLACEHOLDER if token.role == "verbatim" else _INLINE_OBJECTS.get(token.name, "m")
            builder.tag(letter, "empty", [token])
    return builder


def _splice(stretch: list[_Token], codes: dict[str, list[_Token]], content: Tagged) -> None:
    written = "".join(
        html.escape(part, quote=False)
        if isinstance(part, str)
        else codes[part.name][part.role == "close"].raw
        for part in content.parts()
    )
    # The spaces at its ends are the page's indentation.
    whole = "".join(token.raw for token in stretch)
    for token in stretch:
        token.raw = ""
    inner = whole.strip(" \t\r\n")
    before, _, after = whole.partition(inner)
    stretch[0].raw = before + written.strip(" ") + after


def _declare(tokens: list[_Token], source: Language, target: Language) -> None:
    """State the new language, direction and encoding."""
    opened = [token for token in tokens if token.role == "open"]
    roots = [token for token in opened if token.name in ("html", "body")][:1]
    # A fragment has no root, so each of its blocks says it.
    roots = roots or [
        token for token in opened if not token.is_inline and token.name not in (*_VOID, "head", "title")
    ]
    old, new = ("rtl" if language.right_to_left else "ltr" for language in (source, target))
    for token in opened:
        if old != new and (token.attributes.get("dir") or "").lower() == old:
            token.set("dir", new)
        for attribute in ("lang", "xml:lang"):
            if (token.attributes.get(attribute) or "").lower().split("-")[0] == source.tag.split("-")[0]:
                token.set(attribute, target.tag)
    for root in roots:
        if root.name in ("html", "body"):
            root.set("lang", target.tag)
        if "rtl" in (old, new):
            root.set("dir", new)
    declared = 0
    for token in tokens:
        if token.name == "meta" or token.raw.startswith("<?xml"):
            token.raw, count = _CHARSET.subn(r"\1utf-8", token.raw)
            declared += count
    starts = [token for name in ("head", "html", "!doctype") for token in tokens if token.name == name]
    if starts and not declared:
        starts[0].raw += '<meta charset="utf-8"/>'
