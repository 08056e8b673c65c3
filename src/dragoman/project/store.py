"""The log's SQLite file: its format version, connections, transactions and clock."""

import hashlib
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dragoman.errors import NotFoundError, StorageError
from dragoman.text.languages import language

FORMAT = 1
LOG = "log.sqlite"
BUSY_SECONDS = 60.0

_APPLICATION = int.from_bytes(b"Drag")
_TIME_DIGITS = 14  # of a stamp: microseconds in hexadecimal


def content_id(*parts: str | bytes) -> str:
    """A name for some content, the same in every copy of a project."""
    data = [part.encode("utf-8", "replace") if isinstance(part, str) else part for part in parts]
    return hashlib.blake2b(b"\0".join([*data, b""]), digest_size=8).hexdigest()


def content_number(*parts: str) -> int:
    """As `content_id`, in a form that SQLite indexes compactly."""
    return int(content_id(*parts), 16) >> 1


def first_stamp_at(seconds: float) -> str:
    """A string that sorts just before every stamp made at or after this Unix time."""
    return f"{max(0, int(seconds * 1e6)):0{_TIME_DIGITS}x}"


class _Thread(threading.local):
    connection: sqlite3.Connection | None = None  # while the thread is in a transaction


class Store:
    """One writer at a time, across threads and processes, and readers that never wait for it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = path.parent
        if not path.is_file():
            raise NotFoundError(f"There is no project in {self.folder}. `dragoman train` makes one.")
        self.read_only = not all(os.access(place, os.W_OK) for place in (path, self.folder))
        self._thread = _Thread()
        self._idle: list[sqlite3.Connection] = []
        self._writer: sqlite3.Connection | None = None
        self._write_lock = threading.Lock()
        self._undo: list[Callable[[], None]] = []
        self._check_format()
        self.source = language(self.setting("source"))
        self.target = language(self.setting("target"))

    @classmethod
    def create(cls, path: Path, settings: dict[str, str]) -> "Store":
        try:
            with closing(sqlite3.connect(path)) as connection:
                connection.executescript(
                    f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT};"
                    f"BEGIN; {Path(__file__).with_name('schema.sql').read_text('utf-8')}; COMMIT;"
                    "PRAGMA journal_mode = WAL;"
                )
                connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
                connection.commit()
        except sqlite3.Error as error:
            raise _explained(error, path) from error
        return cls(path)

    def _check_format(self) -> None:
        if self.value("PRAGMA application_id") != _APPLICATION:
            raise StorageError(f"{self.path} is not a dragoman project's log.")
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise StorageError(
                f"{self.folder} is a project of format {found}, and this dragoman reads formats up to "
                f"{FORMAT}. Upgrade dragoman to open it."
            )

    def _connect(self) -> sqlite3.Connection:
        mode = "mode=rw"
        if self.read_only:
            # SQLite reads a write-ahead log only through an index file, which it could not make here.
            mode = "mode=ro" if Path(f"{self.path}-wal").exists() else "immutable=1"
        connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?{mode}",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.executescript(
            "PRAGMA trusted_schema = OFF; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA journal_size_limit = 16000000;"
        )
        return connection

    def _borrow(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return self._connect()

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, within this thread's transaction if it has one."""
        try:
            if self._thread.connection:
                return self._thread.connection.execute(sql, values).fetchall()
            connection = self._borrow()
            try:
                return connection.execute(sql, values).fetchall()
            finally:
                self._idle.append(connection)
        except sqlite3.Error as error:
            raise _explained(error, self.path) from error

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(sql, *values)
        return found[0][0] if found else None

    def write(self, sql: str, *values: object) -> int:
        """Run a statement that changes rows, and count them."""
        return self.write_many(sql, [values])

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        with self.writing() as connection:
            return connection.executemany(sql, rows).rowcount

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Insert whole rows, replacing any that have the same key."""
        if rows:
            self.write_many(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Let this thread's reads see one moment of the log."""
        if self._thread.connection:
            yield
            return
        connection = self._thread.connection = self._borrow()
        try:
            self.rows("BEGIN")
            yield
        finally:
            self._thread.connection = None
            connection.rollback()
            self._idle.append(connection)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction, which is on disk when the outermost one ends."""
        if self._writer and self._thread.connection is self._writer:
            yield self._writer
            return
        with self._only_writer() as connection:
            connection.execute("BEGIN IMMEDIATE")
            self._thread.connection = connection
            try:
                yield connection
                connection.execute("COMMIT")
            except BaseException:
                for undo in self._undo:
                    undo()
                connection.rollback()
                raise
            finally:
                self._thread.connection = None
                self._undo.clear()

    @contextmanager
    def _only_writer(self) -> Iterator[sqlite3.Connection]:
        self.require_writable()
        try:
            with self._write_lock:
                self._writer = self._writer or self._connect()
                yield self._writer
        except sqlite3.Error as error:
            raise _explained(error, self.path) from error

    def on_rollback(self, undo: Callable[[], None]) -> None:
        """Have something in memory undone if the current transaction fails."""
        if undo not in self._undo:
            self._undo.append(undo)

    def require_writable(self) -> None:
        if self.read_only:
            raise StorageError(f"{self.folder} is read-only. To change the project, work on a copy of it.")

    @property
    def revision(self) -> int:
        revision: int = self.value("SELECT revision FROM clock")
        return revision

    def revise(self) -> int:
        """Tell every reader, here and in other processes, that drafts may change. Needs `writing`."""
        self.write("UPDATE clock SET revision = revision + 1")
        return self.revision

    def stamp(self) -> str:
        """A new stamp, later than every one in the log even if the clock was set back. Needs `writing`."""
        latest = int(self.value("SELECT stamp FROM clock")[:_TIME_DIGITS] or "0", 16)
        stamp = f"{max(time.time_ns() // 1000, latest + 1):0{_TIME_DIGITS}x}{os.urandom(5).hex()}"
        self.write("UPDATE clock SET stamp = ?", stamp)
        return stamp

    def setting(self, name: str) -> str:
        return self.value("SELECT value FROM settings WHERE name = ?", name) or ""

    def set(self, **settings: str) -> None:
        with self.writing():
            self.insert("settings", list(settings.items()))
            self.revise()

    def copy_to(self, path: Path) -> None:
        with self.reading(), closing(sqlite3.connect(path)) as copy:
            assert self._thread.connection
            try:
                self._thread.connection.backup(copy)
            except sqlite3.Error as error:
                raise _explained(error, path) from error

    def scrub(self) -> None:
        """Rewrite the file, so that deleted text lingers in no free page and no write-ahead log."""
        with self._only_writer() as connection:
            connection.execute("VACUUM")
            (busy, _, _) = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise StorageError(f"Another program is reading {self.path}. Close it, and purge again.")

    def close(self) -> None:
        with self._write_lock:
            connections, self._idle = [*self._idle, self._writer], []
            self._writer = None
        for connection in filter(None, connections):
            connection.close()


def _explained(error: sqlite3.Error, path: Path) -> Exception:
    if isinstance(error, sqlite3.ProgrammingError):
        return RuntimeError(str(error))  # our fault, and no user can put it right
    causes = {
        sqlite3.SQLITE_BUSY: f"Another program has been writing to {path} for too long. Try again",
        sqlite3.SQLITE_FULL: f"The disk is full, so {path} was left as it was. Free some space",
        sqlite3.SQLITE_IOERR: f"The disk is full or failing, so {path} was left as it was",
        sqlite3.SQLITE_READONLY: f"{path} is read-only. To change the project, work on a copy of it",
        sqlite3.SQLITE_CORRUPT: f"{path} is damaged. Restore it from a copy",
        sqlite3.SQLITE_NOTADB: f"{path} is damaged, or is not a project's log. Restore it from a copy",
    }
    code = (getattr(error, "sqlite_errorcode", None) or 0) & 0xFF
    return StorageError(f"{causes.get(code, f'Cannot use {path}')} ({error}).")
