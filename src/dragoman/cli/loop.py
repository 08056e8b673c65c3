"""The post-editing loop: `draft`, `learn` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.console import brief, count, notice, working_on
from dragoman.cli.omegat import learn_omegat
from dragoman.cli.options import Author, Jobs, ProjectFolder, check_output, threads
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.project.chunks import Intake

_LISTED = 20  # notices of one kind
_OUTCOMES = {
    "repeated": "Known already: {}.",
    "replaced": "Replaced by a later pair with the same source: {}.",
    "untouched": "Left as drafted, and so not learned: {}. If a draft is right, mark its OK cell, "
    "or accept them all with --unchanged.",
    "empty": "Left empty: {}.",
    "held": "Held for review, and not learned: {}. Correct them, or learn them as they are with --force.",
    "outranked": "Stored, but a reviewer's version stays in force: {}.",
}


def draft(
    folder: ProjectFolder,
    document: Annotated[
        Path,
        typer.Argument(metavar="DOCUMENT", help="A file to translate, or the name of one in the project."),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="CHUNK", help="A .xlsx, .docx, .xlf, .tsv or .csv to write."),
    ],
    size: Annotated[
        int | None, typer.Option("--size", min=1, metavar="N", help="Segments in the chunk. By default 100.")
    ] = None,
    chapter: Annotated[
        int | None, typer.Option("--chapter", min=1, metavar="N", help="Take this chapter.")
    ] = None,
    ahead: Annotated[
        bool, typer.Option("--ahead", help="Pass over segments that are out already, for another translator.")
    ] = False,
    segmented: Annotated[
        bool,
        typer.Option("--segmented", help="In a new document, take each line or paragraph as one segment."),
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Write a document's next chunk, to post-edit.

    The chunk starts at the first segment that is not confirmed, and its drafts know every correction so far.
    """
    from dragoman.formats.inputs import read_bytes
    from dragoman.project.chunks import hand_out

    check_output(output, document)
    with working_on(folder) as (project, progress):
        known = {known.name: known.id for known in project.documents.all()}
        if document.exists() or str(document) not in known:
            id = project.documents.add(document.name, read_bytes(document), segmented=segmented).id
        else:
            id = known[str(document)]
        if document.name not in known:
            for message in project.documents.notices(id):
                notice(message)
        chunk = hand_out(
            project,
            id,
            output,
            size=size,
            chapter=chapter,
            ahead=ahead,
            jobs=threads(jobs),
            progress=progress,
        )
        state = project.documents.get(id)
    if chunk:
        again = f" ({chunk.again:,} of them out before, and still not confirmed)" if chunk.again else ""
        notice(
            f"Wrote chunk {chunk.number} of {state.name} to {output}: {count(chunk.segments, 'segment')}"
            f"{again}. {chunk.left:,} more to draft."
        )
    elif state.confirmed == state.segments:
        notice(f"{state.name} is finished, so no chunk was written. Now use `export --document`.")
    else:
        part = state.name if chapter is None else f"chapter {chapter}"
        notice(f"Every segment of {part} is confirmed{' or out already' * ahead}, so no chunk was written.")


def learn(
    folder: ProjectFolder,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="Corrected chunks, bilingual files, OmegaT projects, or line-aligned text as two files.",
        ),
    ],
    author: Author = None,
    reviewed: Annotated[
        bool, typer.Option("--reviewed", help="This is a reviewer's work, which outranks any translator's.")
    ] = False,
    unchanged: Annotated[
        bool, typer.Option("--unchanged", help="The drafts that were left as they are have been checked too.")
    ] = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force",
            help="Hold nothing for review, overwrite others' segments, and take rows that seem misplaced.",
        ),
    ] = False,
    follow: Annotated[
        bool, typer.Option("--follow", help="Go on learning from an OmegaT project whenever it is saved.")
    ] = False,
) -> None:
    """Learn corrected translations.

    The very next draft knows them.
    """
    from dragoman.project.chunks import learn_files

    jobs = [path for path in files if path.is_dir() or path.name == "omegat.project"]
    if follow and (len(files) != 1 or not jobs):
        raise InputError("--follow takes the folder of one OmegaT project.")
    for job in jobs:
        learn_omegat(folder, job, author=author, reviewed=reviewed, force=force, follow=follow)
    if len(jobs) == len(files):
        return
    with working_on(folder) as (project, progress):
        intake = learn_files(
            project,
            [path for path in files if path not in jobs],
            author=author,
            reviewed=reviewed,
            unchanged=unchanged,
            force=force,
            progress=progress,
        )
        policy = project.policy
    _present(intake)
    if policy != "segment" and intake.outcomes["live"]:
        notice(f"Under the policy {policy}, the memory has them now, and the model after `retrain`.")


