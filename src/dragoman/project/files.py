"""Translating a whole file at once, with nothing stored."""

from typing import NamedTuple

from dragoman.formats.documents import Translation, open_document
from dragoman.progress import Progress, silent
from dragoman.project.project import Project
from dragoman.text.tags import parse_markup

_EXAMPLES = 3
_EXAMPLE_LENGTH = 40


class TranslatedFile(NamedTuple):
    data: bytes  # in the format of the original
    notices: list[str]


def translate_file(
    project: Project,
    data: bytes,
    name: str,
    *,
    fast: bool = False,
    jobs: int = 1,
    progress: Progress = silent,
) -> TranslatedFile:
    """Draft every segment, but for those that a person has already translated in an XLIFF or PO file."""
    document = open_document(data, name, project.source, project.target)
    segments = document.segments()
    waiting = [segment for segment in segments if segment.target is None]
    sources = list(dict.fromkeys(segment.source for segment in waiting))
    drafts: dict[str, str] = {}
    doubtful = []
    found = project.translate_all_tagged(sources, fast=fast, jobs=jobs, progress=progress)
    for source, draft in zip(sources, found, strict=True):
        drafts[source] = draft.markup
        if draft.doubtful:
            doubtful.append(parse_markup(source).text)

    notices = list(document.notices)
    if not segments:
        notices.append(f"{name} has no text to translate.")
    if len(waiting) < len(segments):
        notices.append(f"Kept the translations that {name} already had ({len(segments) - len(waiting):,}).")
    if doubtful:
        examples = ", ".join(f'"{text[:_EXAMPLE_LENGTH]}..."' for text in doubtful[:_EXAMPLES])
        notices.append(f"Check the formatting in {len(doubtful):,} of the segments, such as {examples}.")
    translations = (Translation(*segment[:3], drafts[segment.source], confirmed=False) for segment in waiting)
    return TranslatedFile(document.write(translations), notices)
