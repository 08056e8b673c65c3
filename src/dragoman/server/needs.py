"""What routes ask for in their signatures. These are async only to spare each request a thread."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request

from dragoman.project.project import Project
from dragoman.server.jobs import Jobs
from dragoman.server.registry import Registry
from dragoman.server.tokens import Caller, Right


def require(caller: Caller, right: Right) -> Caller:
    if not caller.may(right):
        raise HTTPException(403, f"This needs a token with the right to {right}.")
    return caller


def _caller_with(right: Right) -> Callable[[Request], Awaitable[Caller]]:
    async def caller(request: Request) -> Caller:
        return require(request.state.caller, right)

    return caller


async def _registry(request: Request) -> Registry:
    registry: Registry = request.app.state.registry
    return registry


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


async def _project(
    request: Request, project: Annotated[str, Path(description="Its folder's name.")]
) -> Project:
    return (await _registry(request)).get(project)


Anyone = Annotated[Caller, Depends(_caller_with(Right.TRANSLATE))]
Editor = Annotated[Caller, Depends(_caller_with(Right.EDIT))]
Reviewer = Annotated[Caller, Depends(_caller_with(Right.REVIEW))]
Projects = Annotated[Registry, Depends(_registry)]
Background = Annotated[Jobs, Depends(_jobs)]
Served = Annotated[Project, Depends(_project)]  # the path's {project}
