"""Where a project stands: its size, its documents, and the curve of editing effort."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from dragoman.errors import StorageError
from dragoman.progress import Progress, track
from dragoman.project.baseline import Baseline
from dragoman.project.documents import Document, Documents
from dragoman.project.matching import effort, words
from dragoman.project.policies import Schedule
from dragoman.project.store import Store

if TYPE_CHECKING:
    from dragoman.engine.engine import Engine

_SAMPLE = 100  # edits measured for one point, since each costs a translation by the frozen model
_BLOCKS = 12  # at most, for edits that came in no chunk
_SMALLEST_BLOCK = 25


@dataclass(frozen=True)
class Point:
    """Effort is the tokens inserted, deleted or replaced, as a share of the finished text's."""

    label: str
    edits: int
    effort: float
    frozen_effort: float  # had the baseline drafted the same segments


@dataclass(frozen=True)
class Status:
    name: str
    source: str
    target: str
    policy: str
    pairs: int  # of the baseline
    edits: int  # live
    reviewed: int
    held: int
    terms: int
    authors: dict[str, int]  # their live edits
    documents: list[Document]
    curve: list[Point]


class _Measured(NamedTuple):
    id: str
    document: str | None
    chunk: int | None
    effort: int


def status(store: Store, name: str, documents: Documents, curve: list[Point]) -> Status:
    with store.reading():
        authors = store.rows(
            "SELECT author, count(*), sum(reviewed) FROM edits WHERE standing = 'live'"
            " GROUP BY 1 ORDER BY 2 DESC"
        )
        return Status(
            *(
                name,
                store.source.code,
                store.target.code,
                Schedule.of(store).policy,
            ),
            pairs=sum(corpus.pairs for corpus in Baseline(store).corpora() if not corpus.tuning),
            edits=sum(edits for _, edits, _ in authors),
            reviewed=sum(reviewed for _, _, reviewed in authors),
            held=store.value("SELECT count(*) FROM edits WHERE standing = 'held'"),
            terms=store.value("SELECT count(*) FROM terms WHERE NOT removed"),
            authors={author: edits for author, edits, _ in authors},
            documents=documents.all(),
            curve=curve,
        )


def effort_curve(store: Store, frozen: Callable[[], "Engine"], progress: Progress) -> list[Point]:
    """A point for each chunk, and for each block of the edits that were made one by one."""
    rows = store.rows(
        "SELECT id, document, chunk, effort FROM edits WHERE standing = 'live' AND effort NOT NULL"
    )
    groups = sorted(_groups(sorted(_Measured(*row) for row in rows)), key=lambda group: group[1][0].id)
    samples = [edits[:: -(-len(edits) // _SAMPLE)] for _, edits in groups]
    texts = {
        edit.id: store.rows("SELECT source, target FROM edits WHERE id = ?", edit.id)[0]
        for sample in samples
        for edit in sample
    }
    frozen_efforts = dict(store.rows("SELECT edit, effort FROM frozen_efforts"))
    if missing := [edit for edit in texts if edit not in frozen_efforts]:
        engine = frozen()
        for edit in track(missing, "Drafting with the baseline", progress):
            source, target = texts[edit]
            frozen_efforts[edit] = effort(engine.translate(source).text, target, store.target)
        with suppress(StorageError):  # a read-only project measures again next time
            store.insert("frozen_efforts", [(edit, frozen_efforts[edit]) for edit in missing])
    points = []
    for (label, edits), sample in zip(groups, samples, strict=True):
        length = max(1, sum(len(words(texts[edit.id][1], store.target)) for edit in sample))
        efforts = sum(edit.effort for edit in sample), sum(frozen_efforts[edit.id] for edit in sample)
        points.append(Point(label, len(edits), efforts[0] / length, efforts[1] / length))
    return points


def _groups(edits: Sequence[_Measured]) -> Iterator[tuple[str, Sequence[_Measured]]]:
    def chunk_of(edit: _Measured) -> tuple[str, int]:
        return edit.document or "", edit.chunk or 0

    for (document, chunk), group in groupby(
        sorted((it for it in edits if it.chunk), key=chunk_of), key=chunk_of
    ):
        yield f"{document}, chunk {chunk}", list(group)
    single = [edit for edit in edits if not edit.chunk]
    size = _SMALLEST_BLOCK
    while size * _BLOCKS < len(single):
        size *= 2  # so that blocks and their samples stay the same from one look to the next
    for start in range(0, len(single), size):
        block = single[start : start + size]
        yield f"edits {start + 1:,}-{start + len(block):,}", block
