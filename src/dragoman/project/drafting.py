"""Drafts, in their order of precedence: the memory first, then the decoder under the glossary."""

import re
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dragoman.engine.drafts import Draft, Origin, Phrase, Span, Term
from dragoman.errors import LimitError
from dragoman.progress import Progress, track
from dragoman.project.checks import Side, term_issues
from dragoman.project.figures import damaged_figures, figure_copies, is_begun
from dragoman.project.glossary import Glossary
from dragoman.project.memory import Exact, exact_match
from dragoman.project.store import Store
from dragoman.text import cjk
from dragoman.text.sentences import sentence_spans
from dragoman.text.tags import Tagged, broken_tags, parse_markup, place_tags

if TYPE_CHECKING:
    from dragoman.engine.engine import Engine

LONGEST_TEXT = 5_000_000  # characters

_REMEMBERED_DRAFTS = 2000
_SINGLY = 50  # texts that are not drafted ahead after an edit, as more edits may follow
_SEVERAL_SENTENCES = re.compile(r"[.!?؟۔]\S*\s+\S|[。！？].")

_Wanted = tuple[str, str | None]  # a text, and the key that picks among its approved translations


class TaggedDraft(NamedTuple):
    markup: str
    plain: Draft  # whose spans count no tags
    doubtful: bool  # about where the tags went


