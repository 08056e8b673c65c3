"""Errors as replies. No reply repeats what was sent, and no log line holds a sentence."""

import logging
import traceback
from collections.abc import Iterable, Mapping
from typing import Any

import pydantic
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from dragoman.errors import ConflictError, DragomanError, InputError, LimitError, NotFoundError

EXPECTED = (DragomanError, HTTPException, RequestValidationError, pydantic.ValidationError)
_STATUS = (
    (LimitError, 413),
    (InputError, 422),
    (NotFoundError, 404),
    (ConflictError, 409),
    (DragomanError, 503),
)


def explain(fault: Exception) -> tuple[int, str]:
    """An HTTP status, and a message for the caller."""
    if isinstance(fault, HTTPException):
        return fault.status_code, fault.detail
    if isinstance(fault, RequestValidationError | pydantic.ValidationError):
        return 422, _first_problem(fault.errors())
    for kind, status in _STATUS:
        if isinstance(fault, kind):
            return status, str(fault).encode(errors="replace").decode()
    return 500, "Something went wrong in the server. Its log says where."


def _first_problem(problems: Iterable[Mapping[str, Any]]) -> str:
    problem = next(iter(problems))
    if tuple(problem["loc"]) == ("body",) and isinstance(problem.get("input"), bytes):
        return "Send the body as JSON, with Content-Type: application/json."
    message = f"{'.'.join(str(part) for part in problem['loc'])}: {problem['msg']}."
    return message.encode(errors="replace").decode()


async def reply_to(request: Request, fault: Exception) -> Response:
    status, message = explain(fault)
    # "error" is for LibreTranslate's clients, which may be refused before their route is known.
    body = {"detail": message} if request.scope["path"].startswith("/api/") else {"error": message}
    return JSONResponse(body, status, fault.headers if isinstance(fault, HTTPException) else None)


def log_bug(fault: BaseException) -> None:
    """Log where it happened, without the message: a KeyError would quote a word."""
    frames = "".join(traceback.format_tb(fault.__traceback__))
    logging.getLogger("dragoman").error("Unexpected %s at\n%s", type(fault).__name__, frames.rstrip())
