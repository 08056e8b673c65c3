"""Parameters as other tools' clients send them: in the query, a form or JSON, with any method."""

from typing import Any

from pydantic_core import from_json
from starlette.requests import Request

from dragoman.errors import InputError
from dragoman.server import limits


async def read_fields(request: Request) -> dict[str, Any]:
    fields: dict[str, Any] = dict(request.query_params)
    if "json" not in request.headers.get("content-type", "").lower():
        async with request.form(max_part_size=limits.BODY_BYTES) as form:
            return fields | {name: value for name, value in form.items() if isinstance(value, str)}
    try:
        sent = from_json(await request.body() or b"{}")
    except ValueError as fault:
        raise InputError(f"The body is not JSON: {fault}.") from None
    if not isinstance(sent, dict):
        raise InputError("The body must be a JSON object.")
    return fields | sent
