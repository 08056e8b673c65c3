"""The glossary: its entries in the log, and where they occur in a sentence."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from dragoman.engine.drafts import Span, Term
from dragoman.errors import InputError, NotFoundError
from dragoman.project.edits import default_author
from dragoman.project.store import Store, content_id
from dragoman.text.keys import NUMBER, loose_key
from dragoman.text.languages import Language
from dragoman.text.tokens import Token, tokenize

if TYPE_CHECKING:
    from dragoman.formats.glossaries import Entry

Kind = Literal["mandatory", "preferred", "forbidden", "keep"]

# Endings of a term's last word, each with what the dictionary form has in its place.
_PERSIAN = [(ending, "") for ending in ("ها", "های", "هایی", "ان", "ات", "ی")]
_ENDINGS = {
    "en": [("s", ""), ("ies", "y"), *((f"{end}es", end) for end in ("s", "x", "z", "ch", "sh", "o"))],
    "es": [("s", ""), ("es", ""), ("ces", "z")],
    "fr": [("s", ""), ("x", "")],
    "it": [("i", "o"), ("i", "e"), ("e", "a")],
    "prs": _PERSIAN,
    "fa": _PERSIAN,
    "ps": [("ونه", ""), ("ونو", ""), ("ان", ""), ("انو", ""), ("و", ""), ("و", "ه"), ("ی", "ه")],
}
_SHORTEST_STEM = 3
_NOT_PLURALS = {"news", "its", "has", "was", "does", "his", "hers", "means", "aids", "this", "thus", "plus"}
_UNSPACED_SCRIPTS = {"Arab", "Jpan", "Hans", "Hant"}  # where a space inside a term is a matter of taste


class GlossaryEntry(NamedTuple):
    id: str
    source: str
    targets: tuple[str, ...]  # the allowed forms, or the forbidden ones
    kind: Kind
    note: str
    author: str
    file: str | None


class Hit(NamedTuple):
    span: Span
    entry: GlossaryEntry


class _Index(NamedTuple):
    stamp: str
    entries: dict[str, list[GlossaryEntry]]  # by lookup key
    keys: list[str]  # sorted


class Glossary:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._language = store.source
        self._index = _Index("", {}, [])

    def add(
        self,
        entries: Iterable["Entry"],
        *,
        preferred: bool = False,
        author: str | None = None,
        file: str | None = None,
    ) -> int:
        """Add entries, and count the terms. Those that name no kind are mandatory, unless `preferred`.

        Entries for one term give it several forms, and replace what it had before. The entries of a
        file replace all that came from a file of that name.
        """
        terms: dict[str, tuple[str, Kind, dict[str, None], dict[str, None]]] = {}
        for entry in entries:
            kind = entry.kind or ("preferred" if preferred else "mandatory")
            tokens = tokenize(entry.source, self._language)
            targets = [" ".join(target.split()) for target in entry.targets if target.strip()]
            if not term_key(tokens, self._language) or not (targets or kind == "keep"):
                raise InputError(f"The glossary entry {entry.source!r} needs a term and a translation.")
            # A word list must not displace a mandatory term, so each strength has its own entry.
            term = content_id("mandatory" if kind == "keep" else kind, *map(_exact_key, tokens))
            _, _, forms, notes = terms.setdefault(term, (entry.source.strip(), kind, {}, {}))
            forms.update(dict.fromkeys(targets or [entry.source.strip()]))
            notes.update(dict.fromkeys(filter(None, [entry.note])))
        author = author or default_author()
        with self._store.writing():
            if file is not None:
                self.remove_file(file)
            stamp = self._store.stamp()
            rows = [
                (
                    *(term, stamp, False, source, "\n".join(forms), kind, "; ".join(notes), author, file),
                    term_key(tokenize(source, self._language), self._language),
                )
                for term, (source, kind, forms, notes) in terms.items()
            ]
            self._store.insert("terms", rows)
            self._store.set(glossary=stamp)
        return len(terms)

    def remove(self, term_id: str) -> None:
        if not self._remove("id = ?", term_id):
            raise NotFoundError(f"The glossary has no entry {term_id}.")

    def remove_file(self, name: str) -> int:
        return self._remove("file = ?", name)

    def _remove(self, where: str, value: str) -> int:
        with self._store.writing():
            stamp = self._store.stamp()
            self._store.set(glossary=stamp)
            return self._store.write(
                "UPDATE terms SET removed = 1, stamp = ?, source = '', targets = '', note = '', author = '',"
                f" file = NULL, lookup = '' WHERE NOT removed AND {where}",
                *(stamp, value),
            )

    def entries(self) -> list[GlossaryEntry]:
        index = self._current()
        return [entry for key in index.keys for entry in index.entries[key]]

    def _current(self) -> _Index:
        index = self._index
        if (stamp := self._store.setting("glossary")) != index.stamp:
            entries = defaultdict(list)
            for key, id, source, targets, *rest in self._store.rows(
                "SELECT lookup, id, source, targets, kind, note, author, file FROM terms WHERE NOT removed"
                " ORDER BY id"
            ):
                entries[key].append(GlossaryEntry(id, source, tuple(targets.split("\n")), *rest))
            index = self._index = _Index(stamp, dict(entries), sorted(entries))
        return index

    def find(self, text: str) -> list[Hit]:
        """The entries that apply to a text, in its order. Among required terms, the longest match wins."""
        index = self._current()
        if not index.keys:
            return []
        tokens = tokenize(text, self._language)
        found = []
        for first, last, key, inflected in occurrences(tokens, index.keys, self._language):
            for entry in index.entries[key]:
                if first < last or text.isupper() or self._same_word(tokens[first], entry, inflected):
                    found.append((inflected, Hit((tokens[first].start, tokens[last].end), entry)))
        found.sort(key=lambda it: (it[1].span[0] - it[1].span[1], it[0], it[1].span))
        taken = bytearray(len(text))
        hits = []
        for _, hit in found:
            start, end = hit.span
            if hit.entry.kind in ("mandatory", "keep") and not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                hits.append(hit)
        required = {hit.span for hit in hits}
        for _, hit in found:
            free = not any(taken[slice(*hit.span)])
            if hit.entry.kind in ("preferred", "forbidden") and (
                free or (hit.entry.kind == "forbidden" and hit.span in required)
            ):
                hits.append(hit)
        return sorted(hits, key=lambda hit: hit.span)

    def _same_word(self, token: Token, entry: GlossaryEntry, inflected: bool) -> bool:
        """Whether case allows a match: "who" is not WHO, and "word" is not the product Word."""
        if entry.kind == "keep" and token.text.islower() and not entry.source.islower():
            return False
        key = tokenize(entry.source, self._language)[0].key
        if key == key.lower() or token.key == token.key.lower():
            return (key == key.lower()) == (token.key == token.key.lower())
        return inflected or key == token.key

    def terms(self, text: str) -> list[Term]:
        """The entries that apply to a text, as constraints on the decoder."""
        return as_terms(self.find(text), text)


def as_terms(hits: Iterable[Hit], text: str) -> list[Term]:
    return [
        Term(span, (text[slice(*span)],)) if entry.kind == "keep" else Term(span, entry.targets, entry.kind)
        for span, entry in hits
    ]


def term_key(tokens: Sequence[Token], language: Language) -> str:
    return _gap(language).join(filter(None, (_loose_key(token, language) for token in tokens)))


def occurrences(
    tokens: Sequence[Token], keys: Sequence[str], language: Language
) -> Iterator[tuple[int, int, str, bool]]:
    """Where sorted term keys occur: the first and last token, the key, and whether it is inflected."""
    gap = _gap(language)
    endings = _ENDINGS.get(language.code, [])
    any_ending = tuple(ending for ending, _ in endings)
    words = [_loose_key(token, language) for token in tokens]
    for first in range(len(words)):
        before = ""
        for last in range(first, len(words)):
            if not (word := words[last]):
                if before:
                    continue
                break
            key = before + word
            if _next_key(keys, key) == key:
                yield first, last, key, False
            if word.endswith(any_ending) and word not in _NOT_PLURALS:
                for ending, plain in endings:
                    stem = before + word.removesuffix(ending) + plain
                    if (
                        word.endswith(ending)
                        and len(stem) >= _SHORTEST_STEM
                        and _next_key(keys, stem) == stem
                    ):
                        yield first, last, stem, True
            before = key + gap
            if not _next_key(keys, before).startswith(before):
                break


def _next_key(keys: Sequence[str], key: str) -> str:
    at = bisect_left(keys, key)
    return keys[at] if at < len(keys) else ""


def _gap(language: Language) -> str:
    return "" if language.script in _UNSPACED_SCRIPTS else " "


def _loose_key(token: Token, language: Language) -> str:
    return "" if token.key == "-" else loose_key(token.text, language)  # "X-ray" is "X ray"


def _exact_key(token: Token) -> str:
    return token.text if token.key == NUMBER else token.key
