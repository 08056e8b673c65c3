"""The projects that a server keeps loaded, by name."""

import logging
import threading
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import regex

from dragoman.errors import ConflictError, DragomanError, InputError, NotFoundError
from dragoman.progress import Progress, silent
from dragoman.project.project import Project
from dragoman.text.languages import Language, find_language
from dragoman.tuning.risk import load_optimiser

# The first parts of the server's own paths.
_RESERVED = {"api", "detect", "docs", "languages", "mtrestservice", "static", "suggest", "translate"}
_NEW_NAME = regex.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)$)\w(?:[\w -]{0,58}\w)?")


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Registry:
    """Projects can be added while it is read. New ones are made in the `workspace`, if there is one."""

    def __init__(self, workspace: Path | None = None) -> None:
        self.workspace = workspace
        self._projects: dict[str, Project] = {}
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Project]:
        return iter(list(self._projects.values()))

    def add(self, project: Project) -> Project:
        with self._lock:
            self._require_free(project.name)
            self._projects[_key(project.name)] = project
        return project

    def open(self, folder: Path, progress: Progress = silent) -> Project:
        """Serve the project in a folder, with its model loaded so that the first answers are quick."""
        project = Project.open(folder, progress=progress)
        try:
            self._require_free(project.name)
            project.translate("Warm up.")
            project.engine.complete("Warm up.", "Warm u")
            project.engine.study("Warm up.", "Warm up.")  # learns nothing, but loads what learning needs
            load_optimiser()  # else the first retune would hold up every edit
            return self.add(project)
        except BaseException:
            project.close()
            raise

    def open_workspace(self, progress: Progress = silent) -> None:
        """Serve every project in the workspace. One that cannot be opened does not hold up the rest."""
        served = {project.folder.resolve() for project in self}
        for folder in sorted(self.workspace.glob("[!.]*")) if self.workspace else []:
            if Project.exists(folder) and folder.resolve() not in served:
                try:
                    self.open(folder, progress)
                except DragomanError as fault:
                    logging.getLogger("dragoman").warning("Not serving %s. %s", folder, fault)

    def folder_for(self, name: str) -> Path:
        """Where a new project of this name belongs. Create it there, then `add` it."""
        if self.workspace is None:
            raise InputError("This server has no folder for new projects. Start it with --workspace FOLDER.")
        if not _NEW_NAME.fullmatch(name):
            raise InputError("A project's name is up to 60 letters, digits, spaces and hyphens.")
        self._require_free(name)
        if (self.workspace / name).exists():
            raise ConflictError(f"The workspace already has a folder named {name}.")
        return self.workspace / name

    def get(self, name: str) -> Project:
        project = self._projects.get(_key(name))
        if project is None:
            raise NotFoundError("No project of this name is served.")
        return project

    def choose(self, name: str | None, source: str, target: str) -> Project:
        """The one project for a request that carries languages, and perhaps a name."""
        projects = [self.get(name)] if name else list(self)
        fitting = [project for project in projects if translates(project, source, target)]
        exact = [project for project in fitting if translates(project, source, target, exactly=True)]
        fitting = exact or fitting
        if not fitting:
            served = ", ".join(sorted({f"{project.source} to {project.target}" for project in projects}))
            raise InputError(f"These languages are not served here. Served: {served or 'none yet'}.")
        if len(fitting) > 1:
            names = " or ".join(f"/{project.name}" for project in fitting)
            raise InputError(f"Several projects have these languages. Add {names} to the server's URL.")
        return fitting[0]

    def close(self) -> None:
        for project in self:
            project.close()

    def _require_free(self, name: str) -> None:
        if _key(name) in _RESERVED:
            raise InputError(f"The server uses /{name} itself. Give the project's folder another name.")
        if _key(name) in self._projects:
            raise ConflictError(f"A project named {name} is already served.")


def translates(project: Project, source: str, target: str, *, exactly: bool = False) -> bool:
    """Whether a client's codes fit a project. "auto" fits any source."""

    def fits(code: str, language: Language) -> bool:
        # Some clients drop the region from fa-AF, so a bare "fa" may mean Dari.
        bare = not exactly and language.code == "prs" and code.strip().lower() == "fa"
        return bare or find_language(code[:50]) == language

    return (source.lower() == "auto" or fits(source, project.source)) and fits(target, project.target)
