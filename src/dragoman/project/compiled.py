"""The compiled files beside the log: bases, and snapshots of what was taught. All can be rebuilt."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Container
from pathlib import Path

from dragoman.errors import DamagedModelError, StorageError

FOLDER = "model"

_NAME = re.compile(r"[0-9a-f]+")


class Compiled:
    """Folders named for their content. Each appears whole or not at all, and never changes."""

    def __init__(self, project_folder: Path) -> None:
        self.folder = project_folder / FOLDER

    def base(self, name: str) -> Path:
        return self.folder / f"base-{_checked(name)}"

    def snapshot(self, generation: str, revision: int) -> Path:
        return self.folder / f"live-{_checked(generation)}-{revision:012}"

    def snapshots(self, generation: str) -> list[Path]:
        """The snapshots of one retrain's lessons, newest first."""
        return sorted(self.folder.glob(f"live-{_checked(generation)}-*"), reverse=True)

    def write(self, place: Path, save: Callable[[Path], None]) -> None:
        try:
            self.folder.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=f"partial-{place.name}-", dir=self.folder) as scratch:
                staged = Path(scratch, "files")
                staged.mkdir()
                save(staged)
                for file in filter(Path.is_file, staged.rglob("*")):
                    with file.open("rb+") as written:
                        os.fsync(written.fileno())
                remove(place)
                staged.rename(place)
        except OSError as error:
            cause = error.strerror or "the disk may be full"
            raise StorageError(
                f"Cannot write the model in {self.folder}: {cause}. No edit is lost."
            ) from error

    def keep_only(self, wanted: Container[Path]) -> list[Path]:
        """Delete the rest, and return what is left of it: Windows keeps files that a process has mapped."""
        unwanted = [
            place
            for kind in ("base", "live", "partial")
            for place in self.folder.glob(f"{kind}-*")
            if place not in wanted
        ]
        return [place for place in unwanted if not remove(place)]


def remove(place: Path) -> bool:
    shutil.rmtree(place, ignore_errors=True)
    return not place.exists()


def _checked(name: str) -> str:
    # Names come from the log, which may be a stranger's.
    if not _NAME.fullmatch(name):
        raise DamagedModelError("The log names no model.")
    return name
