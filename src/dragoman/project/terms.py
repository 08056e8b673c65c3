"""Term extraction: candidates for the glossary, with the translations that the team has given them."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.engine.drafts import Span
from dragoman.formats.inputs import read_bytes
from dragoman.formats.sheets import Column, write_sheet
from dragoman.progress import Progress, silent, track
from dragoman.project.archive_files import File, Shelf
from dragoman.project.glossary import occurrences, term_key
from dragoman.project.term_ranking import matching_keys, rank_terms
from dragoman.project.term_translations import Translation, linked_text, tally
from dragoman.text.languages import Language
from dragoman.text.tags import parse_markup
from dragoman.text.tokens import tokenize

if TYPE_CHECKING:
    from dragoman.project.project import Project

__all__ = ["Candidate", "Translation", "find_terms", "read_sentences", "write_terms"]

_GENERAL_SENTENCES = 30_000  # a larger baseline is sampled
_VOTERS = 30  # sentences that are aligned for each term
_HYPHENATED = re.compile(r"\w- | -\w")
_EXAMPLE_LENGTH = 90  # characters, ideally


@dataclass(frozen=True)
class Candidate:
    source: str
    translations: list[Translation]  # the commonest first; none until the term has been translated
    count: int  # uses in the text, plurals included
    score: float
    example: str
    example_translation: str

    @property
    def inconsistent(self) -> bool:
        return len(self.translations) > 1


class _Use(NamedTuple):
    source: str
    target: str
    span: Span
    inflected: bool


def find_terms(
    project: "Project",
    document: str | None = None,
    *,
    sentences: Sequence[str] | None = None,
    limit: int = 200,
    progress: Progress = silent,
) -> list[Candidate]:
    """The best terms of some sentences, of a project's document, or else of all its work.

    Terms that are in the glossary, or were rejected in the editor, are left out.
    A project with no edits and no documents has only its baseline, so that is taken as its work.
    """
    language = project.source
    progress("Ranking terms", 0, 1)
    baseline = list(project.baseline.pairs())
    baseline = baseline[:: len(baseline) // _GENERAL_SENTENCES + 1]
    edits = [(edit.source, edit.target) for edit in project.edits.find()]
    general = [source for source, _ in baseline]
    if sentences is None:
        sentences = _sentences_of(project, document) if document is not None else _work(project, edits)
        if not sentences and document is None:
            sentences, general = general, []
    # A paragraph that is repeated, such as a warning on every page, is still one use of its words.
    sentences = list(dict.fromkeys(sentences))

    settled = [entry.source for entry in project.glossary.entries() if entry.kind != "forbidden"]
    known = sorted(_key(term, language) for term in settled + project.rejected_terms.all())
    fresh = (
        term
        for term in rank_terms(sentences, general, language)
        if not matching_keys(term.text, known, language)
    )
    ranked = list(itertools.islice(fresh, limit))
    terms = [term.text for term in ranked]
    in_text = _uses(terms, ((sentence, "") for sentence in sentences), language)
    in_edits = _uses(terms, edits, language)
    in_baseline = _uses([term for term in terms if not in_edits[term]], baseline, language)

    align = functools.cache(lambda source, target: project.engine.align(source, target))
    candidates = []
    for term, score in track(ranked, "Finding their translations", progress):
        uses = in_edits[term] or in_baseline[term]
        uses = [use for use in uses if not use.inflected] or uses
        uses = sorted(uses, key=lambda use: len(use.source))  # short sentences align best
        votes = [
            linked_text(use.span, use.target, align(use.source, use.target), project.target)
            for use in uses[:_VOTERS]
        ]
        translations = tally(votes, [use.target for use in uses], project.target)
        usual = [use for use in uses if translations and translations[0].text in use.target]
        shown = (usual or uses) if in_edits[term] or not general else in_text[term]
        if in_text[term] and shown:
            example = min(shown, key=lambda use: abs(len(use.source) - _EXAMPLE_LENGTH))
            candidates.append(Candidate(term, translations, len(in_text[term]), score, *example[:2]))
    return candidates


def _sentences_of(project: "Project", document: str) -> list[str]:
    return [parse_markup(segment.source).text for segment in project.documents.segments(document)]


def _work(project: "Project", edits: list[tuple[str, str]]) -> list[str]:
    documents = (_sentences_of(project, document.id) for document in project.documents.all())
    return [*(source for source, _ in edits), *itertools.chain.from_iterable(documents)]


def _key(term: str, language: Language) -> str:
    return term_key(tokenize(term, language), language)


def _uses(
    terms: Sequence[str], pairs: Iterable[tuple[str, str]], language: Language
) -> dict[str, list[_Use]]:
    """Where each term stands, as the glossary would find it, unless it is part of a hyphenated word."""
    uses: dict[str, list[_Use]] = defaultdict(list)
    by_key = {_key(term, language): term for term in terms}
    keys = sorted(by_key)
    for source, target in pairs if keys else ():
        tokens = tokenize(source, language)
        for first, last, key, inflected in occurrences(tokens, keys, language):
            start, end, term = tokens[first].start, tokens[last].end, by_key[key]
            same_case = not term.isupper() or source[start : end - inflected].isupper()  # "who" is not WHO
            if same_case and not _HYPHENATED.search(
                f"{source[max(start - 2, 0) : start]} {source[end : end + 2]}"
            ):
                uses[term].append(_Use(source, target, (start, end), inflected))
    return uses


def read_sentences(path: Path, source: Language, target: Language) -> list[str]:
    """The sentences of a source document, as plain text."""
    return Shelf(source, target, segmented=False).read_original(File(path.name, read_bytes(path))).sentences


def write_terms(path: Path, candidates: Sequence[Candidate], source: Language, target: Language) -> None:
    """Write a sheet for review, with inconsistent terms shaded. It reads back as a glossary."""
    columns = [Column(source.name, source, 32), Column(target.name, target, 32), Column("Kind", None, 14)]
    columns += [Column("Count", None, 8), Column("Check", None, 14), Column("Seen as", target, 45)]
    columns += [Column("Example", source), Column("Example rendered", target)]
    marked = {at for at, candidate in enumerate(candidates) if candidate.inconsistent}
    write_sheet(path, columns, map(_cells, candidates), marked)


def _cells(term: Candidate) -> list[str | int]:
    best = term.translations[0].text if term.translations else ""
    seen = " | ".join(f"{text} ({count})" for text, count in term.translations)
    check = "inconsistent" if term.inconsistent else ""
    return [term.source, best, "", term.count, check, seen, term.example, term.example_translation]
