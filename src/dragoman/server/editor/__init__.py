"""The browser editor: its page, and the routes for documents, aids and oversight that it calls."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from dragoman.server import api
from dragoman.server.editor import aids, documents, oversight, resources

_STATIC = Path(__file__).parents[1] / "static"
# Trusted types make the browser refuse any string as HTML, so users' text can only ever be text.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)


def add_editor(app: FastAPI) -> None:
    # Windows takes types from its registry, where scripts are often text/plain, which no browser will run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    for part in (resources, documents, aids, oversight):
        app.include_router(part.router, prefix="/api", responses=api.router.responses)
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html", headers={"content-security-policy": _POLICY})
