"""Looking after a project: `status`, `glossary`, `forget` and `merge`."""

import json
from collections import Counter
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.console import brief, count, notice, print_table, working_on
from dragoman.cli.options import Author, Jobs, Persian, ProjectFolder, check_output, threads
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.project.project import Project
    from dragoman.project.status import Status

_BAR = 30  # characters for an effort of 100%
_LISTED = 20


def status(
    folder: ProjectFolder,
    issues: Annotated[
        bool, typer.Option("--issues", help="List the edits that are held or fail a check.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw the curve, as .png, .svg or .pdf.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """Show progress, and the curve of editing effort."""
    from dragoman.cli import plots

    plots.check(plot)
    with working_on(folder) as (project, progress):
        if issues:
            _list_issues(project)
            return
        found = project.status(progress=progress)
    if as_json:
        print(json.dumps(asdict(found), ensure_ascii=False, indent=2))
    else:
        _print_status(found, f"{project.source.name} to {project.target.name}")
    if plot:
        if not found.curve:
            raise InputError("There is no curve to plot until some drafts have been post-edited.")
        curves = [100 * it.effort for it in found.curve], [100 * it.frozen_effort for it in found.curve]
        plots.draw(plot, found.name, {"Effort: tokens changed (%)": curves})


def _print_status(found: "Status", languages: str) -> None:
    print(f"{found.name}: {languages}, policy {found.policy}")
    print(f"Baseline: {count(found.pairs, 'pair')}")
    print(f"Edits:    {found.edits:,} ({found.reviewed:,} reviewed), and {found.held:,} held for review")
    print(f"Glossary: {count(found.terms, 'term')}")
    if found.authors:
        print("Authors: ", ", ".join(f"{author} ({edits:,})" for author, edits in found.authors.items()))
    if found.documents:
        print()
        print_table(
            ["Document", "Chapters", "Segments", "Confirmed", "Reviewed", "Done"],
            (
                (
                    it.name,
                    len(it.chapters),
                    it.segments,
                    it.confirmed,
                    it.reviewed,
                    f"{100 * it.confirmed // it.segments}%",
                )
                for it in found.documents
            ),
        )
    if found.curve:
        print("\nEffort is the share of tokens changed in the drafts. The dots are what learning saved.")
        rows = []
        for point in found.curve:
            spent, frozen = (round(_BAR * min(effort, 1)) for effort in (point.effort, point.frozen_effort))
            bar = ("#" * spent).ljust(frozen, ".").ljust(_BAR)
            rows.append((point.label, point.edits, f"{point.effort:.0%}", f"{point.frozen_effort:.0%}", bar))
        print_table(["Chunk", "Edits", "Effort", "Frozen baseline", ""], rows)


def _list_issues(project: "Project") -> None:
    for edit in project.edits.find(standing=None):
        if edit.standing in ("live", "held"):
            for issue in project.check(edit.source_markup, edit.target_markup, tagged=True):
                print(edit.id, edit.standing, edit.author, issue.message, edit.source, edit.target, sep="\t")


def glossary(
    folder: ProjectFolder,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A sheet, tab-separated text or TBX to add.")
    ] = None,
    preferred: Annotated[
        bool, typer.Option("--preferred", help="A general word list: its terms are choices, not rules.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write the project's glossary here.")
    ] = None,
    persian: Persian = False,
    author: Author = None,
) -> None:
    """Add a glossary, or list the project's.

    Terms are mandatory unless the file or --preferred says otherwise. Adding a file again replaces its
    earlier terms, and `forget --file` removes them.
    """
    from dragoman.formats.glossaries import Entry, read_glossary, write_glossary

    check_output(output, file)
    with working_on(folder) as (project, _):
        if file:
            read, report = read_glossary(file, project.source, project.target, persian=persian)
            notice(report)
            if not read:
                raise InputError(f"{file} holds no term.")
            added = project.glossary.add(read, preferred=preferred, author=author, file=file.name)
        entries = project.glossary.entries()
        if file:
            kinds = Counter(entry.kind for entry in entries if entry.file == file.name)
            listed = ", ".join(
                f"{number:,} {kind.replace('keep', 'not to translate')}" for kind, number in kinds.items()
            )
            notice(f"Added {count(added, 'term')}: {listed}.")
        if output:
            written = (Entry(entry.source, entry.targets, entry.kind, entry.note) for entry in entries)
            write_glossary(output, written, project.source, project.target)
            notice(f"Wrote {count(len(entries), 'term')} to {output}.")
        elif not file:
            for entry in entries:
                print(entry.source, " | ".join(entry.targets), entry.kind, entry.note, sep="\t")


def forget(
    folder: ProjectFolder,
    author: Annotated[
        str | None, typer.Option("--author", metavar="NAME", help="This person's edits.")
    ] = None,
    file: Annotated[
        str | None,
        typer.Option(
            "--file", metavar="NAME", help="All that came from this chunk, document, corpus or glossary."
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option("--since", metavar="DATE", help="Edits learned since 2025-03-21, or 2025-03-21T14:30."),
    ] = None,
    edit: Annotated[str | None, typer.Option("--edit", metavar="ID", help="One edit.")] = None,
    purge: Annotated[
        bool, typer.Option("--purge", help="Also wipe the text from every file of the project, for good.")
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Take back what was learned.

    An edit must meet every condition given. The translation that it replaced comes back into force.
    """
    with working_on(folder) as (project, progress):
        gone = project.forget(
            author=author,
            file=file and Path(file).name,
            since=_date(since) if since else None,
            edit=edit,
            purge=purge,
            jobs=threads(jobs),
            progress=progress,
        )
    others = {"baseline pair": gone.pairs, "term": gone.terms, "document": gone.documents}
    parts = [count(gone.edits, "edit"), *(count(number, noun) for noun, number in others.items() if number)]
    notice(f"{'Purged' if purge else 'Forgot'} {', '.join(parts)}.")
    for name in gone.still_in:
        notice(f"The document {name} still has their source text. To wipe it too: --file {name} --purge")


def _date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip().replace("/", "-")).astimezone()
    except (ValueError, OverflowError, OSError):
        raise InputError(f"Write the date with its year first, as in 2025-03-21, not {text!r}.") from None


def merge(
    folder: ProjectFolder,
    other: Annotated[
        Path, typer.Argument(metavar="OTHER", help="Another copy's folder, which is left as it is.")
    ],
    jobs: Jobs = None,
) -> None:
    """Take in the work done on another copy of the project."""
    with working_on(folder) as (project, progress), working_on(other) as (theirs, _):
        merged = project.merge(theirs, jobs=threads(jobs), progress=progress)
        for winner, loser in (map(project.edits.get, pair) for pair in merged.disagreements[:_LISTED]):
            notice(f"Both translated {brief(winner.source)}. Kept {winner.author}'s, not {loser.author}'s.")
    if len(merged.disagreements) > _LISTED:
        notice(f"... and {len(merged.disagreements) - _LISTED:,} more.")
    parts = [count(merged.edits, "edit"), count(merged.terms, "term"), count(merged.documents, "document")]
    parts += [count(merged.corpora, "corpus", "corpora")] * bool(merged.corpora)
    forgotten = f" Forgot {count(merged.forgotten, 'edit')}, as it had." if merged.forgotten else ""
    notice(f"Took from {other}: {', '.join(parts)}.{forgotten}")
