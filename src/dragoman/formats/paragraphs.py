"""What each document format gives and takes: paragraphs of text with tags."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, Literal, NamedTuple, TypeVar

from dragoman.text.tags import Role, Tag, Tagged, join_parts, partners

Code = TypeVar("Code")
Kind = Literal["text", "heading", "item", "cell", "note", "margin"]  # a margin is a header or a footer

# The letter of a tag that stands for words, such as a page number. It moves with its sentence,
# where other tags at a sentence's edge stay put and are never shown.
PLACEHOLDER = "x"
WALL = "w"  # a tag that no sentence crosses, such as a page break


class Paragraph(NamedTuple):
    """Its tags are properly nested, each with a name of its own. Its text may hold tabs and line feeds."""

    content: Tagged
    kind: Kind = "text"
    level: int = 0  # of a heading or list item, from 1
    chapter: int = 0
    splittable: bool = True  # not where a CAT tool has chosen the segments
    target: Tagged | None = None  # the translation that a bilingual file already has

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def markup(self) -> str:
        return self.content.markup


class Rewrite(NamedTuple):
    """A paragraph's new content. It has every tag of the old, but a pair may come in several pieces."""

    content: Tagged
    confirmed: bool


class Contents(NamedTuple):
    paragraphs: list[Paragraph]
    write: Callable[[Mapping[int, Rewrite]], bytes]  # by paragraph; it may be called only once
    notices: list[str]


class Builder(Generic[Code]):
    """Collects a paragraph's text and tags, and remembers the format's code behind each tag."""

    def __init__(self) -> None:
        self.parts: list[str | Tag] = []
        self.codes: dict[str, Code] = {}

    def text(self, text: str | None) -> None:
        if text:
            self.parts.append(text)

    def tag(self, letter: str, role: Role, code: Code) -> str:
        name = f"{letter}{len(self.codes)}"
        self.codes[name] = code
        self.parts.append(Tag(name, role, 0))
        return name

    def close(self, name: str) -> None:
        self.parts.append(Tag(name, "close", 0))

    def content(self) -> Tagged:
        return join_parts(self.parts)


def matched(edges: Iterable[tuple[str | None, bool]]) -> dict[int, int]:
    """Which codes close which, given each one's name (None if it cannot pair) and whether it opens."""
    roles: dict[bool, Role] = {True: "open", False: "close"}
    return partners(tuple(Tag(name or "", roles[opens] if name else "empty", 0) for name, opens in edges))
