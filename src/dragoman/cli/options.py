"""Arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from dragoman.errors import InputError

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
Fast = Annotated[bool, typer.Option("--fast", help="Search less widely, for speed.")]
Persian = Annotated[bool, typer.Option("--persian", help="Take text marked as Iranian Persian for Dari.")]
PolicyName = Annotated[
    Literal["segment", "report", "whole-chunk"] | None,
    typer.Option(
        "--policy",
        help="Learn each segment at once (a new project's way), split each chunk between training and "
        "tuning as the report does, or retrain and retune on each whole chunk.",
    ),
]
Ratio = Annotated[
    float | None,
    typer.Option(
        "--ratio", metavar="R", help="With --policy report, training's share of the rest. At first 0.5."
    ),
]


def check_output(output: Path | None, *inputs: Path | None) -> None:
    """Refuse, before any long work, to write over an input or into a folder that is not there."""
    if output is None or output.name == "omegat.project":  # which makes its own folder
        return
    if output.is_file() and any(file and file.exists() and output.samefile(file) for file in inputs):
        raise InputError(f"{output} is also an input. Name another file to write.")
    if output.is_file() and output.name.lower().startswith("log.sqlite"):
        raise InputError(f"{output} holds all that a project has learned. Name another file to write.")
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: there is no folder {output.parent}.")


def threads(jobs: int | None) -> int:
    return jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
