"""What goes into the engine with a sentence, and what comes out. Spans are half-open character offsets."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

Span = tuple[int, int]

DOUBTFUL = 0.4  # a phrase of lower confidence is worth marking


class Origin(StrEnum):
    MEMORY = "memory"
    GLOSSARY = "glossary"
    EDIT = "edit"
    BASELINE = "baseline"
    COPIED = "copied"  # numbers and symbols
    TRANSLITERATED = "transliterated"
    UNKNOWN = "unknown"
    TYPED = "typed"  # the prefix of a completion


@dataclass(frozen=True, slots=True)
class Phrase:
    """A piece of a draft, and where it came from."""

    source: str
    text: str
    source_span: Span
    span: Span  # in the draft
    origin: Origin
    confidence: float  # the estimated chance that a translator keeps its words
    edit: str | None = None  # the id of the latest edit that taught it
    author: str | None = None


@dataclass(frozen=True, slots=True)
class Draft:
    source: str
    text: str
    phrases: tuple[Phrase, ...] = ()  # in the draft's order
    links: tuple[tuple[Span, Span], ...] = ()  # a source word, and a word of the draft that translates it
    score: float = 0.0
    features: dict[str, float] = field(default_factory=dict)  # filled in n-best lists


class Term(NamedTuple):
    """A glossary entry, found in one sentence. It must start and end where tokens do.

    Mandatory terms do not overlap, and the draft holds one of each term's targets as written.
    A preferred term only adds its targets to the choices. A forbidden term's targets are kept
    out of the translation of its span.
    """

    span: Span
    targets: tuple[str, ...]
    kind: Literal["mandatory", "preferred", "forbidden"] = "mandatory"


class Lesson(NamedTuple):
    """What the engine made of one edit. Stored with it, this replays the edit without any search."""

    version: int  # an engine cannot replay a lesson of another version, and must restudy the edit
    alignment: bytes
    evidence: bytes  # scored alternatives, for tuning. Empty it once `Engine.WINDOW` later edits exist.
    weights: bytes  # empty, unless this edit set off a retune
