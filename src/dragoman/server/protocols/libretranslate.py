"""LibreTranslate's protocol, as Weblate and others speak it. A suggestion is learned."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

import regex
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field, ValidationError

from dragoman.errors import InputError
from dragoman.formats.paragraphs import PLACEHOLDER, Builder
from dragoman.formats.placeholders import add_message
from dragoman.project.files import translate_file
from dragoman.project.project import Project
from dragoman.server import limits, turns
from dragoman.server.api import other_drafts
from dragoman.server.faults import explain
from dragoman.server.fields import read_fields
from dragoman.server.needs import Editor, Projects
from dragoman.server.protocols import in_reach, language_pairs
from dragoman.server.schemas import Name
from dragoman.text.languages import language
from dragoman.text.tags import parse_markup

Filled = Annotated[str, Field(min_length=1, max_length=limits.SEGMENT_CHARACTERS)]

_STAND_IN = regex.compile(r"(\[X\d+X\])")


class _Route(APIRoute):
    """LibreTranslate answers every bad request with 400."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await handler(request)
            except (InputError, ValidationError) as fault:
                raise HTTPException(400, explain(fault)[1]) from None

        return handle


router = APIRouter(route_class=_Route)


class _Query(BaseModel):
    q: Annotated[list[str], Field(min_length=1)]


class _Translation(_Query):
    source: Name
    target: Name
    format: Literal["text", "html"] = "text"
    alternatives: int = Field(0, ge=0, le=limits.ALTERNATIVES)


class _Suggestion(BaseModel):
    q: Filled
    s: Filled
    source: Name
    target: Name


@router.api_route("/languages", methods=["GET", "POST"])
async def languages(request: Request) -> list[dict[str, Any]]:
    pairs = language_pairs(request)
    return [
        {"code": code, "name": language(code).name, "targets": [to for of, to in pairs if of == code]}
        for code in dict.fromkeys(code for pair in pairs for code in pair)
    ]


@router.post("/translate")
async def translate(request: Request, projects: Projects) -> dict[str, Any]:
    fields = {name: value for name, value in (await read_fields(request)).items() if value not in ("", None)}
    single = isinstance(fields.get("q"), str)
    asked = _Translation.model_validate(fields | {"q": [fields["q"]]} if single else fields)
    project = projects.choose(request.path_params.get("project"), asked.source, asked.target)

    def answer(text: str) -> dict[str, Any]:
        if asked.format == "html":
            draft = translate_file(project, text.encode(), "q.html").data.decode()
        else:
            draft = "\n".join(_draft(project, line) for line in text.split("\n"))
        reply: dict[str, Any] = {"translatedText": draft}
        if asked.source.lower() == "auto":
            reply["detectedLanguage"] = {"language": project.source.code, "confidence": _known(project, text)}
        if asked.alternatives:
            simple = asked.format == "text" and "\n" not in text and not _protected(text).codes
            reply["alternatives"] = other_drafts(project, text, draft, asked.alternatives) if simple else []
        return reply

    replies = await turns.each(asked.q, answer, request.is_disconnected)
    return replies[0] if single else {name: [reply[name] for reply in replies] for name in replies[0]}


@router.post("/suggest")
async def suggest(request: Request, projects: Projects, caller: Editor) -> dict[str, bool]:
    asked = _Suggestion.model_validate(await read_fields(request))
    project = projects.choose(request.path_params.get("project"), asked.source, asked.target)
    sources, targets = ([line for line in text.split("\n") if line.strip()] for text in (asked.q, asked.s))
    # Lines are drafted one by one, so that is how they are learned, if they still pair up.
    pairs = (
        dict(zip(sources, targets, strict=True)) if len(sources) == len(targets) > 0 else {asked.q: asked.s}
    )
    await turns.each(
        list(pairs),
        lambda source: project.learn(source, pairs[source], author=caller.name),
        request.is_disconnected,
    )
    return {"success": True}


@router.post("/detect")
async def detect(request: Request) -> list[dict[str, Any]]:
    """Tells apart only the served source languages, by how many of the text's words each project knows."""
    text = (await read_fields(request)).get("q")
    if not isinstance(text, str) or not text:
        raise InputError("Give q, the text.")
    projects = in_reach(request)
    scores = await turns.run(len(text), lambda: [(_known(p, text), p.source.code) for p in projects])
    confidence, code = max(scores, default=(0, "en"))
    return [{"confidence": confidence, "language": code if confidence else "en"}]


def _protected(text: str) -> Builder[tuple[str, str]]:
    """The text with a tag for each of a program's codes, and for Weblate's stand-ins for them."""
    builder: Builder[tuple[str, str]] = Builder()
    for at, piece in enumerate(_STAND_IN.split(text)):
        if at % 2:
            builder.tag(PLACEHOLDER, "empty", (piece, ""))
        else:
            add_message(builder, piece, lambda opening, closing: (opening, closing))
    return builder


def _draft(project: Project, line: str) -> str:
    builder = _protected(line)
    if not builder.codes:
        return project.translate(line).text
    if any(match.source == line.strip() for match in project.matches(line, 1, 1.0)):
        return project.translate(line).text  # a suggestion comes back as it was typed
    parts = parse_markup(project.translate_tagged(builder.content().markup).markup).parts()
    return "".join(it if isinstance(it, str) else builder.codes[it.name][it.role == "close"] for it in parts)


def _known(project: Project, text: str) -> int:
    """The percentage of the text's words that a project has seen."""
    words = set(regex.findall(r"\p{L}\w*", text))
    return round(100 * max(0, len(words) - len(set(project.engine.unknown_words(text)))) / max(1, len(words)))
