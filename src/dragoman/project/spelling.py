"""Spelling: a word is right if Hunspell knows it, or if the team has used or approved it."""

import functools
import logging
import threading
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from dragoman.engine.drafts import Span
from dragoman.errors import InputError
from dragoman.formats.hunspell import Hunspell
from dragoman.project.edits import Edits
from dragoman.project.glossary import Glossary
from dragoman.project.store import Store
from dragoman.project.verdicts import Verdicts
from dragoman.text import cjk
from dragoman.text.keys import keeps_case, normalise
from dragoman.text.languages import Language, find_language
from dragoman.text.tokens import split, tokenize

FOLDER = "dictionaries"  # in a project's

_SYSTEM_FOLDERS = [
    *map(Path, ("/usr/share/hunspell", "/usr/share/myspell", "/Library/Spelling")),
    Path("~/Library/Spelling").expanduser(),
]
# With no dictionary, more new words than this in ordinary text would make the marks mere noise.
_MOST_NEW_WORDS = 0.12
_LONGEST_WORD = 40
_SUGGESTIONS = 5


class Misspelling(NamedTuple):
    word: str
    span: Span


class Speller:
    """Its word list is built by the first check, and follows the log from then on."""

    def __init__(self, store: Store, glossary: Glossary) -> None:
        self.approved = Verdicts(store, "approved spelling")
        self._store = store
        self._glossary = glossary
        self._language = store.target
        self._lock = threading.Lock()
        self._marks: tuple[str, str] | None = None
        self._revision = -1
        self._counts: Counter[str] = Counter()
        self._edits: dict[str, list[str]] = {}  # the words of each live one
        self._ample = False

    def check(self, text: str, source: str = "", key: str | None = None) -> list[Misspelling]:
        """The doubtful words of a plain text. Words copied from the `source` pass.

        The edit under `key` vouches for no word, so that a reviewer sees the slips in a confirmed segment.
        """
        language = self._language
        if language.code in cjk.LANGUAGES:
            return []
        own = Edits(self._store).current(key) if key else None
        passed = {*self._words(source), *map(self._key, self.approved.all())}
        with self._lock:
            self._catch_up()
            dictionaries = self._dictionaries()
            if not (dictionaries or self._ample):
                return []
            own_words = Counter(self._edits.get(own.id, []) if own and not own.reviewed else [])
            return [
                Misspelling(token.text, (token.start, token.end))
                for token in tokenize(text, language)
                if (word := self._key(token.text)).isalpha()
                and 1 < len(word) <= _LONGEST_WORD
                and not keeps_case(token.text)
                and word not in passed
                and self._counts[word] <= own_words[word]
                and not any(
                    dictionary.knows(form)
                    for dictionary in dictionaries
                    for form in {token.text, normalise(token.text, language)}
                )
            ]

    def suggest(self, word: str) -> list[str]:
        """The nearest words, those that the team uses most first."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        key = self._key(word)
        with self._lock:
            self._catch_up()
            counts = +self._counts
            lists = [list(counts), *(dictionary.stems for dictionary in self._dictionaries())]
        slips = 1 + (len(key) > 4)
        near = [
            found
            for known in lists
            for found in process.extract(key, known, scorer=OSA.distance, score_cutoff=slips, limit=None)
        ]
        near.sort(key=lambda found: (found[1], -counts[found[0]]))
        words = dict.fromkeys(found for found, distance, _ in near if distance)
        return [found.capitalize() if word.istitle() else found for found in words][:_SUGGESTIONS]

    def _catch_up(self) -> None:
        store = self._store
        with store.reading():
            if (revision := store.revision) == self._revision:
                return
            if (marks := (store.setting("corpora"), store.setting("glossary"))) != self._marks:
                self._revision, self._edits = -1, {}
                texts = store.column("SELECT target FROM pairs WHERE lookup IS NOT NULL")
                entries = (entry for entry in self._glossary.entries() if entry.kind != "forbidden")
                self._counts = self._count([*texts, *(form for entry in entries for form in entry.targets)])
            changes = "SELECT id, target, standing = 'live' FROM edits WHERE changed > ?"
            for edit, target, live in store.rows(changes, self._revision):
                self._counts.subtract(self._edits.pop(edit, []))
                if live:
                    self._edits[edit] = self._words(target)
                    self._counts.update(self._edits[edit])
            self._marks, self._revision = marks, revision
        # Good and Turing: the share of words seen once is the chance that the next word is new.
        counts = list(self._counts.values())
        self._ample = counts.count(1) < _MOST_NEW_WORDS * sum(counts)

    def _count(self, texts: list[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for run, times in Counter(run for text in texts for run in text.split()).items():
            for word in self._words(run):
                counts[word] += times
        return counts

    def _words(self, text: str) -> list[str]:
        language = self._language
        keys = (piece.key.lower() for piece in split(text, language))
        return [key for key in keys if key.isalpha()]

    def _key(self, word: str) -> str:
        return normalise(word, self._language).lower()

    def _dictionaries(self) -> list[Hunspell]:
        """Those in the project's folder, whatever their names, or else the system's for its language."""
        paths = sorted((self._store.folder / FOLDER).rglob("*.aff")) or _system_files(self._language)
        return list(filter(None, (_loaded(path, path.stat().st_mtime_ns) for path in paths)))


@functools.lru_cache(maxsize=8)
def _loaded(path: Path, changed: int) -> Hunspell | None:
    try:
        return Hunspell(path)
    except InputError as fault:
        logging.getLogger("dragoman").warning("%s", fault)
        return None


@functools.cache
def _system_files(language: Language) -> list[Path]:
    paths = [path for folder in _SYSTEM_FOLDERS for path in sorted(folder.glob("*.aff")) if path.is_file()]
    # Dari has no dictionary of its own as a rule, and the team's words supply what Persian lacks.
    for code in (language.code, *["fa"] * (language.code == "prs")):
        if fitting := [path for path in paths if str(find_language(path.stem)) == code]:
            return fitting[:1]
    return []
