"""Spreadsheets: read with calamine, written with openpyxl."""

import functools
import io
import re
from collections.abc import Container, Iterable, Sequence
from typing import BinaryIO

from dragoman.errors import InputError, LimitError
from dragoman.formats.inputs import LARGEST_FILE, OLD_OFFICE, check_size, unpacking
from dragoman.formats.records import Cell, Column

MOST_ROWS = 1_048_575  # Excel's own limits, less the header
LONGEST_CELL = 32_767
MOST_CELLS = 10_000_000

_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x0041_ as A
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]{1,9})([0-9]{1,15})["'][^<>]*+(?<!/)>""")


def read_sheets(data: bytes, name: str) -> list[tuple[str, Sequence[Sequence[object]]]]:
    """The visible sheets, by name, from cell A1."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    if not (data.startswith(OLD_OFFICE) and name.lower().endswith(".xls")):
        _check_extent(data, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return [(sheet.name, sheet.to_python(skip_empty_area=False)) for sheet in sheets]
    except PasswordError as error:
        raise InputError(f"{name} has a password. Save it without one.") from error
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException whose class cannot be imported.
        if not isinstance(error, CalamineError | OverflowError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"{name} is damaged, or not a spreadsheet ({error}).") from error


def _check_extent(data: bytes, name: str) -> None:
    """Calamine holds every cell up to the last, so one stray cell in a far corner could exhaust memory."""
    with unpacking(data, name) as archive:
        parts = [member for member in archive.infolist() if member.filename.lower().endswith(".xml")]
        check_size(sum(part.file_size for part in parts), LARGEST_FILE, f"The text of {name}", "unpacks to")
        cells = 0
        for part in parts:
            places = _FILLED_CELL.findall(archive.read(part))
            letters = max(
                {column.upper() for column, _ in places},
                key=lambda column: (len(column), column),
                default=b"",
            )
            columns = functools.reduce(lambda number, letter: number * 26 + letter - 64, letters, 0)
            cells += columns * max((int(row) for _, row in places), default=0)
        if cells > MOST_CELLS:
            raise LimitError(
                f"{name} spans {cells:,} cells, past the limit of {MOST_CELLS:,}. "
                "Look for a stray cell far from the rest."
            )


def write_sheet(
    file: BinaryIO, columns: Sequence[Column], rows: Iterable[Sequence[Cell]], marked: Container[int]
) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(columns):
        sheet.column_dimensions[get_column_letter(number + 1)].width = column.characters
        side, order = ("right", 2) if column.right_to_left else ("left", 1)
        for look, colour in {"plain": None, "marked": "FFF2CC", "title": "D9E2F3"}.items():
            style = NamedStyle(
                f"{look} {number}",
                font=Font(name="Arial", size=11, bold=look == "title"),
                fill=PatternFill("solid", start_color=colour) if colour else PatternFill(),
                alignment=Alignment(horizontal=side, vertical="top", wrap_text=True, readingOrder=order),
                # Text cells, so that Excel leaves a typed "1-2" or "=5" alone.
                number_format="@" if column.language else "General",
            )
            book.add_named_style(style)

    def append(values: Sequence[Cell], look: str) -> None:
        cells = []
        for number, value in enumerate(values):
            cell = WriteOnlyCell(sheet, None if value == "" else value)
            cell.style = f"{look} {number}"
            if value and isinstance(value, str):
                if len(value) > LONGEST_CELL:
                    raise LimitError(
                        f"Excel cannot hold a text of over {LONGEST_CELL:,} characters: {value[:40]}..."
                    )
                cell.value = _ESCAPE.sub("_x005F_", value)
                cell.data_type = "s"  # never a formula
            cells.append(cell)
        sheet.append(cells)

    try:
        append([column.title for column in columns], "title")
        for index, row in enumerate(rows):
            if index == MOST_ROWS:
                raise LimitError(f"Excel cannot hold more than {MOST_ROWS:,} rows. Write TSV or TMX.")
            append(row, "marked" if index in marked else "plain")
    finally:
        book.save(file)  # also after a fault: only saving removes openpyxl's temporary copy of the text
