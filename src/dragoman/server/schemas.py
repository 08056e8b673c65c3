"""The JSON API's requests and replies."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from dragoman.engine.drafts import Origin, Span
from dragoman.server import limits

Text = Annotated[str, Field(max_length=limits.SEGMENT_CHARACTERS)]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]
Markup = Annotated[
    bool, Field(description="The texts hold tags as OmegaT writes them: `<b0>…</b0>`, `<x1/>`.")
]
TermKind = Literal["mandatory", "preferred", "forbidden", "keep"]


class Sent(BaseModel):
    """A misspelt field is refused, so that it cannot be silently ignored."""

    model_config = ConfigDict(extra="forbid")


class Shown(BaseModel):
    """Built from the library's own records, with `model_validate`."""

    model_config = ConfigDict(from_attributes=True)


class Fault(Shown):
    detail: str


class Languages(Sent):
    """The client's own languages. If the project has others, the answer is 412."""

    source: Name
    target: Name


class ProjectSummary(Shown):
    name: str
    source: str
    target: str
    source_name: str
    target_name: str
    source_right_to_left: bool
    target_right_to_left: bool


class Identity(Shown):
    name: str
    right: str
    verified: bool = Field(description="Whether a token gave the name.")


class TranslateRequest(Sent):
    segments: list[Text] = Field(max_length=limits.BATCH_SEGMENTS, examples=[["The court is closed."]])
    markup: Markup = False
    alternatives: int = Field(0, ge=0, le=limits.ALTERNATIVES, description="How many other drafts to add.")
    origins: bool = Field(False, description="Add each draft's phrases, with where they came from.")
    fast: bool = Field(False, description="Search less widely.")
    languages: Languages | None = None


class Phrase(Shown):
    source: str
    text: str
    source_span: Span = Field(description="Half-open, in code points of the text without tags.")
    span: Span
    origin: Origin
    confidence: float
    edit: str | None
    author: str | None


class Draft(Shown):
    text: str
    doubtful_tags: bool | None = None
    phrases: list[Phrase] | None = None
    alternatives: list[str] | None = Field(default=None, description="Without tags, best first.")


class Drafts(Shown):
    drafts: list[Draft]


class Revision(Sent):
    target: Text = Field(examples=["محکمه بسته است."])
    markup: Markup = False
    author: Name | None = Field(None, description="Ignored where a token names the author.")
    reviewed: bool = Field(False, description="Needs the right to review.")


class NewEdit(Revision):
    source: Text = Field(examples=["The court is closed."])
    key: Name | None = Field(
        None, description="An edit replaces the last with its key: by default, its source."
    )
    expected: Text | None = Field(
        None, description='The id last seen under this key, or "" for none. If there is another, 409.'
    )
    draft: Text | None = Field(None, description="What the translator started from.")
    file: Name | None = Field(None, description="A name by which a batch of edits can be forgotten.")
    languages: Languages | None = None


class Edit(Shown):
    id: str
    key: str
    source: str
    target: str
    source_markup: str
    target_markup: str
    author: str
    time: datetime
    reviewed: bool
    standing: str = Field(description="live, held, replaced, outranked or forgotten")
    file: str | None


class Issue(Shown):
    kind: str
    message: str
    holds: bool = Field(description="Whether it keeps the edit from being learned until it is reviewed.")


class Receipt(Shown):
    """The edit is on disk, and the next draft knows it unless it is held or outranked."""

    edit: Edit
    issues: list[Issue]
    new: bool = Field(description="False if the same edit was already there.")


class MatchRequest(Sent):
    text: Text = Field(examples=["The court is open."])
    limit: int = Field(5, ge=1, le=100)
    threshold: float = Field(0.5, ge=0, le=1)


class Match(Shown):
    source: str
    target: str
    score: float
    differences: list[tuple[Span, Span]] = Field(description="A span of the text, and one of this source.")
    edit: str | None = Field(description="Its edit's id, or null for a pair of the baseline.")
    file: str | None


class NewTerm(Sent):
    source: Name = Field(examples=["court"])
    targets: list[Name] = Field([], max_length=50, examples=[["محکمه"]])
    kind: TermKind = "mandatory"
    note: Text = ""


class Term(Shown):
    id: str
    source: str
    targets: list[str]
    kind: TermKind
    note: str
    author: str | None
