"""Several people in one project: keeping them from overwriting each other, and what each file has taught."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from dragoman.errors import ConflictError
from dragoman.project.documents import Segment
from dragoman.project.store import content_id

if TYPE_CHECKING:
    from dragoman.project.project import Project


class Contribution(NamedTuple):
    """What forgetting a file would take away."""

    file: str
    edits: int
    pairs: int  # of the baseline
    terms: int


def version(segment: Segment) -> str:
    """Changes whenever the segment's translation or typing does."""
    if segment.edit is None and segment.typing is None:
        return ""
    return content_id(segment.edit.id if segment.edit else "", repr(segment.typing))


@contextmanager
def unchanged(project: "Project", segment_id: str, seen: str) -> Iterator[Segment]:
    """A transaction in which to change a segment, unless it has changed since its version was `seen`."""
    project.learner.prepare()
    with project.store.writing():
        segment = project.documents.segment(segment_id)
        if version(segment) != seen:
            who = segment.edit.author if segment.edit and segment.typing is None else "Someone"
            raise ConflictError(f"{who} has changed this segment since you opened it.")
        yield segment


def changed_segments(project: "Project", document: str, since: int) -> list[Segment]:
    """A document's segments whose translation has come, changed or gone after a revision of the log."""
    changed = project.store.column(
        "SELECT DISTINCT key FROM edits INDEXED BY edits_by_change CROSS JOIN segments ON segments.id = key"
        " WHERE changed > ? AND segments.document = ?",
        *(since, document),
    )
    return list(map(project.documents.segment, changed))


def next_segment(project: "Project", segment: Segment) -> str | None:
    """The id of the one that a join would take in."""
    later = "SELECT id FROM segments WHERE document = ? AND paragraph = ? AND start > ? ORDER BY start"
    found: str | None = project.store.value(later, segment.document, segment.paragraph, segment.start)
    return found


def contributions(project: "Project") -> list[Contribution]:
    rows = project.store.rows(
        "SELECT name, sum(edits), sum(pairs), sum(terms) FROM ("
        " SELECT coalesce(document, file) AS name, 1 AS edits, 0 AS pairs, 0 AS terms FROM edits"
        "  WHERE standing IN ('live', 'held')"
        " UNION ALL SELECT name, 0, (SELECT count(*) FROM pairs WHERE corpus = id), 0 FROM corpora"
        "  WHERE NOT removed"
        " UNION ALL SELECT file, 0, 0, 1 FROM terms WHERE NOT removed"
        " UNION ALL SELECT name, 0, 0, 0 FROM documents WHERE NOT removed"
        ") WHERE name IS NOT NULL GROUP BY name ORDER BY name"
    )
    return [Contribution(*row) for row in rows]
