"""The requests and replies of the editor's routes."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, computed_field

from dragoman.engine.drafts import DOUBTFUL, Span
from dragoman.server import limits
from dragoman.server.schemas import Edit, Issue, Markup, Name, Phrase, Sent, Shown, Term, Text

Version = Annotated[
    str, Field(max_length=64, description="The segment's, as last seen. If it has changed since, 409.")
]
Spans = Annotated[list[Span], Field(description="Half-open, in code points.")]


class NewProject(Sent):
    name: Name = Field(examples=["DariHealth"])
    source: Name = Field(examples=["en"])
    target: Name = Field(examples=["prs"])


class Document(Shown):
    id: str
    name: str
    segments: int
    confirmed: int = Field(description="The reviewed ones included.")
    reviewed: int
    chapters: list[str]


class AddedDocument(Shown):
    document: Document
    notices: list[str] = Field(description="What the file's reader could not reach, or had to decide.")


class Segment(Shown):
    """Its texts hold tags as OmegaT writes them."""

    id: str = Field(description="Also the key of its edits.")
    paragraph: int
    kind: str = Field(description="text, heading, item, cell, note or margin")
    source: str
    state: Literal["new", "typed", "held", "confirmed", "reviewed"]
    typing: str | None = Field(description="Unconfirmed, and so not learned.")
    translation: str | None = Field(description="As last confirmed.")
    author: str | None
    reviewed: bool
    version: str


class Segments(Shown):
    document: Document
    revision: int = Field(description="Drafts may change whenever this does. Send it back as `since`.")
    segments: list[Segment]


class DraftRequest(Sent):
    segments: list[Name] = Field(max_length=limits.BATCH_SEGMENTS, description="Their ids.")


class MarkedPhrase(Phrase):
    @computed_field(description="Whether a translator is likely to change it.")  # type: ignore[prop-decorator]
    @property
    def doubtful(self) -> bool:
        return self.confidence < DOUBTFUL


class SegmentDraft(Shown):
    text: str
    doubtful_tags: bool
    phrases: list[MarkedPhrase]


class Change(Sent):
    version: Version


class Typing(Change):
    text: Text | None = Field(description="Null goes back to the confirmed translation, or to the draft.")


class Confirmation(Change):
    text: Text
    draft: Text | None = Field(None, description="What the translator started from.")
    author: Name | None = Field(None, description="Ignored where a token names the author.")
    reviewed: bool = Field(False, description="Needs the right to review.")


class Confirmed(Shown):
    segment: Segment
    standing: str = Field(description="live, held (for a review) or outranked (by a reviewer's version)")
    issues: list[Issue]


class Split(Change):
    at: int = Field(ge=0, description="In code points of the source, tags included.")


class CompletionRequest(Sent):
    source: Text = Field(examples=["The court is closed."])
    prefix: Text = Field(examples=["محک"], description="What has been typed. It may end inside a word.")
    markup: Markup = False


class Completion(Shown):
    rest: str = Field(description="What follows the prefix.")
    phrases: list[MarkedPhrase] = Field(description="Of the prefix and the rest together.")


class CheckRequest(Sent):
    source: Text = Field(examples=["Give 5 mg."])
    target: Text = Field(examples=["۵۰ ملی گرام بدهید."])
    markup: Markup = False
    key: Name | None = Field(None, description="The edit under this key vouches for no spelling.")


class Misspelling(Shown):
    word: str
    span: Span = Field(description="Half-open, in code points of the target without tags.")


class Checks(Shown):
    issues: list[Issue]
    misspellings: list[Misspelling]


class Sentence(Sent):
    text: Text = Field(examples=["The court is closed."])


class Word(Sent):
    text: Name = Field(examples=["court"])


class Hit(Shown):
    span: Span
    entry: Term


class ConcordanceRequest(Word):
    side: Literal["source", "target"] | None = Field(None, description="By default, the first with a match.")
    limit: int = Field(30, ge=1, le=200)


class Use(Shown):
    source: str
    target: str
    source_spans: Spans
    target_spans: Spans
    edit: str | None = Field(description="Null for a pair of the baseline.")
    author: str | None
    file: str | None
    reviewer: str | None


class PhraseRequest(Sentence):
    span: tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=0)]] = Field(examples=[[4, 9]])
    translation: Text = Field("", description="The phrase as the draft has it.")
    edit: Name | None = Field(None, description="The draft's phrase names it, if an edit taught it.")


class PhraseStory(Shown):
    choices: list[str] = Field(description="Translations of the span, best first.")
    lesson: Use | None = Field(description="The sentence that taught this one.")


class Article(Shown):
    dictionary: str
    headword: str
    text: str


class Meanings(Shown):
    translations: list[str] = Field(description="The project's own, best first.")
    articles: list[Article]


class Waiting(Shown):
    edit: Edit
    document: str | None = Field(description="The name of the one that it translates.")
    issues: list[Issue]


class Rendering(Shown):
    text: str
    sentences: int


class Candidate(Shown):
    source: str
    translations: list[Rendering]
    count: int
    inconsistent: bool
    example: str
    example_translation: str


class Contribution(Shown):
    file: str
    edits: int
    pairs: int = Field(description="Of the baseline.")
    terms: int


class Forgetting(Sent):
    """The edits that meet every condition given. A file alone also selects its pairs and terms."""

    author: Name | None = None
    file: Name | None = None
    since: datetime | None = None
    purge: bool = Field(False, description="Also wipe the text from every file of the project.")
