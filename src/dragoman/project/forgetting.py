"""Choosing what to forget, and wiping a purge's text from the log."""

from datetime import datetime
from typing import NamedTuple, get_args

from dragoman.errors import InputError, NotFoundError
from dragoman.formats.lines import printable
from dragoman.project import verdicts
from dragoman.project.baseline import Baseline
from dragoman.project.documents import Documents
from dragoman.project.edits import Edits
from dragoman.project.glossary import Glossary
from dragoman.project.policies import Schedule
from dragoman.project.store import Store, content_number, first_stamp_at

_NAMES_SHOWN = 12


class Selection(NamedTuple):
    """Edits that meet every condition given. A file alone also selects its corpus, terms and document."""

    author: str | None = None
    file: str | None = None
    since: datetime | None = None
    edit: str | None = None


class Forgotten(NamedTuple):
    edits: int
    terms: int
    pairs: int  # of the baseline
    documents: int
    still_in: list[str]  # documents that hold the source of a purged edit


def forget(
    store: Store, glossary: Glossary, documents: Documents, selection: Selection, purge: bool
) -> Forgotten:
    """Needs a transaction. Sets the `stale` mark if the compiled model holds any of what went."""
    if not any(selection):
        raise InputError("Say what to forget: an author, a file, a date or an edit.")
    chosen = _chosen(store, selection, purge)
    terms = pairs = removed = 0
    if selection.file and selection == Selection(file=selection.file):
        name = printable(selection.file)
        baseline = Baseline(store)
        terms = glossary.remove_file(name)
        pairs = sum(baseline.remove(corpus.id) for corpus in baseline.corpora() if corpus.name == name)
        for document in store.column("SELECT id FROM documents WHERE name = ? AND NOT removed", name) * purge:
            documents.remove(document)
            removed += 1
    # After a plain forget, a file's corpus and terms have no name left, but a purge must still scrub.
    if not (chosen or terms or pairs or removed or (purge and store.setting("unscrubbed"))):
        raise NotFoundError(f"Nothing matches, so nothing was forgotten.{_known(store, selection)}")

    edits = Edits(store).bury(chosen)
    still_in = []
    if purge:
        for edit in chosen:
            ((source, target, key),) = store.rows("SELECT source, target, key FROM edits WHERE id = ?", edit)
            stamp = store.stamp()
            store.write(
                "UPDATE edits SET purged = ?, forgotten = ? WHERE id = ?",
                content_number(source, target),
                stamp,
                edit,
            )
            still_in += store.column(
                "SELECT name FROM segments JOIN documents ON document = documents.id WHERE segments.id = ?",
                key,
            )
        store.set(purges=f"{store.setting('purges')} {store.stamp()}".strip())  # for merges to compare
        edits, copies = wipe(store)
        pairs += copies
    elif pairs or (chosen and Schedule.of(store).has_compiled(min(chosen))):
        store.set(stale=store.stamp())
    store.set(unscrubbed="" if purge or not (terms or pairs or store.setting("unscrubbed")) else "yes")
    return Forgotten(edits, terms, pairs, removed, sorted(set(still_in)))


def _chosen(store: Store, selection: Selection, purge: bool) -> list[str]:
    author, file, since, edit = selection
    conditions = {
        "author = ?": author and printable(author),
        "? IN (file, document)": file and printable(file),
        "id >= ?": since and first_stamp_at(since.timestamp()),
        # A segment's other revisions hold nearly the same text.
        "key = (SELECT key FROM edits WHERE id = ?)" if purge else "id = ?": edit and printable(edit),
    }
    given = {condition: value for condition, value in conditions.items() if value}
    where = " AND ".join([*given, "purged IS NULL" if purge else "forgotten IS NULL"])
    return store.column(f"SELECT id FROM edits WHERE {where}", *given.values())


def _known(store: Store, selection: Selection) -> str:
    if selection.file:
        kind = "files"
        names = store.column(
            "SELECT file FROM edits WHERE forgotten IS NULL UNION SELECT file FROM terms"
            " UNION SELECT name FROM corpora UNION SELECT name FROM documents"
        )
    elif selection.author:
        kind, names = "authors", store.column("SELECT DISTINCT author FROM edits WHERE forgotten IS NULL")
    else:
        return ""
    names = sorted(filter(None, names))
    more = ", ..." * (len(names) > _NAMES_SHOWN)
    return f" The project's {kind} are: {', '.join(names[:_NAMES_SHOWN])}{more}." if names else ""


def wipe(store: Store) -> tuple[int, int]:
    """Blank the purged edits and every earlier copy of their pairs. Count the edits and baseline pairs.

    Needs a transaction. The `purge` mark has the next retrain clear the compiled files and free pages.
    """
    purges = dict(store.rows("SELECT purged, max(forgotten) FROM edits WHERE purged IS NOT NULL GROUP BY 1"))
    wiped, texts = [], []
    for edit, key, source, target, purged in store.rows(
        "SELECT id, key, source, target, purged FROM edits WHERE source != ''"
    ):
        pair = content_number(source, target)
        if purged is not None or edit < purges.get(pair, ""):
            wiped.append((pair, purges[pair], edit, key))
            texts += [source, target]
    store.write_many("UPDATE edits SET purged = ?, forgotten = ? WHERE id = ?", (row[:3] for row in wiped))
    Edits(store).settle(key for *_, key in wiped)
    store.write_many("UPDATE segments SET typing = NULL WHERE id = ?", (row[3:] for row in wiped))
    store.write(
        "UPDATE edits SET key = '', source = '', target = '', source_markup = NULL, target_markup = NULL,"
        " author = '', file = NULL, document = NULL, draft = NULL, lookup = 0 WHERE purged IS NOT NULL"
    )
    copies = [
        (row,)
        for row, source, target, stamp in store.rows(
            "SELECT pairs.rowid, source, target, stamp FROM pairs JOIN corpora ON corpus = id"
        )
        if stamp < purges.get(content_number(source, target), "")
    ]
    store.write_many("DELETE FROM pairs WHERE rowid = ?", copies)
    purged_text = "\n".join(texts).casefold()
    for kind in get_args(verdicts.Kind):  # a patient's name may have been approved as a spelling
        decided = verdicts.Verdicts(store, kind)
        for text in decided.all():
            if text.casefold() in purged_text:
                decided.remove(text)
    # Any draft may have borrowed the purged words. The effort measured on it stays.
    store.write("UPDATE edits SET draft = NULL")
    store.write("UPDATE segments SET draft = NULL")
    stamp = store.stamp()
    store.set(purge=stamp, stale=stamp, corpora=stamp)
    return len(wiped), len(copies)
