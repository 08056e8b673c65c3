"""Starting a project, and giving it memories, old documents, glossaries and dictionaries."""

import os
from collections.abc import Iterable
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response, UploadFile

from dragoman.errors import InputError
from dragoman.formats.glossaries import read_glossary, write_glossary
from dragoman.formats.pairs import PairReader, write_pairs
from dragoman.formats.records import Entry, Pair
from dragoman.progress import Progress
from dragoman.project import dictionaries
from dragoman.project.archives import align_documents
from dragoman.project.project import Project
from dragoman.server import limits
from dragoman.server.editor import schemas
from dragoman.server.editor.transfers import UPLOAD_BYTES, on_disk, received, written
from dragoman.server.jobs import Job
from dragoman.server.needs import Background, Editor, Projects, Reviewer, Served
from dragoman.text.languages import language

router = APIRouter(tags=["resources"])

Persian = Annotated[bool, Query(description="Take Iranian Persian (fa-IR) as Dari.")]

_THREADS = max(1, (os.cpu_count() or 1) - 1)  # one core stays free for drafts


@router.post("/projects", status_code=202)
def create_project(asked: schemas.NewProject, projects: Projects, jobs: Background, caller: Reviewer) -> Job:
    """Make an empty project in the server's workspace. It is served once the job is done."""
    languages = language(asked.source), language(asked.target)
    projects.folder_for(asked.name)

    def work(progress: Progress) -> None:
        folder = projects.folder_for(asked.name)  # again, as another job may have taken the name
        Project.create(folder, *languages, progress=progress).close()
        projects.open(folder, progress)

    return jobs.start(asked.name, "create", work)


@router.post("/projects/{project}/memories", status_code=202)
@limits.body_limit(UPLOAD_BYTES)
def add_memories(
    project: Served, jobs: Background, caller: Reviewer, files: list[UploadFile], persian: Persian = False
) -> Job:
    """Add bilingual files to the baseline, and retrain. The job's result is a list of notices.

    Line-aligned text comes as two files, source first.
    """
    given = list(map(received, files))

    def work(progress: Progress) -> list[str]:
        with on_disk(given) as (paths, tidy):
            reader = PairReader(paths, project.source, project.target, persian=persian)
            pairs = list(reader)
        return _train(project, pairs, [tidy(report) for report in reader.reports], progress)

    return jobs.start(project.name, "memories", work)


@router.post("/projects/{project}/archives", status_code=202)
@limits.body_limit(UPLOAD_BYTES)
def add_archive(
    project: Served,
    jobs: Background,
    caller: Reviewer,
    originals: list[UploadFile],
    translations: list[UploadFile],
) -> Job:
    """Align old documents with their translations, given in the same order, and retrain on the sure pairs."""
    if len(originals) != len(translations):
        raise InputError(f"There are {len(originals)} originals, but {len(translations)} translations.")
    given = [
        (received(first), received(second)) for first, second in zip(originals, translations, strict=True)
    ]

    def work(progress: Progress) -> list[str]:
        archive = align_documents(given, project.source, project.target, project=project, progress=progress)
        return _train(project, archive.pairs, [archive.summary, *archive.notices], progress)

    return jobs.start(project.name, "archives", work)


def _train(project: Project, pairs: Iterable[Pair], notices: list[str], progress: Progress) -> list[str]:
    corpora: dict[str, list[tuple[str, str]]] = {}
    for pair in pairs:
        corpora.setdefault(pair.file, []).append((pair.source, pair.target))
    if not corpora:
        raise InputError(" ".join(["The files hold no pair to train on.", *notices]))
    with project.store.writing():
        known = [name for name, corpus in corpora.items() if not project.baseline.add(name, corpus)]
    project.retrain(jobs=_THREADS, progress=progress)
    return [*notices, *(f"{name} was in the baseline already." for name in known)]


@router.post("/projects/{project}/glossaries")
@limits.body_limit(UPLOAD_BYTES)
def add_glossaries(
    project: Served,
    caller: Editor,
    files: list[UploadFile],
    preferred: bool = False,
    persian: Persian = False,
) -> list[str]:
    """Add glossary files, and return a report on each. A file replaces the last one of its name.

    Terms are mandatory, unless the file says otherwise or they are only `preferred`.
    """
    with on_disk(list(map(received, files))) as (paths, tidy):
        read = {
            path.name: read_glossary(path, project.source, project.target, persian=persian) for path in paths
        }
    with project.store.writing():
        for name, (entries, report) in read.items():
            if not entries:
                raise InputError(f"There is no term to add. {tidy(report)}")
            project.glossary.add(entries, preferred=preferred, author=caller.name, file=name)
    return [tidy(report) for _, report in read.values()]


@router.post("/projects/{project}/dictionaries")
@limits.body_limit(UPLOAD_BYTES)
def add_dictionaries(project: Served, caller: Reviewer, files: list[UploadFile]) -> list[str]:
    """Add StarDict or Hunspell dictionaries, each with all its files, and return their names."""
    with on_disk(list(map(received, files))) as (paths, _):
        return dictionaries.install(project, paths)


@router.get("/projects/{project}/dictionaries")
def list_dictionaries(project: Served) -> list[str]:
    return dictionaries.installed(project)


@router.get("/projects/{project}/memories/file", response_class=Response)
def download_memory(project: Served, caller: Editor, format: Literal["tmx", "xlsx"] = "tmx") -> Response:
    """Every pair: the baseline, then the edits."""
    languages = project.source, project.target
    return written(f"{project.name}.{format}", lambda path: write_pairs(path, project.pairs(), *languages))


@router.get("/projects/{project}/glossaries/file", response_class=Response)
def download_glossary(project: Served, caller: Editor, format: Literal["xlsx", "tbx"] = "xlsx") -> Response:
    entries = [Entry(it.source, it.targets, it.kind, it.note) for it in project.glossary.entries()]
    languages = project.source, project.target
    return written(
        f"{project.name} glossary.{format}", lambda path: write_glossary(path, entries, *languages)
    )
