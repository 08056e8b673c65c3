"""Documents, and the work on their segments. Every change names the version that it was made on."""

from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, UploadFile

from dragoman.errors import NotFoundError
from dragoman.project.documents import Segment
from dragoman.project.project import Project
from dragoman.project.teamwork import changed_segments, next_segment, unchanged, version
from dragoman.server import limits, turns
from dragoman.server.editor import schemas
from dragoman.server.editor.transfers import UPLOAD_BYTES, download, received
from dragoman.server.needs import Editor, Reviewer, Served, require
from dragoman.server.tokens import Caller, Right

router = APIRouter(prefix="/projects/{project}", tags=["documents"])


def _shown(segment: Segment) -> schemas.Segment:
    return schemas.Segment(
        id=segment.id,
        paragraph=segment.paragraph,
        kind=segment.kind,
        source=segment.source,
        state=segment.state,
        typing=segment.typing,
        translation=segment.edit.target_markup if segment.edit else None,
        author=segment.edit.author if segment.edit else None,
        reviewed=bool(segment.edit and segment.edit.reviewed),
        version=version(segment),
    )


def _require_own(project: Project, caller: Caller, *keys: str) -> None:
    """Only a reviewer takes back what someone else has confirmed."""
    if any(edit.author != caller.name for key in keys for edit in project.edits.history(key)):
        require(caller, Right.REVIEW)


@router.get("/documents")
def list_documents(project: Served, caller: Editor) -> list[schemas.Document]:
    return [schemas.Document.model_validate(document) for document in project.documents.all()]


@router.post("/documents")
@limits.body_limit(UPLOAD_BYTES)
def add_document(project: Served, caller: Editor, file: UploadFile) -> schemas.AddedDocument:
    """Word, XLIFF, PO, HTML or plain text. Adding the same file again changes nothing."""
    document = project.documents.add(*received(file))
    notices = project.documents.notices(document.id)
    return schemas.AddedDocument.model_validate({"document": document, "notices": notices})


@router.delete("/documents/{document}", status_code=204)
def remove_document(project: Served, caller: Reviewer, document: str) -> None:
    """What it taught stays, until it is forgotten."""
    project.documents.remove(document)


@router.get("/documents/{document}/file", response_class=Response)
def download_document(project: Served, caller: Editor, document: str, drafts: bool = True) -> Response:
    """The file, translated. Without `drafts`, a segment that is not confirmed keeps its source."""
    name = PurePath(project.documents.get(document).name)
    data = project.documents.export(document, drafts=drafts)
    return download(f"{name.stem}.{project.target.code}{name.suffix}", data)


@router.get("/documents/{document}/segments")
def list_segments(
    project: Served, caller: Editor, document: str, since: Annotated[int | None, Query(ge=0, lt=2**62)] = None
) -> schemas.Segments:
    """All of them in order, or those whose translation has changed `since` a revision."""
    with project.store.reading():
        summary = project.documents.get(document)
        if since is None:
            segments = project.documents.segments(summary.id)
        else:
            segments = changed_segments(project, summary.id, since)
        return schemas.Segments(
            document=schemas.Document.model_validate(summary),
            revision=project.edits.revision,
            segments=list(map(_shown, segments)),
        )


@router.post("/segments/drafts")
async def draft_segments(
    project: Served, caller: Editor, asked: schemas.DraftRequest, request: Request
) -> list[schemas.SegmentDraft | None]:
    """A fresh draft of each, whatever has been typed or confirmed there. Null for one that is gone."""

    def source_of(segment: str) -> str:
        try:
            return project.documents.segment(segment).source
        except NotFoundError:  # split or joined meanwhile, which must not fail the others
            return ""

    sources = await turns.run(0, lambda: list(map(source_of, asked.segments)))

    def draft(source: str) -> schemas.SegmentDraft | None:
        if not source:
            return None
        markup, plain, doubtful = project.translate_tagged(source)
        shown = {"text": markup, "doubtful_tags": doubtful, "phrases": plain.phrases}
        return schemas.SegmentDraft.model_validate(shown)

    return await turns.each(sources, draft, request.is_disconnected)


@router.get("/segments/{segment}")
def get_segment(project: Served, caller: Editor, segment: str) -> schemas.Segment:
    return _shown(project.documents.segment(segment))


@router.put("/segments/{segment}/typing")
def save_typing(project: Served, caller: Editor, segment: str, typing: schemas.Typing) -> schemas.Segment:
    """Keep unconfirmed work. Nothing is learned from it."""
    with unchanged(project, segment, typing.version):
        project.documents.save_typing(segment, typing.text)
        return _shown(project.documents.segment(segment))


@router.post("/segments/{segment}/confirm")
def confirm(project: Served, caller: Editor, segment: str, given: schemas.Confirmation) -> schemas.Confirmed:
    """Learn the segment's translation."""
    if given.reviewed:
        require(caller, Right.REVIEW)
    with unchanged(project, segment, given.version):
        edit, issues, _ = project.documents.confirm(
            segment,
            given.text,
            author=caller.author(given.author),
            reviewed=given.reviewed,
            draft=given.draft,
        )
        shown = _shown(project.documents.segment(segment))
    return schemas.Confirmed.model_validate({"segment": shown, "standing": edit.standing, "issues": issues})


@router.post("/segments/{segment}/unconfirm")
def unconfirm(project: Served, caller: Editor, segment: str, change: schemas.Change) -> schemas.Segment:
    """Forget the translation, and keep its text as typing. Someone else's needs the right to review."""
    with unchanged(project, segment, change.version) as current:
        _require_own(project, caller, current.id)
        project.documents.unconfirm(segment)
        return _shown(project.documents.segment(segment))


@router.post("/segments/{segment}/split")
def split(project: Served, caller: Editor, segment: str, cut: schemas.Split) -> list[schemas.Segment]:
    """Its translation is forgotten, and becomes the first half's typing."""
    with unchanged(project, segment, cut.version) as current:
        _require_own(project, caller, current.id)
        return list(map(_shown, project.documents.split(segment, cut.at)))


@router.post("/segments/{segment}/join")
def join(project: Served, caller: Editor, segment: str, change: schemas.Change) -> schemas.Segment:
    """Join it with the next of its paragraph. Their translations are forgotten, and become the typing."""
    with unchanged(project, segment, change.version) as current:
        _require_own(project, caller, current.id, next_segment(project, current) or "")
        return _shown(project.documents.join(segment))
