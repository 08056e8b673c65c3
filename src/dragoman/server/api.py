"""The JSON API. Texts travel in bodies, never in a URL."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request

from dragoman.formats.records import Entry
from dragoman.progress import Progress
from dragoman.project.edits import Standing
from dragoman.project.project import Project
from dragoman.server import limits, schemas, turns
from dragoman.server.jobs import Job
from dragoman.server.needs import Anyone, Background, Editor, Projects, Reviewer, Served, require
from dragoman.server.registry import translates
from dragoman.server.tokens import Caller, Right

router = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Fault, "description": "Refused"}})


def summary(project: Project) -> schemas.ProjectSummary:
    return schemas.ProjectSummary(
        name=project.name,
        source=project.source.code,
        target=project.target.code,
        source_name=project.source.name,
        target_name=project.target.name,
        source_right_to_left=project.source.right_to_left,
        target_right_to_left=project.target.right_to_left,
    )


def other_drafts(project: Project, source: str, draft: str, count: int) -> list[str]:
    return [other.text for other in project.alternatives(source, count + 1) if other.text != draft][:count]


def _check_languages(project: Project, languages: schemas.Languages | None) -> None:
    if languages and not translates(project, languages.source, languages.target):
        ours = f"{project.source.name} ({project.source.tag}) to {project.target.name} ({project.target.tag})"
        raise HTTPException(412, f"{project.name} translates {ours}, not these languages.")


@router.get("/health", tags=["server"])
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/me", tags=["server"])
async def identity(caller: Anyone) -> schemas.Identity:
    """Whose name this client's edits get, and what it may do."""
    return schemas.Identity.model_validate(caller)


@router.get("/projects", tags=["projects"])
async def list_projects(projects: Projects) -> list[schemas.ProjectSummary]:
    return [summary(project) for project in projects]


@router.get("/projects/{project}", tags=["projects"])
def status(project: Served, curve: bool = False) -> dict[str, Any]:
    """What `dragoman status` shows. The `curve` of edit effort takes longer."""
    return asdict(project.status(curve=curve)) | summary(project).model_dump()


@router.post("/projects/{project}/retrain", tags=["projects"], status_code=202)
async def retrain(project: Served, jobs: Background, caller: Reviewer) -> Job:
    """Start a retrain. Drafting and learning go on meanwhile."""

    def work(progress: Progress) -> None:
        project.retrain(progress=progress)

    return jobs.start(project.name, "retrain", work, join=True)


@router.get("/projects/{project}/jobs", tags=["projects"])
async def list_jobs(project: Served, jobs: Background) -> list[Job]:
    return jobs.of(project.name)


@router.get("/jobs/{job}", tags=["projects"])
async def get_job(job: str, jobs: Background) -> Job:
    return jobs.get(job)


@router.post("/projects/{project}/translate", tags=["drafts"], response_model_exclude_none=True)
async def translate(project: Served, asked: schemas.TranslateRequest, request: Request) -> schemas.Drafts:
    """One draft for each segment, in order."""
    _check_languages(project, asked.languages)

    def draft(segment: str) -> schemas.Draft:
        if asked.markup:
            tagged = project.translate_tagged(segment, fast=asked.fast)
            plain, shown = tagged.plain, schemas.Draft(text=tagged.markup, doubtful_tags=tagged.doubtful)
        else:
            plain = project.translate(segment, fast=asked.fast)
            shown = schemas.Draft(text=plain.text)
        if asked.origins:
            shown.phrases = [schemas.Phrase.model_validate(phrase) for phrase in plain.phrases]
        if asked.alternatives:
            shown.alternatives = other_drafts(project, plain.source, plain.text, asked.alternatives)
        return shown

    return schemas.Drafts(drafts=await turns.each(asked.segments, draft, request.is_disconnected))


@router.post("/projects/{project}/matches", tags=["drafts"])
async def matches(project: Served, asked: schemas.MatchRequest) -> list[schemas.Match]:
    """The closest sentences in the translation memory."""
    found = await turns.run(
        len(asked.text), lambda: project.matches(asked.text, asked.limit, asked.threshold)
    )
    return [schemas.Match.model_validate(match) for match in found]


