"""What calamine does not tell of a workbook: how large it would be in memory, and how its numbers look."""

import functools
import io
import itertools
import re
import zipfile
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from dragoman.errors import LimitError
from dragoman.formats.inputs import LARGEST_FILE, MEGABYTE, check_size
from dragoman.formats.relations import Parts
from dragoman.formats.xmlfiles import Element, local, stream

MOST_CELLS = 10_000_000

_ODS_CONTENT = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"
_PLACE = re.compile("([A-Za-z]{1,9})([0-9]{1,15})")
# A cell's column and row, where it gives them.
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c(?:\s(?:(?:[^<>]*?\s)?r=["']([A-Za-z]{1,9})([0-9]{1,15})["'])?[^<>]*+)?(?<!/)>"""
)
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*+>\s*<[\w:]*v>([0-9]{1,9})<""")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>")
_LONGEST_TAG = 1 << 16


class Look(NamedTuple):
    """How a cell is shown. Excel stores a format's code, and OpenDocument the text."""

    sheet: str
    row: int  # from 0, as is the column
    column: int
    code: str = ""
    text: str = ""


def check_cells(cells: int, name: str) -> None:
    if cells > MOST_CELLS:
        raise LimitError(
            f"{name} spans at least {cells:,} cells, past the limit of {MOST_CELLS:,}. "
            "Look for a stray cell far from the rest."
        )


def _check_text(size: int, name: str) -> None:
    check_size(size, LARGEST_FILE, f"The text of {name}", "unpacks to")


def check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """Calamine holds every cell up to the last, each with its own text, and aborts if memory runs out."""
    parts = [member for member in archive.infolist() if member.filename.lower().endswith(".xml")]
    _check_text(sum(part.file_size for part in parts), name)
    if _ODS_CONTENT in archive.namelist():
        _check_ods(archive, name)
    shared = _shared_sizes(archive, parts)
    cells = text = 0
    for part in parts:
        height = width = filled = 0
        is_placed = True
        for block in _blocks(archive, part):
            places = _FILLED_CELL.findall(block)
            columns = {column for column, _ in places}
            is_placed &= b"" not in columns
            filled += len(places)
            width = max([width, *(_column(column.decode()) for column in columns)])
            height = max([height, *(int(row or 0) for row in {row for _, row in places})])
            check_cells(cells + max(filled, height * width), name)
            text += sum(shared[at] for at in map(int, _SHARED_CELL.findall(block)) if at < len(shared))
            _check_text(text, name)
        if not is_placed and "worksheets/" in part.filename.lower():
            for row, column, _ in _excel_cells(archive, part.filename):
                height, width = max(height, row + 1), max(width, column + 1)
                check_cells(cells + height * width, name)
        cells += height * width


def _shared_sizes(archive: zipfile.ZipFile, parts: list[zipfile.ZipInfo]) -> "array[int]":
    """The bytes of each text that Excel stores once, however many cells hold it."""
    sizes = array("I", [0])
    for part in parts:
        for block in _blocks(archive, part) if part.filename.lower().endswith("sharedstrings.xml") else ():
            first, *rest = map(len, _SHARED_END.split(block))
            sizes[-1] += first
            sizes.extend(rest)
    return sizes


def _blocks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part's bytes, cut between tags. Patterns find cells in them much faster than a parser does."""
    rest = b""
    with archive.open(part) as file:
        while more := file.read(MEGABYTE):
            block = rest + more
            cut = block.rfind(b"<", -_LONGEST_TAG)
            yield block[:cut]
            rest = block[cut:]
    yield rest


def _column(letters: str) -> int:
    return functools.reduce(lambda number, letter: number * 26 + ord(letter) - 64, letters.upper(), 0)


def _check_ods(archive: zipfile.ZipFile, name: str) -> None:
    cells = text = 0
    for _, sheet in itertools.groupby(_ods_cells(archive), key=lambda found: found[0]):
        height = width = 0
        for _, rows, columns, cell in sheet:
            height, width = max(height, rows.stop), max(width, columns.stop)
            check_cells(cells + height * width, name)
            size = sum(
                len(it.text or "") + len(it.tail or "") + int(it.get(_SPACES, 0)) for it in cell.iter()
            )
            text += size * len(rows) * len(columns)
            _check_text(text, name)
        cells += height * width


def looks(archive: zipfile.ZipFile, name: str, sheets: set[str]) -> Iterator[Look]:
    """The cells of these sheets that may show something other than their value."""
    if _ODS_CONTENT in archive.namelist():
        for sheet, rows, columns, cell in _ods_cells(archive):
            if sheet in sheets and cell.get(_ODS_TYPE) != "string" and (lines := cell.findall("{*}p")):
                text = " ".join(" ".join(lines[0].itertext()).split())  # it may be cut by <text:s/>
                yield from (Look(sheet, row, column, text=text) for row in rows for column in columns)
        return
    parts = Parts(archive, name)
    for book in (path for _, kind, path in parts.related("") if kind == "officeDocument"):
        related = parts.related(book)
        styles = (parts.parse(path) for _, kind, path in related if kind == "styles")
        codes = {style: code for root in styles for style, code in _codes(root)}
        paths = {key: parts.members[path].filename for key, _, path in related}
        for entry in parts.parse(book).iter("{*}sheet") if codes else ():
            key = next((value for attribute, value in entry.items() if attribute.endswith("}id")), "")
            if (sheet := entry.get("name", "")) in sheets and key in paths:
                for row, column, cell in _excel_cells(archive, paths[key]):
                    if code := codes.get(cell.get("s", "0")):
                        yield Look(sheet, row, column, code)


def old_looks(data: bytes, sheets: set[str]) -> Iterator[Look]:
    """As `looks`, for an .xls file."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    for sheet in map(book.sheet_by_name, sheets):
        for row, cells in enumerate(sheet.get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                    yield Look(sheet.name, row, column, code or "")


def _codes(styles: Element) -> Iterator[tuple[str, str]]:
    """Each style that formats numbers, with its code."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    codes = {str(key): code for key, code in BUILTIN_FORMATS.items()}
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[custom.get("numFmtId", "")] = custom.get("formatCode", "")
    for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        if (code := codes.get(style.get("numFmtId", ""), "")).lower() not in ("", "general", "@"):
            yield str(number), code


def _excel_cells(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[int, int, Element]]:
    """Filled cells, by row and column. One that does not give its place follows the last."""
    rows = column = 0
    for element in stream(zipfile.Path(archive, part), "worksheet", "row", "c"):
        if local(element) == "row":
            rows, column = int(element.get("r", rows + 1)), 0
            continue
        if place := _PLACE.fullmatch(element.get("r", "")):
            row, column = int(place[2]), _column(place[1])
        else:
            row, column = int(next(element.iterancestors(), element).get("r", rows + 1)), column + 1
        if len(element):
            yield row - 1, column - 1, element


def _ods_cells(archive: zipfile.ZipFile) -> Iterator[tuple[str, range, range, Element]]:
    """Filled cells, each with its sheet's name, and the rows and columns over which it is repeated."""

    def repeated(start: int, element: Element, what: str) -> range:
        return range(start, start + max(1, int(element.get(f"{_TABLE}number-{what}-repeated", 1))))

    row = column = 0
    names = "table", "table-row", "table-cell", "covered-table-cell"
    for element in stream(zipfile.Path(archive, _ODS_CONTENT), "document-content", *names):
        if local(element) == "table":
            row = 0
        elif local(element) == "table-row":
            row, column = repeated(row, element, "rows").stop, 0
        else:
            columns = repeated(column, element, "columns")
            column = columns.stop
            if len(element) or element.get(_ODS_TYPE):
                sheet = next(element.iterancestors("{*}table"), element).get(f"{_TABLE}name", "")
                yield sheet, repeated(row, next(element.iterancestors(), element), "rows"), columns, element
