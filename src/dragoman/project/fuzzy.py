"""Fuzzy matches: the sentences of the memory that differ from a text in the fewest words."""

import sys
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

from dragoman.engine.drafts import Span
from dragoman.project.matching import spelling
from dragoman.project.store import Store
from dragoman.text.keys import loose_key
from dragoman.text.tokens import tokenize

# Persian and Pashto write these affixes joined, after a ZWNJ, or apart.
_SUFFIXES = {"ها", "های", "هایی", "تر", "ترین"}
_PREFIXES = {"می", "نمی"}
_BEST_INEXACT = 0.99  # for a sentence that differs only in case or punctuation


class Match(NamedTuple):
    source: str
    target: str
    score: float  # 1 less the share of words to insert, delete or replace
    differences: list[tuple[Span, Span]]  # in the text and in `source`; one of the two may be empty
    edit: str | None  # None for a pair of the baseline
    file: str | None


class FuzzyIndex:
    """Each sentence as a string with one character a word, which rapidfuzz compares 64 words at a time.

    It is built by the first search, and follows the log from then on.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._corpora: str | None = None
        self._clear()

    def _clear(self) -> None:
        self._revision = -1
        self._letters: dict[str, str] = {}  # by word
        self._sentences: list[str | None] = []  # None where an edit was taken back
        self._owners: list[int | str] = []  # a baseline pair's row, or an edit's id
        self._places: dict[str, int] = {}

    def search(self, text: str, n: int = 5, threshold: float = 0.5) -> list[Match]:
        from rapidfuzz import process
        from rapidfuzz.distance import Levenshtein

        words = list(self._words(text))
        with self._lock, self._store.reading():
            self._catch_up()
            query = "".join(self._letters.get(word, "\0") for word, _ in words)
            found = (
                process.extract(
                    query,
                    self._sentences,
                    scorer=Levenshtein.normalized_similarity,
                    score_cutoff=threshold,
                    limit=None,
                )
                if query
                else []
            )
            # Among equals an edit comes before the baseline, and a later pair before an earlier.
            found.sort(key=lambda hit: (hit[1], hit[2]), reverse=True)
            matches: dict[tuple[str, str], Match] = {}
            for sentence, score, place in found:
                if len(matches) >= n:
                    break
                source, target, edit, file = self._pair(self._owners[place])
                spans = [span for _, span in self._words(source)]
                differences = [
                    (
                        _span([span for _, span in words], change.src_start, change.src_end),
                        _span(spans, change.dest_start, change.dest_end),
                    )
                    for change in Levenshtein.opcodes(query, sentence or "")
                    if change.tag != "equal"
                ]
                if spelling(source, self._store.source) != spelling(text, self._store.source):
                    score = min(score, _BEST_INEXACT)
                matches.setdefault((source, target), Match(source, target, score, differences, edit, file))
        return sorted(matches.values(), key=lambda match: -match.score)

    def _pair(self, owner: int | str) -> Any:
        if isinstance(owner, str):
            query = "SELECT source, target, id, coalesce(document, file) FROM edits WHERE id = ?"
        else:
            query = (
                "SELECT source, target, NULL, name FROM pairs JOIN corpora ON corpus = id"
                " WHERE pairs.rowid = ?"
            )
        return self._store.rows(query, owner)[0]

    def _catch_up(self) -> None:
        store = self._store
        if (corpora := store.setting("corpora")) != self._corpora:
            self._clear()
            for row, source in store.rows(
                "SELECT rowid, source FROM pairs WHERE lookup IS NOT NULL ORDER BY rowid"
            ):
                self._add(row, source)
            self._corpora = corpora
        changes = store.rows(
            "SELECT id, source, standing = 'live' FROM edits WHERE changed > ?", self._revision
        )
        for edit, source, live in sorted(changes):
            if edit in self._places:
                self._sentences[self._places.pop(edit)] = None
            if live:
                self._places[edit] = len(self._sentences)
                self._add(edit, source)
        self._revision = store.revision

    def _add(self, owner: int | str, source: str) -> None:
        letters = self._letters
        self._owners.append(owner)
        self._sentences.append(
            "".join(
                [
                    letters.get(word) or letters.setdefault(word, chr(1 + len(letters) % sys.maxunicode))
                    for word, _ in self._words(source)
                ]
            )
        )

    def _words(self, text: str) -> Iterator[tuple[str, Span]]:
        language = self._store.source
        word, start, end = "", 0, 0
        for token, _, first, stop in tokenize(text, language, characters=True):
            if not token[0].isalnum():
                continue
            key = loose_key(token, language)
            if word and (key in _SUFFIXES or word in _PREFIXES):
                word += key
            else:
                if word:
                    yield word, (start, end)
                word, start = key, first
            end = stop
        if word:
            yield word, (start, end)


def _span(words: list[Span], first: int, stop: int) -> Span:
    if first < stop:
        return words[first][0], words[stop - 1][1]
    at = words[first - 1][1] if first else 0
    return at, at
