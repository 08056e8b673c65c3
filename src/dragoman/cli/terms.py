"""`terms`: candidates for the glossary."""

from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.console import count, notice, print_table, progress_bars
from dragoman.cli.options import ProjectFolder
from dragoman.errors import InputError, NotFoundError


def terms(
    folder: ProjectFolder,
    document: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DOCUMENT]",
            help="A source document: a file, or the name of one in the project. By default, all of its work.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A sheet to review (.xlsx, .docx, .csv or .tsv), with examples.",
        ),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many terms to list.")] = 200,
) -> None:
    """Find the terms of a project or a document, and how they were translated."""
    from dragoman.project.terms import find_terms, read_sentences, write_terms

    # Running the command again must not wipe out a day's review.
    if output and output.is_file():
        raise InputError(f"{output} exists, and may hold someone's review. Remove it, or give another name.")
    with progress_bars() as progress, dragoman.Project.open(folder, progress) as project:
        if document and document.exists():
            sentences = read_sentences(document, project.source, project.target)
            found = find_terms(project, sentences=sentences, limit=limit, progress=progress)
        else:
            try:
                found = find_terms(
                    project, str(document) if document else None, limit=limit, progress=progress
                )
            except NotFoundError as error:
                raise InputError(f"{document} is neither a file nor a document of {project.name}.") from error
    if not found:
        notice("Found no terms. A term must occur at least twice, and not be in the glossary yet.")
        return
    if output:
        write_terms(output, found, project.source, project.target)
    else:
        rows = (
            (
                term.source,
                term.count,
                "inconsistent" * term.inconsistent,
                " | ".join(text for text, _ in term.translations),
            )
            for term in found
        )
        print_table([project.source.name, "Count", "Check", project.target.name], rows, left=4)
    notice(f"{count(len(found), 'term')}, {sum(term.inconsistent for term in found):,} inconsistent.")
    if output:
        notice(f"Review {output}: correct its translations, and delete what is not a term.")
        notice(f"Then: dragoman glossary {folder} {output}")
