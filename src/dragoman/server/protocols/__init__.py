"""Other tools' protocols. They carry only languages, so each is served at the root and under each project."""

from fastapi import Request

from dragoman.project.project import Project
from dragoman.server.registry import Registry


def in_reach(request: Request) -> list[Project]:
    """The project that the URL names, or all of them."""
    registry: Registry = request.app.state.registry
    name = request.path_params.get("project")
    return [registry.get(name)] if name else list(registry)


def language_pairs(request: Request) -> list[tuple[str, str]]:
    """The codes to advertise. Many clients know Dari only as Persian, so that is listed too."""
    pairs = []
    for project in in_reach(request):
        sources, targets = (
            ("prs", "fa") if language.code == "prs" else (language.code,)
            for language in (project.source, project.target)
        )
        pairs += [(source, target) for source in sources for target in targets]
    return list(dict.fromkeys(pairs))
