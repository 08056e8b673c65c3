"""Plain text at each project's own URL: sentences in, translations out, line for line."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse

from dragoman.errors import InputError
from dragoman.formats.lines import decode, printable, split_lines
from dragoman.server import schemas, turns
from dragoman.server.api import summary
from dragoman.server.needs import Served

router = APIRouter(tags=["plain text"])

_BODY = {"content": {"text/plain": {"schema": {"type": "string"}, "example": "The court is closed."}}}


@router.post("/{project}", response_class=PlainTextResponse, openapi_extra={"requestBody": _BODY})
@router.post("/{project}/", response_class=PlainTextResponse, include_in_schema=False)
async def translate_lines(project: Served, request: Request) -> str:
    """The body is text whatever its Content-Type says, since curl calls everything a form."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError("Send the text itself as the body, as with curl --data-binary @FILE.")
    body = await request.body()
    lines = await turns.run(0, lambda: split_lines(decode(body, "The body", languages=[project.source])))
    drafts = await turns.each(lines, lambda line: project.translate(line).text, request.is_disconnected)
    return "".join(printable(draft) + "\n" for draft in drafts)


@router.get("/{project}")
@router.get("/{project}/", include_in_schema=False)
async def describe(project: Served) -> schemas.ProjectSummary:
    return summary(project)
