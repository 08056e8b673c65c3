"""Compiling the log afresh, beside the model in use, and swapping the result in."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from dragoman.engine.drafts import Lesson
from dragoman.engine.engine import Engine
from dragoman.engine.recipe import Recipe
from dragoman.errors import ConflictError, DamagedModelError, StorageError
from dragoman.progress import Progress, track
from dragoman.project.baseline import Baseline
from dragoman.project.compiled import Compiled
from dragoman.project.edits import Edits
from dragoman.project.glossary import Glossary
from dragoman.project.model import Model
from dragoman.project.policies import Plan, Policy, Schedule, plan
from dragoman.project.store import Store, content_id

LOCK = "retrain.lock"

_FEW_EDITS = 20  # that can be studied while writers wait

_log = logging.getLogger("dragoman")


@contextmanager
def only_retrain(folder: Path, *, wait: bool) -> Iterator[None]:
    """Hold the right to compile in a folder. The system frees it if the process dies."""
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if not wait:
            raise ConflictError(f"{folder} is being trained already. Try again when that is done.") from None
        _log.info("Waiting for another retrain of %s.", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


class Retrainer:
    def __init__(self, store: Store, model: Model, glossary: Glossary, jobs: int, progress: Progress) -> None:
        self._store = store
        self._model = model
        self._glossary = glossary
        self._jobs = jobs
        self._progress = progress
        self._compiled = Compiled(store.folder)

    def retrain(self, policy: Policy | None = None, ratio: float | None = None) -> None:
        """End a round of the loop: every edit so far goes into the new model."""
        self._store.require_writable()
        with only_retrain(self._store.folder, wait=False):
            last_edit = self._store.value("SELECT max(id) FROM edits") or ""
            self.compile(self._schedule().next_round(last_edit, policy, ratio))

    def refresh(self) -> None:
        """Compile again after pairs were removed or merged, without starting a new round."""
        with only_retrain(self._store.folder, wait=True):
            if self._store.setting("stale"):
                self.compile(self._schedule())

    def finish_interrupted(self) -> None:
        """Do the `refresh` that a killed process owed. If the lock is held, its owner is at work."""
        try:
            with suppress(ConflictError), only_retrain(self._store.folder, wait=False):
                if self._store.setting("stale"):
                    _log.info("Finishing an interrupted change to %s.", self._store.folder)
                    self.compile(self._schedule())
        except StorageError as error:  # the project must still open
            _log.warning("%s", error)

    def compile_first(self) -> None:
        """Needs `only_retrain`."""
        self.compile(Schedule())

    def repair(self, damage: DamagedModelError) -> None:
        if self._store.read_only:
            raise StorageError(
                f"The model in {self._store.folder} must be rebuilt, but the folder is read-only. {damage}"
            )
        with only_retrain(self._store.folder, wait=True):
            if self._loads():  # the retrain that we waited for has mended it
                return
            _log.info("Rebuilding the model from the project's log. %s", damage)
            if self._store.setting("engine") == str(Engine.VERSION):
                self._base(self._plan(self._schedule()))
                if self._loads():  # with the logged lessons, and so with the same drafts as before
                    return
            self.compile(self._schedule())

    def _loads(self) -> bool:
        with suppress(DamagedModelError):
            self._model.engine()
            return True
        return False

    def frozen(self, engine: Engine) -> Engine:
        """The baseline's model, which has seen no edit under any policy."""
        if self._schedule().policy is Policy.SEGMENT:
            return engine.frozen()
        return self._base(self._plan(Schedule()))[0]

    def compile(self, schedule: Schedule) -> None:
        """Needs `only_retrain`. Nothing changes until the last transaction, which swaps everything."""
        store = self._store
        with store.reading():
            marks = {name: store.setting(name) for name in ("corpora", "stale", "purge")}
            edits = Edits(store).live_pairs()
            work = self._plan(schedule)
        engine, base = self._base(work)
        lessons = self._teach(engine, edits) if work.adapt else {}
        generation = os.urandom(8).hex()
        wanted = {self._compiled.base(base), snapshot := self._compiled.snapshot(generation, 0)}
        if lessons:  # before the swap, so that a server in another process need not replay them all
            self._compiled.write(snapshot, engine.save_live)

        with store.writing():
            store.write("DELETE FROM lessons")
            if marks["corpora"] != store.setting("compiled_corpora"):
                store.write("DELETE FROM frozen_efforts")
            self._model.log_lessons(lessons)
            store.set(
                base=base,
                generation=generation,
                engine=str(Engine.VERSION),
                schedule=schedule.to_json(),
                compiled_corpora=marks["corpora"],
            )
            self._model.adopt(engine)
        if not work.adapt:
            wanted.add(self._compiled.base(self._name(self._plan(Schedule()))))  # for `frozen`
        left = self._compiled.keep_only(wanted)
        if marks["purge"]:
            if left:
                raise StorageError(f"Cannot delete {left[0]}. The purge ends once no program has it open.")
            store.scrub()
        # A change during this retrain has set new marks, and will get a retrain of its own.
        store.write_many(
            "DELETE FROM settings WHERE name = ? AND value = ?",
            [(name, marks[name]) for name in ("stale", "purge")],
        )

    def _teach(self, engine: Engine, edits: Sequence[tuple[str, str, str]]) -> dict[str, Lesson]:
        lessons = {}

        def teach(edit: str, source: str, target: str, tuning: bool = True) -> None:
            terms = self._glossary.terms(source) if tuning else []
            lessons[edit] = engine.study(source, target, terms=terms, tuning=tuning)
            engine.teach(edit, source, target, lessons[edit])

        for at, edit in enumerate(track(edits, "Learning the edits", self._progress)):
            teach(*edit, tuning=at >= len(edits) - engine.WINDOW)
        # Edits made meanwhile. `adopt` studies the last few, and puts right any that were taken back.
        while len(late := self._edits_after(max(lessons, default=""))) > _FEW_EDITS:
            for edit in late:
                teach(*edit)
        return lessons

    def _edits_after(self, edit: str) -> list[tuple[str, str, str]]:
        return self._store.rows(
            "SELECT id, source, target FROM edits WHERE id > ? AND standing = 'live' ORDER BY id", edit
        )

    def _schedule(self) -> Schedule:
        return Schedule.of(self._store)

    def _plan(self, schedule: Schedule) -> Plan:
        baseline = Baseline(self._store)
        with self._store.reading():
            edits = Edits(self._store).live_pairs() if schedule.rounds else []
            return plan(schedule, list(baseline.pairs()), baseline.tuning_set(), edits, self._store.source)

    def _recipe(self, work: Plan) -> Recipe:
        recipe = Recipe.from_toml(self._store.setting("recipe"))
        return recipe if work.adapt else replace(recipe, adapt=False)

    def _name(self, work: Plan) -> str:
        """Training is deterministic, so a base is named for what goes into it and never made twice."""
        return content_id(
            f"{Engine.VERSION} {self._store.source} {self._store.target} {len(work.train)}",
            repr(self._recipe(work)),
            *(text for pair in work.train for text in pair),
            *(text for source, targets in work.tune or () for text in (source, *targets, "")),
        )

    def _base(self, work: Plan) -> tuple[Engine, str]:
        name = self._name(work)
        place = self._compiled.base(name)
        with suppress(DamagedModelError):
            return Engine.load(place), name
        engine = Engine.train(
            work.train,
            self._store.source,
            self._store.target,
            tune=work.tune,
            recipe=self._recipe(work),
            jobs=self._jobs,
            progress=self._progress,
        )
        if self._store.read_only:
            return engine, name
        self._compiled.write(place, engine.save)
        del engine  # or a large model would be in memory twice
        return Engine.load(place), name
