"""Joining two copies of a project. Any order of merges, however often repeated, gives the same edits."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dragoman.errors import InputError
from dragoman.project.edits import Edits, Standing
from dragoman.project.forgetting import wipe
from dragoman.project.policies import Schedule
from dragoman.project.store import Store


class Merged(NamedTuple):
    """What came from the other copy."""

    edits: int
    forgotten: int
    terms: int
    corpora: int
    documents: int
    disagreements: list[tuple[str, str]]  # the ids of two edits made apart under one key, the winner first


def merge(ours: Store, theirs: Store) -> Merged:
    """Needs a transaction on `ours`. Sets the `stale` mark if its compiled model no longer fits the log."""
    if (ours.source, ours.target) != (theirs.source, theirs.target):
        raise InputError(
            f"{theirs.folder} is from {theirs.source.name} to {theirs.target.name}, "
            f"but {ours.folder} is from {ours.source.name} to {ours.target.name}."
        )
    with theirs.reading():
        ours.write("UPDATE clock SET stamp = max(stamp, ?)", theirs.value("SELECT stamp FROM clock"))
        purges = [store.setting("purges") for store in (ours, theirs)]
        terms = _later_rows(ours, theirs, "terms")
        _later_rows(ours, theirs, "verdicts")
        corpora = _later_rows(ours, theirs, "corpora")
        for corpus in corpora:
            ours.write("DELETE FROM pairs WHERE corpus = ?", corpus)
            ours.insert("pairs", theirs.rows("SELECT * FROM pairs WHERE corpus = ? ORDER BY rowid", corpus))
        documents = _later_rows(ours, theirs, "documents")
        _merge_segments(ours, theirs)
        new, buried, disagreements = _merge_edits(ours, theirs)

    stamp = ours.stamp()
    if terms:
        ours.set(glossary=stamp)
    if corpora:
        ours.set(corpora=stamp)
    schedule = Schedule.of(ours)
    if corpora or (buried and schedule.has_compiled(min(buried))):
        ours.set(stale=stamp)
    if purges[0] != purges[1]:  # one side has purged what the other may still hold
        ours.set(purges=" ".join(sorted(set(" ".join(purges).split()))))
        wipe(ours)
    return Merged(len(new), len(buried), len(terms), len(corpora), len(documents), disagreements)


def _later_rows(ours: Store, theirs: Store, table: str) -> list[str]:
    """Take each row that we lack, or that they changed later, and return their ids."""
    stamps = dict(ours.rows(f"SELECT id, stamp FROM {table}"))
    later = [id for id, stamp in theirs.rows(f"SELECT id, stamp FROM {table}") if stamp > stamps.get(id, "")]
    for id in later:
        ours.insert(table, theirs.rows(f"SELECT * FROM {table} WHERE id = ?", id))
    return later


def _merge_segments(ours: Store, theirs: Store) -> None:
    """Each paragraph is cut as it was cut last. Our typing stays, and theirs fills our empty segments."""
    cuts = "SELECT document, paragraph, max(cut) FROM segments GROUP BY 1, 2"
    our_cuts = {(document, paragraph): cut for document, paragraph, cut in ours.rows(cuts)}
    typing = "SELECT typing, id FROM segments WHERE typing IS NOT NULL"
    typed = [*ours.rows(typing), *theirs.rows(typing)]
    where = "WHERE document = ? AND paragraph = ?"
    for *place, cut in theirs.rows(cuts):
        if tuple(place) not in our_cuts or cut > our_cuts[tuple(place)]:
            ours.write(f"DELETE FROM segments {where}", *place)
            ours.insert("segments", theirs.rows(f"SELECT * FROM segments {where}", *place))
    ours.write_many("UPDATE segments SET typing = ? WHERE id = ?", reversed(typed))
    ours.write("DELETE FROM segments WHERE document IN (SELECT id FROM documents WHERE removed)")


def _merge_edits(ours: Store, theirs: Store) -> tuple[list[str], list[str], list[tuple[str, str]]]:
    summary = "SELECT id, key, forgotten, purged, standing, target FROM edits"
    known = {row[0]: row[1:] for row in ours.rows(summary)}
    their_edits = theirs.rows(summary)
    new, buried, keys = [], [], []
    for id, key, forgotten, purged, _, _ in their_edits:
        if id not in known:
            new.append(id)
            keys.append(key)
            ((*row, _, _),) = theirs.rows("SELECT * FROM edits WHERE id = ?", id)
            ours.insert("edits", [(*row, "", 0)])  # `settle` gives it a standing
            # Lessons fit any base, and only their weights would differ in ours.
            ours.insert("lessons", theirs.rows("SELECT * FROM lessons WHERE edit = ?", id))
            continue
        key, our_forgotten, our_purged, _, _ = known[id]
        if (purged is not None, forgotten or "") > (our_purged is not None, our_forgotten or ""):
            ours.write("UPDATE edits SET forgotten = ?, purged = ? WHERE id = ?", forgotten, purged, id)
            keys.append(key)
            buried += [id] * (our_forgotten is None)
    Edits(ours).settle(keys)
    # Typing that the other copy went on to confirm.
    ours.write_many(
        "UPDATE segments SET typing = NULL WHERE id = ? AND typing = ?",
        ((row[1], row[5]) for row in their_edits if row[0] not in known),
    )
    return new, buried, _disagreements(ours, known, their_edits)


def _disagreements(ours: Store, known: dict[str, Any], their_edits: Sequence[Any]) -> list[tuple[str, str]]:
    their_ids = {row[0] for row in their_edits}
    made_apart = {
        key: (id, target)
        for id, (key, _, _, standing, target) in known.items()
        if standing == Standing.LIVE and id not in their_ids
    }
    found = []
    for id, key, _, _, standing, target in their_edits:
        if (
            standing == Standing.LIVE
            and id not in known
            and key in made_apart
            and made_apart[key][1] != target
        ):
            rival = made_apart[key][0]
            found.append((id, rival) if Edits(ours).get(id).standing is Standing.LIVE else (rival, id))
    return found
