"""Documents under translation: their segments, the typing in them, and the finished file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal

from dragoman.errors import ConflictError, InputError, LimitError, NotFoundError
from dragoman.formats.lines import printable
from dragoman.progress import Progress, silent
from dragoman.project.drafting import Drafter, TaggedDraft
from dragoman.project.edits import COLUMNS, IS_CURRENT, Edit, Standing, edit_from
from dragoman.project.learning import LONGEST_SEGMENT, Confirmation, Learner, Receipt
from dragoman.project.store import Store, content_id

if TYPE_CHECKING:
    from dragoman.formats import documents as files


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    name: str
    segments: int
    confirmed: int  # reviewed ones included, and held ones not
    reviewed: int
    chapters: list[str]


@dataclass(frozen=True, slots=True)
class Segment:
    """Its texts are markup. Its id is also the key of its edits."""

    id: str
    document: str
    paragraph: int
    start: int
    end: int
    source: str
    chapter: int
    kind: str
    typing: str | None  # not confirmed, and so not learned
    chunk: int | None  # the last in which it was handed out,
    handed_draft: str | None  # and with what draft
    edit: Edit | None

    @property
    def state(self) -> Literal["new", "typed", "held", "confirmed", "reviewed"]:
        if self.typing is not None:
            return "typed"
        if self.edit is None:
            return "new"
        return (
            "held"
            if self.edit.standing is Standing.HELD
            else "reviewed"
            if self.edit.reviewed
            else "confirmed"
        )

    @property
    def target(self) -> str | None:
        """What a person last wrote here."""
        return self.edit.target_markup if self.edit and self.typing is None else self.typing

    @property
    def finished(self) -> bool:
        return self.edit is not None and self.edit.standing is Standing.LIVE


_SEGMENT = (
    'segments.id, segments.document, paragraph, start, "end", segments.source, chapter, kind, typing,'
    " segments.chunk, segments.draft"
)
_SEGMENT_COLUMNS = _SEGMENT.count(",") + 1


class Documents:
    def __init__(self, store: Store, drafter: Drafter, learner: Learner) -> None:
        self._store = store
        self._drafter = drafter
        self._learner = learner
        self._last_opened: tuple[str, files.Document] | None = None

    def add(self, name: str, data: bytes, *, segmented: bool = False) -> Document:
        """Add a file, unless it is there already. If it is `segmented`, each paragraph is one segment."""
        from dragoman.formats.documents import open_document

        name = printable(PurePath(name.replace("\\", "/")).name)
        document = content_id(name, data)
        known = self._store.column("SELECT id FROM documents WHERE name = ? AND NOT removed", name)
        if document in known:
            return self.get(document)
        if known:
            raise ConflictError(
                f"The project has a different document named {name}. Give this version another name: "
                "the sentences that are translated already will come from the memory."
            )
        file = open_document(data, name, self._store.source, self._store.target)
        segments = _by_paragraph(file) if segmented else file.segments()
        if not segments:
            raise InputError(f"{name} has no text to translate.")
        with self._store.writing():
            row = (document, self._store.stamp(), False, name, json.dumps(file.chapters), data)
            self._store.insert("documents", [row])
            self._insert(document, file, segments, [segment.target for segment in segments], cut="")
        self._last_opened = document, file
        return self.get(document)

    def notices(self, document: str) -> list[str]:
        """What the file's reader could not reach, or had to decide."""
        return self._open(self._id(document)).notices

    def all(self) -> list[Document]:
        return [
            self.get(id)
            for id in self._store.column("SELECT id FROM documents WHERE NOT removed ORDER BY stamp")
        ]

    def get(self, document: str) -> Document:
        """A document, by its id or its name."""
        with self._store.reading():
            id = self._id(document)
            ((name, chapters),) = self._store.rows("SELECT name, chapters FROM documents WHERE id = ?", id)
            ((segments, confirmed, reviewed),) = self._store.rows(
                "SELECT count(*), count(edits.id), coalesce(sum(reviewed), 0) FROM segments"
                " LEFT JOIN edits INDEXED BY edits_by_key ON key = segments.id AND standing = 'live'"
                " WHERE segments.document = ?",
                id,
            )
        return Document(id, name, segments, confirmed, reviewed, json.loads(chapters))

    def _id(self, document: str) -> str:
        rows = self._store.rows("SELECT id, name FROM documents WHERE NOT removed ORDER BY stamp DESC")
        for id, name in rows:
            if document in (id, name):
                return str(id)
        known = f" It has {', '.join(name for _, name in rows)}." if rows else ""
        raise NotFoundError(f"The project has no document {document}.{known}")

    def remove(self, document: str) -> None:
        """Remove a document. What it taught stays until it is forgotten."""
        with self._store.writing():
            id = self._id(document)
            self._store.write(
                "UPDATE documents SET removed = 1, stamp = ?, name = '', chapters = '[]', content = x''"
                " WHERE id = ?",
                *(self._store.stamp(), id),
            )
            self._store.write("DELETE FROM segments WHERE document = ?", id)
        self._last_opened = None

    def segments(self, document: str) -> list[Segment]:
        return self._select("segments.document = ?", self._id(document))

    def segment(self, segment_id: str) -> Segment:
        for segment in self._select("segments.id = ?", printable(segment_id)):
            return segment
        raise NotFoundError("There is no such segment. It may have been split or joined.")

    def _select(self, where: str, *values: object) -> list[Segment]:
        rows = self._store.rows(
            f"SELECT {_SEGMENT}, {COLUMNS} FROM segments"
            f" LEFT JOIN edits INDEXED BY edits_by_key ON key = segments.id AND {IS_CURRENT}"
            f" WHERE {where} ORDER BY paragraph, start, edits.id",
            *values,
        )
        # A segment with a live edit and a later, held one has two rows, and the later stays.
        latest = {row[0]: row for row in rows}.values()
        return [
            Segment(*row[:_SEGMENT_COLUMNS], row[_SEGMENT_COLUMNS] and edit_from(row[_SEGMENT_COLUMNS:]))  # type: ignore[call-arg]
            for row in latest
        ]

    def draft(self, segment_id: str, *, fast: bool = False) -> TaggedDraft:
        """A fresh draft. None is stored, so none goes stale, and none overwrites typing."""
        return self._drafter.translate_tagged(self.segment(segment_id).source, fast=fast, key=segment_id)

    def save_typing(self, segment_id: str, markup: str | None) -> None:
        if markup and len(markup) > LONGEST_SEGMENT:
            raise LimitError(f"A segment can have at most {LONGEST_SEGMENT:,} characters.")
        with self._store.writing():
            segment = self.segment(segment_id)
            typing = None if markup is None else printable(markup)
            if segment.edit and typing == segment.edit.target_markup:
                typing = None  # an autosave that its own confirmation overtook
            self._store.write("UPDATE segments SET typing = ? WHERE id = ?", typing, segment.id)

    def confirm(
        self,
        segment_id: str,
        markup: str,
        *,
        author: str | None = None,
        reviewed: bool = False,
        draft: str | None = None,
        expected: str | None = None,
        force: bool = False,
    ) -> Receipt:
        """Learn a segment's translation. The options are those of `Project.learn`."""
        self._learner.prepare()
        with self._store.writing():
            segment = self.segment(segment_id)
            return self._learner.record(
                Confirmation(
                    *(segment.source, markup, author, segment.id),
                    tagged=True,
                    reviewed=reviewed,
                    draft=self._drafter.last_shown(segment.source, tagged=True) if draft is None else draft,
                    expected=expected,
                    force=force,
                    document=self._store.value("SELECT name FROM documents WHERE id = ?", segment.document),
                )
            )

    def unconfirm(self, segment_id: str, *, expected: str | None = None) -> None:
        """Forget a segment's translation. Its text stays, as typing."""
        self._learner.prepare()
        with self._store.writing():
            segment = self.segment(segment_id)
            self._learner.require_current(segment.id, expected)
            self._learner.take_back(segment.id)
            self._store.write("UPDATE segments SET typing = ? WHERE id = ?", segment.target, segment.id)

    def split(self, segment_id: str, at: int) -> tuple[Segment, Segment]:
        """Cut a segment at an offset in its source. Its translation becomes the first half's typing."""
        segment = self.segment(segment_id)
        file = self._open(segment.document)
        first, second = self._recut([segment], file, file.split(_in_file(file, segment), at))
        return first, second

    def join(self, segment_id: str) -> Segment:
        """Join a segment with the next. Their translations become the new segment's typing."""
        first = self.segment(segment_id)
        later = self._select(
            "segments.document = ? AND paragraph = ? AND start > ?",
            first.document,
            first.paragraph,
            first.start,
        )
        if not later:
            raise InputError("This is the last segment of its paragraph, so there is none to join it with.")
        file = self._open(first.document)
        return self._recut(
            [first, later[0]], file, [file.join(_in_file(file, first), _in_file(file, later[0]))]
        )[0]

    def _recut(
        self, old: Sequence[Segment], file: "files.Document", new: Sequence["files.Segment"]
    ) -> list[Segment]:
        self._learner.prepare()
        with self._store.writing():
            old = [self.segment(segment.id) for segment in old]  # as they are now
            for segment in old:
                self._learner.take_back(segment.id)
                self._store.write("DELETE FROM segments WHERE id = ?", segment.id)
            typing = " ".join(filter(None, (segment.target for segment in old))) or None
            ids = self._insert(old[0].document, file, new, [typing, None], cut=self._store.stamp())
            return [self.segment(id) for id in ids]

    def _insert(
        self,
        document: str,
        file: "files.Document",
        segments: Sequence["files.Segment"],
        typing: Sequence[str | None],
        cut: str,
    ) -> list[str]:
        rows = [
            (
                *(f"{document}:{it.paragraph}:{it.start}-{it.end}", document, it.paragraph, it.start, it.end),
                *(it.source, it.chapter, file.paragraphs[it.paragraph].kind, cut, typed, None, None),
            )
            for it, typed in zip(segments, typing, strict=False)
        ]
        self._store.insert("segments", rows)
        return [str(row[0]) for row in rows]

    def export(
        self, document: str, *, drafts: bool = True, jobs: int = 1, progress: Progress = silent
    ) -> bytes:
        """The file, translated. Without `drafts`, an unconfirmed segment keeps its source."""
        from dragoman.formats.documents import Translation

        segments = self.segments(document)
        texts = {it.id: it.edit.target_markup for it in segments if it.edit}
        if drafts:
            texts = {it.id: it.typing for it in segments if it.typing} | texts
            untouched = {it.id: it.source for it in segments if it.id not in texts}
            drafted = self._drafter.translate_all_tagged(
                [*untouched.values()], [*untouched], False, jobs, progress
            )
            texts |= {id: draft.markup for id, draft in zip(untouched, drafted, strict=True)}
        translations = [
            Translation(it.paragraph, it.start, it.end, texts[it.id], it.finished)
            for it in segments
            if it.id in texts
        ]
        return self._open(self._id(document)).write(translations)

    def _open(self, document: str) -> "files.Document":
        from dragoman.formats.documents import open_document

        opened = self._last_opened
        if opened is None or opened[0] != document:
            ((name, data),) = self._store.rows("SELECT name, content FROM documents WHERE id = ?", document)
            opened = self._last_opened = (
                document,
                open_document(data, name, self._store.source, self._store.target),
            )
        return opened[1]


def _in_file(file: "files.Document", segment: Segment) -> "files.Segment":
    return file.segment(segment.paragraph, segment.start, segment.end)


def _by_paragraph(file: "files.Document") -> list["files.Segment"]:
    segments: list[files.Segment] = []
    for segment in file.segments():
        if segments and segments[-1].paragraph == segment.paragraph:
            segment = file.join(segments.pop(), segment)
        segments.append(segment)
    return segments
