"""Learning from an OmegaT project's saved translations, for a team that has no plugin."""

import hashlib
import json
import logging
import threading
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

from dragoman.errors import DragomanError, NotFoundError
from dragoman.formats.omegat import SAVED, Unit, saved_units
from dragoman.formats.records import Report
from dragoman.formats.sides import Sides
from dragoman.progress import Progress, silent
from dragoman.project.learning import LONGEST_SEGMENT, Confirmation
from dragoman.project.project import Project
from dragoman.project.store import content_id
from dragoman.text.tags import parse_markup

_LOOK_SECONDS = 1.0

log = logging.getLogger("dragoman")


def _root(path: Path) -> Path:
    return (path.parent if path.is_file() else path).resolve()


def _read(project: Project, folder: Path) -> dict[str, Unit]:
    """The units that have words, oldest first, under the keys that the plugin gives the same translations."""
    units = {}
    found = saved_units(folder, Sides(project.source, project.target, Report(str(folder))))
    for unit in sorted(found, key=lambda unit: unit.time.timestamp() if unit.time else 0):
        if all(len(side) <= LONGEST_SEGMENT and parse_markup(side).text.strip() for side in unit[:2]):
            digest = hashlib.sha256("\0".join((unit.source, *unit.context)).encode()).hexdigest()
            units[f"omegat/{folder.name}/{digest[:32]}"] = unit
    return units


def sync(
    project: Project,
    folder: Path,
    *,
    author: str | None = None,
    reviewed: bool = False,
    force: bool = False,
    progress: Progress = silent,
) -> Counter[str]:
    """Learn what changed in an OmegaT project since the last time, and retract what was deleted.

    Only changes count, so that the next save does not bring back an edit that was forgotten here.
    With `reviewed` or `force`, every translation does.
    """
    folder = _root(folder)
    is_saved = (folder / SAVED).is_file()
    units = _read(project, folder)
    if not (is_saved and (folder / SAVED).is_file()):
        return Counter()  # not yet saved, or being replaced: that deletes nothing
    setting = f"omegat {content_id(str(folder))}"
    before: dict[str, str] = json.loads(project.store.setting(setting) or "{}")
    now = {key: content_id(unit.target) for key, unit in units.items()}

    changed = [
        Confirmation(
            *(unit.source, unit.target, author or unit.author, key),
            tagged=True,
            reviewed=reviewed,
            file=folder.name,
            time=unit.time,
            force=force,
        )
        for key, unit in units.items()
        if reviewed or force or now[key] != before.get(key)
    ]
    counts = Counter(
        "known" if not new else "learned" if edit.standing == "live" else str(edit.standing)
        for edit, _, new in project.learner.learn_all(changed, progress)
    )
    for key in before.keys() - now.keys():
        with suppress(NotFoundError):
            project.retract(key)
            counts["retracted"] += 1
    if now != before:
        project.store.set(**{setting: json.dumps(now)})
    return counts


def describe(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items()) or "nothing new"


class Follower(threading.Thread):
    """Syncs whenever OmegaT saves. A folder that cannot be followed is an error at once."""

    def __init__(
        self, project: Project, folder: Path, *, author: str | None = None, reviewed: bool = False
    ) -> None:
        super().__init__(daemon=True)
        self._folder = _root(folder)
        self._sync = partial(sync, project, self._folder, author=author, reviewed=reviewed)
        self._synced: tuple[int, int] | None = None
        _read(project, self._folder)

    def run(self) -> None:
        warned = False
        while True:
            try:
                self._look()
                warned = False
            except DragomanError:
                if not warned:  # with no reason, since that could quote the file
                    log.warning("Cannot learn from %s now. `dragoman learn` on it says why.", self._folder)
                warned = True
            time.sleep(_LOOK_SECONDS)

    def _look(self) -> None:
        try:
            found = (self._folder / SAVED).stat()
        except OSError:
            return
        if (state := (found.st_mtime_ns, found.st_size)) != self._synced:
            if counts := self._sync():
                log.info("%s: %s.", self._folder, describe(counts))
            self._synced = state