class Drafter:
    def __init__(self, store: Store, engine: Callable[[], "Engine"], glossary: Glossary) -> None:
        self._store = store
        self._engine = engine
        self._glossary = glossary
        self._shown: OrderedDict[str, str] = OrderedDict()
        self._shown_lock = threading.Lock()

    def translate(self, text: str, *, fast: bool = False, key: str | None = None) -> Draft:
        return self._draft(text, self._exact(text, key), fast)

    def translate_tagged(self, markup: str, *, fast: bool = False, key: str | None = None) -> TaggedDraft:
        source = parse_markup(markup)
        match = self._exact(source.text, key)
        return self._with_tags(source, match, self._draft(source.text, match, fast))

    def translate_all(
        self, texts: Sequence[str], fast: bool, jobs: int, progress: Progress
    ) -> Iterator[Draft]:
        return (draft for _, draft in self._draft_all([(text, None) for text in texts], fast, jobs, progress))

    def translate_all_tagged(
        self, markups: Sequence[str], keys: Sequence[str] | None, fast: bool, jobs: int, progress: Progress
    ) -> Iterator[TaggedDraft]:
        sources = [parse_markup(markup) for markup in markups]
        wanted = [(source.text, keys[at] if keys else None) for at, source in enumerate(sources)]
        for source, (match, draft) in zip(
            sources, self._draft_all(wanted, fast, jobs, progress), strict=True
        ):
            yield self._with_tags(source, match, draft)

    def _with_tags(self, source: Tagged, match: Exact | None, draft: Draft) -> TaggedDraft:
        if not source.tags:
            return TaggedDraft(Tagged(draft.text).markup, draft, False)
        if (
            match
            and match.target_markup
            and _tags_of(parse_markup(match.source_markup or "")) == _tags_of(source)
        ):
            approved = parse_markup(match.target_markup)
            return TaggedDraft(match.target_markup, draft, bool(broken_tags(source, approved)))
        if any(phrase.origin is Origin.MEMORY for phrase in draft.phrases):
            draft = replace(draft, links=tuple(self._engine().align(draft.source, draft.text)))
        placed, doubtful = place_tags(source, draft.text, draft.links)
        return TaggedDraft(placed.markup, draft, doubtful)

    def translate_speech(self, transcripts: Sequence[tuple[str, float]], *, fast: bool = False) -> Draft:
        draft = self._engine().translate_speech(transcripts, terms=self._glossary.terms, fast=fast)
        match = self._exact(draft.source, None) if draft.source else None
        # In a baseline of speech, a line as short as "sí" recurs with every kind of translation.
        return _recalled(draft.source, match) if match and match.edit else self._with_authors(draft)

    def alternatives(self, text: str, n: int, *, fast: bool = False) -> list[Draft]:
        if not text.strip() or n < 1:
            return [Draft(text, "")] * min(n, 1)
        match = self._exact(text, None)
        engine, terms = self._engine(), self._glossary.terms(text)
        drafts = engine.alternatives(text, n, terms=terms, fast=fast)
        if damaged_figures(drafts[0], terms):
            drafts = engine.alternatives(text, n, terms=[*terms, *figure_copies(text, terms)], fast=fast)
        if match:
            drafts = [_recalled(text, match), *(draft for draft in drafts if draft.text != match.target)]
        return [self._with_authors(draft) for draft in drafts[:n]]

    def complete(self, text: str, prefix: str) -> Draft:
        match = self._exact(text, None)
        if match and match.target.startswith(prefix):
            return _recalled(text, match)
        engine, terms = self._engine(), self._glossary.terms(text)
        draft = engine.complete(text, prefix, terms=terms)
        if copies := [copy for copy in damaged_figures(draft, terms) if not is_begun(copy, prefix)]:
            draft = engine.complete(text, prefix, terms=[*terms, *copies])
        return self._with_authors(draft)

    def choices(self, text: str, span: Span, n: int) -> list[str]:
        terms = [term for term in self._glossary.terms(text) if term.span == tuple(span)]
        allowed = [form for term in terms if term.kind != "forbidden" for form in term.targets]
        forbidden = {form for term in terms if term.kind == "forbidden" for form in term.targets}
        found = dict.fromkeys([*allowed, *self._engine().choices(text, span, n + len(forbidden))])
        return [choice for choice in found if choice not in forbidden][:n]

    def last_shown(self, source: str, *, tagged: bool) -> str | None:
        """The draft that this process gave for a source, for clients that do not send it with the edit."""
        if not tagged:
            return self._shown.get(source.strip())
        shown = self._shown.get(parse_markup(source).text.strip())
        return shown and Tagged(shown).markup

    def forget_shown(self) -> None:
        with self._shown_lock:
            self._shown.clear()

    def _draft_all(
        self, wanted: Sequence[_Wanted], fast: bool, jobs: int, progress: Progress
    ) -> Iterator[tuple[Exact | None, Draft]]:
        """Each draft knows every edit before it, even those that the caller makes on the way."""
        for text, _ in wanted:
            _check_length(text)  # before any work is done
        ahead: Iterator[tuple[Exact | None, Draft]] | None = None
        revision, changed_at = self._store.revision, -_SINGLY
        for at, (text, key) in enumerate(track(wanted, "Translating", progress)):
            if (latest := self._store.revision) != revision:
                ahead, revision, changed_at = None, latest, at
            if not ahead and changed_at + _SINGLY <= at < len(wanted) - 1:
                ahead = self._draft_ahead(islice(wanted, at, None), fast, jobs)
            if ahead:
                yield next(ahead)
            else:
                match = self._exact(text, key)
                yield match, self._draft(text, match, fast)

    def _draft_ahead(
        self, wanted: Iterable[_Wanted], fast: bool, jobs: int
    ) -> Iterator[tuple[Exact | None, Draft]]:
        looked_up: deque[tuple[Exact | None, Draft | None, list[Term]]] = deque()

        def for_decoder() -> Iterator[tuple[str, list[Term]]]:
            for text, key in wanted:
                match = self._exact(text, key)
                known = self._recall(text, match, fast)
                terms = [] if known else self._glossary.terms(text)
                looked_up.append((match, known, terms))
                yield "" if known else text, terms

        for draft in self._engine().translate_all(for_decoder(), fast=fast, jobs=jobs):
            match, known, terms = looked_up.popleft()
            yield match, self._showing(known or self._mended(draft, terms, fast))

    def _draft(self, text: str, match: Exact | None, fast: bool) -> Draft:
        return self._showing(self._recall(text, match, fast) or self._decode(text, fast))

    def _recall(self, text: str, match: Exact | None, fast: bool) -> Draft | None:
        """The draft, unless it is all the decoder's to make."""
        if not text.strip():
            return Draft(text, "")
        return _recalled(text, match) if match else self._by_sentence(text, fast)

    def _showing(self, draft: Draft) -> Draft:
        if not (text := draft.source.strip()):
            return draft
        with self._shown_lock:
            self._shown[text] = draft.text
            self._shown.move_to_end(text)
            if len(self._shown) > _REMEMBERED_DRAFTS:
                self._shown.popitem(last=False)
        return draft

    def _exact(self, text: str, key: str | None) -> Exact | None:
        _check_length(text)  # every draft starts here
        match = exact_match(self._store, text, key)
        if match and match.edit is None:  # unlike an edit, the baseline ranks below the glossary
            target = Side.of(match.target, self._store.target)
            if any(term_issues(text, target, self._glossary.find(text))):
                return None
        return match

    def _decode(self, text: str, fast: bool) -> Draft:
        terms = self._glossary.terms(text)
        return self._mended(self._engine().translate(text, terms=terms, fast=fast), terms, fast)

    def _mended(self, draft: Draft, terms: Sequence[Term], fast: bool) -> Draft:
        # Each figure is tried freely first, so that a team's way of writing ranges and units is learned.
        if copies := damaged_figures(draft, terms):
            engine, text = self._engine(), draft.source
            draft = engine.translate(text, terms=[*terms, *copies], fast=fast)
            if damaged_figures(draft, [*terms, *copies]):
                draft = engine.translate(text, terms=[*terms, *figure_copies(text, terms)], fast=fast)
        return self._with_authors(draft)

    def _by_sentence(self, text: str, fast: bool) -> Draft | None:
        """A paragraph's draft, if a translator has approved any of its sentences."""
        if not _SEVERAL_SENTENCES.search(text):
            return None
        spans = sentence_spans(text, self._store.source)
        matches = [self._exact(text[start:end], None) for start, end in spans]
        if not any(match and match.edit for match in matches):
            return None
        terms = [term.span for term in self._glossary.terms(text) if term.kind == "mandatory"]
        if any(first < start < last for first, last in terms for start, _ in spans):
            return None  # a term such as "Dept. Health" was taken for two sentences
        drafts = [
            _recalled(text[start:end], match) if match else self._decode(text[start:end], fast)
            for (start, end), match in zip(spans, matches, strict=True)
        ]
        return _joined(text, spans, drafts, "" if self._store.target.code in cjk.LANGUAGES else " ")

    def _with_authors(self, draft: Draft) -> Draft:
        edits = list({phrase.edit for phrase in draft.phrases if phrase.edit})
        if not edits:
            return draft
        authors = dict(
            self._store.rows(
                f"SELECT id, author FROM edits WHERE id IN ({','.join('?' * len(edits))})", *edits
            )
        )
        phrases = [
            Phrase(
                it.source,
                it.text,
                it.source_span,
                it.span,
                it.origin,
                it.confidence,
                it.edit,
                authors.get(it.edit),
            )
            for it in draft.phrases
        ]
        return replace(draft, phrases=tuple(phrases))