async def _learn(project: Project, caller: Caller, edit: schemas.NewEdit) -> schemas.Receipt:
    if edit.reviewed:
        require(caller, Right.REVIEW)
    receipt = await turns.run(
        max(len(edit.source), len(edit.target)),
        lambda: project.learn(
            edit.source,
            edit.target,
            author=caller.author(edit.author),
            key=edit.key,
            tagged=edit.markup,
            reviewed=edit.reviewed,
            draft=edit.draft,
            expected=edit.expected,
            file=edit.file,
        ),
        writes=True,
    )
    return schemas.Receipt.model_validate(receipt)


@router.post("/projects/{project}/edits", tags=["edits"])
async def learn(project: Served, caller: Editor, edit: schemas.NewEdit) -> schemas.Receipt:
    """Learn a confirmed translation. Sending the same one again changes nothing."""
    _check_languages(project, edit.languages)
    return await _learn(project, caller, edit)


@router.get("/projects/{project}/edits", tags=["edits"])
def list_edits(
    project: Served,
    caller: Editor,
    standing: Standing = Standing.LIVE,
    author: schemas.Name | None = None,
    file: schemas.Name | None = None,
    limit: Annotated[int, Query(ge=1, le=limits.BATCH_SEGMENTS)] = 100,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> list[schemas.Edit]:
    """Newest first."""
    found = project.edits.find(
        standing=standing, author=author, file=file, limit=limit, offset=offset, newest_first=True
    )
    return [schemas.Edit.model_validate(edit) for edit in found]


@router.get("/projects/{project}/edits/{edit}", tags=["edits"])
def get_edit(project: Served, caller: Editor, edit: str) -> schemas.Edit:
    return schemas.Edit.model_validate(project.edits.get(edit))


@router.put("/projects/{project}/edits/{edit}", tags=["edits"])
async def replace(project: Served, caller: Editor, edit: str, revision: schemas.Revision) -> schemas.Receipt:
    """Replace an edit with a new one. If someone else has replaced it first, 409."""
    old = await turns.run(0, lambda: project.edits.get(edit))
    source = old.source_markup if revision.markup else old.source
    new = schemas.NewEdit.model_construct(
        **dict(revision), source=source, key=old.key, expected=edit, file=old.file
    )
    return await _learn(project, caller, new)


@router.post("/projects/{project}/edits/{edit}/review", tags=["edits"])
def review(
    project: Served, caller: Reviewer, edit: str, author: schemas.Name | None = None
) -> schemas.Receipt:
    """Approve an edit. One that was held is learned. A token's name overrides `author`."""
    return schemas.Receipt.model_validate(project.review(edit, caller.author(author)))


@router.delete("/projects/{project}/edits/{edit}", tags=["edits"], status_code=204)
def retract(project: Served, caller: Editor, edit: str) -> None:
    """Take back an edit. Someone else's needs the right to review."""
    if project.edits.get(edit).author != caller.name:
        require(caller, Right.REVIEW)
    project.forget(edit=edit)


@router.delete("/projects/{project}/edits", tags=["edits"], status_code=204)
def retract_key(project: Served, caller: Editor, key: schemas.Name) -> None:
    """Take back your own versions under a key, if there are any. A reviewer takes back everyone's."""
    for edit in project.edits.history(key):
        if edit.author == caller.name or caller.may(Right.REVIEW):
            project.forget(edit=edit.id)


@router.get("/projects/{project}/glossary", tags=["glossary"])
def list_terms(project: Served) -> list[schemas.Term]:
    return [schemas.Term.model_validate(entry) for entry in project.glossary.entries()]


@router.post("/projects/{project}/glossary", tags=["glossary"])
def add_terms(project: Served, caller: Editor, terms: list[schemas.NewTerm]) -> dict[str, int]:
    """Add terms. One to `keep` stays untranslated, and needs no targets."""
    entries = [
        Entry(
            term.source, (term.source,) if term.kind == "keep" else tuple(term.targets), term.kind, term.note
        )
        for term in terms
    ]
    return {"added": project.glossary.add(entries, author=caller.name)}


@router.delete("/projects/{project}/glossary/{term}", tags=["glossary"], status_code=204)
def remove_term(project: Served, caller: Editor, term: str) -> None:
    project.glossary.remove(term)
