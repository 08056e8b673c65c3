"""For the team's head: review, term candidates and forgetting."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query

from dragoman.progress import Progress
from dragoman.project.edits import Standing
from dragoman.project.teamwork import contributions
from dragoman.project.terms import find_terms
from dragoman.server.editor import schemas
from dragoman.server.jobs import Job
from dragoman.server.needs import Background, Editor, Reviewer, Served
from dragoman.server.schemas import Name

router = APIRouter(prefix="/projects/{project}", tags=["oversight"])


@router.get("/review")
def list_unreviewed(
    project: Served,
    caller: Editor,
    standing: Literal["live", "held", "outranked"] = "live",
    author: Name | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> list[schemas.Waiting]:
    """Edits that nobody has reviewed, oldest first, with what the checks find in them."""
    edits = project.edits.find(
        standing=Standing(standing), author=author, reviewed=False, limit=limit, offset=offset
    )
    return [
        schemas.Waiting.model_validate(
            {
                "edit": edit,
                "document": edit.document,
                "issues": project.check(edit.source_markup, edit.target_markup, tagged=True),
            }
        )
        for edit in edits
    ]


@router.get("/candidates")
def list_candidates(
    project: Served,
    caller: Editor,
    document: Name | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> list[schemas.Candidate]:
    """Likely terms that are neither in the glossary nor rejected. To accept one, add it to the glossary."""
    return [schemas.Candidate.model_validate(term) for term in find_terms(project, document, limit=limit)]


@router.get("/candidates/rejected")
def list_rejected(project: Served, caller: Editor) -> list[str]:
    return project.rejected_terms.all()


@router.post("/candidates/reject", status_code=204)
def reject_candidate(project: Served, caller: Reviewer, term: schemas.Word) -> None:
    project.rejected_terms.add(term.text)


@router.post("/candidates/restore", status_code=204)
def restore_candidate(project: Served, caller: Reviewer, term: schemas.Word) -> None:
    project.rejected_terms.remove(term.text)


@router.get("/files")
def list_files(project: Served, caller: Editor) -> list[schemas.Contribution]:
    """The files that the project has learned from."""
    return [schemas.Contribution.model_validate(file) for file in contributions(project)]


@router.get("/authors")
def list_authors(project: Served, caller: Editor) -> dict[str, int]:
    """Each person's number of edits that are live, held or outranked."""
    return project.edits.authors()


@router.post("/forget", status_code=202)
def forget(project: Served, jobs: Background, caller: Reviewer, asked: schemas.Forgetting) -> Job:
    """The job's result counts the edits, terms, pairs and documents that went."""

    def work(progress: Progress) -> dict[str, Any]:
        return project.forget(**dict(asked), progress=progress)._asdict()

    return jobs.start(project.name, "forget", work)
