"""The engine in memory, kept in step with the log whoever writes to it."""

import logging
import threading
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from dragoman.engine.drafts import Lesson
from dragoman.errors import DamagedModelError, StorageError
from dragoman.project.compiled import Compiled, remove
from dragoman.project.glossary import Glossary
from dragoman.project.policies import Policy, Schedule
from dragoman.project.store import Store

if TYPE_CHECKING:
    from dragoman.engine.engine import Engine

_WORTH_A_SNAPSHOT = 250  # edits to replay
_WORTH_A_SMALL_ONE = 40  # and one more for every 200 taught, since saving takes longer as they grow
_OVERDUE = 1000  # or a sixteenth of all, so that the cost for each edit stays level
_SPARE_EVIDENCE = 200  # lessons past the tuning window, which slides back when edits are taken back

_log = logging.getLogger("dragoman")


class Model:
    """Readers call `engine`. A writer changes edits, then calls `follow` in the same transaction."""

    def __init__(self, store: Store, glossary: Glossary) -> None:
        self._store = store
        self._glossary = glossary
        self._compiled = Compiled(store.folder)
        self._lock = threading.RLock()  # taken after the log's write lock, never before
        self._engine: Engine | None = None
        self._generation = ""  # a retrain starts a new one
        self._revision = -1
        self._taught: list[str] = []  # sorted, as ids are in the order of learning
        self._unsaved = 0
        self._in_rounds = False  # under the report's policies, only a retrain changes the engine

    def engine(self) -> "Engine":
        """The engine, knowing every edit committed so far. Raises DamagedModelError."""
        engine = self._engine
        if engine is not None and self._store.revision <= self._revision:
            return engine
        with self._lock, self._store.reading():
            return self._catch_up()[0]

    def follow(self, *, to_come: int = 0) -> None:
        """Teach and retract what this transaction has changed, and log the new lessons.

        In an import, an edit with a tuning window or more still `to_come` takes no part in tuning.
        """
        with self._lock:
            self._store.on_rollback(self.unload)
            engine, studied = self._catch_up(to_come)
            self.log_lessons(studied)
            stale = len(self._taught) - engine.WINDOW - _SPARE_EVIDENCE
            self._store.write_many(
                # An UPDATE would leave each row alone on a nearly empty page.
                "REPLACE INTO lessons SELECT edit, version, alignment, weights, x'' FROM lessons"
                " WHERE edit = ? AND length(evidence)",
                ((edit,) for edit in self._taught[max(0, stale - len(studied)) : max(0, stale)]),
            )

    def log_lessons(self, lessons: Mapping[str, Lesson]) -> None:
        rows = [(edit, it.version, it.alignment, it.weights, it.evidence) for edit, it in lessons.items()]
        self._store.insert("lessons", rows)

    def adopt(self, engine: "Engine") -> None:
        """Swap in a retrained engine, in the transaction that logged its lessons."""
        with self._lock:
            self._store.on_rollback(self.unload)
            self._start_from(engine)
            self.follow()

    def unload(self) -> None:
        self._engine = None

    def _catch_up(self, to_come: int = 0) -> tuple["Engine", dict[str, Lesson]]:
        store = self._store
        revision = store.revision
        engine = self._engine
        if engine is None or (revision > self._revision and store.setting("generation") != self._generation):
            engine = self._start_from(self._load())
        elif revision <= self._revision:
            return engine, {}
        try:
            engine.digits = store.setting("digits") or None
            studied = self._apply(engine, self._changes(), tuning=to_come < engine.WINDOW)
        except BaseException:
            self.unload()
            raise
        self._revision = revision
        return engine, studied

    def _start_from(self, engine: "Engine") -> "Engine":
        self._revision = -1
        self._generation = self._store.setting("generation")
        self._in_rounds = Schedule.of(self._store).policy is not Policy.SEGMENT
        self._taught = list(engine.taught)
        self._unsaved = 0
        self._engine = engine
        return engine

    def _load(self) -> "Engine":
        from dragoman.engine.engine import Engine

        if self._store.setting("engine") != str(Engine.VERSION):
            raise DamagedModelError("The model is of another version.")
        base = Engine.load(self._compiled.base(self._store.setting("base")))
        for snapshot in self._compiled.snapshots(self._store.setting("generation")):
            engine = base.frozen()
            with suppress(DamagedModelError):  # the log replays what it held
                engine.load_live(snapshot)
                return engine
        return base

    def _changes(self) -> Iterable[tuple[str, bool]]:
        """Edits that may have come or gone, each with whether it is live."""
        if self._in_rounds:
            return []
        if self._revision >= 0:
            return self._store.rows(
                "SELECT id, standing = 'live' FROM edits WHERE changed > ?", self._revision
            )
        live = set(self._store.column("SELECT id FROM edits WHERE standing = 'live'"))
        return [(edit, edit in live) for edit in live.symmetric_difference(self._taught)]

    def _apply(
        self, engine: "Engine", changes: Iterable[tuple[str, bool]], tuning: bool
    ) -> dict[str, Lesson]:
        taught = self._taught
        gone: set[str] = set()
        new: set[str] = set()
        for edit, live in changes:
            at = bisect_left(taught, edit)
            known = at < len(taught) and taught[at] == edit
            if known != live:
                (new if live else gone).add(edit)
        if new:
            # A revived or merged edit takes its own place in the order, so later ones are taught again.
            later = taught[bisect_left(taught, min(new)) :]
            new.update(edit for edit in later if edit not in gone)
            gone.update(later)
        for edit in sorted(gone, reverse=True):
            engine.retract(edit)
            del taught[bisect_left(taught, edit)]
        studied = {}
        for edit in sorted(new):
            ((source, target, *logged),) = self._store.rows(
                "SELECT source, target, version, alignment, evidence, weights"
                " FROM edits LEFT JOIN lessons ON edit = id WHERE id = ?",
                edit,
            )
            lesson = Lesson(*logged)
            if lesson.version != engine.VERSION:
                terms = self._glossary.terms(source) if tuning else []
                lesson = studied[edit] = engine.study(source, target, terms=terms, tuning=tuning)
            engine.teach(edit, source, target, lesson)
            taught.append(edit)
        self._unsaved += len(gone) + len(new)
        return studied

    def save_snapshot_if_overdue(self) -> None:
        """For a process that may be killed, or end without closing the project."""
        if self._unsaved >= max(_OVERDUE, len(self._taught) // 16):
            self.save_snapshot()

    def save_snapshot(self) -> None:
        """Spare the next opening a long replay. Failing to is no fault, since the log has everything."""
        least = min(_WORTH_A_SNAPSHOT, _WORTH_A_SMALL_ONE + len(self._taught) // 200)
        if self._engine is None or self._unsaved < least or self._store.read_only:
            return
        try:
            # Under the write lock, no purge can come between reading the log and writing its words.
            with self._store.writing(), self._lock:
                engine, _ = self._catch_up()
                place = self._compiled.snapshot(self._generation, self._revision)
                self._unsaved = 0  # even if it fails: a full disk must not slow every later edit
                self._compiled.write(place, engine.save_live)
                for other in self._compiled.snapshots(self._generation):
                    if other != place:
                        remove(other)
        except (StorageError, DamagedModelError) as error:
            _log.debug("No snapshot was saved: %s", error)
