"""`align`: old documents and their translations to sentence pairs."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.console import notice, progress_bars
from dragoman.cli.options import From, To
from dragoman.errors import InputError


def align(
    original: Annotated[Path, typer.Argument(metavar="SOURCE", help="A document, or a folder of them.")],
    translation: Annotated[Path, typer.Argument(metavar="TARGET", help="Its translation, or a folder.")],
    source: From,
    target: To,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .tmx file of the sure pairs, or a sheet (.xlsx, .docx, .csv, .tsv) of all, for review.",
        ),
    ],
    segmented: Annotated[bool, typer.Option("--segmented", help="Take each line as one sentence.")] = False,
    project: Annotated[
        Path | None,
        typer.Option(
            "--project", metavar="PROJECT", help="A project whose vocabulary helps with short texts."
        ),
    ] = None,
) -> None:
    """Turn documents and their translations into sentence pairs."""
    from dragoman.project.archives import align_paths, check_output

    check_output(output)
    if output.resolve() in (original.resolve(), translation.resolve()):
        raise InputError(f"{output} is one of the documents. Write the pairs to another file.")
    with progress_bars() as progress, dragoman.Project.open(project) if project else nullcontext() as helper:
        archive = align_paths(
            original, translation, source, target, segmented=segmented, project=helper, progress=progress
        )
    for line in [*archive.notices, archive.summary]:
        notice(line)
    if output.suffix.lower() != ".tmx":
        archive.write(output)
        notice(f"Wrote {output}. Correct or delete the rows marked under Check, and then train on it.")
    elif archive.pairs:
        archive.write(output)
        notice(f"Wrote the sure pairs to {output}. To review the rest, write a sheet (.xlsx).")
    else:
        raise InputError(f"No pair is sure, so {output} was not written. To see why, write a sheet (.xlsx).")
