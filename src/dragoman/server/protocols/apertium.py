"""Apertium's APY protocol, which OmegaT 5.1 and later speak with no plugin."""

from typing import Any

from fastapi import APIRouter, Request

from dragoman.errors import DragomanError, InputError
from dragoman.server import turns
from dragoman.server.faults import explain
from dragoman.server.needs import Projects

router = APIRouter()


@router.get("/translate")
async def translate(request: Request, projects: Projects) -> dict[str, Any]:
    name = request.path_params.get("project")
    if name:
        projects.get(name)  # a wrong URL is a real 404
    try:
        text = request.query_params.get("q")
        source, bar, target = request.query_params.get("langpair", "").partition("|")
        if text is None or not bar:
            raise InputError("Give q, and langpair as in en|fa.")
        project = projects.choose(name, source, target)
        draft = await turns.run(len(text), lambda: project.translate_tagged(text))
    except DragomanError as fault:
        # OmegaT shows the reason only if the reply's own status is 200.
        status, message = explain(fault)
        return {
            "responseData": {"translatedText": None},
            "responseDetails": message,
            "responseStatus": status,
        }
    return {"responseData": {"translatedText": draft.markup}, "responseDetails": None, "responseStatus": 200}
