"""Exact matches, looked up in the log's indexes so that nothing need be loaded."""

from collections import Counter
from typing import NamedTuple

from dragoman.project.matching import lookup_hash, spelling
from dragoman.project.store import Store
from dragoman.text.keys import keeps_case

_CANDIDATES = 16  # a heading may have been confirmed a thousand times
_EDIT = "source, target, source_markup, target_markup, id, author, reviewed, key"


class Exact(NamedTuple):
    source: str
    target: str
    source_markup: str | None = None
    target_markup: str | None = None
    edit: str | None = None  # None for a pair of the baseline
    author: str | None = None
    reviewed: bool = False
    key: str | None = None


def exact_match(store: Store, text: str, key: str | None = None) -> Exact | None:
    """The approved translation of a text: a reviewer's, this segment's own, the latest, or the baseline's."""
    lookup = lookup_hash(text, store.source)
    edits = store.rows(
        f"SELECT {_EDIT} FROM edits WHERE lookup = ? AND standing = 'live'"
        f" ORDER BY reviewed DESC, id DESC LIMIT {_CANDIDATES}",
        lookup,
    )
    if key is not None and len(edits) == _CANDIDATES:
        edits += store.rows(
            f"SELECT {_EDIT} FROM edits INDEXED BY edits_by_key"
            " WHERE key = ? AND lookup = ? AND standing = 'live'",
            *(key, lookup),
        )
    pairs = edits or store.rows(
        f"SELECT source, target FROM pairs WHERE lookup = ? ORDER BY rowid DESC LIMIT {_CANDIDATES}", lookup
    )
    if not pairs:
        return None
    candidates = [Exact(*row) for row in pairs]
    spelled = spelling(text, store.source)
    uses = Counter(() if edits else (candidate.target for candidate in candidates))
    best = max(
        candidates,
        key=lambda it: (
            spelling(it.source, store.source) == spelled,
            it.reviewed,
            it.key == key,
            uses[it.target],
        ),
    )
    return _in_case_of(text.strip(), best)


def _in_case_of(text: str, match: Exact) -> Exact:
    """The match as typed, but with a capital where the text has gained one, or none where it has lost it."""
    first, target = text[:1], match.target
    if (
        first == match.source[:1]
        or first.lower() != match.source[:1].lower()
        or keeps_case(target.split()[0])
    ):
        return match
    letter = target[0].upper() if first.isupper() else target[0].lower()
    if letter == target[0] or target[0].isupper() == first.isupper() or target.split()[0] == "I":
        return match
    return match._replace(target=letter + target[1:], source_markup=None, target_markup=None)