def _check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise LimitError(
            f"The line that starts {text[:40]!r} has over {LONGEST_TEXT:,} characters. Split it."
        )


def _recalled(text: str, match: Exact) -> Draft:
    whole = (0, len(text)), (0, len(match.target))
    return Draft(
        text,
        match.target,
        (Phrase(text, match.target, *whole, Origin.MEMORY, 1.0, match.edit, match.author),),
    )


def _tags_of(tagged: Tagged) -> list[str]:
    """The tags, and how many words precede each."""
    return [f"{tag}{len(tagged.text[: tag.at].split())}" for tag in tagged.tags]


def _joined(text: str, spans: Sequence[Span], drafts: Sequence[Draft], gap: str) -> Draft:
    phrases: list[Phrase] = []
    links: list[tuple[Span, Span]] = []
    at = 0
    for (start, _), draft in zip(spans, drafts, strict=True):
        phrases += [
            replace(phrase, source_span=_moved(phrase.source_span, start), span=_moved(phrase.span, at))
            for phrase in draft.phrases
        ]
        links += [(_moved(source, start), _moved(target, at)) for source, target in draft.links]
        at += len(draft.text) + len(gap)
    score = sum(draft.score for draft in drafts)
    return Draft(text, gap.join(draft.text for draft in drafts), tuple(phrases), tuple(links), score)


def _moved(span: Span, by: int) -> Span:
    return span[0] + by, span[1] + by
