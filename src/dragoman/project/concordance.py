"""The concordance: where the team has used a word, and how it was translated there."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from dragoman.engine.drafts import Span
from dragoman.project.edits import Standing
from dragoman.project.store import Store
from dragoman.text import cjk
from dragoman.text.keys import loose_key
from dragoman.text.languages import Language

if TYPE_CHECKING:
    from dragoman.project.project import Project

Side = Literal["source", "target"]

_PAGE = 2_000  # baseline pairs read at a time, so that a common word need not read them all
_IGNORED = r"[\s\u00ad\u0640\u064b-\u0654\u200b-\u200f\u2060]*"  # blanks, tatweel and vowel marks
# Latin, Greek, Cyrillic, Arabic, punctuation, and the presentation and full-width forms.
_SPELLED_SEVERAL_WAYS = (range(0x21, 0x700), range(0x2010, 0x2020), range(0xFB50, 0xFF5F))


class Use(NamedTuple):
    """A sentence pair, with the words in question marked on both sides."""

    source: str
    target: str
    source_spans: list[Span]
    target_spans: list[Span]
    edit: str | None  # None for a pair of the baseline
    author: str | None
    file: str | None
    reviewer: str | None = None


def search(project: "Project", query: str, side: Side | None = None, limit: int = 30) -> list[Use]:
    """Pairs with words that start as the query does, newest first. By default it tries both languages.

    Case, spaces, ZWNJ, vowel marks, the digits' script and the kinds of yeh and kaf make no difference.
    """
    if side is None:
        return search(project, query, "source", limit) or search(project, query, "target", limit)
    pattern = _pattern(query, getattr(project, side), whole=False)
    found: dict[tuple[str, str], Use] = {}
    for row in _rows(project.store) if pattern else ():
        if (
            pattern
            and pattern.search(text := row[1] if side == "target" else row[0])
            and row[:2] not in found
        ):
            spans = [match.span() for match in pattern.finditer(text)]
            links = project.engine.align(*row[:2])
            if side == "source":
                marks = spans, _linked(spans, links)
            else:
                marks = _linked(spans, [(target, source) for source, target in links]), spans
            found[row[:2]] = Use(*row[:2], *marks, *row[2:])
            if len(found) >= limit:
                break
    return list(found.values())


def lesson(project: "Project", source: str, target: str, edit: str | None = None) -> Use | None:
    """The sentence that taught a draft's phrase: its `edit`, or else the latest pair that holds it."""
    sources, targets = (
        _pattern(source, project.source, whole=True),
        _pattern(target, project.target, whole=True),
    )

    def marked(row: "_Row", reviewer: str | None = None) -> Use:
        source_spans, target_spans = (
            [match.span() for match in pattern.finditer(text)] if pattern else []
            for pattern, text in ((sources, row[0]), (targets, row[1]))
        )
        return Use(*row[:2], source_spans, target_spans, *row[2:], reviewer)

    if edit:
        taught = project.edits.get(edit)
        if taught.standing is Standing.FORGOTTEN:
            return None
        # A review is a new revision under the reviewer's name, but the words are the translator's.
        first = next(old for old in project.edits.history(taught.key) if old.target == taught.target)
        row = taught.source, taught.target, edit, first.author, taught.document or taught.file
        return marked(row, taught.author if taught.reviewed else None)
    if not (sources and targets):
        return None
    holding = (row for row in _rows(project.store) if sources.search(row[0]) and targets.search(row[1]))
    return next(map(marked, holding), None)


_Row = tuple[str, str, str | None, str | None, str | None]  # source, target, edit, author, file


def _rows(store: Store) -> Iterator[_Row]:
    yield from store.rows(
        "SELECT source, target, id, author, coalesce(document, file) FROM edits WHERE standing = 'live'"
        " ORDER BY id DESC"
    )
    for last in range(store.value("SELECT max(rowid) FROM pairs") or 0, 0, -_PAGE):
        yield from store.rows(
            "SELECT source, target, NULL, NULL, name FROM pairs JOIN corpora ON corpus = id"
            " WHERE pairs.rowid BETWEEN ? AND ? AND NOT tuning ORDER BY pairs.rowid DESC",
            *(last - _PAGE + 1, last),
        )


def _pattern(query: str, language: Language, whole: bool) -> re.Pattern[str] | None:
    """Matches every spelling that has the query's loose key, so that no folded copy of the memory is kept."""
    spellings = _spellings(language)
    letters = [f"[{re.escape(spellings.get(letter, letter))}]" for letter in loose_key(query, language)]
    if not letters:
        return None
    if language.code in cjk.LANGUAGES:
        return re.compile(_IGNORED.join(letters))
    # Looking behind from the second letter lets `re` skip ahead to the first, which is five times faster.
    letters[0] += r"(?<!\w.)" * query.lstrip()[0].isalnum()
    return re.compile(_IGNORED.join(letters) + r"(?!\w)" * whole)


@functools.cache
def _spellings(language: Language) -> dict[str, str]:
    found: dict[str, str] = defaultdict(str)
    for letter in map(chr, itertools.chain(*_SPELLED_SEVERAL_WAYS)):
        found[loose_key(letter, language)] += letter
    return dict(found)


def _linked(spans: list[Span], links: list[tuple[Span, Span]]) -> list[Span]:
    return sorted(
        {far for (start, end), far in links if any(start < stop and first < end for first, stop in spans)}
    )
