"""Term extraction: candidates for the glossary, with the translations that the team has given them."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Sequence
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
from dragoman.project.term_translations import Bitext, Translation
from dragoman.text.languages import Language
from dragoman.text.tags import parse_markup
from dragoman.text.tokens import tokenize

if TYPE_CHECKING:
    from dragoman.project.project import Project

__all__ = ["Candidate", "Translation", "find_terms", "read_sentences", "write_terms"]

_Pair = tuple[str, str]

_GENERAL_SENTENCES = 30_000  # a larger baseline is sampled
_HYPHENATED = re.compile(r"\w- | -\w")
_SPARE = 50  # terms past the limit, which may rise above others once their translations are known
_LONGEST_PAIR = 1_500  # characters. A whole page says little about any term, and takes minutes to search.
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
    sentence: int
    span: Span
    inflected: bool


class _Translated(NamedTuple):
    translations: list[Translation]
    covered: float  # the share of the term's sentences that they account for
    example: _Pair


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
    edits = list(dict.fromkeys((edit.source, edit.target) for edit in project.edits.find()))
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
    ranked = list(itertools.islice(fresh, limit + max(limit // 2, _SPARE)))
    terms = [term.text for term in ranked]
    in_text = _uses(terms, sentences, language)

    # The baseline speaks only for terms that the team has not translated yet.
    translated = _translate(project, terms, edits, progress)
    borrowed = _translate(project, [term for term in terms if term not in translated], baseline, progress)
    candidates = []
    for term, score in ranked:
        if uses := in_text[term]:
            found = translated.get(term) or borrowed.get(term)
            translations = found.translations if found else []
            own = found and (term in translated or not general)
            example = (
                found.example if found and own else _example([(sentences[use.sentence], "") for use in uses])
            )
            # An ordinary word is rendered in many ways, and a term in one or two.
            weight = math.sqrt((1 + 3 * found.covered) / 4) if found and own else 1
            candidates.append(Candidate(term, translations, len(uses), weight * score, *example))
    return sorted(candidates, key=lambda candidate: -candidate.score)[:limit]


def _translate(
    project: "Project", terms: list[str], pairs: list[_Pair], progress: Progress
) -> dict[str, _Translated]:
    """The translations and an example of each term that the pairs hold."""
    pairs = [pair for pair in pairs if max(map(len, pair)) <= _LONGEST_PAIR]
    uses = _uses(terms, [source for source, _ in pairs], project.source)
    if not uses:
        return {}
    bitext = Bitext(pairs, project.target, project.engine.align)
    translated = {}
    for term in track(list(uses), "Finding their translations", progress):
        plain = [use for use in uses[term] if not use.inflected] or uses[term]
        places = {use.sentence: use.span for use in plain}
        translations = bitext.translations(term, places, [use.sentence for use in uses[term]])
        examples = [pairs[sentence] for sentence in places]
        usual = [pair for pair in examples if translations and translations[0].text in pair[1]]
        covered = sum(translation.sentences for translation in translations) / len(places)
        translated[term] = _Translated(translations, covered, _example(usual or examples))
    return translated


def _example(pairs: list[_Pair]) -> _Pair:
    return min(pairs, key=lambda pair: abs(len(pair[0]) - _EXAMPLE_LENGTH))


def _sentences_of(project: "Project", document: str) -> list[str]:
    return [parse_markup(segment.source).text for segment in project.documents.segments(document)]


def _work(project: "Project", edits: list[_Pair]) -> list[str]:
    documents = (_sentences_of(project, document.id) for document in project.documents.all())
    return [*(source for source, _ in edits), *itertools.chain.from_iterable(documents)]


def _key(term: str, language: Language) -> str:
    return term_key(tokenize(term, language), language)


def _uses(terms: Sequence[str], sentences: Sequence[str], language: Language) -> dict[str, list[_Use]]:
    """Where each term stands, as the glossary would find it, unless it is part of a hyphenated word."""
    uses: dict[str, list[_Use]] = defaultdict(list)
    by_key = {_key(term, language): term for term in terms}
    keys = sorted(by_key)
    for number, source in enumerate(sentences if keys else ()):
        tokens = tokenize(source, language)
        for first, last, key, inflected in occurrences(tokens, keys, language):
            start, end, term = tokens[first].start, tokens[last].end, by_key[key]
            same_case = not term.isupper() or source[start : end - inflected].isupper()  # "who" is not WHO
            if same_case and not _HYPHENATED.search(
                f"{source[max(start - 2, 0) : start]} {source[end : end + 2]}"
            ):
                uses[term].append(_Use(number, (start, end), inflected))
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
