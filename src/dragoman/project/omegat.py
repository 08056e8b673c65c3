"""Learning from an OmegaT project's saved translations, for a team that has no plugin."""

import hashlib
import json
import logging
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.errors import DragomanError, InputError, NotFoundError
from dragoman.formats.omegat import SAVED, Unit, saved_units
from dragoman.formats.records import Report
from dragoman.formats.sides import Sides
from dragoman.progress import Progress, silent, track
from dragoman.project.store import content_id

if TYPE_CHECKING:
    from dragoman.project.project import Project

_LOOK_SECONDS = 1.0

log = logging.getLogger("dragoman")


def edit_key(folder: Path, unit: Unit) -> str:
    """The key that the plugin gives the same translation, so that it never counts twice."""
    digest = hashlib.sha256("\0".join((unit.source, *unit.context)).encode()).hexdigest()
    return f"omegat/{folder.name}/{digest[:32]}"


def sync(
    project: "Project", folder: Path, *, author: str | None = None, progress: Progress = silent
) -> Counter[str]:
    """Learn what changed in an OmegaT project since the last time, and retract what was deleted.

    Only changes count, so an edit that was forgotten or reviewed here is not undone by the next save.
    """
    folder = folder.resolve()
    sides = Sides(project.source, project.target, Report(str(folder)))
    units = {edit_key(folder, unit): unit for unit in saved_units(folder, sides)}
    setting = f"omegat {content_id(str(folder))}"
    before: dict[str, str] = json.loads(project.store.setting(setting) or "{}")
    now = {key: content_id(unit.target) for key, unit in units.items()}

    counts: Counter[str] = Counter()
    changed = [key for key in now if now[key] != before.get(key)]
    changed.sort(key=lambda key: stamp.timestamp() if (stamp := units[key].time) else 0)
    for key in track(changed, "Learning", progress):
        counts[_learn(project, key, units[key], folder.name, author)] += 1
    for key in before.keys() - now.keys():
        with suppress(NotFoundError):
            project.retract(key)
            counts["retracted"] += 1
    if now != before:
        project.store.set(**{setting: json.dumps(now)})
    return counts


def _learn(project: "Project", key: str, unit: Unit, file: str, author: str | None) -> str:
    try:
        receipt = project.learn(
            unit.source,
            unit.target,
            tagged=True,
            key=key,
            author=author or unit.author,
            file=file,
            time=unit.time,
        )
    except InputError:  # only tags, say
        return "skipped"
    return "known" if not receipt.new else "held" if receipt.edit.standing == "held" else "learned"


def describe(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items()) or "nothing new"


class Follower(threading.Thread):
    """Syncs whenever OmegaT saves. A folder that cannot be followed is an error at once."""

    def __init__(self, project: "Project", folder: Path, author: str | None = None) -> None:
        super().__init__(daemon=True)
        self.project, self.folder, self.author = project, folder, author
        self._synced: tuple[int, int] | None = None
        next(saved_units(folder, Sides(project.source, project.target, Report(str(folder)))), None)

    def run(self) -> None:
        trouble = None
        while True:
            try:
                self.look()
                trouble = None
            except DragomanError as fault:
                if trouble is not type(fault):  # the message could quote the file
                    log.warning("Cannot learn from %s now. `dragoman learn` on it says why.", self.folder)
                trouble = type(fault)
            time.sleep(_LOOK_SECONDS)

    def look(self) -> None:
        try:
            found = (self.folder / SAVED).stat()
        except OSError:
            return  # not yet saved, or being replaced
        if (state := (found.st_mtime_ns, found.st_size)) != self._synced:
            counts = sync(self.project, self.folder, author=self.author)
            self._synced = state
            if counts:
                log.info("%s: %s.", self.folder, describe(counts))
