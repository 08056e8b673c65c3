"""The web application: every route, behind the guard."""

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from dragoman.server import api, faults, plain, speech
from dragoman.server.editor import add_editor
from dragoman.server.guard import Guard
from dragoman.server.jobs import Jobs
from dragoman.server.protocols import apertium, libretranslate, opuscat
from dragoman.server.registry import Registry
from dragoman.server.tokens import Tokens

_DESCRIPTION = """\
Drafts that learn from each confirmed translation. Where the server needs tokens, send yours as
`Authorization: Bearer TOKEN`. The LibreTranslate, Apertium and OPUS-CAT protocols are served too, and are
not listed here.
"""


def create_app(registry: Registry, tokens: Tokens | None = None) -> FastAPI:
    """With `tokens`, every request needs one. Without, only this machine may be let in."""
    app = FastAPIOffline(
        title="dragoman",
        version="1",
        description=_DESCRIPTION,
        openapi_url="/api/openapi.json",
        redoc_url=None,
        static_url="/docs/static",
        # Whatever the environment says: FastAPI's telemetry would export URLs, and so sentences.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.registry = registry
    app.state.jobs = Jobs()
    app.add_middleware(Guard, tokens=tokens)
    for kind in faults.EXPECTED:
        app.add_exception_handler(kind, faults.reply_to)

    app.include_router(api.router)
    app.include_router(speech.router)
    add_editor(app)
    # These come last, since their paths match any first part.
    for protocol in (libretranslate, apertium, opuscat):
        for prefix in ("", "/{project}"):
            app.include_router(protocol.router, prefix=prefix, include_in_schema=False)
    app.include_router(plain.router)
    return app
