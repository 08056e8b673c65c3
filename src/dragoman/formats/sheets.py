"""Writing a table for people to read and edit: in Excel, in Word, or as CSV or TSV."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import chain
from pathlib import Path

from dragoman.formats.lines import printable
from dragoman.formats.output import replacing, unknown_suffix
from dragoman.formats.records import Cell, Column

__all__ = ["SHEETS", "Column", "write_sheet"]

SHEETS = (".xlsx", ".docx", ".csv", ".tsv")

_FORMULA = re.compile(r"\s*'*[-=+@]")
_NEEDS_QUOTES = {",": re.compile('[,;"]'), "\t": re.compile('^"')}


def write_sheet(
    path: Path, columns: Sequence[Column], rows: Iterable[Sequence[Cell]], marked: Container[int] = ()
) -> None:
    """Write a header and rows. `marked` holds the indexes of rows to shade. Text never becomes a formula."""
    suffix = path.suffix.lower()
    if suffix not in SHEETS:
        raise unknown_suffix(path, "a table", ", ".join(SHEETS))
    cleaned = ([printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    with replacing(path) as file:
        if suffix == ".xlsx":
            from dragoman.formats import xlsx

            xlsx.write_sheet(file, columns, cleaned, marked)
        elif suffix == ".docx":
            from dragoman.formats.word import table

            table.write_sheet(file, columns, cleaned, marked)
        else:
            separator = "," if suffix == ".csv" else "\t"
            if suffix == ".csv":
                file.write("\ufeff".encode())  # without it, Excel misreads UTF-8
            titles: list[Cell] = [column.title for column in columns]
            for row in chain([titles], cleaned):
                file.write(f"{separator.join(_field(cell, separator) for cell in row)}\n".encode())


def _field(cell: Cell, separator: str) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    if _FORMULA.match(cell):
        cell = f"'{cell.lstrip()}"  # a spreadsheet would run it; our reader takes the apostrophe off again
    return '"{}"'.format(cell.replace('"', '""')) if _NEEDS_QUOTES[separator].search(cell) else cell
