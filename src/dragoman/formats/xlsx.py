"""Spreadsheets: read with calamine, written with openpyxl."""

import io
import re
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from typing import Any, BinaryIO

from dragoman.errors import InputError, LimitError
from dragoman.formats.cells import Look, check_cells, check_extent, looks, old_looks
from dragoman.formats.inputs import OLD_OFFICE, unpacking
from dragoman.formats.records import Cell, Column
from dragoman.formats.shown import shown

MOST_ROWS = 1_048_575  # Excel's own limits, less the header
LONGEST_CELL = 32_767

_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x0041_ as A


def read_sheets(data: bytes, name: str) -> list[tuple[str, Iterable[Iterable[str]]]]:
    """The visible sheets, by name, from cell A1, each cell as it is shown."""
    if data.startswith(OLD_OFFICE) and name.lower().endswith(".xls"):
        sheets = _values(data, name)
        try:
            _show(sheets, partial(old_looks, data))
        except Exception as error:  # xlrd raises whatever a damaged file leads it to
            raise InputError(f"The number formats of {name} cannot be read. Save it as .xlsx.") from error
    else:
        with unpacking(data, name) as archive:
            check_extent(archive, name)
            sheets = _values(data, name)
            _show(sheets, partial(looks, archive, name))
    return [(sheet, (map(shown, row) for row in rows)) for sheet, rows in sheets.items()]


def _show(sheets: dict[str, list[list[Any]]], find: Callable[[set[str]], Iterable[Look]]) -> None:
    """Put formatted numbers into text. Only sheets that hold more than text are read again for that."""
    numeric = {sheet for sheet, rows in sheets.items() if any(set(map(type, row)) - {str} for row in rows)}
    for look in find(numeric) if numeric else ():
        rows = sheets[look.sheet]
        if 0 <= look.row < len(rows) and 0 <= look.column < len(row := rows[look.row]):
            row[look.column] = look.text or shown(row[look.column], look.code)


def _values(data: bytes, name: str) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, cells = {}, 0
        for entry in book.sheets_metadata:
            if entry.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
                row, column = sheet.end or (-1, -1)
                check_cells(cells := cells + (row + 1) * (column + 1), name)  # the only check on an .xls
                sheets[entry.name] = sheet.to_python(skip_empty_area=False)
        return sheets
    except PasswordError as error:
        raise InputError(f"{name} has a password. Save it without one.") from error
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException whose class cannot be imported.
        if not isinstance(error, CalamineError | OverflowError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"{name} is damaged, or not a spreadsheet ({error}).") from error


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
