"""Chunks: drafts that go out to be corrected in Excel, Word or a CAT tool, and come back.

Each row carries its segment's key and a checksum of its draft. So rows can be sorted or deleted,
and a draft that nobody touched is never taken for a translation.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from dragoman.errors import InputError
from dragoman.formats.columns import Layout, layouts
from dragoman.formats.inputs import reading
from dragoman.formats.lines import printable
from dragoman.formats.output import replacing, unknown_suffix
from dragoman.formats.records import Column, Report
from dragoman.formats.sheets import SHEETS, write_sheet
from dragoman.formats.sides import Sides, script_share
from dragoman.formats.tables import TABLES, read_tables
from dragoman.text.languages import Language
from dragoman.text.tags import MARKUP_TAG, parse_markup, repair_tags

State = Literal["edited", "accepted", "untouched", "empty"]

_XLIFF = (".xlf", ".xliff")
_ROWS_SAMPLED = 30
_LABEL = re.compile(r"(.+)~([0-9a-f]{8})", re.IGNORECASE)
# A remark such as "wrong", or a correction typed one cell too far, must not confirm the draft.
_OK = re.compile(
    r"(?:[xyv1۱+*#√✓✔☑☒✅👍ü]\ufe0f?)+|o\.?k|okay|yes|true|done|good|fine|right|correct|checked|approved|confirmed"
    r"|s[iíì]|oui|ja|بل[یيه]|هو|درست|صح[یي]ح|ت[اأ][یيئ]+د|سمه?|خوب",
    re.IGNORECASE,
)
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


class ChunkRow(NamedTuple):
    key: str
    source: str  # markup, as is the target
    target: str
    note: str = ""


class ReturnedRow(NamedTuple):
    key: str
    source: str
    target: str
    state: State


def write_chunk(path: Path, rows: Sequence[ChunkRow], source: Language, target: Language) -> None:
    suffix = path.suffix.lower()
    if suffix in _XLIFF:  # where tags become elements, which must nest
        rows = [row._replace(target=repair_tags(*map(parse_markup, row[1:3])).markup) for row in rows]
    labelled = [row._replace(key=f"{row.key}~{_checksum(row.target)}") for row in rows]
    if suffix in _XLIFF:
        from dragoman.formats.xliff import writer

        with replacing(path) as file:
            writer.write_drafts(file, labelled, source.tag, target.tag)
    elif suffix in SHEETS:
        columns = [Column(source.name, source), Column(target.name, target), Column("OK", None, 6)]
        columns += [Column("Note", None, 28), Column("ID", None, 20)]
        write_sheet(
            path,
            columns,
            (
                (_shown(row.source, source), _shown(row.target, target), "", row.note, row.key)
                for row in labelled
            ),
        )
    else:
        raise unknown_suffix(path, "a chunk", ", ".join((*SHEETS, *_XLIFF)))


def _shown(markup: str, language: Language) -> str:
    """Among right-to-left words, a bare </b0> is drawn as <b0/>. The table reader takes these marks off."""
    return MARKUP_TAG.sub("\u200f\u200e\\g<0>\u200e\u200f", markup) if language.right_to_left else markup


def read_chunk(path: Path, source: Language, target: Language) -> list[ReturnedRow] | None:
    """The rows of a chunk that has come back, or None if the file is anything else."""
    sides = Sides(source, target, Report(str(path)))
    suffix = path.suffix.lower()
    rows: list[ReturnedRow | None] = []
    with reading(str(path)):
        if suffix in (*_XLIFF, ".sdlxliff"):
            from dragoman.formats.xliff import reader

            rows += [_returned(*draft) for draft in reader.read_drafts(path, sides)]
        elif suffix in TABLES:
            tables = read_tables(path, source, target)
            cells = (cell for table in tables for row in table.rows[:_ROWS_SAMPLED] for cell in row.cells)
            if any(map(_LABEL.fullmatch, cells)):
                for layout in layouts(tables, sides):
                    rows += (returned := returned_rows(layout))
                    _refuse_corrections_aside(path, layout, returned, target)
    return list(filter(None, rows)) or None


def _refuse_corrections_aside(
    path: Path, layout: Layout, returned: Sequence[ReturnedRow | None], target: Language
) -> None:
    """Corrections typed beside the drafts would be lost, and `--unchanged` would learn the drafts."""
    if any(row and row.state == "edited" for row in returned):
        return
    known = {layout.source, layout.target, layout.column("note")}
    for column in sorted(set(range(max((len(row.cells) for row in layout.rows), default=0))) - known):
        beside = [
            cell
            for row, draft in zip(layout.rows, returned, strict=True)
            if draft and " " in (cell := row.cell(column)) and not _LABEL.fullmatch(cell)
            if len(draft.target) < 2 * len(cell) and cell != draft.target
        ]
        if len(set(beside)) > 1 and script_share(beside, target) > 0.5:
            raise InputError(
                f"{path}: no draft has been changed, but column {column + 1} has {target.name} text beside "
                f"{len(beside):,} of them. If those are corrections, put them in place of the drafts. "
                "If not, delete them."
            )


def returned_rows(layout: Layout) -> list[ReturnedRow | None]:
    """What each row of a table is as a row of a chunk: None if it has no ID of ours."""
    label, ok = layout.column("id"), layout.column("ok")
    if label is None:
        firsts = (enumerate(row.cells) for row in layout.rows[:1])
        label = next((column for cells in firsts for column, cell in cells if _LABEL.fullmatch(cell)), None)
    return [
        _returned(
            row.cell(label),
            row.cell(layout.source),
            row.cell(layout.target),
            bool(_OK.fullmatch(row.cell(ok).strip(" .!\u200e\u200f"))),
        )
        for row in layout.rows
    ]


def _returned(label: str, source: str, target: str, approved: bool) -> ReturnedRow | None:
    labelled = _LABEL.fullmatch(label)
    if not labelled:
        return None
    target = printable(target).strip()
    state: State = "accepted" if approved else "untouched"
    if _checksum(target) != labelled[2].lower():
        state = "edited"
    return ReturnedRow(labelled[1], source, target, state if target else "empty")


def _checksum(draft: str) -> str:
    """It ignores what programs change by themselves on saving: spaces and direction marks."""
    text = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", printable(draft)))
    return f"{zlib.crc32(' '.join(text.split()).encode()):08x}"
