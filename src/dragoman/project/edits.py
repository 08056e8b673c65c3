"""Edits in the log: every revision of every confirmed pair, and which of them are in force."""

import getpass
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from dragoman.errors import NotFoundError
from dragoman.project.matching import lookup_hash
from dragoman.project.store import Store
from dragoman.text.tags import escape


class Standing(StrEnum):
    LIVE = "live"  # in the memory and the model
    HELD = "held"  # waiting for a review
    REPLACED = "replaced"
    OUTRANKED = "outranked"  # saved after a reviewer's version, which stays
    FORGOTTEN = "forgotten"


@dataclass(frozen=True, slots=True)
class Edit:
    """One revision of a confirmed pair. Ids sort in the order of learning, in every copy of a project."""

    id: str
    key: str
    source: str
    target: str
    source_markup: str
    target_markup: str
    author: str
    time: datetime
    reviewed: bool
    standing: Standing
    file: str | None = None  # that it was read from
    document: str | None = None  # the name of the one that it translates
    chunk: int | None = None
    draft: str | None = None
    effort: int | None = None  # tokens changed in the draft


COLUMNS = ", ".join(f"edits.{field.name}" for field in fields(Edit))
IS_CURRENT = "edits.standing IN ('live', 'held')"


def edit_from(row: Sequence[Any]) -> Edit:
    id, key, source, target, source_markup, target_markup, author, time, reviewed, standing, *rest = row
    markups = source_markup or escape(source), target_markup or escape(target)
    when = datetime.fromisoformat(time)
    return Edit(id, key, source, target, *markups, author, when, bool(reviewed), Standing(standing), *rest)


def default_author() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown"


class Edits:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def revision(self) -> int:
        return self._store.revision

    def get(self, edit_id: str) -> Edit:
        for edit in self._select("id = ?", edit_id):
            return edit
        raise NotFoundError(f"There is no edit {edit_id}.")

    def current(self, key: str) -> Edit | None:
        """What a translator sees under a key: a pair that waits for review, or else the live one."""
        return next(iter(self._select(f"key = ? AND {IS_CURRENT} ORDER BY id DESC", key)), None)

    def history(self, key: str) -> list[Edit]:
        """A key's revisions, oldest first, without the forgotten ones."""
        return self._select("key = ? AND forgotten IS NULL ORDER BY id", key)

    def find(
        self,
        *,
        standing: Standing | None = Standing.LIVE,
        author: str | None = None,
        file: str | None = None,
        document: str | None = None,
        reviewed: bool | None = None,
        limit: int = -1,
        offset: int = 0,
        newest_first: bool = False,
    ) -> list[Edit]:
        given = {
            "standing": standing,
            "author": author,
            "file": file,
            "document": document,
            "reviewed": reviewed,
        }
        wanted = {column: value for column, value in given.items() if value is not None}
        where = " AND ".join(["purged IS NULL", *(f"{column} = ?" for column in wanted)])
        order = "DESC" if newest_first else "ASC"
        return self._select(f"{where} ORDER BY id {order} LIMIT ? OFFSET ?", *wanted.values(), limit, offset)

    def authors(self) -> dict[str, int]:
        """Each person's number of edits that are live, held or outranked, the most first."""
        return dict(
            self._store.rows(
                "SELECT author, count(*) FROM edits WHERE standing IN (?, ?, ?) GROUP BY 1 ORDER BY 2 DESC",
                *(Standing.LIVE, Standing.HELD, Standing.OUTRANKED),
            )
        )

    def live_pairs(self) -> list[tuple[str, str, str]]:
        """The id, source and target of each live edit, in order."""
        return sorted(self._store.rows("SELECT id, source, target FROM edits WHERE standing = 'live'"))

    def _select(self, where: str, *values: object) -> list[Edit]:
        return [
            edit_from(row) for row in self._store.rows(f"SELECT {COLUMNS} FROM edits WHERE {where}", *values)
        ]

    def append(self, edit: Edit) -> Standing:
        """Add a revision, live or held, and return the standing that it gets among its key's others."""
        markups = [
            markup if markup != text else None
            for markup, text in ((edit.source_markup, edit.source), (edit.target_markup, edit.target))
        ]
        with self._store.writing():
            revision = self._store.revise()
            row = (
                *(edit.id, edit.key, edit.source, edit.target, *markups, edit.author, edit.time.isoformat()),
                *(edit.reviewed, edit.standing is Standing.HELD, edit.file, edit.document, edit.chunk),
                *(edit.draft, edit.effort, lookup_hash(edit.source, self._store.source), None, None),
                *(edit.standing, revision),
            )
            self._store.insert("edits", [row])
            return self._settle(edit.key, revision)[edit.id]

    def bury(self, edit_ids: Iterable[str]) -> int:
        """Give edits a tombstone, which brings back any that they replaced. Count those not buried before."""
        with self._store.writing():
            stamp = self._store.stamp()
            keys = [
                key
                for edit in edit_ids
                for key in self._store.column(
                    "UPDATE edits SET forgotten = ? WHERE id = ? AND forgotten IS NULL RETURNING key",
                    stamp,
                    edit,
                )
            ]
            self.settle(keys)
        return len(keys)

    def settle(self, keys: Iterable[str]) -> None:
        """Work out the standing of these keys' revisions again."""
        with self._store.writing():
            revision = self._store.revise()
            for key in set(keys):
                self._settle(key, revision)

    def _settle(self, key: str, revision: int) -> dict[str, Standing]:
        rows = self._store.rows(
            "SELECT id, reviewed, held, forgotten, standing FROM edits WHERE key = ?", key
        )
        kept = [(id, reviewed, held) for id, reviewed, held, forgotten, _ in rows if not forgotten]
        latest = max((id for id, _, _ in kept), default="")
        _, winner = max(((reviewed, id) for id, reviewed, held in kept if not held), default=(0, ""))
        standings = {}
        for id, _, held, forgotten, before in rows:
            if forgotten:
                standing = Standing.FORGOTTEN
            elif held:
                standing = Standing.HELD if id == latest else Standing.REPLACED
            elif id == winner:
                standing = Standing.LIVE
            else:
                standing = Standing.OUTRANKED if id > winner else Standing.REPLACED
            standings[id] = standing
            if standing != before:
                self._store.write(
                    "UPDATE edits SET standing = ?, changed = ? WHERE id = ?", standing, revision, id
                )
        return standings
