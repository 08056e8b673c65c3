"""Machine translation that a team teaches by working."""

from typing import TYPE_CHECKING

from dragoman.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.project.project import Project

__all__ = ["DragomanError", "Project"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `dragoman --help` need not wait for the library.
    if name == "Project":
        from dragoman.project.project import Project

        return Project
    raise AttributeError(f"module 'dragoman' has no attribute {name!r}")
