"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ProjectFolder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
From = Annotated[str, typer.Option("--from", metavar="LANGUAGE", help="The source language, such as en.")]
To = Annotated[str, typer.Option("--to", metavar="LANGUAGE", help="The target language, such as prs or ps.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Threads to use. By default, one a core."),
]
Author = Annotated[
    str | None, typer.Option("--author", metavar="NAME", help="Whose work this is. By default, your login.")
]


def threads(jobs: int | None) -> int:
    import os

    return jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
