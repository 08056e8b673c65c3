"""The baseline: the corpora that a project started from, kept in its log."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dragoman.project.matching import lookup_hash
from dragoman.project.store import Store, content_id

TuningSet = Sequence[tuple[str, Sequence[str]]]  # sources, each with its references


class Corpus(NamedTuple):
    id: str
    name: str
    pairs: int
    tuning: bool


class Baseline:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, name: str, pairs: Sequence[tuple[str, str]]) -> bool:
        """Add a corpus, unless it is there already. The memory has it at once, the model after a retrain."""
        language = self._store.source
        rows = [
            (at, source, target, lookup_hash(source, language)) for at, (source, target) in enumerate(pairs)
        ]
        return self._add(name, rows, tuning=False)

    def add_tuning_set(self, name: str, sentences: TuningSet) -> bool:
        rows = [
            (at, source, target, None) for at, (source, targets) in enumerate(sentences) for target in targets
        ]
        return self._add(name, rows, tuning=True)

    def _add(self, name: str, rows: Sequence[tuple[int, str, str, int | None]], tuning: bool) -> bool:
        corpus = content_id(str(tuning), *(text for row in rows for text in row[1:3]))
        with self._store.writing():
            if not rows or self._store.value("SELECT 1 FROM corpora WHERE id = ? AND NOT removed", corpus):
                return False
            self._store.insert("corpora", [(corpus, self._store.stamp(), False, name, tuning)])
            self._store.insert("pairs", [(corpus, *row) for row in rows])
            self._store.set(corpora=self._store.stamp())
        return True

    def remove(self, corpus_id: str) -> int:
        """Remove a corpus, and count its pairs. The model keeps them until a retrain."""
        with self._store.writing():
            stamp = self._store.stamp()
            self._store.write(
                "UPDATE corpora SET removed = 1, name = '', stamp = ? WHERE id = ?", stamp, corpus_id
            )
            self._store.set(corpora=stamp)
            return self._store.write("DELETE FROM pairs WHERE corpus = ?", corpus_id)

    def corpora(self) -> list[Corpus]:
        rows = self._store.rows(
            "SELECT id, name, (SELECT count(*) FROM pairs WHERE corpus = id), tuning"
            " FROM corpora WHERE NOT removed ORDER BY stamp"
        )
        return [Corpus(id, name, pairs, bool(tuning)) for id, name, pairs, tuning in rows]

    def read(self, corpus_id: str) -> list[tuple[str, str]]:
        return self._store.rows(
            "SELECT source, target FROM pairs WHERE corpus = ? ORDER BY position", corpus_id
        )

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Every pair but those of the tuning sets, in the order in which they came."""
        for corpus in self.corpora():
            if not corpus.tuning:
                yield from self.read(corpus.id)

    def tuning_set(self) -> list[tuple[str, Sequence[str]]]:
        rows = self._store.rows(
            "SELECT corpus, position, source, target FROM corpora JOIN pairs ON corpus = id"
            " WHERE tuning ORDER BY stamp, position, pairs.rowid"
        )
        return [(key[2], [row[3] for row in group]) for key, group in groupby(rows, key=lambda row: row[:3])]
