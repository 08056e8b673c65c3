"""The protocol of OPUS-CAT's engine, for its Trados and memoQ plugins. A model tag names a project."""

from fastapi import APIRouter, Request
from starlette.convertors import StringConvertor, register_url_convertor

from dragoman.errors import NotFoundError
from dragoman.server import turns
from dragoman.server.needs import Projects
from dragoman.server.protocols import in_reach, language_pairs
from dragoman.server.registry import translates

router = APIRouter()


class _Service(StringConvertor):
    regex = "(?i:MtRestService)"


register_url_convertor("opuscat", _Service())


@router.api_route("/{service:opuscat}/{action}", methods=["GET", "POST"])
async def answer(action: str, request: Request, projects: Projects) -> object:
    fields = {name.lower(): value for name, value in request.query_params.items()}
    source, target = fields.get("srclangcode", ""), fields.get("trglangcode", "")
    name = request.path_params.get("project") or fields.get("modeltag", "").strip('"')  # memoQ sends ""
    match action.lower():
        case "listsupportedlanguagepairs":
            return ["-".join(pair) for pair in language_pairs(request)]
        case "getlanguagepairmodeltags":
            return [project.name for project in in_reach(request) if translates(project, source, target)]
        case "checkmodelstatus":
            return f"The dragoman project {projects.choose(name, source, target).name} is ready."
        case "translatejson":
            project, text = projects.choose(name, source, target), fields.get("input", "")
            return {"translation": (await turns.run(len(text), lambda: project.translate(text))).text}
        case "preorderbatch":
            return None  # a draft made ahead of time would miss the edits made since
    raise NotFoundError("dragoman does not offer this OPUS-CAT action.")