def _present(intake: "Intake") -> None:
    for report in intake.reports:
        notice(report)
    flagged = sorted(intake.flagged, key=lambda receipt: receipt.edit.standing != "held")
    for edit, issues, _ in flagged[:_LISTED]:
        verdict = "Held" if edit.standing == "held" else "Check"
        notice(f"{verdict} {brief(edit.source)}: {' '.join(issue.message for issue in issues)}")
    if len(flagged) > _LISTED:
        notice(f"... and {len(flagged) - _LISTED:,} more. `status --issues` lists them all.")
    for source, author in intake.conflicts[:_LISTED]:
        notice(f"Conflict {brief(source)}: {author} has translated it differently.")
    notice(f"Learned {count(intake.outcomes['live'], 'pair')}.")
    for outcome, message in _OUTCOMES.items():
        if intake.outcomes[outcome]:
            notice(message.format(f"{intake.outcomes[outcome]:,}"))
    if intake.conflicts:
        notice(f"In conflict, and not learned: {len(intake.conflicts):,}. --reviewed or --force overwrites.")


def export(
    folder: ProjectFolder,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", help="The file to write. Its suffix picks the format."),
    ],
    document: Annotated[
        str | None, typer.Option("--document", metavar="NAME", help="Write this document, translated.")
    ] = None,
    confirmed: Annotated[
        bool, typer.Option("--confirmed", help="Leave the source, not a draft, where nothing is confirmed.")
    ] = False,
    xliff2: Annotated[bool, typer.Option("--xliff2", help="Write the pairs as XLIFF 2.0, not 1.2.")] = False,
    moses: Annotated[
        bool, typer.Option("--moses", help="Write a model for the Moses decoder. OUT is then a folder.")
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Write every pair, a translated document, or a Moses model.

    Pairs go to .tmx, .xlf, .po, .xlsx, .docx, .tsv or .csv, source language first. A document keeps its own
    format, or gives its confirmed pairs in one of those.
    """
    from dragoman.formats.documents import is_plain_text
    from dragoman.formats.output import replacing
    from dragoman.formats.pairs import Pair, write_pairs

    if moses:
        if document or confirmed:
            raise InputError(
                "--moses writes the whole project, so it cannot go with --document or --confirmed."
            )
        _export_moses(folder, output)
        return
    check_output(output)
    with working_on(folder) as (project, progress):
        if document is None:
            pairs = list(project.pairs())
        else:
            state = project.documents.get(Path(document).name)
            same = Path(state.name).suffix.lower() == output.suffix.lower()
            plain = all(map(is_plain_text, (state.name, output.name))) and output.suffix.lower() != ".tsv"
            if (same or plain) and not xliff2:
                data = project.documents.export(
                    state.id, drafts=not confirmed, jobs=threads(jobs), progress=progress
                )
                with replacing(output) as file:
                    file.write(data)
                notice(
                    f"Wrote {output}: {state.confirmed:,} of {count(state.segments, 'segment')} confirmed."
                )
                if state.confirmed < state.segments:
                    notice(f"The rest {'keep their source' if confirmed else 'are unchecked drafts'}.")
                return
            edits = [it.edit for it in project.documents.segments(state.id) if it.edit and it.finished]
            pairs = [Pair(it.source, it.target, state.name, 0, it.author, it.time) for it in edits]
        write_pairs(output, pairs, project.source, project.target, xliff2=xliff2)
    notice(f"Wrote {count(len(pairs), 'pair')} to {output}.")


def _export_moses(folder: Path, output: Path) -> None:
    if output.is_file():
        raise InputError(f"{output} is a file. Name a folder for the Moses model.")
    if not output.is_dir():
        check_output(output)
    with working_on(folder) as (project, progress):
        pairs = [(pair.source, pair.target) for pair in project.pairs()]
        if not pairs:
            raise InputError(f"{folder} has not learned anything yet, so there is no model to write.")
        project.engine.export_moses(output, pairs, progress)
    notice(f"Wrote a Moses model of {count(len(pairs), 'pair')}. In {output}, run: moses -f moses.ini")
